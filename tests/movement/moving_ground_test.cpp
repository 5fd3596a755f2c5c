// Pieces that carry, turn, push and launch characters.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

/// A floor at z = 0, and one piece that is moved.
struct Yard : Crowd {
    explicit Yard(const Piece& piece, const Transform& start = {}, const Mesh& ground = makeFloor())
        : Crowd(ground), moving(must(world.level().add(piece, {start, 7}))) {}

    /// Moves the piece to pose(time) for the end of each tick, and calls check() after it.
    template <class Pose, class Check>
    void run(double duration, const Pose& pose, const Check& check, float seconds = kTick) {
        for (const double end = time + duration - seconds / 2; time < end;) {
            time += seconds;
            must(world.level().move(moving, pose(time)));
            step(1, seconds);
            check();
        }
    }
    template <class Pose>
    void run(double duration, const Pose& pose) {
        run(duration, pose, [] {});
    }

    Placement moving;
    double time = 0;
};

/// Its top is at z = 500.
Piece makeDeck(double halfSize = 600) {
    return bakeBlock({-halfSize, -halfSize, 480}, {halfSize, halfSize, 500});
}
constexpr double kOnDeck = 500 + kFloorGap;

auto slidingAt(Vec3d velocity) {
    return [=](double time) { return Transform{velocity * time}; };
}
auto spinningAt(double rate) {
    return [=](double time) { return Transform{{}, yawBy(rate * time)}; };
}

TEST(MovingGround, M9ALiftKeepsItsRidersGap) {
    for (const float seconds : {0.1F, kTick, 0.001F}) {
        Yard yard(makeDeck());
        yard.spawn({{100, 50, kOnDeck}});
        yard.run(
            7, [](double time) { return Transform{{0, 0, 200 * std::sin(time)}}; },
            [&] {
                EXPECT_TRUE(isNear(yard[0].feet, {100, 50, kOnDeck + 200 * std::sin(yard.time)}, 0.1));
                EXPECT_EQ(yard[0].velocity, Vec3());
                EXPECT_TRUE(yard.world.events().empty());
            },
            seconds);
    }
}

TEST(MovingGround, M9ATurntableTurnsItsRiders) {
    Yard yard(makeDeck());
    yard.spawn({{400, 0, kOnDeck}});
    yard.spawn({{400, 0, kOnDeck}}, {.turnWithBase = false});
    yard.spawn({{400, 0, kOnDeck}}, {.spawnMode = MovementMode::NavWalking});
    must(yard.world.addLook(yard.only(2), std::vector<Rotator>{{0, 10, 0}}));
    yard.run(10, spinningAt(45), [&] {
        const double angle = radians(45 * yard.time);
        for (const Snapshot& rider : yard.read())
            EXPECT_TRUE(isNear(rider.feet, {400 * std::cos(angle), 400 * std::sin(angle), kOnDeck}, 0.1));
    });
    EXPECT_NEAR(yard[0].yaw, 90, 0.01);
    EXPECT_NEAR(yard.get(&ReadBuffers::yaws, 0, 0), 89.25, 0.01);
    EXPECT_EQ(yard[1].yaw, 0);
    EXPECT_TRUE(isNear(yard.get(&ReadBuffers::controlRotations, 2), {0, 100, 0}, 0.01));
}

TEST(MovingGround, ATiltingDeckKeepsItsRider) {
    Yard yard(bakeBlock({-600, -600, -20}, {600, 600, 0}), {{0, 0, 500}});
    yard.spawn({{300, 0, kOnDeck}});
    const auto tilt = [](double time) { return radians(20) * std::sin(time); };
    yard.run(
        2 * std::numbers::pi,
        [&](double time) {
            return Transform{{0, 0, 500}, {0, std::sin(tilt(time) / 2), 0, std::cos(tilt(time) / 2)}};
        },
        [&] {
            EXPECT_TRUE(yard[0].walking());
            EXPECT_TRUE(isNear(yard.get(&ReadBuffers::floors).normal,
                               {std::sin(tilt(yard.time)), 0, std::cos(tilt(yard.time))}, 1e-5));
        });
    EXPECT_TRUE(isNear(yard[0].feet, {300, 0, kOnDeck}, 1));
}

