// Chooses velocities, an agent to a lane. Two kinds of half-plane bound each choice:
//
//   hard  keep this very step from crossing an edge or closing more than half the gap to anyone.
//         Standing still meets them, so capsules that are apart stay apart however dense the crowd
//   soft  reciprocal avoidance up to the horizon. These give way, farthest first, when they conflict
#include "simd/avoidance/dispersal.hpp"
#include "simd/avoidance/encounter.hpp"
#include "simd/lanes/rows.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr int kUsualNeighbors = 10;
constexpr std::size_t kRowsAhead = 32;
constexpr int kBlockers = 4;
constexpr int kEdges = 4;
constexpr int kMaxHard = kEdges + 1 + kBlockers + kMostNeighbors;
constexpr int kMaxSoft = kBlockers + kMostNeighbors;

/// Capsules that overlap by this much of their summed radii only push each other apart.
constexpr float kDeepOverlap = 0.15F;
/// The share of an overlap that a step removes. More would oscillate among six neighbours.
constexpr float kSeparationPerStep = 0.5F;
constexpr float kFastestSeparation = 30;  ///< per second
/// The tangent of how far to the right an agent turns when its way is wholly blocked.
constexpr float kDetour = 3;
/// How far an agent that follows a wall leans on it in each step, to feel where it ends, in cm.
constexpr float kBarrierLean = 0.15F;
/// The share of its speed away from an overlap that an agent keeps, which hastens the spread of a heap.
constexpr float kMomentum = 0.8F;
/// An agent gives up its desired velocity at an overlap of this much of the summed radii.
constexpr float kDiscouragingOverlap = 0.03F;
/// The room that an impatient agent leaves ahead, over the summed radii, and how fast it does so, per second.
constexpr float kQueueGap = 0.2F;
constexpr float kQueueRate = 4;
constexpr float kEdgeSkin = 0.5F;     ///< cm
constexpr float kEdgeHorizon = 0.1F;  ///< s
constexpr float kRestingSpeed = 1;    ///< cm/s
constexpr float kLongestSubstep = 0.05F;

template <int Capacity>
struct HalfPlanes {
    HalfPlane planes[Capacity];
    int count = 0;

    /// Lanes whose agent is too slow to cross the plane are left free.
    THRONG_INLINE Mask add(Mask lanes, const HalfPlane& plane, Float speedLimit) {
        lanes &= plane.limit < speedLimit;
        if (any(lanes))
            planes[count++] = {select(lanes, plane.normal, Float2{0.0F, 0.0F}),
                               select(lanes, plane.limit, kInfinity)};
        return lanes;
    }
    [[nodiscard]] const HalfPlane* begin() const { return planes; }
    [[nodiscard]] const HalfPlane* end() const { return planes + count; }
};

class Steerer {
public:
    THRONG_INLINE Steerer(const SteerArgs& args, const std::int32_t* places, Mask avoids)
        : agents_(loadAgents(args, places)),
          avoids_(avoids),
          desired_{agents_.desiredX, agents_.desiredY},
          free_{agents_.freeX, agents_.freeY},
          speedLimit_(max(agents_.maxSpeed, length(free_))),
          perHorizon_(1.0F / max(agents_.horizon, args.seconds)),
          range_(max(select(avoids, agents_.range, 0.0F),
                     agents_.body.radius * (2 + 2 * kPersonalSpace) + speedLimit_ * (2 * args.seconds))),
          hasHard_(avoids & ~avoids),
          hasSoft_(hasHard_),
          crowdedOut_(hasHard_),
          deep_(hasHard_),
          inHeap_(hasHard_),
          goesOn_(hasHard_),
          backsOff_(hasHard_),
          listIsFull_(hasHard_),
          args_(args),
          perSecond_(1 / args.seconds),
          places_(places) {}

