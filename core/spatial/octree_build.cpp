// A rebuild has four rounds of tasks. Chunks of the input get their keys, and are then split by bucket. Each
// bucket is sorted, copied and cut into the runs of its lowest levels. Once all have counted their nodes,
// each puts its own in place. That leaves a few nodes a bucket, over which this thread builds the top of the
// tree.
#include <array>
#include <atomic>
#include <cstddef>

#include "core/base/error.hpp"
#include "core/spatial/key_sort.hpp"
#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"
#include "core/spatial/zones.hpp"

namespace throng::detail {
namespace {

/// The most levels that a bucket builds by itself.
constexpr int kMostBucketLevels = 6;

/// A bucket's part of the tree. In its stretch of the scratch keys it keeps its top nodes' seams at the
/// front, and its runs at the back, the leaves' last.
struct Subtree {
    std::uint32_t firstObject, objects;
    std::uint32_t nodes[kMostBucketLevels];
    std::uint32_t firstNode[kMostBucketLevels];
};

template <class T>
simd::InputRows rowsOf(Strided<const T> values) {
    return {values.first(), values.strideBytes()};
}

class Builder {
public:
    Builder(OctreeState& state, const OctreeObjects& objects)
        : state_(state),
          objects_(objects),
          count_(objects.positions.size()),
          context_(state.context),
          kernels_(simd::buildKernels(context_.target)),
          buckets_(context_, state.storage.scratch, count_),
          alike_{objects.groups.empty() || objects.groups.strideBytes() == 0, false} {}

    Status run() {
        Status status;
        context_.inZone(zones::kMortonKeys, count_, [&](Zone& zone) {
            status = makeKeys();
            zone.truncatedItems = status ? state_.outsideCount : 0;
        });
        if (!status) return status;
        state_.size = count_;
        state_.tree = {state_.storage.objects, state_.storage.nodes, 0, 0, 0};
        if (count_ == 0) return {};
        prepareColumns();
        context_.inZone(zones::kKeySort, count_, [&] {
            buckets_.split(state_.storage.order, state_.tree.objects.id);
            bucketLevels_ = levelsOfABucket();
            context_.forEachTask(buckets_.size(), [&](std::size_t bucket) { sortAndCut(bucket); });
        });
        context_.inZone(zones::kOctreeNodes, count_, [&] {
            placeSubtrees();
            context_.forEachTask(buckets_.size(), [&](std::size_t bucket) { bound(bucket); });
            buildTop();
        });
        state_.storage.filledGroups = alike_.groups ? count_ : 0;
        state_.storage.filledExtents = alike_.extents ? count_ : 0;
        return {};
    }

private:
    [[nodiscard]] simd::Box fitBox() const {
        std::array<simd::Box, 64> parts;
        const std::size_t grain = std::max<std::size_t>(8192, count_ / parts.size() + 1);
        context_.forEachRange(count_, grain, [&](std::size_t begin, std::size_t end) {
            simd::Box part = kEmptyBox;
            forEachBlock(
                context_.target, objects_.positions, begin, end,
                [&](simd::Axes axes, std::size_t /*first*/, int count) { kernels_.fit(axes, count, part); });
            parts[begin / grain] = part;
        });
        simd::Box box = kEmptyBox;
        for (std::size_t part = 0; part * grain < count_; ++part) {
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = std::min(box.min[axis], parts[part].min[axis]);
                box.max[axis] = std::max(box.max[axis], parts[part].max[axis]);
            }
        }
        return box;
    }

    /// Names the first fault.
    Status refuse() const {
        THRONG_TRY(checkEach("extent", objects_.extents));
        return checkEach("position", objects_.positions);
    }

    [[nodiscard]] simd::InputRows extentRows() const {
        static_assert(sizeof(Extent) == 4 * sizeof(float) && offsetof(Extent, radius) == 3 * sizeof(float));
        return rowsOf(objects_.extents);
    }

    /// Touches nothing that queries read, so a refusal leaves the tree as it was.
    Status makeKeys() {
        const Strided<const Extent> extents = objects_.extents;
        if (!extents.empty() && !isValid(extents[0])) return refuse();
        const simd::Box box = objects_.box ? toKernel(*objects_.box) : fitBox();
        for (int axis = 0; axis < 3 && count_ != 0; ++axis) {
            if (box.min[axis] > box.max[axis] ||
                std::max(-box.min[axis], box.max[axis]) > kMaxSpatialCoordinate) {
                return refuse();
            }
        }
        const simd::KeyLattice lattice = keyLatticeOver(box);
        std::uint32_t* keys = state_.storage.scratch.keys;
        std::atomic<std::size_t> outside = 0;
        std::atomic<bool> refused = false, extentsDiffer = false;
        buckets_.clearSample();
        context_.forEachRange(count_, buckets_.chunkSize(), [&](std::size_t begin, std::size_t end) {
            forEachBlock(context_.target, objects_.positions, begin, end,
                         [&](simd::Axes axes, std::size_t first, int count) {
                             const simd::PositionReport report =
                                 kernels_.makeKeys(lattice, axes, count, keys + first);
                             if (report.outside != 0) outside += report.outside;
                             if (report.refused) refused = true;
                         });
            buckets_.sample(begin, end);
            if (extents.empty() || extents.strideBytes() == 0) return;
            const simd::ExtentReport report = kernels_.checkExtents(
                extentRows(), static_cast<int>(begin), static_cast<int>(end), kMaxSpatialCoordinate);
            if (!report.areValid) refused = true;
            if (!report.areAlike) extentsDiffer = true;
        });
        if (refused) return refuse();
        alike_.extents = !extents.empty() && !extentsDiffer;
        state_.outsideCount = outside;
        return {};
    }

