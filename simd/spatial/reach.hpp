// One descent of a tree for a vector of searchers who lie close together, a searcher to a lane.
#pragma once

#include "simd/lanes/rows.hpp"
#include "simd/lanes/vec.hpp"
#include "simd/spatial/runs.hpp"

namespace throng::simd::THRONG_ISA {

/// An upright cylinder for each lane, outside which nothing can matter to it.
struct LaneReach {
    Float2 center;
    Float low, high;
    Float slack;           ///< for the rounding of boxes this far from zero
    Float radius = -1.0F;  ///< negative in a lane that seeks nothing
    Int groups = -1;       ///< that it seeks

    THRONG_INLINE LaneReach(const Float3& middle, Float halfHeight)
        : center(horizontal(middle)), slack((abs(middle.x) + abs(middle.y) + abs(middle.z)) * 1e-6F + 0.05F) {
        low = middle.z - halfHeight - slack;
        high = middle.z + halfHeight + slack;
    }

    THRONG_INLINE void setRadius(Mask seeks, Float to) {
        radius = select(seeks, to * 1.0001F + slack, -1.0F);
        const Float margin = select(seeks, radius, -kInfinity);
        const Float sides[4] = {center.x - margin, center.y - margin, -center.x - margin, -center.y - margin};
        float spilled[4 * kWidth];
        for (int side = 0; side < 4; ++side) store(spilled + std::ptrdiff_t{side} * kWidth, sides[side]);
        if constexpr (kWidth < 4) {
            for (int side = 0; side < 4; ++side) boxes_[side] = spilled[side];
        } else {
            const void* rows[kWidth];
            for (int lane = 0; lane < kWidth; ++lane) rows[lane] = spilled + std::ptrdiff_t{lane} * 4;
            Float fours[4];
            loadColumns(rows, 0, fours);
            store(boxes_, min(min(fours[0], fours[1]), min(fours[2], fours[3])));
        }
    }

    /// The cylinder around a ball at this height.
    THRONG_INLINE void setBall(Mask seeks, Float z, Float to) {
        setRadius(seeks, to);
        low = z - radius;
        high = z + radius;
    }

    /// Which of these rectangles touch the box around some four lanes.
    [[nodiscard]] THRONG_INLINE Mask mayTouch(const Float2& least, const Float2& greatest) const {
        const Float2 negated = {-least.x, -least.y};
        Mask touch = firstLanes(0);
        THRONG_UNROLLED
        for (int i = 0; i < kBoxes; ++i) {
            touch |= (greatest.x >= boxes_[i]) & (greatest.y >= boxes_[kBoxes + i]) &
                     (negated.x >= boxes_[2 * kBoxes + i]) & (negated.y >= boxes_[3 * kBoxes + i]);
        }
        return touch;
    }

    [[nodiscard]] THRONG_INLINE bool touches(const NodeColumns& nodes, int node) const {
        const Float2 nearest = {clamp(center.x, nodes.min[0][node], nodes.max[0][node]),
                                clamp(center.y, nodes.min[1][node], nodes.max[1][node])};
        return any((lengthSquared(nearest - center) <= radius * abs(radius)) & (low <= nodes.max[2][node]) &
                   (high >= nodes.min[2][node]) &
                   ((groups & static_cast<std::int32_t>(nodes.groups[node])) != 0));
    }

    /// A bit for each node of the run that mayTouch().
    [[nodiscard]] THRONG_INLINE std::uint32_t nearNodes(const NodeColumns& nodes, Link run) const {
        std::uint32_t near = 0;
        forEachVectorOf(run, [&](int node, Mask live) THRONG_INLINE_LAMBDA {
            const Mask touch = mayTouch({load(nodes.min[0] + node), load(nodes.min[1] + node)},
                                        {load(nodes.max[0] + node), load(nodes.max[1] + node)});
            near |= bits(live & touch) << (node - firstOf(run));
        });
        return near;
    }

private:
    static constexpr int kBoxes = (kWidth + 3) / 4;

    float boxes_[4 * kBoxes];  ///< the least x of each, then the least y, -x and -y
};

/// Calls visit(leaves) for each run of leaves whose parent the reach touches. A visit may narrow the reach.
template <class Visit>
void forEachRunOfLeaves(const NodeColumns& nodes, Link run, int height, const LaneReach& reach,
                        const Visit& visit) {
    if (height == 1) return visit(run);
    for (std::uint32_t near = reach.nearNodes(nodes, run); near != 0;) {
        const int node = firstOf(run) + popLane(near);
        if (reach.touches(nodes, node))
            forEachRunOfLeaves(nodes, nodes.children[node], height - 1, reach, visit);
    }
}

/// Calls visit(firstPlace, endPlace) for each leaf that the reach touches.
template <class Visit>
THRONG_INLINE void forEachLeafNear(const Tree& tree, const LaneReach& reach, const Visit& visit) {
    forEachRunOfLeaves(tree.nodes, tree.root, tree.height, reach, [&](Link leaves) {
        for (std::uint32_t near = reach.nearNodes(tree.nodes, leaves); near != 0;) {
            const int leaf = firstOf(leaves) + popLane(near);
            const Link objects = tree.nodes.children[leaf];
            if (reach.touches(tree.nodes, leaf))
                visit(firstOf(objects), firstOf(objects) + lengthOf(objects));
        }
    });
}

/// Calls visit(place) for each object of those leaves.
template <class Visit>
THRONG_INLINE void forEachPlaceNear(const Tree& tree, const LaneReach& reach, const Visit& visit) {
    forEachLeafNear(tree, reach, [&](int first, int end) THRONG_INLINE_LAMBDA {
        for (int place = first; place < end; ++place) visit(place);
    });
}

}  // namespace throng::simd::THRONG_ISA
