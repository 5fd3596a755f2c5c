// What is done to one character at a time. None of it throws std::bad_alloc unless it says so.
#pragma once

#include "core/abilities/state.hpp"

namespace throng::detail::gameplay {

/// What has been done to one character and has yet to be followed up by settle().
struct Change {
    Change(const Worker& worker, Id character) : id(character), firstFollowUp(worker.followUps.size()) {}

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

void noteLoop(Worker& worker, const NameTable& names, Id culprit, std::string_view symptom);

/// One link in a chain of things that set each other off. Once a chain is too long, all of it is cut short.
class ChainLink {
public:
    ChainLink(Worker& worker, const NameTable& names, Id culprit) : worker_(worker) {
        worker.chainLinks = worker.chainDepth == 0 ? 1 : worker.chainLinks + 1;
        if (++worker.chainDepth > kMaxChainDepth || worker.chainLinks > kMaxChainLinks)
            breakChain(worker, names, culprit);
    }
    ChainLink(const ChainLink&) = delete;
    ChainLink& operator=(const ChainLink&) = delete;
    ~ChainLink() {
        if (--worker_.chainDepth == 0) worker_.chainIsBroken = false;
    }
    explicit operator bool() const { return !worker_.chainIsBroken; }

private:
    static void breakChain(Worker& worker, const NameTable& names, Id culprit);

