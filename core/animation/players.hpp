#pragma once

#include <bit>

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
    bool finished, interrupted;

    [[nodiscard]] std::uint32_t count() const {
        const auto windows = [](std::int32_t mask) {
            return std::popcount(static_cast<std::uint32_t>(mask));
        };
        return windows(opened) + windows(lacked) + windows(ended) + (finished ? 1 : 0) +
               (interrupted ? 1 : 0);
    }
    /// Calls add(event) for each.
    template <class Add>
    void forEach(const Add& add) const {
        const Clip handle = Clips::handleOf(clip);
        for (const auto& [kind, mask] :
             {std::pair(EventKind::WarpOpened, opened), std::pair(EventKind::WarpLacksTarget, lacked),
              std::pair(EventKind::WarpEnded, ended)}) {
            for (auto windows = static_cast<std::uint32_t>(mask); windows != 0; windows &= windows - 1)
                add(Event{.kind = kind,
                          .character = character,
                          .clip = handle,
                          .window = static_cast<std::uint32_t>(std::countr_zero(windows))});
        }
        if (finished) add(Event{.kind = EventKind::ClipEnded, .character = character, .clip = handle});
        if (interrupted)
            add(Event{.kind = EventKind::ClipInterrupted, .character = character, .clip = handle});
    }
    void report(EventList& events) const {
        forEach([&](const Event& event) { events.add(event); });
    }
};

/// The characters that play a clip or supplied motion. Nobody else has any. Their slots are in groups, each
/// packed from its start, so that tasks can start and remove the players of different groups at once.
class Players {
public:
    static constexpr std::size_t kGroupSize = 128;

    explicit Players(Allocator& allocator)
        : characters(allocator), blocks(allocator), notes(allocator), counts_(allocator), slots_(allocator) {}

    // These two may throw std::bad_alloc.

    /// After this, any of these may start without anything failing.
    void reserve(std::span<const Character> starters);
    /// Makes sure of so many groups, and of the ids below the limit.
    void reserve(std::size_t groups, std::size_t idLimit);

    /// Gives the character a fresh lane on this row, having interrupted what it played.
    Player start(Character character, const Clips& clips, std::int32_t row, EventList& events);
    /// Fills the slot with the last one of its group.
    void remove(std::size_t slot);

    /// Keeps a slot in a group for one who has none, until startInGroup().
    void promise(std::uint32_t id, std::size_t group) {
        slots_[id] = kPromised | static_cast<std::uint32_t>(group);
    }
    THRONG_FETCHER void prefetchSlot(std::uint32_t id) const { prefetch(slots_[id]); }
    /// In which it plays, or has been promised a slot.
    [[nodiscard]] std::optional<std::size_t> groupOf(std::uint32_t id) const {
        if (slots_[id] == 0) return std::nullopt;
        return slots_[id] >= kPromised ? slots_[id] - kPromised : (slots_[id] - 1) / kGroupSize;
    }

    // Calls for different groups may be concurrent. recount() must follow any that start or remove.

    /// A fresh lane on this row: the character's own, or else the group's next.
    Player startInGroup(std::size_t group, Character character, const Clips& clips, std::int32_t row);
    void removeFromGroup(std::size_t slot);
    /// Takes the events that the kernel has raised for a slot.
    PlayerEvents takeEvents(std::size_t slot);
    /// Likewise, and its open windows end. Supplied motion is no clip, and is not reported as interrupted.
    PlayerEvents interrupt(std::size_t slot);
    /// It also drops empty groups from the end, if most slots are unused.
    void recount();

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t groupCount() const { return counts_.size(); }
    /// Of each group's players.
    [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }
    /// Above every player's id.
    [[nodiscard]] std::size_t idLimit() const { return slots_.size(); }
    /// By id: its slot plus one, or 0.
    [[nodiscard]] const std::uint32_t* slots() const { return slots_.data(); }
    [[nodiscard]] std::optional<std::size_t> slotOf(std::uint32_t id) const {
        const bool plays = id < slots_.size() && slots_[id] != 0 && slots_[id] < kPromised;
        return plays ? std::optional<std::size_t>(slots_[id] - 1) : std::nullopt;
    }
    [[nodiscard]] Player operator[](std::size_t slot) {
        return {blocks[slot / simd::kPlayersPerBlock], notes[slot / simd::kPlayersPerBlock],
                static_cast<int>(slot % simd::kPlayersPerBlock)};
    }
    [[nodiscard]] ConstPlayer operator[](std::size_t slot) const {
        return {blocks[slot / simd::kPlayersPerBlock], notes[slot / simd::kPlayersPerBlock],
                static_cast<int>(slot % simd::kPlayersPerBlock)};
    }

    /// Calls visit(character) for those whose motion the host supplies.
    template <class Visit>
    void forEachSupplied(const Visit& visit) const {
        for (std::size_t group = 0; group < counts_.size(); ++group) {
            for (std::size_t slot = group * kGroupSize; slot < group * kGroupSize + counts_[group]; ++slot) {
                if ((*this)[slot].has(simd::kSupplied)) visit(characters[slot]);
            }
        }
    }
    [[nodiscard]] Playback playbackOf(std::uint32_t id, const Clips& clips) const;

    Array<Character> characters;  ///< by slot; null in one that is unused
    Array<simd::PlayBlock> blocks;
    Array<simd::PlayNotesBlock> notes;

    static void visitState(const Archive<Players>& archive, const Archive<AnimatorState>& animator);

private:
    static constexpr std::uint32_t kPromised = 1U << 31;

    void resize(std::size_t groups);

    Array<std::uint32_t> counts_;
    std::size_t size_ = 0;
    std::size_t firstOpen_ = 0;   ///< no earlier group has room
    Array<std::uint32_t> slots_;  ///< by id: its slot plus one, its group plus kPromised, or 0
};

}  // namespace throng::detail
