#include "tools/command/jostling.hpp"

#include <algorithm>

#include "throng/errors.hpp"

namespace throng::command {

Status Jostling::look(const io::Simulation& simulation) {
    const World& world = simulation.world();
    worstOverlap = std::max<double>(worstOverlap, world.deepestOverlap());

    const std::span<const Character> characters = simulation.characters();
    starts_.resize(characters.size());
    ends_.resize(characters.size());
    lastMoves_.resize(simulation.indexLimit());
    THRONG_TRY(world.read(characters, {.feet = starts_, .interpolation = 0}));
    THRONG_TRY(world.read(characters, {.feet = ends_}));
    const double least = kLeastReversingSpeed * simulation.tickSeconds();
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const Vec3d moved = ends_[i] - starts_[i];
        LastMove move = {characters[i].generation};
        if (moved.x * moved.x + moved.y * moved.y > least * least)
            move = {move.generation, static_cast<float>(moved.x), static_cast<float>(moved.y)};
        const LastMove last = std::exchange(lastMoves_[characters[i].index], move);
        reversals += last.generation == move.generation && last.x * move.x + last.y * move.y < 0 ? 1 : 0;
    }
    return {};
}

}  // namespace throng::command
