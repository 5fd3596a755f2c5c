// Tags, attributes, effects and abilities. Their rules are text, in centimetres whatever the space.
#ifndef THRONG_C_ABILITIES_H
#define THRONG_C_ABILITIES_H

#include "throng/c/base.h"

THRONG_BEGIN_C

THRONG_HANDLE(throng_attribute);
THRONG_HANDLE(throng_effect);
THRONG_HANDLE(throng_ability);
THRONG_HANDLE(throng_effect_spec);

typedef struct throng_named_clip {
    const char* name;
    throng_clip clip;
} throng_named_clip;

/// Rows of numbers, one row a subject.
typedef struct throng_calculation_batch {
    size_t count, input_count, result_count;
    const throng_character* sources;
    const throng_character* targets;
    const float* inputs;
    float* results;  ///< to be written
} throng_calculation_batch;

/// Names a function for the rules that are defined from now on. It is called on the thread that called
/// Throng, and must not call Throng. A row's results must depend on that row alone, since some go unused.
THRONG_API throng_status throng_world_add_calculation(
    throng_world* world, const char* name,
    void (*calculate)(void* user, const throng_calculation_batch* batch), void* user);

/// Adds TOML with the tables of docs/scene-rules.md. `path` names it in messages and locates the files that
/// it names; it may be null.
THRONG_API throng_status throng_world_define_rules(throng_world* world, const char* toml, const char* path,
                                                   const throng_named_clip* clips, size_t clip_count);

// A function that writes text adds a closing zero, and sets `needed`, which may be null, to the bytes of
// both.
THRONG_API throng_status throng_world_tag_name(const throng_world* world, throng_tag tag, char* text,
                                               size_t capacity, size_t* needed);

THRONG_API throng_status throng_world_attribute_name(const throng_world* world, throng_attribute attribute,
                                                     char* text, size_t capacity, size_t* needed);
THRONG_API throng_status throng_world_effect_name(const throng_world* world, throng_effect effect, char* text,
                                                  size_t capacity, size_t* needed);
THRONG_API throng_status throng_world_ability_name(const throng_world* world, throng_ability ability,
                                                   char* text, size_t capacity, size_t* needed);

/// Writes a throng_bool each. The query has the keys of one in docs/scene-rules.md, such as: any =
/// ["State.Wet"]
THRONG_API throng_status throng_world_match(const throng_world* world, const throng_character* characters,
                                            size_t count, const char* query, throng_output matches);
/// A negative change removes.
THRONG_API throng_status throng_world_change_tag(throng_world* world, const throng_character* characters,
                                                 size_t count, throng_tag tag, int32_t change);

typedef int32_t throng_listening;
enum {
    THRONG_LISTEN_NOTHING = 0,
    THRONG_LISTEN_GAINED_OR_LOST = 1,
    THRONG_LISTEN_EVERY_COUNT = 2,
};

typedef int32_t throng_refusal;
enum {
    THRONG_REFUSAL_NONE = 0,
    THRONG_REFUSAL_IMMUNE = 1,
    THRONG_REFUSAL_APPLICATION_TAGS = 2,
    THRONG_REFUSAL_REMOVAL_TAGS = 3,
    THRONG_REFUSAL_CHANCE = 4,
    THRONG_REFUSAL_OVERFLOW = 5,
    THRONG_REFUSAL_NOT_GRANTED = 6,
    THRONG_REFUSAL_COOLDOWN = 7,
    THRONG_REFUSAL_COST = 8,
    THRONG_REFUSAL_BLOCKED_BY_ABILITY_TAG = 9,
    THRONG_REFUSAL_HAS_BLOCKED_TAG = 10,
    THRONG_REFUSAL_LACKS_REQUIRED_TAG = 11,
    THRONG_REFUSAL_SOURCE_TAGS = 12,
    THRONG_REFUSAL_TARGET_TAGS = 13,
    THRONG_REFUSAL_INPUT_BLOCKED = 14,
    THRONG_REFUSAL_ALREADY_ACTIVE = 15,
    THRONG_REFUSAL_NOT_ACTIVE = 16,
    THRONG_REFUSAL_CHECK = 17,
    THRONG_REFUSAL_LIMIT = 18,
    THRONG_REFUSAL_REMOTE = 19,
    THRONG_REFUSAL_SECURITY = 20,
};

