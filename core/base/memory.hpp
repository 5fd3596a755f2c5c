#pragma once

#include "throng/memory.hpp"

namespace throng::detail {

using throng::allocatorOrHeap, throng::Array, throng::HostAllocator, throng::makeOwned, throng::reserveFor;

/// For declaring a visitState(); see core/codec/archive.hpp.
template <class T>
class Archive;

template <class T>
std::size_t bytesHeld(const Array<T>& array) {
    return array.capacity() * sizeof(T);
}

}  // namespace throng::detail