TEST(MovingGround, WalkingIsRelativeToIt) {
    Yard yard(makeDeck());
    yard.spawn({{0, -300, kOnDeck}}, {}, {0, 600, 0});
    yard.hold({0, 1, 0});
    yard.run(1, slidingAt({5000, 0, 0}));
    EXPECT_TRUE(isNear(yard[0].feet, {5000, 300, kOnDeck}));
    EXPECT_TRUE(isNear(yard[0].velocity, {0, 600, 0}));
    EXPECT_EQ(yard.get(&ReadBuffers::floors), (Floor{{0, 0, 1}, yard.moving, 7}));
}

TEST(MovingGround, AJumperComesDownOnTheSameSpot) {
    for (const Vec3d velocity : {Vec3d{900, 0, 0}, {300, -200, 400}, {0, 400, -150}}) {
        Yard yard(makeDeck());
        yard.spawn({{0, 0, kOnDeck}});
        yard.run(0.2, slidingAt(velocity));
        must(yard.world.jump(yard.characters));
        yard.step(1, 0);
        double highest = 0;
        double impact = 0;
        yard.run(1.5, slidingAt(velocity), [&] {
            highest = std::max(highest, yard[0].feet.z - velocity.z * yard.time);
            for (const Event& event : yard.world.events()) impact = std::max<double>(impact, event.speed);
        });
        EXPECT_NEAR(impact, 425, 20);
        EXPECT_NEAR(highest - kOnDeck, 90, 0.1);
        EXPECT_TRUE(isNear(yard[0].feet - velocity * yard.time, {0, 0, kOnDeck}, 16));
        EXPECT_EQ(yard[0].velocity, Vec3());
    }
}

TEST(MovingGround, ATurntableThrowsAlongItsTangent) {
    Yard yard(makeDeck());
    yard.spawn({{400, 0, kOnDeck}});
    yard.run(1 - kTick, spinningAt(90));
    must(yard.world.launch(yard.characters, yard.each(Vec3{0, 0, 500})));
    yard.run(kTick, spinningAt(90));
    EXPECT_TRUE(isNear(yard[0].velocity, {-400 * radians(90), 0, 500 - 980 * kTick}, 0.2));
}

TEST(MovingGround, AWallPushesAtAnySpeedAndKeepsThoseItReachesInFront) {
    for (const double speed : {100, 9000}) {
        Mesh sheet;
        addSheet(sheet, {-200, -300, 0}, {0, 600, 0}, {0, 0, 400});
        Yard yard(must(Piece::bake(sheet.triangles())));
        yard.spawn({kOnFloor, onFloor(0, 340)});
        yard.spawn({{0, 0, 100}}, {.spawnMode = MovementMode::Flying});
        yard.spawn({kOnFloor}, {.spawnMode = MovementMode::NavWalking});
        yard.step();
        yard.run(900 / speed, slidingAt({speed, 0, 0}));
        EXPECT_TRUE(isNear(yard[0].feet, onFloor(734.1, 0), 0.05));
        EXPECT_TRUE(isNear(yard[1].feet, onFloor(0, 340)));
        EXPECT_TRUE(isNear(yard[2].feet, {734.1, 0, 100}, 0.05));
        EXPECT_TRUE(isNear(yard[3].feet, kOnFloor));
    }
}

TEST(MovingGround, ARisingLiftPicksUpWhoeverIsOverIt) {
    Yard yard(bakeBlock({-200, -200, -30}, {200, 200, -10}));
    yard.spawn({kOnFloor});
    yard.spawn({{0, 0, 150}}, {}, {0, 0, 300});
    yard.run(1, slidingAt({0, 0, 700}));
    for (std::size_t i = 0; i < 2; ++i) {
        EXPECT_TRUE(isNear(yard[i].feet, {0, 0, 690 + kFloorGap}, 0.3));
        EXPECT_EQ(yard.get(&ReadBuffers::floors, i).placement, yard.moving);
    }
}

TEST(MovingGround, ASinkingLiftLeavesItsRiderOnTheFloor) {
    Yard yard(makeDeck());
    yard.spawn({{0, 0, kOnDeck}});
    yard.run(2, slidingAt({0, 0, -400}), [&] { EXPECT_TRUE(yard[0].walking()); });
    EXPECT_TRUE(isNear(yard[0].feet, kOnFloor));
}

