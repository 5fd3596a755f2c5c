// Where a scene's crowds and waves find room.
#include <gmock/gmock.h>

#include "tests/support/runtimes.hpp"
#include "tests/tools/penned_scene.hpp"
#include "tests/tools/scratch_folder.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

TEST(Placing, AnAreaIsPackedInRowsBeforeItIsTooSmall) {
    // A triangular lattice of 68.34 has 17 rows of 15 in 10 m x 10 m. Random spots jam at about 160.
    const auto crowdOf = [](int count) {
        return "[[crowd]]\nsolid = true\narea = [[-1000, -1000, 0], [0, 0, 0]]\ncount = " +
               std::to_string(count);
    };
    for (const int count : {100, 170, 255})
        EXPECT_GE(leastDistanceIn(startPenned(crowdOf(count))), 68) << count;
    EXPECT_EQ(
        faultOfPenned(crowdOf(256)),
        "s.toml:3: the area from (-1000, -1000, 0) to (0, 0, 0) has room for only 255 of the crowd's 256 "
        "characters, who may not overlap");
}

TEST(Placing, ACrowdGrowsOutwardAtItsDensity) {
    for (const int seed : {1, 2, 3}) {
        io::Scene scene = pennedScene(
            "[[crowd]]\ncount = 800\navoidance = true\naround = [-2000, -2000, 0]\ndensity = 0.5");
        scene.world.seed = seed;
        const io::Simulation simulation = must(io::Simulation::start(scene));
        const Boundsd bounds = boundsOfCrowd(simulation, 0);
        EXPECT_NEAR(bounds.size().x, 4000, 250);
        EXPECT_NEAR(bounds.center().y, -2000, 50);
        EXPECT_GE(leastDistanceIn(simulation), 68);
    }
    // From a corner it has a quarter of its square, and from off the level it takes the nearest ground.
    const Boundsd corner =
        boundsOfCrowd(startPenned("[[crowd]]\ncount = 320\naround = [-9000, -9000, 0]"), 0);
    EXPECT_NEAR(corner.max.x, -1000, 300);
}

TEST(Placing, KeepsToGroundWithAWayAndOutOfABox) {
    const std::string crowd = "[[crowd]]\ncount = 200\narea = [[0, 0, 0], [3000, 3000, 0]]\n";
    const auto pennedOf = [&](const std::string& keys) {
        const io::Simulation simulation = startPenned(crowd + keys);
        return std::ranges::count_if(placesOf(simulation, simulation.characters()), [](Vec3d at) {
            return std::max(std::abs(at.x - 1500), std::abs(at.y - 1500)) < 500;
        });
    };
    EXPECT_GT(pennedOf(""), 5);
    EXPECT_EQ(pennedOf("can_reach = [0, 0, 0]"), 0);
    EXPECT_EQ(pennedOf("can_reach = [1500, 1500, 0]"), 200);
    EXPECT_EQ(pennedOf("keep_out = [[1000, 1000, -10], [2000, 2000, 10]]"), 0);
    EXPECT_THAT(faultOfPenned(crowd + "can_reach = [9000, 0, 0]"),
                HasSubstr("s.toml:3: the point to reach, (9000, 0, 0), is not on ground"));
}

/// A ground plane 2 km wide, with 64 houses in the 110 m from (30000, -20000).
std::string townOnAPlane() {
    std::string text = "v -1000 0 -1000\nv -1000 0 1000\nv 1000 0 1000\nv 1000 0 -1000\nf 1 2 3 4\n";
    for (int house = 0; house < 64; ++house) {
        const int x = 300 + house % 8 * 14, y = -200 + house / 8 * 14;
        for (int corner = 0; corner < 8; ++corner)
            text += "v " + std::to_string(x + corner / 4 * 8) + (corner % 2 == 0 ? " 0 " : " 6 ") +
                    std::to_string(y + corner / 2 % 2 * 8) + "\n";
        text += "f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n";
    }
    return text;
}

