#include "core/animation/track.hpp"

#include <array>

#include "core/level/geometry.hpp"
#include "throng/angles.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kMaxKeys = std::size_t{1} << 22;
constexpr float kMaxTurning = 1e6F;

std::array<double, 4> channelsOf(const simd::RootKey& key) { return {key.x, key.y, key.z, key.yaw}; }

/// The slopes of the lines from one key that pass near enough to all the keys since.
class SlopeRange {
public:
    explicit SlopeRange(const simd::RootKey& from) : from_(from) {
        least_.fill(-kHuge);
        most_.fill(kHuge);
    }

    /// Narrows it to pass `skipped`, and returns whether it then leads to `to`.
    bool leadsPast(const simd::RootKey& skipped, const simd::RootKey& to, double tolerance) {
        bool leads = to.time > from_.time;
        for (int i = 0; i < 4; ++i) {
            const double rise = channelsOf(skipped)[i] - channelsOf(from_)[i];
            if (const double run = static_cast<double>(skipped.time) - from_.time; run > 0) {
                least_[i] = std::max(least_[i], (rise - tolerance) / run);
                most_[i] = std::min(most_[i], (rise + tolerance) / run);
            } else {
                leads &= std::abs(rise) <= tolerance;
            }
            const double slope = (channelsOf(to)[i] - channelsOf(from_)[i]) /
                                 std::max(static_cast<double>(to.time) - from_.time, 1e-30);
            leads &= slope >= least_[i] && slope <= most_[i];
        }
        return leads;
    }

private:
    simd::RootKey from_;
    std::array<double, 4> least_, most_;
};

void measurePaths(std::span<simd::RootKey> keys) {
    double flatPath = 0;
    double path = 0;
    double yawPath = 0;
    for (std::size_t i = 1; i < keys.size(); ++i) {
        const simd::RootKey& last = keys[i - 1];
        const Vec3d move = Vec3d{keys[i].x, keys[i].y, keys[i].z} - Vec3d{last.x, last.y, last.z};
        flatPath += length({move.x, move.y, 0});
        path += length(move);
        yawPath += std::abs(static_cast<double>(keys[i].yaw) - last.yaw);
        keys[i].yawPath = static_cast<float>(yawPath);
        keys[i].flatPath = static_cast<float>(flatPath);
        keys[i].path = static_cast<float>(path);
    }
}

}  // namespace

RootFrame RootFrame::toward(const RootFrame& other) const {
    return {yawed(other.position - position, -yaw), other.yaw - yaw};
}

RootFrame RootFrame::then(const RootFrame& motion) const {
    return {position + yawed(motion.position, yaw), yaw + motion.yaw};
}

simd::RootPose RootFrame::packed() const {
    const Vec3 point = narrowed(position);
    return {point.x, point.y, point.z, static_cast<float>(yaw)};
}

Status checkKeys(const ClipDef& def) {
    const std::size_t count = def.times.size();
    THRONG_TRY(checkRange("the number of keys", count, 1, kMaxKeys));
    if (def.positions.size() != count)
        return invalid("there are ", def.positions.size(), " positions for ", count, " times");
    if (!def.yaws.empty() && def.yaws.size() != count)
        return invalid("there are ", def.yaws.size(), " yaws for ", count, " times");
    for (std::size_t i = 0; i < count; ++i) {
        Status fault = checkRange("its time", def.times[i], i == 0 ? 0 : def.times[i - 1], kMaxClipSeconds);
        if (fault && !def.yaws.empty()) fault = checkRange("its yaw", def.yaws[i], -kMaxTurning, kMaxTurning);
        if (fault && !isWithin(def.positions[i], kMaxRootTravel))
            fault = invalid("its position is ", def.positions[i], "; each part must be finite and within ",
                            kMaxRootTravel);
        if (!fault) return invalid("key ", i, ": ", fault.message());
    }
    THRONG_TRY(
        checkRange("the clip's length in seconds", def.times[count - 1], kShortestClip, kMaxClipSeconds));
    return checkRange("tolerance", def.tolerance, 0, kMaxRootTravel);
}

Track::Track(const ClipDef& def, Allocator& allocator) : keys(allocator) {
    const auto frameOf = [&](std::size_t i) {
        return RootFrame{widened(def.positions[i]), def.yaws.empty() ? 0 : def.yaws[i]};
    };
    const auto keyOf = [&](std::size_t i) {
        const simd::RootPose pose = start.toward(frameOf(i)).packed();
        return simd::RootKey{def.times[i], pose.x, pose.y, pose.z, pose.yaw};
    };
    std::size_t first = 0;
    while (def.times[first] == 0 && def.times[first + 1] == 0) ++first;
    start = frameOf(first);

    keys.push_back({});
    SlopeRange slopes(keys.back());
    simd::RootKey last = keyOf(first);
    for (std::size_t i = first + 1; i < def.times.size(); ++i) {
        const simd::RootKey next = keyOf(i);
        if (last.time > 0 && !slopes.leadsPast(last, next, def.tolerance)) {
            keys.push_back(last);
            slopes = SlopeRange(last);
        }
        last = next;
    }
    keys.push_back(last);
    measurePaths(keys);
}

float Track::sample(float time, float simd::RootKey::* part) const {
    const auto after = std::ranges::upper_bound(keys, time, {}, &simd::RootKey::time);
    const simd::RootKey& from = after[-1];
    const simd::RootKey& to = after == keys.end() ? from : *after;
    // In floats, as the kernels do it, so that a still root has exactly nothing left to go.
    const float share = after == keys.end() ? 0 : (time - from.time) / (to.time - from.time);
    return from.*part + (to.*part - from.*part) * share;
}

RootFrame Track::at(float time) const {
    using Key = simd::RootKey;
    return {{sample(time, &Key::x), sample(time, &Key::y), sample(time, &Key::z)}, sample(time, &Key::yaw)};
}

float Track::bucketRate() const {
    double shortest = length();
    for (std::size_t i = 1; i < keys.size(); ++i) {
        if (const double gap = keys[i].time - keys[i - 1].time; gap > 0) shortest = std::min(shortest, gap);
    }
    const double count =
        std::min(std::floor(length() / shortest + 0.5), 4.0 * static_cast<double>(keys.size()) + 256);
    return static_cast<float>(count / length());
}

void Track::listBuckets(std::int32_t firstKey, Array<std::int32_t>& buckets) const {
    const float rate = bucketRate();
    std::size_t key = 0;
    for (int bucket = 0; bucket <= static_cast<int>(length() * rate); ++bucket) {
        // A key that only rounding puts after the bucket's start counts as on it.
        const double opening = bucket * (1 + 3e-7) / rate;
        while (key + 1 < keys.size() && keys[key + 1].time <= opening) ++key;
        buckets.push_back(firstKey + static_cast<std::int32_t>(key));
    }
}

}  // namespace throng::detail
