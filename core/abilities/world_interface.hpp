// What abilities ask of a world.
#pragma once

#include <optional>

#include "core/abilities/rules/rulebook.hpp"
#include "throng/events.hpp"

namespace throng::detail::gameplay {

class Searches;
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

class WorldInterface {
public:
    [[nodiscard]] virtual Status checkClip(Clip clip) const = 0;
    [[nodiscard]] virtual Status checkType(CharacterType type) const = 0;
    [[nodiscard]] virtual Searches& searches() = 0;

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
