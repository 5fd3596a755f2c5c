// Gaits and the blend of clips, against the formulas of docs/drawing.md in doubles.
#include <gmock/gmock.h>

#include <numbers>

#include "tests/snapshot/forgery.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

const CharacterDef kWalker = {.tracksGait = true};

std::vector<Gait> gaitsOf(const Crowd& crowd, float rewind = 0) {
    std::vector<Gait> gaits(crowd.characters.size());
    must(crowd.world.readGaits(crowd.characters, rewind, gaits));
    return gaits;
}

double cyclesApart(double a, double b) { return std::abs(std::remainder(a - b, 1)); }

Clip addStillClip(Crowd& crowd, float length) {
    return must(crowd.world.animator().addClip({std::vector{0.0F, length}, std::vector<Vec3>(2)}));
}

struct PlainGait {
    double cycles = 0, forward = 0, right = 0;

    void step(const CharacterDef& def, const Snapshot& from, const Snapshot& to, double seconds) {
        const Vec3d move = to.feet - from.feet;
        const double yaw = to.yaw * std::numbers::pi / 180,
                     share = 1 - std::exp(-seconds / def.gaitSmoothing);
        forward += ((move.x * std::cos(yaw) + move.y * std::sin(yaw)) / seconds - forward) * share;
        right += ((move.y * std::cos(yaw) - move.x * std::sin(yaw)) / seconds - right) * share;
        if (to.mode == MovementMode::Falling) return;
        cycles +=
            std::hypot(move.x, move.y) / (def.strideLength + def.strideGain * std::hypot(forward, right));
    }
};

void expectLike(const Gait& gait, const PlainGait& start, const PlainGait& end, double rewind) {
    EXPECT_LT(cyclesApart(gait.phase, std::lerp(end.cycles, start.cycles, rewind)), 1e-3);
    EXPECT_TRUE(gait.phase >= 0 && gait.phase < 1);
    EXPECT_NEAR(gait.speed * gait.forward, std::lerp(end.forward, start.forward, rewind), 0.2);
    EXPECT_NEAR(gait.speed * gait.right, std::lerp(end.right, start.right, rewind), 0.2);
    EXPECT_NEAR(std::hypot(gait.forward, gait.right), 1, 1e-5);
}

TEST(Gaits, FollowTheFormulasThroughTurnsJumpsCollisionsAndTeleports) {
    const CharacterDef defs[] = {
        kWalker,
        {.orientToMovement = true, .solid = true, .tracksGait = true, .strideLength = 60, .strideGain = 0.1F},
        {.maxWalkSpeed = 150, .solid = true, .tracksGait = true, .gaitSmoothing = 0.5F}};
    Crowd crowd(makeTerrain(24), {.fallOutDepth = 1e6F});
    for (int kind = 0; kind < 3; ++kind) crowd.spawnWanderers(25, defs[kind], kind + 1);
    std::vector<PlainGait> plain;
    for (const Gait& gait : gaitsOf(crowd)) plain.push_back({gait.phase});
    Dice dice(1);
    for (int tick = 0; tick < 200 && !HasFailure(); ++tick) {
        must(crowd.world.jump(crowd.only(dice.below(75))));
        const Vec3d elsewhere = crowd[dice.below(75)].feet + Vec3d{0, 0, 200};
        must(crowd.world.teleport(crowd.only(dice.below(25)), {.feet = {&elsewhere, 1}}));
        const auto seconds = static_cast<float>(dice.between(0.004, 0.05));
        const std::vector<Snapshot> before = crowd.read();
        crowd.step(1, seconds);
        ASSERT_EQ(crowd.world.stats().fellOut, 0);
        const std::vector<Snapshot> after = crowd.read();
        const auto rewind = static_cast<float>(dice.below(3) * 0.5);
        const std::vector<Gait> gaits = gaitsOf(crowd, rewind);
        for (std::size_t i = 0; i < plain.size(); ++i) {
            const PlainGait start = plain[i];
            plain[i].step(defs[i / 25], before[i], after[i], seconds);
            expectLike(gaits[i], start, plain[i], rewind);
        }
    }
    EXPECT_GT(plain[0].cycles, 3);
}

