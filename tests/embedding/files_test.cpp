// The loaders of throng::io_c.
#include "tests/embedding/host.hpp"
#include "throng/io.h"

namespace throng::testing {
namespace {

constexpr const char* kKeep = THRONG_SOURCE_DIR "/tests/tools/fixtures/exports/keep.glb";
constexpr const char* kWalker = THRONG_SOURCE_DIR "/tests/tools/fixtures/exports/walker.glb";

TEST(CFiles, ALevelLiesWhereEachEngineImportsIt) {
    // In the file, the roof's middle is at (6, 4, 1.5) m.
    const throng_space blender = {100, THRONG_AXIS_MINUS_Y, THRONG_AXIS_MINUS_X, THRONG_AXIS_Z};
    for (const auto& [space, middle] : {std::pair(throng_space_unreal(), throng_dvec3{600, 150, 400}),
                                        {throng_space_godot(), {6, 4, 1.5}},
                                        {throng_space_gltf(), {6, 4, 1.5}},
                                        {throng_space_unity(), {-6, 4, 1.5}},
                                        {blender, {6, -1.5, 4}}}) {
        const Host host(space);
        const auto piece = make(throng_piece_destroy, throng_context_load_piece, host.context(), kKeep,
                                "UCX_* , UBX_*", nullptr);
        const auto mesh = make(throng_level_mesh_destroy, throng_context_load_level_mesh, host.context(),
                               kKeep, "UCX_*", nullptr);
        throng_box box = {};
        ok(throng_piece_bounds(piece.get(), &box));
        EXPECT_TRUE(Host::near(throng_dvec3{(box.min.x + box.max.x) / 2, (box.min.y + box.max.y) / 2,
                                            (box.min.z + box.max.z) / 2},
                               middle, host.length(0.01)));

        // Read out and baked again, it is the same roof with its front up, since characters are scattered on
        // it.
        std::uint32_t vertexCount = 0, indexCount = 0;
        ok(throng_level_mesh_vertex_count(mesh.get(), &vertexCount));
        ok(throng_level_mesh_index_count(mesh.get(), &indexCount));
        std::vector<throng_vec3> vertices(vertexCount);
        std::vector<std::uint32_t> indices(indexCount);
        ok(throng_level_mesh_read(mesh.get(), into(vertices), into(indices)));
        const auto again = make(throng_piece_destroy, throng_piece_bake_triangles, host.context(),
                                all(vertices), indices.data(), indices.size(), throng_bool{0});
        for (const throng_piece* roof : {piece.get(), again.get()}) {
            const auto world = make(throng_world_destroy, throng_world_create, host.context(), nullptr);
            throng_dvec3 feet = {};
            ok(throng_world_add_piece(world.get(), roof, nullptr, nullptr));
            ok(throng_world_scatter(world.get(), nullptr, 1, into(feet)));
            EXPECT_TRUE(Host::near(feet, middle, host.length(112)));
        }
    }
}

TEST(CFiles, AClipIsFoundByNameAndPlays) {
    const Host host(throng_space_godot());
    const auto file = make(throng_clip_file_destroy, throng_context_open_clip_file, host.context(), kWalker);
    std::uint32_t count = 0;
    char name[32] = "";
    ok(throng_clip_file_count(file.get(), &count));
    ok(throng_clip_file_name(file.get(), 1, name, sizeof name, nullptr));
    EXPECT_EQ(count, 2U);
    EXPECT_THAT(name, ::testing::StartsWith("Walk"));

    const throng_clip_import_def def = {
        .size = sizeof def, .unit_cm = 200, .height = THRONG_ROOT_HEIGHT_DROPPED};
    throng_clip clip = {};
    throng_vec3 hand = {};
    ok(throng_world_load_clip(host.world(), file.get(), name, nullptr, &def, nullptr, 0, &clip));
    ok(throng_clip_file_locate_bone(file.get(), "mixamorig:LeftHand", 0, name, nullptr, &def, &hand));
    EXPECT_TRUE(host.isAt(hand, 0, -120, 280));
    const throng_character who = host.spawnAt(0, 0);
    ok(throng_world_play(host.world(), &who, 1, clip, nullptr));
    host.step(60);
    EXPECT_TRUE(host.isAt(host.feetOf(who), 300, -80, 2.15));

    EXPECT_TRUE(
        fails(throng_world_load_clip(host.world(), file.get(), "Wolk", nullptr, nullptr, nullptr, 0, &clip),
              "no animation is named 'Wolk'", THRONG_ERROR_BAD_FILE));
    EXPECT_TRUE(
        fails(throng_world_load_clip(host.world(), file.get(), name, nullptr, nullptr, nullptr, 1, &clip),
              "is null"));
    EXPECT_TRUE(fails(throng_clip_file_name(file.get(), 2, name, sizeof name, nullptr), "has 2 animations"));
}

TEST(CFiles, ASceneTicksResumesAndTakesTheWorldsCalls) {
    constexpr const char* kScene = R"(
        [level]
        mesh = "keep.glb"
        nodes = "Floor"
        [[crowd]]
        count = 50
        drive = "wander"
        [[crowd]]
        name = "hero"
        positions = [[0, 0, 2.15]]
        [[clip]]
        name = "step"
        times = [0, 0.5]
        positions = [[0, 0, 0], [100, 0, 0]]
        [[event]]
        time = 0.75
        crowd = "hero"
        do = "teleport"
        positions = [[-300, 0, 2.15]])";
    const Host host(throng_space_unity());
    auto simulation =
        make(throng_simulation_destroy, throng_context_parse_simulation, host.context(), kScene, kKeep, 5);
    throng_world* world = nullptr;
    const throng_character* members = nullptr;
    std::size_t count = 0;
    throng_clip clip = {};
    ok(throng_simulation_world(simulation.get(), &world));
    ok(throng_simulation_characters(simulation.get(), nullptr, &members, &count));
    EXPECT_EQ(count, 6U);
    ok(throng_simulation_characters(simulation.get(), "hero", &members, &count));
    const throng_character hero = members[0];
    ok(throng_simulation_find_clip(simulation.get(), "step", &clip));
    ok(throng_world_play(world, &hero, 1, clip, nullptr));
    const auto feetAfter = [&](int ticks) {
        for (int tick = 0; tick < ticks; ++tick) ok(throng_simulation_tick(simulation.get()));
        throng_dvec3 feet = {};
        const throng_read_def def = {.size = sizeof def, .feet = into(feet)};
        ok(throng_world_read(world, &hero, 1, &def));
        return feet;
    };
    EXPECT_TRUE(host.isAt(feetAfter(30), 100, 0, 2.15));

