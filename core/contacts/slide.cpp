// One character's move against the solid characters around it, which stand still.
#include "core/contacts/contacts.hpp"
#include "core/contacts/queries.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/tree_walk.hpp"

namespace throng::detail {
namespace {

/// How far another may have been moved since the octree saw it, and still be found. In cm.
constexpr double kUnseenMove = 64;
constexpr int kMostLegs = 4;

struct SlideHit {
    double share = kHuge;  ///< of the leg
    Vec3d normal;          ///< away from the other
    Character other;
};

/// When a point that starts outside a sphere about zero enters it; kHuge for never.
double entryInto(double radius, Vec3d start, Vec3d way) {
    const double closing = -dot(start, way);
    const double square = closing * closing - dot(way, way) * (dot(start, start) - radius * radius);
    return closing > 0 && square > 0 ? std::max((closing - std::sqrt(square)) / dot(way, way), 0.0) : kHuge;
}

/// Its moves and normals are in the character's frame.
class Slide {
public:
    Slide(const CrowdState& crowd, std::uint32_t id, Vec3d center)
        : crowd_(crowd),
          tree_(OctreeAccess::view(crowd.octree)),
          id_(id),
          def_(crowd.defOf(crowd.characters.lane(id))),
          frame_(crowd.characters.lane(id).frame()),
          start_(center) {}

    /// A level move stays level.
    [[nodiscard]] SlidMove run(Vec3 move) const {
        SlidMove result = {.move = move};
        const bool isLevel = move.z == 0;
        Vec3d gone, leg = widened(move), wanted = leg, lastNormal;
        for (int legs = 0; def_.solid && legs < kMostLegs; ++legs) {
            SlideHit hit = firstHit(gone, leg);
            gone = gone + leg * std::min(hit.share, 1.0);
            if (hit.share > 1) break;
            if (legs == 0) result = {.normal = narrowed(hit.normal), .character = hit.other};
            if (isLevel)
                hit.normal =
                    Vec3d{hit.normal.x, hit.normal.y, 0} * (1 / length({hit.normal.x, hit.normal.y, 0}));
            wanted = wanted * (1 - hit.share);
            leg = wanted - hit.normal * dot(wanted, hit.normal);
            if (dot(leg, lastNormal) < 0) {
                const Vec3d crease = cross(hit.normal, lastNormal);
                leg = crease * (dot(wanted, crease) / std::max(dot(crease, crease), 1e-8));
            }
            lastNormal = hit.normal;
        }
        if (result.character) result.move = narrowed(gone);
        return result;
    }

private:
    [[nodiscard]] SlideHit firstHit(Vec3d gone, Vec3d leg) const {
        const Vec3d from = start_ + frame_.toWorld(gone);
        const double across = frame_.isTurned() ? def_.halfHeight : def_.radius;
        const Vec3d reach = Vec3d{across, across, def_.halfHeight} + Vec3d{1, 1, 1} * kUnseenMove;
        Boundsd path = {from, from};
        include(path, from + frame_.toWorld(leg));
        const Bounds box = {narrowed(path.min - reach - crowd_.origin),
                            narrowed(path.max + reach - crowd_.origin)};
        SlideHit first;
        forEachLeafIn(tree_.nodes, tree_.root, tree_.height, box, [&](int leaf) {
            const PlaceRun run(tree_.nodes.children[leaf]);
            for (int place = run.first; place < run.end; ++place) {
                if (!isInBox(place, box)) continue;
                const SlideHit hit = hitOn(tree_.objects.id[place], from, leg);
                if (std::pair(hit.share, hit.other.index) < std::pair(first.share, first.other.index))
                    first = hit;
            }
        });
        return first;
    }

    [[nodiscard]] bool isInBox(int place, const Bounds& box) const {
        const simd::ObjectColumns& objects = tree_.objects;
        bool isIn = true;
        for (int axis = 0; axis < 3; ++axis) {
            const float half = objects.halfSize[axis][place] + objects.radius[place];
            isIn &= objects.position[axis][place] + half >= box.min[axis] &&
                    objects.position[axis][place] - half <= box.max[axis];
        }
        return isIn;
    }

