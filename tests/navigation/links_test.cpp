// Links with an end that is off the mesh.
#include <gtest/gtest.h>

#include "tests/navigation/walkers.hpp"
#include "tests/support/refusal.hpp"

namespace throng::testing {
namespace {

constexpr NavLink kOverTheWall = {{-200, 0, 0}, {200, 0, 0}}, kOffTheYard = {{900, 0, 0}, {1300, 0, 0}};

bool leadsTo(const World& world, CharacterType type, Vec3d from, Vec3d to) {
    bool answer = false;
    must(world.navigation().reachable(type, {&from, 1}, {&to, 1}, {&answer, 1}));
    return answer;
}

TEST(NavLinks, OneOffTheMeshIsRefusedAndChangesNothing) {
    const std::array links = {NavLink{kOverTheWall.to, kOverTheWall.from}, kOffTheYard};
    const std::string_view cause = "link 1 ends at (1300, 0, 0), which is not on ground";
    EXPECT_TRUE(isRefused(NavMesh::bake(makeLevel(makeWalledYard({})), {}, {.links = links}), cause));

    Walkers walkers(makeWalledYard({}));
    Navigation& navigation = walkers.world.navigation();
    EXPECT_TRUE(isRefused(navigation.setLinks(links), cause));
    const CharacterType type = must(walkers.world.addType({}));
    EXPECT_TRUE(isRefused(navigation.setLinks(links), cause));
    must(navigation.setLinks({&kOverTheWall, 1}));
    must(navigation.bake(type));
    const std::uint64_t hash = walkers.world.stateHash();
    EXPECT_TRUE(isRefused(navigation.setLinks(links), cause));
    EXPECT_EQ(walkers.world.stateHash(), hash);
    EXPECT_TRUE(leadsTo(walkers.world, type, kOverTheWall.from, kOverTheWall.to));
    EXPECT_FALSE(leadsTo(walkers.world, type, kOverTheWall.to, kOverTheWall.from));

    must(walkers.world.shift({1024, 0, 0}));
    EXPECT_TRUE(isRefused(navigation.setLinks({&kOverTheWall, 1}), "link 0 starts at (-200, 0, 0)"));
}

TEST(NavLinks, OneSizeOfWalkerIsEnoughThoughItHasNoMeshYet) {
    Mesh mesh = makeWalledYard({});
    addBlock(mesh, {1200, -30, -100}, {1400, 30, 0});
    Walkers walkers(mesh);
    Navigation& navigation = walkers.world.navigation();
    must(navigation.bake(must(walkers.world.addType({.radius = 60}))));
    EXPECT_TRUE(isRefused(navigation.setLinks({&kOffTheYard, 1}), "link 0 ends at"));
    const CharacterType rat = must(walkers.world.addType({.radius = 15}));
    must(navigation.setLinks({&kOffTheYard, 1}));
    must(navigation.bake(rat));
    EXPECT_TRUE(leadsTo(walkers.world, rat, kOffTheYard.from, kOffTheYard.to));
}

TEST(NavLinks, AnOptionalOneIsConnectedWhileItsGroundIsThere) {
    Walkers walkers(makeWalledYard({}));
    World& world = walkers.world;
    const CharacterType type = must(world.addType({}));
    must(world.navigation().bake(type));
    NavLink link = kOffTheYard;
    link.optional = true;
    must(world.navigation().setLinks({&link, 1}));
    const auto isConnected = [&] {
        while (world.navigation().isRebaking()) walkers.step();
        const bool hasBothEnds =
            leadsTo(world, type, link.from, link.from) && leadsTo(world, type, link.to, link.to);
        EXPECT_EQ(leadsTo(world, type, link.from, link.to), hasBothEnds);
        return hasBothEnds;
    };
    EXPECT_FALSE(isConnected());
    const Placement island = must(world.level().add(bakeBlock({1200, -200, -100}, {1600, 200, 0})));
    EXPECT_TRUE(isConnected());
    must(world.level().remove(island));
    EXPECT_FALSE(isConnected());
}

}  // namespace
}  // namespace throng::testing
