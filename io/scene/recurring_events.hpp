// When the events that repeat, or wait for a gameplay event, are due.
#pragma once

#include "io/scene/roster.hpp"

namespace throng::io {

class RecurringEvents {
public:
    RecurringEvents(std::span<const SceneEvent> events, double tickRate);

    /// Indices into the events, of those that are due in this tick. They then count as done.
    std::span<const std::size_t> takeDue(std::span<const SceneEvent> events, std::uint64_t tick);
    /// Starts the timers that the last step's gameplay events set off. `tick` is the next.
    void hear(std::span<const SceneEvent> events, const AbilitySystem& abilities, const Roster& roster,
              std::uint64_t tick);

    void describe(Progress& progress) const { progress.timers = timers_; }
    [[nodiscard]] bool fits(const Progress& progress) const;
    void resume(Progress& progress) { timers_ = std::move(progress.timers); }

private:
    double tickRate_;
    std::vector<std::size_t> indices_;  ///< into the events
    std::vector<EventTimer> timers_;    ///< beside indices_
    std::vector<std::size_t> due_;
    bool listens_ = false;
};

}  // namespace throng::io
