#include "throng/io/scene_file.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "tests/support/must.hpp"
#include "tests/tools/mesh_measures.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::StartsWith;

/// Five lines, ending inside a crowd.
constexpr const char* kSmallScene = "[level]\nbuiltin = 'arena'\n[[crowd]]\nname = 'hero'\ncount = 3\n";

Result<io::Scene> parse(const std::string& text) { return io::parseScene(text, "s.toml"); }
CharacterDef characterWith(const std::string& keys) {
    return must(parse(kSmallScene + keys)).crowds.at(0).character;
}

void expectFault(const std::string& text, const std::string& message) {
    EXPECT_THAT(parse(text).status().message(), StartsWith(message)) << text;
}

TEST(SceneFile, HasTheDocumentedDefaults) {
    const io::Scene scene = must(parse(kSmallScene));
    EXPECT_EQ(scene.tickRate, 60);
    EXPECT_EQ(scene.world.seed, 1U);
    EXPECT_EQ(scene.world.gravity, -980);
    EXPECT_EQ(scene.crowds.at(0).orders.drive, io::Drive::Idle);
    EXPECT_EQ(scene.crowds.at(0).character.radius, 34);
}

TEST(SceneFile, ReadsEverySection) {
    const io::Scene scene = must(io::parseScene(R"(
        version = 1
        seed = 9
        tick_rate = 59.94
        gravity = -160
        terminal_speed = 900
        fall_out_depth = inf
        [level]
        mesh = "castle.obj"
        up = "z"
        unit_cm = 2.54
        [[crowd]]
        count = 1e3
        drive = "wander"
        avoidance = false
        [[crowd]]
        name = "hero"
        positions = [[0, 0, 2.15], [1, 2, 3]]
        drive = "input"
        input = [1, 0, 0]
        velocity = [0, 5, 0]
        yaw = 90
        [[event]]
        time = 0.5
        crowd = "hero"
        do = "input"
        input = [0, 1, 0]
        [[event]]
        time = 1
        do = "jump")",
                                                "maps/s.toml"));
    EXPECT_EQ(scene.tickRate, 59.94);
    EXPECT_EQ(scene.world.seed, 9U);
    EXPECT_THAT((std::array{scene.world.gravity, scene.world.terminalSpeed, scene.world.fallOutDepth}),
                ElementsAre(-160, 900, INFINITY));
    EXPECT_EQ(scene.level.mesh, "maps/castle.obj");
    EXPECT_EQ(scene.level.meshImport.up, io::UpAxis::Z);
    EXPECT_EQ(scene.level.meshImport.unitCm, 2.54);
    EXPECT_EQ(scene.characterCount(), 1002U);
    EXPECT_EQ(scene.crowds.at(0).orders.drive, io::Drive::Wander);

    const io::SceneCrowd& hero = scene.crowds.at(1);
    EXPECT_THAT(hero.positions, ElementsAre(Vec3d{0, 0, 2.15}, Vec3d{1, 2, 3}));
    EXPECT_EQ(hero.orders.input, (Vec3{1, 0, 0}));
    EXPECT_EQ(hero.velocity, (Vec3{0, 5, 0}));
    EXPECT_EQ(hero.yaw, 90);
    EXPECT_EQ(scene.events.at(0).time, 0.5);
    EXPECT_EQ(scene.events.at(0).crowd, 1U);
    EXPECT_EQ(scene.events.at(0).orders.input, (Vec3{0, 1, 0}));
    EXPECT_EQ(scene.events.at(1).action, io::Action::Jump);
    EXPECT_EQ(scene.events.at(1).crowd, std::nullopt);
}

TEST(SceneFile, SetsEveryFieldOfACharacter) {
    const CharacterDef def = characterWith(R"(
        radius = 1
        half_height = 2
        step_height = 3
        max_walk_speed = 4
        min_analog_walk_speed = 5
        max_acceleration = 6
        ground_friction = 7
        braking_deceleration_walking = 8
        braking_deceleration_falling = 9
        braking_friction_factor = 10
        braking_friction = 11
        gravity_scale = 12
        jump_speed = 13
        air_control_boost_multiplier = 14
        air_control_boost_threshold = 15
        falling_lateral_friction = 16
        yaw_rate = 17
        walkable_floor_z = 0.5
        air_control = 0.25
        braking_substep = 0.03125
        use_separate_braking_friction = true
        keep_horizontal_speed_on_ramps = false
        orient_to_movement = true
        collision_layers = 0b101)");
    EXPECT_EQ(
        (std::vector{def.radius,
                     def.halfHeight,
                     def.stepHeight,
                     def.maxWalkSpeed,
                     def.minAnalogWalkSpeed,
                     def.maxAcceleration,
                     def.groundFriction,
                     def.brakingDecelerationWalking,
                     def.brakingDecelerationFalling,
                     def.brakingFrictionFactor,
                     def.brakingFriction,
                     def.gravityScale,
                     def.jumpSpeed,
                     def.airControlBoostMultiplier,
                     def.airControlBoostThreshold,
                     def.fallingLateralFriction,
                     def.yawRate,
                     def.walkableFloorZ,
                     def.airControl,
                     def.brakingSubstep}),
        (std::vector<float>{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 0.5, 0.25, 0.03125}));
    EXPECT_TRUE(def.useSeparateBrakingFriction);
    EXPECT_FALSE(def.keepHorizontalSpeedOnRamps);
    EXPECT_TRUE(def.orientToMovement);
    EXPECT_EQ(def.collisionLayers, 5U);
}

