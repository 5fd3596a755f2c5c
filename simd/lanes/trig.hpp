// Trigonometry in degrees, from arithmetic alone: libm's last bits differ between platforms.
#pragma once

#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// The same angle in (-180, 180].
THRONG_INLINE Float signedAngle(Float degrees) {
    const Float wrapped = degrees + floor(0.5F - degrees * (1.0F / 360.0F)) * 360.0F;
    // The product above rounds, so an angle next to the seam can come out a turn off.
    return select(wrapped > 180.0F, wrapped - 360.0F, select(wrapped <= -180.0F, wrapped + 360.0F, wrapped));
}

struct SinCos {
    Float sin, cos;
};

/// Within 2e-7, and exact at multiples of 90 degrees.
THRONG_INLINE SinCos sinCos(Float degrees) {
    const Float quarterTurns = floor(degrees * (1.0F / 90.0F) + 0.5F);
    const Float x = (degrees - quarterTurns * 90.0F) * 0.017453292519943295F;
    const Float x2 = x * x;
    // Taylor series, enough terms for 45 degrees.
    const Float sin =
        x + x * x2 * (-1.0F / 6 + x2 * (1.0F / 120 + x2 * (-1.0F / 5040 + x2 * (1.0F / 362880))));
    const Float cos = 1.0F + x2 * (-0.5F + x2 * (1.0F / 24 + x2 * (-1.0F / 720 + x2 * (1.0F / 40320))));
    const Int quadrant = toInt(quarterTurns);
    const Mask swapped = (quadrant & 1) == 1;
    return {flipSign(select(swapped, cos, sin), asFloat(quadrant << 30)),
            flipSign(select(swapped, sin, cos), asFloat((quadrant + 1) << 30))};
}

/// The direction of (x, y) in [-180, 180], within 3e-5 degrees; 0 for the zero vector.
THRONG_INLINE Float atan2(Float y, Float x) {
    const Float small = min(abs(x), abs(y));
    const Float large = max(abs(x), abs(y));
    // Past 22.5 degrees, measure from the diagonal, which keeps the series short.
    const Mask fromDiagonal = small > large * 0.41421356F;
    const Float t = select(fromDiagonal, small - large, small) /
                    max(select(fromDiagonal, small + large, large), std::numeric_limits<float>::min());
    const Float t2 = t * t;
    const Float tail = 1.0F / 9 + t2 * (-1.0F / 11 + t2 * (1.0F / 13));
    const Float radians = t + t * t2 * (-1.0F / 3 + t2 * (1.0F / 5 + t2 * (-1.0F / 7 + t2 * tail)));
    Float degrees = radians * 57.29577951308232F + select(fromDiagonal, Float(45.0F), Float(0.0F));
    degrees = select(abs(y) > abs(x), 90.0F - degrees, degrees);
    degrees = select(x < 0.0F, 180.0F - degrees, degrees);
    return select(y < 0.0F, -degrees, degrees);
}

}  // namespace throng::simd::THRONG_ISA
