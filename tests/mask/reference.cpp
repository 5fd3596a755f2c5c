#include "tests/mask/reference.hpp"

#include <algorithm>
#include <cmath>

namespace throng::testing {
namespace {

struct Reading {
    double value;
    int nans;
};

Reading readAt(const ImageView& image, Channel channel, int x, int y, int columns, int rows) {
    const std::size_t column = (2 * std::size_t(x) + 1) * image.width / (2 * std::size_t(columns));
    const std::size_t row = (2 * std::size_t(y) + 1) * image.height / (2 * std::size_t(rows));
    const std::uint8_t* pixel = &image.bytes[row * image.pitch + column * bytesPerPixel(image.format)];
    const bool isGrey = image.format == PixelFormat::R8 || image.format == PixelFormat::R16;
    const bool isWide = bytesPerPixel(image.format) == (isGrey ? 2 : 8);
    const double full = isWide ? 65535 : 255;

    int nans = 0;
    const auto component = [&](std::size_t index) -> double {
        if (isGrey && index == 3) return full;
        if (isGrey) index = 0;
        if (image.format == PixelFormat::Bgra8 && index != 3) index = 2 - index;
        const int stored = isWide ? pixel[2 * index] + 256 * pixel[2 * index + 1] : pixel[index];
        if (image.format != PixelFormat::Rgba16F) return stored;
        const double value = halfToDouble(stored);
        nans += std::isnan(value) ? 1 : 0;
        return std::isnan(value) ? 0 : std::clamp(std::floor(value * 65536), 0.0, full);
    };
    const std::size_t count = channel == Channel::Rgb ? 3 : channel == Channel::Rgba ? 4 : 1;
    double sum = 0;
    for (std::size_t i = 0; i < count; ++i) sum += component(count == 1 ? std::size_t(channel) : i);
    return {sum / (full * static_cast<double>(count)), nans};
}

/// At an offset from the centre in radii, inside the stamp's square.
double shapeAt(BrushShape shape, double u, double v, const ImageView& image) {
    const double inside = 1 - u * u - v * v;
    if (shape == BrushShape::Square) return 1;
    if (shape == BrushShape::HardDisc) return inside > 0 ? 1 : 0;
    if (shape == BrushShape::SoftDisc) return inside > 0 ? inside * inside : 0;
    const auto texel = [](double offset, int side) {
        return std::clamp(static_cast<int>((offset + 1) / 2 * side), 0, side - 1);
    };
    return valueAt(image, Channel::Red, texel(u, image.width), texel(v, image.height), image.width,
                   image.height);
}

}  // namespace

double valueAt(const ImageView& image, Channel channel, int x, int y, int columns, int rows) {
    return readAt(image, channel, x, y, columns, rows).value;
}

Coverage referenceCoverage(const ImageView& mask, const std::optional<ImageView>& range,
                           const CoverageDef& def) {
    const int columns = def.grid != 0 ? def.grid : mask.width;
    const int rows = def.grid != 0 ? def.grid : mask.height;
    const Channel rangeChannel = def.rangeChannel.value_or(def.channel);
    Coverage sums;
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const Reading a = readAt(mask, def.channel, x, y, columns, rows);
            const Reading r = range ? readAt(*range, rangeChannel, x, y, columns, rows) : Reading{1, 0};
            const double q = a.value >= def.thresholds.reveal ? 1 : a.value;
            sums.rangeSum += std::llround(r.value * kCoverageUnit);
            sums.hiddenSum += std::llround(std::min(r.value, 1 - q) * kCoverageUnit);
            sums.nanCount += a.nans + r.nans;
        }
    }
    sums.progress = sums.rangeSum == 0 ? 1 : double(sums.rangeSum - sums.hiddenSum) / double(sums.rangeSum);
    sums.completed = sums.progress >= def.thresholds.completion;
    return sums;
}

double compositeError(const CompositeDef& def, const ImageView& output) {
    double worst = 0;
    for (int y = 0; y < output.height; ++y) {
        for (int x = 0; x < output.width; ++x) {
            const auto at = [&](const std::optional<ImageView>& image, Channel channel, double absent) {
                return image ? valueAt(*image, channel, x, y, output.width, output.height) : absent;
            };
            const double r = at(def.range, def.rangeChannel.value_or(def.channel), 1);
            for (const Channel part : {Channel::Red, Channel::Green, Channel::Blue, Channel::Alpha}) {
                const double exact = part == Channel::Alpha
                                         ? 1 - r * at(def.mask, def.channel, 0)
                                         : std::lerp(at(def.outside, part, 0),
                                                     at(def.cover, part, 1) * def.tint[int(part)], r);
                worst = std::max(worst, 255 * std::abs(at(output, part, 0) - exact));
            }
        }
    }
    return worst;
}

void ReferenceMask::stamp(const Stamp& stamp, const ImageView& brushImage) {
    constexpr double kHairInRadii = 1e-4;
    constexpr double kHairInBytes = 0.02;
    const double smallest = stamp.shape == BrushShape::Square ? 0.5 : 0.75;
    for (int y = 0; y < least_.height; ++y) {
        const double v = (y + 0.5 - stamp.center.y) / std::max<double>(stamp.radius.y, smallest);
        for (int x = 0; x < least_.width && v >= -1 && v < 1; ++x) {
            const double u = (x + 0.5 - stamp.center.x) / std::max<double>(stamp.radius.x, smallest);
            if (u < -1 || u >= 1) continue;
            double low = 255;
            double high = 0;
            for (const double du : {-kHairInRadii, kHairInRadii}) {
                for (const double dv : {-kHairInRadii, kHairInRadii}) {
                    const double amount =
                        255.0 * stamp.strength * shapeAt(stamp.shape, u + du, v + dv, brushImage);
                    low = std::min(low, std::round(amount - kHairInBytes));
                    high = std::max(high, std::round(amount + kHairInBytes));
                }
            }
            const std::size_t at = std::size_t(y) * least_.width + x;
            least_.bytes[at] = static_cast<std::uint8_t>(std::min(least_.bytes[at] + low, 255.0));
            most_.bytes[at] = static_cast<std::uint8_t>(std::min(most_.bytes[at] + high, 255.0));
        }
    }
}

std::string ReferenceMask::firstFault(const Bytes& actual) const {
    using std::to_string;
    for (std::size_t i = 0; i < least_.bytes.size(); ++i) {
        if (actual.at(i) >= least_.bytes[i] && actual[i] <= most_.bytes[i]) continue;
        return "(" + to_string(i % least_.width) + ", " + to_string(i / least_.width) + ") is " +
               to_string(actual[i]) + ", not from " + to_string(least_.bytes[i]) + " to " +
               to_string(most_.bytes[i]);
    }
    return {};
}

double ReferenceMask::doubt() const {
    double count = 0;
    for (std::size_t i = 0; i < least_.bytes.size(); ++i) count += least_.bytes[i] != most_.bytes[i] ? 1 : 0;
    return count / static_cast<double>(least_.bytes.size());
}

}  // namespace throng::testing
