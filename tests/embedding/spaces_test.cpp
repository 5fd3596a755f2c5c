// Every system through the C API, in each host's own units and axes.
#include <cmath>
#include <numbers>
#include <span>

#include "tests/embedding/host.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;

class InSpace : public ::testing::TestWithParam<throng_space>, public Host {
protected:
    InSpace() : Host(GetParam()) {}

    /// The events of one kind over these ticks.
    std::vector<throng_event> eventsOver(int ticks, throng_event_kind kind) {
        std::vector<throng_event> found;
        for (int tick = 0; tick < ticks; ++tick) {
            step();
            const throng_event* events = nullptr;
            std::size_t count = 0;
            ok(throng_world_events(world(), &events, &count));
            std::copy_if(events, events + count, std::back_inserter(found),
                         [&](const throng_event& event) { return event.kind == kind; });
        }
        return found;
    }
};

// The last is inches with Z up, right-handed.
INSTANTIATE_TEST_SUITE_P(Presets, InSpace,
                         ::testing::Values(throng_space_unreal(), throng_space_unity(), throng_space_godot(),
                                           throng_space_gltf(),
                                           throng_space{2.54, THRONG_AXIS_Y, THRONG_AXIS_X, THRONG_AXIS_Z}));

/// q v q*, as every engine has it.
throng_vec3 rotated(throng_quat q, throng_vec3 v) {
    const throng_vec3 t = {2 * (q.y * v.z - q.z * v.y), 2 * (q.z * v.x - q.x * v.z),
                           2 * (q.x * v.y - q.y * v.x)};
    return {v.x + q.w * t.x + q.y * t.z - q.z * t.y, v.y + q.w * t.y + q.z * t.x - q.x * t.z,
            v.z + q.w * t.z + q.x * t.y - q.y * t.x};
}

TEST(Spaces, PresetsAreTheEnginesOwn) {
    EXPECT_TRUE(Host::near(Host(throng_space_unity()).at(100, 200, 300), throng_dvec3{2, 3, 1}, 0));
    EXPECT_TRUE(Host::near(Host(throng_space_godot()).at(100, 200, 300), throng_dvec3{2, 3, -1}, 0));
    EXPECT_TRUE(Host::near(Host(throng_space_gltf()).at(100, 200, 300), throng_dvec3{-2, 3, 1}, 0));
}

