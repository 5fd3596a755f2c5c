#pragma once

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "tests/support/referee.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {

inline constexpr float kTickRates[] = {20, 30, 60, 144};
inline constexpr float kInfiniteMass = std::numeric_limits<float>::infinity();

/// A crowd and its referee.
struct Arena : Crowd, Referee {
    explicit Arena(float hertz = 60, const Mesh& mesh = makeFloor(), const WorldDef& def = {})
        : Crowd(mesh, def), Referee(*this, hertz) {}

    using Referee::spawn;
    using Referee::step;

    void walk(std::size_t who, Vec3 input) { must(world.holdInput(only(who), {&input, 1})); }
    void launch(std::size_t who, Vec3 velocity) { must(world.launch(only(who), {&velocity, 1})); }
    void seek(std::span<const Character> some, Vec3d goal) {
        must(world.seek(some, Strided<const Vec3d>::repeat(goal, some.size())));
    }
    /// Has the host move it at this velocity for the next step.
    void drive(std::size_t who, Vec3 velocity) {
        const Vec3d feet = (*this)[who].feet + Vec3d{velocity.x, velocity.y, velocity.z} * tick;
        must(world.setHostPoses(only(who), {{&feet, 1}, {&velocity, 1}}));
    }
    [[nodiscard]] double xOf(std::size_t who) const { return states[who].feet.x; }
};

/// tools/check-hardening asks for more.
inline int seedCount() {
    const char* const wanted = std::getenv("THRONG_SEEDS");
    return wanted != nullptr ? static_cast<int>(std::strtol(wanted, nullptr, 10)) : 1;
}

inline std::vector<Vec3d> shaken(std::vector<Vec3d> feet, double most, Dice& dice) {
    for (Vec3d& spot : feet) spot = spot + Vec3d{dice.between(-most, most), dice.between(-most, most), 0};
    return feet;
}

/// Launches one of them at up to 50 m/s, or has it jump.
inline void flingOne(Arena& arena, Dice& dice) {
    const auto who = static_cast<std::size_t>(dice.below(static_cast<int>(arena.characters.size())));
    const double speed = dice.between(0, 1) * dice.between(0, 5000);
    const auto any = [&](double low, double high) { return static_cast<float>(dice.between(low, high)); };
    if (dice.below(3) == 0) return must(arena.world.jump(arena.only(who)));
    arena.launch(who, {any(-speed, speed), any(-speed, speed), any(0, 800)});
}

}  // namespace throng::testing
