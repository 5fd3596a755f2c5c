// From thresholds to integers, and from integer sums to a Coverage.
#pragma once

#include <cmath>
#include <cstdint>

#include "core/base/error.hpp"
#include "simd/mask/kernels.hpp"
#include "throng/coverage.hpp"

namespace throng::detail {

static_assert(kCoverageUnit == simd::kFullLevel);

/// In levels.
struct CoverageSums {
    std::uint64_t range = 0, hidden = 0, nans = 0;

    /// `unit` is the number of levels in one of the run's.
    void add(simd::RunSums run, std::uint64_t unit) {
        range += run.range * unit;
        hidden += run.hidden * unit;
    }
};

inline Status checkThresholds(const CoverageThresholds& thresholds) {
    THRONG_TRY(checkRange("the reveal threshold", thresholds.reveal, 0, 1));
    return checkRange("the completion threshold", thresholds.completion, 0, 1);
}

inline Status checkCoverageDef(const CoverageDef& def) {
    if (def.grid != 0) THRONG_TRY(checkRange("the grid", def.grid, kMinCoverageGrid, kMaxImageSide));
    return checkThresholds(def.thresholds);
}

/// The least level that is revealed. The slack lets 0.2 mean byte 51 even if it came through a float.
inline std::int32_t revealLevel(const CoverageThresholds& thresholds) {
    return static_cast<std::int32_t>(std::ceil(thresholds.reveal * simd::kFullLevel - 0.03));
}

inline std::uint32_t revealByte(const CoverageThresholds& thresholds) {
    return (revealLevel(thresholds) + simd::kLevelsPerByte - 1) / simd::kLevelsPerByte;
}

/// The sums are below 2^53, so progress is rounded once, and 65 pixels of 100 give exactly 0.65.
inline Coverage coverageOf(const CoverageSums& sums, const CoverageThresholds& thresholds) {
    const double progress =
        sums.range == 0 ? 1 : static_cast<double>(sums.range - sums.hidden) / static_cast<double>(sums.range);
    return {progress, progress >= thresholds.completion, sums.range, sums.hidden, sums.nans};
}

}  // namespace throng::detail
