// The throng command as a process.
#include <gmock/gmock.h>

#include <numeric>

#include "tests/support/data_files.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/tools/command_test.hpp"
#include "throng/version.hpp"
#include "tools/command/run_record.hpp"

namespace throng::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kSmallRun = "throng run --characters 203 --ticks 30";

class Command : public CommandTest {
protected:
    void writeScene(const std::string& crowds) {
        shell.write("s.toml",
                    "[level]\nboxes = [{center = [0, 0, -50], size = [4000, 4000, 100]}]\n" + crowds);
    }
};

TEST(Timing, SummarisesSamples) {
    std::vector<double> samples(200);
    std::iota(samples.rbegin(), samples.rend(), 1);
    samples.front() = 1200;
    const command::Timing timing = command::summarise(samples);
    EXPECT_THAT((std::array{timing.mean, timing.median, timing.p99, timing.max}),
                ElementsAre(105.5, 100.5, 198, 1200));
    EXPECT_EQ(command::summarise({7}).p99, 7);
}

TEST_F(Command, ExplainsItself) {
    EXPECT_EQ(succeed("throng --version").out, "throng " + std::string(version()) + "\n");
    EXPECT_EQ(succeed("throng run --version").out, succeed("throng --version").out);
    EXPECT_THAT(succeed("throng --help").out, HasSubstr("Examples:"));
    EXPECT_THAT(succeed("throng run --help").out, ContainsRegex("--trace FILE.*Examples:"));
    for (const std::string command :
         {"run", "sweep", "profile", "verify", "coverage", "paint", "inspect", "info"}) {
        EXPECT_THAT(succeed("throng --help").out, HasSubstr("\n  " + command + " "));
        EXPECT_THAT(succeed("throng " + command + " --help").out,
                    HasSubstr("Examples:\n  throng " + command));
    }
}

TEST_F(Command, DescribesTheMachine) {
    const Outcome info = succeed("throng info --json");
    EXPECT_EQ(info.text("version"), version());
    EXPECT_EQ(info.text("isa"), name(bestIsa()));
    EXPECT_EQ(info.text("/isas/0"), "scalar");
    EXPECT_EQ(info.numbers().at("/threads"), defaultExecutor().threadCount());
    const Result<std::string> gpu = cudaDeviceName();
    EXPECT_EQ(info.text("gpu"), gpu ? *gpu : "null");
    EXPECT_THAT(succeed("throng info").out, HasSubstr(gpu ? *gpu : gpu.status().message()));
    if (!gpu) expectRefusal("throng run --backend cuda", gpu.status().message());
}

TEST_F(Command, PutsTheBattleOnAnotherLevel) {
    shell.write("z.obj", "v 0 0 1\nv 900 0 1\nv 0 900 1\nf 1 2 3\n");
    const auto report =
        succeed("throng run --level z.obj --up z --unit-cm 10 --characters 50 --ticks 1 --json --trace t.csv")
            .numbers();
    EXPECT_EQ(report.at("/triangles"), 1);
    EXPECT_THAT(readFile(shell.path() / "t.csv"),
                ContainsRegex("mode,Health,.*\n0,0,[0-9.]+,-[0-9.]+,12.150,"));
}

TEST_F(Command, MeasuresDensityAndWhoIsStuck) {
    // 3,200 on 1,600 square metres. The cells along the edges are half empty, which takes off a tenth.
    writeScene("[[crowd]]\ncount = 3200");
    const auto spread = succeed("throng run s.toml --ticks 1 --json").numbers();
    EXPECT_NEAR(spread.at("/density"), 2 * 0.9, 0.1);
    EXPECT_EQ(spread.at("/stuck_fraction"), 0);
    // One pushes at a wall, one walks away from it, and two stand still.
    shell.write("s.toml",
                "[level]\nboxes = [{center = [0, 0, -50], size = [4000, 4000, 100]}, {center = [100, 0, 0], "
                "size = [100, 4000, 900]}]\n"
                "[[crowd]]\npositions = [[15.9, 0, 2.15]]\ndrive = 'input'\ninput = [1, 0, 0]\n"
                "[[crowd]]\npositions = [[0, 200, 2.15]]\ndrive = 'input'\ninput = [-1, 0, 0]\n"
                "[[crowd]]\npositions = [[0, 400, 2.15], [0, 600, 2.15]]");
    EXPECT_EQ(succeed("throng run s.toml --ticks 60 --json").numbers().at("/stuck_fraction"), 0.25);
}

