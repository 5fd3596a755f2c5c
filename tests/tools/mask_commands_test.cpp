// throng coverage and throng paint as processes.
#include <cmath>

#include "tests/support/must.hpp"
#include "tests/tools/command_test.hpp"
#include "throng/device_coverage.hpp"
#include "throng/io/png_file.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Bytes = std::vector<std::uint8_t>;

class MaskCommands : public CommandTest {
protected:
    void SetUp() override {
        writePng("top.png", {255, 255, 0, 0}, 2, 2);
        writePng("left.png", {255, 0}, 2, 1);
        writePng("colour.png", {51, 102, 153, 204}, 1, 1, PixelFormat::Rgba8);
        shell.write("dot.csv", "stroke,x,y\n1,0,0\n");
    }

    void writePng(const char* name, const Bytes& bytes, int width, int height,
                  PixelFormat format = PixelFormat::R8) {
        shell.write(name, must(io::encodePng({bytes, width, height, format})));
    }

    Bytes readPng(const char* name) {
        const io::Image image = must(must(io::PngFile::open(shell.path() / name)).decode());
        return {image.view().bytes.begin(), image.view().bytes.end()};
    }

    double progressOf(const std::string& arguments) {
        return succeed("throng " + arguments + " --json").numbers().at("/progress");
    }
};

TEST_F(MaskCommands, CoverageReportsForPeopleAndScripts) {
    const Outcome json = succeed("throng coverage top.png --range left.png --json");
    EXPECT_EQ(json.numbers().at("/progress"), 0.5);
    EXPECT_THAT(json.out, HasSubstr("\"completed\": false"));
    EXPECT_EQ(json.text("backend"), "cpu");
    EXPECT_EQ(succeed("throng coverage top.png --completion 0.5 --backend cpu").out,
              "mask      2 x 2\nprogress  50.00%, completed\nbackend   cpu\n");
}

TEST_F(MaskCommands, CoverageTakesEveryChannelAGridAndAThreshold) {
    for (const auto& [channel, progress] :
         {std::pair{"r", 0.2}, {"g", 0.4}, {"b", 0.6}, {"a", 0.8}, {"rgb", 0.4}, {"rgba", 0.5}}) {
        EXPECT_EQ(progressOf(std::string("coverage colour.png --channel ") + channel), progress);
    }
    EXPECT_EQ(progressOf("coverage colour.png --reveal 0.2"), 1);
    EXPECT_EQ(progressOf("coverage colour.png --channel a --range colour.png --range-channel g"), 0.5);
    EXPECT_EQ(progressOf("coverage top.png --grid 9 --isa scalar --threads 3"), 4.0 / 9);
}

TEST_F(MaskCommands, UseADeviceOrSayWhyNot) {
    const Result<std::string> device = cudaDeviceName();
    const Outcome automatic = succeed("throng paint dot.csv --json");
    EXPECT_EQ(automatic.text("backend"), device ? "cuda" : "cpu");
    EXPECT_EQ(automatic.text("backend_note"), device ? *device : device.status().message());
    for (const std::string command : {"coverage top.png", "paint dot.csv"}) {
        if (device) {
            EXPECT_EQ(progressOf(command + " --backend cuda"), progressOf(command + " --backend cpu"));
        } else {
            expectRefusal("throng " + command + " --backend cuda", device.status().message());
        }
    }
}

TEST_F(MaskCommands, PaintReplaysTheWorkedCaseAndWritesBothPictures) {
    std::string taps = "stroke,x,y\n";
    for (int tap = 1; tap <= 7; ++tap) taps += std::to_string(tap) + ",48,48\n";
    shell.write("taps.csv", taps);
    const Outcome outcome = succeed(
        "throng paint taps.csv --view 96 --shape square --range left.png --outside colour.png --mask m.png "
        "--composite c.png --json");
    EXPECT_NEAR(outcome.numbers().at("/progress"), 0.8510, 0.00005);
    EXPECT_EQ(outcome.numbers().at("/strokes"), 7);
    EXPECT_EQ(outcome.numbers().at("/completing_stroke"), 6);
    EXPECT_THAT(readPng("m.png"), ElementsAre(217, 217));
    EXPECT_THAT(readPng("c.png"), ElementsAre(140, 140, 140, 38, 51, 102, 153, 255));
    EXPECT_EQ(progressOf("coverage m.png --range left.png"), outcome.numbers().at("/progress"));
}

