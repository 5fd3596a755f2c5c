// throng profile
#include <nlohmann/json.hpp>
#include <set>

#include "tests/tools/command_test.hpp"
#include "throng/executor.hpp"
#include "throng/profiler.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::Key;
using Profile = CommandTest;

/// The battle, with every kernel that needs no device.
std::string busiestScene() {
    return replaced(readFile(sourceFolder() / "examples/scenes/battle.toml"), R"(builtin = "arena")",
                    "boxes = [{center = [0, 0, -50], size = [2400, 2400, 100]}]") +
           R"(
[[region]]
box = [[-2000, -2000, -500], [900, 2000, 500]]
[[effect]]
name = "drain"
duration = inf
period = 0.1
modifiers = [{ attribute = "Health", op = "add", value = "-source.Stamina / 1000" }]
[[mode]]
name = "rise"
[[crowd]]
positions = [[0, 0, 300]]
mode = "rise"
effects = ["drain"]
[[crowd]]
positions = [[0, 0, 2.15]]
drive = "host"
host_velocity = [50, 0, 0]
tracks_gait = true
[[crowd]]
count = 2000
solid = true
max_walk_speed = 6000
max_acceleration = 60000
drive = "wander"
[[crowd]]
count = 3000
solid = true
drive = "navigate"
goals = [[800, -900, 0]]
[[crowd]]
positions = [[-800, -900, 2.15]]
drive = "navigate"
goals = [[800, -800, 0]]
[[piece]]
name = "wall"
boxes = [{center = [400, -800, 100], size = [50, 800, 200]}]
loaded = false
[[event]]
time = 0.1
do = "load"
piece = "wall"
)";
}

TEST_F(Profile, AccountsForTheWholeTick) {
    const Outcome outcome = succeed("throng profile --characters 300 --warmup 20 --ticks 40 --json");
    const nlohmann::json report = nlohmann::json::parse(outcome.out);
    double total = report["other_ms"];
    std::map<std::string, nlohmann::json> kernels;
    for (const nlohmann::json& kernel : report["kernels"]) {
        kernels[kernel["name"]] = kernel;
        total += kernel["mean_ms"].get<double>();
        EXPECT_NEAR(kernel["ns_per_item"].get<double>() * kernel["items"].get<double>(),
                    kernel["mean_ms"].get<double>() * 40e6, 1e-3);
    }
    EXPECT_NEAR(total, report["tick_ms"]["mean"], 1e-9);
    EXPECT_GT(report["other_ms"], 0);  // it would be zero if nested kernels were counted twice
    EXPECT_EQ(kernels.at("move")["items"], 300 * 40);
    EXPECT_NEAR(kernels.at("move")["slow_fraction"], 1 - report["fast_path_fraction"].get<double>(), 1e-12);
    EXPECT_EQ(kernels.at("stamp")["items"], report["mask"]["stamps"]);
    EXPECT_TRUE(kernels.at("key_sort")["slow_fraction"].is_null());
    EXPECT_EQ(report["state_hash"],
              succeed("throng run --characters 300 --ticks 60 --json").text("state_hash"));
    EXPECT_THAT(succeed("throng profile --characters 300 --warmup 0 --ticks 2").out,
                ::testing::ContainsRegex("\nmove +movement +[0-9.]+ +[0-9.]+% +300 +moves"));
}

TEST_F(Profile, ModelsMoreCoresFromTheTicksOwnTasks) {
    const std::string command = "throng profile --characters 3000 --warmup 2 --ticks 1";
    const nlohmann::json scaling = nlohmann::json::parse(succeed(command + " --json").out)["scaling"];
    std::map<int, nlohmann::json> models;
    for (const nlohmann::json& model : scaling["models"]) {
        models[model["cores"]] = model;
        EXPECT_GT(model["speed_up"], 0);
        EXPECT_LT(model["speed_up"], model["cores"]);
        EXPECT_LT(model["speed_up"], 1 / model["serial_share"].get<double>());  // Amdahl's law
    }
    EXPECT_THAT(models, ::testing::ElementsAre(Key(2), Key(4), Key(8), Key(16), Key(32), Key(64)));
    std::map<nlohmann::json, nlohmann::json> kernels;
    double serialMs = 0;
    for (const nlohmann::json& kernel : scaling["kernels"]) {
        kernels[kernel["name"]] = kernel;
        serialMs += kernel["serial_ms"].get<double>();
    }
    EXPECT_NEAR(serialMs / models[16]["work_ms"].get<double>(), scaling["serial_share"], 1e-9);
    EXPECT_GE(kernels.at("move")["tasks"], 2);
    EXPECT_GT(kernels.at(nullptr)["serial_ms"], 0);
    EXPECT_EQ(scaling["real"]["speed_up"].is_null(), defaultExecutor().threadCount() < 2);

    const std::string text = succeed(command + " --scaling").out;
    EXPECT_THAT(text, HasSubstr("modelled speed-up"));
    EXPECT_THAT(text, ::testing::Not(HasSubstr("ns an item")));
}