TEST(SceneFile, KeysOverrideThePresetWhereverItStands) {
    const CharacterDef def = characterWith("radius = 30\npreset = 'third_person'");
    EXPECT_EQ(def.radius, 30);
    EXPECT_EQ(def.halfHeight, 96);
}

TEST(SceneFile, TakesTheWalkableSlopeAsAnAngle) {
    EXPECT_NEAR(characterWith("walkable_floor_angle = 44.765").walkableFloorZ, 0.71, 1e-5);
    for (int angle = 0; angle <= 89; ++angle) {
        EXPECT_FLOAT_EQ(characterWith("walkable_floor_angle = " + std::to_string(angle)).walkableFloorZ,
                        static_cast<float>(std::cos(angle * std::numbers::pi / 180)));
    }
}

TEST(SceneFile, PitchesABoxUpAndThenTurnsIt) {
    const Mesh plank = must(io::makeLevelMesh(must(
        parse(replaced(kSmallScene, "builtin = 'arena'",
                       "boxes = [{center = [0, 0, 7], size = [200, 1e-6, 1e-6], pitch = 30, yaw = -90}]")))));
    const Vec3d highEnd = std::ranges::max(plank.vertices, {}, &Vec3d::z);
    EXPECT_LT(distance(highEnd, {0, -50 * std::numbers::sqrt3, 57}), 1e-5);
}

TEST(SceneFile, GivesAnUnknownKeysLineAndNearestKey) {
    const std::string scene = kSmallScene;
    expectFault(scene + "zaw = 1\nabc = 2",
                "s.toml:6: unknown key 'zaw' in [[crowd]]; the nearest known key is 'yaw'");
    expectFault(
        scene + "MaxWalkSpeed = 1",
        "s.toml:6: unknown key 'MaxWalkSpeed' in [[crowd]]; the nearest known key is 'max_walk_speed'");
    expectFault(scene + "walk_speed = 1",
                "s.toml:6: unknown key 'walk_speed' in [[crowd]]; the nearest known key is 'max_walk_speed'");
    expectFault(replaced(scene, "count", "cuont"),
                "s.toml:5: unknown key 'cuont' in [[crowd]]; the nearest known key is 'count'");
    expectFault(replaced(scene, "crowd", "crowds"),
                "s.toml:3: unknown key 'crowds' in the scene; the nearest known key is 'crowd'");
    expectFault(replaced(scene, "builtin", "built_in"),
                "s.toml:2: unknown key 'built_in' in [level]; the nearest known key is 'builtin'");
    expectFault(scene + "[[event]]\ntiem = 1",
                "s.toml:7: unknown key 'tiem' in [[event]]; the nearest known key is 'time'");
    EXPECT_THAT(parse(scene + "seed = 1").status().message(),
                ::testing::EndsWith("or move it above this table"));
}

