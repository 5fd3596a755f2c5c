#include "io/scene/recurring_events.hpp"

#include <algorithm>

#include "throng/ability_system.hpp"
#include "throng/spelling.hpp"

namespace throng::io {

RecurringEvents::RecurringEvents(std::span<const SceneEvent> events, double tickRate) : tickRate_(tickRate) {
    for (std::size_t i = 0; i < events.size(); ++i) {
        if (!events[i].recurrence) continue;
        const bool waits = !events[i].recurrence.on.empty();
        listens_ = listens_ || waits;
        indices_.push_back(i);
        timers_.push_back({waits ? std::nullopt : std::optional(events[i].time)});
    }
}

std::span<const std::size_t> RecurringEvents::takeDue(std::span<const SceneEvent> events,
                                                      std::uint64_t tick) {
    due_.clear();
    for (std::size_t i = 0; i < timers_.size(); ++i) {
        EventTimer& timer = timers_[i];
        const Recurrence& recurrence = events[indices_[i]].recurrence;
        if (!timer.start || (recurrence.times > 0 && timer.done >= recurrence.times)) continue;
        const double time = *timer.start + recurrence.every * static_cast<double>(timer.done);
        if (time > kMaxEventTime || firstTickAtOrAfter(time, tickRate_) > tick) continue;
        due_.push_back(indices_[i]);
        ++timer.done;
        if (recurrence.every == 0) timer.start.reset();
    }
    return due_;
}

void RecurringEvents::hear(std::span<const SceneEvent> events, const AbilitySystem& abilities,
                           const Roster& roster, std::uint64_t tick) {
    if (!listens_) return;
    // One tag is often sent to many of one crowd in a row.
    constexpr std::size_t kNoCrowd = ~std::size_t{0};
    std::pair<Tag, std::size_t> last;
    for (const AbilityEvent& sent : abilities.events()) {
        if (sent.kind != AbilityEventKind::GameplayEvent) continue;
        const Roster::Entry* const recipient = roster.find(sent.character);
        const std::pair<Tag, std::size_t> heard = {sent.tag,
                                                   recipient != nullptr ? recipient->crowd : kNoCrowd};
        if (std::exchange(last, heard) == heard) continue;
        const std::string name = lowerCase(abilities.nameOf(sent.tag)) + '.';
        for (std::size_t i = 0; i < timers_.size(); ++i) {
            const SceneEvent& event = events[indices_[i]];
            if (timers_[i].start || event.recurrence.onCrowd.value_or(heard.second) != heard.second) continue;
            const Result<Tag> awaited = abilities.findTag(event.recurrence.on);  // which follows redirects
            if (awaited && name.starts_with(lowerCase(abilities.nameOf(*awaited)) + '.'))
                timers_[i].start = static_cast<double>(tick) / tickRate_ + event.time;
        }
    }
}

bool RecurringEvents::fits(const Progress& progress) const {
    return progress.timers.size() == timers_.size() &&
           std::ranges::all_of(progress.timers,
                               [](const EventTimer& timer) { return timer.start.value_or(0) >= 0; });
}

}  // namespace throng::io
