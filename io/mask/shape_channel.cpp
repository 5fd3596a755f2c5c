#include <algorithm>
#include <array>
#include <cstring>
#include <limits>

#include "io/base/files.hpp"
#include "throng/io/png_file.hpp"

namespace throng::io {
namespace {

/// The least and greatest red, green, blue and alpha, from 0 to 1.
struct ChannelExtents {
    std::array<double, 4> least, most;
};

template <class Component, std::size_t kComponents>
ChannelExtents extentsAs(std::span<const std::uint8_t> bytes) {
    constexpr Component kFull = std::numeric_limits<Component>::max();
    std::array<Component, kComponents> least = {}, most = {}, pixel = {};
    least.fill(kFull);
    for (std::size_t at = 0; at < bytes.size(); at += sizeof pixel) {
        std::memcpy(pixel.data(), &bytes[at], sizeof pixel);
        for (std::size_t i = 0; i < kComponents; ++i) {
            least[i] = std::min(least[i], pixel[i]);
            most[i] = std::max(most[i], pixel[i]);
        }
    }
    ChannelExtents extents = {{0, 0, 0, 1}, {0, 0, 0, 1}};
    for (std::size_t i = 0; i < std::max<std::size_t>(kComponents, 3); ++i) {
        extents.least[i] = static_cast<double>(least[i % kComponents]) / kFull;
        extents.most[i] = static_cast<double>(most[i % kComponents]) / kFull;
    }
    return extents;
}

Result<ChannelExtents> extentsOf(const ImageView& image) {
    switch (image.format) {
        case PixelFormat::R8:
            return extentsAs<std::uint8_t, 1>(image.bytes);
        case PixelFormat::R16:
            return extentsAs<std::uint16_t, 1>(image.bytes);
        case PixelFormat::Rgba8:
            return extentsAs<std::uint8_t, 4>(image.bytes);
        case PixelFormat::Rgba16:
            return extentsAs<std::uint16_t, 4>(image.bytes);
        default:
            return invalid("the image's format must be R8, R16, Rgba8 or Rgba16");
    }
}

}  // namespace

Result<Channel> shapeChannelOf(const Image& image, std::optional<Channel> named) {
    return guarded([&]() -> Result<Channel> {
        const Result<ChannelExtents> extents = extentsOf(image.view());
        THRONG_TRY(extents.status());
        const auto& [least, most] = *extents;
        const bool isCutOut = least[3] < 0.5 || (least[3] < 1 && least[0] == most[0]);
        const Channel channel = named.value_or(isCutOut ? Channel::Alpha : Channel::Red);

        const double colour = std::max({most[0], most[1], most[2]});
        const std::pair<double, std::string_view> peaks[] = {
            {most[0], "r"}, {most[1], "g"},  {most[2], "b"},
            {most[3], "a"}, {colour, "rgb"}, {std::max(colour, most[3]), "rgba"}};
        const auto place = static_cast<std::size_t>(channel);
        THRONG_TRY(checkRange("the channel", place, 0, std::size(peaks) - 1));
        if (peaks[place].first > 0) return channel;
        return badFile("the image is empty: its channel ", peaks[place].second, " is 0 all over",
                       colour > 0 ? "; name the channel that has the shape" : "");
    });
}

}  // namespace throng::io
