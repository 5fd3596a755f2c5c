// How a crowd of bodies rounds a corner.
//
// Shortest ways all meet at the corner, where only one fits. So each keeps the place that it has across the
// corridor, and follows a curve at that distance until it is round.
#include "core/navigation/guide.hpp"

namespace throng::detail::nav {
namespace {

Point unitFrom(Vec3d from, Vec3d to) {
    const Point along = flatOffset(from, to);
    return along * (1 / std::max(along.length(), kSlop));
}

Point turned(Point direction, float side) { return Point{-direction.y, direction.x} * side; }

float roomToward(const TiledMesh& mesh, const Spot& from, Point direction, float most) {
    const Walk walk = mesh.walk(from, movedBy(from.position, direction * most));
    return walk.reachesEnd ? most : static_cast<float>(groundDistance(from.position, walk.end.position));
}

/// A turn of the way, as spokes from the inner wall that lanes cross.
struct Turn {
    /// The mesh rounds a corner off with several nodes, which lie within `size` of the first.
    Turn(const TiledMesh& mesh, const Spot& from, std::span<const Waypoint> way, float size) {
        std::size_t last = 0;
        while (last + 2 < way.size() && way[last + 1].link == kNoLink &&
               groundDistance(way[0].position, way[last + 1].position) < size)
            ++last;
        const auto next = std::find_if(way.begin() + static_cast<std::ptrdiff_t>(last) + 1, way.end() - 1,
                                       [](const Waypoint& point) { return point.bends; });
        const Point in = unitFrom(from.position, way[0].position);
        out = unitFrom(way[last].position, next->position);
        side = cross(in, way[0].room) > 0 ? 1 : -1;
        const auto add = [&](const Waypoint& hub, Point direction) {
            hubs[count] = mesh.layout().locate(hub.position);
            spokes[count] = direction;
            count += hubs[count] ? 1 : 0;
        };
        add(way[0], turned(in, side));
        if (dot(in, out) < 0.5F) add(way[last / 2], (in - out) * (1 / (in - out).length()));
        if (dot(in, out) < 0.9F) add(way[last], turned(out, side));
    }

    [[nodiscard]] float room(const TiledMesh& mesh, float most) const {
        for (std::size_t i = 0; i < count; ++i) most = roomToward(mesh, hubs[i], spokes[i], most);
        return most;
    }

