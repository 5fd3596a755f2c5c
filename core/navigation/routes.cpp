// Plans for one who has no field: it searches alone, and keeps the start of its way.
#include "core/navigation/guide.hpp"

namespace throng::detail::nav {

void Guide::planAlone() {
    if (planByRoute()) return;
    // Many goals are in plain sight, and need no search.
    const Target& target = all_.goals_.targetsOf(goal_)[0];
    const std::optional<Vec3d> place = goal_.count == 1 ? placeOf(target) : std::nullopt;
    const Spot end = place ? terrain_.mesh.layout().locate(*place) : Spot{};
    const Walk walk = end ? terrain_.mesh.walk(spot_, end.position) : Walk{spot_, 0, false, false};
    const float cost = walk.cost;
    if (walk.arrives &&
        cost <= groundDistance(spot_.position, end.position) * terrain_.mesh.leastCost * 1.001 + 1) {
        all_.wantsSearch_[id_] = 0;
        replaceRoute({.end = end.position,
                      .sighted = *place,
                      .count = 1,
                      .version = versionOfNewRoute(navigator_.planVersion + 1),
                      .meshVersion = all_.meshes.version(),
                      .madeAt = all_.turns_.clock,
                      .arrives = true});
        const Waypoint last = {end.position};
        return follow({{&last, 1}, cost, true, true, all_.routes_[id_].version, &target, end.position});
    }
    // Waiting for its turn is not being stuck.
    if (std::exchange(all_.wantsSearch_[id_], 1) != 0) lane_.pursuit.stalled[lane_.index] = 0;
    if (place && terrain_.mesh.plan.links.empty() &&
        (!end || terrain_.mesh.islandOf(end) != terrain_.mesh.islandOf(spot_)))
        noteWay(false);
    if (navigator_.planVersion != 0) {
        aimAt(feet_, true, std::max(costLeft(), kLeastBeyond), navigator_.planVersion);
    } else {
        // It sets off while it waits its turn.
        aimAt(walk.end.position, true, kLeastBeyond, 0);
    }
    planAgainIn(kPlanSeconds);
}

bool Guide::planByRoute() {
    Route& route = all_.routes_[id_];
    if (route.count == 0) return false;
    std::array<Waypoint, Route::kMostPoints> points;
    for (std::uint32_t i = route.next; i < route.count; ++i) {
        const RoutePoint& point = route.points[i];
        points[i] = {route.end + widened(point.offset),
                     {point.roomX, point.roomY},
                     point.remaining,
                     point.link,
                     -1,
                     point.link != kNoLink};
    }
    const bool isWhole = route.points[route.count - 1].offset == Vec3{};
    const Target& target = all_.goals_.targetsOf(goal_)[route.target];
    const std::optional<Vec3d> place = placeOf(target);
    if (!place) return false;
    const double targetMoved = target.character ? length(*place - route.sighted) : 0;
    const double allowed = std::max<double>(tuning_.radius, 0.1 * route.points[route.next].remaining);
    if (targetMoved > allowed && isWhole && route.next + 1 == route.count && route.arrives) return false;

    // The next corner, or the one after, or the last while it looks for a way from where it has strayed to.
    std::uint32_t at = route.next;
    float cost = terrain_.mesh.straightCost(spot_, points[at].position);
    if (at + 1 < route.count && points[at].link == kNoLink) {
        const float past = terrain_.mesh.straightCost(spot_, points[at + 1].position);
        if (past < kNoWay && past <= (cost + points[at].remaining - points[at + 1].remaining) * 1.005F + 1) {
            ++at;
            cost = past;
        } else if (groundDistance(spot_.position, points[at].position) < kOnCorner) {
            return false;
        }
    }
    if (cost == kNoWay && at > 0 && route.points[at - 1].link == kNoLink) {
        const RoutePoint& point = route.points[--at];
        points[at] = {route.end + widened(point.offset), {point.roomX, point.roomY}, point.remaining};
        cost = terrain_.mesh.straightCost(spot_, points[at].position);
        if (cost < kNoWay) all_.wantsSearch_[id_] = 1;
    }
    const bool isOfOldMesh = route.meshVersion != all_.meshes.version();
    const bool runsOut = !isWhole && at + 1 == route.count;
    if (cost == kNoWay || (points[at].link != kNoLink && (isOfOldMesh || runsOut))) return false;
    route.next = at;

    // It keeps to this one until it has a better.
    constexpr float kOldAge = 2;
    const bool mayDoBetter = target.character && goal_.count > 1 && ageOf(route) > kOldAge;
    if (isOfOldMesh || runsOut || targetMoved > allowed || mayDoBetter) all_.wantsSearch_[id_] = 1;
    follow({std::span(points).subspan(at, route.count - at), cost + points[at].remaining, isWhole,
            route.arrives, route.version, route.arrives ? &target : nullptr, route.end});
    return true;
}

std::uint8_t Guide::search(Navigators::Searcher& searcher, std::uint32_t version, bool hurries,
                           std::uint32_t& work) {
    // Finding the ends and straightening the way, in settled sites.
    constexpr std::uint32_t kWorkOfAnySearch = 24;
    work += kWorkOfAnySearch + goal_.count;
    all_.wantsSearch_[id_] = 0;
    constexpr std::int32_t kCannotSteer =
        simd::kFalling | simd::kHostDriven | simd::kIgnoresInput | simd::kNoMode;
    const bool isBusy =
        navigator_.state == NavState::OnLink || (lane_.motion.flags[lane_.index] & kCannotSteer) != 0;
    if (isBusy || !findFooting()) return news_;

    const std::span<const Target> targets = all_.goals_.targetsOf(goal_);
    searcher.goals.clear();
    for (const Target& target : targets) {
        if (const std::optional<Vec3d> place = placeOf(target)) searcher.goals.push_back(*place);
    }
    constexpr Pathfinder::Wishes kHurried = {.mostPoints = 3, .greed = 1.06F};
    // A greedy way may pass wide of a corner, and a body's lane is laid from the corner itself.
    Pathfinder::Wishes wishes =
        hurries && !hasBody() ? kHurried : Pathfinder::Wishes{.mostPoints = Route::kMostPoints};
    if (all_.congestion_) wishes.mostPoints = kComparedCorners;
    const Pathfinder::Way way = searcher.finder.find(terrain_, spot_, searcher.goals, wishes);
    work += way.work;
    if (all_.congestion_ && way.arrives && !way.points.empty()) {
        chooseWay(searcher, way, version, work);
    } else {
        adopt(searcher, way, version, false);
    }
    hopIfTripped();
    return news_;
}

Route& Guide::replaceRoute(const Route& route) {
    Route& kept = all_.routes_[id_];
    const RoutePoint fork = hasTurnedOff(kept) ? kept.points.back() : RoutePoint{};
    kept = route;
    kept.points.back() = fork;
    return kept;
}

std::uint32_t Guide::versionOfNewRoute(std::uint32_t fresh) {
    const bool isSameProblem =
        navigator_.planVersion != 0 && !chases() && all_.routes_[id_].meshVersion == all_.meshes.version();
    const float nearest = isSameProblem ? lane_.pursuit.nearest[lane_.index] : kNoWay;
    if (isSameProblem && nearest > navigator_.lostAt - tuning_.radius) return all_.routes_[id_].version;
    navigator_.lostAt = nearest;
    // While it looked for this way it may have headed back to its last corner, which is no ground lost.
    if (isSameProblem) lane_.pursuit.nearest[lane_.index] = std::max(nearest, costLeft());
    return fresh;
}

void Guide::adopt(const Navigators::Searcher& searcher, const Pathfinder::Way& way, std::uint32_t version,
                  bool isDetour) {
    if (goal_.field >= 0 && !isDetour) {
        replaceRoute({.target = all_.routes_[id_].target, .madeAt = all_.turns_.clock});
        return;
    }
    if (way.points.empty()) {
        replaceRoute({});
        noteWay(false);
        return stand();
    }
    if (isDetour) navigator_.lostAt = kNoWay;
    version = versionOfNewRoute(version);
    Route& route = replaceRoute({.end = way.end,
                                 .sighted = searcher.goals[way.goal],
                                 .version = version,
                                 .meshVersion = all_.meshes.version(),
                                 .madeAt = all_.turns_.clock,
                                 .arrives = way.arrives});
    const std::span<const Target> targets = all_.goals_.targetsOf(goal_);
    for (std::uint32_t live = 0; !placeOf(targets[route.target]) || live++ < way.goal;) ++route.target;
    const std::span<const Waypoint> points =
        way.points.first(std::min(way.points.size(), Route::kMostPoints - (hasTurnedOff(route) ? 1 : 0)));
    for (const Waypoint& point : points)
        route.points[route.count++] = {narrowed(point.position - way.end), point.room.x, point.room.y,
                                       point.remaining, point.link};
    follow({points, way.cost, points.back().site < 0, way.arrives, version,
            way.arrives ? &targets[route.target] : nullptr, way.end});
}

}  // namespace throng::detail::nav
