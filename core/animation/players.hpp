#pragma once

#include "core/animation/clips.hpp"
#include "core/base/event_list.hpp"

namespace throng::detail {

struct AnimatorState;

/// One player's place in the blocks.
template <class Block, class Notes>
struct PlayerOf {
    Block& block;
    Notes& notes;
    int lane;

    [[nodiscard]] bool has(simd::PlayFlag flag) const { return (block.flags[lane] & flag) != 0; }
    [[nodiscard]] Vec3 moveIn(const simd::PoseColumns& columns) const {
        return {columns.x[lane], columns.y[lane], columns.z[lane]};
    }
    void set(simd::PoseColumns& columns, Vec3 move, float turn) const {
        columns.x[lane] = move.x;
        columns.y[lane] = move.y;
        columns.z[lane] = move.z;
        columns.yaw[lane] = turn;
    }
};
using Player = PlayerOf<simd::PlayBlock, simd::PlayNotesBlock>;
using ConstPlayer = PlayerOf<const simd::PlayBlock, const simd::PlayNotesBlock>;

/// What has happened to one player, as window masks.
struct PlayerEvents {
    std::uint32_t slot;
    Character character;
    std::int32_t clip;
    std::int32_t opened, lacked, ended;
    bool finished;

    void report(EventList& events) const;
};

/// The characters that play a clip or supplied motion, packed in slots. Nobody else has any.
class Players {
public:
    explicit Players(Allocator& allocator)
        : characters(allocator), blocks(allocator), notes(allocator), slots_(allocator) {}

    /// After this, any of these may start without anything failing. Returns how many might then play.
    std::size_t reserve(std::span<const Character> starters);
    /// Gives the character a fresh lane on this row, having interrupted what it played.
    Player start(Character character, const Clips& clips, std::int32_t row, EventList& events);
    /// Its open windows end. Supplied motion is no clip, and is not reported as interrupted.
    void interrupt(std::size_t slot, EventList& events);
    /// Takes the events that the kernel has raised for a slot. Calls for different slots may be concurrent.
    PlayerEvents takeEvents(std::size_t slot);
    /// Fills the slot with the last one.
    void remove(std::size_t slot);

    [[nodiscard]] std::size_t size() const { return characters.size(); }
    /// Above every player's id.
    [[nodiscard]] std::size_t idLimit() const { return slots_.size(); }
    [[nodiscard]] std::optional<std::size_t> slotOf(std::uint32_t id) const {
        return id < slots_.size() && slots_[id] != 0 ? std::optional<std::size_t>(slots_[id] - 1)
                                                     : std::nullopt;
    }
    [[nodiscard]] Player operator[](std::size_t slot) {
        return {blocks[slot / simd::kPlayersPerBlock], notes[slot / simd::kPlayersPerBlock],
                static_cast<int>(slot % simd::kPlayersPerBlock)};
    }
    [[nodiscard]] ConstPlayer operator[](std::size_t slot) const {
        return {blocks[slot / simd::kPlayersPerBlock], notes[slot / simd::kPlayersPerBlock],
                static_cast<int>(slot % simd::kPlayersPerBlock)};
    }

    [[nodiscard]] Playback playbackOf(std::uint32_t id, const Clips& clips) const;

    Array<Character> characters;  ///< by slot
    Array<simd::PlayBlock> blocks;
    Array<simd::PlayNotesBlock> notes;

    static void visitState(const Archive<Players>& archive, const Archive<AnimatorState>& animator);

private:
    void fitBlocks();

    Array<std::uint32_t> slots_;  ///< by id: its slot plus one, or 0
};

}  // namespace throng::detail
