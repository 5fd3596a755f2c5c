// Tags, attributes, effects and abilities for a crowd, alone or as World::abilities().
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "throng/ability_events.hpp"
#include "throng/owned.hpp"
#include "throng/rules.hpp"
#include "throng/runtime.hpp"

namespace throng {

namespace detail {
struct WorldState;
namespace gameplay {
struct State;
}
}  // namespace detail

/// An effect with its source's tags and snapshots already taken, such as a projectile carries.
using EffectSpec = Handle<struct EffectSpecTag>;

inline constexpr std::size_t kMaxCallerValues = 16;
inline constexpr float kMaxLevel = 1e9F;

/// A number for SetByCaller magnitudes, with one element a character.
struct CallerValues {
    Tag tag;
    Strided<const float> values;
};

/// Each buffer is empty or has one element a target.
struct ApplyDef {
    Effect effect;
    Strided<const Character> sources;  ///< by default each target itself; an element may be null
    Strided<const float> levels;       ///< by default 1
    std::span<const CallerValues> values;
};

/// Each buffer is empty or has one element a recipient.
struct GameplayEventDef {
    Tag tag;
    Strided<const Character> instigators;
    Strided<const Character> targets;  ///< by default each recipient itself
    Strided<const float> magnitudes;
    Strided<const Vec3d> places;
};

/// Empty buffers are skipped. An attribute that a character lacks reads as 0.
struct AttributeBuffers {
    Strided<float> current;
    Strided<float> base;
    Strided<bool> present;
};

struct EffectStatus {
    ActiveEffect active;
    Effect effect;
    Character source;
    float level = 0;
    int stacks = 0;
    bool inhibited = false;
    double secondsLeft = 0;     ///< may be infinite
    double untilExecution = 0;  ///< infinite without a period
};

struct ActivationStatus {
    ActiveAbility activation;
    Ability ability;
    Character target, instigator;
    float level = 0;
    float magnitude = 0;  ///< of its event
    std::optional<Vec3d> place;
    int step = 0;  ///< the one that it waits at
};

/// Calls check their arguments first, so a refusal changes nothing. They then act at once, on one character
/// after another, with all that follows from it. If that meets a limit, lacks a caller's value, computes NaN
/// or runs out of memory, the part at fault is left out, and the call completes and then fails.
class AbilitySystem {
public:
    /// The seed decides chances and spreads.
    static Result<AbilitySystem> create(const Runtime& runtime = {}, std::uint64_t seed = 1);

    /// Adds to the earlier rules, whose names these may use but not define again.
    Status define(const Rules& rules);

    // A failure names the nearest known name.
    [[nodiscard]] Result<Tag> findTag(std::string_view name) const;
    [[nodiscard]] Result<Attribute> findAttribute(std::string_view name) const;
    [[nodiscard]] Result<Effect> findEffect(std::string_view name) const;
    [[nodiscard]] Result<Ability> findAbility(std::string_view name) const;

    /// Cheaper than a findTag() that fails.
    [[nodiscard]] bool knowsTag(std::string_view name) const;

    /// They are {i, 1}, for i from 0 in the order of their definition.
    [[nodiscard]] std::size_t attributeCount() const;

    // Empty for a handle that is null or unknown. Valid until the next define().
    [[nodiscard]] std::string_view nameOf(Tag tag) const;
    [[nodiscard]] std::string_view nameOf(Attribute attribute) const;
    [[nodiscard]] std::string_view nameOf(Effect effect) const;
    [[nodiscard]] std::string_view nameOf(Ability ability) const;
    [[nodiscard]] std::string_view uiTextOf(Effect effect) const;

    // Tags.

    /// Loose tags, which no effect or ability grants.
    Status addTag(std::span<const Character> characters, Tag tag, int count = 1);
    /// The loose count stops at 0.
    Status removeTag(std::span<const Character> characters, Tag tag, int count = 1);
    /// With its children's, unless `exact`.
    Status countTag(std::span<const Character> characters, Tag tag, Strided<std::uint32_t> counts,
                    bool exact = false) const;
    Status match(std::span<const Character> characters, const TagQuery& query, Strided<bool> matches) const;
    /// Also has gameplay events of the tag, or a child, reported.
    Status listen(Tag tag, TagListening listening = TagListening::GainedOrLost);

