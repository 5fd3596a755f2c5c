// Links, doors and open ground, for crowds and at each level of detail.
#include <gtest/gtest.h>

#include <algorithm>

#include "tests/navigation/walkers.hpp"

namespace throng::testing {
namespace {

void viewFromAfar(Walkers& walkers) { must(walkers.world.setViewpoints(std::vector<Vec3d>{{0, 0, 1e5}})); }

TEST(NavCrossing, TheFarStartALinkAtItsEnd) {
    Mesh mesh;
    addBlock(mesh, {-3000, -500, -100}, {0, 500, 0});
    addBlock(mesh, {300, -500, -100}, {1500, 500, 0});
    addBlock(mesh, {700, -500, 220}, {1350, 500, 260});  // a roof, up to the ladder
    addBlock(mesh, {1500, -500, -100}, {3500, 500, 400});
    for (const CharacterDef& def : {CharacterDef{}, CharacterDef::crowd()}) {
        Walkers walkers(mesh);
        must(walkers.world.navigation().setLinks(
            std::array{NavLink{{-50, 0, 0}, {350, 0, 0}, LinkKind::Jump},
                       NavLink{{1450, 0, 0}, {1560, 0, 400}, LinkKind::Ladder}}));
        walkers.spawn(ranks({-1000, 0, 0}, 6, 1, 130), def);
        walkers.sendAllTo({3000, 0, 400}, {.arrivalRadius = 200});
        viewFromAfar(walkers);
        EXPECT_TRUE(walkers.runUntilArrived(6, 30, 0.05F));
        EXPECT_EQ(walkers.counts[EventKind::TookLink], 12);
        EXPECT_EQ(walkers.counts[EventKind::FellOut], 0);
        std::vector<CharacterLod> lods(6);
        must(walkers.world.readLods(walkers.characters, lods));
        EXPECT_EQ(std::ranges::count(lods, Lod::Full, &CharacterLod::level), 0);
    }
}

TEST(NavCrossing, SolidCharactersDoNotJamAtTheTopOfALadder) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-2000, -1000, 0}, {0, 1000, 400});
    Walkers walkers(mesh);
    must(walkers.world.navigation().setLinks(
        std::array{NavLink{{-60, 0, 400}, {50, 0, 0}, LinkKind::Ladder}}));
    walkers.spawn(ranks({-600, 0, 400}, 20, 5, 120), CharacterDef::crowd());
    walkers.sendAllTo({2000, 0, 0});
    EXPECT_TRUE(walkers.runUntilArrived(20, 25, 0.05F));
    EXPECT_EQ(walkers.counts[EventKind::Stuck], 0);
}

TEST(NavCrossing, ADoorLetsThroughNearlyAsManyAtTheFarLevel) {
    const auto secondsTaken = [](bool isFar) {
        Mesh mesh = makeFloor();
        addBlock(mesh, {0, -3000, 0}, {30, -100, 300});
        addBlock(mesh, {0, 100, 0}, {30, 3000, 300});
        Walkers walkers(mesh);
        walkers.spawn(ranks({-500, 0, 0}, 60, 10, 130), CharacterDef::crowd());
        walkers.sendAllTo({2500, 900, 0});
        if (isFar) viewFromAfar(walkers);
        const auto isThrough = [](const Snapshot& one) { return one.feet.x > 15; };
        while (walkers.clock < 90 && std::ranges::count_if(walkers.read(), isThrough) < 54)
            walkers.run(0.5, 0.05F);
        return walkers.clock;
    };
    EXPECT_LT(secondsTaken(true), 1.5 * secondsTaken(false));
}

TEST(NavCrossing, ANavWalkerCrossesASteepStripThatTheMeshLeadsOver) {
    Mesh mesh;
    addSheet(mesh, {-1000, -500, 0}, {1000, 0, 0}, {0, 1000, 0});
    addSheet(mesh, {0, -500, 0}, {15, 0, -20}, {0, 1000, 0});
    addSheet(mesh, {15, -500, -20}, {1000, 0, 0}, {0, 1000, 0});
    Walkers walkers(mesh);
    walkers.spawn(ranks({-500, 0, 0}, 10, 1, 3), {.spawnMode = MovementMode::NavWalking});
    walkers.sendAllTo({500, 0, -20});
    EXPECT_TRUE(walkers.runUntilArrived(10, 5));
    walkers.sendAllTo({-500, 0, 0});
    EXPECT_TRUE(walkers.runUntilArrived(20, 5));
}

TEST(NavCrossing, NobodyWhoCrossesAHallAtFullSpeedIsStuck) {
    Mesh mesh = makeFloor(3000);
    for (const double x : {-2000, -1000, 0, 1000, 2000}) {
        for (const double y : {-2000, -1000, 0, 1000, 2000})
            addBlock(mesh, {x - 60, y - 60, 0}, {x + 60, y + 60, 300});
    }
    Walkers walkers(mesh);
    const std::vector<Vec3d> places = ranks({2375, 0, 0}, 400, 20, 250);
    std::vector<Vec3d> goals(places.size());
    for (std::size_t i = 0; i < places.size(); ++i) goals[i] = places[(i * 149 + 7) % places.size()];
    const CharacterDef def = CharacterDef::pedestrian();
    must(walkers.world.navigate(walkers.spawn(places, def), goals));
    std::vector<std::vector<Snapshot>> seconds;
    for (int tick = 0; tick < 500; ++tick) {
        if (tick % 20 == 0) seconds.push_back(walkers.read());
        walkers.run(0.05, 0.05F);
        for (const Event& event : walkers.world.events()) {
            if (event.kind != EventKind::Stuck) continue;
            const std::size_t i = event.character.index;
            EXPECT_LT(
                across(seconds[seconds.size() - 3][i].feet, goals[i]) - across(walkers[i].feet, goals[i]),
                def.maxWalkSpeed)
                << i;
        }
    }
    EXPECT_GT(walkers.counts[EventKind::Arrived], 100);
}

}  // namespace
}  // namespace throng::testing
