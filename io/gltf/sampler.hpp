#pragma once

#include <array>

#include "io/clip/rig.hpp"
#include "io/gltf/model.hpp"

namespace throng::io {

/// The keys of one animated translation, rotation or scale.
class Sampler {
public:
    /// `width` is 4 for a rotation, and otherwise 3.
    static Result<Sampler> read(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler,
                                std::size_t width);

    /// Before the first key and after the last it holds their values. A rotation may have any length.
    [[nodiscard]] std::array<double, 4> at(SampleTime moment) const;
    [[nodiscard]] bool varies() const;
    [[nodiscard]] bool steps() const { return kind_ == Kind::Step; }

    std::vector<double> times;

private:
    enum class Kind : std::uint8_t { Step, Linear, Cubic };

    /// A cubic key has its tangents at -1 and 1.
    [[nodiscard]] std::array<double, 4> valueOf(std::size_t key, int side = 0) const;

    Kind kind_ = Kind::Linear;
    std::size_t width_ = 0;
    std::vector<double> values_;
};

/// A sampler's times, which are checked to be finite and in order.
Result<std::vector<double>> readKeyTimes(const tinygltf::Model& model,
                                         const tinygltf::AnimationSampler& sampler);

}  // namespace throng::io
