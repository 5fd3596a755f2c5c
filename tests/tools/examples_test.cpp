// The examples and the manual do what they say.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/tools/shell.hpp"

namespace throng::testing {
namespace {

/// The contents of a page's fenced blocks in one language.
std::vector<std::string> codeBlocks(const char* page, const std::string& language) {
    std::vector<std::string> blocks;
    bool inside = false;
    for (const std::string& line : split(readFile(sourceFolder() / page), '\n')) {
        if (line.starts_with("```")) {
            inside = line == "```" + language;
            if (inside) blocks.emplace_back();
        } else if (inside) {
            blocks.back().append(line).append("\n");
        }
    }
    EXPECT_FALSE(blocks.empty()) << page << " has no " << language << " block";
    return blocks;
}

void expectToRun(const Shell& shell, const std::string& commandLine) {
    const Outcome outcome = shell.run(commandLine);
    EXPECT_EQ(outcome.status, 0) << commandLine << '\n' << outcome.err;
}

TEST(Examples, EverySceneRuns) {
    const Shell shell;
    for (const auto& entry : std::filesystem::directory_iterator(sourceFolder() / "examples/scenes")) {
        expectToRun(shell, "throng run --ticks 3 examples/scenes/" + entry.path().filename().string());
    }
}

TEST(Examples, TheHeroFinishesTheObstacleCourse) {
    const Outcome outcome = Shell().run(
        "throng run examples/scenes/obstacle_course.toml --json --trace t.csv >&2; tail -n 1 t.csv");
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("\"fell_out\": 0"));
    EXPECT_THAT(outcome.out,
                ::testing::MatchesRegex("600,0,1[0-9]{3}\\.[0-9]+,0.000,62.150,0.000,.*,walking\n"));
}

TEST(Examples, InTheHarbourEveryoneGetsWhereTheyAreGoing) {
    const Outcome outcome =
        Shell().run("throng run examples/scenes/harbour.toml --trace t.csv >&2; tail -n 8 t.csv");
    using ::testing::EndsWith;
    using ::testing::MatchesRegex;
    EXPECT_THAT(split(outcome.out, '\n'),
                ::testing::ElementsAre(MatchesRegex("600,0,2(399.99|400.00).,-1500.000,42.150,.*,walking"),
                                       MatchesRegex("600,1,-1(299.99|300.00).,.*,walking"),
                                       MatchesRegex("600,2,-1500.000,-1500.000,542.1..,.*,walking"),
                                       EndsWith("walking"), EndsWith("walking"), EndsWith("walking"),
                                       EndsWith("flying"), EndsWith("flying")));
}

/// The x, y, z and yaw in the trace's last row for the first character.
std::vector<double> heroAfter(const std::string& scene, int ticks) {
    const std::string count = std::to_string(ticks);
    const Outcome outcome = Shell().run("throng run examples/scenes/" + scene + " --trace t.csv --ticks " +
                                        count + " >&2; grep ^" + count + ",0, t.csv");
    const std::vector<std::string> fields = split(outcome.out, ',');
    return {std::stod(fields.at(2)), std::stod(fields.at(3)), std::stod(fields.at(4)),
            std::stod(fields.at(8))};
}

TEST(Examples, TheLungeEndsBeforeTheRunnerAndFacesIt) {
    // The window's last tick starts at 77/60 s. By then the runner has lost 13.2 cm to getting up to speed.
    const std::vector<double> hero = heroAfter("lunge.toml", 120);
    const double x = 400 - hero[0];
    const double y = -100 + 250 * 77.0 / 60 - 13.2 - hero[1];
    EXPECT_NEAR(std::hypot(x, y), 80, 0.2);
    EXPECT_NEAR(hero[3], std::atan2(y, x) * 180 / std::numbers::pi, 0.2);
}

TEST(Examples, TheVaultMeetsTheEdgeAndEndsOnTop) {
    using ::testing::DoubleNear;
    using ::testing::Pointwise;
    EXPECT_THAT(heroAfter("vault.toml", 60), Pointwise(DoubleNear(0.1), {260.0, 0.0, 80.0, 0.0}));
    EXPECT_THAT(heroAfter("vault.toml", 102), Pointwise(DoubleNear(0.1), {380.0, 0.0, 152.15, 0.0}));
    EXPECT_NEAR(heroAfter("vault.toml", 200)[2], 152.15, 0.1);
}

TEST(Examples, TheWeaponFiresFiveRoundsAndReloadsForFiveSeconds) {
    const Shell shell;
    const Outcome outcome = shell.run(
        "throng run examples/scenes/weapon.toml --ticks 400 --trace t.csv --json --describe 5 >&2;"
        "head -n 1 t.csv; awk -F, '$2 == 0 && $12 != last { last = $12; printf \"%s:%d \", $1, $12 }' t.csv;"
        "echo; tail -n 3 t.csv | cut -d, -f11");
    // The fifth shot is at 1.5 s, and the sixth follows the tick that ends at 6.5 s.
    EXPECT_THAT(
        split(outcome.out, '\n'),
        ::testing::ElementsAre("tick,id,x,y,z,vx,vy,vz,yaw,mode,Health,Ammo",
                               "0:5 31:4 46:3 61:2 76:1 91:0 390:5 391:4 ", "52.000", "52.000", "100.000"));
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("\"cue_added\": 3"));
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("\"description\": \"character 5 at 6.667 s"));
    EXPECT_THAT(shell.run("throng run examples/scenes/weapon.toml --describe 6").err,
                ::testing::HasSubstr("there are 6 characters"));
}

