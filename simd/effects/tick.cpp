// A character to a lane. Each round runs the earliest execution of everyone who is due, so no two lanes ever
// write one attribute, and a character's executions keep their order.
#include "simd/effects/kernels.hpp"
#include "simd/lanes/flags.hpp"
#include "simd/lanes/rows.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// How many characters one stage is ahead of the next.
constexpr int kLead = 48;

struct DueLanes {
    Int dues[4];
};
struct RowLanes {
    Int period, action;
    Float sharedAmount, unused;
};
struct CellLanes {
    Float base, current, low, high;
};

/// Prefetches an array from start to end in so many parts.
class Streamer {
public:
    Streamer() = default;
    THRONG_INLINE Streamer(const Lookahead& ahead, std::size_t parts)
        : next_(static_cast<const char*>(ahead.first)),
          left_((ahead.bytes + 63) / 64),
          share_(left_ / parts + 1) {}

    THRONG_INLINE void advance() {
        for (std::size_t line = 0; line < share_ && left_ > 0; ++line, --left_, next_ += 64) prefetch(next_);
    }

private:
    const char* next_ = nullptr;
    std::size_t left_ = 0, share_ = 0;  ///< cache lines
};

class ShardTicker {
public:
    explicit ShardTicker(const TickArgs& args) : args_(args) {}

    TickTotals tick() {
        int count = 0;
        for (int first = 0; first < args_.memberCount; first += kWidth) {
            count += compress(due_ + count, laneIndex() + first, load(args_.wakes + first) <= args_.until);
        }
        planStreams(count);
        if (count > 0) count = runRound<kLead>(count);
        while (count > 0) count = runRound<0>(count);  // what they need is in the cache
        return totals_;
    }

private:
    /// Returns how many are still due. Each stage fetches what the next will read, which runs kApart behind
    /// it.
    template <int kApart>
    THRONG_INLINE int runRound(int count) {
        store(due_ + count, Int(due_[0]));
        int stillDue = 0;
        for (int first = -4 * kApart; first < count; first += kWidth) {
            const auto isListed = [&](int lead) {
                return static_cast<unsigned>(first + lead) < static_cast<unsigned>(count);
            };
            if constexpr (kApart > 0) {
                for (Streamer& streamer : streamers_) streamer.advance();
                if (!isStreamed_ && isListed(4 * kApart)) fetchHeads(first + 4 * kApart);
            }
            if (isListed(3 * kApart)) fetchDues(first + 3 * kApart);
            if (isListed(2 * kApart)) findEarliest(first + 2 * kApart);
            if (isListed(kApart)) fetchCells(first + kApart);
            if (first >= 0) stillDue += execute(first, firstLanes(count - first), stillDue);
        }
        return stillDue;
    }

    /// Memory that is read in order comes several times as fast. So if the next shard has as many due as this
    /// one, it may be cheaper to fetch all of it than only what they need.
    THRONG_INLINE void planStreams(int count) {
        constexpr std::size_t kBytesWorthOneDue = 512;
        const std::size_t parts = (count + 4 * kLead) / kWidth;
        streamers_[0] = {args_.wakesAhead, parts};
        if (args_.duesAhead.bytes + args_.headsAhead.bytes > count * kBytesWorthOneDue) return;
        isStreamed_ = args_.duesAhead.bytes > 0;
        streamers_[1] = {args_.deadlinesAhead, parts};
        streamers_[2] = {args_.headsAhead, parts};
        streamers_[3] = {args_.duesAhead, parts};
        streamers_[4] = {args_.sharedRowOfAhead, parts};
        if (!isStreamed_) return;
        const ListHead head = args_.heads[due_[0]];  // it stands for the rest
        if (head.count > 0 &&
            (args_.sharedRows[args_.sharedRowOf[head.first]].row.action & kTimerHasOwnAmount) != 0)
            streamers_[5] = {args_.amountsAhead, parts};
    }

    THRONG_INLINE void fetchHeads(int first) const {
        for (int i = first; i < first + kWidth; ++i) {
            prefetch(args_.heads + due_[i]);
            prefetch(args_.deadlines + due_[i]);
        }
    }

