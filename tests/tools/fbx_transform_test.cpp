// The transforms and curves of FBX, in files that are small enough to work out by hand.
#include <bit>
#include <sstream>

#include "tests/tools/exports.hpp"

namespace throng::testing {
namespace {

/// An ASCII file in centimetres with Y up. A level's (x, y, z) is the world's (x, z, y), and a clip's (z, -x,
/// y).
class FbxText {
public:
    static constexpr int kTake = 1, kBaseLayer = 2, kTriangle = 3;
    static constexpr std::string_view kLinear = "4", kStep = "2", kStepToNext = "258", kGiven = "1032",
                                      kWeighted = "50332680", kAutomatic = "8456", kNoOvershoot = "24840";

    struct Style {
        std::string_view flags = kLinear;
        float slopes[2] = {};
        int weights = 0;
    };

    explicit FbxText(double ticksPerSecond = 46186158000) : ticksPerSecond_(ticksPerSecond) {
        objects_ << R"(Geometry: 3, "Geometry::", "Mesh" { Vertices: *9 { a: 1,0,0,0,1,0,0,0,1 }
                       PolygonVertexIndex: *3 { a: 0,1,-3 } }
                       AnimationLayer: 2, "AnimLayer::", "" {
                       })"
                 << "\n";
        connect(kBaseLayer, kTake);
    }

    using Properties = std::vector<std::pair<std::string, std::string>>;

    int add(std::string_view kind, std::string_view name, int parent, const Properties& properties = {}) {
        objects_ << kind << ": " << ++lastId_ << ", \"" << kind << "::" << name << "\", \"Null\" {\n"
                 << listOf(properties) << "}\n";
        connect(lastId_, parent);
        return lastId_;
    }

    void connect(int child, int parent, std::string_view property = "") {
        connections_ << (property.empty() ? "C: \"OO\"," : "C: \"OP\",") << child << "," << parent;
        if (!property.empty()) connections_ << ", \"" << property << "\"";
        connections_ << "\n";
    }

    int channel(int node, std::string_view property, const Properties& constants = {},
                int layer = kBaseLayer) {
        const int added = add("AnimationCurveNode", "", layer, constants);
        connect(added, node, property);
        return added;
    }

    /// Keys are seconds and values.
    void curve(int channel, char axis, const std::vector<std::pair<double, double>>& keys,
               const Style& style) {
        std::string times, values;
        for (const auto& [time, value] : keys) {
            times += (times.empty() ? "" : ",") + ticksOf(time);
            values += (values.empty() ? "" : ",") + std::to_string(value);
        }
        objects_ << "AnimationCurve: " << ++lastId_ << ", \"AnimCurve::\", \"\" {\nKeyTime: *" << keys.size()
                 << " { a: " << times << " }\nKeyValueFloat: *" << keys.size() << " { a: " << values
                 << " }\nKeyAttrFlags: *1 { a: " << style.flags
                 << " }\nKeyAttrDataFloat: *4 { a: " << std::bit_cast<int>(style.slopes[0]) << ","
                 << std::bit_cast<int>(style.slopes[1]) << "," << style.weights
                 << ",0 }\nKeyAttrRefCount: *1 { a: " << keys.size() << " }\n}\n";
        connect(lastId_, channel, std::string("d|") + axis);
    }

    void curve(int channel, char axis, const std::vector<std::pair<double, double>>& keys) {
        curve(channel, axis, keys, Style());
    }

    [[nodiscard]] std::string text(double start = 0, double stop = 1) const {
        return "FBXHeaderExtension: {\nFBXHeaderVersion: 1004\nFBXVersion: 7700\nOtherFlags: "
               "{\nTCDefinition: " +
               std::string(ticksPerSecond_ == 141120000 ? "0" : "127") + "\n}\n}\nGlobalSettings: {\n" +
               listOf({{"UnitScaleFactor", "1"}}) +
               "}\nObjects: {\nAnimationStack: 1, \"AnimStack::Walk\", \"\" {\n" +
               listOf({{"LocalStart", ticksOf(start)}, {"LocalStop", ticksOf(stop)}}) + "}\n" +
               objects_.str() + "}\nConnections: {\n" + connections_.str() + "}\n";
    }

    [[nodiscard]] io::ClipFile clips(double start = 0, double stop = 1) const {
        return must(io::ClipFile::open(ScratchFolder().write("a.fbx", text(start, stop))));
    }

    /// Where the triangle's corner at +X of its mesh is, in the file's axes.
    [[nodiscard]] Vec3d corner() const {
        const Vec3d first = must(io::loadLevelMesh(ScratchFolder().write("a.fbx", text()))).vertices[0];
        return {first.x, first.z, first.y};
    }

private:
    [[nodiscard]] std::string ticksOf(double seconds) const {
        return std::to_string(std::llround(seconds * ticksPerSecond_));
    }

