// What queries about solid characters return.
#pragma once

#include "throng/character.hpp"
#include "throng/math.hpp"

namespace throng {

/// The most solid characters that one is told of touching at once.
inline constexpr int kMaxTouches = 8;

struct SlidMove {
    // clang-format off: generated from core/schema/slid_move.toml
    Vec3 move;  ///< What is left of the move
    Vec3 normal;  ///< Of length 1, away from the first character that it met
    Character character;  ///< That one; null if it met nobody
    // clang-format on
};

}  // namespace throng
