// The floors of one tile as columns of spans, and the pixels of each on which a capsule's axis may stand.
#pragma once

#include "core/navigation/source.hpp"
#include "simd/navigation/pixels.hpp"

namespace throng::detail::nav {

inline constexpr std::int32_t kNoSpan = -1;
/// Beyond the edge of the field, where there may be one or not.
inline constexpr std::int32_t kUnknownSpan = -2;
inline constexpr std::uint16_t kAllPixels = 0xFFFF;

/// One floor in one cell.
struct Span {
    float z;                          ///< at the cell's centre
    std::array<float, kSides> edges;  ///< its height where it leaves the cell
    float peak;                       ///< the highest of those
    float lift;                       ///< of a capsule's lowest point above z, on a slope
    std::uint16_t covered;            ///< the pixels that have floor
    Cost cost;
    bool seemsInside;
    bool isRoofed;  ///< the next floor up leaves no room to stand
};

/// By side, the span that a walker steps to. It is negative if there is none.
using SpanLinks = std::array<std::int32_t, kSides>;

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
    // Beside the spans.
    Array<SpanLinks> next;
    Array<std::uint16_t> free;
    bool hasOneCost = true;
};

/// Cuts a triangle at any two heights.
class Slicer {
public:
    explicit Slicer(const Triangle& triangle);

    /// The part between them, seen from above. It has no sides if there is none.
    [[nodiscard]] simd::Outline between(float bottom, float top) const;

private:
    Vec3 low_, middle_, high_;
    Point along_;  ///< of an upright one; otherwise zero
};

/// Clears the pixels on which a capsule would touch a triangle that it cannot step on.
void erodeObstacles(Heightfield& field, const BakeSource& source, std::span<const Triangle> triangles,
                    Allocator& scratch);
/// Clears those near where the floor ends.
void erodeLedges(Heightfield& field, const Settings& settings, Allocator& scratch);

}  // namespace throng::detail::nav
