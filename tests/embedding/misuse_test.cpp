// Whatever a host gets wrong comes back as a status.
#include <cmath>
#include <set>

#include "tests/embedding/host.hpp"

namespace throng::testing {
namespace {

/// Calls a function with nulls, zeros and counts of 1, after `subjects` where their types fit.
template <class... Parameters, class... Subjects>
throng_status callWithNulls(throng_status (*function)(Parameters...), Subjects*... subjects) {
    const auto argument = [&]<class T>(std::type_identity<T>) {
        T value = {};
        if constexpr (std::is_same_v<T, std::size_t>) value = 1;
        if constexpr (std::is_same_v<T, throng_input> || std::is_same_v<T, throng_output>) value.count = 1;
        const auto offer = [&]<class Subject>(Subject* subject) {
            if constexpr (std::is_same_v<T, Subject*> || std::is_same_v<T, const Subject*>) value = subject;
        };
        (offer(subjects), ...);
        static_cast<void>(offer);
        return value;
    };
    return function(argument(std::type_identity<Parameters>())...);
}

TEST(CMisuse, EveryFunctionRefusesNulls) {
    const Host host;
    const auto tree = make(throng_octree_destroy, throng_octree_create, host.context());
    const auto hits = make(throng_hits_destroy, throng_hits_create, host.context());
    const auto mask = make(throng_mask_destroy, throng_mask_create, host.context(), nullptr);
    const auto avoidance = make(throng_avoidance_destroy, throng_avoidance_create, host.context(), 4);
    const auto mesh = make(throng_nav_mesh_destroy, throng_world_bake_nav_mesh, host.world(), nullptr,
                           nullptr, nullptr, 0, nullptr, 0, nullptr, 0);
    const Host serving, joining;
    const auto server = make(throng_server_destroy, throng_server_create, serving.world(), nullptr);
    const auto client = make(throng_client_destroy, throng_client_create, joining.world(), nullptr);
    std::set<std::string> accepted;
    const auto tryNulls = [&]<class Returned, class... Parameters>(const char* name,
                                                                   Returned (*function)(Parameters...)) {
        if constexpr (std::is_same_v<Returned, throng_status>) {
            EXPECT_TRUE(fails(callWithNulls(function), "is null")) << name;
            if (callWithNulls(function, host.context(), host.world(), tree.get(), hits.get(), mask.get(),
                              avoidance.get(), mesh.get(), server.get(), client.get()) == THRONG_OK)
                accepted.insert(name);
        }
    };
#define THRONG_FUNCTION(name) tryNulls(#name, name);
#include "tests/embedding/c_functions.inc"
#undef THRONG_FUNCTION
    // These need no other pointer.
    EXPECT_THAT(accepted, ::testing::UnorderedElementsAre(
                              "throng_client_step", "throng_mask_reset", "throng_octree_find_pairs",
                              "throng_octree_reserve", "throng_world_remove_mask", "throng_server_step",
                              "throng_server_trigger", "throng_world_clear_activation",
                              "throng_world_configure_navigation", "throng_world_rebuild_octree",
                              "throng_world_set_mask", "throng_world_start_recording", "throng_world_step",
                              "throng_world_stop_recording"));
    EXPECT_FALSE(throng_world_contains(nullptr, {}));
}

TEST(CMisuse, AStaleHandleChangesNothing) {
    const Host host;
    const std::vector<throng_character> crowd = host.scatter(3);
    const throng_placement box = host.addBox({0, 0, 0}, {10, 10, 10});
    ok(throng_world_remove(host.world(), &crowd[2], 1));
    ok(throng_world_remove_piece(host.world(), box));
    const std::uint64_t before = host.hash();
    EXPECT_FALSE(throng_world_contains(host.world(), crowd[2]));
    EXPECT_EQ(throng_world_set_velocity(host.world(), crowd.data(), 3, one(throng_vec3{9, 0, 0})),
              THRONG_ERROR_STALE_HANDLE);
    EXPECT_EQ(throng_world_remove_piece(host.world(), box), THRONG_ERROR_STALE_HANDLE);
    EXPECT_EQ(throng_world_play(host.world(), crowd.data(), 1, {5, 1}, nullptr), THRONG_ERROR_STALE_HANDLE);
    EXPECT_EQ(throng_world_remove_effect(host.world(), crowd.data(), 1, {5, 1}, 0),
              THRONG_ERROR_STALE_HANDLE);
    EXPECT_EQ(host.hash(), before);
}

TEST(CMisuse, AShortBufferIsNamedAndNothingIsWritten) {
    const Host host;
    const std::vector<throng_character> crowd = host.scatter(3);
    std::vector<throng_vec3> feet(3, {7, 7, 7}), velocities(2);
    throng_read_def def = {.size = sizeof def, .feet = into(feet), .velocities = into(velocities)};
    EXPECT_TRUE(fails(throng_world_read(host.world(), crowd.data(), 3, &def),
                      "velocities has room for 2; it needs 3", THRONG_ERROR_BUFFER_TOO_SMALL));
    EXPECT_EQ(feet[0].x, 7);
    EXPECT_TRUE(fails(throng_world_add_input(host.world(), crowd.data(), 3, all(velocities), 0), "2"));
    EXPECT_TRUE(fails(throng_world_add_input(host.world(), crowd.data(), 3, {feet.data(), 3, 8}, 0),
                      "a stride of 8"));
}

TEST(CMisuse, BadValuesAreNamed) {
    const Host host;
    const throng_character who = host.spawnAt(0, 0);
    EXPECT_TRUE(
        fails(throng_world_add_input(host.world(), &who, 1, one(throng_vec3{NAN, 0, 0}), 0), "input"));
    EXPECT_TRUE(fails(throng_world_act(host.world(), &who, 1, 99), "action 99"));
    EXPECT_TRUE(fails(throng_world_set_mode(host.world(), &who, 1, 256), "mode"));
    EXPECT_TRUE(fails(throng_world_step(host.world(), -1), "-1"));

    const throng_context_def flat = {.size = sizeof flat,
                                     .space = {1, THRONG_AXIS_X, THRONG_AXIS_MINUS_X, THRONG_AXIS_Z}};
    throng_context* context = nullptr;
    EXPECT_TRUE(fails(throng_context_create(&flat, &context), "X, Y and Z in some order"));
    const throng_box box = {{0, 0, 0}, {1, 1, 1}};
    const auto piece = make(throng_piece_destroy, throng_piece_bake_box, Host().context(), &box);
    EXPECT_TRUE(
        fails(throng_world_add_piece(host.world(), piece.get(), nullptr, nullptr), "another context"));
}

TEST(CMisuse, AnEarlierReleasesStructIsShorterAndALaterOnesIsRefused) {
    const Host host;
    throng_character_def def = {.size = offsetof(throng_character_def, step_height), .step_height = -1};
    ok(throng_character_def_default(host.context(), &def));
    EXPECT_EQ(def.half_height, 88);
    EXPECT_EQ(def.step_height, -1) << "it lies past the end";
    throng_character_type type = {};
    EXPECT_EQ(throng_world_add_type(host.world(), &def, &type), THRONG_OK);
    def.size = 0;
    EXPECT_TRUE(fails(throng_world_add_type(host.world(), &def, &type), "set it to sizeof"));
    def.size = sizeof def + 8;
    EXPECT_TRUE(
        fails(throng_world_add_type(host.world(), &def, &type), "later release", THRONG_ERROR_UNSUPPORTED));
}

TEST(CMisuse, AnExceptionFromTheHostStopsAtTheBoundary) {
    const Host host;
    const throng_character who = host.spawnAt(0, 0);
    throng_custom_mode mode = {};
    ok(throng_world_add_custom_mode(
        host.world(), [](void*, const throng_mode_batch*) { throw std::runtime_error(""); }, nullptr, 1,
        &mode));
    ok(throng_world_set_custom_mode(host.world(), &who, 1, mode));
    EXPECT_TRUE(fails(throng_world_step(host.world(), 0.1F), "threw", THRONG_ERROR_EXCEPTION));
    ok(throng_world_set_mode(host.world(), &who, 1, THRONG_MODE_WALKING));
    EXPECT_EQ(throng_world_step(host.world(), 0.1F), THRONG_OK);
}

}  // namespace
}  // namespace throng::testing
