// The edges that the host forbids agents to cross.
#pragma once

#include "simd/avoidance/kernels.hpp"
#include "simd/lanes/frame.hpp"
#include "simd/lanes/rows.hpp"
#include "simd/spatial/least_keys.hpp"
#include "simd/spatial/reach.hpp"

namespace throng::simd::THRONG_ISA {

inline constexpr int kMostEdges = 4;

struct EdgeLanes {
    Float3 from;
    Float unused;
    Float3 along;
    Float perFlatSquared;

    /// Relative to a point, and in these frames unless they are null.
    [[nodiscard]] THRONG_INLINE EdgeLanes seenFrom(const Float3& point, const FrameLanes* frames) const {
        if (frames == nullptr) return {from - point, unused, along, perFlatSquared};
        const Float3 own = frames->toFrame(along);
        return {frames->toFrame(from - point), unused, own,
                1.0F / max(lengthSquared(horizontal(own)), 1e-12F)};
    }

    /// Where it passes nearest to zero, seen from above.
    [[nodiscard]] THRONG_INLINE Float3 nearestPoint() const {
        return from + along * clamp(-dot(horizontal(from), horizontal(along)) * perFlatSquared, 0.0F, 1.0F);
    }
};

/// Calls visit(lanes, offset), nearest first, for the few edges in range that pass within `halfHeight` of the
/// feet.
template <class Visit>
THRONG_INLINE void forEachNearestEdge(const SteerArgs& args, const Float3& feet, const FrameLanes* frames,
                                      Float halfHeight, Mask seeks, Float range, const Visit& visit) {
    LaneReach reach(feet, halfHeight);
    frames == nullptr ? reach.setRadius(seeks, range) : reach.setBall(seeks, feet.z, range + halfHeight);
    LeastKeys<kMostEdges> nearest;
    const Float scale = kGreatestMeasure / (range * range);
    forEachPlaceNear(args.boundary, reach, [&](int place) THRONG_INLINE_LAMBDA {
        const std::uint32_t id = args.boundary.objects.id[place];
        const Edge& edge = args.edges[id];
        const EdgeLanes lanes = {{edge.from[0], edge.from[1], edge.from[2]},
                                 0.0F,
                                 {edge.along[0], edge.along[1], edge.along[2]},
                                 edge.perFlatSquared};
        const Float3 offset = lanes.seenFrom(feet, frames).nearestPoint();
        const Float measure = lengthSquared(horizontal(offset)) * scale;
        const Mask inRange = seeks & (abs(offset.z) <= halfHeight) & (measure <= kGreatestMeasure);
        nearest.offer(select(inRange, keyOf(measure, static_cast<std::int32_t>(id)), kNoKey));
    });
    for (const Int key : nearest.keys) {
        const Mask present = key != kNoKey;
        if (none(present)) break;
        const Spilled ids(select(present, idOf(key), 0));
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args.edges + ids[lane];
        visit(present, horizontal(loadRows<EdgeLanes>(rows).seenFrom(feet, frames).nearestPoint()));
    }
}

/// Ending on an edge counts as crossing it, and leaving one does not.
inline bool crossesBoundary(const Tree& boundary, const Edge* edges, const Stride& stride) {
    const Float3 from = {stride.from[0], stride.from[1], stride.from[2]};
    const Float2 move = {stride.move[0], stride.move[1]};
    LaneReach reach(from, stride.height);
    const Vec3 up = {stride.up[0], stride.up[1], stride.up[2]};
    const bool isTurned = lengthSquared(up) > 0;
    FrameLanes frames = {};
    if (isTurned) frames = frameAlong(broadcast(up));
    isTurned ? reach.setBall(firstLanes(1), from.z, length(move) + stride.height)
             : reach.setRadius(firstLanes(1), length(move));
    bool crosses = false;
    forEachLeafNear(boundary, reach, [&](int first, int end) {
        for (int place = first; place < end; place += kWidth) {
            const void* rows[kWidth];
            for (int lane = 0; lane < kWidth; ++lane)
                rows[lane] = edges + boundary.objects.id[min(place + lane, end - 1)];
            const auto edge = loadRows<EdgeLanes>(rows).seenFrom(from, isTurned ? &frames : nullptr);
            const Float3& start = edge.from;
            const Float turn = cross(move, horizontal(edge.along));
            const Float alongMove = cross(horizontal(start), horizontal(edge.along)) / turn;
            const Float alongEdge = cross(horizontal(start), move) / turn;
            crosses |= any((alongMove > 0.0F) & (alongMove <= 1.0F) & (abs(alongEdge - 0.5F) <= 0.50001F) &
                           (abs(start.z + edge.along.z * alongEdge) <= stride.height));
        }
    });
    return crosses;
}

}  // namespace throng::simd::THRONG_ISA
