// Recast's bake and Detour's queries and crowd, in Throng's units and axes.
#pragma once

#include <memory>
#include <span>

#include "throng/character.hpp"
#include "throng/mesh.hpp"

class dtCrowd;         // NOLINT(readability-identifier-naming): Detour's name
class dtNavMesh;       // NOLINT(readability-identifier-naming)
class dtNavMeshQuery;  // NOLINT(readability-identifier-naming)

namespace throng::testing {

/// Made as Recast's demo makes a tiled mesh, with watershed regions and a detail mesh.
class RecastPeer {
public:
    RecastPeer(const Mesh& mesh, const CharacterDef& walker, float cellSize);
    ~RecastPeer();

    /// Along the ground plane; infinite if there is no way. It finds the nearest polygons, the corridor and
    /// the straight path.
    [[nodiscard]] float distance(Vec3d from, Vec3d to) const;
    /// Whether the mesh lies right under the point.
    [[nodiscard]] bool covers(Vec3d point) const;

    /// They neither avoid nor separate, so that an update is planning and following alone.
    void addCrowd(std::span<const Vec3d> feet);
    void chase(Vec3d target);
    void stepCrowd(float seconds);
    [[nodiscard]] Vec3d feet(int agent) const;

private:
    CharacterDef walker_;
    std::unique_ptr<dtNavMesh> mesh_;
    std::unique_ptr<dtNavMeshQuery> query_;
    std::unique_ptr<dtCrowd> crowd_;
};

}  // namespace throng::testing
