#include "simd/collision/cast.hpp"

#include "core/level/level_state.hpp"

namespace throng {
namespace detail {
namespace {

constexpr float kLargestCastShape = 1e5F;
constexpr std::size_t kCastGrain = 64;

Status validate(const Cast& cast) {
    THRONG_TRY(checkPosition(cast.origin, "the origin"));
    if (!isWithin(cast.direction, 1e12F) || cast.direction == Vec3{})
        return invalid("the direction is ", cast.direction, "; it must be finite and not zero");
    THRONG_TRY(checkRange("length", cast.length, 0, std::numeric_limits<float>::infinity()));
    THRONG_TRY(checkRange("radius", cast.radius, 0, kLargestCastShape));
    return cast.halfHeight == 0 ? Status()
                                : checkRange("halfHeight", cast.halfHeight, cast.radius, kLargestCastShape);
}

}  // namespace

Status validate(Strided<const Cast> casts, std::size_t hits) {
    if (hits != casts.size())
        return invalid("there are ", hits, " hits to fill for ", casts.size(), " casts");
    for (std::size_t i = 0; i < casts.size(); ++i) {
        if (const Status fault = validate(casts[i]); !fault)
            return invalid("cast ", i, ": ", fault.message());
    }
    return {};
}

CastHit LevelState::cast(const simd::LevelView& view, const Cast& cast) const {
    const Vec3d direction = widened(cast.direction) * (1 / length(widened(cast.direction)));
    const simd::LevelCast query = {{cast.origin.x, cast.origin.y, cast.origin.z},
                                   {direction.x, direction.y, direction.z},
                                   cast.length,
                                   cast.radius,
                                   std::max(cast.halfHeight - cast.radius, 0.0F),
                                   cast.layers};
    const simd::LevelHit hit = simd::castKernels(context_.target).cast(view, query);
    if (hit.piece == nullptr) return {};
    const Placement placement = placementOf(hit.piece->tag);
    return {.distance = hit.distance,
            .normal = {hit.normal[0], hit.normal[1], hit.normal[2]},
            .placement = placement,
            .surface = surfaceOf(placement)};
}

}  // namespace detail

Status Level::cast(Strided<const Cast> casts, Strided<CastHit> hits) const {
    return guarded([&]() -> Status {
        THRONG_TRY(detail::validate(casts, hits.size()));
        const simd::LevelView view = state_->view();
        state_->context().forEachRange(casts.size(), detail::kCastGrain,
                                       [&](std::size_t begin, std::size_t end) {
                                           for (std::size_t i = begin; i < end; ++i)
                                               hits.set(i, state_->cast(view, casts[i]));
                                       });
        return {};
    });
}

}  // namespace throng
