// A small level for the tests of spawning in scenes, and where the characters on it are.
#pragma once

#include "tests/support/must.hpp"
#include "throng/geometry.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {

/// Two lines: 100 m of floor, with a pen from (1000, 1000) to (2000, 2000) that nobody can enter or leave.
inline constexpr const char* kPennedFloor =
    "[level]\nboxes = [{center = [0, 0, -50], size = [1e4, 1e4, 100]},"
    "{center = [1000, 1500, 100], size = [10, 1000, 200]}, {center = [2000, 1500, 100], size = [10, 1000, "
    "200]},"
    "{center = [1500, 1000, 100], size = [1000, 10, 200]}, {center = [1500, 2000, 100], size = [1000, 10, "
    "200]}]\n";

inline io::Scene pennedScene(const std::string& text) {
    return must(io::parseScene(kPennedFloor + text, "s.toml"));
}
inline io::Simulation startPenned(const std::string& text) {
    return must(io::Simulation::start(pennedScene(text)));
}

inline std::string faultOfPenned(const std::string& text) {
    const Result<io::Scene> scene = io::parseScene(kPennedFloor + text, "s.toml");
    return scene ? io::Simulation::start(*scene).status().message() : scene.status().message();
}

inline void tickUntil(io::Simulation& simulation, std::uint64_t ticks) {
    while (simulation.ticksDone() < ticks) must(simulation.tick());
}

inline std::vector<Vec3d> placesOf(const io::Simulation& simulation, std::span<const Character> characters) {
    std::vector<Vec3d> feet(characters.size());
    must(simulation.world().read(characters, {.feet = feet}));
    return feet;
}

inline Boundsd boundsOfCrowd(const io::Simulation& simulation, std::size_t crowd) {
    Boundsd bounds = kEmptyBounds;
    for (const Vec3d at : placesOf(simulation, simulation.crowd(crowd))) include(bounds, at);
    return bounds;
}

inline double leastDistanceIn(const io::Simulation& simulation) {
    const std::vector<Vec3d> feet = placesOf(simulation, simulation.characters());
    double least = 1e9;
    for (std::size_t i = 0; i < feet.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j) least = std::min(least, length(feet[i] - feet[j]));
    }
    return least;
}

}  // namespace throng::testing