TEST(Placing, OnAnotherLevelTheCrowdStartsAmongItsBuildings) {
    ScratchFolder folder;
    io::Scene scene = io::defaultScene();
    must(io::replaceLevel(scene, folder.write("town.obj", townOnAPlane())));
    for (const std::size_t count : {500, 8000}) {
        must(io::scaleCrowds(scene, count));
        const io::Simulation simulation = must(io::Simulation::start(scene));
        EXPECT_TRUE(simulation.spawnStats().isGathered);
        for (const std::size_t side : {0, 1}) {
            const Boundsd bounds = boundsOfCrowd(simulation, side);
            EXPECT_NEAR(bounds.center().x, 35'300, 1500);
            EXPECT_NEAR(bounds.center().y, -14'700, 1500);
            EXPECT_NEAR(bounds.size().x * bounds.size().y / 5e4 / static_cast<double>(count), 1.1, 0.2);
        }
    }
}

TEST(Placing, ASceneWithACenterMovesToAnotherLevelAndLeavesItsPartsBehind) {
    ScratchFolder folder;
    io::Scene scene = pennedScene(R"(center = [100, 0, 0]
[[piece]]
name = 'door'
part_of_level = true
boxes = [{center = [0, 0, 100], size = [20, 200, 200]}]
[[crowd]]
count = 40
around = [-2900, 0, 0]
can_reach = [100, 0, 0]
drive = 'navigate'
goals = [[100, 0, 0]]
[[crowd]]
name = 'porters'
positions = [[0, 0, 0]]
part_of_level = true
[[event]]
time = 0
do = 'load'
piece = 'door'
[[event]]
time = 0
do = 'spawn'
crowd = 'porters'
refill = true)");
    io::Scene small = scene;
    must(io::replaceLevel(scene, folder.write("town.obj", townOnAPlane())));
    EXPECT_LT(length(*scene.center - Vec3d{35'300, -14'700, 0}), 1500);
    EXPECT_NEAR(scene.center->z, 0, 5);
    EXPECT_LT(length(scene.crowds[0].orders.goals[0] - *scene.center), 0.001);
    io::Simulation simulation = must(io::Simulation::start(scene));
    EXPECT_NEAR(boundsOfCrowd(simulation, 0).center().x, scene.center->x - 3000, 500);
    tickUntil(simulation, 2);
    EXPECT_EQ(simulation.characters().size(), 40U);
    EXPECT_FALSE(simulation.placement(0));

    // Half of about 9.3 m x 9.3 m, at 5 m^2 each.
    must(io::replaceLevel(small,
                          folder.write("yard.obj", "v 0 0 0\nv 0 0 10\nv 10 0 10\nv 10 0 0\nf 1 2 3 4\n")));
    EXPECT_EQ(small.characterCount(), 8U);
}

TEST(Placing, WavesFollowTheCrowdToTheBuildings) {
    ScratchFolder folder;
    io::Scene scene = pennedScene(
        "[[crowd]]\nname = 'a'\ncount = 500\n[[event]]\ntime = 0\ndo = 'spawn'\ncrowd = 'a'\ncount = 100");
    must(io::replaceLevel(scene, folder.write("town.obj", townOnAPlane())));
    io::Simulation simulation = must(io::Simulation::start(scene));
    tickUntil(simulation, 1);
    EXPECT_EQ(simulation.characters().size(), 600U);
    EXPECT_LT(boundsOfCrowd(simulation, 0).size().x, 8000);
}

/// 10 m x 10 m, on which a triangular lattice has 255 of the default radius.
io::Scene yardScene(const std::string& text) {
    return must(io::parseScene("[level]\nboxes = [{center = [0, 0, -50], size = [1000, 1000, 100]}]\n" + text,
                               "s.toml"));
}

std::string solidCrowdOf(int count) {
    return "[[crowd]]\nsolid = true\ncount = " + std::to_string(count) + "\n";
}

TEST(Placing, CrowdsThatFitTogetherDoNotOverlap) {
    // The first crowd's random spots would leave the second too little room.
    for (const std::string& second :
         {solidCrowdOf(110), solidCrowdOf(40) + "area = [[-500, -500, 0], [0, 0, 0]]"}) {
        const io::Simulation simulation = must(io::Simulation::start(yardScene(solidCrowdOf(130) + second)));
        EXPECT_GE(leastDistanceIn(simulation), 68);
        EXPECT_EQ(simulation.spawnStats().overlapping, 0U);
    }
}

TEST(Placing, OnAFullLevelAllStandEvenlyCloser) {
    for (const int count : {300, 510, 1000}) {
        const io::Simulation simulation =
            must(io::Simulation::start(yardScene(solidCrowdOf(count / 2) + solidCrowdOf(count / 2))));
        EXPECT_EQ(simulation.spawnStats().overlapping, count - 255U);
        // A triangular lattice is the widest spacing that there is, but for the edges.
        EXPECT_GT(leastDistanceIn(simulation), 0.94 * std::sqrt(1e6 / count / std::sqrt(0.75))) << count;
    }
}

/// Where X is above 0, gravity pulls into the wall at the floor's edge.
constexpr const char* kSidewaysHalf =
    "[[gravity_volume]]\nkind = 'constant'\ndirection = [1, 0, 0]\nbox = [[0, -6000, -500], [6000, 6000, "
    "500]]\n";

TEST(Placing, AroundKeepOutAndCanReachKeepToGravityThatIsDown) {
    const std::string crowd = kSidewaysHalf + solidCrowdOf(100);
    for (const char* key :
         {"around = [0, 0, 0]", "keep_out = [[-1, -1, 0], [1, 1, 9]]", "can_reach = [-500, 0, 0]"})
        EXPECT_LE(boundsOfCrowd(startPenned(crowd + key), 0).max.x, 0) << key;
    EXPECT_THAT(faultOfPenned(crowd + "can_reach = [500, 0, 0]"),
                HasSubstr("(500, 0, 0), is in a gravity volume"));
    EXPECT_THAT(faultOfPenned(crowd + "keep_out = [[-6000, -6000, -9], [0, 6000, 900]]"),
                HasSubstr("nowhere to stand outside keep_out where gravity is down"));
}

TEST(Placing, AGravityVolumeHidesNoOverlap) {
    const std::string volume = "[[gravity_volume]]\nkind = 'constant'\ndirection = [0, 0, -1]\n";
    EXPECT_GE(must(io::Simulation::start(yardScene(volume + solidCrowdOf(300)))).spawnStats().overlapping,
              45U);
    const std::string square = "area = [[-400, -400, 0], [0, 0, 0]]\n";
    EXPECT_THAT(faultOfPenned(volume + solidCrowdOf(100) + square),
                HasSubstr("characters, who may not overlap"));

    io::Simulation simulation =
        startPenned(volume + solidCrowdOf(10) + "name = 'a'\n" + square + solidCrowdOf(10) +
                    "around = [-200, -200, 0]\ndensity = 1\n"
                    "[[event]]\ntime = 0\ndo = 'spawn'\ncrowd = 'a'\ncount = 100");
    EXPECT_GE(leastDistanceIn(simulation), 68);
    tickUntil(simulation, 1);
    EXPECT_GE(leastDistanceIn(simulation), 67.9);
    EXPECT_GT(simulation.spawnStats().leftOut, 50U);
}

TEST(Placing, WavesSurveyTheLevelOnlyAfterItHasChanged) {
    io::Scene scene = pennedScene(R"([[piece]]
name = 'raft'
loaded = false
boxes = [{center = [9000, 0, -50], size = [500, 500, 100]}]
[[piece]]
spheres = [{center = [0, 0, 9000], radius = 1000, divisions = 24}]
[[crowd]]
name = 'a'
count = 20
[[event]]
time = 0
every = 0.1
do = 'spawn'
crowd = 'a'
count = 1
area = [[8000, -500, 0], [9500, 500, 0]]
[[event]]
time = 0.15
do = 'load'
piece = 'raft')");
    TallyingAllocator meter;
    scene.world.runtime.allocator = &meter;
    io::Simulation simulation = must(io::Simulation::start(scene));
    const auto bytesOfTick = [&](std::uint64_t tick) {
        tickUntil(simulation, tick);
        meter.bytesEver = 0;
        tickUntil(simulation, tick + 1);
        return meter.bytesEver;
    };
    const std::size_t unchanged = bytesOfTick(6);
    throng::Snapshot withoutRaft = must(throng::Snapshot::create());
    must(simulation.save(withoutRaft));
    const std::size_t changed = bytesOfTick(12);
    EXPECT_LT(10 * unchanged, changed);
    EXPECT_LT(10 * bytesOfTick(18), changed);
    EXPECT_EQ(simulation.characters().size(), 22U);

    const std::uint64_t hash = simulation.world().stateHash();
    must(simulation.restore(withoutRaft));
    tickUntil(simulation, 19);
    EXPECT_EQ(simulation.world().stateHash(), hash);
}

}  // namespace
}  // namespace throng::testing
