// How a scene's characters come and go.
#include <gmock/gmock.h>

#include "tests/support/crowd.hpp"
#include "tests/tools/penned_scene.hpp"
#include "throng/ability_system.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::vector<std::uint64_t> idsIn(const io::Simulation& simulation) {
    std::vector<std::uint64_t> ids;
    for (const Character character : simulation.characters()) ids.push_back(*simulation.idOf(character));
    return ids;
}

TEST(Waves, RepeatScaleAndGetTheCrowdsOrdersAndRules) {
    io::Scene scene = pennedScene(R"([attributes]
Health = 100
[[crowd]]
count = 10
[[crowd]]
name = 'orcs'
count = 0
max_count = 25
drive = 'input'
input = [1, 0, 0]
attributes = {Health = 7}
[[event]]
time = 0.1
every = 0.2
times = 3
do = 'spawn'
crowd = 'orcs'
count = 4
area = [[-4000, -4000, 0], [-3000, -3000, 0]]
[[event]]
time = 0.4
crowd = 'orcs'
do = 'input'
input = [0, 1, 0])");
    io::Simulation simulation = must(io::Simulation::start(scene));
    for (const auto& [ticks, size] : {std::pair(6, 0U), {7, 4U}, {18, 4U}, {19, 8U}, {31, 12U}, {60, 12U}}) {
        tickUntil(simulation, ticks);
        EXPECT_EQ(simulation.crowd(1).size(), size) << ticks;
    }
    Vec3 velocity;
    float health = 0;
    must(simulation.world().read(simulation.crowd(1).last(1), {.velocities = {&velocity, 1}}));
    must(simulation.world().abilities().read(simulation.crowd(1).last(1), {0, 1}, {{&health, 1}}));
    EXPECT_EQ(velocity, (Vec3{0, 600, 0}));
    EXPECT_EQ(health, 7);

    for (const auto& [total, orcs] : {std::pair(20, 24U), {30, 25U}}) {
        must(io::scaleCrowds(scene, total));
        simulation = must(io::Simulation::start(scene));
        tickUntil(simulation, 60);
        EXPECT_EQ(simulation.crowd(1).size(), orcs);
    }
}

TEST(Waves, ScalingGivesWhatOneCrowdCannotTakeToTheOthers) {
    io::Scene scene =
        pennedScene("[[crowd]]\ncount = 10\nmax_count = 15\n[[crowd]]\ncount = 10\n[[crowd]]\ncount = 20");
    must(io::scaleCrowds(scene, 315));
    EXPECT_THAT((std::array{scene.crowds[0].count, scene.crowds[1].count, scene.crowds[2].count}),
                ElementsAre(15, 100, 200));
    scene.crowds.resize(1);
    EXPECT_THAT(io::scaleCrowds(scene, 16).message(), HasSubstr("max_count leaves no room for 16"));
}

TEST(Waves, OverlapNobodyWhoIsThereAndLeaveOutThoseWithNoRoom) {
    io::Simulation simulation = startPenned(R"([[crowd]]
name = 'guests'
count = 10
solid = true
area = [[0, 0, 0], [500, 500, 0]]
[[event]]
time = 0
every = 0.01
do = 'spawn'
crowd = 'guests'
count = 10)");
    tickUntil(simulation, 8);
    EXPECT_GE(leastDistanceIn(simulation), 67.9);
    EXPECT_GT(simulation.characters().size(), 35U);
    EXPECT_EQ(simulation.characters().size() + simulation.spawnStats().leftOut, 90U);
}

TEST(Waves, RemovalsSelectAndIdsAreNeverUsedAgain) {
    io::Simulation simulation = startPenned(R"([[crowd]]
name = 'row'
positions = [[0, 0, 0], [100, 0, 0], [200, 0, 0], [300, 0, 0]]
[[crowd]]
positions = [[0, 300, 0]]
tags = ['State.Dead']
[[region]]
around = 'row'
radius = 1000
[[event]]
time = 0
do = 'remove'
area = [[150, -50, 0], [250, 50, 0]]
[[event]]
time = 0.1
do = 'remove'
tag = 'State'
[[event]]
time = 0.2
do = 'remove'
crowd = 'row'
count = 2
[[event]]
time = 0.3
do = 'spawn'
crowd = 'row'
refill = true)");
    tickUntil(simulation, 1);
    EXPECT_THAT(idsIn(simulation), ElementsAre(0, 1, 3, 4));
    tickUntil(simulation, 7);
    EXPECT_THAT(idsIn(simulation), ElementsAre(0, 1, 3));
    tickUntil(simulation, 19);
    EXPECT_THAT(idsIn(simulation), ElementsAre(3, 5, 6, 7));
    // The host may remove them too.
    must(simulation.world().remove(simulation.characters().first(1)));
    tickUntil(simulation, 20);
    EXPECT_THAT(idsIn(simulation), ElementsAre(5, 6, 7));
    EXPECT_EQ(simulation.world().stats().asleep, 0U);
}

