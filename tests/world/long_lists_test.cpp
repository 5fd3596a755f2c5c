// A long list is served in the order of storage, which must give what short lists give.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "throng/world.hpp"

namespace throng::testing {
namespace {

using List = std::vector<Character>;

struct ReadBack {
    std::vector<Vec3d> feet;
    std::vector<Rotator> rotations;
    std::vector<Vec3> pendingInputs;

    friend bool operator==(const ReadBack&, const ReadBack&) = default;
};

/// Takes lists in parts of this size.
struct ListUser {
    explicit ListUser(std::size_t partSize) : part(partSize) {
        must(world.level().add(must(Piece::bake(BoxDef{{0, 0, -50}, {9000, 9000, 50}}))));
        std::vector<Vec3d> feet(all.size());
        must(world.level().scatter({}, 1, feet));
        must(world.spawn({must(world.addType(CharacterDef::thirdPerson())), feet}, all));
    }

    ReadBack frame(const List& list, float interpolation) {
        const std::size_t size = list.size();
        std::vector<Vec3> inputs(size);
        for (std::size_t i = 0; i < size; ++i)
            inputs[i] = {static_cast<float>(i % 7) - 3, static_cast<float>(i % 5) - 2, 0};
        ReadBack found = {std::vector<Vec3d>(size), std::vector<Rotator>(size), std::vector<Vec3>(size)};
        must(world.step(0.02F));
        for (std::size_t first = 0; first < size; first += part) {
            const std::size_t count = std::min(part, size - first);
            must(world.addInput({&list[first], count}, {&inputs[first], count}));
        }
        for (std::size_t first = 0; first < size; first += part) {
            const std::size_t count = std::min(part, size - first);
            must(world.read({&list[first], count}, {.feet = {&found.feet[first], count},
                                                    .interpolation = interpolation,
                                                    .rotations = {&found.rotations[first], count},
                                                    .pendingInputs = {&found.pendingInputs[first], count}}));
        }
        return found;
    }

    std::size_t part;
    World world = must(World::create(must(Level::create())));
    List all = List(17'001);
};

TEST(LongLists, GiveWhatShortOnesDo) {
    ListUser whole(20'000), parted(100);
    const auto compare = [&](const List& list) {
        for (const float interpolation : {1.0F, 0.25F})
            ASSERT_TRUE(whole.frame(list, interpolation) == parted.frame(list, interpolation));
        ASSERT_EQ(whole.world.stateHash(), parted.world.stateHash());
    };
    List list = whole.all;
    compare(list);
    list.resize(9000);
    compare(list);
    std::ranges::shuffle(list, std::mt19937(1));
    compare(list);
    std::swap(list[5], list[900]);
    compare(list);

    const Rotator tilted = {20, 30, 40};
    for (ListUser* user : {&whole, &parted}) must(user->world.setRotation({&list[7], 1}, {&tilted, 1}));
    compare(list);
    list[10] = list[2000];
    compare(list);
    list[10] = whole.all.back();
    compare(list);

    const ActiveRegion region = ActiveRegion::sphere({}, 9000);
    for (ListUser* user : {&whole, &parted}) must(user->world.setActivation({{&region, 1}}));
    compare(list);
    ASSERT_GT(whole.world.stats().asleep, 100U);
}

TEST(LongLists, GiveWhatShortOnesDoAtEveryLevelOfDetail) {
    ListUser whole(20'000), parted(100);
    const Vec3d viewpoint;
    for (ListUser* user : {&whole, &parted}) must(user->world.setViewpoints({&viewpoint, 1}));
    for (const float interpolation : {1.0F, 1.0F, 0.25F, 0.0F})
        ASSERT_TRUE(whole.frame(whole.all, interpolation) == parted.frame(whole.all, interpolation));
}

TEST(LongLists, ThatWereGoodAreRefusedOnceSomeoneIsRemoved) {
    for (const bool reverses : {false, true}) {
        ListUser user(20'000);
        if (reverses) std::ranges::reverse(user.all);
        user.frame(user.all, 1);
        must(user.world.remove({&user.all[1234], 1}));
        std::vector<float> yaws(user.all.size());
        EXPECT_TRUE(
            isRefused(user.world.read(user.all, {.yaws = yaws}), "1234 of the list", ErrorCode::StaleHandle));
    }
}

}  // namespace
}  // namespace throng::testing
