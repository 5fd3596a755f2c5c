// Compressed glTF, the choice of nodes, and UTF-16.
#include "tests/tools/exports.hpp"

#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/io/stroke_file.hpp"

namespace throng::testing {
namespace {

class ExportedLevel : public ::testing::TestWithParam<const char*> {
    void SetUp() override {
        if (cannotRead(GetParam())) GTEST_SKIP() << "this build lacks its library";
    }
};

TEST_P(ExportedLevel, IsItsPlainTwin) {
    const Mesh mesh = must(io::loadLevelMesh(exported(GetParam())));
    expectSameSurface(mesh, must(io::loadLevelMesh(exported("keep.obj"))), 0.15);
    // Blender's (x, y, z) is the world's (x, -y, z).
    const Boundsd bounds = SurfaceSums(mesh).bounds;
    EXPECT_NEAR(bounds.max.x, 1000, 0.05);
    EXPECT_NEAR(bounds.max.y, 600, 0.05);
    EXPECT_NEAR(bounds.max.z, 925, 0.05);
}

TEST_P(ExportedLevel, IsRefusedWhereverItIsCutOff) {
    const std::string whole = readFile(exported(GetParam()));
    constexpr std::size_t kFooter = 200;  // of an FBX file, which holds nothing
    for (std::size_t size = 24; size < whole.size() - kFooter; size += whole.size() / 23)
        EXPECT_TRUE(isBadFile(refusalOfLevel(GetParam(), whole.substr(0, size)), "cut off")) << size;
}

INSTANTIATE_TEST_SUITE_P(All, ExportedLevel,
                         ::testing::Values("keep.glb", "keep.fbx", "keep_z_metres.fbx", "keep_draco.glb",
                                           "keep_draco_sequential.glb", "keep_meshopt.glb",
                                           "keep_meshopt_instances.glb"));

TEST(CompressedGltf, DracosOwnBoxIsRead) {
    const auto path = dataFile("gltf/Box_Draco.glb");
    if (!path || cannotRead("keep_draco.glb")) GTEST_SKIP() << kNoDataFiles << ", or Draco is";
    const SurfaceSums box(must(io::loadLevelMesh(*path)));
    EXPECT_EQ(box.triangles, 12U);
    EXPECT_TRUE(isNear(box.bounds.size(), {100, 100, 100}, 0.1));
    EXPECT_NEAR(box.area, 60'000, 100);
}

TEST(CompressedGltf, DracoIsNotAskedForWhatItsHeaderClaims) {
    if (cannotRead("keep_draco.glb")) GTEST_SKIP() << "this build lacks Draco";
    const std::string whole = readFile(exported("keep_draco_sequential.glb"));
    const auto with = [&](std::size_t offset, std::string_view bytes) {
        return refusalOfLevel("a.glb",
                              std::string(whole).replace(whole.find("DRACO") + offset, bytes.size(), bytes));
    };
    EXPECT_TRUE(isBadFile(
        with(11, "\xff\xff\xff\x7f"),
        "meshes[0]: the Draco data is damaged: it claims 268435455 triangles, and its accessors have 31"));
    EXPECT_TRUE(isBadFile(with(12, "\xff\xff\xff\x7f"), "cannot hold 31 triangles and 268435455 vertices"));
    EXPECT_TRUE(isBadFile(with(0, "X"), "the Draco data is damaged: Not a Draco file"));
    EXPECT_TRUE(isBadFile(with(5, "\x01"), "not a mesh of version 2.2"));
    EXPECT_TRUE(
        isBadFile(refusalOfLevel("a.glb", replaced(whole, R"("POSITION": 0}}})", R"("POSITION": 7}}})")),
                  "it has no attribute 7"));
}

/// With 64 bytes of zeros.
std::string meshoptFile(std::string_view members) {
    return R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_meshopt_compression"], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "buffers": [{"byteLength": 64, "uri": "data:application/octet-stream;base64,)" +
           std::string(88, 'A') + R"("},
                    {"byteLength": 99999999999, "extensions": {"KHR_meshopt_compression": {"fallback": true}}}],
        "bufferViews": [{"buffer": 1, "byteLength": 36, "extensions": {"KHR_meshopt_compression":
            {"buffer": 0, "byteLength": 64, "byteStride": 12, "count": 3, "mode": "ATTRIBUTES", )" +
           std::string(members) + "}}}]}";
}

TEST(CompressedGltf, MeshoptIsCheckedBeforeItIsDecoded) {
    if (cannotRead("keep_meshopt.glb")) GTEST_SKIP() << "this build lacks meshoptimizer";
    // Of two members with one name, the later holds.
    for (const auto& [members, cause] : std::initializer_list<std::pair<const char*, const char*>>{
             {R"("count": 3)", "bufferViews[0]: the meshopt data is damaged: its header is unknown"},
             {R"("count": 100000000)", "64 bytes of meshopt data cannot hold 100000000 elements"},
             {R"("byteStride": 6)", "cannot have a stride of 6"},
             {R"("filter": "QUATERNION")", "cannot have a stride of 12"},
             {R"("mode": "TRIANGLES", "byteStride": 2, "count": 4)", "no multiple of 3"},
             {R"("mode": "FANS")", "meshopt has no mode 'FANS'"},
             {R"("byteOffset": 1)", "ends at byte 65 of a buffer of 64"},
             {R"("buffer": 2)", "buffers[2] is out of range"}})
        EXPECT_TRUE(isBadFile(refusalOfLevel("a.gltf", meshoptFile(members)), cause));
}

TEST(ExportedClip, AMixamoRigAtAHundredthTravelsInCentimetres) {
    for (const auto& [name, level] : {std::pair("walker.glb", "keep.glb"),
                                      {"walker.fbx", "keep.fbx"},
                                      {"walker_meshopt.glb", "keep_meshopt.glb"}}) {
        if (cannotRead(level)) continue;
        SCOPED_TRACE(name);
        const io::ClipFile file = must(io::ClipFile::open(exported(name)));
        ASSERT_EQ(file.animations().size(), 2U);
        const io::ClipImportDef def = {
            .animation = name == std::string_view("walker.fbx") ? "Walk" : file.animations()[1],
            .keepsHeight = true};
        const io::RootTrack track = must(file.track(def));
        EXPECT_EQ(track.root, "mixamorig:Hips");
        EXPECT_NEAR(track.times.back(), 1, 1e-6);
        for (std::size_t key = 0; key < track.times.size(); ++key) {
            const double t = track.times[key];
            ASSERT_TRUE(
                isNear(track.positions[key], {150 * t, -40 * t * t, 4 * std::sin(t * 3.14159265)}, 0.05))
                << t;
            ASSERT_NEAR(track.yaws[key], -90 * t, 0.05);
        }
        // The left hand is 60 cm to the side and 40 above the hips, which have turned left.
        EXPECT_TRUE(isNear(must(file.locateBone(def, "mixamorig:LeftHand", 1)), {150 - 60, -40, 40}, 0.05));
    }
}

TEST(CompressedGltf, AQuantisedSkinnedMeshTakesItsScaleFromItsSkin) {
    ScratchFolder folder;
    folder.write("a.bin", bytesOf<float>({0.5, 0, 0, 0, 0, 0.5, 0, 0, 0, 0, 0.5, 0, 0, -1, 0, 1}) +
                              bytesOf<std::uint8_t>({0, 0, 0, 0, 0, 8, 4, 0, 0}));
    const auto path = folder.write(
        "a.gltf", R"({"asset": {"version": "2.0"}, "extensionsRequired": ["KHR_mesh_quantization"],
        "nodes": [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"translation": [0, 1, 0]}],
        "skins": [{"joints": [1], "inverseBindMatrices": 1}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "byteOffset": 64, "componentType": 5121, "count": 3, "type": "VEC3"},
                      {"bufferView": 0, "componentType": 5126, "count": 1, "type": "MAT4"}],
        "bufferViews": [{"buffer": 0, "byteLength": 73}], "buffers": [{"uri": "a.bin", "byteLength": 73}]})");
    EXPECT_TRUE(isNear(SurfaceSums(must(io::loadLevelMesh(path))).bounds.max, {200, 400, 0}));
}