TEST(Waves, FollowAShiftOfTheWorld) {
    const std::string scene = R"([[crowd]]
name = 'posted'
positions = [[0, 0, 2.15]]
drive = 'seek'
goals = [[100, 0, 0]]
[[crowd]]
name = 'scattered'
count = 1
area = [[-500, -500, 0], [-400, -400, 0]]
[[region]]
radius = 2000
[[region]]
around = 'posted'
radius = 1
[[event]]
time = 0
do = 'shift'
offset = [51200, 0, 0]
[[event]]
time = 0.1
do = 'remove'
[[event]]
time = 0.2
do = 'spawn'
crowd = 'posted'
refill = true
[[event]]
time = 0.2
do = 'spawn'
crowd = 'scattered'
refill = true)";
    io::Simulation first = startPenned(scene), resumed = startPenned(scene);
    tickUntil(first, 3);
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(first.save(snapshot));
    must(resumed.restore(snapshot));
    for (io::Simulation* own : {&first, &resumed}) {
        tickUntil(*own, 90);
        EXPECT_NEAR(boundsOfCrowd(*own, 0).min.x, 51'300, 10);
        EXPECT_NEAR(boundsOfCrowd(*own, 1).min.x, 50'750, 50);
        EXPECT_EQ(own->world().stats().asleep, 0U);
    }
}

TEST(Waves, RefillThePostsThatAreVacant) {
    io::Simulation simulation = startPenned(R"([[crowd]]
name = 'guards'
positions = [[0, 0, 2.15], [0, 300, 2.15], [0, 600, 2.15]]
[[event]]
time = 0
do = 'remove'
area = [[-50, 250, 0], [50, 350, 0]]
[[event]]
time = 0.05
do = 'spawn'
crowd = 'guards'
refill = true)");
    tickUntil(simulation, 5);
    ASSERT_THAT(idsIn(simulation), ElementsAre(0, 2, 3));
    EXPECT_NEAR(placesOf(simulation, simulation.characters()).back().y, 300, 1);
}

TEST(Waves, ChasersTakeUpNewQuarry) {
    io::Simulation simulation = startPenned(R"([[crowd]]
positions = [[0, 0, 0]]
drive = 'navigate'
chase = ['foxes', 'hares']
[[crowd]]
name = 'foxes'
count = 0
[[crowd]]
name = 'hares'
count = 0
[[event]]
time = 0.1
do = 'spawn'
crowd = 'hares'
positions = [[0, -600, 0]])");
    tickUntil(simulation, 150);
    EXPECT_NEAR(boundsOfCrowd(simulation, 0).min.y, -600, 100);
}

TEST(Summons, JoinTheirCrowdAndLeaveIt) {
    const std::string scene = R"([[ability]]
name = 'call'
activate_on_grant = true
rounds = 3
steps = [{do = 'wait', seconds = 0.24}, {do = 'spawn', kind = 'imps', count = 2}]
[[ability]]
name = 'fade'
activate_on_grant = true
steps = [{do = 'wait', seconds = 0.4}, {do = 'remove'}]
[[crowd]]
positions = [[0, 0, 2.15]]
abilities = ['call']
[[crowd]]
name = 'imps'
count = 0
drive = 'input'
input = [0, -1, 0]
abilities = ['fade'])";
    io::Simulation simulation = startPenned(scene), other = startPenned(scene);
    tickUntil(simulation, 35);
    EXPECT_THAT(idsIn(simulation), ElementsAre(0, 1, 2, 3, 4));
    EXPECT_EQ(simulation.crowd(1).size(), 4U);
    Vec3 velocity;
    must(simulation.world().read(simulation.crowd(1).first(1), {.velocities = {&velocity, 1}}));
    EXPECT_EQ(velocity, (Vec3{0, -600, 0}));
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(simulation.save(snapshot));
    must(other.restore(snapshot));
    for (io::Simulation* own : {&simulation, &other}) {
        tickUntil(*own, 48);
        EXPECT_THAT(idsIn(*own), ElementsAre(0, 3, 4, 5, 6));
    }
    EXPECT_EQ(other.world().stateHash(), simulation.world().stateHash());
}

