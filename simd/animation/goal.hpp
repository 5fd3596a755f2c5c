// Where a window's target lies, a character to a lane.
#pragma once

#include "simd/animation/sampling.hpp"

namespace throng::simd::THRONG_ISA {

/// Each lane's window.
struct WindowLanes : WindowCoreOf<Float, Int> {
    const void* const* rows;

    [[nodiscard]] THRONG_INLINE WindowOptionsOf<Float, Int> options() const {
        return loadRows<WindowOptionsOf<Float, Int>>(rows, sizeof(WindowCoreOf<float, std::int32_t>));
    }
};

/// A target as seen from where its character began the step, in world axes.
struct RelativeTarget {
    Float3 toTarget;  ///< before its offset
    Float yaw;
    Int flags;  ///< TargetFlag; 0 for a missing one
};

/// From doubles to a coordinate in two parts; see TargetRow.
THRONG_INLINE Float toward(Float coarse, Float fine, const double* from) {
    float fromCoarse[kWidth];
    float fromFine[kWidth];
    for (int i = 0; i < kWidth; ++i) {
        const double rounded = (from[i] + kCoarseRounder) - kCoarseRounder;
        fromCoarse[i] = static_cast<float>(rounded);
        fromFine[i] = static_cast<float>(from[i] - rounded);
    }
    return (coarse - load(fromCoarse)) + (fine - load(fromFine));
}

/// Negative if the character has none.
THRONG_INLINE std::int32_t rowOf(const TargetTable& table, std::int32_t id) {
    if (id < table.count) return id;
    for (std::int32_t low = 0, high = table.placeCount; low < high;) {
        const std::int32_t middle = (low + high) / 2;
        if (table.places[middle].id == id) return table.places[middle].row;
        if (table.places[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return -1;
}

THRONG_INLINE RelativeTarget relativeTargets(const TargetTable* tables, Int names, const std::int32_t* ids,
                                             const double* const (&feet)[3]) {
    static constexpr TargetRow kMissing = {};
    const Spilled laneNames(names);
    const void* targets[kWidth];
    const std::int32_t first = laneNames[0];
    if (first != kNoTarget && all((names == first) & (load(ids) < tables[first].count))) {
        const TargetRow* const rows = tables[first].rows;
        for (int i = 0; i < kWidth; ++i) targets[i] = rows + ids[i];
    } else {
        for (int i = 0; i < kWidth; ++i) {
            const std::int32_t row = laneNames[i] == kNoTarget ? -1 : rowOf(tables[laneNames[i]], ids[i]);
            targets[i] = row >= 0 ? tables[laneNames[i]].rows + row : &kMissing;
        }
    }
    struct Rows {
        Float3 coarse, fine;
        Float yaw;
        Int flags;
    };
    const auto target = loadRows<Rows>(targets);
    return {{toward(target.coarse.x, target.fine.x, feet[0]), toward(target.coarse.y, target.fine.y, feet[1]),
             toward(target.coarse.z, target.fine.z, feet[2])},
            target.yaw,
            target.flags};
}

/// What the targets' own offsets add to their positions and yaws. `toTarget` is from where the characters now
/// are.
THRONG_INLINE Shift offsetsOf(const TargetTable* tables, Int names, const std::int32_t* ids,
                              const RelativeTarget& target, const Float3& toTarget) {
    static constexpr RootPose kNone = {};
    const Spilled laneNames(names);
    const void* rows[kWidth];
    for (const void*& row : rows) row = &kNone;
    for (std::uint32_t lanes = bits(hasFlag(target.flags, kTargetHasOffset)); lanes != 0;) {
        const int i = popLane(lanes);
        rows[i] = tables[laneNames[i]].offsets + rowOf(tables[laneNames[i]], ids[i]);
    }
    const Shift offset = Shift::of(loadRows<RootPoseOf<Float>>(rows));
    const SinCos own = sinCos(select(hasFlag(target.flags, kOffsetInWorld), 0.0F, target.yaw));
    const Float2 back = normalized(horizontal(toTarget)) * -1.0F;
    const Mask looksBack =
        hasFlag(target.flags, kOffsetTowardOwner) & (lengthSquared(horizontal(toTarget)) > 1e-4F);
    return {outOfFrame(offset.move, {select(looksBack, back.y, own.sin), select(looksBack, back.x, own.cos)}),
            offset.turn};
}

/// Where the root should be at the window's end, in world axes, from where the character now is.
struct Goal {
    Float3 move;
    Float yaw;
    Mask hasYaw;
};

/// `authoredYaw` is what the character's would be at the window's end.
THRONG_INLINE Goal goalOf(const WindowLanes& window, const RelativeTarget& target, const Float3& toTarget,
                          const Shift& offset, Float authoredYaw, Float halfHeight) {
    // Nearer than this, in cm, the way to the target is mostly rounding.
    constexpr float kTooNearToFace = 1;
    Goal goal = {toTarget + offset.move, target.yaw, hasFlag(target.flags, kTargetHasYaw)};
    if (const Mask faces = hasFlag(window.flags, kFacesTarget); any(faces)) {
        const Mask apart = lengthSquared(horizontal(toTarget)) > kTooNearToFace * kTooNearToFace;
        goal.yaw = select(faces, atan2(toTarget.y, toTarget.x), goal.yaw);
        goal.hasYaw = (faces & apart) | (~faces & goal.hasYaw);
    }
    goal.yaw += offset.turn + select(hasFlag(window.flags, kFacesAway), 180.0F, Float(0.0F));
    if (const Mask points = hasFlag(window.flags, kHasWarpPoint); any(points)) {
        const Shift root = Shift::of(window.options().offset);
        const Float frame = select(goal.hasYaw, goal.yaw, authoredYaw - root.turn);
        goal.move = select(points, goal.move + outOfFrame(root.move, sinCos(frame)), goal.move);
        goal.yaw = select(points, goal.yaw + root.turn, goal.yaw);
    }
    goal.move.z -= select(hasFlag(window.flags, kWarpsCenter), halfHeight, 0.0F);
    return goal;
}

}  // namespace throng::simd::THRONG_ISA
