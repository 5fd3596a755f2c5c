// A world as lines to draw.
#include "bindings/c/call.hpp"
#include "core/level/geometry.hpp"
#include "core/spatial/octree_access.hpp"
#include "throng/angles.hpp"

namespace throng::c {

namespace {

/// By MovementMode.
constexpr std::uint32_t kModeColors[] = {0x5fd6a2ff, 0xffd24dff, 0xff6b5eff, 0x9be0f0ff, 0x4db2ffff,
                                         0xc792ffff, 0xc5d16bff, 0xff8fc7ff, 0x8792a3ff};
constexpr std::uint32_t kVelocityColor = 0xffffffff, kFloorColor = 0xff9d4dff, kOctreeColor = 0x4db2ff80,
                        kLevelColor = 0x8792a3ff;
constexpr double kVelocitySeconds = 0.25;
constexpr double kNormalLength = 40;

class Sketch {
public:
    Sketch(throng_world& world, throng_debug_flags flags, Vec3d center, double range)
        : world_(world.native),
          space_(world.context.space),
          lines_(world.lines),
          flags_(flags),
          center_(center),
          range_(range) {}

    void draw() {
        lines_.clear();
        const simd::Tree tree = detail::OctreeAccess::view(world_.octree());
        for (std::size_t place = 0; place < world_.octree().size(); ++place) {
            const Character who = world_.characterInOctree(tree.objects.id[place]);
            if (who && isNear(pointOf(tree.objects.position, place)))
                character(who, tree.objects.radius[place], tree.objects.halfSize[2][place]);
        }
        for (int leaf = 0; shows(THRONG_DEBUG_OCTREE) && leaf < tree.leafCount; ++leaf) {
            const Boundsd bounds = {pointOf(tree.nodes.min, leaf), pointOf(tree.nodes.max, leaf)};
            Vec3d nearest;
            for (int k = 0; k < 3; ++k) nearest[k] = std::clamp(center_[k], bounds.min[k], bounds.max[k]);
            if (isNear(nearest)) box(bounds, kOctreeColor);
        }
        if (shows(THRONG_DEBUG_LEVEL_BOUNDS) && !world_.level().empty())
            box(world_.level().bounds(), kLevelColor);
    }

private:
    [[nodiscard]] bool shows(throng_debug_flags flag) const { return (flags_ & flag) != 0; }
    [[nodiscard]] bool isNear(Vec3d point) const { return detail::length(point - center_) <= range_; }
    [[nodiscard]] Vec3d pointOf(float* const* columns, std::size_t i) const {
        return world_.origin() + Vec3d{columns[0][i], columns[1][i], columns[2][i]};
    }

    void line(Vec3d from, Vec3d to, std::uint32_t color) {
        lines_.push_back({space_.out(detail::narrowed(from - center_)),
                          space_.out(detail::narrowed(to - center_)), color});
    }

    void box(const Boundsd& bounds, std::uint32_t color) {
        for (int corner = 0; corner < 8; ++corner) {
            for (const int axis : {1, 2, 4}) {
                if ((corner & axis) == 0)
                    line(detail::cornerOf(bounds, corner), detail::cornerOf(bounds, corner | axis), color);
            }
        }
    }

    /// `halfSpine` runs from its centre to that of a cap.
    void character(Character who, double radius, double halfSpine) {
        Vec3d feet;
        Vec3 velocity;
        float yaw = 0;
        MovementMode mode = {};
        Floor floor;
        check(world_.read({&who, 1}, {.feet = {&feet, 1},
                                      .velocities = {&velocity, 1},
                                      .yaws = {&yaw, 1},
                                      .modes = {&mode, 1},
                                      .floors = {&floor, 1}}));
        const Vec3d middle = feet + Vec3d{0, 0, radius + halfSpine};
        if (shows(THRONG_DEBUG_VELOCITIES) && velocity != Vec3())
            line(middle, middle + detail::widened(velocity) * kVelocitySeconds, kVelocityColor);
        if (shows(THRONG_DEBUG_FLOORS) && floor.normal != Vec3())
            line(feet, feet + detail::widened(floor.normal) * kNormalLength, kFloorColor);
        if (!shows(THRONG_DEBUG_CAPSULES)) return;

        const std::uint32_t color = kModeColors[static_cast<int>(mode)];
        const auto rim = [&](int eighth) { return yawed({radius, 0, 0}, yaw + 45.0 * eighth); };
        line(middle, middle + rim(0) * 1.5, color);
        for (int eighth = 0; eighth < 8; ++eighth) {
            for (const double side : {-1.0, 1.0}) {
                const Vec3d cap = middle + Vec3d{0, 0, side * halfSpine};
                line(cap + rim(eighth), cap + rim(eighth + 1), color);
                if (eighth % 2 != 0) continue;
                const Vec3d pole = {0, 0, side * radius};
                const Vec3d shoulder = cap + (rim(eighth) + pole) * std::sqrt(0.5);
                line(middle + rim(eighth), cap + rim(eighth), color);
                line(cap + rim(eighth), shoulder, color);
                line(shoulder, cap + pole, color);
            }
        }
    }

    const World& world_;
    const Space& space_;
    detail::Array<throng_line>& lines_;
    throng_debug_flags flags_;
    Vec3d center_;
    double range_;
};

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_world_debug_lines(throng_world* world, throng_debug_flags flags,
                                       const throng_dvec3* center, float range, const throng_line** lines,
                                       size_t* count) {
    return on(world, "world", [&](Call& call) {
        need(lines, "lines");
        need(count, "count");
        check(detail::checkRange("range", range, 0, std::numeric_limits<float>::infinity()));
        Sketch(*world, flags, call.space.in(need(center, "center")), call.space.in(range)).draw();
        *lines = world->lines.data();
        *count = world->lines.size();
    });
}
