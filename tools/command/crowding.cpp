#include "tools/command/crowding.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "throng/errors.hpp"

namespace throng::command {

Result<double> measureDensity(const io::Simulation& simulation) {
    constexpr double kCellCm = 400;
    std::vector<Vec3d> feet(simulation.characters().size());
    if (feet.empty()) return 0.0;
    THRONG_TRY(simulation.world().read(simulation.characters(), {.feet = feet}));
    // Rounding keeps ground at a height of zero in the middle of a cell.
    const auto cellOf = [](double cm) {
        return static_cast<std::uint64_t>(std::llround(cm / kCellCm)) & 0x1fffff;
    };
    std::vector<std::uint64_t> cells(feet.size());
    std::ranges::transform(feet, cells.begin(),
                           [&](Vec3d at) { return cellOf(at.x) << 42 | cellOf(at.y) << 21 | cellOf(at.z); });
    std::ranges::sort(cells);
    double pairs = 0;
    for (std::size_t i = 1, earlier = 0; i < cells.size(); ++i) {
        earlier = cells[i] == cells[i - 1] ? earlier + 1 : 0;
        pairs += static_cast<double>(earlier);
    }
    return 2 * pairs / static_cast<double>(cells.size()) / (kCellCm * kCellCm / 1e4);
}

Status countStuck(const io::Simulation& simulation, StuckCount& count) {
    constexpr std::size_t kSamples = 512;
    constexpr double kStuckSpeed = 10;
    const std::span<const Character> everyone = simulation.characters();
    const std::size_t size = std::min(kSamples, everyone.size());
    std::vector<Character> sample(size);
    for (std::size_t i = 0; i < size; ++i) sample[i] = everyone[i * everyone.size() / size];
    std::vector<Vec3d> from(size), to(size);
    std::vector<Vec3> inputs(size);
    std::vector<Playback> playbacks(size);
    std::array<bool, kSamples> asleep = {};
    const World& world = simulation.world();
    THRONG_TRY(world.read(sample, {.feet = from, .interpolation = 0}));
    THRONG_TRY(world.read(sample, {.feet = to, .lastInputs = inputs, .asleep = {asleep.data(), size}}));
    THRONG_TRY(world.animator().read(sample, playbacks));
    const double least = kStuckSpeed * simulation.tickSeconds();
    for (std::size_t i = 0; i < size; ++i) {
        const Vec3d moved = to[i] - from[i];
        const bool tries = dot(inputs[i], inputs[i]) >= 0.25F && !playbacks[i].clip && !asleep[i];
        count.stuck += tries && dot(moved, moved) < least * least ? 1 : 0;
    }
    count.sampled += size;
    return {};
}

}  // namespace throng::command
