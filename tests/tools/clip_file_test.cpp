#include "throng/io/clip_file.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "tests/support/animator_fixture.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/tools/scratch_folder.hpp"

namespace throng::testing {
namespace {

/// Where playing the track for so long takes a character, and its yaw.
std::pair<Vec3d, float> played(const io::RootTrack& track, float seconds = 100) {
    AnimatorFixture fixture;
    fixture.play({track.times, track.positions, track.yaws});
    return {fixture.step(seconds), fixture.yaws[0]};
}

/// Over 2 s, a node under a parent of twice the size goes (1, 0.5, 2) and turns a quarter about Y. Accessor 3
/// holds the same translations with tangents.
struct Mover {
    std::string json = R"({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "rig", "scale": [2, 2, 2], "children": [1]}, {"name": "body", "children": [2]},
                  {"name": "hand", "translation": [0, 1, 0.25]}],
        "animations": [{"name": "go",
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "translation"}},
                         {"sampler": 1, "target": {"node": 1, "path": "rotation"}},
                         {"sampler": 0, "target": {"path": "pointer"}}],
            "samplers": [{"input": 0, "output": 1, "interpolation": "LINEAR"}, {"input": 0, "output": 2}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 2, "type": "SCALAR"},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "count": 2, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 32, "componentType": 5126, "count": 2, "type": "VEC4"},
            {"bufferView": 0, "byteOffset": 64, "componentType": 5126, "count": 6, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 136}],
        "buffers": [{"uri": "m.bin", "byteLength": 136}]})";
    std::string buffer =
        bytesOf<float>({0, 2, 0, 0, 0, 1, 0.5, 2, 0, 0, 0, 1, 0, -0.70710678F, 0, -0.70710678F}) +
        bytesOf<float>({0, 0, 0, 0, 0, 0, 0, 0, 3, 0, 0, 0, 1, 0.5, 2, 0, 0, 0});

    [[nodiscard]] Mover with(std::string_view from, std::string_view to) const {
        return {replaced(json, from, to), buffer};
    }
    [[nodiscard]] std::filesystem::path writeTo(ScratchFolder& folder) const {
        folder.write("m.bin", buffer);
        return folder.write("m.gltf", json);
    }
    [[nodiscard]] Result<io::RootTrack> load(const io::ClipImportDef& def = {}) const {
        ScratchFolder folder;
        return io::loadRootTrack(writeTo(folder), def);
    }
};

TEST(GltfClip, TakesItsParentsTransformsAndTheCharactersAxes) {
    const io::RootTrack track = must(Mover().load());
    EXPECT_EQ(track.root, "body");
    EXPECT_EQ(track.times.back(), 2);
    const auto [feet, yaw] = played(track, 0.5F);
    EXPECT_TRUE(isNear(feet, {100, -50, 25}));
    EXPECT_NEAR(yaw, -22.5, 0.01) << "the file's +Z turns toward its +X, which is left, and at an even rate";
    EXPECT_TRUE(isNear(played(must(Mover().load({.units = {io::UpAxis::Z, 1}}))).first, {-1, -2, 4}));
    EXPECT_TRUE(isNear(
        played(must(Mover().with(R"("scale": [2, 2, 2])", R"("rotation": [0, 1, 0, 0])").load())).first,
        {-200, 100, 50}));
}

TEST(GltfClip, FollowsStepAndCubicKeys) {
    const io::RootTrack steps = must(Mover().with("LINEAR", "STEP").load());
    EXPECT_TRUE(isNear(played(steps, 1.99F).first, {}));
    EXPECT_TRUE(isNear(played(steps).first, {400, -200, 100}));

    // A quarter of the way, Hermite's basis gives the end 5/32, and the first tangent 9/64 of the 2 s.
    const io::RootTrack cubic =
        must(Mover().with(R"(1, "interpolation": "LINEAR")", R"(3, "interpolation": "CUBICSPLINE")").load());
    EXPECT_TRUE(isNear(played(cubic, 0.5F).first,
                       Vec3d{400, -200, 100} * (5.0 / 32) + Vec3d{600 * 2 * 9.0 / 64, 0, 0}));
}