TEST_F(MaskCommands, PaintJoinsTheRowsOfAStrokeAndNoOthers) {
    shell.write("s.csv", "stroke,x,y,strength\na,1,1,\na,3,1,\nb,7,1,1\n");
    succeed(
        "throng paint s.csv --size 8x1 --shape square --brush-size 2 --spacing 0.5 --strength 0.2 --mask "
        "m.png");
    EXPECT_THAT(readPng("m.png"), ElementsAre(51, 102, 102, 51, 0, 0, 255, 255));
    shell.write("s.csv", "stroke,x,y,size\n1,2,0,4\n");
    succeed("throng paint s.csv --size 4x1 --brush left.png --mask m.png");
    EXPECT_THAT(readPng("m.png"), ElementsAre(31, 31, 0, 0));
}

constexpr const char* kWalk = R"([level]
boxes = [{center = [0, 0, -50], size = [800, 200, 100]}]
[[crowd]]
positions = [[-350, -50, 2.15]]
drive = "input"
input = [1, 0, 0]
max_walk_speed = 300
[mask]
)";

TEST_F(MaskCommands, RunPaintsTheScenesMask) {
    // In 2.4 s it walks nearly 700 cm down the middle of the top row.
    shell.write("s.toml", std::string(kWalk) +
                              "width = 8\nheight = 2\nrange = 'top.png'\nshape = 'square'\n"
                              "strength = 1\nbrush_size = 100\n");
    const Outcome outcome = succeed("throng run s.toml --ticks 144 --mask m.png --json");
    EXPECT_THAT(readPng("m.png"),
                ElementsAre(255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0));
    const std::map<std::string, double> report = outcome.numbers();
    EXPECT_EQ(report.at("/mask/progress"), 1);
    EXPECT_EQ(report.at("/mask/stamps"), std::ceil(report.at("/mean_speed") * 2.4 / 25));
    EXPECT_NEAR(report.at("/mask/completing_tick"), 60 * 475 / 300.0 + 4, 2);  // the sixth pixel, from rest
    EXPECT_GT(report.at("/phases/mask/mean_ms"), 0);
    EXPECT_THAT(succeed("throng run s.toml --ticks 20").out,
                HasSubstr("mask        25.00%, not completed; 4 stamps on the CPU\n"));
}

TEST_F(MaskCommands, RunTakesABrushImageAnAreaAndGroups) {
    const std::string keys =
        "width = 4\nheight = 1\narea = [[-400, -100, 0], [-300, 0, 9]]\nbrush = 'left.png'\n";
    shell.write("s.toml", kWalk + keys);
    succeed("throng run s.toml --ticks 1 --mask m.png");
    EXPECT_THAT(readPng("m.png"), ElementsAre(31, 31, 0, 0));
    shell.write("s.toml", kWalk + keys + "groups = 2\n");
    EXPECT_EQ(succeed("throng run s.toml --ticks 1 --json").numbers().at("/mask/stamps"), 0);
}

TEST_F(MaskCommands, ABrushOrRangeOnATransparentGroundIsReadByItsTransparency) {
    shell.write("s.csv", "stroke,x,y,size\n1,2,0,4\n");
    const std::string keys =
        "width = 4\nheight = 1\narea = [[-400, -100, 0], [-300, 0, 9]]\nbrush = 'cut.png'\nrange = "
        "'cut.png'\n";
    shell.write("s.toml", kWalk + keys);
    for (const std::uint8_t ink : Bytes{0, 255}) {
        writePng("cut.png", {ink, ink, ink, 255, ink, ink, ink, 0}, 2, 1, PixelFormat::Rgba8);
        EXPECT_EQ(progressOf("coverage left.png --range cut.png"), 1);
        EXPECT_EQ(progressOf("coverage top.png --range cut.png"), 0.5);
        EXPECT_EQ(progressOf("paint s.csv --size 4x1 --brush cut.png --range cut.png --mask m.png"),
                  31 / 255.0);
        EXPECT_THAT(readPng("m.png"), ElementsAre(31, 31, 0, 0));
        EXPECT_EQ(succeed("throng run s.toml --ticks 1 --mask m.png --json").numbers().at("/mask/progress"),
                  31 / 255.0);
        EXPECT_THAT(readPng("m.png"), ElementsAre(31, 31, 0, 0));
    }
    EXPECT_EQ(progressOf("coverage left.png --range cut.png --channel r"), 0.5);
    shell.write("s.toml", kWalk + keys + "channel = 'r'");
    succeed("throng run s.toml --ticks 1 --mask m.png");
    EXPECT_THAT(readPng("m.png"), ElementsAre(31, 31, 31, 31));

    writePng("opaque.png", {255, 255, 255, 255, 0, 0, 0, 254}, 2, 1, PixelFormat::Rgba8);
    EXPECT_EQ(progressOf("coverage left.png --range opaque.png"), 1);
}

