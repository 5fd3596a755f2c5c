// A rebuild: keys, sort, copy the objects into order, then one level of nodes after another.
#include <array>
#include <atomic>
#include <numeric>

#include "core/base/error.hpp"
#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"

namespace throng::detail {
namespace {

/// Up to this many items, waking other threads costs more than it saves.
constexpr std::size_t kMostOnOneThread = 2 * kBuildGrain;

template <class T>
void prefetch([[maybe_unused]] Strided<const T> values, [[maybe_unused]] std::size_t index) {
#if !defined(_MSC_VER)
    __builtin_prefetch(reinterpret_cast<const char*>(values.first()) +
                       std::min(index, values.size() - 1) * values.strideBytes());
#endif
}

/// Copies several of the caller's buffers into order at once.
template <class... T>
void gather(const std::uint32_t* order, std::size_t begin, std::size_t end,
            std::pair<Strided<const T>, T*>... columns) {
    const auto copy = [&](auto... pairs) {
        constexpr std::size_t kLine = kCacheLine / sizeof(float);
        constexpr std::size_t kAhead = 512;
        for (std::size_t first = begin; first < end; first += kLine) {
            // Nearly sorted input is read forward, but too unevenly for the hardware to notice.
            (prefetch(pairs.first, first + kAhead), ...);
            for (std::size_t item = first; item < std::min(first + kLine, end); ++item) {
                const std::size_t index = order[item];
                ((pairs.second[item] = pairs.first[index]), ...);
            }
        }
    };
    // A constant stride saves a multiplication an element.
    if (((columns.first.strideBytes() == sizeof(T)) && ...)) {
        copy(std::pair(Strided<const T>(columns.first.first(), columns.first.size()), columns.second)...);
    } else {
        copy(columns...);
    }
}

class Builder {
public:
    Builder(OctreeState& state, const OctreeObjects& objects)
        : state_(state),
          objects_(objects),
          count_(objects.positions.size()),
          context_{count_ > kMostOnOneThread ? state.context.executor : serialExecutor(),
                   state.context.allocator, state.context.isa, state.context.target},
          kernels_(simd::buildKernels(context_.target)),
          buffers_(state.storage.sort) {}

    Status run() {
        THRONG_TRY(checkExtents());
        THRONG_TRY(makeKeys());
        state_.size = count_;
        state_.tree = {state_.storage.objects, state_.storage.nodes, 0, 0, 0};
        if (count_ == 0) return {};
        sortByKey(context_, objects_.positions, buffers_);
        copyObjects();
        buildLevels();
        return {};
    }

private:
    Status checkExtents() const {
        const Strided<const Extent> extents = objects_.extents;
        const std::size_t distinct =
            extents.strideBytes() == 0 ? std::min<std::size_t>(1, extents.size()) : extents.size();
        std::atomic<bool> refused = false;
        context_.forEachRange(distinct, kBuildGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                if (!isValid(extents[index])) refused = true;
            }
        });
        return refused ? checkEach("extent", extents) : Status();
    }

