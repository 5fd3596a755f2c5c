// Replication and prediction with navigation, removal by abilities, gravity and the cull.
#include "tests/net/arena.hpp"
#include "throng/navigation.hpp"

namespace throng::testing {
namespace {

TEST(NetSystems, AnOwnerHasTheServersShareOfASpreadOfSpeeds) {
    for (const Rules& rules : {Rules(), arenaRules()}) {
        Session session({.link = {3}, .rules = rules, .type = {.speedSpread = 0.2F}});
        session.spawn(20000, 0);  // out of view, so the two sides number the owner differently
        const Character remote = session.spawn();
        Player& player = session.join(remote);
        session.step(30);
        const Character hero = player.client.fromServer(remote);
        ASSERT_NE(hero.index, remote.index);
        must(player.world.holdInput({&hero, 1}, std::vector{Vec3{1, 0, 0}}));
        session.step(90);
        EXPECT_GT(feetOf(session.world, remote).x, 300);
        EXPECT_THAT(player.log.of(NetEventKind::Corrected), IsEmpty());
    }
}

TEST(NetSystems, ANavigatingOwnerWaitsAtALinkUntilTheServerTakesItAcross) {
    for (const LinkKind kind : {LinkKind::Jump, LinkKind::Ladder}) {
        SessionDef def = {.link = {3}, .mesh = makeFloor(1000)};
        addBlock(def.mesh, {500, -200, 0}, {1000, 200, 200});
        def.furnish = [&](World& world, Rules& /*rules*/) {
            must(world.navigation().setLinks(std::array{NavLink{{400, 0, 0}, {600, 0, 200}, kind}}));
        };
        Duel duel(std::move(def));
        const std::vector goal = {Vec3d{850, 0, 200 + kFloorGap}};
        must(duel.owner.world.navigate(duel.mine(), goal));
        std::size_t taken = 0;
        for (int tick = 0; tick < 150; ++tick) {
            duel.step();
            taken += std::ranges::count(duel.owner.world.events(), EventKind::TookLink, &Event::kind);
        }
        EXPECT_EQ(taken, 1);
        EXPECT_EQ(duel.stats().corrections, 0);

        must(duel.world.navigate(std::span(duel.characters).first(1), goal));
        duel.step(300);
        EXPECT_TRUE(isNear(feetOf(duel.world, duel.characters[0]), goal[0], 12)) << static_cast<int>(kind);
        EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), goal[0], 12));
    }
}

TEST(NetSystems, ANavigatingOwnerGetsOverASlantedRiserWithNoCorrection) {
    SessionDef def = {.link = {3}, .type = {.maxWalkSpeed = 100}, .mesh = {}};
    addSheet(def.mesh, {-900, -500, 0}, {1000, 0, 0}, {0, 1000, 0});
    addSheet(def.mesh, {100, -500, 0}, {18, 0, 35}, {0, 1000, 0});
    addSheet(def.mesh, {118, -500, 35}, {1000, 0, 0}, {0, 1000, 0});
    Duel duel(std::move(def));
    const Vec3d goal = {300, 0, 35 + kFloorGap};
    must(duel.owner.world.navigate(duel.mine(), std::vector{goal}));
    duel.step(400);
    EXPECT_TRUE(isNear(feetOf(duel.world, duel.characters[0]), goal, 12));
    EXPECT_EQ(duel.stats().corrections, 0);
}

TEST(NetSystems, AnOwnerFollowsTheServersHostAfterTheDelayHasGrown) {
    Duel duel({.link = {3}});
    for (int tick = 0; tick < 80; ++tick) {
        if (tick == 30) duel.owner.up.def.delay = 6;
        must(duel.world.setHostPoses(std::span(duel.characters).first(1),
                                     {.feet = std::vector{Vec3d{5.0 * tick, 0, kFloorGap}}}));
        duel.step();
    }
    EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), feetOf(duel.world, duel.characters[0]), 60));
}

TEST(NetSystems, AnOwnerInALoopingClipIsStillCorrectedAfterTheDelayHasGrown) {
    SessionDef def = {.link = {3}};
    Clip clip;
    def.furnish = [&](World& world, Rules& /*rules*/) {
        clip = must(world.animator().addClip(
            {.times = std::vector{0.0F, 1.0F}, .positions = std::vector{Vec3(), Vec3{100, 0, 0}}}));
    };
    Duel duel(std::move(def));
    const auto remote = std::span(duel.characters).first(1);
    must(duel.world.animator().play(remote, {.clip = clip, .loops = true}));
    must(duel.owner.world.animator().play(duel.mine(), {.clip = clip, .loops = true}));
    duel.step(30);
    duel.owner.up.def.delay = 6;
    duel.step(10);
    must(duel.world.teleport(remote, {.feet = std::vector{Vec3d{0, -2000, kFloorGap}}}));
    duel.step(90);
    EXPECT_NEAR(feetOf(duel.owner.world, duel.hero).y, -2000, 1);
}

Duel duelWithABomb(const LinkDef& link) {
    return Duel({.link = link,
                 .rules = arenaRules(
                     {{.name = "burst", .steps = {{steps::Cue{"GameplayCue.Burst"}}, {steps::Remove{}}}}})});
}

