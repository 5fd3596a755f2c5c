#include "core/base/memory.hpp"

#include <memory>

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace throng::detail {
namespace {

/// A large crowd's arrays span more small pages than the processor can keep translations for.
void preferHugePages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
    constexpr std::size_t kHugePage = std::size_t{1} << 21;
    if (std::align(kHugePage, kHugePage, memory, bytes) != nullptr)
        madvise(memory, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);  // only advice, so it may fail
#endif
}

class HeapAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        void* memory = ::operator new(bytes, std::align_val_t{alignment}, std::nothrow);
        if (memory != nullptr) preferHugePages(memory, bytes);
        return memory;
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
