// All that an AbilitySystem holds. operations.hpp has what is done with it.
#pragma once

#include "core/abilities/active_effects.hpp"
#include "core/abilities/calculator.hpp"
#include "core/abilities/id_set.hpp"
#include "core/abilities/network_role.hpp"
#include "core/abilities/places.hpp"
#include "core/abilities/worker.hpp"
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
    bool isInFollowed = false;  ///< whether a worker's list has it
    bool lacksTraits = false;   ///< for want of memory, so its mobility waits
    bool isClaimed = false;     ///< only while a round's picks are compared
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

/// A slot stays idle for the same ability while it has a target to pass on. Otherwise any may take it.
struct AbilityRecord {
    enum class Phase : std::uint8_t {
        Idle,
        Running,
        Hosted,
        Timer,
        Event,
        Search,
        Warp,
        Clip,
        Spawn,
        // The rest last only within a step.
        Check,   ///< of its target, in a pass in which nobody changes
        Turn,    ///< on the stepping thread
        Listed,  ///< as a Lookup
    };

    std::uint16_t ability = 0;
    Phase phase = Phase::Idle;
    std::uint8_t step = 0;
    std::uint32_t serial = 0;
    Time clock = 0;  ///< from which its next wait counts
    Character instigator, target;
    float magnitude = 0, level = 1;
    std::uint32_t round = 0;
    std::uint32_t clip : 30 = 0;  ///< the index of the one that it is playing; no clip's is 0
    std::uint32_t isCancellable : 1 = 1;
    std::uint32_t hasExtras : 1 = 0;

    [[nodiscard]] bool isActive() const { return phase != Phase::Idle; }
    [[nodiscard]] Clip playing() const { return clip == 0 ? Clip() : Clip{clip, 1}; }
    void setPlaying(Clip handle) { clip = (handle ? handle.index : 0) & ~0U >> 2; }
};
static_assert(sizeof(AbilityRecord) == 48);

/// What few activations have.
struct ActivationExtras {
    Id slot = 0;
    std::uint64_t lastingCues = 0;  ///< a bit for each step
    std::optional<Vec3d> place;
};

/// All that a cue's event says.
struct CueNote {
    Id id;
    std::uint32_t serial;
    Id effect;
    Character source;
    float level, magnitude;
};

/// Proximity triggers that have found someone, but nobody whom they may start on, pause for a moment.
struct ProximityPause {
    Time until = 0;
    std::uint32_t triggers = 0;  ///< a bit for each, by its place modulo 32
};

struct DueCharacter {
    std::int32_t time;  ///< from the end of the slice that is being run
    Id id;

    auto operator<=>(const DueCharacter&) const = default;
};

/// What the rules make of a character's movement.
struct Mobility {
    std::optional<float> walkSpeed;
    float speedScale = 1;
    bool isImmobile = false;
};

struct State : Worker {
    /// The last two are null for one that is used alone. May throw std::bad_alloc.
    State(const Context& resolved, std::uint64_t randomSeed,
          const HandleTable<Character>* worldsCharacters = nullptr, WorldInterface* world = nullptr)
        : Worker(*this, resolved.allocator),
          context(resolved),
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
    // The record is in the character's list.
    [[nodiscard]] ActivationExtras extrasOf(Id id, const AbilityRecord& active) const {
        return active.hasExtras == 0 ? ActivationExtras()
                                     : activationExtras.of(id)[placeOfExtras(id, active)];
    }
    [[nodiscard]] Payload payloadOf(Id id, const AbilityRecord& active) const {
        return {active.instigator, active.target, active.magnitude, extrasOf(id, active).place};
    }
    /// The list's size if it has none.
    [[nodiscard]] std::size_t placeOfExtras(Id id, const AbilityRecord& active) const;
    /// May throw std::bad_alloc, unless it has some already or these are empty.
    void setExtras(Id id, AbilityRecord& active, std::uint64_t lastingCues,
                   const std::optional<Vec3d>& place);
    /// Uniform in [0, 1).
    double draw(Id id);
    void remobilize(Id id) {
        if (worldInterface != nullptr) remobilized.add(id);
    }
    /// After a change of its tags, grants or activations.
    void forgetUnready(Id id) {
        if (id < unready.size()) unready[id] = 0;
    }
    /// Those that have characters in this step.
    [[nodiscard]] std::span<RangeWorker> ranges() { return std::span(workers).first(rangeCount); }
    [[nodiscard]] RangeWorker& workerOf(Id id) { return workers[id / idsAWorker]; }

    /// Makes room for the ids below this, once there are rules. May throw std::bad_alloc.
    void cover(std::size_t idLimit);
    /// For a character that is new, or to which the attributes from this one on are.
    void initialize(Id id, Id firstAttribute = 0);
    void forget(Id id);
    /// All that a step needs of memory before it starts. May throw std::bad_alloc.
    void prepareStep();
    /// Failures stay in `faults`.
    void step(float seconds);
    /// Passes on the ends of clips and warps among a world's events, which are in the order of the
    /// characters.
    void react(std::span<const Event> events);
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
    TaskMemory memory{allocator};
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
    StepRounder rounder;

    // By id.
    Array<Holder> holders{allocator};
    Array<Array<Cell>> columns{allocator};  ///< by attribute first
    Lists<HeldTag> heldTags{memory};
    ActiveEffects effects{memory, book};
    Lists<Follower> followers{memory};
    Lists<OwnGrant> ownGrants{memory};
    Lists<AbilityRecord> activations{memory};
    Lists<ActivationExtras> activationExtras{memory};
    Places tagPlaces{memory}, grantPlaces{memory}, activationPlaces{memory};
    Array<Time> alarms{allocator};  ///< none of its abilities has a wait that ends, or a search, before this
    IdSet remobilized{allocator};   ///< for the world to take
    IdSet spawning{allocator};      ///< likewise: it may have an activation in Phase::Spawn
    IdSet leaving{allocator};       ///< likewise: it is to be removed
    Array<ProximityPause> proximityPauses{allocator};  ///< empty until a step has such triggers
    /// A cache, with bits as in nearMarks: the triggers whose abilities cannot start until forgetUnready().
    Array<std::uint8_t> unready{allocator};

    HandleTable<EffectSpec> specHandles{allocator};
    Array<Spec> preparedSpecs{allocator};
    Array<AbilityEvent> published{allocator};

    Array<TagListening> savedListening{allocator};  ///< by tag, in a snapshot, which has no rules

    Calculator calculator{allocator};

    // Scratch for a step.
    Array<RangeWorker> workers{allocator};
    std::size_t rangeCount = 0, idsAWorker = kShardSize;
    bool hasHandedOutEvents = false;  ///< to the workers, which keep them until they are published
    bool isInRounds = false;
    bool isReadOnly = false;  ///< so that any task may read anyone. Not even an index may change
    int searchRoundsLeft = 0;
    IdSet busy{allocator};  ///< those who have something to do in the next pass
    std::span<const Event> worldEvents;
    Array<std::uint8_t> nearMarks{allocator};                 ///< by id; see Searches::markNear()
    Array<Id> chosen{allocator};                              ///< the workers of a pass
    Id causes = 0;                                            ///< numbers given out
    Array<std::uint32_t> consequences{allocator};             ///< by cause: the commands that it has led to
    Array<DueCharacter> due{allocator}, dueAgain{allocator};  ///< tasks write each range's at its first id
};

}  // namespace throng::detail::gameplay
