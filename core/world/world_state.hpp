#pragma once

#include "core/base/context.hpp"
#include "core/level/level_state.hpp"
#include "core/movement/character_store.hpp"
#include "simd/movement/kernels.hpp"
#include "throng/octree.hpp"
#include "throng/world.hpp"

namespace throng::detail {

/// Characters in one task of each phase; multiples of the block size.
inline constexpr std::size_t kMoveGrain = 512;
inline constexpr std::size_t kStreamGrain = 4096;

struct WorldState {
    WorldState(const Context& resolved, const WorldDef& worldDef, Level&& ownLevel, Octree&& emptyOctree)
        : context(resolved),
          kernels(simd::movementKernels(resolved.target)),
          def(worldDef),
          origin(worldDef.origin.value_or(ownLevel.bounds().center())),
          level(std::move(ownLevel)),
          types(resolved.allocator),
          characters(resolved.allocator),
          octree(std::move(emptyOctree)),
          centers(resolved.allocator),
          taskTotals(resolved.allocator) {}

    [[nodiscard]] const LevelState& levelState() const { return *level.state_; }

    /// Refuses the first handle that is not live.
    Status checkLive(std::span<const Character> handles) const;
    /// After this, neither adding `more` characters nor stepping them allocates.
    Status reserve(std::size_t more);
    /// Puts a character at its record's spawn point, and finds its footing there.
    void placeAtSpawn(std::size_t slot, Vec3 velocity, const simd::LevelView& view);
    /// The level's bounds relative to the origin, with room for those who stand on top.
    [[nodiscard]] std::optional<Bounds> octreeBox() const;

    Context context;
    const simd::MovementKernels& kernels;
    WorldDef def;
    Vec3d origin;
    Level level;
    std::uint64_t cachedRevision = 0;  ///< of the level, as the contact caches know it
    Array<simd::MotionType> types;
    CharacterStore characters;
    Octree octree;
    StepStats stats;

    // Scratch for a step.
    Array<float> centers;
    Array<simd::MoveTotals> taskTotals;
};

/// Refuses a buffer whose size is not the number of characters. An optional one may be empty instead.
inline Status checkSize(std::string_view what, std::size_t size, std::size_t characters, bool optional) {
    if (size == characters || (optional && size == 0)) return {};
    return invalid("there are ", size, " ", what, " for ", characters, " characters");
}

/// Refuses NaN and components beyond kMaxSpeed.
inline Status checkVectors(std::string_view what, Strided<const Vec3> vectors) {
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (isWithin(vectors[i], kMaxSpeed)) continue;
        return invalid(what, " ", i, " is ", vectors[i], "; each part must be finite and within ", kMaxSpeed);
    }
    return {};
}

/// The same angle in (-180, 180].
inline float signedDegrees(double degrees) {
    const auto wrapped = static_cast<float>(degrees + 360 * std::floor((180 - degrees) / 360));
    return wrapped <= -180 ? 180 : wrapped;
}

}  // namespace throng::detail
