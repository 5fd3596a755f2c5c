// Changes to a live character.
#include "tests/contacts/arena.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/refusal.hpp"
#include "throng/octree.hpp"
#include "throng/snapshot.hpp"

namespace throng::testing {
namespace {

constexpr CharacterDef kOgre = {.radius = 80, .halfHeight = 200, .maxWalkSpeed = 200, .groups = 4};

CharacterTraits traitsOf(const Crowd& crowd, std::size_t who = 0) {
    CharacterTraits traits;
    must(crowd.world.readTraits(crowd.only(who), {&traits, 1}));
    return traits;
}

/// Character 0 walks at character 1, which fills a corridor.
struct Corridor : Crowd {
    Corridor() : Crowd(walls()) {
        spawn({onFloor(-200, 0), kOnFloor}, {.solid = true, .pushes = false});
        must(world.holdInput(only(0), {&kForward, 1}));
    }

    static Mesh walls() {
        Mesh mesh = makeFloor();
        addBlock(mesh, {-900, 50, 0}, {900, 60, 300});
        addBlock(mesh, {-900, -60, 0}, {900, -50, 300});
        return mesh;
    }
};

TEST(Traits, ACorpseStopsBlockingACorridorByACallItsGroupsOrATag) {
    for (int way = 0; way < 3; ++way) {
        Corridor corridor;
        AbilitySystem& abilities = corridor.world.abilities();
        must(abilities.define({.tags = {"Dead.Burnt"}, .tagTraits = {{"Dead", {.solid = false}}}}));
        corridor.step(60);
        ASSERT_NEAR(corridor[0].feet.x, -68, 0.05);
        must(way == 0   ? corridor.world.setSolid(corridor.only(1), false)
             : way == 1 ? corridor.world.setGroups(corridor.only(1), std::vector{0U})
                        : abilities.addTag(corridor.only(1), must(abilities.findTag("Dead.Burnt"))));
        corridor.step();
        EXPECT_EQ(std::ranges::count(corridor.world.events(), EventKind::ContactEnded, &Event::kind), 2);
        corridor.step(60);
        EXPECT_GT(corridor[0].feet.x, 300) << way;
    }
}

TEST(Traits, CanMakeTheFirstSolidOrAvoidingCharactersOfAWorld) {
    for (const bool solid : {true, false}) {
        Crowd crowd(makeFloor());
        crowd.spawn({kOnFloor, onFloor(10, 0)});
        crowd.step();
        must(solid ? crowd.world.setSolid(crowd.characters, true)
                   : crowd.world.setAvoids(crowd.characters, true));
        crowd.step(120);
        EXPECT_GT(distanceBetween(crowd[0], crowd[1]), 65) << solid;
    }
}

TEST(Traits, ATagsChangeLiesOverTheHostsAndEndsWithTheTag) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, kSolid);
    const CharacterType ogre = must(crowd.world.addType(kOgre));
    AbilitySystem& abilities = crowd.world.abilities();
    must(abilities.define({.attributes = {{.name = "Pace", .base = 100, .role = AttributeRole::WalkSpeed}},
                           .tagTraits = {{"Cursed", {.type = ogre, .avoids = true}}}}));
    const Tag cursed = must(abilities.findTag("Cursed"));
    must(crowd.world.setGroups(crowd.characters, std::vector{6U}));
    must(abilities.addTag(crowd.characters, cursed));
    crowd.hold(kForward);
    crowd.step(30);
    EXPECT_EQ(traitsOf(crowd), (CharacterTraits{ogre, 6, false, true}));
    EXPECT_NEAR(crowd[0].speed(), 100, 0.1);
    must(abilities.removeTag(crowd.characters, cursed));
    crowd.step();
    EXPECT_EQ(traitsOf(crowd), (CharacterTraits{{0, 1}, 6, true, false}));
    EXPECT_TRUE(isRefused(abilities.define({.tagTraits = {{"Odd", {.type = {9, 1}}}}}), "tag 'Odd'",
                          ErrorCode::StaleHandle));
}

