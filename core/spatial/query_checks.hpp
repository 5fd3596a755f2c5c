// What every batch of queries does first. Each isValid() is the quick test; refuse() says what is wrong.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/base/error.hpp"
#include "simd/spatial/query.hpp"
#include "throng/positions.hpp"
#include "throng/query.hpp"

namespace throng::detail {

inline bool isSize(float size) { return size >= 0 && size <= kMaxSpatialCoordinate; }
inline bool isValid(Vec3 point) { return isWithin(point, kMaxSpatialCoordinate); }
inline bool isDirection(Vec3 direction) { return isValid(direction) && direction != Vec3{}; }
inline bool isValid(const Extent& extent) {
    return isSize(extent.halfSize.x) && isSize(extent.halfSize.y) && isSize(extent.halfSize.z) &&
           isSize(extent.radius);
}
inline bool isValid(const Sphere& sphere) { return isValid(sphere.center) && isSize(sphere.radius); }
inline bool isValid(const Bounds& box) {
    return isValid(box.min) && isValid(box.max) && box.min.x <= box.max.x && box.min.y <= box.max.y &&
           box.min.z <= box.max.z;
}
inline bool isValid(const Cone& cone) {
    return isValid(cone.apex) && isDirection(cone.direction) && isSize(cone.range) && cone.halfAngle >= 0 &&
           cone.halfAngle <= 180;
}
inline bool isValid(const Ray& ray) {
    return isValid(ray.origin) && isDirection(ray.direction) && ray.length >= 0 && isValid(ray.extent);
}

/// `name` is the item's, such as "sphere 3". The item must be invalid.
Status refuse(const std::string& name, Vec3 point);
Status refuse(const std::string& name, const Extent& extent);
Status refuse(const std::string& name, const Sphere& sphere);
Status refuse(const std::string& name, const Bounds& box);
Status refuse(const std::string& name, const Cone& cone);
Status refuse(const std::string& name, const Ray& ray);

/// Refuses the first invalid item by its index.
template <class Items>
Status checkEach(std::string_view noun, const Items& items) {
    for (std::size_t index = 0; index < items.size(); ++index) {
        if (!isValid(items[index]))
            return refuse(std::string(noun) + ' ' + std::to_string(index), items[index]);
    }
    return {};
}

Status checkFilter(const QueryFilter& filter, std::size_t queries);

inline simd::Filter filterOf(const QueryFilter& filter, std::size_t query) {
    const bool ignores = !filter.ignoredIds.empty();
    return {filter.masks.empty() ? kAllGroups : filter.masks[query], ignores ? filter.ignoredIds[query] : 0,
            ignores ? 1U : 0U};
}

inline simd::Ball ballOf(Vec3 center, float radius, simd::Filter filter) {
    return {{center.x, center.y, center.z}, radius, filter};
}

/// In double precision, where no valid direction's square underflows.
inline Vec3 unit(Vec3d direction) {
    const double length = std::sqrt(dot(direction, direction));
    return {static_cast<float>(direction.x / length), static_cast<float>(direction.y / length),
            static_cast<float>(direction.z / length)};
}
inline Vec3 unit(Vec3 direction) { return unit(Vec3d{direction.x, direction.y, direction.z}); }

inline constexpr std::size_t kMaxQueryGrain = 512;

/// Queries a task: few enough to share out a modest batch, and enough to be worth waking a thread for.
inline std::size_t queryGrain(std::size_t queries) {
    return std::clamp<std::size_t>(queries / 64, 32, kMaxQueryGrain);
}

}  // namespace throng::detail
