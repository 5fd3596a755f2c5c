#include "tests/mask/pictures.hpp"

#include <cmath>
#include <cstring>

#include "tests/support/must.hpp"

namespace throng {

void PrintTo(const Coverage& coverage, std::ostream* out) {
    *out << coverage.progress << (coverage.completed ? " (completed)" : "") << ": " << coverage.hiddenSum
         << " hidden of " << coverage.rangeSum << ", " << coverage.nanCount << " NaN";
}

namespace testing {

ImageView Picture::view() const { return {std::span(bytes).subspan(offset), width, height, format, pitch()}; }

MutableImageView Picture::writable() {
    return {std::span(bytes).subspan(offset), width, height, format, pitch()};
}

Picture noise(Dice& dice, Picture layout) {
    layout.bytes.resize(layout.offset + layout.pitch() * layout.height - layout.padding);
    for (std::uint8_t& byte : layout.bytes) {
        // Means of uniform bytes would hardly ever reach the reveal threshold.
        const int roll = dice.below(512);
        byte = static_cast<std::uint8_t>(roll < 256 ? roll : 255 - roll % 40);
    }
    if (layout.format != PixelFormat::Rgba16F) return layout;
    for (std::size_t y = 0; y < std::size_t(layout.height); ++y) {
        for (std::size_t i = 0; i < 4 * std::size_t(layout.width); ++i) {
            const auto half = static_cast<std::uint16_t>(dice.below(8) == 0 ? dice.below(65536)
                                                                            : 0x3c10 - dice.below(2000));
            std::memcpy(&layout.bytes[layout.offset + y * layout.pitch() + 2 * i], &half, 2);
        }
    }
    return layout;
}

Picture grey(int width, int height, const std::function<int(int x, int y)>& byteAt) {
    Picture picture = grey(width, height, 0);
    std::uint8_t* pixel = picture.bytes.data();
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) *pixel++ = static_cast<std::uint8_t>(byteAt(x, y));
    }
    return picture;
}

Picture grey(int width, int height, int byte) {
    return {width, height, PixelFormat::R8, 0, 0, Bytes(std::size_t(width) * height, std::uint8_t(byte))};
}

Picture everyHalfFloat() {
    Picture picture = {16384, 1, PixelFormat::Rgba16F};
    for (int half = 0; half < 65536; ++half) {
        picture.bytes.push_back(static_cast<std::uint8_t>(half));
        picture.bytes.push_back(static_cast<std::uint8_t>(half >> 8));
    }
    return picture;
}

std::vector<Stamp> randomStamps(Dice& dice, int count, const Mask& mask, float maxRadius, BrushImage image) {
    const auto length = [&](double low, double high) {
        return static_cast<float>(std::round(dice.between(low, high) * 256) / 256);
    };
    std::vector<Stamp> stamps(count);
    for (Stamp& stamp : stamps) {
        stamp = {{length(-maxRadius / 2, double{maxRadius} / 2 + mask.width()),
                  length(-maxRadius / 2, double{maxRadius} / 2 + mask.height())},
                 {length(0, maxRadius), length(0, maxRadius)},
                 static_cast<float>(dice.between(0.011, dice.below(8) == 0 ? 1 : 0.2)),
                 static_cast<BrushShape>(dice.below(4)),
                 image};
    }
    return stamps;
}

Bytes bytesOf(const Mask& mask) {
    Picture picture = grey(mask.width(), mask.height(), 0);
    must(mask.read(picture.writable()));
    return picture.bytes;
}

}  // namespace testing
}  // namespace throng
