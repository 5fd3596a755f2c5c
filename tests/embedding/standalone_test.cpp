// What works without a world, from a host whose axes and unit are not Throng's.
#include <algorithm>

#include "tests/embedding/host.hpp"
#include "throng/nav_mesh.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;

class CStandalone : public ::testing::Test, public Host {
protected:
    CStandalone() : Host(throng_space_godot()) {}

    /// The host's floor, and a wall that is moved 1 m to the right. Paths from `west` pass its nearer end.
    [[nodiscard]] Owner<throng_nav_mesh> bakeWalled(const std::vector<throng_nav_link>& links = {}) const {
        const throng_box boxes[] = {{at(-5000, -5000, -100), at(5000, 5000, 0)},
                                    {at(-25, -400, 0), at(25, 400, 300)}};
        const auto floor = make(throng_piece_destroy, throng_piece_bake_box, context(), &boxes[0]);
        const auto wall = make(throng_piece_destroy, throng_piece_bake_box, context(), &boxes[1]);
        const std::vector<const throng_piece*> pieces = {floor.get(), wall.get()};
        throng_placement_def placements[2] = {{.size = sizeof(throng_placement_def), .layers = 1}};
        placements[1] = placements[0];
        placements[1].transform.position = at(0, 100, 0);
        return make(throng_nav_mesh_destroy, throng_nav_mesh_create, context(), all(pieces), placements, 2,
                    nullptr, nullptr, nullptr, 0, nullptr, 0, links.data(), links.size());
    }

    [[nodiscard]] double centimetresBetween(const throng_nav_mesh* mesh) const {
        float distance = 0;
        ok(throng_nav_mesh_distances(mesh, one(west), one(east), into(distance)));
        return distance * 100.0;
    }

    throng_dvec3 west = at(-600, 0, 0), east = at(600, 0, 0);
};

TEST_F(CStandalone, ANavMeshAnswersAsInCpp) {
    Level level = *Level::create();
    ASSERT_TRUE(level.add(*Piece::bake(BoxDef{{0, 0, -50}, {5000, 5000, 50}})));
    ASSERT_TRUE(level.add(*Piece::bake(BoxDef{{0, 0, 150}, {25, 400, 150}}), {.transform = {{0, 100, 0}}}));
    const NavMesh own = *NavMesh::bake(level);
    const Vec3d from = {-600, 0, 0}, to = {600, 0, 0};
    const auto mesh = bakeWalled();

    Path ownPath;
    std::vector<PathPoint> ownPoints(8);
    ASSERT_TRUE(own.findPaths({&from, 1}, {&to, 1}, {&ownPath, 1}, ownPoints));
    throng_path path = {};
    std::vector<throng_path_point> points(8);
    ok(throng_nav_mesh_find_paths(mesh.get(), one(west), one(east), into(path), into(points)));
    ASSERT_EQ(path.point_count, ownPath.pointCount);
    const Vec3d corner = ownPoints[1].position;
    EXPECT_LT(corner.y, -300);
    EXPECT_TRUE(isAt(points[1].position, corner.x, corner.y, corner.z));
    EXPECT_NEAR(centimetresBetween(mesh.get()), ownPath.length, 0.01);

    NavPoint expected;
    throng_nav_point found = {};
    const auto isExpected = [&] {
        return isAt(found.position, expected.position.x, expected.position.y, expected.position.z);
    };
    ASSERT_TRUE(own.walkStraight({&from, 1}, {&to, 1}, {&expected, 1}));
    ok(throng_nav_mesh_walk_straight(mesh.get(), one(west), one(east), into(found)));
    EXPECT_TRUE(isExpected());
    EXPECT_FALSE(found.found);
    ASSERT_TRUE(own.randomPoints({&from, 1}, 500, 7, {&expected, 1}));
    ok(throng_nav_mesh_random_points(mesh.get(), one(west), length(500), 7, into(found)));
    EXPECT_TRUE(isExpected());
    ok(throng_nav_mesh_nearest_points(mesh.get(), one(at(-600, 0, 150)), length(200), into(found)));
    EXPECT_TRUE(near(found.position, west, length(3)));
    std::vector<throng_bool> answers(2);
    ok(throng_nav_mesh_reachable(mesh.get(), all(std::vector{west, at(9000, 0, 0)}), one(east),
                                 into(answers)));
    EXPECT_THAT(answers, ElementsAre(1, 0));

    throng_nav_stats stats = {sizeof stats};
    std::size_t polygons = 0;
    ok(throng_nav_mesh_stats(mesh.get(), &stats));
    ok(throng_nav_mesh_polygons(mesh.get(), nullptr, 0, &polygons));
    EXPECT_EQ(polygons, own.stats().polygons);
    EXPECT_EQ(stats.nodes, own.stats().nodes);
    EXPECT_NEAR(stats.area, own.stats().area / 1e4, 0.01);
}

