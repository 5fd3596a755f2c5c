// The rules of contacts, a few characters at a time.
#include "tests/contacts/arena.hpp"
#include "tests/support/animator_fixture.hpp"
#include "tests/support/refusal.hpp"

namespace throng::testing {
namespace {

constexpr CharacterDef kPost = {.mass = kInfiniteMass, .solid = true};
constexpr CharacterDef kBlocker = {.solid = true, .pushes = false};

TEST(Contacts, TwoWhoMeetHeadOnStopAgainstEachOther) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        arena.spawn({onFloor(-200, 0), onFloor(200, 0)});
        arena.walk(0, kForward);
        arena.walk(1, {-1, 0, 0});
        arena.run(2);
        EXPECT_TRUE(isNear(arena.states[0].feet, onFloor(-34, 0), 0.05)) << hertz;
        EXPECT_TRUE(isNear(arena.states[1].velocity, {}, 0.05));
        EXPECT_EQ(arena.reversals, 0U);
        EXPECT_NEAR(arena.world.stats().distance, 0, 1e-3);
    }
}

TEST(Contacts, AGateAddedOnSomeonePutsItOutThoughOthersStandOnBothSides) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, onFloor(-69, 0), onFloor(69, 0)}, {.solid = true});
    crowd.step(5);
    must(crowd.world.level().add(bakeBlock({-15, -500, -500}, {15, 500, 300})));
    crowd.step(60);
    for (const Snapshot& state : crowd.read()) EXPECT_GE(std::abs(state.feet.x), 15 + 34);
    EXPECT_LT(crowd.world.deepestOverlap(), 0.1);
}

TEST(Contacts, AnImpactKeepsMomentum) {
    for (const float mass : {25.0F, 100.0F, 300.0F, 5000.0F}) {
        Arena arena;
        arena.spawn({{-200, 0, 500}}, {.gravityScale = 0, .mass = mass, .solid = true});
        arena.spawn({{0, 0, 500}}, {.gravityScale = 0, .solid = true});
        arena.launch(0, {500, 0, 0});
        arena.run(1);
        for (const Snapshot& state : arena.states)
            EXPECT_NEAR(state.velocity.x, 500 * mass / (mass + 100), 1);
    }
}

TEST(Contacts, AHeavyWalkerPushesARowOfLightOnes) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        arena.spawn({onFloor(-100, 0)}, {.mass = 1e4, .solid = true});
        for (int i = 0; i < 8; ++i) arena.spawn({onFloor(68.5 * i, 0)});
        arena.walk(0, kForward);
        arena.run(2);
        EXPECT_GT(arena.xOf(0), 500) << hertz;
        EXPECT_LE(arena.worstPassing, 0.1);
    }
}

TEST(Contacts, NothingMovesAnInfiniteMass) {
    Arena arena;
    arena.spawn({kOnFloor}, kPost);
    arena.spawn({onFloor(-300, 0)}, {.mass = 1e9, .solid = true});
    arena.spawn({onFloor(0, 20)});
    arena.spawn({onFloor(0, -300)}, kPost);
    arena.walk(1, kForward);
    arena.walk(3, {0, 1, 0});
    must(arena.world.addImpulse(arena.only(0), std::vector{Vec3{1e9, 0, 0}}));
    arena.run(2);
    EXPECT_TRUE(isNear(arena.states[0].feet, kOnFloor, 1e-4));
    EXPECT_NEAR(arena.xOf(1), -68, 0.5);
    EXPECT_NEAR(arena.states[2].feet.y, 68, 0.5);
    EXPECT_NEAR(arena.states[3].feet.y, -68, 0.5);
}

TEST(Contacts, OneThatOnlyBlocksNeitherPushesNorIsPushed) {
    CharacterDef heavy = kSolid;
    heavy.mass = 1e4;
    for (const bool walkerPushes : {true, false}) {
        Arena arena;
        heavy.pushes = walkerPushes;
        arena.spawn({onFloor(-300, 0)}, heavy);
        arena.spawn({kOnFloor}, walkerPushes ? kBlocker : kSolid);
        arena.walk(0, kForward);
        arena.run(2);
        EXPECT_NEAR(arena.xOf(0), -68, 0.05);
        EXPECT_EQ(arena.xOf(1), 0);
    }
}