TEST(GltfClip, IsTrimmedAlignedAndFlattenedOnRequest) {
    const io::RootTrack late =
        must(Mover().load({.start = 1, .end = 1.5, .keepsHeight = false, .keepsTurning = false}));
    EXPECT_EQ(late.times.back(), 0.5F);
    EXPECT_TRUE(isNear(played(late).first, {100, -50, 0}));
    EXPECT_EQ(played(late).second, 0);
    const double diagonal = std::sqrt(0.5);
    EXPECT_TRUE(isNear(played(must(Mover().load({.start = 1, .aligns = true}))).first,
                       {300 * diagonal, 100 * diagonal, 50}));
}

TEST(GltfClip, R6LoopsWithoutAPauseWhenItsFirstKeyIsFrameOne) {
    Mover late;
    late.buffer.replace(0, 8, bytesOf<float>({1.0F / 30, 61.0F / 30}));
    const io::RootTrack track = must(late.load({.keepsTurning = false}));
    AnimatorFixture fixture;
    fixture.play({track.times, track.positions, track.yaws}, {}, {.loops = true});
    for (int tick = 1; tick <= 300; ++tick)
        ASSERT_TRUE(isNear(fixture.step(1.0F / 60), Vec3d{400, -200, 100} * (tick / 120.0), 0.02)) << tick;
    EXPECT_EQ(must(late.load({.start = 1})).times.front(), 0);
    EXPECT_TRUE(isNear(played(must(late.load({.end = 0.02}))).first, {}));
}

TEST(GltfClip, HasANamedRootAndBones) {
    EXPECT_TRUE(isNear(played(must(Mover().load({.root = "rig"}))).first, {}));
    ScratchFolder folder;
    EXPECT_TRUE(isNear(must(io::locateBone(Mover().writeTo(folder), {}, "hand", 2)), {400, -250, 300}));
}

TEST(GltfClip, NamesWhatIsWrong) {
    Mover backward;
    backward.buffer.replace(0, 4, bytesOf<float>({3}));
    Mover undefined;
    undefined.buffer.replace(12, 4, bytesOf<float>({NAN}));
    const std::pair<Result<io::RootTrack>, const char*> cases[] = {
        {Mover().load({.animation = "goo"}),
         "m.gltf: no animation is named 'goo'; the nearest is 'go'. The file has 'go'"},
        {Mover().load({.root = "bod"}), "no node is named 'bod'; the nearest is 'body'"},
        {backward.load(), "animations[0]: samplers[0]: the time of key 1 is 2"},
        {undefined.load(), "samplers[0]: it has a value that is not finite"},
        {Mover().with("LINEAR", "CUBICSPLINE").load(), "it has 2 values, and its 2 keys need 6"},
        {Mover().with("LINEAR", "BEZIER").load(), "glTF has no interpolation 'BEZIER'"},
        {Mover().with(R"("node": 1)", R"("node": 9)").load(), "nodes[9] is out of range"},
        {Mover().with(R"("sampler": 1)", R"("sampler": "1")").load(), "animations[0].channels[1].sampler is"},
        {Mover().with(R"("name": "hand")", R"("children": [0])").load(), "the nodes form a cycle"},
        {Mover().with(R"("animations")", R"("extras")").load(), "the file has no animations"},
    };
    for (const auto& [result, words] : cases) EXPECT_TRUE(isRefused(result, words, ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(Mover().load({.start = 2.5}), "there is nothing from 2.5 to 2 s in 'go'"));
}

TEST(GltfClip, RefusesByNameAnExtensionThatItsMotionNeeds) {
    const auto requiring = [](const Mover& mover, const std::string& name) {
        return mover.with("{", R"({"extensionsRequired": [")" + name + R"("],)");
    };
    const auto pointing = [](const std::string& pointer) {
        return Mover().with(
            R"("pointer")",
            R"("pointer", "extensions": {"KHR_animation_pointer": {"pointer": ")" + pointer + R"("}})");
    };
    const Mover moves = pointing("/nodes/0/translation"), fades = pointing("/materials/0/emissiveFactor");
    for (const Mover& mover : {moves, requiring(moves, "KHR_animation_pointer")})
        EXPECT_TRUE(
            isRefused(mover.load(), "needs the extension 'KHR_animation_pointer'", ErrorCode::BadFile));
    EXPECT_TRUE(isRefused(requiring({}, "ACME_curves").load(), "'ACME_curves'", ErrorCode::BadFile));
    for (const Mover& mover :
         {fades, requiring(fades, "KHR_animation_pointer"), requiring({}, "KHR_draco_mesh_compression"),
          requiring({}, "KHR_lights_punctual")})
        EXPECT_TRUE(isNear(played(must(mover.load())).first, {400, -200, 100}));
}

/// The hips lean forward 30 degrees, which is no turn, and then turn 90 to the left.
constexpr const char* kBvh = R"(HIERARCHY
ROOT Reference
{
  OFFSET 0 0 0
  JOINT rig:Hips {
    OFFSET 0 1 0
    CHANNELS 6 Zposition Yrotation Xposition Xrotation Yposition Zrotation
    End Site
    {
      OFFSET 0 1 0
    }
  }
}
MOTION
Frames: 3
Frame Time: .5
5 0 1 0 0.9 0
6 0 1 30 1.2 0
7 90 3 30 0.8 0
)";

