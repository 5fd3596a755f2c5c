#include "core/mask/images.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/base/error.hpp"
#include "throng/texture_blocks.hpp"

namespace throng {

/// Keeps every offset in an image far inside 64 bits.
constexpr std::uint64_t kMaxPitch = std::uint64_t{1} << 40;

Status checkImageSides(std::string_view what, int width, int height, int limit) {
    if (width >= 1 && width <= limit && height >= 1 && height <= limit) return {};
    return fail(width < 1 || height < 1 ? ErrorCode::InvalidArgument : ErrorCode::LimitExceeded, what, " is ",
                width, " x ", height, " pixels; each side must be from 1 to ", limit);
}

Status checkImageLayout(std::string_view what, int width, int height, PixelFormat format, std::size_t pitch) {
    THRONG_TRY(checkImageSides(what, width, height));
    if (format > PixelFormat::Bc4) return invalid(what, " has the unknown format ", int(format));
    const std::size_t rowBytes = bytesPerRow(format, width);
    if (pitch == 0 || (pitch >= rowBytes && pitch <= kMaxPitch)) return {};
    return invalid(what, " has a pitch of ", pitch, " bytes; it must be from ", rowBytes,
                   ", the size of a row, to ", kMaxPitch);
}

Status checkImage(std::string_view what, const ImageView& image, Channel channel) {
    THRONG_TRY(checkImageLayout(what, image.width, image.height, image.format, image.pitch));
    THRONG_TRY(detail::checkChannel(what, channel));
    const std::uint64_t needed = std::uint64_t{pitchOf(image)} * (rowCount(image.format, image.height) - 1) +
                                 bytesPerRow(image.format, image.width);
    if (image.bytes.size() >= needed) return {};
    return invalid(what, " has ", image.bytes.size(), " bytes; ", image.width, " x ", image.height,
                   " pixels of its format and pitch need ", needed);
}

}  // namespace throng

namespace throng::detail {
namespace {

/// Rounded up. Over 2^16 half cells the error stays under 2^-16, the nearest that a cell's centre can lie
/// to a pixel's edge without being on it, so pixelAt() is exact.
std::uint64_t halfCellStep(std::uint64_t pixels, std::uint64_t cells) {
    return ((pixels << 31) + cells - 1) / cells;
}

std::size_t pixelAt(int cell, std::uint64_t step) { return (2 * std::uint64_t(cell) + 1) * step >> 32; }

template <std::size_t Size>
void gather(const std::uint8_t* row, int x, int count, std::uint64_t step, std::uint8_t* to) {
    for (int i = 0; i < count; ++i) std::memcpy(to + i * Size, row + pixelAt(x + i, step) * Size, Size);
}

/// Likewise from row `y` of each of a row of blocks.
template <std::size_t Size>
void gatherFromBlocks(PixelFormat format, const std::uint8_t* blocks, int y, int x, int count,
                      std::uint64_t step, std::uint8_t* to) {
    std::size_t decoded = SIZE_MAX;
    BlockRow pixels = {};
    for (int i = 0; i < count; ++i) {
        const std::size_t pixel = pixelAt(x + i, step);
        if (std::exchange(decoded, pixel / 4) != pixel / 4)
            pixels = decodeBlockRow(format, blocks + decoded * bytesPerBlock(format), y);
        std::memcpy(to + i * Size, &pixels[pixel % 4 * Size], Size);
    }
}

}  // namespace

Status checkChannel(std::string_view what, Channel channel) {
    return channel <= Channel::Rgba ? Status() : invalid(what, " has the unknown channel ", int(channel));
}

simd::PixelReading readingOf(PixelFormat format, Channel channel) {
    using simd::Encoding;
    constexpr Encoding kEncodings[] = {Encoding::Byte,       Encoding::FourBytes, Encoding::FourBytes,
                                       Encoding::FourHalves, Encoding::Short,     Encoding::FourShorts};
    const bool grey = format == PixelFormat::R8 || format == PixelFormat::R16;
    const int bits = 8 * static_cast<int>(bytesPerPixel(format)) / (grey ? 1 : 4);
    const std::int32_t full = (1 << bits) - 1;
    const int first = channel < Channel::Rgb ? static_cast<int>(channel) : 0;
    const int count = channel == Channel::Rgb ? 3 : channel == Channel::Rgba ? 4 : 1;
    const std::int32_t share = simd::kFullLevel / count;

    simd::PixelReading reading = {kEncodings[static_cast<int>(format)], 0, grey ? 0 : share / full, 0};
    for (int component = first; component < first + count; ++component) {
        const bool isAlpha = component == 3;
        if (grey) {
            reading.keep = full;
            (isAlpha ? reading.bias : reading.scale) += isAlpha ? share : share / full;
        } else {
            const int place = format == PixelFormat::Bgra8 && !isAlpha ? 2 - component : component;
            reading.keep |= static_cast<std::uint64_t>(full) << place * bits;
        }
    }
    return reading;
}

Sampler::Sampler(const simd::MaskKernels& kernels, const ImageView& image, Channel channel, int columns,
                 int rows)
    : kernels_(kernels),
      image_(image),
      reading_(readingOf(decodedFormat(image.format), channel)),
      columns_(columns),
      stepX_(halfCellStep(image.width, columns)),
      stepY_(halfCellStep(image.height, rows)) {}

bool Sampler::isPlainBytes() const { return reading_.encoding == simd::Encoding::Byte && reading_.bias == 0; }

int Sampler::rowUnder(int y) const { return static_cast<int>(pixelAt(y, stepY_)); }

const std::uint8_t* Sampler::row(int y) const {
    return &image_.bytes[rowUnder(y) / (isCompressed(image_.format) ? 4 : 1) * pitchOf(image_)];
}

const std::uint8_t* Sampler::pixels(int x, int y, int count, std::uint8_t* scratch) const {
    const std::size_t size = bytesPerPixel(decodedFormat(image_.format));
    if (isCompressed(image_.format)) {
        const auto decodeRun = size == 1 ? gatherFromBlocks<1> : gatherFromBlocks<4>;
        decodeRun(image_.format, row(y), rowUnder(y) % 4, x, count, stepX_, scratch);
        return scratch;
    }
    if (isInPlace()) return row(y) + x * size;
    const auto gatherRun = size == 1 ? gather<1> : size == 2 ? gather<2> : size == 4 ? gather<4> : gather<8>;
    gatherRun(row(y), x, count, stepX_, scratch);
    return scratch;
}

std::uint32_t Sampler::readLevels(int x, int y, int count, std::int32_t* levels) const {
    alignas(64) std::uint8_t scratch[8 * simd::kLevelRun];
    return kernels_.decode(reading_, pixels(x, y, count, scratch), count, levels);
}

void Sampler::readBytes(int y, std::uint8_t* bytes) const {
    if (isPlainBytes()) {
        const std::uint8_t* packed = pixels(0, y, columns_, bytes);
        if (packed != bytes) std::memcpy(bytes, packed, columns_);
        return;
    }
    alignas(64) std::int32_t levels[simd::kLevelRun];
    for (int x = 0; x < columns_; x += simd::kLevelRun) {
        const int count = std::min(columns_ - x, simd::kLevelRun);
        readLevels(x, y, count, levels);
        for (int i = 0; i < count; ++i) {
            bytes[x + i] =
                static_cast<std::uint8_t>((levels[i] + simd::kLevelsPerByte / 2) / simd::kLevelsPerByte);
        }
    }
}

}  // namespace throng::detail
