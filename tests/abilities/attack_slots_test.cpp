// Engage steps: who gets a slot, where the rest wait, and what they go back to.
#include <gmock/gmock.h>

#include <set>

#include "tests/abilities/battlefield.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/angles.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

constexpr double kStrikingDistance = 42 + 42 + 50;

/// Each blow is a cue.
Rules fighting(int slots = 6) {
    const AreaDef foes = {.radius = 1500, .allegiance = Allegiance::Foes, .tags = {.forbidden = {"Dead"}}};
    return {
        .abilities = {
            {.name = "fight",
             .blockedTags = {"Dead"},
             .steps = {{steps::Engage{foes, slots}}, {steps::Cue{"GameplayCue.Blow"}}, {steps::Wait{0.3F}}},
             .rounds = 0,
             .proximity = foes}}};
}

/// Five abreast, back along -X.
std::vector<Vec3d> columnOf(int count, Vec3d front) {
    std::vector<Vec3d> feet(count);
    for (int i = 0; i < count; ++i)
        feet[i] = front + widened({-110.0F * static_cast<float>(i - i % 5) / 5,
                                   110.0F * static_cast<float>(i % 5 - 2), 0});
    return feet;
}

CharacterDef defenderDef() {
    CharacterDef def = soldierOf(2);
    def.avoids = false;
    def.mass = kForever;
    return def;
}

/// The indices of those who strike within a second.
std::set<std::uint32_t> strikers(Battlefield& field, Character target = {}) {
    std::set<std::uint32_t> all;
    for (const AbilityEvent& event : field.watch(AbilityEventKind::CueExecuted, 60)) {
        if (!target || event.other == target) all.insert(event.character.index);
    }
    return all;
}

struct AttackSlots : ::testing::Test {
    void start(const Mesh& mesh, const std::vector<Vec3d>& defenders, const std::vector<Vec3d>& attackers,
               int slots = 6) {
        field.emplace(mesh);
        must(field->abilities().define(fighting(slots)));
        targets = field->muster(defenders, defenderDef());
        horde = field->muster(attackers, soldierOf(1), {"fight"});
    }

    std::optional<Battlefield> field;
    std::vector<Character> targets, horde;
};

TEST_F(AttackSlots, SixSurroundOneAndTheRestStandClear) {
    start(makeFloor(), {at(0)}, columnOf(30, at(-600)));
    field->step(900);
    const std::set<std::uint32_t> inSlots = strikers(*field);
    ASSERT_EQ(inSlots.size(), 6);
    const std::vector<Snapshot> before = field->read();
    std::vector<double> bearings;
    for (const Character attacker : horde) {
        const Vec3d feet = before[attacker.index].feet;
        if (inSlots.contains(attacker.index)) {
            EXPECT_LE(distanceBetween(before[0], before[attacker.index]), kStrikingDistance);
            bearings.push_back(atan2Degrees(feet.y, feet.x));
        } else {
            EXPECT_GT(distanceBetween(before[0], before[attacker.index]), kStrikingDistance + 2 * 42);
        }
    }
    std::ranges::sort(bearings);
    for (std::size_t i = 1; i < bearings.size(); ++i) EXPECT_NEAR(bearings[i] - bearings[i - 1], 60, 30);
    const auto waitsBeyond = [&](Character own) {
        return !inSlots.contains(own.index) && before[own.index].feet.x > 0;
    };
    EXPECT_GE(std::ranges::count_if(horde, waitsBeyond), 3) << "some wait on the far side";
    EXPECT_EQ(strikers(*field), inSlots);
    for (const Character attacker : horde) {
        const Snapshot now = (*field)[attacker.index];
        EXPECT_LT(distanceBetween(now, before[attacker.index]), 1);
        EXPECT_LT(std::abs(signedDegrees(now.yaw - atan2Degrees(-now.feet.y, -now.feet.x))), 21);
    }
    EXPECT_LT(field->world.deepestOverlap(), 0.01);
}

TEST_F(AttackSlots, AFreedSlotIsSoonTaken) {
    start(makeFloor(), {at(0)}, columnOf(20, at(-600)), 4);
    field->step(360);
    const Ability fight = must(field->abilities().findAbility("fight"));
    for (int way = 0; way < 3; ++way) {
        const std::set<std::uint32_t> before = strikers(*field);
        ASSERT_EQ(before.size(), 4) << way;
        const Character gone = field->characters[*before.begin()];
        if (way == 0) must(field->world.remove({&gone, 1}));
        if (way == 1) must(field->abilities().revoke({&gone, 1}, fight));
        if (way > 0) must(field->world.teleport({&gone, 1}, {.feet = std::vector{at(2500, 200.0 * way)}}));
        field->step(120);
        EXPECT_FALSE(strikers(*field).contains(gone.index));
    }
    EXPECT_EQ(strikers(*field).size(), 4);
}

