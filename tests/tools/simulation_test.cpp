#include "throng/io/simulation.hpp"

#include <gmock/gmock.h>

#include "tests/support/must.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct State {
    Vec3d feet;
    Vec3 velocity;
    float yaw = 0;
    MovementMode mode = MovementMode::Walking;
};

State stateOf(const io::Simulation& simulation, std::size_t id) {
    State state;
    must(simulation.world().read(simulation.characters().subspan(id, 1), {.feet = {&state.feet, 1},
                                                                          .velocities = {&state.velocity, 1},
                                                                          .yaws = {&state.yaw, 1},
                                                                          .modes = {&state.mode, 1}}));
    return state;
}

io::Scene onFloor(const std::string& tables) {
    return must(io::parseScene("[level]\nboxes = [{center = [0, 0, -50], size = [1e4, 1e4, 100]}]\n" + tables,
                               "s.toml"));
}

void runUntil(io::Simulation& simulation, std::uint64_t ticks) {
    while (simulation.ticksDone() < ticks) must(simulation.tick());
}

TEST(EventTime, AgreesWithIntegerArithmetic) {
    for (const std::uint64_t centihertz : {100, 2400, 2997, 3000, 5994, 6000, 14400, 100'000}) {
        for (std::uint64_t milliseconds = 0; milliseconds <= 100'000; ++milliseconds) {
            const std::uint64_t tick = io::firstTickAtOrAfter(static_cast<double>(milliseconds) / 1000,
                                                              static_cast<double>(centihertz) / 100);
            ASSERT_EQ(tick, (milliseconds * centihertz + 99'999) / 100'000)
                << milliseconds << " ms, " << centihertz;
        }
    }
    EXPECT_EQ(io::firstTickAtOrAfter(0.500000000001, 60), 31U);
}

TEST(ScaleCrowds, KeepsProportionsAndLeavesPlacedCrowdsAlone) {
    io::Scene scene{.crowds = {{.count = 10}, {.positions = {{}, {}}}, {.count = 10}, {.count = 20}}};
    must(io::scaleCrowds(scene, 1001));
    EXPECT_THAT((std::array{scene.crowds[0].size(), scene.crowds[1].size(), scene.crowds[2].size(),
                            scene.crowds[3].size()}),
                ElementsAre(250, 2, 251, 500));

    scene.crowds = {{.positions = {{}}}};
    EXPECT_THAT(io::scaleCrowds(scene, 5).message(), HasSubstr("no crowd has a count"));
}

TEST(Simulation, SpawnsCrowdsInOrderAsDescribed) {
    io::Scene scene = onFloor(
        "[[crowd]]\ncount = 1\n[[crowd]]\ncount = 1\n"
        "[[crowd]]\npositions = [[1, 2, 500]]\nvelocity = [10, 20, 30]\nyaw = 270");
    const io::Simulation simulation = must(io::Simulation::start(scene));
    EXPECT_NE(stateOf(simulation, 0).feet, stateOf(simulation, 1).feet);
    EXPECT_EQ(simulation.crowd(2).front(), simulation.characters()[2]);
    const State flyer = stateOf(simulation, 2);
    EXPECT_NEAR(flyer.feet.z, 500, 1e-3);
    EXPECT_EQ(flyer.velocity, (Vec3{10, 20, 30}));
    EXPECT_EQ(flyer.yaw, -90);
    EXPECT_EQ(flyer.mode, MovementMode::Falling);

    must(io::scaleCrowds(scene, 1));  // which leaves one crowd empty
    EXPECT_EQ(must(io::Simulation::start(scene)).world().size(), 2U);
}

TEST(Simulation, AppliesEachEventInItsOwnTickAndToItsOwnCrowd) {
    io::Simulation simulation = must(io::Simulation::start(onFloor(R"(
        [[crowd]]
        positions = [[0, 500, 2.15]]
        [[crowd]]
        name = "hero"
        positions = [[0, 0, 2.15]]
        [[event]]
        time = 4.15
        do = "jump"
        [[event]]
        time = 0.5
        crowd = "hero"
        do = "input"
        input = [0, 1, 0]
        [[event]]
        time = 0.5
        crowd = "hero"
        do = "input"
        input = [1, 0, 0])")));
    runUntil(simulation, 30);
    EXPECT_EQ(stateOf(simulation, 1).velocity, Vec3());
    runUntil(simulation, 31);
    EXPECT_NEAR(stateOf(simulation, 1).velocity.x, 2048.0 / 60, 1e-3);
    EXPECT_EQ(stateOf(simulation, 1).velocity.y, 0);
    runUntil(simulation, 249);
    EXPECT_NEAR(stateOf(simulation, 1).velocity.x, 600, 1e-2);
    EXPECT_EQ(stateOf(simulation, 0).velocity, Vec3());
    EXPECT_EQ(stateOf(simulation, 0).mode, MovementMode::Walking);
    runUntil(simulation, 250);
    for (const std::size_t id : {0, 1})
        EXPECT_NEAR(stateOf(simulation, id).velocity.z, 420 - 980.0 / 60, 1e-2);
}

TEST(Simulation, TheArenaKeepsEveryoneIn) {
    io::Scene scene{.tickRate = 20, .level = {.arena = true}};
    for (const Vec3 heading : {Vec3{1, 0.3F, 0}, Vec3{-0.3F, 1, 0}, Vec3{-1, -0.3F, 0}, Vec3{0.3F, -1, 0}}) {
        scene.crowds.push_back({.count = 25, .orders = {io::Drive::Input, heading}});
    }
    for (int second = 0; second < 20; ++second)
        scene.events.push_back({.time = 1.0 * second, .action = io::Action::Jump});
    io::Simulation simulation = must(io::Simulation::start(scene));
    while (simulation.ticksDone() < 400) {
        must(simulation.tick());
        ASSERT_EQ(simulation.world().stats().fellOut, 0U);
    }
    int atTheFence = 0;
    for (std::size_t id = 0; id < 100; ++id) {
        const Vec3d feet = stateOf(simulation, id).feet;
        atTheFence += std::max(std::abs(feet.x), std::abs(feet.y)) > 4700 ? 1 : 0;
    }
    EXPECT_GT(atTheFence, 75);
}

TEST(Simulation, TracesALevelsFaultToBothFiles) {
    ScratchFolder folder;
    folder.write("maps/a.obj", "v 0 0 0\nf 1 2 3\n");
    const io::Scene scene =
        must(io::loadScene(folder.write("s.toml", "[level]\nmesh = 'maps/a.obj'\n[[crowd]]\ncount = 1")));
    EXPECT_THAT(io::Simulation::start(scene).status().message(),
                ::testing::ContainsRegex("s.toml:2: .*a.obj:2: vertex index 3"));
}

TEST(Simulation, ChecksScenesBuiltInCode) {
    const auto refusal = [](const io::Scene& scene) {
        return io::Simulation::start(scene).status().message();
    };
    EXPECT_THAT(refusal({.tickRate = 0}), HasSubstr("the tick rate is 0"));
    EXPECT_THAT(refusal({.crowds = {{.count = kMaxCharacters}, {.count = 1}}}),
                HasSubstr("characters is 16777217"));
    EXPECT_THAT(refusal({.events = {{.time = NAN}}}), HasSubstr("time is nan"));
    EXPECT_THAT(refusal({.events = {{.crowd = 2}}}), HasSubstr("for crowd 2; there are 0"));
}

TEST(Simulation, EachDriveTakesOverFromTheLast) {
    io::Simulation simulation = must(io::Simulation::start(onFloor(R"(
        [[crowd]]
        positions = [[0, 0, 2.15], [0, 200, 2.15]]
        drive = "seek"
        goals = [[300, 0, 0], [300, 500, 0]]
        [[event]]
        time = 2
        do = "host"
        host_velocity = [0, 0, 100]
        [[event]]
        time = 3
        do = "seek"
        waypoints = [[0, -400, 0], [-400, -400, 0]]
        [[event]]
        time = 8
        do = "velocity"
        requested_velocity = [0, 90, 0])")));
    runUntil(simulation, 180);
    EXPECT_NEAR(stateOf(simulation, 1).feet.y, 500, 0.1);
    EXPECT_NEAR(stateOf(simulation, 1).feet.z, 102.15, 0.01);
    EXPECT_EQ(stateOf(simulation, 1).mode, MovementMode::HostDriven);
    runUntil(simulation, 480);
    EXPECT_NEAR(stateOf(simulation, 0).feet.x, -400, 0.1);
    runUntil(simulation, 500);
    EXPECT_NEAR(stateOf(simulation, 0).velocity.y, 90, 0.01);
}

TEST(Simulation, RegionsAndBoundariesReachTheWorld) {
    io::Simulation simulation = must(io::Simulation::start(onFloor(R"(
        [[crowd]]
        name = "hero"
        positions = [[0, 0, 2.15]]
        avoidance = true
        drive = "input"
        input = [1, 0, 0]
        [[crowd]]
        positions = [[-2000, 0, 2.15], [3000, 0, 2.15], [1200, 300, 2.15]]
        [[region]]
        around = "hero"
        radius = 500
        [[region]]
        box = [[3100, 100, 100], [2900, -100, 0]]
        [[boundary]]
        points = [[1000, 900, 0], [-500, 0, 0], [1000, -900, 0]]
        closed = true)")));
    runUntil(simulation, 1);
    EXPECT_EQ(simulation.world().stats().asleep, 2U);
    runUntil(simulation, 200);
    EXPECT_EQ(simulation.world().stats().asleep, 1U);
    EXPECT_NEAR(stateOf(simulation, 0).feet.x, 999, 1);
}

TEST(Simulation, RefusesGoalsThatAreNeitherOneNorOneEach) {
    const io::Scene scene =
        onFloor("[[crowd]]\ncount = 3\n[[event]]\ntime = 9\ndo = 'seek'\ngoals = [[0, 0, 0], [1, 1, 0]]");
    EXPECT_THAT(io::Simulation::start(scene).status().message(),
                HasSubstr("s.toml:5: there are 2 goals for 3 characters"));
}

}  // namespace
}  // namespace throng::testing
