#include "core/base/memory.hpp"

namespace throng::detail {
namespace {

class HeapAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        return ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
    }
    void deallocate(void* memory, std::size_t /*bytes*/, std::size_t alignment) override {
        ::operator delete(memory, std::align_val_t{alignment});
    }
};

/// Never destroyed, so a host's static worlds can still free their memory at exit.
union Heap {
    HeapAllocator allocator;
    constexpr Heap() : allocator() {}
    ~Heap() {}
};
constinit Heap heap;

}  // namespace

Allocator& allocatorOrHeap(Allocator* allocator) {
    return allocator != nullptr ? *allocator : heap.allocator;
}

}  // namespace throng::detail
