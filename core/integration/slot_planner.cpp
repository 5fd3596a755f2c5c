#include "core/integration/slot_planner.hpp"

#include <numbers>

#include "core/abilities/searches.hpp"
#include "core/crowd/sight.hpp"
#include "core/integration/surroundings.hpp"

namespace throng::detail {
namespace {

using gameplay::Approach;
using gameplay::EngagePlan;
using gameplay::kSecond;

/// Between plans, in seconds.
constexpr float kClosingSeconds = 0.1F, kWalkingSeconds = 0.2F, kLongestRest = 1;
/// One who gets no nearer to its slot for this long gives it up, and takes no other for as long.
constexpr gameplay::Time kSlotPatience = kSecond;
/// For this long a freed slot is only for those on its side of the target.
constexpr gameplay::Time kFirstRefusal = kSecond * 3 / 10;
/// In degrees round a target.
constexpr double kSameSide = 60, kLongestLeg = 40;
/// Between those who wait, as multiples of the distance at which they touch. Any less, and avoidance would
/// have one who stands step aside.
constexpr double kQueueSpacing = 1.5, kPassingSpacing = 1.15;
/// The shortest move of one who waits, in radii.
constexpr double kSidestep = 1.25;
constexpr double kRadiansADegree = std::numbers::pi / 180;

/// Good to 1e-5. A plan takes many, and yawed() is several times as slow.
Vec3d directionAt(double yaw) {
    const double x = signedDegrees<double>(yaw) * (kRadiansADegree / 8), xx = x * x;
    Vec3d v = {1 - xx * (0.5 - xx * (1.0 / 24 - xx * (1.0 / 720))),
               x * (1 - xx * (1.0 / 6 - xx * (1.0 / 120))), 0};
    for (int doubling = 0; doubling < 3; ++doubling) v = {v.x * v.x - v.y * v.y, 2 * v.x * v.y, 0};
    return v;
}

class SlotPlanner {
public:
    SlotPlanner(const EngageScene& scene, Character given, gameplay::Lookup& lookup)
        : scene_(scene),
          crowd_(scene.crowd),
          step_(scene.state.book.steps[lookup.step]),
          search_{step_, {scene.state.live.at(lookup.id), given}},
          lookup_(lookup),
          plan_(lookup.plan),
          own_(scene.engagements[lookup.id]),
          lane_(crowd_.characters.lane(lookup.id)),
          feet_(lane_.feet()),
          radius_(radiusOf(lane_)),
          start_(scene, lane_) {}

    bool run() {
        const bool holds = own_.sectors != 0 && own_.serial == lookup_.serial && isFit(own_.target);
        if (holds) {
            focus(own_.target);
            if (keepSlot()) return true;
        }
        if (!chooseTarget()) return false;
        if (!isStraight_) {
            navigate();
        } else if ((holds && lookup_.found == own_.target) || !bid()) {
            wait();
        }
        return true;
    }

private:
    /// A target, and the circles about it.
    struct Focus {
        Vec3d feet, velocity;
        double radius = 0;
        double distance = 0, bearing = 0;  ///< of the owner, as seen from above
        double slots = 0, lane = 0, waiting = 0, bidding = 0;
        double rise = 0;          ///< the most that a slot lies above or below it
        bool isOverhead = false;  ///< it jumps out of reach, and `feet` are on the ground below it
        int slotCount = 1;
    };

    [[nodiscard]] double radiusOf(const ConstLane& lane) const {
        return crowd_.types[lane.motion.type[lane.index]].tuning.radius;
    }
    [[nodiscard]] gameplay::Searches& searches() const { return scene_.state.worldInterface->searches(); }
    [[nodiscard]] gameplay::Time timeSince(gameplay::Time time) const {
        return time == 0 ? gameplay::kForever : scene_.state.now - time;
    }
    [[nodiscard]] const SlotRing& ring() const { return scene_.rings[lookup_.found.index]; }
    [[nodiscard]] Vec3d pointAt(double yaw, double distance) const {
        return target_.feet + directionAt(yaw) * distance;
    }

