// Moving the origin, and shifting the whole world.
#include <gtest/gtest.h>

#include <cmath>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"
#include "throng/octree.hpp"

namespace throng::testing {
namespace {

/// Has something of everything that holds a position.
struct Town : Crowd {
    Town() : Crowd(makeFloor()) {
        raft = must(world.level().add(bakeBlock({-2500, -2500, 0}, {-2000, -2000, 30})));
        must(world.setVolumes(std::vector<Volume>{{{{1000, 1000, 0}, {2000, 2000, 900}}}}));
        must(world.setBoundary(std::vector<BoundaryEdge>{{{-900, -300, 0}, {-900, 300, 0}}}));
        must(world.seek(spawn({kOnFloor}, kStroller), std::vector{onFloor(-1500, 0)}));
        must(world.followRoute(spawn({onFloor(0, 500)}),
                               {std::vector{onFloor(900, 500), onFloor(900, 900), onFloor(0, 900)}}));
        must(world.holdInput(spawn({onFloor(2500, 0)}), std::vector{kForward}));  // falls out, and respawns
        spawn({{1500, 1500, 400}, {-2200, -2200, 30 + kFloorGap}});
        spawn({onFloor(0, -2000), onFloor(2000, -2000)}, {.groups = 2});
        activate({onFloor(0, -2000)});
        must(world.setHostPoses(spawn({onFloor(0, 2500)}), {std::vector{onFloor(0, 2500)}}));
    }

    void activate(const std::vector<Vec3d>& centers) {
        std::vector<ActiveRegion> regions;
        regions.reserve(centers.size());
        for (const Vec3d center : centers) regions.push_back(ActiveRegion::sphere(center, 100));
        must(world.setActivation({regions, 2}));
    }

    void nudgeRaft() {
        const Vec3d at = must(world.level().placementOf(raft)).transform.translation;
        must(world.level().move(raft, {at + Vec3d{1, 0, 0}}));
    }
    void play(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            nudgeRaft();
            step();
        }
    }

    Placement raft;
};

void expectAlike(const Town& moved, const Town& still, Vec3d offset, double tolerance) {
    for (std::size_t i = 0; i < still.characters.size(); ++i) {
        EXPECT_TRUE(isNear(moved.get(&ReadBuffers::feet, i, 0.5F) - offset,
                           still.get(&ReadBuffers::feet, i, 0.5F), tolerance))
            << i;
        EXPECT_EQ(moved[i].mode, still[i].mode) << i;
        EXPECT_EQ(moved.get(&ReadBuffers::asleep, i), still.get(&ReadBuffers::asleep, i)) << i;
    }
}

TEST(Origin, AShiftedWorldGoesOnAsBefore) {
    for (const auto& [offset, tolerance] :
         {std::pair(Vec3d{1024 * 9000, -2048, 1024}, 1e-6), {{-5e7 + 0.3, 777.7, -31415.9}, 0.1}}) {
        Town still;
        Town moved;
        for (Town* town : {&still, &moved}) {
            town->play(30);
            town->nudgeRaft();
        }
        must(moved.world.shift(offset));
        EXPECT_EQ(moved.world.origin(), still.world.origin() + offset);
        for (const int ticks : {1, 500}) {
            for (Town* town : {&still, &moved}) town->play(ticks);
            expectAlike(moved, still, offset, tolerance);
        }
        moved.activate({onFloor(2000, -2000) + offset});
        moved.step();
        EXPECT_FALSE(moved.get(&ReadBuffers::asleep, 6));
    }
}

TEST(Origin, MovingItMovesNobody) {
    Town still;
    Town moved;
    for (Town* town : {&still, &moved}) town->play(30);
    must(moved.world.setOrigin({-40000, 9000, 100}));
    EXPECT_EQ(moved.world.stateHash(), still.world.stateHash());
    HitLists hits;
    must(moved.world.octree().findInSpheres(std::vector<Sphere>{{{41500, -7500, 400}, 10}}, hits));
    EXPECT_EQ(std::vector(hits[0].begin(), hits[0].end()), std::vector{moved.characters[3].index});

    for (Town* town : {&still, &moved}) {
        town->activate({onFloor(2000, -2000)});
        town->play(500);
    }
    expectAlike(moved, still, {}, 0.1);
    EXPECT_GT(moved[0].feet.x, -900);
    EXPECT_FALSE(moved.get(&ReadBuffers::asleep, 6));
}

TEST(Origin, AShiftOutOfRangeChangesNothing) {
    Town town;
    const std::uint64_t before = town.world.stateHash();
    EXPECT_TRUE(isRefused(town.world.shift({1e9 - 100, 0, 0}), "the shifted level"));
    EXPECT_TRUE(isRefused(town.world.shift({0, 0, NAN}), "the offset is"));
    EXPECT_TRUE(isRefused(town.world.setOrigin({0, 2e9, 0}), "the origin is"));
    EXPECT_EQ(town.world.stateHash(), before);
    EXPECT_EQ(town.world.level().bounds().max.x, 3000);
}

}  // namespace
}  // namespace throng::testing