    // Attributes.

    /// Gives the attribute to those who lack it.
    Status setBase(std::span<const Character> characters, Attribute attribute, Strided<const float> bases);
    Status removeAttribute(std::span<const Character> characters, Attribute attribute);
    Status read(std::span<const Character> characters, Attribute attribute,
                const AttributeBuffers& buffers) const;

    // Effects.

    /// One that is refused by the rules is no failure; `results` may be empty.
    Status apply(std::span<const Character> targets, const ApplyDef& def, Strided<Application> results = {});
    /// Captures now what an application would from the source. `def` has one element a spec.
    Status prepare(const ApplyDef& def, std::span<EffectSpec> specs);
    /// A spec lasts until it is released.
    Status apply(std::span<const Character> targets, Strided<const EffectSpec> specs,
                 Strided<Application> results = {});
    Status release(std::span<const EffectSpec> specs);

    /// Takes off this many stacks, or all for 0. Those that have already ended are passed over.
    Status removeEffects(std::span<const ActiveEffect> effects, int stacks = 0);
    Status removeEffects(std::span<const Character> characters, const EffectQuery& query, int stacks = 0);
    /// Writes as many as fit, in the order of their application, and returns how many there are.
    Result<std::size_t> readEffects(Character character, std::span<EffectStatus> effects) const;

    // Abilities.

    /// Granting it again changes its level. Empty levels are 1.
    Status grant(std::span<const Character> characters, Ability ability, Strided<const float> levels = {});
    /// Cancels it too, even if it is not cancellable, unless an effect still grants it.
    Status revoke(std::span<const Character> characters, Ability ability);

    /// Steps that search the world wait for the next step. `targets` and `results` may be empty.
    Status activate(std::span<const Character> characters, Ability ability,
                    Strided<const Character> targets = {}, Strided<Attempt> results = {});
    /// Says what activate() would, and starts nothing.
    Status canActivate(std::span<const Character> characters, Ability ability, Strided<Attempt> results);
    Status send(std::span<const Character> recipients, const GameplayEventDef& def);
    Status blockInput(std::span<const Character> characters, int input, bool blocked = true);

    /// Checks the cooldown and the cost again, and applies them. Being refused does not end the ability.
    Status commit(std::span<const ActiveAbility> activations, Strided<Attempt> results = {},
                  CommitPart part = CommitPart::Both);
    // These pass over activations that have already ended.
    Status end(std::span<const ActiveAbility> activations);
    Status cancel(std::span<const ActiveAbility> activations);
    Status cancel(std::span<const Character> characters, Ability ability);
    Status setCancellable(std::span<const ActiveAbility> activations, bool cancellable);
    /// Writes as many as fit, and returns how many there are.
    Result<std::size_t> readActivations(Character character, std::span<ActivationStatus> activations) const;

    /// What happened in the last step and in the calls before it, by character index and then in order.
    /// Valid until the next step.
    [[nodiscard]] std::span<const AbilityEvent> events() const;
    /// One character's tags, attributes, effects and abilities, for people to read.
    [[nodiscard]] Result<std::string> describe(Character character) const;
    /// The sum of all steps.
    [[nodiscard]] double seconds() const;
    [[nodiscard]] std::size_t activeEffectCount() const;
    [[nodiscard]] std::size_t memoryBytes() const;
    [[nodiscard]] std::uint64_t stateHash() const;

    // A world does the rest for its own, which refuses them.

    Status spawn(std::span<Character> handles);
    /// Their effects and abilities vanish without events. Effects that they applied to others stay.
    Status remove(std::span<const Character> characters);
    /// Runs the effects' timers, and then the abilities that are due; docs/abilities.md gives the order.
    Status step(float seconds);

private:
    friend struct detail::WorldState;
    explicit AbilitySystem(detail::Owned<detail::gameplay::State> state) : state_(std::move(state)) {}

    detail::Owned<detail::gameplay::State> state_;
};

}  // namespace throng
