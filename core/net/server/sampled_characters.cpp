#include "core/net/server/sampled_characters.hpp"

#include <functional>
#include <numeric>

#include "core/base/prefetch.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {

SampledCharacters::SampledCharacters(const WorldState& world, const ReplicationDef& usual)
    : world_(world),
      usual_(usual),
      attributes_(world.abilityState().columns.size()),
      samples_(world.context.allocator),
      schedules_(world.context.allocator),
      gameplay_(world.context.allocator),
      cells_(world.context.allocator),
      awaitsPose_(world.context.allocator),
      poseBlocks_(world.context.allocator),
      shards_(world.context.allocator),
      always_(world.context.allocator),
      hasIrrelevant_(usual.relevance == Relevance::Never) {}

void SampledCharacters::cover() {
    Allocator& allocator = world_.context.allocator;
    const std::size_t count = world_.characters.handles().indexLimit();
    const auto grow = [](auto& array, std::size_t size, const auto& filler) {
        reserveFor(array, size);
        if (array.size() < size) array.resize(size, filler);
    };
    grow(samples_, count, SampledCharacter());
    grow(schedules_, count, Schedule());
    grow(gameplay_, count, Gameplay{Properties(allocator)});
    grow(cells_, count * attributes_, std::array<float, 2>{});
    grow(awaitsPose_, count, std::uint8_t{0});
    grow(shards_, (count + kShardIds - 1) / kShardIds,
         Shard{Array<std::byte>(allocator), Properties(allocator)});
}

SampledCharacters::Schedule& SampledCharacters::renewed(Character character) {
    Schedule& schedule = schedules_[character.index];
    if (std::exchange(schedule.generation, character.generation) != character.generation) {
        schedule.visitedIn = 0;
        schedule.def = usual_;
    }
    return schedule;
}

void SampledCharacters::define(Character character, const ReplicationDef& def) {
    renewed(character).def = def;
    isAlwaysStale_ |= def.relevance == Relevance::Always;
    hasIrrelevant_ |= def.relevance == Relevance::Never;
}

void SampledCharacters::beginStep(double now) {
    ++step_;
    now_ = now;
    cover();
    const HandleTable<Character>& live = world_.characters.handles();
    const auto isAlways = [&](Id id) {
        return id < live.indexLimit() && live.at(id) && defOf(live.at(id)).relevance == Relevance::Always;
    };
    if (std::exchange(isAlwaysStale_, false) || usual_.relevance == Relevance::Always) {
        always_.resize(live.indexLimit());
        std::iota(always_.begin(), always_.end(), 0U);
    }
    std::erase_if(always_, std::not_fn(isAlways));
}

StoredPose* SampledCharacters::newHistory() {
    constexpr std::size_t kGroup = SampledCharacter::kInterleaved * kPoseHistory, kMostDoublings = 6;
    const std::size_t place = histories_ % SampledCharacter::kInterleaved;
    if (place == 0) {
        if (poseBlocks_.empty() || poseBlocks_.back().size() + kGroup > poseBlocks_.back().capacity()) {
            Array<StoredPose> block(world_.context.allocator);
            block.reserve(kGroup << std::min(poseBlocks_.size(), kMostDoublings));
            poseBlocks_.push_back(std::move(block));
        }
        poseBlocks_.back().resize(poseBlocks_.back().size() + kGroup);
    }
    ++histories_;
    return &poseBlocks_.back()[poseBlocks_.back().size() - kGroup + place];
}

void SampledCharacters::watch(Character character) {
    const Id id = character.index;
    if (samples_[id].poses == nullptr) samples_[id].poses = newHistory();
    ++renewed(character).watchers;
    shards_[id / kShardIds].watched[id % kShardIds / 64] |= std::uint64_t{1} << id % 64;
}

void SampledCharacters::unwatch(Id id) {
    if (--schedules_[id].watchers == 0)
        shards_[id / kShardIds].watched[id % kShardIds / 64] &= ~(std::uint64_t{1} << id % 64);
}

/// Gameplay state is stored by id and motion by slot, so each is read in its own order.
void SampledCharacters::sample() {
    constexpr std::size_t kMostTasks = 128, kLeastSlots = 256;
    const Context& context = world_.context;
    context.forEachRange(shards_.size(), shards_.size() / kMostTasks + 1,
                         [&](std::size_t begin, std::size_t end) {
                             for (std::size_t shard = begin; shard < end; ++shard) {
                                 shards_[shard].changes.clear();
                                 sampleShard(shard, Growth::Forbidden);
                             }
                         });
    for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
        if (shards_[shard].lackedRoom) sampleShard(shard, Growth::Allowed);
    }
    const std::size_t awake = world_.characters.awake.size();
    context.forEachRange(awake, (awake / (kLeastSlots * kMostTasks) + 1) * kLeastSlots,
                         [&](std::size_t begin, std::size_t end) { sampleSlots(begin, end); });
}

std::int64_t SampledCharacters::turnOf(Id id) const {
    // The golden ratio spreads the characters' turns evenly over the steps.
    const double phase = ((id * 0x9E3779B9U >> 24) + 0.5) / 256;
    return static_cast<std::int64_t>(now_ * schedules_[id].def.updateRate + phase);
}

