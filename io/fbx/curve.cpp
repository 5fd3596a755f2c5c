#include "io/fbx/curve.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace throng::io {
namespace {

// A key's flags.
constexpr std::uint32_t kConstantKey = 0x2, kLinearKey = 0x4, kCubicKey = 0x8;
constexpr std::uint32_t kTakesNextValue = 0x100;  ///< of a constant key
constexpr std::uint32_t kGivenTangents = 0x400, kClampedTangents = 0x1000, kTimeIndependent = 0x2000,
                        kNoOvershoot = 0x4000;
constexpr std::uint32_t kWeightedStart = 0x1000000;  ///< and the next bit for the end

constexpr double kEvenWeight = 1.0 / 3;

double bezierAt(double t, double a, double b, double c, double d) {
    const double u = 1 - t;
    return u * u * (u * a + 3 * t * b) + t * t * (3 * u * c + t * d);
}

}  // namespace

Result<FbxCurve> FbxCurve::of(Arrays arrays, double ticksPerSecond) {
    const std::size_t keys = arrays.ticks.size();
    if (arrays.values.size() != keys)
        return badFile("it has ", keys, " times and ", arrays.values.size(), " values");
    FbxCurve curve;
    curve.times = std::move(arrays.ticks);
    curve.values_ = std::move(arrays.values);
    for (std::size_t key = 0; key < keys; ++key) {
        curve.times[key] /= ticksPerSecond;
        if (!std::isfinite(curve.times[key]) || !std::isfinite(curve.values_[key]))
            return badFile("its key ", key, " is not finite");
        if (key > 0 && curve.times[key] < curve.times[key - 1])
            return badFile("its key ", key, " is earlier than key ", key - 1);
    }

    const std::size_t styles = arrays.flags.size();
    if (arrays.runs.size() != styles || arrays.data.size() != 4 * styles)
        return badFile("the arrays of its keys' attributes differ in length");
    for (std::size_t i = 0; i < styles; ++i) {
        const double* const data = &arrays.data[4 * i];
        const double run = arrays.runs[i];
        if (!(std::abs(arrays.flags[i]) < 0x1p32 && run >= 0 &&
              run <= static_cast<double>(keys - curve.styleOfKey_.size())))
            return badFile("the attributes of its keys do not fit its ", keys, " keys");
        const auto flags = static_cast<std::uint32_t>(static_cast<std::int64_t>(arrays.flags[i]));
        // The third number holds both weights, in 16 bits each.
        const std::uint32_t packed =
            std::abs(data[2]) < 1 ? std::bit_cast<std::uint32_t>(static_cast<float>(data[2])) : 0;
        const auto weight = [&](int end) {
            return (flags & kWeightedStart << end) != 0
                       ? std::min((packed >> 16 * end & 0xffff) / 9999.0, 1.0)
                       : kEvenWeight;
        };
        curve.styles_.push_back({flags, {data[0], data[1]}, {weight(0), weight(1)}});
        curve.styleOfKey_.insert(curve.styleOfKey_.end(), static_cast<std::size_t>(run),
                                 static_cast<std::uint32_t>(i));
    }
    curve.styles_.push_back({kLinearKey});  // for those with none
    curve.styleOfKey_.resize(keys, static_cast<std::uint32_t>(styles));
    return curve;
}

bool FbxCurve::varies() const {
    return std::ranges::any_of(values_, [&](double value) { return std::abs(value - values_[0]) > 1e-6; });
}

bool FbxCurve::jumpsAt(std::size_t key) const {
    return key > 0 && values_[key] != values_[key - 1] &&
           (times[key] == times[key - 1] || (styleOf(key - 1).flags & kConstantKey) != 0);
}

double FbxCurve::at(SampleTime moment) const {
    const auto after = moment.justBefore ? std::ranges::lower_bound(times, moment.time)
                                         : std::ranges::upper_bound(times, moment.time);
    if (after == times.begin()) return values_.front();
    if (after == times.end()) return values_.back();
    const auto key = static_cast<std::size_t>(after - times.begin() - 1);
    const std::uint32_t flags = styleOf(key).flags;
    if ((flags & kConstantKey) != 0)
        return values_[(flags & kTakesNextValue) != 0 && moment.time > times[key] ? key + 1 : key];
    const double share = (moment.time - times[key]) / (*after - times[key]);
    return (flags & kCubicKey) != 0 ? cubicAt(key, share)
                                    : values_[key] + (values_[key + 1] - values_[key]) * share;
}

double FbxCurve::chord(std::size_t from, std::size_t to) const {
    return times[to] > times[from] ? (values_[to] - values_[from]) / (times[to] - times[from]) : 0;
}

/// The file does not hold these, and the FBX SDK works them out from the keys on either side.
double FbxCurve::automaticSlope(std::size_t key, std::uint32_t flags) const {
    const std::size_t before = key > 0 ? key - 1 : key, after = std::min(key + 1, times.size() - 1);
    const double in = chord(before, key), out = chord(key, after), across = chord(before, after);
    if ((flags & kNoOvershoot) != 0 && in * out <= 0) return 0;
    if (before == key || after == key) return across;
    if ((flags & kClampedTangents) != 0 && in * out == 0) return 0;
    double slope = across;
    if ((flags & kTimeIndependent) == 0 && times[after] > times[before])
        slope =
            (across + in + (out - in) * (times[key] - times[before]) / (times[after] - times[before])) / 2;
    const double steepest = 3 * std::min(std::abs(in), std::abs(out));
    return (flags & kNoOvershoot) != 0 ? std::clamp(slope, -steepest, steepest) : slope;
}

double FbxCurve::cubicAt(std::size_t key, double share) const {
    const Style& style = styleOf(key);
    const double span = times[key + 1] - times[key];
    const auto rise = [&](std::size_t end) {
        const std::uint32_t flags = styleOf(key + end).flags;
        const bool isAutomatic = (flags & (kCubicKey | kGivenTangents)) == kCubicKey;
        return (isAutomatic ? automaticSlope(key + end, flags) : style.slopes[end]) * style.weights[end] *
               span;
    };
    double t = share;
    if (style.weights[0] != kEvenWeight || style.weights[1] != kEvenWeight) {
        t = 0;
        for (int halvings = 1; halvings <= 32; ++halvings) {
            const double next = t + std::ldexp(1, -halvings);
            if (bezierAt(next, 0, style.weights[0], 1 - style.weights[1], 1) <= share) t = next;
        }
    }
    return bezierAt(t, values_[key], values_[key] + rise(0), values_[key + 1] - rise(1), values_[key + 1]);
}

}  // namespace throng::io
