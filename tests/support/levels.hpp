// Generated levels, shared by the tests and the benchmarks. The floor is at z = 0 unless one says otherwise.
#pragma once

#include <initializer_list>

#include "throng/level.hpp"
#include "throng/mesh.hpp"

namespace throng::testing {

void addTriangle(Mesh& mesh, Vec3d a, Vec3d b, Vec3d c);
/// A parallelogram from `corner` along `u` and `v`, cut into cells; its front faces along u x v.
void addSheet(Mesh& mesh, Vec3d corner, Vec3d u, Vec3d v, int cellsU = 1, int cellsV = 1);
void addBlock(Mesh& mesh, Vec3d low, Vec3d high);
/// Steps that climb along +X from `foot`, which is the middle of the first riser's base.
void addStairs(Mesh& mesh, Vec3d foot, int steps, double rise, double run, double width);
void translate(Mesh& mesh, Vec3d offset);

/// Two triangles around the origin.
Mesh makeFloor(double halfSize = 3000);
/// A plane through the origin that rises along +X.
Mesh makeSlope(double degrees, double halfSize = 3000);
/// 2,048 triangles, 256 m wide.
Mesh makeFlatGrid();
/// Hills of 1 m cells, with boxes and stairs; 256 cells give 136k triangles. The same bits everywhere.
Mesh makeTerrain(int cells);

/// About the origin, with edges of about 1.3 m.
Mesh makePlanet(double radius);

Level makeLevel(const Mesh& mesh, const Runtime& runtime = {});
/// A box of its own, about the origin of its own frame.
Piece bakeBlock(Vec3d low, Vec3d high);

/// A turn about Z.
Quat yawBy(double degrees);
double radians(double degrees);

}  // namespace throng::testing