TEST(NetSystems, ACueJustBeforeARemovalIsShownOnceToEveryone) {
    for (const bool isPredicted : {false, true}) {
        Duel duel = duelWithABomb(kBadLink);
        const Character watched = duel.watcher.client.fromServer(duel.characters[0]);
        if (isPredicted) {
            ASSERT_EQ(duel.activate("burst").refusal, Refusal::None);
        } else {
            duel.roster().activate("burst", 0);
        }
        duel.step(90);
        ASSERT_EQ(duel.world.size(), 1);
        for (const Player* player : {&duel.owner, &duel.watcher}) {
            EXPECT_THAT(duel.tagsOf(player->log, AbilityEventKind::CueExecuted),
                        ElementsAre("GameplayCue.Burst"))
                << isPredicted;
        }
        for (const AbilityEvent& cue : duel.watcher.log.of(AbilityEventKind::CueExecuted))
            EXPECT_EQ(cue.character, watched);
        EXPECT_FALSE(duel.watcher.world.contains(watched));
    }
}

TEST(NetSystems, CallsAboutARemovedCharacterComeInOrderBeforeItVanishes) {
    Duel duel({.link = kBadLink});
    Player& outsider = duel.join();
    duel.step(60);
    const Character old = duel.characters[1], watched = duel.watcher.client.fromServer(old);
    must(duel.server.multicast({.function = 1}));
    must(duel.server.multicast({.function = 2, .character = old}));
    must(duel.world.remove({&old, 1}));
    const Character heir = duel.spawn(300, 300);
    ASSERT_EQ(heir.index, old.index);
    must(duel.server.multicast({.function = 3, .character = heir}));
    duel.watcher.log = {};
    duel.step(60);

    std::vector<std::pair<std::uint32_t, Character>> calls;
    for (const NetEvent& call : duel.watcher.log.of(NetEventKind::Called))
        calls.emplace_back(call.number, call.character);
    EXPECT_THAT(calls, ElementsAre(std::pair(1U, Character()), std::pair(2U, watched),
                                   std::pair(3U, duel.watcher.client.fromServer(heir))));
    EXPECT_EQ(duel.watcher.log.net.back().kind, NetEventKind::Vanished);
    EXPECT_EQ(duel.watcher.log.net.back().character, watched);
    EXPECT_THAT(outsider.log.of(NetEventKind::Called), SizeIs(1));
}

/// Where a quaternion turns a vector.
Vec3d turnedBy(const float (&quaternion)[4], Vec3d v) {
    const Vec3d axis = {quaternion[0], quaternion[1], quaternion[2]};
    return v + cross(axis, cross(axis, v) + v * double{quaternion[3]}) * 2.0;
}

TEST(NetSystems, TheCullGivesThePosesThatTheClientSmooths) {
    for (const bool isOnPlanet : {false, true}) {
        SessionDef def = {.link = kBadLink, .server = {.replication = {.updateRate = 10}}};
        if (isOnPlanet) {
            def.mesh = makePlanet(600);
            translate(def.mesh, {0, 0, -600});
            def.furnish = [](World& world, Rules& /*rules*/) {
                must(world.setGravityVolumes(
                    std::array{GravityVolume{GravityKind::TowardPoint, {0, 0, -600}}}));
            };
        }
        Session session(std::move(def));
        for (int i = 0; i < 20; ++i) session.spawn();
        must(session.world.wander(session.characters));
        Player& player = session.watch();
        session.step(60);
        std::vector<Character> own(20);
        for (const Character remote : session.characters)
            own.at(player.client.fromServer(remote).index) = player.client.fromServer(remote);

        std::vector<Vec3d> feet(own.size()), before(own.size());
        std::vector<Rotator> rotations(own.size());
        std::vector<Instance> now(own.size()), rewound(own.size());
        DrawBand band;
        for (int tick = 0; tick < 60; ++tick) {
            must(player.client.read(own, {.feet = before}));
            must(session.server.step(session.def.seconds));
            must(player.client.step(session.def.seconds));
            must(player.client.read(own, {.feet = feet, .rotations = rotations}));
            must(player.world.cull({}, now, {&band, 1}));
            must(player.world.cull({.rewind = 1}, rewound, {&band, 1}));
            for (std::size_t i = 0; i < own.size(); ++i) {
                const double pitch = radians(rotations[i].pitch), yaw = radians(rotations[i].yaw);
                const Vec3d ahead = {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw),
                                     std::sin(pitch)};
                ASSERT_TRUE(
                    isNear(Vec3d{now[i].position.x, now[i].position.y, now[i].position.z}, feet[i], 0.01));
                ASSERT_TRUE(isNear(turnedBy(now[i].orientation, {1, 0, 0}), ahead, 1e-3));
                const Vec3 then = rewound[i].position;
                ASSERT_TRUE(isNear(Vec3d{then.x, then.y, then.z}, before[i], 0.01));
            }
            ++session.tick;
            session.exchange();
        }
    }
}

}  // namespace
}  // namespace throng::testing
