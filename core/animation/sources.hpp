#pragma once

#include "core/animation/players.hpp"
#include "core/base/context.hpp"

namespace throng::detail {

/// Root motion sources, and their uses on characters. Calls that add may throw std::bad_alloc, before they
/// have changed anything.
class Sources {
public:
    /// What a source that was moving a character does to its velocity as it ends.
    struct Ending {
        Character character;
        SourceFinish finish;
        Vec3 velocity;  ///< Keep: to add. Set: to take
        float speed;    ///< Clamp
    };

    explicit Sources(Allocator& allocator);

    Result<Source> add(const SourceDef& def, Curves& curves, Targets& targets);
    Status apply(std::span<const Character> characters, Source source, Strided<const Vec3d> vectors);
    Status remove(std::span<const Character> characters, Source source);
    void forget(std::uint32_t id);

    /// Retires those that ended in the last step, and appends the motions of the rest to an array with room.
    void step(const Context& context, float seconds, const PoseSource& poseSource, const Players& players,
              Targets& targets, const Curves& curves, Array<RootMotion>& motions, EventList& events);
    /// Of those retired by the last step, in a fixed order.
    [[nodiscard]] std::span<const Ending> endings() const { return endings_; }

    [[nodiscard]] std::size_t size() const { return uses_.size(); }
    template <class Visit>
    void forEachUser(const Visit& visit) const {
        for (const Use& use : uses_) {
            if (use.state != Use::State::Forgotten) visit(use.character);
        }
    }
    void shift(Vec3d offset);

    static void visitState(const Archive<Sources>& archive, const Archive<AnimatorState>& animator);

private:
    friend struct AnimatorState;  // which renumbers the targets when it is restored

    struct Type {
        SourceKind kind;
        bool additive, ignoresZ, liftsOffAtOnce;
        int priority;
        std::int32_t target;
        SourceFinish finish;
        Vec3 finishVelocity;
        float finishSpeed;
    };
    struct Use {
        enum class State : std::uint8_t { New, Running, Over, Forgotten };

        Character character;
        std::uint32_t type;
        std::uint64_t sequence;
        Vec3d vector;
        Vec3d start;
        double elapsed = 0;
        State state = State::New;
        bool acts = false;  ///< in the last step
        Vec3 velocity;      ///< likewise
    };

    [[nodiscard]] Status check(Source source) const;
    /// By character, then as they compete.
    void sort();
    /// Calls visit(use), in any order. It does not sort, or applying and removing by turns would do so each
    /// time.
    template <class Visit>
    void forEachUseOf(std::uint32_t id, const Visit& visit);
    /// The place of its latest among the unsorted; kNoUse if it has none.
    [[nodiscard]] std::size_t latestOf(std::uint32_t id) const;
    void retire(EventList& events);
    simd::SourceUse describe(Use& use, const PoseSource& poseSource, const Targets& targets) const;
    void combine(std::span<Use> uses, const simd::SourceUse* moves, float seconds,
                 Array<RootMotion>& motions) const;

    Array<Type> types_;
    Array<simd::SourceType> packed_;  ///< beside types_
    Array<Use> uses_;
    bool sorted_ = true;
    // Those applied since the last sort, chained by character. Without the chains, any may be out of order.
    bool isChained_ = true;
    Array<std::size_t> latest_;   ///< by id; it may be left over from before that sort
    Array<std::size_t> earlier_;  ///< beside the end of uses_
    std::uint64_t applied_ = 0;
    Array<simd::SourceUse> moves_;  ///< scratch, beside uses_
    Array<Ending> endings_;
};

}  // namespace throng::detail
