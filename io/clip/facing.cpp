#include "io/clip/facing.hpp"

#include <cmath>

#include "throng/angles.hpp"

namespace throng::io {
namespace {

/// The key at which a roll begins or ends: going by `step` from a sound one toward `limit`, the first that is
/// upright, or else the most upright before the root tips again or has lain for a second.
std::size_t edgeOfRoll(std::span<const Twist> twists, std::span<const float> times, std::size_t from,
                       std::size_t limit, int step) {
    constexpr double kUpright = 1.866;  // 30 degrees of tilt
    constexpr double kWobble = 0.1;
    std::size_t best = from;
    for (std::size_t key = from; key != limit && twists[best].uprightness < kUpright;) {
        key += step;
        const double gain = twists[key].uprightness - twists[best].uprightness;
        if (gain < -kWobble || std::abs(times[key] - times[from]) > 1) break;
        if (gain > 0) best = key;
    }
    return best;
}

}  // namespace

Twist twistBetween(const Affine& from, const Affine& to) {
    double along = 0;
    double across = 0;
    for (const auto column : {&Affine::x, &Affine::y, &Affine::z}) {
        const Vec3d a = from.*column;
        const Vec3d b = to.*column;
        const double size = std::sqrt(dot(a, a) * dot(b, b));
        if (size == 0) return {};
        along += (a.x * b.x + a.y * b.y) / size;
        across += (a.x * b.y - a.y * b.x) / size;
    }
    const double uprightness = std::sqrt(along * along + across * across);
    return uprightness > 0 ? Twist{atan2Degrees(across, along), uprightness} : Twist{};
}

std::vector<float> yawsOf(std::span<const Twist> twists, std::span<const float> times) {
    std::vector<double> yaws(twists.size());
    const auto nearest = [&](std::size_t key, double yaw) {
        return yaw + signedDegrees<double>(twists[key].degrees - yaw);
    };
    std::size_t settled = 0;  // the end of the last roll
    for (std::size_t key = 0; key < twists.size(); ++key) {
        if (key == 0 || twists[key].isSound()) {
            yaws[key] = nearest(key, key == 0 ? 0 : yaws[key - 1]);
            continue;
        }
        const std::size_t first = edgeOfRoll(twists, times, key - 1, settled, -1);
        while (key + 1 < twists.size() && !twists[key].isSound()) ++key;
        const bool comesBack = twists[key].isSound();
        settled = key = edgeOfRoll(twists, times, key, twists.size() - 1, 1);
        const double turn = comesBack ? nearest(key, yaws[first]) - yaws[first] : 0;
        const double seconds = times[key] - times[first];
        for (std::size_t i = first + 1; i <= key; ++i)
            yaws[i] = yaws[first] + (seconds > 0 ? turn * (times[i] - times[first]) / seconds : turn);
    }
    return {yaws.begin(), yaws.end()};
}

}  // namespace throng::io
