#include <gmock/gmock.h>

#include <limits>

#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "tests/tools/mesh_measures.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/level_file.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

/// A floor of 1 x 2 units. Accessor 0 holds its corners in the order of a strip, 1 a list and 2 a fan.
struct Floor {
    std::string json = R"({
        "asset": {"version": "2.0"},
        "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR"},
            {"bufferView": 1, "byteOffset": 12, "componentType": 5121, "count": 4, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 16}],
        "buffers": [{"uri": "floor%20a+b.bin", "byteLength": 64}]})";
    std::string buffer = bytesOf<float>({0, 0, 0, 0, 0, 2, 1, 0, 0, 1, 0, 2}) +
                         bytesOf<std::uint16_t>({0, 1, 2, 2, 1, 3}) + bytesOf<std::uint8_t>({0, 1, 3, 2});

    [[nodiscard]] Floor with(std::string_view from, std::string_view to) const {
        return {replaced(json, from, to), buffer};
    }
    [[nodiscard]] Floor withNodes(std::string_view nodes) const { return with(R"({"mesh": 0})", nodes); }
    [[nodiscard]] Floor withTopLevel(const std::string& members) const {
        return with("{", "{" + members + ",");
    }

    [[nodiscard]] std::string glb() const {
        std::string text = replaced(json, R"("uri": "floor%20a+b.bin", )", "");
        text.append(-text.size() % 4, ' ');
        const auto word = [](std::size_t value) { return bytesOf({static_cast<std::uint32_t>(value)}); };
        const std::string chunks =
            word(text.size()) + "JSON" + text + word(buffer.size()) + "BIN" + '\0' + buffer;
        return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
    }

    [[nodiscard]] Result<Mesh> load() const {
        ScratchFolder folder;
        folder.write("floor a+b.bin", buffer);
        return io::loadLevelMesh(folder.write("floor.gltf", json), {.unitCm = 1});
    }
};

void expectFloor(const Floor& floor, const Boundsd& bounds = {{0, 0, 0}, {1, 2, 0}}, double area = 2) {
    SCOPED_TRACE(floor.json);
    const MeshMeasures measures = measure(must(floor.load()));
    EXPECT_LT(distance(measures.bounds.min, bounds.min), 1e-9);
    EXPECT_LT(distance(measures.bounds.max, bounds.max), 1e-9);
    EXPECT_NEAR(measures.area, area, 1e-9);
    EXPECT_NEAR(measures.facing.z, area, 1e-9);
}

TEST(Gltf, ReadsListsStripsAndFansFacingUp) {
    expectFloor({});
    expectFloor(Floor().with(R"("indices": 1)", R"("mode": 5)"));
    expectFloor(Floor().with(R"("indices": 1)", R"("indices": 2.0, "mode": 6)"));
}

TEST(Gltf, ComposesTheNodeHierarchy) {
    // Scaled to 3 x 2, moved to x = 10, given a quarter turn about Y (+X to -Z) and raised by 5.
    expectFloor(
        Floor().withNodes(R"({"children": [1], "translation": [0, 5, 0], "rotation": [0, 0.7071, 0, 0.7071]},
                                     {"mesh": 0, "matrix": [3,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]})"),
        {{0, -13, 5}, {2, -10, 5}}, 6);
}

TEST(Gltf, KeepsMirroredFloorsFacingUp) {
    expectFloor(Floor().withNodes(R"({"mesh": 0, "scale": [-1, 1, 1]})"), {{-1, 0, 0}, {0, 2, 0}});
    expectFloor(
        Floor().withNodes(R"({"children": [1], "scale": [1, 1, -1]}, {"mesh": 0, "scale": [-1, 1, 1]})"),
        {{-1, -2, 0}, {0, 0, 0}});
}

TEST(Gltf, IgnoresTheTransformsOverASkinnedMesh) {
    const Floor skinned = Floor()
                              .withNodes(R"({"children": [1], "scale": [3, 3, 3]},
        {"mesh": 0, "skin": 0, "translation": [0, 5, 0], "children": [2]}, {})")
                              .withTopLevel(R"("skins": [{"joints": [2]}])");
    expectFloor(skinned);
    expectFloor(skinned.with("[2]}, {}", R"([2]}, {"mesh": 0})"), {{0, 0, 0}, {3, 6, 15}}, 20);
}

TEST(Gltf, KeepsOnlyTheVerticesThatAPrimitiveUses) {
    const Mesh mesh = must(
        Floor()
            .with(R"("count": 6)", R"("count": 3)")
            .with(R"("primitives": [)", R"("primitives": [{"attributes": {"POSITION": 0}, "indices": 1}, )")
            .load());
    EXPECT_EQ(mesh.triangleCount(), 2U);
    EXPECT_EQ(mesh.vertices.size(), 6U);
}

