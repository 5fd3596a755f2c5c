// What a frame costs at the C API's boundary: setting input and reading transforms after a step has emptied
// the caches. The list is in spawn order or shuffled; neither has anything to do with where its characters
// are stored. The peer copies as many bytes as the host gives and takes.
#include <algorithm>
#include <cstring>
#include <random>
#include <stdexcept>

#include "bench/race.hpp"
#include "throng/throng.h"

namespace throng::bench {
namespace {

void must(throng_status status) {
    if (status != THRONG_OK) throw std::runtime_error(throng_last_error());
}

void frameBoundary(benchmark::State& state, throng_space space, bool readsQuaternions, bool shuffles,
                   float rewind = 0) {
    constexpr std::size_t kCount = 100'000;
    throng_context_def contextDef = {.size = sizeof contextDef, .space = space, .threads = 1};
    throng_context* context = nullptr;
    throng_world* world = nullptr;
    throng_piece* floor = nullptr;
    must(throng_context_create(&contextDef, &context));
    must(throng_world_create(context, nullptr, &world));
    const double half = 35'000 / space.centimetres;
    const throng_box box = {{-half, -half, -half}, {half, half, half}};
    must(throng_piece_bake_box(context, &box, &floor));
    must(throng_world_add_piece(world, floor, nullptr, nullptr));

    std::vector<throng_character> characters(kCount);
    std::vector<throng_vec3> feet(kCount), inputs(kCount, {1, 0, 0});

    throng_spawn_def spawn = {.size = sizeof spawn, .feet = {feet.data(), kCount}};
    must(throng_world_add_type(world, nullptr, &spawn.type));
    must(throng_world_scatter(world, nullptr, 1, {feet.data(), kCount}));
    must(throng_world_spawn(world, &spawn, characters.data(), kCount));
    if (shuffles) std::ranges::shuffle(characters, std::mt19937(1));
    // The game's transforms: each a position, and then a quaternion or a yaw.
    const std::uint32_t stride =
        sizeof(throng_vec3) + (readsQuaternions ? sizeof(throng_quat) : sizeof(float));
    std::vector<char> transforms(kCount * stride);
    throng_read_def read = {.size = sizeof read, .feet = {transforms.data(), kCount, stride}};
    read.rewind = rewind;
    (readsQuaternions ? read.orientations : read.yaws) = {&transforms[sizeof(throng_vec3)], kCount, stride};

    const auto step = [&] { must(throng_world_step(world, 1.0F / 60)); };
    const auto exchange = [&] {
        must(throng_world_add_input(world, characters.data(), kCount, {inputs.data(), kCount}, 0));
        must(throng_world_read(world, characters.data(), kCount, &read));
        return std::size_t{0};
    };
    const std::size_t bytes = kCount * (sizeof(throng_vec3) + stride);
    std::vector<char> from(bytes, 1), to(bytes);
    const auto copy = [&] {
        benchmark::DoNotOptimize(std::memcpy(to.data(), from.data(), bytes));
        return std::size_t{0};
    };
    race(state, kCount, {"throng", exchange, step}, {{"copy", copy, step}});
    throng_piece_destroy(floor);
    throng_world_destroy(world);
    throng_context_destroy(context);
}

BENCHMARK_CAPTURE(frameBoundary, unreal_yaws, throng_space_unreal(), false, false)->Iterations(100);
BENCHMARK_CAPTURE(frameBoundary, unity_quaternions, throng_space_unity(), true, false)->Iterations(100);
BENCHMARK_CAPTURE(frameBoundary, unreal_yaws_interpolated, throng_space_unreal(), false, false, 0.5F)
    ->Iterations(100);
BENCHMARK_CAPTURE(frameBoundary, unity_quaternions_interpolated, throng_space_unity(), true, false, 0.5F)
    ->Iterations(100);
BENCHMARK_CAPTURE(frameBoundary, unreal_yaws_shuffled, throng_space_unreal(), false, true)->Iterations(100);
BENCHMARK_CAPTURE(frameBoundary, unity_quaternions_shuffled, throng_space_unity(), true, true)
    ->Iterations(100);

}  // namespace
}  // namespace throng::bench
