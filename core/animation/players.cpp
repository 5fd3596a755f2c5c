#include "core/animation/players.hpp"

#include <bit>

#include "core/base/block_lanes.hpp"

namespace throng::detail {

std::size_t Players::reserve(std::span<const Character> starters) {
    std::size_t count = size();
    std::size_t idLimit = slots_.size();
    for (const Character starter : starters) {
        count += slotOf(starter.index) ? 0 : 1;
        idLimit = std::max<std::size_t>(idLimit, starter.index + 1);
    }
    reserveFor(characters, count);
    reserveFor(blocks, blocksFor(count));
    reserveFor(notes, blocksFor(count));
    reserveFor(slots_, idLimit);
    slots_.resize(idLimit, 0);
    return count;
}

void Players::fitBlocks() {
    blocks.resize(blocksFor(size()), {});
    notes.resize(blocksFor(size()), {});
}

Player Players::start(Character character, const Clips& clips, std::int32_t row, EventList& events) {
    if (const std::optional<std::size_t> old = slotOf(character.index)) {
        interrupt(*old, events);
        clearLane(blocks, *old);
        clearLane(notes, *old);
        characters[*old] = character;
    } else {
        characters.push_back(character);
        slots_[character.index] = static_cast<std::uint32_t>(size());
        fitBlocks();
    }
    const Player player = (*this)[slots_[character.index] - 1];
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

void Players::interrupt(std::size_t slot, EventList& events) {
    const Player player = (*this)[slot];
    player.notes.ended[player.lane] |= player.block.started[player.lane];
    takeEvents(slot).report(events);
    if (!player.has(simd::kSupplied))
        events.add({.kind = EventKind::ClipInterrupted,
                    .character = characters[slot],
                    .clip = Clips::handleOf(player.notes.clip[player.lane])});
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
            player.has(simd::kFinished)};
}

void PlayerEvents::report(EventList& events) const {
    const Clip handle = Clips::handleOf(clip);
    for (const auto& [kind, mask] :
         {std::pair(EventKind::WarpOpened, opened), std::pair(EventKind::WarpLacksTarget, lacked),
          std::pair(EventKind::WarpEnded, ended)}) {
        for (auto windows = static_cast<std::uint32_t>(mask); windows != 0; windows &= windows - 1)
            events.add({.kind = kind,
                        .character = character,
                        .clip = handle,
                        .window = static_cast<std::uint32_t>(std::countr_zero(windows))});
    }
    if (finished) events.add({.kind = EventKind::ClipEnded, .character = character, .clip = handle});
}

void Players::remove(std::size_t slot) {
    const std::size_t last = size() - 1;
    slots_[characters[last].index] = static_cast<std::uint32_t>(slot + 1);
    slots_[characters[slot].index] = 0;
    characters[slot] = characters[last];
    characters.pop_back();
    swapLanes(blocks, slot, blocks, last);
    swapLanes(notes, slot, notes, last);
    clearLane(blocks, last);
    clearLane(notes, last);
    fitBlocks();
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
