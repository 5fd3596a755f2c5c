// The picture of a scratch card: colour = mix(outside, cover * tint, r) and alpha = 1 - r * a.
#pragma once

#include <array>
#include <optional>

#include "throng/image.hpp"
#include "throng/runtime.hpp"

namespace throng {

/// The images may have any sizes and formats; each is sampled at the centres of the output's pixels.
struct CompositeDef {
    ImageView mask;
    std::optional<ImageView> range;    ///< by default 1 everywhere
    std::optional<ImageView> cover;    ///< by default white
    std::optional<ImageView> outside;  ///< by default black
    Channel channel = Channel::Red;
    std::optional<Channel> rangeChannel;                ///< by default `channel`
    std::array<float, 3> tint = {0.55F, 0.55F, 0.55F};  ///< red, green and blue, from 0 to 1
};

/// `output` is Rgba8 or Bgra8, with straight alpha, and must not overlap the inputs.
Status composite(const CompositeDef& def, const MutableImageView& output, const Runtime& runtime = {});

}  // namespace throng
