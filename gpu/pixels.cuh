// From pixels, in memory or in a texture, to levels.
#pragma once

#include <cstdint>

#include "mask_data.hpp"

namespace throng::gpu {

/// A surface as seen from a scan's cells.
struct Source : Surface {
    std::uint64_t stepX, stepY;  ///< pixels in half a cell, in 2^-32, rounded up
    int pixelBytes;
    bool aligned;  ///< whether every pixel's address is a multiple of its size
};

/// The pixel under a cell's centre. The step's rounding is too small to reach the next pixel.
__device__ __forceinline__ int pixelAt(int cell, std::uint64_t step) {
    return static_cast<int>(static_cast<std::uint32_t>(2 * cell + 1) * step >> 32);
}

/// 1 - q for each of four bytes.
__device__ __forceinline__ std::uint32_t unrevealed(std::uint32_t mask, std::uint32_t reveal) {
    return ~(mask | __vcmpgeu4(mask, reveal));
}
__device__ __forceinline__ std::uint32_t everyByte(std::uint32_t byte) { return byte * 0x01010101U; }
__device__ __forceinline__ std::uint32_t addBytesTo(std::uint32_t sum, std::uint32_t bytes) {
    return __dp4a(bytes, everyByte(1), sum);
}

/// floor(value * 65536), clamped to [0, 65535].
__device__ __forceinline__ std::uint32_t halfToShort(std::uint32_t half, std::uint32_t& nans) {
    constexpr std::uint32_t kOne = 0x3c00;
    constexpr std::uint32_t kInfinity = 0x7c00;
    nans += (half & 0x7fff) > kInfinity ? 1 : 0;
    if (half >= kOne) return half <= kInfinity ? 65535 : 0;
    return half < 1024 ? half >> 8 : ((half & 1023) | 1024) << (half >> 10) >> 9;
}

/// `pixel` may have other pixels in the bits above its own.
__device__ __forceinline__ std::uint32_t levelOf(const Surface& surface, Encoding encoding, uint2 pixel,
                                                 std::uint32_t& nans) {
    const std::uint32_t low = pixel.x & static_cast<std::uint32_t>(surface.keep);
    const std::uint32_t high = pixel.y & static_cast<std::uint32_t>(surface.keep >> 32);
    std::uint32_t sum = low;
    if (encoding == Encoding::FourBytes) sum = addBytesTo(0, low);
    if (encoding == Encoding::FourShorts) sum = (low & 0xffff) + (low >> 16) + (high & 0xffff) + (high >> 16);
    if (encoding == Encoding::FourHalves) {
        sum = halfToShort(low & 0xffff, nans) + halfToShort(low >> 16, nans) +
              halfToShort(high & 0xffff, nans) + halfToShort(high >> 16, nans);
    }
    return surface.bias + surface.scale * sum;
}

/// A texture hands its half floats over as floats. This undoes that, for the values that matter.
__device__ __forceinline__ std::uint32_t backToHalf(float value) {
    if (value > 0) return __float_as_uint((value < 1 ? value : 1.0F) * 0x1p-112F) >> 13;
    return value <= 0 ? 0 : 0x7e00;
}

__device__ __forceinline__ uint2 packShorts(std::uint32_t x, std::uint32_t y, std::uint32_t z,
                                            std::uint32_t w) {
    return {x | y << 16, z | w << 16};
}

__device__ __forceinline__ uint2 fetchTexel(const Source& source, int column, int row) {
    const float x = static_cast<float>(column) + 0.5F;
    const float y = static_cast<float>(row) + 0.5F;
    if (source.encoding == Encoding::Byte) return {tex2D<unsigned char>(source.texture, x, y), 0};
    if (source.encoding == Encoding::Short) return {tex2D<unsigned short>(source.texture, x, y), 0};
    if (source.encoding == Encoding::FourBytes) {
        const uchar4 texel = tex2D<uchar4>(source.texture, x, y);
        return {texel.x | texel.y << 8 | texel.z << 16 | std::uint32_t{texel.w} << 24, 0};
    }
    if (source.encoding == Encoding::FourShorts) {
        const ushort4 texel = tex2D<ushort4>(source.texture, x, y);
        return packShorts(texel.x, texel.y, texel.z, texel.w);
    }
    const float4 texel = tex2D<float4>(source.texture, x, y);
    return packShorts(backToHalf(texel.x), backToHalf(texel.y), backToHalf(texel.z), backToHalf(texel.w));
}

__device__ __forceinline__ uint2 loadPixel(const Source& source, int column, int row) {
    const std::uint8_t* at = source.pixels + row * source.pitch + std::ptrdiff_t{column} * source.pixelBytes;
    if (source.pixelBytes == 1) return {__ldg(at), 0};
    if (source.aligned) {
        if (source.pixelBytes == 2) return {__ldg(reinterpret_cast<const unsigned short*>(at)), 0};
        if (source.pixelBytes == 4) return {__ldg(reinterpret_cast<const unsigned*>(at)), 0};
        return __ldg(reinterpret_cast<const uint2*>(at));
    }
    std::uint64_t bits = 0;
#pragma unroll 1
    for (int byte = 0; byte < source.pixelBytes; ++byte) bits |= std::uint64_t{__ldg(at + byte)} << 8 * byte;
    return {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
}

/// The level at a cell's centre; full if there is no image.
__device__ __forceinline__ std::uint32_t sample(const Source& source, int x, int y, std::uint32_t& nans) {
    if (source.width == 0) return kFullLevel;
    const int column = pixelAt(x, source.stepX);
    const int row = pixelAt(y, source.stepY);
    const uint2 pixel =
        source.pixels != nullptr ? loadPixel(source, column, row) : fetchTexel(source, column, row);
    return levelOf(source, source.encoding, pixel, nans);
}

}  // namespace throng::gpu