TEST(Examples, EmbeddedCharactersStopARadiusFromTheWall) {
    EXPECT_THAT(split(Shell().run("embed_example").out, '\n'),
                ::testing::ElementsAre("stopped at x = 458, y = -100", "stopped at x = 458, y = 0",
                                       "stopped at x = 458, y = 100"));
}

TEST(Manual, ScenesRun) {
    Shell shell;
    for (const char* page : {"docs/scenes.md", "docs/scene-rules.md", "docs/spawning.md", "docs/combat.md",
                             "docs/navigation.md"}) {
        for (const std::string& scene : codeBlocks(page, "toml")) {
            shell.write("s.toml", scene);
            expectToRun(shell, "throng run s.toml --ticks 3");
        }
    }
}

TEST(Manual, CommandsRun) {
    const Shell shell;
    for (const std::string& block : codeBlocks("docs/command.md", "sh")) {
        for (const std::string& line : split(block, '\n')) {
            const bool setsTicks = line.find("--ticks") != std::string::npos;
            const char* const run = setsTicks ? "throng run" : "throng run --ticks 1";
            expectToRun(shell, line.starts_with("throng ") ? line : replaced(line, "tools/run", run));
        }
    }
}

TEST(Manual, SnapshotCommandsRun) {
    for (const std::string& block : codeBlocks("docs/snapshots.md", "sh"))
        expectToRun(Shell(), "set -e; " + block);
}

TEST(Manual, MeasuringAndVerifyingCommandsRun) {
    const Shell shell;
    for (const char* page : {"docs/measuring.md", "docs/verifying.md"}) {
        for (const std::string& block : codeBlocks(page, "sh")) {
            for (const std::string& line : split(block, '\n')) {
                const bool setsTicks = line.find("--ticks") != std::string::npos;
                const bool warmsUp = !line.starts_with("throng verify");
                expectToRun(shell, line + (setsTicks ? "" : " --ticks 3") + (warmsUp ? " --warmup 2" : ""));
            }
        }
    }
}

TEST(Manual, ShowsTheTraceThatIsWritten) {
    const Outcome outcome =
        Shell().run("throng run examples/scenes/obstacle_course.toml --ticks 2 --trace t.csv >&2; cat t.csv");
    EXPECT_THAT(codeBlocks("docs/command.md", "csv"), ::testing::ElementsAre(outcome.out));
}

}  // namespace
}  // namespace throng::testing
