// What a host lends to Throng: threads, memory, a profiler and the choice of instruction set.
#pragma once

#include <cstddef>

#include "throng/executor.hpp"
#include "throng/isa.hpp"
#include "throng/profiler.hpp"

namespace throng {

/// Supplies all memory but error messages, the Mesh helper's vectors, the CUDA back end's objects and a
/// task's brief overflow (docs/library.md). It is called on the threads that call Throng, never from a task.
class Allocator {
public:
    virtual ~Allocator() = default;

    /// Returns null when there is no memory. `alignment` is a power of two, 64 at most.
    virtual void* allocate(std::size_t bytes, std::size_t alignment) = 0;
    virtual void deallocate(void* memory, std::size_t bytes, std::size_t alignment) = 0;
};

/// The executor, allocator and profiler must outlive everything created with them.
struct Runtime {
    Executor* executor = nullptr;    ///< null: defaultExecutor()
    Allocator* allocator = nullptr;  ///< null: the C++ heap
    Isa isa = Isa::Auto;
    Profiler* profiler = nullptr;  ///< null: a zone costs a test of this pointer
};

}  // namespace throng
