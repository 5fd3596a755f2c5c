// Chooses velocities, an agent to a lane: the nearest to what its behaviours aim at that breaks no limit.
#include "simd/avoidance/boundary.hpp"
#include "simd/avoidance/neighborhood.hpp"
#include "simd/avoidance/walls.hpp"
#include "simd/spatial/capsule_search.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr float kWallBraking = 0.05F;   ///< s: it closes on a wall no faster than would take this long
constexpr float kWallLean = 3;          ///< cm/s, into a wall that it follows
constexpr float kRightHandGap = 1;      ///< radii to a wall that it keeps to
constexpr float kStoppingSpeed = 2;     ///< cm/s
constexpr float kStartingSpeed = 5;     ///< cm/s
constexpr float kResponseTime = 0.05F;  ///< s
constexpr float kLeastYield = 1;        ///< cm/s
/// How far an agent that follows a barrier leans on it in each step, to feel where it ends, in cm.
constexpr float kBarrierLean = 0.15F;
/// The share of its speed away from an overlap that an agent keeps, which hastens the spread of a heap.
constexpr float kMomentum = 0.8F;
constexpr float kEdgeSkin = 0.5F;     ///< cm
constexpr float kEdgeHorizon = 0.1F;  ///< s
/// Of its old velocity, in the mean over a decision.
constexpr float kRampShare = 0.4F;
constexpr float kLongestSubstep = 0.05F;
/// Of a leader's move in the time by which a long step outlasts a decision. More makes overlaps, and no
/// speed.
constexpr float kTrustInLeader = 0.7F;

class Steerer {
public:
    /// `place` is in the midst of theirs.
    THRONG_INLINE Steerer(const SteerArgs& args, int place, Int rows, Int roles)
        : agents_(args, rows, roles), args_(args), perSecond_(1 / args.seconds) {
        if (args.blockers.height > 0) listBlockers();
        if (none(agents_.avoids)) return;
        args.neighborCount <= kHeapSize ? listNeighbors<kHeapSize>(place)
                                        : listNeighbors<kMostNeighbors>(place);
    }

    Mask hasFullList = noLanes();

    THRONG_INLINE SteeringOf<Float, Int> run() {
        // Walls seldom hide anyone, so they are looked for afterward, and only as far as anyone was seen.
        const Neighborhood open(args_, agents_, others_, blockerCount_, otherCount_);
        if (args_.walls.level.nodes == nullptr || none(open.sight > 0.0F) || !findWalls(open.sight))
            return choose(open);
        return choose(Neighborhood(args_, agents_, others_, blockerCount_, otherCount_));
    }

private:
    THRONG_INLINE void list(const std::int32_t* rows, Mask present) {
        Other& other = others_[otherCount_++];
        other.rows = rows;
        other.present = present;
        other.hidden = noLanes();
    }

    /// Null if all are upright.
    [[nodiscard]] THRONG_INLINE const FrameLanes* frames() const {
        return args_.ups.blocks != nullptr ? &agents_.frames : nullptr;
    }

    [[nodiscard]] THRONG_INLINE CapsuleLanes capsules() const {
        const BodyLanes& body = agents_.body;
        return {{body.center.x, body.center.y, body.z},
                body.radius,
                body.halfHeight,
                gatherIds(args_, agents_.rows.lanes)};
    }

    [[nodiscard]] THRONG_INLINE NeighborQueryOf<Float, Int> queryFor(Mask lanes, Float furthest) const {
        const Float radius = agents_.body.radius;
        const Float inReach = radius + max(radius, agents_.topSpeed * (2 * args_.seconds));
        const Float range = max(select(agents_.avoids, agents_.type.range - radius, 0.0F), inReach);
        return {select(lanes, min(range, furthest), 0.0F), 0.0F, agents_.type.avoidGroups,
                agents_.type.ignoreGroups};
    }

