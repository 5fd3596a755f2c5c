#include "tests/support/crowd.hpp"

#include <cmath>

#include "tests/support/must.hpp"

namespace throng::testing {

double Snapshot::speed() const { return std::hypot(velocity.x, velocity.y); }

double distanceBetween(const Snapshot& a, const Snapshot& b) {
    return std::hypot(a.feet.x - b.feet.x, a.feet.y - b.feet.y);
}

Crowd::Crowd(const Mesh& mesh, const WorldDef& def) : Crowd(makeLevel(mesh, def.runtime), def) {}
Crowd::Crowd(Level level, const WorldDef& def) : world(must(World::create(std::move(level), def))) {}

std::span<const Character> Crowd::spawn(const std::vector<Vec3d>& feet, const CharacterDef& def,
                                        Vec3 velocity) {
    characters.resize(characters.size() + feet.size());
    const std::span<Character> added = std::span(characters).last(feet.size());
    must(world.spawn({must(world.addType(def)), feet, Strided<const Vec3>::repeat(velocity, feet.size())},
                     added));
    return added;
}

std::span<const Character> Crowd::spawnWanderers(std::size_t count, const CharacterDef& def,
                                                 std::uint64_t seed) {
    std::vector<Vec3d> feet(count);
    must(world.level().scatter(def, seed, feet));
    const std::span<const Character> added = spawn(feet, def);
    must(world.wander(added));
    return added;
}

void Crowd::pullToCenter() {
    const GravityVolume pull = {GravityKind::TowardPoint};
    must(world.setGravityVolumes({&pull, 1}));
}

std::span<const Character> Crowd::spawnWanderersUnderGravity(std::size_t count, const CharacterDef& def) {
    std::vector<Vec3d> feet(count);
    must(world.scatterUnderGravity(def, 1, Strided<const Vec3>::repeat(kDown, count), {}, feet));
    const std::span<const Character> added = spawn(feet, def);
    must(world.wander(added));
    return added;
}

void Crowd::hold(Vec3 input) {
    must(world.holdInput(characters, Strided<const Vec3>::repeat(input, characters.size())));
}

void Crowd::step(int ticks, float seconds) {
    for (int tick = 0; tick < ticks; ++tick) must(world.step(seconds));
}

std::vector<Snapshot> Crowd::trace(int ticks, float seconds, std::size_t character) {
    std::vector<Snapshot> states = {(*this)[character]};
    for (int tick = 0; tick < ticks; ++tick) {
        step(1, seconds);
        states.push_back((*this)[character]);
    }
    return states;
}

std::vector<Snapshot> Crowd::read() const {
    std::vector<Snapshot> all(characters.size());
    if (all.empty()) return all;
    const std::size_t count = all.size();
    must(world.read(characters, {.feet = {&all[0].feet, count, sizeof(Snapshot)},
                                 .velocities = {&all[0].velocity, count, sizeof(Snapshot)},
                                 .yaws = {&all[0].yaw, count, sizeof(Snapshot)},
                                 .modes = {&all[0].mode, count, sizeof(Snapshot)}}));
    return all;
}

}  // namespace throng::testing