TEST_F(Profile, WritesATimelineWhoseZonesNest) {
    const int threads = makeTbbExecutor(2) ? 3 : 1;
    succeed("throng profile --characters 1500 --warmup 2 --ticks 3 --timeline t.json --threads " +
            std::to_string(threads));
    const nlohmann::json trace = nlohmann::json::parse(readFile(shell.path() / "t.json"));
    std::map<int, std::vector<double>> openEnds;
    std::map<std::string, int> counts;
    std::set<int> named;
    for (const nlohmann::json& event : trace["traceEvents"]) {
        if (event["ph"] == "M") named.insert(event["tid"].get<int>());
        if (event["ph"] != "X") continue;
        ++counts[event["name"]];
        EXPECT_TRUE(named.contains(event["tid"]));
        std::vector<double>& ends = openEnds[event["tid"]];
        constexpr double kRounding = 0.002;
        while (!ends.empty() && ends.back() <= event["ts"].get<double>() + kRounding) ends.pop_back();
        const double end = event["ts"].get<double>() + event["dur"].get<double>();
        EXPECT_TRUE(ends.empty() || end <= ends.back() + kRounding) << event;
        ends.push_back(end);
    }
    EXPECT_EQ(counts["tick"], 3);
    EXPECT_EQ(counts["move"], 3);
    EXPECT_EQ(counts["move task"], 3 * 6);  // of 256 characters each
    EXPECT_LE(named.size(), threads);
}

TEST_F(Profile, RepeatsAnyKernelWithoutChangingTheResult) {
    shell.write("s.toml", busiestScene());
    shell.write("still.toml",
                "version = 1\n[level]\nbuiltin = 'arena'\n[[crowd]]\ncount = 1\navoidance = true\n");
    shell.write("far.toml", readFile(sourceFolder() / "examples/scenes/battle.toml") +
                                "[lod]\nviewpoints = [[0, 0, 0]]\n");
    std::map<std::string, std::string> hashes;  // by scene and tick
    for (const ZoneSite* site : zoneSites()) {
        if (site->name == std::string_view("send_stamps")) continue;
        const std::string scene = site->name == std::string_view("mark_movers") ? "still.toml"
                                  : site->name == std::string_view("lods")      ? "far.toml"
                                                                                : "s.toml";
        const Outcome outcome =
            succeed("throng profile " + scene + " --characters 100 --warmup 3 --repeat 3 --json --kernel " +
                    std::string(site->name));
        EXPECT_EQ(outcome.text("repeats"), "3");
        EXPECT_EQ(outcome.text("/kernel/name"), site->name);
        std::string& hash = hashes[scene + outcome.text("tick")];
        if (hash.empty())
            hash = succeed("throng run " + scene + " --characters 100 --json --ticks " + outcome.text("tick"))
                       .text("state_hash");
        EXPECT_EQ(outcome.text("state_hash"), hash) << site->name;
    }
}

TEST_F(Profile, RefusesAKernelThatIsUnknownOrIdle) {
    expectRefusal("throng profile --kernel walk", "--kernel is 'walk'; choose from follow_level, ");
    expectRefusal("throng profile examples/scenes/lunge.toml --kernel steer --ticks 5",
                  "'steer' had no work in ticks 121 to 125");
    expectRefusal("throng profile --repeat 5", "--repeat requires --kernel");
    expectRefusal("throng profile --scaling --kernel steer", "excludes");
}

TEST_F(Profile, TheManualListsEveryKernel) {
    const std::string page = readFile(sourceFolder() / "docs/measuring.md");
    for (const ZoneSite* site : zoneSites())
        EXPECT_THAT(page, HasSubstr('`' + std::string(site->name) + '`'));
}

}  // namespace
}  // namespace throng::testing
