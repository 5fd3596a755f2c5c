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
    std::size_t meanHits = 0;  ///< of the last batch, which the next is taken to be like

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

/// task(writer, begin, end) writes the lists of a range of queries.
template <class Task>
void fillLists(const OctreeState& tree, Owned<HitListsState>& owned, std::size_t queries,
               const std::uint32_t* rows, const Task& task) {
    const Context& context = tree.context;
    if (!owned) owned = makeOwned<HitListsState>(context.allocator, context.allocator);
    HitListsState& hits = *owned;
    hits.lists.clear();
    reserveFor(hits.lists, queries);
    if (tree.size == 0) return hits.lists.assign(queries, {0, 0});
    // A few queries that each find hundreds are worth many tasks.
    constexpr std::size_t kHitsATask = 512;
    const std::size_t grain =
        std::min(queryGrain(queries), std::max(kHitsATask / (hits.meanHits + 1), queries / 64) + 1);
    while (true) {
        hits.lists.resize(queries);
        std::atomic<std::size_t> claimed = 0;
        context.forEachRange(queries, grain, [&](std::size_t begin, std::size_t end) {
            ListWriter writer(hits, claimed, rows, context.target);
            task(writer, begin, end);
        });
        hits.meanHits = claimed / std::max<std::size_t>(queries, 1);
        if (claimed <= hits.pool.size()) return;
        hits.lists.clear();
        hits.pool.clear();
        hits.pool.resize(claimed + claimed / 4);
    }
}

/// A task for fillLists() in which each query searches by itself.
template <class Search>
auto eachAlone(Search search) {
    return
        [search](ListWriter& writer, std::size_t begin, std::size_t end) { writer.run(begin, end, search); };
}

/// A task for fillLists() whose queries are the balls that ballAt(query) returns.
template <class BallAt>
auto inBalls(const OctreeState& tree, BallAt ballAt) {
    return [&tree, ballAt](ListWriter& writer, std::size_t begin, std::size_t end) {
        simd::Ball balls[kMaxQueryGrain];
        for (std::size_t query = begin; query < end; ++query) balls[query - begin] = ballAt(query);
        simd::BallCache cache;
        cache.served = cache.planned = balls;
        cache.sideInRadii = simd::kLeastSideInRadii;
        const auto inBall = simd::overlapKernels(tree.context.target).inBall;
        writer.run(begin, end, [&](std::size_t query, std::uint32_t* ids, int room) {
            return inBall(tree.tree, balls + (query - begin), balls + (end - begin), cache, ids, room);
        });
    };
}

template <class Shape, class Task>
Status findInShapes(const OctreeState& tree, std::string_view noun, Strided<const Shape> shapes,
                    Owned<HitListsState>& hits, const QueryFilter& filter, const Task& task) {
    return guarded([&]() -> Status {
        THRONG_TRY(checkFilter(filter, shapes.size()));
        THRONG_TRY(checkEach(noun, shapes));
        fillLists(tree, hits, shapes.size(), nullptr, task);
        return {};
    });
}

void findPartners(const OctreeState& state, float distance, std::uint32_t mask, Owned<HitListsState>& hits) {
    const simd::ObjectColumns& objects = state.tree.objects;
    const auto ballAt = [&](std::size_t place) -> simd::Ball {
        const std::uint32_t nextId = objects.id[place] + 1;
        const bool asks = (objects.groups[place] & mask) != 0 && nextId != 0;
        return {{objects.position[0][place], objects.position[1][place], objects.position[2][place]},
                distance,
                {asks ? mask : 0, 0, nextId}};
    };
    const auto aroundExtent = [&](std::size_t place, std::uint32_t* ids, int room) {
        const simd::Ball ball = ballAt(place);
        simd::RoundedBox shape = {{}, distance + objects.radius[place]};
        for (int axis = 0; axis < 3; ++axis) {
            shape.core.min[axis] = ball.center[axis] - objects.halfSize[axis][place];
            shape.core.max[axis] = ball.center[axis] + objects.halfSize[axis][place];
        }
        return simd::overlapKernels(state.context.target).inBox(state.tree, shape, ball.filter, ids, room);
    };
    const std::uint32_t* rows = state.storage.order;
    if (objects.radius == nullptr) return fillLists(state, hits, state.size, rows, inBalls(state, ballAt));
    fillLists(state, hits, state.size, rows, eachAlone(aroundExtent));
}

}  // namespace
}  // namespace detail

std::size_t HitLists::size() const { return state_ ? state_->lists.size() : 0; }

std::span<const std::uint32_t> HitLists::operator[](std::size_t query) const {
    return {state_->pool.data() + state_->lists[query].first, state_->lists[query].count};
}

Status Octree::findInSpheres(Strided<const Sphere> spheres, HitLists& hits, const QueryFilter& filter) const {
    const auto ballAt = [&](std::size_t query) {
        const Sphere sphere = spheres[query];
        return detail::ballOf(sphere.center, sphere.radius, detail::filterOf(filter, query));
    };
    return detail::findInShapes(*state_, "sphere", spheres, hits.state_, filter,
                                detail::inBalls(*state_, ballAt));
}

Status Octree::findInBoxes(Strided<const Bounds> boxes, HitLists& hits, const QueryFilter& filter) const {
    const auto inBox = simd::overlapKernels(state_->context.target).inBox;
    const auto search = [&](std::size_t query, std::uint32_t* ids, int room) {
        return inBox(state_->tree, {detail::toKernel(boxes[query]), 0}, detail::filterOf(filter, query), ids,
                     room);
    };
    return detail::findInShapes(*state_, "box", boxes, hits.state_, filter, detail::eachAlone(search));
}

Status Octree::findInCones(Strided<const Cone> cones, HitLists& hits, const QueryFilter& filter) const {
    const auto inSector = simd::overlapKernels(state_->context.target).inSector;
    const auto search = [&](std::size_t query, std::uint32_t* ids, int room) {
        const Cone cone = cones[query];
        const Vec3 axis = detail::unit(cone.direction);
        const simd::Sector sector = {
            {cone.apex.x, cone.apex.y, cone.apex.z}, {axis.x, axis.y, axis.z}, cone.range, cone.halfAngle};
        return inSector(state_->tree, sector, detail::filterOf(filter, query), ids, room);
    };
    return detail::findInShapes(*state_, "cone", cones, hits.state_, filter, detail::eachAlone(search));
}

Status Octree::findPairs(float distance, HitLists& hits, std::uint32_t mask) const {
    return guarded([&]() -> Status {
        THRONG_TRY(checkRange("the distance", distance, 0, kMaxSpatialCoordinate));
        detail::findPartners(*state_, distance, mask, hits.state_);
        return {};
    });
}

}  // namespace throng