TEST(Contacts, ABlockedWalkerSlidesRoundAtTheVelocityThatItReports) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        arena.spawn({onFloor(-300, 15)});
        arena.spawn({kOnFloor}, kBlocker);
        arena.walk(0, kForward);
        double widest = 0;
        while (arena.seconds < 2) {
            arena.step();
            ASSERT_TRUE(isNear(arena.states[0].velocity, arena.moves[0] * hertz, 0.1)) << arena.seconds;
            widest = std::max(widest, arena.states[0].feet.y);
        }
        EXPECT_GT(arena.xOf(0), 300);
        EXPECT_GT(widest, 67.9);
        EXPECT_LE(arena.worstPassing, 0.01);
    }
}

TEST(Contacts, TwoWhoOnlyPassAreNotDisturbed) {
    for (const float hertz : {5.0F, 20.0F, 60.0F}) {
        std::vector<Snapshot> ends[2];
        for (const bool solid : {false, true}) {
            Arena arena(hertz);
            arena.spawn({onFloor(-777, 0), onFloor(500, 68.5)}, {.maxWalkSpeed = 1500, .solid = solid});
            arena.walk(0, kForward);
            arena.walk(1, {-1, 0, 0});
            arena.run(1.6);
            ends[solid ? 1 : 0] = arena.states;
        }
        EXPECT_TRUE(isNear(ends[1][0].feet, ends[0][0].feet, 1e-3)) << hertz;
    }
}

TEST(Contacts, NobodyPassesThroughAtAnySpeedOrTickRate) {
    constexpr CharacterDef kGlider = {.gravityScale = 0, .solid = true};
    for (const float hertz : {1.0F, 20.0F, 144.0F}) {
        for (const float speed : {1e3F, 1e4F, 1e5F, 1e6F}) {
            const double lead = 100 + 1.3 * speed / hertz;
            // At one who stands, head on, and across each other's paths.
            for (const Vec3 way : {Vec3{0, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}}) {
                Arena arena(hertz);
                arena.spawn({{-lead, 0, 500}, {-lead * way.x, -lead * way.y, 500}}, kGlider);
                arena.launch(0, {speed, 0, 0});
                arena.launch(1, way * speed);
                for (int tick = 0; tick < 20; ++tick) arena.step();
                EXPECT_LE(arena.worstPassing, 0.1) << speed << " cm/s at " << hertz << " Hz";
                EXPECT_GE(arena.all(EventKind::ContactBegan).size(), 2U);
                EXPECT_TRUE(way.y != 0 || arena.xOf(0) < arena.xOf(1));
            }
        }
    }
}

TEST(Contacts, OneWhoLandsOnAHeadSlidesOff) {
    for (const float hertz : kTickRates) {
        for (const double height : {200.0, 3000.0}) {
            Arena arena(hertz);
            arena.spawn({{0, 0, height}, kOnFloor});
            arena.run(4.5);
            EXPECT_TRUE(arena.states[0].walking()) << hertz << " Hz from " << height;
            EXPECT_NEAR(arena.states[0].feet.z, kFloorGap, 0.3);
            EXPECT_LE(arena.worstPassing, 0.1);
        }
    }
}

TEST(Contacts, StoreysAndOtherGroupsDoNotTouch) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-1000, -100, 179}, {1000, 100, 180});
    Arena arena(60, mesh);
    arena.spawn({onFloor(-300, 0), onFloor(-300, 300), onFloor(-300, 600), onFloor(-300, 900)});
    arena.spawn({{0, 0, 180 + kFloorGap}}, kPost);
    arena.spawn({onFloor(0, 300)}, {.mass = kInfiniteMass, .solid = true, .solidGroups = 2});
    arena.spawn({onFloor(0, 600)}, {});
    arena.spawn({onFloor(0, 900)}, {.groups = 2, .mass = kInfiniteMass, .solid = true, .solidGroups = 3});
    for (std::size_t who = 0; who < 4; ++who) arena.walk(who, kForward);
    arena.run(1.5);
    for (std::size_t who = 0; who < 3; ++who) EXPECT_GT(arena.xOf(who), 400) << who;
    EXPECT_NEAR(arena.xOf(3), -68, 0.05);
}

TEST(Contacts, ThoseWhoStartInsideEachOtherPartAtWalkingSpeedAndStop) {
    for (const float hertz : kTickRates) {
        for (const std::size_t count : {2, 5, 9}) {
            for (const bool pushes : {true, false}) {
                Arena arena(hertz);
                arena.spawn(std::vector(count, kOnFloor),
                            {.maxWalkSpeed = 150, .solid = true, .pushes = pushes});
                arena.run(3);
                EXPECT_LE(arena.overlap, 0.1) << count << " at " << hertz << " Hz";
                EXPECT_LE(arena.fastest, 151);
                for (const Snapshot& state : arena.states) EXPECT_LT(distanceBetween(state, {}), 300);
            }
        }
    }
}

