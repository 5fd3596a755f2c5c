// What abilities ask of a world.
#pragma once

#include <optional>

#include "core/abilities/clock.hpp"
#include "core/abilities/rules/rulebook.hpp"
#include "throng/events.hpp"

namespace throng::detail::gameplay {

class Searches;
struct Lookup;
struct RangeWorker;

/// Who acts, and on what. The target is live or null.
struct TargetData {
    Character owner, target;
    std::optional<Vec3d> place;
};

/// To play a clip, or without a rule, to stop one unless the owner has gone on to another.
struct ClipOrder {
    TargetData targetData;
    Clip clip;
    const PlayRule* rule = nullptr;
};

enum class ClipEventKind : std::uint8_t { WarpEnded, Ended, Interrupted };

inline bool isOfClip(const Event& event) {
    return event.clip && (event.kind == EventKind::WarpEnded || event.kind == EventKind::ClipEnded ||
                          event.kind == EventKind::ClipInterrupted);
}

/// How one who engages a target gets on.
enum class Approach : std::uint8_t { Stand, Seek, Navigate };

/// What an Engage step has decided. Its Lookup has the target, and the place to seek.
struct EngagePlan {
    enum class Role : std::uint8_t {
        Waits,
        Queues,  ///< it waits beside the target, and no slot that it can get to is free
        Bids,    ///< for a slot, which goes to the nearest bidder
        Closes,  ///< on the slot that it holds
        Stands,  ///< in it
    };

    std::uint64_t sectors = 0;  ///< that a bidder's slot takes of its target's ring
    float ringYaw = 0, slotYaw = 0;
    float heading = 0;   ///< a yaw to go or look along
    float distance = 0;  ///< to its slot, cm
    float seconds = 0;   ///< until the next plan
    Role role = Role::Waits;
    Approach approach = Approach::Stand;
};

/// Who stands where round each target. Tasks may call these, for different characters.
class SlotKeeper {
public:
    /// While nobody changes. Fills in the lookup, or returns false if there is nobody to engage.
    virtual bool plan(Lookup& lookup, Character target) = 0;
    /// Carries a plan out. Returns how long to wait before the step is taken again, or nothing if it is over.
    /// It counts for WorldInterface::addPursuers().
    virtual std::optional<float> follow(const Lookup& lookup, Time now, std::ptrdiff_t& pursuers) = 0;
    /// In place of that, if its activation has ended.
    virtual void discard(const Lookup& lookup) = 0;
    /// Turns one who has stopped toward its target. Returns whether it has further to turn.
    virtual bool turn(Id id, std::uint32_t serial, Time now) = 0;
    /// For an activation that has ended, or found nobody. Its owner goes back to its earlier drive.
    virtual void release(Id id, std::uint32_t serial, Time now) = 0;
    /// For one who takes another drive.
    virtual void leave(Id id, Time now) = 0;

protected:
    ~SlotKeeper() = default;
};

class WorldInterface {
public:
    [[nodiscard]] virtual Status checkClip(Clip clip) const = 0;
    [[nodiscard]] virtual Status checkType(CharacterType type) const = 0;
    [[nodiscard]] virtual Searches& searches() = 0;
    [[nodiscard]] virtual SlotKeeper& slots() = 0;

    virtual Status carryOut(const ClipOrder& order) = 0;
    /// Takes those in the workers' outboxes. An ability whose clip cannot start is told that it was
    /// interrupted.
    virtual void carryOutClipOrders(std::span<RangeWorker> workers) = 0;
    /// For a step that drives its owner. A Seek or Navigate has a target or a place.
    virtual Status drive(const StepRule& step, const TargetData& targetData) = 0;
    virtual void addPursuers(std::ptrdiff_t change) = 0;

    // Tasks may call the rest, for different characters.

    /// As drive(), if that changes only the owner's lane; otherwise it returns false. It counts for
    /// addPursuers().
    virtual bool driveAlone(const StepRule& step, const TargetData& targetData, std::ptrdiff_t& pursuers) = 0;
    /// Gives live characters the speed and input that their attributes and tags allow.
    virtual void applyMobility(std::span<const Id> ids) = 0;
    /// Of an event that isOfClip(). Nothing if it is out of date.
    [[nodiscard]] virtual std::optional<ClipEventKind> meaningOf(const Event& event) const = 0;
    /// Prefetches for one that is about to seek a live target, or without one, to wander or halt.
    virtual void expectDrive(Id id, Character target) const = 0;
    /// Likewise for meaningOf().
    virtual void expectClipEvent(Id id) const = 0;
    virtual void addUserBits(std::span<AbilityEvent> events) const = 0;

protected:
    ~WorldInterface() = default;
};

}  // namespace throng::detail::gameplay
