// The first two stages of baking: from the caller's triangles to fixed-point facets, joined into patches.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/memory.hpp"
#include "throng/mesh.hpp"

namespace throng::detail {

using GridPoint = Vector3<std::int32_t>;

inline Vec3d toDouble(GridPoint p) {
    return {static_cast<double>(p.x), static_cast<double>(p.y), static_cast<double>(p.z)};
}

/// A piece's fixed-point frame.
struct Grid {
    Vec3d origin;
    double unitsPerCm = 1024;
};

struct Facet {
    GridPoint vertices[3];
    std::int32_t flags;  ///< simd::TriangleFlag
    Vec3d normal;

    /// Along the winding's normal, twice the area long.
    [[nodiscard]] Vec3d areaVector() const {
        const Vec3d first = toDouble(vertices[0]);
        return cross(toDouble(vertices[1]) - first, toDouble(vertices[2]) - first);
    }
};

/// Snaps valid triangles to the grid, leaves out those with no area, and cuts up those too long for float
/// arithmetic. Returns how many of the caller's triangles were kept.
Result<std::size_t> makeFacets(const TrianglesDef& def, const Grid& grid, Array<Facet>& facets);

/// Gives connected coplanar facets one upward normal, winds them about it and sets their flags.
void joinPatches(std::span<Facet> facets, Allocator& allocator);

}  // namespace throng::detail