TEST_F(AttackSlots, AttackersSpreadOverTargetsWithFreeSlots) {
    start(makeFloor(), {at(0), at(700, 300), at(700, -400)}, columnOf(9, at(-500)), 3);
    field->step(480);
    for (const Character target : targets) EXPECT_EQ(strikers(*field, target).size(), 3);
}

TEST_F(AttackSlots, WallsTakeSlotsButStarveNobody) {
    for (const int slots : {1, 2, 6}) {
        // In a corner.
        start(floorWith({{{45, -2000, 0}, {60, 2000, 300}}, {{-2000, 45, 0}, {60, 60, 300}}}), {at(0)},
              columnOf(10, at(-600, -500)), slots);
        field->step(300);
        const std::size_t count = strikers(*field).size();
        EXPECT_GE(count, 1) << slots;
        EXPECT_LE(count, std::min(slots, 2)) << slots;
    }
}

TEST_F(AttackSlots, TheyFindTheWayOntoARampartAndIgnoreOneWithNone) {
    Mesh mesh = floorWith({{{0, -100, 0}, {1200, 100, 200}}, {{-300, 500, 0}, {-100, 700, 150}}});
    addStairs(mesh, {-400, 0, 0}, 10, 20, 40, 200);
    start(mesh, {at(600, 0, 200), at(-200, 600, 150)}, columnOf(5, at(0, 1100)));
    field->step(600);
    const std::set<std::uint32_t> inSlots = strikers(*field, targets[0]);
    EXPECT_GE(inSlots.size(), 1);
    for (const std::uint32_t index : inSlots) EXPECT_NEAR((*field)[index].feet.z, 200, 5);
    EXPECT_THAT(strikers(*field, targets[1]), ::testing::IsEmpty());
}

TEST_F(AttackSlots, TheyGoBackToTheirDrives) {
    start(makeFloor(), {at(0)}, columnOf(5, at(-600)));
    const std::vector<Vec3d> goals = {at(2000, 2000), at(2900, 2900)};
    must(field->world.navigate(field->only(1), goals, {.nearest = true}));
    must(field->world.seek(field->only(2), std::vector{at(0, -1500)}));
    must(field->world.holdInput(field->only(3), std::vector{Vec3{-0.5F, 0, 0}}));
    must(field->world.wander(field->only(4)));
    const std::vector<Vec3d> waypoints = {at(800, -800), at(1500, -1500)};
    must(field->world.followRoute(field->only(5), {waypoints}));
    field->step(240);
    ASSERT_EQ(strikers(*field).size(), 5);
    // An order given meanwhile replaces the one that it goes back to.
    must(field->world.seek(field->only(4), std::vector{at(0, 1500)}));
    field->step(60);
    must(decodeSnapshot(field->world, encoded(field->world)));
    must(field->world.remove(targets));
    field->step(700);
    EXPECT_LT(length(field->feetOf(horde[0]) - goals[0]), 20);
    EXPECT_LT(length(field->feetOf(horde[1]) - at(0, -1500)), 20);
    EXPECT_LT(field->feetOf(horde[2]).x, -1500);
    EXPECT_LT(length(field->feetOf(horde[3]) - at(0, 1500)), 20);
    EXPECT_LT(length(field->feetOf(horde[4]) - waypoints[1]), 20);
}

TEST_F(AttackSlots, ADriveThatIsGivenInEveryStepDoesNotBreakOffTheFight) {
    // The target is on a rampart, so they navigate to it.
    Mesh mesh = floorWith({{{0, -400, 0}, {1200, 400, 200}}});
    addStairs(mesh, {-400, 0, 0}, 10, 20, 40, 800);
    const std::vector<Vec3d> goal = {at(-3000)};
    for (const bool navigates : {true, false}) {
        start(mesh, {at(600, 0, 200)}, columnOf(3, at(300, 800)));
        for (int tick = 0; tick < 600; ++tick) {
            must(navigates ? field->world.navigate(horde, goal)
                           : field->world.seek(horde, std::vector(3, goal[0])));
            if (tick % 100 == 50) must(decodeSnapshot(field->world, encoded(field->world)));
            field->step();
        }
        EXPECT_EQ(strikers(*field).size(), 3) << navigates;
        must(field->world.remove(targets));
        field->step(1200);
        for (const Character one : horde) EXPECT_LT(length(field->feetOf(one) - goal[0]), 200) << navigates;
    }
}

TEST_F(AttackSlots, AnOrderToStandOutlastsTheFight) {
    start(makeFloor(), {at(0)}, columnOf(10, at(-600)));
    must(field->world.navigate(horde, std::vector{at(3000)}));
    field->step(360);
    must(field->world.holdInput(horde, std::vector(horde.size(), Vec3())));
    must(field->world.remove(targets));
    field->step(300);
    for (const Character one : horde) EXPECT_LT(length(field->feetOf(one)), 600);
}

