// The lasting effects of every character, and their timers.
#pragma once

#include "core/abilities/effect_index.hpp"
#include "core/abilities/lists.hpp"
#include "core/abilities/rules/rulebook.hpp"
#include "core/abilities/spec.hpp"

namespace throng::detail::gameplay {

/// Timers run this much time at once at most, so that 32 bits from a shard's epoch hold all that is near.
inline constexpr Time kLongestSlice = Time{1} << 28;
/// An execution that is due this soon after its effect's end still happens.
inline constexpr Time kExpiryTolerance = kSecond / 10000;

/// With its timer and the kernel's row, 49 bytes.
struct ActiveRecord {
    Time expiry;
    Character source;
    float level;
    std::uint32_t details : 31;  ///< one more than their place; 0 if its rule and level say everything
    std::uint32_t inhibited : 1;
    std::uint32_t serial;
    std::uint16_t effect, stacks;
};

/// Whether a stacking effect from this source would join it.
inline bool isStackOf(const Rulebook& book, const ActiveRecord& record, Id effect, Character source) {
    return record.effect == effect &&
           (book.effects[effect].stacking == Stacking::ByTarget || record.source == source);
}

/// A modifier's magnitude for a stack of this many.
float stacked(const EffectRule& rule, ModifierOp op, float magnitude, int stacks);
inline Time periodOf(const Rulebook& book, const EffectRule& rule, float level) {
    return toTime(std::min(book.scaled(rule.period, level), kLongestTimer));
}

/// A slot is an effect's place among its character's, which are in the order of their application.
class ActiveEffects {
public:
    ActiveEffects(TaskMemory& memory, const Rulebook& book) : memory_(memory), book_(book) {}
    ActiveEffects(const ActiveEffects&) = delete;
    ActiveEffects& operator=(const ActiveEffects&) = delete;
    ~ActiveEffects() = default;

    [[nodiscard]] std::span<ActiveRecord> of(Id id) { return lists_.of(id); }
    [[nodiscard]] std::span<const ActiveRecord> of(Id id) const { return lists_.of(id); }
    /// All of them, or none if it is known that none has the trait.
    [[nodiscard]] std::span<const ActiveRecord> toScan(Id id, EffectTrait trait) const {
        const EffectIndex* const index = indexOf(id);
        return index == nullptr || index->has(trait) ? of(id) : std::span<const ActiveRecord>();
    }
    /// Null unless the list is long. Like the list, it is for one thread at a time, but for slotOf().
    [[nodiscard]] EffectIndex* indexOf(Id id) const {
        if (lists_.size(id) < kLongList || id >= indexes_.size()) return nullptr;
        return indexes_[id] && indexes_[id]->isCurrent() ? indexes_[id].get() : nullptr;
    }
    THRONG_FETCHER void prefetchHead(Id id) const { lists_.prefetchHead(id); }
    THRONG_FETCHER void prefetchList(Id id) const { lists_.prefetchList(id, 128); }
    /// What changing the list needs besides.
    THRONG_FETCHER void prefetchTimers(Id id) const {
        lists_.prefetchList<kRows>(id);
        lists_.prefetchList<kDues>(id);
        lists_.prefetchList<kAmounts>(id);
        lists_.prefetchList<kSharedRowOf>(id);
        THRONG_PREFETCH(wakes_.data(), id * sizeof wakes_[0]);
        THRONG_PREFETCH(deadlines_.data(), id * sizeof deadlines_[0]);
    }
    /// Whether a task may give the character a few effects.
    [[nodiscard]] bool hasRoom(Id id) const {
        return lists_.size(id) < kLongList && lists_.hasRoom(id / kShardSize, kSpareEffects) &&
               details_.hasRoom(id / kShardSize, kSpareWords);
    }
    /// kNoId if it has ended.
    [[nodiscard]] Id slotOf(Id id, std::uint32_t serial) const;
    /// Of the stack that a stacking effect from this source would join; kNoId if there is none.
    [[nodiscard]] Id slotOfStack(Id id, Id effect, Character source) const;
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t memoryBytes() const;

    // These may throw std::bad_alloc, and then change nothing.

    void cover(std::size_t idLimit, Time now);
    void provide(std::size_t shard);
    void repay();
    void expect(Id id) { lists_.expect(id); }
    /// Indexes the list if it is long. From then on its records may be changed only by the calls here.
    void index(Id id);
    /// The same for every list, after they have been copied in.
    void indexIfRestored();
    /// As one inhibited stack with no timers. Returns its slot.
    Id add(Id id, const Spec& spec, std::uint32_t serial, Time now);
    /// Keeps its timers, but that the next execution is at most one of its new periods away.
    void replace(Id id, Id slot, const Spec& spec, Time now);