void SampledCharacters::sampleShard(std::size_t index, Growth growth) {
    Shard& shard = shards_[index];
    const std::size_t firstId = index * kShardIds;
    if (growth == Growth::Forbidden)
        std::fill_n(&awaitsPose_[firstId], std::min<std::size_t>(kShardIds, awaitsPose_.size() - firstId), 0);
    Id due[kShardIds];
    std::size_t count = 0;
    for (std::size_t word = 0; word < kShardIds / 64; ++word) {
        for (std::uint64_t bits = shard.watched[word]; bits != 0; bits &= bits - 1) {
            const auto id = static_cast<Id>(firstId + 64 * word + std::countr_zero(bits));
            Schedule& schedule = schedules_[id];
            if (schedule.visitedIn == step_) continue;
            // About half are due, so nothing branches on that.
            const unsigned isCurrent =
                unsigned{schedule.visitedIn + 1 == step_} & unsigned{schedule.turn == turnOf(id)};
            samples_[id].hasChanges = false;
            schedule.visitedIn += isCurrent;
            due[count] = id;
            count += 1 - isCurrent;
        }
    }
    shard.lackedRoom = false;
    for (const Id id : std::span(due, count)) {
        if (!sampleGameplay(id, shard, growth)) {
            shard.lackedRoom = true;
            continue;
        }
        schedules_[id].visitedIn = step_;
        schedules_[id].turn = turnOf(id);
        if (world_.characters.isAsleep(id)) {
            samplePose(id, world_.characters.lane(id));
        } else {
            awaitsPose_[id] = 1;
        }
    }
}

bool SampledCharacters::copyCells(Id id) {
    bool wereSame = true;
    for (Id attribute = 0; attribute < attributes_; ++attribute) {
        const gameplay::Cell& cell = world_.abilityState().cell(id, attribute);
        const std::array<float, 2> values = {cell.base, cell.current};
        // As bits, since a missing attribute is NaN.
        wereSame &=
            std::bit_cast<std::uint64_t>(std::exchange(cells_[id * attributes_ + attribute], values)) ==
            std::bit_cast<std::uint64_t>(values);
    }
    return wereSame;
}

bool SampledCharacters::sampleGameplay(Id id, Shard& shard, Growth growth) {
    Schedule& schedule = schedules_[id];
    const std::size_t most = mostObservedProperties(world_, id);
    const bool isPlain = most == attributes_ && world_.abilityState().columns.size() == attributes_;
    if (isPlain && copyCells(id) && schedule.isPlain) return true;
    schedule.isPlain = false;

    Gameplay& last = gameplay_[id];
    if (!findRoom(shard.gathered, most, growth)) return false;
    gatherProperties(world_, id, {.seesEffects = schedule.def.effects == EffectReplication::Full},
                     shard.gathered);
    if (shard.gathered != last.properties) {
        if (!findRoom(last.properties, shard.gathered.size(), growth)) return false;
        // Without a watcher in the last step, there is nobody to tell of a change.
        if (schedule.visitedIn + 1 == step_) {
            const Time now = world_.abilityState().now;
            ByteCount needed;
            writeChanges(needed, id, last.properties, shard.gathered, now);
            if (!findRoom(shard.changes, shard.changes.size() + needed.bytes, growth)) return false;
            samples_[id].hasChanges = true;
            last.firstChange = static_cast<std::uint32_t>(shard.changes.size());
            last.changeBytes = static_cast<std::uint32_t>(needed.bytes);
            writeChanges(shard.changes, id, last.properties, shard.gathered, now);
        }
        last.properties.assign(shard.gathered.begin(), shard.gathered.end());
    }
    schedule.isPlain = isPlain;
    return true;
}

void SampledCharacters::sampleSlots(std::size_t begin, std::size_t end) {
    const CharacterBlocks& awake = world_.characters.awake;
    for (std::size_t slot = begin; slot < end;) {
        std::array<std::uint32_t, 256> due;
        std::size_t count = 0;
        for (; slot < end && count < due.size(); ++slot) {
            due[count] = static_cast<std::uint32_t>(slot);
            count += awaitsPose_[awake.ids[slot]];
        }
        constexpr std::size_t kAhead = 8;
        for (std::size_t next = 0; next < count + kAhead; ++next) {
            if (next < count) {
                const SampledCharacter& later = samples_[awake.ids[due[next]]];
                prefetchAll(later.pose(later.version), later.pose(later.version + 1));
            }
            if (next >= kAhead) samplePose(awake.ids[due[next - kAhead]], awake[due[next - kAhead]]);
        }
    }
}

void SampledCharacters::samplePose(Id id, const ConstLane& lane) {
    SampledCharacter& sampled = samples_[id];
    sampled.row = standingRowOf(lane);
    if (const Pose pose = poseOf(world_, id, lane); pose != sampled.pose(sampled.version))
        sampled.pose(++sampled.version) = pose;
}

}  // namespace throng::detail::net
