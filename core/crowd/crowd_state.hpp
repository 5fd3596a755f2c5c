#pragma once

#include "core/base/change_lock.hpp"
#include "core/base/context.hpp"
#include "core/base/scratch.hpp"
#include "core/crowd/character_store.hpp"
#include "core/crowd/event_log.hpp"
#include "core/crowd/gravity.hpp"
#include "core/crowd/level_changes.hpp"
#include "core/crowd/modes.hpp"
#include "core/crowd/motion_type.hpp"
#include "core/crowd/replica_view.hpp"
#include "core/crowd/storage_order.hpp"
#include "core/crowd/system.hpp"
#include "core/crowd/volumes.hpp"
#include "core/crowd/zones.hpp"
#include "core/level/batch_checks.hpp"
#include "core/level/level_state.hpp"
#include "simd/avoidance/agent_type.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/angles.hpp"
#include "throng/octree.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Characters in one task of each phase; multiples of the block size.
inline constexpr std::size_t kMoveGrain = 256;
inline constexpr std::size_t kStreamGrain = 512;

/// What every system may use: the characters and their types, the level, the octree and the step's events. It
/// holds no system, so a system that is handed this cannot reach another.
struct CrowdState {
    CrowdState(const Context& resolved, const WorldDef& worldDef, Level&& ownLevel, Octree&& emptyOctree)
        : context(resolved),
          kernels(simd::movementKernels(resolved.target)),
          def(worldDef),
          origin(worldDef.origin.value_or(ownLevel.bounds().center())),
          level(std::move(ownLevel)),
          octree(std::move(emptyOctree)) {}

    [[nodiscard]] const LevelState& levelState() const { return *level.state_; }
    [[nodiscard]] LevelState& levelState() { return *level.state_; }

    /// Refuses the first handle that is not live.
    Status checkLive(std::span<const Character> handles) const;
    /// Puts a character somewhere, along the gravity there, and forgets its last move and how near its goal
    /// was.
    void place(const Lane& lane, Vec3d feet) const;
    /// Puts a character at its record's spawn point, and finds its footing there.
    void placeAtSpawn(std::size_t slot, Vec3 velocity);
    /// Gives a character that has been put somewhere its mode and floor.
    /// One that was `justPlaced` inside the level is moved to the nearest clear place.
    void findFooting(const Lane& lane, bool justPlaced) const;
    /// Walking, nav-walking and swimming give way to whichever suits the place.
    void giveMode(const Lane& lane, std::int32_t modeFlags) const;
    /// Multiplies its top speeds, on top of its own share of its type's spread.
    void setSpeedScale(std::uint32_t id, double scale);
    void ignoreInput(std::uint32_t id, bool ignored);
    /// Whether the world is a client's, and the server has the last word on where this one is.
    [[nodiscard]] bool isReplica(std::uint32_t id) const {
        return replicas != nullptr && replicas->serverIndexOf(id).has_value();
    }
    Status read(std::span<const Character> list, const ReadBuffers& buffers) const;
    /// After this, rebuildOctree() allocates nothing for that many.
    Status reserveOctree(std::size_t count);
    Status rebuildOctree();
    /// In a step: rebuilds it unless nothing has changed, and brings some of the storage into its order.
    Status updateOctree();
    /// The row of types of one whom the octree lists, or -1 if it has since gone or fallen asleep.
    [[nodiscard]] std::int32_t rowInOctree(std::uint32_t id) const {
        if ((octreeHasSomeoneGone && !characters.handles().at(id)) || characters.isAsleep(id)) return -1;
        const std::uint32_t slot = characters.slotOf(id);
        return characters.awake.motion[slot / simd::kBlockSize].type[slot % simd::kBlockSize];
    }
    [[nodiscard]] Character characterInOctree(std::uint32_t id) const;
    Status cast(Strided<const Cast> casts, Strided<CastHit> hits) const;
    [[nodiscard]] CastHit castAmongTurned(const Cast& cast, double length) const;

