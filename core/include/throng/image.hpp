// Views of the caller's pixels. The origin is the top left corner, and pixel (x, y) has its centre at
// (x + 0.5, y + 0.5). Values are taken as stored, with no gamma.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "throng/status.hpp"

namespace throng {

inline constexpr int kMaxImageSide = 32768;

/// Components lie in memory in the order named, little-endian. R8 and R16 are grey and opaque.
enum class PixelFormat : std::uint8_t {
    R8,
    Rgba8,
    Bgra8,
    Rgba16F,  ///< half floats, clamped to [0, 1] and read to 16 bits
    R16,
    Rgba16,
    // Blocks of 4 x 4 pixels, which are read in place from host memory.
    Bc1,  ///< or DXT1
    Bc3,  ///< or DXT5
    Bc4,  ///< unsigned; grey and opaque
};

constexpr bool isCompressed(PixelFormat format) { return format >= PixelFormat::Bc1; }

/// For a compressed format.
constexpr std::size_t bytesPerBlock(PixelFormat format) { return format == PixelFormat::Bc3 ? 16 : 8; }

/// For any other.
constexpr std::size_t bytesPerPixel(PixelFormat format) {
    if (format == PixelFormat::R8) return 1;
    if (format == PixelFormat::R16) return 2;
    return format == PixelFormat::Rgba8 || format == PixelFormat::Bgra8 ? 4 : 8;
}

/// In a row of pixels, or of blocks.
constexpr std::size_t bytesPerRow(PixelFormat format, int width) {
    return isCompressed(format) ? (width + 3) / 4 * bytesPerBlock(format) : width * bytesPerPixel(format);
}

/// Of pixels, or of blocks.
constexpr int rowCount(PixelFormat format, int height) {
    return isCompressed(format) ? (height + 3) / 4 : height;
}

/// What gives a pixel its value from 0 to 1: one component, or the mean of three or four.
enum class Channel : std::uint8_t { Red, Green, Blue, Alpha, Rgb, Rgba };

/// Owns nothing. Neither the bytes nor the pitch need any alignment.
template <class Byte>
struct BasicImageView {
    std::span<Byte> bytes;  ///< from the first pixel to the last, or further
    int width = 0;
    int height = 0;
    PixelFormat format = PixelFormat::R8;
    std::size_t pitch = 0;  ///< bytes from one row of pixels or blocks to the next; 0: the rows are packed
};

using ImageView = BasicImageView<const std::uint8_t>;
using MutableImageView = BasicImageView<std::uint8_t>;

/// The bytes from one row to the next.
template <class Image>
std::size_t pitchOf(const Image& image) {
    return image.pitch != 0 ? image.pitch : bytesPerRow(image.format, image.width);
}

// The checks that the library makes of images. `what` starts the message, as in "the mask".
Status checkImageSides(std::string_view what, int width, int height, int limit = kMaxImageSide);
Status checkImageLayout(std::string_view what, int width, int height, PixelFormat format, std::size_t pitch);
Status checkImage(std::string_view what, const ImageView& image, Channel channel = Channel::Red);

struct PixelRect {
    int x = 0, y = 0, width = 0, height = 0;

    friend constexpr bool operator==(const PixelRect&, const PixelRect&) = default;
};

}  // namespace throng
