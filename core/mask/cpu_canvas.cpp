// A mask in host memory. It is stored tile by tile, so that a stamp touches a few pages and whole cache
// lines, where rows of a large image would each cost a page of their own.
#include <atomic>
#include <bit>
#include <cstring>

#include "core/mask/canvas.hpp"

namespace throng::detail {
namespace {

using simd::kTileBytes;
using simd::kTileSide;

/// A task paints at least about this many pairs of stamp and row of tiles.
constexpr std::size_t kPaintGrain = 32;
constexpr std::size_t kWordsInARow = StampBins::kMaxStamps / 64;
constexpr std::size_t kClearGrain = 256;

class CpuCanvas final : public Canvas {
public:
    explicit CpuCanvas(const CanvasDef& def)
        : context_(def.context),
          kernels_(simd::maskKernels(def.context.target)),
          grid_(def.grid),
          revealByte_(def.revealByte),
          pixels_(grid_.count() * kTileBytes, context_.allocator),
          range_(def.range != nullptr ? pixels_.size() : 0, context_.allocator),
          tiles_(grid_.count(), context_.allocator),
          stampsInRows_(grid_.rows() * kWordsInARow, 0, context_.allocator) {
        context_.forEachTask(grid_.rows(), [&](std::size_t task) {
            const auto row = static_cast<int>(task);
            fillRow(pixels_, row, nullptr);
            if (def.range != nullptr) fillRow(range_, row, def.range);
            recountRow(row, false);
        });
    }

    Status clear() override {
        context_.forEachRange(tiles_.size(), kClearGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t index = begin; index < end; ++index) {
                Tile& tile = tiles_[index];
                if (!tile.painted) continue;
                std::memset(&pixels_[index * kTileBytes], 0, kTileBytes);
                tile = {{tile.sums.range, revealByte_ > 0 ? tile.sums.range : 0}, false};
            }
        });
        return {};
    }

    Status load(const Sampler& image) override {
        context_.forEachTask(grid_.rows(), [&](std::size_t row) {
            fillRow(pixels_, static_cast<int>(row), &image);
            recountRow(static_cast<int>(row), true);
        });
        return {};
    }

    Status setBrushImages(std::span<const std::uint8_t> bytes) override {
        brushImages_ = bytes.data();
        return {};
    }

    /// A task takes whole rows of tiles, so all that this thread does for a stamp is to name its rows.
    Result<std::uint64_t> paint(Strided<const Stamp> stamps, const StampTarget& target,
                                DirtyTiles& dirty) override {
        constexpr float kMargin = 2;  // pixels, for rounding and the least radius
        const auto rowAt = [last = static_cast<float>(grid_.height - 1)](float y) {
            return static_cast<std::size_t>(static_cast<int>(std::clamp(y, 0.0F, last)) / kTileSide);
        };
        std::size_t top = SIZE_MAX, bottom = 0, pairs = 0;
        for (std::size_t i = 0; i < stamps.size(); ++i) {
            const Stamp stamp = stamps[i];
            const std::size_t first = rowAt(stamp.center.y - stamp.radius.y - kMargin);
            const std::size_t last = rowAt(stamp.center.y + stamp.radius.y + kMargin);
            for (std::size_t row = first; row <= last; ++row)
                stampsInRows_[row * kWordsInARow + i / 64] |= std::uint64_t{1} << i % 64;
            top = std::min(top, first);
            bottom = std::max(bottom, last);
            pairs += last - first + 1;
        }
        const std::size_t rows = bottom - top + 1;
        std::atomic<std::uint64_t> fall = 0;
        context_.forEachRange(rows, kPaintGrain * rows / pairs + 1, [&](std::size_t begin, std::size_t end) {
            std::uint64_t own = 0;
            for (std::size_t row = top + begin; row < top + end; ++row)
                own += paintRow(static_cast<int>(row), stamps, target, dirty);
            fall += own;
        });
        return fall.load();
    }

    [[nodiscard]] Result<CoverageSums> sum(const PixelRect& region) const override {
        CoverageSums sums;
        forEachTile(region, [&](int column, int row) {
            const PixelRect part = partInTile(region, column, row);
            const std::size_t index = grid_.indexOf(column, row);
            sums.add(part == extentOf(column, row) ? tiles_[index].sums : count(index, part),
                     simd::kLevelsPerByte);
        });
        return sums;
    }

    Status read(const PixelRect& region, std::uint8_t* bytes, std::size_t pitch) const override {
        copyOut(pixels_, region, bytes, pitch);
        return {};
    }

    Status readRange(std::uint8_t* bytes) const override {
        copyOut(range_, {0, 0, grid_.width, grid_.height}, bytes, grid_.width);
        return {};
    }

    [[nodiscard]] std::optional<DeviceImage> deviceImage() const override { return std::nullopt; }

private:
    struct Tile {
        simd::RunSums sums;  ///< in bytes
        bool painted;
    };

    static std::size_t offsetOf(std::size_t tile, int x, int y) {
        return tile * kTileBytes + static_cast<std::size_t>(y * kTileSide + x);
    }