/// How many of 1,000 scattered spots are on the roof of a closed block, which stands on a floor of its own
/// size. Its triangles are given with (b - a) x (c - a) pointing outward in the host's numbers, or inward.
std::ptrdiff_t spotsOnTheRoof(const throng_space& space, bool crossPointsOut, bool flips = false) {
    const Host host(space);
    const auto world = make(throng_world_destroy, throng_world_create, host.context(), nullptr);
    const throng_dvec3 low = host.at(-500, -500, 0), high = host.at(500, 500, 400);
    const auto sides = [](double a, double b) { return std::array{std::min(a, b), std::max(a, b)}; };
    const std::array x = sides(low.x, high.x), y = sides(low.y, high.y), z = sides(low.z, high.z);
    std::vector<throng_dvec3> corners(8);
    for (int i = 0; i < 8; ++i) corners[i] = {x[i & 1], y[i >> 1 & 1], z[i >> 2]};
    std::vector<std::uint32_t> indices = {0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                          2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    if (!crossPointsOut) std::ranges::reverse(indices);
    const auto piece = make(throng_piece_destroy, throng_piece_bake_triangles, host.context(), all(corners),
                            indices.data(), indices.size(), flips);
    ok(throng_world_add_piece(world.get(), piece.get(), nullptr, nullptr));
    std::vector<throng_dvec3> feet(1000);
    ok(throng_world_scatter(world.get(), nullptr, 1, into(feet)));
    const throng_vec3 up = host.toward(0, 0, 1);
    return std::ranges::count_if(feet, [&](const throng_dvec3& spot) {
        return spot.x * up.x + spot.y * up.y + spot.z * up.z > host.length(399);
    });
}

// Seen from the front, the cross product points at the viewer if the corners run clockwise in left-handed
// axes, or counterclockwise in right-handed ones.
TEST(Spaces, PresetsTakeTheirEnginesWinding) {
    EXPECT_EQ(spotsOnTheRoof(throng_space_unity(), true), 1000);    // clockwise, left-handed
    EXPECT_EQ(spotsOnTheRoof(throng_space_godot(), false), 1000);   // clockwise, right-handed
    EXPECT_EQ(spotsOnTheRoof(throng_space_gltf(), true), 1000);     // counterclockwise, right-handed
    EXPECT_EQ(spotsOnTheRoof(throng_space_unreal(), false), 1000);  // the cross product opposes the normal
    EXPECT_EQ(spotsOnTheRoof(throng_space_godot(), true), 0);
    EXPECT_EQ(spotsOnTheRoof(throng_space_godot(), true, true), 1000);
}

TEST(Spaces, WithNoWindingTheCrossProductPointsToTheFront) {
    throng_context_def def = {sizeof def};
    ok(throng_context_def_default(&def));
    EXPECT_EQ(spotsOnTheRoof(def.space, true), 1000);
    EXPECT_EQ(spotsOnTheRoof({100, THRONG_AXIS_MINUS_Z, THRONG_AXIS_X, THRONG_AXIS_Y}, true), 1000);
    def.space.winding = 3;
    throng_context* context = nullptr;
    EXPECT_TRUE(fails(throng_context_create(&def, &context), "winding"));
}

TEST_P(InSpace, DefaultsAreInTheHostsUnits) {
    throng_character_def character = {sizeof character};
    throng_world_def def = {sizeof def};
    ok(throng_character_def_default(context(), &character));
    ok(throng_world_def_default(context(), &def));
    EXPECT_FLOAT_EQ(character.radius, length(34));
    EXPECT_FLOAT_EQ(character.max_walk_speed, length(600));
    EXPECT_FLOAT_EQ(character.yaw_rate, 360);
    EXPECT_FLOAT_EQ(def.gravity, length(-980));
}

TEST_P(InSpace, AWalkerStopsARadiusFromAWallAndReportsIt) {
    const throng_placement wall = addBox(at(-900, 500, 0), at(900, 600, 300));
    const throng_character who = spawnAt(100, 0);
    ok(throng_world_hold_input(world(), &who, 1, one(toward(0, 1, 0)), 0));
    const std::vector<throng_event> hits = eventsOver(90, THRONG_EVENT_HIT);
    EXPECT_TRUE(isAt(feetOf(who), 100, 466, 2.15));
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_TRUE(near(hits[0].normal, toward(0, -1, 0), 1e-5));
    EXPECT_NEAR(hits[0].speed, length(600), length(1));
    EXPECT_EQ(hits[0].placement.index, wall.index);
    EXPECT_TRUE(near(read<throng_floor>(who, &throng_read_def::floors).normal, toward(0, 0, 1), 1e-6));
}

TEST_P(InSpace, OrientationsTurnTheHostsAxesAsTheAnglesSay) {
    const throng_character who = spawnAt(0, 0);
    constexpr float kRadian = std::numbers::pi_v<float> / 180;
    for (const throng_rotator angles :
         {throng_rotator{0, 90, 0}, {0, 180, 0}, {0, -135, 0}, {30, 60, 0}, {-50, -170, 40}}) {
        ok(throng_world_set_rotation(world(), &who, 1, one(angles)));
        const auto q = read<throng_quat>(who, &throng_read_def::orientations);
        const float pitch = angles.pitch * kRadian, yaw = angles.yaw * kRadian;
        EXPECT_TRUE(near(
            rotated(q, toward(1, 0, 0)),
            toward(std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), std::sin(pitch)), 1e-5));
        // A clockwise roll lowers the right side.
        const throng_vec3 right = rotated(q, toward(0, 1, 0)), up = toward(0, 0, 1);
        EXPECT_NEAR(right.x * up.x + right.y * up.y + right.z * up.z,
                    -std::sin(angles.roll * kRadian) * std::cos(pitch), 1e-5);
    }
}

