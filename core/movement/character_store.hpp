#pragma once

#include <cstdint>
#include <span>

#include "core/base/handle_table.hpp"
#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "simd/movement/motion_data.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// What no kernel reads. It is kept by handle index, and so never moves.
struct CharacterRecord {
    Vec3d spawnFeet;
    float spawnYaw = 0;
    std::uint64_t userBits = 0;
};

/// One character's place in the blocks.
template <class Motion, class Drive>
struct LaneOf {
    Motion& motion;
    Drive& drive;
    int index;

    [[nodiscard]] Vec3 get(const simd::Column3& column) const {
        return {column.x[index], column.y[index], column.z[index]};
    }
    void set(simd::Column3& column, Vec3 value) const {
        column.x[index] = value.x;
        column.y[index] = value.y;
        column.z[index] = value.z;
    }
    [[nodiscard]] bool has(simd::MotionFlag flag) const { return (motion.flags[index] & flag) != 0; }
    [[nodiscard]] Vec3d feet() const { return widened(get(motion.anchor)) + widened(get(motion.feet)); }
};
using Lane = LaneOf<simd::MotionBlock, simd::DriveBlock>;
using ConstLane = LaneOf<const simd::MotionBlock, const simd::DriveBlock>;

/// Keeps characters packed in slots 0 to size() - 1, in any order, and finds them by handle.
class CharacterStore {
public:
    explicit CharacterStore(Allocator& allocator);

    /// After this, adding `more` characters cannot fail.
    void reserve(std::size_t more);
    /// Gives the handles, in order, to new characters with all-zero lanes. The character handles[order[i]]
    /// takes the i-th new slot.
    void add(std::span<Character> handles, std::span<const std::uint32_t> order);
    void remove(Character character);

    /// Brings the next slice of slots into the given order, in which order[i] is the slot that should be i.
    void driftToward(std::span<const std::uint32_t> order);

    [[nodiscard]] std::size_t size() const { return ids_.size(); }
    [[nodiscard]] const HandleTable<Character>& handles() const { return handles_; }
    /// Each slot's handle index.
    [[nodiscard]] std::span<const std::uint32_t> ids() const { return ids_; }

    [[nodiscard]] Lane inSlot(std::size_t slot) {
        return {motion_[slot / simd::kBlockSize], drive_[slot / simd::kBlockSize],
                static_cast<int>(slot % simd::kBlockSize)};
    }
    [[nodiscard]] Lane lane(Character character) { return inSlot(slots_[character.index]); }
    [[nodiscard]] ConstLane lane(Character character) const {
        const std::uint32_t slot = slots_[character.index];
        return {motion_[slot / simd::kBlockSize], drive_[slot / simd::kBlockSize],
                static_cast<int>(slot % simd::kBlockSize)};
    }
    [[nodiscard]] CharacterRecord& record(std::uint32_t id) { return records_[id]; }
    [[nodiscard]] const CharacterRecord& record(std::uint32_t id) const { return records_[id]; }

    [[nodiscard]] std::span<simd::MotionBlock> motionBlocks() { return motion_; }
    [[nodiscard]] std::span<simd::DriveBlock> driveBlocks() { return drive_; }

private:
    void swapSlots(std::uint32_t a, std::uint32_t b);

    HandleTable<Character> handles_;
    Array<std::uint32_t> slots_;      ///< by handle index
    Array<CharacterRecord> records_;  ///< by handle index
    Array<std::uint32_t> ids_;
    Array<simd::MotionBlock> motion_;
    Array<simd::DriveBlock> drive_;
    Array<std::uint32_t> wanted_;  ///< scratch for driftToward()
    std::size_t driftCursor_ = 0;
};

}  // namespace throng::detail
