// Throng from plain C, in metres with Y up: bake a level, spawn, and each frame add input, step and read
// back.
#include <stdio.h>
#include <stdlib.h>
#include <throng/throng.h>

#define COUNT 3

// The game's own struct, whose fields Throng reads and writes where they are.
typedef struct Actor {
    throng_vec3 position, input;
    throng_quat rotation;
} Actor;

static void check(throng_status status) {
    if (status == THRONG_OK) return;
    fprintf(stderr, "%s\n", throng_last_error());
    exit(EXIT_FAILURE);
}

static void addBox(throng_context* context, throng_world* world, throng_box box) {
    throng_piece* piece = NULL;
    check(throng_piece_bake_box(context, &box, &piece));
    check(throng_world_add_piece(world, piece, NULL, NULL));
    throng_piece_destroy(piece);
}

int main(void) {
    const throng_context_def host = {.size = sizeof host, .space = throng_space_unity()};
    throng_context* context = NULL;
    throng_world* world = NULL;
    check(throng_context_create(&host, &context));
    check(throng_world_create(context, NULL, &world));
    addBox(context, world, (throng_box){{-20, -1, -20}, {20, 0, 20}});  // a floor
    addBox(context, world, (throng_box){{-20, 0, 5}, {20, 3, 6}});      // a wall at z = 5

    Actor actors[COUNT];
    for (int i = 0; i < COUNT; ++i) actors[i] = (Actor){.position = {(float)i - 1, 0, 0}, .input = {0, 0, 1}};

    throng_character_def def = {.size = sizeof def};
    throng_spawn_def spawn = {.size = sizeof spawn, .feet = {&actors[0].position, COUNT, sizeof(Actor)}};
    throng_character characters[COUNT];
    check(throng_character_def_preset(context, THRONG_PRESET_THIRD_PERSON, &def));
    check(throng_world_add_type(world, &def, &spawn.type));
    check(throng_world_spawn(world, &spawn, characters, COUNT));

    const throng_input inputs = {&actors[0].input, COUNT, sizeof(Actor)};
    const throng_read_def transforms = {.size = sizeof transforms,
                                        .feet = {&actors[0].position, COUNT, sizeof(Actor)},
                                        .orientations = {&actors[0].rotation, COUNT, sizeof(Actor)}};
    for (int frame = 0; frame < 120; ++frame) {
        check(throng_world_add_input(world, characters, COUNT, inputs, 0));
        check(throng_world_step(world, 1.0F / 60));
        check(throng_world_read(world, characters, COUNT, &transforms));
    }
    for (int i = 0; i < COUNT; ++i)
        printf("stopped at x = %.2f, z = %.2f\n", actors[i].position.x, actors[i].position.z);

    throng_world_destroy(world);
    throng_context_destroy(context);
    return 0;
}
