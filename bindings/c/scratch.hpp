#pragma once

#include <atomic>
#include <optional>
#include <span>

#include "throng/memory.hpp"

namespace throng::c {

/// Memory that one call after another converts its buffers in, so that a steady frame allocates nothing.
class Scratch {
public:
    explicit Scratch(Allocator& allocator) : blocks_(allocator) {}

    /// One call's use of it. A call on another thread meanwhile, or from a callback, gets memory of its own.
    class Lease;

private:
    [[nodiscard]] Allocator& allocator() const { return blocks_.get_allocator().host(); }

    Array<Array<std::byte>> blocks_;  ///< empty, with capacity
    std::atomic<bool> isLent_ = false;
};

class Scratch::Lease {
public:
    explicit Lease(Scratch& shared)
        : scratch_(shared.isLent_.exchange(true, std::memory_order_acquire) ? own_.emplace(shared.allocator())
                                                                            : shared) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() { scratch_.isLent_.store(false, std::memory_order_release); }

    /// Uninitialised, and lasting as long as the lease.
    template <class T>
    std::span<T> room(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        if (count == 0) return {};
        if (count > PTRDIFF_MAX / 2 / sizeof(T)) throw std::bad_alloc();
        if (used_ == scratch_.blocks_.size()) scratch_.blocks_.emplace_back(scratch_.allocator());
        Array<std::byte>& block = scratch_.blocks_[used_++];
        reserveFor(block, count * sizeof(T));
        return {reinterpret_cast<T*>(block.data()), count};
    }

private:
    std::optional<Scratch> own_;
    Scratch& scratch_;
    std::size_t used_ = 0;
};

}  // namespace throng::c
