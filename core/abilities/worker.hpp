// Who does the work: the calling thread, or within a step's rounds a worker for each range of ids.
#pragma once

#include "core/abilities/clock.hpp"
#include "core/abilities/faults.hpp"
#include "core/abilities/spec.hpp"
#include "core/abilities/world_interface.hpp"

namespace throng::detail::gameplay {

struct State;

/// What an event brings, and an ability works with.
struct Payload {
    Character instigator, target;
    float magnitude = 0;
    std::optional<Vec3d> place;
};

/// Something for a character's abilities to react to, once the work at hand is done.
struct Signal {
    enum class Kind : std::uint8_t { Event, TagGained, TagLost, Granted, Proximity };
    Kind kind;
    Id id;
    Id object;  ///< a tag or an ability
    Payload payload;
    std::uint32_t sequence = 0;  ///< while it waits for a round
};

/// An Apply, RemoveEffect, Send or Remove step, with all that it takes from the one who took it.
struct Command {
    Id step = 0;
    Character source;
    float level = 1, magnitude = 0;
    std::optional<Vec3d> place;
    int depth = 0;  ///< of the chain that it continues
    // An Apply's spec is in its outbox's words.
    std::uint32_t firstWord = 0;
    std::uint8_t callers = 0, tags = 0, captures = 0;
};

/// Addresses a command to one character. They are carried out by target, due time, source and sequence.
struct CommandHeader {
    Id target, source;
    Time due;  ///< of its step
    std::uint32_t sequence;
    std::uint32_t command;  ///< among those that the source's worker has sent
    Id cause;               ///< the first command of its chain; kNoId until that has a number
};

struct Commands {
    explicit Commands(Allocator& allocator) : all(allocator), words(allocator) {}

    Array<Command> all;
    Array<std::uint32_t> words;
};

/// What a round's worker leaves to be done to other characters and to the world.
struct Outbox {
    explicit Outbox(Allocator& allocator) : headers(allocator), clipOrders(allocator), commands(allocator) {}

    Array<CommandHeader> headers;
    Array<ClipOrder> clipOrders;
    Commands commands;
    std::ptrdiff_t pursuers = 0;  ///< the change in their number
};

/// All that operations change besides the characters. The State is the calling thread's.
struct Worker {
    Worker(State& shared, Allocator& allocator)
        : state(shared), pending(allocator), followUps(allocator), signals(allocator), followed(allocator) {}

    void report(const AbilityEvent& event);
    void signal(const Signal& signal) {
        faults.allocate([&] { signals.push_back(signal); });
    }

    State& state;
    Outbox* outbox = nullptr;  ///< without one, it acts on other characters and on the world at once
    Id visited = kNoId;        ///< with one, the character whose turn it is
    Time now = 0;
    std::uint64_t stepsTaken = 0;  ///< for the profiler
    Array<AbilityEvent> pending;

    // Empty between calls.
    Faults faults;
    int chainDepth = 0, chainLinks = 0;
    bool chainIsBroken = false;
    int signalDepth = 0;    ///< the chain's, at the signal that is being delivered
    Id cause = kNoId;       ///< of the command that is being carried out
    Array<Spec> followUps;  ///< a stack
    Array<Signal> signals;  ///< likewise
    Array<Id> followed;     ///< a queue of those whose followers are out of date
};

/// An activation whose step looks at other characters, and what it has seen. It may have ended since.
struct Lookup {
    enum class Outcome : std::uint8_t {
        None,
        Wide,  ///< it has to test the tags of many
        Failed,
        Succeeded,
        Contested,  ///< it has picked someone whom an earlier one may be about to claim
    };

    Id id, slot;  ///< a proximity trigger's has no slot
    std::uint32_t serial;
    Id step;
    Outcome outcome = Outcome::None;
    Character found;
    Vec3d place;  ///< of a sweep's end
    EngagePlan plan;
};

/// Has the characters of consecutive shards in each pass of a step, and changes no others.
struct alignas(kCacheLine) RangeWorker : Worker {
    RangeWorker(State& shared, Allocator& allocator)
        : Worker(shared, allocator),
          box(allocator),
          inbox(allocator),
          lookups(allocator),
          looked(allocator),
          deferred(allocator),
          raised(allocator),
          sent(allocator),
          eventOrder(allocator) {}

    /// Calls visit(array) for each that a task may add to.
    template <class Self, class Visit>
    static void forEachArray(Self& self, const Visit& visit) {
        const auto visitAll = [&](auto&... arrays) { (visit(arrays), ...); };
        visitAll(self.pending, self.followUps, self.signals, self.followed, self.box.headers,
                 self.box.clipOrders, self.box.commands.all, self.box.commands.words, self.lookups,
                 self.deferred, self.raised);
    }

    Id firstId = 0, endId = 0;
    bool isInTask = false;
    bool isBusy = false;                        ///< some of its characters are in State::busy
    bool listsSearches = false;                 ///< among `lookups`
    std::uint32_t wideLookups = 0, claims = 0;  ///< among `looked`
    std::uint32_t slowItems = 0, dueTimers = 0;

    /// How far it has come in a pass. If a task stops, the stepping thread goes on from here.
    struct Progress {
        bool isDone = false, hasBegun = false, hasMarked = false;
        Id shards = 0, nextId = 0;
        Id wideStep = kNoId;  ///< the last that has been found to be
        std::uint32_t signals = 0, headers = 0, lookups = 0, worldEvents = 0;
    } progress;

    Outbox box;
    Array<CommandHeader> inbox;
    Array<Lookup> lookups, looked;
    Array<Lookup> deferred;  ///< steps that the stepping thread is to take
    Array<Signal> raised;    ///< by timers
    Commands sent;           ///< that the inboxes name
    Array<std::uint64_t> eventOrder;
    std::size_t firstEvent = 0;  ///< among those published
};

}  // namespace throng::detail::gameplay
