// Very many characters on one point.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "tests/support/dice.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

constexpr CharacterDef kAvoider = {.avoids = true};

double furthestOf(const std::vector<Snapshot>& states) {
    double furthest = 0;
    for (const Snapshot& state : states)
        furthest = std::max(furthest, std::hypot(state.feet.x, state.feet.y));
    return furthest;
}

TEST(Heaps, G1AHeapClearsAboutAsFastAsItsOutermostCanWalk) {
    constexpr int kCount = 3000;
    // Of the disc that they fill when packed as closely as can be.
    const double radius = 34 * std::sqrt(kCount / 0.9069);
    for (const auto& [rate, speed] : {std::pair{60, 600.0F}, {20, 140.0F}}) {
        Crowd crowd(makeFloor(10000));
        crowd.spawn(std::vector(kCount, kOnFloor), {.maxWalkSpeed = speed, .avoids = true}, {speed, 0, 0});
        crowd.step(static_cast<int>((1.6 * radius / speed + 1) * rate), 1.0F / static_cast<float>(rate));
        EXPECT_GT(closestPair(crowd.read()), 65) << rate << " Hz";
        EXPECT_LT(furthestOf(crowd.read()), 1.7 * radius);
    }
}

// The slowest of a heap walk off at a few centimetres a second, and enough of those are a heap themselves.
TEST(Heaps, TheMiddleOfAGreatHeapOfSlowWalkersClearsToo) {
    Crowd crowd(makeFloor(10000));
    crowd.spawn(std::vector(5000, kOnFloor), {.radius = 10, .maxWalkSpeed = 100, .avoids = true});
    crowd.step(15 * 20, 1.0F / 20);
    EXPECT_LT(crowd.world.deepestOverlap(), 0.1);
}

TEST(Heaps, AHeapInACornerClears) {
    Mesh mesh = makeFloor(10000);
    addBlock(mesh, {-100, -100, 0}, {-40, 9000, 300});
    addBlock(mesh, {-100, -100, 0}, {9000, -40, 300});
    Crowd crowd(mesh);
    crowd.spawn(std::vector(1000, kOnFloor), kAvoider);
    crowd.step(14 * 60);
    EXPECT_GT(closestPair(crowd.read()), 65);
    for (const Snapshot& state : crowd.read()) ASSERT_GT(std::min(state.feet.x, state.feet.y), -6);
}

TEST(Heaps, GiveTheSameBitsOnEveryInstructionSet) {
    std::vector<std::uint64_t> hashes;
    for (const Isa isa : supportedIsas()) {
        Crowd crowd(makeFloor(), {.runtime = {.isa = isa}});
        crowd.spawn(std::vector(200, kOnFloor), kAvoider);
        crowd.spawn(std::vector(20, onFloor(10, 0)), {.radius = 60, .avoids = true});
        crowd.step(60);
        hashes.push_back(crowd.world.stateHash());
    }
    EXPECT_EQ(std::ranges::count(hashes, hashes[0]), std::ssize(hashes));
}

std::map<std::uint32_t, std::vector<std::uint32_t>> contactsOf(const Crowd& crowd) {
    std::map<std::uint32_t, std::vector<std::uint32_t>> contacts;
    for (const Event& event : crowd.world.events()) {
        if (event.kind == EventKind::Contact) contacts[event.character.index].push_back(event.other.index);
    }
    return contacts;
}

TEST(Heaps, G1EachHostDrivenCharacterRaisesABoundedNumberOfContacts) {
    Dice dice(1);
    std::vector<Vec3d> feet(500, kOnFloor);
    for (std::size_t i = 0; i < 250; ++i) feet[i] = onFloor(dice.between(-60, 60), dice.between(-60, 60));
    Crowd crowd(makeFloor());
    must(crowd.world.setHostPoses(crowd.spawn(feet), {feet}));
    crowd.step();
    const auto contacts = contactsOf(crowd);
    ASSERT_EQ(contacts.size(), feet.size());
    for (const auto& [id, others] : contacts) {
        EXPECT_EQ(others.size(), kMaxContactEvents);
        EXPECT_EQ(std::ranges::adjacent_find(others), others.end());
        for (const std::uint32_t other : others) {
            ASSERT_NE(other, id);
            ASSERT_LE(std::hypot(feet[id].x - feet[other].x, feet[id].y - feet[other].y), 69);
        }
    }
}

TEST(Heaps, TheDeepestContactsAreTheOnesRaised) {
    std::vector<Vec3d> feet;
    for (int i = 50; i > 0; --i) feet.push_back(onFloor(i * 5 * std::cos(i), i * 5 * std::sin(i)));
    Crowd crowd(makeFloor());
    crowd.spawn(feet, {.spawnMode = MovementMode::None});
    const std::vector<Vec3d> middle = {kOnFloor};
    must(crowd.world.setHostPoses(crowd.spawn(middle, {.radius = 300, .halfHeight = 300}), {middle}));
    crowd.step();
    const std::vector<std::uint32_t> others = contactsOf(crowd).at(50);
    ASSERT_EQ(others.size(), kMaxContactEvents);
    EXPECT_EQ(std::ranges::min(others), 50 - kMaxContactEvents);
}

TEST(Heaps, OneInAHeapOfHostDrivenWalksOut) {
    const std::vector<Vec3d> feet(100, kOnFloor);
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor});
    must(crowd.world.setHostPoses(crowd.spawn(feet), {feet}));
    crowd.step(120);
    EXPECT_GE(std::hypot(crowd[0].feet.x, crowd[0].feet.y), 67.9);
}

}  // namespace
}  // namespace throng::testing
