// Rules as they run: flat tables, with every name resolved.
#pragma once

#include "core/abilities/rules/program.hpp"
#include "core/abilities/rules/tags.hpp"
#include "throng/rules.hpp"

namespace throng::detail::gameplay {

inline constexpr std::size_t kMaxSteps = 64;

/// An effect that follows another, if the source's tags pass the test.
struct FollowUpRule {
    Id effect = 0;
    Id sourceTest = kNoId;
};

struct OutputRule {
    Id attribute = 0;
    ModifierOp op = ModifierOp::Add;
};

struct ExecutionRule {
    Quantity results;
    Range outputs, followUps;
};

struct BoundRule {
    float value = 0;
    Id attribute = kNoId;
};

struct AttributeRule {
    float base = 0;
    BoundRule min, max;
    bool everyoneHasIt = true, lastOverrideWins = false, keepsOnlyWorstPenalty = false, isMeta = false;
    bool reportsChanges = false;
    AttributeRole role = AttributeRole::None;
    Visibility visibility = Visibility::Everyone;
    Quantity allowsModifier;
    ExecutionRule afterModifier;
    Id emptiedEvent = kNoTag;

    AttributeSet bounded;     ///< by it
    bool isFollowed = false;  ///< by a lasting modifier's live capture
    /// Nothing else depends on its value, and no other character reads it, so it may change on any thread.
    bool isQuiet = true;
};

struct ModifierRule {
    Id attribute = 0;
    ModifierOp op = ModifierOp::Add;
    std::uint8_t channel = 0;
    Quantity magnitude;
    Id sourceTest = kNoId, targetTest = kNoId;
};

struct EffectQueryRule {
    Id effect = kNoId, attribute = kNoId;
    Id assetTest = kNoId, grantedTest = kNoId, sourceTest = kNoId;
};

struct GrantRule {
    Id ability = 0;
    GrantEnd end = GrantEnd::Cancel;
};

struct CueRule {
    Id tag = kNoTag;
    Id modifier = kNoId;  ///< its place in the effect
    float minLevel = 0, maxLevel = 0;
};

struct EffectRule {
    // What a scan of a character's effects reads comes first.
    AttributeSet aggregated;  ///< what its lasting modifiers act on
    bool isInstant = false, isPeriodic = false;
    bool watchesTags = false;                           ///< of its target
    bool readsTargetTags = false;                       ///< in a lasting modifier's formula
    bool followsSource = false, followsTarget = false;  ///< a lasting modifier captures it live
    bool recaptures = false;                            ///< each period
    bool hasCode = false;                               ///< so its captures and magnitudes are stored
    bool calls = false;                                 ///< a host's function
    // It does this with no effect but on its target's quiet attributes, and one cue.
    bool executesQuietly = false, endsQuietly = false;
    Range immunities, grants, blockedAbilities;

    Range modifiers, executions, captures, code;
    Quantity duration, period, chance, check;
    bool executesOnApplication = true;
    AfterInhibition afterInhibition = AfterInhibition::KeepPeriod;

    Stacking stacking = Stacking::None;
    StackDuration stackDuration = StackDuration::Refresh;
    StackExpiry stackExpiry = StackExpiry::ClearAll;
    bool restartsPeriod = true, scalesModifiers = true, deniesOverflow = false, clearsOnOverflow = false;
    int stackLimit = kMaxStacks;