TEST(Gltf, TakesTheDefaultSceneOrElseEveryRoot) {
    const Floor two = Floor().withNodes(R"({"mesh": 0}, {"mesh": 0, "translation": [0, 7, 0]})");
    expectFloor(two.with(R"(0, "scenes": [)", R"(0, "scenes": [{"nodes": [1]}, )"), {{0, 0, 7}, {1, 2, 7}});
    expectFloor(two.with(R"("scene": 0, "scenes": [{"nodes": [0]}],)", ""), {{0, 0, 0}, {1, 2, 7}}, 4);
}

TEST(Gltf, PlacesEveryInstance) {
    expectFloor(
        Floor().withNodes(
            R"({"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}})"),
        {{0, 0, 0}, {2, 4, 0}}, 8);
}

TEST(Gltf, ReadsQuantisedInterleavedPositions) {
    Floor floor = Floor()
                      .with("5126", R"(5122, "normalized": true, "byteOffset": 4)")
                      .with("48}", R"(48, "byteStride": 12})");
    floor.buffer.replace(0, 48, bytesOf<std::int16_t>({9, 9, -32768, 0, 0, 9, 9, 9, -32767, 0, 32767, 9,
                                                       9, 9, 32767,  0, 0, 9, 9, 9, 32767,  0, 32767, 9}));
    expectFloor(floor, {{-1, 0, 0}, {1, 1, 0}});
}

Floor sparseFloor() {
    return Floor().with(R"("bufferView": 0, )",
                        R"("sparse": {"count": 3, "values": {"bufferView": 0, "byteOffset": 12},
        "indices": {"bufferView": 1, "byteOffset": 13, "componentType": 5121}}, )");
}

TEST(Gltf, ReadsASparseAccessorOverZeros) {
    Floor floor = sparseFloor();
    floor.buffer.replace(61, 3, bytesOf<std::uint8_t>({1, 2, 3}));
    expectFloor(floor);
}

