#include "core/mask/tiles.hpp"

namespace throng::detail {
namespace {

std::size_t tilesAlong(const simd::StampAxis& axis) {
    return (axis.end - 1) / simd::kTileSide - axis.begin / simd::kTileSide + 1;
}

/// Joins rectangles that are side by side and equally tall, then swaps the axes of all.
void joinAndTranspose(Array<PixelRect>& rects) {
    std::sort(rects.begin(), rects.end(),
              [](const PixelRect& a, const PixelRect& b) { return a.y != b.y ? a.y < b.y : a.x < b.x; });
    std::size_t kept = 0;
    for (const PixelRect& rect : rects) {
        PixelRect* last = kept > 0 ? &rects[kept - 1] : nullptr;
        if (last != nullptr && last->y == rect.y && last->height == rect.height &&
            last->x + last->width == rect.x) {
            last->width += rect.width;
        } else {
            rects[kept++] = rect;
        }
    }
    rects.erase(rects.begin() + static_cast<std::ptrdiff_t>(kept), rects.end());
    for (PixelRect& rect : rects) rect = {rect.y, rect.x, rect.height, rect.width};
}

}  // namespace

StampBins::StampBins(Allocator& allocator, TileGrid grid)
    : grid_(grid),
      stamps_(allocator),
      tiles_(allocator),
      entries_(std::max(grid.count(), 8 * kMaxStamps), allocator),
      counters_(grid.count(), 0, allocator) {
    stamps_.reserve(kMaxStamps);
    tiles_.reserve(grid.count());
}

bool StampBins::add(const simd::PlacedStamp& stamp) {
    const std::size_t entries = entryCount_ + tilesAlong(stamp.x) * tilesAlong(stamp.y);
    if (stamps_.size() == kMaxStamps || entries > maxEntries()) return false;
    entryCount_ = entries;
    stamps_.push_back(stamp);
    forEachTile(boundsOf(stamp), [&](int column, int row) {
        if (counters_[grid_.indexOf(column, row)]++ != 0) return;
        tiles_.push_back({static_cast<std::uint16_t>(column), static_cast<std::uint16_t>(row), 0, 0});
    });
    return true;
}

StampBatch StampBins::sort() {
    std::uint32_t next = 0;
    for (TileWork& tile : tiles_) {
        tile.begin = next;
        next += std::exchange(counters_[grid_.indexOf(tile.column, tile.row)], next);
        tile.end = next;
    }
    for (std::size_t i = 0; i < stamps_.size(); ++i) {
        forEachTile(boundsOf(stamps_[i]), [&](int column, int row) {
            entries_[counters_[grid_.indexOf(column, row)]++] = static_cast<std::uint16_t>(i);
        });
    }
    return {stamps_, tiles_, {entries_.data(), entryCount_}};
}

void StampBins::clear() {
    for (const TileWork& tile : tiles_) counters_[grid_.indexOf(tile.column, tile.row)] = 0;
    stamps_.clear();
    tiles_.clear();
    entryCount_ = 0;
}

DirtyTiles::DirtyTiles(Allocator& allocator, TileGrid grid)
    : grid_(grid),
      boxes_(grid.count(), allocator),
      markedRows_(grid.rows(), 0, allocator),
      rects_(allocator) {
    rects_.reserve(grid.count());
}

void DirtyTiles::mark(const PixelRect& rect) {
    forEachTile(rect, [&](int column, int row) {
        const PixelRect part = partInTile(rect, column, row);
        const std::size_t index = grid_.indexOf(column, row);
        Box& box = boxes_[index];
        if (box.right == 0) markedRows_[row] = 1;
        box = {std::min(box.left, std::uint8_t(part.x)), std::min(box.top, std::uint8_t(part.y)),
               std::max(box.right, std::uint8_t(part.x + part.width)),
               std::max(box.bottom, std::uint8_t(part.y + part.height))};
    });
}

std::span<const PixelRect> DirtyTiles::take() {
    rects_.clear();
    for (int row = 0; row < grid_.rows(); ++row) {
        if (std::exchange(markedRows_[row], 0) == 0) continue;
        for (int column = 0; column < grid_.columns(); ++column) {
            const Box box = std::exchange(boxes_[grid_.indexOf(column, row)], {});
            if (box.right != 0)
                rects_.push_back({column * simd::kTileSide + box.left, row * simd::kTileSide + box.top,
                                  box.right - box.left, box.bottom - box.top});
        }
    }
    joinAndTranspose(rects_);
    joinAndTranspose(rects_);
    return rects_;
}

}  // namespace throng::detail