    [[nodiscard]] SlideHit hitOn(std::uint32_t otherId, Vec3d from, Vec3d leg) const {
        const Character other = crowd_.characterInOctree(otherId);
        if (!other || otherId == id_ || crowd_.characters.isAsleep(otherId)) return {};
        const ConstLane lane = crowd_.characters.lane(otherId);
        const CharacterDef& otherDef = crowd_.defOf(lane);
        if (!areSolidToEachOther(def_, otherDef) || !areAligned(crowd_.characters.lane(id_), lane)) return {};

        // A point against one capsule of both their sizes.
        const double radius = double{def_.radius} + otherDef.radius;
        const double halfAxis = double{def_.halfHeight} + otherDef.halfHeight - radius;
        const Vec3d start = frame_.toFrame(from - capsuleCenter(lane));
        const auto outward = [&](double share) {
            const Vec3d at = start + leg * share;
            return Vec3d{at.x, at.y, at.z - std::clamp(at.z, -halfAxis, halfAxis)};
        };
        const double gap = length(outward(0)) - radius;
        // One that it is inside does not hold it.
        if (gap < -simd::kPartingOverlap * std::min(def_.radius, otherDef.radius)) return {};
        double share = entryInto(radius, {start.x, start.y, 0}, {leg.x, leg.y, 0});
        if (share > 1 || std::abs(start.z + leg.z * share) > halfAxis) share = kHuge;
        for (const double end : {-halfAxis, halfAxis})
            share = std::min(share, entryInto(radius, start - Vec3d{0, 0, end}, leg));
        if (share > 1) return {};
        const Vec3d normal = outward(share) * (1 / length(outward(share)));
        constexpr double kGrazing = 1e-6;
        return dot(normal, leg) < -kGrazing * length(leg) ? SlideHit{share, normal, other} : SlideHit();
    }

    const CrowdState& crowd_;
    simd::Tree tree_;
    std::uint32_t id_;
    const CharacterDef& def_;
    Frame frame_;
    Vec3d start_;
};

}  // namespace

Status slideMoves(const CrowdState& crowd, std::span<const Character> characters, Strided<const Vec3> moves,
                  Strided<SlidMove> results) {
    constexpr std::size_t kGrain = 64;
    THRONG_TRY(crowd.checkLive(characters));
    THRONG_TRY(checkOneEach("moves", moves.size(), characters.size(), false));
    THRONG_TRY(checkOneEach("results", results.size(), characters.size(), false));
    THRONG_TRY(checkVectors("move", moves, kMaxSpeed));
    crowd.context.forEachRange(characters.size(), kGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const std::uint32_t id = characters[i].index;
            const ConstLane lane = crowd.characters.lane(id);
            SlidMove slid = Slide(crowd, id, capsuleCenter(lane)).run(lane.toFrame(moves[i]));
            slid.move = slid.character ? lane.toWorld(slid.move) : moves[i];
            slid.normal = lane.toWorld(slid.normal);
            results.set(i, slid);
        }
    });
    return {};
}

void blockMoveAlone(const CrowdState& crowd, const Lane& lane, std::uint32_t id, const simd::MoveArgs& move) {
    if (!crowd.defOf(lane).solid || move.seconds <= 0) return;
    const StandardFloatMode floatMode;
    const Vec3 moved = lane.get(lane.motion.moved);
    // A walker's height is the floor's to choose.
    const Vec3 free = {moved.x, moved.y, lane.onGround() ? 0 : moved.z};
    const SlidMove slid = Slide(crowd, id, capsuleCenter(lane) - lane.toWorld(widened(free))).run(free);
    if (!slid.character) return;
    const float by[] = {slid.move.x - free.x, slid.move.y - free.y, slid.move.z - free.z};
    crowd.kernels.shiftOne(move, lane.motion, lane.index, by);
    slowForChangedMove(lane, lane.get(lane.motion.moved) - moved, move.seconds, false);
}

}  // namespace throng::detail
