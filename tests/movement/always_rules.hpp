// The rules that hold for every character on every tick, checked by brute force.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/crowd.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/reference_geometry.hpp"

namespace throng::testing {

/// Of any size, step height and speed; the speed is the same in every mode.
CharacterDef randomCharacter(Dice& dice);

/// Fails if one tick's move sank into or passed through a triangle, or outran the character's speed.
::testing::AssertionResult isFairMove(const Snapshot& before, const Snapshot& after,
                                      const std::vector<Triangle>& near, const CharacterDef& def,
                                      float seconds);

/// Steps a crowd of one type, making a few jump, and fails if anyone sinks into or passes through a
/// triangle, outruns their speed, or is trapped.
::testing::AssertionResult obeysTheRules(Crowd& crowd, const Mesh& mesh, const CharacterDef& def, int ticks,
                                         float seconds = kTick);

}  // namespace throng::testing
