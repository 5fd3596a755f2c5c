// throng verify
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/tools/command_test.hpp"
#include "throng/version.hpp"
#include "tools/command/verify/comparison.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

class Verify : public CommandTest {
protected:
    static std::string verify(const std::string& options) {
        return "throng verify --characters 60 --ticks 20 --threads 1 --backend cpu " + options;
    }

    /// The place in the JSON of the last run.
    static std::string lastRun(const Outcome& outcome) {
        const auto numbers = outcome.numbers();
        return "/runs/" + std::to_string(static_cast<int>(numbers.at("/passed") + numbers.at("/failed") +
                                                          numbers.at("/skipped")) -
                                         1);
    }
};

/// Loses the last task of one batch, as a faulty job system might.
class ForgetfulExecutor final : public Executor {
public:
    [[nodiscard]] int threadCount() const override { return 2; }
    void run(std::uint32_t count, Task task, void* context) override {
        if (batchesUntilFault-- == 0) --count;
        serialExecutor().run(count, task, context);
    }

    int batchesUntilFault = -1;
};

TEST(Comparison, NamesTheKernelThatWentWrong) {
    // The first batches drive, gather, steer, divert and move, and the last task of each starts at 512. What
    // steering chooses becomes state in the kernel after it.
    io::Scene scene;
    scene.world.avoidanceRate = 60;
    scene.level.boxes = {{{0, 0, -50}, {3000, 3000, 50}}};
    scene.crowds.push_back({.count = 600, .character = {.avoids = true}, .orders = {io::Drive::Wander}});
    const command::Reference reference = must(command::runReference(scene, {bestIsa()}, 5, nullptr));
    for (const auto& [batch, kernel, system] :
         {std::tuple(2, "divert", "avoidance"), {4, "move", "movement"}}) {
        ForgetfulExecutor executor;
        const auto arm = [&, batch = batch](io::Simulation& simulation) {
            executor.batchesUntilFault = simulation.ticksDone() == 2 ? batch : -1;
            return Status();
        };
        const command::Comparison comparison =
            must(command::compare(scene, {bestIsa(), 1, false, arm, &executor}, reference));
        ASSERT_TRUE(comparison.difference);
        EXPECT_EQ(comparison.difference->tick, 3U);
        EXPECT_EQ(comparison.difference->system, system);
        EXPECT_EQ(comparison.difference->kernel, kernel);
        EXPECT_THAT(comparison.difference->count,
                    ::testing::AllOf(::testing::Gt(0), ::testing::Le(600 - 512)));
    }
}

TEST_F(Verify, PassesEveryIsaAndThreadCountAndSkipsWhatIsMissing) {
    const Outcome outcome = succeed("throng verify --characters 600 --ticks 8 --json --junit v.xml");
    const std::string hash = succeed("throng run --characters 600 --ticks 8 --json").text("state_hash");
    EXPECT_EQ(outcome.text("ok"), "true");
    EXPECT_GE(outcome.numbers().at("/passed"), supportedIsas().size() * (makeTbbExecutor(2) ? 3 : 1) - 1);
    EXPECT_EQ(outcome.text("/runs/0/state_hash"), hash);
    const std::string gpu = lastRun(outcome);
    EXPECT_EQ(outcome.text(gpu + "/backend"), "cuda");
    EXPECT_EQ(outcome.text(gpu + "/status"), cudaDeviceName() ? "passed" : "skipped");
    EXPECT_THAT(readFile(shell.path() / "v.xml"),
                HasSubstr("failures=\"0\" errors=\"0\" skipped=\"" + outcome.text("skipped")));
}

TEST_F(Verify, FailsWithoutWhatIsRequired) {
    const std::string lacking = isSupported(Isa::Neon) ? "avx2" : "neon";
    for (const std::string& required : {std::string("cuda"), lacking}) {
        const Outcome outcome = shell.run(verify("--junit v.xml --require " + required));
        EXPECT_EQ(outcome.status, 1);
        EXPECT_THAT(outcome.out, ::testing::ContainsRegex(required + " +FAILED +required, but "));
        EXPECT_THAT(readFile(shell.path() / "v.xml"),
                    HasSubstr("name=\"" + required + "\" time=\"0.000\"><failure message=\"required, but "));
    }
}

TEST_F(Verify, LocatesAPlantedDifferenceHereAndAgainstARecording) {
    succeed(verify("--record a.rec"));
    for (const std::string against : {"", " --against a.rec"}) {
        for (const auto& [kind, system, character, field, pixel] :
             {std::array<std::string, 5>{"velocity", "movement", "30", "velocity.x", "null"},
              {"attribute", "effects", "30", "Health.base", "null"},
              {"pixel", "mask", "null", "value", "[512,512]"}}) {
            const Outcome outcome = shell.run(verify("--isa auto --json --plant " + kind).append(against));
            EXPECT_EQ(outcome.status, 1);
            EXPECT_EQ(outcome.text("failed"), "1");
            const auto found = [&](const char* key) {
                return outcome.text(lastRun(outcome) + "/difference/" + key);
            };
            EXPECT_THAT((std::array{found("tick"), found("system"), found("character"), found("field"),
                                    found("pixel"), found("count")}),
                        ::testing::ElementsAre("10", system, character, field, pixel, "1"));
        }
    }
    EXPECT_THAT(shell.run(verify("--plant attribute --against a.rec")).out,
                HasSubstr("tick 10, effects: character 30, Health.base is 99.99999, not 100\n"));
}

