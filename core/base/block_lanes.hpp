// Moves one slot's words about in blocks that are all 32-bit columns of kMaxWidth lanes.
#pragma once

#include <cstdint>
#include <cstring>

#include "core/base/memory.hpp"
#include "simd/target.hpp"

namespace throng::detail {

inline std::size_t blocksFor(std::size_t count) { return (count + simd::kMaxWidth - 1) / simd::kMaxWidth; }

inline constexpr std::size_t kWord = sizeof(std::uint32_t);
inline constexpr std::size_t kColumnBytes = simd::kMaxWidth * kWord;

/// A slot's word in a block's first column. Its others follow kColumnBytes apart.
template <class Block>
std::byte* firstWord(Array<Block>& blocks, std::size_t slot) {
    return reinterpret_cast<std::byte*>(&blocks[slot / simd::kMaxWidth]) + slot % simd::kMaxWidth * kWord;
}

template <class Block>
void swapLanes(Array<Block>& blocksA, std::size_t slotA, Array<Block>& blocksB, std::size_t slotB,
               std::size_t firstColumn = 0, std::size_t endColumn = sizeof(Block) / kColumnBytes) {
    std::byte* a = firstWord(blocksA, slotA);
    std::byte* b = firstWord(blocksB, slotB);
    for (std::size_t column = firstColumn * kColumnBytes; column < endColumn * kColumnBytes;
         column += kColumnBytes) {
        std::byte held[kWord];
        std::memcpy(held, a + column, kWord);
        std::memcpy(a + column, b + column, kWord);
        std::memcpy(b + column, held, kWord);
    }
}

template <class Block>
void clearLane(Array<Block>& blocks, std::size_t slot) {
    std::byte* first = firstWord(blocks, slot);
    for (std::size_t column = 0; column < sizeof(Block); column += kColumnBytes)
        std::memset(first + column, 0, kWord);
}

}  // namespace throng::detail
