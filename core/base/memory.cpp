#include "throng/memory.hpp"

#include <memory>

#include "throng/arena.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace throng {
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

void detail::throwBadAlloc() { throw std::bad_alloc(); }

void* Arena::take(std::size_t count, std::size_t size) {
    constexpr std::size_t kAlignment = 16, kLeastBlock = 1 << 14;
    if (count > PTRDIFF_MAX / 2 / size) throw std::bad_alloc();
    const std::size_t bytes = (count * size + kAlignment - 1) / kAlignment * kAlignment;
    while (bytes > free_.size() && blocksUsed_ < blocks_.size()) free_ = blocks_[blocksUsed_++];
    if (bytes > free_.size()) {
        // Slack, or one that is used again for ever more would get a block each time.
        free_ =
            blocks_.emplace_back(std::max(isReused_ ? bytes + bytes / 2 : bytes, kLeastBlock), allocator());
        ++blocksUsed_;
    }
    return std::exchange(free_, free_.subspan(bytes)).data();
}

}  // namespace throng