TEST(Nodes, AreChosenByNameInEveryFormat) {
    for (const char* name : {"keep.obj", "keep.glb", "keep.fbx", "keep_meshopt.glb"}) {
        if (cannotRead(name)) continue;
        SCOPED_TRACE(name);
        const auto load = [&](std::vector<std::string> nodes) {
            return io::loadLevelMesh(exported(name), {.nodes = std::move(nodes)});
        };
        const SurfaceSums roof(must(load({"UCX_*", "UBX_*"})));
        EXPECT_EQ(roof.triangles, 2U);
        EXPECT_TRUE(isNear(roof.center, {600, 150, 400}, 0.05));
        EXPECT_EQ(must(load({"!Banner"})).triangleCount(), 30U);
        EXPECT_EQ(must(load({"!*_C", "R*p_?", "Floor"})).triangleCount(), 20U);
        EXPECT_TRUE(
            isBadFile(load({"Flo"}).status(),
                      "the choice of nodes, 'Flo', leaves no triangles; the file names 'Banner', 'Floor'"));
        if (name == std::string_view("keep.obj")) continue;  // which has no parents
        EXPECT_EQ(must(load({"Wing", "!Banner"})).triangleCount(), 16U);
        EXPECT_EQ(must(load({"!Wing", "Ramp*"})).triangleCount(), 8U);
    }
}

