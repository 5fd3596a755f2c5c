// Tests of the 4 x 4 pixels of one cell of the navigation bake. Pixel (x, y) is bit 4 y + x of a result.
#pragma once

#include <cstdint>

#include "simd/target.hpp"

namespace throng::simd {

/// The inside is where x * across[0] + y * across[1] + offset is not negative.
struct HalfPlane {
    float across[2];
    float offset;
};

/// Asks which pixels, in a rectangle of cells, are inside three half planes.
struct CoverQuery {
    HalfPlane sides[3];
    int first[2], last[2];  ///< cells, from 0 to 255
    float origin;           ///< the centre of cell 0, on both axes
    float cell;
};

/// A convex polygon on the ground plane, or a segment, which has one side and no inside.
struct Outline {
    static constexpr int kMaxSides = 5;
    struct Side {
        float from[2];
        float along[2];
        float perLengthSquared;
    };

    Side sides[kMaxSides];
    int count;
};

/// Asks which upright slabs, in a rectangle of cells, a triangle may reach into.
struct SlabQuery {
    const float *x, *y, *bottom, *top;  ///< by slab, and padded
    const std::int32_t* starts;         ///< each cell's first slab, from the rectangle's corner
    int columns, rows, stride;
    float low, high;  ///< the triangle's heights
    float normal[3], offset;
    float reach;  ///< of a slab from its axis, along the normal
};

struct PixelKernels {
    /// Lists the cells that have any, as x | y << 8 | pixels << 16, and returns their count. `found` has room
    /// for all, and is padded.
    int (*cover)(const CoverQuery& query, std::uint32_t* found);
    /// Those inside an outline, or nearer to it than the radius. (x, y) is the cell's centre, and `pixel` the
    /// distance between its pixels.
    std::uint32_t (*within)(const Outline& outline, float x, float y, float pixel, float radius);
    /// Lists them and returns their count. `found` has room for all, and is padded.
    int (*findSlabs)(const SlabQuery& query, std::int32_t* found);
};

THRONG_DECLARE_KERNELS(PixelKernels, pixelKernels)

}  // namespace throng::simd