    THRONG_INLINE SteeringOf<Float, Int> run() {
        // The boundary binds those who avoid or are shoved, and comes before all else.
        HalfPlanes<kBlockers> shoves;
        const Mask shoved = args_.blockers.height > 0 ? addBlockers(shoves) : hasHard_;
        if (args_.boundary.height > 0 && any(avoids_ | shoved)) addBoundary(avoids_ | shoved);
        for (const HalfPlane& plane : shoves) addHard(shoved, plane);
        wallCount_ = hard_.count;
        if (any(avoids_))
            args_.neighbors <= kUsualNeighbors ? addNeighbors<kUsualNeighbors>()
                                               : addNeighbors<kMostNeighbors>();
        addBarrier();
        return choose();
    }

private:
    THRONG_INLINE static AgentLanes loadAgents(const SteerArgs& args, const std::int32_t* places) {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args.agents + places[lane];
        return loadRows<AgentLanes>(rows);
    }

    THRONG_INLINE void addHard(Mask lanes, const HalfPlane& plane) {
        hasHard_ |= hard_.add(lanes, plane, speedLimit_);
    }

    /// A lane without a neighbour gets the agent's own row.
    THRONG_INLINE void findRows(Int key, const void** rows) const {
        const Spilled ids(select(key == kNoKey, agents_.goal.id, idOf(key)));
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args_.agents + args_.rowOf[ids[lane]];
    }

    THRONG_NOINLINE void addBoundary(Mask bound) {
        const float horizon = max(kEdgeHorizon, args_.seconds);
        const Float range = speedLimit_ * horizon + kEdgeSkin;
        clearance_ = select(bound, range, kInfinity);
        const EdgeSearch<kEdges> search(args_, agents_.body, bound, range);
        for (const Int key : search.found.keys) {
            const Mask present = key != kNoKey;
            if (none(present)) break;
            const Spilled ids(select(present, idOf(key), 0));
            const void* rows[kWidth];
            for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args_.edges + ids[lane];
            const Float2 offset = horizontal(loadRows<EdgeLanes>(rows).offsetFrom(search.feet));
            const Float distance = length(offset);
            clearance_ = select(present, min(clearance_, distance), clearance_);
            addHard(present & (distance > 1e-3F),
                    {normalized(offset), max(distance - kEdgeSkin, 0.0F) * (1 / horizon)});
        }
    }

    /// Returns the lanes that a blocker could stop in this step.
    THRONG_NOINLINE Mask addBlockers(HalfPlanes<kBlockers>& shoves) {
        OldSearch<kBlockers> search(args_.blockers, nullptr, agents_, avoids_ | ~avoids_, range_);
        search.run(0, 0);
        inHeap_ = search.heaped();
        Mask shoved = inHeap_;
        for (int i = 0; i < kBlockers; ++i) {
            const Int key = select(inHeap_, kNoKey, search.found.keys[i]);
            const Mask present = key != kNoKey;
            if (none(present)) break;
            const void* rows[kWidth];
            findRows(key, rows);
            const Encounter other(agents_, loadRows<AgentBody<Float>>(rows), idOf(key), present);
            // A blocker shoves as fast as it moves, and no faster, so one that appears does not launch
            // anyone.
            const Float shove = max(length(other.theirVelocity) * 1.25F, max(agents_.maxSpeed, 60.0F));
            const Float limit = max(other.gap * perSecond_, -shove);
            speedLimit_ = select(present, max(speedLimit_, limit * -1.001F), speedLimit_);
            shoved |= shoves.add(present, {other.toward, limit}, speedLimit_);
            hasSoft_ |= soft_.add(present & avoids_, other.anticipation(agents_, perHorizon_), speedLimit_);
        }
        return shoved;
    }