    /// Only the spec's captures and magnitudes have changed.
    void update(Id id, Id slot, const Spec& spec);
    void setInhibited(Id id, Id slot, bool isInhibited);
    void setStacks(Id id, Id slot, int stacks);
    void setExpiry(Id id, Id slot, Time time);
    void erase(Id id, Id slot);
    /// In place of erase(), for many from an indexed list: each stays, with no effect, until one sweep().
    void retire(Id id, Id slot);
    void sweep(Id id);
    void clear(Id id);

    void load(Id id, Id slot, Spec& spec) const;
    [[nodiscard]] float magnitude(Id id, const ActiveRecord& record, Id modifier) const;
    [[nodiscard]] std::span<const Id> tags(Id id, const ActiveRecord& record, Side side) const;

    [[nodiscard]] Time nextExecution(Id id, Id slot) const;
    void setNextExecution(Id id, Id slot, Time time);
    /// Tells the kernel what an execution does. Call it when the magnitude, stacks or inhibition change.
    void plan(Id id, Id slot);
    /// Call it when any timer has changed, or else armNewest() if an effect has only been added.
    void arm(Id id);
    void armNewest(Id id);
    /// Of those at one time, executions go first, and then slots in order.
    [[nodiscard]] Timer earliest(Id id) const;
    /// Whether another character's timers can change its attributes.
    [[nodiscard]] bool followsAnother(Id id) const { return deadlines_[id] == kFollowsAnother; }

    [[nodiscard]] std::size_t shardCount() const { return epochs_.size(); }
    /// Moves the shard's epoch up if need be, and fills in its part of the arguments. It may look ahead to
    /// the next shard only if no other task has that.
    void aim(std::size_t shard, Time now, Time until, bool looksAhead, simd::TickArgs& args);

    /// Copies it.
    static void visitState(const Archive<ActiveEffects>& archive);

private:
    static constexpr std::size_t kRows = 1, kDues = 2, kSharedRowOf = 3, kAmounts = 4;  ///< columns
    static constexpr std::size_t kLongList = 32;
    static constexpr std::int32_t kSpareEffects = 16, kSpareWords = 256;
    // Deadlines that are before any timer, so that the kernel hands the character over.
    static constexpr std::int32_t kIsIndexed = -1, kFollowsAnother = -2;

    struct Header;
    /// Calls change() between withdrawing the effect from any index and entering it again.
    template <class Change>
    void reenter(Id id, Id slot, const Change& change);
    void packDetails(Id id);
    void noteShorter(Id id, EffectIndex* index);
    [[nodiscard]] Header headerOf(Id id, const ActiveRecord& record) const;
    [[nodiscard]] std::int32_t sinceEpoch(Id id, Time time) const {
        const Time epoch = epochs_[id / kShardSize];
        return static_cast<std::int32_t>(std::min(time, epoch + simd::kNotSoon) - epoch);
    }
    [[nodiscard]] std::int32_t nearPeriodOf(const Spec& spec) const;
    std::uint32_t store(Id id, const Spec& spec);
    void eraseDetails(Id id, const ActiveRecord& record);
    std::uint8_t share(Id id, const simd::SharedRow& row);
    void armFor(Id id, Id firstSlot);

    TaskMemory& memory_;
    const Rulebook& book_;
    /// A row's period is 0 unless it is short enough for the kernel; a longer one's timer is in its details.
    Lists<ActiveRecord, simd::TimerRow, std::int32_t, std::uint8_t, float> lists_{memory_};
    /// Words: a Header, and with code the magnitudes and captures, and then the callers' values and the tags.
    /// An indexed list leaves gaps here until their room is needed.
    Lists<std::uint32_t> details_{memory_};
    /// A hash table for each shard, in which the first row to come stays.
    Array<simd::SharedRow> sharedRows_{memory_};
    Array<std::int32_t> wakes_{memory_}, deadlines_{memory_};  ///< by id
    Array<Time> epochs_{memory_};                              ///< by shard
    Array<Owned<EffectIndex>> indexes_{memory_};               ///< by id, up to the last that has had one
    bool isRestored_ = false;
    Array<std::uint32_t> packedDetails_{memory_};  ///< scratch
};

}  // namespace throng::detail::gameplay
