#pragma once

#include "core/base/context.hpp"
#include "core/level/level_state.hpp"
#include "core/movement/character_store.hpp"
#include "core/movement/motion_type.hpp"
#include "core/world/crowding.hpp"
#include "core/world/event_log.hpp"
#include "core/world/host_driven.hpp"
#include "core/world/pursuit.hpp"
#include "core/world/sleep.hpp"
#include "core/world/trails.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/octree.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Characters in one task of each phase; multiples of the block size.
inline constexpr std::size_t kMoveGrain = 512;
inline constexpr std::size_t kStreamGrain = 4096;

struct WorldState {
    WorldState(const Context& resolved, const WorldDef& worldDef, Level&& ownLevel, Octree&& emptyOctree)
        : context(resolved),
          kernels(simd::movementKernels(resolved.target)),
          def(worldDef),
          origin(worldDef.origin.value_or(ownLevel.bounds().center())),
          level(std::move(ownLevel)),
          types(resolved.allocator),
          agentTypes(resolved.allocator),
          characters(resolved.allocator),
          octree(std::move(emptyOctree)),
          events(resolved.allocator),
          pursuit(resolved.allocator),
          hostDriven(resolved),
          crowding(resolved, worldDef.avoidanceNeighbors),
          sleep(resolved),
          trails(resolved.allocator),
          centers(resolved.allocator),
          extents(resolved.allocator),
          groups(resolved.allocator),
          taskTotals(resolved.allocator) {}

    [[nodiscard]] const LevelState& levelState() const { return *level.state_; }

    /// Refuses the first handle that is not live.
    Status checkLive(std::span<const Character> handles) const;
    /// After this, neither adding `more` characters nor stepping them allocates.
    Status reserve(std::size_t more);
    /// Puts a character at its record's spawn point, and finds its footing there.
    void placeAtSpawn(std::size_t slot, Vec3 velocity, const simd::LevelView& view);
    /// Gives a character that has been put somewhere its mode and floor.
    void findFooting(const Lane& lane, const simd::LevelView& view) const;
    Status rebuildOctree();

    /// Calls kernel(begin, end) on the slots of those awake, in parallel.
    template <class Kernel>
    void forEachSlots(std::size_t grain, const Kernel& kernel) const {
        context.forEachRange(characters.awake.size(), grain, [&](std::size_t begin, std::size_t end) {
            kernel(static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
        });
    }

    [[nodiscard]] simd::Origin kernelOrigin() const;
    /// As the octree has it.
    [[nodiscard]] Vec3 centerOf(const ConstLane& lane) const;
    [[nodiscard]] Extent extentOf(const ConstLane& lane) const {
        return Extent::capsule(types[lane.motion.type[lane.index]].tuning.radius,
                               lane.motion.halfHeight[lane.index]);
    }
    [[nodiscard]] std::uint32_t groupsOf(const ConstLane& lane) const {
        return static_cast<std::uint32_t>(agentTypes[lane.motion.type[lane.index]].groups);
    }
    /// The level's bounds relative to the origin, with room for those who stand on top.
    [[nodiscard]] std::optional<Bounds> octreeBox() const;

    Context context;
    const simd::MovementKernels& kernels;
    WorldDef def;
    Vec3d origin;
    Level level;
    std::uint64_t cachedRevision = 0;  ///< of the level, as the contact caches know it
    Array<simd::MotionType> types;
    Array<simd::AgentType> agentTypes;  ///< beside `types`
    CharacterStore characters;
    Octree octree;
    std::uint64_t octreeBuilds = 0;
    bool octreeLacksSomeone = false;  ///< who has been spawned or released since
    StepStats stats;
    EventLog events;

    Pursuit pursuit;
    HostDriven hostDriven;
    Crowding crowding;
    Sleep sleep;
    Trails trails;

    // Scratch for a step.
    Array<float> centers;
    Array<Extent> extents;
    Array<std::uint32_t> groups;
    Array<simd::MoveTotals> taskTotals;
};

/// Refuses a buffer whose size is not the number of characters. An optional one may be empty instead.
inline Status checkOneEach(std::string_view what, std::size_t size, std::size_t characters, bool optional) {
    if (size == characters || (optional && size == 0)) return {};
    return invalid("there are ", size, " ", what, " for ", characters, " characters");
}

/// Refuses NaN and components beyond kMaxSpeed.
inline Status checkVectors(std::string_view what, Strided<const Vec3> vectors) {
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (isWithin(vectors[i], kMaxSpeed)) continue;
        return invalid(what, " ", i, " is ", vectors[i], "; each part must be finite and within ", kMaxSpeed);
    }
    return {};
}

inline Status checkYaws(Strided<const float> yaws) {
    constexpr float kMaxYaw = 1e9F;
    for (std::size_t i = 0; i < yaws.size(); ++i) {
        if (std::abs(yaws[i]) <= kMaxYaw) continue;
        return invalid("yaw ", i, " is ", yaws[i], "; it must be finite and within ", kMaxYaw);
    }
    return {};
}

/// `what` names one of them, such as "goal ".
inline Status checkPositions(std::string_view what, Strided<const Vec3d> positions) {
    for (std::size_t i = 0; i < positions.size(); ++i) THRONG_TRY(checkPosition(positions[i], what, i));
    return {};
}

inline void setFeet(const Lane& lane, Vec3d feet) {
    const AnchoredPosition position(feet);
    lane.set(lane.motion.anchor, position.anchorPart());
    lane.set(lane.motion.feet, position.offsetPart());
}

/// The same angle in (-180, 180].
inline float signedDegrees(double degrees) {
    const auto wrapped = static_cast<float>(degrees + 360 * std::floor((180 - degrees) / 360));
    return wrapped <= -180 ? 180 : wrapped;
}

}  // namespace throng::detail
