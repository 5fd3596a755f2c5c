// Which volume each character is in, and going into and out of water.
#pragma once

#include "simd/movement/columns.hpp"
#include "simd/movement/lane_boxes.hpp"

namespace throng::simd::THRONG_ISA {

struct Medium {
    Float friction;
    Float terminalSpeed;
    Float depth;  ///< the share of the capsule's height that is under water
};

THRONG_INLINE Medium openAir(const VolumeView& view) { return {view.friction, view.terminalSpeed, 0.0F}; }

/// The last volume that holds the capsule's centre. Water holds it from above as soon as its feet are wet.
THRONG_NOINLINE inline Medium mediumAt(const VolumeView& view, Mask lanes, const Float3& anchor,
                                       const Float3& feet, Float halfHeight) {
    const auto fromFeet = [&](const float* cornerAnchor, const float* corner) {
        return (Float3{cornerAnchor[0], cornerAnchor[1], cornerAnchor[2]} - anchor) +
               (Float3{corner[0], corner[1], corner[2]} - feet);
    };
    Medium medium = openAir(view);
    Int chosen = -1;
    const LaneBoxes boxes(anchor, feet, {feet.x, feet.y, feet.z + halfHeight});
    boxes.forEachNear(view.nodes, lanes, [&](std::int32_t index) {
        const Volume& volume = view.volumes[index];
        const Float3 low = fromFeet(volume.lowAnchor, volume.low);
        const Float3 high = fromFeet(volume.highAnchor, volume.high);
        const Mask holds = (chosen < index) & (max(low.x, low.y) <= 0.0F) & (min(high.x, high.y) >= 0.0F) &
                           (low.z <= halfHeight) & (high.z >= (volume.water ? Float(0.0F) : halfHeight));
        const Float depth = volume.water ? min(high.z / (2.0F * halfHeight), 1.0F) : Float(0.0F);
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
