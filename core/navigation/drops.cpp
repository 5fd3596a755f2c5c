// Ledges that a walker may step off.
#include "core/navigation/bake.hpp"
#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {
namespace {

class DropFinder {
public:
    DropFinder(const BakeSource& source, std::span<const Triangle> triangles, TileShape& shape)
        : settings_(source.settings),
          kernels_(simd::pixelKernels(source.level.context().target)),
          triangles_(triangles),
          shape_(shape) {}

    /// Tries places along an edge of the mesh, which has the polygon on its left.
    void tryEdge(const Trapezoid& polygon, Point from, Point to) {
        const float length = (to - from).length();
        if (length < settings_.pixel) return;
        const Point outward = Point{to.y - from.y, from.x - to.x} * (1 / length);
        const int count = static_cast<int>(length / spacing()) + 1;
        for (int i = 0; i < count; ++i) {
            const Point at =
                from + (to - from) * ((static_cast<float>(i) + 0.5F) / static_cast<float>(count));
            tryDrop({at.x, at.y, shape_.heightAt(polygon, at)}, outward);
        }
    }

private:
    [[nodiscard]] float spacing() const { return std::max(8 * settings_.cell, 4 * settings_.radius); }

    void tryDrop(Vec3 from, Point outward) {
        const bool isCrowded = std::ranges::any_of(shape_.drops, [&](const Drop& other) {
            return dot(other.from - from, other.from - from) < spacing() * spacing() / 4;
        });
        if (isCrowded) return;
        const Point start = {from.x, from.y};
        const Point landing = start + outward * settings_.dropReach;
        const float z = floorBelow(landing, from.z + settings_.height);
        if (from.z - z <= settings_.stepHeight || from.z - z > settings_.maxDropHeight) return;
        const float top = from.z + settings_.height;
        const float lip = from.z + settings_.kerb + settings_.pixel;
        if (!isClear(start + outward * (settings_.dropReach / 2), lip, top)) return;
        if (!isClear(landing, z + std::max(settings_.stepHeight, settings_.radius), top)) return;
        shape_.drops.push_back({from, {landing.x, landing.y, z}});
    }

    /// The height of the first floor on the way down; minus infinity if there is none.
    [[nodiscard]] float floorBelow(Point at, float start) const {
        float highest = -kNoWay;
        for (const Triangle& triangle : triangles_) {
            if (triangle.normal.z < std::max(settings_.walkableZ, 0.1F) || !isNear(triangle, at, 0)) continue;
            const Vec3 corner = triangle.corners[0];
            const float z =
                corner.z - (triangle.normal.x * (at.x - corner.x) + triangle.normal.y * (at.y - corner.y)) /
                               triangle.normal.z;
            if (z > highest && z < start && touches(triangle, at, kSlop, -kNoWay, kNoWay)) highest = z;
        }
        return highest;
    }

    [[nodiscard]] bool isClear(Point at, float bottom, float top) const {
        return std::ranges::none_of(triangles_, [&](const Triangle& triangle) {
            return triangle.high.z > bottom && triangle.low.z < top &&
                   isNear(triangle, at, settings_.radius) &&
                   touches(triangle, at, settings_.radius, bottom, top);
        });
    }

    static bool isNear(const Triangle& triangle, Point at, float range) {
        return at.x >= triangle.low.x - range && at.x <= triangle.high.x + range &&
               at.y >= triangle.low.y - range && at.y <= triangle.high.y + range;
    }

    [[nodiscard]] bool touches(const Triangle& triangle, Point at, float radius, float bottom,
                               float top) const {
        return kernels_.within(Slicer(triangle).between(bottom, top), at.x, at.y, 0, radius) != 0;
    }

    const Settings& settings_;
    const simd::PixelKernels& kernels_;
    std::span<const Triangle> triangles_;
    TileShape& shape_;
};

}  // namespace

void findDrops(const BakeSource& source, std::span<const Triangle> triangles, TileShape& shape) {
    DropFinder finder(source, triangles, shape);
    for (std::size_t index = 0; index < shape.polygons.size(); ++index) {
        const Trapezoid& polygon = shape.polygons[index];
        const std::array<Point, 4> at = polygon.corners();
        if (std::min(at[1].x, at[2].x) < shape.size) finder.tryEdge(polygon, at[1], at[2]);
        if (std::max(at[3].x, at[0].x) > 0) finder.tryEdge(polygon, at[3], at[0]);
        for (const bool isTop : {false, true}) {
            const float y = isTop ? polygon.y1 : polygon.y0;
            if (y == 0 || y == shape.size) continue;
            // The stretches between its joints.
            for (float x = polygon.leftAt(y); x < polygon.rightAt(y);) {
                Joint next = {.from = polygon.rightAt(y), .to = kNoWay};
                for (const Joint& joint : shape.joints) {
                    if ((isTop ? joint.lower : joint.upper) == index && joint.to > x &&
                        joint.from < next.from)
                        next = joint;
                }
                const Point left = {x, y}, right = {std::max(next.from, x), y};
                finder.tryEdge(polygon, isTop ? right : left, isTop ? left : right);
                x = next.to;
            }
        }
    }
}

}  // namespace throng::detail::nav
