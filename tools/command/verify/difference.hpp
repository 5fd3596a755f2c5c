// Where two frames part.
#pragma once

#include <optional>

#include "tools/command/verify/frame.hpp"

namespace throng::command {

struct Difference {
    struct Pixel {
        int x = 0, y = 0;
    };

    std::uint64_t tick = 0;
    std::string system;
    std::string kernel;  ///< the first to leave another state; empty if that is not known
    std::optional<std::size_t> character;
    std::optional<Pixel> pixel;
    std::string field;
    std::string expected, found;
    std::size_t count = 0;  ///< of the characters, or the pixels, that differ
};

/// Takes the suspected system if anything of it differs, and otherwise the first in a tick that does; then
/// the least id or the first pixel. If only the hashes differ, it says that.
Difference firstDifference(const Frame& expected, const Frame& found, std::string_view suspect = {});

}  // namespace throng::command