    /// An absent lane gets its own.
    THRONG_INLINE void findRows(Mask present, Int keys, Int ownIds, std::int32_t* rows) const {
        const Spilled ids(select(present, idOf(keys), ownIds));
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) {
            const std::uint32_t row = args_.rowOf[ids[lane]];
            prefetch(args_.bodies + row);
            rows[lane] = static_cast<std::int32_t>(row);
        }
    }

    THRONG_NOINLINE void listBlockers() {
        const CapsuleLanes own = capsules();
        const auto query = queryFor(agents_.steered, kInfinity);
        CapsuleSearch<kHeapSize> search(args_.blockers, nullptr, own, query, args_.ups);
        search.run(0, 0);
        inHeap_ = search.heaped();
        for (; blockerCount_ < kMostBlockers; ++blockerCount_) {
            const Int key = search.found.keys[blockerCount_];
            const Mask present = ~inHeap_ & (key != kNoKey);
            if (none(present)) break;
            findRows(present, key, own.id, rows_[blockerCount_]);
            list(rows_[blockerCount_], present);
        }
    }

    template <int Count>
    THRONG_NOINLINE void listNeighbors(int place) {
        const CapsuleLanes own = capsules();
        const auto query = queryFor(agents_.avoids, args_.furthest);
        CapsuleSearch<Count> search(args_.crowd, args_.kinds, own, query, args_.ups);
        search.runAround(place, args_.crowdSize);
        inHeap_ |= agents_.avoids & search.heaped();
        const Int lastKey = search.found.keys[args_.neighborCount - 1];
        hasFullList = lastKey != kNoKey;

        const Mask seeks = agents_.avoids & ~inHeap_;
        const bool isDense = all(~seeks | (search.leastGapAfter(lastKey) < agents_.body.radius * 4.0F));
        const bool sifts = kWidth > 1 && !isDense && blockerCount_ == 0 && frames() == nullptr;
        Mask present[Count];
        int count = 0;
        for (; count < args_.neighborCount; ++count) {
            present[count] = seeks & (search.found.keys[count] != kNoKey);
            if (none(present[count])) break;
            findRows(present[count], search.found.keys[count], own.id, nearest_[count]);
            if (args_.lacksBodies) present[count] = withBodies(present[count], nearest_[count]);
        }
        if (!sifts) {
            for (int k = 0; k < count; ++k) list(nearest_[k], present[k]);
            return;
        }
        Int chosen = 0;
        for (int k = 0; k < count; ++k)
            chosen = withFlag(chosen, 1 << k, present[k] & mayMatter(args_, agents_, nearest_[k]));
        // In the open, few matter to any one agent. Each lane moves those up, so that the vector meets fewer.
        for (; any(chosen != 0); chosen = chosen & (chosen - 1)) {
            const Spilled entries(select(chosen != 0, placeOfBit(lowestBit(chosen)), 0));
            std::int32_t* const rows = rows_[otherCount_];
            for (int lane = 0; lane < kWidth; ++lane) rows[lane] = nearest_[entries[lane]][lane];
            list(rows, chosen != 0);
        }
    }

    THRONG_INLINE Mask withBodies(Mask present, std::int32_t* rows) const {
        std::int32_t roles[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) roles[lane] = args_.roles[rows[lane]];
        present &= load(roles) != 0;
        storeWhere(~present, rows, load(agents_.rows.lanes));
        return present;
    }

    /// Returns whether they hide anyone who was seen.
    THRONG_NOINLINE bool findWalls(Float sight) {
        const BodyLanes& body = agents_.body;
        Mask hides = noLanes();
        const auto visit = [&](Mask lanes, const WallSegment& wall) THRONG_INLINE_LAMBDA {
            walls_.offer(lanes, wall);
            hasWalls_ = true;
            for (int i = 0; i < otherCount_; ++i) {
                Other& other = others_[i];
                // One on higher ground may be in sight over the top of a slope or a stair.
                other.hidden |= lanes & other.seen & wall.hides(other.offset) &
                                (other.feetZ < body.z - 0.5F * body.halfHeight);
                hides |= other.hidden;
            }
        };
        const auto search = [&](Mask lanes, const FrameLanes* own) {
            if (none(lanes)) return;
            WallSearch<decltype(visit)>::run(args_.walls, {body.center.x, body.center.y, body.z}, own, lanes,
                                             max(sight, 2.0F * body.radius), agents_.type.walkableZ,
                                             agents_.type.layers, visit);
        };
        const Mask turned = frames() != nullptr ? agents_.frames.z.z < 1.0F : noLanes();
        search((sight > 0.0F) & ~turned, nullptr);
        search((sight > 0.0F) & turned, frames());
        return any(hides);
    }

    /// Returns a distance within which there is no edge.
    THRONG_NOINLINE Float addBoundary(Mask bound, Float topSpeed) {
        const BodyLanes& body = agents_.body;
        const float horizon = max(kEdgeHorizon, args_.seconds);
        const Float range = topSpeed * horizon + kEdgeSkin;
        Float clearance = select(bound, range, kInfinity);
        const Float3 up = frames() != nullptr ? agents_.frames.z : Float3{0.0F, 0.0F, 1.0F};
        const Float3 feet = Float3{body.center.x, body.center.y, body.z} - up * body.halfHeight;
        forEachNearestEdge(
            args_, feet, frames(), body.halfHeight, bound, range, [&](Mask present, const Float2& offset) {
                const Float distance = length(offset);
                clearance = select(present, min(clearance, distance), clearance);
                const Float limit = max(distance - kEdgeSkin, 0.0F) * (1 / horizon);
                scenery_.add(present & (distance > 1e-3F), {normalized(offset), limit, limit}, topSpeed);
            });
        return clearance;
    }

    /// Returns kKeepsRight and kSeesBarrier.
    THRONG_NOINLINE Int addWalls(Float topSpeed) {
        const BodyLanes& body = agents_.body;
        const float perBraking = 1 / max(kWallBraking, 2 * args_.seconds);
        Mask keepsRight = noLanes();
        Mask seesBarrier = noLanes();
        for (int i = 0; i < NearestWalls::kCount; ++i) {
            const Mask walled = walls_.has(i);
            if (none(walled)) continue;
            const Float distance = sqrt(walls_.squared[i]);
            const Float2 toward = walls_.points[i] * (1.0F / distance);
            const Float gap = distance - body.radius;
            keepsRight |= walled & (gap < body.radius * kRightHandGap) & (cross(body.heading, toward) > 0.8F);
            seesBarrier |= walled & (dot(toward, agents_.plan.barrier) > kFacingCosine) &
                           (gap < agents_.plan.barrierRoom + 0.5F * body.radius);
            // One whose way lies through the wall touches it, and so comes to follow it.
            const Mask faces = dot(body.heading, toward) > kFacingCosine;
            const Float room = max(select(faces, gap, gap - kEdgeSkin), 0.0F);
            const Float lean = select(faces, kWallLean, 0.0F);
            scenery_.add(walled, {toward, room * perSecond_ + lean, room * perBraking + lean}, topSpeed);
        }
        return withFlag(withFlag(0, kKeepsRight, keepsRight), kSeesBarrier, seesBarrier);
    }

    /// The velocity nearest to `aim` within the limits, or as many of them as will go.
    template <bool kSoft>
    THRONG_NOINLINE Float2 nearestAllowed(const Neighborhood& others, const Float2& aim) const {
        VelocityProgram<decltype(scenery_)::kCapacity + kMostMet> program(aim, others.topSpeed);
        for (const auto& limit : scenery_) program.add({limit.normal, kSoft ? limit.soft : limit.hard});
        for (const auto& limit : others.limits) program.add({limit.normal, kSoft ? limit.soft : limit.hard});
        return program.velocity;
    }

    /// Leaves in `draw` the number of the direction to take next. One who has turned back 63 times is in too
    /// small a room to get clear, and gives up.
    THRONG_NOINLINE Float2 disperse(const Neighborhood& others, Int& draw) const {
        const BodyLanes& body = agents_.body;
        const Int id = gatherIds(args_, agents_.rows.lanes);
        draw = max((body.flags & kDispersalBits) >> kDispersalShift, 1);
        const Float2 flow = dispersalVelocity(id, draw) * agents_.plan.maxSpeed;
        const Mask turnsBack = scenery_.forbid(flow);
        draw = select(turnsBack, draw + 1, draw);
        // Any other will do for this step.
        const Float2 another =
            dispersalVelocity(id, asInt(body.center.x) ^ asInt(body.center.y)) * agents_.plan.maxSpeed;
        return nearestAllowed<false>(others, select(turnsBack, another, flow) + others.push);
    }

    /// A push overrides the soft limits, or pressure could not pass through a crowd.
    THRONG_NOINLINE Float2 withPush(const Neighborhood& others, const Float2& velocity) const {
        const Float2 away = normalized(others.push);
        const Float2 kept =
            away * (max(dot(agents_.body.velocity, away), 0.0F) * (1.0F - others.resolve) * kMomentum);
        return nearestAllowed<false>(others, velocity + others.push + kept);
    }

    THRONG_NOINLINE SteeringOf<Float, Int> choose(const Neighborhood& others) {
        const BodyLanes& body = agents_.body;
        const PlanLanes& plan = agents_.plan;
        const Float2 still = {0.0F, 0.0F};
        const Mask disperses = inHeap_ | others.disperses;
        // The boundary binds those who avoid or are shoved, and comes before all else.
        Mask bound = agents_.avoids | others.shoved | inHeap_;
        if (args_.isLongStep) bound &= (agents_.type.role != 0) | others.shoved;
        const Float clearance =
            args_.boundary.height > 0 && any(bound) ? addBoundary(bound, others.topSpeed) : kInfinity;
        Int flags = others.behaviors.flags() | (hasWalls_ ? addWalls(others.topSpeed) : 0);
        // With nobody about, barriers are left to movement.
        const Mask barred =
            ((others.sight > 0.0F) | others.shoved | disperses | (scenery_.leastHard < others.topSpeed)) &
            ~hasFlag(flags, kSeesBarrier) & (lengthSquared(plan.barrier) > 0.0F);
        const Float barrierLimit = plan.barrierRoom * perSecond_;
        scenery_.add(barred, {plan.barrier, barrierLimit, barrierLimit}, others.topSpeed);

        const Float2 yield = others.behaviors.yielding.velocity(others.push);
        Float2 best = nearestAllowed<true>(
            others, select(agents_.avoids, others.behaviors.aim(yield) * others.resolve, plan.free));
        const Mask pushed = lengthSquared(others.push) > 0.0F;
        if (any(pushed)) best = select(pushed, withPush(others, best), best);
        if (any(disperses)) {
            Int draw;
            best = select(disperses, disperse(others, draw), best);
            flags = flags | select(disperses, (draw << kDispersalShift) & kDispersalBits, 0);
        }

        // One who is hindered eases toward the best, does not creep, and stops before it turns back.
        const Mask hindered = (agents_.avoids | inHeap_) &
                              ((lengthSquared(best - plan.desired) > 0.01F) | body.has(kFollowsWall));
        const Float creeping = select(lengthSquared(body.velocity) > 0.0F, kStoppingSpeed, kStartingSpeed);
        const Float slowest = min(creeping, plan.maxSpeed * 0.05F);
        const Float2 change =
            select(~pushed & ~disperses & (lengthSquared(best) < slowest * slowest), still, best) -
            body.velocity;
        const Float response = select(pushed | disperses | (lengthSquared(change) < 1.0F), 1.0F,
                                      args_.seconds / (args_.seconds + kResponseTime));
        Float2 velocity =
            body.velocity + capped(change * response, agents_.type.maxAcceleration * args_.seconds);
        velocity = select(
            hindered, select(~disperses & (dot(velocity, body.velocity) < 0.0F), still, velocity), plan.free);

        // Between decisions, one who is passing may run into another who has had to brake. It goes no deeper.
        Mask sinks = noLanes();
        if (args_.seconds > args_.stepSeconds)
            sinks = (others.resolve == 0.0F) & hindered & ~disperses & (dot(velocity, others.push) < 0.0F);
        if (any(sinks)) {
            const Float2 away = normalized(others.push);
            velocity = select(sinks, velocity - away * dot(velocity, away), velocity);
        }

        // It changes faster only as far as the hard limits require.
        const Float leastHard = min(scenery_.leastHard, others.limits.leastHard);
        const Mask brakes = scenery_.forbid(velocity) | others.limits.forbid(velocity);
        if (any(brakes)) {
            const Float2 allowed = nearestAllowed<false>(others, velocity);
            velocity = select(
                brakes, select((leastHard >= 0.0F) & (dot(allowed, body.velocity) < 0.0F), still, allowed),
                velocity);
        }
        const Mask leans =
            barred & (dot(plan.barrier, velocity) > barrierLimit - 0.01F) & (lengthSquared(velocity) > 0.0F);
        if (any(leans))
            velocity =
                select(leans, capped(velocity + plan.barrier * (kBarrierLean * perSecond_), others.topSpeed),
                       velocity);

        // A decision of several steps is reached gradually, unless the way there would break a limit.
        Mask atOnce = brakes | sinks;
        if (args_.seconds > args_.stepSeconds)
            atOnce |= others.limits.forbid(velocity + (body.velocity - velocity) * kRampShare);

        // Over several substeps, a character left to itself would not keep to the velocity that was checked.
        Mask diverted = hindered | atOnce | others.overlaps;
        // A distant one is left to itself even so, since one who is diverted never leaves a ledge.
        if (args_.stepSeconds > kLongestSubstep && !args_.isLongStep) diverted |= leastHard < others.topSpeed;
        flags = withFlag(withFlag(flags, kReplacesFree, diverted), kGivesWay,
                         lengthSquared(yield) > kLeastYield * kLeastYield);
        flags = withFlag(flags, kAtOnce, atOnce);

        // Nothing changes among those who all stand apart, so a world need not steer them.
        const Mask rests = agents_.isQuiet & ~(others.disturbed | others.overlaps | inHeap_);
        const auto unlessAtRest = [&](Float value)
                                      THRONG_INLINE_LAMBDA { return select(rests, 0.0F, value + 0.0F); };
        return {unlessAtRest(velocity.x),
                unlessAtRest(velocity.y),
                select(rests, 0, flags),
                clearance,
                unlessAtRest(yield.x),
                unlessAtRest(yield.y),
                unlessAtRest(others.behaviors.queuePriority()),
                0.0F};
    }

    AgentLanes agents_;
    Other others_[kMostMet];
    std::int32_t nearest_[kMostNeighbors][kWidth];  ///< rows
    std::int32_t rows_[kMostMet][kWidth];  ///< for those of others_ that are blockers, or have been moved up
    NearestWalls walls_;
    SpeedLimits<kMostEdges + NearestWalls::kCount + 1> scenery_;
    Mask inHeap_ = noLanes();
    const SteerArgs& args_;
    float perSecond_;
    int otherCount_ = 0, blockerCount_ = 0;
    bool hasWalls_ = false;
};

