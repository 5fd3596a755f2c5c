// What is in the way of one who engages a target: the edges of the ground, and other characters.
#pragma once

#include "core/integration/slot_planner.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/query_checks.hpp"

namespace throng::detail {

/// Straight walks of one character over its navigation mesh. For one that flies, or is off the mesh as on a
/// ship, all ground is open.
class MeshWalker {
public:
    MeshWalker(const EngageScene& scene, const ConstLane& lane) : origin_(scene.meshes.origin()) {
        spot_.position = lane.feet() - origin_;
        if ((lane.motion.flags[lane.index] & simd::kMovesIn3d) != 0) return;
        const std::optional<std::uint32_t> index = scene.meshes.find(nav::walkerOf(scene.crowd, lane));
        lacksMesh_ = !index;
        const nav::Spot spot =
            index ? scene.meshes[*index]->layout().locateFeet(spot_.position) : nav::Spot();
        if (!spot) return;
        mesh_ = scene.meshes[*index].get();
        spot_ = spot;
    }

    /// Its first order to navigate bakes one.
    [[nodiscard]] bool lacksMesh() const { return lacksMesh_; }
    [[nodiscard]] Vec3d feet() const { return spot_.position + origin_; }

    /// Goes as far toward the point as it can. Returns whether that is all the way, as seen from above.
    bool walkTo(Vec3d point) {
        const nav::Walk walk = mesh_ != nullptr ? mesh_->walk(spot_, point - origin_)
                                                : nav::Walk{{.position = point - origin_}, 0, true, true};
        spot_ = walk.end;
        return walk.reachesEnd;
    }

    /// Whether a way may lead to a character there, or if it is not on the mesh, to a floor within reach.
    /// One who hovers is on no mesh.
    [[nodiscard]] bool mayGetTo(Vec3d feet, const nav::Reach& reach, bool hovers) const {
        if (mesh_ == nullptr) return true;
        const bool hasLinks = !mesh_->plan.links.empty();
        if (hasLinks && !hovers) return true;
        const std::uint32_t island = mesh_->islandOf(spot_);
        const nav::Layout& layout = mesh_->layout();
        if (const nav::Spot spot = hovers ? nav::Spot() : layout.locateFeet(feet - origin_))
            return mesh_->islandOf(spot) == island;
        return static_cast<bool>(
            layout.nearest(feet - origin_, reach, [&](std::int32_t tile, std::uint32_t polygon) {
                return hasLinks || mesh_->islandOf(tile, polygon) == island;
            }));
    }

private:
    const nav::TiledMesh* mesh_ = nullptr;
    nav::Spot spot_;
    Vec3d origin_;
    bool lacksMesh_ = false;
};

/// A character that is solid, avoids or engages, as seen from above.
struct Obstacle {
    std::uint32_t id;
    float x, y;  ///< from the centre of the search
    float velocityX, velocityY;
    float touching;  ///< the distance between centres at which the one who searched touches it
};

/// Slower than this it stands, in cm/s.
inline constexpr float kStandingSpeed = 60;

/// The nearest about a place, on the same storey.
class Obstacles {
public:
    static constexpr int kMost = 48;

    Obstacles(const EngageScene& scene, std::uint32_t searcher, Vec3d feet, double range, int most)
        : center_(feet) {
        const CrowdState& crowd = scene.crowd;
        if (crowd.octree.size() == 0) return;
        const ConstLane own = crowd.characters.lane(searcher);
        const float halfHeight = own.motion.halfHeight[own.index];
        const float radius = crowd.types[own.motion.type[own.index]].tuning.radius;
        std::array<std::uint32_t, kMost> ids;
        std::uint32_t found = 0;
        const simd::Ball point =
            ballOf(narrowed(feet + Vec3d{0, 0, halfHeight} - crowd.origin), 0, {kAllGroups, searcher, 1});
        simd::nearestKernels(crowd.context.target)
            .toPoints(OctreeAccess::view(crowd.octree),
                      {most, static_cast<float>(range), ids.data(), nullptr, &found}, &point, 1);
        for (const std::uint32_t id : std::span(ids).first(found)) {
            const std::int32_t row = crowd.rowInOctree(id);
            if (row < 0 || !(crowd.typeDefs[row].solid || crowd.typeDefs[row].avoids ||
                             scene.engagements[id].isActive()))
                continue;
            const ConstLane lane = crowd.characters.lane(id);
            const Vec3 offset = narrowed(lane.feet() - feet), velocity = lane.get(lane.motion.velocity);
            if (offset.z > 2 * halfHeight || -offset.z > 2 * lane.motion.halfHeight[lane.index]) continue;
            all_[count_++] = {id,         offset.x,   offset.y,
                              velocity.x, velocity.y, radius + crowd.types[row].tuning.radius};
        }
    }

    static bool any(const Obstacle& /*obstacle*/) { return true; }
    static bool stands(const Obstacle& obstacle) {
        return obstacle.velocityX * obstacle.velocityX + obstacle.velocityY * obstacle.velocityY <
               kStandingSpeed * kStandingSpeed;
    }

    /// How far it can go along a unit direction, up to `most`, and keep `spacing` times the touching distance
    /// from each for which counts(obstacle) is true. One that moves the same way leaves room as it goes.
    template <class Counts>
    [[nodiscard]] double roomAlong(Vec3d from, Vec3d direction, double most, double spacing,
                                   const Counts& counts) const {
        constexpr double kAnticipation = 0.25;  // s
        from = from - center_;
        for (const Obstacle& obstacle : std::span(all_).first(count_)) {
            const double x = obstacle.x - from.x, y = obstacle.y - from.y,
                         apart = obstacle.touching * spacing;
            const double along = x * direction.x + y * direction.y,
                         across = x * direction.y - y * direction.x;
            if (along <= 0 || std::abs(across) >= apart || !counts(obstacle)) continue;
            const double speed = obstacle.velocityX * direction.x + obstacle.velocityY * direction.y;
            most = std::min(most, std::max(along - std::sqrt(apart * apart - across * across), 0.0) +
                                      (stands(obstacle) ? 0 : std::max(speed, 0.0) * kAnticipation));
        }
        return most;
    }

private:
    Vec3d center_;
    std::array<Obstacle, kMost> all_;
    std::size_t count_ = 0;
};

}  // namespace throng::detail
