// Angles and trigonometry for values that reach the simulation. libm's last bit differs between platforms.
#pragma once

#include <cmath>
#include <numbers>

namespace throng::detail {

/// The same angle in (-180, 180].
template <class Real = float>
Real signedDegrees(double degrees) {
    const auto wrapped = static_cast<Real>(degrees + 360 * std::floor((180 - degrees) / 360));
    return wrapped <= -180 ? 180 : wrapped;
}

/// Good to about 1e-15 from -180 to 180 degrees, and exact at multiples of 90.
constexpr double sinDegrees(double degrees) {
    if (degrees < 0) return -sinDegrees(-degrees);
    if (degrees == 90) return 1;
    const double x = (degrees > 90 ? 180 - degrees : degrees) * (std::numbers::pi / 180);
    double series = 1;
    for (int n = 22; n >= 2; n -= 2) series = 1 - series * x * x / (n * (n + 1));
    return x * series;
}

constexpr double cosDegrees(double degrees) { return sinDegrees(90 - (degrees < 0 ? -degrees : degrees)); }

}  // namespace throng::detail