TEST(Traits, ANewTypeBringsItsCapsuleAndSpeedAndKeepsTheFeet) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, {.canCrouch = true});
    must(crowd.world.crouch(crowd.characters));
    crowd.step();
    must(crowd.world.setType(crowd.characters, must(crowd.world.addType(kOgre))));
    EXPECT_FALSE(crowd.get(&ReadBuffers::crouched));
    crowd.hold(kForward);
    crowd.step(30);
    EXPECT_NEAR(crowd[0].speed(), 200, 0.1);
    EXPECT_NEAR(crowd[0].feet.z, kFloorGap, 0.01);
    CastHit hit;
    must(crowd.world.cast(
        std::vector<Cast>{
            {.origin = crowd[0].feet + Vec3d{0, 0, 1000}, .direction = {0, 0, -1}, .groups = 4}},
        {&hit, 1}));
    EXPECT_NEAR(hit.distance, 600, 0.01);

    const std::uint64_t hash = crowd.world.stateHash();
    EXPECT_TRUE(isRefused(crowd.world.setType(crowd.characters, {7, 1}), "the type", ErrorCode::StaleHandle));
    EXPECT_TRUE(isRefused(crowd.world.setGroups(crowd.characters, std::vector{1U, 2U}), "groups"));
    EXPECT_EQ(crowd.world.stateHash(), hash);
}

TEST(Traits, ACapsuleThatDoesNotFitStaysOnItsSideOfTheLevel) {
    Mesh mesh = makeFloor();
    addSheet(mesh, {-600, -600, 190}, {1200, 0, 0}, {0, 1200, 0});
    addBlock(mesh, {2035, -500, 0}, {2036, 500, 900});
    Crowd crowd(mesh);
    crowd.spawn({kOnFloor, onFloor(2000, 0)});
    must(crowd.world.setType(crowd.characters, must(crowd.world.addType(kOgre))));
    crowd.step(30);
    EXPECT_NEAR(crowd[0].feet.z + 200, 95, 90) << "its centre is between the floor and the ceiling";
    EXPECT_TRUE(isNear(crowd[1].feet, onFloor(2035 - 80, 0), 0.5));
    crowd.hold({-1, 0, 0});
    crowd.step(300);
    EXPECT_LT(crowd[0].feet.x, -650);
    EXPECT_NEAR(crowd[0].feet.z, kFloorGap, 0.3);
}

TEST(Traits, ASleeperTakesThemAndSleepsOnOrWakesAsItsGroupsSay) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor, onFloor(500, 0), onFloor(-1750, 0)});
    must(crowd.world.setActivation(
        {.regions = std::vector{ActiveRegion::sphere({-2000, 0, 90}, 190)}, .groups = 5}));
    crowd.step();
    must(crowd.world.setSolid(crowd.only(0), true));
    must(crowd.world.setGroups(crowd.only(1), std::vector{2U}));
    ASSERT_TRUE(crowd.get(&ReadBuffers::asleep, 2));
    must(crowd.world.setType(crowd.only(2), must(crowd.world.addType(kOgre))));
    crowd.step(2);
    EXPECT_TRUE(traitsOf(crowd).solid && crowd.get(&ReadBuffers::asleep, 0));
    EXPECT_FALSE(crowd.get(&ReadBuffers::asleep, 1));
    EXPECT_FALSE(crowd.get(&ReadBuffers::asleep, 2)) << "its new capsule reaches the region";
}

TEST(Traits, HashesAndSnapshotsDoNotDependOnWhatWasAskedForEarlier) {
    const auto make = [](bool hasHistory) {
        Crowd crowd(makeFloor());
        crowd.spawn({kOnFloor, onFloor(40, 0), onFloor(0, 40)}, {.canCrouch = true});
        for (std::uint32_t groups = 9; hasHistory && groups > 1; --groups)
            must(crowd.world.setGroups(crowd.only(0), {&groups, 1}));
        crowd.spawn({onFloor(900, 0)}, kOgre);
        return crowd;
    };
    const auto change = [](Crowd& crowd) {
        must(crowd.world.setSolid(crowd.characters, true));
        must(crowd.world.setAvoids(crowd.only(2), true));
        must(crowd.world.setGroups(crowd.only(0), std::vector{3U}));
        must(crowd.world.crouch(crowd.only(1)));
        crowd.step(2);
    };
    Crowd first = make(true), second = make(false), restored = make(false), decoded = make(true);
    change(first);
    change(second);
    auto snapshot = must(throng::Snapshot::create());
    must(snapshot.save(first.world));
    must(snapshot.restore(restored.world));
    must(decodeSnapshot(decoded.world, encoded(second.world)));
    first.step(20);
    for (Crowd* other : {&second, &restored, &decoded}) {
        other->step(20);
        EXPECT_EQ(other->world.stateHash(), first.world.stateHash());
        EXPECT_EQ(traitsOf(*other), (CharacterTraits{{0, 1}, 3, true, false}));
    }
    EXPECT_GT(distanceBetween(first[0], first[2]), 64);
}

}  // namespace
}  // namespace throng::testing
