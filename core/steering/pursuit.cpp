#include "core/steering/pursuit.hpp"

#include "throng/schema/seek.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kMaxWaypoints = std::size_t{1} << 30;

Status validate(const RouteDef& def, std::size_t characters) {
    THRONG_TRY(checkFields(def.seek));
    THRONG_TRY(
        checkRange("the number of waypoints", def.waypoints.size(), characters == 0 ? 0 : 1, kMaxWaypoints));
    THRONG_TRY(checkOneEach("route lengths", def.lengths.size(), characters, true));
    std::size_t total = 0;
    for (std::size_t i = 0; i < def.lengths.size(); ++i) {
        if (def.lengths[i] == 0) return invalid("route ", i, " has no waypoints");
        total += def.lengths[i];
    }
    if (!def.lengths.empty() && total != def.waypoints.size())
        return invalid("the routes' lengths add up to ", total, ", but there are ", def.waypoints.size(),
                       " waypoints");
    return checkPositions("waypoint ", def.waypoints);
}

void headFor(const Lane& lane, Vec3d goal, bool stops, const SeekDef& def) {
    simd::PursuitBlock& pursuit = lane.pursuit;
    const AnchoredPosition position(goal);
    lane.set(pursuit.goalAnchor, position.anchorPart());
    lane.set(pursuit.goal, position.offsetPart());
    pursuit.flags[lane.index] &= simd::kAvoidanceMemory;
    pursuit.flags[lane.index] |= stops ? simd::kSeeks | simd::kStopsAtGoal : simd::kSeeks;
    pursuit.reach[lane.index] = stops ? def.arrivalRadius : def.waypointRadius;
    pursuit.nearest[lane.index] = std::numeric_limits<float>::infinity();
    pursuit.stalled[lane.index] = 0;
    pursuit.patience[lane.index] = def.stuckSeconds;
}

/// Hosts often give the same order every frame, which must not start it afresh.
bool alreadySeeks(const Lane& lane, Vec3d goal, const SeekDef& def) {
    const AnchoredPosition position(goal);
    const simd::PursuitBlock& pursuit = lane.pursuit;
    return pursuit.guidance[lane.index] == simd::kUnguided && lane.has(simd::kStopsAtGoal) &&
           lane.get(pursuit.goalAnchor) == position.anchorPart() &&
           lane.get(pursuit.goal) == position.offsetPart() &&
           pursuit.reach[lane.index] == def.arrivalRadius && pursuit.patience[lane.index] == def.stuckSeconds;
}

/// Wanderers turn back this far from the level's bounds, in cm.
constexpr double kWanderMargin = 300;

simd::DriveArgs driveArgs(CrowdState& crowd, float seconds) {
    simd::DriveArgs args = {crowd.characters.awake.motion.data(), crowd.characters.awake.drive.data(),
                            crowd.ownSteps(), seconds, crowd.characters.awake.gravity.data()};
    const Boundsd bounds = crowd.level.bounds();
    for (int axis = 0; axis < 3; ++axis) {
        const double halfSize = crowd.level.empty() ? kHuge : bounds.size()[axis] / 2;
        args.center[axis] = static_cast<float>(bounds.center()[axis]);
        args.halfSize[axis] = static_cast<float>(std::max(halfSize - kWanderMargin, 0.0));
    }
    return args;
}

simd::PursuitArgs pursuitArgs(CrowdState& crowd, float seconds) {
    return {crowd.characters.awake.motion.data(),
            crowd.characters.awake.pursuit.data(),
            crowd.types.data(),
            crowd.ownSteps(),
            seconds,
            crowd.characters.awake.gravity.data()};
}

}  // namespace

void Pursuit::stop(const Lane& lane, std::uint32_t id) {
    if (lane.pursuit.guidance[lane.index] != simd::kUnguided) guide_.stopDriving(lane, id);
    if (id < routes_.size() && !routes_[id].isPaused) routes_[id] = {};
    addPursuers(stopInLane(lane));
}

bool Pursuit::pauseRoute(std::uint32_t id) {
    if (id >= routes_.size() || !routes_[id].itinerary) return false;
    routes_[id].isPaused = true;
    return true;
}

void Pursuit::resumeRoute(const Lane& lane, std::uint32_t id) {
    if (id >= routes_.size() || !routes_[id].isPaused) return;
    stop(lane, id);
    ++pursuers_;
    routes_[id].isPaused = false;
    headForWaypoint(lane, routes_[id]);
}

void Pursuit::dropPausedRoute(std::uint32_t id) {
    if (id < routes_.size() && routes_[id].isPaused) routes_[id] = {};
}

int Pursuit::stopInLane(const Lane& lane) {
    const bool pursued = lane.has(simd::kSeeks) || lane.has(simd::kRequests);
    lane.pursuit.flags[lane.index] &= simd::kAvoidanceMemory;
    lane.motion.flags[lane.index] &= ~simd::kFollowsRequest;
    lane.drive.nextDraw[lane.index] &= ~simd::kWandering;
    lane.set(lane.drive.heldInput, {});
    if (lane.control != nullptr) lane.set(lane.control->heldRelativeInput, {});
    return pursued ? -1 : 0;
}

int Pursuit::seekInLane(const Lane& lane, Vec3d goal, const SeekDef& def) {
    if (alreadySeeks(lane, goal, def)) return 0;
    const int change = stopInLane(lane) + 1;
    headFor(lane, goal, true, def);
    return change;
}

void Pursuit::seekHere(const Lane& lane, std::uint32_t id, const SeekDef& def) {
    stop(lane, id);
    ++pursuers_;
    headFor(lane, lane.feet(), true, def);
}

