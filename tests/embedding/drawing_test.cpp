// Gaits and the cull in a host's units and axes.
#include "tests/embedding/host.hpp"

namespace throng::testing {
namespace {

TEST(CDrawing, InstancesAgreeWithReadBackInEverySpace) {
    for (const throng_space& space : {throng_space_unreal(), throng_space_unity(), throng_space_godot()}) {
        const Host host(space);
        throng_character_def type = {.size = sizeof type};
        ok(throng_character_def_default(host.context(), &type));
        EXPECT_FLOAT_EQ(type.stride_length, host.length(110));
        type.tracks_gait = type.orient_to_movement = 1;
        const auto crowd =
            host.spawn({host.at(3000, 0, 2.15), host.at(-3000, 0, 2.15), host.at(500, 0, 2.15)}, &type);
        ok(throng_world_hold_input(host.world(), crowd.data(), 3, one(host.toward(0, 1, 0)), 0));
        host.step(90);

        const throng_vec3 ahead = host.toward(1, 0, 0);
        const double plane[] = {ahead.x, ahead.y, ahead.z, 0};
        const std::vector ends = {host.length(2000), host.length(9000)};
        const throng_cull_def def = {.size = sizeof def,
                                     .rewind = 0.5F,
                                     .origin = host.at(100, 0, 0),
                                     .planes = {plane, 1, 0, 1},
                                     .band_ends = all(ends)};
        std::vector<throng_instance> instances(3);
        std::vector<throng_draw_band> bands(2);
        ok(throng_world_cull(host.world(), &def, into(instances), into(bands)));
        ASSERT_EQ(std::tuple(bands[0].count, bands[1].first, bands[1].count), std::tuple(1U, 1U, 1U));
        EXPECT_EQ(std::pair(instances[0].character, instances[1].character), std::pair(2U, 0U));

        const throng_instance& nearest = instances[0];
        const double across = host.feetOf(crowd[2]).x * host.toward(0, 1, 0).x +
                              host.feetOf(crowd[2]).y * host.toward(0, 1, 0).y;
        EXPECT_TRUE(host.isAt(nearest.position, 400, across * space.centimetres - 5, 2.15));
        const auto orientation = host.read<throng_quat>(crowd[2], &throng_read_def::orientations);
        EXPECT_TRUE(Host::near(nearest.orientation, orientation, 1e-6));
        EXPECT_NEAR(nearest.orientation.w, orientation.w, 1e-6);
        throng_gait gait = {};
        ok(throng_world_read_gaits(host.world(), &crowd[2], 1, 0.5F, into(gait)));
        EXPECT_NEAR(gait.speed, host.length(600), host.length(0.5));
        EXPECT_FLOAT_EQ(nearest.speed, gait.speed);
        EXPECT_EQ(nearest.phase, gait.phase);
        EXPECT_NEAR(nearest.forward, 1, 1e-3);

        EXPECT_TRUE(fails(throng_world_cull(host.world(), &def, into(instances), into(bands[0])),
                          "bands has room for 1", THRONG_ERROR_BUFFER_TOO_SMALL));
    }
}

}  // namespace
}  // namespace throng::testing
