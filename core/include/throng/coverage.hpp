// How much of a range a mask reveals. With a the mask's value and r the range's, both from 0 to 1:
//
//     q = 1 if a >= the reveal threshold, else a          progress = 1 - sum(min(r, 1 - q)) / sum(r)
#pragma once

#include <cstdint>
#include <optional>

#include "throng/image.hpp"
#include "throng/runtime.hpp"

namespace throng {

/// A value of 1 in the sums. Bytes, 16-bit values and their means are all whole multiples of 1 / this.
inline constexpr std::uint32_t kCoverageUnit = 65535 * 12;
inline constexpr int kMinCoverageGrid = 8;

/// Both are from 0 to 1.
struct CoverageThresholds {
    double reveal = 0.9;
    double completion = 0.65;
};

struct CoverageDef {
    Channel channel = Channel::Red;
    std::optional<Channel> rangeChannel;  ///< by default `channel`
    /// Samples both images at the centres of grid x grid cells. 0: every pixel of the mask counts, and a
    /// range of another size is sampled at their centres.
    int grid = 0;
    CoverageThresholds thresholds;
};

/// The same bits from every instruction set, executor and device.
struct Coverage {
    double progress = 0;  ///< 1 if the range is empty
    bool completed = false;
    std::uint64_t rangeSum = 0;   ///< sum(r), in 1 / kCoverageUnit
    std::uint64_t hiddenSum = 0;  ///< sum(min(r, 1 - q)), likewise
    std::uint64_t nanCount = 0;   ///< half floats that were NaN, and were read as 0

    friend constexpr bool operator==(const Coverage&, const Coverage&) = default;
};

/// Scans an image in host memory on the CPU, without allocating. No range means r = 1.
Result<Coverage> measureCoverage(const ImageView& mask, const std::optional<ImageView>& range = {},
                                 const CoverageDef& def = {}, const Runtime& runtime = {});

struct CoverageEvents {
    bool progressChanged = false;
    bool completed = false;  ///< raised once, until re-armed

    friend constexpr bool operator==(const CoverageEvents&, const CoverageEvents&) = default;
};

/// Turns a series of measurements into events. Progress starts at 0.
class CoverageWatcher {
public:
    CoverageEvents observe(const Coverage& coverage) {
        const CoverageEvents events = {coverage.progress != progress_, coverage.completed && armed_};
        progress_ = coverage.progress;
        armed_ = armed_ && !coverage.completed;
        return events;
    }
    void rearm() { armed_ = true; }

private:
    double progress_ = 0;
    bool armed_ = true;
};

}  // namespace throng
