#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/base/frame.hpp"
#include "core/base/handle_table.hpp"
#include "core/base/memory.hpp"
#include "core/base/prefetch.hpp"
#include "core/level/geometry.hpp"
#include "simd/drawing/gait_data.hpp"
#include "simd/movement/gravity_data.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

struct Context;
struct CrowdState;
struct StoredCharacter;

/// What no kernel reads. It is kept by handle index, and so never moves.
struct CharacterRecord {
    Vec3d spawnFeet;
    float spawnYaw = 0;
    std::uint32_t hostDrivenPlace = 0;  ///< in the world's list, while it is host-driven
    std::int32_t rowOffset =
        0;                  ///< from its type's row to its own, which has its groups, solidity and avoidance
    bool stranded = false;  ///< while it sleeps: for want of ground, not of an active region
    bool ignoresInput = false;  ///< as the host asked
    bool isImmobile = false;    ///< by a tag, which has it ignore input too
    std::uint64_t userBits = 0;
    std::uint64_t bornAfterBuild = 0;  ///< how many times the octree had been built
};

/// One character's place in the blocks. Its vectors and angles are in its frame; see simd::GravityBlock.
template <class Motion, class Drive, class Pursuit, class Control, class Gravity>
struct LaneOf {
    Motion& motion;
    Drive& drive;
    Pursuit& pursuit;
    Control* control;  ///< null until CharacterStore::addControlBlocks()
    Gravity* gravity;  ///< null until CharacterStore::addGravityBlocks()
    int index;

    operator LaneOf<const Motion, const Drive, const Pursuit, const Control, const Gravity>() const
        requires(!std::is_const_v<Motion>)
    {
        return {motion, drive, pursuit, control, gravity, index};
    }

    [[nodiscard]] Vec3 get(const simd::Column3& column) const {
        return {column.x[index], column.y[index], column.z[index]};
    }
    void set(simd::Column3& column, Vec3 value) const {
        column.x[index] = value.x;
        column.y[index] = value.y;
        column.z[index] = value.z;
    }
    void add(simd::Column3& column, Vec3 value) const { set(column, get(column) + value); }
    [[nodiscard]] bool has(simd::MotionFlag flag) const { return (motion.flags[index] & flag) != 0; }
    [[nodiscard]] bool has(simd::PursuitFlag flag) const { return (pursuit.flags[index] & flag) != 0; }
    [[nodiscard]] bool has(simd::ControlFlag flag) const {
        return control != nullptr && (control->flags[index] & flag) != 0;
    }
    [[nodiscard]] bool onGround() const {
        return (motion.flags[index] & (simd::kOffGround | simd::kHostDriven)) == 0;
    }
    [[nodiscard]] Vec3d feet() const {
        return widened(get(motion.anchor)) + toWorld(widened(get(motion.feet)));
    }

    /// Its capsule's axis, or zero if that is +Z.
    [[nodiscard]] Vec3 storedUp() const { return gravity != nullptr ? get(gravity->up) : Vec3(); }
    [[nodiscard]] bool isTurned() const { return gravity != nullptr && get(gravity->up) != Vec3(); }
    [[nodiscard]] Vec3d up() const { return isTurned() ? widened(storedUp()) : Vec3d{0, 0, 1}; }
    [[nodiscard]] Frame frame() const { return Frame(storedUp()); }
    template <class Vector>
    [[nodiscard]] Vector toWorld(Vector v) const {
        return gravity != nullptr ? frame().toWorld(v) : v;
    }
    template <class Vector>
    [[nodiscard]] Vector toFrame(Vector v) const {
        return gravity != nullptr ? frame().toFrame(v) : v;
    }
    [[nodiscard]] Vec3 inWorld(const simd::Column3& column) const { return toWorld(get(column)); }
};
using Lane =
    LaneOf<simd::MotionBlock, simd::DriveBlock, simd::PursuitBlock, simd::ControlBlock, simd::GravityBlock>;
using ConstLane = LaneOf<const simd::MotionBlock, const simd::DriveBlock, const simd::PursuitBlock,
                         const simd::ControlBlock, const simd::GravityBlock>;

/// Characters packed in slots 0 to size() - 1, in any order. The last block's other lanes are all zero.
struct CharacterBlocks {
    explicit CharacterBlocks(Allocator& allocator)
        : ids(allocator),
          motion(allocator),
          drive(allocator),
          pursuit(allocator),
          control(allocator),
          gait(allocator),
          gravity(allocator) {}

    [[nodiscard]] std::size_t size() const { return ids.size(); }
    [[nodiscard]] Lane operator[](std::size_t slot) {
        const std::size_t block = slot / simd::kBlockSize;
        return {motion[block],
                drive[block],
                pursuit[block],
                control.data() + (hasControl ? block : 0),
                gravity.data() + (hasGravity ? block : 0),
                static_cast<int>(slot % simd::kBlockSize)};
    }
    [[nodiscard]] ConstLane operator[](std::size_t slot) const {
        const std::size_t block = slot / simd::kBlockSize;
        return {motion[block],
                drive[block],
                pursuit[block],
                control.data() + (hasControl ? block : 0),
                gravity.data() + (hasGravity ? block : 0),
                static_cast<int>(slot % simd::kBlockSize)};
    }