TEST_P(InSpace, APlacementTurnsByTheHostsQuaternion) {
    const throng_character who = spawnAt(-900, 0);
    ok(throng_world_set_rotation(world(), &who, 1, one(throng_rotator{0, 90, 0})));
    const throng_box ahead = {at(400, -50, 0), at(500, 50, 200)};
    const throng_placement_def def = {
        sizeof def, 9, 1, {at(0, 100, 0), read<throng_quat>(who, &throng_read_def::orientations)}};
    ok(throng_world_add_piece(
        world(), make(throng_piece_destroy, throng_piece_bake_box, context(), &ahead).get(), &def, nullptr));

    const throng_cast cast = {at(0, 0, 100), toward(0, 1, 0), INFINITY, length(10), 0, ~0U};
    throng_cast_hit hit = {};
    ok(throng_world_cast(world(), &cast, 1, &hit));
    EXPECT_NEAR(hit.distance, length(490), length(0.1));
    EXPECT_EQ(hit.surface, 9U);
}

TEST_P(InSpace, AHeightfieldFacesUpWhicheverWayItsRowsRun) {
    const std::vector<float> heights = {length(300), length(400), length(500),
                                        length(300), length(400), length(500)};
    for (const double side : {1.0, -1.0}) {
        const throng_heightfield field = {at(9000, 0, 0), at(1000, 0, 0), at(0, side * 9000, 0), 3, 2,
                                          all(heights)};
        ok(throng_world_add_piece(
            world(), make(throng_piece_destroy, throng_piece_bake_heightfield, context(), &field).get(),
            nullptr, nullptr));
        const throng_cast cast = {at(10'500, side * 100, 1000), toward(0, 0, -1), INFINITY, 0, 0, ~0U};
        throng_cast_hit hit = {};
        ok(throng_world_cast(world(), &cast, 1, &hit));
        EXPECT_NEAR(hit.distance, length(550), length(0.1));
    }
    // Of 136 million square centimetres, each side has 18.
    std::vector<throng_dvec3> feet(1000);
    ok(throng_world_scatter(world(), nullptr, 1, into(feet)));
    const auto along = [](throng_dvec3 p, throng_vec3 axis) {
        return p.x * axis.x + p.y * axis.y + p.z * axis.z;
    };
    for (const float side : {1.0F, -1.0F}) {
        EXPECT_NEAR(static_cast<double>(std::ranges::count_if(feet,
                                                              [&](throng_dvec3 spot) {
                                                                  return along(spot, toward(0, 0, 1)) >
                                                                             length(200) &&
                                                                         along(spot, toward(0, side, 0)) > 0;
                                                              })),
                    132, 40);
    }
}

TEST_P(InSpace, ARouteEndsOnItsLastWaypoint) {
    const throng_character who = spawnAt(0, 0);
    const std::vector<throng_dvec3> route = {at(300, 0, 0), at(300, -400, 0)};
    throng_seek_def def = {sizeof def};
    ok(throng_seek_def_default(context(), &def));
    ok(throng_world_follow_route(world(), &who, 1, all(route), {}, &def));
    EXPECT_EQ(eventsOver(200, THRONG_EVENT_ARRIVED).size(), 1U);
    EXPECT_TRUE(near(feetOf(who), at(300, -400, 2.15), length(10)));
}

TEST_P(InSpace, AWarpedClipEndsOnItsTarget) {
    const throng_character who = spawnAt(0, 0);
    throng_warp_def window = {sizeof window};
    ok(throng_warp_def_default(context(), &window));
    window.end = 1;
    window.target = "goal";
    throng_clip clip = {};
    ok(throng_world_add_clip(world(), all(std::vector<float>{0, 1}),
                             all(std::vector{by(0, 0, 0), by(200, 0, 0)}), {}, &window, 1, &clip));
    throng_marker marker = {};
    const throng_dvec3 goal = at(300, 100, 2.15);
    ok(throng_world_add_marker(world(), &goal, 90, &marker));
    const throng_target_def target = {.size = sizeof target, .markers = one(marker), .offset = by(50, 0, 0)};
    ok(throng_world_set_targets(world(), &who, 1, "goal", &target));
    ok(throng_world_play(world(), &who, 1, clip, nullptr));
    step(30);
    throng_playback playback = {};
    ok(throng_world_read_playback(world(), &who, 1, into(playback)));
    EXPECT_NEAR(playback.phase, 0.5, 1e-4);
    step(30);
    EXPECT_TRUE(isAt(feetOf(who), 300, 150, 2.15));
    EXPECT_NEAR(read<float>(who, &throng_read_def::yaws), 90, 0.01);
}

TEST_P(InSpace, SuppliedMotionAndSourcesMoveCharacters) {
    const throng_character supplied = spawnAt(0, 0), pushed = spawnAt(1000, 0);
    throng_source_def def = {sizeof def};
    throng_source source = {};
    ok(throng_source_def_default(context(), &def));
    def.duration = 1;
    ok(throng_world_add_source(world(), &def, &source));
    ok(throng_world_apply_source(world(), &pushed, 1, source, one(by(0, -120, 0))));
    const throng_root_delta delta = {by(3, 1, 0)};
    for (int tick = 0; tick < 30; ++tick) {
        ok(throng_world_supply_motion(world(), &supplied, 1, &delta));
        step();
    }
    EXPECT_TRUE(isAt(feetOf(supplied), 90, 30, 2.15));
    EXPECT_TRUE(isAt(feetOf(pushed), 1000, -60, 2.15));
}

TEST_P(InSpace, TheHostsModesAndModifiersWorkInItsSpace) {
    const throng_character flier = spawnAt(0, 0), player = spawnAt(1000, 0);
    throng_vec3 velocity = by(60, 0, 120);
    throng_custom_mode mode = {};
    ok(throng_world_add_custom_mode(
        world(),
        [](void* user, const throng_mode_batch* batch) {
            batch->velocities[0] = *static_cast<throng_vec3*>(user);
        },
        &velocity, 1, &mode));
    ok(throng_world_set_custom_mode(world(), &flier, 1, mode));

    throng_warp_def window = {sizeof window};
    ok(throng_warp_def_default(context(), &window));
    window.end = 1;
    window.kind = THRONG_WARP_CUSTOM;
    throng_vec3 sideways = by(0, 2, 0);
    ok(throng_world_add_modifier(
        world(),
        [](void* user, throng_modified_motion* motions, size_t /*count*/) {
            motions[0].translation = *static_cast<throng_vec3*>(user);
        },
        &sideways, &window.modifier));
    throng_clip clip = {};
    ok(throng_world_add_clip(world(), all(std::vector<float>{0, 1}),
                             all(std::vector{by(0, 0, 0), by(200, 0, 0)}), {}, &window, 1, &clip));
    ok(throng_world_play(world(), &player, 1, clip, nullptr));
    step(30);
    EXPECT_TRUE(isAt(feetOf(flier), 30, 0, 62.15));
    EXPECT_TRUE(isAt(feetOf(player), 1000, 60, 2.15));
}

TEST_P(InSpace, WaterRegionsAndShiftsAreWhereTheHostSays) {
    const throng_character swimmer = spawnAt(1000, 0), sleeper = spawnAt(-1000, 0);
    const throng_volume pond = {{at(900, -100, -100), at(1100, 100, 400)}, 0.3F, length(4000), 1};
    const throng_region region = {.a = at(1000, 0, 0), .radius = length(1500)};
    ok(throng_world_set_volumes(world(), &pond, 1));
    ok(throng_world_set_activation(world(), &region, 1, ~0U));
    step(2);
    EXPECT_EQ(read<throng_mode>(swimmer, &throng_read_def::modes), THRONG_MODE_SWIMMING);
    EXPECT_TRUE(read<throng_bool>(sleeper, &throng_read_def::asleep));
    throng_stats stats = {sizeof stats};
    ok(throng_world_stats(world(), &stats));
    EXPECT_THAT((std::array{stats.characters, stats.asleep}), ElementsAre(2, 1));

    const throng_dvec3 offset = at(0, 700, 0);
    ok(throng_world_shift(world(), &offset));
    EXPECT_TRUE(isAt(feetOf(sleeper), -1000, 700, 2.15));
}

TEST_P(InSpace, GravityAndHullsAreInTheHostsAxes) {
    addBox(at(-500, 1000, 0), at(500, 1100, 1000));
    const throng_gravity_volume pull = {.direction = toward(0, 1, 0),
                                        .box = {at(-500, 500, 100), at(500, 1000, 900)}};
    ok(throng_world_set_gravity_volumes(world(), &pull, 1));
    std::vector<throng_dvec3> feet(1);
    ok(throng_world_scatter_under_gravity(world(), nullptr, 1, one(toward(0, 0, -1)), &pull.box, into(feet)));
    const throng_character climber = spawn(feet)[0], swimmer = spawnAt(2000, 0);
    const throng_volume water = {{}, 0.3F, length(4000), 1};
    const std::vector corners = {at(2000, 0, 900), at(2500, 0, 0), at(1500, 500, 0), at(1500, -500, 0)};
    ok(throng_world_set_convex_volumes(world(), &water, 1, all(corners), one(std::uint32_t{4})));
    ok(throng_world_set_gravity_direction(world(), &swimmer, 1, one(toward(3, 0, -4))));
    step(10);
    EXPECT_EQ(read<throng_mode>(climber, &throng_read_def::modes), THRONG_MODE_WALKING);
    EXPECT_TRUE(near(rotated(read<throng_quat>(climber, &throng_read_def::orientations), toward(0, 0, 1)),
                     toward(0, -1, 0), 1e-4));
    EXPECT_EQ(read<throng_mode>(swimmer, &throng_read_def::modes), THRONG_MODE_SWIMMING);
    EXPECT_TRUE(
        near(read<throng_vec3>(swimmer, &throng_read_def::gravity_directions), toward(0.6F, 0, -0.8F), 1e-4));
}

std::vector<std::uint32_t> idsOf(const throng_hits* hits, std::size_t query = 0) {
    const std::uint32_t* ids = nullptr;
    std::size_t count = 0;
    ok(throng_hits_get(hits, query, &ids, &count));
    return {ids, ids + count};
}

TEST_P(InSpace, TheOctreeAnswersEachKindOfQuery) {
    const auto tree = make(throng_octree_destroy, throng_octree_create, context());
    const auto hits = make(throng_hits_destroy, throng_hits_create, context());
    const std::vector<throng_vec3> points = {by(0, 0, 0), by(100, 0, 0), by(0, 300, 0)};
    const float radius = length(10);
    const throng_objects objects = {.size = sizeof objects, .positions = all(points), .radii = one(radius)};
    ok(throng_octree_rebuild(tree.get(), &objects));

    ok(throng_octree_find_in_spheres(tree.get(), one(by(0, 0, 0)), one(length(95)), nullptr, hits.get()));
    EXPECT_THAT(idsOf(hits.get()), ElementsAre(0, 1));
    const throng_box box = {at(-5, 400, -5), at(5, 305, 5)};
    ok(throng_octree_find_in_boxes(tree.get(), &box, 1, nullptr, hits.get()));
    EXPECT_THAT(idsOf(hits.get()), ElementsAre(2));
    ok(throng_octree_find_in_cones(tree.get(), one(by(50, 0, 0)), one(toward(1, 0, 0)), one(length(500)),
                                   one(30.0F), nullptr, hits.get()));
    EXPECT_THAT(idsOf(hits.get()), ElementsAre(1));
    ok(throng_octree_find_pairs(tree.get(), length(85), ~0U, hits.get()));
    EXPECT_THAT(idsOf(hits.get()), ElementsAre(1));

    std::uint32_t found = 0, id = 0;
    float distance = 0;
    ok(throng_octree_find_nearest(tree.get(), one(by(0, 250, 0)), 1, INFINITY, nullptr, into(found), into(id),
                                  into(distance)));
    EXPECT_THAT((std::array{found, id}), ElementsAre(1, 2));
    EXPECT_NEAR(distance, length(40), length(0.01));
    throng_ray_hit hit = {};
    ok(throng_octree_cast(tree.get(), one(by(100, 0, 200)), one(toward(0, 0, -1)), INFINITY, 0, nullptr,
                          into(hit)));
    EXPECT_NEAR(hit.distance, length(190), length(0.01));
    EXPECT_TRUE(near(hit.normal, toward(0, 0, 1), 1e-4));
}

TEST_P(InSpace, AWorldsOctreeTakesWorldPositions) {
    const std::vector<throng_character> both = spawn({at(0, 0, 2.15), at(3000, 1000, 2.15)});
    const throng_dvec3 origin = at(2000, -2000, 0);
    const throng_octree* tree = nullptr;
    const auto hits = make(throng_hits_destroy, throng_hits_create, context());
    ok(throng_world_set_origin(world(), &origin));
    ok(throng_world_octree(world(), &tree));
    ok(throng_octree_find_in_spheres(tree, one(at(3000, 1000, 50)), one(length(1)), nullptr, hits.get()));
    throng_character found = {};
    ok(throng_world_characters_in_octree(world(), all(idsOf(hits.get())), into(found)));
    EXPECT_EQ(found.index, both[1].index);
    EXPECT_TRUE(throng_world_contains(world(), found));
}

TEST_P(InSpace, MortonCellsCountForwardRightAndUp) {
    const throng_box box = {at(0, 0, 0), at(400, 400, 400)};
    std::uint64_t code = 0;
    throng_vec3 center = {};
    ok(throng_morton_encode(context(), &box, 2, one(by(110, 210, 10)), into(code)));
    ok(throng_morton_decode(context(), &box, 2, one(code), into(center)));
    EXPECT_EQ(code, 0b010'001U);
    EXPECT_TRUE(isAt(center, 150, 250, 50));
}

TEST_P(InSpace, AnAgentAloneGetsItsWishAndTwoMakeWay) {
    const auto avoidance = make(throng_avoidance_destroy, throng_avoidance_create, context(), 10);
    throng_agent agents[2] = {};
    for (const int i : {0, 1}) {
        ok(throng_agent_default(context(), &agents[i]));
        agents[i].feet = by(150 * i, 10 * i, 0);
        agents[i].velocity = agents[i].wish = by(i == 0 ? 200 : -200, 0, 0);
    }
    std::vector<throng_vec3> chosen(2);
    ok(throng_avoidance_steer(avoidance.get(), agents, 1, 0.1F, into(chosen)));
    EXPECT_TRUE(isAt(chosen[0], 200, 0, 0));
    ok(throng_avoidance_steer(avoidance.get(), agents, 2, 0.1F, into(chosen)));
    EXPECT_FALSE(near(chosen[0], agents[0].wish, length(10)));
}

TEST_P(InSpace, TrailsArePaintedForwardAndRight) {
    throng_mask_def def = {sizeof def};
    ok(throng_mask_def_default(context(), &def));
    def.width = def.height = 100;
    const throng_trail_def trail = {sizeof trail, length(300), 1, 0.25F, THRONG_BRUSH_SQUARE, ~0U};
    throng_mask* mask = nullptr;
    ok(throng_world_set_mask(world(), &def, &trail, &mask));
    const throng_character who = spawnAt(2050, -2950);
    ok(throng_world_add_input(world(), &who, 1, one(toward(1, 0, 0)), 0));
    step();
    const throng_rect under = {69, 19, 3, 3};
    throng_coverage part = {}, whole = {};
    ok(throng_mask_coverage(mask, &under, &part));
    ok(throng_mask_coverage(mask, nullptr, &whole));
    EXPECT_EQ(part.progress, 1);
    EXPECT_NEAR(whole.progress, 9e-4, 1e-9);
}

TEST_P(InSpace, NavigatesRoundAVolume) {
    const throng_character walker = spawnAt(-600, 100);
    const throng_character_type type = {0, 1};
    const throng_dvec3 start = at(-600, 100, 0), goal = at(600, 100, 0);
    const throng_cost_volume mud = {{at(-200, -900, 0), at(200, 400, 10)}, 20};
    ok(throng_world_set_cost_volumes(world(), &mud, 1));
    ok(throng_world_navigate(world(), &walker, 1, one(goal), nullptr));

    throng_path path = {};
    std::vector<throng_path_point> points(8);
    ok(throng_world_find_paths(world(), type, one(start), one(goal), into(path), into(points)));
    ASSERT_EQ(path.point_count, 4U);
    EXPECT_NEAR(path.length, length(2 * 500 + 400), length(50));
    EXPECT_TRUE(near(points[1].position, at(-200, 400, 0), length(20)));
    std::size_t polygons = 0, count = 0;
    const throng_line* lines = nullptr;
    ok(throng_world_nav_polygons(world(), type, nullptr, 0, &polygons));
    step();
    ok(throng_world_debug_lines(world(), THRONG_DEBUG_NAV_MESH | THRONG_DEBUG_NAV_AIMS, &goal, INFINITY,
                                &lines, &count));
    EXPECT_EQ(count, 4 * polygons + 1);
    EXPECT_EQ(eventsOver(240, THRONG_EVENT_ARRIVED).size(), 1U);
    EXPECT_TRUE(isAt(feetOf(walker), 600, 100, 2.15));
}

TEST_P(InSpace, SolidCharactersBlockAQueryAndShowTheirContact) {
    const auto pair = spawn({at(0, 0, 2.15), at(68.5, 0, 2.15)});
    ok(throng_world_set_solid(world(), pair.data(), 2, 1));
    step();
    const throng_dvec3 ahead = at(100, 0, 0);
    const throng_vec3 move = {static_cast<float>(ahead.x), static_cast<float>(ahead.y),
                              static_cast<float>(ahead.z)};
    throng_slid_move slid = {};
    ok(throng_world_slide_moves(world(), pair.data(), 1, {&move, 1}, {&slid, 1}));
    EXPECT_TRUE(isAt(slid.move, 0.5, 0, 0));

    const throng_dvec3 center = at(0, 0, 2.15);
    const throng_line* lines = nullptr;
    std::size_t count = 0;
    ok(throng_world_debug_lines(world(), THRONG_DEBUG_CONTACTS, &center, length(1000), &lines, &count));
    ASSERT_EQ(count, 2U);
    EXPECT_TRUE(isAt(lines[0].to, 34.25, 0, 0));
}

TEST_P(InSpace, DebugLinesOutlineTheCapsule) {
    static_cast<void>(spawn({at(500, 0, 2.15), at(4000, 0, 2.15)}));
    step();
    const throng_dvec3 center = at(500, 0, 90.15);
    const throng_line* lines = nullptr;
    std::size_t count = 0;
    ok(throng_world_debug_lines(world(), THRONG_DEBUG_CAPSULES, &center, length(1000), &lines, &count));
    double furthest = 0;
    for (const throng_line& line : std::span(lines, count))
        furthest = std::max<double>(furthest, std::hypot(line.to.x, line.to.y, line.to.z));
    EXPECT_NEAR(furthest, length(88), length(0.1));
    EXPECT_TRUE(isAt(lines[0].to, 51, 0, 0)) << "the way that it faces";
    ok(throng_world_debug_lines(world(), THRONG_DEBUG_LEVEL_BOUNDS | THRONG_DEBUG_OCTREE, &center, INFINITY,
                                &lines, &count));
    EXPECT_EQ(count, 24U);
}

}  // namespace
}  // namespace throng::testing
