#pragma once

#include <cstdint>

namespace throng {

/// Puts this thread in IEEE mode (round to nearest, denormals kept, no traps) and restores the host's
/// mode on leaving the scope. Engines commonly flush denormals, which would change our bits.
class StandardFloatMode {
public:
    StandardFloatMode();
    ~StandardFloatMode();
    StandardFloatMode(const StandardFloatMode&) = delete;
    StandardFloatMode& operator=(const StandardFloatMode&) = delete;

private:
    std::uint64_t hostMode_;
};

}  // namespace throng
