// Every event and table of a scene does what the library call of the same name does.
#include <gmock/gmock.h>

#include <functional>

#include "tests/support/crowd.hpp"
#include "tests/support/near.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"

namespace throng::testing {
namespace {

/// Eight lines.
constexpr const char* kHeroOnFloor = R"([level]
boxes = [{center = [0, 0, -50], size = [1e4, 1e4, 100]}]
[[crowd]]
positions = [[0, 0, 2.15]]
drive = 'input'
input = [0.5, 0, 0]
can_crouch = true
jump_hold_time = 1
)";

Result<io::Simulation> startScene(const std::string& text) {
    const Result<io::Scene> scene = io::parseScene(text, "s.toml");
    if (!scene) return scene.status();
    return io::Simulation::start(*scene);
}

io::Simulation playScene(const std::string& text, int ticks) {
    io::Simulation simulation = must(startScene(text));
    for (int tick = 0; tick < ticks; ++tick) must(simulation.tick());
    return simulation;
}

template <class T>
T fieldOf(const io::Simulation& simulation, Strided<T> ReadBuffers::* field) {
    T value = {};
    ReadBuffers buffers;
    buffers.*field = {&value, 1};
    must(simulation.world().read(simulation.characters().first(1), buffers));
    return value;
}

std::string eventAt(double time, const std::string& keys) {
    return "[[event]]\ntime = " + std::to_string(time) + "\n" + keys + "\n";
}

TEST(SceneActions, GiveAnotherGravity) {
    const auto downAfter = [](const std::string& more) {
        return fieldOf(playScene(kHeroOnFloor + more, 10), &ReadBuffers::gravityDirections);
    };
    EXPECT_TRUE(isNear(downAfter("gravity_direction = [3, 0, -4]\n"), {0.6, 0, -0.8}));
    EXPECT_TRUE(
        isNear(downAfter(eventAt(0, "do = 'set_gravity'\ngravity_direction = [0, 3, -4]")), {0, 0.6, -0.8}));
    EXPECT_TRUE(
        isNear(downAfter("[[gravity_volume]]\nkind = 'constant'\ndirection = [-3, 0, -4]\nradius = 500\n"),
               {-0.6, 0, -0.8}));
    EXPECT_THAT(startScene(kHeroOnFloor + std::string("gravity_direction = [0, 0, 0]")).status().message(),
                ::testing::HasSubstr("s.toml:9: gravity_direction must not be zero"));

    const std::string underneath =
        kHeroOnFloor + std::string("[[crowd]]\ncount = 5\ngravity_direction = [0, 0, 1]\n");
    const io::Simulation simulation = playScene(underneath, 5);
    std::vector<Vec3d> feet(5);
    must(simulation.world().read(simulation.crowd(1), {.feet = feet}));
    for (const Vec3d at : feet) EXPECT_NEAR(at.z, -100 - kFloorGap, 0.01);
    EXPECT_THAT(startScene(underneath + "around = [0, 0, 0]").status().message(),
                ::testing::HasSubstr("need gravity that is down"));
}

TEST(SceneActions, TurnWaterOrMakeItAHull) {
    const auto modeIn = [](const std::string& keys) {
        return fieldOf(playScene(kHeroOnFloor + ("[[volume]]\n" + keys), 1), &ReadBuffers::modes);
    };
    const std::string canal = "box = [[-1000, 400, 0], [1000, 600, 300]]\n";
    EXPECT_EQ(modeIn(canal), MovementMode::Walking);
    EXPECT_EQ(modeIn(canal + "yaw = 90"), MovementMode::Swimming);
    EXPECT_EQ(modeIn("hull = [[0, 0, 900], [500, 0, 0], [-500, 500, 0], [-500, -500, 0]]"),
              MovementMode::Swimming);
}

TEST(SceneActions, ChangeTraitsByAnEventOrATag) {
    const std::string scene = std::string(kHeroOnFloor) +
                              "name = 'hero'\n[[crowd]]\nname = 'ogres'\npositions = [[900, 900, 2.15]]\n";
    const auto traitsAfter = [&](const std::string& more) {
        const io::Simulation simulation = playScene(scene + more, 2);
        CharacterTraits traits;
        must(simulation.world().readTraits(simulation.crowd(0), {&traits, 1}));
        return traits;
    };
    const CharacterTraits changed = {{1, 1}, 6, true, true};
    EXPECT_EQ(
        traitsAfter(eventAt(0, "do = 'change'\ntype = 'ogres'\ngroups = 6\nsolid = true\navoidance = true")),
        changed);
    EXPECT_EQ(traitsAfter(eventAt(0, "do = 'add_tag'\ntag = 'Cursed'") +
                          "[tags]\nchanges = [{tag = 'Cursed', type = 'ogres', groups = 6, solid = true, "
                          "avoidance = true}]"),
              changed);
    EXPECT_THAT(startScene(scene + eventAt(0, "do = 'change'")).status().message(),
                ::testing::HasSubstr("a change needs"));
    EXPECT_THAT(startScene(scene + "[tags]\nchanges = [{tag = 'A', type = 'ogre'}]").status().message(),
                ::testing::HasSubstr("s.toml:14: no crowd is named 'ogre'"));
}

TEST(SceneCrowds, AreScatteredApartInsideTheirAreas) {
    const std::string scene =
        std::string(kHeroOnFloor) + "solid = true\n[[crowd]]\ncount = 40\navoidance = true\n";
    const std::string area = "area = [[-300, -400, 0], [500, 400, 0]]\n";
    const io::Simulation simulation =
        must(startScene(scene + area + "[[crowd]]\ncount = 20\nsolid = true\n" + area));
    std::vector<Vec3d> feet(61);
    must(simulation.world().read(simulation.characters(), {.feet = feet}));
    for (std::size_t i = 0; i < feet.size(); ++i) {
        EXPECT_TRUE(isNear(feet[i], {100, 0, kFloorGap}, 400));
        for (std::size_t j = 0; j < i; ++j)
            ASSERT_GE(std::hypot(feet[i].x - feet[j].x, feet[i].y - feet[j].y), 67.999);
    }
    EXPECT_THAT(startScene(scene + "area = [[0, 0, 300], [90, 90, 400]]").status().message(),
                ::testing::HasSubstr("has nowhere to stand"));
    EXPECT_THAT(startScene(scene + "area = [[90, 0, 0], [0, 90, 0]]").status().message(),
                ::testing::HasSubstr("must be the least"));
}

TEST(SceneActions, MatchTheLibrarysCalls) {
    using Hero = std::span<const Character>;
    struct Case {
        std::string first, keys;  ///< of an event at the start, and of one in the seventh tick
        std::function<Status(World&, Hero)> call;
    };
    const std::vector<Vec3> vector = {{10, 20, 300}};
    const std::vector<Rotator> rotator = {{10, 20, 30}};
    const Case cases[] = {
        {"do = 'jump'", "do = 'stop_jumping'", [](World& w, Hero h) { return w.stopJumping(h); }},
        {"", "do = 'crouch'", [](World& w, Hero h) { return w.crouch(h); }},
        {"do = 'crouch'", "do = 'stand'", [](World& w, Hero h) { return w.stand(h); }},
        {"", "do = 'ignore_input'", [](World& w, Hero h) { return w.ignoreInput(h); }},
        {"do = 'ignore_input'", "do = 'heed_input'",
         [](World& w, Hero h) { return w.ignoreInput(h, false); }},
        {"do = 'ignore_input'",
         "do = 'add_input'\ninput = [10, 20, 300]\nforced = true\nrelative_to_control = true",
         [&](World& w, Hero h) { return w.addInput(h, vector, {true, true}); }},
        {"", "do = 'look'\nlook = [10, 20, 30]", [&](World& w, Hero h) { return w.addLook(h, rotator); }},
        {"do = 'look'\nlook = [1, 1, 1]", "do = 'set_control_rotation'\nrotation = [10, 20, 30]",
         [&](World& w, Hero h) { return w.setControlRotation(h, rotator); }},
        {"", "do = 'set_rotation'\nrotation = [10, 20, 30]",
         [&](World& w, Hero h) { return w.setRotation(h, rotator); }},
        {"", "do = 'set_velocity'\nvelocity = [10, 20, 300]",
         [&](World& w, Hero h) { return w.setVelocity(h, vector); }},
        {"", "do = 'impulse'\nimpulse = [10, 20, 300]\nignore_mass = true",
         [&](World& w, Hero h) { return w.addImpulse(h, vector, {true}); }},
        {"", "do = 'force'\nforce = [10, 20, 300]", [&](World& w, Hero h) { return w.addForce(h, vector); }},
        {"", "do = 'launch'\nvelocity = [10, 20, 300]\nreplace_horizontal = true",
         [&](World& w, Hero h) { return w.launch(h, vector, {true, false}); }},
        {"", "do = 'teleport'\npositions = [[1, 2, 300]]\nyaw = 5\nvelocity = [10, 20, 300]",
         [&](World& w, Hero h) {
             return w.teleport(h, {std::vector<Vec3d>{{1, 2, 300}}, vector, std::vector{5.0F}});
         }},
        {"", "do = 'mode'\nmode = 'nav_walking'",
         [](World& w, Hero h) { return w.setMode(h, MovementMode::NavWalking); }},
        {"", "do = 'shift'\noffset = [10, 20, 300]", [](World& w, Hero) { return w.shift({10, 20, 300}); }},
    };
    for (const Case& test : cases) {
        const std::string scene = kHeroOnFloor + (test.first.empty() ? "" : eventAt(0, test.first));
        io::Simulation byHand = playScene(scene, 6);
        must(test.call(byHand.world(), byHand.characters()));
        for (int tick = 0; tick < 4; ++tick) must(byHand.tick());
        EXPECT_EQ(playScene(scene + eventAt(0.1, test.keys), 10).world().stateHash(),
                  byHand.world().stateHash())
            << test.keys;
        EXPECT_NE(playScene(scene, 10).world().stateHash(), byHand.world().stateHash()) << test.keys;
    }
    EXPECT_EQ(
        playScene(kHeroOnFloor + eventAt(0, "do = 'set_origin'\norigin = [1, 2, 3]"), 1).world().origin(),
        (Vec3d{1, 2, 3}));
}

TEST(SceneActions, ALookLastsForItsDuration) {
    const io::Simulation simulation =
        playScene(kHeroOnFloor + std::string("control_rotation = [0, 5, 0]\n") +
                      eventAt(0.1, "do = 'look'\nlook = [0, 2, 0]\nduration = 0.5"),
                  60);
    EXPECT_EQ(fieldOf(simulation, &ReadBuffers::yaws), 65);
}

TEST(SceneActions, ACustomModeAddsItsVelocityToTheInput) {
    const io::Simulation simulation = playScene(
        kHeroOnFloor +
            std::string(
                "mode = 'sinking'\n[[mode]]\nname = 'sinking'\nvelocity = [0, 0, -60]\ncollides = false\n"),
        60);
    EXPECT_TRUE(isNear(fieldOf(simulation, &ReadBuffers::feet), {300, 0, kFloorGap - 60}));
}

TEST(SceneActions, PiecesLoadMoveAndUnload) {
    const std::string scene = R"(sleep_over_unloaded_ground = true
        [[piece]]
        name = 'raft'
        boxes = [{center = [0, 0, -10], size = [400, 400, 20]}]
        position = [0, 0, 100]
        surface = 9
        loaded = false
        [[crowd]]
        positions = [[100, 0, 102.15]]
        )" + eventAt(1, "do = 'load'\npiece = 'raft'") +
                              eventAt(2,
                                      "do = 'move'\npiece = 'raft'\nvelocity = [50, 0, 0]\nyaw_rate = 90") +
                              eventAt(3, "do = 'unload'\npiece = 'raft'");
    EXPECT_TRUE(fieldOf(playScene(scene, 60), &ReadBuffers::asleep));
    const io::Simulation riding = playScene(scene, 180);
    EXPECT_TRUE(isNear(fieldOf(riding, &ReadBuffers::feet), {50, 100, 102.15}, 0.05));
    EXPECT_EQ(fieldOf(riding, &ReadBuffers::floors), (throng::Floor{{0, 0, 1}, riding.placement(0), 9}));
    EXPECT_TRUE(playScene(scene, 181).world().level().empty());
}

