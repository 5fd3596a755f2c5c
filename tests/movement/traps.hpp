// Randomly shaped places that character controllers tend to fail in.
#pragma once

#include <cstdint>
#include <string_view>

#include "tests/support/dice.hpp"
#include "throng/character.hpp"
#include "throng/mesh.hpp"

namespace throng::testing {

enum class TrapKind : std::uint8_t {
    Wedge,
    SlopingCeiling,
    Trough,
    LeaningWall,
    NarrowGap,
    StairsOnSlope,
    HighLedge
};
inline constexpr TrapKind kAllTrapKinds[] = {
    TrapKind::Wedge,     TrapKind::SlopingCeiling, TrapKind::Trough,   TrapKind::LeaningWall,
    TrapKind::NarrowGap, TrapKind::StairsOnSlope,  TrapKind::HighLedge};

std::string_view name(TrapKind kind);

/// A closed lane along +X, turned and moved at random. Whoever pushes along it from `start` meets the trap.
struct Trap {
    Mesh mesh;
    Vec3d start;
    Vec3d along;  ///< the lane's direction
    /// How far along the lane the push must end, and how far above the start the feet may ever be.
    double leastReach = 0, greatestReach = 0, greatestRise = 0;
};

/// Sized to the character: its gaps are just too narrow, its ledges just too high and its stairs just low
/// enough.
Trap makeTrap(TrapKind kind, const CharacterDef& def, Dice& dice);

}  // namespace throng::testing
