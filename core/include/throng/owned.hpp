#pragma once

#include <memory>

#include "throng/runtime.hpp"

namespace throng::detail {

/// Returns an object to the allocator it came from, without needing its type to be complete.
template <class T>
struct Release {
    void (*destroy)(T*, Allocator*) = nullptr;
    Allocator* allocator = nullptr;

    void operator()(T* object) const { destroy(object, allocator); }
};

/// How a public class holds its private state. It makes the class movable and not copyable.
template <class T>
using Owned = std::unique_ptr<T, Release<T>>;

}  // namespace throng::detail
