#include "core/animation/players.hpp"

#include <numeric>

#include "core/base/block_lanes.hpp"

namespace throng::detail {
namespace {

/// Of a player's notes, those that outlast a step. Only supplied motion uses the last few.
std::size_t lastingNoteBytes(bool isSupplied) {
    return isSupplied ? offsetof(simd::PlayNotesBlock, secondsLeft)
                      : offsetof(simd::PlayNotesBlock, suppliedEnd);
}

/// Moves a lane's first columns, and zeroes where they were.
template <class Block>
void moveLane(Array<Block>& blocks, std::size_t from, std::size_t to, std::size_t bytes) {
    std::byte* const source = firstWord(blocks, from);
    std::byte* const target = firstWord(blocks, to);
    for (std::size_t column = 0; column < bytes; column += kColumnBytes) {
        std::memmove(target + column, source + column, kWord);
        std::memset(source + column, 0, kWord);
    }
}

}  // namespace

void Players::reserve(std::span<const Character> starters) {
    std::size_t count = size();
    std::size_t idLimit = slots_.size();
    for (const Character starter : starters) {
        count += slotOf(starter.index) ? 0 : 1;
        idLimit = std::max<std::size_t>(idLimit, starter.index + 1);
    }
    reserve((count + kGroupSize - 1) / kGroupSize, idLimit);
}

void Players::reserve(std::size_t groups, std::size_t idLimit) {
    reserveFor(slots_, idLimit);
    slots_.resize(std::max(idLimit, slots_.size()), 0);
    if (groups <= groupCount()) return;
    const auto makeRoom = [](auto& array, std::size_t size) {
        if (size > array.capacity()) array.reserve(std::max(size, array.capacity() + array.capacity() / 4));
    };
    makeRoom(characters, groups * kGroupSize);
    makeRoom(blocks, blocksFor(groups * kGroupSize));
    makeRoom(notes, blocksFor(groups * kGroupSize));
    makeRoom(counts_, groups);
    resize(groups);
}

void Players::resize(std::size_t groups) {
    characters.resize(groups * kGroupSize, {});
    blocks.resize(blocksFor(groups * kGroupSize), {});
    notes.resize(blocksFor(groups * kGroupSize), {});
    counts_.resize(groups, 0);
}

void Players::recount() {
    size_ = std::reduce(counts_.begin(), counts_.end(), std::size_t{0});
    firstOpen_ = 0;
    std::size_t groups = groupCount();
    while (groups > 0 && counts_[groups - 1] == 0 && (groups - 1) * kGroupSize >= 2 * size_) --groups;
    resize(groups);
}

Player Players::start(Character character, const Clips& clips, std::int32_t row, EventList& events) {
    if (const std::optional<std::size_t> old = slotOf(character.index)) {
        interrupt(*old).report(events);
    } else {
        while (counts_[firstOpen_] == kGroupSize) ++firstOpen_;
        ++size_;
    }
    return startInGroup(firstOpen_, character, clips, row);
}

Player Players::startInGroup(std::size_t group, Character character, const Clips& clips, std::int32_t row) {
    const std::optional<std::size_t> old = slotOf(character.index);
    const std::size_t slot = old ? *old : group * kGroupSize + counts_[group]++;
    const Player player = (*this)[slot];
    if (old) {
        moveLane(notes, slot, slot, lastingNoteBytes(player.has(simd::kSupplied)));
        clearLane(blocks, slot);
    }
    characters[slot] = character;
    slots_[character.index] = static_cast<std::uint32_t>(slot + 1);
    const auto& [block, note, lane] = player;
    block.flags[lane] = simd::kPlays | simd::kUnplaced;
    block.id[lane] = static_cast<std::int32_t>(character.index);
    block.generation[lane] = static_cast<std::int32_t>(character.generation);
    block.firstWindow[lane] = clips.row(row).firstWindow;
    block.firstBucket[lane] = clips.row(row).firstBucket;
    block.bucketRate[lane] = clips.row(row).bucketRate;
    note.clip[lane] = row;
    return player;
}

PlayerEvents Players::interrupt(std::size_t slot) {
    const Player player = (*this)[slot];
    player.notes.ended[player.lane] |= player.block.started[player.lane];
    PlayerEvents events = takeEvents(slot);
    events.interrupted = !player.has(simd::kSupplied);
    return events;
}

PlayerEvents Players::takeEvents(std::size_t slot) {
    const Player player = (*this)[slot];
    const auto& [block, note, lane] = player;
    block.flags[lane] &= ~simd::kHasEvents;
    return {static_cast<std::uint32_t>(slot),
            characters[slot],
            note.clip[lane],
            std::exchange(note.opened[lane], 0),
            std::exchange(note.lacked[lane], 0),
            std::exchange(note.ended[lane], 0),
            player.has(simd::kFinished),
            false};
}

void Players::remove(std::size_t slot) {
    removeFromGroup(slot);
    --size_;
    firstOpen_ = std::min(firstOpen_, slot / kGroupSize);
}

void Players::removeFromGroup(std::size_t slot) {
    const std::size_t last = slot - slot % kGroupSize + --counts_[slot / kGroupSize];
    slots_[characters[last].index] = static_cast<std::uint32_t>(slot + 1);
    slots_[characters[slot].index] = 0;
    characters[slot] = characters[last];
    characters[last] = {};
    moveLane(notes, last, slot,
             lastingNoteBytes((*this)[slot].has(simd::kSupplied) || (*this)[last].has(simd::kSupplied)));
    moveLane(blocks, last, slot, sizeof(simd::PlayBlock));
}

Playback Players::playbackOf(std::uint32_t id, const Clips& clips) const {
    const std::optional<std::size_t> slot = slotOf(id);
    if (!slot) return {};
    const ConstPlayer player = (*this)[*slot];
    const auto& [block, note, lane] = player;
    const simd::ClipRow& clip = clips.row(note.clip[lane]);
    const float time = block.time[lane];
    Playback playback = {
        .clip = Clips::handleOf(note.clip[lane]),
        .activeWindows = static_cast<std::uint32_t>(block.started[lane] & ~block.disabled[lane]),
        .disabledWindows = static_cast<std::uint32_t>(block.disabled[lane])};
    for (int i = 0; i < clip.windowCount; ++i)
        playback.endedWindows |= std::uint32_t{time >= clips.window(clip.firstWindow + i).end} << i;
    if (player.has(simd::kSupplied)) return playback;
    playback.time = time;
    playback.phase = time / clip.length;
    playback.rate = block.rate[lane];
    return playback;
}

}  // namespace throng::detail
