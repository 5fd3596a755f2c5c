#pragma once

#include <atomic>
#include <optional>
#include <span>

#include "throng/arena.hpp"

namespace throng::c {

/// Memory that one call after another converts its buffers in, so that a steady frame allocates nothing.
class Scratch {
public:
    explicit Scratch(Allocator& allocator) : arena_(allocator) {}

    /// One call's use of it. A call on another thread meanwhile, or from a callback, gets memory of its own.
    class Lease;

private:
    Arena arena_;
    std::atomic<bool> isLent_ = false;
};

class Scratch::Lease {
public:
    explicit Lease(Scratch& shared)
        : scratch_(shared.isLent_.exchange(true, std::memory_order_acquire)
                       ? own_.emplace(shared.arena_.allocator())
                       : shared) {}
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease() {
        scratch_.arena_.reset();
        scratch_.isLent_.store(false, std::memory_order_release);
    }

    /// Uninitialised, and lasting as long as the lease.
    template <class T>
    std::span<T> room(std::size_t count) {
        static_assert(std::is_trivially_copyable_v<T>);
        return scratch_.arena_.allocate<T>(count);
    }

private:
    std::optional<Scratch> own_;
    Scratch& scratch_;
};

}  // namespace throng::c
