// Scattering one crowd after another on the same level.

#include <gtest/gtest.h>

#include "tests/support/crowd.hpp"
#include "tests/support/levels.hpp"
#include "tests/support/must.hpp"
#include "throng/scatterer.hpp"

namespace throng::testing {
namespace {

TEST(ManyCrowds, WithTheirOwnSlopeLimitsStandWhereEachWouldAlone) {
    Crowd crowd(makeTerrain(64));
    must(crowd.world.level().add(bakeBlock({-900, -900, 3000}, {900, 900, 3010}), {.layers = 2}));
    Scatterer scatterer = must(Scatterer::create(crowd.world.level()));
    for (std::uint64_t i = 0; i < 60; ++i) {
        CharacterDef character = {.walkableFloorZ = 1 - 0.002F * static_cast<float>(i)};
        character.collisionLayers = i % 10 == 9 ? 3 : 1;
        std::vector<Vec3d> alone(40), together(40);
        must(crowd.world.level().scatter(character, i, alone));
        must(scatterer.scatter(character, i, together));
        ASSERT_TRUE(together == alone) << i;
    }
}

}  // namespace
}  // namespace throng::testing