    template <int Count>
    THRONG_NOINLINE void addNeighbors() {
        OldSearch<Count> search(args_.crowd, &args_, agents_, avoids_, range_);
        search.run(max(places_[0] - 6, 0), min(places_[0] + kWidth + 6, args_.crowdSize));
        listIsFull_ = search.heaped() | (search.found.keys[args_.neighbors - 1] != kNoKey);
        inHeap_ |= search.heaped();
        for (int i = 0; i < args_.neighbors && any(search.found.keys[i] != kNoKey); ++i)
            addNeighbor(select(inHeap_, kNoKey, search.found.keys[i]));
    }

    THRONG_NOINLINE void addNeighbor(Int key) {
        const Mask present = key != kNoKey;
        const void* rows[kWidth];
        findRows(key, rows);
        const auto body = loadRows<AgentBody<Float>>(rows);
        const Encounter other(agents_, body, idOf(key), present);
        // The nearest come first, so one who is deep in another knows it by now, and may shove the rest
        // aside.
        deep_ |= present & (other.gap <= other.touching * -kDeepOverlap);
        Mask fenced = present & ~deep_;
        if (const Mask leaves = present & (agents_.dispersal != 0); any(leaves))
            fenced &= ~checkDispersal(leaves, other, rows, idOf(key));

        const Float charge =
            select(body.weight >= kUnyielding, min(dot(other.theirVelocity, other.toward), 0.0F), 0.0F);
        addHard(fenced, {other.toward, max(other.gap, 0.0F) * (0.5F * perSecond_) + charge});
        HalfPlane softPlane = other.anticipation(agents_, perHorizon_);
        const Mask impatient = present & ((agents_.goal.flags & kImpatient) != 0);
        if (any(impatient)) breakDeadlock(impatient, other, rows, softPlane);
        hasSoft_ |= soft_.add(fenced, softPlane, speedLimit_);

        const Float intrusion = other.touching * kPersonalSpace - other.gap;
        const Mask pressed = present & (intrusion > 0.0F);
        if (any(pressed)) {
            const float rate = min(kSeparationPerStep * perSecond_, kFastestSeparation);
            push_ = select(pressed, push_ - other.toward * (intrusion * other.share * rate), push_);
            resolve_ = select(
                pressed, min(resolve_, max(1.0F + other.gap / (other.touching * kDiscouragingOverlap), 0.0F)),
                resolve_);
        }

        const Mask settled = (agents_.goal.flags & kHasSettled) != 0;
        const Mask leans = present & ((agents_.goal.flags & kMaySettle) != 0) &
                           (other.gap < other.touching * select(settled, Float(1.0F), Float(0.4F)));
        if (any(leans)) crowdedOut_ |= leans & holdsTheGoal(body, rows, other.touching);
    }

    /// Returns the lanes in which the other disperses too, and so is no obstacle.
    THRONG_NOINLINE Mask checkDispersal(Mask lanes, const Encounter& other, const void* const* rows,
                                        Int otherId) {
        Float columns[4];
        loadColumns(rows, offsetof(Agent, barrierX), columns);
        const Mask together = lanes & (asInt(columns[3]) != 0);
        const Mask follows = together & (other.gap < other.touching) &
                             (dispersalRank(otherId) < dispersalRank(agents_.goal.id)) &
                             (dot(other.toward, Float2{agents_.velocityX, agents_.velocityY}) < 0.0F);
        goesOn_ |= follows | (together & (other.gap < other.touching * -kDiscouragingOverlap));
        return together;
    }