    // Choosing a target.

    /// One that it has already may be a little outside the area.
    [[nodiscard]] bool isFit(Character target) const {
        if (!scene_.state.live.isLive(target) || target.index == lookup_.id ||
            searches().isTurned(target.index) || !hasTagsFor(scene_.state, step_, target.index))
            return false;
        if (step_.keepsTarget) return target == search_.targetData.target;
        const std::uint32_t mask = maskFor(step_.search, crowd_.groupsOf(lane_));
        return !crowd_.characters.isAsleep(target.index) &&
               (crowd_.groupsOf(crowd_.characters.lane(target.index)) & mask) != 0 &&
               searches().distanceTo(search_, target.index) <= 1.25F * step_.search.radius;
    }

    [[nodiscard]] double slotDistanceOf(const ConstLane& target) const {
        return radiusOf(target) + radius_ + 0.6 * step_.reach;
    }
    /// As many as fit side by side.
    [[nodiscard]] int slotCountAt(double distance) const {
        return static_cast<int>(std::min<double>(step_.count, 2.95 * distance / radius_));
    }

    void focus(Character target) {
        const ConstLane lane = crowd_.characters.lane(target.index);
        lookup_.found = target;
        Focus& own = target_;
        own = {lane.feet(), widened(lane.get(lane.motion.velocity)), radiusOf(lane)};
        own.velocity.z = 0;
        own.distance = nav::groundDistance(feet_, own.feet);
        own.bearing = atan2Degrees(feet_.y - own.feet.y, feet_.x - own.feet.x);
        own.slots = slotDistanceOf(lane);
        own.lane = own.slots + 2.2 * radius_;
        own.waiting = own.lane + 2.8 * radius_;
        own.bidding = own.waiting + 3 * radius_;
        own.rise = std::max<double>(
            std::max(lane.motion.halfHeight[lane.index], lane_.motion.halfHeight[lane_.index]) +
                crowd_.defOf(lane_).stepHeight,
            0.6 * step_.reach);
        if (MeshWalker below = start_;
            lane.has(simd::kFalling) && below.walkTo(own.feet) && below.feet().z < own.feet.z - own.rise) {
            own.feet.z = below.feet().z;
            own.isOverhead = true;
        }
        own.slotCount = slotCountAt(own.slots);
        plan_.heading = signedDegrees(own.bearing + 180);
        around_.reset();
    }

    static std::uint64_t sectorsOf(int slot, int count) {
        const auto edge = [&](int index) { return (128 * index + 64 + count) / (2 * count); };
        const int first = edge(slot + count - 1), width = edge(slot + count) - first;
        return std::rotl(~std::uint64_t{0} >> (64 - width), first);
    }

    /// Whether it has a free slot, as far as can be told from a distance. One that those beside it have
    /// failed to get to is taken to be out of reach for a while.
    [[nodiscard]] bool isOpen(Character target) const {
        constexpr gameplay::Time kQueueMemory = kSecond * 6 / 10, kBlockedMemory = 10 * kSecond;
        const SlotRing& ring = scene_.rings[target.index];
        if (timeSince(ring.queuedAt) < (ring.queuedAt > ring.freedAt ? kBlockedMemory : kQueueMemory))
            return false;
        const int count = slotCountAt(slotDistanceOf(crowd_.characters.lane(target.index)));
        for (int slot = 0; slot < count; ++slot) {
            if ((ring.taken & sectorsOf(slot, count)) == 0) return true;
        }
        return false;
    }

