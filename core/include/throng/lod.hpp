// Levels of detail: how often, and how fully, a character is simulated.
#pragma once

#include <cstddef>
#include <cstdint>

namespace throng {

inline constexpr std::size_t kMaxViewpoints = 4096;

enum class Lod : std::uint8_t {
    Full,
    Reduced,  ///< it takes fewer, longer steps, and steers round other characters instead of colliding
    Far,      ///< likewise, and it nav-walks wherever no wall is near
};

struct LodDef {
    // clang-format off: generated from core/schema/lod.toml
    float reducedDistance = 5000;  ///< Characters this far from every viewpoint have the reduced level (cm)
    float farDistance = 8000;  ///< Characters this far from every viewpoint have the far level (cm)
    float reducedRate = 10;  ///< Steps a second at the reduced level (1/s)
    float farRate = 3;  ///< Steps a second at the far level (1/s)
    /// Characters avoid each other at the far level. Without it they cost less, but gather in heaps, which
    /// part at the reduced level
    bool farAvoidance = true;
    std::uint32_t groups = ~0U;  ///< Only characters in one of these groups ever leave the full level
    // clang-format on
};

struct CharacterLod {
    // clang-format off: generated from core/schema/character_lod.toml
    Lod level = {};
    float lead = 0;  ///< How far its last step has taken it ahead of the world's clock (s)
    // clang-format on
};

}  // namespace throng
