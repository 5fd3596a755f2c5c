// What an AbilitySystem reports: why something was refused, and what happened.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "throng/character.hpp"
#include "throng/handle.hpp"
#include "throng/math.hpp"

namespace throng {

using Tag = Handle<struct TagTag>;
using Attribute = Handle<struct AttributeTag>;
using Effect = Handle<struct EffectTag>;
using Ability = Handle<struct AbilityTag>;

/// One of the things that last on a character. It goes stale when that ends.
template <class Kind>
struct Lasting {
    Character owner;
    std::uint32_t serial = 0;

    explicit operator bool() const { return serial != 0; }
    friend bool operator==(const Lasting&, const Lasting&) = default;
};
using ActiveEffect = Lasting<Effect>;
using ActiveAbility = Lasting<Ability>;

enum class Refusal : std::uint8_t {
    None,
    // Of an effect.
    Immune,
    ApplicationTags,
    RemovalTags,
    Chance,
    Overflow,
    // Of an ability.
    NotGranted,
    Cooldown,
    Cost,
    BlockedByAbilityTag,  ///< an active ability or effect blocks one of its tags
    HasBlockedTag,
    LacksRequiredTag,
    SourceTags,
    TargetTags,
    InputBlocked,
    AlreadyActive,
    NotActive,  ///< it ended before the commit
    // Of either.
    Check,
    Limit,  ///< or memory ran out; the call's Status says which
    // On a network.
    Remote,    ///< the other side decides that
    Security,  ///< its NetSecurity forbids it
};

/// In lower case, such as "lacks_required_tag".
std::string_view name(Refusal refusal);

/// What came of applying an effect.
struct Application {
    Refusal refusal = Refusal::None;
    ActiveEffect active;  ///< null for an instant effect
};

/// What came of activating or committing an ability.
struct Attempt {
    Refusal refusal = Refusal::None;
    Tag tag;              ///< the one at fault, if any
    Attribute attribute;  ///< that cannot pay the cost
    ActiveAbility activation;
};

enum class AbilityEventKind : std::uint8_t {
    TagChanged,        ///< `value` is its count, and `previous` was
    AttributeChanged,  ///< `value` is the current one, and `previous` was; also when only the base changed
    EffectApplied,     ///< also when a stack is applied again; `value` is the stack count
    EffectStacked,     ///< the count went from `previous` to `value`
    EffectRemoved,
    EffectBlocked,  ///< by the immunity of the active effect with this `serial`
    CueExecuted,
    CueAdded,
    CueActive,  ///< it follows CueAdded, and is what one who joins late would be told
    CueRemoved,
    AbilityActivated,
    AbilityRefused,
    AbilityCommitted,
    AbilityEnded,
    GameplayEvent,  ///< of a tag that is listened to
    Spawned,        ///< by `other`'s `ability`, with its feet at `place`; `serial` is its kind's index
    Removed,        ///< by an ability, so `character` is stale
};
inline constexpr int kAbilityEventKinds = static_cast<int>(AbilityEventKind::Removed) + 1;

/// In lower case, such as "cue_executed".
std::string_view name(AbilityEventKind kind);

/// Why an effect was removed, or an ability ended.
enum class Ending : std::uint8_t {
    Finished,  ///< it expired, ran its last step or was ended
    Early,     ///< it was removed or cancelled
    Failed,    ///< at one of its steps
};

/// Fields that its kind has no use for are zero.
struct AbilityEvent {
    AbilityEventKind kind = AbilityEventKind::TagChanged;
    Refusal refusal = Refusal::None;
    Ending ending = Ending::Finished;
    std::uint32_t serial = 0;  ///< with `character`, an ActiveEffect or an ActiveAbility
    Character character;
    std::uint64_t userBits = 0;  ///< in a world
    Character other;             ///< an effect's source, an event's instigator or an ability's target
    Tag tag;
    Tag handler;  ///< of a cue: the nearest of Rules::cueHandlers, if any
    Attribute attribute;
    Effect effect;
    Ability ability;
    float value = 0;  ///< of a cue or a gameplay event, its magnitude
    float previous = 0;
    float normalizedLevel = 0;  ///< of a cue: from 0 to 1 over its range of levels
    std::optional<Vec3d> place;

    friend bool operator==(const AbilityEvent&, const AbilityEvent&) = default;
};

}  // namespace throng