TEST_F(Command, MeasuresTheWorstOverlapAndReversals) {
    // Two posts are half a radius into each other. A third character turns about twice in two seconds.
    const std::string turn = "\ndo = 'set_velocity'\ncrowd = 'c'\nvelocity = ";
    writeScene(
        "[[crowd]]\npositions = [[0, 0, 2.15], [51, 0, 2.15]]\nsolid = true\nmass = inf\n"
        "[[crowd]]\npositions = [[0, 0, 2.15]]\n"
        "[[crowd]]\nname = 'c'\npositions = [[0, 500, 2.15]]\nvelocity = [100, 0, 0]\nground_friction = 0\n"
        "braking_deceleration_walking = 0\n[[event]]\ntime = 0.5" +
        turn + "[-100, 0, 0]\n[[event]]\ntime = 1" + turn + "[100, 0, 0]\n[[event]]\ntime = 1.5" + turn +
        "[-4, 0, 0]");
    const auto run = succeed("throng run s.toml --ticks 120 --json").numbers();
    EXPECT_NEAR(run.at("/worst_overlap"), 0.5, 1e-5);
    EXPECT_NEAR(run.at("/reversals_per_second"), 2.0 / 4 / 2, 1e-5);
    EXPECT_GT(run.at("/phases/contacts/mean_ms"), 0);
    EXPECT_THAT(succeed("throng run s.toml --ticks 120").out,
                HasSubstr("overlap     50.0% of a radius at worst\nreversals   0.25"));
}

TEST_F(Command, KeepsAnAttributesNameTextInTheTrace) {
    writeScene("[attributes]\n'=1+1' = 0\n'a,\"b' = 0\n[[crowd]]\ncount = 1");
    EXPECT_THAT(succeed("throng run s.toml --ticks 0 --trace t.csv >/dev/null; head -n 1 t.csv").out,
                HasSubstr(",mode,\"'=1+1\",\"a,\"\"b\"\n"));
}

TEST_F(Command, EndsWithTheResultsSoFarOnCtrlC) {
    const Outcome outcome =
        interrupt("throng run --characters 20 --ticks 10000000 --json --report r.html --trace t.csv",
                  "[ -s t.csv.partial ]");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.text("interrupted"), "true");
    const auto ticks = static_cast<std::size_t>(outcome.numbers().at("/ticks"));
    EXPECT_EQ(split(readFile(shell.path() / "t.csv"), '\n').size(), 1 + 20 * (ticks + 1));
    EXPECT_THAT(shell.names(), ElementsAre("examples", "r.html", "t.csv"));
    EXPECT_EQ(
        outcome.text("state_hash"),
        succeed("throng run --characters 20 --json --ticks " + std::to_string(ticks)).text("state_hash"));
}

TEST_F(Command, SummarisesTheDefaultScene) {
    const std::string summary = succeed("throng run --ticks 1").out;
    EXPECT_THAT(summary, ::testing::StartsWith("20,000 characters on the arena"));
    EXPECT_THAT(summary, ContainsRegex("\nmovement +[0-9].*\nspatial +[0-9].*\ntick +[0-9]"));
}

TEST_F(Command, JsonPhasesAddUpToTheTick) {
    const auto report = succeed(std::string(kSmallRun) + " --json").numbers();
    EXPECT_EQ(report.at("/characters"), 203);
    EXPECT_EQ(report.at("/ticks"), 30);
    EXPECT_LE(report.at("/tick_ms/median"), report.at("/tick_ms/p99"));
    EXPECT_LE(report.at("/tick_ms/p99"), report.at("/tick_ms/max"));
    for (const std::string phase :
         {"drive", "effects", "animation", "avoidance", "movement", "mask", "spatial"})
        EXPECT_GT(report.at("/phases/" + phase + "/median_ms"), 0);
    const auto walkers =
        succeed("throng run examples/scenes/courtyard.obj --characters 9 --ticks 9 --json").numbers();
    for (const std::string phase : {"animation", "contacts", "effects", "mask", "navigation"})
        EXPECT_EQ(walkers.at("/phases/" + phase + "/mean_ms"), 0);
    double sum = 0;
    for (const auto& [key, value] : report) sum += key.ends_with("/mean_ms") ? value : 0;
    EXPECT_NEAR(sum, report.at("/tick_ms/mean"), 1e-9);
}

