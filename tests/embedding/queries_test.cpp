// Calculations, queries, and reading back what a host has made, in an engine's space.
#include <array>
#include <bit>

#include "tests/embedding/host.hpp"

namespace throng::testing {
namespace {

constexpr const char* kCallingRules = R"(
[attributes]
Health = 100
Armor = 5
[[effect]]
name = "blow"
modifiers = [{ attribute = "Health", value = { function = "damage", inputs = ["30", "target.Armor"] } }]
[[effect]]
name = "soaked"
duration = 9
granted_tags = ["State.Wet"]
[[effect]]
name = "price"
modifiers = [{ attribute = "Health", value = -1 }]
[[ability]]
name = "guard"
cost = "price"
)";

struct Duel {
    Duel() {
        const auto damage = [](void* user, const throng_calculation_batch* batch) {
            *static_cast<std::size_t*>(user) += batch->count;
            for (std::size_t i = 0; i < batch->count; ++i)
                batch->results[i] =
                    batch->inputs[i * batch->input_count + 1] - batch->inputs[i * batch->input_count];
        };
        ok(throng_world_add_calculation(world, "damage", damage, &rows));
        ok(throng_world_define_rules(world, kCallingRules, nullptr, nullptr, 0));
        ok(throng_world_find_attribute(world, "Health", &health));
        ok(throng_world_set_attribute(world, crowd.data(), 2, health, one(100.0F)));
    }

    void apply(const char* effect, std::size_t count) const {
        throng_apply_def def = {.size = sizeof def};
        ok(throng_world_find_effect(world, effect, &def.effect));
        ok(throng_world_apply_effect(world, crowd.data(), count, &def, {}));
    }
    [[nodiscard]] std::vector<float> healths() const {
        std::vector<float> values(2);
        ok(throng_world_read_attribute(world, crowd.data(), 2, health, into(values), {}, {}));
        return values;
    }