TEST(Contacts, APushStopsAtAWallAGuardedLedgeAndTheBoundary) {
    for (const float hertz : kTickRates) {
        Mesh mesh;
        addBlock(mesh, {-1000, -1000, -100}, {200, 1000, 0});
        addBlock(mesh, {100, -100, 0}, {101, 100, 300});
        Arena arena(hertz, mesh);
        must(arena.world.setBoundary(std::vector<BoundaryEdge>{{{50, 500, 0}, {50, 900, 0}}}));
        arena.spawn({onFloor(0, 0), onFloor(0, 700), onFloor(0, -400)});
        arena.spawn({onFloor(0, 300)}, {.canWalkOffLedges = false, .solid = true});
        for (const double y : {0, 700, -400, 300}) {
            arena.spawn({onFloor(-200, y)}, {.mass = 5000, .canWalkOffLedges = false, .solid = true});
            arena.walk(arena.characters.size() - 1, kForward);
        }
        while (arena.seconds < 2 && arena.all(EventKind::FellOut).empty()) arena.step();
        EXPECT_EQ(arena.all(EventKind::FellOut).size(), 1U) << "the one whose ledge is not guarded";
        EXPECT_NEAR(arena.xOf(0), 66, 0.2) << hertz;
        EXPECT_NEAR(arena.xOf(1), 30, 20);
        EXPECT_TRUE(arena.states[3].walking());
        EXPECT_NEAR(arena.xOf(3), 200, 34);
        EXPECT_LE(arena.worstPassing, 0.1);
    }
}

TEST(Contacts, APackedCrowdRidesAPlatformAndPushesABystanderAside) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        const Placement deck = must(arena.world.level().add(bakeBlock({-500, -500, 0}, {500, 500, 60})));
        must(arena.world.level().add(bakeBlock({-2000, 500.5, 0}, {2000, 900, 60})));
        const std::vector<Vec3d> pack = packedAround({0, -100, 60}, 60, 68.01);
        arena.spawn(pack);
        arena.spawn({{0, 480, 60 + kFloorGap}, {0, 400, 60 + kFloorGap}});
        arena.spawn({{300, 540, 60 + kFloorGap}}, kPost);
        while (arena.seconds < 2) {
            must(arena.world.level().move(deck, {{600 * (arena.seconds + arena.tick), 0, 0}}));
            arena.step();
        }
        for (std::size_t i = 0; i < pack.size(); ++i)
            ASSERT_TRUE(isNear(arena.states[i].feet, pack[i] + Vec3d{600 * arena.seconds, 0, 0}, 0.1))
                << hertz;
        EXPECT_LT(arena.states[pack.size()].feet.y, 473);
        EXPECT_LE(arena.worstPassing, 0.1) << hertz;
    }
}

TEST(Contacts, APistonPushesAWholeRow) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        const Placement piston = must(arena.world.level().add(bakeBlock({-200, -500, 0}, {-100, 500, 300})));
        for (int i = 0; i < 6; ++i) arena.spawn({onFloor(70 * i, 0)});
        while (arena.seconds < 2) {
            must(arena.world.level().move(piston, {{300 * (arena.seconds + arena.tick), 0, 0}}));
            arena.step();
        }
        EXPECT_GT(arena.xOf(0), 300 * arena.seconds - 66.2);
        EXPECT_LE(arena.worstPassing, 0.1) << hertz;
    }
}

TEST(Contacts, C9ThreeWhoLungeOntoOneTargetStopAgainstEachOther) {
    for (const float hertz : kTickRates) {
        Arena arena(hertz);
        arena.spawn({onFloor(0, -65), onFloor(0, 0), onFloor(0, 65)}, {.radius = 30, .solid = true});
        Animator& animator = arena.world.animator();
        const std::vector<WarpDef> windows = {{.end = 0.3F, .target = "goal"}};
        const Clip lunge = must(animator.addClip(Keys::straight(200, 0.3F).def(windows)));
        const Vec3d target = onFloor(500, 0);
        must(animator.setTargets(arena.characters, "goal", {.positions = arena.each(target)}));
        must(animator.play(arena.characters, {.clip = lunge}));
        arena.run(1);
        EXPECT_LE(arena.worstPassing, 0.1) << hertz;
        for (const Snapshot& state : arena.states) EXPECT_LT(distanceBetween(state, {target}), 200);
    }
}

