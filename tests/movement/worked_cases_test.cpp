// The velocity model's worked numbers, as docs/movement.md lists them, on every instruction set.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "tests/support/crowd.hpp"
#include "tests/support/must.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

/// The worked numbers are rounded to two decimals.
constexpr double kRounding = 0.011;

class WorkedCases : public ::testing::TestWithParam<Isa> {
protected:
    static Crowd one(const CharacterDef& def, Vec3 velocity, Vec3 input, const Mesh& mesh = makeFloor(),
                     Vec3d feet = kOnFloor) {
        Crowd crowd(mesh, {.runtime = {.isa = GetParam()}});
        crowd.spawn({feet}, def, velocity);
        crowd.hold(input);
        return crowd;
    }

    /// Expects the speed to become `speed` on exactly that frame, `distance` along X.
    static void expectReaches(Crowd crowd, double speed, int frame, double distance, float seconds = kTick) {
        const std::vector<Snapshot> trace = crowd.trace(frame + 1, seconds);
        EXPECT_GT(std::abs(trace[frame - 1].speed() - speed), 0.1);
        EXPECT_NEAR(trace[frame].speed(), speed, 1e-3);
        EXPECT_NEAR(trace[frame + 1].speed(), speed, 1e-3);
        EXPECT_NEAR(trace[frame].feet.x, distance, kRounding);
    }
};

TEST_P(WorkedCases, RestToTopSpeed) {
    const std::vector<Snapshot> trace = one({}, {}, kForward).trace(17);
    for (int frame = 1; frame <= 17; ++frame)
        EXPECT_NEAR(trace[frame].speed() - trace[frame - 1].speed(), 34.133, 1e-3);
    expectReaches(one({}, {}, kForward), 600, 18, 97.04);
    expectReaches(one({}, {}, kForward * 0.5F), 300, 18, 48.52);
    expectReaches(one({.maxWalkSpeed = 500}, {}, kForward), 500, 15, 68.07);
}

TEST_P(WorkedCases, ReleaseAtTopSpeed) {
    const Vec3 running = {600, 0, 0};
    const std::vector<Snapshot> trace = one({}, running, {}).trace(5);
    int frame = 0;
    for (const double speed : {600.0, 405.87, 263.50, 159.10, 82.54, 26.40})
        EXPECT_NEAR(trace[frame++].speed(), speed, kRounding);
    expectReaches(one({}, running, {}), 0, 6, 15.62);
    expectReaches(one({}, running, {}), 0, 3, 11.53, 1.0F / 30);
    expectReaches(one({}, running, {}), 0, 12, 19.53, 1.0F / 120);
    expectReaches(one({.brakingFrictionFactor = 1}, running, {}), 0, 9, 29.08);
    EXPECT_NEAR(one({}, running, {}).trace(2000, 1e-4F).back().feet.x, 23.59, 0.1);
}

TEST_P(WorkedCases, ReleaseWithTheTemplate) {
    CharacterDef def = CharacterDef::thirdPerson();
    expectReaches(one(def, {500, 0, 0}, {}), 0, 5, 12.03);
    def.useSeparateBrakingFriction = true;
    expectReaches(one(def, {500, 0, 0}, {}), 0, 15, 58.33);
}

TEST_P(WorkedCases, RightAngleTurn) {
    const std::vector<Snapshot> trace = one({}, {600, 0, 0}, {0, 1, 0}).trace(30);
    EXPECT_NEAR(trace[1].velocity.x, 520, kRounding);
    EXPECT_NEAR(trace[1].velocity.y, 114.13, kRounding);
    EXPECT_NEAR(trace[2].velocity.x, 450.67, kRounding);
    EXPECT_NEAR(trace[2].velocity.y, 204.03, kRounding);
    EXPECT_NEAR(std::atan2(trace[12].velocity.y, trace[12].velocity.x), radians(80.91), radians(kRounding));
    EXPECT_NEAR(trace[12].speed(), 600, kRounding);
    EXPECT_NEAR(trace[30].feet.x, 59.93, kRounding);
}

TEST_P(WorkedCases, Reverse) {
    const std::vector<Snapshot> trace = one({}, {600, 0, 0}, {-1, 0, 0}).trace(24);
    EXPECT_NEAR(trace[1].velocity.x, 405.87, kRounding);
    EXPECT_GT(trace[5].velocity.x, 0);
    EXPECT_NEAR(trace[6].velocity.x, -14.78, kRounding);
    EXPECT_GT(trace[23].velocity.x, -599);
    EXPECT_NEAR(trace[24].velocity.x, -600, kRounding);
}

