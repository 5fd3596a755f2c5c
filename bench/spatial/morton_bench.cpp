#include "throng/morton.hpp"

#include <cstring>

#include "bench/spatial/race.hpp"
#include "tests/support/must.hpp"

namespace throng::bench {
namespace {

using testing::must;

/// `copy` copies the positions, 12 bytes a point. `traffic` copies less, so that it reads and writes as many
/// bytes in all as encoding does.
template <class Code>
void encode(benchmark::State& state, NanCheck check) {
    constexpr std::size_t kCount = 10'000'000;
    testing::Dice dice(1);
    const std::vector<Vec3> points = testing::makePoints(testing::Layout::Random, kCount, dice);
    const testing::Columns columns(points);
    const MortonGrid grid =
        must(MortonGrid::create({testing::kSetBox, sizeof(Code) == 4 ? 10 : 21}, {&serialExecutor()}));
    std::vector<Code> codes(kCount);
    std::vector<Vec3> copy(kCount);
    const auto copying = [&](std::size_t bytesEach) {
        return [&, bytesEach]() -> std::size_t {
            std::memcpy(static_cast<void*>(copy.data()), points.data(), kCount * bytesEach);
            benchmark::DoNotOptimize(copy.data());
            return 0;
        };
    };
    race(state, kCount, {"", [&] { return must(grid.encode(columns.positions(), codes, check)); }},
         {{"copy", copying(sizeof(Vec3))}, {"traffic", copying((sizeof(Vec3) + sizeof(Code)) / 2)}});
}

void keys32(benchmark::State& state, NanCheck check) { encode<std::uint32_t>(state, check); }
void keys64(benchmark::State& state, NanCheck check) { encode<std::uint64_t>(state, check); }

void once(benchmark::internal::Benchmark* benchmark) {
    benchmark->Iterations(9)->UseManualTime()->Unit(benchmark::kMillisecond);
}

BENCHMARK_CAPTURE(keys32, checkFirst, NanCheck::First)->Apply(once);
BENCHMARK_CAPTURE(keys32, checkWhileWriting, NanCheck::WhileWriting)->Apply(once);
BENCHMARK_CAPTURE(keys64, checkFirst, NanCheck::First)->Apply(once);
BENCHMARK_CAPTURE(keys64, checkWhileWriting, NanCheck::WhileWriting)->Apply(once);

}  // namespace
}  // namespace throng::bench
