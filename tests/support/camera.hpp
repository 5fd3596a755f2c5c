#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "throng/math.hpp"

namespace throng::testing {

/// A perspective camera. Its three axes have length 1, and the slopes are the tangents of half its angles.
struct Camera {
    Vec3d eye, ahead, right, up;
    double slopeAcross = 1, slopeUp = 0.5625;

    /// With the depth reversed and no far plane.
    [[nodiscard]] std::array<float, 16> viewProjection() const {
        const Vec3d rows[] = {right * (1 / slopeAcross), up * (1 / slopeUp), {}, ahead};
        std::array<float, 16> matrix;
        for (int row = 0; row < 4; ++row) {
            for (int column = 0; column < 3; ++column)
                matrix[4 * column + row] = static_cast<float>(rows[row][column]);
            matrix[12 + row] = static_cast<float>(row == 2 ? 0.1 : -dot(rows[row], eye));
        }
        return matrix;
    }

    /// How far a point is inside the nearest side of the frustum.
    [[nodiscard]] double depthInside(Vec3d point) const {
        const Vec3d seen = point - eye;
        const auto inside = [&](Vec3d axis, double slope) {
            return (dot(seen, ahead) * slope - std::abs(dot(seen, axis))) / std::sqrt(1 + slope * slope);
        };
        return std::min(inside(right, slopeAcross), inside(up, slopeUp));
    }
};

}  // namespace throng::testing
