#pragma once

#include <gtest/gtest.h>

#include <cmath>

#include "throng/math.hpp"

namespace throng::testing {

/// Passes if every component is within the tolerance.
template <class T>
::testing::AssertionResult isNear(Vector3<T> actual, Vec3d expected, double tolerance = 0.01) {
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(actual[axis] - expected[axis]) <= tolerance) continue;
        return ::testing::AssertionFailure()
               << "(" << actual.x << ", " << actual.y << ", " << actual.z << ") is not (" << expected.x
               << ", " << expected.y << ", " << expected.z << ")";
    }
    return ::testing::AssertionSuccess();
}

inline ::testing::AssertionResult isNear(Rotator actual, Vec3d expected, double tolerance = 0.001) {
    return isNear(Vec3{actual.pitch, actual.yaw, actual.roll}, expected, tolerance);
}

}  // namespace throng::testing