    /// The nearest who have the tags. It looks further only if the first few all lack them.
    std::size_t findCandidates(std::span<gameplay::Id> candidates) const {
        std::array<gameplay::Id, simd::kMostNearest> room;
        std::size_t count = 0;
        for (const std::size_t wanted : {candidates.size(), room.size()}) {
            const std::span<const gameplay::Id> ids =
                searches().findNearest(search_, std::span(room).first(wanted));
            for (const gameplay::Id id : ids) {
                if (count < candidates.size() && hasTagsFor(scene_.state, step_, id) &&
                    !searches().isTurned(id))
                    candidates[count++] = id;
            }
            if (count > 0 || ids.size() < wanted) break;
        }
        return count;
    }

    bool chooseTarget() {
        constexpr std::size_t kMostCandidates = 8;
        std::array<gameplay::Id, kMostCandidates + 1> ids;
        std::size_t count = step_.keepsTarget ? 0 : findCandidates(std::span(ids).first(kMostCandidates));
        const Character last = search_.targetData.target;
        if (isFit(last) && std::ranges::count(std::span(ids).first(count), last.index) == 0)
            ids[count++] = last.index;

        std::array<std::tuple<bool, double, gameplay::Id>, kMostCandidates + 1> ranked;
        for (std::size_t i = 0; i < count; ++i) {
            const Character other = scene_.state.live.at(ids[i]);
            const double loyalty = other == last ? 3 * radius_ : 0;
            ranked[i] = {!isOpen(other), searches().distanceTo(search_, ids[i]) - loyalty, ids[i]};
        }
        std::ranges::sort(std::span(ranked).first(count));
        for (const auto& [isFull, distance, id] : std::span(ranked).first(count)) {
            if (step_.search.needsSight && !searches().sees(search_, id)) continue;
            focus(scene_.state.live.at(id));
            isStraight_ = hasStraightWay(start_);
            isAlone_ = std::ranges::none_of(std::span(ids).first(count), [&](gameplay::Id other) {
                return other != lookup_.found.index &&
                       nav::groundDistance(crowd_.characters.lane(other).feet(), target_.feet) <
                           3 * target_.waiting;
            });
            if (isStraight_ || mayGetToTarget()) return true;
        }
        lookup_.found = {};
        return false;
    }

    /// One who is off the ground will come down, unless it flies.
    [[nodiscard]] bool mayGetToTarget() const {
        const ConstLane target = crowd_.characters.lane(lookup_.found.index);
        const bool hovers = target.has(simd::kFlying);
        const double below = target.onGround() || hovers ? target_.rise : kHuge;
        return start_.mayGetTo(target_.feet, {target_.slots, below, target_.rise}, hovers);
    }

    /// Whether one who stood there would be level with the target, and have no wall between them.
    [[nodiscard]] bool canStrikeFrom(Vec3d feet) const {
        const ConstLane target = crowd_.characters.lane(lookup_.found.index);
        return std::abs(feet.z - target_.feet.z) <= target_.rise &&
               isClearLine(crowd_, feet + (headOf(crowd_, lane_) - feet_), headOf(crowd_, target),
                           target_.radius, step_.search.layers);
    }

    [[nodiscard]] bool hasStraightWay(MeshWalker walker) const {
        if (start_.lacksMesh() || lane_.pursuit.guidance[lane_.index] == simd::kOnLink) return false;
        if (walker.walkTo(target_.feet)) return std::abs(walker.feet().z - target_.feet.z) <= target_.rise;
        return nav::groundDistance(walker.feet(), target_.feet) <= target_.slots &&
               canStrikeFrom(walker.feet());
    }

    // Taking a slot.

    /// Walks on if neither the level nor anyone who stands is in the way.
    bool walkPast(MeshWalker& walker, Vec3d to) {
        constexpr double kSqueeze = 0.85;
        const Vec3d from = walker.feet();
        if (!walker.walkTo(to)) return false;
        if (!around_) around_.emplace(scene_, lookup_.id, target_.feet, target_.waiting, Obstacles::kMost);
        const double distance = nav::groundDistance(from, to);
        return distance < 1 || around_->roomAlong(from, (to - from) * (1 / distance), distance, kSqueeze,
                                                  Obstacles::stands) >= distance;
    }

