// A world and its characters' handles, for tests and benchmarks.
#pragma once

#include <vector>

#include "tests/support/levels.hpp"
#include "tests/support/must.hpp"
#include "throng/world.hpp"

namespace throng::testing {

inline constexpr float kTick = 1.0F / 60;
inline constexpr Vec3 kForward = {1, 0, 0};
inline constexpr Vec3d kOnFloor = {0, 0, kFloorGap};

struct Snapshot {
    Vec3d feet;
    Vec3 velocity;
    float yaw = 0;
    MovementMode mode = MovementMode::Walking;

    [[nodiscard]] bool walking() const { return mode == MovementMode::Walking; }
    /// Horizontal.
    [[nodiscard]] double speed() const;
};

struct Crowd {
    explicit Crowd(const Mesh& mesh, const WorldDef& def = {});
    explicit Crowd(Level level, const WorldDef& def = {});

    std::span<const Character> spawn(const std::vector<Vec3d>& feet, const CharacterDef& def = {},
                                     Vec3 velocity = {});
    std::span<const Character> spawnWanderers(std::size_t count, const CharacterDef& def,
                                              std::uint64_t seed = 1);
    /// Gives the world gravity toward its zero.
    void pullToCenter();
    /// In a world that has gravity volumes.
    std::span<const Character> spawnWanderersUnderGravity(std::size_t count, const CharacterDef& def);
    /// Gives everyone the same held input.
    void hold(Vec3 input);
    void step(int ticks = 1, float seconds = kTick);
    /// The state before the first tick and after each, for one character.
    std::vector<Snapshot> trace(int ticks, float seconds = kTick, std::size_t character = 0);

    [[nodiscard]] std::vector<Snapshot> read() const;
    [[nodiscard]] Snapshot operator[](std::size_t character) const { return read().at(character); }
    /// One field of one character, such as get(&ReadBuffers::floors).
    template <class T>
    [[nodiscard]] T get(Strided<T> ReadBuffers::* field, std::size_t character = 0,
                        float interpolation = 1) const {
        T value = {};
        ReadBuffers buffers = {.interpolation = interpolation};
        buffers.*field = {&value, 1};
        must(world.read({&characters.at(character), 1}, buffers));
        return value;
    }
    /// The same value for everyone. It must outlive the view.
    template <class T>
    [[nodiscard]] Strided<const T> each(const T& value) const {
        return Strided<const T>::repeat(value, characters.size());
    }
    [[nodiscard]] std::span<const Character> only(std::size_t character) const {
        return {&characters.at(character), 1};
    }

    World world;
    std::vector<Character> characters;
};

/// Horizontal.
double distanceBetween(const Snapshot& a, const Snapshot& b);

}  // namespace throng::testing
