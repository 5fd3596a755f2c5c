// A predicted player among solid characters, and changes to traits.
#include "tests/net/arena.hpp"

namespace throng::testing {
namespace {

/// The owner starts at zero, and the server's character at (300, 300).
Duel solidDuel(const LinkDef& link, bool pushes) {
    SessionDef def = {.link = link, .rules = arenaRules({})};
    def.type.solid = true;
    def.type.pushes = pushes;
    return Duel(std::move(def));
}

double apartOn(const World& world, Character a, Character b) {
    const Vec3d offset = feetOf(world, a) - feetOf(world, b);
    return std::hypot(offset.x, offset.y);
}

TEST(NetContacts, AnOwnerPredictsBeingBlockedAndIsNotCorrected) {
    for (const LinkDef& link : {LinkDef{0}, LinkDef{6}, kBadLink}) {
        Duel duel = solidDuel(link, false);
        const Character other = duel.owner.client.fromServer(duel.characters[1]);
        must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 1, 0}}));
        for (int tick = 0; tick < 150; ++tick) {
            duel.step();
            ASSERT_GT(apartOn(duel.owner.world, duel.hero, other), 83.5);
            ASSERT_GT(apartOn(duel.world, duel.characters[0], duel.characters[1]), 83.5);
        }
        EXPECT_LT(apartOn(duel.world, duel.characters[0], duel.characters[1]), 84.5);
        EXPECT_EQ(duel.stats().corrections, 0) << link.delay;
    }
}

TEST(NetContacts, ReplayedMovesAreBlockedToo) {
    Duel duel = solidDuel({12}, false);
    const Character other = duel.owner.client.fromServer(duel.characters[1]);
    must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 1, 0}}));
    duel.step(90);
    must(duel.world.teleport(std::span(duel.characters).first(1), {std::vector{Vec3d{220, 220, kFloorGap}}}));
    for (int tick = 0; tick < 90; ++tick) {
        duel.step();
        ASSERT_GT(apartOn(duel.owner.world, duel.hero, other), 83.5) << tick;
    }
    EXPECT_GT(duel.stats().corrections, 0);
}

TEST(NetContacts, AnOwnerPushesOnTheServerWhateverTheLinkAndThenAgrees) {
    for (const LinkDef& link : {LinkDef{2}, kBadLink}) {
        Duel duel = solidDuel(link, true);
        must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3{1, 1, 0}}));
        for (int tick = 0; tick < 240; ++tick) {
            duel.step();
            ASSERT_GT(apartOn(duel.world, duel.characters[0], duel.characters[1]), 84 - 4.2);
        }
        EXPECT_GT(feetOf(duel.world, duel.characters[1]).x, 310);
        must(duel.owner.world.holdInput(duel.mine(), std::vector{Vec3()}));
        duel.step(120);
        EXPECT_TRUE(isNear(feetOf(duel.owner.world, duel.hero), feetOf(duel.world, duel.characters[0]), 1.8));
    }
}

TEST(NetContacts, TraitsReachOwnersObserversAndThoseWhoJoinLater) {
    SessionDef def = {.link = kBadLink, .rules = arenaRules({})};
    def.furnish = [](World& world, Rules& /*rules*/) { must(world.addType({.radius = 60, .solid = true})); };
    Duel duel(std::move(def));
    must(duel.world.setType(duel.characters, {1, 1}));
    must(duel.world.setGroups(duel.characters, std::vector{2U, 0x80000000U}));
    must(duel.world.setSolid(std::span(duel.characters).last(1), false));
    duel.step(60);
    duel.watch();
    duel.step(120);
    std::vector<CharacterTraits> truth(2), told(2);
    must(duel.world.readTraits(duel.characters, truth));
    for (const Player& player : duel.players) {
        const std::vector own = {player.client.fromServer(duel.characters[0]),
                                 player.client.fromServer(duel.characters[1])};
        must(player.world.readTraits(own, told));
        EXPECT_EQ(told, truth);
    }
}

}  // namespace
}  // namespace throng::testing
