#include "tools/command/profile/rewinding_allocator.hpp"

#include <algorithm>
#include <cstring>

#include "throng/memory.hpp"

namespace throng::command {

void* RewindingAllocator::allocate(std::size_t bytes, std::size_t alignment) {
    void* const memory = allocatorOrHeap(nullptr).allocate(bytes, alignment);
    if (memory != nullptr) blocks_.insert({memory, {bytes, alignment}});
    return memory;
}

void RewindingAllocator::deallocate(void* memory, std::size_t bytes, std::size_t alignment) {
    Block& block = blocks_.at(memory);
    block.isFreed = true;
    if (block.isMarked) return;
    blocks_.erase(memory);
    allocatorOrHeap(nullptr).deallocate(memory, bytes, alignment);
}

template <class Predicate>
void RewindingAllocator::freeIf(const Predicate& isDone) {
    std::erase_if(blocks_, [&](const auto& entry) {
        const auto& [memory, block] = entry;
        if (!isDone(block)) return false;
        allocatorOrHeap(nullptr).deallocate(memory, block.bytes, block.alignment);
        return true;
    });
}

void RewindingAllocator::mark() {
    for (auto& [memory, block] : blocks_) {
        const auto* const bytes = static_cast<const std::byte*>(memory);
        block.copy.assign(bytes, bytes + block.bytes);
    }
    for (auto& [memory, block] : blocks_) block.isMarked = true;  // only once nothing can throw
}

void RewindingAllocator::findPatches() {
    constexpr std::size_t kCacheLine = 64;
    for (const auto& [memory, block] : blocks_) {
        for (std::size_t offset = 0; offset < block.copy.size(); offset += kCacheLine) {
            const Patch line = {static_cast<std::byte*>(memory) + offset, &block.copy[offset],
                                std::min(kCacheLine, block.bytes - offset)};
            if (std::memcmp(line.to, line.from, line.bytes) == 0) continue;
            if (offset > 0 && !patches_.empty() && patches_.back().to + patches_.back().bytes == line.to) {
                patches_.back().bytes += line.bytes;
            } else {
                patches_.push_back(line);
            }
        }
    }
    hasPatches_ = true;
}

void RewindingAllocator::rewind() {
    if (!hasPatches_) findPatches();
    freeIf([](const Block& block) { return !block.isMarked; });
    for (auto& [memory, block] : blocks_) block.isFreed = false;
    for (const Patch& patch : patches_) std::memcpy(patch.to, patch.from, patch.bytes);
}

void RewindingAllocator::keep() {
    freeIf([](const Block& block) { return block.isFreed; });
    for (auto& [memory, block] : blocks_) block = {block.bytes, block.alignment};
    patches_.clear();
    hasPatches_ = false;
}

}  // namespace throng::command