/// Agents in the order of the tree, so that those who share a vector are near each other.
struct Queue {
    std::int32_t places[kSteerGrain + kWidth], rows[kSteerGrain + kWidth], roles[kSteerGrain + kWidth];
    int count = 0;

    THRONG_INLINE void add(Mask lanes, Int place, Int row, Int role) {
        compress(places + count, place, lanes);
        compress(rows + count, row, lanes);
        count += compress(roles + count, role, lanes);
    }
};

THRONG_NOINLINE void steerQueue(const SteerArgs& args, const Queue& queue, SteerTotals& totals) {
    Steering discarded;
    // Most of their neighbours are among them too.
    constexpr int kAhead = 64;
    const auto fetch = [&](int from, int to) THRONG_INLINE_LAMBDA {
        for (int i = from; i < min(to, queue.count); ++i) {
            prefetch(args.bodies + queue.rows[i]);
            prefetch(args.plans + queue.rows[i]);
        }
    };
    fetch(0, kAhead);
    for (int first = 0; first < queue.count; first += kWidth) {
        const int count = min(queue.count - first, kWidth);
        void* results[kWidth];
        for (int lane = 0; lane < kWidth; ++lane)
            results[lane] = lane < count ? &args.plans[queue.rows[first + lane]].steering : &discarded;
        fetch(first + kAhead, first + kAhead + kWidth);
        const Mask used = firstLanes(count);
        const Int rows = select(used, load(queue.rows + first), queue.rows[first]);
        const Int roles = select(used, load(queue.roles + first), queue.roles[first] & (-1 << kRoleBits));
        Steerer steerer(args, queue.places[first + count / 2], rows, roles);
        storeRows(results, steerer.run());
        totals.fullLists += countBits(bits(steerer.hasFullList));
    }
    totals.steered += queue.count;
}

