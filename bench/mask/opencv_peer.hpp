#pragma once

#include <cstddef>
#include <functional>

#include "throng/image.hpp"

namespace throng::bench {

/// Returns sum(min(r, 1 - q)) of the red channel in bytes, on one thread, taking `bandRows` rows through all
/// its passes at a time. Its scratch images are kept between calls. The range may be null.
std::function<std::size_t()> openCvScan(const ImageView& mask, const ImageView* range, int bandRows);

}  // namespace throng::bench
