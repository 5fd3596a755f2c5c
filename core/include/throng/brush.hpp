// What paints a mask: stamps, and strokes that lay stamps along a path.
#pragma once

#include <cstdint>

#include "throng/handle.hpp"
#include "throng/status.hpp"
#include "throng/strided.hpp"

namespace throng {

inline constexpr float kMinBrushStrength = 0.01F;
inline constexpr float kMinBrushSpacing = 0.01F;
inline constexpr float kMaxBrushSpacing = 0.5F;
inline constexpr int kMaxBrushImageSide = 4096;
/// In mask pixels. Stamps may lie partly or wholly off the mask.
inline constexpr float kMaxStampRadius = 65536;
inline constexpr float kMaxStampCoordinate = 131072;

/// d is the distance from the centre in radii.
enum class BrushShape : std::uint8_t {
    Square,
    HardDisc,
    SoftDisc,  ///< (1 - d^2)^2
    Image,     ///< stretched over the square, by the nearest pixel
};

/// From Mask::addBrushImage(), and for that mask only.
using BrushImage = Handle<struct BrushImageTag>;

struct MaskPoint {
    float x = 0, y = 0;
};

/// Adds round(255 * strength * shape) to each pixel whose centre it covers, up to 255. Lengths are in mask
/// pixels, kept to 1/256. A radius too small to be sure of covering a pixel is raised to 0.75, or to 0.5
/// for a square.
struct Stamp {
    MaskPoint center;
    MaskPoint radius = {48, 48};
    float strength = 0.12F;  ///< from kMinBrushStrength to 1
    BrushShape shape = BrushShape::SoftDisc;
    BrushImage image;  ///< for BrushShape::Image
};

struct Brush {
    float size = 96;  ///< its width and height, in the units of the points it paints; at least 1
    float strength = 0.12F;
    BrushShape shape = BrushShape::SoftDisc;
    BrushImage image;
    float spacing = 0.25F;  ///< between a stroke's stamps, as a share of the size
};

/// The size of the widget in which pointer input arrives. It shows the whole mask.
struct ViewSize {
    float width = 0, height = 0;
};

/// Clamps the pointer to the view, then scales it and the brush's radius to the mask, axis by axis.
Result<Stamp> mapToMask(const Brush& brush, MaskPoint pointer, ViewSize view, int maskWidth, int maskHeight);

/// Carries a stroke from one call to the next, so that its stamps do not depend on how its points arrive.
/// Assign {} when the pointer is lifted.
struct StrokeCursor {
    bool down = false;
    MaskPoint last;        ///< in mask pixels
    double untilNext = 0;  ///< the distance to the next stamp, in brush sizes
};

/// Stamps at the first point, then evenly along the straight lines that join the points.
struct Stroke {
    Brush brush;
    Strided<const MaskPoint> points;
    StrokeCursor* cursor = nullptr;  ///< null: the stroke is whole
};

}  // namespace throng