/// An active effect or ability. It goes stale when that ends.
typedef struct throng_lasting {
    throng_character owner;
    uint32_t serial;
} throng_lasting;

/// What came of applying an effect, or of activating or committing an ability.
typedef struct throng_outcome {
    throng_refusal refusal;
    throng_lasting active;
    throng_tag tag;
    throng_attribute attribute;
} throng_outcome;

typedef struct throng_caller_values {
    throng_tag tag;
    throng_input values;  ///< float
} throng_caller_values;

typedef struct throng_apply_def {
    uint32_t size;
    throng_effect effect;
    throng_input sources;  ///< throng_character; by default each target itself
    throng_input levels;   ///< float; by default 1
    const throng_caller_values* values;
    size_t value_count;
} throng_apply_def;

// Being refused by the rules is no failure. Each `outcomes` is of throng_outcome, and may be empty.
THRONG_API throng_status throng_world_apply_effect(throng_world* world, const throng_character* characters,
                                                   size_t count, const throng_apply_def* def,
                                                   throng_output outcomes);
/// Captures now what an application would from the source, as for a projectile.
THRONG_API throng_status throng_world_prepare_specs(throng_world* world, const throng_apply_def* def,
                                                    throng_effect_spec* specs, size_t count);
THRONG_API throng_status throng_world_apply_specs(throng_world* world, const throng_character* characters,
                                                  size_t count, throng_input specs, throng_output outcomes);
/// Takes off this many stacks, or all for 0.
THRONG_API throng_status throng_world_remove_effect(throng_world* world, const throng_character* characters,
                                                    size_t count, throng_effect effect, int32_t stacks);

/// Likewise for those that match an effect query of docs/scene-rules.md, such as: granted_tags =
/// ["State.Sick"]
THRONG_API throng_status throng_world_remove_effects_matching(throng_world* world,
                                                              const throng_character* characters,
                                                              size_t count, const char* query,
                                                              int32_t stacks);

typedef struct throng_effect_status {
    double seconds_left, until_execution;
    throng_lasting active;
    throng_effect effect;
    throng_character source;
    float level;
    int32_t stacks;
    throng_bool inhibited;
} throng_effect_status;

/// Sets `count` to how many there are, even if they do not fit.
THRONG_API throng_status throng_world_read_effects(const throng_world* world, throng_character character,
                                                   throng_effect_status* effects, size_t capacity,
                                                   size_t* count);

THRONG_API throng_status throng_world_grant(throng_world* world, const throng_character* characters,
                                            size_t count, throng_ability ability, float level);
THRONG_API throng_status throng_world_activate(throng_world* world, const throng_character* characters,
                                               size_t count, throng_ability ability, throng_input targets,
                                               throng_output outcomes);
THRONG_API throng_status throng_world_can_activate(throng_world* world, const throng_character* characters,
                                                   size_t count, throng_ability ability,
                                                   throng_output outcomes);
// These two are for abilities with no steps, which you drive.
THRONG_API throng_status throng_world_commit(throng_world* world, const throng_lasting* activations,
                                             size_t count, throng_output outcomes);
THRONG_API throng_status throng_world_end(throng_world* world, const throng_lasting* activations,
                                          size_t count, throng_bool cancels);

typedef int32_t throng_commit_part;
enum {
    THRONG_COMMIT_BOTH = 0,
    THRONG_COMMIT_COST = 1,
    THRONG_COMMIT_COOLDOWN = 2,
};

THRONG_API throng_status throng_world_commit_part(throng_world* world, const throng_lasting* activations,
                                                  size_t count, throng_commit_part part,
                                                  throng_output outcomes);