    /// Of two that press the same way, the one behind leaves room, so no arch can form at a door. Of two that
    /// face each other, the one without right of way backs off, and so do those whom it backs into.
    THRONG_NOINLINE void breakDeadlock(Mask impatient, const Encounter& other, const void* const* rows,
                                       HalfPlane& softPlane) {
        const auto theirs = loadRows<AgentGoal<Float, Int>>(rows, offsetof(Agent, goal));
        Float columns[4];
        loadColumns(rows, offsetof(Agent, desiredX), columns);
        const Float2 theirDesired = {columns[0], columns[1]};
        const Float2 heading = normalized(desired_);
        const Float2 theirHeading = normalized(theirDesired);
        const Mask theyPress = impatient & (lengthSquared(theirDesired) > 0.1F * lengthSquared(desired_));
        const Mask opposed = dot(heading, theirHeading) < -0.8F;
        const Mask queues = theyPress & (dot(heading, theirHeading) > 0.3F) &
                            (dot(other.toward, heading + theirHeading) > 0.0F);
        const Float closing = (other.gap - other.touching * kQueueGap) * min(kQueueRate, 0.5F * perSecond_);
        softPlane = {select(queues, other.toward, softPlane.normal),
                     select(queues, closing, softPlane.limit)};

        const Int theirRight = theirs.flags >> kRightOfWayShift;
        const Int ownRight = agents_.goal.flags >> kRightOfWayShift;
        const Mask outranks =
            (theirRight > ownRight) | ((theirRight == ownRight) & (theirs.id < agents_.goal.id));
        const Mask backsThisWay = ((theirs.flags & kBacksOff) != 0) & (dot(heading, theirHeading) > 0.0F);
        const Float near = select((agents_.goal.flags & kBacksOff) != 0, Float(1.0F), Float(0.6F));
        backsOff_ |= theyPress & (other.gap < other.touching * near) & (dot(other.toward, heading) > 0.5F) &
                     ((opposed & outranks) | backsThisWay);
    }

    /// Whether the other has settled nearer than the agent to much the same goal.
    THRONG_INLINE Mask holdsTheGoal(const AgentBody<Float>& other, const void* const* rows,
                                    Float touching) const {
        const auto theirs = loadRows<AgentGoal<Float, Int>>(rows, offsetof(Agent, goal));
        const auto squaredToGoal = [&](Float x, Float y) {
            return lengthSquared(Float2{x - agents_.goal.x, y - agents_.goal.y});
        };
        return ((theirs.flags & kHasSettled) != 0) &
               (squaredToGoal(theirs.x, theirs.y) < touching * touching) &
               ((squaredToGoal(other.x, other.y) < squaredToGoal(agents_.body.x, agents_.body.y)) |
                ((agents_.goal.flags & kTakesAnyPlace) != 0));
    }

    /// The desired velocity, turned right by as much as others hold it up. Everyone passing on one side is
    /// what untangles a symmetric meeting, and makes lanes in a corridor.
    [[nodiscard]] THRONG_INLINE Float2 detour() const {
        Float loss = 0.0F;
        for (const HalfPlane& plane : soft_)
            loss = max(loss, max(plane.excess(desired_), 0.0F) * dot(plane.normal, desired_));
        const Float side = select((agents_.goal.flags & kPassesLeft) != 0, Float(-kDetour), Float(kDetour));
        const Float turn = min(loss / max(lengthSquared(desired_), kTiny), 1.0F) * side;
        return select(turn != 0.0F, (desired_ + rightOf(desired_) * turn) * (1.0F / sqrt(1.0F + turn * turn)),
                      desired_);
    }

    [[nodiscard]] THRONG_INLINE Mask disperses() const { return inHeap_ | goesOn_; }

    /// Sets `turnsBack` for those whose way out of a heap is barred.
    THRONG_NOINLINE Float2 disperse(Mask& turnsBack) const {
        const Float2 flow = dispersalVelocity(agents_, max(agents_.dispersal, 1));
        turnsBack = barrier_.excess(flow) > 0.0F;
        for (int i = 0; i < wallCount_; ++i) turnsBack |= hard_.planes[i].excess(flow) > 0.0F;
        turnsBack &= disperses();
        // Any other will do for this step.
        const Float2 other = dispersalVelocity(agents_, asInt(agents_.body.x) ^ asInt(agents_.body.y));
        return nearestAllowed(select(turnsBack, other, flow) + push_, false);
    }