    [[nodiscard]] std::uint32_t commonGroups() const {
        return objects_.groups.empty() ? 1 : objects_.groups[0];
    }

    void prepareColumns() {
        OctreeStorage& storage = state_.storage;
        simd::ObjectColumns& to = state_.tree.objects;
        if (objects_.extents.empty())
            to = {{to.position[0], to.position[1], to.position[2]}, to.id, to.groups};
        if (storage.filledGroups > 0 && to.groups[0] != commonGroups()) storage.filledGroups = 0;
        if (storage.filledExtents > 0 && alike_.extents && to.radius != nullptr) {
            const Extent extent = objects_.extents[0];
            if (Vec3{to.halfSize[0][0], to.halfSize[1][0], to.halfSize[2][0]} != extent.halfSize ||
                to.radius[0] != extent.radius)
                storage.filledExtents = 0;
        }
        pad(count_, to.position[0], to.position[1], to.position[2], to.id, to.groups);
        if (to.radius != nullptr) pad(count_, to.halfSize[0], to.halfSize[1], to.halfSize[2], to.radius);
    }

    void copyObjects(std::size_t begin, std::size_t end) const {
        const simd::ObjectColumns& to = state_.tree.objects;
        const std::uint32_t* order = state_.storage.order;
        simd::Gather columns[5] = {{rowsOf(objects_.positions.x), to.position[0]},
                                   {rowsOf(objects_.positions.y), to.position[1]},
                                   {rowsOf(objects_.positions.z), to.position[2]}};
        int count = 3;
        if (objects_.ids.empty()) {
            std::copy(order + begin, order + end, to.id + begin);
        } else {
            columns[count++] = {rowsOf(objects_.ids), to.id};
        }
        if (alike_.groups) {
            std::fill(to.groups + std::clamp(state_.storage.filledGroups, begin, end), to.groups + end,
                      commonGroups());
        } else {
            columns[count++] = {rowsOf(objects_.groups), to.groups};
        }
        kernels_.gatherWords(columns, count, order, static_cast<int>(begin), static_cast<int>(end));
        if (to.radius == nullptr) return;
        const std::size_t first =
            alike_.extents ? std::clamp(state_.storage.filledExtents, begin, end) : begin;
        kernels_.gatherExtents(extentRows(), order, static_cast<int>(first), static_cast<int>(end), to);
    }

    template <class... Words>
    static void pad(std::size_t end, Words*... columns) {
        (std::fill_n(columns + end, simd::kFanout, Words{}), ...);
    }

    /// Enough to leave a few nodes a bucket. A run holds about ten items.
    [[nodiscard]] int levelsOfABucket() const {
        int levels = 1;
        if (buckets_.size() == 1) return levels;
        for (std::size_t nodes = count_ / buckets_.size() / 10; nodes > 32 && levels < kMostBucketLevels;
             nodes /= 10)
            ++levels;
        return levels;
    }

    [[nodiscard]] std::span<std::uint32_t> scratchOf(std::size_t bucket) const {
        const Subtree& subtree = subtrees_[bucket];
        return {state_.storage.scratch.keys + subtree.firstObject + bucket * BuildScratch::kBucketSlack,
                subtree.objects + BuildScratch::kBucketSlack};
    }

    /// Cuts a level's items into runs, and leaves the runs' own seams in place of the first of theirs.
    std::uint32_t cutLevel(simd::Seam* seams, std::uint32_t items, simd::Link* runs) const {
        std::uint32_t count = 0;
        for (std::uint32_t begin = 0; begin < items; begin += simd::kMostRunItems) {
            count += kernels_.cutRuns(
                seams, static_cast<int>(begin),
                static_cast<int>(std::min<std::uint32_t>(items, begin + simd::kMostRunItems)), runs + count);
        }
        for (std::uint32_t run = 0; run < count; ++run) seams[run] = seams[runs[run] >> simd::kLinkShift];
        return count;
    }

