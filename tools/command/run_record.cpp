#include "tools/command/run_record.hpp"

#include <algorithm>
#include <numeric>

#include "throng/ability_system.hpp"
#include "throng/errors.hpp"
#include "tools/command/interrupt.hpp"
#include "tools/command/stopwatch.hpp"

namespace throng::command {
namespace {

template <class Part>
double ratio(Part part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

Timing summarise(std::vector<double> milliseconds) {
    const std::size_t count = milliseconds.size();
    if (count == 0) return {};
    std::ranges::sort(milliseconds);
    return {.mean = ratio(std::accumulate(milliseconds.begin(), milliseconds.end(), 0.0), count),
            .median = (milliseconds[(count - 1) / 2] + milliseconds[count / 2]) / 2,
            .p99 = milliseconds[(count * 99 + 99) / 100 - 1],
            .max = milliseconds.back()};
}

Status RunRecord::tick(io::Simulation& simulation) {
    if (tickMs_.empty()) start_ = startOf(simulation);
    const Stopwatch stopwatch;
    THRONG_TRY(simulation.tick());
    const double elapsed = stopwatch.milliseconds();

    const StepStats& stats = simulation.world().stats();
    double stepMs = 0;
    for (std::size_t phase = 0; phase < phaseMs_.size(); ++phase) {
        stepMs += phaseMs_[phase].emplace_back(stats.phaseSeconds[phase] * 1000);
    }
    // What the world's phases do not cover is the scene's events and the call itself.
    eventsMs_.push_back(std::max(elapsed - stepMs, 0.0));
    tickMs_.push_back(stepMs + eventsMs_.back());

    characterTicks_ += simulation.world().size();
    mostCharacters_ = std::max(mostCharacters_, simulation.world().size());
    grounded_ += stats.grounded;
    fellOut_ += stats.fellOut;
    trapped_ += stats.trapped;
    moves_ += stats.moves;
    solvedMoves_ += stats.solvedMoves;
    asleep_ += stats.asleep;
    for (const Event& event : simulation.world().events()) ++events_[static_cast<std::size_t>(event.kind)];
    for (const AbilityEvent& event : simulation.world().abilities().events())
        ++abilityEvents_[static_cast<std::size_t>(event.kind)];
    distance_ += stats.distance;
    stamps_ += stats.stamps;
    Mask* const mask = simulation.world().mask();
    if (mask != nullptr && mask->takeEvents().completed) completingTick_ = simulation.ticksDone();
    THRONG_TRY(jostling_.look(simulation));
    constexpr std::size_t kTicksBetweenSamples = 8;
    return tickMs_.size() % kTicksBetweenSamples == 1 ? countStuck(simulation, stuck_) : Status();
}

Status RunRecord::runUntil(std::uint64_t ticks, io::Simulation& simulation, ProgressBar& progress) {
    while (tickMs_.size() < ticks && !isInterrupted()) {
        THRONG_TRY(tick(simulation));
        progress.update(simulation.ticksDone());
    }
    return {};
}

const std::vector<double>& RunRecord::phaseMs(std::string_view phase) const {
    for (const Phase own : kAllPhases) {
        if (name(own) == phase) return phaseMs_[static_cast<std::size_t>(own)];
    }
    return eventsMs_;
}

Result<RunSummary> RunRecord::summary(const io::Simulation& simulation, int threads) const {
    const Result<double> density = measureDensity(simulation);
    THRONG_TRY(density.status());
    const World& world = simulation.world();
    const Start start = tickMs_.empty() ? startOf(simulation) : start_;
    const std::uint64_t spawned = simulation.idLimit() - start.idLimit;
    RunSummary summary{
        .characters = std::max(start.characters, mostCharacters_),
        .triangles = world.level().triangleCount(),
        .ticks = tickMs_.size(),
        .isa = world.isa(),
        .threads = threads,
        .stateHash = world.stateHash(),
        .groundedFraction = ratio(grounded_, characterTicks_),
        .meanSpeed = ratio(distance_, characterTicks_ - fellOut_) / simulation.tickSeconds(),
        .fastPathFraction = ratio(moves_ - solvedMoves_, moves_),
        .fellOut = fellOut_,
        .trapped = trapped_,
        .asleepFraction = ratio(asleep_, characterTicks_),
        .density = *density,
        .stuckFraction = ratio(stuck_.stuck, stuck_.sampled),
        .worstOverlap = jostling_.worstOverlap,
        .reversalsPerSecond = ratio(jostling_.reversals, characterTicks_) / simulation.tickSeconds(),
        .activeEffects = world.abilities().activeEffectCount(),
        .tick = summarise(tickMs_),
        .phases = {{"events", summarise(eventsMs_)}},
        .interrupted = isInterrupted(),
        .population = {start.characters, world.size(), ratio(characterTicks_, tickMs_.size()), spawned,
                       start.characters + spawned - world.size(),
                       simulation.spawnStats().leftOut - start.leftOut},
        .spawning = simulation.spawnStats()};
    if (const std::optional<Boundsd>& area = summary.spawning.start) {
        const Vec3d taken = area->size(), whole = world.level().bounds().size();
        summary.hasSpareGround = 10 * taken.x * taken.y < whole.x * whole.y;
    }
    for (const EventKind kind : kAllEventKinds)
        summary.events.emplace_back(name(kind), events_[static_cast<std::size_t>(kind)]);
    for (int kind = 0; kind < kAbilityEventKinds; ++kind)
        summary.events.emplace_back(name(static_cast<AbilityEventKind>(kind)), abilityEvents_[kind]);
    if (const Mask* mask = world.mask()) {
        summary.mask = {mask->coverage(), mask->backend() == MaskBackend::Cuda, stamps_, completingTick_,
                        std::string(mask->fallbackReason())};
    }
    for (const Phase phase : kAllPhases) {
        if (phase == Phase::Mask && !summary.mask) continue;
        const Timing timing = summarise(phaseMs_[static_cast<std::size_t>(phase)]);
        if ((phase != Phase::Animation && phase != Phase::Effects && phase != Phase::Navigation &&
             phase != Phase::Contacts) ||
            timing.max > 0)
            summary.phases.push_back({name(phase), timing});
    }
    return summary;
}

}  // namespace throng::command
