#pragma once

#include <cstdint>
#include <vector>

#include "io/clip/rig.hpp"

namespace throng::io {

/// The keys of one animated number of an FBX file.
class FbxCurve {
public:
    /// The file's arrays. Runs of keys share a style: its flags, four numbers of data, and the run's length.
    struct Arrays {
        std::vector<double> ticks, values, flags, data, runs;
    };

    static Result<FbxCurve> of(Arrays arrays, double ticksPerSecond);

    /// Before the first key and after the last it holds their values. It must have a key.
    [[nodiscard]] double at(SampleTime moment) const;
    [[nodiscard]] bool varies() const;
    /// Whether the value may jump at this key.
    [[nodiscard]] bool jumpsAt(std::size_t key) const;

    std::vector<double> times;  ///< seconds, in order

private:
    /// Of the stretch from a key to the next.
    struct Style {
        std::uint32_t flags;
        double slopes[2];   ///< at its start and end, for a second
        double weights[2];  ///< how far those tangents reach, as a share of its time
    };

    [[nodiscard]] const Style& styleOf(std::size_t key) const { return styles_[styleOfKey_[key]]; }
    [[nodiscard]] double chord(std::size_t from, std::size_t to) const;
    [[nodiscard]] double automaticSlope(std::size_t key, std::uint32_t flags) const;
    [[nodiscard]] double cubicAt(std::size_t key, double share) const;

    std::vector<double> values_;
    std::vector<Style> styles_;
    std::vector<std::uint32_t> styleOfKey_;
};

}  // namespace throng::io