typedef struct throng_activation_status {
    throng_dvec3 place;
    throng_lasting activation;
    throng_ability ability;
    throng_character target, instigator;
    float level, magnitude;
    int32_t step;  ///< the one that it waits at
    throng_bool has_place;
} throng_activation_status;

/// Sets `count` to how many there are, even if they do not fit.
THRONG_API throng_status throng_world_read_activations(const throng_world* world, throng_character character,
                                                       throng_activation_status* activations, size_t capacity,
                                                       size_t* count);

typedef struct throng_send_def {
    uint32_t size;
    throng_tag tag;
    throng_input instigators, targets;  ///< throng_character
    throng_input magnitudes;            ///< float
    throng_input places;
} throng_send_def;

THRONG_API throng_status throng_world_send(throng_world* world, const throng_character* characters,
                                           size_t count, const throng_send_def* def);

typedef int32_t throng_ability_event_kind;
enum {
    THRONG_ON_TAG_CHANGED = 0,
    THRONG_ON_ATTRIBUTE_CHANGED = 1,
    THRONG_ON_EFFECT_APPLIED = 2,
    THRONG_ON_EFFECT_STACKED = 3,
    THRONG_ON_EFFECT_REMOVED = 4,
    THRONG_ON_EFFECT_BLOCKED = 5,
    THRONG_ON_CUE_EXECUTED = 6,
    THRONG_ON_CUE_ADDED = 7,
    THRONG_ON_CUE_ACTIVE = 8,
    THRONG_ON_CUE_REMOVED = 9,
    THRONG_ON_ABILITY_ACTIVATED = 10,
    THRONG_ON_ABILITY_REFUSED = 11,
    THRONG_ON_ABILITY_COMMITTED = 12,
    THRONG_ON_ABILITY_ENDED = 13,
    THRONG_ON_GAMEPLAY_EVENT = 14,
    THRONG_ON_SPAWNED = 15,  ///< by `other`'s `ability`; `serial` is the index of its kind
    THRONG_ON_REMOVED = 16,  ///< by an ability, so `character` is stale
};

typedef int32_t throng_ending;
enum {
    THRONG_ENDING_FINISHED = 0,
    THRONG_ENDING_EARLY = 1,
    THRONG_ENDING_FAILED = 2,
};

typedef struct throng_ability_event {
    throng_ability_event_kind kind;
    throng_refusal refusal;
    throng_ending ending;
    uint32_t serial;
    throng_character character, other;
    uint64_t user_bits;
    throng_tag tag, handler;
    throng_attribute attribute;
    throng_effect effect;
    throng_ability ability;
    throng_dvec3 place;
    float value, previous, normalized_level;
    throng_bool has_place;
} throng_ability_event;

/// Those of the last step and the calls before it. The array is the world's, and lasts until this is called
/// again.
THRONG_API throng_status throng_world_ability_events(throng_world* world, const throng_ability_event** events,
                                                     size_t* count);

/// A standalone ability system, for characters that you move yourself: a world that takes only this header's
/// calls and throng_world_destroy(). The seed decides chances and spreads.
THRONG_API throng_status throng_ability_system_create(throng_context* context, uint64_t seed,
                                                      throng_world** world);
/// Adds characters to a standalone ability system, and writes their handles.
THRONG_API throng_status throng_world_spawn_ability_owners(throng_world* world, throng_character* characters,
                                                           size_t count);
/// Steps a standalone ability system.
THRONG_API throng_status throng_world_step_abilities(throng_world* world, float seconds);

// clang-format off: generated from core/schema/calls/abilities.toml
// NOLINTBEGIN(readability-identifier-naming): C's parameters
THRONG_API throng_status throng_world_find_tag(const throng_world* world, const char* name, throng_tag* tag);
THRONG_API throng_status throng_world_find_attribute(const throng_world* world, const char* name,
                                                     throng_attribute* attribute);
