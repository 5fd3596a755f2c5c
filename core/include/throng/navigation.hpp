// A world's navigation: its settings, costs and links, and queries of its meshes. World::navigate() and
// World::chase() need none of it.
#pragma once

#include <span>

#include "throng/nav_mesh.hpp"

namespace throng {

namespace detail {
struct WorldState;
}

/// How many sizes of walker may navigate in one world.
inline constexpr std::size_t kMaxNavMeshes = 64;

struct NavigationDef {
    // clang-format off: generated from core/schema/navigation.toml
    /// The width of the columns in which floors are found. Their edges are found to a quarter of it (cm)
    float cellSize = 20;
    int maxTiles = 65536;  ///< A mesh that needs more tiles is refused
    /// Bakes from the pieces whose layers are 0, and takes them as a navigation mesh
    bool usesHostMesh = false;
    float congestionWeight = 1;  ///< Multiplies the cost of the delay in a crowd. 0 turns that off
    int rebakeBudget = 2;  ///< The tiles of each mesh that a step rebakes
    /// The nodes that a step's searches settle, besides one for every two characters
    int searchBudget = 4096;
    /// The memory for the fields of shared goals. Beyond it, each follower searches alone
    int fieldMegabytes = 64;
    // clang-format on
};

struct NavigateDef {
    // clang-format off: generated from core/schema/navigate.toml
    bool nearest = false;  ///< Each goes to the nearest of all the goals, by the cost of the way
    /// It has arrived within this distance of a place, or of a chased character's capsule (cm)
    float arrivalRadius = 10;
    float stuckSeconds = 3;  ///< It is stuck after this long without getting nearer (s)
    float spread = 3000;  ///< The farthest from a corner that one of a crowd rounds it (cm)
    // clang-format on
};

enum class NavState : std::uint8_t {
    None,     ///< it does not navigate
    Waiting,  ///< for its first plan
    OnItsWay,
    NoWay,  ///< it goes as near as it can
    OnLink,
};

struct NavProgress {
    // clang-format off: generated from core/schema/nav_progress.toml
    NavState state = {};
    Vec3d aim;  ///< What it heads straight for
    float remaining = 0;  ///< The cost of the rest of its way; infinite while it waits (cm)
    // clang-format on
};

/// A part of a world, which it may not outlive.
class Navigation {
public:
    // These four rebake what they affect before they return. Each list replaces the earlier one.

    Status configure(const NavigationDef& def);
    Status setSurfaceCosts(Strided<const SurfaceCost> surfaces);
    Status setCostVolumes(Strided<const CostVolume> volumes);
    /// Refuses a link that is not optional, unless one of the world's types can stand at both of its ends
    /// now. With no type yet, it goes by the default character.
    Status setLinks(Strided<const NavLink> links);

    /// Bakes the mesh for a type now, as its first order would. Refuses a level that it can stand nowhere on.
    Status bake(CharacterType type);
    /// Whether the meshes have yet to catch up with a change of the level.
    [[nodiscard]] bool isRebaking() const;

    Status read(std::span<const Character> characters, Strided<NavProgress> progress) const;

    /// The mesh of a type that has been baked, as it is now. Later changes leave that copy as it is.
    [[nodiscard]] Result<NavMesh> mesh(CharacterType type) const;

    // The queries of that mesh.

    Status findPaths(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                     Strided<Path> paths, Strided<PathPoint> points = {}) const;
    Status distances(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                     Strided<float> lengths) const;
    Status reachable(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                     Strided<bool> answers) const;
    Status nearestPoints(CharacterType type, Strided<const Vec3d> points, float range,
                         Strided<NavPoint> nearest) const;
    Status randomPoints(CharacterType type, Strided<const Vec3d> from, float radius, std::uint64_t seed,
                        Strided<NavPoint> points) const;
    Status walkStraight(CharacterType type, Strided<const Vec3d> from, Strided<const Vec3d> to,
                        Strided<NavPoint> ends) const;

    Navigation(const Navigation&) = delete;
    Navigation& operator=(const Navigation&) = delete;

private:
    friend struct detail::WorldState;
    explicit Navigation(detail::WorldState& world) : world_(world) {}

    detail::WorldState& world_;
};

}  // namespace throng
