// Landings, hits, changes of mode and falling out.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/near.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

TEST(MovementEvents, ALandingGivesItsSurfaceAndSpeed) {
    for (const float seconds : {kTick, 0.3F}) {
        Crowd crowd(must(Level::create()));
        const Placement ground =
            must(crowd.world.level().add(bakeBlock({-500, -500, -20}, {500, 500, 0}), {{}, 42}));
        crowd.characters.resize(1);
        must(crowd.world.spawn({.type = must(crowd.world.addType({})),
                                .feet = crowd.each(Vec3d{0, 0, 1000.1}),
                                .userBits = crowd.each(std::uint64_t{77})},
                               crowd.characters));
        Watch watch(crowd, seconds);
        watch.run(3);
        ASSERT_EQ(watch.events.size(), 2U);
        Event landing = watch.events[0];
        EXPECT_NEAR(std::exchange(landing.speed, 0), 1400, 0.5);
        EXPECT_EQ(landing, (Event{.kind = EventKind::Landed,
                                  .character = crowd.characters[0],
                                  .userBits = 77,
                                  .normal = {0, 0, 1},
                                  .placement = ground,
                                  .surface = 42}));
        EXPECT_EQ(watch.events[1], (Event{.kind = EventKind::ModeChanged,
                                          .character = crowd.characters[0],
                                          .userBits = 77,
                                          .previousMode = MovementMode::Falling,
                                          .mode = MovementMode::Walking}));
    }
}

TEST(MovementEvents, AWallIsHitOnceUntilItIsLeft) {
    Crowd crowd(makeFloor());
    const Placement wall =
        must(crowd.world.level().add(bakeBlock({500, -3000, 0}, {600, 3000, 300}), {{}, 5}));
    must(crowd.world.level().add(bakeBlock({100, -3000, 0}, {200, 3000, 30})));
    crowd.spawn({kOnFloor});
    Watch watch(crowd);
    for (const Vec3 input : {kForward, {1, 1, 0}, {-1, 0, 0}, kForward}) {
        crowd.hold(input);
        watch.run(input.x > 0 ? 1.5 : 0.2);
    }
    ASSERT_EQ(watch.events.size(), 2U) << "a step is no wall";
    const Event& hit = watch.events[0];
    EXPECT_EQ(hit.kind, EventKind::Hit);
    EXPECT_TRUE(isNear(hit.normal, {-1, 0, 0}));
    EXPECT_NEAR(hit.speed, 600, 0.01);
    EXPECT_EQ(hit.placement, wall);
    EXPECT_EQ(hit.surface, 5U);
}

TEST(MovementEvents, ACeilingIsHit) {
    Mesh mesh = makeFloor();
    addBlock(mesh, {-500, -500, 220}, {500, 500, 240});
    Crowd crowd(mesh);
    crowd.spawn({kOnFloor});
    must(crowd.world.jump(crowd.characters));
    Watch watch(crowd);
    watch.run(1);
    ASSERT_EQ(watch.count(EventKind::Hit), 1U);
    EXPECT_TRUE(isNear(watch.all(EventKind::Hit)[0].normal, {0, 0, -1}));
    EXPECT_EQ(watch.count(EventKind::Landed), 1U);
}

TEST(MovementEvents, ChangesOfModeFormAnUnbrokenChain) {
    Crowd crowd(makeFloor(300));
    crowd.spawnWanderers(700, {});
    crowd.hold(kForward);
    std::vector<MovementMode> modes(700, MovementMode::Walking);
    std::uint32_t fellOut = 0;
    for (std::size_t tick = 0; tick < 150; ++tick) {
        must(
            crowd.world.setMode(crowd.only(tick), tick % 2 == 0 ? MovementMode::Flying : MovementMode::None));
        crowd.step();
        fellOut += crowd.world.stats().fellOut;
        for (const Event& event : crowd.world.events()) {
            if (event.kind == EventKind::FellOut) --fellOut;
            if (event.kind != EventKind::ModeChanged) continue;
            ASSERT_EQ(std::exchange(modes[event.character.index], event.mode), event.previousMode);
        }
        ASSERT_EQ(fellOut, 0U);
        ASSERT_TRUE(std::ranges::equal(crowd.read(), modes, {}, &Snapshot::mode));
    }
}

TEST(MovementEvents, CanBeTurnedOffWithoutChangingTheState) {
    Crowd told(makeFloor(300));
    Crowd untold(makeFloor(300), {.movementEvents = false});
    for (Crowd* crowd : {&told, &untold}) {
        crowd->spawn({kOnFloor});
        crowd->hold(kForward);
        Watch watch(*crowd);
        watch.run(2);
        EXPECT_EQ(watch.count(EventKind::FellOut), crowd == &told ? 1U : 0U);
    }
    EXPECT_EQ(told.world.stateHash(), untold.world.stateHash());
}

}  // namespace
}  // namespace throng::testing
