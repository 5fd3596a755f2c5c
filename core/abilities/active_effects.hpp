// The lasting effects of every character, and their timers.
#pragma once

#include "core/abilities/clock.hpp"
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

struct Timer {
    Time time = kForever;
    Id slot = 0;
    bool expires = false;  ///< otherwise it executes
};

/// A modifier's magnitude for a stack of this many.
float stacked(const EffectRule& rule, ModifierOp op, float magnitude, int stacks);
/// Whether dividing by it does nothing.
inline bool isAboutZero(double divisor) { return std::abs(divisor) <= 1e-8; }
inline Time periodOf(const Rulebook& book, const EffectRule& rule, float level) {
    return toTime(std::min(book.scaled(rule.period, level), kLongestTimer));
}

/// A slot is an effect's place among its character's, which are in the order of their application.
class ActiveEffects {
public:
    ActiveEffects(Allocator& allocator, const Rulebook& book)
        : book_(book),
          lists_(allocator),
          details_(allocator),
          sharedRows_(allocator),
          wakes_(allocator),
          epochs_(allocator) {}

    [[nodiscard]] std::span<ActiveRecord> of(Id id) { return lists_.of(id); }
    [[nodiscard]] std::span<const ActiveRecord> of(Id id) const { return lists_.of(id); }
    THRONG_FETCHER void prefetchHead(Id id) const { lists_.prefetchHead(id); }
    THRONG_FETCHER void prefetchList(Id id) const { lists_.prefetchList(id); }
    /// kNoId if it has ended.
    [[nodiscard]] Id slotOf(Id id, std::uint32_t serial) const;
    [[nodiscard]] std::size_t count() const;
    [[nodiscard]] std::size_t memoryBytes() const;

    // These three may throw std::bad_alloc, and then change nothing.

    void expect(Id id) { lists_.expect(id); }
    /// As one inhibited stack with no timers. Returns its slot.
    Id add(Id id, const Spec& spec, std::uint32_t serial, Time now);
    /// Keeps its timers, but that the next execution is at most one of its new periods away.
    void replace(Id id, Id slot, const Spec& spec, Time now);
    /// Only the spec's captures and magnitudes have changed.
    void update(Id id, Id slot, const Spec& spec);
    void erase(Id id, Id slot);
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
    [[nodiscard]] bool followsAnother(Id id) const { return lists_.heads()[id].deadline < 0; }

    [[nodiscard]] std::size_t shardCount() const { return epochs_.size(); }
    /// Moves the shard's epoch up if need be, and fills in its part of the arguments.
    void aim(std::size_t shard, Time now, Time until, simd::TickArgs& args);

private:
    template <class>
    friend struct detail::Saved;

    struct Header;
    [[nodiscard]] Header headerOf(Id id, const ActiveRecord& record) const;
    [[nodiscard]] std::int32_t sinceEpoch(Id id, Time time) const {
        const Time epoch = epochs_[id / kShardSize];
        return static_cast<std::int32_t>(std::min(time, epoch + simd::kNotSoon) - epoch);
    }
    [[nodiscard]] std::int32_t nearPeriodOf(const Spec& spec) const;
    std::uint32_t store(Id id, const Spec& spec);
    void eraseDetails(Id id, const ActiveRecord& record);
    std::uint8_t share(Id id, const simd::TimerRow& row);
    void armFor(Id id, Id firstSlot);

    const Rulebook& book_;
    /// A row's period is 0 unless it is short enough for the kernel; a longer one's timer is in its details.
    Lists<ActiveRecord, simd::TimerRow, std::int32_t, std::uint8_t> lists_;
    /// Words: a Header, and with code the magnitudes and captures, and then the callers' values and the tags.
    Lists<std::uint32_t> details_;
    Array<simd::TimerRow> sharedRows_;  ///< a hash table for each shard, in which the first row to come stays
    Array<std::int32_t> wakes_;         ///< by id
    Array<Time> epochs_;                ///< by shard
};

}  // namespace throng::detail::gameplay
