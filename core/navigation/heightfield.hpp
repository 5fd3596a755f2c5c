// The floors of one tile as columns of spans, and the pixels of each on which a capsule's axis may stand.
#pragma once

#include "core/navigation/source.hpp"
#include "simd/navigation/pixels.hpp"

namespace throng::detail::nav {

inline constexpr std::int32_t kNoSpan = -1;
inline constexpr std::uint16_t kAllPixels = 0xFFFF;

/// One floor in one cell.
struct Span {
    float z;                    ///< at the cell's centre
    float edges[kSides];        ///< its height where it leaves the cell
    std::int32_t next[kSides];  ///< the span that a walker steps to
    std::uint16_t covered;      ///< the pixels that have floor
    std::uint16_t free;
    Cost cost;
    bool seemsInside;
    bool isRoofed;  ///< the next floor up leaves no room to stand
};

struct Heightfield {
    /// Finds the floors, and clears the pixels near walls, ceilings and ledges.
    Heightfield(const BakeSource& source, const TileShape& shape, std::span<const Triangle> triangles,
                Allocator& scratch);

    /// Of a cell's spans, which go downward; the next cell's first ends them. (0, 0) is the tile's corner.
    [[nodiscard]] std::int32_t first(int x, int y) const { return starts[(y + border) * side + x + border]; }

    int border;  ///< cells beyond the tile
    int side;
    Array<std::int32_t> starts;
    Array<Span> spans;
};

/// The part of a triangle between two heights, seen from above. It has no sides if there is none.
simd::Outline outlineBetween(const Triangle& triangle, float bottom, float top);

/// Clears the pixels on which a capsule would touch a triangle that it cannot step on.
void erodeObstacles(Heightfield& field, const BakeSource& source, std::span<const Triangle> triangles,
                    Allocator& scratch);
/// Clears those near where the floor ends.
void erodeLedges(Heightfield& field, const Settings& settings, Allocator& scratch);

}  // namespace throng::detail::nav
