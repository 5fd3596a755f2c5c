#include "core/abilities/rules/program.hpp"

namespace throng::detail::gameplay {

double evaluateCurve(std::span<const CurveKey> keys, Interpolation interpolation, double at) {
    if (at <= keys.front().key) return keys.front().value;
    if (!(at < keys.back().key)) return at >= keys.back().key ? keys.back().value : at;  // NaN stays NaN
    const auto keyOf = [](const CurveKey& key) -> double { return key.key; };
    const auto next = static_cast<std::size_t>(std::ranges::upper_bound(keys, at, {}, keyOf) - keys.begin());
    const double from = keys[next - 1].value;
    if (interpolation == Interpolation::Constant) return from;
    const double width = keyOf(keys[next]) - keys[next - 1].key;
    const double t = (at - keys[next - 1].key) / width;
    const double rise = keys[next].value - from;
    if (interpolation == Interpolation::Linear) return from + t * rise;

    const auto slopeAt = [&](std::size_t i) {
        if (i == 0 || i + 1 == keys.size()) return 0.0;
        return (double{keys[i + 1].value} - keys[i - 1].value) / (keyOf(keys[i + 1]) - keys[i - 1].key);
    };
    return from + t * t * (3 - 2 * t) * rise +
           width * t * (1 - t) * ((1 - t) * slopeAt(next - 1) - t * slopeAt(next));
}

}  // namespace throng::detail::gameplay
