// Finding every object that touches a sphere, a box or a cone.
#include "simd/lanes/trig.hpp"
#include "simd/spatial/probes.hpp"
#include "simd/spatial/ranking.hpp"
#include "simd/spatial/vicinity.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

template <class Probe, bool WithExtents>
struct Within {
    Probe probe;
    Float radius;

    [[nodiscard]] THRONG_INLINE Mask mayTouch(const NodeColumns& nodes, int node) const {
        return squaredToNodes(probe, nodes, node) <= radius * radius * kCullingSlack;
    }
    [[nodiscard]] THRONG_INLINE Mask touches(const ObjectColumns& objects, int place) const {
        if constexpr (WithExtents) {
            const Float reach = radius + load(objects.radius + place);
            return squaredToCores(probe, objects, place) <= reach * reach;
        } else {
            return probe.squaredTo(load(objects.position, place)) <= radius * radius;
        }
    }
};

template <bool WithExtents>
struct InSector {
    Within<PointProbe, WithExtents> range;
    Float3 axis;
    SinCos edge;

    /// Works in the plane through the axis and the centre, where the sector's side is a segment. The
    /// sphere must already be known to come within range.
    [[nodiscard]] THRONG_INLINE Mask meetsSphere(const Float3& offset, Float radius) const {
        const Float ahead = dot(offset, axis);
        const Float aside = length(cross(offset, axis));
        const Float outside = aside * edge.cos - ahead * edge.sin;
        const Float along = ahead * edge.cos + aside * edge.sin;
        const Float beyond = along - clamp(along, 0.0F, range.radius);
        const Mask between = (outside < 0.0F) | ((outside == 0.0F) & (edge.cos < 0.0F));
        return between | (outside * outside + beyond * beyond <= radius * radius);
    }
    [[nodiscard]] THRONG_INLINE Mask mayTouch(const NodeColumns& nodes, int node) const {
        const Float3 low = load(nodes.min, node) - range.probe.point;
        const Float3 high = load(nodes.max, node) - range.probe.point;
        const Float3 center = (low + high) * 0.5F;
        // The spheres around a node's objects reach up to the square root of 2 further than its own.
        const Float radius = length(high - low) * (WithExtents ? 0.71F : 0.501F) + length(center) * 1e-5F;
        return range.mayTouch(nodes, node) & meetsSphere(center, radius);
    }
    [[nodiscard]] THRONG_INLINE Mask touches(const ObjectColumns& objects, int place) const {
        Float radius = 0.0F;
        if constexpr (WithExtents)
            radius = length(load(objects.halfSize, place)) + load(objects.radius + place);
        return range.touches(objects, place) &
               meetsSphere(load(objects.position, place) - range.probe.point, radius);
    }
};

template <class Shape>
struct Collector {
    Shape shape;
    FilterLanes filter;
    const Tree& tree;
    std::uint32_t* ids;
    int room;
    int found;

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [shape = shape, filter = filter, nodes = tree.nodes](int node) THRONG_INLINE_LAMBDA {
            return shape.mayTouch(nodes, node) & filter.inGroups(nodes.groups + node);
        };
    }

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) {
        // A copy that the stores below cannot alias, so it stays in registers.
        const Collector self = *this;
        const ObjectColumns objects = tree.objects;
        int total = found;
        for (int leaf = 0; leaf < count; ++leaf) {
            std::uint32_t* to = self.ids + min(total, self.room);
            int added = 0;
            forEachVectorOf(leaves[leaf], [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                const Mask hit =
                    live & self.shape.touches(objects, place) & self.filter.passes(objects, place);
                added += compress(to + added, load(objects.id + place), hit);
            });
            total += added;
        }
        found = total;
        return true;
    }
};

template <class Shape>
THRONG_INLINE int collect(const Tree& tree, const Shape& shape, Filter filter, std::uint32_t* ids, int room) {
    Collector<Shape> collector = {shape, FilterLanes(filter), tree, ids, room, 0};
    visitAll(tree, collector);
    return collector.found;
}

