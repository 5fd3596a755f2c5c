// All that an AbilitySystem holds. operations.hpp has what is done with it.
#pragma once

#include "core/abilities/active_effects.hpp"
#include "core/abilities/calculator.hpp"
#include "core/abilities/network_role.hpp"
#include "core/abilities/places.hpp"
#include "core/abilities/world_interface.hpp"
#include "core/abilities/zones.hpp"
#include "core/base/change_lock.hpp"
#include "core/base/context.hpp"
#include "core/base/handle_table.hpp"
#include "core/codec/journal.hpp"

namespace throng::detail::gameplay {

using Cell = simd::AttributeCell;

/// A character that lacks the attribute has a NaN base.
inline bool isPresent(const Cell& cell) { return !std::isnan(cell.base); }
inline constexpr Cell kAbsentCell = {std::numeric_limits<float>::quiet_NaN(), 0, 1, 0};

template <class Kind>
Kind handleOf(Id id) {
    return id == kNoId ? Kind() : Kind{id, 1};
}
inline Tag tagHandle(Id tag) { return tag == kNoTag ? Tag() : Tag{tag, 1}; }

struct Holder {
    std::uint32_t lastSerial = 0;
    std::uint32_t draws = 0;  ///< the random counter
    std::uint32_t blockedInputs = 0;
    bool isRemobilized = false, isInFollowed = false;  ///< whether those lists have it
};

/// An ability that no effect has to keep granting.
struct OwnGrant {
    Id ability = 0;
    float level = 1;
};

/// An active effect that follows one of this character's attributes. It may have ended since.
struct Follower {
    Character target;
    std::uint32_t serial;
};

/// What an event brings, and an ability works with.
struct Payload {
    Character instigator, target;
    float magnitude = 0;
    std::optional<Vec3d> place;
};

/// A character's slots are never given up, but wait idle for the same ability.
struct AbilityRecord {
    enum class Phase : std::uint8_t { Idle, Running, Hosted, Timer, Event, Search, Warp, Clip };

    Id ability = 0;
    std::uint32_t serial = 0;
    Phase phase = Phase::Idle;
    bool isCancellable = true;
    std::uint8_t step = 0;
    std::uint32_t round = 0;
    float level = 1;
    Clip clip;                      ///< that it is playing
    Time clock = 0;                 ///< from which its next wait counts
    std::uint64_t lastingCues = 0;  ///< a bit for each step
    Payload payload;

    [[nodiscard]] bool isActive() const { return phase != Phase::Idle; }
};

/// Names an activation that waits, which may have ended since.
struct Waiter {
    Character owner;
    Id slot = 0;
    std::uint32_t serial = 0;
    bool searchesAll = false;  ///< the nearest few would not do
};

struct Alarm {
    Time time;
    Waiter waiter;
};

/// Something for a character's abilities to react to, once the work at hand is done.
struct Signal {
    enum class Kind : std::uint8_t { Event, TagGained, TagLost, Granted };
    Kind kind;
    Id id;
    Id object;  ///< a tag or an ability
    Payload payload;
};

/// A cue that a task raised.
struct CueNote {
    Id id;
    std::uint32_t serial;
    Id effect;
    Character source;
    float level, magnitude;
};

struct DueCharacter {
    std::int32_t time;  ///< from the end of the slice that is being run
    Id id;

    auto operator<=>(const DueCharacter&) const = default;
};

/// What a task leaves for the stepping thread.
struct ShardReport {
    std::uint32_t due = 0, cues = 0, handedOver = 0;
};

/// What the rules make of a character's movement.
struct Mobility {
    std::optional<float> walkSpeed;
    float speedScale = 1;
    bool isImmobile = false;
};

struct State {
    /// The last two are null for one that is used alone. May throw std::bad_alloc.
    State(const Context& resolved, std::uint64_t randomSeed,
          const HandleTable<Character>* worldsCharacters = nullptr, WorldInterface* world = nullptr)
        : context(resolved),
          seed(randomSeed),
          live(worldsCharacters != nullptr ? *worldsCharacters : ownCharacters),
          worldInterface(world) {}