    /// Whether anyone may be other than upright.
    [[nodiscard]] bool hasGravity() const { return characters.awake.hasGravity; }
    /// That of the gravity volume there, or else `ownUp`. Both are in the stored form.
    [[nodiscard]] Vec3 upAt(Vec3d point, Vec3 ownUp) const;
    /// Turns a character about its feet at once. The world must have gravity blocks.
    void standAlong(const Lane& lane, Vec3 up) const;
    [[nodiscard]] simd::CrowdUps ups() const {
        return {characters.awake.gravity.data(), characters.slots(),
                static_cast<std::uint32_t>(characters.awake.size()), largestHalfHeight};
    }
    /// How far across the world's Z another's centre may be from a capsule's, beyond their radii, for being
    /// turned.
    [[nodiscard]] float turnedReach() const { return hasGravity() ? 2 * largestHalfHeight : 0; }

    /// Null while everyone takes the world's step.
    [[nodiscard]] const simd::StepBlock* ownSteps() const { return steps.empty() ? nullptr : steps.data(); }
    /// The length of this one's part in a step of the world; 0 if it sleeps or is not due.
    [[nodiscard]] float ownSeconds(std::uint32_t id, float worldSeconds) const {
        if (characters.isAsleep(id)) return 0;
        if (steps.empty()) return worldSeconds;
        const std::uint32_t slot = characters.slotOf(id);
        return std::max(steps[slot / simd::kBlockSize].seconds[slot % simd::kBlockSize], 0.0F);
    }
    [[nodiscard]] bool isAtFullLod(std::size_t slot) const {
        return steps.empty() || steps[slot / simd::kBlockSize].lod[slot % simd::kBlockSize] == simd::kFullLod;
    }

