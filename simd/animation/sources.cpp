// The displacements that root motion sources ask for, a use to a lane.
#include "simd/animation/entry_points.hpp"
#include "simd/animation/sampling.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

using TypeLanes = SourceTypeOf<Float, Int>;

/// The curve of this kind's lanes alone.
THRONG_INLINE CurveOf<Int> shapeOf(const TypeLanes& type, SourceFlag kind, int axis = 0) {
    const CurveOf<Int>& curve = type.shapeCurve;
    return {curve.first + (curve.intervals + 2) * axis,
            select(hasFlag(type.flags, kind), curve.intervals, -1)};
}

/// Any level direction will do for a vertical vector.
THRONG_INLINE SinCos headingOf(const Float3& way) {
    const Float2 heading = normalized(horizontal(way));
    return {heading.y, select(lengthSquared(horizontal(way)) > 0.0F, heading.x, 1.0F)};
}

THRONG_INLINE Float3 displacementOf(const SourceArgs& args, const TypeLanes& type,
                                    const SourceUseOf<Float, Int>& use) {
    const Float3 vector = {use.x, use.y, use.z};
    const Float before = use.elapsed / type.duration;
    const Float after = min((use.elapsed + args.seconds) / type.duration, 1.0F);

    const Float seconds = select(hasFlag(type.flags, kActsForWholeSteps), args.seconds,
                                 min(type.duration - use.elapsed, args.seconds));
    const Float strength = sampleCurve(args.curves, type.timeCurve, before, 1.0F) * seconds;
    Float3 move = vector * strength;
    if (const Mask radial = hasFlag(type.flags, kRadialSource); any(radial)) {
        const Float distance = length(vector);
        const Float falloff =
            sampleCurve(args.curves, shapeOf(type, kRadialSource), distance / max(type.reach, kTiny), 1.0F);
        // A pull ends on the point, rather than shaking across it.
        const Float outward =
            max(select(distance <= type.reach, type.size * falloff * strength, 0.0F), -distance);
        move = select(radial, normalized(vector) * outward, move);
    }
    if (none(hasAny(type.flags, kMoveToSource | kJumpSource))) return move;

    const Float progress = sampleCurve(args.curves, type.timeCurve, after, after);
    const SinCos heading = headingOf(vector);
    const auto offset = [&](int axis) {
        return sampleCurve(args.curves, shapeOf(type, kMoveToSource, axis), progress, 0.0F);
    };
    const Float3 onPath = vector * progress + outOfFrame({offset(0), offset(1), offset(2)}, heading);
    move = select(hasFlag(type.flags, kMoveToSource), onPath - Float3{use.goneX, use.goneY, use.goneZ}, move);

    const Float earlier = sampleCurve(args.curves, type.timeCurve, before, before);
    const Float rise = 4.0F * type.size * (progress * (1.0F - progress) - earlier * (1.0F - earlier));
    return select(hasFlag(type.flags, kJumpSource),
                  outOfFrame({type.reach * (progress - earlier), 0.0F, rise}, heading), move);
}

}  // namespace

void evaluateSources(const SourceArgs& args, SourceUse* uses, int count) {
    for (int first = 0; first < count; first += kWidth) {
        // Lanes past the end repeat the last use, and so write the same to it.
        void* rows[kWidth];
        const void* types[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) {
            SourceUse* use = uses + min(first + lane, count - 1);
            rows[lane] = use;
            types[lane] = args.types + use->type;
        }
        auto use = loadRows<SourceUseOf<Float, Int>>(rows);
        const Float3 move = displacementOf(args, loadRows<TypeLanes>(types), use);
        use.x = move.x;
        use.y = move.y;
        use.z = move.z;
        storeRows(rows, use);
    }
}

}  // namespace throng::simd::THRONG_ISA