Result<io::RootTrack> loadBvh(const std::string& text, const io::ClipImportDef& def = {}) {
    ScratchFolder folder;
    return io::loadRootTrack(folder.write("walk.bvh", text), def);
}

TEST(BvhClip, TakesChannelsInAnyOrderAndProjectsTheHips) {
    const io::RootTrack track = must(loadBvh(kBvh));
    EXPECT_EQ(track.animation, "walk");
    EXPECT_EQ(track.root, "rig:Hips");
    EXPECT_EQ(track.times.back(), 1);
    EXPECT_TRUE(isNear(played(track, 0.5F).first, {100, 0, 0}));
    EXPECT_NEAR(played(track, 0.5F).second, 0, 0.001);
    EXPECT_TRUE(isNear(played(track).first, {200, -200, 0}));
    EXPECT_NEAR(played(track).second, -90, 0.001);
    EXPECT_TRUE(isNear(played(must(loadBvh(kBvh, {.start = 0.25, .end = 0.75, .keepsHeight = true}))).first,
                       {100, -100, -5}));

    // With the lean outside the turn, a turn about the leaning spine is no longer all about the vertical.
    const std::string swapped =
        replaced(replaced(replaced(kBvh, "Yrotation Xposition Xrotation", "Xrotation Xposition Yrotation"),
                          "6 0 1 30", "6 30 1 0"),
                 "7 90 3 30", "7 30 3 90");
    ScratchFolder folder;
    EXPECT_TRUE(
        isNear(must(io::locateBone(folder.write("a.bvh", kBvh), {}, "Site", 1)), {200, -250, 80 + 86.603}));
    EXPECT_TRUE(isNear(must(io::locateBone(folder.write("b.bvh", swapped), {}, "Site", 1)),
                       {250, -200, 80 + 86.603}));
}

/// In degrees a second.
double fastestTurnOf(const io::RootTrack& track) {
    double fastest = 0;
    for (std::size_t i = 1; i < track.times.size(); ++i) {
        if (track.times[i] > track.times[i - 1])
            fastest = std::max<double>(
                fastest, std::abs(track.yaws[i] - track.yaws[i - 1]) / (track.times[i] - track.times[i - 1]));
    }
    return fastest;
}

