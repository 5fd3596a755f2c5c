// Small levels for navigation, and single queries.
#pragma once

#include <cmath>

#include "tests/support/levels.hpp"
#include "tests/support/must.hpp"
#include "throng/nav_mesh.hpp"

namespace throng::testing {

/// A floor that a wall along Y, 20 thick and 300 high, cuts in two but for the gaps, given by their ends in
/// order.
inline Mesh makeWalledYard(std::initializer_list<double> gapEnds, double halfSize = 1000) {
    Mesh mesh = makeFloor(halfSize);
    std::vector<double> ends = {-halfSize};
    ends.insert(ends.end(), gapEnds);
    ends.push_back(halfSize);
    for (std::size_t i = 0; i < ends.size(); i += 2)
        addBlock(mesh, {-10, ends[i], 0}, {10, ends[i + 1], 300});
    return mesh;
}

inline NavMesh bakeMeshOf(const Mesh& mesh, const CharacterDef& walker = {}, const NavMeshDef& def = {}) {
    return must(NavMesh::bake(makeLevel(mesh), walker, def));
}

inline float wayLength(const NavMesh& mesh, Vec3d from, Vec3d to) {
    float length = 0;
    must(mesh.distances({&from, 1}, {&to, 1}, {&length, 1}));
    return length;
}

inline bool hasWay(const NavMesh& mesh, Vec3d from, Vec3d to) { return wayLength(mesh, from, to) != kNoWay; }

inline std::vector<PathPoint> wayPoints(const NavMesh& mesh, Vec3d from, Vec3d to) {
    Path path;
    std::vector<PathPoint> points(256);
    must(mesh.findPaths({&from, 1}, {&to, 1}, {&path, 1}, points));
    points.resize(path.pointCount);
    return points;
}

inline double across(Vec3d a, Vec3d b) { return std::hypot(a.x - b.x, a.y - b.y); }

}  // namespace throng::testing
