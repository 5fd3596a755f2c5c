// Plain double-precision geometry that shares nothing with the kernels, to check them against.
#pragma once

#include <array>
#include <vector>

#include "throng/character.hpp"
#include "throng/mesh.hpp"

namespace throng::testing {

using Triangle = std::array<Vec3d, 3>;

/// The mesh's triangles that have an area.
std::vector<Triangle> trianglesOf(const Mesh& mesh);
std::vector<Triangle> trianglesNear(const std::vector<Triangle>& triangles, const Boundsd& box);

bool crosses(Vec3d from, Vec3d to, const Triangle& triangle);
double distance(Vec3d from, Vec3d to, const Triangle& triangle);

/// From the capsule's surface to the nearest triangle, up to 100; negative where it has sunk in.
double clearance(const std::vector<Triangle>& triangles, Vec3d feet, const CharacterDef& def);

}  // namespace throng::testing
