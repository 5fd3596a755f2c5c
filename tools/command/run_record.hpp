// Times a simulation's ticks and sums up what its characters did.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "throng/ability_events.hpp"
#include "throng/io/simulation.hpp"
#include "tools/command/crowding.hpp"
#include "tools/command/jostling.hpp"
#include "tools/command/progress_bar.hpp"

namespace throng::command {

/// Every tick's times are kept for the medians, so their number is bounded.
inline constexpr std::uint64_t kMaxTicks = 10'000'000;
/// By then the default scene's crowd has spread out and is fighting.
inline constexpr std::uint64_t kDefaultWarmup = 120;

/// In milliseconds; all zero for no samples.
struct Timing {
    double mean = 0;
    double median = 0;
    double p99 = 0;  ///< the least sample that 99% do not exceed
    double max = 0;
};

Timing summarise(std::vector<double> milliseconds);

/// By name, of every kind of the world's events and then its abilities'.
using EventCounts = std::vector<std::pair<std::string_view, std::uint64_t>>;

struct PhaseTiming {
    std::string_view name;
    Timing timing;
};

struct TrailSummary {
    Coverage coverage;
    bool onDevice = false;
    std::uint64_t stamps = 0;
    std::optional<std::uint64_t> completingTick;  ///< from 1
    std::string fallbackReason;                   ///< why `auto` took the CPU
};

/// How many characters there were, and how many came and went.
struct Population {
    std::size_t atStart = 0, atEnd = 0;
    double mean = 0;
    std::uint64_t spawned = 0, removed = 0;
    std::uint64_t leftOut = 0;  ///< of waves, for want of room
};

/// What a run came to. Shares and means are over all character-ticks, and zero if there were none.
struct RunSummary {
    std::size_t characters = 0;  ///< the most at once; for a recording, those at the end
    std::size_t triangles = 0;
    std::uint64_t ticks = 0;
    Isa isa = Isa::Scalar;
    int threads = 1;
    std::uint64_t stateHash = 0;

    double groundedFraction = 0;
    double meanSpeed = 0;         ///< horizontal, cm/s, without the ticks in which a character respawned
    double fastPathFraction = 0;  ///< of moves: those that needed no triangle tests
    std::uint64_t fellOut = 0;
    std::uint64_t trapped = 0;
    double asleepFraction = 0;
    double density = 0;             ///< at the end; see measureDensity()
    double stuckFraction = 0;       ///< see countStuck()
    double worstOverlap = 0;        ///< at the end of any tick; see World::deepestOverlap()
    double reversalsPerSecond = 0;  ///< for each character; see Jostling
    EventCounts events;
    std::size_t activeEffects = 0;  ///< at the end
    std::optional<TrailSummary> mask;

    Timing tick;
    std::vector<PhaseTiming> phases;  ///< in order; their means add up to the tick's
    std::string description;          ///< of one character, if that was asked for
    bool interrupted = false;
    std::shared_ptr<const io::SceneRecording> recording;  ///< that was replayed
    Population population;
    io::SpawnStats spawning;
    bool hasSpareGround = false;  ///< they started on a small part of the level
};

class RunRecord {
public:
    /// Runs one tick and notes what it did and cost.
    Status tick(io::Simulation& simulation);

    /// Runs ticks until there have been this many, or Ctrl-C is pressed.
    Status runUntil(std::uint64_t ticks, io::Simulation& simulation, ProgressBar& progress);

    [[nodiscard]] Result<RunSummary> summary(const io::Simulation& simulation, int threads) const;
    [[nodiscard]] const std::vector<double>& tickMs() const { return tickMs_; }
    /// By the name of one of the summary's phases.
    [[nodiscard]] const std::vector<double>& phaseMs(std::string_view phase) const;

private:
    std::vector<double> tickMs_;
    std::vector<double> eventsMs_;
    std::array<std::vector<double>, std::size(kAllPhases)> phaseMs_;

    /// Before the first tick.
    struct Start {
        std::size_t characters = 0;
        std::uint64_t idLimit = 0, leftOut = 0;
    };
    static Start startOf(const io::Simulation& simulation) {
        return {simulation.world().size(), simulation.idLimit(), simulation.spawnStats().leftOut};
    }

    Start start_;
    std::size_t mostCharacters_ = 0;
    std::uint64_t characterTicks_ = 0;
    std::uint64_t grounded_ = 0;
    std::uint64_t fellOut_ = 0;
    std::uint64_t trapped_ = 0;
    std::uint64_t moves_ = 0;
    std::uint64_t solvedMoves_ = 0;
    std::uint64_t asleep_ = 0;
    std::array<std::uint64_t, std::size(kAllEventKinds)> events_ = {};
    std::array<std::uint64_t, kAbilityEventKinds> abilityEvents_ = {};
    double distance_ = 0;
    StuckCount stuck_;
    Jostling jostling_;
    std::uint64_t stamps_ = 0;
    std::optional<std::uint64_t> completingTick_;
};

}  // namespace throng::command