    void sortAndCut(std::size_t bucket) {
        Subtree& subtree = subtrees_[bucket];
        const std::uint32_t begin = subtree.firstObject = buckets_.objectsBefore(bucket);
        const std::uint32_t count = subtree.objects = buckets_.objectsBefore(bucket + 1) - begin;
        const std::span<std::uint32_t> scratch = scratchOf(bucket);
        // Until the objects are copied, the sort works in their place.
        const simd::ObjectColumns& columns = state_.tree.objects;
        const auto wordsOf = [&](float* column) { return reinterpret_cast<std::uint32_t*>(column) + begin; };
        const SortBuffers buffers = {{wordsOf(columns.position[0]), wordsOf(columns.position[1])},
                                     {state_.storage.order + begin, columns.id + begin},
                                     wordsOf(columns.position[2]),
                                     scratch.data()};
        buckets_.collect(bucket, buffers.keys[1], buffers.indices[1]);
        sortByKey(kernels_, objects_.positions, buffers, count);
        buffers.seams[0] = buckets_.seamBefore(bucket);

        simd::Link* kept = scratch.data() + scratch.size();
        std::uint32_t items = count;
        for (int level = 0; level < bucketLevels_; ++level) {
            simd::Link* const runs = buffers.indices[1];
            items = subtree.nodes[level] = cutLevel(buffers.seams, items, runs);
            kept = std::copy_backward(runs, runs + items, kept);
        }
        copyObjects(begin, begin + count);
    }

    /// Ends the level that has been placed from nodeCount on.
    void closeLevel(std::uint32_t nodes) {
        simd::Tree& tree = state_.tree;
        const simd::NodeColumns& columns = tree.nodes;
        pad(state_.nodeCount + nodes, columns.min[0], columns.min[1], columns.min[2], columns.max[0],
            columns.max[1], columns.max[2], columns.groups, columns.children);
        if (tree.height++ == 0) tree.leafCount = static_cast<int>(nodes);
        // Only right for the last level, which fits a run.
        tree.root = static_cast<simd::Link>(state_.nodeCount << simd::kLinkShift) + nodes - 1;
        state_.nodeCount += nodes + simd::kFanout;
    }

    void placeSubtrees() {
        state_.nodeCount = 0;
        for (int level = 0; level < bucketLevels_; ++level) {
            std::uint32_t nodes = 0;
            for (Subtree& subtree : std::span(subtrees_).first(buckets_.size())) {
                subtree.firstNode[level] = static_cast<std::uint32_t>(state_.nodeCount) + nodes;
                nodes += subtree.nodes[level];
            }
            closeLevel(nodes);
        }
    }

    /// `runs` count their items from `firstItem`.
    void makeNodes(int level, const simd::Link* runs, std::uint32_t count, std::uint32_t firstItem,
                   std::uint32_t firstNode) const {
        simd::Link* const children = state_.tree.nodes.children + firstNode;
        for (std::uint32_t run = 0; run < count; ++run)
            children[run] = runs[run] + (firstItem << simd::kLinkShift);
        (level == 0 ? kernels_.boundLeaves : kernels_.boundNodes)(
            state_.tree, alike_, static_cast<int>(firstNode), static_cast<int>(firstNode + count));
    }

    void bound(std::size_t bucket) const {
        const Subtree& subtree = subtrees_[bucket];
        const std::span<const std::uint32_t> scratch = scratchOf(bucket);
        const simd::Link* runs = scratch.data() + scratch.size();
        for (int level = 0; level < bucketLevels_; ++level) {
            runs -= subtree.nodes[level];
            makeNodes(level, runs, subtree.nodes[level],
                      level == 0 ? subtree.firstObject : subtree.firstNode[level - 1],
                      subtree.firstNode[level]);
        }
    }

    void buildTop() {
        simd::Seam* const seams = state_.storage.scratch.keys;
        std::uint32_t items = 0;
        for (std::size_t bucket = 0; bucket < buckets_.size(); ++bucket) {
            const std::uint32_t nodes = subtrees_[bucket].nodes[bucketLevels_ - 1];
            std::memmove(seams + items, scratchOf(bucket).data(), nodes * sizeof *seams);
            items += nodes;
        }
        std::uint32_t firstItem = subtrees_[0].firstNode[bucketLevels_ - 1];
        while (items > simd::kFanout) {
            const auto firstNode = static_cast<std::uint32_t>(state_.nodeCount);
            simd::Link* const runs = state_.tree.nodes.children + firstNode;
            items = cutLevel(seams, items, runs);
            makeNodes(state_.tree.height, runs, items, std::exchange(firstItem, firstNode), firstNode);
            closeLevel(items);
        }
    }

    OctreeState& state_;
    const OctreeObjects& objects_;
    std::size_t count_;
    const Context& context_;
    const simd::BuildKernels& kernels_;
    Buckets buckets_;
    simd::Likeness alike_;
    int bucketLevels_ = 0;
    std::array<Subtree, simd::kMostBuckets> subtrees_;
};

}  // namespace

std::size_t mostNodes(std::size_t objects) {
    const std::size_t buckets = Buckets::mostFor(objects);
    std::size_t nodes = 0;
    std::size_t items = objects;
    for (int level = 0; level == 0 || items > simd::kFanout; ++level) {
        const std::size_t cuts = (level < kMostBucketLevels ? buckets : 1) + items / simd::kMostRunItems;
        items = items / simd::kLeastMeanRun + cuts * simd::kSpareRuns;
        nodes += items + simd::kFanout;
    }
    return nodes;
}

Status buildOctree(OctreeState& state, const OctreeObjects& objects) { return Builder(state, objects).run(); }

}  // namespace throng::detail
