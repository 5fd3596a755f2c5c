#include "throng/debug_lines.hpp"

#include "core/base/frame.hpp"
#include "core/world/world_access.hpp"
#include "throng/angles.hpp"
#include "throng/errors.hpp"
#include "throng/geometry.hpp"
#include "throng/octree.hpp"

namespace throng {
namespace {

/// By MovementMode.
constexpr std::uint32_t kModeColors[] = {0x5fd6a2ff, 0xffd24dff, 0xff6b5eff, 0x9be0f0ff, 0x4db2ffff,
                                         0xc792ffff, 0xc5d16bff, 0xff8fc7ff, 0x8792a3ff};
constexpr std::uint32_t kVelocityColor = 0xffffffff, kFloorColor = 0xff9d4dff, kOctreeColor = 0x4db2ff80,
                        kLevelColor = 0x8792a3ff, kContactColor = 0xff6b5eff;
constexpr std::uint32_t kNavMeshColor = 0x3fd0e080, kAimColor = 0xffe066ff, kNoWayColor = 0xff4d4dff;
constexpr double kVelocitySeconds = 0.25;
constexpr double kNormalLength = 40;

class Sketch {
public:
    Sketch(const World& world, const DebugDef& def, Array<DebugLine>& lines)
        : world_(world), def_(def), lines_(lines) {}

    Status draw() {
        lines_.clear();
        const Octree& tree = world_.octree();
        for (std::size_t i = 0; i < tree.size(); ++i) {
            const OctreeObject object = tree.object(i);
            const Character who = world_.characterInOctree(object.id);
            if (who && isNear(world_.origin() + widened(object.position)))
                THRONG_TRY(character(who, object.extent.radius, length(widened(object.extent.halfSize))));
        }
        for (std::size_t leaf = 0; def_.octree && leaf < tree.leafCount(); ++leaf) {
            const Bounds local = tree.node(leaf).box;
            const Boundsd bounds = shifted({widened(local.min), widened(local.max)}, world_.origin());
            Vec3d nearest;
            for (int k = 0; k < 3; ++k) nearest[k] = std::clamp(def_.center[k], bounds.min[k], bounds.max[k]);
            if (isNear(nearest)) box(bounds, kOctreeColor);
        }
        if (def_.levelBounds && !world_.level().empty()) box(world_.level().bounds(), kLevelColor);
        return def_.navMesh ? navMeshes() : Status();
    }

private:
    [[nodiscard]] bool isNear(Vec3d point) const { return length(point - def_.center) <= def_.range; }

    void line(Vec3d from, Vec3d to, std::uint32_t color) {
        lines_.push_back({narrowed(from - def_.center), narrowed(to - def_.center), color});
    }

    void box(const Boundsd& bounds, std::uint32_t color) {
        for (int corner = 0; corner < 8; ++corner) {
            for (const int axis : {1, 2, 4}) {
                if ((corner & axis) == 0)
                    line(cornerOf(bounds, corner), cornerOf(bounds, corner | axis), color);
            }
        }
    }

    Status navMeshes() {
        Allocator& allocator = lines_.get_allocator().host();
        Array<NavMesh> drawn(allocator);
        for (CharacterType type = {0, 1};; ++type.index) {
            const Result<NavMesh> mesh = world_.navigation().mesh(type);
            if (!mesh && mesh.status().code() != ErrorCode::InvalidArgument)
                return mesh.status().code() == ErrorCode::StaleHandle ? Status() : mesh.status();
            if (!mesh || std::ranges::find(drawn, *mesh) != drawn.end()) continue;
            drawn.push_back(*mesh);
            Array<NavPolygon> polygons(mesh->stats().polygons, allocator);
            THRONG_TRY(mesh->readPolygons(polygons));
            for (const auto& [a, b, c, d, island] : polygons) {
                for (const auto& [from, to] :
                     {std::pair(a, b), std::pair(b, c), std::pair(c, d), std::pair(d, a)}) {
                    const double share =
                        dot(def_.center - from, to - from) / std::max(dot(to - from, to - from), 1e-9);
                    if (isNear(from + (to - from) * std::clamp(share, 0.0, 1.0)))
                        line(from, to, kNavMeshColor);
                }
            }
        }
    }

    /// Each of a pair draws its own half.
    Status contacts(Character who, Vec3d feet) {
        for (const Character other : detail::WorldAccess::touchesOf(world_, who)) {
            if (!other) continue;
            Vec3d otherFeet;
            THRONG_TRY(world_.read({&other, 1}, {.feet = {&otherFeet, 1}}));
            line(feet, (feet + otherFeet) * 0.5, kContactColor);
        }
        return {};
    }

    /// `halfSpine` runs from its centre to that of a cap.
    Status character(Character who, double radius, double halfSpine) {
        Vec3d feet;
        Vec3 velocity, gravity;
        float yaw = 0;
        MovementMode mode = {};
        Floor floor;
        THRONG_TRY(world_.read({&who, 1}, {.feet = {&feet, 1},
                                           .velocities = {&velocity, 1},
                                           .yaws = {&yaw, 1},
                                           .modes = {&mode, 1},
                                           .floors = {&floor, 1},
                                           .gravityDirections = {&gravity, 1}}));
        const detail::Frame frame(gravity * -1);
        const Vec3d middle = feet + frame.up() * (radius + halfSpine);
        if (def_.velocities && velocity != Vec3())
            line(middle, middle + widened(velocity) * kVelocitySeconds, kVelocityColor);
        if (def_.floors && floor.normal != Vec3())
            line(feet, feet + widened(floor.normal) * kNormalLength, kFloorColor);
        NavProgress progress;
        if (def_.navAims) THRONG_TRY(world_.navigation().read({&who, 1}, {&progress, 1}));
        if (progress.state != NavState::None)
            line(feet, progress.aim, progress.state == NavState::NoWay ? kNoWayColor : kAimColor);
        if (def_.contacts) THRONG_TRY(contacts(who, feet));
        if (!def_.capsules) return {};

        const std::uint32_t color = kModeColors[static_cast<int>(mode)];
        const auto rim = [&](int eighth) {
            return frame.toWorld(yawed({radius, 0, 0}, yaw + 45.0 * eighth));
        };
        line(middle, middle + rim(0) * 1.5, color);
        for (int eighth = 0; eighth < 8; ++eighth) {
            for (const double side : {-1.0, 1.0}) {
                const Vec3d cap = middle + frame.up() * (side * halfSpine);
                line(cap + rim(eighth), cap + rim(eighth + 1), color);
                if (eighth % 2 != 0) continue;
                const Vec3d pole = frame.up() * (side * radius);
                const Vec3d shoulder = cap + (rim(eighth) + pole) * std::sqrt(0.5);
                line(middle + rim(eighth), cap + rim(eighth), color);
                line(cap + rim(eighth), shoulder, color);
                line(shoulder, cap + pole, color);
            }
        }
        return {};
    }

    const World& world_;
    const DebugDef& def_;
    Array<DebugLine>& lines_;
};

}  // namespace

Status makeDebugLines(const World& world, const DebugDef& def, Array<DebugLine>& lines) {
    return guarded([&] {
        THRONG_TRY(checkRange("range", def.range, 0, std::numeric_limits<float>::infinity()));
        if (!isWithin(def.center, kMaxCoordinate))
            return invalid("center is ", def.center, "; it must be within ", kMaxCoordinate, " of zero");
        return Sketch(world, def, lines).draw();
    });
}

}  // namespace throng