TEST_F(CStandalone, ANavMeshTakesLinksCostsAndAWorldsLevel) {
    EXPECT_NEAR(centimetresBetween(bakeWalled({{at(-100, 0, 0), at(100, 0, 0)}}).get()), 1200, 1);

    const throng_cost_volume swamp = {{at(-200, -400, -10), at(200, 400, 10)}, 10};
    const auto dear = make(throng_nav_mesh_destroy, throng_world_bake_nav_mesh, world(), nullptr, nullptr,
                           nullptr, 0, &swamp, 1, nullptr, 0);
    EXPECT_NEAR(centimetresBetween(dear.get()), 2 * std::hypot(400, 400) + 400, 50);

    throng_navigation_def coarse = {sizeof coarse};
    ok(throng_navigation_def_default(context(), &coarse));
    coarse.cell_size = length(300);
    throng_nav_mesh* refused = nullptr;
    EXPECT_TRUE(fails(
        throng_world_bake_nav_mesh(world(), nullptr, &coarse, nullptr, 0, nullptr, 0, nullptr, 0, &refused),
        "cellSize is 300"));
}

TEST_F(CStandalone, AWorldsNavMeshOutlivesTheWorldAndItsContext) {
    Owner<throng_nav_mesh> mesh(nullptr, throng_nav_mesh_destroy);
    {
        const Host other(throng_space_godot());
        throng_character_type type = {};
        ok(throng_world_add_type(other.world(), nullptr, &type));
        ok(throng_world_bake_navigation(other.world(), type));
        mesh = make(throng_nav_mesh_destroy, throng_world_nav_mesh, other.world(), type);
        other.addBox(at(-25, -400, 0), at(25, 400, 300));
        other.step(30);
    }
    EXPECT_NEAR(centimetresBetween(mesh.get()), 1200, 0.01);
}

TEST_F(CStandalone, AnAbilitySystemRunsEffectsAndRefusesAWorldsCalls) {
    const auto system = make(throng_world_destroy, throng_ability_system_create, context(), 1);
    ok(throng_world_define_rules(system.get(), kRules, nullptr, nullptr, 0));
    throng_character owners[2] = {};
    ok(throng_world_spawn_ability_owners(system.get(), owners, 2));
    const float damage = -7;
    throng_caller_values values = {.values = one(damage)};
    throng_apply_def poison = {.size = sizeof poison, .values = &values, .value_count = 1};
    throng_attribute health = {};
    ok(throng_world_find_tag(system.get(), "Data.Damage", &values.tag));
    ok(throng_world_find_effect(system.get(), "poison", &poison.effect));
    ok(throng_world_find_attribute(system.get(), "Health", &health));
    ok(throng_world_apply_effect(system.get(), owners, 1, &poison, {}));
    ok(throng_world_step_abilities(system.get(), 2.5F));
    std::vector<float> current(2);
    ok(throng_world_read_attribute(system.get(), owners, 2, health, into(current), {}, {}));
    EXPECT_THAT(current, ElementsAre(86, 100));
    ok(throng_world_remove_ability_owners(system.get(), owners, 1));
    EXPECT_EQ(throng_world_apply_effect(system.get(), owners, 1, &poison, {}), THRONG_ERROR_STALE_HANDLE);

    const throng_octree* tree = nullptr;
    for (const throng_status status :
         {throng_world_step(system.get(), 1), throng_world_stop(system.get(), owners, 0),
          throng_world_octree(system.get(), &tree)})
        EXPECT_TRUE(fails(status, "a standalone ability system has no such call", THRONG_ERROR_UNSUPPORTED));
    EXPECT_FALSE(throng_world_contains(system.get(), owners[1]));
    EXPECT_TRUE(fails(throng_world_step_abilities(world(), 1), "abilities refuse step"));
}

