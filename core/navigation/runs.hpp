// The free pixels of a heightfield as runs along X, with their ends smoothed into straight sides.
#pragma once

#include "core/navigation/heightfield.hpp"

namespace throng::detail::nav {

/// Spans that are joined along one row of cells.
struct Strip {
    std::int32_t firstSpan;                          ///< in Runs::stripSpans
    int x, y, length;                                ///< in cells
    std::array<std::int32_t, kCellPixels + 1> runs;  ///< where each row of pixels' runs start
};

/// Free pixels in a row. Pairs are indexed by kLeft and kRight.
struct Run {
    int ends[2];  ///< the first pixel, and the one after the last
    int y;
    std::int32_t strip;
    std::int32_t above[2], below[2];  ///< its outermost contacts, or -1
    float bottom[2], top[2];          ///< its smoothed ends
    bool hasVertexAbove;
    std::int32_t polygon;
};

/// Two runs that share pixel edges.
struct Contact {
    std::int32_t lower, upper;
    int ends[2];
};

struct Runs {
    Runs(const Heightfield& field, const Settings& settings, Allocator& scratch);

    /// The span under a run's pixel, or under its nearest end.
    [[nodiscard]] std::int32_t spanAt(const Run& run, int x) const {
        const Strip& strip = strips[run.strip];
        return stripSpans[strip.firstSpan +
                          std::clamp(x, run.ends[kLeft], run.ends[kRight] - 1) / kCellPixels - strip.x];
    }

    Array<Strip> strips;
    Array<std::int32_t> stripSpans;
    Array<Run> runs;  ///< each comes after those that it touches below
    Array<Contact> contacts;
};

}  // namespace throng::detail::nav
