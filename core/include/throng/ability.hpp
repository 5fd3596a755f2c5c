// Gameplay abilities as data: when one may start, and the steps that it then takes by itself.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "throng/animator.hpp"
#include "throng/magnitude.hpp"

namespace throng {

using Ability = Handle<struct AbilityTag>;

inline constexpr std::size_t kMaxAbilityDefs = 65535;
inline constexpr std::size_t kMaxActivations = 256;  ///< on one character at once
inline constexpr int kMaxAbilityInputs = 32;
inline constexpr int kMaxAttackSlots = 32;
inline constexpr int kMaxSpawnCount = 4096;          ///< of one step
inline constexpr float kDefaultAbilityRange = 1000;  ///< cm; see AbilityDef::range

enum class CommitPart : std::uint8_t { Both, Cost, Cooldown };

/// Whom a search finds, by their groups and the owner's.
enum class Allegiance : std::uint8_t {
    Anyone,
    Foes,     ///< those with a group that the owner lacks
    Friends,  ///< those who share one
};

/// Those awake whose capsules touch a sphere about a character's centre, or a cone along the owner's yaw.
struct AreaDef {
    float radius = 500;
    float halfAngle = 180;
    bool isAroundTarget = false;  ///< or around the place that a sweep met; otherwise the owner
    Allegiance allegiance = Allegiance::Anyone;
    std::uint32_t groups = ~0U;
    bool includesOwner = false;
    TagRequirement tags;
    /// Leaves out those whom the level hides from its centre. Unset, it does so except in an Engage, and in a
    /// Pick whose target the ability then walks to.
    std::optional<bool> needsSight;
    std::uint32_t layers = ~0U;  ///< of the pieces that block sight
};

enum class Recipient : std::uint8_t {
    Owner,
    Target,
    Instigator,  ///< of the event that triggered the ability, or that it last waited for
    Area,
};

struct CallerMagnitude {
    std::string tag;
    Magnitude magnitude;
};

/// In a step's formulas the source is the owner, the target is the ability's, and `magnitude` is the event's.
/// Areas, Pick, Sweep, Play, the drives, Engage, Spawn and Remove need a world.
namespace steps {

/// Fails if the cost or the cooldown forbids it.
struct Commit {
    CommitPart part = CommitPart::Both;
};

/// One that follows another counts from when that was due, so they never drift.
struct Wait {
    Magnitude seconds;
    float spread = 0;  ///< up to this much more, at random
};

/// Takes the event's payload, but keeps its target unless the event names one other than the owner.
struct WaitForEvent {
    std::string tag;
};

/// Fails unless all of these hold.
struct Require {
    TagRequirement ownerTags, targetTags;
    Calculation check;
};

/// Makes the nearest in the area the target, and fails if there is none.
struct Pick {
    AreaDef area;
};

/// Shoots a sphere from the owner's centre, along its control rotation or at its target. The target becomes
/// the character that it first meets, or nobody, and the place becomes where it stops. A miss is no failure.
struct Sweep {
    float length = 10000;
    float radius = 0;
    bool aimsAtTarget = false;  ///< and fails if there is none
    Allegiance allegiance = Allegiance::Anyone;
    std::uint32_t groups = ~0U;
    std::uint32_t layers = ~0U;
};

enum class PlayUntil : std::uint8_t { Started, WarpEnds, ClipEnds };

/// The clip stops when the ability ends, and interrupting it cancels the ability.
struct Play {
    std::string clip;  ///< one of Rules::clips
    float rate = 1;
    PlayUntil until = PlayUntil::ClipEnds;
    /// The name of a warp target to put on the ability's target, or else its place. It is removed if there is
    /// neither.
    std::string warpTarget;
    Tracking tracking = Tracking::Always;
    Vec3 offset;
    OffsetFrame offsetFrame = OffsetFrame::TowardOwner;
};

/// Waits for the ability's clip, if that is still playing.
struct FinishClip {};

/// At the ability's level, from the owner. A recipient who is absent, or refuses it, is no failure.
struct Apply {
    std::string effect;
    Recipient to = Recipient::Owner;
    AreaDef area;
    std::vector<CallerMagnitude> values;
};

struct RemoveEffect {
    std::string effect;
    Recipient from = Recipient::Owner;
    AreaDef area;
};

/// A gameplay event, with the owner as its instigator and the ability's place.
struct Send {
    std::string event;
    Recipient to = Recipient::Target;
    AreaDef area;
    Magnitude magnitude;
};

/// Tries another of the owner's abilities on the same target, and fails if that is refused.
struct Activate {
    std::string ability;
};

/// On the owner, with the ability's place.
struct Cue {
    std::string tag;
    bool lasts = false;  ///< until the ability ends
};

// Each of these four replaces the owner's drive, which outlasts the ability.

/// Heads for where the target's feet are now, or else for the place; to chase, repeat it. Fails if there is
/// neither.
struct Seek {
    float arrivalRadius = 10;
};
struct Wander {};
struct Halt {};
/// Finds its way to the target wherever that goes, or else to the place. Fails if there is neither.
struct Navigate {
    float arrivalRadius = 10;
};

/// Chooses a target in the area, preferring one with a free attack slot, and goes there. It waits nearby
/// while no slot is free, and is over once the owner stands in one. Fails if nobody in the area can be
/// reached. The slot is held until the ability ends or the owner takes a step that drives it. When the
/// ability ends, the owner goes back to the drive that it had.
struct Engage {
    AreaDef area = {.radius = 1000, .allegiance = Allegiance::Foes};  ///< a whole sphere about the owner
    int slots = 6;             ///< evenly round the target; fewer if that many do not fit
    float reach = 50;          ///< the widest gap between the two capsules, cm
    bool keepsTarget = false;  ///< it engages the ability's target at any distance, and nobody else
};

/// At the end of the world's step, adds characters on clear ground that is in sight of the centre, nearest
/// first. Fails if there is room for none.
struct Spawn {
    std::string kind;  ///< one of Rules::kinds
    int count = 1;
    float radius = 500;
    bool isAroundTarget = false;  ///< or the place, and it fails if there is neither; otherwise the owner
    bool joinsOwner = false;      ///< they take the owner's groups
};

/// Takes characters out of the world at the end of its step.
struct Remove {
    Recipient whom = Recipient::Owner;
    AreaDef area;
};

}  // namespace steps

struct AbilityStep {
    std::variant<steps::Commit, steps::Wait, steps::WaitForEvent, steps::Require, steps::Pick, steps::Sweep,
                 steps::Play, steps::FinishClip, steps::Apply, steps::RemoveEffect, steps::Send,
                 steps::Activate, steps::Cue, steps::Seek, steps::Wander, steps::Halt, steps::Navigate,
                 steps::Engage, steps::Spawn, steps::Remove>
        action;
    enum class OnFailure : std::uint8_t {
        End,
        Continue,
        SkipRest,  ///< of this round of steps
    };
    OnFailure onFailure = OnFailure::End;
};

struct AbilityTrigger {
    enum class Kind : std::uint8_t {
        Event,       ///< of this tag or a child
        TagAdded,    ///< to the owner
        TagPresent,  ///< likewise, or already there when it is granted; losing the tag cancels the ability
    };
    std::string tag;
    Kind kind = Kind::Event;
};

enum class Instancing : std::uint8_t {
    None,          ///< it keeps no state, so none of its steps may wait
    PerActor,      ///< one activation at a time, which inherits the last one's target unless given another
    PerExecution,  ///< any number at once
};

/// Where an ability runs if a client owns its character.
enum class NetExecution : std::uint8_t {
    LocalPredicted,   ///< on the owner first, then on the server
    LocalOnly,        ///< on the owner alone, where it applies no effects
    ServerInitiated,  ///< on the server first, then on the owner
    ServerOnly,
};

/// What the server keeps for itself.
enum class NetSecurity : std::uint8_t {
    ClientOrServer,
    ServerOnlyExecution,    ///< a client may not start it
    ServerOnlyTermination,  ///< a client may not end or cancel it
    ServerOnly,             ///< it may do neither
};

struct AbilityDef {
    std::string name;
    TagNames tags;
    TagNames cancels;  ///< active abilities with any of these tags, when it starts
    TagNames blocks;   ///< abilities with any of these tags, while it is active
    TagNames ownedTags;
    TagNames requiredTags, blockedTags;  ///< the owner's: all, and none
    /// Likewise those of a triggering event's instigator and target.
    TagNames sourceRequiredTags, sourceBlockedTags, targetRequiredTags, targetBlockedTags;

