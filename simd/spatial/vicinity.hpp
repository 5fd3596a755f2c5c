// Sharing one descent of the tree among queries that lie close together. Each then scans full vectors of
// candidates, with none of the descent's branches.
#pragma once

#include "simd/spatial/probes.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {

/// Fewer queries than this are quicker alone.
inline constexpr int kLeastHuddle = 3;

/// Consecutive queries that lie close together.
struct Huddle {
    Box box;
    float radius;
    std::uint32_t mask;
    int count;

    THRONG_INLINE explicit Huddle(const Ball& first)
        : box{{first.center[0], first.center[1], first.center[2]},
              {first.center[0], first.center[1], first.center[2]}},
          radius(first.radius),
          mask(first.filter.mask),
          count(1) {}

    /// Takes in as many of `balls`, which start with the first, as fit in a cube of that side.
    THRONG_INLINE void extend(const Ball* balls, int available, float side) {
        for (; count < min(available, 24); ++count) {
            const Ball& ball = balls[count];
            Box grown;
            float longest = ball.radius;
            for (int axis = 0; axis < 3; ++axis) {
                grown.min[axis] = min(box.min[axis], ball.center[axis]);
                grown.max[axis] = max(box.max[axis], ball.center[axis]);
                longest = max(longest, grown.max[axis] - grown.min[axis]);
            }
            if (longest > side) return;
            box = grown;
            radius = max(radius, ball.radius);
            mask |= ball.filter.mask;
        }
    }
};

class VicinityGatherer {
public:
    THRONG_INLINE VicinityGatherer(const Tree& tree, const Box& box, float squaredRadius, std::uint32_t mask,
                                   Vicinity& vicinity)
        : probe_{broadcast(box.min), broadcast(box.max)},
          bound_(squaredRadius),
          filter_({mask, 0, 0}),
          tree_(tree),
          vicinity_(vicinity) {}

    /// Packs the positions within the radius of the box. False if there are too many.
    THRONG_INLINE bool gather() {
        vicinity_.size = 0;
        if (!visitAll(tree_, *this)) return false;
        for (float* axis : vicinity_.position) store(axis + vicinity_.size, 0.0F);
        store(vicinity_.id + vicinity_.size, Int(0));
        store(vicinity_.groups + vicinity_.size, Int(0));
        return true;
    }

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [self = *this, nodes = tree_.nodes](int node) THRONG_INLINE_LAMBDA {
            return (squaredToNodes(self.probe_, nodes, node) <= self.bound_) &
                   self.filter_.inGroups(nodes.groups + node);
        };
    }

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) {
        const ObjectColumns objects = tree_.objects;
        const BoxProbe probe = probe_;
        const Float bound = bound_;
        Vicinity& to = vicinity_;
        int size = to.size;
        for (int leaf = 0; leaf < count && size <= Vicinity::kCapacity; ++leaf) {
            forEachVectorOf(leaves[leaf], [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                const Float3 position = load(objects.position, place);
                const Mask close = live & (probe.squaredTo(position) <= bound);
                compress(to.position[0] + size, position.x, close);
                compress(to.position[1] + size, position.y, close);
                compress(to.position[2] + size, position.z, close);
                compress(to.groups + size, load(objects.groups + place), close);
                size += compress(to.id + size, load(objects.id + place), close);
            });
        }
        to.size = size;
        return size <= Vicinity::kCapacity;
    }

private:
    BoxProbe probe_;
    Float bound_;
    FilterLanes filter_;
    const Tree& tree_;
    Vicinity& vicinity_;
};

/// Calls found(squaredDistances, ids, chosenLanes) for each vector of the vicinity.
template <class Found>
THRONG_INLINE void scan(const Vicinity& vicinity, const Ball& ball, float squaredRadius, const Found& found) {
    const PointProbe probe = {broadcast(ball.center)};
    const FilterLanes filter(ball.filter);
    const int size = vicinity.size;
    for (int item = 0; item < size; item += kWidth) {
        const Float squared =
            probe.squaredTo({load(vicinity.position[0] + item), load(vicinity.position[1] + item),
                             load(vicinity.position[2] + item)});
        found(squared, load(vicinity.id + item), (squared <= squaredRadius) & filter.passes(vicinity, item));
    }
}

}  // namespace throng::simd::THRONG_ISA
