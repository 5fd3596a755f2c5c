// A character to a lane. Each round runs the earliest execution of everyone who is due, so no two lanes ever
// write one attribute, and a character's executions keep their order.
#include "simd/effects/kernels.hpp"
#include "simd/lanes/flags.hpp"
#include "simd/lanes/rows.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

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
        for (int first = 0; first < args_.memberCount; first += kWidth)
            count += compress(due_ + count, laneIndex() + first, load(args_.wakes + first) <= args_.until);
        while (count > 0) {
            store(due_ + count, Int(due_[0]));
            // Two passes, so that each row is on its way long before it is read.
            for (int first = 0; first < count; first += kWidth) findEarliest(first);
            int stillDue = 0;
            for (int first = 0; first < count; first += kWidth)
                stillDue += execute(first, firstLanes(count - first), stillDue);
            count = stillDue;
        }
        return totals_;
    }

private:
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
        for (int lane = 0; lane < kWidth; ++lane) prefetch(args_.rows + slots_[first + lane]);
    }

    /// Lists those who are still due at due_[kept], and returns their count.
    THRONG_INLINE int execute(int first, Mask active, int kept) {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = args_.rows + slots_[first + lane];
        const auto row = loadRows<RowLanes>(rows);
        const Int members = load(due_ + first);
        const Int time = load(earliest_ + first);
        Mask runs = active & (time <= args_.until) & hasFlag(row.action, kTimerIsPlain);
        if (totals_.noted > kShardSize - kWidth) runs &= ~hasFlag(row.action, kTimerIsNoted);

        Int wake = kNotSoon;
        if (any(runs)) {
            const Spilled attributes(row.action & kTimerAttributeBits);
            AttributeCell* cells[kWidth];
            for (int lane = 0; lane < kWidth; ++lane)
                rows[lane] = cells[lane] =
                    args_.columns[attributes[lane]] + args_.firstId + due_[first + lane];
            const auto cell = loadRows<CellLanes>(rows);
            const Float result = min(max(modified(cell.base, row), cell.low), cell.high);
            // Emptying an attribute may raise an event.
            runs &= (cell.low <= cell.high) & ((result > cell.low) | (cell.base <= cell.low));
            const Int next = time + row.period;
            wake = min(next, load(otherwise_ + first));
            commit(first, runs, cells, result, next, wake);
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

    THRONG_INLINE void commit(int first, Mask runs, AttributeCell* const* cells, Float result, Int next,
                              Int wake) {
        const Spilled results(result);
        const Spilled nexts(next);
        const Spilled wakes(wake);
        std::int32_t* const allDues = args_.dues;
        std::int32_t* const allWakes = args_.wakes;
        totals_.executions += countBits(bits(runs));
        for (std::uint32_t lanes = bits(runs); lanes != 0;) {
            const int lane = popLane(lanes);
            cells[lane]->base = cells[lane]->current = results[lane];
            allDues[slots_[first + lane]] = nexts[lane];
            allWakes[due_[first + lane]] = wakes[lane];
        }
    }

    const TickArgs args_;
    TickTotals totals_;
    // One element for each character that is due.
    alignas(64) std::int32_t due_[kShardSize + kMaxWidth];  ///< its place in the shard
    std::int32_t slots_[kShardSize];                        ///< of its earliest execution
    std::int32_t earliest_[kShardSize];   ///< when that is, unless something else comes first
    std::int32_t otherwise_[kShardSize];  ///< when the next thing after it is
};

TickTotals tickShard(const TickArgs& args) { return ShardTicker(args).tick(); }

}  // namespace

const EffectKernels effectKernels = {tickShard};

}  // namespace throng::simd::THRONG_ISA
