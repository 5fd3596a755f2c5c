#pragma once

#include <optional>
#include <span>

#include "simd/animation/kernels.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// A shorter step has no root motion, in seconds.
inline constexpr float kShortestMotion = 1e-6F;

struct Stance {
    Vec3d position;
    float yaw = 0;
};

/// Where the characters that an Animator moves are: in a world, or in the host's arrays. Calls may be
/// concurrent.
class Stances {
public:
    /// Fills the first places of the chunk. One who is paused gets no seconds.
    virtual void gather(std::span<const Character> characters, float seconds,
                        simd::PlayChunk& chunk) const = 0;
    /// Nothing for one who is gone.
    [[nodiscard]] virtual std::optional<Stance> of(Character character) const = 0;
    [[nodiscard]] virtual bool isPaused(Character character) const = 0;

protected:
    ~Stances() = default;
};

}  // namespace throng::detail
