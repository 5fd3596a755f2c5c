// A rebuild: keys, sort, then one level of nodes after another. The objects are copied into order along
// with the leaves, whose boxes are then found in the cache.
#include <array>
#include <atomic>
#include <numeric>

#include "core/base/error.hpp"
#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"
#include "core/spatial/zones.hpp"

namespace throng::detail {
namespace {

/// Up to this many items, waking other threads costs more than it saves.
constexpr std::size_t kMostOnOneThread = 2 * kBuildGrain;

template <class T>
void prefetch([[maybe_unused]] Strided<const T> values, [[maybe_unused]] std::size_t index) {
#if !defined(_MSC_VER)
    __builtin_prefetch(reinterpret_cast<const char*>(values.first()) + index * values.strideBytes());
#endif
}

constexpr std::size_t kLine = kCacheLine / sizeof(float);

/// A line that is put together first goes out in a few wide stores.
template <class T>
void gatherLine(const std::uint32_t* order, std::size_t left, Strided<const T> from, T* to) {
    if (left < kLine) {
        for (std::size_t item = 0; item < left; ++item) to[item] = from[order[item]];
        return;
    }
    T line[kLine];
    for (std::size_t item = 0; item < kLine; ++item) line[item] = from[order[item]];
    std::memcpy(to, line, sizeof line);
}

/// Copies several of the caller's buffers into order at once.
template <class... T>
void gather(const std::uint32_t* order, std::size_t begin, std::size_t end,
            std::pair<Strided<const T>, T*>... columns) {
    const auto copy = [&](auto... pairs) {
        constexpr std::size_t kAhead = 3 * kLine;
        for (std::size_t first = begin; first < end; first += kLine) {
            // Nearly sorted input needs a line or two fetched for each that is written; shuffled input, many.
            if (const std::uint32_t* later = order + first + kAhead; first + kAhead + kLine <= end) {
                const bool scattered = later[kLine - 1] - later[0] + 2048 > 4096;
                for (std::size_t item = 0; item < kLine; item += scattered ? 1 : kLine / 2)
                    (prefetch(pairs.first, later[item]), ...);
            }
            (gatherLine(order + first, end - first, pairs.first, pairs.second + first), ...);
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
                   state.context.allocator, state.context.isa, state.context.target, state.context.profiler},
          kernels_(simd::buildKernels(context_.target)),
          buffers_(state.storage.sort),
          alike_{objects.groups.empty() || objects.groups.strideBytes() == 0,
                 !objects.extents.empty() && objects.extents.strideBytes() == 0} {}

    Status run() {
        Status status;
        context_.inZone(zones::kMortonKeys, count_, [&](Zone& zone) {
            status = checkExtents();
            if (status) status = makeKeys();
            zone.truncatedItems = status ? state_.outsideCount : 0;
        });
        if (!status) return status;
        state_.size = count_;
        state_.tree = {state_.storage.objects, state_.storage.nodes, 0, 0, 0};
        if (count_ == 0) return {};
        context_.inZone(zones::kKeySort, count_, [&] { sortByKey(context_, objects_.positions, buffers_); });
        context_.inZone(zones::kOctreeNodes, count_, [&] {
            prepareColumns();
            buildLevels();
        });
        state_.storage.filledGroups = alike_.groups ? count_ : 0;
        state_.storage.filledExtents = alike_.extents ? count_ : 0;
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
        const std::uint32_t* order = buffers_.indices[0];
        const std::pair x(objects_.positions.x, to.position[0]);
        const std::pair y(objects_.positions.y, to.position[1]);
        const std::pair z(objects_.positions.z, to.position[2]);
        if (objects_.ids.empty()) {
            gather(order, begin, end, x, y, z);
            std::copy(order + begin, order + end, to.id + begin);
        } else {
            gather(order, begin, end, x, y, z, std::pair(objects_.ids, to.id));
        }
        if (alike_.groups) {
            std::fill(to.groups + std::clamp(state_.storage.filledGroups, begin, end), to.groups + end,
                      commonGroups());
        } else {
            gather(order, begin, end, std::pair(objects_.groups, to.groups));
        }
        if (to.radius == nullptr) return;
        const Strided<const Extent> extents = objects_.extents;
        for (std::size_t item = alike_.extents ? std::max(begin, state_.storage.filledExtents) : begin;
             item < end; ++item) {
            const Extent extent = extents[order[item]];
            for (int axis = 0; axis < 3; ++axis) to.halfSize[axis][item] = extent.halfSize[axis];
            to.radius[item] = extent.radius;
        }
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

        const bool makesLeaves = tree.height == 0;
        const auto bound = [&](std::size_t begin, std::size_t end) {
            if (begin == end) return;
            (makesLeaves ? kernels_.boundLeaves : kernels_.boundNodes)(
                tree, alike_, static_cast<int>(firstNode + begin), static_cast<int>(firstNode + end));
        };
        // A run is read as a full one, so a task's last leaves reach objects that the next task copies.
        const auto endOfOwn = [&](std::size_t task) {
            std::size_t end = starts[task + 1];
            if (!makesLeaves || task + 1 == tasks) return end;
            const std::size_t lastWhole = (task + 1) * kBuildGrain - simd::kFanout;
            while (tree.nodes.children[end - 1] >> simd::kLinkShift > lastWhole) --end;
            return end;
        };
        context_.forEachTask(tasks, [&](std::size_t task) {
            const simd::Link* run = runs + task * kBuildGrain;
            for (std::size_t node = starts[task]; node < starts[task + 1]; ++node, ++run) {
                nodeSeams[node] = seams[*run >> simd::kLinkShift];
                tree.nodes.children[firstNode + node] =
                    *run + static_cast<simd::Link>(firstItem << simd::kLinkShift);
            }
            if (makesLeaves) copyObjects(task * kBuildGrain, std::min(items, (task + 1) * kBuildGrain));
            bound(starts[task], endOfOwn(task));
        });
        for (std::size_t task = 0; task < tasks; ++task) bound(endOfOwn(task), starts[task + 1]);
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
    simd::Likeness alike_;
};

}  // namespace

Status buildOctree(OctreeState& state, const OctreeObjects& objects) { return Builder(state, objects).run(); }

}  // namespace throng::detail
