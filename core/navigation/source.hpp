// The level's triangles, as a bake reads them.
#pragma once

#include <span>

#include "core/level/level_state.hpp"
#include "core/navigation/shape.hpp"

namespace throng::detail::nav {

/// In the mesh's frame.
struct LevelTriangle {
    Vec3d corners[3];
    Vec3d normal;  ///< upward
    bool facesUp;
    Cost cost;
};

/// Relative to a tile's corner and base.
struct Triangle {
    Vec3 corners[3];
    Vec3 normal, low, high;
    bool facesUp;
    Cost cost;
};

class TriangleVisitor {
public:
    virtual ~TriangleVisitor() = default;
    /// Returns whether to go on.
    virtual bool visit(const LevelTriangle& triangle) = 0;
};

struct MovingPiece {
    Placement placement;
    float stillFor = 0;  ///< seconds

    static std::uint32_t indexOf(const MovingPiece& piece) { return piece.placement.index; }
};

struct BakeSource {
    /// Shows those whose bounds touch the rectangle, by placement. Returns whether it showed them all.
    bool forEachTriangle(const Rect& rect, Allocator& scratch, TriangleVisitor& visitor) const;
    [[nodiscard]] bool hasTriangles(const Rect& rect, Allocator& scratch) const;
    /// Those that a tile depends on. It sets the tile's base.
    [[nodiscard]] Array<Triangle> gather(TileShape& shape, Allocator& scratch) const;

    const LevelState& level;
    const MeshOptions& options;  ///< in the mesh's frame
    Settings settings;
    Vec3d origin;  ///< where the mesh's frame lies in the world
    /// In order of index. A piece is no part of the mesh while it moves.
    std::span<const MovingPiece> moving;
    /// Unless it is empty, the mesh has only the tiles that reach these.
    std::span<const Rect> wanted;
};

}  // namespace throng::detail::nav
