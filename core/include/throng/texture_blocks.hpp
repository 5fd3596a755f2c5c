// The blocks of BC1, BC3 and BC4 images. Values between a block's two ends are rounded down.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "throng/image.hpp"

namespace throng {

/// Rgba8 for BC1 and BC3, and R8 for BC4. Any other format is its own.
constexpr PixelFormat decodedFormat(PixelFormat format) {
    return format == PixelFormat::Bc4 ? PixelFormat::R8 : isCompressed(format) ? PixelFormat::Rgba8 : format;
}

/// Four pixels of decodedFormat(), packed.
using BlockRow = std::array<std::uint8_t, 16>;

namespace detail {

/// Two ends, then three bits for each pixel. It writes every `stride`th byte.
inline void decodeValueRow(const std::uint8_t* block, int row, std::uint8_t* values, std::size_t stride) {
    const int first = block[0], last = block[1];
    const std::uint8_t* const pair = block + (row < 2 ? 2 : 5);
    int codes = (pair[0] | pair[1] << 8 | pair[2] << 16) >> (row % 2 * 12);
    for (std::size_t x = 0; x < 4; ++x, codes >>= 3) {
        const int code = codes & 7;
        const int value = code < 2       ? block[code]
                          : first > last ? ((8 - code) * first + (code - 1) * last) / 7
                          : code < 6     ? ((6 - code) * first + (code - 1) * last) / 5
                                         : (code - 6) * 255;
        values[x * stride] = static_cast<std::uint8_t>(value);
    }
}

/// Two ends of 5, 6 and 5 bits, then two bits for each pixel. Only in BC1 may a pixel be cut out.
inline void decodeColorRow(const std::uint8_t* block, int row, bool mayCutOut, BlockRow& pixels) {
    const auto widen = [](int end) {
        const int red = end >> 11, green = end >> 5 & 63, blue = end & 31;
        return std::array{red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2, 255};
    };
    const int firstEnd = block[0] | block[1] << 8, lastEnd = block[2] | block[3] << 8;
    const bool cutsOut = mayCutOut && firstEnd <= lastEnd;
    std::array<std::array<int, 4>, 4> palette = {widen(firstEnd), widen(lastEnd)};
    for (std::size_t part = 0; part < 4; ++part) {
        const int first = palette[0][part], last = palette[1][part];
        palette[2][part] = cutsOut ? (first + last) / 2 : (2 * first + last) / 3;
        palette[3][part] = cutsOut ? 0 : (first + 2 * last) / 3;
    }
    for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] = static_cast<std::uint8_t>(palette[block[4 + row] >> (i / 4 * 2) & 3][i % 4]);
}

}  // namespace detail

/// One row, from 0 to 3, of a block of a compressed format.
inline BlockRow decodeBlockRow(PixelFormat format, const std::uint8_t* block, int row) {
    BlockRow pixels = {};
    if (format == PixelFormat::Bc4) {
        detail::decodeValueRow(block, row, pixels.data(), 1);
    } else if (format == PixelFormat::Bc1) {
        detail::decodeColorRow(block, row, true, pixels);
    } else {
        detail::decodeColorRow(block + 8, row, false, pixels);
        detail::decodeValueRow(block, row, &pixels[3], 4);
    }
    return pixels;
}

}  // namespace throng
