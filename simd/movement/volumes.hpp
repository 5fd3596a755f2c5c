// Which volume each character is in, and going into and out of water.
#pragma once

#include "simd/movement/frames.hpp"
#include "simd/movement/lane_boxes.hpp"

namespace throng::simd::THRONG_ISA {

struct Medium {
    Float friction;
    Float terminalSpeed;
    Float depth;  ///< the share of the capsule's height that is under water
};

THRONG_INLINE Medium openAir(const VolumeView& view) { return {view.friction, view.terminalSpeed, 0.0F}; }

/// Where the line of each capsule's axis is inside a volume, as heights above its feet.
struct Immersion {
    Mask meets;
    Float bottom, top;
};

THRONG_NOINLINE inline Immersion immersionIn(const VolumeView& view, const Volume& volume,
                                             const Float3& anchor, const Float3& feet, const Float3& up) {
    constexpr float kParallel = 1e-6F;
    Float bottom = -kInfinity, top = kInfinity;
    for (int i = 0; i < volume.faceCount; ++i) {
        const VolumeFace& face = view.faces[volume.firstFace + i];
        const Float3 normal = broadcastParts(face.normal);
        const Float room = dot(normal, towardPoint(face.point, anchor, feet));
        const Float rise = dot(normal, up);
        const Mask crosses = abs(rise) > kParallel;
        const Float height = room / select(crosses, rise, 1.0F);
        top = select(rise > kParallel, min(top, height), select(crosses | (room >= 0.0F), top, -kInfinity));
        bottom = select(rise < -kParallel, max(bottom, height), bottom);
    }
    return {bottom <= top, bottom, top};
}

/// The last volume that holds the capsule's centre. Water holds it from above as soon as its feet are wet.
/// The feet are in the world's axes, and `up` is null if all are upright.
THRONG_NOINLINE inline Medium mediumAt(const VolumeView& view, Mask lanes, const Float3& anchor,
                                       const Float3& feet, Float halfHeight, const Float3* up) {
    const Float3 axis = up != nullptr ? *up : Float3{0.0F, 0.0F, 1.0F};
    const Mask turned = axis.z < 1.0F;
    const Float3 center = feet + axis * halfHeight;
    Medium medium = openAir(view);
    Int chosen = -1;
    const LaneBoxes boxes(anchor, min(feet, center), max(feet, center));
    boxes.forEachNear(view.nodes, lanes, [&](std::int32_t index) {
        const Volume& volume = view.volumes[index];
        const Float3 low = towardPoint(volume.low, anchor, feet);
        const Float3 high = towardPoint(volume.high, anchor, feet);
        Immersion in = {(max(low.x, low.y) <= 0.0F) & (min(high.x, high.y) >= 0.0F), low.z, high.z};
        if (const Mask byFaces = volume.fillsBounds ? turned : firstLanes(kWidth); any(byFaces)) {
            const Immersion exact = immersionIn(view, volume, anchor, feet, axis);
            in = {(byFaces & exact.meets) | (~byFaces & in.meets), select(byFaces, exact.bottom, in.bottom),
                  select(byFaces, exact.top, in.top)};
        }
        const Mask holds = (chosen < index) & in.meets & (in.bottom <= halfHeight) &
                           (in.top >= (volume.water ? Float(0.0F) : halfHeight));
        const Float depth = volume.water ? min(in.top / (2.0F * halfHeight), 1.0F) : Float(0.0F);
        chosen = select(holds, Int(index), chosen);
        medium = {select(holds, volume.friction, medium.friction),
                  select(holds, volume.terminalSpeed, medium.terminalSpeed),
                  select(holds, depth, medium.depth)};
    });
    return medium;
}

/// Walkers and fallers who are deep enough start to swim, and swimmers who are not start to fall.
THRONG_INLINE void crossSurface(MotionBlock& block, int lane, Mask lanes, Float depth,
                                const Tuning3d<Float>& tuning3d) {
    Int flags = load(block.flags + lane);
    const Mask hops = hasFlag(flags, kHopsOut) & (load(block.velocity.z + lane) > 0.0F);
    const Mask enters =
        lanes & ~hasAny(flags, kMovesIn3d | kNoMode) & ~hops & (depth >= tuning3d.enteringDepth);
    const Mask leaves = lanes & hasFlag(flags, kSwimming) & (depth < tuning3d.leavingDepth);
    if (none(enters | leaves)) return;
    flags = select(enters, (flags & ~(kFalling | kJumpState)) | kSwimming, flags);
    store(block.flags + lane, select(leaves, flags ^ (kSwimming | kFalling), flags));
    storeWhere(enters, block.floorPlacement + lane, 0);
}

}  // namespace throng::simd::THRONG_ISA