    /// Calls kernel(begin, end) on the slots of those awake, in parallel.
    template <class Kernel>
    void forEachSlots(std::size_t grain, const Kernel& kernel) const {
        context.forEachRange(characters.awake.size(), grain, [&](std::size_t begin, std::size_t end) {
            kernel(static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
        });
    }

    /// The same, as a kernel of its own.
    template <class Kernel>
    void forEachSlots(const ZoneSite& site, std::size_t grain, const Kernel& kernel) const {
        context.inZone(site, characters.awake.size(), [&] { forEachSlots(grain, kernel); });
    }

    [[nodiscard]] simd::Origin kernelOrigin() const;
    /// Its crouched form while it is crouched.
    [[nodiscard]] const CharacterDef& defOf(const ConstLane& lane) const {
        return typeDefs[lane.motion.type[lane.index]];
    }
    /// As the octree has it.
    [[nodiscard]] static Vec3 centerOf(const ConstLane& lane, Vec3d relativeTo);
    [[nodiscard]] Vec3 centerOf(const ConstLane& lane) const { return centerOf(lane, origin); }
    [[nodiscard]] Extent extentOf(const ConstLane& lane) const {
        return extentAlong(Extent::capsule(types[lane.motion.type[lane.index]].tuning.radius,
                                           lane.motion.halfHeight[lane.index]),
                           lane.storedUp());
    }
    /// To its surface; 0 inside it.
    [[nodiscard]] double distanceToCapsule(Vec3d point, const ConstLane& lane) const;
    [[nodiscard]] std::uint32_t groupsOf(const ConstLane& lane) const {
        return static_cast<std::uint32_t>(agentTypes[lane.motion.type[lane.index]].groups);
    }
    /// The level's bounds, with room for those who stand on top.
    [[nodiscard]] Boundsd levelWithHeadroom() const;
    /// The same, relative to the origin.
    [[nodiscard]] std::optional<Bounds> octreeBox() const;

    /// All but the level.
    static void visitState(const Archive<CrowdState>& archive);

    Context context;
    const simd::MovementKernels& kernels;
    WorldDef def;
    Vec3d origin;
    Level level;
    LevelChanges levelChanges{context.allocator};  ///< for this step
    Volumes volumes{context.allocator, def};
    GravityVolumes gravityVolumes{context.allocator};

    /// By handle index: its row in the next three, with any crouched form after it.
    Array<std::int32_t> typeRows{context.allocator};
    Array<CharacterDef> typeDefs{context.allocator};
    Array<simd::MotionType> types{context.allocator};
    Array<simd::AgentType> agentTypes{context.allocator};
    float largestRadius = 0, largestHalfHeight = 0;  ///< of any type

    CharacterStore characters{context.allocator};
    Octree octree;
    std::uint64_t octreeBuilds = 0;
    bool octreeLacksSomeone = false;  ///< who has been spawned, released, woken or teleported since
    bool octreeHasSomeoneGone = false;
    StepStats stats;
    EventLog events{context.allocator};
    const ReplicaView* replicas = nullptr;  ///< null but on a client

    // Levels of detail.
    /// For those awake, from the stage that schedules them until anyone wakes or sleeps.
    mutable Array<simd::StepBlock> steps{context.allocator};
    /// Likewise: the usual step at the reduced level, and at the far one.
    std::array<float, 2> longStepSeconds = {};
    bool farAvoidance = true;  ///< likewise
    float lodStepSeconds = 0;  ///< the world's last step, if anyone's differed from it; otherwise 0

    mutable ChangeLock lock;  ///< for the world's animator, its abilities and any server or client too
    mutable StorageOrder::Scratch listOrder{context.allocator};

    mutable Scratch scratch{context.allocator};  ///< for one stage, and for rebuildOctree()
};

inline Vec3d capsuleCenter(const ConstLane& lane) {
    return lane.feet() + lane.up() * lane.motion.halfHeight[lane.index];
}

/// The share of its last move and turn that lies ahead of the moment `rewind` of a world's step ago.
inline double lagOf(const CrowdState& crowd, const ConstLane& lane, double rewind) {
    if (crowd.lodStepSeconds == 0) return rewind;
    const double own = lane.drive.stepSeconds[lane.index];
    return own > 0 ? std::min((lane.drive.lead[lane.index] + rewind * crowd.lodStepSeconds) / own,
                              double{simd::kMostLag})
                   : rewind;
}

/// It is due in the world's next step, and read-back shows it where it is.
inline void endLongStep(const Lane& lane) {
    const int i = lane.index;
    lane.set(lane.motion.input, lane.get(lane.motion.input) * (1 / (lane.drive.stepsWaited[i] + 1)));
    lane.drive.lod[i] = simd::kFullLod;
    lane.drive.lead[i] = lane.drive.stepSeconds[i] = lane.drive.stepsWaited[i] = 0;
}

inline void setFeet(const Lane& lane, Vec3d feet) {
    const AnchoredPosition position(feet,
                                    lane.isTurned() ? simd::kTurnedAnchorSpacing : simd::kAnchorSpacing);
    lane.set(lane.motion.anchor, position.anchorPart());
    lane.set(lane.motion.feet, narrowed(lane.toFrame(widened(position.offsetPart()))));
}

/// Its pitch, yaw and roll.
inline Vec3 facingOf(const ConstLane& lane) {
    const float yaw = lane.motion.yaw[lane.index];
    if (lane.control == nullptr) return {0, yaw, 0};
    return {lane.control->tilt.x[lane.index], yaw, lane.control->tilt.y[lane.index]};
}

/// At once, with nothing to blend from. Without a control block, the pitch and roll must be zero.
inline void setFacing(const Lane& lane, Vec3 facing) {
    const int i = lane.index;
    lane.motion.yaw[i] = facing.y;
    lane.motion.turned[i] = 0;
    if (lane.control == nullptr) return;
    lane.control->tilt.x[i] = facing.x;
    lane.control->tilt.y[i] = facing.z;
    lane.control->tilted.x[i] = lane.control->tilted.y[i] = 0;
}

/// Its control rotation, if it has one, takes the same yaw.
inline void faceAndLook(const Lane& lane, Vec3 facing) {
    setFacing(lane, facing);
    if (lane.has(simd::kHasView)) lane.control->view.y[lane.index] = facing.y;
}

}  // namespace throng::detail
