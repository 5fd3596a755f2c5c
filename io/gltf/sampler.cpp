#include "io/gltf/sampler.hpp"

#include <algorithm>
#include <cmath>

#include "io/base/quaternion.hpp"
#include "io/gltf/accessor.hpp"
#include "throng/clip.hpp"

namespace throng::io {
namespace {

using Value = Quaternion;  ///< or a vector, with a zero after it

}  // namespace

Result<std::vector<double>> readKeyTimes(const tinygltf::Model& model,
                                         const tinygltf::AnimationSampler& sampler) {
    Result<std::vector<double>> times = readAccessor(model, sampler.input, 1);
    if (times && times->empty()) return badFile("it has no keys");
    for (std::size_t i = 0; times && i < times->size(); ++i) {
        const double least = i == 0 ? 0 : (*times)[i - 1];
        if (!((*times)[i] >= least && (*times)[i] <= kMaxClipSeconds))
            return badFile("the time of key ", i, " is ", (*times)[i], "; it must be from ", least, " to ",
                           kMaxClipSeconds);
    }
    return times;
}

Result<Sampler> Sampler::read(const tinygltf::Model& model, const tinygltf::AnimationSampler& sampler,
                              std::size_t width) {
    constexpr std::string_view kKinds[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    const auto* const kind = std::ranges::find(kKinds, sampler.interpolation);
    if (kind == std::end(kKinds)) return badFile("glTF has no interpolation ", quote(sampler.interpolation));
    Result<std::vector<double>> times = readKeyTimes(model, sampler);
    THRONG_TRY(times.status());
    Result<std::vector<double>> values = readAccessor(model, sampler.output, width);
    THRONG_TRY(values.status());

    Sampler result;
    result.times = *std::move(times);
    result.kind_ = static_cast<Kind>(kind - kKinds);
    result.width_ = width;
    result.values_ = *std::move(values);
    const std::size_t wanted = result.times.size() * (result.kind_ == Kind::Cubic ? 3 : 1);
    if (result.values_.size() != wanted * width)
        return badFile("it has ", result.values_.size() / width, " values, and its ", result.times.size(),
                       " keys need ", wanted);
    if (!std::ranges::all_of(result.values_, [](double value) { return std::isfinite(value); }))
        return badFile("it has a value that is not finite");
    for (std::size_t key = 0; width == 4 && key < result.times.size(); ++key) {
        if (lengthOf(result.valueOf(key)) == 0)
            return badFile("the rotation of key ", key, " is not a unit quaternion");
    }
    return result;
}

Value Sampler::valueOf(std::size_t key, int side) const {
    Value value = {};
    std::copy_n(&values_[(kind_ == Kind::Cubic ? 3 * key + 1 + side : key) * width_], width_, value.begin());
    return value;
}

bool Sampler::varies() const {
    for (std::size_t key = 1; key < times.size(); ++key) {
        if (lengthOf(weighted(valueOf(key), 1, valueOf(0), -1)) > 1e-6) return true;
    }
    return false;
}

Value Sampler::at(SampleTime moment) const {
    const auto after = moment.justBefore ? std::ranges::lower_bound(times, moment.time)
                                         : std::ranges::upper_bound(times, moment.time);
    if (after == times.begin()) return valueOf(0);
    const auto key = static_cast<std::size_t>(after - times.begin() - 1);
    if (after == times.end() || kind_ == Kind::Step) return valueOf(key);

    const double span = *after - times[key];
    const double t = (moment.time - times[key]) / span;
    if (kind_ == Kind::Linear)
        return width_ == 4 ? slerp(valueOf(key), valueOf(key + 1), t)
                           : weighted(valueOf(key), 1 - t, valueOf(key + 1), t);
    const double toward = t * t * (3 - 2 * t);
    return weighted(weighted(valueOf(key), 1 - toward, valueOf(key + 1), toward), 1,
                    weighted(valueOf(key, 1), t * (1 - t) * (1 - t), valueOf(key + 1, -1), t * t * (t - 1)),
                    span);
}

}  // namespace throng::io
