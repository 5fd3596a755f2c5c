// A world whose navigation events are kept.
#pragma once

#include <map>

#include "tests/navigation/yards.hpp"
#include "tests/support/crowd.hpp"

namespace throng::testing {

struct Walkers : Crowd {
    using Crowd::Crowd;

    void sendAllTo(Vec3d goal, const NavigateDef& def = {}) {
        must(world.navigate(characters, {&goal, 1}, def));
    }

    void run(double seconds, float tick = kTick) {
        for (long i = 0; i < std::lround(seconds / tick); ++i) {
            step(1, tick);
            clock += tick;
            for (const Event& event : world.events()) ++counts[event.kind];
        }
    }
    /// Returns whether that many had arrived in time.
    bool runUntilArrived(int count, double seconds, float tick = kTick) {
        for (const double end = clock + seconds; counts[EventKind::Arrived] < count && clock < end;)
            run(tick, tick);
        return counts[EventKind::Arrived] >= count;
    }
    [[nodiscard]] NavProgress progress(std::size_t character = 0) const {
        NavProgress own;
        must(world.navigation().read(only(character), {&own, 1}));
        return own;
    }

    std::map<EventKind, int> counts;
    double clock = 0;
};

/// Rows along Y, that go back from `front` toward -X.
inline std::vector<Vec3d> ranks(Vec3d front, int count, int abreast, double apart = 80) {
    std::vector<Vec3d> feet(count);
    for (int i = 0; i < count; ++i) {
        const int row = i / abreast;
        feet[i] = front + Vec3d{-row * apart, (i % abreast - (abreast - 1) / 2.0) * apart, kFloorGap};
    }
    return feet;
}

}  // namespace throng::testing