    Worker& worker_;
};

// attributes.cpp

/// Before its clamp, counting the modifiers that the capture does.
float aggregate(const State& state, Id id, const Capture& capture);
/// What one executed modifier makes of a value.
float modified(float value, ModifierOp op, float magnitude);
float withinBounds(const State& state, Id id, Id attribute, float value);
/// Tells movement and the host of an attribute that has changed.
void announceAttribute(Worker& worker, const Change& change, Id attribute, float currentBefore);
/// Unclamped, until the change is settled.
void setBase(State& state, Change& change, Id attribute, float base);
/// Acts on the bases, with the attributes' hooks. Returns whether any modifier acted.
bool executeModifiers(Worker& worker, Change& change, const Spec& spec, int stacks);
bool executeModifier(Worker& worker, Change& change, const Spec& spec, const OutputRule& output,
                     float magnitude);
[[nodiscard]] bool qualifies(const State& state, Id id, const ModifierRule& modifier,
                             std::span<const Id> sourceTags);
/// Whether settling a change of quiet attributes would raise an event.
[[nodiscard]] bool wouldEmpty(const State& state, const Change& change);
void settleAttributes(Worker& worker, Change& change);
/// For a cell that has been given settled values: lets the kernel change it if settling would have.
void restoreClamp(State& state, Id id, Id attribute);

// specs.cpp

/// Takes the source's tags and attributes.
void beginSpec(Worker& worker, Spec& spec, Id effect, Character source, float level);
void captureSource(const State& state, Spec& spec);
void captureTarget(Worker& worker, Spec& spec, Id target);
/// Takes the live captures again, and returns whether any has changed.
bool recapture(const State& state, Spec& spec, Id target);
void computeModifiers(Worker& worker, Spec& spec, Id target);
/// Of a lasting effect that was loaded from this slot, and stores them there.
void recomputeModifiers(Worker& worker, Spec& spec, Id target, Id slot);
void computeDuration(Worker& worker, Spec& spec, Id target);
Operands operandsOf(const State& state, const Spec& spec, Id target, int stacks = 1);
float evaluate(Worker& worker, const Quantity& quantity, const Operands& operands);
/// For a hook's or an ability's code: fills in the tags, and the captures, which `room` then holds.
void observe(const State& state, const Quantity& quantity, Operands& operands, Captured& room);
float evaluateNow(Worker& worker, const Quantity& quantity, Operands operands);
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
Application apply(Worker& worker, Id target, Spec& spec);
/// Modifiers, executions and cues. `serial` is 0 for an instant effect.
void execute(Worker& worker, Change& change, Spec& spec, int stacks, std::uint32_t serial);
/// For settle() to apply.
void queueFollowUps(Worker& worker, const Spec& spec, Range followUps);
/// Removes this many stacks, or all for 0, of each of a character's effects that match.
void removeMatching(Worker& worker, Change& change, const EffectQueryRule& query, const TagTests& tests,
                    int stacks, std::uint32_t spared = 0);
float cueMagnitude(const Rulebook& book, const Spec& spec, const CueRule& cue, int stacks);
/// From 0 to 1 over the cue's range.
float normalizedLevel(const CueRule& cue, float level);
void reportCue(Worker& worker, AbilityEventKind kind, const CueRule& cue, const CueNote& note);
void reportCues(Worker& worker, AbilityEventKind kind, Id id, const Spec& spec, int stacks,
                std::uint32_t serial);

// lasting.cpp

Time durationOf(const Spec& spec);
AbilityEvent eventAbout(const State& state, AbilityEventKind kind, Id id, const ActiveRecord& record);
/// Adds a lasting effect, or adds to its stack.
Application attach(Worker& worker, Change& change, const Spec& spec);
void removeStacks(Worker& worker, Change& change, Id slot, int stacks);
void expire(Worker& worker, Change& change, Id slot);
/// Follows a change through: inhibition and removal by tags, attributes, those who follow them, and effects.
void settle(Worker& worker, Change& change);

// timers.cpp

/// Runs a range's timers from `now`, and lists the signals that they raise. If timers interact, it runs only
/// the quiet ones, and lists the characters who have others. Returns false if its task has to stop.
bool runTimers(RangeWorker& worker, Time now, Time until);
/// Those others, which are listed at the start of State::due.
void runTimersInOrder(State& state, std::size_t count, Time until);

// signals.cpp

/// After this, changing these tags cannot fail. May throw std::bad_alloc.
void provideTags(State& state, Id id, std::span<const Id> tags);
void changeTag(Worker& worker, Change& change, Id tag, std::int64_t loose, int granted);
/// Call it just before granting an ability, and before any tags that come with it.
void announceGrant(Worker& worker, Id id, Id ability);
/// The abilities that this very tag triggers.
std::span<const TriggerRule> triggersOf(const Rulebook& book, Id tag);
/// Delivers the signals from this one on, each with all that it leads to before the next.
void deliverSignals(Worker& worker, std::size_t first = 0);

// activations.cpp

/// Its level, if it is granted.
std::optional<float> grantOf(const State& state, Id id, Id ability);
/// May throw std::bad_alloc.
void grantOwn(State& state, Id id, Id ability, float level);
void revokeOwn(State& state, Id id, Id ability);
/// Cancels it, cancellable or not, unless it is still granted.
void cancelUngranted(Worker& worker, Change& change, Id ability);
Operands operandsOf(const State& state, Id id, Id ability, float level, const Payload& payload);
enum class Cause : std::uint8_t {
    Call,
    Event,
    Client,  ///< a client's call, whose target has been settled and checked
    Proximity,
};
/// With the target that a PerActor ability inherits.
Payload payloadFor(const State& state, Id id, Id ability, const Payload& given, Cause cause);
Attempt checkActivation(Worker& worker, Id id, Id ability, const Payload& payload, Cause cause);
// A step that was due within the last tick runs at its end. `due` keeps waits and cooldowns from drifting.
Attempt activate(Worker& worker, Id id, Id ability, const Payload& given, Cause cause, Time due);
/// Why a proximity trigger may not start it. Without a target, a check that reads one is left out.
[[nodiscard]] Refusal refusalNear(Worker& worker, Id id, Id ability, Character target);
/// Without any check.
Attempt start(Worker& worker, Id id, Id ability, const Payload& payload, float level, Time due);
Attempt reportRefusal(Worker& worker, Id id, Id ability, const Attempt& attempt);
/// Without the memory for its place, it has none.
void setPayload(Worker& worker, Id id, AbilityRecord& active, const Payload& payload);
/// kNoId if it has ended.
Id slotOfActivation(const State& state, const ActiveAbility& activation);
Attempt commit(Worker& worker, Id id, Id slot, CommitPart part, Time due);
void endActivation(Worker& worker, Change& change, Id slot, Ending ending);
/// And settles the change.
void endActivation(Worker& worker, Id id, Id slot, Ending ending);

/// Cancels those that can be, and for which matches(ability) is true.
template <class Matches>
void cancelWhere(Worker& worker, Change& change, const Matches& matches, Id sparedSlot = kNoId) {
    for (Id slot = 0; slot < worker.state.activations.size(change.id); ++slot) {
        const AbilityRecord& active = worker.state.activations.of(change.id)[slot];
        if (active.isActive() && active.isCancellable != 0 && slot != sparedSlot && matches(active.ability))
            endActivation(worker, change, slot, Ending::Early);
    }
}

// commands.cpp

/// What a step that acts on a character takes from its activation. `spec` has been begun if it is an Apply.
struct Act {
    Command command;
    Spec spec;
    Time due = 0;
};
/// At once for the source itself, or if the worker has no outbox.
void actOn(Worker& worker, Act& act, Character recipient);
/// For a worker with an outbox. `sequence` orders the commands that one source sends in one pass.
void post(Worker& worker, const Act& act, std::span<const Id> recipients, std::uint32_t sequence);
/// Moves what the outboxes hold to the inboxes.
void routeCommands(State& state);
void receive(RangeWorker& worker, const CommandHeader& header);

// proximity.cpp

/// Has one of a character's triggers look for nobody, for this long or up to twice as long. Only within a
/// step's rounds.
void pauseProximity(Worker& worker, Id id, Id trigger, Time least = kSecond / 8);

// scripts.cpp

/// Takes a running ability's steps until it waits or ends.
void proceed(Worker& worker, Id id, Id slot);
/// For one whose wait is over.
void resume(Worker& worker, Id id, Id slot);
/// Whether its activation still waits for it.
[[nodiscard]] bool isAwaited(const State& state, const Lookup& lookup);
[[nodiscard]] TargetData targetDataOf(const State& state, Id id, const AbilityRecord& active);
[[nodiscard]] bool passesRequirement(Worker& worker, Id id, const AbilityRecord& active,
                                     const StepRule& step);
/// For an activation's present step.
void beginAct(Worker& worker, Id id, const AbilityRecord& active, Act& act);
/// Goes on from a step that has been looked up, or takes one that has been left to the stepping thread.
void finishLookup(Worker& worker, const Lookup& lookup);
/// Returns false if it has failed at once.
bool orderClip(Worker& worker, const ClipOrder& order);
void notifyClipEvent(Worker& worker, Id id, Clip clip, ClipEventKind kind);
void reportStepCue(Worker& worker, AbilityEventKind kind, Id id, const AbilityRecord& active, Id tag);

}  // namespace throng::detail::gameplay
