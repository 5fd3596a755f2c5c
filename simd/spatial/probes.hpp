// Distances from a query's point or box to nodes and objects. Rounding is monotonic, so a node never
// measures further away than a position inside it.
#pragma once

#include "simd/lanes/vec.hpp"
#include "simd/spatial/tree.hpp"

namespace throng::simd::THRONG_ISA {

/// Widens a bound against the rounding of the sums that objects with extent need.
inline constexpr float kCullingSlack = 1.00001F;

THRONG_INLINE Float3 load(float* const (&axes)[3], int index) {
    return {load(axes[0] + index), load(axes[1] + index), load(axes[2] + index)};
}
THRONG_INLINE Float3 broadcast(const float (&axes)[3]) { return {axes[0], axes[1], axes[2]}; }
THRONG_INLINE Float3 positivePart(const Float3& a) { return max(a, Float3{0.0F, 0.0F, 0.0F}); }
THRONG_INLINE Float3 abs(const Float3& a) { return {abs(a.x), abs(a.y), abs(a.z)}; }

struct PointProbe {
    Float3 point;

    [[nodiscard]] THRONG_INLINE Float squaredTo(const Float3& position) const {
        return lengthSquared(position - point);
    }
    [[nodiscard]] THRONG_INLINE Float squaredTo(const Float3& low, const Float3& high) const {
        return squaredTo(min(max(point, low), high));
    }
    [[nodiscard]] THRONG_INLINE Float3 gapTo(const Float3& position) const { return abs(position - point); }
};

struct BoxProbe {
    Float3 low, high;

    [[nodiscard]] THRONG_INLINE Float squaredTo(const Float3& position) const {
        return PointProbe{position}.squaredTo(low, high);
    }
    [[nodiscard]] THRONG_INLINE Float squaredTo(const Float3& otherLow, const Float3& otherHigh) const {
        return lengthSquared(positivePart(max(otherLow - high, low - otherHigh)));
    }
    [[nodiscard]] THRONG_INLINE Float3 gapTo(const Float3& position) const {
        return max(position - high, low - position);
    }
};

template <class Probe>
THRONG_INLINE Float squaredToNodes(const Probe& probe, const NodeColumns& nodes, int node) {
    return probe.squaredTo(load(nodes.min, node), load(nodes.max, node));
}

/// To the boxes that the objects' radii surround.
template <class Probe>
THRONG_INLINE Float squaredToCores(const Probe& probe, const ObjectColumns& objects, int place) {
    return lengthSquared(
        positivePart(probe.gapTo(load(objects.position, place)) - load(objects.halfSize, place)));
}

}  // namespace throng::simd::THRONG_ISA