    /// With nobody about, walls are left to movement.
    THRONG_INLINE void addBarrier() {
        const Float2 toward = {agents_.barrierX, agents_.barrierY};
        const Mask walled = (hasSoft_ | hasHard_ | disperses()) & (lengthSquared(toward) > 0.0F);
        barrier_ = {select(walled, toward, Float2{0.0F, 0.0F}),
                    select(walled, agents_.barrierRoom * perSecond_, kInfinity)};
    }

    /// The velocity nearest to `aim` within the hard planes, and then as many of the others as will go.
    THRONG_NOINLINE Float2 nearestAllowed(const Float2& aim, bool withSoft) const {
        VelocityProgram<kMaxHard + kMaxSoft> program(aim, speedLimit_);
        program.add(barrier_);
        for (const HalfPlane& plane : hard_) program.add(plane);
        for (int i = 0; withSoft && i < soft_.count; ++i) program.add(soft_.planes[i]);
        return program.velocity;
    }

    THRONG_NOINLINE SteeringOf<Float, Int> choose() const {
        const Float2 present = {agents_.velocityX, agents_.velocityY};
        const Float2 way = select(backsOff_, rightOf(desired_) * kRightward - desired_ * kBackward, detour());
        Float2 chosen = nearestAllowed(select(avoids_, way * resolve_, free_), true);
        // A push overrides the soft planes, or pressure could not pass through a crowd.
        if (const Mask pushed = lengthSquared(push_) > 0.0F; any(pushed)) {
            const Float2 away = normalized(push_);
            const Float2 kept = away * (max(dot(present, away), 0.0F) * (1.0F - resolve_) * kMomentum);
            chosen = select(pushed, nearestAllowed(chosen + push_ + kept, false), chosen);
        }
        Mask turnsBack = disperses();
        if (any(disperses())) chosen = select(disperses(), disperse(turnsBack), chosen);
        const Mask rests = avoids_ & (lengthSquared(desired_) == 0.0F) &
                           (lengthSquared(chosen) < kRestingSpeed * kRestingSpeed);
        const Float2 best = select(rests, Float2{0.0F, 0.0F}, chosen);

        // It accelerates toward the best, and changes faster only as far as the hard planes require.
        const Mask hindered = (avoids_ | inHeap_) & (lengthSquared(best - desired_) > 0.01F);
        const Float2 eased = select(
            hindered, present + capped(best - present, agents_.maxAcceleration * args_.seconds), free_);
        Float haste = 0.0F;
        const auto hasten = [&](const HalfPlane& plane) THRONG_INLINE_LAMBDA {
            const Float excess = max(plane.excess(eased), 0.0F);
            haste = max(haste, excess / max(dot(plane.normal, eased - best), max(excess, kTiny)));
        };
        hasten(barrier_);
        for (const HalfPlane& plane : hard_) hasten(plane);
        Float2 velocity = select(haste > 0.0F, eased + (best - eased) * haste, eased);
        const Mask leans = (barrier_.excess(velocity) > -0.01F) & (lengthSquared(best) > 0.0F);
        velocity = select(
            leans, capped(velocity + barrier_.normal * (kBarrierLean * perSecond_), speedLimit_), velocity);

        // Over several substeps, a character left to itself would not keep to the velocity that was checked.
        Mask diverted = hindered | (haste > 0.0F);
        if (args_.seconds > kLongestSubstep) diverted |= hasHard_;
        Int flags = withFlag(withFlag(0, kReplacesFree, diverted), kCrowdedOut, crowdedOut_);
        flags = withFlag(withFlag(flags, kMustBackOff, backsOff_), kListIsFull, listIsFull_);
        flags = withFlag(withFlag(flags, kDisperses, disperses()), kTurnsBack, turnsBack);
        return {velocity.x + 0.0F, velocity.y + 0.0F, flags, clearance_};
    }