template <class Probe>
THRONG_INLINE int collectWithin(const Tree& tree, const Probe& probe, float radius, Filter filter,
                                std::uint32_t* ids, int room) {
    if (tree.objects.radius != nullptr)
        return collect(tree, Within<Probe, true>{probe, radius}, filter, ids, room);
    return collect(tree, Within<Probe, false>{probe, radius}, filter, ids, room);
}

/// Decides how many balls, from the first on, share a vicinity or else go alone.
void plan(const Tree& tree, const Ball* balls, int available, BallCache& cache) {
    Huddle huddle(*balls);
    huddle.extend(balls, available, cache.sideInRadii * balls->radius);
    cache.planned = balls + huddle.count;
    if (huddle.count >= kLeastHuddle &&
        VicinityGatherer(tree, huddle.box, huddle.radius * huddle.radius, huddle.mask, cache.vicinity)
            .gather()) {
        cache.served = cache.planned;
        // Small balls can share more widely before scanning costs more than descending.
        constexpr int kQuickToScan = 56;
        cache.sideInRadii = clamp(cache.sideInRadii * (cache.vicinity.size < kQuickToScan ? 1.1F : 0.9F),
                                  kLeastSideInRadii, 8.0F);
    }
}

int inBall(const Tree& tree, const Ball* ball, const Ball* end, BallCache& cache, std::uint32_t* ids,
           int room) {
    if (ball >= cache.planned && tree.objects.radius == nullptr)
        plan(tree, ball, static_cast<int>(end - ball), cache);
    if (ball->filter.mask == 0) return 0;
    if (ball >= cache.served)
        return collectWithin(tree, PointProbe{broadcast(ball->center)}, ball->radius, ball->filter, ids,
                             room);
    int found = 0;
    scan(cache.vicinity, *ball, ball->radius * ball->radius,
         [&](Float /*squared*/, Int candidates, Mask keep)
             THRONG_INLINE_LAMBDA { found += compress(ids + found, candidates, keep); });
    return found;
}

int inBox(const Tree& tree, const RoundedBox& box, Filter filter, std::uint32_t* ids, int room) {
    return collectWithin(tree, BoxProbe{broadcast(box.core.min), broadcast(box.core.max)}, box.radius, filter,
                         ids, room);
}

int inSector(const Tree& tree, const Sector& sector, Filter filter, std::uint32_t* ids, int room) {
    const PointProbe apex = {broadcast(sector.apex)};
    const Float3 axis = broadcast(sector.axis);
    const SinCos edge = sinCos(sector.halfAngle);
    if (tree.objects.radius != nullptr) {
        return collect(tree, InSector<true>{{apex, sector.range}, axis, edge}, filter, ids, room);
    }
    return collect(tree, InSector<false>{{apex, sector.range}, axis, edge}, filter, ids, room);
}

void sortFew(std::uint32_t* ids, int count) {
    std::uint32_t unsorted[kMostRankedIds + kRankBlock];
    std::int32_t ranks[kMostRankedIds + kRankBlock];
    for (int first = 0; first < count; first += kRankBlock) {
        for (int item = first; item < first + kRankBlock; item += kWidth)
            store(unsorted + item, load(ids + item));
    }
    const auto put = [&](int item, int place) THRONG_INLINE_LAMBDA { ids[place] = unsorted[item]; };
    rank(count, ranks, [&](int other, int first) THRONG_INLINE_LAMBDA {
        return (lanesOf(unsorted[other]) ^ kSignBit) < (load(unsorted + first) ^ kSignBit);
    });
    if (putInOrder(count, ranks, put)) return;
    rank(count, ranks,
         [&](int other, int first) THRONG_INLINE_LAMBDA { return idsAfter(unsorted, other, first); });
    putInOrder(count, ranks, put);
}

}  // namespace

const OverlapKernels overlapKernels = {inBall, inBox, inSector, sortFew};

}  // namespace throng::simd::THRONG_ISA