TEST_P(WorkedCases, ExcessSpeedBrakesToTheLimit) {
    const std::vector<Snapshot> trace = one({}, {1200, 0, 0}, kForward).trace(2);
    EXPECT_NEAR(trace[1].speed(), 845.87, kRounding);
    EXPECT_NEAR(trace[2].speed(), 600, kRounding);
}

TEST_P(WorkedCases, Jump) {
    const struct {
        float speed, apexTime;
        double apex;
        int landingFrame;
    } jumps[] = {{420, 0.4286F, 90, 52}, {700, 0.7143F, 250, 86}};
    for (const auto& jump : jumps) {
        Crowd crowd = one({.jumpSpeed = jump.speed}, {}, {});
        must(crowd.world.jump(crowd.characters));
        const std::vector<Snapshot> trace = crowd.trace(jump.landingFrame);
        for (int frame = 1; frame < jump.landingFrame; ++frame) {
            const double time = frame / 60.0;
            EXPECT_FALSE(trace[frame].walking());
            EXPECT_NEAR(trace[frame].feet.z - kFloorGap, jump.speed * time - 490 * time * time, kRounding);
        }
        EXPECT_TRUE(trace.back().walking());
        EXPECT_NEAR(trace.back().feet.z, kFloorGap, 1e-3);

        must(crowd.world.jump(crowd.characters));
        crowd.step(1, jump.apexTime);
        EXPECT_NEAR(crowd[0].feet.z - kFloorGap, jump.apex, kRounding);
        EXPECT_NEAR(crowd[0].velocity.z, 0, 0.1);
    }
}

TEST_P(WorkedCases, AirControlFromRest) {
    Crowd crowd = one({}, {}, kForward);
    must(crowd.world.jump(crowd.characters));
    const std::vector<Snapshot> trace = crowd.trace(51);
    EXPECT_NEAR(trace[1].speed(), 3.413, 1e-3);
    EXPECT_NEAR(trace[8].speed(), 27.31, kRounding);
    EXPECT_NEAR(trace[9].speed() - trace[8].speed(), 1.707, 1e-3);
    EXPECT_NEAR(trace[51].speed(), 100.69, kRounding);
    EXPECT_NEAR(trace[51].feet.x, 47.69, kRounding);
}

TEST_P(WorkedCases, FreeFall) {
    Crowd crowd = one({}, {}, {}, makeFloor(), {0, 0, 20000});
    crowd.step(100, 0.014286F);
    EXPECT_NEAR(20000 - crowd[0].feet.z, 1000, 0.1);
    EXPECT_NEAR(crowd[0].velocity.z, -1400, 0.1);
    crowd.step(100, (4000.0F / 980 - 1.4286F) / 100);
    EXPECT_NEAR(20000 - crowd[0].feet.z, 8163, 0.5);
    crowd.step(30);
    EXPECT_EQ(crowd[0].velocity.z, -4000);
    EXPECT_NEAR(20000 - crowd[0].feet.z, 8163 + 2000, 0.5);
}

TEST_P(WorkedCases, Ramp) {
    const auto secondOnRamp = [](const CharacterDef& def) {
        const std::vector<Snapshot> trace = one(def, {}, kForward, makeSlope(30), {0, 0, 8}).trace(120);
        EXPECT_EQ(trace[120].velocity.z, 0);
        return trace[120].feet - trace[60].feet;
    };
    const Vec3d kept = secondOnRamp({});
    EXPECT_NEAR(kept.z, 346.41, kRounding);
    EXPECT_NEAR(std::sqrt(dot(kept, kept)), 692.82, kRounding);
    EXPECT_NEAR(secondOnRamp({.keepHorizontalSpeedOnRamps = false}).x, 519.62, kRounding);
}

TEST_P(WorkedCases, PushingIntoAWall) {
    Mesh mesh = makeFloor(5000);
    addBlock(mesh, {50, -5000, 0}, {150, 5000, 300});
    for (const auto& [degrees, speed] : {std::pair{45.0, 594.63}, std::pair{30.0, 256.00}}) {
        const Vec3 input = {static_cast<float>(std::cos(radians(degrees))),
                            static_cast<float>(std::sin(radians(degrees))), 0};
        const std::vector<Snapshot> trace = one({}, {}, input, mesh).trace(400);
        EXPECT_NEAR(trace[400].velocity.y, speed, 0.02);
        EXPECT_NEAR(distanceBetween(trace[399], trace[400]) * 60, speed, 0.02);
    }
}