TEST(Gltf, IgnoresWhatCollisionDoesNotUse) {
    expectFloor(Floor().withTopLevel(R"("images": [{"uri": "gone.png"}, {"bufferView": 9}], "materials": [7],
        "extensionsRequired": ["KHR_texture_basisu", "KHR_materials_unlit", "KHR_animation_pointer", "KHR_mesh_quantization"],
        "extensionsUsed": ["KHR_draco_mesh_compression"])"));
    expectFloor(
        Floor().with(R"("primitives": [)", R"("primitives": [{"attributes": {"POSITION": 0}, "mode": 1}, )"));
    expectFloor({"\xef\xbb\xbf" + Floor().json, Floor().buffer + "padding"});
}

TEST(Gltf, NamesTheCauseOfAFault) {
    const Floor floor;
    const std::string nan = bytesOf({std::numeric_limits<float>::quiet_NaN()});
    const std::pair<Floor, const char*> faults[] = {
        {floor.withTopLevel(R"("extensionsRequired": ["CESIUM_RTC"])"), "needs the extension 'CESIUM_RTC'"},
        {floor.withTopLevel(R"("extensionsRequired": ["KHR_node_visibility"])"), "'KHR_node_visibility'"},
        {floor.with("2.0", "1.0"), "glTF version '1.0'"},
        {{"[1, 2]"}, "asset.version is missing"},
        {{floor.json.substr(0, 100)}, "line 4"},
        {{floor.json.substr(0, 100)}, "is the file cut off?"},
        {{"version https://git-lfs"}, "Git LFS pointer"},
        {floor.with(R"("scene": 0)", R"("scene": 3)"), "scenes[3] is out of range"},
        {floor.withNodes(R"({"mesh": 1})"), "nodes[0]: meshes[1] is out of range"},
        {floor.withNodes(R"({"mesh": -2})"), "nodes[0].mesh is '-2'; it must be a whole number"},
        {floor.withNodes(R"({"children": [4]})"), "nodes[4] is out of range"},
        {floor.withNodes(R"({"children": [1]}, {"children": [0]})"), "nodes[0] is part of a cycle"},
        {floor.withNodes(R"({"translation": [1, "2", 3]})"),
         "nodes[0].translation[1] is '\"2\"'; it must be a number"},
        {floor.withNodes(R"({"scale": [1, 2]})"), "its scale has 2 numbers"},
        {floor.withNodes(R"({"rotation": [0, 0, 0, 0]})"), "not a unit quaternion"},
        {floor.with(R"("attributes": {"POSITION": 0}, )", ""), "'attributes' property is missing"},
        {floor.with(R"("POSITION": 0)", R"("POSITION": 3)"), "accessors[3] is out of range"},
        {floor.with(R"("POSITION": 0)", R"("POSITION": 1)"), "accessors[1]: its type must be VEC3"},
        {floor.with(R"("indices": 1)", R"("indices": 2)"), "4 corners, which is no multiple of 3"},
        {floor.with(R"("indices": 1)", R"("mode": 7)"), "no primitive mode 7"},
        {floor.with("5123", "5122"), "indices must be unsigned integers"},
        {floor.with(R"("count": 4)", R"("count": 3)"),
         "vertex index 3 is out of range; there are 3 vertices"},
        {floor.with(R"("count": 4)", R"("count": 5)"),
         "its 5 elements end at byte 60 of bufferViews[0], which has 48"},
        {floor.with(R"("bufferView": 0)", R"("bufferView": 2)"), "bufferViews[2] is out of range"},
        {floor.with(R"("buffer": 0)", R"("buffer": 1)"), "buffers[1] is out of range"},
        {floor.with("48}", R"(48, "byteStride": 8})"), "overlap at a stride of 8"},
        {floor.with("16}", "17}"), "bufferViews[1] ends at byte 65 of a buffer of 64"},
        {floor.with("floor%20", "gone"), "gonea+b.bin: cannot open"},
        {floor.with("floor%20a+b.bin", "data:nonsense"), "cannot decode"},
        {{floor.json, floor.buffer.substr(0, 60)}, "is cut off: it has 60 of 64 bytes"},
        {{floor.json, nan + floor.buffer.substr(4)}, "is not finite"},
        {{sparseFloor().json, floor.buffer.substr(0, 63) + '\4'}, "sparse index 4 is out of range"},
    };
    for (const auto& [faulty, cause] : faults) {
        const Result<Mesh> mesh = faulty.load();
        EXPECT_THAT(mesh.status().message(), HasSubstr("floor.gltf: "));
        EXPECT_THAT(mesh.status().message(), HasSubstr(cause));
    }
}

TEST(Glb, IsReadWholeAndRefusedWhenCutAnywhere) {
    ScratchFolder folder;
    const std::string glb = Floor().glb();
    EXPECT_EQ(measure(must(io::loadLevelMesh(folder.write("floor.GLB", glb)))).facing, (Vec3d{0, 0, 2e4}));
    for (std::size_t size = 4; size < glb.size(); size += 7) {
        const Result<Mesh> mesh = io::loadLevelMesh(folder.write("cut.glb", glb.substr(0, size)));
        ASSERT_THAT(mesh.status().message(), HasSubstr("cut.glb: the file is cut off")) << size;
    }
}

TEST(Glb, WithAnyByteDamagedIsRefusedOrGivesAValidMesh) {
    ScratchFolder folder;
    const std::string glb = Floor().glb();
    for (std::size_t at = 0; at < glb.size(); ++at) {
        std::string damaged = glb;
        damaged[at] = '9';
        const Result<Mesh> mesh = io::loadLevelMesh(folder.write("damaged.glb", damaged));
        if (mesh) {
            ASSERT_TRUE(std::isfinite(measure(*mesh).area)) << at;
        } else {
            ASSERT_THAT(mesh.status().message(), HasSubstr("damaged.glb: ")) << at;
        }
    }
}

TEST(Gltf, ReadsRealFiles) {
    struct Sample {
        const char* name;
        std::size_t triangles;
        std::optional<Vec3d> max;
    };
    const Sample samples[] = {
        {"gltf/SimpleSparseAccessor.gltf", 12, Vec3d{600, 0, 400}},
        {"gltf/Box With Spaces.gltf", 12, Vec3d{100, 100, 100}},
        {"gltf/OrientationTest.glb", 524, Vec3d{533.1, 533.1, 533.1}},
        {"gltf/Mesh_PrimitiveMode_04.gltf", 2},
        {"gltf/Mesh_PrimitiveMode_12.gltf", 2},
        {"gltf/Buffer_Interleaved_03.gltf", 2},
        {"levels/zdm2/zdm2.glb", 58772},
    };
    for (const auto& [name, triangles, max] : samples) {
        SCOPED_TRACE(name);
        const auto path = dataFile(name);
        if (!path) GTEST_SKIP() << kNoDataFiles;
        const Mesh mesh = must(io::loadLevelMesh(*path));
        const MeshMeasures measures = measure(mesh);
        EXPECT_EQ(mesh.triangleCount(), triangles);
        EXPECT_EQ(measures.slivers, path->stem() == "zdm2" ? 1134U : 0U);
        EXPECT_LT(distance(measures.bounds.max, max.value_or(measures.bounds.max)), 0.1);
        EXPECT_GE(measures.volume, 0);
    }
}

}  // namespace
}  // namespace throng::testing
