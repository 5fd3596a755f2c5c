#pragma once

#include <cmath>

namespace throng::testing {

inline double halfToDouble(int bits) {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    double size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return bits >= 32768 ? -size : size;
}

}  // namespace throng::testing
