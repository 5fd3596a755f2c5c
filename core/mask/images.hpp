// Checking the caller's images, and reading them on a lattice of cells.
#pragma once

#include <cstdint>
#include <string_view>

#include "simd/mask/kernels.hpp"
#include "throng/image.hpp"
#include "throng/status.hpp"

namespace throng::detail {

Status checkChannel(std::string_view what, Channel channel);

inline ImageView readOnly(const MutableImageView& image) {
    return {image.bytes, image.width, image.height, image.format, image.pitch};
}

simd::PixelReading readingOf(PixelFormat format, Channel channel);

/// One channel of a checked image, at the centres of columns x rows cells that cover it.
class Sampler {
public:
    Sampler(const simd::MaskKernels& kernels, const ImageView& image, Channel channel, int columns, int rows);

    /// Whether each value is a stored byte.
    [[nodiscard]] bool isPlainBytes() const;
    [[nodiscard]] const simd::PixelReading& reading() const { return reading_; }
    /// Whether each row stores a pixel for each cell.
    [[nodiscard]] bool isInPlace() const { return columns_ == image_.width && !isCompressed(image_.format); }
    /// The image's row of pixels under this row of cells.
    [[nodiscard]] int rowUnder(int y) const;
    /// Its first pixel, or block.
    [[nodiscard]] const std::uint8_t* row(int y) const;

    /// The pixels under `count` cells from (x, y), packed: in place if they already are, else in `scratch`.
    const std::uint8_t* pixels(int x, int y, int count, std::uint8_t* scratch) const;
    /// Up to simd::kLevelRun of them as levels. Returns the number of NaNs.
    std::uint32_t readLevels(int x, int y, int count, std::int32_t* levels) const;
    /// A whole row of cells, rounded to bytes.
    void readBytes(int y, std::uint8_t* bytes) const;

private:
    const simd::MaskKernels& kernels_;
    ImageView image_;
    simd::PixelReading reading_;
    int columns_;
    std::uint64_t stepX_, stepY_;  ///< pixels in half a cell, in 2^-32
};

}  // namespace throng::detail
