#include "core/navigation/guide.hpp"

#include "simd/navigation/follow.hpp"
#include "throng/random.hpp"

namespace throng::detail::nav {
namespace {

/// The shortest time for which a chaser trusts its plan, and the share of its way that it does.
constexpr float kChaseSeconds = 0.3F;
constexpr float kChaseShare = 0.15F;
/// A chaser follows its target's every move from this far.
constexpr float kTrackingSeconds = 4;
/// A character that has been seen to move this far since is planned for again.
constexpr double kFarthestTracked = 400;

void setAim(const Lane& lane, Vec3d point) {
    const AnchoredPosition position(point);
    lane.set(lane.pursuit.goalAnchor, position.anchorPart());
    lane.set(lane.pursuit.goal, position.offsetPart());
}

float radiusOf(const CrowdState& crowd, Character character) {
    const ConstLane lane = crowd.characters.lane(character.index);
    return crowd.types[lane.motion.type[lane.index]].tuning.radius;
}

void raise(std::uint8_t& flag) {
    const std::atomic_ref shared(flag);
    if (shared.load(std::memory_order_relaxed) == 0) shared.store(1, std::memory_order_relaxed);
}

}  // namespace

Guide::Guide(Navigators& all, std::uint32_t id, const Lane& lane, float seconds)
    : all_(all),
      crowd_(all.crowd_),
      id_(id),
      lane_(lane),
      seconds_(lane.drive.stepSeconds[lane.index] > 0 ? lane.drive.stepSeconds[lane.index] : seconds),
      navigator_(all.navigators_[id]),
      goal_(all.goals_[navigator_.goal]),
      terrain_(all.terrainOf(goal_.mesh)),
      tuning_(crowd_.types[lane.motion.type[lane.index]].tuning),
      feet_(lane.feet() - all.meshes.origin()) {}

void Guide::track(CrowdState& crowd, std::span<const std::int32_t> slots) {
    std::int32_t known = simd::kUnguided;
    Vec3 anchor, feet;
    for (const std::int32_t slot : slots) {
        const Lane lane = crowd.characters.awake[slot];
        if (const std::int32_t guidance = lane.pursuit.guidance[lane.index];
            std::exchange(known, guidance) != guidance) {
            const auto id = static_cast<std::uint32_t>(guidance - simd::kTracks);
            anchor = {kNoWay, 0, 0};
            if (crowd.characters.handles().at(id)) {
                const ConstLane quarry = crowd.characters.lane(id);
                anchor = quarry.get(quarry.motion.anchor);
                feet = quarry.inWorld(quarry.motion.feet);
            }
        }
        const Vec3 moved =
            (anchor - lane.get(lane.pursuit.goalAnchor)) + (feet - lane.get(lane.pursuit.goal));
        if (dot(moved, moved) < kFarthestTracked * kFarthestTracked) {
            lane.set(lane.pursuit.goalAnchor, anchor);
            lane.set(lane.pursuit.goal, feet);
        } else {
            lane.pursuit.untilPlan[lane.index] = 0;
        }
    }
}

float Guide::own(std::uint64_t which) const {
    return static_cast<float>(
        randomUnit(static_cast<std::uint32_t>(lane_.drive.randomKey[lane_.index]), which));
}

std::optional<Vec3d> Guide::placeOf(const Target& target) const {
    if (!target.character) return target.point;
    if (!crowd_.characters.handles().isLive(target.character)) return std::nullopt;
    return crowd_.characters.lane(target.character.index).feet() - all_.meshes.origin();
}

bool Guide::findFooting() {
    const Layout& layout = terrain_.mesh.layout();
    const Settings& settings = layout.settings;
    // It may stand where no plan would take it: on a crate, on a narrow ledge, or afloat.
    constexpr double kStray = 300;
    spot_ = layout.locateFeet(feet_);
    if (!spot_)
        spot_ = layout.nearest(feet_, {settings.snap + kStray,
                                       lane_.onGround() ? settings.height + kStray : kHuge, settings.storey});
    if (spot_ && lane_.has(simd::kOnEdge) && lane_.onGround()) {
        // One who hangs over an edge may be nearer to the floor below than to its own.
        const double edge = feet_.z + lane_.motion.floorHeight[lane_.index];
        const double step = settings.stepHeight + kFloorGap;
        if (edge - spot_.position.z >
            step + (groundDistance(feet_, spot_.position) > 1 ? 0 : settings.cell)) {
            const Spot upper = layout.nearest({feet_.x, feet_.y, edge},
                                              {settings.snap + settings.radius, step, settings.storey});
            if (upper) spot_ = upper;
        }
    }
    if (spot_) return true;
    noteWay(false);
    stand();
    return false;
}

std::uint8_t Guide::plan() {
    if (lane_.isTurned()) {  // the mesh is for those who are upright
        if (navigator_.state == NavState::OnLink) leaveLink(crowd_, lane_, all_.crossings_[id_]);
        all_.wantsSearch_[id_] = 0;
        noteWay(false);
        stand();
        return news_;
    }
    if (navigator_.state == NavState::OnLink && !crossLink()) return news_;
    if (!findFooting()) return news_;
    if (goal_.field < 0) {
        planAlone();
    } else if (all_.routes_.empty() || !hasTurnedOff(all_.routes_[id_]) || !planByRoute()) {
        planByField(all_.fields_[goal_.field], all_.fieldRecords_[goal_.field]);
    }
    considerDetour();
    if (all_.wantsSearch_[id_] == 0) hopIfTripped();  // nobody searches in the air
    return news_;
}

void Guide::planByField(const CostField& field, const FieldRecord& record) {
    const TiledMesh& mesh = terrain_.mesh;
    all_.wantsSearch_[id_] = 0;
    if (!all_.routes_.empty() && all_.routes_[id_].count > 0)
        replaceRoute({.target = all_.routes_[id_].target});
    if (!field.isSeeded()) {
        raise(field.wasAwaited);
        return wait();
    }
    const bool arrives = field.hasWayFrom(mesh.islandOf(spot_));
    if (!arrives) noteWay(false);
    if (!arrives && !record.hasStandIns) {
        raise(field.lackedStandIns);
        return wait();
    }
    const CostField::Choice choice = field.chooseFrom(terrain_, spot_);
    if (!choice.isFinal) {
        raise(field.wasAwaited);
        return wait();
    }
    if (choice.cost == kNoWay) return stand();

    const Vec3d end = field.seed(choice.seed).spot.position;
    // A lane needs the corner after next, and a chaser's way soon changes.
    constexpr std::size_t kTracedInCrowd = 12, kTraced = 5, kTracedInChase = 3;
    std::array<Waypoint, kTracedInCrowd> way;
    way[0] = {end};
    Plan plan = {std::span(way).first(1),
                 choice.cost,
                 true,
                 arrives,
                 record.version,
                 arrives ? &all_.goals_.targetsOf(goal_)[choice.seed] : nullptr,
                 end};
    if (choice.site >= 0) {
        const std::size_t traced = queues() ? kTracedInCrowd : chases() ? kTracedInChase : kTraced;
        plan.way = std::span(way).first(field.trace(mesh, choice.site, std::span(way).first(traced)));
        plan.isWhole = plan.way.back().site < 0;
        // Over open ground the end may be in sight from much further off than the way is traced.
        const bool mayBeInSight = !plan.isWhole && std::ranges::none_of(plan.way, &Waypoint::bends) &&
                                  !(chases() && plan.way.back().remaining > choice.cost / 2) &&
                                  choice.cost < 1.03 * groundDistance(spot_.position, end);
        if (mayBeInSight && terrain_.straightCost(spot_, end) <= choice.cost + 1) {
            way[0] = {end};
            plan.way = plan.way.first(1);
            plan.isWhole = true;
        }
        plan.way = plan.way.subspan(farthestShortcut(mesh, spot_, plan.cost, plan.way));
    }
    follow(plan);
}

bool Guide::endsAtWall(const Plan& plan) const {
    if (plan.target->character) return false;
    // A goal on a wall's face is not inside it.
    constexpr double kDepth = 2;
    const Vec3d goal = plan.target->point;
    const double distance = groundDistance(plan.end, goal);
    if (distance <= tuning_.radius + kDepth) return false;
    const Vec3d from = {plan.end.x, plan.end.y, std::max(plan.end.z, goal.z) + tuning_.stepHeight + kDepth};
    const LevelState& level = crowd_.levelState();
    return static_cast<bool>(level.cast(
        level.view(), {.origin = from + all_.meshes.origin(),
                       .direction = narrowed(Vec3d{goal.x - from.x, goal.y - from.y, 0} * (1 / distance)),
                       .length = static_cast<float>(distance - kDepth),
                       .layers = crowd_.defOf(lane_).collisionLayers}));
}

std::optional<Vec3d> Guide::nearFace(const Plan& plan) const {
    const Target& target = plan.target != nullptr ? *plan.target : all_.goals_.targetsOf(goal_)[0];
    const Vec3d goal = target.point;
    const Vec3d beyond = {goal.x - plan.end.x, goal.y - plan.end.y, 0};
    if (target.character || (plan.target == nullptr && goal_.count > 1) ||
        dot(spot_.position - goal, beyond) <= 0)
        return std::nullopt;
    const Spot face = terrain_.mesh.layout().locate(plan.end + beyond * 2.0);
    const bool isAsNear = face && length(face.position - goal) < length(plan.end - goal) + tuning_.radius;
    if (!isAsNear || terrain_.mesh.straightCost(spot_, face.position) >= plan.cost) return std::nullopt;
    return face.position;
}

void Guide::follow(Plan plan) {
    plan.arrives = plan.arrives && !endsAtWall(plan);
    noteWay(plan.arrives);
    navigator_.state = plan.arrives ? NavState::OnItsWay : NavState::NoWay;
    if (const std::optional<Vec3d> face = plan.arrives ? std::nullopt : nearFace(plan)) {
        const Waypoint last = {*face};
        return headForEnd({{&last, 1}, plan.cost, true, false, plan.version, nullptr, *face});
    }
    // One who is all but at a corner goes on to the next, if that is in sight.
    std::size_t at = 0;
    const double close = std::max(0.5F * tuning_.radius, 2 * seconds_ * topSpeed());
    const auto isClose = [&](const Waypoint& point, double range) {
        return groundDistance(spot_.position, point.position) < range;
    };
    while (at + 1 < plan.way.size() && plan.way[at].link == kNoLink && isClose(plan.way[at], close) &&
           (isClose(plan.way[at], kOnCorner) || terrain_.mesh.walk(spot_, plan.way[at + 1].position).arrives))
        ++at;
    const Waypoint& next = plan.way[at];
    // A long step would start a link metres early, so a distant one first asks for the full level of detail.
    constexpr float kLongestApproach = 3;  // seconds
    std::int32_t& guidance = lane_.pursuit.guidance[lane_.index];
    const bool isAtLink = next.link != kNoLink && isClose(next, std::max<double>(close, tuning_.radius));
    if (isAtLink && at + 1 < plan.way.size() && lane_.drive.lod[lane_.index] == simd::kFullLod)
        return takeLink(next, plan.way[at + 1]);
    const bool nearsLink = guidance == simd::kNearsLink
                               ? next.link != kNoLink && isClose(next, kLongestApproach * topSpeed())
                               : isAtLink && lane_.drive.lod[lane_.index] != simd::kFullLod;

    const bool seesEnd = plan.isWhole && at + 1 == plan.way.size();
    if (gather(plan, seesEnd) || headThroughDoor(plan)) {
        if (!all_.bends_.empty()) all_.bends_[id_] = {};
    } else if (!keepLane(plan, plan.way.subspan(at))) {
        seesEnd ? headForEnd(plan) : headForCorner(plan, next);
    }
    if (nearsLink && guidance == simd::kGuided) guidance = simd::kNearsLink;
}

void Guide::headForEnd(const Plan& plan) {
    const Vec3d end = plan.end;
    const Target* quarry = plan.target != nullptr && plan.target->character ? plan.target : nullptr;
    const std::optional<Vec3d> place = quarry != nullptr ? placeOf(*quarry) : std::nullopt;
    float reach = navigator_.arrivalRadius;
    if (place) reach += tuning_.radius + radiusOf(crowd_, quarry->character);
    // From far off the aim of each plan is as good, but for a body, which may have to settle there.
    const bool tracks = place && length(*place - end) < kFarthestTracked &&
                        (hasBody() || plan.cost < kTrackingSeconds * topSpeed() + 4 * reach);
    aimAt(tracks ? *place : end, true, quarry != nullptr && !tracks ? kLeastBeyond : 0, plan.version);
    lane_.pursuit.reach[lane_.index] = reach;
    if (!tracks) return planAgainIn(kPlanSeconds, plan.cost);

    const ConstLane other = crowd_.characters.lane(quarry->character.index);
    // So that its aim is the other's position to the bit, as all its fellow chasers' is.
    lane_.set(lane_.pursuit.goalAnchor, other.get(other.motion.anchor));
    lane_.set(lane_.pursuit.goal, other.inWorld(other.motion.feet));
    lane_.pursuit.guidance[lane_.index] = simd::kTracks + static_cast<std::int32_t>(quarry->character.index);
    const double distance = groundDistance(feet_, *place);
    // It arrives anew once the other has got away.
    if (distance > 2 * reach && !lane_.has(simd::kKeptOut))
        lane_.pursuit.flags[lane_.index] &= ~simd::kHasReached;
    planAgainIn(kPlanSeconds, plan.cost);
}

void Guide::headForCorner(const Plan& plan, const Waypoint& corner) {
    // Everyone keeps clear of the corner, and those of a crowd each by a distance of their own.
    constexpr float kWidestFan = 7;  // radii
    const float room = corner.room.length();
    const float clearance = std::min(0.6F * tuning_.radius, room / 2);
    const float width =
        std::min({navigator_.spread,
                  tuning_.radius * std::min(std::sqrt(static_cast<float>(goal_.followers - 1)), kWidestFan),
                  room - 2 * clearance, corner.remaining / 4});
    // Its aim closes in as it comes nearer, which takes it round the corner in a curve.
    float offset = std::min(clearance + own(0) * width,
                            0.9F * static_cast<float>(groundDistance(spot_.position, corner.position)));
    const auto aimFor = [&](float by) {
        const Point aside = corner.room * (by / std::max(room, kSlop));
        return corner.position + Vec3d{aside.x, aside.y, 0};
    };
    Vec3d aim = corner.position;
    for (int tries = 0; tries < 2 && offset > 1; ++tries) {
        // One who is there already, and sees no further, has to go right up to the corner.
        if (groundDistance(spot_.position, aimFor(offset)) < tuning_.radius / 4) break;
        const Walk walk = terrain_.mesh.walk(spot_, aimFor(offset));
        if (walk.reachesEnd) {
            aim = walk.end.position;
            break;
        }
        offset /= 3;
    }
    const auto distance = static_cast<float>(groundDistance(feet_, aim));
    aimAt(aim, false, std::max(plan.cost - distance, kLeastBeyond), plan.version);

    const float slack = room > 0 ? room - static_cast<float>(groundDistance(aim, corner.position)) : 0;
    if (room > 0 || corner.link != kNoLink) lane_.pursuit.turnSpeed[lane_.index] = turnSpeedWithin(slack);
    planAgainAt(distance, plan.cost);
}

void Guide::aimAt(Vec3d point, bool stops, float beyond, std::uint32_t version) {
    simd::PursuitBlock& pursuit = lane_.pursuit;
    const int i = lane_.index;
    point = point + all_.meshes.origin();
    const Vec3d before = aimOf(lane_);
    // Another way is no progress, and no setback.
    if (std::exchange(navigator_.planVersion, version) != version) {
        const Vec3d feet = lane_.feet();
        pursuit.nearest[i] += static_cast<float>(groundDistance(feet, point) - groundDistance(feet, before)) +
                              beyond - pursuit.beyond[i];
    }
    if (beyond > 0 || pursuit.beyond[i] > 0 || groundDistance(point, before) > tuning_.radius)
        pursuit.flags[i] &= ~(simd::kSettled | simd::kKeptOut | simd::kResigned);
    pursuit.flags[i] = (pursuit.flags[i] & ~simd::kStopsAtGoal) | (stops ? simd::kStopsAtGoal : 0);
    pursuit.beyond[i] = beyond;
    pursuit.turnSpeed[i] = 0;
    pursuit.guidance[i] = simd::kGuided;
    setAim(lane_, point);
}

void Guide::planAgainIn(float seconds, float cost) {
    float longest = hasBody() ? kBodyPlanSeconds : kPlanSeconds;
    if (chases()) longest = std::clamp(kChaseShare * cost / topSpeed(), kChaseSeconds, longest);
    if (lane_.drive.lod[lane_.index] == simd::kFarLod) longest *= simd::kFarPlanScale;
    // Each at its own pace, so that those who start together drift apart.
    lane_.pursuit.untilPlan[lane_.index] = std::clamp(seconds, 0.0F, longest * (0.6F + 0.4F * own(2)));
}

void Guide::wait() {
    constexpr float kLongestWait = 0.1F;
    if (navigator_.planVersion == 0) lane_.pursuit.stalled[lane_.index] = 0;
    // Its aim is on the mesh, and what lies past that may not be.
    const auto distance = static_cast<float>(groundDistance(lane_.feet(), aimOf(lane_)));
    if (distance < kLongestWait * topSpeed()) lane_.pursuit.flags[lane_.index] |= simd::kStopsAtGoal;
    planAgainIn(goal_.followers > kGuideGrain ? kLongestWait * own(2) : 0);
}

void Guide::stand() {
    aimAt(feet_, true, kLeastBeyond, navigator_.planVersion);
    planAgainIn(kPlanSeconds);
}

void Guide::noteWay(bool arrives) {
    std::int32_t& flags = lane_.pursuit.flags[lane_.index];
    if (arrives && navigator_.lacksWay) flags &= ~simd::kHasReached;
    if (!arrives) {
        if (!navigator_.lacksWay) news_ |= Navigators::kLostWay;
        navigator_.state = NavState::NoWay;
        flags |= simd::kHasReached;  // coming as near as it can is no arrival
    }
    navigator_.lacksWay = !arrives;
}

}  // namespace throng::detail::nav