    std::array<Spot, Bend::kMostPoints> hubs;
    std::array<Point, Bend::kMostPoints> spokes;
    std::size_t count = 0;
    Point out;
    float side;  ///< the sign of Bend::offset
};

/// The share of a corridor's width that lies on the side of the corner, if there is a wall there.
std::optional<float> placeInCorridor(const TiledMesh& mesh, const Spot& at, Point outward, float most,
                                     float& width) {
    const float inner = roomToward(mesh, at, outward * -1, most);
    if (inner == most) return std::nullopt;
    const float across = std::min(inner + roomToward(mesh, at, outward, most), most);
    width = std::min(width, across);
    return inner / std::max(across, kSlop);
}

/// Returns whether the lane is clear, and over no dearer ground than `dearest`.
bool layLane(const TiledMesh& mesh, Spot from, const Turn& turn, float offset, float dearest, Bend& bend) {
    for (std::size_t i = 0; i <= turn.count; ++i) {
        // The last leg shows that the lane leads on, and not up to the wall beside a door.
        const Vec3d to = i < turn.count ? movedBy(turn.hubs[i].position, turn.spokes[i] * offset)
                                        : movedBy(from.position, turn.out * (offset / 2));
        const Walk walk = mesh.walk(from, to);
        if (!walk.reachesEnd || walk.cost > dearest * groundDistance(from.position, to) + 1) return false;
        from = walk.end;
        if (i == turn.count) break;
        if (mesh.straightCost(turn.hubs[i], from.position) == kNoWay) return false;  // another storey
        bend.points[i] = narrowed(from.position - bend.corner);
    }
    bend.offset = offset * turn.side;
    bend.count = static_cast<std::uint8_t>(turn.count);
    return true;
}

}  // namespace

float Guide::crowdWidth(Vec3d corner) const {
    // Those with goals of their own are a crowd only where they hold each other up.
    const bool isCrowd = queues() || (all_.congestion_ && all_.congestion_->along(feet_, corner) > 0);
    const auto members = static_cast<float>(queues() ? goal_.followers : all_.count_);
    constexpr float kRadiiApart = 6;
    return isCrowd ? std::min(navigator_.spread, kRadiiApart * tuning_.radius * std::sqrt(members)) : 0;
}

bool Guide::keepLane(const Plan& plan, std::span<const Waypoint> way) {
    if (all_.bends_.empty() || !hasBody()) return false;
    Bend& bend = all_.bends_[id_];
    if (bend.count > 0 && followBend(plan, bend)) return true;
    const Bend last = std::exchange(bend, {});
    const Waypoint& corner = way[0];
    if (way.size() < 2 || corner.link != kNoLink || corner.room.length() == 0) return false;
    const float narrowest = std::max(4 * tuning_.radius, kWidestDoor);
    const float most = crowdWidth(corner.position);
    const auto distance = static_cast<float>(groundDistance(spot_.position, corner.position));
    if (std::min({most, distance, corner.remaining / 2}) < narrowest) return false;

    const TiledMesh& mesh = terrain_.mesh;
    const Turn turn(mesh, spot_, way, 4 * tuning_.radius);
    float width = turn.room(mesh, std::min(most, corner.remaining / 2));
    if (turn.count == 0 || width < narrowest || isJamb(corner.position)) return false;
    float offset = last.offset * turn.side;
    if (last.next < last.count || offset <= 0) {
        const std::optional<float> place = placeInCorridor(mesh, spot_, turn.spokes[0], most, width);
        // In the open each draws a lane, and none turns far aside for it.
        offset = place ? *place * width : own(0) * std::min({width, most / 2, distance / 2});
    }
    const float clearance = 0.6F * tuning_.radius;
    offset = std::max(std::min({offset, distance, width - clearance}), clearance);

    const float dearest = 1.1F * (plan.cost - corner.remaining) / distance;
    bend = {.corner = corner.position, .remaining = corner.remaining};
    if (!layLane(mesh, spot_, turn, offset, dearest, bend) &&
        !layLane(mesh, spot_, turn, offset / 2, dearest, bend))
        return false;
    navigator_.planVersion = plan.version;  // so that this lane is another way than the last
    return followBend(plan, bend);
}

bool Guide::followBend(const Plan& plan, Bend& bend) {
    const Point at = flatOffset(bend.corner, feet_);
    const float offset = std::abs(bend.offset);
    // Its way has changed if it no longer costs about what it does by this corner.
    if (std::abs(at.length() + bend.remaining - plan.cost) > 2 * offset + plan.cost / 4) return false;
    const float close = std::max(tuning_.radius, 2 * seconds_ * topSpeed());
    for (; bend.next < bend.count; ++bend.next) {
        const Point spoke = {bend.points[bend.next].x, bend.points[bend.next].y};
        if (cross(spoke, at) * bend.offset > close * spoke.length() * offset) break;
    }
    if (bend.next == bend.count) return false;
    const Vec3d aim = bend.corner + widened(bend.points[bend.next]);
    if (terrain_.mesh.straightCost(spot_, aim) == kNoWay) return false;
    float beyond = bend.remaining;
    for (std::size_t i = bend.next + 1; i < bend.count; ++i)
        beyond += static_cast<float>(length(widened(bend.points[i] - bend.points[i - 1])));
    // A lane counts as another way, so that its greater length is no setback.
    aimAt(aim, false, std::max(beyond, kLeastBeyond), plan.version ^ (1U << 29));
    lane_.pursuit.turnSpeed[lane_.index] = turnSpeedWithin(offset);
    planAgainAt(static_cast<float>(groundDistance(feet_, aim)), plan.cost);
    return true;
}

}  // namespace throng::detail::nav
