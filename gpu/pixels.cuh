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

/// Unrolled, so that the arrays which `body` indexes stay in registers.
template <int Count, class Body>
__device__ __forceinline__ void unrolled(const Body& body) {
#pragma unroll
    for (int i = 0; i < Count; ++i) body(i);
}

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

/// A pixel may have others in the bits above its own. Only the half floats that count are decoded.
template <int Count>
__device__ __forceinline__ void levelsOf(const Surface& surface, Encoding encoding,
                                         const uint2 (&pixels)[Count], std::uint32_t (&levels)[Count],
                                         std::uint32_t& nans) {
    const auto keepLow = static_cast<std::uint32_t>(surface.keep);
    const auto keepHigh = static_cast<std::uint32_t>(surface.keep >> 32);
    if (encoding == Encoding::FourHalves) {
        unrolled<Count>([&](int i) { levels[i] = 0; });
#pragma unroll 1
        for (int shift = 0; shift < 64; shift += 16) {
            if ((surface.keep >> shift & 1) == 0) continue;
            unrolled<Count>([&](int i) {
                const std::uint64_t pixel = std::uint64_t{pixels[i].y} << 32 | pixels[i].x;
                levels[i] += halfToShort(static_cast<std::uint32_t>(pixel >> shift) & 0xffff, nans);
            });
        }
    } else if (encoding == Encoding::FourShorts) {
        unrolled<Count>([&](int i) {
            const std::uint32_t low = pixels[i].x & keepLow;
            const std::uint32_t high = pixels[i].y & keepHigh;
            levels[i] = (low & 0xffff) + (low >> 16) + (high & 0xffff) + (high >> 16);
        });
    } else if (encoding == Encoding::FourBytes) {
        unrolled<Count>([&](int i) { levels[i] = __dp4a(pixels[i].x, keepLow & everyByte(1), 0U); });
    } else {
        unrolled<Count>([&](int i) { levels[i] = pixels[i].x & keepLow; });
    }
    unrolled<Count>([&](int i) { levels[i] = surface.bias + surface.scale * levels[i]; });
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

__device__ __forceinline__ uint2 bitsOf(std::uint32_t grey) { return {grey, 0}; }
__device__ __forceinline__ uint2 bitsOf(uint2 bits) { return bits; }
__device__ __forceinline__ uint2 bitsOf(uchar4 texel) {
    return {texel.x | texel.y << 8 | texel.z << 16 | std::uint32_t{texel.w} << 24, 0};
}
__device__ __forceinline__ uint2 bitsOf(ushort4 texel) {
    return packShorts(texel.x, texel.y, texel.z, texel.w);
}
__device__ __forceinline__ uint2 bitsOf(float4 texel) {
    return packShorts(backToHalf(texel.x), backToHalf(texel.y), backToHalf(texel.z), backToHalf(texel.w));
}

/// A thread's cells: `Count` of them down a column from (x, y), of which only the first `rows` exist. The
/// format is chosen once for them all, so that their reads are in flight together.
template <int Count>
struct Strip {
    int x, y, rows;

    /// The levels at the cells' centres, or full ones if there is no image.
    __device__ __forceinline__ void sample(const Source& source, std::uint32_t (&levels)[Count],
                                           std::uint32_t& nans) const {
        if (source.width == 0) return unrolled<Count>([&](int i) { levels[i] = kFullLevel; });
        uint2 pixels[Count];
        if (source.pixels == nullptr) {
            if (source.encoding == Encoding::Byte)
                fetch<unsigned char>(source, pixels);
            else if (source.encoding == Encoding::Short)
                fetch<unsigned short>(source, pixels);
            else if (source.encoding == Encoding::FourBytes)
                fetch<uchar4>(source, pixels);
            else if (source.encoding == Encoding::FourShorts)
                fetch<ushort4>(source, pixels);
            else
                fetch<float4>(source, pixels);
        } else {
            if (!source.aligned)
                loadBytewise(source, pixels);
            else if (source.pixelBytes == 1)
                load<unsigned char>(source, pixels);
            else if (source.pixelBytes == 2)
                load<unsigned short>(source, pixels);
            else if (source.pixelBytes == 4)
                load<unsigned>(source, pixels);
            else
                load<uint2>(source, pixels);
        }
        if (rows < Count) {  // cells that do not exist hold no NaNs
            unrolled<Count>([&](int i) { pixels[i] = i < rows ? pixels[i] : uint2{0, 0}; });
        }
        levelsOf(source, source.encoding, pixels, levels, nans);
    }

private:
    /// Cells that do not exist read the last that does.
    __device__ __forceinline__ int rowOf(const Source& source, int i) const {
        return pixelAt(y + min(i, rows - 1), source.stepY);
    }

    __device__ __forceinline__ const std::uint8_t* addressOf(const Source& source, int i) const {
        return source.pixels + rowOf(source, i) * source.pitch +
               std::ptrdiff_t{pixelAt(x, source.stepX)} * source.pixelBytes;
    }

    template <class Texel>
    __device__ __forceinline__ void fetch(const Source& source, uint2 (&pixels)[Count]) const {
        const float u = static_cast<float>(pixelAt(x, source.stepX)) + 0.5F;
        Texel texels[Count];
        unrolled<Count>([&](int i) {
            texels[i] = tex2D<Texel>(source.texture, u, static_cast<float>(rowOf(source, i)) + 0.5F);
        });
        unrolled<Count>([&](int i) { pixels[i] = bitsOf(texels[i]); });
    }

    template <class Pixel>
    __device__ __forceinline__ void load(const Source& source, uint2 (&pixels)[Count]) const {
        unrolled<Count>(
            [&](int i) { pixels[i] = bitsOf(__ldg(reinterpret_cast<const Pixel*>(addressOf(source, i)))); });
    }

    __device__ __forceinline__ void loadBytewise(const Source& source, uint2 (&pixels)[Count]) const {
        unrolled<Count>([&](int i) {
            const std::uint8_t* at = addressOf(source, i);
            std::uint64_t bits = 0;
#pragma unroll 1
            for (int byte = 0; byte < source.pixelBytes; ++byte)
                bits |= std::uint64_t{__ldg(at + byte)} << 8 * byte;
            pixels[i] = {static_cast<std::uint32_t>(bits), static_cast<std::uint32_t>(bits >> 32)};
        });
    }
};

}  // namespace throng::gpu
