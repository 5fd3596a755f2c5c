// Lines of sight, and abilities that start when someone is near.
#include <gmock/gmock.h>

#include "tests/abilities/battlefield.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"

namespace throng::testing {
namespace {

constexpr Boundsd kScreen = {{100, -300, 0}, {110, 300, 300}};

/// The numbers of those whom character 0 hurts with these steps.
std::string hurtBy(Battlefield& field, const std::vector<AbilityStep>& steps,
                   std::optional<std::size_t> target = {}) {
    must(field.abilities().define(
        rulesWith({instant("hit", ModifierOp::Add, -1.0F)}, {{.name = "act", .steps = steps}})));
    Roster roster = field.roster();
    roster.grant("act");
    roster.activate("act", 0, target);
    field.step();
    std::string hurt;
    for (std::size_t who = 0; who < field.characters.size(); ++who)
        hurt += roster.current("Health", who) < 100 ? std::to_string(who) : "";
    return hurt;
}

TEST(Sight, AWallHidesByDefault) {
    const auto hurt = [](const std::vector<AbilityStep>& steps, const Boundsd& wall = kScreen) {
        Battlefield field(floorWith({wall}));
        field.spawn({at(60), at(150), at(-200), at(300)});
        return hurtBy(field, steps, 1);
    };
    const AbilityStep bite = {steps::Apply{"hit", Recipient::Target}};
    EXPECT_EQ(hurt({{steps::Pick{}}, bite}), "2");
    EXPECT_EQ(hurt({{steps::Pick{{.halfAngle = 30}}}, bite}), "");
    EXPECT_EQ(hurt({{steps::Pick{{.needsSight = false}}}, bite}), "1");
    EXPECT_EQ(hurt({{steps::Pick{{.layers = 0}}}, bite}), "1");
    EXPECT_EQ(hurt({{steps::Pick{}}, bite}, {{100, -300, 0}, {110, 300, 120}}), "1") << "over a parapet";
    EXPECT_EQ(hurt({{steps::Pick{}}, {steps::Seek{}}, bite}), "1") << "one who hunts needs no sight";
    EXPECT_EQ(hurt({{steps::Pick{}}, bite, {steps::Seek{}}}), "2");
    EXPECT_EQ(hurt({{steps::Apply{"hit", Recipient::Area}}}), "2");
    EXPECT_EQ(hurt({{steps::Apply{"hit", Recipient::Area, {.needsSight = false}}}}), "123");
    EXPECT_EQ(hurt({{steps::Apply{"hit", Recipient::Area, {.isAroundTarget = true}}}}), "13");
}

TEST(Sight, ABlastOnAWallReachesOnlyItsOwnSide) {
    Mesh mesh = makeFloor();
    addSheet(mesh, {1000, -500, 0}, {0, 1000, 0}, {0, 0, 400});
    Battlefield field(mesh);
    field.spawn({at(0), at(900, 150), at(1100, 150)});
    EXPECT_EQ(
        hurtBy(field, {{steps::Sweep{}}, {steps::Apply{"hit", Recipient::Area, {.isAroundTarget = true}}}}),
        "1");
}

TEST(Sight, APickLooksPastAHiddenCrowd) {
    for (const float halfAngle : {180.0F, 170.0F}) {
        Battlefield field(floorWith({kScreen}));
        field.spawn({at(0)});
        for (int i = 0; i < 60; ++i) field.spawn({at(200 + i, i)}, {.groups = 2});
        for (int i = 0; i < 20; ++i) field.spawn({at(0, 400 + i)}, {.groups = 2});
        // The fourth of those in sight is the 64th nearest.
        EXPECT_EQ(hurtBy(field,
                         {{steps::Pick{{.halfAngle = halfAngle}}}, {steps::Apply{"hit", Recipient::Target}}}),
                  "64");
    }
}

Rules biting(const AreaDef& area) {
    return rulesWith({granting("rest", "Cooldown.Bite", 0.5F)}, {{.name = "bite",
                                                                  .blockedTags = {"Dead"},
                                                                  .cooldown = "rest",
                                                                  .steps = {{steps::Commit{}}},
                                                                  .proximity = area}});
}

TEST(Proximity, StartsInTheStepInWhichAFoeIsInRangeAndItCan) {
    Battlefield field(makeFloor());
    must(field.abilities().define(biting({.radius = 100, .allegiance = Allegiance::Foes})));
    field.muster({at(0), at(0, 2000), at(0, 2050)}, {}, {"bite"});
    const Character foe = field.muster({at(500)}, {.groups = 2})[0];
    must(field.world.seek({&foe, 1}, std::vector{at(80)}));
    std::vector<int> starts;
    int arrival = -1;
    for (int tick = 0; tick < 150; ++tick) {
        if (arrival < 0 && field.feetOf(foe).x <= 100 + CharacterDef().radius) arrival = tick;
        field.step();
        for (const AbilityEvent& event : field.abilities().events()) {
            EXPECT_NE(event.kind, AbilityEventKind::AbilityRefused);
            if (event.kind != AbilityEventKind::AbilityActivated) continue;
            EXPECT_EQ(event.character, field.characters[0]);
            EXPECT_EQ(event.other, foe);
            starts.push_back(tick - arrival);
        }
    }
    EXPECT_THAT(starts, ::testing::ElementsAre(0, 30, 60, 90));
    field.roster().addTag("Dead");
    EXPECT_THAT(field.watch(AbilityEventKind::AbilityActivated, 60), ::testing::IsEmpty());
    field.roster().removeTag("Dead");
    EXPECT_EQ(field.watch(AbilityEventKind::AbilityActivated).size(), 1);
}

TEST(Proximity, HeedsTagsAndSight) {
    Battlefield field(floorWith({kScreen}));
    must(field.abilities().define(biting({.radius = 300, .groups = 2, .tags = {.forbidden = {"Dead"}}})));
    field.muster({at(0)}, {}, {"bite"});
    field.muster({at(150), at(-250)}, {.groups = 2});
    field.roster().addTag("Dead", 2);
    EXPECT_THAT(field.watch(AbilityEventKind::AbilityActivated, 40), ::testing::IsEmpty());
    field.roster().removeTag("Dead", 2);
    EXPECT_THAT(field.watch(AbilityEventKind::AbilityActivated, 16),
                ::testing::ElementsAre(::testing::Field(&AbilityEvent::other, field.characters[2])));
}

TEST(Proximity, TheBroadPhaseChangesNothing) {
    const auto run = [](Isa isa, bool hasBroadPhase) {
        Battlefield field(makeFloor(4000), {.runtime = {.isa = isa}, .contactCaches = hasBroadPhase});
        must(field.abilities().define(biting({.radius = 150, .allegiance = Allegiance::Foes})));
        field.spawnWanderers(1500, {.groups = 5});
        field.spawnWanderers(40, {.radius = 80, .halfHeight = 100, .groups = 6}, 2);
        field.spawnWanderers(10, {.groups = 0}, 3);
        must(field.abilities().grant(field.characters, must(field.abilities().findAbility("bite"))));
        const std::span<const Character> half = std::span(field.characters).first(750);
        const Ability bite = must(field.abilities().findAbility("bite"));
        must(field.abilities().revoke(half, bite));
        field.step(10);
        must(field.abilities().grant(half, bite));
        return field.watch(AbilityEventKind::AbilityActivated, 40);
    };
    const std::vector<AbilityEvent> starts = run(Isa::Auto, false);
    EXPECT_GT(starts.size(), 200);
    for (const Isa isa : supportedIsas()) EXPECT_TRUE(starts == run(isa, true)) << name(isa);
}

TEST(Proximity, NeedsAWorldAndAnAreaAboutTheOwner) {
    EXPECT_TRUE(isRefused(must(AbilitySystem::create()).define(biting({})),
                          "ability 'bite': its proximity: it needs a world"));
    Battlefield field(makeFloor());
    EXPECT_TRUE(isRefused(field.abilities().define(biting({.isAroundTarget = true})), "about the owner"));
}

}  // namespace
}  // namespace throng::testing
