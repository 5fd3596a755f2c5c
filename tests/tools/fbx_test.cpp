// FBX files. exports_test.cpp compares Blender's with their twins.
#include <numbers>

#include "tests/tools/exports.hpp"

namespace throng::testing {
namespace {

class Fbx : public ::testing::Test {
protected:
    static constexpr const char* kPivots = THRONG_SAMPLES_DIR "/pivots.fbx";

    static Status refusalWith(std::string_view from, std::string_view to) {
        return refusalOfLevel("a.fbx", replaced(readFile(kPivots), from, to));
    }
};

/// About each of the axes in this order, by the right hand.
Vec3d turnedInOrder(Vec3d v, Vec3d degrees, std::array<int, 3> order = {0, 1, 2}) {
    for (const int axis : order) {
        const double angle = degrees[axis] * std::numbers::pi / 180, a = v[(axis + 1) % 3],
                     b = v[(axis + 2) % 3];
        v[(axis + 1) % 3] = a * std::cos(angle) - b * std::sin(angle);
        v[(axis + 2) % 3] = a * std::sin(angle) + b * std::cos(angle);
    }
    return v;
}

Vec3d scaledBy(Vec3d v, Vec3d by) { return {v.x * by.x, v.y * by.y, v.z * by.z}; }

/// The FBX SDK's T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1 for the door, then inches with Z up.
Vec3d underDoor(Vec3d v) {
    const Vec3d rotationPivot = {4, -5, 6}, scalingPivot = {10, 11, -12};
    v = scaledBy(v - scalingPivot, {1.5, 2, 3}) + scalingPivot + Vec3d{-7, 8, 9};
    v = turnedInOrder(v - rotationPivot, {-15, 25, -35}, {2, 1, 0});
    v = turnedInOrder(turnedInOrder(v, {40, 50, 60}, {2, 0, 1}), {10, 20, 30});
    return scaledBy(v + rotationPivot + Vec3d{1, 2, 3} + Vec3d{100, 200, 300}, {2.54, -2.54, 2.54});
}

TEST_F(Fbx, PivotsApplyAndAGeometricTransformIsNotInherited) {
    const Mesh door = must(io::loadLevelMesh(kPivots, {.nodes = {"!Handle"}})),
               handle = must(io::loadLevelMesh(kPivots, {.nodes = {"Handle"}}));
    const Vec3d corners[] = {{1, 2, 3}, {40, 5, 6}, {7, 80, 9}};
    ASSERT_EQ(door.vertices.size(), 3U);
    for (const Vec3d corner : corners) {
        const auto isAmong = [](const Mesh& mesh, Vec3d point) {
            return std::ranges::any_of(mesh.vertices,
                                       [&](Vec3d vertex) { return length(vertex - point) < 0.01; });
        };
        EXPECT_TRUE(isAmong(
            door, underDoor(turnedInOrder(scaledBy(corner, {2, 1, 0.5}), {5, 50, 0}) + Vec3d{3, 1, 2})));
        EXPECT_TRUE(isAmong(handle, underDoor(corner + Vec3d{9, 8, 7})));
    }
}

TEST_F(Fbx, ANamedUnitOrAxisOverridesTheFiles) {
    const Vec3d own = must(io::loadLevelMesh(kPivots)).vertices[0];
    EXPECT_TRUE(
        isNear(must(io::loadLevelMesh(kPivots, io::ImportDef::of({}, 100))).vertices[0], own * (100 / 2.54)));
    EXPECT_TRUE(isNear(must(io::loadLevelMesh(kPivots, {.up = io::UpAxis::Z})).vertices[0], own));
    EXPECT_TRUE(isNear(must(io::loadLevelMesh(kPivots, io::ImportDef::of(io::UpAxis::Y, {}))).vertices[0],
                       {own.x, own.z, -own.y}));
}

TEST_F(Fbx, HipsWithAPreRotationAreProjectedAndTurnTheLongWay) {
    const io::RootTrack track = must(io::loadRootTrack(kPivots));
    EXPECT_EQ(track.animation, "mixamo.com");
    EXPECT_EQ(track.root, "mixamorig:Hips");
    EXPECT_NEAR(track.times.back(), 2, 1e-6);
    for (std::size_t key = 0; key < track.times.size(); ++key) {
        ASSERT_TRUE(isNear(track.positions[key], {127 * track.times[key], 0, 0}));
        ASSERT_NEAR(track.yaws[key], -135 * track.times[key], 0.01);
    }
    EXPECT_TRUE(
        isNear(must(io::loadRootTrack(kPivots, {.keepsHeight = true})).positions.back(), {254, 0, 25.4}));
    // The head is 25 inches above the hips and 10 ahead, and three quarters of a turn to the left face right.
    EXPECT_TRUE(isNear(must(io::locateBone(kPivots, {}, "mixamorig:Head", 2)), {254, 25.4, 75 * 2.54}));
}

TEST_F(Fbx, KeysTakeThePlaceOfThePoseAtRestUnderAnyPivots) {
    const std::string pre = R"(P: "PreRotation", "Vector3D", "Vector", "",90,0,0)";
    for (const Vec3d pivot : {Vec3d(), Vec3d{3, 0, 0}}) {
        const std::string more = R"(P: "PostRotation", "Vector3D", "Vector", "",20,30,40
            P: "RotationPivot", "Vector3D", "Vector", "",)" +
                                 std::to_string(pivot.x) + ",0,0\n";
        ScratchFolder folder;
        const auto path = folder.write("a.fbx", replaced(readFile(kPivots), pre, more + pre));
        const auto under = [&](Vec3d v, double time) {
            v = turnedInOrder(turnedInOrder(v - pivot, {-20, -30, -40}, {2, 1, 0}), {0, 135 * time, 0});
            v = turnedInOrder(v, {90, 0, 0}) + pivot + Vec3d{0, -50 * time, 40 + 5 * time};
            return Vec3d{-v.y, -v.x, v.z} * 2.54;
        };
        for (const double time : {0.0, 0.5, 2.0})
            EXPECT_TRUE(isNear(must(io::locateBone(path, {.keepsHeight = true}, "mixamorig:Head", time)),
                               under({0, 25, 10}, time) - under({}, 0)))
                << pivot.x << " " << time;
    }
}

TEST_F(Fbx, NamesTheCauseOfAFaultInATake) {
    const auto with = [](std::string_view from, std::string_view to) {
        return io::loadRootTrack(ScratchFolder().write("a.fbx", replaced(readFile(kPivots), from, to)))
            .status();
    };
    EXPECT_TRUE(isBadFile(with("0,270", "0,nan"), "the curve 36: its key 1 is not finite"));
    EXPECT_TRUE(isBadFile(with("0,270", "0"), "'KeyValueFloat' has 1 numbers, and claims 2"));
    EXPECT_TRUE(
        isBadFile(with("46186158000,138558474000", "9,8"), "the curve 34: its key 1 is earlier than key 0"));
    EXPECT_TRUE(isBadFile(with(R"("",46186158000)", R"("",-9e18)"), "the limit is 36000"));
    EXPECT_TRUE(isBadFile(with("0,25,10", "0,25"),
                          "the node 'mixamorig:Head': the property 'Lcl Translation' lacks a number"));
}

TEST_F(Fbx, RealFilesMatchTheirFacts) {
    const auto stairs = dataFile("levels/kaykit/stairs_walled.fbx"),
               twin = dataFile("levels/kaykit/stairs_walled.obj"), clip = dataFile("clips/cmu/91_51.fbx");
    if (!stairs || !twin || !clip) GTEST_SKIP() << kNoDataFiles;
    expectSameSurface(must(io::loadLevelMesh(*stairs)), must(io::loadLevelMesh(*twin)), 0.02);
    EXPECT_NEAR(length(widened(must(io::loadRootTrack(*clip)).positions.back())), 12900, 50);
}

TEST_F(Fbx, NamesTheCauseOfAFaultInText) {
    const std::string nested = [] {
        std::string text;
        for (int depth = 0; depth < 100'000; ++depth) text += "A: {";
        return text;
    }();
    EXPECT_TRUE(
        isBadFile(refusalWith("*9", "*4000000000"),
                  "line 22: the rest of the file cannot hold the '4000000000' numbers of 'Vertices'"));
    EXPECT_TRUE(isBadFile(refusalWith("Version: 232", nested), "nested deeper than the limit of 32"));
    EXPECT_TRUE(isBadFile(refusalWith("22,0", "20,21"), "the nodes form a cycle"));
    EXPECT_TRUE(isBadFile(refusalWith("22,0", "21,22"), "the node 'Handle' has two parents"));
    EXPECT_TRUE(isBadFile(refusalWith("0,1,-3", "0,1,-4"),
                          "the node 'Door': its mesh has 3 vertices, and a face names vertex 3"));
    EXPECT_TRUE(isBadFile(refusalWith("0,1,-3", "0,1.5,-3"), "a face names vertex 1.5"));
    EXPECT_TRUE(isBadFile(refusalWith("0,1,-3", "0,1,2"), "the last face of its mesh has no end"));
    EXPECT_TRUE(isBadFile(refusalWith("2.54", "-1"), "its unit is -1 cm"));
    EXPECT_TRUE(isBadFile(refusalWith(R"("Integer", "",2)", R"("Integer", "",0)"), "its UpAxis is 0"));
    EXPECT_TRUE(isBadFile(refusalOfLevel("a.fbx", readFile(kPivots).substr(0, 900)), "is the file cut off?"));
    EXPECT_TRUE(isBadFile(refusalOfLevel("a.fbx", "version https://git-lfs"),
                          "not an FBX file; it starts with 'version https://git-lfs'"));
}

TEST_F(Fbx, NoMemoryIsTakenForWhatAnArrayClaims) {
    const std::string whole = readFile(exported("keep.fbx"));
    const auto with = [&](std::size_t at, std::uint32_t word) {
        return refusalOfLevel("a.fbx", std::string(whole).replace(at, 4, bytesOf({word})));
    };
    // The first array is stored as it is, and the second is deflated.
    const std::size_t plain = whole.find("PolygonVertexIndexi") + 19, packed = whole.find("Verticesd") + 9;
    EXPECT_TRUE(isBadFile(with(plain, 1 << 27),
                          "'PolygonVertexIndex' does not hold the 134217728 numbers that it claims"));
    EXPECT_TRUE(isBadFile(with(packed, 1 << 27), "'Vertices' does not hold the 134217728 numbers"));
    EXPECT_TRUE(isBadFile(with(packed + 16, 0), "'Vertices' does not hold"));
    EXPECT_TRUE(isBadFile(with(19, 0x201a2020), "the header has lost its zero bytes"));
    EXPECT_TRUE(isBadFile(with(23, 6100), "this is FBX version 6100; export it as FBX 2011"));
    EXPECT_TRUE(with(whole.find("Normalsd") + 8, 1 << 27).ok()) << "a fault in what is not read does no harm";
}

}  // namespace
}  // namespace throng::testing
