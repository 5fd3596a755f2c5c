#pragma once

#include <array>
#include <span>

#include "core/base/memory.hpp"
#include "simd/animation/clip_data.hpp"
#include "throng/clip.hpp"

namespace throng::detail {

/// Refuses too many values, NaN and those beyond the limit.
Status checkCurve(std::string_view what, std::span<const float> values, float limit);

/// The one table that holds every curve. Adding may throw std::bad_alloc, and leaves the others as they were.
class Curves {
public:
    explicit Curves(Allocator& allocator) : values_(allocator) { easings_.fill(simd::kNoCurve); }

    /// No values give no curve.
    simd::Curve add(Strided<const float> values);
    /// Linear gives no curve.
    simd::Curve add(Easing easing);

    [[nodiscard]] const float* data() const { return values_.data(); }

private:
    Array<float> values_;
    std::array<simd::Curve, static_cast<int>(Easing::ExponentialInOut) + 1> easings_;
};

}  // namespace throng::detail
