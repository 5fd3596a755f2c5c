// Throng on an engine's own threads: three worlds, each stepped from inside one of the engine's jobs.
#include <cinttypes>
#include <cstdio>
#include <stdexcept>

#include "job_system.hpp"
#include "throng/world.hpp"

namespace {

void check(const throng::Status& status) {
    if (!status) throw std::runtime_error(status.message());
}

template <class T>
T check(throng::Result<T> result) {
    check(result.status());
    return *std::move(result);
}

throng::World makeCrowd(throng::Executor& executor) {
    using namespace throng;
    const Runtime runtime = {.executor = &executor};
    Level level = check(Level::create(runtime));
    check(level.add(check(Piece::bake(BoxDef{.center = {0, 0, -50}, .halfSize = {10'000, 10'000, 50}}))));

    const CharacterDef def = {.avoids = true};
    std::vector<Vec3d> feet(8000);
    std::vector<Character> characters(feet.size());
    check(level.scatter(def, 1, feet));
    World world = check(World::create(std::move(level), {.runtime = runtime}));
    check(world.spawn({.type = check(world.addType(def)), .feet = feet}, characters));
    check(world.wander(characters));
    return world;
}

void stepWorld(void* worlds, std::uint32_t index) {
    check(static_cast<throng::World*>(worlds)[index].step(1.0F / 60));
}

}  // namespace

int main() try {
    JobSystem jobs(3);
    throng::World worlds[] = {makeCrowd(jobs), makeCrowd(jobs), makeCrowd(throng::serialExecutor())};
    for (int frame = 0; frame < 20; ++frame) jobs.run(3, stepWorld, worlds);

    // The threads change nothing, so the three hashes are equal.
    for (const throng::World& world : worlds) std::printf("%016" PRIx64 "\n", world.stateHash());
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
