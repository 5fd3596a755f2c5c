// How a world's characters paint its mask.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/brush.hpp"
#include "throng/math.hpp"
#include "throng/tag.hpp"

namespace throng {

/// A character stamps where it first moves, and then evenly along the distance that it covers while walking
/// or host-driven. So standing still paints nothing, and a higher tick rate paints no more.
struct TrailDef {
    Brush brush;  ///< its size is in centimetres
    /// What the mask is stretched over: its columns run along +X and its rows along +Y. Only feet within its
    /// heights paint. By default the level's present bounds, at any height.
    std::optional<Boundsd> area;
    std::uint32_t groups = ~0U;  ///< those who share a bit with it paint
    /// A gameplay event for all of those, at the end of the step that finds the mask newly completed.
    Tag completedEvent;
};

}  // namespace throng
