// Sorting stamps into the tiles that they touch, and remembering what they changed. Neither class allocates
// after construction, and each call costs in proportion to the rows of tiles touched.
#pragma once

#include <cstdint>
#include <span>

#include "core/base/memory.hpp"
#include "simd/mask/kernels.hpp"
#include "throng/image.hpp"

namespace throng::detail {

struct TileGrid {
    int width, height;  ///< in pixels

    [[nodiscard]] int columns() const { return (width + simd::kTileSide - 1) / simd::kTileSide; }
    [[nodiscard]] int rows() const { return (height + simd::kTileSide - 1) / simd::kTileSide; }
    [[nodiscard]] std::size_t count() const { return indexOf(0, rows()); }
    [[nodiscard]] std::size_t indexOf(int column, int row) const {
        return static_cast<std::size_t>(row) * columns() + column;
    }
};

/// The part of a rectangle that lies in one tile, relative to the tile's corner.
inline PixelRect partInTile(const PixelRect& rect, int column, int row) {
    const int x = rect.x - column * simd::kTileSide;
    const int y = rect.y - row * simd::kTileSide;
    const int left = std::max(x, 0);
    const int top = std::max(y, 0);
    return {left, top, std::min(x + rect.width, simd::kTileSide) - left,
            std::min(y + rect.height, simd::kTileSide) - top};
}

/// Calls visit(column, row) for the tiles that a rectangle touches.
template <class Visit>
void forEachTile(const PixelRect& rect, const Visit& visit) {
    for (int row = rect.y / simd::kTileSide; row * simd::kTileSide < rect.y + rect.height; ++row) {
        for (int column = rect.x / simd::kTileSide; column * simd::kTileSide < rect.x + rect.width;
             ++column) {
            visit(column, row);
        }
    }
}

inline PixelRect boundsOf(const simd::PlacedStamp& stamp) {
    return {stamp.x.begin, stamp.y.begin, stamp.x.end - stamp.x.begin, stamp.y.end - stamp.y.begin};
}

/// A tile, and the entries [begin, end) that list its stamps.
struct TileWork {
    std::uint16_t column, row;
    std::uint32_t begin, end;
};

struct StampBatch {
    std::span<const simd::PlacedStamp> stamps;
    std::span<const TileWork> tiles;
    std::span<const std::uint16_t> entries;  ///< indices of stamps
};

/// Gathers a bounded batch for a device, so that any number of stamps of any size can be painted in fixed
/// memory.
class StampBins {
public:
    static constexpr std::size_t kMaxStamps = 8192;

    StampBins(Allocator& allocator, TileGrid grid);

    [[nodiscard]] std::size_t maxEntries() const { return entries_.size(); }
    [[nodiscard]] bool empty() const { return stamps_.empty(); }

    /// False if it does not fit. Any stamp fits into empty bins.
    bool add(const simd::PlacedStamp& stamp);
    /// Valid until clear(), which must come before the next add().
    StampBatch sort();
    void clear();

private:
    TileGrid grid_;
    Array<simd::PlacedStamp> stamps_;
    Array<TileWork> tiles_;
    Array<std::uint16_t> entries_;
    Array<std::uint32_t> counters_;  ///< by tile: its number of stamps, then where its next entry goes
    std::size_t entryCount_ = 0;
};

/// Keeps one box for each tile.
class DirtyTiles {
public:
    DirtyTiles(Allocator& allocator, TileGrid grid);

    /// Calls on different rows of tiles may run at once.
    void mark(const PixelRect& rect);
    /// Joins the boxes that line up, and forgets them.
    std::span<const PixelRect> take();

private:
    /// Empty while `right` is 0.
    struct Box {
        std::uint8_t left = simd::kTileSide, top = simd::kTileSide, right = 0, bottom = 0;
    };

    TileGrid grid_;
    Array<Box> boxes_;
    Array<std::uint8_t> markedRows_;
    Array<PixelRect> rects_;
};

}  // namespace throng::detail