    const std::uint8_t* lent = nullptr;
    ok(throng_simulation_encode(simulation.get(), &lent, &count));
    const std::vector saved(lent, lent + count);
    EXPECT_TRUE(host.isAt(feetAfter(30), -300, 0, 2.15));
    ok(throng_simulation_decode(simulation.get(), saved.data(), saved.size()));
    std::uint64_t ticks = 0;
    ok(throng_simulation_ticks_done(simulation.get(), &ticks));
    EXPECT_EQ(ticks, 30U);
    EXPECT_TRUE(host.isAt(feetAfter(30), -300, 0, 2.15));
    EXPECT_TRUE(fails(throng_simulation_characters(simulation.get(), "herp", &members, &count),
                      "the nearest is 'hero'"));

    // A server keeps the world, and so the scene, alive.
    const auto lone =
        make(throng_simulation_destroy, throng_context_load_simulation, host.context(), kKeep, 3);
    const auto server = make(throng_server_destroy, throng_server_create, world, nullptr);
    simulation.reset();
    ok(throng_server_step(server.get(), 1.0F / 60));
}

TEST(CFiles, FailuresReachTheLastErrorAndTheLog) {
    std::string logged;
    const Host host({.size = sizeof(throng_context_def),
                     .space = throng_space_unreal(),
                     .user = &logged,
                     .threads = 1,
                     .log = [](void* user, throng_log_level, const char* message) {
                         *static_cast<std::string*>(user) = message;
                     }});
    throng_piece* piece = nullptr;
    throng_simulation* simulation = nullptr;
    EXPECT_TRUE(fails(throng_context_load_piece(host.context(), "gone.obj", nullptr, nullptr, &piece),
                      "gone.obj: cannot open", THRONG_ERROR_BAD_FILE));
    EXPECT_EQ(logged, throng_last_error());
    EXPECT_TRUE(
        fails(throng_context_load_piece(nullptr, kKeep, nullptr, nullptr, &piece), "context is null"));
    EXPECT_TRUE(
        fails(throng_context_load_simulation(host.context(), nullptr, 0, &simulation), "path is null"));
    EXPECT_TRUE(fails(throng_simulation_tick(nullptr), "simulation is null"));
    EXPECT_TRUE(piece == nullptr && simulation == nullptr);
}

}  // namespace
}  // namespace throng::testing