    [[nodiscard]] const std::uint8_t* rangeAt(std::size_t offset) const {
        return range_.empty() ? nullptr : &range_[offset];
    }

    /// The part of a tile that lies on the mask. The rest stays zero.
    [[nodiscard]] PixelRect extentOf(int column, int row) const {
        return partInTile({0, 0, grid_.width, grid_.height}, column, row);
    }

    void copyOut(const Array<std::uint8_t>& plane, const PixelRect& region, std::uint8_t* bytes,
                 std::size_t pitch) const {
        forEachTile(region, [&](int column, int row) {
            const PixelRect part = partInTile(region, column, row);
            const std::uint8_t* from = &plane[offsetOf(grid_.indexOf(column, row), part.x, part.y)];
            std::uint8_t* to = bytes + (row * kTileSide + part.y - region.y) * pitch +
                               (column * kTileSide + part.x - region.x);
            for (std::size_t y = 0; y < std::size_t(part.height); ++y) {
                std::memcpy(to + y * pitch, from + y * kTileSide, part.width);
            }
        });
    }

    /// Fills a row of tiles from an image, or with zeros.
    void fillRow(Array<std::uint8_t>& plane, int row, const Sampler* image) const {
        const std::size_t first = grid_.indexOf(0, row);
        const std::size_t columns = grid_.columns();
        std::memset(&plane[first * kTileBytes], 0, columns * kTileBytes);
        if (image == nullptr) return;
        std::uint8_t line[kMaxImageSide] = {};
        for (int y = 0; y < extentOf(0, row).height; ++y) {
            image->readBytes(row * kTileSide + y, line);
            for (std::size_t column = 0; column < columns; ++column) {
                std::memcpy(&plane[offsetOf(first + column, 0, y)], line + column * kTileSide, kTileSide);
            }
        }
    }

    void recountRow(int row, bool painted) {
        for (int column = 0; column < grid_.columns(); ++column) {
            const std::size_t index = grid_.indexOf(column, row);
            tiles_[index] = {count(index, extentOf(column, row)), painted};
        }
    }

    [[nodiscard]] simd::RunSums count(std::size_t tile, const PixelRect& part) const {
        const int rowsInRun = part.width == kTileSide ? part.height : 1;
        simd::RunSums sums = {0, 0};
        for (int y = part.y; y < part.y + part.height; y += rowsInRun) {
            const std::size_t offset = offsetOf(tile, part.x, y);
            const simd::RunSums run = kernels_.sumByteRun(&pixels_[offset], rangeAt(offset),
                                                          part.width * rowsInRun, revealByte_, ~0U);
            sums = {sums.range + run.range, sums.hidden + run.hidden};
        }
        return sums;
    }

    std::uint64_t paintRow(int row, Strided<const Stamp> stamps, const StampTarget& target,
                           DirtyTiles& dirty) {
        std::uint64_t fall = 0;
        for (std::size_t word = 0; 64 * word < stamps.size(); ++word) {
            for (std::uint64_t left = std::exchange(stampsInRows_[row * kWordsInARow + word], 0); left != 0;
                 left &= left - 1) {
                simd::PlacedStamp placed;
                if (!place(stamps[64 * word + std::countr_zero(left)], target, placed)) continue;
                PixelRect part = boundsOf(placed);
                part.y = std::max(placed.y.begin, row * kTileSide);
                part.height = std::min(placed.y.end, (row + 1) * kTileSide) - part.y;
                if (part.height <= 0) continue;
                dirty.mark(part);
                forEachTile(part, [&](int column, int /*row*/) { fall += paintTile(placed, column, row); });
            }
        }
        return fall;
    }

    std::uint32_t paintTile(const simd::PlacedStamp& stamp, int column, int row) {
        const std::size_t index = grid_.indexOf(column, row);
        const std::uint32_t fall = kernels_.paintTile({.pixels = &pixels_[index * kTileBytes],
                                                       .range = rangeAt(index * kTileBytes),
                                                       .left = column * kTileSide,
                                                       .top = row * kTileSide,
                                                       .stamp = stamp,
                                                       .brushImages = brushImages_,
                                                       .revealByte = revealByte_});
        tiles_[index].sums.hidden -= fall;
        tiles_[index].painted = true;
        return fall;
    }

    Context context_;
    const simd::MaskKernels& kernels_;
    TileGrid grid_;
    std::uint32_t revealByte_;
    Array<std::uint8_t> pixels_;
    Array<std::uint8_t> range_;  ///< empty: 255 everywhere
    Array<Tile> tiles_;
    Array<std::uint64_t> stampsInRows_;  ///< a bit for each that may touch a row of tiles; zero between calls
    const std::uint8_t* brushImages_ = nullptr;
};

}  // namespace

Owned<Canvas> makeCpuCanvas(const CanvasDef& def) {
    return makeCanvas<CpuCanvas>(def.context.allocator, def);
}

}  // namespace throng::detail
