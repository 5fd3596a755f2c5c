// The shapes that level pieces are made from.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "throng/math.hpp"
#include "throng/status.hpp"
#include "throng/strided.hpp"

namespace throng {

/// The caller's triangles. They collide on both sides. The side that (b - a) x (c - a) points to is the
/// front, which tells where a crowd is scattered and what is the inside of a solid.
struct TrianglesDef {
    Strided<const Vec3d> vertices;
    std::span<const std::uint32_t> indices;  ///< three a triangle
};

struct BoxDef {
    Vec3d center;
    Vec3d halfSize;
    Quat rotation;
};

/// An icosahedron whose edges are divided, with its vertices on the sphere: 20 triangles times the square.
struct SphereDef {
    Vec3d center;
    double radius = 0;
    int divisions = 16;  ///< 1 to 256
};

/// A grid of heights, two triangles a cell. Sample (column, row) lies at
/// corner + (column * spacingX, row * spacingY, heights[row * columns + column]).
struct HeightfieldDef {
    Vec3d corner;
    double spacingX = 100;
    double spacingY = 100;
    std::uint32_t columns = 0;
    std::uint32_t rows = 0;
    Strided<const float> heights;
};

/// Collects shapes to bake as one piece, which is quicker to collide with than many small ones.
struct Mesh {
    std::vector<Vec3d> vertices;
    std::vector<std::uint32_t> indices;

    Status add(const TrianglesDef& def);
    Status add(const BoxDef& def);
    Status add(const SphereDef& def);
    Status add(const HeightfieldDef& def);

    [[nodiscard]] std::size_t triangleCount() const { return indices.size() / 3; }
    [[nodiscard]] TrianglesDef triangles() const { return {vertices, indices}; }
};

}  // namespace throng
