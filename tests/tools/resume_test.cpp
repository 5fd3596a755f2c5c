// --save and --resume, and the commands that replay a host's recording.
#include "tests/support/crowd.hpp"
#include "tests/tools/command_test.hpp"
#include "throng/io/snapshot_file.hpp"
#include "throng/version.hpp"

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
    // The first three take the indices that were freed.
    EXPECT_EQ(succeed("grep ^30, t.csv | cut -d, -f2 | xargs").out, "10 11 12 3 4 5 6 7 8 9 13 14 15\n");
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

/// From `throng run --characters 12 --ticks 200 --save` of the first release. The rows are from that run's
/// trace.
TEST_F(Resume, TheFirstReleasesBattleAlwaysResumes) {
    shell.write("a.snap", readFile(sourceFolder() / "tests/tools/fixtures/battle_revision_1.snap"));
    const Outcome outcome =
        succeed("throng run --characters 12 --resume a.snap --ticks 120 --trace t.csv --json");
    EXPECT_GT(outcome.numbers().at("/mean_speed"), 100);
    EXPECT_GT(outcome.numbers().at("/grounded_fraction"), 0.9);
    EXPECT_EQ(
        succeed("grep -E '^200,(0|11),' t.csv").out,
        "200,0,-1766.624,4152.929,-15.571,251.879,243.017,0.000,43.689,walking,100.000,75.000,1.000\n"
        "200,11,2413.237,4220.286,54.379,-165.957,-308.153,0.000,-118.305,walking,100.000,100.000,1.000\n");
}

/// From `throng run scene.toml --ticks 32 --save` of the first release, which left the character at x = 150.
TEST_F(Resume, TheFirstReleasesSnapshotResumesThoughItsFilesAreNowReadDifferently) {
    std::filesystem::copy(sourceFolder() / "tests/tools/fixtures/reread", shell.path());
    succeed("throng run scene.toml --resume revision_1.snap --ticks 60 --trace t.csv");
    EXPECT_EQ(succeed("grep -E '^(32|92),' t.csv | cut -d, -f3 | xargs").out, "150.000 450.000\n");

    succeed("throng run scene.toml --ticks 32 --save new.snap");
    succeed("sed -i '/^range/d' scene.toml");
    expectRefusal("throng run scene.toml --resume new.snap", "the masks or their trails differ");
}

/// The first release recorded an AllSystemsFixture of 8 without callbacks, for 3 flushes of 40 ticks.
TEST_F(Resume, TheFirstReleasesRecordingPlaysToItsEnd) {
    shell.write("a.replay", readFile(sourceFolder() / "tests/tools/fixtures/carnival_revision_1.replay"));
    const Outcome outcome = shell.run("throng run a.replay --json");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.text("ticks"), "120");
    EXPECT_EQ(outcome.text("characters"), "7");
    EXPECT_EQ(outcome.text("/recording/revision"), "1");
    EXPECT_EQ(outcome.text("/recording/hashes_apply"), "false");
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("with revision 1 .* its hashes do not apply"));
    EXPECT_EQ(shell.run("throng verify a.replay --threads 1 --backend cpu --record a.rec").status, 0);
}

TEST_F(Resume, ARecordingThatACrashToreIsPlayedUpToTheTear) {
    Crowd crowd(makeFloor());
    const std::filesystem::path path = shell.path() / "a.replay";
    io::RecordingFile file(path);
    must(startRecording(crowd.world));
    crowd.spawnWanderers(4, {});
    std::vector<std::size_t> ends;
    std::vector<std::uint64_t> hashes;
    for (int flush = 0; flush < 3; ++flush) {
        crowd.step(10);
        must(flushRecording(crowd.world, file));
        ends.push_back(std::filesystem::file_size(path));
        hashes.push_back(crowd.world.stateHash());
    }
    const std::string whole = readFile(path);
    for (const std::string& torn : {whole.substr(0, ends[1] + 2), whole.substr(0, ends[2] - 1),
                                    whole.substr(0, ends[1] + 20) + std::string(4096, '\0')}) {
        shell.write("torn.replay", torn);
        const Outcome outcome = shell.run("throng run torn.replay --json");
        EXPECT_EQ(outcome.status, 0);
        EXPECT_EQ(std::stoull(outcome.text("state_hash"), nullptr, 16), hashes[1]);
        EXPECT_EQ(outcome.numbers().at("/recording/cut_bytes"), torn.size() - ends[1]);
        EXPECT_THAT(outcome.err,
                    ::testing::ContainsRegex("torn.replay: the last flush is torn.* have 20 ticks"));
    }
    shell.write("torn.replay", whole.substr(0, ends[0] - 1));
    expectRefusal("throng run torn.replay", "cut short");
    shell.write("torn.replay", std::string(whole).replace(ends[0], 4, "junk"));
    expectRefusal("throng run torn.replay", "damaged");
}

}  // namespace
}  // namespace throng::testing
