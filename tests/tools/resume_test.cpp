// --save and --resume, and the commands that replay a host's recording.
#include "tests/support/crowd.hpp"
#include "tests/tools/command_test.hpp"
#include "throng/io/snapshot_file.hpp"

namespace throng::testing {
namespace {

using Resume = CommandTest;

TEST_F(Resume, EndsWithTheUnbrokenRunsHash) {
    const std::string run = "throng run --characters 200 --json ";
    const Outcome whole = succeed(run + "--ticks 150");
    succeed(run + "--ticks 70 --save a.snap");
    succeed(run + "--ticks 30 --resume a.snap --save a.snap --isa scalar --threads 1");
    const Outcome rest = succeed(run + "--ticks 50 --resume a.snap --trace t.csv --report r.html");
    EXPECT_EQ(rest.text("state_hash"), whole.text("state_hash"));
    EXPECT_EQ(rest.text("ticks"), "50");
    EXPECT_EQ(succeed("sed -n '2p;$p' t.csv | cut -d, -f1,2").out, "100,0\n150,199\n");
}

TEST_F(Resume, RefusesWhatDoesNotFit) {
    succeed("throng run --characters 50 --ticks 2 --save a.snap; head -c 500 a.snap > cut.snap");
    expectRefusal("throng run --characters 60 --resume a.snap",
                  "a.snap: the snapshot was made for another scene: it has 50");
    expectRefusal("throng run --characters 50 --level examples/scenes/courtyard.obj --resume a.snap",
                  "another level");
    expectRefusal("throng run --characters 50 --mask-size 64 --resume a.snap",
                  "other definitions: the masks");
    expectRefusal("throng run --characters 50 --resume cut.snap", "cut.snap: the file is damaged");
    expectRefusal("throng run --characters 50 --resume a.snap --trace a.snap",
                  "--trace and --resume both name");
    expectRefusal("throng run --characters 50 --save absent/a.snap", "cannot write");
}

TEST_F(Resume, RunProfileAndVerifyReplayARecording) {
    Crowd crowd(makeSlope(10));
    io::RecordingFile file(shell.path() / "game.replay");
    must(startRecording(crowd.world));
    crowd.spawnWanderers(10, {.avoids = true});
    crowd.step(10);
    must(flushRecording(crowd.world, file));
    must(crowd.world.remove(std::span(crowd.characters).first(3)));
    crowd.step(5, 0.04F);
    crowd.spawnWanderers(6, {});
    crowd.step(15);
    must(flushRecording(crowd.world, file));

    const Outcome run = succeed("throng run game.replay --json --trace t.csv");
    EXPECT_EQ(std::stoull(run.text("state_hash"), nullptr, 16), crowd.world.stateHash());
    EXPECT_EQ(run.text("ticks"), "30");
    EXPECT_EQ(succeed("grep ^12, t.csv | cut -d, -f2 | xargs").out, "3 4 5 6 7 8 9\n");
    EXPECT_THAT(succeed("throng profile game.replay").out, ::testing::HasSubstr("steer"));
    succeed("throng verify game.replay --threads 1,2 --record here.rec");
    succeed("throng verify game.replay --threads 1 --against here.rec");
    const Outcome planted = shell.run("throng verify game.replay --threads 1 --plant velocity");
    EXPECT_EQ(planted.status, 1);
    EXPECT_THAT(planted.out, ::testing::HasSubstr("velocity.x"));
    expectRefusal("throng run game.replay --characters 5", "cannot be scaled");
    expectRefusal("throng run game.replay --report r.html", "--report needs a scene");
    expectRefusal("throng run game.replay --trace game.replay", "looks like an input");
}

}  // namespace
}  // namespace throng::testing
