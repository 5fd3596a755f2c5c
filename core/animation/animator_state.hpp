#pragma once

#include "core/animation/sources.hpp"
#include "core/animation/zones.hpp"
#include "core/base/change_lock.hpp"
#include "core/codec/journal.hpp"
#include "simd/drawing/kernels.hpp"

namespace throng::detail {

/// An order to play a clip or to stop it, whose handles and numbers are valid.
struct ClipRequest {
    Character owner;
    Clip clip;
    bool stops = false;  ///< unless the owner has gone on to another clip
    Tracking tracking = Tracking::Always;
    OffsetFrame offsetFrame = OffsetFrame::Target;
    float rate = 1;
    /// From 0 up to 1. Players that start with nearly the same share a group.
    float locality = 0;
    /// The warp target to set, or with neither a character nor a place, to remove.
    std::int32_t name = simd::kNoTarget;
    Character target;
    Vec3 offset;
    std::optional<Vec3d> place;
};

struct AnimatorState {
    /// `liveCharacters` is null for one that is used alone. May throw std::bad_alloc.
    AnimatorState(const Context& resolved, const HandleTable<Character>* liveCharacters)
        : context(resolved),
          live(liveCharacters),
          clips(resolved.allocator),
          targets(resolved.allocator),
          players(resolved.allocator),
          sources(resolved.allocator),
          motions(resolved.allocator),
          pending(resolved.allocator),
          published(resolved.allocator),
          flagged(resolved.allocator),
          groups(resolved.allocator),
          outcomes(resolved.allocator),
          parked(resolved.allocator),
          subjects(resolved.allocator),
          translations(resolved.allocator),
          turns(resolved.allocator) {}

    /// `what` names one of them, such as "character ".
    [[nodiscard]] Status check(Strided<const Character> characters,
                               std::string_view what = "character ") const;
    /// After this, a step with that many uses of sources, and with the players' groups or that many,
    /// allocates only for events.
    void reserveStep(std::size_t useCount, std::size_t groupCount = 0);
    /// In order, with each group's in a task. It may throw std::bad_alloc, before any has been carried out.
    void carryOut(std::span<const ClipRequest> requests, const PoseSource& poseSource);

    /// Whether a step has anything to do.
    [[nodiscard]] bool isBusy() const {
        return players.size() + sources.size() + motions.size() + pending.events.size() +
                       published.events.size() >
                   0 ||
               targets.hasUnresolved();
    }
    /// It fails only for a modifier's invalid motion, and completes even then.
    Status step(float seconds, const PoseSource& poseSource);

    // The parts of a step, in order, for a caller that has work of its own for the same tasks.

    /// Returns the number of tasks.
    std::size_t beginStep(const PoseSource& poseSource);
    void play(std::size_t task, float seconds, const PoseSource& poseSource);
    /// Calls the modifiers, and adds the sources' motions after the players'. It fails as step() does.
    Status completeMotions(float seconds, const PoseSource& poseSource);
    /// The places in `motions` of a task's players.
    [[nodiscard]] std::pair<std::size_t, std::size_t> motionsOf(std::size_t task) const;
    /// Publishes their events, and removes those who have finished.
    void finishPlayers(std::size_t task);
    void endStep() { players.recount(); }

    [[nodiscard]] simd::PlayerView playerView() const {
        return {players.slots(), static_cast<std::uint32_t>(players.size() > 0 ? players.idLimit() : 0),
                players.blocks.data(), players.notes.data(), &clips.row(0)};
    }

    void forget(std::uint32_t id);
    void shift(Vec3d offset);
    static void visitState(const Archive<AnimatorState>& archive);

    Context context;
    const HandleTable<Character>* live;
    Journal* journal = nullptr;  ///< its world's
    ChangeLock ownLock;
    ChangeLock* lock = &ownLock;  ///< or its world's
    Clips clips;
    Targets targets;
    Players players;
    Sources sources;
    bool hasSupplied = false;  ///< any player may be

    Array<RootMotion> motions;
    EventList pending, published;

    // Scratch for a step.
    /// Each group's start at its first slot's place. While any of a group is parked, they are those, with
    /// only their slots.
    Array<PlayerEvents> flagged;
    struct Group {
        std::uint32_t firstMotion, firstEvent;
        std::uint32_t flagged, events;
        // While requests are carried out.
        std::uint32_t firstRequest, lastRequest, players;
    };
    Array<Group> groups;  ///< one more than the players have
    std::size_t groupsATask = 1;
    bool keepsEvents = true;  ///< there is memory for this step's
    struct Outcome {
        PlayerEvents events;
        std::int32_t followers;     ///< the change in the number of its target name's
        std::uint32_t nextRequest;  ///< of the same group
    };
    Array<Outcome> outcomes;  ///< by request
    struct Parked {
        std::uint32_t modifier, id, slot;
        auto operator<=>(const Parked&) const = default;
    };
    Array<Parked> parked;
    Array<ModifierBatch::Subject> subjects;
    Array<Vec3> translations;
    Array<float> turns;
};

}  // namespace throng::detail
