// Throng inside a game loop: bake a level, spawn, and each frame add input, step and read back.
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include "throng/world.hpp"

namespace {

void check(const throng::Status& status) {
    if (status) return;
    std::fprintf(stderr, "%s\n", status.message().c_str());
    std::exit(EXIT_FAILURE);
}

template <class T>
T check(throng::Result<T> result) {
    check(result.status());
    return *std::move(result);
}

}  // namespace

int main() {
    using namespace throng;

    Mesh mesh;
    check(mesh.add(BoxDef{.center = {0, 0, -50}, .halfSize = {2000, 2000, 50}}));   // a floor
    check(mesh.add(BoxDef{.center = {550, 0, 150}, .halfSize = {50, 2000, 150}}));  // a wall at x = 500
    Level level = check(Level::create());
    check(level.add(check(Piece::bake(mesh.triangles()))));
    World world = check(World::create(std::move(level)));

    std::vector<Vec3d> feet = {{0, -100, kFloorGap}, {0, 0, kFloorGap}, {0, 100, kFloorGap}};
    std::vector<Character> characters(feet.size());
    const CharacterType type = check(world.addType(CharacterDef::thirdPerson()));
    check(world.spawn({.type = type, .feet = feet}, characters));

    const std::vector<Vec3> inputs(characters.size(), Vec3{1, 0, 0});
    for (int frame = 0; frame < 120; ++frame) {
        check(world.addInput(characters, inputs));
        check(world.step(1.0F / 60));
        check(world.read(characters, {.feet = feet}));
    }
    for (const Vec3d& spot : feet) std::printf("stopped at x = %.0f, y = %.0f\n", spot.x, spot.y);
}
