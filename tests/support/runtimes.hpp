// Instruction sets and allocators to run a test under.
#pragma once

#include <cstddef>
#include <limits>
#include <new>
#include <vector>

#include "throng/runtime.hpp"

namespace throng::testing {

inline std::vector<Isa> supportedIsas() {
    std::vector<Isa> isas;
    for (const Isa isa : kAllIsas) {
        if (isSupported(isa)) isas.push_back(isa);
    }
    return isas;
}

/// Counts what it hands out, and refuses once `allowed` allocations have been made.
struct CountingAllocator final : Allocator {
    std::size_t allowed = std::numeric_limits<std::size_t>::max();
    std::size_t allocations = 0;
    std::size_t liveBytes = 0;

    void* allocate(std::size_t bytes, std::size_t alignment) override {
        if (allocations >= allowed) return nullptr;
        ++allocations;
        liveBytes += bytes;
        return ::operator new(bytes, std::align_val_t{alignment});
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        liveBytes -= bytes;
        ::operator delete(memory, std::align_val_t{alignment});
    }
};

struct TallyingAllocator final : Allocator {
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        bytesEver += bytes;
        return heap.allocate(bytes, alignment);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        heap.deallocate(memory, bytes, alignment);
    }

    CountingAllocator heap;
    std::size_t bytesEver = 0;
};

/// Refuses any one block that is large, as a forged size would ask for.
struct ModestAllocator final : Allocator {
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        return bytes > 1 << 24 ? nullptr : all.allocate(bytes, alignment);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        all.deallocate(memory, bytes, alignment);
    }
    CountingAllocator all;
};

}  // namespace throng::testing