    AgentLanes agents_;
    Mask avoids_;
    Float2 desired_, free_;
    Float speedLimit_, perHorizon_, range_;
    Float2 push_ = {0.0F, 0.0F};  ///< away from those too close
    Float resolve_ = 1.0F;        ///< how much of its desired velocity an overlapping agent keeps
    Float clearance_ = kInfinity;
    Mask hasHard_;  ///< has a hard plane
    Mask hasSoft_;  ///< has a soft plane
    Mask crowdedOut_;
    Mask deep_;    ///< in another
    Mask inHeap_;  ///< see OldSearch
    Mask goesOn_;  ///< dispersing
    Mask backsOff_;
    Mask listIsFull_;
    HalfPlane barrier_;
    HalfPlanes<kMaxHard> hard_;
    HalfPlanes<kMaxSoft> soft_;
    const SteerArgs& args_;
    float perSecond_;
    int wallCount_ = 0;  ///< the hard planes of edges and blockers, which come first
    const std::int32_t* places_;
};

void steer(const SteerArgs& args, int firstPlace, int endPlace) {
    std::int32_t places[kSteerGrain + kWidth];
    int count = 0;
    for (int place = firstPlace; place < endPlace; place += kWidth) {
        const Mask steered = firstLanes(endPlace - place) & ((load(args.roles + place) & kSteered) != 0);
        count += compress(places + count, laneIndex() + place, steered);
    }
    if (count == 0) return;
    store(places + count, Int(places[count - 1]));  // spare lanes repeat the last agent

    for (int first = 0; first < count; first += kWidth) {
        std::int32_t roles[kWidth];
        void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) {
            roles[lane] = args.roles[places[first + lane]];
            rows[lane] = args.results + places[first + lane];
            prefetch(args.agents + places[first + lane], kRowsAhead * sizeof(Agent));
            prefetch(args.agents + places[first + lane], kRowsAhead * sizeof(Agent) + 64);
        }
        storeRows(rows, Steerer(args, places + first, (load(roles) & kAvoids) != 0).run());
    }
}

class CrossingSearch {
public:
    THRONG_INLINE CrossingSearch(const Tree& boundary, const Edge* edges, const Stride& stride)
        : reach({stride.from[0], stride.from[1], stride.from[2], 0.0F, 0.0F, 0.0F, stride.height, 0.0F},
                stride.from[2]),
          ids_(boundary.objects.id),
          edges_(edges),
          stride_(stride) {
        reach.setSquaredRadius(firstLanes(1), lengthSquared(Vec2{stride.move[0], stride.move[1]}));
        Descent<CrossingSearch>::run(boundary, *this);
    }

    /// Ending on an edge counts as crossing it, and leaving one does not.
    THRONG_INLINE void scan(int first, int end) {
        const Float2 move = {stride_.move[0], stride_.move[1]};
        for (int place = first; place < end; place += kWidth) {
            const void* rows[kWidth];
            for (int lane = 0; lane < kWidth; ++lane) rows[lane] = edges_ + ids_[min(place + lane, end - 1)];
            const auto edge = loadRows<EdgeLanes>(rows);
            const Float3 start = edge.from - Float3{stride_.from[0], stride_.from[1], stride_.from[2]};
            const Float turn = cross(move, horizontal(edge.along));
            const Float alongMove = cross(horizontal(start), horizontal(edge.along)) / turn;
            const Float alongEdge = cross(horizontal(start), move) / turn;
            crosses |= any((alongMove > 0.0F) & (alongMove <= 1.0F) & (abs(alongEdge - 0.5F) <= 0.50001F) &
                           (abs(start.z + edge.along.z * alongEdge) <= stride_.height));
        }
    }

    Reach reach;
    bool crosses = false;

private:
    const std::uint32_t* ids_;
    const Edge* edges_;
    const Stride& stride_;
};

bool crossesBoundary(const Tree& boundary, const Edge* edges, const Stride& stride) {
    return CrossingSearch(boundary, edges, stride).crosses;
}

}  // namespace

const AvoidanceKernels avoidanceKernels = {steer, crossesBoundary};

}  // namespace throng::simd::THRONG_ISA