THRONG_API throng_status throng_world_find_effect(const throng_world* world, const char* name,
                                                  throng_effect* effect);
THRONG_API throng_status throng_world_find_ability(const throng_world* world, const char* name,
                                                   throng_ability* ability);
THRONG_API throng_status throng_world_knows_tag(const throng_world* world, const char* name,
                                                throng_bool* known);
/// They are {i, 1}, for i from 0 in the order of their definition.
THRONG_API throng_status throng_world_attribute_count(const throng_world* world, uint32_t* attributes);
THRONG_API throng_status throng_world_effect_ui_text(const throng_world* world, throng_effect effect,
                                                     char* text, size_t capacity, size_t* needed);
/// Its tags, attributes, effects and abilities, for people to read.
THRONG_API throng_status throng_world_describe(const throng_world* world, throng_character character,
                                               char* text, size_t capacity, size_t* needed);
/// Counts the tag's children too, unless `exact`. `counts` is of uint32_t.
THRONG_API throng_status throng_world_count_tag(const throng_world* world, const throng_character* characters,
                                                size_t count, throng_tag tag, throng_bool exact,
                                                throng_output counts);
/// Has the tag's changes and gameplay events reported.
THRONG_API throng_status throng_world_listen(throng_world* world, throng_tag tag, throng_listening listening);
/// `bases` is of float.
THRONG_API throng_status throng_world_set_attribute(throng_world* world, const throng_character* characters,
                                                    size_t count, throng_attribute attribute,
                                                    throng_input bases);
THRONG_API throng_status throng_world_remove_attribute(throng_world* world,
                                                       const throng_character* characters, size_t count,
                                                       throng_attribute attribute);
/// `current` is of float. `base` is of float. `present` is of throng_bool.
THRONG_API throng_status throng_world_read_attribute(const throng_world* world,
                                                     const throng_character* characters, size_t count,
                                                     throng_attribute attribute, throng_output current,
                                                     throng_output base, throng_output present);
THRONG_API throng_status throng_world_release_specs(throng_world* world, const throng_effect_spec* specs,
                                                    size_t count);
/// Takes off this many stacks, or all for 0.
THRONG_API throng_status throng_world_remove_active_effects(throng_world* world,
                                                            const throng_lasting* effects, size_t count,
                                                            int32_t stacks);
/// Granting it again changes its level. `levels` is of float.
THRONG_API throng_status throng_world_grant_at_levels(throng_world* world, const throng_character* characters,
                                                      size_t count, throng_ability ability,
                                                      throng_input levels);
THRONG_API throng_status throng_world_revoke(throng_world* world, const throng_character* characters,
                                             size_t count, throng_ability ability);
THRONG_API throng_status throng_world_block_input(throng_world* world, const throng_character* characters,
                                                  size_t count, int32_t input, throng_bool blocked);
THRONG_API throng_status throng_world_cancel(throng_world* world, const throng_character* characters,
                                             size_t count, throng_ability ability);
THRONG_API throng_status throng_world_set_cancellable(throng_world* world, const throng_lasting* activations,
                                                      size_t count, throng_bool cancellable);
/// The sum of all steps.
THRONG_API throng_status throng_world_ability_seconds(const throng_world* world, double* seconds);
THRONG_API throng_status throng_world_active_effect_count(const throng_world* world, uint64_t* effects);
THRONG_API throng_status throng_world_ability_memory_bytes(const throng_world* world, uint64_t* bytes);
/// Of the tags, attributes, effects and abilities alone.
THRONG_API throng_status throng_world_ability_state_hash(const throng_world* world, uint64_t* hash);
/// Removes them from a standalone ability system, with their effects and abilities, and without events.
THRONG_API throng_status throng_world_remove_ability_owners(throng_world* world,
                                                            const throng_character* characters, size_t count);
// NOLINTEND(readability-identifier-naming)
// clang-format on

THRONG_END_C

#endif
