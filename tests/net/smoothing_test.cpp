// How a client draws its characters: smoothed poses, and gaits.
#include "tests/net/arena.hpp"

namespace throng::testing {
namespace {

TEST(Replication, TheCapsuleSnapsAndWhatIsDrawnFollows) {
    Session session({.server = {.replication = {.updateRate = 1000}}});
    const Character character = session.spawn();
    const Player& player = session.watch();
    session.step(5);
    const Character own = player.client.fromServer(character);
    double x = 0;
    for (const auto& [jump, lag] : {std::pair(100, 100), std::pair(300, 256), std::pair(400, 0)}) {
        must(session.world.teleport({&character, 1}, {.feet = std::vector{Vec3d{x += jump, 0, kFloorGap}}}));
        session.step();
        EXPECT_EQ(feetOf(player.world, own).x, x);
        EXPECT_NEAR(drawnFeet(player, character).x, x - lag, 1e-6);
        session.step(6);
        EXPECT_NEAR(drawnFeet(player, character).x, x - lag * std::exp(-1), 0.001);
        session.step(120);
    }
    must(session.world.setRotation({&character, 1}, std::vector{Rotator{0, -90, 0}}));
    session.step(4);
    Rotator rotation;
    MovementMode mode = MovementMode::None;
    must(player.client.read({&own, 1}, {.rotations = {&rotation, 1}, .modes = {&mode, 1}}));
    EXPECT_NEAR(rotation.yaw, -90 + 90 * std::exp(-1), 0.01);
    EXPECT_EQ(mode, MovementMode::Walking);
}

TEST(Replication, ADistantFlyerIsSentWithThePitchThatItIsShownWith) {
    SessionDef def = {.server = {.replication = {.updateRate = 1000}}};
    def.type.spawnMode = MovementMode::Flying;
    def.type.pitchRate = 30;
    Session session(def);
    const Character character = session.spawn();
    const Player& player = session.watch();
    must(session.world.setViewpoints(std::vector{Vec3d{0, 0, 1e5}}));
    session.step(5);
    const Character own = player.client.fromServer(character);
    must(session.world.holdInput({&character, 1}, std::vector{Vec3{1, 0, 1}}));
    Rotator truth, sent;
    for (int tick = 0; tick < 60; ++tick) {
        session.step();
        must(session.world.read({&character, 1}, {.rotations = {&truth, 1}}));
        must(player.world.read({&own, 1}, {.rotations = {&sent, 1}}));
        ASSERT_NEAR(sent.pitch, truth.pitch, 0.01) << tick;
    }
    EXPECT_GT(truth.pitch, 15);
}

TEST(Replication, AClientsOwnDistantCharactersAreDrawnAsItsWorldShowsThem) {
    Session session;
    Player& player = session.watch();
    Character local;
    must(player.world.spawn({.type = {0, 1}, .feet = std::vector{Vec3d{0, 0, kFloorGap}}}, {&local, 1}));
    must(player.world.wander({&local, 1}));
    must(player.world.setViewpoints(std::vector{Vec3d{0, 0, 1e5}}));
    for (int tick = 0; tick < 40; ++tick) {
        session.step();
        Vec3d drawn;
        must(player.client.read({&local, 1}, {.feet = {&drawn, 1}}));
        ASSERT_TRUE(isNear(drawn, feetOf(player.world, local)));
    }
}

TEST(Replication, AReplicasGaitFollowsWhatIsDrawn) {
    for (const float smoothing : {0.1F, 0.0F}) {
        SessionDef def = {.server = {.replication = {.updateRate = smoothing > 0 ? 30.0F : 1000.0F,
                                                     .relevance = Relevance::Always}}};
        def.type.tracksGait = true;
        Clip clip;
        def.furnish = [&](World& world, Rules& /*rules*/) {
            clip = must(world.animator().addClip({std::vector{0.0F, 2.0F}, std::vector<Vec3>(2)}));
        };
        Session session(def);
        const Character character = session.spawn();
        Player& player = session.join({}, {.positionSmoothing = smoothing});
        must(player.world.setViewpoints(std::vector{Vec3d{0, 0, 1e5}}));
        const auto gaits = [&] {
            const Character own = player.client.fromServer(character);
            std::pair<Gait, Gait> both;
            must(session.world.readGaits({&character, 1}, 0, {&both.first, 1}));
            must(player.world.readGaits({&own, 1}, 0, {&both.second, 1}));
            return both;
        };
        must(session.world.holdInput({&character, 1}, std::vector{Vec3{0, 1, 0}}));
        session.step(90);
        for (int tick = 0; tick < 10; ++tick) {
            const auto [truthBefore, shownBefore] = gaits();
            session.step();
            const auto [truth, shown] = gaits();
            ASSERT_NEAR(shown.speed, truth.speed, 0.02 * truth.speed);
            ASSERT_NEAR(shown.forward, 1, 1e-3);
            const double gain = std::remainder(truth.phase - truthBefore.phase, 1.0);
            ASSERT_NEAR(std::remainder(shown.phase - shownBefore.phase, 1.0), gain, 0.1 * gain);
        }

        must(session.world.jump({&character, 1}));
        session.step(6);
        const float phase = gaits().second.phase;
        session.step(6);
        EXPECT_EQ(gaits().second.phase, phase);

        must(session.world.animator().play({&character, 1}, {clip}));
        session.step(90);
        must(session.world.teleport({&character, 1}, {.feet = std::vector{Vec3d{5000, 0, kFloorGap}}}));
        session.step(6);
        const auto [truth, shown] = gaits();
        EXPECT_LT(shown.speed, 1);
        EXPECT_EQ(shown.clip, clip);
        EXPECT_EQ(shown.clipWeight, 1);
        EXPECT_NEAR(shown.clipTime, truth.clipTime, 0.06);
    }
}

}  // namespace
}  // namespace throng::testing
