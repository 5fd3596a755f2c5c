#include "throng/memory.hpp"

#include "throng/arena.hpp"

#if defined(__linux__)
#include <sys/mman.h>
#endif

namespace throng {
namespace {

class HeapAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        const std::size_t hugeBytes = inHugePages(bytes);
        void* memory =
            ::operator new(std::max(bytes, hugeBytes), alignmentFor(bytes, alignment), std::nothrow);
#if defined(MADV_HUGEPAGE)
        if (memory != nullptr && hugeBytes > 0)
            madvise(memory, hugeBytes, MADV_HUGEPAGE);  // only advice, so it may fail
#endif
        return memory;
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        ::operator delete(memory, alignmentFor(bytes, alignment));
    }

private:
    static constexpr std::size_t kHugePage = std::size_t{1} << 21;

    /// A large crowd's arrays span more small pages than the processor can keep translations for. So a block
    /// takes each huge page that it fills at least half of.
    static std::size_t inHugePages([[maybe_unused]] std::size_t bytes) {
#if defined(MADV_HUGEPAGE)
        return (bytes / (kHugePage / 2) + 1) / 2 * kHugePage;
#else
        return 0;
#endif
    }
    static std::align_val_t alignmentFor(std::size_t bytes, std::size_t alignment) {
        return std::align_val_t{inHugePages(bytes) > 0 ? std::max(alignment, kHugePage) : alignment};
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
