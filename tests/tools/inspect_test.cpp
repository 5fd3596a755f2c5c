// `throng inspect`, and clips in scenes.
#include <nlohmann/json.hpp>

#include "tests/tools/command_test.hpp"

namespace throng::testing {
namespace {

constexpr const char* kStride =
    "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n}\n"
    "MOTION\nFrames: 2\nFrame Time: 1\n0 1 0\n-3 1 4\n";

/// Eight lines, ending inside the clip.
constexpr const char* kStrideScene =
    "[level]\nboxes = [{center = [0, 0, -50], size = [1e4, 1e4, 100]}]\n"
    "[[crowd]]\npositions = [[0, 0, 2.15]]\n[[clip]]\nname = 'stride'\nfile = 'stride.bvh'\nunit_cm = 10\n";

class Clips : public CommandTest {
protected:
    Clips() { shell.write("stride.bvh", kStride); }

    /// The start of the trace's last row, after a second.
    std::string rowAfter(const std::string& keys) {
        shell.write("s.toml", kStrideScene + keys);
        return succeed("throng run s.toml --ticks 60 --trace t.csv >out; tail -n 1 t.csv | cut -d, -f3-5")
            .out;
    }
};

TEST_F(Clips, InspectGivesLengthsTravelsAndSizes) {
    const auto clip =
        nlohmann::json::parse(succeed("throng inspect stride.bvh --unit-cm 10 --json").out)["clips"][0];
    EXPECT_EQ(
        clip,
        nlohmann::json::parse(
            R"({"name": "stride", "root": "Hips", "length": 1, "travel": [40, 30, 0], "distance": 50, "turn": 0})"));
    EXPECT_THAT(succeed("throng inspect stride.bvh").out,
                ::testing::ContainsRegex("stride +1.000 +500.0 +400.0 +300.0"));

    shell.write("wall.obj", "v 0 0 0\nv 2 0 0\nv 0 3 0\nf 1 2 3\n");
    EXPECT_THAT(succeed("throng inspect wall.obj").out, ::testing::ContainsRegex("size +200.0 +0.0 +300.0"));
    const auto level = nlohmann::json::parse(succeed("throng inspect wall.obj --up z --json").out);
    EXPECT_EQ(level["triangles"], 1);
    EXPECT_EQ(level["size"], nlohmann::json::parse("[200, 300, 0]"));
    expectRefusal("throng inspect notes.txt", "is neither a level");
    expectRefusal("throng inspect stride.bvh --root Hip", "no node is named 'Hip'");
}

TEST_F(Clips, InspectTakesOneHalfOfAGltfFileWithoutTheOther) {
    shell.write("a.bin", bytesOf<float>({0, 1, 0, 0, 0, 0, 0, 2, 1, 0, 0}));
    const std::string json = R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_animation_pointer"],
        "nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 2}}]}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [{"sampler": 0, "target": {"path": "pointer",
            "extensions": {"KHR_animation_pointer": {"pointer": "/materials/0/emissiveFactor"}}}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
                      {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 44}], "buffers": [{"uri": "a.bin", "byteLength": 44}]})";
    shell.write("a.gltf", json);
    const Outcome level = succeed("throng inspect a.gltf --json");
    EXPECT_EQ(level.text("triangles"), "1");
    EXPECT_EQ(level.text("clips"), "[]");

    shell.write("a.gltf", replaced(json, "/materials/0/emissiveFactor", "/nodes/0/translation"));
    expectRefusal("throng inspect a.gltf", "the animation needs the extension 'KHR_animation_pointer'");

    shell.write("a.gltf", replaced(replaced(replaced(json, "KHR_animation_pointer", "KHR_node_visibility"),
                                            "extensions\"", "extras\""),
                                   R"("path": "pointer")", R"("node": 0, "path": "translation")"));
    const Outcome clips = succeed("throng inspect a.gltf --json");
    EXPECT_EQ(clips.numbers().at("/clips/0/distance"), 200);
    EXPECT_THAT(clips.text("geometry_note"),
                ::testing::HasSubstr("needs the extension 'KHR_node_visibility'"));
    EXPECT_THAT(succeed("throng inspect a.gltf").out,
                ::testing::HasSubstr("no geometry read: a.gltf: the geometry needs"));
}

