// Tasks may not allocate. One that finds an array too small leaves its item as it was, and the calling thread
// then does that item, with leave to grow the array.
#pragma once

#include "throng/memory.hpp"

namespace throng::detail::net {

enum class Growth : std::uint8_t { Forbidden, Allowed };

/// Whether the array can now hold `count` without allocating. If it may grow, it may throw std::bad_alloc.
template <class T>
[[nodiscard]] bool findRoom(Array<T>& array, std::size_t count, Growth growth) {
    if (count <= array.capacity()) return true;
    if (growth == Growth::Allowed) reserveFor(array, count + count / 4);
    return growth == Growth::Allowed;
}

}  // namespace throng::detail::net