/// A second of tumbling by `degrees` about one axis, leaning about the other, while turning steadily to the
/// left.
std::string tumble(const std::string& axes, double degrees, double lean, double turn) {
    std::string text = "HIERARCHY\nROOT Hips\n{\nCHANNELS 3 Yrotation " + axes +
                       "\n}\nMOTION\nFrames: 61\nFrame Time: 0.0166667\n";
    for (int frame = 0; frame <= 60; ++frame) {
        const double done = frame / 60.0;
        for (const double angle : {turn * done, degrees * done, lean * std::sin(done * std::numbers::pi)})
            text.append(std::to_string(angle)).append(" ");
        text += '\n';
    }
    return text;
}

TEST(BvhClip, R5FacesSmoothlyThroughARoll) {
    for (const char* axes : {"Xrotation Zrotation", "Zrotation Xrotation"}) {
        for (const double degrees : {360, -360, 720}) {
            for (const double lean : {0, 5, 20, -35}) {
                for (const double turn : {0, 90, -150}) {
                    SCOPED_TRACE(::testing::Message()
                                 << axes << ' ' << degrees << ' ' << lean << ' ' << turn);
                    const io::RootTrack track = must(loadBvh(tumble(axes, degrees, lean, turn)));
                    EXPECT_NEAR(track.yaws.back(), -turn, 0.01);
                    EXPECT_LT(fastestTurnOf(track), std::abs(turn) + 0.4 * std::abs(degrees));
                }
            }
        }
    }
    EXPECT_LT(fastestTurnOf(must(loadBvh(tumble("Xrotation Zrotation", 180, 20, 0)))), 60)
        << "into a handstand";
    EXPECT_NEAR(must(loadBvh(tumble("Xrotation Zrotation", 90, 0, 400))).yaws.back(), -400, 0.01)
        << "while lying down";
}

TEST(RealClips, R5FaceSmoothlyWithTheHipsAsTheRoot) {
    for (const auto& [name, hips, unitCm] :
         {std::tuple("clips/quaternius/AnimationLibrary_Godot_Standard.gltf", "DEF-hips", 100.0),
          {"clips/cmu/01_01.bvh", "", 5.6444},
          {"clips/cmu/scaled_131_01.bvh", "", 100.0}}) {
        const auto path = dataFile(name);
        if (!path) GTEST_SKIP() << kNoDataFiles;
        for (const io::RootTrack& track :
             must(io::loadRootTracks(*path, {.units = {.unitCm = unitCm}, .root = hips, .start = 0.01}))) {
            // The sword's swing turns the hips at 720 degrees a second.
            EXPECT_LT(fastestTurnOf(track), track.animation.starts_with("Roll") ? 60 : 750)
                << track.animation;
            EXPECT_LT(std::abs(track.yaws.back()), 30) << track.animation;
        }
    }
}

TEST(BvhClip, KeepsFramesBeyondThoseThatItDeclares) {
    for (const char* declared : {"Frames: 0", "Frames: 2"})
        EXPECT_EQ(must(loadBvh(replaced(kBvh, "Frames: 3", declared))).positions,
                  must(loadBvh(kBvh)).positions);
}

TEST(BvhClip, OfAnAbsurdHeightNeedsItsUnit) {
    const auto withSpine = [](const std::string& length) {
        return replaced(kBvh, "      OFFSET 0 1 0", "OFFSET 0 " + length + " 0");
    };
    for (const auto& [length, words] : {std::pair("180",
                                                  "the skeleton is 180 m tall. Set unit_cm (--unit-cm) to 1, "
                                                  "for centimetres, which makes it 180 cm"),
                                        {"1750", "to 0.1, for millimetres"},
                                        {"70", "to 2.54, for inches"},
                                        {"0.017", "to 10000, which makes it 170 cm"}})
        EXPECT_TRUE(isRefused(loadBvh(withSpine(length)), words, ErrorCode::BadFile));
    EXPECT_TRUE(isNear(played(must(loadBvh(withSpine("180"), {.units = {.unitCm = 1}}))).first, {2, -2, 0}));
    EXPECT_TRUE(isNear(played(must(loadBvh(withSpine("180"), {.units = {.namesUnit = true}}))).first,
                       {200, -200, 0}));
    EXPECT_TRUE(loadBvh(replaced(kBvh, "OFFSET 0 1 0", "OFFSET 500 1 0")).ok())
        << "where the hips rest is no bone";
}