// Clip A of docs/root-motion.md, for the second of two characters.
TEST_F(CStandalone, AnAnimatorGivesTheMotionForTheHostToApply) {
    const auto animator = make(throng_world_destroy, throng_animator_create, context());
    throng_warp_def window = {sizeof window};
    ok(throng_warp_def_default(context(), &window));
    window.end = 1;
    window.target = "goal";
    throng_clip clip = {};
    ok(throng_world_add_clip(animator.get(), all<float>({0, 0.25, 0.5, 0.75, 1}),
                             all<throng_vec3>({{}, by(20, 0, 0), by(80, 0, 0), by(160, 0, 0), by(200, 0, 0)}),
                             {}, &window, 1, &clip));
    const throng_character who = {1, 1};
    const throng_dvec3 goal = at(300, 100, 0);
    const throng_target_def target = {.size = sizeof target, .positions = one(goal)};
    ok(throng_world_set_targets(animator.get(), &who, 1, "goal", &target));
    ok(throng_world_play(animator.get(), &who, 1, clip, nullptr));

    std::vector<throng_dvec3> feet = {west, {}};
    const throng_root_motion* motions = nullptr;
    std::size_t count = 0;
    const auto advance = [&] {
        ok(throng_world_step_animator(animator.get(), 0.25F, all(feet), one(0.0F), {}));
        ok(throng_world_root_motions(animator.get(), &motions, &count));
    };
    for (const double forward : {30, 120, 240, 300}) {
        advance();
        ASSERT_EQ(count, 1U);
        const auto [x, y, z] = motions->translation;
        throng_dvec3& moved = feet[motions->character.index];
        moved = {moved.x + x, moved.y + y, moved.z + z};
        EXPECT_TRUE(isAt(feet[1], forward, forward / 3, 0));
    }
    const throng_event* events = nullptr;
    ok(throng_world_events(animator.get(), &events, &count));
    EXPECT_EQ(std::ranges::count(std::span(events, count), THRONG_EVENT_CLIP_ENDED, &throng_event::kind), 1);

    ok(throng_world_play(animator.get(), &who, 1, clip, nullptr));
    ok(throng_world_forget(animator.get(), &who, 1));
    advance();
    EXPECT_EQ(count, 0U);
}

TEST_F(CStandalone, AMortonGridIn2dLeavesTheHeightOut) {
    const throng_box box = {{}, at(800, 800, 0)}, held = {at(450, 50, 0), at(750, 350, 0)};
    std::uint64_t code = 0;
    ok(throng_morton_encode_2d(context(), &box, 3, one(at(550, 250, 9000)), into(code)));
    EXPECT_EQ(code, 0b01'10'01U) << "the cell is 5 forward and 2 right";
    throng_dvec3 center = {};
    ok(throng_morton_decode_2d(context(), &box, 3, one(code), into(center)));
    EXPECT_TRUE(isAt(center, 550, 250, 0));
    std::int32_t level = 0;
    throng_box node = {};
    ok(throng_morton_node_holding_2d(context(), &box, 3, &held, &level, &code, &node));
    EXPECT_EQ(level, 1);
    EXPECT_EQ(code, 1U);
}