TEST(SceneActions, PiecesPitchAndRollAsCharactersDo) {
    const auto normalWith = [](const std::string& keys) {
        return fieldOf(playScene("[[crowd]]\npositions = [[0, 0, 30]]\n[[piece]]\nboxes = [{center = [0, 0, "
                                 "0], size = [900, 900, 2]}]\n" +
                                     keys,
                                 1),
                       &ReadBuffers::floors)
            .normal;
    };
    const double upright = std::sqrt(0.75);
    EXPECT_TRUE(isNear(normalWith("pitch = 30"), {-0.5, 0, upright}, 1e-5));
    EXPECT_TRUE(isNear(normalWith("roll = 30"), {0, 0.5, upright}, 1e-5));
    EXPECT_TRUE(isNear(normalWith("roll = 30\npitch = 30\nyaw = 90"), {-0.5, -0.5 * upright, 0.75}, 1e-5));
}

TEST(SceneActions, FaultsNameTheirLineAndCause) {
    const std::pair<std::string, const char*> cases[] = {
        {"mode = 'flyng'", "s.toml:9: no mode is named 'flyng'; the nearest name is 'flying'"},
        {"view_max = [-95, 0, 0]", "s.toml:9: view_max.pitch is -95"},
        {"buoyancy = -1", "s.toml:9: buoyancy is -1"},
        {eventAt(0, "do = 'launch'"), "s.toml:9: [[event]] needs 'velocity'"},
        {eventAt(0, "do = 'jump'\nforce = [1, 1, 1]"), "s.toml:12: force does not go with do = 'jump'"},
        {eventAt(0, "do = 'load'\npiece = 'raft'"), "s.toml:12: no piece is named 'raft'"},
        {eventAt(0, "do = 'teleport'\npositions = [[0, 0, 0], [1, 1, 1]]"),
         "s.toml:9: there are 2 positions for 1 characters"},
        {"[[crowd]]\ncount = 1\n" + eventAt(5, "do = 'crouch'"),
         "s.toml:11: the crowd on line 9 cannot crouch"},
        {"[[piece]]\nname = 'a'", "s.toml:9: [[piece]] needs 'mesh' or 'boxes'"},
        {"[[piece]]\nsway = [1, 0, 0]", "s.toml:10: give sway and sway_period together"},
        {"[[volume]]\nbox = [[0, 0, 0]]", "s.toml:10: box must be two points"},
        {"[[mode]]\nname = 'flying'", "s.toml:10: another mode is already named 'flying'"},
    };
    for (const auto& [text, message] : cases)
        EXPECT_THAT(startScene(kHeroOnFloor + text).status().message(), ::testing::StartsWith(message));
}

}  // namespace
}  // namespace throng::testing
