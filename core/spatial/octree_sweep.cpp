#include "core/spatial/octree_access.hpp"
#include "core/spatial/positions.hpp"
#include "core/spatial/query_checks.hpp"

namespace throng {
namespace {

simd::Sweep sweepOf(const Ray& ray) {
    const Vec3 direction = detail::unit(ray.direction);
    const Vec3 half = ray.extent.halfSize;
    return {{ray.origin.x, ray.origin.y, ray.origin.z},
            {direction.x, direction.y, direction.z},
            ray.length,
            {half.x, half.y, half.z},
            ray.extent.radius};
}

/// Points from the box at the heart of both shapes toward the sweep; where that has no length, it is the
/// normal of the nearest face.
Vec3 normalAt(const simd::ObjectColumns& objects, const simd::Sweep& sweep, simd::SweepHit hit) {
    const bool withExtents = objects.radius != nullptr;
    Vec3d offset;
    Vec3d outside;
    Vec3d away;
    int face = 0;
    for (int axis = 0; axis < 3; ++axis) {
        offset[axis] = double{sweep.origin[axis]} - objects.position[axis][hit.place] +
                       double{sweep.direction[axis]} * hit.distance;
        outside[axis] = std::abs(offset[axis]) - sweep.halfSize[axis] -
                        (withExtents ? objects.halfSize[axis][hit.place] : 0);
        away[axis] = outside[axis] > 0 ? std::copysign(outside[axis], offset[axis]) : 0;
        if (outside[axis] > outside[face]) face = axis;
    }
    const bool rounded = sweep.radius > 0 || (withExtents && objects.radius[hit.place] > 0);
    if (rounded && away != Vec3d{}) return detail::unit(away);
    // A face of no thickness has two sides, and rounding cannot say which was hit; the direction can.
    const bool arrived = hit.distance > 0 && sweep.direction[face] != 0;
    Vec3 normal;
    normal[face] = (arrived ? sweep.direction[face] > 0 : offset[face] < 0) ? -1 : 1;
    return normal;
}

}  // namespace

RayHit detail::OctreeAccess::cast(const Octree& octree, const Ray& ray, simd::Filter filter) {
    if (octree.size() == 0) return {};
    const simd::Tree& tree = octree.state_->tree;
    const simd::Sweep sweep = sweepOf(ray);
    const simd::SweepHit hit =
        simd::sweepKernels(octree.state_->context.target).firstHit(tree, sweep, filter);
    if (hit.place < 0) return {};
    return {hit.distance + 0.0F, tree.objects.id[hit.place], normalAt(tree.objects, sweep, hit)};
}

Status Octree::cast(Strided<const Ray> rays, Strided<RayHit> hits, const QueryFilter& filter) const {
    return guarded([&]() -> Status {
        THRONG_TRY(detail::checkSize("hits to fill", hits.size(), rays.size()));
        THRONG_TRY(detail::checkFilter(filter, rays.size()));
        THRONG_TRY(detail::checkEach("ray", rays));
        state_->context.forEachRange(
            rays.size(), detail::queryGrain(rays.size()), [&](std::size_t begin, std::size_t end) {
                for (std::size_t query = begin; query < end; ++query)
                    hits.set(query,
                             detail::OctreeAccess::cast(*this, rays[query], detail::filterOf(filter, query)));
            });
        return {};
    });
}

}  // namespace throng
