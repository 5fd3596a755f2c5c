#pragma once

#include <array>
#include <optional>
#include <span>

#include "core/base/frame.hpp"
#include "simd/animation/kernels.hpp"
#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng::detail {

/// A shorter step has no root motion, in seconds.
inline constexpr float kShortestMotion = 1e-6F;

struct GroundPose {
    Vec3d position;
    float yaw = 0;
};

/// Where the characters that an Animator moves are: in a world, or in the host's arrays. Calls may be
/// concurrent.
class PoseSource {
public:
    /// Fills the first places of the chunk. One who is paused gets no seconds.
    virtual void gather(std::span<const std::int32_t> ids, float seconds, simd::PlayChunk& chunk) const = 0;
    /// Where gather() is likely to read for a chunk that starts with this character.
    [[nodiscard]] virtual std::array<simd::Stream, 2> streamsFrom(std::uint32_t /*firstId*/) const {
        return {};
    }
    // Two stages of prefetching for a character, which may be null.
    virtual void expectSoon(Character /*character*/) const {}
    virtual void expect(Character /*character*/) const {}
    /// Nothing for one who is gone.
    [[nodiscard]] virtual std::optional<GroundPose> of(Character character) const = 0;
    /// The same, with its yaw in another's frame.
    [[nodiscard]] virtual std::optional<GroundPose> seenBy(std::uint32_t /*id*/, Character character) const {
        return of(character);
    }
    /// That of its yaw and its motion.
    [[nodiscard]] virtual Frame frameOf(Character /*character*/) const { return {}; }
    [[nodiscard]] virtual bool isPaused(Character character) const = 0;

protected:
    ~PoseSource() = default;
};

}  // namespace throng::detail
