// What is done to one character at a time. None of it throws std::bad_alloc unless it says so.
#pragma once

#include "core/abilities/state.hpp"

namespace throng::detail::gameplay {

/// What has been done to one character and has yet to be followed up by settle().
struct Change {
    Change(const State& state, Id character) : id(character), firstFollowUp(state.followUps.size()) {}

    Id id;
    std::size_t firstFollowUp;
    Character instigator;  ///< the source of the last modifier that was executed
    bool tagsChanged = false, timersChanged = false;
    bool retires = false;  ///< effects that are removed stay for ActiveEffects::sweep()
    AttributeSet dirty;
    AttributeSet followed;  ///< settled, and others may follow them
    AttributeSet rebased;   ///< these have a `baseBefore`
    std::array<float, kMaxAttributes> baseBefore;
};

void noteLoop(State& state, const NameTable& names, Id culprit, std::string_view symptom);

/// One link in a chain of things that set each other off. Once a chain is too long, all of it is cut short.
class ChainLink {
public:
    ChainLink(State& state, const NameTable& names, Id culprit) : state_(state) {
        state.chainLinks = state.chainDepth == 0 ? 1 : state.chainLinks + 1;
        if (++state.chainDepth > kMaxChainDepth || state.chainLinks > kMaxChainLinks)
            breakChain(state, names, culprit);
    }
    ChainLink(const ChainLink&) = delete;
    ChainLink& operator=(const ChainLink&) = delete;
    ~ChainLink() {
        if (--state_.chainDepth == 0) state_.chainIsBroken = false;
    }
    explicit operator bool() const { return !state_.chainIsBroken; }

private:
    static void breakChain(State& state, const NameTable& names, Id culprit);

