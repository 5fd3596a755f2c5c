// Plain measurements of a mesh, for checking what the readers and the arena make.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "throng/mesh.hpp"

namespace throng::testing {

struct Face {
    std::array<Vec3d, 3> corners;
    Vec3d area;  ///< along the front's normal

    [[nodiscard]] double size() const { return std::sqrt(dot(area, area)); }
};

inline std::vector<Face> facesOf(const Mesh& mesh) {
    std::vector<Face> faces;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const Vec3d a = mesh.vertices.at(mesh.indices[i]);
        const Vec3d b = mesh.vertices.at(mesh.indices[i + 1]);
        const Vec3d c = mesh.vertices.at(mesh.indices[i + 2]);
        faces.push_back({{a, b, c}, cross(b - a, c - a) * 0.5});
    }
    return faces;
}

struct MeshMeasures {
    Boundsd bounds;
    double area = 0;
    Vec3d facing;             ///< the sum of the faces' area vectors
    double volume = 0;        ///< positive for a closed mesh that faces out
    std::size_t slivers = 0;  ///< faces of no area
};

inline MeshMeasures measure(const Mesh& mesh) {
    MeshMeasures measures{.bounds = {mesh.vertices.at(0), mesh.vertices.at(0)}};
    for (const Vec3d& vertex : mesh.vertices) {
        for (int axis = 0; axis < 3; ++axis) {
            measures.bounds.min[axis] = std::min(measures.bounds.min[axis], vertex[axis]);
            measures.bounds.max[axis] = std::max(measures.bounds.max[axis], vertex[axis]);
        }
    }
    for (const Face& face : facesOf(mesh)) {
        measures.area += face.size();
        measures.facing = measures.facing + face.area;
        measures.volume += dot(face.corners[0], face.area) / 3;
        measures.slivers += face.size() == 0 ? 1 : 0;
    }
    return measures;
}

inline double distance(Vec3d a, Vec3d b) { return std::sqrt(dot(a - b, a - b)); }

}  // namespace throng::testing