    std::string cost;      ///< an instant effect; it may not take an attribute below zero by adding
    std::string cooldown;  ///< a lasting effect; the ability is refused while the owner has a tag it grants
    Calculation check;     ///< a result of 0 refuses it
    int input = -1;        ///< from 0, for AbilitySystem::blockInput()

    std::vector<AbilityTrigger> triggers;
    bool activatesOnGrant = false;
    Instancing instancing = Instancing::PerActor;
    bool retriggers = false;  ///< PerActor: activating it again ends it and starts anew
    bool isCancellable = true;

    /// It ends after the last. With none, it stays active until the host ends it.
    std::vector<AbilityStep> steps;
    /// How often the steps run; 0 for ever. With more than one, a Wait or WaitForEvent must come before any
    /// step that may skip the rest.
    int rounds = 1;
    bool reportsEvents = true;

    NetExecution execution = NetExecution::LocalPredicted;
    NetSecurity security = NetSecurity::ClientOrServer;
    bool respectsClientEnding = true;  ///< Client::end() and cancel() end the server's copy too
    /// A client's target or place that is further from the owner is taken as none. With 0 it is the longest
    /// of `proximity`, a Pick, a Sweep, an Engage's area and the range of an ability that it activates. With
    /// none of those, it is the widest area about the owner, unless the owner goes to its target; or else
    /// kDefaultAbilityRange.
    float range = 0;
    /// A client's magnitude is clamped to these, so by default it is always 0.
    float minClientMagnitude = 0, maxClientMagnitude = 0;

    /// In a world, it starts in any step in which it is not active, would not be refused, and someone is in
    /// this area about its owner. The nearest is its target. No refusal is reported.
    std::optional<AreaDef> proximity;
};

}  // namespace throng
