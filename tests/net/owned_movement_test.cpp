// Saved moves, corrections and replay.
#include "tests/net/arena.hpp"

namespace throng::testing {
namespace {

/// Stairs, a wall and a low roof to run into.
SessionDef course(const LinkDef& link, std::vector<AbilityDef> abilities = {}) {
    SessionDef def = {.link = link, .rules = arenaRules(std::move(abilities))};
    addStairs(def.mesh, {200, 0, 0}, 8, 20, 40, 600);
    addBlock(def.mesh, {-700, -900, 0}, {-500, 900, 300});
    addBlock(def.mesh, {-400, 200, 120}, {100, 900, 140});
    def.type.canCrouch = true;
    def.type.jumpHoldTime = 0.2F;
    def.type.jumpCount = 2;
    return def;
}

/// One tick of all that a player does. It keeps near the middle.
void play(World& world, Character hero, Dice& dice) {
    const std::span<const Character> one(&hero, 1);
    const auto any = [&](double most) { return static_cast<float>(dice.between(-most, most)); };
    const Vec3d feet = feetOf(world, hero);
    const Rotator look = {any(3), any(9), 0};
    const Vec3 homeward = {static_cast<float>(-feet.x / 2000), static_cast<float>(-feet.y / 2000), 0};
    must(world.addLook(one, {&look, 1}));
    must(world.addInput(one, {&homeward, 1}));
    const int choice = dice.below(100);
    if (choice < 4)
        must(world.holdInput(one, std::vector{Vec3{any(1.5), any(1.5), 0}}, {.relativeToControl = true}));
    if (choice == 4) must(world.requestVelocity(one, std::vector{Vec3{any(300), any(300), 0}}));
    if (choice == 5 || choice == 6) must(world.jump(one));
    if (choice > 90) must(world.stopJumping(one));
    if (choice == 7) must(world.crouch(one));
    if (choice > 7 && choice < 12) must(world.stand(one));
}

/// The owner stops, and both sides come to rest.
void expectAgreement(Duel& duel, double tolerance) {
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3()}));
    duel.step(150);
    EXPECT_TRUE(
        isNear(feetOf(duel.owner.world, duel.hero), feetOf(duel.world, duel.characters[0]), tolerance));
}

TEST(OwnedMovement, AnUndisturbedOwnerIsNeverCorrected) {
    // With jitter and loss the server takes no move in some steps and several in others.
    for (const LinkDef& link : {LinkDef{0}, LinkDef{6}, LinkDef{3, 5}, kBadLink}) {
        Duel duel(course(link));
        Dice dice(link.delay + link.jitter);
        double highest = 0;
        for (int tick = 0; tick < 1500; ++tick, duel.step()) {
            play(duel.owner.world, duel.hero, dice);
            highest = std::max(highest, feetOf(duel.world, duel.characters[0]).z);
        }
        expectAgreement(duel, 0);
        EXPECT_GT(highest, 150);
        EXPECT_EQ(duel.stats().corrections, 0) << link.delay << ' ' << link.jitter;
        EXPECT_EQ(duel.owner.client.stats().corrections, 0);
        EXPECT_EQ(duel.stats().dropped(Drop::TooMuchTime) + duel.stats().dropped(Drop::TooFrequent), 0);
    }
}

TEST(OwnedMovement, AnOwnerIsPredictedRoundAPlanetAndFollowsANewGravity) {
    SessionDef def = {.link = kBadLink, .rules = arenaRules(), .mesh = makePlanet(600)};
    translate(def.mesh, {0, 0, -600});
    def.type.canCrouch = true;
    def.furnish = [](World& world, Rules& /*rules*/) {
        must(world.setGravityVolumes(
            std::vector{GravityVolume{GravityKind::TowardPoint, {0, 0, -600}, {}, 1500}}));
    };
    Duel duel(def);
    Player& watcher = duel.watch();
    Dice dice(3);
    double lowest = 0;
    for (int tick = 0; tick < 900; ++tick, duel.step()) {
        must(duel.owner.world.addInput(duel.mine(), std::vector{Vec3{3, 0, 0}}, {.relativeToControl = true}));
        play(duel.owner.world, duel.hero, dice);
        lowest = std::min(lowest, feetOf(duel.world, duel.characters[0]).z);
    }
    expectAgreement(duel, 0);
    EXPECT_LT(lowest, -1000);
    EXPECT_EQ(duel.stats().corrections, 0);

    // Outside the volume, only the server knows which way is down.
    const std::span<const Character> hero = std::span(duel.characters).first(1);
    must(duel.world.setMode(hero, MovementMode::Flying));
    must(duel.world.teleport(hero, {std::vector{Vec3d{3000, 0, 0}}}));
    must(duel.world.setGravityDirection(hero, std::vector{Vec3{-1, 2, 2}}));
    expectAgreement(duel, 0);
    Rotator truth, shown;
    Vec3 down;
    must(duel.world.read(hero, {.rotations = {&truth, 1}}));
    must(duel.owner.world.read(duel.mine(), {.gravityDirections = {&down, 1}}));
    must(watcher.client.read(watcher.rosterOf(duel.characters).only(0), {.rotations = {&shown, 1}}));
    EXPECT_TRUE(isNear(down, Vec3d{-1, 2, 2} * (1.0 / 3)));
    EXPECT_TRUE(isNear(shown, {truth.pitch, truth.yaw, truth.roll}, 0.05));
}