    /// The first place to head for: the slot, or a point on the lane, or else on the circle of slots.
    std::optional<Vec3d> wayToSlot(double yaw) {
        const Vec3d slot = pointAt(yaw, target_.slots);
        const double turn = signedDegrees<double>(yaw - target_.bearing);
        if (MeshWalker walker = start_; std::abs(turn) <= kSameSide && walkPast(walker, slot))
            return canStrikeFrom(walker.feet()) ? std::optional(walker.feet()) : std::nullopt;
        const int legs = 1 + static_cast<int>(std::abs(turn) / kLongestLeg);
        for (const double distance : {target_.lane, target_.slots}) {
            MeshWalker walker = start_;
            std::optional<Vec3d> first;
            int leg = 1;
            for (; leg <= legs && walkPast(walker, pointAt(target_.bearing + turn * leg / legs, distance));
                 ++leg)
                first = first.value_or(walker.feet());
            if (leg > legs && walkPast(walker, slot) && canStrikeFrom(walker.feet())) return first;
        }
        return std::nullopt;
    }

    [[nodiscard]] float distanceToSlot(double yaw) const {
        const double turn = std::abs(signedDegrees<double>(yaw - target_.bearing));
        return static_cast<float>(turn * kRadiansADegree * target_.lane +
                                  std::abs(target_.distance - target_.slots) / 2);
    }

    void seek(Vec3d goal, float seconds) {
        plan_.approach = Approach::Seek;
        plan_.seconds = seconds;
        lookup_.place = goal;
    }

    void closeIn(EngagePlan::Role role, double yaw, Vec3d next) {
        constexpr double kLead = 0.3;  // s
        plan_.role = role;
        plan_.distance = distanceToSlot(yaw);
        seek(next + target_.velocity * kLead, kClosingSeconds);
    }

    /// Once it stands in its slot it may drift a little, and further if the target moves or it has no way
    /// back. One who is under attack itself never walks round, or its attackers would have to follow.
    bool keepSlot() {
        const bool isTargetStill = dot(target_.velocity, target_.velocity) < kStandingSpeed * kStandingSpeed;
        const bool hasArrived = own_.stage == Engagement::Stage::Standing;
        const gameplay::Time stalled = hasArrived ? 0 : scene_.state.now - own_.since;
        const bool isInReach =
            target_.distance <= target_.radius + radius_ + step_.reach && canStrikeFrom(feet_);
        const double off = std::abs(signedDegrees<double>(own_.slotYaw - target_.bearing)) /
                           std::min(360.0 / target_.slotCount, 90.0);  // in slots
        const double tolerance = !hasArrived ? 0.2 : isTargetStill ? 0.3 : 0.7;
        // It keeps its place for the target's landing.
        plan_.role = target_.isOverhead ? EngagePlan::Role::Closes : EngagePlan::Role::Stands;
        if (target_.isOverhead) plan_.seconds = kClosingSeconds;
        if (isInReach &&
            (off <= tolerance || stalled > kSlotPatience / 2 || scene_.rings[lookup_.id].taken != 0))
            return true;
        const bool hasLeft = target_.distance > target_.bidding + 4 * radius_;
        if (!hasLeft && (stalled <= kSlotPatience || !isTargetStill)) {
            if (const std::optional<Vec3d> next = wayToSlot(own_.slotYaw)) {
                closeIn(EngagePlan::Role::Closes, own_.slotYaw, *next);
                return true;
            }
        }
        if (isInReach && off < 1) return true;
        plan_.role = EngagePlan::Role::Waits;
        return false;
    }

