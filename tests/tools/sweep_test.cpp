// throng sweep
#include <cmath>

#include "tests/support/dice.hpp"
#include "tests/tools/command_test.hpp"
#include "tools/command/sweep/size_search.hpp"
#include "tools/command/sweep/trial.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

class Sweep : public CommandTest {
protected:
    static std::string sweep(const std::string& options) {
        return "throng sweep --ticks 6 --warmup 4 " + options;
    }

    /// Of 30 characters, as if their tick had taken this long.
    void writeBaseline(const std::string& medianMs) {
        succeed(sweep("--characters 30 --threads 1 --json") + R"( | sed -E 's/("median": )[^,]*/\1)" +
                medianMs + R"(/; s/("noise": )[^,]*/\10/' >b.json)");
    }
};

TEST(SizeSearch, FindsTheLargestSizeThatFitsInFewTrials) {
    Dice dice(1);
    for (int round = 0; round < 500; ++round) {
        const double fixed = dice.below(2) * 0.5;
        const double power = 0.8 + dice.below(13) / 10.0;
        const double truth = std::pow(10, dice.below(6500) / 1000.0) + 0.5;  // where a tick takes 1 ms
        command::SizeSearch search(1, 1'000'000);
        double answer = 0;
        int trials = 0;
        for (std::optional<std::size_t> size; (size = search.next()) && trials < 100; ++trials) {
            const auto characters = static_cast<double>(*size);
            if (search.note(*size, fixed + (1 - fixed) * std::pow(characters / truth, power)))
                answer = characters;
        }
        EXPECT_LE(answer, std::min(truth, 1e6));
        EXPECT_GE(answer, std::floor(std::min(truth, 1e6) / 1.04)) << truth;
        EXPECT_LE(trials, 16) << truth << " to the power " << power;
    }
}

TEST(SweepNoise, IsTheStandardErrorOfBatchMedians) {
    EXPECT_EQ(command::noiseOf({5}), 0);
    // One slow tick in a batch is no noise in the median.
    EXPECT_EQ(command::noiseOf({1, 1, 9, 1, 1, 1, 1, 1, 1, 1, 9, 1, 1, 1, 1, 1, 1, 1}), 0);
    EXPECT_NEAR(command::noiseOf({9, 9, 9, 11, 11, 11}), std::sqrt(6 * 0.01 / 30), 1e-12);
}

TEST(SweepNoise, TwoRunsDifferOnlyByWhatTheSameTicksDoNotShare) {
    EXPECT_EQ(command::differenceBetween({1, 5, 2}, {1, 5, 2}), 0);
    EXPECT_EQ(command::differenceBetween({1, 6, 2}, {2, 5, 2}), 0.25);
}

TEST_F(Sweep, RunsEveryCombinationAndDiscardsTheWarmUp) {
    const Outcome outcome =
        succeed(sweep("--characters 90,30 --threads 1 --isa scalar,scalar --mask-size 64,200x100 --json"));
    const auto numbers = outcome.numbers();
    for (int row = 0; row < 4; ++row) {
        const std::string at = "/rows/" + std::to_string(row);
        EXPECT_EQ(numbers.at(at + "/characters"), row % 2 == 0 ? 30 : 90);
        EXPECT_EQ(numbers.at(at + "/mask/height"), row < 2 ? 64 : 100);
        EXPECT_EQ(numbers.at(at + "/ticks"), 6);
        EXPECT_EQ(outcome.text(at + "/isa"), "scalar");
        EXPECT_GT(numbers.at(at + "/mask/scan_ms"), 0);
        EXPECT_EQ(outcome.text(at + "/mask/upload_ms"), "null");
    }
    EXPECT_FALSE(numbers.contains("/rows/4/characters"));
    EXPECT_GT(numbers.at("/rows/1/memory_bytes"), numbers.at("/rows/0/memory_bytes") + 60 * 200);
    EXPECT_EQ(succeed(sweep("--characters 90 --json")).text("/rows/0/state_hash"),
              succeed("throng run --characters 90 --ticks 10 --json").text("state_hash"));
}

TEST_F(Sweep, ListsOnlyTheSystemsThatHadWork) {
    EXPECT_EQ(succeed(sweep("examples/scenes/courtyard.obj --characters 9 --json")).text("/rows/0/systems"),
              R"(["movement","spatial"])");
    EXPECT_THAT(succeed(sweep("--characters 900")).out,
                HasSubstr("effects animation avoidance movement mask spatial\n"));
    EXPECT_EQ(succeed(sweep("examples/scenes/lunge.toml --json")).numbers().at("/rows/0/characters"), 2);
}

TEST_F(Sweep, WritesCsvInWhichNamesStayText) {
    shell.write("=a,b.toml", "[level]\nbuiltin = 'arena'\n[[crowd]]\ncount = 1");
    const std::vector<std::string> lines =
        split(succeed(sweep("./=a,b.toml --characters 5,7 --csv")).out, '\n');
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_THAT(lines[0],
                ::testing::StartsWith("scene,characters,isa,threads,ticks,median_ms,p99_ms,max_ms,"));
    EXPECT_THAT(lines[2], ::testing::StartsWith("\"'=a,b.toml on the arena\",7,"));
    EXPECT_EQ(std::ranges::count(lines[2], ','), std::ranges::count(lines[0], ',') + 1);
}