TEST(OwnedMovement, TheClientMayStepAtARateOfItsOwn) {
    Duel duel(course({3}));
    Dice dice(5);
    double behind = 0;
    for (int tick = 0; tick < 600; ++tick, ++duel.tick) {
        for (behind += duel.def.seconds; behind > 0;) {
            const auto seconds = static_cast<float>(dice.between(0.002, 0.04));
            play(duel.owner.world, duel.hero, dice);
            must(duel.owner.client.step(seconds));
            behind -= seconds;
        }
        duel.exchange();
        must(duel.server.step(duel.def.seconds));
    }
    expectAgreement(duel, 0);
    EXPECT_EQ(duel.stats().corrections, 0);
}

TEST(OwnedMovement, AnOwnerWhoOutrunsTheServerIsCorrected) {
    Duel duel({.link = {3}, .rules = arenaRules()});
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 0, 0}}));
    for (int tick = 0; tick < 240; ++tick) {
        if (tick == 120) must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3()}));
        must(duel.owner.client.step(duel.def.seconds));  // twice as often as the server
        duel.step();
    }
    EXPECT_GT(duel.stats().dropped(Drop::TooMuchTime), 0);
    EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), feetOf(duel.world, duel.characters[0]), 0));
}

TEST(OwnedMovement, InputActsAtOnceAndOnTheServerAfterTheDelay) {
    Duel duel({.link = {6}, .rules = arenaRules()});
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 0, 0}}));
    must(duel.owner.world.jump(duel.mine()));
    std::vector<Vec3d> path;
    int landings = 0;
    for (int tick = 0; tick < 120; ++tick) {
        duel.step();
        path.push_back(feetOf(duel.owner.world, duel.hero));
        if (tick >= 7) {
            ASSERT_EQ(feetOf(duel.world, duel.characters[0]), path[tick - 7]) << tick;
        }
        for (const Event& event : duel.world.events()) landings += event.kind == EventKind::Landed ? 1 : 0;
    }
    EXPECT_GT(path[0].x, 0);
    EXPECT_EQ(landings, 1);
}

TEST(OwnedMovement, ACorrectionIsReplayedFromOnce) {
    Duel duel({.link = {6}, .rules = arenaRules()});
    Duel undisturbed({.link = {6}, .rules = arenaRules()});
    for (Duel* each : {&duel, &undisturbed}) {
        must(each->owner.world.holdInput(each->mine(), std::vector{Vec3{1, 0, 0}}));
        each->step(10);
    }
    const Vec3d aside = {0, -250, 0};
    must(duel.world.teleport(duel.roster().only(0),
                             {.feet = std::vector{feetOf(duel.world, duel.characters[0]) + aside}}));
    for (Duel* each : {&duel, &undisturbed}) {
        must(each->owner.world.jump(each->mine()));
        each->step(20);
    }
    EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero),
                       feetOf(undisturbed.owner.world, undisturbed.hero) + aside));
    EXPECT_THAT(duel.owner.log.of(NetEventKind::Corrected), SizeIs(1));
    expectAgreement(duel, 0);
    EXPECT_EQ(duel.owner.client.stats().corrections, 1);
}

TEST(OwnedMovement, OnlyErrorsOverThreeSquareCentimetresAreCorrected) {
    for (const double error : {1.7, 1.76}) {
        Duel duel({.link = {2}, .rules = arenaRules()});
        must(duel.owner.world.teleport(duel.mine(), {.feet = std::vector{Vec3d{error, 0, kFloorGap}}}));
        duel.step(30);
        EXPECT_NEAR(feetOf(duel.owner.world, duel.hero).x, error < 1.73 ? error : 0, 1e-4);
        EXPECT_EQ(feetOf(duel.world, duel.characters[0]).x, 0);
    }
}

TEST(OwnedMovement, AModeThatDiffersIsCorrected) {
    Duel duel({.link = {2}, .rules = arenaRules()});
    for (const MovementMode mode : {MovementMode::Flying, MovementMode::None, MovementMode::Walking}) {
        must(duel.world.setMode(duel.roster().only(0), mode));
        duel.step(20);
        MovementMode owners = MovementMode::Custom;
        must(duel.owner.world.read(duel.mine(), {.modes = {&owners, 1}}));
        EXPECT_EQ(owners, mode);
    }
}

TEST(OwnedMovement, ADisturbedOwnerConvergesOnABadLink) {
    for (std::uint64_t seed = 1; seed <= 4; ++seed) {
        SessionDef def = course(kBadLink);
        def.seed = seed;
        Duel duel(def);
        Dice dice(seed);
        for (int tick = 0; tick < 600; ++tick, duel.step()) {
            play(duel.owner.world, duel.hero, dice);
            if (tick % 90 == 30)
                must(duel.world.launch(duel.roster().only(0), std::vector{Vec3{200, -100, 400}}));
            if (tick == 100) duel.roster().apply("haste");
            duel.owner.up.def.loss = tick > 300 && tick < 360 ? 1 : kBadLink.loss;
        }
        expectAgreement(duel, 1.74);
        EXPECT_GT(duel.owner.client.stats().corrections, 5);
    }
}

