#include "core/spatial/query_checks.hpp"

#include "core/spatial/positions.hpp"

namespace throng::detail {
namespace {

Status checkLength(const std::string& what, float length) {
    return checkRange(what, length, 0, kMaxSpatialCoordinate);
}

Status checkDirection(const std::string& name, Vec3 direction) {
    if (direction == Vec3{}) return invalid(name, "'s direction is zero");
    return checkPoint(name + "'s direction", direction);
}

}  // namespace

Status refuse(const std::string& name, Vec3 point) { return checkPoint(name, point); }

Status refuse(const std::string& name, const Extent& extent) {
    return invalid(name, " has the half size ", extent.halfSize, " and the radius ", extent.radius,
                   "; each must be from 0 to ", kMaxSpatialCoordinate);
}

Status refuse(const std::string& name, const Sphere& sphere) {
    THRONG_TRY(checkPoint(name + "'s centre", sphere.center));
    return checkLength(name + "'s radius", sphere.radius);
}

Status refuse(const std::string& name, const Bounds& box) { return checkBox(name, box); }

Status refuse(const std::string& name, const Cone& cone) {
    THRONG_TRY(checkPoint(name + "'s apex", cone.apex));
    THRONG_TRY(checkDirection(name, cone.direction));
    THRONG_TRY(checkLength(name + "'s range", cone.range));
    return checkRange(name + "'s half angle", cone.halfAngle, 0, 180);
}

Status refuse(const std::string& name, const Ray& ray) {
    THRONG_TRY(checkPoint(name + "'s origin", ray.origin));
    THRONG_TRY(checkDirection(name, ray.direction));
    THRONG_TRY(checkRange(name + "'s length", ray.length, 0, std::numeric_limits<float>::infinity()));
    return refuse(name + "'s extent", ray.extent);
}

Status checkFilter(const QueryFilter& filter, std::size_t queries) {
    THRONG_TRY(checkSize("masks", filter.masks.size(), queries, true));
    return checkSize("ignored ids", filter.ignoredIds.size(), queries, true);
}

}  // namespace throng::detail
