#pragma once

#include "throng/world.hpp"
#include "tools/command/replay/replay.hpp"

namespace throng::command {

/// Boxes that hold everyone awake: as deep as half of `most` allows everywhere, and deeper over the focus.
std::vector<Cell> listCells(const World& world, const std::optional<Boundsd>& focus, std::size_t most);

}  // namespace throng::command
