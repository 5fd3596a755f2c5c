// Reading and writing a block's columns, a vector of lanes or one character at a time.
#pragma once

#include "simd/lanes/flags.hpp"
#include "simd/lanes/rows.hpp"
#include "simd/lanes/vec.hpp"
#include "simd/movement/motion_data.hpp"
#include "simd/movement/type_data.hpp"

namespace throng::simd::THRONG_ISA {

THRONG_INLINE Float2 load(const Column2& column, int lane) {
    return {load(column.x + lane), load(column.y + lane)};
}
THRONG_INLINE Float3 load(const Column3& column, int lane) {
    return {load(column.x + lane), load(column.y + lane), load(column.z + lane)};
}
THRONG_INLINE void store(Column2& column, int lane, const Float2& value) {
    store(column.x + lane, value.x);
    store(column.y + lane, value.y);
}
THRONG_INLINE void store(Column3& column, int lane, const Float3& value) {
    store(column.x + lane, value.x);
    store(column.y + lane, value.y);
    store(column.z + lane, value.z);
}

THRONG_INLINE void storeWhere(Mask mask, Column3& column, int lane, const Float3& value) {
    store(column, lane, select(mask, value, load(column, lane)));
}

THRONG_INLINE Vec3 get(const Column3& column, int lane) {
    return {column.x[lane], column.y[lane], column.z[lane]};
}
THRONG_INLINE void set(Column3& column, int lane, Vec3 value) {
    column.x[lane] = value.x;
    column.y[lane] = value.y;
    column.z[lane] = value.z;
}

/// Fetches these columns of a later block, which need not exist. The processor does not foresee a pass that
/// takes only some lines of each.
template <int kBlocksAhead = 3, class Block, class... Columns>
THRONG_INLINE void prefetchAhead(const Block& /*block*/, const Columns&... columns) {
    const auto fetch = [](const auto& column) THRONG_INLINE_LAMBDA {
        constexpr std::size_t kBytes = sizeof column;
        THRONG_UNROLLED
        for (std::size_t line = 0; line < kBytes; line += sizeof(float) * kBlockSize)
            prefetch(&column, kBlocksAhead * sizeof(Block) + line);
    };
    (fetch(columns), ...);
}

/// The start of each lane's row in a table of types. Neighbours mostly share a type, or have types that
/// differ only elsewhere, so the rows are seldom read again.
template <class Lanes, class Row, std::size_t kOffset = 0>
class TypeLanes {
public:
    explicit TypeLanes(const Row* types) : types_(types) {}

    THRONG_INLINE const Lanes& of(const std::int32_t* typeIndices) {
        const Int wanted = load(typeIndices);
        if (!all((wanted == loaded_) | ((bitOf(wanted) & alike_) != 0))) reload(typeIndices);
        return lanes_;
    }

protected:
    Lanes lanes_ = {};
    bool isNew_ = true;  ///< for a derived class to clear

private:
    static constexpr int kMostAlike = 30;

    THRONG_INLINE static Int bitOf(Int type) {
        return truncateInRange(asFloat((min(type, Int(kMostAlike)) + 127) << 23));
    }

    THRONG_NOINLINE void reload(const std::int32_t* typeIndices) {
        loaded_ = load(typeIndices);
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = types_ + typeIndices[lane];
        lanes_ = loadRows<Lanes>(rows, kOffset);
        isNew_ = true;
        alike_ = 0;
        if constexpr (kWidth > 1) {
            const auto* const words = reinterpret_cast<const float*>(&lanes_);
            for (const float* word = words; word < words + sizeof(Lanes) / sizeof(float); word += kWidth) {
                if (!all(asInt(load(word)) == asInt(Float(*word)))) return;
            }
            for (int lane = 0; lane < kWidth; ++lane)
                alike_ |= typeIndices[lane] < kMostAlike ? 1 << typeIndices[lane] : 0;
        }
    }

    Int loaded_ = -1;
    std::int32_t alike_ = 0;  ///< a bit for each type whose row is in every lane
    const Row* types_;
};

/// One word of each lane's row.
template <class Row, class Word>
THRONG_INLINE auto wordOf(const Row* types, const std::int32_t* typeIndices, Word Row::* member) {
    Word words[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) words[lane] = types[typeIndices[lane]].*member;
    return load(words);
}

THRONG_INLINE void scaleSpeeds(Tuning<Float>& scaled, const Tuning<Float>& tuning, Float scale) {
    scaled.maxSpeed = tuning.maxSpeed * scale;
    scaled.minAnalogSpeed = tuning.minAnalogSpeed * scale;
}
THRONG_INLINE void scaleSpeeds(Tuning3d<Float>& scaled, const Tuning3d<Float>& tuning3d, Float scale) {
    scaled.flySpeed = tuning3d.flySpeed * scale;
    scaled.swimSpeed = tuning3d.swimSpeed * scale;
    scaled.floatSpeed = tuning3d.floatSpeed * scale;
    scaled.customSpeed = tuning3d.customSpeed * scale;
}

/// For tunings with top speeds, which each character may scale.
template <class Lanes, std::size_t kOffset = 0>
class PacedLanes : public TypeLanes<Lanes, MotionType, kOffset> {
public:
    using TypeLanes<Lanes, MotionType, kOffset>::TypeLanes;

    THRONG_INLINE const Lanes& paced(const MotionBlock& block, int lane) {
        const Lanes& ofType = this->of(block.type + lane);
        const Float change = load(block.speedChange + lane);
        if (all(change == 0.0F)) return ofType;
        if (this->isNew_) paced_ = ofType;
        this->isNew_ = false;
        scaleSpeeds(paced_, ofType, 1.0F + change);
        return paced_;
    }

private:
    Lanes paced_;
};

using LaneTunings = PacedLanes<Tuning<Float>>;
using LaneJumpTunings = TypeLanes<JumpTuning<Float>, MotionType, offsetof(MotionType, jump)>;
using LaneTunings3d = PacedLanes<Tuning3d<Float>, offsetof(MotionType, tuning3d)>;
using LaneTurnTunings = TypeLanes<TurnTuning<Float>, MotionType, offsetof(MotionType, turn)>;

}  // namespace throng::simd::THRONG_ISA
