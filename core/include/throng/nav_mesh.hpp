// Where a character can walk on a level, and queries for the way. They need no world.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>

#include "throng/character.hpp"
#include "throng/clip.hpp"
#include "throng/level.hpp"
#include "throng/strided.hpp"

namespace throng {

namespace detail::nav {
class TiledMesh;
struct MeshAccess;
}  // namespace detail::nav

inline constexpr float kMinNavCellSize = 5;
inline constexpr float kMaxNavCellSize = 200;
/// The widest walker's radius, in cells.
inline constexpr int kMaxNavRadiusCells = 16;
inline constexpr float kMinNavCost = 0.125F;
inline constexpr float kMaxNavCost = 1000;
/// The cost of ground that nobody plans to cross, and the length of a path that does not exist.
inline constexpr float kNoWay = std::numeric_limits<float>::infinity();
inline constexpr std::size_t kMaxNavLinks = 16384;

/// A centimetre over this surface counts as `cost` centimetres. Other ground costs 1.
struct SurfaceCost {
    // clang-format off: generated from core/schema/surface_cost.toml
    std::uint32_t surface = {};  ///< As a placement has it
    float cost = 1;  ///< From 0.125 to 1000, or infinite
    // clang-format on

    friend bool operator==(const SurfaceCost&, const SurfaceCost&) = default;
};

/// Gives the floors in its box this cost, whatever their surface. Of several, the last in the list does.
struct CostVolume {
    // clang-format off: generated from core/schema/cost_volume.toml
    Boundsd box;
    float cost = 1;
    // clang-format on

    friend bool operator==(const CostVolume&, const CostVolume&) = default;
};

/// How a world's characters cross a link.
enum class LinkKind : std::uint8_t {
    Jump,       ///< in an arc; a hop if the far end is lower
    Ladder,     ///< straight up and then across, or across and then down
    Animation,  ///< by playing NavLink::clip, with the warp target "link" on the far end
    Host,       ///< they wait at the near end until the host has put them at the far one
};

/// A way that is not walked.
struct NavLink {
    // clang-format off: generated from core/schema/nav_link.toml
    Vec3d from;
    Vec3d to;
    LinkKind kind = {};
    bool twoWay = false;
    float extraCost = 0;  ///< Added to its length (cm)
    Clip clip;  ///< For an animated link
    /// It is left out while an end is off the mesh, as before its ground streams in. Otherwise such a link is
    /// refused
    bool optional = false;
    // clang-format on

    friend bool operator==(const NavLink&, const NavLink&) = default;
};

struct NavMeshDef {
    /// The width of the columns in which floors are found (cm). Their edges are found to a quarter of it.
    float cellSize = 20;
    /// A bake that needs more is refused. A tile is 64 cells wide, or up to 8,192 on open, level ground.
    std::uint32_t maxTiles = 65536;
    /// Bakes from the pieces whose `layers` are 0, and takes them as a navigation mesh that is already clear
    /// of the walls. Nobody collides with such pieces.
    bool usesHostMesh = false;

    // The mesh keeps copies.
    Strided<const SurfaceCost> surfaces;
    Strided<const CostVolume> volumes;
    Strided<const NavLink> links;
};

inline constexpr std::int32_t kNoLink = -1;
/// A drop that the bake found; see CharacterDef::maxDropHeight.
inline constexpr std::int32_t kDropLink = -2;

struct Path {
    // clang-format off: generated from core/schema/path.toml
    bool arrives = false;  ///< Otherwise it leads as near as it can, or has no points if it starts nowhere
    float length = 0;  ///< Along the ground plane (cm)
    std::uint32_t pointCount = 0;  ///< With both ends, and with those that there was no room for
    // clang-format on
};

struct PathPoint {
    // clang-format off: generated from core/schema/path_point.toml
    Vec3d position;
    /// The place in its list of a link that leads to the next point; -1 for none, and -2 for a drop
    int link = -1;
    // clang-format on
};

struct NavPoint {
    // clang-format off: generated from core/schema/nav_point.toml
    Vec3d position;
    bool found = false;
    // clang-format on
};

struct NavPolygon {
    // clang-format off: generated from core/schema/nav_polygon.toml
    Vec3d a;  ///< The first of its corners, which are in order
    Vec3d b;
    Vec3d c;
    Vec3d d;
    std::uint32_t island = 0;  ///< Equal for those between which one can walk
    // clang-format on
};

struct NavMeshStats {
    std::uint32_t tiles = 0;
    std::uint32_t polygons = 0;
    std::uint32_t nodes = 0;  ///< that searches visit
    std::uint32_t links = 0;  ///< with drops, and without those left out
    double area = 0;          ///< cm^2
    std::uint64_t memoryBytes = 0;
};

/// The places where one size of character can stand. It never changes; copies share it, and any number of
/// threads may query it at once. A point counts as on the mesh within one and a half radii of it and a body's
/// height above or below, so a goal may touch a wall. Points come back within about a step of the floor.
class NavMesh {
public:
    /// Uses the level's runtime, for the queries too. Refuses a level that the walker can stand nowhere on,
    /// and a link that is off the mesh and not optional.
    static Result<NavMesh> bake(const Level& level, const CharacterDef& walker = {},
                                const NavMeshDef& def = {});

    /// Each path has an equal share of `points`, which may be empty.
    Status findPaths(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<Path> paths,
                     Strided<PathPoint> points = {}) const;
    /// The paths' lengths, or kNoWay.
    Status distances(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<float> lengths) const;
    /// Needs no search.
    Status reachable(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<bool> answers) const;
    /// The nearest place on the mesh within `range`, which may be infinite.
    Status nearestPoints(Strided<const Vec3d> points, float range, Strided<NavPoint> nearest) const;
    /// Places that can be reached from each point, and lie within `radius` of it along the ground plane. They
    /// are spread evenly over that plane, and follow from the seed and the place in the batch.
    Status randomPoints(Strided<const Vec3d> from, float radius, std::uint64_t seed,
                        Strided<NavPoint> points) const;
    /// How far a straight walk gets. `found` says that it reached `to`, on that storey.
    Status walkStraight(Strided<const Vec3d> from, Strided<const Vec3d> to, Strided<NavPoint> ends) const;

    [[nodiscard]] NavMeshStats stats() const;
    /// For drawing. There must be room for exactly NavMeshStats::polygons.
    Status readPolygons(Strided<NavPolygon> polygons) const;

    /// Whether they are copies of one bake.
    friend bool operator==(const NavMesh&, const NavMesh&) = default;

private:
    friend struct detail::nav::MeshAccess;
    NavMesh(std::shared_ptr<const detail::nav::TiledMesh> mesh, Vec3d origin)
        : mesh_(std::move(mesh)), origin_(origin) {}

    std::shared_ptr<const detail::nav::TiledMesh> mesh_;
    Vec3d origin_;  ///< of its frame
};

}  // namespace throng