    [[nodiscard]] Cell& cell(Id id, Id attribute) { return columns[attribute][id]; }
    [[nodiscard]] const Cell& cell(Id id, Id attribute) const { return columns[attribute][id]; }
    [[nodiscard]] TagView tagsOf(Id id) const { return {heldTags.of(id)}; }
    /// None for one that is null or removed.
    [[nodiscard]] TagView tagsOf(Character character) const {
        return live.isLive(character) ? tagsOf(character.index) : TagView();
    }
    [[nodiscard]] bool isReplica(Id id) const { return network != nullptr && network->isReplica(id); }
    /// Whether what would be done to it has to be left to the server.
    [[nodiscard]] bool awaitsServer(Id id) const { return isReplica(id) && !network->isPredicting(id); }
    std::uint32_t nextSerial(Id id) {
        std::uint32_t& serial = holders[id].lastSerial;
        return ++serial != 0 ? serial : ++serial;
    }
    /// Uniform in [0, 1).
    double draw(Id id);
    void report(const AbilityEvent& event) {
        faults.allocate([&] { pending.push_back(event); });
    }
    void signal(const Signal& signal) {
        faults.allocate([&] { signals.push_back(signal); });
    }
    void remobilize(Id id) {
        if (worldInterface != nullptr && !std::exchange(holders[id].isRemobilized, true))
            remobilized.push_back(id);
    }

    /// Makes room for the ids below this, once there are rules. May throw std::bad_alloc.
    void cover(std::size_t idLimit);
    /// For a character that is new, or to which the attributes from this one on are.
    void initialize(Id id, Id firstAttribute = 0);
    void forget(Id id);
    /// All that a step needs of memory before it starts. May throw std::bad_alloc.
    void prepareStep();
    /// Failures stay in `faults`.
    void step(float seconds);
    /// Makes the pending events those that events() gives.
    void publish();
    void shift(Vec3d offset);
    [[nodiscard]] Mobility mobilityOf(Id id) const;
    [[nodiscard]] TraitChange traitsOf(Id id) const;
    [[nodiscard]] std::uint64_t hash(std::uint64_t start) const;
    /// Shows the visitor what hash() covers.
    void show(StateVisitor& visitor) const;
    static void visitState(const Archive<State>& archive);
    [[nodiscard]] std::size_t memoryBytes() const;

    Context context;
    Allocator& allocator = context.allocator;
    Journal* journal = nullptr;  ///< its world's
    ChangeLock ownLock;
    ChangeLock* lock = &ownLock;  ///< or its world's
    std::uint64_t seed;
    HandleTable<Character> ownCharacters{allocator};
    const HandleTable<Character>& live;
    WorldInterface* worldInterface;
    NetworkRole* network = nullptr;

    Rulebook book{allocator};
    bool hasRules = false;  ///< until then nothing is kept for any character
    Time now = 0;
    StepRounder rounder;

    // By id.
    Array<Holder> holders{allocator};
    Array<Array<Cell>> columns{allocator};  ///< by attribute first
    Lists<HeldTag> heldTags{allocator};
    ActiveEffects effects{allocator, book};
    Lists<Follower> followers{allocator};
    Lists<OwnGrant> ownGrants{allocator};
    Lists<AbilityRecord> activations{allocator};
    Places tagPlaces{allocator}, grantPlaces{allocator}, activationPlaces{allocator};

    HandleTable<EffectSpec> specHandles{allocator};
    Array<Spec> preparedSpecs{allocator};
    Array<Alarm> alarms{allocator};  ///< a heap of those up to the horizon, then the rest in any order
    std::size_t soonAlarms = 0;      ///< the heap's size
    Time alarmHorizon = 0;
    Array<Waiter> searchers{allocator};
    Array<Id> remobilized{allocator};  ///< for the world to take; it has room for everyone
    Array<AbilityEvent> pending{allocator}, published{allocator};

    Array<TagListening> savedListening{allocator};  ///< by tag, in a snapshot, which has no rules

    // Empty between calls.
    Faults faults;
    int chainDepth = 0, chainLinks = 0;
    bool chainIsBroken = false;
    Array<Spec> followUps{allocator};  ///< a stack
    Array<Signal> signals{allocator};  ///< likewise
    Array<Id> followed{allocator};     ///< a queue of those whose followers are out of date
    Calculator calculator{allocator};

    // Scratch for a step.
    std::uint64_t stepsTaken = 0;  ///< for the profiler
    Array<ShardReport> shardReports{allocator};
    Array<DueCharacter> due{allocator}, dueAgain{allocator};  ///< tasks write each shard's at its first id
    Array<CueNote> cueNotes{allocator};                       ///< likewise
    Array<Waiter> searching{allocator};
    Array<Search> searches{allocator};
    Array<std::uint64_t> eventOrder{allocator};
};

}  // namespace throng::detail::gameplay
