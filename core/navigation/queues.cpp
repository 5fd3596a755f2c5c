// How a crowd with one goal queues at a door or a gate, and comes to rest outside a full room.
#include "core/navigation/guide.hpp"

namespace throng::detail::nav {
namespace {

/// Doors are heeded from as far as the widest is wide.
constexpr float kDoorRange = kWidestDoor;
/// A gate is wider than a door. It is heeded from as far as the widest is wide too, in cm.
constexpr float kGateRange = 1200;
/// A door that is nearer the goal than this is part of where the crowd gathers.
constexpr float kLeastWayPastDoor = 800;

constexpr std::size_t kMostJambs = 24, kMostGateJambs = 96;

/// A corner of the mesh, seen from a navigator.
struct Jamb {
    Point at, room;
};

std::size_t findJambs(const TiledMesh& mesh, Vec3d from, float range, std::span<Jamb> jambs) {
    std::size_t count = 0;
    mesh.layout().forEachTile(Rect::around(from, range), [&](std::int32_t tile) {
        for (const Node& node : mesh.tile(tile).nodes) {
            if (node.kind != NodeKind::Corner || count == jambs.size()) continue;
            const Vec3d position = mesh.positionOf(tile, node);
            const Point at = flatOffset(from, position);
            if (dot(at, at) < range * range && std::abs(position.z - from.z) < mesh.settings().storey)
                jambs[count++] = {at, node.room};
        }
    });
    return count;
}

/// Whether a way leads between two jambs, with the first on its right.
bool leadsBetween(Point right, Point left, Vec3d from, std::span<const Waypoint> way) {
    const Point span = left - right;
    const float slack = 5 * span.length();
    Point last = {0, 0};
    for (const Waypoint& point : way) {
        const Point next = flatOffset(from, point.position);
        const float before = cross(span, last - right), after = cross(span, next - right);
        if (after > 0) {
            const float along = dot(last + (next - last) * (before / (before - after)) - right, span);
            return along > -slack && along < dot(span, span) + slack;
        }
        if (point.link != kNoLink) break;
        last = next;
    }
    return false;
}

/// Seen from a navigator.
struct Doorway {
    Point right, span;
};

/// The narrowest that the way leads through, with both jambs in range. `room` is scratch.
std::optional<Doorway> findDoorway(const TiledMesh& mesh, Vec3d from, std::span<const Waypoint> way,
                                   float range, std::span<Jamb> room) {
    const std::span<const Jamb> jambs = room.first(findJambs(mesh, from, range, room));
    std::optional<Doorway> found;
    float narrowest = range * range;
    for (const Jamb& a : jambs) {
        for (const Jamb& b : jambs) {
            const Point across = b.at - a.at;
            if (dot(across, across) >= narrowest || cross(across, a.at) <= 0 || dot(a.room, across) <= 0)
                continue;
            const bool faceEachOther = dot(a.room, across) > 0.5F * a.room.length() * across.length() &&
                                       dot(b.room, across) < -0.5F * b.room.length() * across.length();
            if (!faceEachOther || !leadsBetween(a.at, b.at, from, way)) continue;
            found = {a.at, across};
            narrowest = dot(across, across);
        }
    }
    return found;
}

}  // namespace

bool Guide::isJamb(Vec3d corner) const {
    std::array<Jamb, kMostJambs> room;
    return std::ranges::any_of(
        std::span(room).first(findJambs(terrain_.mesh, corner, kDoorRange, room)), [](const Jamb& other) {
            return dot(other.room, other.at) < -0.5F * other.room.length() * other.at.length();
        });
}

bool Guide::queues() const {
    constexpr std::uint32_t kLeastQueue = 8;
    return goal_.followers >= kLeastQueue && hasBody();
}

bool Guide::gather(Plan plan, bool seesEnd) {
    constexpr float kTurnSeconds = 2;
    // One who is shoved this far from where it rests sets off again, in cm.
    constexpr double kFarthestShove = 300;
    const double gathering =
        2 * Congestion::kCellSize + 2 * tuning_.radius * std::sqrt(static_cast<float>(goal_.followers));
    if (!queues() || plan.cost > 2 * gathering) return false;
    // Resting and the straight line count as other ways, so that neither passes for progress.
    const std::uint32_t resting = plan.version ^ (1U << 30);
    plan.version ^= 1U << 31;
    const auto rest = [&] {
        aimAt(feet_, true, 0, resting);
        planAgainIn(kPlanSeconds);
        return true;
    };
    if (navigator_.planVersion == resting && costLeft() < kFarthestShove) return rest();
    if (seesEnd || plan.cost > gathering) return false;

    if (!lane_.has(simd::kKeptOut)) {
        const bool isInJam =
            !all_.congestionLevels_.empty() && all_.congestionLevels_[Congestion::cellOf(feet_)] > 0;
        if (isInJam || lane_.pursuit.stalled[lane_.index] < kTurnSeconds / 2) return false;
        if (plan.arrives && !plan.target->character && lane_.has(simd::kHasReached)) return rest();
        // Only one who heads for the goal itself can settle beside those who have, so it tries that by turns.
        if (static_cast<int>(all_.turns_.clock / kTurnSeconds) % 2 != 0) return false;
    }
    headForEnd(plan);
    return true;
}

bool Guide::headThroughDoor(const Plan& plan) {
    // Shortest ways all meet at the inner jamb, so those who queue head for the middle instead.
    constexpr float kQueuingPace = 0.97F;
    if (plan.cost < kLeastWayPastDoor || lane_.has(simd::kSettled) || !queues()) return false;
    const CharacterDef& def = crowd_.defOf(lane_);
    const double speed = length(widened(lane_.get(lane_.motion.velocity)));
    if (!def.avoids || !def.avoidsLedges || speed > kQueuingPace * topSpeed()) return false;

    const TiledMesh& mesh = terrain_.mesh;
    std::array<Jamb, kMostGateJambs> room;
    std::optional<Doorway> doorway =
        findDoorway(mesh, spot_.position, plan.way, kDoorRange, std::span(room).first(kMostJambs));
    // A crowd keeps its lanes through a gate until it jams. Then they would cross, and meet as counterflow.
    constexpr float kJammedPace = 0.8F;
    const bool isGate = !doorway && speed < kJammedPace * topSpeed();
    if (isGate) doorway = findDoorway(mesh, spot_.position, plan.way, kGateRange, room);
    if (!doorway || doorway->span.length() < (isGate ? kWidestDoor : 2 * tuning_.radius)) return false;

    // They all aim at one point past a door, in sight or not, as avoidance follows a wall to its door. The
    // point is a little to the left, since a jam drifts to the right. These are shares of the width.
    constexpr float kPastDoor = 1.1F, kToLeft = 0.35F, kPastGate = 2;
    const auto [right, span] = *doorway;
    const Point sill = right + span * 0.5F, onward = {-span.y, span.x};
    const Point past = isGate ? sill + onward * kPastGate : sill + span * kToLeft + onward * kPastDoor;
    const Walk toSill = mesh.walk(spot_, movedBy(spot_.position, sill));
    if (!toSill.reachesEnd || sill.length() < tuning_.radius) return false;
    Vec3d aim = mesh.walk(toSill.end, movedBy(spot_.position, past)).end.position;
    // From as far off as a gate is heeded, a wall may lead into a recess instead.
    if (isGate && mesh.straightCost(spot_, aim) == kNoWay) aim = toSill.end.position;
    const auto distance = static_cast<float>(groundDistance(feet_, aim));
    aimAt(aim, false, std::max(plan.cost - distance, kLeastBeyond), plan.version);
    planAgainAt(sill.length(), plan.cost);
    return true;
}

}  // namespace throng::detail::nav
