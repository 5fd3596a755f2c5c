// How much a crowd slows whoever walks through it.
#pragma once

#include <bit>

#include "core/navigation/shape.hpp"

namespace throng::detail::nav {

/// A grid of added costs that wraps round: every 410 m across, and every fourth storey.
class Congestion {
public:
    static constexpr double kCellSize = 320;
    static constexpr int kSide = 128;
    static constexpr int kLayers = 4;
    static constexpr std::size_t kCells = std::size_t{kSide} * kSide * kLayers;
    /// What one level adds to the cost of a centimetre.
    static constexpr float kCostPerLevel = 0.125F;

    /// There is a level for each cell, and they must outlive it.
    explicit Congestion(std::span<const std::uint8_t> levels) : levels_(levels.data()) {
        for (std::size_t cell = 0; cell < kCells; ++cell) {
            if (levels[cell] != 0)
                rows_[cell / kSide % kSide / kBlockCells] |= 1U << (cell % kSide / kBlockCells);
        }
    }

    static std::uint32_t cellOf(Vec3d at) {
        constexpr double kLayerHeight = 300;
        const std::uint32_t layer = wrapped(at.z / kLayerHeight + 0.5) % kLayers;
        return (layer * kSide + wrapped(at.y / kCellSize) % kSide) * kSide +
               wrapped(at.x / kCellSize) % kSide;
    }

    /// Whether any of a rectangle may be congested.
    [[nodiscard]] bool touches(const Rect& rect) const {
        constexpr double kBlock = kCellSize * kBlockCells;
        const std::uint32_t x = wrapped(rect.minX / kBlock), columns = wrapped(rect.maxX / kBlock) - x + 1;
        const std::uint32_t y = wrapped(rect.minY / kBlock), rows = wrapped(rect.maxY / kBlock) - y + 1;
        const std::uint32_t wanted =
            columns >= kBlocks ? ~0U : std::rotl((1U << columns) - 1, static_cast<int>(x % kBlocks));
        for (std::uint32_t row = 0; row < std::min(rows, kBlocks); ++row) {
            if ((rows_[(y + row) % kBlocks] & wanted) != 0) return true;
        }
        return false;
    }

    /// What it adds to the cost of a straight walk.
    [[nodiscard]] float along(Vec3d from, Vec3d to) const {
        if (!touches(Rect::around(from, 0).joined(Rect::around(to, 0)))) return 0;
        constexpr double kMostSamples = 64;
        const double distance = groundDistance(from, to);
        const int samples = static_cast<int>(std::min(distance / (kCellSize / 2), kMostSamples)) + 1;
        const Vec3d stride = (to - from) * (1.0 / samples);
        int sum = 0;
        for (int i = 0; i < samples; ++i) sum += levels_[cellOf(from + stride * (i + 0.5))];
        return static_cast<float>(distance * sum / samples) * kCostPerLevel;
    }

private:
    static constexpr std::uint32_t kBlocks = 32;
    static constexpr int kBlockCells = kSide / kBlocks;

    /// Rounds down, with no call and for either sign.
    static std::uint32_t wrapped(double cells) {
        return static_cast<std::uint32_t>(static_cast<std::int64_t>(cells + 0x1p32));
    }

    const std::uint8_t* levels_;
    std::uint32_t rows_[kBlocks] = {};  ///< a bit for each block that has any
};

}  // namespace throng::detail::nav