    [[nodiscard]] simd::Box fitBox() const {
        std::array<simd::Box, 64> parts;
        const std::size_t grain = std::max(kBuildGrain, count_ / parts.size() + 1);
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

    Status refusePosition() const { return checkEach("position", objects_.positions); }

    /// Touches nothing that queries read, so a refusal leaves the tree as it was.
    Status makeKeys() {
        const simd::Box box = objects_.box ? toKernel(*objects_.box) : fitBox();
        for (int axis = 0; axis < 3 && count_ != 0; ++axis) {
            if (box.min[axis] > box.max[axis] ||
                std::max(-box.min[axis], box.max[axis]) > kMaxSpatialCoordinate) {
                return refusePosition();
            }
        }
        const simd::KeyLattice lattice = keyLatticeOver(box);
        std::uint32_t* keys = buffers_.keys[firstSide(count_)];
        std::atomic<std::size_t> outside = 0;
        std::atomic<bool> refused = false;
        context_.forEachRange(count_, kBuildGrain, [&](std::size_t begin, std::size_t end) {
            forEachBlock(context_.target, objects_.positions, begin, end,
                         [&](simd::Axes axes, std::size_t first, int count) {
                             const simd::PositionReport report =
                                 kernels_.makeKeys(lattice, axes, count, keys + first);
                             if (report.outside != 0) outside += report.outside;
                             if (report.refused) refused = true;
                         });
        });
        if (refused) return refusePosition();
        state_.outsideCount = outside;
        return {};
    }

    void copyObjects() {
        simd::ObjectColumns& to = state_.tree.objects;
        if (objects_.extents.empty())
            to = {{to.position[0], to.position[1], to.position[2]}, to.id, to.groups};
        const std::uint32_t* order = buffers_.indices[0];
        context_.forEachRange(count_, kBuildGrain, [&](std::size_t begin, std::size_t end) {
            const std::pair x(objects_.positions.x, to.position[0]);
            const std::pair y(objects_.positions.y, to.position[1]);
            const std::pair z(objects_.positions.z, to.position[2]);
            if (objects_.ids.empty()) {
                gather(order, begin, end, x, y, z);
                std::copy(order + begin, order + end, to.id + begin);
            } else {
                gather(order, begin, end, x, y, z, std::pair(objects_.ids, to.id));
            }
            if (objects_.groups.empty()) {
                std::fill(to.groups + std::clamp(state_.storage.defaultGroups, begin, end), to.groups + end,
                          1);
            } else {
                gather(order, begin, end, std::pair(objects_.groups, to.groups));
            }
            if (to.radius == nullptr) return;
            for (std::size_t item = begin; item < end; ++item) {
                const Extent extent = objects_.extents[order[item]];
                for (int axis = 0; axis < 3; ++axis) to.halfSize[axis][item] = extent.halfSize[axis];
                to.radius[item] = extent.radius;
            }
        });
        state_.storage.defaultGroups = objects_.groups.empty() ? count_ : 0;
        pad(count_, to.position[0], to.position[1], to.position[2], to.id, to.groups);
        if (to.radius != nullptr) pad(count_, to.halfSize[0], to.halfSize[1], to.halfSize[2], to.radius);
    }

    template <class... Words>
    static void pad(std::size_t end, Words*... columns) {
        (std::fill_n(columns + end, simd::kFanout, Words{}), ...);
    }

    /// Groups a level's items into nodes placed from `firstNode` on, and returns how many it made.
    std::size_t buildLevel(std::size_t firstItem, std::size_t items, std::size_t firstNode,
                           const simd::Seam* seams, simd::Seam* nodeSeams) {
        const simd::Tree& tree = state_.tree;
        simd::Link* runs = buffers_.indices[1];
        std::uint32_t* starts = state_.storage.runStarts;
        const std::size_t tasks = (items + kBuildGrain - 1) / kBuildGrain;
        starts[0] = 0;
        context_.forEachRange(items, kBuildGrain, [&](std::size_t begin, std::size_t end) {
            starts[begin / kBuildGrain + 1] =
                kernels_.cutRuns(seams, static_cast<int>(begin), static_cast<int>(end), runs + begin);
        });
        std::partial_sum(starts, starts + tasks + 1, starts);

        const auto bound = tree.height == 0 ? kernels_.boundLeaves : kernels_.boundNodes;
        context_.forEachTask(tasks, [&](std::size_t task) {
            const simd::Link* run = runs + task * kBuildGrain;
            for (std::size_t node = starts[task]; node < starts[task + 1]; ++node, ++run) {
                nodeSeams[node] = seams[*run >> simd::kLinkShift];
                tree.nodes.children[firstNode + node] =
                    *run + static_cast<simd::Link>(firstItem << simd::kLinkShift);
            }
            bound(tree, static_cast<int>(firstNode + starts[task]),
                  static_cast<int>(firstNode + starts[task + 1]));
        });
        const simd::NodeColumns& nodes = tree.nodes;
        pad(firstNode + starts[tasks], nodes.min[0], nodes.min[1], nodes.min[2], nodes.max[0], nodes.max[1],
            nodes.max[2], nodes.groups, nodes.children);
        return starts[tasks];
    }

    void buildLevels() {
        simd::Tree& tree = state_.tree;
        simd::Seam* seams = buffers_.seams;
        simd::Seam* nodeSeams = buffers_.keys[0];
        std::size_t firstItem = 0;
        std::size_t items = count_;
        state_.nodeCount = 0;
        do {
            items = buildLevel(firstItem, items, state_.nodeCount, seams, nodeSeams);
            firstItem = std::exchange(state_.nodeCount, state_.nodeCount + items + simd::kFanout);
            std::swap(seams, nodeSeams);
            if (tree.height++ == 0) tree.leafCount = static_cast<int>(items);
        } while (items > simd::kFanout);
        tree.root = static_cast<simd::Link>(firstItem << simd::kLinkShift | (items - 1));
    }

    OctreeState& state_;
    const OctreeObjects& objects_;
    std::size_t count_;
    Context context_;
    const simd::BuildKernels& kernels_;
    const SortBuffers& buffers_;
};

}  // namespace

Status buildOctree(OctreeState& state, const OctreeObjects& objects) { return Builder(state, objects).run(); }

}  // namespace throng::detail