    Host host{throng_space_godot()};
    throng_world* world = host.world();
    std::vector<throng_character> crowd = host.spawn({host.at(0, 0, 2.15), host.at(300, 0, 2.15)});
    throng_attribute health = {};
    std::size_t rows = 0;
};

TEST(CQueries, CallTheHostsFunctionByName) {
    Duel duel;
    throng_attribute armor = {};
    ok(throng_world_find_attribute(duel.world, "Armor", &armor));
    ok(throng_world_set_attribute(duel.world, duel.crowd.data(), 2, armor, all(std::vector{5.0F, 20.0F})));
    duel.apply("blow", 2);
    EXPECT_THAT(duel.healths(), ::testing::ElementsAre(75, 90));
    EXPECT_EQ(duel.rows, 2U);
    EXPECT_TRUE(fails(throng_world_add_calculation(
                          duel.world, "damage", [](void*, const throng_calculation_batch*) {}, nullptr),
                      "already"));
    EXPECT_TRUE(fails(throng_world_define_rules(Host().world(), kCallingRules, nullptr, nullptr, 0),
                      "no function named", THRONG_ERROR_BAD_FILE));
}

TEST(CQueries, TakeQueriesAsText) {
    const Duel duel;
    const auto matches = [&](const char* query) {
        std::vector<throng_bool> found(2);
        ok(throng_world_match(duel.world, duel.crowd.data(), 2, query, into(found)));
        return found;
    };
    duel.apply("soaked", 1);
    EXPECT_THAT(matches("any = ['State']"), ::testing::ElementsAre(1, 0));
    EXPECT_THAT(matches("all = [{ none = ['State.Wet'] }]"), ::testing::ElementsAre(0, 1));
    ok(throng_world_remove_effects_matching(duel.world, duel.crowd.data(), 2, "granted_tags = ['State.Wet']",
                                            0));
    EXPECT_THAT(matches("any = ['State']"), ::testing::ElementsAre(0, 0));
    EXPECT_TRUE(fails(throng_world_match(duel.world, duel.crowd.data(), 2, "some = ['State']", {}), "'some'",
                      THRONG_ERROR_BAD_FILE));
}

TEST(CQueries, ListActivationsAndCommitAPart) {
    const Duel duel;
    throng_ability guard = {};
    ok(throng_world_find_ability(duel.world, "guard", &guard));
    ok(throng_world_grant_at_levels(duel.world, duel.crowd.data(), 2, guard, all(std::vector{2.0F, 3.0F})));
    ok(throng_world_activate(duel.world, &duel.crowd[1], 1, guard, {}, {}));
    throng_activation_status status = {};
    std::size_t count = 0;
    ok(throng_world_read_activations(duel.world, duel.crowd[1], &status, 1, &count));
    EXPECT_EQ(count, 1U);
    EXPECT_EQ(status.level, 3);
    std::array<char, 8> name = {};
    ok(throng_world_ability_name(duel.world, status.ability, name.data(), name.size(), nullptr));
    EXPECT_STREQ(name.data(), "guard");
    ok(throng_world_commit_part(duel.world, &status.activation, 1, THRONG_COMMIT_COOLDOWN, {}));
    EXPECT_EQ(duel.healths()[1], 100);
    ok(throng_world_commit_part(duel.world, &status.activation, 1, THRONG_COMMIT_COST, {}));
    EXPECT_EQ(duel.healths()[1], 99);
}

TEST(CReadBack, APlacementIsAsItWasGiven) {
    const Host host(throng_space_godot());
    const throng_placement placement = host.addBox({0, 0, 0}, {1, 2, 3});
    const throng_transform given = {{4, 5, 6}, {0.1F, 0.7F, 0.1F, 0.7F}};
    ok(throng_world_move_piece(host.world(), placement, &given, 1));
    throng_placement_def def = {.size = sizeof def};
    ok(throng_world_placement_of(host.world(), placement, &def));
    EXPECT_TRUE(Host::near(def.transform.position, given.position, 1e-9));
    EXPECT_TRUE(Host::near(def.transform.rotation, given.rotation, 1e-6));
    EXPECT_NEAR(def.transform.rotation.w, 0.7, 1e-6);
}

TEST(CReadBack, TheStateHasEachCharactersVelocity) {
    const Host host;
    const throng_character who = host.spawnAt(0, 0);
    ok(throng_world_set_velocity(host.world(), &who, 1, one(throng_vec3{0, 123, 0})));
    float sideways = 0;
    const auto visit = [](void* user, const throng_state_value* value) {
        if (std::string(value->name) + "." + value->part == "velocity.y")
            *static_cast<float*>(user) = std::bit_cast<float>(value->bits);
    };
    ok(throng_world_visit_state(host.world(), visit, &sideways));
    EXPECT_EQ(sideways, 123);
}

TEST(CReadBack, AMaskThatIsRemovedIsStale) {
    const Host host;
    throng_mask* mask = nullptr;
    ok(throng_world_set_mask(host.world(), nullptr, nullptr, &mask));
    std::int32_t width = 0, height = 0;
    ok(throng_mask_size(mask, &width, &height));
    EXPECT_EQ(width, 1024);
    ok(throng_world_remove_mask(host.world()));
    EXPECT_TRUE(fails(throng_mask_reset(mask), "removed", THRONG_ERROR_STALE_HANDLE));
}

TEST(CReadBack, AnOctreeGivesNeighborsAndWhoEnteredARegion) {
    const Host host(throng_space_godot());
    const auto tree = make(throng_octree_destroy, throng_octree_create, host.context());
    const std::vector<throng_vec3> points = {{0, 0, 0}, {0, 0, 3}, {0, 0, 10}};
    const throng_objects objects = {.size = sizeof objects, .positions = all(points)};
    ok(throng_octree_rebuild(tree.get(), &objects));
    std::vector<std::uint32_t> ids(3);
    std::vector<float> distances(3);
    ok(throng_octree_find_neighbors(tree.get(), 1, 100, {}, {}, into(ids), into(distances)));
    EXPECT_THAT(ids, ::testing::ElementsAre(1, 0, 1));
    EXPECT_THAT(distances, ::testing::ElementsAre(3, 3, 7));

    const auto activation = make(throng_activation_destroy, throng_activation_create, host.context());
    for (const float z : {0.0F, 7.0F})
        ok(throng_activation_update(activation.get(), tree.get(), one(throng_vec3{0, 0, z}), one(4.5F),
                                    nullptr, 0, ~0U));
    const auto listOf = [&](throng_activity activity) {
        const std::uint32_t* first = nullptr;
        std::size_t count = 0;
        ok(throng_activation_get(activation.get(), activity, &first, &count));
        return std::vector(first, first + count);
    };
    EXPECT_THAT(listOf(THRONG_ACTIVITY_ACTIVE), ::testing::ElementsAre(1, 2));
    EXPECT_THAT(listOf(THRONG_ACTIVITY_ENTERED), ::testing::ElementsAre(2));
    EXPECT_THAT(listOf(THRONG_ACTIVITY_LEFT), ::testing::ElementsAre(0));
}

}  // namespace
}  // namespace throng::testing
