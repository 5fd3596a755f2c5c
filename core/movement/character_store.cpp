#include "core/movement/character_store.hpp"

#include <algorithm>
#include <cstring>

namespace throng::detail {
namespace {

using simd::kBlockSize;

/// Storage is put in order once in this many steps. A walker goes some 10 m in that time.
constexpr std::size_t kStepsPerSweep = 128;

std::size_t blocksFor(std::size_t count) { return (count + kBlockSize - 1) / kBlockSize; }
std::size_t sliceFor(std::size_t count) { return (count + kStepsPerSweep - 1) / kStepsPerSweep; }

constexpr std::size_t kWord = sizeof(std::uint32_t);
constexpr std::size_t kColumnBytes = kBlockSize * kWord;

/// A slot's word in a block's first column. Its others follow kColumnBytes apart.
template <class Block>
std::byte* firstWord(Array<Block>& blocks, std::size_t slot) {
    return reinterpret_cast<std::byte*>(&blocks[slot / kBlockSize]) + slot % kBlockSize * kWord;
}

template <class Block>
void swapLanes(Array<Block>& blocks, std::size_t slotA, std::size_t slotB) {
    std::byte* a = firstWord(blocks, slotA);
    std::byte* b = firstWord(blocks, slotB);
    for (std::size_t column = 0; column < sizeof(Block); column += kColumnBytes) {
        std::byte held[kWord];
        std::memcpy(held, a + column, kWord);
        std::memcpy(a + column, b + column, kWord);
        std::memcpy(b + column, held, kWord);
    }
}

template <class Block>
void dropLastLane(Array<Block>& blocks, std::size_t slot) {
    std::byte* first = firstWord(blocks, slot);
    for (std::size_t column = 0; column < sizeof(Block); column += kColumnBytes)
        std::memset(first + column, 0, kWord);
    blocks.resize(blocksFor(slot));
}

}  // namespace

CharacterStore::CharacterStore(Allocator& allocator)
    : handles_(allocator),
      slots_(allocator),
      records_(allocator),
      ids_(allocator),
      motion_(allocator),
      drive_(allocator),
      wanted_(allocator) {}

void CharacterStore::reserve(std::size_t more) {
    handles_.reserve(more);
    reserveFor(slots_, handles_.indexLimit(more));
    reserveFor(records_, handles_.indexLimit(more));
    reserveFor(ids_, size() + more);
    reserveFor(motion_, blocksFor(size() + more));
    reserveFor(drive_, blocksFor(size() + more));
    reserveFor(wanted_, sliceFor(size() + more));
}

void CharacterStore::add(std::span<Character> handles, std::span<const std::uint32_t> order) {
    for (Character& handle : handles) handle = handles_.issue();
    slots_.resize(handles_.indexLimit());
    records_.resize(handles_.indexLimit());
    for (const std::uint32_t position : order) {
        slots_[handles[position].index] = static_cast<std::uint32_t>(ids_.size());
        ids_.push_back(handles[position].index);
    }
    motion_.resize(blocksFor(size()), {});
    drive_.resize(blocksFor(size()), {});
}

void CharacterStore::remove(Character character) {
    const auto last = static_cast<std::uint32_t>(size() - 1);
    swapSlots(slots_[character.index], last);
    dropLastLane(motion_, last);
    dropLastLane(drive_, last);
    ids_.pop_back();
    handles_.retire(character);
}

void CharacterStore::driftToward(std::span<const std::uint32_t> order) {
    if (driftCursor_ >= size()) driftCursor_ = 0;
    // Named by id first, since each swap puts `order` out of date.
    wanted_.resize(std::min(sliceFor(size()), size() - driftCursor_));
    for (std::size_t i = 0; i < wanted_.size(); ++i) wanted_[i] = ids_[order[driftCursor_ + i]];
    for (const std::uint32_t id : wanted_) swapSlots(static_cast<std::uint32_t>(driftCursor_++), slots_[id]);
}

void CharacterStore::swapSlots(std::uint32_t a, std::uint32_t b) {
    if (a == b) return;
    swapLanes(motion_, a, b);
    swapLanes(drive_, a, b);
    std::swap(ids_[a], ids_[b]);
    slots_[ids_[a]] = a;
    slots_[ids_[b]] = b;
}

}  // namespace throng::detail