    bool bid() {
        const bool hasGivenUp = own_.stage == Engagement::Stage::Waiting && own_.target == lookup_.found &&
                                timeSince(own_.since) < kSlotPatience;
        if (target_.distance > target_.bidding || hasGivenUp || lane_.has(simd::kIgnoresInput)) return false;
        const int count = target_.slotCount;
        const double width = 360.0 / count;
        const bool isJustFreed = timeSince(ring().freedAt) < kFirstRefusal;
        plan_.ringYaw = ring().taken != 0 ? ring().yaw : signedDegrees(target_.bearing);
        const double position = signedDegrees<double>(target_.bearing - plan_.ringYaw) / width;
        const auto nearest = static_cast<int>(std::floor(position + 0.5));
        const int side = position >= nearest ? 1 : -1;
        for (int rank = 0; rank < count; ++rank) {
            const int slot = nearest + (rank % 2 == 0 ? -side : side) * ((rank + 1) / 2);
            if (rank > 0 && isJustFreed && std::abs(slot - position) * width > kSameSide) return false;
            plan_.sectors = sectorsOf((slot + 2 * count) % count, count);
            plan_.slotYaw = signedDegrees(plan_.ringYaw + slot * width);
            if ((ring().taken & plan_.sectors) != 0) continue;
            if (const std::optional<Vec3d> next = wayToSlot(plan_.slotYaw)) {
                closeIn(EngagePlan::Role::Bids, plan_.slotYaw, *next);
                return true;
            }
        }
        plan_.role = EngagePlan::Role::Queues;
        return false;
    }

    // Waiting.

    [[nodiscard]] bool isStanding() const { return own_.isActive() && own_.approach == Approach::Stand; }
    [[nodiscard]] Obstacles obstaclesAlong(Vec3d direction, double range) const {
        constexpr int kNeighbors = 10;
        return {scene_, lookup_.id, feet_ + direction * radius_, range + radius_, kNeighbors};
    }

    /// Those at the back have longer to wait, and look less often.
    void stand() {
        const double beyond = std::max(target_.distance - target_.bidding, 0.0);
        plan_.seconds = std::min(kWalkingSeconds + static_cast<float>(beyond / (16 * radius_)), kLongestRest);
    }

    /// Seeks a place that way if it can go at least that far.
    bool step(const Obstacles& obstacles, double yaw, double least, double most, double spacing) {
        const Vec3d direction = directionAt(yaw);
        const double room = obstacles.roomAlong(feet_, direction, most, spacing, Obstacles::any);
        if (room < least) return false;
        MeshWalker walker = start_;
        const double climb = (target_.feet.z - feet_.z) * room / std::max(target_.distance, room);
        walker.walkTo(feet_ + direction * room + Vec3d{0, 0, climb});
        if (nav::groundDistance(walker.feet(), feet_) < least) return false;
        // From there it would navigate back.
        if (isStraight_ && !hasStraightWay(walker)) return false;
        seek(walker.feet(), kWalkingSeconds);
        return true;
    }

