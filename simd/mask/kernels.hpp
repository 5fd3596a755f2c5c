// The mask kernels and what they work on. gpu/ computes the same integers on a device.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/target.hpp"

namespace throng::simd {

/// A level is a pixel's value in fixed point, from 0 to kFullLevel.
inline constexpr std::int32_t kFullLevel = 65535 * 12;
inline constexpr std::int32_t kLevelsPerByte = kFullLevel / 255;
/// The most levels in one call; their sum fits in 31 bits. Arrays of levels have room for all.
inline constexpr int kLevelRun = 2048;

enum class Encoding : std::uint32_t { Byte, Short, FourBytes, FourShorts, FourHalves };

/// level = bias + scale * the sum of the components in (pixel & keep). A half float counts as
/// floor(value * 65536), clamped to [0, 65535].
struct PixelReading {
    Encoding encoding;
    std::uint64_t keep;
    std::int32_t scale;
    std::int32_t bias;
};

/// In bytes or in levels, as the inputs were.
struct RunSums {
    std::uint32_t range;
    std::uint32_t hidden;
};

struct PixelSums {
    RunSums levels;
    std::uint32_t nans;
};

/// A tile is a page of memory, and each of its rows a cache line.
inline constexpr int kTileSide = 64;
inline constexpr int kTileBytes = kTileSide * kTileSide;

enum class Falloff : std::uint32_t { Hard, Soft, Image };

/// The pixels that a stamp covers along one axis, clipped to the mask. Pixel i lies
/// start + (i - begin) * step from the centre, modulo 2^32, in 2^-30 of a radius. A square has both at 0.
struct StampAxis {
    std::int32_t begin, end;
    std::int32_t start, step;
};

/// Adds (gain * shape + 2^22) >> 23 to a pixel, where shape is from 0 to 2^15.
struct PlacedStamp {
    StampAxis x, y;
    std::int32_t gain;  ///< 255 * 256 * strength
    Falloff falloff;
    std::uint32_t imageOffset;  ///< of its packed rows among the brush images' bytes
    std::uint16_t imageWidth, imageHeight;
};

struct TilePaint {
    std::uint8_t* pixels;
    const std::uint8_t* range;  ///< null: 255 everywhere
    int left, top;
    const PlacedStamp& stamp;  ///< which touches the tile
    const std::uint8_t* brushImages;
    std::uint32_t revealByte;
};

/// Levels, and colours in the output's order.
struct CompositeRun {
    const std::int32_t* mask;
    const std::int32_t* range;
    const std::int32_t* cover[3];
    const std::int32_t* outside[3];
    float tint[3];
};

struct MaskKernels {
    /// Returns how many of the components kept were NaN.
    std::uint32_t (*decode)(const PixelReading& reading, const std::uint8_t* pixels, int count,
                            std::int32_t* levels);
    /// Up to 2^24 bytes. Of each four in the range, those outside `rangeKeep` count as 0. Here and below, a
    /// null range is full everywhere.
    RunSums (*sumByteRun)(const std::uint8_t* mask, const std::uint8_t* range, int count,
                          std::uint32_t revealByte, std::uint32_t rangeKeep);
    PixelSums (*sumPixelRun)(const PixelReading& reading, const std::uint8_t* mask, const std::int32_t* range,
                             int count, std::int32_t revealLevel);
    /// Returns by how much the tile's hidden sum fell, in bytes.
    std::uint32_t (*paintTile)(const TilePaint& tile);
    /// Writes four bytes a pixel, alpha last.
    void (*composite)(const CompositeRun& run, int count, std::uint8_t* output);
};

THRONG_DECLARE_KERNELS(MaskKernels, maskKernels)

}  // namespace throng::simd
