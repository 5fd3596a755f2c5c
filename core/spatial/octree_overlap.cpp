// The queries that return lists of any length.
//
// Tasks may not allocate, so they claim space in one pool as they go. If the pool runs out they carry on
// counting, and the batch is run again in a pool of the right size.
#include <atomic>

#include "core/spatial/id_sort.hpp"
#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"

namespace throng {
namespace detail {

struct HitListsState {
    struct List {
        std::size_t first, count;
    };
    Array<List> lists;
    Array<std::uint32_t> pool;

    explicit HitListsState(Allocator& allocator) : lists(allocator), pool(allocator) {}
};

namespace {

/// One task's lists on their way to the pool, gathered so that threads seldom meet at its cursor.
class ListWriter {
public:
    /// `rows` maps a query to its list; null for the same index.
    ListWriter(HitListsState& hits, std::atomic<std::size_t>& claimed, const std::uint32_t* rows,
               simd::Target target)
        : hits_(hits), claimed_(claimed), rows_(rows), kernels_(simd::overlapKernels(target)) {}

    /// search(query, ids, room) is an overlap kernel.
    template <class Search>
    void run(std::size_t begin, std::size_t end, const Search& search) {
        firstStaged_ = begin;
        for (std::size_t query = begin; query < end; ++query) {
            if (used_ > kStage / 2) flush(query);
            std::uint32_t* ids = stage_ + used_;
            const int room = kStage / 4;
            const int count = search(query, ids, room);
            if (count > room) {
                flush(query);
                ++firstStaged_;
                writeLong(query, count, search);
                continue;
            }
            if (count <= simd::kMostRankedIds) {
                kernels_.sortFew(ids, count);
            } else {
                sortIds(ids, count, ids + count);
            }
            listOf(query) = {used_, static_cast<std::size_t>(count)};
            used_ += count;
        }
        flush(end);
    }

private:
    static constexpr std::size_t kStage = 8192;

    HitListsState::List& listOf(std::size_t query) {
        return hits_.lists[rows_ != nullptr ? rows_[query] : query];
    }

    void flush(std::size_t end) {
        const std::size_t first = claimed_.fetch_add(used_);
        if (first + used_ <= hits_.pool.size()) std::copy_n(stage_, used_, hits_.pool.data() + first);
        for (; firstStaged_ < end; ++firstStaged_) listOf(firstStaged_).first += first;
        used_ = 0;
    }

    /// Searches again, straight into the pool, with as much room again for the sort.
    template <class Search>
    void writeLong(std::size_t query, int count, const Search& search) {
        const auto length = static_cast<std::size_t>(count);
        const std::size_t first = claimed_.fetch_add(2 * length);
        if (first + 2 * length > hits_.pool.size()) return;
        std::uint32_t* ids = hits_.pool.data() + first;
        search(query, ids, count);
        sortIds(ids, length, ids + length);
        listOf(query) = {first, length};
    }

