#pragma once

#include "throng/memory.hpp"

namespace throng::detail {

/// For declaring a visitState(); see core/codec/archive.hpp.
template <class T>
class Archive;

template <class T>
std::size_t bytesHeld(const Array<T>& array) {
    return array.capacity() * sizeof(T);
}

}  // namespace throng::detail