TEST_F(Command, JsonAveragesOverAllCharacterTicks) {
    // One walks at 300 cm/s. The other stays in the air, and falls 300 cm to respawn every 47 ticks.
    writeScene(
        "[[crowd]]\npositions = [[-1500, 0, 2.15]]\nmax_walk_speed = 300\nvelocity = [300, 0, 0]\n"
        "drive = 'input'\ninput = [1, 0, 0]\n[[crowd]]\npositions = [[9000, 0, 0]]");
    const auto report = succeed("throng run s.toml --json").numbers();
    EXPECT_EQ(report.at("/ticks"), 600);
    EXPECT_EQ(report.at("/fell_out"), 12);
    EXPECT_EQ(report.at("/grounded_fraction"), 0.5);
    EXPECT_NEAR(report.at("/mean_speed"), 300.0 * 600 / (1200 - 12), 0.01);
}

TEST_F(Command, ZeroTicksGiveZerosAndNoNan) {
    const auto report = succeed("throng run --characters 5 --ticks 0 --json").numbers();
    for (const char* key : {"/grounded_fraction", "/mean_speed", "/tick_ms/mean", "/tick_ms/p99"})
        EXPECT_EQ(report.at(key), 0);
}

TEST_F(Command, GivesOneHashOnEveryIsaAndThreadCount) {
    const std::string run = std::string(kSmallRun) + " --json";
    const std::string hash = succeed(run).text("state_hash");
    EXPECT_NE(succeed(replaced(run, "30", "31")).text("state_hash"), hash);
    for (const Isa isa : supportedIsas()) {
        const Outcome outcome = succeed(run + " --isa " + std::string(name(isa)));
        EXPECT_EQ(outcome.text("isa"), name(isa));
        EXPECT_EQ(outcome.text("state_hash"), hash);
    }
    if (!makeTbbExecutor(2)) return;
    for (const int threads : {1, 2, 7}) {
        const Outcome outcome = succeed(run + " --threads " + std::to_string(threads));
        EXPECT_EQ(outcome.numbers().at("/threads"), threads);
        EXPECT_EQ(outcome.text("state_hash"), hash);
    }
}

TEST_F(Command, TracesEveryCharacterFromTheSpawn) {
    writeScene(
        "[[crowd]]\npositions = [[-12.3456, -0.0002, 1000]]\nyaw = -179.9999\n"
        "[[crowd]]\npositions = [[0, 0, 2.15]]\ndrive = 'input'\ninput = [1, 0, 0]");
    succeed("throng run s.toml --ticks 1 --trace t.csv");
    EXPECT_THAT(split(readFile(shell.path() / "t.csv"), '\n'),
                ElementsAre("tick,id,x,y,z,vx,vy,vz,yaw,mode",
                            "0,0,-12.346,0.000,1000.000,0.000,0.000,0.000,180.000,falling",
                            "0,1,0.000,0.000,2.150,0.000,0.000,0.000,0.000,walking",
                            "1,0,-12.346,0.000,999.864,0.000,0.000,-16.333,180.000,falling",
                            "1,1,0.569,0.000,2.150,34.133,0.000,0.000,0.000,walking"));
    EXPECT_THAT(shell.names(), ElementsAre("examples", "s.toml", "t.csv"));
}

