// Casts against capsules that may point any way. The octree has only a rounded box around each.
#include "core/crowd/crowd_state.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/tree_walk.hpp"

namespace throng::detail {
namespace {

/// A segment about zero.
struct Spine {
    Vec3d axis;
    double half;
};

/// The shortest vector from one segment to another, whose centre is `apart` from its own.
Vec3d betweenSpines(const Spine& from, const Spine& to, Vec3d apart) {
    const double cosine = dot(from.axis, to.axis);
    const double alongFrom = dot(from.axis, apart), alongTo = dot(to.axis, apart);
    const double skew = 1 - cosine * cosine;
    double s =
        std::clamp(skew > 1e-9 ? (alongFrom - cosine * alongTo) / skew : alongFrom, -from.half, from.half);
    const double t = std::clamp(cosine * s - alongTo, -to.half, to.half);
    s = std::clamp(alongFrom + cosine * t, -from.half, from.half);
    return apart + to.axis * t - from.axis * s;
}

class TurnedCast {
public:
    TurnedCast(const CrowdState& crowd, const Cast& cast, double length)
        : crowd_(crowd),
          tree_(OctreeAccess::view(crowd.octree)),
          cast_(cast),
          start_(cast.origin - crowd.origin),
          way_(widened(cast.direction) * (1 / throng::length(widened(cast.direction)))),
          spine_{{0, 0, 1}, std::max(cast.halfHeight - cast.radius, 0.0F)},
          reach_(length) {
        visit(tree_.root, tree_.height);
    }

    CastHit hit;

private:
    [[nodiscard]] bool passesThrough(int node) const {
        Boundsd box;
        for (int axis = 0; axis < 3; ++axis) {
            const double margin = cast_.radius + spine_.axis[axis] * spine_.half + 0.01;
            box.min[axis] = tree_.nodes.min[axis][node] - margin;
            box.max[axis] = tree_.nodes.max[axis][node] + margin;
        }
        return meetsLine(box, start_, way_, 0, reach_);
    }

    void visit(simd::Link link, int height) {
        const PlaceRun run(link);
        for (int i = run.first; i < run.end; ++i) {
            if (height == 0) {
                meet(i);
            } else if (passesThrough(i)) {
                visit(tree_.nodes.children[i], height - 1);
            }
        }
    }

    /// The gap is a convex function of the distance, so Newton's method never steps past the hit.
    void meet(int place) {
        constexpr int kMostSteps = 32;
        constexpr double kTouching = 1e-3;
        const simd::ObjectColumns& objects = tree_.objects;
        const Character other = crowd_.characterInOctree(objects.id[place]);
        if (!other || other == cast_.ignored || (objects.groups[place] & cast_.groups) == 0) return;
        const auto vectorIn = [&](float* const* axes) {
            return Vec3d{axes[0][place], axes[1][place], axes[2][place]};
        };
        const Spine spine = {crowd_.characters.lane(other.index).up(), length(vectorIn(objects.halfSize))};
        double distance = 0;
        for (int step = 0; step < kMostSteps && distance <= reach_; ++step) {
            const Vec3d between =
                betweenSpines(spine, spine_, start_ + way_ * distance - vectorIn(objects.position));
            const double gap = length(between) - cast_.radius - objects.radius[place];
            const Vec3d normal = length(between) > 0 ? between * (1 / length(between)) : way_ * -1;
            if (gap <= kTouching) return note(distance, normal, other);
            if (dot(normal, way_) >= 0) return;
            distance -= gap / dot(normal, way_);
        }
    }

    void note(double distance, Vec3d normal, Character other) {
        if (hit.character && std::pair(distance, other.index) > std::pair(reach_, hit.character.index))
            return;
        reach_ = distance;
        hit = {.distance = static_cast<float>(distance), .normal = narrowed(normal), .character = other};
    }

    const CrowdState& crowd_;
    simd::Tree tree_;
    const Cast& cast_;
    Vec3d start_, way_;
    Spine spine_;
    double reach_;
};

}  // namespace

CastHit CrowdState::castAmongTurned(const Cast& cast, double length) const {
    return octree.size() > 0 && cast.groups != 0 ? TurnedCast(*this, cast, length).hit : CastHit();
}

}  // namespace throng::detail