TEST(SceneFile, NamesTheLineAndCauseOfAFault) {
    const std::string scene = kSmallScene;
    const std::string event = scene + "[[event]]\ntime = 1\n";
    const auto withCount = [&](const char* text) { return replaced(scene, "count = 3", text); };
    const auto withLevel = [&](const char* text) { return replaced(scene, "builtin = 'arena'", text); };

    expectFault("version = 2\nnew_key = 1\n" + scene, "s.toml:1: version is 2; only 1 is supported");
    expectFault("tick_rate = 0\n" + scene, "s.toml:1: tick_rate is 0; it must be from 0.01 to");
    expectFault("gravity = 980\n" + scene, "s.toml:1: gravity is 980; it must be from");
    expectFault("seed = -1\n" + scene, "s.toml:1: seed is -1; it must be from 0");
    expectFault("[[crowd]]\ncount = 1", "s.toml: the scene needs a [level]");
    expectFault(replaced(scene, "[[crowd]]", "[crowd]"),
                "s.toml:3: crowd is a table; it must be a list of tables, written [[crowd]]");
    expectFault(withLevel(""), "s.toml:1: [level] needs 'mesh', 'builtin' or 'boxes'");
    expectFault(withLevel("builtin = 'arena'\nmesh = 'a.obj'"), "s.toml:2: give mesh or builtin, not both");
    expectFault(withLevel("builtin = 'arena'\nunit_cm = 1"), "s.toml:3: unit_cm applies only to a mesh");
    expectFault(withLevel("mesh = 'a.obj'\nup = 'x'"), "s.toml:3: up is 'x'; it must be 'y' or 'z'");
    expectFault(withLevel("boxes = [{center = [0, 0, 0], size = [1, 0, 1]}]"),
                "s.toml:2: size must be above 0");
    expectFault(withCount(""), "s.toml:3: [[crowd]] needs 'count' or 'positions'");
    expectFault(withCount("count = -5"), "s.toml:5: count is -5; it must be from 0 to 16777216");
    expectFault(withCount("count = 2.5"), "s.toml:5: count is 2.5; it must be a whole number");
    expectFault(withCount("count = '3'"), "s.toml:5: count is the text '3'; it must be a whole number");
    expectFault(withCount("positions = [0, 0, 0]"),
                "s.toml:5: positions is a list of 3; it must be [[x, y, z], ...]");
    expectFault(withCount("positions = [[0, 0, 0],\n[0, nan, 0]]"),
                "s.toml:6: positions[1].y is nan; it must be a number");
    expectFault(scene + "positions = [[0, 0, 0]]", "s.toml:5: give count or positions, not both");
    expectFault(scene + "input = [1, 0]", "s.toml:6: input is a list of 2; it must be [x, y, z]");
    expectFault(scene + "input = [1, 0, 0]", "s.toml:6: input needs drive = \"input\"");
    expectFault(scene + "drive = 'run'",
                "s.toml:6: drive is 'run'; it must be 'idle', 'input', 'wander', 'seek',");
    expectFault(scene + "orient_to_movement = 1",
                "s.toml:6: orient_to_movement is 1; it must be true or false");
    expectFault(scene + "half_height = 20", "s.toml:6: half_height is 20; it must be from 34");
    expectFault(scene + "radius = 100", "s.toml:3: half_height is 88; it must be from 100");
    expectFault(scene + "jump_speed = inf", "s.toml:6: jump_speed is inf");
    expectFault(scene + "walkable_floor_z = 1\nwalkable_floor_angle = 1",
                "s.toml:7: give walkable_floor_angle or");
    expectFault(scene + "[[crowd]]\nname = 'hero'\ncount = 1",
                "s.toml:7: the crowd on line 3 is already named 'hero'");
    expectFault(scene + "\nyaw = [1,", "s.toml:7: ");
    expectFault(scene + "drive = 'seek'", "s.toml:6: \"seek\" needs 'goals' or 'waypoints'");
    expectFault(scene + "goals = [[0, 0, 0]]", "s.toml:6: goals needs drive = \"seek\"");
    expectFault(scene + "drive = 'seek'\ngoals = [[0, 0, 0]]\nloop = true", "s.toml:8: loop needs waypoints");
    expectFault(scene + "drive = 'velocity'", "s.toml:3: [[crowd]] needs 'requested_velocity'");
    expectFault(scene + "avoidance_horizon = 0", "s.toml:6: avoidance_horizon is 0; it must be from 0.01");
    expectFault(scene + "[[region]]", "s.toml:6: [[region]] needs one of 'radius', 'box' and 'node'");
    expectFault(scene + "[[region]]\nbox = [[0, 0, 0]]", "s.toml:7: box must be two points");
    expectFault(scene + "[[region]]\nradius = 1\naround = 'her'", "s.toml:8: no crowd is named 'her'");
    expectFault(scene + "[[boundary]]\npoints = [[0, 0, 0]]", "s.toml:7: points needs at least two");
    expectFault(event, "s.toml:6: [[event]] needs 'do'");
    expectFault(event + "do = 'input'", "s.toml:6: [[event]] needs 'input'");
    expectFault(event + "do = 'jump'\ninput = [1, 0, 0]", "s.toml:9: input needs do = \"input\"");
    expectFault(event + "do = 'jump'\ncrowd = 'her'",
                "s.toml:9: no crowd is named 'her'; the nearest name is 'hero'");
    expectFault(replaced(event, "= 1\n", "= -1\n") + "do = 'jump'",
                "s.toml:7: time is -1; it must be from 0");
}

}  // namespace
}  // namespace throng::testing
