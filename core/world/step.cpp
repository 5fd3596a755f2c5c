// One tick: the table of stages.
#include <chrono>
#include <numeric>
#include <utility>

#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

/// What a stage is given.
struct Step {
    WorldState& world;
    float seconds;
    Status fault;  ///< the first; the step goes on after it
    bool isAborted = false;
    simd::MoveArgs move = {};                  ///< once it has been made
    simd::BeforeMoveBlock* carries = nullptr;  ///< for gaits, where there are no contacts to note them

    void note(Status another) { keepFirst(fault, std::move(another)); }
    /// For a stage that those after it cannot do without.
    void require(Status outcome) {
        isAborted = !outcome;
        if (isAborted) fault = std::move(outcome);
    }
    template <class Body>
    void inZone(const ZoneSite& site, std::size_t items, const Body& body) const {
        world.context.inZone(site, items, body);
    }
};

struct Stage {
    Phase phase;                             ///< that its time is charged to
    std::span<const ZoneSite* const> zones;  ///< of the kernels that it runs
    void (*run)(Step& step);
    bool (*isNeeded)(const WorldState& world) = nullptr;  ///< null: always
};

/// All that could fail for want of memory, but for what is counted in memoryShortages.
void prepare(Step& step) {
    WorldState& world = step.world;
    world.levelChanges.read(world.levelState());
    world.rootMotion.prepare(world);
    step.carries = world.gaits.beforeMove(world);
    world.abilityFeed.prepareStep();
    world.steps.clear();
    world.stats = {};
    world.events.clear();
}

void runCustomModes(Step& step) {
    WorldState& world = step.world;
    step.inZone(zones::kCustomModes, world.customModes.isInUse() ? world.characters.awake.size() : 0,
                [&] { step.note(world.customModes.update(world, step.seconds)); });
}

void playRootMotion(Step& step) {
    WorldState& world = step.world;
    step.inZone(zones::kRootVelocity,
                world.animatorState().players.size() + world.animatorState().sources.size(),
                [&] { step.note(world.rootMotion.feed(world, step.seconds)); });
}

void move(Step& step) {
    WorldState& world = step.world;
    step.inZone(zones::kMove, world.characters.awake.size(), [&](Zone& zone) {
        step.move = world.motion.move(
            world, step.seconds, world.contacts.isInUse() ? world.contacts.beforeMove(world) : step.carries,
            [&](std::uint32_t begin, std::uint32_t end, std::span<const simd::MoveReport> reports) {
                world.crowding.undoCrossings(world, begin, end, reports);
            });
        zone.items = world.stats.moves;
        zone.slowItems = world.stats.solvedMoves;
        zone.truncatedItems = world.stats.trapped;
    });
    world.hostDriven.noteMoves(world);
}

class SteeringBoundary final : public PushBoundary {
public:
    explicit SteeringBoundary(const AvoidanceSolver& solver) : solver_(solver) {}

    [[nodiscard]] bool isCrossed(Vec3 feet, Vec3 move, float halfHeight, Vec3 up) const override {
        return solver_.crossesBoundary(feet, move, halfHeight, up);
    }

private:
    const AvoidanceSolver& solver_;
};

void resolveContacts(Step& step) {
    WorldState& world = step.world;
    const SteeringBoundary boundary(world.crowding.solver);
    step.require(
        world.contacts.resolve(world, step.move, world.crowding.solver.hasBoundary() ? &boundary : nullptr));
}

void advanceGaits(Step& step) {
    WorldState& world = step.world;
    Gaits::advance(world, step.move, world.animatorState().playerView(),
                   world.hooks != nullptr ? world.hooks->describeReplicas() : nullptr);
}

void paintTrails(Step& step) {
    step.inZone(zones::kTrails, step.world.characters.awake.size(),
                [&] { step.note(step.world.trails.paint(step.world)); });
}

void wake(Step& step) {
    step.inZone(zones::kWake, step.world.characters.asleep.size(),
                [&] { step.world.sleep.wakeThoseReached(step.world); });
}

void publishEvents(Step& step) {
    WorldState& world = step.world;
    world.levelState().clearChanges();
    step.inZone(zones::kSortEvents, world.events.all().size() + world.events.dropped, [&](Zone& zone) {
        const std::uint32_t dropped = world.events.publish(world.context, world.characters);
        world.stats.memoryShortages += dropped;
        zone.truncatedItems = dropped;
    });
}

void finishAbilities(Step& step) {
    WorldState& world = step.world;
    step.inZone(zones::kAbilityEvents, world.events.all().size() + world.abilityState().pending.size(),
                [&] { step.note(world.abilityFeed.finish()); });
}

bool hasRules(const WorldState& world) { return world.abilityState().hasRules; }
bool hasNoRules(const WorldState& world) { return !hasRules(world); }
bool hasSolids(const WorldState& world) { return world.contacts.isInUse(); }
bool searchesStaleOctree(const WorldState& world) {
    return world.octreeLacksSomeone && (world.crowding.isNeeded() || hasSolids(world));
}
bool isNetworked(const WorldState& world) { return world.hooks != nullptr; }
void stepAbilities(Step& step) { step.note(step.world.abilityFeed.begin(step.seconds)); }

template <const ZoneSite&... kSites>
constexpr const ZoneSite* kZones[] = {&kSites...};
using namespace zones;

