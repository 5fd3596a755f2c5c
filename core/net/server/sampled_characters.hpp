#pragma once

#include "core/crowd/character_store.hpp"
#include "core/net/records.hpp"
#include "core/net/room.hpp"
#include "throng/server.hpp"

namespace throng::detail::net {

struct alignas(kCacheLine) StoredPose : Pose {};

/// A character as all of its observers are told of it, so that it is sampled and compared only once. Each of
/// them reads this in every step, so it is small.
struct SampledCharacter {
    /// This many characters' histories are interleaved. A step touches about the same place in each, so laid
    /// end to end they would each take a page and share a few cache sets.
    static constexpr std::size_t kInterleaved = 64;

    [[nodiscard]] Pose& pose(std::uint32_t ofVersion) const {
        return poses[ofVersion % kPoseHistory * kInterleaved];
    }

    StoredPose* poses = nullptr;  ///< null until it is first watched
    std::uint32_t version = 0;    ///< of its pose
    std::int32_t row = 0;         ///< see standingRowOf()
    bool hasChanges = false;
};

/// Tasks may use the const calls, except during sample().
class SampledCharacters {
public:
    SampledCharacters(const WorldState& world, const ReplicationDef& usual);

    /// After this, the other calls take any live character. May throw std::bad_alloc.
    void cover();
    [[nodiscard]] const ReplicationDef& defOf(Character character) const {
        const Schedule& schedule = schedules_[character.index];
        return schedule.generation == character.generation ? schedule.def : usual_;
    }
    [[nodiscard]] bool isNeverRelevant(Character character) const {
        return hasIrrelevant_ && defOf(character).relevance == Relevance::Never;
    }
    void define(Character character, const ReplicationDef& def);
    /// Ascending.
    [[nodiscard]] std::span<const Id> alwaysRelevant() const { return always_; }

    void beginStep(double now);
    /// It is sampled until each watch() of its id has had an unwatch(). May throw std::bad_alloc.
    void watch(Character character);
    void unwatch(Id id);
    /// Samples those that are watched and due, in tasks. They must be alive. May throw std::bad_alloc.
    void sample();

    // Of one that was watched in the last sample().
    [[nodiscard]] const SampledCharacter& operator[](Id id) const { return samples_[id]; }
    [[nodiscard]] std::span<const Property> propertiesOf(Id id) const { return gameplay_[id].properties; }
    /// The records of what has changed in those, if it has changes.
    [[nodiscard]] Bytes changesOf(Id id) const {
        return Bytes(shards_[id / kShardIds].changes)
            .subspan(gameplay_[id].firstChange, gameplay_[id].changeBytes);
    }

private:
    static constexpr Id kShardIds = 256;

    struct Schedule {
        ReplicationDef def;
        std::uint64_t visitedIn = 0;
        std::int64_t turn = 0;  ///< the update that it was last sampled for
        std::uint32_t generation = 0;
        std::uint32_t watchers = 0;
        bool isPlain = false;  ///< its properties are only attributes, which cells_ has too
    };
    struct Gameplay {
        Properties properties;
        std::uint32_t firstChange = 0, changeBytes = 0;  ///< this step's records, among its shard's
    };
    /// Consecutive ids, which one task samples.
    struct alignas(kCacheLine) Shard {
        Array<std::byte> changes;
        Properties gathered;
        std::uint64_t watched[kShardIds / 64] = {};
        bool lackedRoom = false;
    };

    StoredPose* newHistory();
    Schedule& renewed(Character character);
    [[nodiscard]] std::int64_t turnOf(Id id) const;
    void sampleShard(std::size_t index, Growth growth);
    /// Returns false if it lacks room, and can then be called again.
    bool sampleGameplay(Id id, Shard& shard, Growth growth);
    /// Returns whether they were the same already.
    bool copyCells(Id id);
    void sampleSlots(std::size_t begin, std::size_t end);
    void samplePose(Id id, const ConstLane& lane);

    const WorldState& world_;
    ReplicationDef usual_;
    std::size_t attributes_;
    // By id.
    Array<SampledCharacter> samples_;
    Array<Schedule> schedules_;
    Array<Gameplay> gameplay_;
    Array<std::array<float, 2>> cells_;  ///< the base and current value of each attribute
    Array<std::uint8_t> awaitsPose_;     ///< within sample()

    /// Histories are handed out from a few large blocks, which takes far fewer pages than a block each.
    Array<Array<StoredPose>> poseBlocks_;
    std::size_t histories_ = 0;
    Array<Shard> shards_;
    Array<Id> always_;
    bool isAlwaysStale_ = false;
    bool hasIrrelevant_;  ///< whether any has ever been
    std::uint64_t step_ = 1;
    double now_ = 0;
};

/// It differs whenever the character's traits do.
inline std::int32_t standingRowOf(const ConstLane& lane) {
    return lane.motion.type[lane.index] - (lane.has(simd::kCrouched) ? 1 : 0);
}

/// Appends the records that turn one list into the other.
template <class Out>
void writeChanges(Out& out, Id id, std::span<const Property> before, std::span<const Property> after,
                  Time now) {
    forEachChange(before, after, [&](const Property* earlier, const Property* later) {
        PropertyChange change = {id, later == nullptr, later != nullptr ? *later : *earlier};
        Time& expiry = change.property.expiry;
        expiry = expiry == gameplay::kForever ? -1 : std::clamp<Time>(expiry - now, 0, kMaxCounter / 4);
        writeRecord<ToClient>(out, change);
    });
}

}  // namespace throng::detail::net