TEST(OwnedMovement, ASilentClientsCharacterStillFalls) {
    Duel duel({.link = {2}, .rules = arenaRules()});
    duel.owner.up.def.loss = 1;
    duel.step(3);
    must(duel.world.teleport(duel.roster().only(0), {.feet = std::vector{Vec3d{0, 0, 200}}}));
    duel.step(12);
    EXPECT_EQ(feetOf(duel.world, duel.characters[0]).z, 200);
    duel.step(60);
    EXPECT_NEAR(feetOf(duel.world, duel.characters[0]).z, kFloorGap, 0.3);
}

TEST(OwnedMovement, APredictedLungeAndHasteNeedNoCorrection) {
    SessionDef def = {
        .link = {6},
        .rules = arenaRules(
            {{.name = "lunge",
              .steps = {{steps::Apply{"haste"}},
                        {steps::Play{.clip = "step", .warpTarget = "foe", .offset = {100, 0, 0}}}}}})};
    def.furnish = [](World& world, Rules& rules) {
        const WarpDef window = {.end = 0.5F, .target = "foe"};
        rules.clips = {
            {"step", must(world.animator().addClip({.times = std::vector{0.0F, 0.5F},
                                                    .positions = std::vector{Vec3(), Vec3{100, 0, 0}},
                                                    .windows = {&window, 1}}))}};
    };
    Duel duel(def);
    duel.activate("lunge", duel.predicted().characters[1]);
    duel.step(30);
    EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), {229.29, 229.29, kFloorGap}, 0.5));
    Clip seen;
    must(duel.watcher.client.read(duel.watched().only(0), {.clips = {&seen, 1}}));
    EXPECT_TRUE(seen);
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{0, -1, 0}}));
    duel.step(60);
    expectAgreement(duel, 0.1);
    EXPECT_EQ(duel.stats().corrections, 0);
}

TEST(OwnedMovement, APlatformNeedNotBeInTheSamePlaceOnBothSides) {
    SessionDef def = {.link = {3, 3}, .rules = arenaRules()};
    Placement deck;
    def.furnish = [&](World& world, Rules& /*rules*/) {
        deck = must(world.level().add(bakeBlock({-900, -900, 0}, {900, 900, 100}), {}));
    };
    Duel duel(def);
    must(duel.world.teleport(duel.roster().only(0), {.feet = std::vector{Vec3d{0, 0, 100 + kFloorGap}}}));
    duel.step(40);
    std::uint64_t before = 0;
    for (int tick = 1; tick <= 240; ++tick, duel.step()) {
        must(duel.world.level().move(deck, {{5.0 * tick, 0, 0}}));
        must(duel.owner.world.level().move(deck, {{5.0 * tick - 40, 0, 0}}));
        if (tick == 60) {
            before = duel.stats().corrections;
            must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{0, 0.3F, 0}}));
        }
    }
    EXPECT_EQ(duel.stats().corrections, before);
    EXPECT_GT(feetOf(duel.world, duel.characters[0]).y, 300);
    EXPECT_NEAR(feetOf(duel.world, duel.characters[0]).x, 1200, 1);
    EXPECT_NEAR(feetOf(duel.owner.world, duel.hero).x, 1160, 2);
}

TEST(OwnedMovement, OwnershipPassesOn) {
    Duel duel({.link = {3}, .rules = arenaRules()});
    must(duel.server.replicate(duel.characters, {.relevance = Relevance::Always}));
    const Character seen = duel.watched().characters[0];
    duel.activate("guard");
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 0, 0}}));
    duel.step(10);
    must(duel.server.setOwner(duel.roster().only(0), duel.watcher.connection));
    duel.step(10);
    EXPECT_EQ(duel.owner.client.roleOf(duel.hero), NetRole::Observer);
    EXPECT_EQ(duel.watcher.client.roleOf(seen), NetRole::Owner);
    EXPECT_THAT(duel.watcher.log.of(NetEventKind::RoleChanged), SizeIs(1));
    EXPECT_EQ(duel.predicted().count("State.Guarding"), 1);
    EXPECT_EQ(duel.watched().count("State.Guarding"), 1);

    must(duel.watcher.world.holdInput({&seen, 1}, std::vector{Vec3{0, -1, 0}}));
    duel.step(60);
    EXPECT_LT(feetOf(duel.owner.world, duel.hero).y, -200);
    must(duel.server.disconnect(duel.watcher.connection));
    duel.players.pop_back();
    EXPECT_FALSE(duel.server.ownerOf(duel.characters[0]));
    duel.step(90);
    EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), feetOf(duel.world, duel.characters[0]), 0.051));
}

}  // namespace
}  // namespace throng::testing
