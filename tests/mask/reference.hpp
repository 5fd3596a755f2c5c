// The formulas of docs/masks.md, a pixel at a time in double precision. Nothing here is shared with the
// library.
#pragma once

#include <optional>
#include <string>

#include "tests/mask/half_float.hpp"
#include "tests/mask/pictures.hpp"
#include "throng/composite.hpp"

namespace throng::testing {

/// From 0 to 1, at the centre of cell (x, y) of a lattice laid over the image.
double valueAt(const ImageView& image, Channel channel, int x, int y, int columns, int rows);

Coverage referenceCoverage(const ImageView& mask, const std::optional<ImageView>& range,
                           const CoverageDef& def = {});

/// The largest difference from the exact composite, in bytes.
double compositeError(const CompositeDef& def, const ImageView& output);

/// The least and greatest byte that each pixel may hold. They differ only where a pixel's centre is within a
/// hair of a shape's edge, or a stamp's amount within a hair of a half, so that fixed point may go either
/// way.
class ReferenceMask {
public:
    ReferenceMask(int width, int height) : least_(grey(width, height, 0)), most_(least_) {}

    void stamp(const Stamp& stamp, const ImageView& brushImage = {});

    /// Empty if every byte is within its bounds.
    [[nodiscard]] std::string firstFault(const Bytes& actual) const;
    /// The share of pixels whose bounds differ.
    [[nodiscard]] double doubt() const;

private:
    Picture least_, most_;
};

}  // namespace throng::testing