void Pursuit::request(const Lane& lane, std::uint32_t id, Vec3 velocity) {
    stop(lane, id);
    ++pursuers_;
    lane.pursuit.flags[lane.index] |= simd::kRequests;
    lane.set(lane.pursuit.goal, velocity);
}

void Pursuit::wander(const Lane& lane, std::uint32_t id) {
    if (!isAllInLane(lane, id)) stop(lane, id);
    addPursuers(wanderInLane(lane));
}

int Pursuit::wanderInLane(const Lane& lane) {
    std::int32_t& draw = lane.drive.nextDraw[lane.index];
    if ((draw & simd::kWandering) != 0) return 0;
    const int change = stopInLane(lane);
    draw |= simd::kWandering;
    lane.drive.untilTurn[lane.index] = 0;
    return change;
}

void Pursuit::reserveCharacters(const CrowdState& crowd, std::size_t more) {
    reports_.reserve(crowd.characters.size() + more);
}

Status Pursuit::seek(CrowdState& crowd, std::span<const Character> characters, Strided<const Vec3d> goals,
                     const SeekDef& def) {
    THRONG_TRY(checkFields(def));
    THRONG_TRY(checkOneEach("goals", goals.size(), characters.size(), false));
    THRONG_TRY(checkPositions("goal ", goals));
    THRONG_TRY(crowd.checkLive(characters));
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::uint32_t id = characters[i].index;
        const Lane lane = crowd.characters.lane(id);
        if (alreadySeeks(lane, goals[i], def)) continue;
        stop(lane, id);
        ++pursuers_;
        headFor(lane, goals[i], true, def);
    }
    return {};
}

void Pursuit::headForWaypoint(const Lane& lane, const Route& route) const {
    const Itinerary& itinerary = *route.itinerary;
    const bool isLast = route.current + 1 == route.length && (!itinerary.loops || route.length == 1);
    headFor(lane, itinerary.waypoints[route.first + route.current] + shifted_, isLast, itinerary.seek);
}

Status Pursuit::followRoute(CrowdState& crowd, std::span<const Character> characters, const RouteDef& def) {
    THRONG_TRY(validate(def, characters.size()));
    THRONG_TRY(crowd.checkLive(characters));
    Allocator& allocator = crowd.context.allocator;
    Array<Vec3d> waypoints(def.waypoints.size(), allocator);
    for (std::size_t i = 0; i < waypoints.size(); ++i) waypoints[i] = def.waypoints[i] - shifted_;
    const auto itinerary = std::allocate_shared<Itinerary>(
        HostAllocator<Itinerary>(allocator), Itinerary{std::move(waypoints), def.loops, def.seek});
    reserveFor(routes_, crowd.characters.handles().indexLimit());
    routes_.resize(crowd.characters.handles().indexLimit());

    std::uint32_t first = 0;
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::uint32_t id = characters[i].index;
        const Lane lane = crowd.characters.lane(id);
        stop(lane, id);
        ++pursuers_;
        const std::uint32_t length =
            def.lengths.empty() ? static_cast<std::uint32_t>(def.waypoints.size()) : def.lengths[i];
        routes_[id] = {itinerary, first, length, 0};
        headForWaypoint(lane, routes_[id]);
        if (!def.lengths.empty()) first += length;
    }
    return {};
}

void Pursuit::addInput(CrowdState& crowd, float seconds) const {
    const simd::DriveArgs held = driveArgs(crowd, seconds);
    const simd::PursuitArgs goals = pursuitArgs(crowd, seconds);
    crowd.forEachSlots(zones::kDrive, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        crowd.kernels.drive(held, begin, end);
        if (pursuers_ > 0) crowd.kernels.pursue(goals, begin, end);
    });
}

void Pursuit::review(CrowdState& crowd, float seconds) {
    constexpr int kKindBits = 2;
    static_assert(static_cast<int>(std::max(
                      {EventKind::Stuck, EventKind::Arrived, EventKind::ReachedWaypoint})) < 1 << kKindBits);
    if (pursuers_ == 0) return;
    CharacterBlocks& awake = crowd.characters.awake;
    reports_.resize(awake.size());
    const simd::PursuitArgs args = pursuitArgs(crowd, seconds);
    crowd.context.inZone(zones::kReviewGoals, awake.size(), [&] {
        crowd.forEachSlots(kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
            std::int32_t* const slots = reports_.roomOf(begin);
            const int count = crowd.kernels.reviewPursuit(args, begin, end, slots);
            for (std::int32_t& entry : std::span(slots, count)) {
                const std::uint32_t id = awake.ids[entry];
                entry = static_cast<std::int32_t>(id << kKindBits) |
                        static_cast<int>(takeReport(awake[entry], id));
            }
            reports_.setCount(begin, count);
        });
        for (const std::uint32_t report : reports_.join()) {
            const std::uint32_t id = report >> kKindBits;
            const auto kind = static_cast<EventKind>(report % (1 << kKindBits));
            std::uint32_t waypoint = waypointOf(id);
            if (kind == EventKind::ReachedWaypoint)
                waypoint = (waypoint + routes_[id].length - 1) % routes_[id].length;
            crowd.events.add({.kind = kind, .character = {id}, .waypoint = waypoint});
        }
    });
}

EventKind Pursuit::takeReport(const Lane& lane, std::uint32_t id) {
    const EventKind kind = lane.has(simd::kJustStuck)     ? EventKind::Stuck
                           : lane.has(simd::kStopsAtGoal) ? EventKind::Arrived
                                                          : EventKind::ReachedWaypoint;
    lane.pursuit.flags[lane.index] &= ~(simd::kJustReached | simd::kJustStuck);
    if (kind != EventKind::ReachedWaypoint) return kind;
    Route& route = routes_[id];
    route.current = (route.current + 1) % route.length;
    headForWaypoint(lane, route);
    return kind;
}

}  // namespace throng::detail