TEST(MovingGround, AStillWallScrapesARiderOff) {
    Mesh ground = makeFloor();
    addBlock(ground, {200, -1000, 520}, {260, 1000, 900});
    Yard yard(makeDeck(100), {}, ground);
    yard.spawn({{0, 0, kOnDeck}});
    yard.run(1.2, slidingAt({200, 0, 0}), [&] { EXPECT_LT(yard[0].feet.x, 167); });
    EXPECT_GT(yard[0].feet.z, 500);
    yard.run(3, slidingAt({200, 0, 0}));
    EXPECT_NEAR(yard[0].feet.z, kFloorGap, 0.01);
}

TEST(MovingGround, PiecesThatMoveTogetherActAsOne) {
    Yard yard(makeDeck());
    const Placement cabin = must(yard.world.level().add(bakeBlock({-200, -200, 500}, {-34.1, 200, 800})));
    yard.spawn({{0, 0, kOnDeck}});
    const auto course = [](double time) { return Transform{{2000 * time, 0, 0}, yawBy(30 * time)}; };
    yard.run(1, [&](double time) {
        must(yard.world.level().move(cabin, course(time)));
        return course(time);
    });
    EXPECT_TRUE(isNear(yard[0].feet, {2000, 0, kOnDeck}, 0.05));
}

TEST(MovingGround, TeleportingItCarriesNobody) {
    Yard yard(makeDeck());
    yard.spawn({{0, 0, kOnDeck}});
    yard.step(3);
    must(yard.world.level().move(yard.moving, {{100, 0, 0}}));
    must(yard.world.level().teleport(yard.moving, {{2000, 0, 0}}));
    must(yard.world.level().move(yard.moving, {{2010, 0, 0}}));
    yard.step();
    EXPECT_EQ(yard[0].mode, MovementMode::Falling);
    EXPECT_EQ(yard[0].feet.x, 0);
    EXPECT_EQ(yard[0].speed(), 0);
}

TEST(MovingGround, ItsRidersWakeAndStayAwake) {
    Yard yard(makeDeck());
    yard.spawn({{0, 0, kOnDeck}, kOnFloor});
    must(yard.world.setActivation({}));
    yard.step();
    EXPECT_EQ(yard.world.stats().asleep, 2U);
    yard.run(1, slidingAt({300, 0, 0}), [&] { EXPECT_EQ(yard.world.stats().asleep, 1U); });
    EXPECT_TRUE(isNear(yard[0].feet, {300, 0, kOnDeck}));
    yard.step();
    EXPECT_EQ(yard.world.stats().asleep, 2U);
}

TEST(MovingGround, PushesASleeperAsItDoesAnyoneElse) {
    Yard yard(bakeBlock({-120, -300, 0}, {-100, 300, 300}));
    yard.spawn({kOnFloor, {0, 340, kFloorGap}});
    must(yard.world.setActivation({}));
    yard.step();
    std::ptrdiff_t wakings = 0;
    yard.run(2, slidingAt({300, 0, 0}),
             [&] { wakings += std::ranges::count(yard.world.events(), EventKind::Entered, &Event::kind); });
    EXPECT_NEAR(yard[0].feet.x, 534.1, 1);
    EXPECT_EQ(wakings, 1);
    yard.step();
    EXPECT_EQ(yard.world.stats().asleep, 2U);

    must(yard.world.level().add(bakeBlock({-20, 100, 0}, {400, 700, 300})));
    yard.step();
    EXPECT_EQ(yard.world.stats().asleep, 2U);
    EXPECT_NEAR(yard[1].feet.x, -54, 1);
}

TEST(MovingGround, ARefusedMoveChangesNothing) {
    Yard yard(makeDeck());
    Level& level = yard.world.level();
    EXPECT_TRUE(isRefused(level.move(yard.moving, {{0, NAN, 0}}), "the translation is"));
    EXPECT_TRUE(isRefused(level.move(yard.moving, {{1e9, 0, 0}}), "a corner of the placed piece"));
    EXPECT_TRUE(isRefused(level.move(yard.moving, {{5, 0, 0}, {0, 0, 0, 0}}), "the rotation"));
    EXPECT_EQ(must(level.placementOf(yard.moving)).transform.translation, Vec3d());
    must(level.remove(yard.moving));
    EXPECT_FALSE(level.contains(yard.moving));
    EXPECT_TRUE(isRefused(level.move(yard.moving, {}), "the placement", ErrorCode::StaleHandle));
}