TEST_F(AttackSlots, TheyKeepTheirPlacesWhileTheTargetJumps) {
    start(makeFloor(), {at(0)}, columnOf(15, at(-600)));
    field->step(480);
    const std::set<std::uint32_t> inSlots = strikers(*field);
    const std::vector<Snapshot> before = field->read();
    must(field->world.launch(targets, std::vector{Vec3{0, 0, 800}}));
    field->step(30);
    EXPECT_THAT(field->watch(AbilityEventKind::CueExecuted, 40), ::testing::IsEmpty());
    field->step(30);
    EXPECT_EQ(strikers(*field), inSlots);
    for (const Character one : horde) EXPECT_LT(length(field->feetOf(one) - before[one.index].feet), 30);
}

TEST_F(AttackSlots, AFlyerOutOfReachDrawsNobodyFromOneOnTheGround) {
    for (const double height : {200.0, 600.0}) {
        start(makeFloor(), {at(-400, 0, height), at(500)}, columnOf(5, at(-600)));
        must(field->world.setMode(field->only(0), MovementMode::Flying));
        field->step(420);
        EXPECT_EQ(strikers(*field, targets[1]).size(), 5) << height;
    }
}

TEST_F(AttackSlots, BadStepsAreRefused) {
    Battlefield own(makeFloor());
    const auto define = [&](const steps::Engage& step) {
        return own.abilities().define({.abilities = {{.name = "a", .steps = {{step}}}}});
    };
    EXPECT_TRUE(isRefused(define({.slots = 33}), "the number of slots is 33"));
    EXPECT_TRUE(isRefused(define({.reach = 0}), "the reach is 0"));
    EXPECT_TRUE(isRefused(define({.area = {.halfAngle = 40}}), "a whole sphere"));
}

/// Two armies that march, engage, kill, raise the dead and leave corpses that go.
Battlefield makeWar(const Runtime& runtime) {
    Battlefield field(makeLevel(floorWith({{{-50, -900, 0}, {50, 300, 300}}}), runtime),
                      {.runtime = runtime});
    Rules rules = fighting(4);
    rules.attributes = {{.name = "Health", .base = 2, .min = 0.0F, .emptiedEvent = "Event.Killed"}};
    rules.effects = {instant("hit", ModifierOp::Add, -1.0F)};
    rules.immobilizingTags = {"Dead"};
    rules.abilities[0].tags = {"Attack"};
    rules.abilities[0].proximity->radius = 500;
    rules.abilities[0].steps[1] = {steps::Apply{"hit", Recipient::Target}};
    rules.abilities.push_back({.name = "die",
                               .cancels = {"Attack"},
                               .ownedTags = {"Dead"},
                               .triggers = {{"Event.Killed"}},
                               .steps = {{steps::Wait{0.1F, 0.2F}},
                                         {steps::Spawn{.kind = "ghost", .count = 2, .joinsOwner = true},
                                          AbilityStep::OnFailure::Continue},
                                         {steps::Remove{}}}});
    rules.kinds = {{.name = "ghost",
                    .type = must(field.world.addType(soldierOf(4))),
                    .drive = SpawnDrive::Wander,
                    .abilities = {"fight", "die"}}};
    must(field.abilities().define(rules));
    // They have two ranges of ids, and the newcomers start a third.
    for (int rank = 0; rank < 17; ++rank) {
        for (const double side : {-1.0, 1.0}) {
            std::vector<Vec3d> feet(30);
            for (int file = 0; file < 30; ++file)
                feet[file] = at(side * (200 + 200 * rank), 130.0 * (file - 15));
            must(field.world.navigate(field.muster(feet, soldierOf(side < 0 ? 1 : 2), {"fight", "die"}),
                                      std::vector{at(-side * 5000)}));
        }
    }
    return field;
}

TEST(AWar, HasTheSameBitsInAnyOrderOfTasksAndAfterALoad) {
    BackwardExecutor backward(3);
    Battlefield war = makeWar({&serialExecutor()}),
                other = makeWar({.executor = &backward, .isa = supportedIsas().back()});
    std::size_t removed = 0;
    for (int tick = 1; tick <= 150; ++tick) {
        removed += war.watch(AbilityEventKind::Removed).size();
        other.step();
        ASSERT_TRUE(std::ranges::equal(war.abilities().events(), other.abilities().events())) << tick;
        if (tick % 30 != 0) continue;
        ASSERT_EQ(war.world.stateHash(), other.world.stateHash()) << tick;
        must(decodeSnapshot(other.world, encoded(war.world)));
    }
    EXPECT_GT(removed, 20);
    EXPECT_GT(war.world.size(), 1024);
}

}  // namespace
}  // namespace throng::testing
