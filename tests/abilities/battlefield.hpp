// A world with rules, for the tests of sight, proximity, attack slots and summons.
#pragma once

#include "tests/support/crowd.hpp"
#include "tests/support/party.hpp"
#include "throng/geometry.hpp"

namespace throng::testing {

/// Solid and avoiding, with a radius of 42.
inline CharacterDef soldierOf(std::uint32_t groups) {
    CharacterDef def = CharacterDef::crowd();
    def.groups = groups;
    def.maxWalkSpeed = 350;
    return def;
}

inline Vec3d at(double x, double y = 0, double z = 0) { return {x, y, z + kFloorGap}; }

inline Mesh floorWith(std::initializer_list<Boundsd> blocks) {
    Mesh mesh = makeFloor(1e4);
    for (const Boundsd& block : blocks) addBlock(mesh, block.min, block.max);
    return mesh;
}

struct Battlefield : Crowd {
    using Crowd::Crowd;

    [[nodiscard]] AbilitySystem& abilities() { return world.abilities(); }
    /// Of the characters so far.
    [[nodiscard]] Roster roster() { return {world.abilities(), characters}; }

    /// Returns a copy of the new handles.
    std::vector<Character> muster(const std::vector<Vec3d>& feet, const CharacterDef& def,
                                  std::initializer_list<const char*> granted = {}) {
        const std::span<const Character> added = spawn(feet, def);
        for (const char* const name : granted)
            must(abilities().grant(added, must(abilities().findAbility(name))));
        return {added.begin(), added.end()};
    }

    /// Steps, and returns the events of that kind.
    std::vector<AbilityEvent> watch(AbilityEventKind kind, int ticks = 1) {
        std::vector<AbilityEvent> seen;
        for (int tick = 0; tick < ticks; ++tick) {
            step();
            for (const AbilityEvent& event : abilities().events()) {
                if (event.kind == kind) seen.push_back(event);
            }
        }
        return seen;
    }

    [[nodiscard]] Vec3d feetOf(Character character) const {
        Vec3d feet;
        must(world.read({&character, 1}, {.feet = {&feet, 1}}));
        return feet;
    }
};

}  // namespace throng::testing