TEST(BvhClip, NamesTheLineAndWhatIsWrong) {
    const std::array<const char*, 3> cases[] = {
        {"HIERARCHY", "<html>", "walk.bvh:1: not BVH"},
        {"Yrotation", "Wrotation",
         "walk.bvh:7: expected a channel such as Xposition or Zrotation, not 'Wrotation'"},
        {"}\nMOTION", "MOTION",
         "walk.bvh:13: expected OFFSET, CHANNELS, JOINT, End Site or '}', not 'MOTION'"},
        {".5", "0", "walk.bvh:16: the frame time is 0"},
        {"1.2", "nan", "walk.bvh:18: expected a number, not 'nan'"},
        {"1.2 0", "1.2", "walk.bvh:18: the frame has 5 numbers for 6 channels"},
        {"Frames: 3", "Frames: 4000", "the file is cut off: it has 3 of 4000 frames"},
        {"0.8 0\n", "0.8 0\nEND", "walk.bvh:20: expected a number, not 'END'"},
    };
    for (const auto& [from, to, words] : cases)
        EXPECT_TRUE(isRefused(loadBvh(replaced(kBvh, from, to)), words, ErrorCode::BadFile));
    const std::string whole = kBvh;
    for (std::size_t length = 1; length < whole.size() - 2; ++length)
        EXPECT_FALSE(loadBvh(whole.substr(0, length))) << length;
}

TEST(RealClips, TravelAsFarAsTheirSourcesSay) {
    const auto library = dataFile("clips/quaternius/AnimationLibrary_Godot_Standard.gltf");
    const auto jumps = dataFile("clips/cmu/01_01.bvh");
    const auto dance = dataFile("clips/cmu/scaled_131_01.bvh");
    if (!library || !jumps || !dance) GTEST_SKIP() << kNoDataFiles;

    const std::vector<io::RootTrack> tracks = must(io::loadRootTracks(*library));
    EXPECT_EQ(tracks.size(), 46U);
    for (const io::RootTrack& track : tracks) {
        const double travel = track.animation == "Roll_RM"           ? 499.1
                              : track.animation == "Sword_Attack_RM" ? 150.1
                                                                     : 0;
        EXPECT_TRUE(isNear(played(track).first, {travel, 0, 0}, 0.06)) << track.animation;
        EXPECT_EQ(track.root, "root");
    }
    EXPECT_NEAR(must(io::loadRootTrack(*library, {.animation = "Roll_RM"})).times.back(), 1.458, 0.001);

    EXPECT_TRUE(isRefused(io::loadRootTrack(*jumps), "to 5.6444, for the CMU", ErrorCode::BadFile));
    const io::RootTrack first =
        must(io::loadRootTrack(*jumps, {.units = {.unitCm = 5.6444}, .start = 1.0 / 120}));
    EXPECT_TRUE(isNear(played(first).first, {315, 3, 0}, 0.5));
    EXPECT_NEAR(first.times.back(), 22.92, 0.01);
    const io::RootTrack second = must(io::loadRootTrack(*dance));
    EXPECT_TRUE(isNear(played(second).first, {259, 17, 0}, 0.5));
    EXPECT_NEAR(second.times.back(), 8.28, 0.01);
}

}  // namespace
}  // namespace throng::testing
