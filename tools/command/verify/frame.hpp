// A simulation's whole state after one tick, by name.
#pragma once

#include <string>
#include <vector>

#include "throng/io/simulation.hpp"
#include "throng/state_visitor.hpp"

namespace throng::command {

struct Column {
    std::string system;  ///< a phase's name, or "events"
    std::string field;   ///< such as "velocity.x"
    StateField::Type type = StateField::Type::Digest;
    std::vector<std::uint32_t> bits;  ///< by the index of the character's handle
};

struct Frame {
    std::uint64_t hash = 0;
    std::size_t characters = 0;
    std::vector<Column> columns;  ///< one that is absent is all zero
    int maskWidth = 0, maskHeight = 0;
    std::vector<std::uint8_t> pixels;
    std::vector<std::uint64_t> ids;  ///< by index, as in the trace. Files do not hold them

    [[nodiscard]] const Column* find(std::string_view system, std::string_view field) const;
};

/// Covers the state hash, the last tick's events and the mask's sums.
std::uint64_t hashOfTick(const io::Simulation& simulation);

Result<Frame> captureFrame(const io::Simulation& simulation);

}  // namespace throng::command
