// Out of line, so that a host's floating-point flags cannot change their bits.
#include "throng/angles.hpp"

#include <numbers>

namespace throng {

double sinDegrees(double degrees) {
    if (degrees < 0) return -sinDegrees(-degrees);
    if (degrees == 90) return 1;
    const double x = (degrees > 90 ? 180 - degrees : degrees) * (std::numbers::pi / 180);
    double series = 1;
    for (int n = 22; n >= 2; n -= 2) series = 1 - series * x * x / (n * (n + 1));
    return x * series;
}

double cosDegrees(double degrees) { return sinDegrees(90 - (degrees < 0 ? -degrees : degrees)); }

double atan2Degrees(double y, double x) {
    if (y == 0) return x < 0 ? 180 : 0;
    if (x < 0) return (y < 0 ? -180 : 180) - atan2Degrees(y, -x);
    // Halving the angle three times keeps the series short.
    for (int halving = 0; halving < 3; ++halving) x += std::sqrt(x * x + y * y);
    const double t = y / x;
    double series = 0;
    for (int n = 23; n >= 1; n -= 2) series = 1.0 / n - t * t * series;
    return t * series * (8 * 180 / std::numbers::pi);
}

Vec3d yawed(Vec3d v, double degrees) {
    const double sin = sinDegrees(signedDegrees<double>(degrees));
    const double cos = cosDegrees(signedDegrees<double>(degrees));
    return {v.x * cos - v.y * sin, v.x * sin + v.y * cos, v.z};
}

}  // namespace throng
