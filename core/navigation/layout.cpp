#include "core/navigation/layout.hpp"

namespace throng::detail::nav {

Layout::Layout(const Settings& bakedWith, std::span<const ShapePtr> shapes, Allocator& allocator)
    : settings(bakedWith), entries(allocator), forks_(1, Fork{}, allocator) {
    if (!shapes.empty()) root_ = shapes[0]->key;
    int largest = 0;
    for (const ShapePtr& shape : shapes) {
        root_ = {std::min(root_.x, shape->key.x), std::min(root_.y, shape->key.y)};
        largest = std::max(largest, shape->key.level);
    }
    root_ = {root_.x >> largest << largest, root_.y >> largest << largest, largest + 1};
    for (const ShapePtr& shape : shapes) {
        while (!root_.holds(shape->key)) ++root_.level;
    }

    entries.reserve(shapes.size());
    for (const ShapePtr& shape : shapes) {
        const TileKey& key = shape->key;
        std::int32_t fork = 0;
        for (int level = root_.level - 1;; --level) {
            const int which = ((key.x - root_.x) >> level & 1) | ((key.y - root_.y) >> level & 1) << 1;
            if (level == key.level) {
                forks_[fork][which] = ~static_cast<std::int32_t>(entries.size());
                break;
            }
            if (forks_[fork][which] == 0) {
                forks_[fork][which] = static_cast<std::int32_t>(forks_.size());
                forks_.push_back({});
            }
            fork = forks_[fork][which];
        }
        entries.push_back({shape, key.rect(settings.tile)});
    }
}

std::int32_t Layout::tileAt(Vec3d point) const {
    const double x = point.x / settings.tile - root_.x, y = point.y / settings.tile - root_.y;
    const double width = 1 << root_.level;
    if (!(x >= 0 && y >= 0 && x < width && y < width)) return -1;
    const auto column = static_cast<std::int32_t>(x), row = static_cast<std::int32_t>(y);
    std::int32_t child = 0;
    for (int level = root_.level - 1; level >= 0; --level) {
        child = forks_[child][(column >> level & 1) | (row >> level & 1) << 1];
        if (child <= 0) break;
    }
    return ~child;
}

Spot Layout::nearest(Vec3d point, const Reach& reach) const {
    return nearest(point, reach, [](std::int32_t, std::uint32_t) { return true; });
}

void Layout::consider(std::int32_t tile, std::uint32_t index, Point at, Nearest& found) const {
    const TileShape& shape = *entries[tile].shape;
    const Trapezoid& polygon = shape.polygons[index];
    const double z = found.point.z - shape.baseZ;
    if (z - polygon.maxZ > found.reach.below || polygon.minZ - z > found.reach.above) return;
    const Point closest = polygon.nearest(at);
    const double across = dot(closest - at, closest - at);
    if (!found.wants(across)) return;
    // Off its edges, so that what is seen from it does not hang on rounding.
    const Spot spot = spotAt(tile, index, polygon.inside(closest, 4 * kSlop));
    const double rise = spot.position.z - found.point.z;
    // Heights are known only so well.
    const double apart = std::max(std::abs(rise) - settings.cell, 0.0);
    // A point on a wall is as near to the floor inside it.
    const double distance = std::sqrt(across);
    const double weighed =
        distance +
        (polygon.seemsInside ? std::min(2 * distance, 0.45 * settings.erosion + 1.5 * settings.pixel) : 0);
    const double score = weighed * weighed + apart * apart;
    const double below =
        across > 0 ? std::min(found.reach.below, found.reach.belowBeside) : found.reach.below;
    if (rise > found.reach.above || -rise > below || score >= found.score) return;
    found.score = score;
    found.spot = spot;
}

std::size_t Layout::memoryBytes() const {
    std::size_t bytes = bytesHeld(entries) + bytesHeld(forks_);
    for (const Entry& entry : entries) bytes += entry.shape->memoryBytes();
    return bytes;
}

}  // namespace throng::detail::nav
