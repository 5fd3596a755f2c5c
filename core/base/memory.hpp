#pragma once

#include "throng/memory.hpp"

namespace throng::detail {

using throng::allocatorOrHeap, throng::Array, throng::HostAllocator, throng::makeOwned, throng::reserveFor;

/// core/snapshot/ specialises it to reach the state that classes keep private.
template <class Part>
struct Saved;

template <class T>
std::size_t bytesHeld(const Array<T>& array) {
    return array.capacity() * sizeof(T);
}

}  // namespace throng::detail
