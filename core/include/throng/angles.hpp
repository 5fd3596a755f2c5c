// Angles and trigonometry for values that reach the simulation. libm's last bit differs between platforms.
#pragma once

#include <cmath>

#include "throng/math.hpp"

namespace throng {

/// The same angle in (-180, 180].
template <class Real = float>
Real signedDegrees(double degrees) {
    const auto wrapped = static_cast<Real>(degrees + 360 * std::floor((180 - degrees) / 360));
    return wrapped <= -180 ? 180 : wrapped;
}

/// Good to about 1e-15 from -180 to 180 degrees, and exact at multiples of 90.
double sinDegrees(double degrees);
double cosDegrees(double degrees);

/// The direction of (x, y) in [-180, 180], good to about 1e-13; 0 for the zero vector.
double atan2Degrees(double y, double x);

/// Turned about Z by an angle of any size.
Vec3d yawed(Vec3d v, double degrees);

}  // namespace throng
