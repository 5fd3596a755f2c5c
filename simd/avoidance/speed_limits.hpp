// Limits on an agent's speed toward each thing near it.
#pragma once

#include "simd/avoidance/half_planes.hpp"

namespace throng::simd::THRONG_ISA {

template <int Capacity>
class SpeedLimits {
public:
    static constexpr int kCapacity = Capacity;

    struct Limit {
        Float2 normal;
        Float hard;  ///< met in every step
        Float soft;  ///< met as fast as the agent accelerates; no greater than the hard one
    };

    /// Lanes whose agent is too slow to break the limit are left free.
    THRONG_INLINE void add(Mask lanes, const Limit& limit, Float topSpeed) {
        lanes &= limit.soft < topSpeed;
        limits_[count_] = {select(lanes, limit.normal, Float2{0.0F, 0.0F}),
                           select(lanes, limit.hard, kInfinity), select(lanes, limit.soft, kInfinity)};
        leastHard = min(leastHard, limits_[count_].hard);
        count_ += any(lanes) ? 1 : 0;
    }

    [[nodiscard]] THRONG_INLINE const Limit* begin() const { return limits_; }
    [[nodiscard]] THRONG_INLINE const Limit* end() const { return limits_ + count_; }

    [[nodiscard]] THRONG_INLINE Mask forbid(const Float2& velocity) const {
        Float excess = 0.0F;
        for (const Limit& limit : *this) excess = max(excess, dot(limit.normal, velocity) - limit.hard);
        return excess > kSpeedTolerance;
    }

    Float leastHard = kInfinity;

private:
    Limit limits_[Capacity];
    int count_ = 0;
};

}  // namespace throng::simd::THRONG_ISA
