#include <gmock/gmock.h>

#include <numbers>
#include <random>
#include <sstream>

#include "tests/support/data_files.hpp"
#include "tests/support/must.hpp"
#include "tests/tools/mesh_measures.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/level_file.hpp"

namespace throng::testing {
namespace {

using ::testing::HasSubstr;

constexpr const char* kVertices = "v 0 0 0\nv 0 0 2\nv 1 0 0\n";

Result<Mesh> load(std::string_view text, const io::ImportDef& def = {}, std::string_view name = "level.obj") {
    ScratchFolder folder;
    return io::loadLevelMesh(folder.write(name, text), def);
}

/// One face through the points, which lie in the file's XY plane.
std::string polygon(const std::vector<std::array<double, 2>>& points) {
    std::ostringstream text;
    text.precision(17);
    for (const auto& [x, y] : points) text << "v " << x << ' ' << y << " 0\n";
    text << 'f';
    for (std::size_t i = 1; i <= points.size(); ++i) text << ' ' << i;
    return text.str();
}

TEST(Obj, MapsAxesAndUnitsAndKeepsFloorsFacingUp) {
    const Mesh yUp = must(load("v 1 2 3\nv 1 2 4\nv 2 2 3\nf 1 2 3\n"));
    EXPECT_EQ(yUp.vertices[0], (Vec3d{100, 300, 200}));
    EXPECT_EQ(measure(yUp).facing, (Vec3d{0, 0, 5000}));

    const Mesh zUp = must(load("v 1 2 3\nv 2 2 3\nv 1 3 3\nf 1 2 3\n", {io::UpAxis::Z, 10}));
    EXPECT_EQ(zUp.vertices[0], (Vec3d{10, -20, 30}));
    EXPECT_EQ(measure(zUp).facing, (Vec3d{0, 0, 50}));
}

TEST(Obj, KeepsDoublePrecision) {
    const Mesh mesh = must(load("v 20000.00001 0 0\nv 0 0 2\nv 1 0 0\nf 1 2 3\n"));
    EXPECT_NEAR(mesh.vertices[0].x, 2000000.001, 1e-8);
}

TEST(Obj, ReadsEveryWayOfWritingOneTriangle) {
    const std::string vertices = kVertices;
    const Mesh plain = must(load(vertices + "f 1 2 3\n", {}, "LEVEL.OBJ"));
    for (const std::string& text : {
             vertices + "f 1 2 3",
             vertices + "f -3 -2 -1\n",
             vertices + "vt 0 0\nvn 0 1 0\nf 1/1 2//1 3/1/1\n",
             vertices + "f 1 \\\n 2\\ \r\n3 # a comment\n",
             vertices + "# from C:\\levels\\\nmtllib C:\\levels\\\nf 1 2 3\n",
             vertices + "o a\ng b \\\n Wall_2\ns off\nusemtl stone\nl 1 2\np 1\nf 1 2 3\n",
             "f 1 2 3\n" + vertices,
             "\xef\xbb\xbf" + vertices + "f 1 2 3\n",
             std::string("v 0 0 0\r\nv 0 0 2\r\n\r\nv 1 0 0\r\nf 1 2 3\r\n"),
             std::string("v 0 0 0\rv 0 0 2\rv 1 0 0\rf 1 2 3\r"),
             std::string("\tv\t0\t0.\t.0\n  v +0 0  0.2E+1 1\nv 1 0 0 0.5 0.5 0.5\nf\t1\t2\t3\t\n"),
         }) {
        SCOPED_TRACE(text);
        const Mesh mesh = must(load(text));
        EXPECT_EQ(mesh.vertices, plain.vertices);
        EXPECT_EQ(mesh.indices, plain.indices);
    }
}

TEST(Obj, CoversConcavePolygonsExactlyFromAnyCorner) {
    struct Shape {
        std::vector<std::array<double, 2>> points;
        double area;
    };
    for (auto [points, area] : {
             Shape{{{0, 0}, {2, 1}, {4, 0}, {2, 4}}, 6},
             Shape{{{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}}, 7},
             Shape{{{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}}, 3},
             // A square with a hole, joined to it by a cut.
             Shape{{{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}}, 8},
         }) {
        for (std::size_t turn = 0; turn < 2 * points.size(); ++turn) {
            std::ranges::rotate(points, points.begin() + 1);
            if (turn == points.size()) std::ranges::reverse(points);
            SCOPED_TRACE(polygon(points));
            const Mesh mesh = must(load(polygon(points), {io::UpAxis::Z, 1}));
            EXPECT_EQ(mesh.triangleCount(), points.size() - 2);
            EXPECT_EQ(measure(mesh).area, area);
            EXPECT_EQ(measure(mesh).facing.z, turn < points.size() ? area : -area);
        }
    }
}

TEST(Obj, CoversRandomStarsExactly) {
    std::mt19937 random(1);
    for (int corners = 5; corners < 100; ++corners) {
        std::vector<std::array<double, 2>> points;
        for (int i = 0; i < corners; ++i) {
            const double radius = std::uniform_real_distribution(1.0, 10.0)(random);
            const double angle = 2 * std::numbers::pi * i / corners;
            points.push_back({radius * std::cos(angle), radius * std::sin(angle)});
        }
        const MeshMeasures measures = measure(must(load(polygon(points), {io::UpAxis::Z, 1})));
        EXPECT_NEAR(measures.area, measures.facing.z, 1e-9)
            << "triangles overlap among " << corners << " corners";
    }
}

TEST(Obj, NamesTheLineAndCauseOfAFault) {
    const std::pair<const char*, const char*> faults[] = {
        {"f 1 2 4\n", "level.obj:4: vertex index 4 is out of range; the file has 3 vertices"},
        {"f 0 1 2\n", "level.obj:4: vertex index 0 is out of range"},
        {"\r\n\r\nf -4 1 2\n", "level.obj:6: vertex index -4 is out of range"},
        {"f 1 2 99999999999\n", "level.obj:4: '99999999999' is not a vertex index"},
        {"f 1 2 3.5\n", "level.obj:4: '3.5' is not a vertex index"},
        {"f 1 2 /1\n", "level.obj:4: '/1' is not a vertex index"},
        {"f 1 2\n", "level.obj:4: a face needs 3 corners and this has 2"},
        {"f 1/1/1 2/2/2 3", "level.obj:4: the last corner, '3', is incomplete; is the file cut off?"},
        {"v 1 2", "level.obj:4: a vertex needs 3 coordinates and this has 2; is the file cut off?"},
        {"v 1 \\\n2 3\nv nan 0 0\n", "level.obj:6: the vertex (nan, 0, 0) is not finite"},
        {"v 0 -inf 0\n", "level.obj:4: the vertex (0, -inf, 0) is not finite"},
        {"v 0 0 1e300\n", "level.obj:4: the vertex (0, 0, 1e+300), at 100 cm a unit, lies beyond"},
        {"v 1,5 0 0\n", "level.obj:4: '1,5' is not a number; OBJ has no commas"},
        {"V 1 0 0\n", "level.obj:4: 'V' is not an OBJ statement"},
        {"\x01\x02\n", "level.obj:4: '\\x01\\x02' is not an OBJ statement"},
        {"surf 0 1 0 1 1 2 3\n", "level.obj:4: free-form surfaces"},
        {"l 1 2 3\n", "level.obj: the file has no triangles"},
    };
    for (const auto& [ending, message] : faults) {
        const Result<Mesh> mesh = load(std::string(kVertices) + ending);
        EXPECT_EQ(mesh.status().code(), ErrorCode::BadFile) << ending;
        EXPECT_THAT(mesh.status().message(), HasSubstr(message));
    }
}

TEST(LevelFile, RefusesWhatItCannotRead) {
    EXPECT_THAT(load("").status().message(), HasSubstr("level.obj: the file is empty"));
    EXPECT_THAT(load("\xff\xfev").status().message(),
                HasSubstr("level.obj: the UTF-16 text ends in half a character"));
    EXPECT_THAT(load(kVertices, {}, "level.dae").status().message(),
                HasSubstr("must be a .obj, .gltf, .glb or .fbx"));
    EXPECT_THAT(load(kVertices, {.unitCm = 0}).status().message(), HasSubstr("the unit in cm is 0"));

    const ScratchFolder folder;
    const std::filesystem::path path = folder.path() / "level.obj";
    EXPECT_THAT(io::loadLevelMesh(path).status().message(),
                HasSubstr("level.obj: cannot open: No such file"));
    std::filesystem::create_directory(path);
    EXPECT_THAT(io::loadLevelMesh(path).status().message(), HasSubstr("level.obj: a folder, not a file"));
}

TEST(Obj, ReadsRealLevels) {
    const auto navTest = dataFile("levels/recast/nav_test.obj");
    const auto undulating = dataFile("levels/recast/undulating.obj");
    const auto godot = dataFile("levels/godot/level_mesh.obj");
    if (!navTest || !undulating || !godot) GTEST_SKIP() << kNoDataFiles;

    EXPECT_EQ(must(io::loadLevelMesh(*navTest)).triangleCount(), 1612U);
    EXPECT_EQ(must(io::loadLevelMesh(*godot)).triangleCount(), 138U);
    const Mesh farAway = must(io::loadLevelMesh(*undulating));
    EXPECT_EQ(farAway.triangleCount(), 5202U);
    EXPECT_LT(distance(measure(farAway).bounds.min, {5e5, 5e5, 0}), 1000);
    EXPECT_GT(measure(farAway).facing.z, 0);
}

}  // namespace
}  // namespace throng::testing