TEST_F(MaskCommands, RefuseABrushOrRangeThatIsEmpty) {
    writePng("black.png", {0, 0}, 2, 1);
    writePng("clear.png", {255, 255, 255, 0}, 1, 1, PixelFormat::Rgba8);
    for (const std::string name : {"black.png", "clear.png"}) {
        for (const std::string command :
             {"coverage top.png --range ", "paint dot.csv --range ", "paint dot.csv --brush "})
            expectRefusal(std::string("throng ").append(command).append(name), name + ": the image is empty");
        shell.write("s.toml", std::string(kWalk).append("range = '").append(name).append("'"));
        expectRefusal("throng run s.toml", "s.toml:8: " + name + ": the image is empty");
    }
    writePng("speck.png", {255, 0, 0}, 3, 1);
    expectRefusal("throng coverage colour.png --range speck.png",
                  "speck.png: the range is empty at every place");
}

TEST_F(MaskCommands, RunHasAMaskOnlyIfAsked) {
    const std::string run = "throng run examples/scenes/courtyard.obj --characters 9 --ticks 2 --json";
    EXPECT_FALSE(succeed(run).numbers().contains("/mask/progress"));
    EXPECT_GT(succeed(run + " --mask m.png").numbers().at("/mask/progress"), 0);
    EXPECT_EQ(readPng("m.png").size(), 1024U * 1024);
}

TEST_F(MaskCommands, RunSaysWhyAutoTookTheCpu) {
    shell.write("s.toml", std::string(kWalk) + "backend = 'auto'");
    const std::string command = "CUDA_VISIBLE_DEVICES=-1 throng run s.toml --ticks 1";
    EXPECT_THAT(succeed(command + " --json").text("/mask/backend_note"), HasSubstr("cannot use CUDA: "));
    EXPECT_THAT(succeed(command).out, HasSubstr("on the CPU\n            cannot use CUDA: "));
}

TEST_F(MaskCommands, RunRefusesABadMask) {
    for (const auto& [keys, cause] :
         {std::pair{"strenght = 1", "s.toml:9: unknown key 'strenght' in [mask]"},
          {"width = 40000", "s.toml:9: width is 40000"},
          {"area = [[0, 0, 0]]", "area must be two points"},
          {"area = [[9, 0, 0], [0, 9, 9]]", "s.toml:8: the area runs from (9, 0, 0) to (0, 9, 9)"},
          {"range = 'dot.csv'", "s.toml:8: dot.csv: not a PNG or DDS file"},
          {"brush = 'top.png'\nshape = 'hard'", "give brush or shape, not both"},
          {"range = 'm.png'", "would be overwritten"}}) {
        shell.write("s.toml", std::string(kWalk) + keys);
        expectRefusal("throng run s.toml --mask m.png", cause);
    }
    expectRefusal("throng run --mask s.toml", "looks like an input");
}

TEST_F(MaskCommands, RefuseBadInputAndLeaveNothingBehind) {
    shell.write("cut.png", readFile(shell.path() / "top.png").substr(0, 50));
    writePng("wide.png", Bytes(4097), 4097, 1);
    expectRefusal("throng coverage", "mask is required; see 'throng coverage --help'");
    expectRefusal("throng coverage none.png", "none.png: cannot open");
    expectRefusal("throng coverage dot.csv --json", "dot.csv: not a PNG or DDS file");
    expectRefusal("throng coverage top.png --range cut.png",
                  "cut.png: the PNG is damaged: the file ends early");
    expectRefusal("throng coverage top.png --grid 7", "--grid is '7'; it must be a whole number from 8");
    expectRefusal("throng coverage top.png --channel red", "choose from r, g, b, a, rgb, rgba");
    expectRefusal("throng paint dot.csv --size 40000x9", "with sides from 1 to 32768");
    expectRefusal("throng paint dot.csv --view 9x", "--view is '9x'");
    expectRefusal("throng paint dot.csv --view 1 --brush-size 999 --mask m.png", "dot.csv:2: the radius");
    expectRefusal("throng paint dot.csv --brush wide.png", "wide.png: the image is 4097 x 1");
    expectRefusal("throng paint dot.csv --range top.png --mask ./top.png", "would be overwritten");
    expectRefusal("throng paint dot.csv --mask m.png --composite m.png", "both name 'm.png'");
    expectRefusal("throng paint dot.csv --cover top.png", "no effect without --composite");
    expectRefusal("throng paint dot.csv --size 9 --mask m.png --composite no/c.png",
                  "no/c.png: cannot write");
}

}  // namespace
}  // namespace throng::testing