    HitListsState& hits_;
    std::atomic<std::size_t>& claimed_;
    const std::uint32_t* rows_;
    const simd::OverlapKernels& kernels_;
    std::size_t firstStaged_ = 0;
    std::size_t used_ = 0;
    std::uint32_t stage_[kStage];
};

template <class Search>
void fillLists(const OctreeState& tree, Owned<HitListsState>& owned, std::size_t queries,
               const std::uint32_t* rows, const Search& search) {
    const Context& context = tree.context;
    if (!owned) owned = makeOwned<HitListsState>(context.allocator, context.allocator);
    HitListsState& hits = *owned;
    hits.lists.clear();
    reserveFor(hits.lists, queries);
    if (tree.size == 0) return hits.lists.assign(queries, {0, 0});
    while (true) {
        hits.lists.resize(queries);
        std::atomic<std::size_t> claimed = 0;
        context.forEachRange(queries, queryGrain(queries), [&](std::size_t begin, std::size_t end) {
            ListWriter(hits, claimed, rows, context.target).run(begin, end, search);
        });
        if (claimed <= hits.pool.size()) return;
        hits.lists.clear();
        hits.pool.clear();
        hits.pool.resize(claimed + claimed / 4);
    }
}

/// search(kernels, shape, filter, ids, room) calls the kernel for that kind of shape.
template <class Shape, class Search>
Status findInShapes(const OctreeState& tree, std::string_view noun, Strided<const Shape> shapes,
                    Owned<HitListsState>& hits, const QueryFilter& filter, const Search& search) {
    return guarded([&]() -> Status {
        THRONG_TRY(checkFilter(filter, shapes.size()));
        THRONG_TRY(checkEach(noun, shapes));
        const simd::OverlapKernels& kernels = simd::overlapKernels(tree.context.target);
        fillLists(tree, hits, shapes.size(), nullptr, [&](std::size_t query, std::uint32_t* ids, int room) {
            return search(kernels, shapes[query], filterOf(filter, query), ids, room);
        });
        return {};
    });
}

int findPartners(const OctreeState& state, std::size_t place, float distance, std::uint32_t mask,
                 std::uint32_t* ids, int room) {
    const simd::ObjectColumns& objects = state.tree.objects;
    const simd::Filter greaterIds = {mask, 0, objects.id[place] + 1};
    if ((objects.groups[place] & mask) == 0 || greaterIds.skippedIds == 0) return 0;
    const bool isPoint = objects.radius == nullptr;
    simd::RoundedBox shape = {{}, isPoint ? distance : distance + objects.radius[place]};
    for (int axis = 0; axis < 3; ++axis) {
        const float half = isPoint ? 0 : objects.halfSize[axis][place];
        shape.core.min[axis] = objects.position[axis][place] - half;
        shape.core.max[axis] = objects.position[axis][place] + half;
    }
    const simd::OverlapKernels& kernels = simd::overlapKernels(state.context.target);
    return (isPoint ? kernels.inSphere : kernels.inBox)(state.tree, shape, greaterIds, ids, room);
}

}  // namespace
}  // namespace detail

std::size_t HitLists::size() const { return state_ ? state_->lists.size() : 0; }

std::span<const std::uint32_t> HitLists::operator[](std::size_t query) const {
    return {state_->pool.data() + state_->lists[query].first, state_->lists[query].count};
}

Status Octree::findInSpheres(Strided<const Sphere> spheres, HitLists& hits, const QueryFilter& filter) const {
    const auto search = [&](const simd::OverlapKernels& kernels, const Sphere& sphere, auto... rest) {
        return kernels.inSphere(state_->tree,
                                {detail::toKernel({sphere.center, sphere.center}), sphere.radius}, rest...);
    };
    return detail::findInShapes(*state_, "sphere", spheres, hits.state_, filter, search);
}

Status Octree::findInBoxes(Strided<const Bounds> boxes, HitLists& hits, const QueryFilter& filter) const {
    const auto search = [&](const simd::OverlapKernels& kernels, const Bounds& box, auto... rest) {
        return kernels.inBox(state_->tree, {detail::toKernel(box), 0}, rest...);
    };
    return detail::findInShapes(*state_, "box", boxes, hits.state_, filter, search);
}

Status Octree::findInCones(Strided<const Cone> cones, HitLists& hits, const QueryFilter& filter) const {
    const auto search = [&](const simd::OverlapKernels& kernels, const Cone& cone, auto... rest) {
        const Vec3 axis = detail::unit(cone.direction);
        const simd::Sector sector = {
            {cone.apex.x, cone.apex.y, cone.apex.z}, {axis.x, axis.y, axis.z}, cone.range, cone.halfAngle};
        return kernels.inSector(state_->tree, sector, rest...);
    };
    return detail::findInShapes(*state_, "cone", cones, hits.state_, filter, search);
}

Status Octree::findPairs(float distance, HitLists& hits, std::uint32_t mask) const {
    return detail::guarded([&]() -> Status {
        THRONG_TRY(detail::checkRange("the distance", distance, 0, kMaxSpatialCoordinate));
        detail::fillLists(*state_, hits.state_, size(), order().data(),
                          [&](std::size_t place, std::uint32_t* ids, int room) {
                              return detail::findPartners(*state_, place, distance, mask, ids, room);
                          });
        return {};
    });
}

}  // namespace throng
