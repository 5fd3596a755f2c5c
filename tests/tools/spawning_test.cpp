// The commands follow characters that come and go, and say where a crowd started.
#include "tests/tools/command_test.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

class ComingAndGoing : public CommandTest {
protected:
    /// Nobody at first. Three come every 6 ticks, and the two oldest go 3 ticks later.
    void SetUp() override {
        shell.write("s.toml", R"([level]
boxes = [{center = [0, 0, -50], size = [3000, 3000, 100]}]
[[crowd]]
name = 'guests'
count = 0
preset = 'crowd'
drive = 'wander'
[[event]]
time = 0
every = 0.1
do = 'spawn'
crowd = 'guests'
count = 3
[[event]]
time = 0.05
every = 0.1
do = 'remove'
count = 2)");
    }
};

TEST_F(ComingAndGoing, TheTraceAndTheResultsFollow) {
    const Outcome run =
        succeed("throng run s.toml --ticks 16 --json --trace t.csv --report r.html --describe 8");
    EXPECT_EQ(run.text("population"),
              R"({"end":3,"left_out":0,"mean":3.0,"removed":6,"spawned":9,"start":0})");
    EXPECT_EQ(run.text("characters"), "5");
    EXPECT_EQ(succeed("grep -E '^(0|4|7|16),' t.csv | cut -d, -f1,2 | xargs").out,
              "4,2 7,2 7,3 7,4 7,5 16,6 16,7 16,8\n");
    // Each is an entry in the lists by frame and slot, an id and a crowd.
    EXPECT_THAT(readFile(shell.path() / "r.html"),
                ::testing::AllOf(HasSubstr(R"("slots":5,)"),
                                 HasSubstr("[5,0,0],[6,1,0],[7,2,0],[20,-1,0],[21,-1,0],[35,3,0]")));
    succeed("throng run s.toml --ticks 0 --report r.html");
}

TEST_F(ComingAndGoing, ARunResumesWithTheSameIds) {
    const std::string whole =
        succeed("throng run s.toml --ticks 40 --trace t.csv >/dev/null; tail -n 50 t.csv").out;
    succeed("throng run s.toml --ticks 17 --save a.snap");
    EXPECT_EQ(
        succeed("throng run s.toml --ticks 23 --resume a.snap --trace t.csv >/dev/null; tail -n 50 t.csv")
            .out,
        whole);
}

TEST_F(ComingAndGoing, SweepProfileAndVerifyTakeThem) {
    const auto sweep = succeed("throng sweep s.toml --characters 6,30 --warmup 4 --ticks 4 --json").numbers();
    EXPECT_EQ(sweep.at("/rows/1/characters"), 30);
    EXPECT_EQ(sweep.at("/rows/1/population/end"), 40);
    succeed("throng profile s.toml --warmup 4 --ticks 13");
    succeed("throng verify s.toml --ticks 30 --threads 1,2 --backend cpu --record a.rec");
    succeed("throng verify s.toml --threads 1 --backend cpu --against a.rec");
    // After 15 ticks there are the ids 4 to 8, and the error goes to the middle one.
    EXPECT_THAT(shell.run("throng verify s.toml --ticks 30 --threads 1 --backend cpu --plant velocity").out,
                HasSubstr("character 6, velocity.x"));
}

TEST_F(ComingAndGoing, ASweepSaysWhatItTimedAndWhere) {
    const std::string sweep = "throng sweep --warmup 1 --ticks 3 --threads 1 ";
    EXPECT_THAT(
        succeed(sweep + "--level examples/scenes/castle.obj --characters 500").out,
        ::testing::AllOf(
            HasSubstr("characters of battle.toml who avoid each other, use abilities and play clips"),
            ::testing::ContainsRegex("500 started where the level's buildings are: in [45]. x [45]. m")));
    EXPECT_THAT(
        succeed(sweep + "examples/scenes/courtyard.obj --budget-ms 1 --budget-of p99").out,
        ::testing::AnyOf(HasSubstr("Not even"),
                         ::testing::AllOf(HasSubstr("They are wanderers who pass through each other"),
                                          HasSubstr("throng sweep --level examples/scenes/courtyard.obj"))));

    // A triangular lattice has 40 to 52 of radius 42 on 5 m x 5 m.
    shell.write("yard.obj", "v 0 0 0\nv 0 0 5\nv 5 0 5\nv 5 0 0\nf 1 2 3 4\n");
    shell.write("y.toml", "[level]\nmesh = 'yard.obj'\n[[crowd]]\ncount = 60\npreset = 'crowd'");
    const Outcome full = succeed(sweep + "y.toml --budget-ms 1e6 --json");
    EXPECT_EQ(full.text("/budget/fits/0/fills_level"), "true");
    EXPECT_NEAR(full.numbers().at("/budget/fits/0/characters"), 44, 8);
    EXPECT_THAT(succeed("throng run y.toml --ticks 1").out, HasSubstr("so they started overlapping"));
}

TEST_F(ComingAndGoing, OnlyPathTakesASceneWithNoCrowd) {
    const std::string level = "[level]\nboxes = [{center = [0, 0, -50], size = [3000, 3000, 100]}]\n";
    shell.write("p.toml", level);
    EXPECT_NEAR(succeed("throng path p.toml --from 0,0,0 --to 300,400,0 --json").numbers().at("/lengths/0"),
                500, 1);
    expectRefusal("throng run p.toml", "p.toml: the scene needs a [[crowd]]");
    shell.write("p.toml", level + "[[navigation.link]]\nfrom = [0, 0, 900]\nto = [0, 0, 0]");
    expectRefusal("throng path p.toml --from 0,0,0 --to 300,400,0", "link 0 starts at (0, 0, 900)");
}

}  // namespace
}  // namespace throng::testing
