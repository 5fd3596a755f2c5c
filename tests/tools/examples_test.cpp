// The examples and the manual do what they say.
#include <gmock/gmock.h>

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

TEST(Examples, EmbeddedCharactersStopARadiusFromTheWall) {
    EXPECT_THAT(split(Shell().run("embed_example").out, '\n'),
                ::testing::ElementsAre("stopped at x = 458, y = -100", "stopped at x = 458, y = 0",
                                       "stopped at x = 458, y = 100"));
}

TEST(Manual, ScenesRun) {
    Shell shell;
    for (const std::string& scene : codeBlocks("docs/scenes.md", "toml")) {
        shell.write("s.toml", scene);
        expectToRun(shell, "throng run s.toml --ticks 3");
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

TEST(Manual, ShowsTheTraceThatIsWritten) {
    const Outcome outcome =
        Shell().run("throng run examples/scenes/obstacle_course.toml --ticks 2 --trace t.csv >&2; cat t.csv");
    EXPECT_THAT(codeBlocks("docs/command.md", "csv"), ::testing::ElementsAre(outcome.out));
}

}  // namespace
}  // namespace throng::testing
