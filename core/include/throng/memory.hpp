// Containers that draw on an Allocator. As the standard ones do, they throw std::bad_alloc.
#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

#include "throng/owned.hpp"
#include "throng/runtime.hpp"

namespace throng {

inline constexpr std::size_t kCacheLine = 64;

namespace detail {
[[noreturn]] void throwBadAlloc();
}

/// The given allocator, or the C++ heap for null.
Allocator& allocatorOrHeap(Allocator* allocator);

/// Adapts an Allocator to the standard containers. Blocks start on a cache line, and resize() leaves
/// trivial elements uninitialised.
template <class T>
class HostAllocator {
public:
    using value_type = T;
    using propagate_on_container_move_assignment = std::true_type;
    using propagate_on_container_swap = std::true_type;

    HostAllocator(Allocator& host) : host_(&host) {}
    template <class U>
    HostAllocator(const HostAllocator<U>& other) : host_(&other.host()) {}

    T* allocate(std::size_t count) {
        void* memory = host_->allocate(count * sizeof(T), kCacheLine);  // NOLINT(bugprone-sizeof-expression)
        if (memory == nullptr) detail::throwBadAlloc();
        return static_cast<T*>(memory);
    }
    void deallocate(T* memory, std::size_t count) {
        host_->deallocate(static_cast<void*>(memory), count * sizeof(T),
                          kCacheLine);  // NOLINT(bugprone-sizeof-expression)
    }
    template <class U>
    void construct(U* element) {
        ::new (static_cast<void*>(element)) U;
    }

    [[nodiscard]] Allocator& host() const { return *host_; }
    friend bool operator==(const HostAllocator&, const HostAllocator&) = default;

private:
    Allocator* host_;
};

/// Construct it from an Allocator: `Array<float> heights(allocator);`.
template <class T>
using Array = std::vector<T, HostAllocator<T>>;

/// Makes room for `count` elements, growing geometrically, so that a later resize cannot fail.
template <class Vector>
void reserveFor(Vector& array, std::size_t count) {
    if (count > array.capacity()) array.reserve(std::max(count, array.capacity() + array.capacity() / 2));
}

template <class T, class... Arguments>
detail::Owned<T> makeOwned(Allocator& allocator, Arguments&&... arguments) {
    const auto deallocate = [](T* memory, Allocator* host) { HostAllocator<T>(*host).deallocate(memory, 1); };
    detail::Owned<T> memory(HostAllocator<T>(allocator).allocate(1), {deallocate, &allocator});
    ::new (static_cast<void*>(memory.get())) T(std::forward<Arguments>(arguments)...);
    const auto destroy = [](T* owned, Allocator* host) {
        owned->~T();
        HostAllocator<T>(*host).deallocate(owned, 1);
    };
    return {memory.release(), {destroy, &allocator}};
}

}  // namespace throng
