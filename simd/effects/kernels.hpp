// Periodic effects that change one attribute, run for a shard of characters at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>

#include "simd/target.hpp"

namespace throng::simd {

/// Characters with consecutive ids whose lists share storage, and a task.
inline constexpr int kShardSize = 512;
/// Times are whole units since the shard's epoch. This one is too far off to say, or never comes.
inline constexpr std::int32_t kNotSoon = std::numeric_limits<std::int32_t>::max();
/// The kernel reads this many elements past the end of a shard's `dues` and `rows`.
inline constexpr int kListOverread = 4;

/// Where a character's list is in its shard.
struct ListHead {
    std::int32_t first = 0, count = 0;
};

enum TimerAction : std::int32_t {
    kTimerAttributeBits = 0xFF,
    // With none of these three, it adds.
    kTimerMultiplies = 1 << 8,
    kTimerDivides = 1 << 9,
    kTimerOverrides = 1 << 10,
    kTimerIsPlain = 1 << 11,  ///< the row says all that its execution does
    kTimerIsNoted = 1 << 12,
    kTimerHasOwnAmount = 1 << 13,  ///< or else that of its shared row
};

struct TimerRow {
    std::int32_t period;
    std::int32_t action;
};

struct SharedRow {
    TimerRow row;
    float amount;
};

/// A shard has a small table of the rows that many of its effects have in common, which stays in the cache.
/// An effect names one of those, or with this number its own.
inline constexpr std::uint8_t kOwnRow = 255;

/// One attribute of one character.
struct AttributeCell {
    float base, current;
    /// Its clamp. The range is empty if a change has further consequences, which the kernel leaves alone.
    float low, high;
};

struct NotedExecution {
    std::int32_t member;  ///< the character's place in the shard
    std::int32_t slot;    ///< the effect's in the shard's storage
};

/// Memory that the next shard will need, which the kernel prefetches a little at a time.
struct Lookahead {
    const void* first;
    std::size_t bytes;
};

struct TickArgs {
    // By place in the shard.
    std::int32_t* wakes;            ///< when anything of the character's is next due
    const std::int32_t* deadlines;  ///< the kernel runs nothing later, since something else happens first
    const ListHead* heads;
    // By slot.
    std::int32_t* dues;  ///< of the next execution
    const TimerRow* rows;
    const float* amounts;
    const std::uint8_t* sharedRowOf;

    const SharedRow* sharedRows;  ///< kOwnRow of them, and one more to overread

    AttributeCell* const* columns;  ///< by attribute, and then by id
    std::int32_t firstId;
    std::int32_t memberCount;  ///< a multiple of kMaxWidth
    std::int32_t until;        ///< inclusive

    std::int32_t* handedOver;  ///< room for kShardSize + kMaxWidth
    NotedExecution* noted;
    std::int32_t notedRoom;

    Lookahead wakesAhead, deadlinesAhead, headsAhead, duesAhead, sharedRowOfAhead, amountsAhead;
};

struct TickTotals {
    int handedOver = 0, noted = 0;
};

struct EffectKernels {
    /// Runs each character's executions in order of time and then slot, and hands the character over at the
    /// first thing that is due and not plain.
    TickTotals (*tick)(const TickArgs& args);
};

THRONG_DECLARE_KERNELS(EffectKernels, effectKernels)

}  // namespace throng::simd
