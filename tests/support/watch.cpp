#include "tests/support/watch.hpp"

#include <algorithm>
#include <utility>

#include "tests/support/must.hpp"

namespace throng::testing {

double closestPair(std::vector<Snapshot> states) {
    std::ranges::sort(states, {}, [](const Snapshot& state) { return state.feet.x; });
    double closest = std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < states.size(); ++i) {
        for (std::size_t j = i + 1; j < states.size() && states[j].feet.x - states[i].feet.x < closest; ++j)
            closest = std::min(closest, distanceBetween(states[i], states[j]));
    }
    return closest;
}

void Watch::step() {
    crowd.step(1, tick);
    seconds += tick;
    const std::vector<Snapshot> before = std::exchange(states, crowd.read());
    speed = 0;
    for (std::size_t i = 0; i < states.size(); ++i) {
        speed = std::max(speed, distanceBetween(before[i], states[i]) / tick);
        lowest = std::min(lowest, states[i].feet.z);
    }
    fastest = std::max(fastest, speed);
    closest = std::min(closest, closestPair(states));
    events.insert(events.end(), crowd.world.events().begin(), crowd.world.events().end());
}

void Watch::run(double duration) {
    for (const double end = seconds + duration - tick / 2; seconds < end;) step();
}

bool Watch::seek(const std::vector<Vec3d>& goals, double timeLimit) {
    must(crowd.world.seek(std::span(crowd.characters).first(goals.size()), goals));
    while (seconds < timeLimit) {
        step();
        std::size_t there = 0;
        while (there < goals.size() && distanceBetween(states[there], {goals[there]}) <= 10) ++there;
        if (there == goals.size()) return true;
    }
    return false;
}

std::size_t Watch::count(EventKind kind) const { return std::ranges::count(events, kind, &Event::kind); }

std::vector<Event> Watch::all(EventKind kind) const {
    std::vector<Event> chosen = events;
    std::erase_if(chosen, [&](const Event& event) { return event.kind != kind; });
    return chosen;
}

}  // namespace throng::testing
