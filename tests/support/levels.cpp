#include "tests/support/levels.hpp"

#include <cmath>
#include <numbers>
#include <vector>

#include "tests/support/dice.hpp"
#include "tests/support/must.hpp"

namespace throng::testing {
namespace {

/// Like a sine of period 1, from arithmetic alone.
double wave(double turns) {
    const double x = 2 * (turns - std::floor(turns)) - 1;
    return 4 * x * (1 - std::abs(x));
}

double hillHeight(double x, double y) {
    return 150 * wave(x / 5300) * wave(y / 4100) + 30 * wave((x + y) / 1700) + 8 * wave((x - 2 * y) / 900);
}

}  // namespace

Piece bakeBlock(Vec3d low, Vec3d high) {
    return must(Piece::bake(BoxDef{(low + high) * 0.5, (high - low) * 0.5}));
}

Quat yawBy(double degrees) { return {0, 0, std::sin(radians(degrees) / 2), std::cos(radians(degrees) / 2)}; }

double radians(double degrees) { return degrees * std::numbers::pi / 180; }

void addTriangle(Mesh& mesh, Vec3d a, Vec3d b, Vec3d c) {
    const Vec3d vertices[] = {a, b, c};
    const std::uint32_t indices[] = {0, 1, 2};
    must(mesh.add(TrianglesDef{vertices, indices}));
}

void addSheet(Mesh& mesh, Vec3d corner, Vec3d u, Vec3d v, int cellsU, int cellsV) {
    const auto at = [&](int i, int j) { return corner + u * (1.0 * i / cellsU) + v * (1.0 * j / cellsV); };
    for (int j = 0; j < cellsV; ++j) {
        for (int i = 0; i < cellsU; ++i) {
            addTriangle(mesh, at(i, j), at(i + 1, j), at(i + 1, j + 1));
            addTriangle(mesh, at(i, j), at(i + 1, j + 1), at(i, j + 1));
        }
    }
}

void addBlock(Mesh& mesh, Vec3d low, Vec3d high) {
    must(mesh.add(BoxDef{(low + high) * 0.5, (high - low) * 0.5}));
}

void addStairs(Mesh& mesh, Vec3d foot, int steps, double rise, double run, double width) {
    for (int step = 0; step < steps; ++step) {
        addBlock(mesh, foot + Vec3d{step * run, -width / 2, 0},
                 foot + Vec3d{(step + 1) * run, width / 2, (step + 1) * rise});
    }
}

void translate(Mesh& mesh, Vec3d offset) {
    for (Vec3d& vertex : mesh.vertices) vertex = vertex + offset;
}

Mesh makeFloor(double halfSize) { return makeSlope(0, halfSize); }

Mesh makeSlope(double degrees, double halfSize) {
    const double rise = std::tan(radians(degrees));
    Mesh mesh;
    addSheet(mesh, Vec3d{1, 1, rise} * -halfSize, Vec3d{1, 0, rise} * (2 * halfSize), {0, 2 * halfSize, 0});
    return mesh;
}

Mesh makeFlatGrid() {
    Mesh mesh;
    addSheet(mesh, {-12800, -12800, 0}, {25600, 0, 0}, {0, 25600, 0}, 32, 32);
    return mesh;
}

Mesh makeTerrain(int cells) {
    constexpr double kCell = 100;
    std::vector<float> heights;
    for (int row = 0; row <= cells; ++row) {
        for (int column = 0; column <= cells; ++column) {
            heights.push_back(static_cast<float>(hillHeight(column * kCell, row * kCell)));
        }
    }
    Mesh mesh;
    const auto samples = static_cast<std::uint32_t>(cells + 1);
    must(mesh.add(HeightfieldDef{{}, kCell, kCell, samples, samples, heights}));

    Dice dice(7);
    for (int prop = 0; prop < cells * cells / 256; ++prop) {
        const double x = dice.between(400, cells * kCell - 400);
        const double y = dice.between(400, cells * kCell - 400);
        const Vec3d ground = {x, y, hillHeight(x, y)};
        if (prop % 8 == 0) {
            addStairs(mesh, ground - Vec3d{0, 0, 20}, 8, 20, 35, 250);
        } else {
            const Vec3d halfSize = {dice.between(50, 250), dice.between(50, 250), dice.between(30, 200)};
            must(mesh.add(BoxDef{ground, halfSize, {0, 0, dice.between(-1, 1), 1}}));
        }
    }
    return mesh;
}

Mesh makePlanet(double radius) {
    Mesh mesh;
    must(mesh.add(SphereDef{{}, radius, static_cast<int>(radius / 110)}));
    return mesh;
}

Level makeLevel(const Mesh& mesh, const Runtime& runtime) {
    Level level = must(Level::create(runtime));
    if (mesh.triangleCount() > 0) must(level.add(must(Piece::bake(mesh.triangles(), runtime.allocator))));
    return level;
}

}  // namespace throng::testing