    /// Walks up to the ring or to whoever is ahead, sidesteps toward a gap, or backs out of the lane. About a
    /// target that stands alone it also goes on round, to make room. Each move takes it nearer to the ring or
    /// to the far side, so it comes to rest.
    void wait() {
        constexpr double kLookAhead = 0.5, kFarSide = 160;
        const double toRing = std::abs(target_.distance - target_.waiting);
        const bool isInside = target_.distance < target_.waiting;
        // It takes more to set off than to go on.
        const double sidestep = kSidestep * radius_, least = isStanding() ? sidestep : 0.4 * radius_;
        const bool circles = isAlone_ && ring().taken != 0 && !(isInside && toRing >= least);
        if (toRing < least && !circles) return stand();
        const double heading = isInside && !circles ? target_.bearing : plan_.heading;
        const double range = std::max(kLookAhead * crowd_.defOf(lane_).maxWalkSpeed, 4 * radius_);
        const Obstacles obstacles = obstaclesAlong(directionAt(heading), range);
        const double around = signedDegrees<double>(target_.bearing - ring().yaw);
        const double away = around > 0 ? -1 : 1;
        if (toRing >= least) {
            if (step(obstacles, heading, least, std::min(toRing, range), kQueueSpacing)) return;
            for (const double turn : {45 * away, -45 * away, 70 * away, -70 * away}) {
                if (circles && turn == -70 * away) break;
                const double most = std::min(toRing / directionAt(turn).x, 3 * radius_);
                if (step(obstacles, heading + turn, sidestep, most, kPassingSpacing)) return;
            }
        }
        // One on the ring moves on only for someone behind it.
        const auto isFollowed = [&] {
            return obstacles.roomAlong(feet_, directionAt(target_.bearing), 2 * radius_, kQueueSpacing,
                                       Obstacles::any) < 2 * radius_;
        };
        if (circles && std::abs(around) < kFarSide && (toRing >= least || isFollowed())) {
            const double chord = 90 - 1.5 * radius_ / target_.distance / kRadiansADegree;
            for (const double turn : {chord, 100.0}) {
                if (step(obstacles, heading + turn * away, sidestep, 3 * radius_, kPassingSpacing)) return;
            }
        }
        stand();
    }

    /// It stops at the ring of a full target, or behind those who already wait, and sets off again when they
    /// do.
    void navigate() {
        if (own_.isActive() && lane_.onGround() && !start_.lacksMesh()) {
            const Vec3d way = nav::aimOf(lane_) - feet_;
            const bool hasWay = lane_.pursuit.guidance[lane_.index] != simd::kUnguided && !isWithin(way, 1.0);
            plan_.heading = hasWay ? signedDegrees(atan2Degrees(way.y, way.x)) : own_.heading;
            const bool isAtRing = target_.distance < target_.waiting + 2 * radius_ &&
                                  std::abs(feet_.z - target_.feet.z) <= target_.rise;
            if (isAtRing && ring().taken != 0 && !isOpen(lookup_.found)) return stand();
            if (queue()) return;
        }
        plan_.approach = Approach::Navigate;
        plan_.seconds = kWalkingSeconds;
    }

    /// Returns false if nobody waits ahead of it.
    bool queue() {
        const double needed = (own_.approach == Approach::Navigate ? 2.5 : 4) * radius_;
        const Obstacles obstacles = obstaclesAlong(directionAt(plan_.heading), needed + radius_);
        // Two who face each other would otherwise wait for good.
        const auto waitsAhead = [&](const Obstacle& obstacle) {
            const Engagement& other = scene_.engagements[obstacle.id];
            return other.isActive() && other.approach != Approach::Navigate && Obstacles::stands(obstacle) &&
                   std::abs(signedDegrees(other.heading - plan_.heading)) < 90;
        };
        if (obstacles.roomAlong(feet_, directionAt(plan_.heading), needed, kPassingSpacing, waitsAhead) >=
            needed)
            return false;
        for (const double turn : {0.0, 40.0, -40.0}) {
            const double spacing = turn == 0 ? kQueueSpacing : kPassingSpacing;
            if (step(obstacles, plan_.heading + turn, kSidestep * radius_, 3 * radius_, spacing)) return true;
        }
        stand();
        return true;
    }

    const EngageScene& scene_;
    const CrowdState& crowd_;
    const gameplay::StepRule& step_;
    gameplay::Search search_;
    gameplay::Lookup& lookup_;
    EngagePlan& plan_;
    const Engagement& own_;
    ConstLane lane_;
    Vec3d feet_;
    double radius_;
    MeshWalker start_;

    Focus target_;
    bool isStraight_ = false, isAlone_ = false;
    std::optional<Obstacles> around_;  ///< the target, once they are needed
};

}  // namespace

bool planEngagement(const EngageScene& scene, Character target, gameplay::Lookup& lookup) {
    return SlotPlanner(scene, target, lookup).run();
}

}  // namespace throng::detail