TEST(Contacts, AFastHostDrivenCharacterSweepsOthersAlongButAJumpDoesNot) {
    Arena arena(20);
    arena.spawn({onFloor(-1000, 0), onFloor(0, 10), onFloor(0, 1000)});
    for (int tick = 0; tick < 8; ++tick) {
        arena.drive(0, {4000, 0, 0});
        arena.step();
    }
    EXPECT_LE(arena.worstPassing, 0.1);
    for (const double x : {-900, 900}) {
        must(arena.world.setHostPoses(arena.only(0), {std::vector{onFloor(x, 1000)}}));
        arena.step();
    }
    EXPECT_TRUE(isNear(arena.states[2].feet, onFloor(0, 1000)));
}

TEST(ContactEvents, BeginAndEndOnceForEachOfAPair) {
    Arena arena;
    arena.spawn({onFloor(-500, 0), kOnFloor}, kBlocker);
    arena.walk(0, kForward);
    arena.run(2);
    const std::vector<Event> began = arena.all(EventKind::ContactBegan);
    ASSERT_EQ(began.size(), 2U);
    EXPECT_EQ(began[0].other, arena.characters[1]);
    EXPECT_EQ(began[1].other, arena.characters[0]);
    EXPECT_TRUE(isNear(began[0].normal, {1, 0, 0}));
    EXPECT_NEAR(began[1].speed, 600, 1);
    EXPECT_TRUE(arena.all(EventKind::ContactEnded).empty());

    arena.walk(0, {-1, 0, 0});
    arena.run(0.3);
    EXPECT_EQ(arena.all(EventKind::ContactEnded).size(), 2U);
    EXPECT_EQ(arena.all(EventKind::ContactBegan).size(), 2U);
}

TEST(ContactEvents, EndWithANullOtherWhenItIsReplaced) {
    Crowd crowd(makeFloor());
    crowd.spawn({onFloor(-68, 0), kOnFloor}, kSolid);
    crowd.step();
    must(crowd.world.remove(crowd.only(1)));
    const Character heir = crowd.spawn({kOnFloor}, kSolid)[0];
    ASSERT_EQ(heir.index, crowd.characters[1].index);
    crowd.step();
    const std::span<const Event> events = crowd.world.events();
    ASSERT_EQ(events.size(), 3U);
    EXPECT_EQ(std::pair(events[0].kind, events[0].other), std::pair(EventKind::ContactBegan, heir));
    EXPECT_EQ(std::pair(events[1].kind, events[1].other), std::pair(EventKind::ContactEnded, Character()));
}

TEST(SlideMoves, StopAtTheFirstSolidCharacterAndSlideAlongIt) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, onFloor(200, 0), onFloor(400, 0), onFloor(68 * 0.6, 1000)}, kSolid);
    crowd.spawn({onFloor(100, 0)});
    crowd.step();
    const auto slide = [&](Vec3 move) {
        SlidMove result;
        must(crowd.world.slideMoves(crowd.only(0), {&move, 1}, {&result, 1}));
        return result;
    };
    EXPECT_TRUE(isNear(slide({1e4, 0, 0}).move, {132, 0, 0}));
    EXPECT_EQ(slide({1e4, 0, 0}).character, crowd.characters[1]);
    EXPECT_TRUE(isNear(slide({1e4, 0, 0}).normal, {-1, 0, 0}));
    EXPECT_TRUE(isNear(slide({-50, 20, 5}).move, {-50, 20, 5}, 0));
    EXPECT_FALSE(slide({-50, 20, 5}).character);
    // It touches at y = 1000 - 0.8 * 68, and slides the last 50 along (-0.8, 0.6).
    EXPECT_TRUE(isNear(slide({0, 995.6F, 0}).move, {-0.8 * 30, 945.6 + 0.6 * 30, 0}));

    SlidMove result;
    const Vec3 bad = {std::numeric_limits<float>::quiet_NaN(), 0, 0};
    EXPECT_TRUE(isRefused(crowd.world.slideMoves(crowd.only(0), {&bad, 1}, {&result, 1}), "move 0"));
}

}  // namespace
}  // namespace throng::testing
