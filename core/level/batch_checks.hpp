// Checks of the buffers that come with a list of characters.
#pragma once

#include "core/level/geometry.hpp"

namespace throng::detail {

inline constexpr float kMaxAngle = 1e9F;

/// Refuses a buffer whose size is not the number of characters. An optional one may be empty instead.
inline Status checkOneEach(std::string_view what, std::size_t size, std::size_t characters, bool optional) {
    if (size == characters || (optional && size == 0)) return {};
    return invalid("there are ", size, " ", what, " for ", characters, " characters");
}

/// Refuses NaN and components beyond the limit.
inline Status checkVectors(std::string_view what, Strided<const Vec3> vectors, float limit = kMaxSpeed) {
    if (vectors.strideBytes() == sizeof(Vec3)) {
        // With no branch, so that the compiler can vectorise it.
        const Strided<const float> parts(reinterpret_cast<const float*>(vectors.first()), 3 * vectors.size());
        int faults = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) faults |= std::abs(parts[i]) <= limit ? 0 : 1;
        if (faults == 0) return {};
    }
    for (std::size_t i = 0; i < vectors.size(); ++i) {
        if (isWithin(vectors[i], limit)) continue;
        return invalid(what, " ", i, " is ", vectors[i], "; each part must be finite and within ", limit);
    }
    return {};
}

inline Status checkYaws(Strided<const float> yaws) {
    for (std::size_t i = 0; i < yaws.size(); ++i) {
        if (std::abs(yaws[i]) <= kMaxAngle) continue;
        return invalid("yaw ", i, " is ", yaws[i], "; it must be finite and within ", kMaxAngle);
    }
    return {};
}

/// `what` names one of them, such as "goal ".
inline Status checkPositions(std::string_view what, Strided<const Vec3d> positions) {
    for (std::size_t i = 0; i < positions.size(); ++i) THRONG_TRY(checkPosition(positions[i], what, i));
    return {};
}

/// Velocities and yaws may be left out.
inline Status checkPoses(Strided<const Vec3d> feet, Strided<const Vec3> velocities, Strided<const float> yaws,
                         std::size_t count) {
    THRONG_TRY(checkOneEach("feet", feet.size(), count, false));
    THRONG_TRY(checkOneEach("velocities", velocities.size(), count, true));
    THRONG_TRY(checkOneEach("yaws", yaws.size(), count, true));
    THRONG_TRY(checkPositions("position ", feet));
    THRONG_TRY(checkYaws(yaws));
    return checkVectors("velocity", velocities);
}

}  // namespace throng::detail