SteerTotals steer(const SteerArgs& args, int firstPlace, int endPlace) {
    // A loop for each look-up, so that their waits for memory overlap.
    const int count = endPlace - firstPlace;
    const std::uint32_t* const ids = args.crowd.objects.id + firstPlace;
    std::uint32_t rows[kSteerGrain];
    std::int32_t roles[kSteerGrain];
    for (int i = 0; i < count; ++i) rows[i] = args.rowOf[ids[i]];
    if (args.kinds == nullptr) {
        for (int i = 0; i < count; ++i) roles[i] = args.roles[rows[i]];
    } else {
        const auto rowCount = static_cast<std::uint32_t>(args.rowCount);
        for (int i = 0; i < count; ++i)
            roles[i] = rows[i] < rowCount && args.ids[rows[i]] == ids[i] ? args.roles[rows[i]] : 0;
    }
    for (int i = count; i % kWidth != 0; ++i) rows[i] = roles[i] = 0;

    SteerTotals totals = {};
    const auto steerThose = [&](std::int32_t pace, const SteerArgs& own) {
        Queue queue;
        for (int first = 0; first < count; first += kWidth) {
            const Int role = load(roles + first);
            if (const Mask lanes = (role & (kSteered | kForOwnStep)) == (kSteered | pace); any(lanes))
                queue.add(lanes, laneIndex() + (firstPlace + first), load(rows + first), role);
        }
        steerQueue(own, queue, totals);
    };
    steerThose(0, args);
    SteerArgs own = args;
    own.seconds = args.stepSeconds;
    steerThose(kForOneStep, own);
    for (int level = 0; level < 2 && args.lodSeconds[level] > 0; ++level) {
        own.seconds = own.stepSeconds = args.lodSeconds[level];
        own.isLongStep = true;
        // Closing half the gap in so long a step, a column would crawl or string out.
        own.leaderShare = kTrustInLeader * max(1 - args.seconds / own.seconds, 0.0F);
        steerThose(kForReducedStep << level, own);
    }
    return totals;
}

}  // namespace

const AvoidanceKernels avoidanceKernels = {steer, crossesBoundary};

}  // namespace throng::simd::THRONG_ISA
