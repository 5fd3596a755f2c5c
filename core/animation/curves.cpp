#include "core/animation/curves.hpp"

#include <cmath>

#include "core/base/error.hpp"
#include "throng/angles.hpp"

namespace throng::detail {
namespace {

constexpr int kEasingIntervals = 1024;

/// 2 to a power that is a whole number of 1024ths, from square roots, which are the same everywhere.
double twoToThe(double power) {
    double root = 2;
    double result = std::ldexp(1.0, static_cast<int>(std::floor(power)));
    double fraction = power - std::floor(power);
    while (fraction > 0) {
        root = std::sqrt(root);
        fraction *= 2;
        if (fraction >= 1) result *= root;
        fraction -= std::floor(fraction);
    }
    return result;
}

double easeIn(Easing easing, double x) {
    if (easing >= Easing::ExponentialIn) return x == 0 ? 0 : twoToThe(10 * (x - 1));
    if (easing >= Easing::CircularIn) return 1 - std::sqrt(1 - x * x);
    double power = x;
    for (int more = static_cast<int>(Easing::QuadraticInOut); more <= static_cast<int>(easing); ++more)
        power *= x;
    return power;
}

double eased(Easing easing, double x) {
    switch (easing) {
        case Easing::Cubic:
            return x * x * (3 - 2 * x);
        case Easing::Sinusoidal:
            return (1 - cosDegrees(180 * x)) / 2;
        case Easing::CircularIn:
        case Easing::ExponentialIn:
            return easeIn(easing, x);
        case Easing::CircularOut:
        case Easing::ExponentialOut:
            return 1 - easeIn(easing, 1 - x);
        default:
            return x < 0.5 ? easeIn(easing, 2 * x) / 2 : 1 - easeIn(easing, 2 - 2 * x) / 2;
    }
}

}  // namespace

Status checkCurve(std::string_view what, std::span<const float> values, float limit) {
    constexpr std::size_t kMaxValues = 1 << 16;
    if (values.size() > kMaxValues)
        return invalid(what, " has ", values.size(), " values; the limit is ", kMaxValues);
    for (const float value : values) {
        if (!(std::abs(value) <= limit))
            return invalid(what, " holds ", value, "; its values must be finite and within ", limit);
    }
    return {};
}

simd::Curve Curves::add(Strided<const float> values) {
    if (values.empty()) return simd::kNoCurve;
    const std::size_t first = values_.size();
    if (first + values.size() >= std::size_t{1} << 30) throw std::bad_alloc();
    reserveFor(values_, first + values.size() + 1);
    for (std::size_t i = 0; i <= values.size(); ++i)
        values_.push_back(values[std::min(i, values.size() - 1)]);
    return {static_cast<std::int32_t>(first), static_cast<std::int32_t>(values.size() - 1)};
}

simd::Curve Curves::add(Easing easing) {
    simd::Curve& curve = easings_[static_cast<int>(easing)];
    if (easing == Easing::Linear || curve.intervals >= 0) return curve;
    std::array<float, kEasingIntervals + 1> values = {};
    for (int i = 0; i <= kEasingIntervals; ++i)
        values[i] = static_cast<float>(eased(easing, static_cast<double>(i) / kEasingIntervals));
    return curve = add(values);
}

}  // namespace throng::detail
