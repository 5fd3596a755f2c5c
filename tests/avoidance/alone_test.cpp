// The Avoidance class, without a world.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "tests/support/backward_executor.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/avoidance.hpp"

namespace throng::testing {
namespace {

/// Of many sizes and speeds, apart, on a grid that they all want to cross.
std::vector<AvoidanceAgent> makeAgents(int side) {
    Dice dice(side);
    const auto roll = [&](double low, double high) { return static_cast<float>(dice.between(low, high)); };
    std::vector<AvoidanceAgent> agents;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column) {
            agents.push_back(
                {.feet = {130.0F * static_cast<float>(row), 130.0F * static_cast<float>(column), roll(0, 30)},
                 .wish = {roll(-300, 300), roll(-300, 300), 0},
                 .radius = roll(20, 60),
                 .maxSpeed = roll(100, 400),
                 .def = {.weight = roll(0.2, 5)}});
        }
    }
    return agents;
}

void advance(Avoidance& avoidance, std::vector<AvoidanceAgent>& agents, float seconds) {
    must(avoidance.steer(agents, seconds, {&agents[0].velocity, agents.size(), sizeof(AvoidanceAgent)}));
    for (AvoidanceAgent& agent : agents) agent.feet = agent.feet + agent.velocity * seconds;
}

TEST(AvoidanceAlone, AgentsThatAreApartStayApartAndKeepMoving) {
    Avoidance avoidance = must(Avoidance::create());
    std::vector<AvoidanceAgent> agents = makeAgents(9);
    const std::vector<AvoidanceAgent> start = agents;
    for (int tick = 0; tick < 90; ++tick) {
        advance(avoidance, agents, 1.0F / 30);
        for (const AvoidanceAgent& a : agents) {
            ASSERT_LE(std::hypot(a.velocity.x, a.velocity.y), a.maxSpeed * 1.001);
            for (const AvoidanceAgent* b = agents.data(); b != &a; ++b)
                ASSERT_GE(std::hypot(a.feet.x - b->feet.x, a.feet.y - b->feet.y),
                          a.radius + b->radius - 0.01);
        }
    }
    double progress = 0;
    double unhindered = 0;
    for (std::size_t i = 0; i < agents.size(); ++i) {
        const double wished = std::hypot(start[i].wish.x, start[i].wish.y);
        progress += dot(agents[i].feet - start[i].feet, start[i].wish) / wished;
        unhindered += 3 * std::min<double>(wished, start[i].maxSpeed);
    }
    EXPECT_GT(progress, 0.4 * unhindered);
}

TEST(AvoidanceAlone, ARingOfAgentsCrossesItsMiddle) {
    for (const int count : {2, 4, 32}) {
        std::vector<AvoidanceAgent> agents(count, {.maxSpeed = 140});
        std::vector<Vec3> goals;
        for (int i = 0; i < count; ++i) {
            const double angle = radians(360.0 * i / count);
            agents[i].feet = {static_cast<float>(600 * std::cos(angle)),
                              static_cast<float>(600 * std::sin(angle)), 0};
            goals.push_back(agents[i].feet * -1.0F);
        }
        Avoidance avoidance = must(Avoidance::create());
        for (int tick = 0; tick < 40 * 30; ++tick) {
            for (int i = 0; i < count; ++i) agents[i].wish = (goals[i] - agents[i].feet) * 3.0F;
            advance(avoidance, agents, 1.0F / 30);
        }
        for (int i = 0; i < count; ++i)
            ASSERT_LT(std::hypot(agents[i].feet.x - goals[i].x, agents[i].feet.y - goals[i].y), 10) << count;
    }
}

TEST(AvoidanceAlone, GivesTheSameBitsEverywhere) {
    const auto play = [](const Runtime& runtime, int neighbors) {
        Avoidance avoidance = must(Avoidance::create(runtime, neighbors));
        must(avoidance.setBoundary(std::vector<BoundaryEdge>{{{65, -50, 0}, {65, 5000, 0}}}));
        std::vector<AvoidanceAgent> agents = makeAgents(35);
        for (int tick = 0; tick < 6; ++tick) advance(avoidance, agents, 0.1F);
        std::vector<Vec3> feet(agents.size());
        std::ranges::transform(agents, feet.begin(), &AvoidanceAgent::feet);
        return feet;
    };
    BackwardExecutor executor(3);
    for (const int neighbors : {3, 16}) {
        const std::vector<Vec3> scalar = play({&serialExecutor(), nullptr, Isa::Scalar}, neighbors);
        for (const Isa isa : supportedIsas())
            EXPECT_TRUE(play({&executor, nullptr, isa}, neighbors) == scalar) << name(isa);
    }
}

TEST(AvoidanceAlone, HeedsOnlyItsNearestFewWithinRange) {
    const auto sidestep = [](int neighbors, float range) {
        // One is on a collision course; a nearer one follows harmlessly.
        std::vector<AvoidanceAgent> agents = {{{0, 0, 0}, {100, 0, 0}, {100, 0, 0}},
                                              {{-150, 0, 0}, {100, 0, 0}, {100, 0, 0}},
                                              {{300, 0, 0}, {-100, 0, 0}, {-100, 0, 0}}};
        agents[0].def.range = range;
        Avoidance avoidance = must(Avoidance::create({}, neighbors));
        advance(avoidance, agents, kTick);
        return agents[0].velocity.y;
    };
    EXPECT_GT(sidestep(2, 301), 1);
    EXPECT_EQ(sidestep(1, 301), 0);
    EXPECT_EQ(sidestep(2, 299), 0);
}

TEST(AvoidanceAlone, RefusesBadInputByIndexAndWritesNothing) {
    EXPECT_TRUE(isRefused(Avoidance::create({}, 17), "neighbors is 17"));
    Avoidance avoidance = must(Avoidance::create());
    std::vector<AvoidanceAgent> agents = makeAgents(2);
    const std::vector<Vec3> untouched(4, {7, 7, 7});
    std::vector<Vec3> velocities = untouched;
    EXPECT_TRUE(isRefused(avoidance.steer(agents, 0, velocities), "seconds is 0"));
    EXPECT_TRUE(
        isRefused(avoidance.steer(agents, kTick, std::span(velocities).first(3)), "3 velocities for 4"));
    agents[2].feet.y = std::numeric_limits<float>::quiet_NaN();
    EXPECT_TRUE(isRefused(avoidance.steer(agents, kTick, velocities), "agent 2: a part of feet is nan"));
    EXPECT_EQ(velocities, untouched);
    must(avoidance.steer({}, kTick, {}));
}

}  // namespace
}  // namespace throng::testing