TEST_F(Command, TracesALargeCrowdInOrder) {
    succeed("throng run --characters 5000 --ticks 2 --trace t.csv");
    const std::vector<std::string> rows = split(readFile(shell.path() / "t.csv"), '\n');
    ASSERT_EQ(rows.size(), 15'001U);
    for (std::size_t i = 0; i < 15'000; ++i) {
        ASSERT_THAT(rows[i + 1],
                    ::testing::StartsWith(std::to_string(i / 5000) + "," + std::to_string(i % 5000) + ","));
        ASSERT_THAT(rows[i + 1], Not(HasSubstr("-0.000")));
    }
}

TEST_F(Command, AFailedWriteIsAnErrorAndKeepsTheOldTrace) {
    shell.write("t.csv", "earlier results");
    const std::string smallDisk = "trap '' XFSZ; ulimit -f 1; ";
    expectRefusal(smallDisk + kSmallRun + " --trace t.csv", "t.csv: cannot write");
    expectRefusal(smallDisk + "throng run --characters 1 --ticks 30 --trace t.csv",
                  "t.csv: cannot write");  // on closing
    EXPECT_EQ(readFile(shell.path() / "t.csv"), "earlier results");
    expectRefusal(std::string(kSmallRun) + " --trace missing/t.csv",
                  "missing/t.csv: cannot write: No such file");
    expectRefusal(std::string(kSmallRun) + " >&-", "standard output: cannot write");
}

TEST_F(Command, ShowsProgressOnATerminalAndWipesIt) {
    const Outcome outcome = shell.runOnTerminal(std::string(kSmallRun) + " --json");
    EXPECT_THAT(outcome.err, ContainsRegex("tick 1 of 30.*\r +\r$"));
    EXPECT_EQ(outcome.numbers().at("/ticks"), 30);
}

TEST_F(Command, ImportsABareLevelAsAsked) {
    shell.write("z.obj", "v 0 0 1\nv 900 0 1\nv 0 900 1\nf 1 2 3\n");
    succeed("throng run z.obj --up z --unit-cm 10 --characters 1 --ticks 0 --trace t.csv");
    EXPECT_THAT(readFile(shell.path() / "t.csv"), ContainsRegex("\n0,0,[0-9.]+,-[0-9.]+,12.150,"));
}

TEST_F(Command, RefusesBadFiles) {
    shell.write("empty.glb", "");
    shell.write("nan.obj", "v 0 0 0\nv nan 0 0\n");
    shell.write("wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n");
    writeScene("[[crowd]]\ncount = 1\nradios = 3");
    const std::string run = "throng run --json --trace t.csv ";
    expectRefusal(run + "gone.toml", "throng: gone.toml: cannot open: No such file");
    expectRefusal(run + "empty.glb", "throng: empty.glb: the file is empty");
    expectRefusal(run + "nan.obj", "throng: nan.obj:2: ");
    expectRefusal(run + "wall.obj", "throng: wall.obj: ");
    expectRefusal(run + "wall.obj", "stand");
    expectRefusal(run + "s.toml",
                  "throng: s.toml:5: unknown key 'radios' in [[crowd]]; the nearest known key is 'radius'");
    expectRefusal(run + "castle.usd", "'castle.usd' is neither a scene");
    expectRefusal("throng run --trace s.toml --characters 1", "'s.toml' looks like an input");
}

TEST_F(Command, RefusesBadUsage) {
    expectRefusal("throng", "name a command");
    expectRefusal("throng fly", "no command 'fly'");
    const std::string lacking = isSupported(Isa::Neon) ? "avx2" : "neon";
    const std::pair<std::string, std::string> faults[] = {
        {"--tick 5", "--tick"},
        {"--ticks", "--ticks"},
        {"--ticks -1", "--ticks is '-1'; it must be a whole number from 0 to"},
        {"--ticks 1.5", "--ticks is '1.5'"},
        {"--characters 0", "--characters is '0'; it must be a whole number from 1 to 16777216"},
        {"--characters 99999999999999999999", "--characters is '99999999999999999999'"},
        {"--threads 5000", "--threads is '5000'; it must be a whole number from 1 to 1024"},
        {"--isa mmx", "--isa is 'mmx', which is unknown; choose from auto, scalar"},
        {"--isa " + lacking, "--isa is '" + lacking + "', which this CPU cannot run"},
        {"a.obj --unit-cm nan", "--unit-cm is 'nan'"},
        {"--up z", "apply only to a level file"},
        {"examples/scenes/obstacle_course.toml --characters 5", "no crowd has a count"},
        {"--report t.csv --trace ./t.csv", "--trace and --report both name"},
        {"--report castle.obj", "--report names the file to write, and 'castle.obj' looks like an input"},
        {"--level castle.usd", "--level is 'castle.usd'"},
        {"--level gone.obj", "throng: gone.obj: cannot open"},
        {"a.obj --level b.obj", "both name a level"},
        {"--backend gpu", "--backend is 'gpu'; choose from auto, cpu, cuda"},
        {"--save scene.toml", "--save names the file to write"},
        {"--resume absent.snap", "absent.snap: cannot open"},
    };
    for (const auto& [arguments, cause] : faults) expectRefusal("throng run " + arguments, cause);
}

TEST_F(Command, ACrowdWandersRealLevels) {
    for (const char* level :
         {"levels/zdm2/zdm2.glb", "levels/recast/nav_test.obj", "levels/recast/undulating.obj"}) {
        const auto path = dataFile(level);
        if (!path) GTEST_SKIP() << kNoDataFiles;
        const auto report =
            succeed("throng run '" + path->string() + "' --characters 200 --ticks 90 --json").numbers();
        EXPECT_GT(report.at("/grounded_fraction"), 0.5) << level;
        EXPECT_GT(report.at("/mean_speed"), 200) << level;
    }
}

}  // namespace
}  // namespace throng::testing