TEST_F(CStandalone, AnOctreeCountsWhatIsOutsideItsBox) {
    const auto tree = make(throng_octree_destroy, throng_octree_create, context());
    const std::vector positions = {at(50, 50, 50), west, east};
    throng_objects objects = {
        .size = sizeof objects, .positions = all(positions), .box = {{}, at(700, 100, 100)}, .has_box = 1};
    const auto outside = [&] {
        std::uint32_t count = 9;
        ok(throng_octree_rebuild(tree.get(), &objects));
        ok(throng_octree_outside_count(tree.get(), &count));
        return count;
    };
    EXPECT_EQ(outside(), 1U);
    objects.size = offsetof(throng_objects, box);
    EXPECT_EQ(outside(), 0U) << "an older program's struct has no box";
}

TEST_F(CStandalone, EachStampHasItsOwnRadiiAndStrength) {
    const auto mask = make(throng_mask_destroy, throng_mask_create, context(), nullptr);
    const throng_brush_def square = {
        .size = sizeof square, .width = 96, .strength = 1, .shape = THRONG_BRUSH_SQUARE};
    using Pairs = std::vector<std::array<float, 2>>;
    const Pairs points = {{10, 10}, {40, 40}};
    ok(throng_mask_stamp_with_radii(mask.get(), &square, all(points), all(Pairs{{2, 3}, {5, 1}}),
                                    all<float>({1, 0.2F})));
    std::vector<std::uint8_t> pixels(std::size_t{64} * 64);
    const throng_rect corner = {0, 0, 64, 64};
    const throng_image image = {pixels.data(), pixels.size(), 0, 64, 64};
    ok(throng_mask_read(mask.get(), &corner, &image));
    EXPECT_EQ(std::ranges::count(pixels, 255), 4 * 6);
    EXPECT_EQ(std::ranges::count(pixels, 51), 10 * 2);
    EXPECT_EQ(pixels[40 * 64 + 44], 51);
    EXPECT_TRUE(fails(throng_mask_stamp_with_radii(mask.get(), &square, all(points), all(Pairs(3)), {}),
                      "radii has 3"));
}

TEST_F(CStandalone, ScatteringKeepsToAnAreaAndClearOfOthers) {
    throng_character_def solid = {sizeof solid};
    ok(throng_character_def_preset(context(), THRONG_PRESET_CROWD, &solid));
    const throng_box area = {at(-800, -200, -50), at(-400, 200, 50)};
    std::vector<throng_dvec3> first(5), second(5);
    ok(throng_world_scatter_in_area(world(), &solid, 1, &area, {}, into(first)));
    ok(throng_world_scatter_in_area(world(), &solid, 1, &area, all(first), into(second)));
    for (const throng_dvec3& feet : second) {
        EXPECT_TRUE(near(feet, west, length(283)));
        for (const throng_dvec3& other : first) EXPECT_FALSE(near(feet, other, 1.99 * solid.radius));
    }
}

TEST_F(CStandalone, PlacingFillsTheNearestGroundAndSaysHowManyFit) {
    throng_character_def solid = {sizeof solid};
    ok(throng_character_def_preset(context(), THRONG_PRESET_CROWD, &solid));
    std::vector<throng_dvec3> feet(5);
    std::size_t placed = 0;
    ok(throng_world_place(world(), &solid, 1, nullptr, nullptr, &west, 0.8, nullptr, nullptr, {}, into(feet),
                          &placed));
    EXPECT_EQ(placed, 5U);
    for (const throng_dvec3& spot : feet) EXPECT_TRUE(near(spot, west, length(350)));
    const throng_box cell = {at(-610, -10, -50), at(-590, 10, 50)};
    ok(throng_world_place(world(), &solid, 1, &cell, nullptr, nullptr, 1, nullptr, nullptr, {}, into(feet),
                          &placed));
    EXPECT_EQ(placed, 1U);
}

}  // namespace
}  // namespace throng::testing
