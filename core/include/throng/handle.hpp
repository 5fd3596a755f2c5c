#pragma once

#include <cstdint>

namespace throng {

/// Names an object wherever it is stored. A removed object's index is used again with a new generation,
/// so an old handle is recognised as stale. The default handle is null.
template <class Tag>
struct Handle {
    std::uint32_t index = 0;
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    friend bool operator==(const Handle&, const Handle&) = default;
};

}  // namespace throng
