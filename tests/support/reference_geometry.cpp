#include "tests/support/reference_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace throng::testing {
namespace {

double norm(Vec3d v) { return std::sqrt(dot(v, v)); }
Vec3d areaVector(const Triangle& t) { return cross(t[1] - t[0], t[2] - t[0]); }

bool projectsInside(Vec3d point, const Triangle& t) {
    for (int i = 0; i < 3; ++i) {
        if (dot(cross(t[(i + 1) % 3] - t[i], point - t[i]), areaVector(t)) < 0) return false;
    }
    return true;
}

double pointToSegment(Vec3d point, Vec3d from, Vec3d to) {
    const Vec3d along = to - from;
    const double share =
        dot(along, along) > 0 ? std::clamp(dot(point - from, along) / dot(along, along), 0.0, 1.0) : 0;
    return norm(from + along * share - point);
}

/// The least of the four end cases and, if it falls within both, the lines' common perpendicular.
double segmentToSegment(Vec3d p, Vec3d q, Vec3d a, Vec3d b) {
    double least = std::min(
        {pointToSegment(p, a, b), pointToSegment(q, a, b), pointToSegment(a, p, q), pointToSegment(b, p, q)});
    const Vec3d normal = cross(q - p, b - a);
    if (dot(normal, normal) > 1e-12) {
        const double s = dot(cross(a - p, b - a), normal) / dot(normal, normal);
        const double t = dot(cross(a - p, q - p), normal) / dot(normal, normal);
        if (s >= 0 && s <= 1 && t >= 0 && t <= 1)
            least = std::min(least, std::abs(dot(a - p, normal)) / norm(normal));
    }
    return least;
}

bool touches(const Triangle& t, const Boundsd& box) {
    for (int axis = 0; axis < 3; ++axis) {
        if (t[0][axis] < box.min[axis] && t[1][axis] < box.min[axis] && t[2][axis] < box.min[axis])
            return false;
        if (t[0][axis] > box.max[axis] && t[1][axis] > box.max[axis] && t[2][axis] > box.max[axis])
            return false;
    }
    return true;
}

}  // namespace

std::vector<Triangle> trianglesOf(const Mesh& mesh) {
    std::vector<Triangle> triangles;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const Triangle t = {mesh.vertices[mesh.indices[i]], mesh.vertices[mesh.indices[i + 1]],
                            mesh.vertices[mesh.indices[i + 2]]};
        if (norm(areaVector(t)) > 1e-3 * (norm(t[1] - t[0]) + norm(t[2] - t[0]))) triangles.push_back(t);
    }
    return triangles;
}

std::vector<Triangle> trianglesNear(const std::vector<Triangle>& triangles, const Boundsd& box) {
    std::vector<Triangle> near;
    std::ranges::copy_if(triangles, std::back_inserter(near),
                         [&](const Triangle& t) { return touches(t, box); });
    return near;
}

bool crosses(Vec3d from, Vec3d to, const Triangle& triangle) {
    const double before = dot(from - triangle[0], areaVector(triangle));
    const double after = dot(to - triangle[0], areaVector(triangle));
    return before * after < 0 && projectsInside(from + (to - from) * (before / (before - after)), triangle);
}

double distance(Vec3d from, Vec3d to, const Triangle& triangle) {
    if (crosses(from, to, triangle)) return 0;
    double least = HUGE_VAL;
    for (int i = 0; i < 3; ++i)
        least = std::min(least, segmentToSegment(from, to, triangle[i], triangle[(i + 1) % 3]));
    for (const Vec3d end : {from, to}) {
        if (!projectsInside(end, triangle)) continue;
        least = std::min(least,
                         std::abs(dot(end - triangle[0], areaVector(triangle))) / norm(areaVector(triangle)));
    }
    return least;
}

double clearance(const std::vector<Triangle>& triangles, Vec3d feet, const CharacterDef& def) {
    const Vec3d low = feet + Vec3d{0, 0, def.radius};
    const Vec3d high = feet + Vec3d{0, 0, 2.0 * def.halfHeight - def.radius};
    double least = 100;
    for (const Triangle& triangle : triangles) {
        const Vec3d reach = Vec3d{1, 1, 1} * (def.radius + std::max(least, 0.0));
        if (touches(triangle, {low - reach, high + reach}))
            least = std::min(least, distance(low, high, triangle) - def.radius);
    }
    return least;
}

}  // namespace throng::testing