    State& state_;
};

// attributes.cpp

/// Before its clamp, counting the modifiers that the capture does.
float aggregate(const State& state, Id id, const Capture& capture);
/// What one executed modifier makes of a value.
float modified(float value, ModifierOp op, float magnitude);
float withinBounds(const State& state, Id id, Id attribute, float value);
/// Tells movement and the host of an attribute that has changed.
void announceAttribute(State& state, const Change& change, Id attribute, float currentBefore);
/// Unclamped, until the change is settled.
void setBase(State& state, Change& change, Id attribute, float base);
/// Acts on the bases, with the attributes' hooks. Returns whether any modifier acted.
bool executeModifiers(State& state, Change& change, const Spec& spec, int stacks);
bool executeModifier(State& state, Change& change, const Spec& spec, const OutputRule& output,
                     float magnitude);
[[nodiscard]] bool qualifies(const State& state, Id id, const ModifierRule& modifier,
                             std::span<const Id> sourceTags);
/// Whether settling a change of quiet attributes would raise an event.
[[nodiscard]] bool wouldEmpty(const State& state, const Change& change);
void settleAttributes(State& state, Change& change);
/// For a cell that has been given settled values: lets the kernel change it if settling would have.
void restoreClamp(State& state, Id id, Id attribute);

// specs.cpp

/// Takes the source's tags and attributes.
void beginSpec(State& state, Spec& spec, Id effect, Character source, float level);
void captureSource(const State& state, Spec& spec);
void captureTarget(State& state, Spec& spec, Id target);
/// Takes the live captures again, and returns whether any has changed.
bool recapture(const State& state, Spec& spec, Id target);
void computeModifiers(State& state, Spec& spec, Id target);
/// Of a lasting effect that was loaded from this slot, and stores them there.
void recomputeModifiers(State& state, Spec& spec, Id target, Id slot);
void computeDuration(State& state, Spec& spec, Id target);
Operands operandsOf(const State& state, const Spec& spec, Id target, int stacks = 1);
float evaluate(State& state, const Quantity& quantity, const Operands& operands);
/// For a hook's or an ability's code: fills in the tags, and the captures, which `room` then holds.
void observe(const State& state, const Quantity& quantity, Operands& operands, Captured& room);
float evaluateNow(State& state, const Quantity& quantity, Operands operands);
/// Queues the calls of applying it, or with `stacks`, of executing it. May throw std::bad_alloc.
void queueCalls(State& state, Spec& spec, Id target, std::optional<int> stacks = std::nullopt);

/// Calls the host's functions on all that queueAll() queues, for the calculator to use while it lives.
class CallBatch {
public:
    template <class QueueAll>
    CallBatch(State& state, bool isNeeded, const QueueAll& queueAll) : calculator_(state.calculator) {
        if (!isNeeded) return;
        try {
            queueAll();
            calculator_.runQueued(state.book);
        } catch (const std::bad_alloc&) {
            calculator_.forget();  // which only makes the batches small
        }
    }
    CallBatch(const CallBatch&) = delete;
    CallBatch& operator=(const CallBatch&) = delete;
    ~CallBatch() { calculator_.forget(); }

private:
    Calculator& calculator_;
};

// applying.cpp

/// The spec has been begun, and may be applied again.
Application apply(State& state, Id target, Spec& spec);
/// Modifiers, executions and cues. `serial` is 0 for an instant effect.
void execute(State& state, Change& change, Spec& spec, int stacks, std::uint32_t serial);
/// For settle() to apply.
void queueFollowUps(State& state, const Spec& spec, Range followUps);
/// Removes this many stacks, or all for 0, of each of a character's effects that match.
void removeMatching(State& state, Change& change, const EffectQueryRule& query, const TagTests& tests,
                    int stacks, std::uint32_t spared = 0);
float cueMagnitude(const Rulebook& book, const Spec& spec, const CueRule& cue, int stacks);
/// From 0 to 1 over the cue's range.
float normalizedLevel(const CueRule& cue, float level);
void reportCue(State& state, AbilityEventKind kind, const CueRule& cue, const CueNote& note);
void reportCues(State& state, AbilityEventKind kind, Id id, const Spec& spec, int stacks,
                std::uint32_t serial);

// lasting.cpp

Time durationOf(const Spec& spec);
AbilityEvent eventAbout(const State& state, AbilityEventKind kind, Id id, const ActiveRecord& record);
/// Adds a lasting effect, or adds to its stack.
Application attach(State& state, Change& change, const Spec& spec);
void removeStacks(State& state, Change& change, Id slot, int stacks);
void expire(State& state, Change& change, Id slot);
/// Follows a change through: inhibition and removal by tags, attributes, those who follow them, and effects.
void settle(State& state, Change& change);

// timers.cpp

/// May throw std::bad_alloc.
void prepareTimers(State& state);
/// Leaves the signals that they raise.
void runTimers(State& state, Time until);

// signals.cpp

/// After this, changing these tags cannot fail. May throw std::bad_alloc.
void provideTags(State& state, Id id, std::span<const Id> tags);
void changeTag(State& state, Change& change, Id tag, std::int64_t loose, int granted);
/// Call it just before granting an ability, and before any tags that come with it.
void announceGrant(State& state, Id id, Id ability);
/// The abilities that this very tag triggers.
std::span<const TriggerRule> triggersOf(const Rulebook& book, Id tag);
/// Delivers the signals from this one on, each with all that it leads to before the next.
void deliverSignals(State& state, std::size_t first = 0);

// activations.cpp

/// Its level, if it is granted.
std::optional<float> grantOf(const State& state, Id id, Id ability);
/// May throw std::bad_alloc.
void grantOwn(State& state, Id id, Id ability, float level);
void revokeOwn(State& state, Id id, Id ability);
/// Cancels it, cancellable or not, unless it is still granted.
void cancelUngranted(State& state, Change& change, Id ability);
Operands operandsOf(const State& state, Id id, Id ability, float level, const Payload& payload);
enum class Cause : std::uint8_t {
    Call,
    Event,
    Client,  ///< a client's call, whose target has been settled and checked
};
/// With the target that a PerActor ability inherits.
Payload payloadFor(const State& state, Id id, Id ability, const Payload& given, Cause cause);
Attempt checkActivation(State& state, Id id, Id ability, const Payload& payload, Cause cause);
// A step that was due within the last tick runs at its end. `due` keeps waits and cooldowns from drifting.
Attempt activate(State& state, Id id, Id ability, const Payload& given, Cause cause, Time due);
/// Without any check.
Attempt start(State& state, Id id, Id ability, const Payload& payload, float level, Time due);
Attempt reportRefusal(State& state, Id id, Id ability, const Attempt& attempt);
/// kNoId if it has ended.
Id slotOfActivation(const State& state, const ActiveAbility& activation);
Attempt commit(State& state, Id id, Id slot, CommitPart part, Time due);
void endActivation(State& state, Change& change, Id slot, Ending ending);
/// And settles the change.
void endActivation(State& state, Id id, Id slot, Ending ending);

/// Cancels those that can be, and for which matches(ability) is true.
template <class Matches>
void cancelWhere(State& state, Change& change, const Matches& matches, Id sparedSlot = kNoId) {
    for (Id slot = 0; slot < state.activations.size(change.id); ++slot) {
        const AbilityRecord& active = state.activations.of(change.id)[slot];
        if (active.isActive() && active.isCancellable && slot != sparedSlot && matches(active.ability))
            endActivation(state, change, slot, Ending::Early);
    }
}

// alarms.cpp

bool isWaiting(const State& state, const Waiter& waiter, AbilityRecord::Phase phase);
/// May throw std::bad_alloc.
void addAlarm(State& state, const Alarm& alarm);
/// Resumes those that are due, in order.
void ringAlarms(State& state);
/// For alarms that have been put in any order.
void orderAlarms(State& state);

// scripts.cpp

/// Takes a running ability's steps until it waits or ends.
void proceed(State& state, Id id, Id slot);
/// For one whose wait is over.
void resume(State& state, Id id, Id slot);
/// Those whose time has come, and those who search.
void runAbilities(State& state);
enum class ClipEventKind : std::uint8_t { WarpEnded, Ended, Interrupted };
void notifyClipEvent(State& state, Id id, Clip clip, ClipEventKind kind);
void reportStepCue(State& state, AbilityEventKind kind, Id id, const AbilityRecord& active, Id tag);

}  // namespace throng::detail::gameplay