    Range assetTags, grantedTags, cancelsWith, cancelsWithout;
    Id applicationTest = kNoId, ongoingTest = kNoId, removalTest = kNoId;
    Range removes, cues;
    Range onOverflow, onApplication, onAnyEnd, onExpiry, onEarlyEnd;
    bool cuesNeedSuccess = false, cuesOnlyForFirstStack = false, reportsEvents = false;
    Visibility visibility = Visibility::Everyone;  ///< the narrowest of its tags and of what it modifies
    Range uiText;
};

/// An area or a sweep.
struct SearchRule {
    float radius = 0, halfAngle = 180, length = 0;
    bool usesTarget = false;  ///< as the area's centre or the sweep's aim
    bool includesOwner = false;
    bool needsSight = false, impliesSight = false;  ///< the second if that is left to the steps after it
    Allegiance allegiance = Allegiance::Anyone;
    std::uint32_t groups = ~0U, layers = ~0U;
};

struct PlayRule {
    Clip clip;
    float rate = 1;
    steps::PlayUntil until = steps::PlayUntil::ClipEnds;
    Range warpTarget;  ///< text
    Tracking tracking = Tracking::Always;
    Vec3 offset;
    OffsetFrame offsetFrame = OffsetFrame::Target;
};

struct CallerRule {
    Id tag = kNoTag;
    Quantity magnitude;
};

/// In the order of AbilityStep::action.
enum class StepKind : std::uint8_t {
    Commit,
    Wait,
    WaitForEvent,
    Require,
    Pick,
    Sweep,
    Play,
    FinishClip,
    Apply,
    RemoveEffect,
    Send,
    Activate,
    Cue,
    Seek,
    Wander,
    Halt,
    Navigate,
    Engage,
    Spawn,
    Remove,
};

struct StepRule {
    StepKind kind = StepKind::Commit;
    AbilityStep::OnFailure onFailure = AbilityStep::OnFailure::End;
    Recipient recipient = Recipient::Owner;
    CommitPart part = CommitPart::Both;
    bool lasts = false;
    bool readsTarget = false;  ///< its tags or attributes, other than by a search
    bool claims = false;       ///< it picks by tags, which the steps after it may change at once
    bool joinsOwner = false;
    Id object = kNoId;  ///< its effect, ability, tag or kind
    Id count = 0;       ///< of slots, or of characters to spawn
    Quantity quantity;  ///< its seconds, check or magnitude
    float spread = 0;
    Id ownerTest = kNoId;
    Id targetTest = kNoId;  ///< or that of its area
    Range callers;
    SearchRule search;  ///< of a Seek or Navigate, only its arrival radius
    float reach = 0;
    bool keepsTarget = false;
    PlayRule play;

    [[nodiscard]] bool drives() const { return kind >= StepKind::Seek && kind <= StepKind::Navigate; }
    [[nodiscard]] bool searches() const {
        return kind == StepKind::Pick || kind == StepKind::Sweep || kind == StepKind::Engage ||
               recipient == Recipient::Area;
    }
};

struct AbilityRule {
    Range tags, cancels, blocks, ownedTags, requiredTags, blockedTags;
    Range sourceRequiredTags, sourceBlockedTags, targetRequiredTags, targetBlockedTags;
    Id proximity = kNoId;  ///< its place among the ProximityRules
    Range presenceTags;    ///< of its TagPresent triggers
    Id cost = kNoId, cooldown = kNoId;
    Quantity check;
    std::uint32_t inputBit = 0;
    Instancing instancing = Instancing::PerActor;
    bool activatesOnGrant = false, retriggers = false, isCancellable = true, reportsEvents = true;
    Range steps;
    std::uint32_t rounds = 1;
    NetExecution execution = NetExecution::LocalPredicted;
    NetSecurity security = NetSecurity::ClientOrServer;
    bool respectsClientEnding = true;
    bool declaresRange = false;
    bool checksSecrets = false;  ///< its check reads what its owner's client is not told
    float range = 0;             ///< 0 if it neither declares nor implies one
    float minClientMagnitude = 0, maxClientMagnitude = 0;

    [[nodiscard]] bool clientMayStart() const {
        return security == NetSecurity::ClientOrServer || security == NetSecurity::ServerOnlyTermination;
    }
    [[nodiscard]] bool clientMayEnd() const {
        return security == NetSecurity::ClientOrServer || security == NetSecurity::ServerOnlyExecution;
    }
};

struct ProximityRule {
    Id ability = 0;
    Id pick = 0;  ///< a step of no ability, which finds the target
};

struct BaseRule {
    Id attribute = 0;
    float base = 0;
};

struct KindRule {
    CharacterType type;
    std::uint64_t userBits = 0;
    SpawnDrive drive = SpawnDrive::Idle;
    Range bases, tags, effects, abilities;
    float effectLevel = 1, abilityLevel = 1;
};

struct TraitRule {
    Id tag = kNoTag;
    TraitChange change;
};

struct TriggerRule {
    Id tag = kNoTag;
    Id ability = 0;
    AbilityTrigger::Kind kind = AbilityTrigger::Kind::Event;

