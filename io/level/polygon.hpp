#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "throng/errors.hpp"
#include "throng/math.hpp"

namespace throng::io {

/// Splitting a face takes time with the square of its corners, or more.
inline Status checkFaceCorners(std::size_t count) {
    constexpr std::size_t kMost = 32768;
    if (count <= kMost) return {};
    return fail(ErrorCode::LimitExceeded, "a face has ", count, " corners; the limit is ", kMost);
}

/// Splits polygons, convex or not, by clipping ears. Keep one for many polygons: it reuses its memory.
class Triangulator {
public:
    using Triangle = std::array<std::uint32_t, 3>;

    /// Two triangles fewer than there are corners, wound as the polygon is and valid until the next call.
    /// `corners` holds at least three indices into `vertices`.
    std::span<const Triangle> split(std::span<const Vec3d> vertices, std::span<const std::uint32_t> corners);

private:
    /// A corner in the polygon's plane, in a counter-clockwise ring.
    struct Corner {
        double u, v;
        std::size_t previous, next;
    };

    void flatten(std::span<const Vec3d> vertices, std::span<const std::uint32_t> corners);
    /// Twice the signed area; positive for a left turn.
    [[nodiscard]] double turn(std::size_t a, std::size_t b, std::size_t c) const;
    [[nodiscard]] double turnAt(std::size_t corner) const;
    [[nodiscard]] bool isEar(std::size_t tip) const;

    std::vector<Corner> ring_;
    std::vector<std::size_t> reflex_;  ///< the only corners that can spoil an ear
    std::vector<Triangle> triangles_;
};

}  // namespace throng::io