    THRONG_INLINE void fetchDues(int first) {
        for (int i = first; i < first + kWidth; ++i) {
            const ListHead head = args_.heads[due_[i]];
            slots_[i] = head.first;
            earliest_[i] = head.count;
            otherwise_[i] = args_.deadlines[due_[i]];
            if (isStreamed_) continue;
            prefetch(args_.dues + head.first);
            prefetch(args_.dues + head.first + head.count + kListOverread - 1);
            prefetch(args_.sharedRowOf + head.first);
        }
    }

    THRONG_INLINE void fetchCells(int first) {
        for (int i = first; i < first + kWidth; ++i) {
            const std::int32_t action = static_cast<const TimerRow*>(rows_[i])->action;
            amounts_[i] = (action & kTimerHasOwnAmount) != 0 ? args_.amounts[slots_[i]] : 0;
            cells_[i] = (action & kTimerIsPlain) != 0
                            ? args_.columns[action & kTimerAttributeBits] + args_.firstId + due_[i]
                            : &unusedCell_;
            prefetch(cells_[i]);
        }
    }

    THRONG_INLINE void findEarliest(int first) {
        const void* rows[kWidth];
        const struct {
            Int first, count, deadline;
        } heads = {load(slots_ + first), load(earliest_ + first), load(otherwise_ + first)};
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
            rows_[i] = shared == kOwnRow ? args_.rows + slots_[i] : &args_.sharedRows[shared].row;
            if (isStreamed_) continue;
            prefetch(rows_[i]);
            if ((args_.sharedRows[shared].row.action & (kTimerIsPlain | kTimerHasOwnAmount)) != kTimerIsPlain)
                prefetch(args_.amounts + slots_[i]);
        }
    }

    /// Lists those who are still due at due_[kept], and returns their count.
    THRONG_INLINE int execute(int first, Mask active, int kept) {
        const auto row = loadRows<RowLanes>(rows_ + first);
        const Int members = load(due_ + first);
        const Int time = load(earliest_ + first);
        Mask runs = active & (time <= args_.until) & hasFlag(row.action, kTimerIsPlain);
        if (totals_.noted > args_.notedRoom - kWidth) runs &= ~hasFlag(row.action, kTimerIsNoted);

        Int wake = kNotSoon;
        if (any(runs)) {
            const auto cell = loadRows<CellLanes>(cells_ + first);
            const Float amount = select(hasFlag(row.action, kTimerHasOwnAmount), load(amounts_ + first),
                                        select(hasFlag(row.action, kTimerIsPlain), row.sharedAmount, 0.0F));
            const Float result = min(max(modified(cell.base, row.action, amount), cell.low), cell.high);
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

    THRONG_INLINE static Float modified(Float base, Int action, Float amount) {
        const Float sum = base + amount;
        if (none(hasAny(action, kTimerMultiplies | kTimerDivides | kTimerOverrides))) return sum;
        const Mask divides = hasFlag(action, kTimerDivides);
        return select(hasFlag(action, kTimerMultiplies), base * amount,
                      select(divides, base / select(divides, amount, 1.0F),
                             select(hasFlag(action, kTimerOverrides), amount, sum)));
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
    Streamer streamers_[6];
    bool isStreamed_ = false;  ///< most likely, by the shard before
    AttributeCell unusedCell_ = {};
    // One element for each character that is due.
    alignas(64) std::int32_t due_[kShardSize + kMaxWidth];  ///< its place in the shard
    std::int32_t slots_[kShardSize];                        ///< of its earliest execution
    std::int32_t earliest_[kShardSize];   ///< when that is, unless something else comes first
    std::int32_t otherwise_[kShardSize];  ///< when the next thing after it is
    float amounts_[kShardSize];
    const void* rows_[kShardSize];
    void* cells_[kShardSize];
};

TickTotals tickShard(const TickArgs& args) { return ShardTicker(args).tick(); }

}  // namespace

const EffectKernels effectKernels = {tickShard};

}  // namespace throng::simd::THRONG_ISA
