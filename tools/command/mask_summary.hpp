#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "throng/coverage.hpp"

namespace throng::command {

/// What `throng coverage` and `throng paint` report.
struct MaskSummary {
    struct Replay {
        std::size_t strokes = 0;
        std::optional<std::size_t> completingStroke;  ///< from 1
    };

    int width = 0, height = 0;
    Coverage coverage;
    bool onDevice = false;
    std::string backendNote;  ///< the device's name, or why `auto` took the CPU
    std::optional<Replay> replay;
};

}  // namespace throng::command