TEST_F(Verify, TakesTheSizeAndLengthOfARecording) {
    succeed(verify("--record a.rec"));
    const Outcome outcome = succeed("throng verify --against a.rec --isa scalar --threads 1 --json");
    EXPECT_EQ(outcome.text("characters"), "60");
    EXPECT_EQ(outcome.text("ticks"), "20");
    EXPECT_EQ(outcome.text("/runs/0/status"), "passed");
    expectRefusal("throng verify --against a.rec --ticks 21", "--ticks is 21; a.rec has 20");
    expectRefusal("throng verify --against a.rec --characters 61",
                  "a.rec has 60 characters, and this scene 61");
}

TEST_F(Verify, FindsWhereAnotherMachinesRunParts) {
    // The second character's input is set a hair differently, half a second in.
    const std::string scene =
        "[level]\nbuiltin = 'arena'\n[[crowd]]\ncount = 1\n[[crowd]]\nname = 'b'\ncount = 1\n[[event]]\ntime "
        "= 0.5\ncrowd = 'b'\ndo = 'input'\ninput = [0.5, 0, 0]";
    shell.write("s.toml", scene);
    succeed("throng verify s.toml --ticks 40 --record a.rec");
    shell.write("a<&>\".toml", replaced(scene, "[0.5,", "[0.5000001,"));
    const Outcome outcome = shell.run("throng verify a\\<*.toml --against a.rec --junit v.xml");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.out, HasSubstr("tick 31, drive: character 1, last_input.x is 0.5000001, not 0.5\n"));
    EXPECT_THAT(readFile(shell.path() / "v.xml"),
                HasSubstr("name=\"throng verify: a&#60;&#38;&#62;&#34;.toml on the arena\""));
}

TEST_F(Verify, ReadsAVersionOneRecording) {
    const command::Recording recording =
        must(command::Recording::open(sourceFolder() / "tests/tools/fixtures/lunge_v1.rec"));
    EXPECT_EQ(recording.hashes.size(), 3U);
    EXPECT_EQ(recording.revision, 1U);
    // The runner has had two ticks at 2,048 cm/s^2.
    EXPECT_NEAR(std::bit_cast<float>(must(recording.frame(2)).find("movement", "velocity.y")->bits.at(1)),
                68.267, 0.001);
}

TEST_F(Verify, NamesAnotherRevisionAsTheCause) {
    command::RecordingWriter writer = must(command::RecordingWriter::create(
        must(io::OutputFile::create(shell.path() / "a.rec")), "elsewhere", kSimulationRevision + 1));
    must(writer.add({}));
    must(writer.commit());
    EXPECT_EQ(must(command::Recording::open(shell.path() / "a.rec")).origin, "elsewhere");
    expectRefusal("throng verify --against a.rec", "a.rec: it was recorded with revision " +
                                                       std::to_string(kSimulationRevision + 1) +
                                                       " of the simulation, and this release has revision " +
                                                       std::to_string(kSimulationRevision));

    shell.write("a.rec", readFile(sourceFolder() / "tests/tools/fixtures/battle_revision_1.rec"));
    expectRefusal("throng verify --against a.rec --mask-size 16 --threads 1 --isa scalar",
                  "a.rec: it was recorded with revision 1 of the simulation");
}

TEST_F(Verify, RefusesADamagedRecordingWhereverTheDamageIs) {
    const std::string good = readFile(sourceFolder() / "tests/tools/fixtures/lunge_v1.rec");
    const std::vector<std::uint64_t> hashes =
        must(command::Recording::open(shell.write("a.rec", good))).hashes;
    for (std::size_t place = 0; place < good.size(); place += 7) {
        EXPECT_FALSE(command::Recording::open(shell.write("a.rec", good.substr(0, place)))) << place;
        std::string flipped = good;
        flipped[place] ^= 1;
        const Result<command::Recording> opened = command::Recording::open(shell.write("a.rec", flipped));
        EXPECT_TRUE(!opened || opened->hashes == hashes) << place;  // a few bits of a zstd frame mean nothing
    }
    const std::string line = "throng verify examples/scenes/lunge.toml --junit v.xml --against a.rec";
    shell.write("a.rec", good.substr(0, 500));
    expectRefusal(line, "a.rec: the recording is cut short");
    shell.write("a.rec", replaced(good, "VR\x01", "VR\x03"));
    expectRefusal(line, "a.rec: the recording's version is 3");
    shell.write("a.rec", "tick,id,x,y,z");
    expectRefusal(line, "a.rec: this is not a file that 'throng verify --record' wrote");
    expectRefusal(line + ".gone", "a.rec.gone: cannot read: No such file");
}

TEST_F(Verify, RefusesACheckThatCouldNotFail) {
    expectRefusal(verify("--isa scalar"), "nothing to compare");
    expectRefusal("throng verify examples/scenes/lunge.toml --plant pixel", "needs a scene with a mask");
    expectRefusal("throng verify --require opencl", "--require is 'opencl'");
}

TEST_F(Verify, NeitherPassesNorRecordsWhenInterrupted) {
    const Outcome outcome = interrupt("throng verify --characters 9 --ticks 10000000 --record a.rec --json",
                                      "[ -e a.rec.partial ]");
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(outcome.text("ok"), "false");
    EXPECT_EQ(outcome.text("passed"), "0");
    EXPECT_THAT(shell.names(), ::testing::ElementsAre("examples"));
}

}  // namespace
}  // namespace throng::testing