    static std::string listOf(const Properties& properties) {
        std::string list = "Version: 232\nProperties70: {\n";
        for (const auto& [name, value] : properties) {
            const char* const type = value.find(',') != std::string::npos            ? "Vector3D"
                                     : name.starts_with("Local")                     ? "KTime"
                                     : name.find_first_of("|F") != std::string::npos ? "double"
                                                                                     : "enum";
            list.append("P: \"")
                .append(name)
                .append("\", \"")
                .append(type)
                .append(R"(", "", "",)")
                .append(value)
                .append("\n");
        }
        return list + "}\n";
    }

    double ticksPerSecond_;
    std::ostringstream objects_, connections_;
    int lastId_ = kTriangle;
};

/// How far forward a root is at each time, whose Z follows this curve.
std::vector<float> forwardAt(const std::vector<double>& times,
                             const std::vector<std::pair<double, double>>& keys,
                             const FbxText::Style& style) {
    FbxText file;
    file.curve(file.channel(file.add("Model", "root", 0), "Lcl Translation"), 'Z', keys, style);
    const io::ClipFile clips = file.clips(0, keys.back().first);
    std::vector<float> places;
    places.reserve(times.size());
    for (const double time : times) places.push_back(must(clips.locateBone({}, "root", time)).x);
    return places;
}

auto areNear(const std::vector<float>& expected) {
    return ::testing::Pointwise(::testing::FloatNear(1e-3F), expected);
}

TEST(FbxLevel, AParentsScaleIsInheritedAsTheChildSays) {
    // The child is 10 along its parent's X, and its own X is the parent's Y.
    for (const auto& [type, expected] :
         {std::pair("0", Vec3d{20, 2, 0}), {"1", {20, 3, 0}}, {"2", {20, 1, 0}}}) {
        FbxText file;
        const int parent = file.add("Model", "Parent", 0, {{"Lcl Scaling", "2,3,4"}});
        file.connect(
            FbxText::kTriangle,
            file.add("Model", "Child", parent,
                     {{"InheritType", type}, {"Lcl Translation", "10,0,0"}, {"Lcl Rotation", "0,0,90"}}));
        EXPECT_TRUE(isNear(file.corner(), expected)) << type;
    }
}

TEST(FbxLevel, TheOrderOfRotationIsOnlyForTheNodesOwnAndOnlyIfActive) {
    const auto cornerWith = [](const char* active, const char* property) {
        FbxText file;
        file.connect(FbxText::kTriangle,
                     file.add("Model", "A", 0,
                              {{"RotationActive", active}, {"RotationOrder", "5"}, {property, "90,0,90"}}));
        return file.corner();
    };
    // +X goes to +Y if the turn about X comes first, and to +Z if it comes last.
    EXPECT_TRUE(isNear(cornerWith("1", "Lcl Rotation"), {0, 0, 1}));
    EXPECT_TRUE(isNear(cornerWith("1", "GeometricRotation"), {0, 1, 0}));
    EXPECT_TRUE(isNear(cornerWith("1", "PreRotation"), {0, 1, 0}));
    EXPECT_TRUE(isNear(cornerWith("0", "Lcl Rotation"), {0, 1, 0}));
    EXPECT_TRUE(isNear(cornerWith("0", "PreRotation"), {1, 0, 0}));
}

TEST(FbxClip, AnAxisWithNoCurveKeepsItsValueUnderAPivot) {
    FbxText file;
    const int root = file.add("Model", "root", 0);
    const int arm = file.add("Model", "Arm", root,
                             {{"RotationPivot", "0,0,5"},
                              {"Lcl Translation", "7,8,0"},
                              {"Lcl Rotation", "0,0,90"},
                              {"Lcl Scaling", "2,1,1"}});
    file.add("Model", "Hand", arm, {{"Lcl Translation", "10,0,0"}});
    file.curve(file.channel(arm, "Lcl Translation"), 'Z', {{0, 0}, {1, 100}});
    file.curve(file.channel(arm, "Lcl Rotation"), 'X', {{0, 0}, {1, 90}});
    file.curve(file.channel(arm, "Lcl Scaling"), 'Y', {{0, 1}, {1, 3}});
    // From the pivot, the hand is at (20, 0, -5), then (20, 5, 0) about X, and then (-5, 20, 0) about Z.
    EXPECT_TRUE(
        isNear(must(file.clips().locateBone({.root = "root"}, "Hand", 1)), {100 + 5, -(7 - 5), 8 + 20}));
}

TEST(FbxClip, ATakesOwnConstantComesBeforeThePoseAtRest) {
    FbxText file;
    const int bone = file.add("Model", "Bone", file.add("Model", "root", 0), {{"Lcl Translation", "7,8,0"}});
    file.curve(file.channel(bone, "Lcl Translation", {{"d|Y", "50"}}), 'Z', {{0, 0}, {1, 100}});
    EXPECT_TRUE(isNear(must(file.clips().locateBone({.root = "root"}, "Bone", 1)), {100, -7, 50}));
}