TEST(Gaits, StandOnAPlatformAndAgainstAWall) {
    for (const bool solid : {false, true}) {
        Mesh mesh = makeFloor();
        addBlock(mesh, {34.2, 900, 0}, {200, 1100, 300});
        Crowd crowd(mesh);
        const Placement deck = must(crowd.world.level().add(bakeBlock({-500, -300, 0}, {500, 300, 100})));
        crowd.spawn({{0, 100, 100 + kFloorGap}, {0, 1000, kFloorGap}, {-400, -100, 100 + kFloorGap}},
                    {.maxWalkSpeed = 200, .solid = solid, .tracksGait = true});
        must(crowd.world.holdInput(std::span(crowd.characters).last(2), std::vector{kForward, kForward}));
        const std::vector<Gait> before = gaitsOf(crowd);
        for (int tick = 1; tick <= 90; ++tick) {
            must(crowd.world.level().move(deck, {{tick * -5.0, 0, 0}}));
            crowd.step();
        }
        const std::vector<Gait> after = gaitsOf(crowd);
        EXPECT_NEAR(crowd[0].feet.x, -450, 0.1);
        for (const int i : {0, 1}) {
            EXPECT_LT(after[i].speed, 0.2) << i;
            EXPECT_LT(cyclesApart(after[i].phase, before[i].phase), 0.01) << i;
        }
        // The deck takes it backward, and it walks forward.
        EXPECT_NEAR(after[2].speed * after[2].forward, 200, 0.5);
    }
}

TEST(Gaits, DoNotJumpAtARespawn) {
    Crowd crowd(makeFloor(300));
    crowd.spawn({kOnFloor}, kWalker);
    crowd.hold(kForward);
    Gait before;
    while (crowd.world.stats().fellOut == 0) {
        before = gaitsOf(crowd)[0];
        crowd.step();
    }
    EXPECT_EQ(gaitsOf(crowd)[0].phase, before.phase);
    EXPECT_NEAR(gaitsOf(crowd)[0].speed, before.speed * std::exp(-kTick / kWalker.gaitSmoothing), 0.01);
}

TEST(Gaits, OfThoseWhoSetOffTogetherAreOutOfStep) {
    Crowd crowd(makeFloor());
    crowd.spawn(std::vector(800, kOnFloor), kWalker);
    crowd.hold(kForward);
    crowd.step(20);
    int inEighths[8] = {};
    for (const Gait& gait : gaitsOf(crowd)) ++inEighths[static_cast<int>(gait.phase * 8)];
    EXPECT_THAT(inEighths, ::testing::Each(::testing::AllOf(::testing::Gt(70), ::testing::Lt(130))));
}

TEST(Gaits, ComeToRestForThoseWhoStopOrSleep) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, {0, 2000, kFloorGap}}, kWalker);
    crowd.hold(kForward);
    crowd.step(30);
    const ActiveRegion region = ActiveRegion::around(crowd.characters[0], 500);
    must(crowd.world.setActivation({.regions = {&region, 1}}));
    crowd.step();
    ASSERT_EQ(crowd.world.stats().asleep, 1);
    EXPECT_EQ(gaitsOf(crowd, 1)[1].speed, 0);
    EXPECT_EQ(gaitsOf(crowd, 1)[1].phase, gaitsOf(crowd)[1].phase);
    crowd.hold({});
    crowd.step(100);
    EXPECT_EQ(gaitsOf(crowd)[0].speed, 0);
}

class ClipBlend : public ::testing::Test {
protected:
    static constexpr float kStep = 0.025F;

    ClipBlend() { crowd.spawn({kOnFloor}, kWalker); }

    void play(const PlayDef& def) { must(crowd.world.animator().play(crowd.characters, def)); }
    void expectAfter(int steps, Clip clip, double time, double weight, float rewind = 0) {
        crowd.step(steps, kStep);
        const Gait gait = gaitsOf(crowd, rewind)[0];
        EXPECT_EQ(gait.clip, clip);
        EXPECT_NEAR(gait.clipTime, time, 1e-4);
        EXPECT_NEAR(gait.clipWeight, weight, 1e-4);
    }

    Crowd crowd{makeFloor()};
    Clip strike = addStillClip(crowd, 0.51F), flinch = addStillClip(crowd, 1);
};

TEST_F(ClipBlend, RisesAndThenFallsOnTheLastPose) {
    play({strike});
    expectAfter(1, strike, 0.025, 0.25);
    expectAfter(0, strike, 0.0125, 0.125, 0.5F);
    expectAfter(19, strike, 0.5, 1);
    expectAfter(1, strike, 0.51, 0.875);
    expectAfter(0, strike, 0.505, 0.9375, 0.5F);
    expectAfter(7, strike, 0.51, 0);
    expectAfter(0, strike, 0.51, 0.125, 1);
    expectAfter(2, {}, 0, 0, 1);
}

TEST_F(ClipBlend, RunsOnAsItFallsAfterAStop) {
    play({.clip = flinch, .rate = -2});
    expectAfter(6, flinch, 0.7, 1);
    must(crowd.world.animator().stop(crowd.characters));
    expectAfter(4, flinch, 0.5, 0.5);
}

TEST_F(ClipBlend, GivesWayToTheNextClipOrToItselfWithNoJump) {
    play({strike});
    expectAfter(8, strike, 0.2, 1);
    play({flinch});
    expectAfter(2, strike, 0.25, 0.5);
    expectAfter(2, strike, 0.3, 0);
    expectAfter(1, flinch, 0.125, 0.25);
    expectAfter(5, flinch, 0.25, 1);
    play({flinch});
    expectAfter(4, flinch, 0.35, 0);
    expectAfter(2, flinch, 0.15, 0.5);
}