    Array<std::uint32_t> ids;  ///< each slot's handle index
    Array<simd::MotionBlock> motion;
    Array<simd::DriveBlock> drive;
    Array<simd::PursuitBlock> pursuit;
    Array<simd::ControlBlock> control;  ///< without even storage, unless `hasControl`
    bool hasControl = false;
    Array<simd::GaitBlock> gait;  ///< likewise
    bool hasGait = false;
    Array<simd::GravityBlock> gravity;  ///< likewise, so that its data() is null
    bool hasGravity = false;
};

/// Finds characters by handle. Sleepers are kept in blocks of their own, which no kernel is given.
class CharacterStore {
public:
    explicit CharacterStore(Allocator& allocator);

    /// After this, adding `more` characters and waking any cannot fail.
    void reserve(std::size_t more);
    /// Gives the handles, in order, to new characters with all-zero lanes. The character handles[order[i]]
    /// takes the i-th new slot.
    void add(std::span<Character> handles, std::span<const std::uint32_t> order);
    void remove(Character character);

    /// Gives everyone a lane in a control block from now on, or throws having changed nothing.
    void addControlBlocks();
    /// The same for gaits, and for gravity.
    void addGaitBlocks();
    void addGravityBlocks();

    /// After this, putting `more` characters to sleep cannot fail.
    void reserveSleepers(std::size_t more);
    /// Moves a character from those awake to the sleepers, or back.
    void toggleSleep(std::uint32_t id);

    /// Empties the contact cache.
    void forgetRegions() {
        for (simd::MotionBlock& block : awake.motion) std::ranges::fill(block.regionKind, simd::kNoRegion);
    }
    /// Moves everyone, with their goals and spawn points.
    void shift(Vec3d offset);

    /// Brings the next slice of slots into the given order, in which order[i] is the slot that should be i.
    void reorderNextSlice(const Context& context, std::span<const std::uint32_t> order);

    [[nodiscard]] std::size_t size() const { return awake.size() + asleep.size(); }
    [[nodiscard]] const HandleTable<Character>& handles() const { return handles_; }
    [[nodiscard]] bool isAsleep(std::uint32_t id) const { return (slots_[id] & kAsleep) != 0; }
    /// Among those awake, or among the sleepers.
    [[nodiscard]] std::uint32_t slotOf(std::uint32_t id) const { return slots_[id] & ~kAsleep; }

    /// By id. A sleeper's is beyond those awake, and one that is not in use may be anything.
    [[nodiscard]] const std::uint32_t* slots() const { return slots_.data(); }

    /// How many have ever been removed.
    [[nodiscard]] std::uint64_t removals() const { return removals_; }

    [[nodiscard]] Lane lane(std::uint32_t id) {
        return (isAsleep(id) ? asleep : awake)[slots_[id] & ~kAsleep];
    }
    [[nodiscard]] ConstLane lane(std::uint32_t id) const {
        return (isAsleep(id) ? asleep : awake)[slots_[id] & ~kAsleep];
    }
    /// Calls fetch(lane) for those that are live, once all their slots are on the way. Reading a short list's
    /// lanes one by one would wait for memory twice at each.
    template <class Fetch>
    THRONG_FETCHER void prefetchLanes(std::span<const Character> list, const Fetch& fetch) const {
        for (const Character character : list) {
            THRONG_PREFETCH(slots_.data(), character.index * sizeof slots_[0]);
            handles_.prefetch(character);
        }
        for (const Character character : list) {
            if (handles_.isLive(character)) fetch(lane(character.index));
        }
    }

    [[nodiscard]] CharacterRecord& record(std::uint32_t id) { return records_[id]; }
    [[nodiscard]] const CharacterRecord& record(std::uint32_t id) const { return records_[id]; }

    /// Others may change the lanes, but not who is in them.
    CharacterBlocks awake, asleep;

    static void visitState(const Archive<CharacterStore>& archive, const Archive<CrowdState>& crowd);

private:
    static constexpr std::uint32_t kAsleep = 1U << 31;

    /// For a load. Those awake are stored in the given order of ids, and then in their own.
    void giveSlots(std::span<const StoredCharacter> stored, std::span<const std::uint32_t> ids,
                   std::span<const std::uint32_t> order);
    /// Fills the character's slot with the last one.
    void vacate(std::uint32_t id);

    HandleTable<Character> handles_;
    Array<std::uint32_t> slots_;      ///< by handle index, with kAsleep
    Array<CharacterRecord> records_;  ///< by handle index
    Array<std::uint32_t> wanted_;     ///< scratch for reorderNextSlice()
    std::size_t reorderCursor_ = 0;
    std::uint64_t removals_ = 0;
};

}  // namespace throng::detail
