// Gameplay effects as data. They name the attributes, tags, curves, abilities and effects that they use.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "throng/attribute.hpp"

namespace throng {

using Effect = Handle<struct EffectTag>;

inline constexpr std::size_t kMaxEffectDefs = 65535;
inline constexpr std::size_t kMaxEffectModifiers = 32;
inline constexpr std::size_t kMaxActiveEffects = 4096;  ///< on one character
inline constexpr int kMaxStacks = 65535;
/// The shortest period, duration or wait, in seconds.
inline constexpr float kShortestTimer = 0.001F;
/// The longest; a longer duration is infinite.
inline constexpr float kLongestTimer = 1e9F;
/// How far effects, events and abilities may set each other off at one instant: in a row, and in all.
inline constexpr int kMaxChainDepth = 32;
inline constexpr int kMaxChainLinks = 16384;

struct EffectModifier {
    std::string attribute;  ///< a target that lacks it is skipped
    ModifierOp op = ModifierOp::Add;
    Magnitude magnitude;
    int channel = 0;            ///< each channel's result is the next one's base
    TagRequirement sourceTags;  ///< as they were when the spec was made
    TagRequirement targetTags;  ///< as they are now
};

/// When an effect that was inhibited next executes.
enum class AfterInhibition : std::uint8_t { KeepPeriod, ResetPeriod, ExecuteAndReset };

enum class Stacking : std::uint8_t { None, BySource, ByTarget };
enum class StackDuration : std::uint8_t { Refresh, Keep, Extend };
enum class StackExpiry : std::uint8_t { ClearAll, DropOne, RefreshOnly };

struct StackingDef {
    Stacking type = Stacking::None;
    int limit = 0;  ///< 0 or -1 for kMaxStacks
    StackDuration duration = StackDuration::Refresh;
    bool restartsPeriod = true;
    StackExpiry expiry = StackExpiry::ClearAll;
    bool scalesModifiers = true;

    // Applying it at the limit is an overflow.
    std::vector<std::string> overflowEffects;
    bool deniesOverflow = false;    ///< otherwise it is refreshed at the same count
    bool clearsOnOverflow = false;  ///< with deniesOverflow
};

/// An effect matches if it passes every part that is not empty. One part at least must be given.
struct EffectQuery {
    std::string effect;
    TagRequirement assetTags, grantedTags, sourceTags;
    std::string attribute;  ///< that it modifies
};

/// What becomes of a granted ability when its effect is removed or inhibited.
enum class GrantEnd : std::uint8_t { Cancel, LetFinish, Keep };

struct AbilityGrant {
    std::string ability;  ///< at the effect's level
    GrantEnd end = GrantEnd::Cancel;
};

/// Cosmetic events.
struct CueDef {
    std::string tag;        ///< under GameplayCue
    std::string attribute;  ///< the cue's magnitude is that of its modifier; otherwise it is the level
    float minLevel = 0, maxLevel = 0;
};

struct EffectDef {
    std::string name;
    /// Absent for an instant effect, or infinity. It is worked out on application; 0 or less becomes 0.1 s.
    std::optional<Magnitude> duration;
    /// With a period, the modifiers change the base each time, as an instant effect's do.
    std::optional<Scalable> period;
    bool executesOnApplication = true;  ///< in the next step
    AfterInhibition afterInhibition = AfterInhibition::KeepPeriod;

    std::vector<EffectModifier> modifiers;
    std::vector<ExecutionDef> executions;  ///< instant and periodic effects only; after the modifiers
    StackingDef stacking;

    TagNames assetTags;    ///< its own labels
    TagNames grantedTags;  ///< the target's while it is not inhibited

    // Of the target's tags.
    TagRequirement applicationTags;
    TagRequirement ongoingTags;  ///< it is inhibited while they fail
    TagRequirement removalTags;  ///< it is removed, or refused, once they pass; unless they are empty

    Scalable chance = {1};
    Calculation check;  ///< a result of 0 refuses it

    std::vector<EffectQuery> immunities;  ///< what it blocks while it is not inhibited
    std::vector<EffectQuery> removes;     ///< on application

    // These go to the same target, with the same source, level and caller's values.
    std::vector<ExecutionDef::Conditional> onApplication;
    std::vector<std::string> onAnyEnd, onExpiry, onEarlyEnd;

    std::vector<AbilityGrant> grantedAbilities;
    TagNames blockedAbilities;  ///< by their tags, while it is not inhibited
    /// On application it cancels those that have any of the first, or all if it is empty, and none of the
    /// second. With both empty it cancels nothing.
    TagNames cancelsWith, cancelsWithout;

    std::vector<CueDef> cues;
    bool cuesNeedSuccess = false;  ///< an execution that modified nothing raises none
    bool cuesOnlyForFirstStack = false;

    bool reportsEvents = false;  ///< EffectApplied, EffectStacked and EffectRemoved
    std::string uiText;          ///< for the host to display
};

}  // namespace throng