    auto operator<=>(const TriggerRule&) const = default;
};

/// What holds of the rules as a whole.
struct RuleSummary {
    Id walkSpeed = kNoId, speedScale = kNoId;  ///< the attributes with those roles
    bool capturesTags = false;                 ///< any tag is kAskedOfSource or kAskedOfTarget
    bool hasImmunities = false, hasPeriodicCues = false, hasFollowers = false;
    bool hasSweeps = false, hasClaims = false, hasAttackSlots = false, hasRemovals = false;
    bool hasBlocks = false;  ///< of abilities, by others or by effects
    // Whether these may read or change another character, or call a host's function, wherever they run.
    bool timersInteract = false, abilitiesInteract = false;
    bool hasSettledRanges = true;  ///< of abilities, so that another pass would widen none
};

/// Transaction has a list of the pools and name tables here.
struct Rulebook : RuleSummary {
    explicit Rulebook(Allocator& host) : allocator(&host) {}

    [[nodiscard]] double curveAt(Id curve, double at) const {
        return evaluateCurve(curveKeys[curves[curve].keys], curves[curve].interpolation, at);
    }
    /// Of one without code.
    [[nodiscard]] float scaled(const Quantity& quantity, float level) const {
        return quantity.curve == kNoId ? quantity.value
                                       : saturated(quantity.value * curveAt(quantity.curve, level));
    }
    [[nodiscard]] bool passes(Id test, const TagView& view) const { return tests.passes(test, tags, view); }
    [[nodiscard]] TagView viewOf(Range listed) const { return {.listed = ids[listed]}; }
    /// `queryTests` are those that the query's are among.
    [[nodiscard]] bool matches(const EffectQueryRule& query, const TagTests& queryTests, Id effect,
                               std::span<const Id> sourceTags) const;

    Allocator* allocator;
    TagTree tags{*allocator};
    TagTests tests{*allocator};
    NameTable curveNames{*allocator, "curve"}, attributeNames{*allocator, "attribute"};
    NameTable effectNames{*allocator, "effect"}, abilityNames{*allocator, "ability"};
    NameTable clipNames{*allocator, "clip"}, kindNames{*allocator, "kind"};
    // By their names' ids.
    Pool<Curve> curves{*allocator};
    Pool<AttributeRule> attributes{*allocator};
    Pool<EffectRule> effects{*allocator};
    Pool<AbilityRule> abilities{*allocator};
    Pool<Clip> clips{*allocator};
    Pool<KindRule> kinds{*allocator};

    // What the ranges are of.
    Pool<Id> ids{*allocator};
    Texts texts{*allocator};
    Pool<CurveKey> curveKeys{*allocator};
    Pool<Instruction> code{*allocator};
    Pool<Function> functions{*allocator};
    Pool<Capture> captures{*allocator};
    Pool<ModifierRule> modifiers{*allocator};
    Pool<ExecutionRule> executions{*allocator};
    Pool<OutputRule> outputs{*allocator};
    Pool<FollowUpRule> followUps{*allocator};
    Pool<EffectQueryRule> effectQueries{*allocator};
    Pool<GrantRule> grants{*allocator};
    Pool<CueRule> cues{*allocator};
    Pool<StepRule> steps{*allocator};
    Pool<CallerRule> callers{*allocator};
    Pool<BaseRule> bases{*allocator};

    Pool<TriggerRule> triggers{*allocator};  ///< sorted
    Pool<Id> immobilizingTags{*allocator};
    Pool<TraitRule> traitRules{*allocator};
    Pool<ProximityRule> proximities{*allocator};
};

}  // namespace throng::detail::gameplay
