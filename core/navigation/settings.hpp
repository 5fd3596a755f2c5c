// What a bake depends on, besides the level.
#pragma once

#include <cstdint>

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "throng/nav_mesh.hpp"

/// Before a short loop. GCC would unroll it first, and then fail to vectorise it.
#if defined(__GNUC__) && !defined(__clang__)
#define THRONG_ROLLED _Pragma("GCC unroll 1")
#else
#define THRONG_ROLLED
#endif

namespace throng::detail::nav {

inline constexpr int kTileCells = 64;
inline constexpr int kCellPixels = 4;
inline constexpr int kTilePixels = kTileCells * kCellPixels;
/// Open ground is covered by tiles of up to 2 to this power times the usual width.
inline constexpr int kMaxTileLevel = 7;

/// A cost in 64ths. 0 is ground that nobody crosses.
using Cost = std::uint16_t;
inline constexpr Cost kPlainCost = 64;
inline constexpr float kPerCost = 1.0F / kPlainCost;

/// A NavMeshDef that owns its lists.
struct MeshOptions {
    explicit MeshOptions(Allocator& allocator) : surfaces(allocator), volumes(allocator), links(allocator) {}

    /// Checks the definition first. May throw std::bad_alloc.
    static Result<MeshOptions> from(const NavMeshDef& def, Allocator& allocator);
    [[nodiscard]] NavMeshDef def() const {
        return {cellSize, maxTiles, usesHostMesh, surfaces, volumes, links};
    }

    [[nodiscard]] Cost costOf(std::uint32_t surface) const;

    float cellSize = NavMeshDef().cellSize;
    std::uint32_t maxTiles = NavMeshDef().maxTiles;
    bool usesHostMesh = false;
    Array<SurfaceCost> surfaces;  ///< in order of surface
    Array<CostVolume> volumes;
    Array<NavLink> links;
};

Cost toCost(float cost);

/// All that the bake takes from a type of character. Types that agree in it share a mesh.
struct Walker {
    float radius = 0, height = 0, stepHeight = 0, walkableZ = 0, maxDropHeight = 0;
    std::uint32_t layers = 0;

    static Walker of(const CharacterDef& def);
    friend bool operator==(const Walker&, const Walker&) = default;
};

/// The bake's lengths, in cm.
struct Settings : Walker {
    Settings(const Walker& walker, const MeshOptions& options);
    /// Refuses a walker that is too wide for the cells.
    static Status check(const Walker& walker, const MeshOptions& options);

    float cell, pixel, tile;
    bool usesHostMesh;
    float erosion;    ///< the mesh keeps this far from walls and ledges
    float growth;     ///< floors are widened by this, which closes cracks
    float kerb;       ///< a capsule rolls over whatever is lower
    int reach;        ///< the erosion in cells
    float dropReach;  ///< from the mesh's edge to where a drop lands
    float margin;     ///< a tile depends on the triangles within this of it
    float snap;       ///< a point this near the mesh is on it
    float footing;    ///< likewise feet. A capsule that far off may be behind a thin wall
    float storey;     ///< heights nearer than this are of one floor
};

}  // namespace throng::detail::nav
