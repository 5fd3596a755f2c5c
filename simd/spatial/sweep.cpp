// The first object that a moving shape touches. Adding the shape's extent to each object's leaves a ray
// against a rounded box.
#include "simd/spatial/probes.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// A smaller component of the direction counts as zero.
constexpr float kLeastSlope = 1e-12F;

class SweepSearch {
public:
    float bound;

    THRONG_INLINE SweepSearch(const Tree& tree, const Sweep& sweep, Filter filter)
        : bound(sweep.length), filter_(filter), tree_(tree), sweep_(sweep) {
        for (int axis = 0; axis < 3; ++axis) {
            moves_[axis] = abs(sweep.direction[axis]) >= kLeastSlope;
            perUnit_[axis] = moves_[axis] ? 1 / sweep.direction[axis] : 1e25F;
            const float reach = sweep.halfSize[axis] + sweep.radius;
            reach_[axis] = reach + (reach + abs(sweep.origin[axis])) * 2e-6F + 1e-12F;
        }
    }

    [[nodiscard]] THRONG_INLINE SweepHit hit() const { return {place_, bound}; }

    [[nodiscard]] THRONG_INLINE Float cost(int node) const {
        const NodeColumns& nodes = tree_.nodes;
        Float enter = 0.0F;
        Float leave = kInfinity;
        for (int axis = 0; axis < 3; ++axis) {
            const Float low =
                (load(nodes.min[axis] + node) - sweep_.origin[axis] - reach_[axis]) * perUnit_[axis];
            const Float high =
                (load(nodes.max[axis] + node) - sweep_.origin[axis] + reach_[axis]) * perUnit_[axis];
            enter = max(enter, min(low, high));
            leave = min(leave, max(low, high));
        }
        enter *= 1 / kCullingSlack;
        return select((enter <= leave) & filter_.inGroups(nodes.groups + node), enter, kInfinity);
    }

    THRONG_INLINE void visitLeaf(Link leaf) {
        const ObjectColumns& objects = tree_.objects;
        forEachVectorOf(leaf, [&](int first, Mask live) THRONG_INLINE_LAMBDA {
            const Spilled distances(distanceTo(first, live & filter_.passes(objects, first)));
            const Float distance = load(distances.lanes);
            for (std::uint32_t hits = bits((distance <= bound) & (distance < kInfinity)); hits != 0;) {
                const int lane = popLane(hits);
                const bool winsTie = place_ < 0 || objects.id[first + lane] < objects.id[place_];
                if (distances[lane] < bound || (distances[lane] == bound && winsTie)) {
                    bound = distances[lane];
                    place_ = first + lane;
                }
            }
        });
    }

private:
    /// The squared distance from the ray to a box is quadratic between the times at which the ray crosses
    /// the planes of its faces. This solves those pieces in order; there are seven at most.
    [[nodiscard]] THRONG_INLINE Float distanceTo(int first, Mask open) const {
        const ObjectColumns& objects = tree_.objects;
        const bool withExtents = objects.radius != nullptr;
        const Float radius =
            withExtents ? load(objects.radius + first) + sweep_.radius : Float(sweep_.radius);
        Float room = radius * radius;  // less what the axes that the ray never moves along use up
        Float enter[3];
        Float leave[3];
        Float firstTouch = 0.0F;
        Float lastTouch = bound;
        for (int axis = 0; axis < 3; ++axis) {
            const Float offset = load(objects.position[axis] + first) - sweep_.origin[axis];
            const Float half = withExtents ? load(objects.halfSize[axis] + first) + sweep_.halfSize[axis]
                                           : Float(sweep_.halfSize[axis]);
            if (moves_[axis]) {
                const Float middle = offset * perUnit_[axis];
                const float pace = abs(perUnit_[axis]);
                enter[axis] = middle - half * pace;
                leave[axis] = middle + half * pace;
                const Float margin = radius * pace + (abs(middle) + (half + radius) * pace) * 1e-5F;
                firstTouch = max(firstTouch, enter[axis] - margin);
                lastTouch = min(lastTouch, leave[axis] + margin);
            } else {
                const Float gap = max(abs(offset) - half, 0.0F);
                room -= gap * gap;
                enter[axis] = -kInfinity;
                leave[axis] = kInfinity;
            }
        }
        open &= (firstTouch <= lastTouch) & (room >= 0.0F);

        Float distance = kInfinity;
        Float start = firstTouch;
        while (any(open)) {
            Float gap[3];
            Float slope[3];
            Float end = kInfinity;
            for (int axis = 0; axis < 3; ++axis) {
                const Mask before = start < enter[axis];
                const Mask after = start >= leave[axis];
                slope[axis] = select(before | after, abs(sweep_.direction[axis]), Float(0.0F));
                gap[axis] = (start - clamp(start, enter[axis], leave[axis])) * slope[axis];
                end = min(end, select(before, enter[axis], select(after, kInfinity, leave[axis])));
            }
            // Measuring from the closest approach avoids the cancellation in the usual discriminant.
            const Float3 from = {gap[0], gap[1], gap[2]};
            const Float3 velocity = {slope[0], slope[1], slope[2]};
            const Float perSpeedSquared = 1.0F / max(lengthSquared(velocity), 1e-30F);
            const Float closest = -dot(from, velocity) * perSpeedSquared;
            const Float depth = room - lengthSquared(from + velocity * closest);
            const Float halfChord = sqrt(max(depth, 0.0F) * perSpeedSquared);
            const Float touch = start + max(closest - halfChord, 0.0F);
            const Mask hit = open & (depth >= 0.0F) & (closest + halfChord >= 0.0F) & (touch <= end);
            distance = select(hit, touch, distance);
            open &= ~hit & (end <= lastTouch) & (end < kInfinity);
            start = end;
        }
        return distance;
    }

    FilterLanes filter_;
    const Tree& tree_;
    const Sweep& sweep_;
    bool moves_[3];
    float perUnit_[3];  ///< distance along the ray for each unit along an axis
    float reach_[3];    ///< the swept shape's, with room for rounding
    int place_ = -1;
};

SweepHit firstHit(const Tree& tree, const Sweep& sweep, Filter filter) {
    SweepSearch search(tree, sweep, filter);
    visitNearestFirst(tree.nodes, tree.root, tree.height, search);
    return search.hit();
}

}  // namespace

const SweepKernels sweepKernels = {firstHit};

}  // namespace throng::simd::THRONG_ISA
