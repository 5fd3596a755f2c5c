// The rules that hold for every character on every tick, checked by brute force.
#pragma once

#include <gtest/gtest.h>

#include "tests/support/crowd.hpp"

namespace throng::testing {

/// Steps a crowd of one type, making a few jump, and fails if anyone sinks into or passes through a
/// triangle, outruns their speed, or is trapped.
::testing::AssertionResult obeysTheRules(Crowd& crowd, const Mesh& mesh, const CharacterDef& def, int ticks,
                                         float seconds = kTick);

}  // namespace throng::testing