TEST_P(WorkedCases, Substeps) {
    const std::pair<float, std::vector<double>> cases[] = {
        {0.06F, {0.03, 0.03}},
        {0.12F, {0.05, 0.035, 0.035}},
        {0.5F, {0.05, 0.05, 0.05, 0.05, 0.05, 0.05, 0.05, 0.15}}};
    for (const auto& [seconds, substeps] : cases) {
        // A walker moves at each substep's final speed, so the distance shows how the step was cut.
        double speed = 0;
        double distance = 0;
        for (const double substep : substeps) distance += (speed += 2048 * substep) * substep;
        Crowd crowd = one({.maxWalkSpeed = 5000}, {}, kForward);
        crowd.step(1, seconds);
        EXPECT_EQ(crowd.world.stats().moves, substeps.size());
        EXPECT_NEAR(crowd[0].feet.x, distance, 1e-3);
    }
}

TEST_P(WorkedCases, TurnsTowardInputTheShortWayAtItsRate) {
    const Vec3 backLeft = {-1, -1, 0};
    const std::vector<Snapshot> trace = one(CharacterDef::thirdPerson(), {}, backLeft).trace(20);
    for (int frame = 0; frame <= 20; ++frame)
        EXPECT_NEAR(trace[frame].yaw, std::max(-500.0 * frame / 60, -135.0), 1e-3);
    EXPECT_NEAR(one({.orientToMovement = true, .yawRate = -1}, {}, backLeft).trace(1).back().yaw, -135, 1e-4);
    EXPECT_EQ(one({.orientToMovement = true, .yawRate = 0}, {}, backLeft).trace(1).back().yaw, 0);
    EXPECT_EQ(one({}, {}, backLeft).trace(5).back().yaw, 0);

    Crowd crowd = one(CharacterDef::thirdPerson(), {}, backLeft);
    crowd.step(20);
    crowd.hold({-1, 1, 0});
    EXPECT_NEAR(crowd.trace(6).back().yaw, 175, 1e-3);
    crowd.hold({});
    EXPECT_NEAR(crowd.trace(6).back().yaw, 175, 1e-3);
}

TEST_P(WorkedCases, HeldJump) {
    for (const auto& [gravity, height] : {std::pair(true, 165.50), std::pair(false, 174.0)}) {
        // Held to its limit, and let go before a longer limit.
        for (const float limit : {0.2F, 5.0F}) {
            Crowd crowd = one({.jumpHoldTime = limit, .gravityDuringJumpHold = gravity}, {}, {});
            must(crowd.world.jump(crowd.characters));
            crowd.step(12);
            if (limit > 1) must(crowd.world.stopJumping(crowd.characters));
            crowd.step();
            const Snapshot state = crowd[0];
            EXPECT_NEAR(state.feet.z - kFloorGap + state.velocity.z * state.velocity.z / 1960, height,
                        kRounding);
        }
    }
}

TEST_P(WorkedCases, SoftStopPreset) {
    expectReaches(one(CharacterDef::thirdPersonSoftStop(), {500, 0, 0}, {}), 0, 15, 58.33);
}

TEST_P(WorkedCases, FlyingRelease) {
    const Snapshot end =
        one({.spawnMode = MovementMode::Flying}, {600, 0, 0}, {}, makeFloor(), {0, 0, 500}).trace(60).back();
    EXPECT_NEAR(end.velocity.x, 382.22, kRounding);
    EXPECT_NEAR(end.feet.x, 481.14, kRounding);
    EXPECT_EQ(end.feet.z, 500);
}

TEST_P(WorkedCases, FloatingPawn) {
    const CharacterDef pawn = CharacterDef::floatingPawn();
    expectReaches(one(pawn, {}, kForward), 1200, 18, 190);
    expectReaches(one(pawn, {1200, 0, 0}, {}), 0, 9, 80);
    const Vec3 turned = one(pawn, {1200, 0, 0}, {0, 1, 0}).trace(1).back().velocity;
    EXPECT_NEAR(turned.x, 1040, kRounding);
    EXPECT_NEAR(turned.y, 226.67, kRounding);
    EXPECT_NEAR(one(pawn, {}, kForward * 0.5F).trace(240).back().speed(), 500, kRounding);
}

INSTANTIATE_TEST_SUITE_P(, WorkedCases, ::testing::ValuesIn(supportedIsas()),
                         [](const auto& isa) { return std::string(name(isa.param)); });

}  // namespace
}  // namespace throng::testing
