// A crowd on a level, and the call that steps it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "throng/character.hpp"
#include "throng/level.hpp"
#include "throng/owned.hpp"
#include "throng/runtime.hpp"
#include "throng/strided.hpp"

namespace throng {

class Octree;
namespace detail {
struct WorldState;
}

inline constexpr std::size_t kMaxCharacters = std::size_t{1} << 24;
inline constexpr float kMaxSpeed = 1e6F;  ///< cm/s
inline constexpr float kMaxStepSeconds = 3600;

struct WorldDef {
    Runtime runtime;
    std::uint64_t seed = 1;
    /// What the octree's float positions are relative to; by default the level's centre. Movement does
    /// not depend on it.
    std::optional<Vec3d> origin;
    float gravity = -980;        ///< along Z, cm/s^2; zero or negative
    float terminalSpeed = 4000;  ///< cm/s
    /// Characters that fall this far below the level return to where they spawned. Infinity: never.
    float fallOutDepth = 200;
    /// Off gives the same results, slowly. For tests.
    bool contactCaches = true;
};

/// A batch of new characters. Every buffer but `feet` may be left empty for zeros.
struct SpawnDef {
    CharacterType type;
    Strided<const Vec3d> feet;  ///< each capsule's lowest point
    Strided<const Vec3> velocities;
    Strided<const float> yaws;
    Strided<const std::uint64_t> userBits;
};

/// Where World::read() writes. Empty buffers are skipped; the others hold one element a character.
struct ReadBuffers {
    Strided<Vec3d> feet;
    Strided<Vec3> velocities;
    Strided<float> yaws;  ///< in (-180, 180]
    Strided<MovementMode> modes;
    Strided<Vec3> lastInputs;  ///< what the last step consumed
    Strided<std::uint64_t> userBits;
    /// Blends feet and yaws from the start of the last step (0) to its end (1).
    float interpolation = 1;
};

/// The parts of a step, in order.
enum class Phase : std::uint8_t {
    Drive,     ///< held input and wandering
    Movement,  ///< velocity, all collision, turning and respawns
    Spatial,   ///< Morton keys, the octree and reordering storage
};
inline constexpr Phase kAllPhases[] = {Phase::Drive, Phase::Movement, Phase::Spatial};

/// "drive", "movement" or "spatial".
std::string_view name(Phase phase);

/// What the last step did.
struct StepStats {
    std::uint32_t grounded = 0;     ///< characters walking at its end
    std::uint32_t fellOut = 0;      ///< characters that respawned
    double distance = 0;            ///< horizontal displacement summed over the rest, cm
    std::uint32_t moves = 0;        ///< substeps taken, over all characters
    std::uint32_t solvedMoves = 0;  ///< those that left the fast path and met the level's triangles
    std::uint32_t trapped = 0;      ///< overlaps that push-out could not clear

    /// Wall time, indexed by Phase. The phases cover the whole step.
    std::array<double, std::size(kAllPhases)> phaseSeconds = {};
};

/// Calls that take a list of characters check all of it first, so a refusal changes nothing. Between
/// steps, const calls may run on several threads at once. Separate worlds share nothing.
class World {
public:
    static Result<World> create(Level level, const WorldDef& def = {});

    /// Pieces may be added and removed between steps.
    [[nodiscard]] Level& level();
    [[nodiscard]] const Level& level() const;

    Result<CharacterType> addType(const CharacterDef& def);

    /// Writes one handle for each position. A character with a floor within its step height starts out
    /// walking, others falling; one that overlaps the level is pushed out by its first step.
    Status spawn(const SpawnDef& def, std::span<Character> handles);
    /// The octree lists the removed until the next step.
    Status remove(std::span<const Character> characters);

    [[nodiscard]] bool contains(Character character) const;
    [[nodiscard]] std::size_t size() const;

    /// Adds world-space movement input, which sums until the next step consumes it. Length 1 is full.
    Status addInput(std::span<const Character> characters, Strided<const Vec3> inputs);
    /// Adds this input before every step from now on, in place of wandering. Zero stops it.
    Status holdInput(std::span<const Character> characters, Strided<const Vec3> inputs);
    /// Holds full input on a new random heading every 1 to 3 s, turning back 300 cm from the level's bounds.
    Status wander(std::span<const Character> characters);
    /// Those walking at the start of the next step jump.
    Status jump(std::span<const Character> characters);
    /// Walkers keep only the horizontal part.
    Status setVelocity(std::span<const Character> characters, Strided<const Vec3> velocities);

    /// Advances every character, in substeps if need be. Allocates nothing unless the crowd has grown
    /// or the level has changed.
    Status step(float seconds);

    Status read(std::span<const Character> characters, const ReadBuffers& buffers) const;
    [[nodiscard]] const StepStats& stats() const;

    /// Capsule centres relative to origin() as of the last step. Its ids are the handles' indices.
    [[nodiscard]] const Octree& octree() const;
    [[nodiscard]] Vec3d origin() const;

    /// Equal on every machine, instruction set and executor for the same sequence of calls.
    [[nodiscard]] std::uint64_t stateHash() const;

    /// The instruction set in use; never Auto.
    [[nodiscard]] Isa isa() const;

private:
    explicit World(detail::Owned<detail::WorldState> state) : state_(std::move(state)) {}

    detail::Owned<detail::WorldState> state_;
};

}  // namespace throng
