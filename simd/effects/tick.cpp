// A character to a lane. Each round runs the earliest execution of everyone who is due, so no two lanes ever
// write one attribute, and a character's executions keep their order.
#include "simd/effects/kernels.hpp"
#include "simd/lanes/flags.hpp"
#include "simd/lanes/rows.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// How many characters one stage is ahead of the next.
constexpr int kLead = 48;

struct HeadLanes {
    Int first, count, capacity, deadline;
};
struct DueLanes {
    Int dues[4];
};
struct RowLanes {
    Float amount;
    Int period, action, ofTheNextRow;
};
struct CellLanes {
    Float base, current, low, high;
};

class ShardTicker {
public:
    explicit ShardTicker(const TickArgs& args) : args_(args) {}

    TickTotals tick() {
        int count = 0;
        for (int first = 0; first < args_.memberCount; first += kWidth) {
            prefetch(args_.nextWakes + first);
            count += compress(due_ + count, laneIndex() + first, load(args_.wakes + first) <= args_.until);
        }
        while (count > 0) {
            store(due_ + count, Int(due_[0]));
            int stillDue = 0;
            // Each stage fetches what the next will read, which runs a little behind it.
            for (int first = -4 * kLead; first < count; first += kWidth) {
                const auto isListed = [&](int lead) {
                    return static_cast<unsigned>(first + lead) < static_cast<unsigned>(count);
                };
                if (isListed(4 * kLead)) fetchHeads(first + 4 * kLead);
                if (isListed(3 * kLead)) fetchDues(first + 3 * kLead);
                if (isListed(2 * kLead)) findEarliest(first + 2 * kLead);
                if (isListed(kLead)) fetchCells(first + kLead);
                if (first >= 0) stillDue += execute(first, firstLanes(count - first), stillDue);
            }
            count = stillDue;
        }
        return totals_;
    }

private:
    THRONG_INLINE void fetchHeads(int first) const {
        for (int lane = 0; lane < kWidth; ++lane) prefetch(args_.heads + due_[first + lane]);
    }

    THRONG_INLINE void fetchDues(int first) const {
        for (int lane = 0; lane < kWidth; ++lane) {
            const ListHead& head = args_.heads[due_[first + lane]];
            prefetch(args_.dues + head.first);
            prefetch(args_.dues + head.first + head.count + kListOverread - 1);
            prefetch(args_.sharedRowOf + head.first);
        }
    }

    THRONG_INLINE void fetchCells(int first) {
        for (int i = first; i < first + kWidth; ++i) {
            const std::int32_t action = static_cast<const TimerRow*>(rows_[i])->action;
            cells_[i] = (action & kTimerIsPlain) != 0
                            ? args_.columns[action & kTimerAttributeBits] + args_.firstId + due_[i]
                            : &unusedCell_;
            prefetch(cells_[i]);
        }
    }

    THRONG_INLINE void findEarliest(int first) {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args_.heads + due_[first + lane];
        const auto heads = loadRows<HeadLanes>(rows);
        Int earliest = kNotSoon;
        Int second = kNotSoon;
        Int place = 0;
        for (int next = 0; any(heads.count > next); next += 4) {
            const Spilled slots(heads.first + min(heads.count, Int(next)));
            for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args_.dues + slots[lane];
            const auto four = loadRows<DueLanes>(rows);
            THRONG_UNROLLED
            for (int i = 0; i < 4; ++i) {
                const Int due = select(heads.count > next + i, four.dues[i], Int(kNotSoon));
                place = select(due < earliest, Int(next + i), place);
                second = min(second, max(due, earliest));
                earliest = min(earliest, due);
            }
        }
        store(slots_ + first, heads.first + place);
        store(earliest_ + first, select(earliest <= heads.deadline, earliest, Int(kNotSoon)));
        store(otherwise_ + first, min(second, heads.deadline));
        for (int i = first; i < first + kWidth; ++i) {
            const std::uint8_t shared = args_.sharedRowOf[slots_[i]];
            rows_[i] = shared == kOwnRow ? args_.rows + slots_[i] : args_.sharedRows + shared;
            prefetch(rows_[i]);
        }
    }

    /// Lists those who are still due at due_[kept], and returns their count.
    THRONG_INLINE int execute(int first, Mask active, int kept) {
        const auto row = loadRows<RowLanes>(rows_ + first);
        const Int members = load(due_ + first);
        const Int time = load(earliest_ + first);
        Mask runs = active & (time <= args_.until) & hasFlag(row.action, kTimerIsPlain);
        if (totals_.noted > kShardSize - kWidth) runs &= ~hasFlag(row.action, kTimerIsNoted);

        Int wake = kNotSoon;
        if (any(runs)) {
            const auto cell = loadRows<CellLanes>(cells_ + first);
            const Float result = min(max(modified(cell.base, row), cell.low), cell.high);
            // Emptying an attribute may raise an event.
            runs &= (cell.low <= cell.high) & ((result > cell.low) | (cell.base <= cell.low));
            const Int next = time + row.period;
            wake = min(next, load(otherwise_ + first));
            commit(first, runs, result, next, wake);
            for (std::uint32_t noted = bits(runs & hasFlag(row.action, kTimerIsNoted)); noted != 0;) {
                const int i = first + popLane(noted);
                args_.noted[totals_.noted++] = {due_[i], slots_[i]};
            }
        }
        totals_.handedOver += compress(args_.handedOver + totals_.handedOver, members, active & ~runs);
        return compress(due_ + kept, members, runs & (wake <= args_.until));
    }

    THRONG_INLINE static Float modified(Float base, const RowLanes& row) {
        const Float sum = base + row.amount;
        if (none(hasAny(row.action, kTimerMultiplies | kTimerDivides | kTimerOverrides))) return sum;
        const Mask divides = hasFlag(row.action, kTimerDivides);
        return select(hasFlag(row.action, kTimerMultiplies), base * row.amount,
                      select(divides, base / select(divides, row.amount, 1.0F),
                             select(hasFlag(row.action, kTimerOverrides), row.amount, sum)));
    }

    THRONG_INLINE void commit(int first, Mask runs, Float result, Int next, Int wake) {
        const Spilled results(result);
        const Spilled nexts(next);
        const Spilled wakes(wake);
        std::int32_t* const allDues = args_.dues;
        std::int32_t* const allWakes = args_.wakes;
        for (std::uint32_t lanes = bits(runs); lanes != 0;) {
            const int lane = popLane(lanes);
            auto* const cell = static_cast<AttributeCell*>(cells_[first + lane]);
            cell->base = cell->current = results[lane];
            allDues[slots_[first + lane]] = nexts[lane];
            allWakes[due_[first + lane]] = wakes[lane];
        }
    }

    const TickArgs args_;
    TickTotals totals_;
    AttributeCell unusedCell_ = {};
    // One element for each character that is due.
    alignas(64) std::int32_t due_[kShardSize + kMaxWidth];  ///< its place in the shard
    std::int32_t slots_[kShardSize];                        ///< of its earliest execution
    std::int32_t earliest_[kShardSize];   ///< when that is, unless something else comes first
    std::int32_t otherwise_[kShardSize];  ///< when the next thing after it is
    const void* rows_[kShardSize];
    void* cells_[kShardSize];
};

TickTotals tickShard(const TickArgs& args) { return ShardTicker(args).tick(); }

}  // namespace

const EffectKernels effectKernels = {tickShard};

}  // namespace throng::simd::THRONG_ISA