TEST(Nodes, AnObjGroupLiesBelowItsObject) {
    ScratchFolder folder;
    folder.write("a.obj",
                 "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\no Great Hall\nf 1 2 3\ng rug red\nf 1 2 3\nf 1 2 "
                 "3\ng\nf 1 2 3\no Yard\nf 1 2 3\n");
    const auto sceneWith = [&](const std::string& keys) {
        return io::parseScene("[level]\n" + keys + "\n[[crowd]]\ncount = 1", folder.path() / "a.toml");
    };
    const auto count = [&](const std::string& nodes) {
        return must(io::makeLevelMesh(must(sceneWith("mesh = 'a.obj'\nnodes = " + nodes)))).triangleCount();
    };
    EXPECT_EQ(count("'Great Hall'"), 4U);
    EXPECT_EQ(count("['Great*', '!red']"), 2U);
    EXPECT_EQ(count("['!rug']"), 4U);
    EXPECT_TRUE(isBadFile(sceneWith("builtin = 'arena'\nnodes = 'a'").status(),
                          "a.toml:3: nodes applies only to a mesh"));
}

std::string inUtf16(std::u16string_view text, bool isBigEndian) {
    std::string bytes = isBigEndian ? "\xfe\xff" : "\xff\xfe";
    for (const char16_t unit : text)
        bytes.append({static_cast<char>(unit >> (isBigEndian ? 8 : 0)),
                      static_cast<char>(unit >> (isBigEndian ? 0 : 8))});
    return bytes;
}

TEST(Utf16, IsReadWhereverTextIs) {
    for (const bool isBigEndian : {false, true}) {
        ScratchFolder folder;
        const auto copy = [&](const char* name) {
            const std::string text = readFile(std::filesystem::path(THRONG_SAMPLES_DIR) / name);
            return folder.write(name, inUtf16(std::u16string(text.begin(), text.end()), isBigEndian));
        };
        EXPECT_EQ(must(io::loadLevelMesh(copy("yard.obj"))).vertices,
                  must(io::loadLevelMesh(THRONG_SAMPLES_DIR "/yard.obj")).vertices);
        EXPECT_EQ(must(io::loadRootTrack(copy("step.bvh"))).positions,
                  must(io::loadRootTrack(THRONG_SAMPLES_DIR "/step.bvh")).positions);
        EXPECT_EQ(must(io::loadRootTrack(copy("walk.gltf"))).positions,
                  must(io::loadRootTrack(THRONG_SAMPLES_DIR "/walk.gltf")).positions);
        EXPECT_TRUE(
            io::loadStrokes(folder.write("a.csv", inUtf16(u"stroke,x,y\r\n0,1,2\r\n", isBigEndian))).ok());
        const io::Scene scene = must(io::loadScene(folder.write(
            "a.toml", inUtf16(u"[level]\nbuiltin = 'arena'\n[[crowd]]\ncount = 1\nname = '\u00e9\U0001f3f0'",
                              isBigEndian))));
        EXPECT_EQ(scene.crowds[0].name, "\xc3\xa9\xf0\x9f\x8f\xb0");
        EXPECT_TRUE(isBadFile(refusalOfLevel("a.obj", inUtf16(std::u16string{0xd800, u'v'}, isBigEndian)),
                              "broken surrogate"));
    }
}

TEST(Utf16, APairIsWholeWhereverALongTextIsDivided) {
    for (std::u16string name : {u"", u"a"}) {
        std::string expected(name.begin(), name.end());
        for (int i = 0; i < 5000; ++i) {
            name += u"\U0001f3f0";
            expected += "\xf0\x9f\x8f\xb0";
        }
        ScratchFolder folder;
        const auto path =
            folder.write("a.obj", inUtf16(u"o " + name + u"\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n", false));
        EXPECT_THAT(must(io::loadLevelContents(path)).nodes, ::testing::ElementsAre(expected));
    }
}

}  // namespace
}  // namespace throng::testing
