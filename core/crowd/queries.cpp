// Places relative to the origin, and casts against the crowd and the level together.
#include "core/crowd/crowd_state.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

simd::Origin CrowdState::kernelOrigin() const { return toKernelPoint(origin); }

Vec3 CrowdState::centerOf(const ConstLane& lane, Vec3d relativeTo) {
    if (lane.isTurned()) return narrowed(capsuleCenter(lane) - relativeTo);
    const AnchoredPosition split(relativeTo);
    Vec3 offset = lane.get(lane.motion.feet) - split.offsetPart();
    offset.z += lane.motion.halfHeight[lane.index];
    return (lane.get(lane.motion.anchor) - split.anchorPart()) + offset;
}

Character CrowdState::characterInOctree(std::uint32_t id) const {
    if (id >= characters.handles().indexLimit() || characters.record(id).bornAfterBuild == octreeBuilds)
        return {};
    return characters.handles().at(id);
}

Status CrowdState::cast(Strided<const Cast> casts, Strided<CastHit> hits) const {
    constexpr std::size_t kGrain = 64;
    THRONG_TRY(validate(casts, hits.size()));
    const simd::LevelView view = levelState().view();
    const auto castOne = [&](const Cast& one) {
        const CastHit onLevel = levelState().cast(view, one);
        const Ray ray = {narrowed(one.origin - origin), one.direction,
                         std::min(one.length, static_cast<float>(onLevel.distance)),
                         Extent::capsule(one.radius, std::max(one.halfHeight, one.radius))};
        const RayHit hit = OctreeAccess::cast(
            octree, ray, {one.groups, one.ignored.index, characters.handles().isLive(one.ignored) ? 1U : 0U});
        if (hit.distance >= onLevel.distance) return onLevel;
        const Character met = characterInOctree(hit.id);
        if (!hasGravity() || !met || !characters.lane(met.index).isTurned())
            return CastHit{.distance = hit.distance, .normal = hit.normal, .character = met};
        const CastHit exact = castAmongTurned(one, ray.length);
        return exact.distance < onLevel.distance ? exact : onLevel;
    };
    context.forEachRange(casts.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) hits.set(i, castOne(casts[i]));
    });
    return {};
}

}  // namespace throng::detail
