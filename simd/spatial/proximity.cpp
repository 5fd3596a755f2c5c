// A run of leaves descends the tree together, and only if that finds something does each leaf. So objects
// with none of the groups near them cost one descent for every few hundred.
#include "simd/spatial/proximity.hpp"

#include "simd/spatial/probes.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr int kLeavesARun = 16;

THRONG_INLINE Int groupsSought(const ProximityJob& job, Int own) {
    return (own & lanesOf(job.ifShared)) | ((own ^ -1) & lanesOf(job.ifLacked));
}

/// By any object of these leaves.
THRONG_INLINE std::uint32_t groupsSought(const Tree& tree, const ProximityJob& job, int firstLeaf,
                                         int endLeaf) {
    const Link last = tree.nodes.children[endLeaf - 1];
    const int end = firstOf(last) + lengthOf(last);
    Int sought = 0;
    for (int place = firstOf(tree.nodes.children[firstLeaf]); place < end; place += kWidth)
        sought = sought | select(firstLanes(end - place),
                                 groupsSought(job, load(tree.objects.groups + place)), Int(0));
    std::int32_t all = 0;
    const Spilled each(sought);
    for (const std::int32_t lane : each.lanes) all |= lane;
    return static_cast<std::uint32_t>(all);
}

/// Descends to the leaves that are near the objects of consecutive leaves, and have any of the groups sought.
class NearSearch {
public:
    THRONG_INLINE NearSearch(const Tree& tree, const ProximityJob& job, int firstLeaf, int endLeaf,
                             std::uint32_t sought)
        : tree_(tree), job_(job), bound_(job.range * job.range * kCullingSlack), sought_(lanesOf(sought)) {
        float low[3], high[3];
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = tree.nodes.min[axis][firstLeaf];
            high[axis] = tree.nodes.max[axis][firstLeaf];
            for (int leaf = firstLeaf + 1; leaf < endLeaf; ++leaf) {
                low[axis] = min(low[axis], tree.nodes.min[axis][leaf]);
                high[axis] = max(high[axis], tree.nodes.max[axis][leaf]);
            }
        }
        probe_ = {broadcast(low), broadcast(high)};
    }

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [probe = probe_, bound = bound_, sought = sought_, nodes = tree_.nodes](int node)
                   THRONG_INLINE_LAMBDA {
                       return (squaredToNodes(probe, nodes, node) <= bound) &
                              ((load(nodes.groups + node) & sought) != 0);
                   };
    }

protected:
    const Tree& tree_;
    const ProximityJob& job_;
    BoxProbe probe_;
    Float bound_;
    Int sought_;
};

/// Stops at the first.
struct NearLeafSearch : NearSearch {
    using NearSearch::NearSearch;
    THRONG_INLINE static bool visitLeaves(const Link* /*leaves*/, int count) { return count == 0; }
};

/// Tests each object that is near a leaf against the leaf's own, one to a lane, until all have found one.
class NearObjectSearch : public NearSearch {
public:
    THRONG_INLINE NearObjectSearch(const Tree& tree, const ProximityJob& job, int leaf, std::uint32_t seekers,
                                   std::uint32_t sought)
        : NearSearch(tree, job, leaf, leaf + 1, sought),
          own_(tree.nodes.children[leaf]),
          seekers_(seekers),
          unmarked_(seekers) {}

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) {
        const ObjectColumns& objects = tree_.objects;
        for (int leaf = 0; leaf < count && unmarked_ != 0; ++leaf) {
            std::uint32_t close = 0;
            const int first = firstOf(leaves[leaf]);
            forEachVectorOf(leaves[leaf], [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                const Float reach = load(objects.radius + place) + job_.range;
                close |= bits(live & ((load(objects.groups + place) & sought_) != 0) &
                              (squaredToCores(probe_, objects, place) <= reach * reach * kCullingSlack))
                         << (place - first);
            });
            while (close != 0) meet(first + popLane(close));
        }
        return unmarked_ != 0;
    }

    THRONG_INLINE void mark() const {
        for (std::uint32_t left = seekers_ & ~unmarked_; left != 0;)
            job_.marks[tree_.objects.id[firstOf(own_) + popLane(left)]] |= job_.bit;
    }

private:
    THRONG_INLINE void meet(int other) {
        const ObjectColumns& objects = tree_.objects;
        const PointProbe center = {
            {objects.position[0][other], objects.position[1][other], objects.position[2][other]}};
        const Float3 halfSize = {objects.halfSize[0][other], objects.halfSize[1][other],
                                 objects.halfSize[2][other]};
        const Float reach = objects.radius[other] + job_.range;
        const Int groups = lanesOf(objects.groups[other]), skipped = job_.findsItself ? -1 : other;
        forEachVectorOf(own_, [&](int place, Mask live) THRONG_INLINE_LAMBDA {
            const Float squared =
                lengthSquared(positivePart(center.gapTo(load(objects.position, place)) - halfSize));
            const Mask finds = live & (squared <= reach * reach) & (laneIndex() + place != skipped) &
                               ((groupsSought(job_, load(objects.groups + place)) & groups) != 0);
            unmarked_ &= ~(bits(finds) << (place - firstOf(own_)));
        });
    }

    Link own_;
    std::uint32_t seekers_, unmarked_;  ///< a bit for each of the leaf's objects
};

THRONG_INLINE void markLeaf(const Tree& tree, const ProximityJob& job, int leaf) {
    const Link own = tree.nodes.children[leaf];
    std::uint32_t seekers = 0, sought = 0;
    for (int i = 0; i < lengthOf(own); ++i) {
        const std::uint32_t seeks = (job.skips[tree.objects.id[firstOf(own) + i]] & job.bit) == 0 ? 1 : 0;
        const std::uint32_t groups = tree.objects.groups[firstOf(own) + i];
        seekers |= seeks << i;
        sought |= seeks * ((groups & job.ifShared) | (~groups & job.ifLacked));
    }
    if (sought == 0) return;
    NearObjectSearch search(tree, job, leaf, seekers, sought);
    visitAll(tree, search);
    search.mark();
}

void markNear(const Tree& tree, const ProximityJob& job, int firstLeaf, int endLeaf) {
    for (int first = firstLeaf; first < endLeaf; first += kLeavesARun) {
        const int end = min(first + kLeavesARun, endLeaf);
        NearLeafSearch run(tree, job, first, end, groupsSought(tree, job, first, end));
        if (visitAll(tree, run)) continue;
        for (int leaf = first; leaf < end; ++leaf) markLeaf(tree, job, leaf);
    }
}

}  // namespace

const ProximityKernels proximityKernels = {markNear};

}  // namespace throng::simd::THRONG_ISA