TEST_F(ClipBlend, RewindsAcrossTheSeamOfALoop) {
    play({.clip = strike, .loops = true});
    expectAfter(21, strike, 0.015, 1);
    expectAfter(0, strike, 0.505, 1, 0.8F);
}

/// Some track their gaits and some do not, and they are many enough to be read in the order of storage.
struct Parade {
    explicit Parade(const Runtime& runtime) : crowd(makeFloor(), {.runtime = runtime}) {
        crowd.spawnWanderers(2100, kWalker);
        crowd.spawnWanderers(30, {}, 2);
    }
    std::uint64_t march(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) {
            must(crowd.world.animator().play(std::span(crowd.characters).last(50 + 37 * (tick % 4)).first(40),
                                             {.clip = clip, .loops = tick % 3 == 0}));
            crowd.step(2);
        }
        const std::vector<Gait> gaits = gaitsOf(crowd, 0.3F);
        return XXH64(gaits.data(), std::span(gaits).size_bytes(), crowd.world.stateHash());
    }

    Crowd crowd;
    Clip clip = addStillClip(crowd, 0.09375F);
};

TEST(Gaits, HaveTheSameBitsEverywhereAndAllocateNothing) {
    BackwardExecutor threads(3);
    const std::uint64_t expected = Parade({.executor = &threads, .isa = Isa::Scalar}).march(8);
    for (const Isa isa : supportedIsas()) {
        CountingAllocator allocator;
        Parade parade({.executor = &serialExecutor(), .allocator = &allocator, .isa = isa});
        EXPECT_EQ(parade.march(8), expected) << name(isa);
        parade.crowd.step(2);
        const std::size_t before = allocator.allocations;
        parade.crowd.step(5);
        EXPECT_EQ(allocator.allocations, before);

        const std::vector<Gait> all = gaitsOf(parade.crowd, 0.3F);
        for (std::size_t i = 0; i < all.size(); i += 7) {
            Gait alone;
            must(parade.crowd.world.readGaits(parade.crowd.only(i), 0.3F, {&alone, 1}));
            EXPECT_EQ(std::pair(alone.phase, alone.clipTime), std::pair(all[i].phase, all[i].clipTime));
            EXPECT_EQ(alone.speed > 0, i < 2100);
        }
    }
}

TEST(Gaits, AreKeptThroughRollbackAndFiles) {
    Parade parade({}), other({});
    parade.march(3);
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(parade.crowd.world));
    Bytes file = encoded(parade.crowd.world);
    const std::uint64_t then = parade.march(0), later = parade.march(3);
    must(snapshot.restore(parade.crowd.world));
    must(decodeSnapshot(other.crowd.world, file));
    for (Parade* restored : {&parade, &other}) {
        EXPECT_EQ(restored->march(0), then);
        EXPECT_EQ(restored->march(3), later);
    }

    const std::size_t gains = placeOf(file, "weightGain") + 40;
    ASSERT_LT(gains, file.size());
    std::fill_n(&file[gains], 8, 0x7E);
    EXPECT_TRUE(isRefused(decodeSnapshot(other.crowd.world, resealed(file)), "gait is out of range",
                          ErrorCode::BadFile));
}

TEST(Gaits, TakeMemoryAndEnterTheHashOnlyWhereTheyAreTracked) {
    const auto walk = [](const CharacterDef& def) {
        CountingAllocator allocator;
        Crowd crowd(makeFloor(), {.runtime = {.allocator = &allocator}});
        crowd.spawnWanderers(1600, def);
        crowd.step(5);
        return std::tuple(allocator.liveBytes, crowd.world.stateHash(), gaitsOf(crowd)[0].speed);
    };
    const auto [plainBytes, plainHash, plainSpeed] = walk({});
    const auto [bytes, hash, speed] = walk(kWalker);
    EXPECT_NEAR(static_cast<double>(bytes - plainBytes) / 1600, 56, 8);
    EXPECT_NE(hash, plainHash);
    EXPECT_EQ(plainSpeed, 0);
    EXPECT_GT(speed, 0);
}

TEST(Gaits, RefuseBadArguments) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, kOnFloor}, kWalker);
    std::vector<Gait> gaits(2);
    EXPECT_TRUE(isRefused(crowd.world.readGaits(crowd.characters, 1.5F, gaits), "rewind is 1.5"));
    EXPECT_TRUE(isRefused(crowd.world.readGaits(crowd.only(0), 0, gaits), "2 gaits for 1"));
    must(crowd.world.remove(crowd.only(1)));
    EXPECT_TRUE(isRefused(crowd.world.readGaits(crowd.characters, 0, gaits), "1 of the list",
                          ErrorCode::StaleHandle));
}

}  // namespace
}  // namespace throng::testing