TEST(MovingGround, ThosePlacedAfterAMoveAreLeftWhereTheyWerePut) {
    Yard yard(makeDeck());
    yard.spawn({kOnFloor, {0, 0, kOnDeck}});
    must(yard.world.level().move(yard.moving, {{1000, 0, 0}}));
    must(yard.world.teleport(yard.only(0), {std::vector<Vec3d>{{1100, 0, kOnDeck}}}));
    yard.spawn({{1200, 0, kOnDeck}});
    for (const double later : {0, 5}) {
        must(yard.world.level().move(yard.moving, {{1000 + later, 0, 0}}));
        yard.step();
        for (const auto& [character, x] : {std::pair(0, 1100), {1, 1000}, {2, 1200}})
            EXPECT_TRUE(isNear(yard[character].feet, {x + later, 0, kOnDeck}));
    }
}

TEST(MovingGround, AWallPushesOverKerbsAndUpRamps) {
    Mesh kerb = makeFloor();
    addBlock(kerb, {100, -500, 0}, {3000, 500, 40});
    Mesh ramp = makeFloor();
    addSheet(ramp, {100, -500, 0}, {2000, 0, 2000 * std::tan(radians(40))}, {0, 1000, 0});
    for (const auto& [ground, speed] : {std::pair(&kerb, 120.0), {&ramp, 120.0}, {&ramp, 6000.0}}) {
        Yard yard(bakeBlock({-120, -300, -10}, {-100, 300, 2000}), {}, *ground);
        yard.spawn({kOnFloor});
        yard.step();
        yard.run(600 / speed, slidingAt({speed, 0, 0}));
        EXPECT_NEAR(yard[0].feet.x, 534.1, 1) << speed;
    }
}

TEST(MovingGround, WakesASleeperWhoseFloorWasReplaced) {
    Yard yard(makeDeck());
    yard.spawn({{0, 0, kOnDeck}});
    must(yard.world.setActivation({}));
    yard.step();
    must(yard.world.level().remove(yard.moving));
    yard.moving = must(yard.world.level().add(makeDeck()));
    yard.run(1, slidingAt({0, 0, 300}));
    EXPECT_NEAR(yard[0].feet.z, kOnDeck + 300, 0.3);
}

TEST(MovingGround, M18AJumpIsAsHighAboveALiftAsAboveStillGround) {
    for (const float hold : {0.0F, 0.2F}) {
        for (const float seconds : {1.0F / 30, kTick, 1.0F / 240}) {
            for (const double speed : {-1500.0, 0.0, 300.0, 1500.0}) {
                Yard yard(makeDeck(), {}, makeFloor());
                const auto pose = [=](double time) { return Transform{{0, 0, 4000 + speed * time}}; };
                must(yard.world.level().teleport(yard.moving, pose(0)));
                yard.spawn({{0, 0, 4000 + kOnDeck}}, {.jumpHoldTime = hold});
                yard.run(0.2, pose, [] {}, seconds);
                must(yard.world.jump(yard.characters));
                double highest = 0;
                double airTime = 0;
                const auto measure = [&] {
                    highest = std::max(highest, yard[0].feet.z - pose(yard.time).translation.z - kOnDeck);
                    airTime += yard[0].walking() ? 0 : seconds;
                };
                yard.run(1.5, pose, measure, seconds);
                SCOPED_TRACE(::testing::Message()
                             << hold << " s held at " << speed << " in ticks of " << seconds);
                EXPECT_NEAR(highest, hold > 0 ? 165.5 : 90, 0.5);
                EXPECT_NEAR(airTime, hold > 0 ? 1.193 : 0.857, 0.01 + seconds);
                EXPECT_TRUE(yard[0].walking());
            }
        }
    }
}

}  // namespace
}  // namespace throng::testing