TEST(Summons, SetOffEventsAndMayGoInTheStepInWhichTheyCome) {
    io::Simulation simulation = startPenned(R"([[ability]]
name = 'call'
activate_on_grant = true
steps = [{do = 'wait', seconds = 0.1}, {do = 'spawn', kind = 'sparks'}]
[[ability]]
name = 'flash'
activate_on_grant = true
steps = [{do = 'send', tag = 'Event.Flash', to = 'owner'}, {do = 'remove'}]
[[crowd]]
positions = [[0, 0, 2.15]]
abilities = ['call']
[[crowd]]
name = 'sparks'
count = 0
drive = 'wander'
abilities = ['flash']
[[event]]
on = 'Event.Flash'
on_crowd = 'sparks'
do = 'remove')");
    tickUntil(simulation, 12);
    EXPECT_EQ(simulation.idLimit(), 2U);
    EXPECT_THAT(idsIn(simulation), ElementsAre());
}

/// The gate takes 10 from each blow, and has 25.
constexpr const char* kBatteredGate = R"([attributes]
Health = {base = 25, min = 0, emptied_event = 'Event.Felled.ByBlows'}
[[effect]]
name = 'blow'
modifiers = [{attribute = 'Health', op = 'add', value = -10}]
[[piece]]
name = 'gate'
boxes = [{center = [0, 0, 100], size = [20, 200, 200]}]
[[crowd]]
name = 'gate'
positions = [[-100, 0, 0]]
[[crowd]]
name = 'men'
count = 20
solid = true
drive = 'wander'
attributes = {Health = 5}
[[event]]
time = 0
do = 'apply'
effect = 'blow'
crowd = 'men'
[[event]]
time = 0.1
every = 0.1
do = 'apply'
effect = 'blow'
crowd = 'gate'
[[event]]
on = 'Event.Felled'
on_crowd = 'gate'
time = 0.5
do = 'unload'
piece = 'gate'
[[event]]
time = 0.05
every = 0.15
do = 'remove'
crowd = 'men'
count = 3
[[event]]
time = 0
every = 0.4
do = 'spawn'
crowd = 'men'
refill = true
[[event]]
time = 0.35
do = 'idle')";

TEST(RecurringEvents, AGameplayEventSetsOneOff) {
    io::Simulation simulation = startPenned(kBatteredGate);
    // The third blow is in the 19th tick, and half a second is 30 more.
    tickUntil(simulation, 49);
    EXPECT_TRUE(simulation.placement(0));
    tickUntil(simulation, 50);
    EXPECT_FALSE(simulation.placement(0));
}

TEST(RecurringEvents, SnapshotsFollowThemAndTheRoster) {
    io::Simulation whole = startPenned(kBatteredGate), other = startPenned(kBatteredGate);
    std::vector<throng::Snapshot> snapshots;
    for (const int ticks : {0, 10, 23, 40}) {
        tickUntil(whole, ticks);
        snapshots.push_back(must(throng::Snapshot::create()));
        must(whole.save(snapshots.back()));
    }
    tickUntil(whole, 80);
    for (const throng::Snapshot& snapshot : snapshots) {
        must(other.restore(snapshot));
        tickUntil(other, 80);
        EXPECT_EQ(other.world().stateHash(), whole.world().stateHash());
        EXPECT_EQ(idsIn(other), idsIn(whole));
    }
}

TEST(Waves, BadKeysAreRefusedByName) {
    const std::string event = "[[crowd]]\nname = 'a'\ncount = 1\n[[event]]\ntime = 0\n";
    const std::pair<std::string, std::string> cases[] = {
        {event + "do = 'spawn'\ncount = 1", "needs 'crowd'"},
        {event + "do = 'spawn'\ncrowd = 'a'",
         "s.toml:8: a wave needs 'count', 'positions' or 'refill = true'"},
        {event + "do = 'spawn'\ncrowd = 'a'\ncount = 1\ndensity = 1", "density needs 'around'"},
        {event + "do = 'jump'\naround = [0, 0, 0]", "around does not go with do = 'jump'"},
        {event + "do = 'jump'\ntimes = 2", "times needs 'every' or 'on'"},
        {event + "do = 'jump'\non = 'A'\non_crowd = 'b'", "no crowd is named 'b'"},
        {event + "do = 'force'\nforce = [1, 0, 0]\nduration = 1\nevery = 2", "duration goes with neither"},
        {"[lod]\naround = 'a'\n[[crowd]]\nname = 'a'\ncount = 5000", "s.toml:3: the number of viewpoints"},
        {"[[crowd]]\ncount = 5\nmax_count = 4", "s.toml:3: the crowd has 5 characters, and a max_count of 4"},
        {"[[crowd]]\ncount = 1\n[[navigation.link]]\nfrom = [0, 0, 0]\nto = [6000, 0, 0]",
         "link 0 ends at (6000, 0, 0), which is not on ground"}};
    for (const auto& [text, cause] : cases) EXPECT_THAT(faultOfPenned(text), HasSubstr(cause));
}

}  // namespace
}  // namespace throng::testing
