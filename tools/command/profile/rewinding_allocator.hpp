#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include "throng/runtime.hpp"

namespace throng::command {

/// Can put all of its memory back as it was. A world keeps its whole state there, so this undoes any kernel.
class RewindingAllocator final : public Allocator {
public:
    void* allocate(std::size_t bytes, std::size_t alignment) override;
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override;

    /// Copies every block. Until keep(), none of those is really freed.
    void mark();
    /// The first call finds what has changed since mark(), and later ones put back only that: the work
    /// between them must be the same each time.
    void rewind();
    void keep();

private:
    struct Block {
        std::size_t bytes, alignment;
        bool isMarked = false, isFreed = false;
        std::vector<std::byte> copy;
    };
    struct Patch {
        std::byte* to;
        const std::byte* from;
        std::size_t bytes;
    };

    void findPatches();
    template <class Predicate>
    void freeIf(const Predicate& isDone);

    std::map<void*, Block> blocks_;
    std::vector<Patch> patches_;
    bool hasPatches_ = false;
};

}  // namespace throng::command
