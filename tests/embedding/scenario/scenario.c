// The twin of scenario.cpp.
#include <inttypes.h>
#include <stdio.h>
#include <throng/throng.h>

#define MUST(call) \
    if ((call) != THRONG_OK) return fprintf(stderr, "%s\n", throng_last_error()), 1

static const char rules[] =
    "attributes.Health = 100\n"
    "[[effect]]\n"
    "name = 'poison'\n"
    "duration = 5\n"
    "period = 0.25\n"
    "modifiers = [{ attribute = 'Health', op = 'add', value = -10 }]\n";

int main(void) {
    throng_context* context = NULL;
    throng_world* world = NULL;
    throng_world_def worldDef = {.size = sizeof worldDef};
    MUST(throng_context_create(NULL, &context));
    MUST(throng_world_def_default(context, &worldDef));
    worldDef.seed = 7;
    MUST(throng_world_create(context, &worldDef, &world));

    const throng_box slab = {{-2000, -2000, -100}, {2000, 2000, 0}};
    const throng_vec3 ramp[] = {{300, -500, 0}, {900, -500, 200}, {900, 500, 200}, {300, 500, 0}};
    const uint32_t corners[] = {0, 1, 2, 0, 2, 3};
    throng_piece* pieces[2];
    MUST(throng_piece_bake_box(context, &slab, &pieces[0]));
    MUST(throng_piece_bake_triangles(context, (throng_input){ramp, 4}, corners, 6, 0, &pieces[1]));
    for (int i = 0; i < 2; ++i) {
        MUST(throng_world_add_piece(world, pieces[i], NULL, NULL));
        throng_piece_destroy(pieces[i]);
    }
    throng_mask_def maskDef = {.size = sizeof maskDef};
    throng_mask* mask = NULL;
    MUST(throng_mask_def_default(context, &maskDef));
    maskDef.width = maskDef.height = 256;
    MUST(throng_world_set_mask(world, &maskDef, NULL, &mask));
    MUST(throng_world_define_rules(world, rules, NULL, NULL, 0));
    const float times[] = {0, 1};
    const throng_vec3 path[] = {{0, 0, 0}, {200, 0, 0}};
    throng_warp_def window = {.size = sizeof window};
    throng_clip lunge;
    MUST(throng_warp_def_default(context, &window));
    window.end = 1;
    window.target = "goal";
    MUST(throng_world_add_clip(world, (throng_input){times, 2}, (throng_input){path, 2}, (throng_input){0},
                               &window, 1, &lunge));

    throng_character_def def = {.size = sizeof def};
    throng_dvec3 feet[300];
    throng_character all[300];
    throng_spawn_def spawn = {.size = sizeof spawn, .feet = {feet, 300, .doubles = 1}};
    MUST(throng_character_def_preset(context, THRONG_PRESET_THIRD_PERSON, &def));
    def.avoids = 1;
    MUST(throng_world_scatter(world, &def, 3, (throng_output){feet, 300, .doubles = 1}));
    MUST(throng_world_add_type(world, &def, &spawn.type));
    MUST(throng_world_spawn(world, &spawn, all, 300));
    const throng_character *wanderers = all, *seekers = all + 100, *steered = all + 200;
    const throng_vec3 goal = {-500, 500, 0}, input = {1, 0.5F, 0};
    throng_apply_def poison = {.size = sizeof poison};
    MUST(throng_world_wander(world, wanderers, 100));
    MUST(throng_world_seek(world, seekers, 100, (throng_input){&goal, 1}, NULL));
    MUST(throng_world_find_effect(world, "poison", &poison.effect));
    MUST(throng_world_apply_effect(world, seekers, 100, &poison, (throng_output){0}));

    for (int tick = 0; tick < 120; ++tick) {
        if (tick == 30) {
            const throng_target_def target = {.size = sizeof target, .positions = {&goal, 1}};
            MUST(throng_world_set_targets(world, wanderers, 100, "goal", &target));
            MUST(throng_world_play(world, wanderers, 100, lunge, NULL));
            MUST(throng_world_act(world, steered, 100, THRONG_ACTION_JUMP));
        }
        MUST(throng_world_add_input(world, steered, 100, (throng_input){&input, 1}, 0));
        MUST(throng_world_step(world, 1.0F / 60));
    }
    uint64_t hash = 0;
    throng_coverage coverage;
    MUST(throng_world_state_hash(world, &hash));
    MUST(throng_mask_coverage(mask, NULL, &coverage));
    printf("%016" PRIx64 " %" PRIu64 "\n", hash, coverage.hidden_sum);
    throng_world_destroy(world);
    throng_context_destroy(context);
    return 0;
}