TEST(FbxClip, AGeometricTransformDoesNotMoveTheRoot) {
    FbxText file;
    const int root = file.add("Model", "Box", 0, {{"GeometricTranslation", "0,0,30"}});
    file.curve(file.channel(root, "Lcl Rotation"), 'Y', {{0, 0}, {1, 90}});
    const io::RootTrack track = must(file.clips().track());
    EXPECT_TRUE(isNear(track.positions.back(), {0, 0, 0}));
    EXPECT_NEAR(track.yaws.back(), -90, 1e-3);
}

TEST(FbxClip, CurvesBetweenSparseKeysAreFollowed) {
    const std::vector<std::pair<double, double>> two = {{0, 0}, {2, 80}}, three = {{0, 0}, {1, 10}, {2, 90}};
    EXPECT_THAT(forwardAt({0.5, 1.9, 2}, two, {FbxText::kStep}), areNear({0, 0, 80}));
    EXPECT_THAT(forwardAt({0.5, 1.5}, three, {FbxText::kStepToNext}), areNear({10, 90}));
    // Halfway, Hermite's curve is the mean of its ends, and an eighth of the time by the difference in slope.
    EXPECT_THAT(forwardAt({1}, two, {FbxText::kGiven, {100, -20}}), areNear({40 + 30}));
    EXPECT_THAT(forwardAt({0.5, 1.5}, three, {FbxText::kAutomatic}),
                areNear({5 + (10 - 45) / 8.0, 50 + (45 - 80) / 8.0}));
    EXPECT_THAT(forwardAt({0.5, 1.5}, three, {FbxText::kNoOvershoot}),
                areNear({5 - 30 / 8.0, 50 + 30 / 8.0}));
    // With weights of 1 and 1/9, the middle of the Bezier curve is 5/6 of the way through the time.
    EXPECT_THAT(forwardAt({2 * 5 / 6.0}, two, {FbxText::kWeighted, {0, 0}, 9999 | 1111 << 16}),
                areNear({40}));
}

TEST(FbxClip, AStepIsAJumpInTheTrack) {
    FbxText file;
    file.curve(file.channel(file.add("Model", "root", 0), "Lcl Translation"), 'Z',
               {{0.1, 0}, {0.7, 60}, {1.3, 60}}, {FbxText::kStep});
    const io::RootTrack track = must(file.clips(0.1, 1.3).track());
    const auto jump = std::ranges::find_if(track.positions, [](Vec3 place) { return place.x != 0; }) -
                      track.positions.begin();
    EXPECT_EQ(track.positions.at(jump).x, 60);
    EXPECT_EQ(track.times.at(jump), 0.6F);
    EXPECT_EQ(track.times.at(jump - 1), 0.6F);
}

TEST(FbxClip, BakedAnglesMayWrapAround) {
    FbxText file;
    file.curve(file.channel(file.add("Model", "root", 0), "Lcl Rotation"), 'Y',
               {{0, 160}, {1 / 30.0, 175}, {2 / 30.0, -170}}, {FbxText::kAutomatic});
    const io::RootTrack track = must(file.clips(0, 2 / 30.0).track());
    for (std::size_t key = 0; key < track.times.size(); ++key)
        EXPECT_NEAR(track.yaws[key], -450 * track.times[key], 1e-3);
}

TEST(FbxClip, ATakeMayStartAndStopBetweenKeysInEitherUnitOfTime) {
    for (const double ticksPerSecond : {46186158000.0, 141120000.0}) {
        FbxText file(ticksPerSecond);
        file.curve(file.channel(file.add("Model", "root", 0), "Lcl Translation"), 'Z',
                   {{0, 0}, {4, 400}, {8, 0}});
        const io::RootTrack track = must(file.clips(1, 4.5).track());
        EXPECT_EQ(track.times.front(), 0);
        EXPECT_EQ(track.times.back(), 3.5F);
        EXPECT_TRUE(isNear(track.positions.back(), {250, 0, 0}));
        EXPECT_EQ(must(file.clips(1, 9).track()).times.back(), 7);
    }
}

TEST(FbxClip, AnUpperLayerIsRefusedOnlyIfItMovesWhatIsRead) {
    FbxText file;
    const int root = file.add("Model", "root", 0), hand = file.add("Model", "Hand", root);
    file.curve(file.channel(root, "Lcl Translation"), 'Z', {{0, 0}, {1, 100}});
    file.curve(file.channel(hand, "Lcl Translation", {}, file.add("AnimationLayer", "Wave", FbxText::kTake)),
               'X', {{0, 0}, {1, 5}});
    EXPECT_TRUE(isNear(must(file.clips().track()).positions.back(), {100, 0, 0}));
    EXPECT_TRUE(isBadFile(file.clips().locateBone({}, "Hand", 1).status(),
                          "the take 'Walk' moves 'Hand' on a layer above its base layer"));
}

TEST(FbxClip, ATakeWithNoCurvesIsNotListed) {
    FbxText file;
    file.add("AnimationStack", "Take 001", 0);
    file.curve(file.channel(file.add("Model", "root", 0), "Lcl Translation"), 'Z', {{0, 0}, {1, 100}});
    EXPECT_THAT(file.clips().animations(), ::testing::ElementsAre("Walk"));
}

}  // namespace
}  // namespace throng::testing