TEST_F(Sweep, SaysSoWhenNothingFitsTheBudget) {
    EXPECT_THAT(succeed(sweep("--budget-ms 0.000001")).out, HasSubstr("Not even the smallest crowd fits"));
}

TEST_F(Sweep, AnswersABudgetWithARowThatMetIt) {
    const Outcome outcome = succeed("throng sweep --ticks 3 --warmup 1 --budget-ms 3 --budget-of max --json");
    const auto numbers = outcome.numbers();
    const double answer = numbers.at("/budget/fits/0/characters");
    double leastTooMany = 1e9;
    bool isMeasured = answer == 0;
    for (int row = 0; numbers.contains("/rows/" + std::to_string(row) + "/characters"); ++row) {
        const double size = numbers.at("/rows/" + std::to_string(row) + "/characters");
        const bool fits = numbers.at("/rows/" + std::to_string(row) + "/tick_ms/max") <= 3;
        EXPECT_EQ(fits, size <= answer);
        isMeasured = isMeasured || size == answer;
        if (!fits) leastTooMany = std::min(leastTooMany, size);
    }
    EXPECT_TRUE(isMeasured);
    EXPECT_LE(leastTooMany, std::max(answer * 1.04, answer + 1));
}

TEST_F(Sweep, FailsOnlyWhenSlowerThanTheBaseline) {
    writeBaseline("1e6");
    const Outcome quicker = succeed("throng sweep --baseline b.json --json");
    EXPECT_EQ(quicker.text("/rows/0/baseline/slower"), "false");
    EXPECT_EQ(quicker.text("/rows/0/baseline/same_work"), "true");
    EXPECT_EQ(quicker.text("/rows/0/characters"), "30");
    EXPECT_THAT(succeed("throng sweep --baseline b.json --ticks 7").out, HasSubstr("(other work)"));

    writeBaseline("1e-8");
    const Outcome slower = shell.run("throng sweep --baseline b.json");
    EXPECT_EQ(slower.status, 1);
    EXPECT_THAT(slower.out, HasSubstr("1 of the baseline's 1 row compared, and 1 slower"));
    shell.write("noisy.json", replaced(readFile(shell.path() / "b.json"), "\"noise\": 0", "\"noise\": 1e11"));
    EXPECT_EQ(shell.run("throng sweep --baseline noisy.json --characters 30").status, 1);
    expectRefusal("throng sweep --baseline b.json --level examples/scenes/courtyard.obj",
                  "b.json is of battle.toml on the arena, and this sweep of battle.toml on courtyard.obj");
    expectRefusal("throng sweep --baseline b.json --characters 31", "b.json: no row has the characters");
}

TEST_F(Sweep, ReadsAVersionOneBaseline) {
    EXPECT_EQ(succeed("throng sweep --json --baseline '" +
                      (sourceFolder() / "tests/tools/fixtures/sweep_v1.json").string() + "'")
                  .text("/rows/0/baseline/median_ms"),
              "1000000.0");
}

TEST_F(Sweep, RefusesBadBaselinesAndOptions) {
    writeBaseline("1");
    const std::string good = readFile(shell.path() / "b.json");
    const std::pair<std::string, std::string> files[] = {
        {good.substr(0, 200), "b.json: parse error at line"},
        {replaced(good, "\"interrupted\": false", "\"interrupted\": true"), "that sweep was interrupted"},
        {"{}", "b.json: this is not what 'throng sweep --json' prints"},
        {replaced(good, "\"version\": 1", "\"version\": 2"), "its version is 2"},
        {replaced(good, "\"median\": 1", "\"median\": 0"), "'median' must be a number from"},
        {replaced(good, "\"noise\"", "\"nose\""), "key 'noise' not found"},
    };
    for (const auto& [text, cause] : files) {
        shell.write("b.json", text);
        expectRefusal("throng sweep --baseline b.json --report r.html", cause);
    }
    expectRefusal("throng sweep --characters 10,,20", "--characters is ''");
    expectRefusal("throng sweep --ticks 0", "--ticks is '0'");
    expectRefusal("throng sweep --csv --json", "excludes");
    expectRefusal("throng sweep --budget-ms 0", "--budget-ms is '0'");
    expectRefusal("throng sweep examples/scenes/lunge.toml --budget-ms 4", "no crowd has a count");
    if (!cudaDeviceName()) expectRefusal("throng sweep --backend cpu,cuda", "cannot use CUDA");
}

TEST_F(Sweep, AnInterruptedComparisonDoesNotPass) {
    writeBaseline("1e6");
    const Outcome outcome = interrupt(
        "throng sweep --baseline b.json --ticks 10000000 --json --report r.html", "[ -e r.html.partial ]");
    EXPECT_EQ(outcome.status, 130);
    EXPECT_EQ(outcome.text("interrupted"), "true");
}

}  // namespace
}  // namespace throng::testing
