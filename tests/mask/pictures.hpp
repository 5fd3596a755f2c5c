// Images and stamps to test with.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <vector>

#include "tests/support/dice.hpp"
#include "throng/mask.hpp"

namespace throng {

void PrintTo(const Coverage& coverage, std::ostream* out);  // NOLINT(readability-identifier-naming)

namespace testing {

using Bytes = std::vector<std::uint8_t>;

inline constexpr PixelFormat kAllFormats[] = {PixelFormat::R8,      PixelFormat::Rgba8, PixelFormat::Bgra8,
                                              PixelFormat::Rgba16F, PixelFormat::R16,   PixelFormat::Rgba16};
inline constexpr Channel kAllChannels[] = {Channel::Red,   Channel::Green, Channel::Blue,
                                           Channel::Alpha, Channel::Rgb,   Channel::Rgba};

/// Its memory ends with its last pixel, so that AddressSanitizer sees a read of one byte more.
struct Picture {
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::R8;
    std::size_t padding = 0;  ///< bytes between rows
    std::size_t offset = 0;   ///< bytes before the first row
    Bytes bytes;

    [[nodiscard]] std::size_t pitch() const { return width * bytesPerPixel(format) + padding; }
    [[nodiscard]] ImageView view() const;
    [[nodiscard]] MutableImageView writable();
};

/// Fills the layout, padding included. Half floats are mostly from 0 to 1, but any may turn up.
Picture noise(Dice& dice, Picture layout);
/// R8, with packed rows.
Picture grey(int width, int height, const std::function<int(int x, int y)>& byteAt);
Picture grey(int width, int height, int byte);
/// One row of the 65,536 half floats, four to a pixel.
Picture everyHalfFloat();

/// Of every shape, on and off the mask, with lengths in whole 1/256 of a pixel.
std::vector<Stamp> randomStamps(Dice& dice, int count, const Mask& mask, float maxRadius, BrushImage image);

Bytes bytesOf(const Mask& mask);

}  // namespace testing
}  // namespace throng
