#pragma once

#include "core/animation/sources.hpp"
#include "core/animation/zones.hpp"
#include "core/base/change_lock.hpp"
#include "core/codec/journal.hpp"

namespace throng::detail {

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
          flaggedCounts(resolved.allocator),
          parked(resolved.allocator),
          subjects(resolved.allocator),
          translations(resolved.allocator),
          turns(resolved.allocator) {}

    /// `what` names one of them, such as "character ".
    [[nodiscard]] Status check(Strided<const Character> characters,
                               std::string_view what = "character ") const;
    /// After this, a step with that many players and uses of sources allocates only for events.
    void reserveStep(std::size_t playerCount, std::size_t useCount);

    /// Whether a step has anything to do.
    [[nodiscard]] bool isBusy() const {
        return players.size() + sources.size() + motions.size() + pending.events.size() +
                       published.events.size() >
                   0 ||
               targets.hasUnresolved();
    }
    /// It fails only for a modifier's invalid motion, and completes even then.
    Status step(float seconds, const PoseSource& poseSource);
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
    /// Each chunk's start at its first slot's place. While any of a chunk is parked, they are those, with
    /// only their slots.
    Array<PlayerEvents> flagged;
    Array<std::uint32_t> flaggedCounts;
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
