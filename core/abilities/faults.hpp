#pragma once

#include "core/abilities/rules/pool.hpp"
#include "core/base/error.hpp"

namespace throng::detail::gameplay {

/// The first thing that went wrong in a call that goes on regardless.
class Faults {
public:
    void note(Status fault) { keepFirst(first_, std::move(fault)); }
    /// make() gives the Status, and is called only for the first.
    template <class Make>
    void noteWith(const Make& make) {
        if (first_) allocate([&] { first_ = make(); });
    }
    /// Whether the body found the memory that it needed.
    template <class Body>
    bool allocate(const Body& body) {
        try {
            body();
            return true;
        } catch (const std::bad_alloc&) {
            note({ErrorCode::OutOfMemory, "out of memory"});
            return false;
        }
    }
    [[nodiscard]] bool isEmpty() const { return first_.ok(); }
    Status take() { return std::exchange(first_, Status()); }

private:
    Status first_;
};

}  // namespace throng::detail::gameplay
