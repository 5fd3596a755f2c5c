#include "core/spatial/octree_state.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"

namespace throng {
namespace {

static_assert(kMaxNearest == simd::kMostNearest);

constexpr std::size_t kLeavesPerTask = 64;

Status checkNearest(const NearestDef& def, const NearestBuffers& results, std::size_t queries) {
    THRONG_TRY(checkRange("the number of nearest objects", def.count, 1, kMaxNearest));
    THRONG_TRY(
        checkRange("the greatest distance", def.maxDistance, 0, std::numeric_limits<float>::infinity()));
    THRONG_TRY(detail::checkSize("counts to fill", results.found.size(), queries));
    THRONG_TRY(detail::checkSize("ids to fill", results.ids.size(), queries * def.count));
    return detail::checkSize("distances to fill", results.distances.size(), queries * def.count, true);
}

/// The job whose first row is query `first`.
simd::NearestJob jobOf(const NearestDef& def, const NearestBuffers& results, std::size_t first) {
    return {def.count, def.maxDistance, &results.ids[first * def.count],
            results.distances.empty() ? nullptr : &results.distances[first * def.count],
            &results.found[first]};
}

}  // namespace

Status Octree::findNearest(const Positions& points, const NearestDef& def, const NearestBuffers& results,
                           const QueryFilter& filter) const {
    return guarded([&]() -> Status {
        THRONG_TRY(detail::checkAxesAgree(points));
        THRONG_TRY(checkNearest(def, results, points.size()));
        THRONG_TRY(detail::checkFilter(filter, points.size()));
        THRONG_TRY(detail::checkEach("point", points));
        if (size() == 0) {
            std::ranges::fill(results.found, 0);
            return {};
        }
        const detail::Context& context = state_->context;
        context.forEachRange(
            points.size(), detail::queryGrain(points.size()), [&](std::size_t begin, std::size_t end) {
                simd::Ball balls[detail::kMaxQueryGrain];
                for (std::size_t query = begin; query < end; ++query)
                    balls[query - begin] = detail::ballOf(points[query], 0, detail::filterOf(filter, query));
                simd::nearestKernels(context.target)
                    .toPoints(state_->tree, jobOf(def, results, begin), balls, static_cast<int>(end - begin));
            });
        return {};
    });
}

Status Octree::findNeighbors(const NearestDef& def, const NearestBuffers& results,
                             Strided<const std::uint32_t> masks) const {
    return guarded([&]() -> Status {
        THRONG_TRY(checkNearest(def, results, size()));
        THRONG_TRY(detail::checkFilter({masks}, size()));
        if (masks.empty()) masks = Strided<const std::uint32_t>::repeat(kAllGroups, size());
        const simd::RowMasks rowMasks = {reinterpret_cast<const unsigned char*>(masks.first()),
                                         masks.strideBytes()};
        const detail::Context& context = state_->context;
        context.forEachRange(state_->tree.leafCount, kLeavesPerTask, [&](std::size_t begin, std::size_t end) {
            simd::nearestKernels(context.target)
                .toEachOther(state_->tree, jobOf(def, results, 0), order().data(), rowMasks,
                             static_cast<int>(begin), static_cast<int>(end));
        });
        return {};
    });
}

}  // namespace throng