constexpr Stage kStages[] = {
    {Phase::Movement, {}, prepare},
    {Phase::Activation, kZones<kFollowLevel>, [](Step& step) { step.world.sleep.followLevel(step.world); }},
    {Phase::Drive, kZones<kControl>, [](Step& step) { Motion::applyControls(step.world, step.seconds); }},
    {Phase::Effects, kZones<kEffectTimers, kOrderedTimers, kAbilitySteps, kAbilitySearches>, stepAbilities,
     hasRules},
    {Phase::Drive, {}, stepAbilities, hasNoRules},  // only their clock
    {Phase::Activation, kZones<kLods>, [](Step& step) { step.world.scheduleSteps(step.seconds); },
     [](const WorldState& world) { return world.lods.isInUse(world); }},
    {Phase::Navigation, kZones<kRebake, kCongestion, kFields, kGuide, kSearch>,
     [](Step& step) { step.note(step.world.stepNavigation(step.seconds)); },
     [](const WorldState& world) { return world.navigators.isInUse(); }},
    {Phase::Drive, kZones<kDrive>, [](Step& step) { step.world.pursuit.addInput(step.world, step.seconds); }},
    {Phase::Movement, {}, [](Step& step) { step.world.hooks->beforeMotion(step.seconds); }, isNetworked},
    {Phase::Movement, kZones<kCustomModes>, runCustomModes},
    {Phase::Animation, kZones<kRootVelocity, kRootMotion>, playRootMotion,
     [](const WorldState& world) { return world.animatorState().isBusy(); }},
    {Phase::Avoidance, {}, [](Step& step) { step.require(step.world.rebuildOctree()); }, searchesStaleOctree},
    {Phase::Avoidance, kZones<kMarkMovers, kGatherAgents, kSteer, kDivert>,
     [](Step& step) {
         step.require(step.world.crowding.steer(step.world, step.seconds, hasSolids(step.world)));
     }},
    {Phase::Contacts, kZones<kNeighbors>,
     [](Step& step) { step.require(step.world.contacts.findNeighbors(step.world, step.seconds)); },
     hasSolids},
    {Phase::Movement, kZones<kMove>, move},
    {Phase::Movement, {}, [](Step& step) { step.world.hooks->afterMove(step.seconds); }, isNetworked},
    {Phase::Contacts,
     kZones<kGatherSolids, kSweepSolids, kPairPlanes, kPushSolids, kAimSolids, kAdvanceSolids, kShiftSolids,
            kCheckSolids, kTouchEvents, kShortenMoves>,
     resolveContacts, hasSolids},
    {Phase::Movement, {}, [](Step& step) { step.world.hooks->afterContacts(step.seconds); }, isNetworked},
    {Phase::Drive, kZones<kReviewGoals>,
     [](Step& step) { step.world.pursuit.review(step.world, step.seconds); }},
    // Before anyone wakes or sleeps, so that the characters who are awake are those who moved.
    {Phase::Animation, kZones<kGait>, advanceGaits,
     [](const WorldState& world) { return world.characters.awake.hasGait; }},
    {Phase::Mask, kZones<kTrails, kStamp, kSendStamps>, paintTrails,
     [](const WorldState& world) { return world.trails.mask.has_value(); }},
    {Phase::Activation, kZones<kWake>, wake},
    {Phase::Spatial, kZones<kCenters, kMortonKeys, kKeySort, kOctreeNodes, kReorder>,
     [](Step& step) { step.require(step.world.updateOctree()); }},
    {Phase::Avoidance, kZones<kContacts>,
     [](Step& step) { step.world.hostDriven.reportContacts(step.world); }},
    {Phase::Activation, kZones<kSleep>, [](Step& step) { step.world.sleep.settleThoseLeft(step.world); }},
    {Phase::Drive, kZones<kSortEvents>, publishEvents},
    {Phase::Effects, kZones<kAbilityEvents>, finishAbilities, hasRules},
};

}  // namespace

std::span<const ZoneSite* const> zoneSites() {
    constexpr std::size_t kCount =
        std::accumulate(std::begin(kStages), std::end(kStages), std::size_t{0},
                        [](std::size_t sum, const Stage& stage) { return sum + stage.zones.size(); });
    static constexpr std::array kAll = [] {
        std::array<const ZoneSite*, kCount> all = {};
        auto next = all.begin();
        for (const Stage& stage : kStages) next = std::ranges::copy(stage.zones, next).out;
        return all;
    }();
    return kAll;
}

Status World::step(float seconds) {
    THRONG_LOCK_WORLD(*state_, Change);
    const Recorded recorded(&state_->journal, "World::step", seconds);
    return guarded([&]() -> Status {
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        using Clock = std::chrono::steady_clock;
        Step step = {*state_, seconds};
        Clock::time_point last = Clock::now();
        for (const Stage& stage : kStages) {
            if (stage.isNeeded != nullptr && !stage.isNeeded(step.world)) continue;
            stage.run(step);
            if (step.isAborted) break;
            const Clock::time_point now = Clock::now();
            step.world.stats.phaseSeconds[static_cast<std::size_t>(stage.phase)] +=
                std::chrono::duration<double>(now - std::exchange(last, now)).count();
        }
        step.note(step.world.lock.takeIgnored());
        return step.fault;
    });
}

}  // namespace throng