TEST_F(Clips, ASkeletonInCentimetresIsRefusedUntilItsUnitIsGiven) {
    shell.write("stride.bvh", replaced(kStride, "}", "End Site\n{\nOFFSET 0 170 0\n}\n}"));
    expectRefusal("throng inspect stride.bvh", "Set unit_cm (--unit-cm) to 1, for centimetres");
    succeed("throng inspect stride.bvh --unit-cm 100");
    shell.write("s.toml", replaced(kStrideScene, "unit_cm = 10", ""));
    expectRefusal("throng run s.toml", "s.toml:5: stride.bvh: read in metres, the skeleton is 170 m tall");
    shell.write("s.toml", replaced(kStrideScene, "unit_cm = 10", "unit_cm = 100"));
    succeed("throng run s.toml --ticks 1");
}

TEST_F(Clips, AScenePlaysWarpsAndStopsThem) {
    const std::string play = "[[event]]\ntime = 0\ndo = 'play'\nclip = 'stride'\n";
    const std::string warp = "warp = [{start = 0.2, end = 1, target = 'goal'}]\n";
    const std::string aimed = warp + play + "targets = {goal = [800, 200, 0]}\n";
    const std::string later = "[[event]]\ntime = 0.1\ndo = ";
    EXPECT_EQ(rowAfter(play + "rate = -2\nloop = true"), "-80.000,-60.000,2.150\n");
    EXPECT_EQ(rowAfter(play + "start_time = 0.5"), "20.000,15.000,2.150\n");
    EXPECT_EQ(rowAfter(aimed), "800.000,200.000,2.150\n");
    EXPECT_EQ(rowAfter(aimed + later + "'disable_warps'"), "40.000,30.000,2.150\n");
    EXPECT_EQ(rowAfter(aimed + later + "'remove_target'\ntarget = 'goal'"), "40.000,30.000,2.150\n");
    EXPECT_EQ(rowAfter(aimed + later + "'set_rate'\nrate = 0"), "4.000,3.000,2.150\n");
    EXPECT_EQ(rowAfter(aimed + later + "'stop'"), "4.000,3.000,2.150\n");
    EXPECT_EQ(rowAfter(warp + play + later +
                       "'set_targets'\ntargets = {goal = {piece = 'cart', offset = [-100, 0, 0]}}\n"
                       "[[piece]]\nname = 'cart'\nboxes = [{center = [0, 0, 0], size = [9, 9, 9]}]\nposition "
                       "= [500, 0, 0]\nvelocity = [0, 70, 0]"),
              "400.000,70.000,2.150\n");
    EXPECT_EQ(rowAfter("[[source]]\nname = 'dash'\nkind = 'move_to'\nduration = 0.5\nfinish_speed = 0\n" +
                       later + "'source'\nsource = 'dash'\npoint = [-300, 50, 0]"),
              "-300.000,50.000,2.150\n");
}

TEST_F(Clips, ASceneNamesTheLineAndTheCause) {
    const std::pair<const char*, const char*> cases[] = {
        {"animation = 'run'",
         "s.toml:5: stride.bvh: no animation is named 'run'; the nearest is 'stride'. The file has 'stride'"},
        {"warp = [{start = 1.2, end = 0.2, target = 'goal'}]",
         "s.toml:9: the window ends at 0.2, before it starts at 1.2"},
        {"warp = [{start = 0, end = 1}]", "s.toml:9: a window needs 'target' or 'scale'"},
        {"times = [0, 1]", "s.toml:9: times does not go with a file"},
        {"[[event]]\ntime = 9\ndo = 'play'\nclip = 'strde'",
         "s.toml:12: no clip is named 'strde'; the nearest name is 'stride'"},
        {"[[event]]\ntime = 9\ndo = 'play'\nclip = 'stride'\nstart_time = 5",
         "s.toml:9: start_time is 5; it must be from 0 to 1"},
        {"[[event]]\ntime = 9\ndo = 'set_targets'\ntargets = {goal = [1, 2]}",
         "s.toml:12: goal is a list of 2; it must be [x, y, z]"},
        {"[[source]]\nname = 'a'\nkind = 'jump'\nradius = 3",
         "s.toml:12: radius does not go with kind = 'jump'"},
    };
    for (const auto& [keys, cause] : cases) {
        shell.write("s.toml", kStrideScene + std::string(keys));
        expectRefusal("throng run s.toml", cause);
    }
}

}  // namespace
}  // namespace throng::testing
