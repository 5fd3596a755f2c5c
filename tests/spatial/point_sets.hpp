// Seeded sets of points, for the tests and the benchmarks.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "throng/positions.hpp"

namespace throng::testing {

/// The same numbers with every standard library, which its distributions do not promise.
class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t limit) { return static_cast<std::uint32_t>(engine_() % limit); }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(engine_() >> 8) / (1 << 24);
    }
    Vec3 within(Vec3 reach) {
        return {between(-reach.x, reach.x), between(-reach.y, reach.y), between(-reach.z, reach.z)};
    }
    Vec3 within(float reach) { return within({reach, reach, reach}); }

private:
    std::mt19937 engine_;
};

enum class Layout : std::uint8_t {
    Random,
    Clustered,  ///< tight knots, far apart
    Flat,
    Coincident,   ///< a few spots on a lattice, so distances tie
    OutOfBounds,  ///< mostly beyond kSetBox
    Nested,       ///< crowding toward one point, at every scale
};
inline constexpr Layout kLayouts[] = {Layout::Random,     Layout::Clustered,   Layout::Flat,
                                      Layout::Coincident, Layout::OutOfBounds, Layout::Nested};
inline constexpr Bounds kSetBox = {{-1000, -1000, -1000}, {1000, 1000, 1000}};

inline std::vector<Vec3> makePoints(Layout layout, std::size_t count, Dice& dice) {
    const Vec3 knots[] = {dice.within(1000), dice.within(1000), dice.within(1000)};
    const auto step = [&] { return 100 * static_cast<float>(dice.below(3)); };
    const auto next = [&]() -> Vec3 {
        switch (layout) {
            case Layout::Random:
                return dice.within(1000);
            case Layout::Clustered: {
                const Vec3 knot = knots[dice.below(3)];
                return knot + dice.within(2);
            }
            case Layout::Flat:
                return dice.within({1000, 1000, 0});
            case Layout::Coincident:
                return {step(), step(), step()};
            case Layout::OutOfBounds:
                return dice.within(5000);
            default: {
                const float scale = std::ldexp(1000.0F, -static_cast<int>(dice.below(40)));
                return dice.within(scale);
            }
        }
    };
    std::vector<Vec3> points(count);
    for (Vec3& point : points) point = next();
    return points;
}

/// The same points, one array an axis.
struct Columns {
    std::vector<float> x, y, z;

    explicit Columns(const std::vector<Vec3>& points) {
        for (const Vec3 point : points) {
            x.push_back(point.x);
            y.push_back(point.y);
            z.push_back(point.z);
        }
    }
    [[nodiscard]] Positions positions() const { return {x, y, z}; }
};

}  // namespace throng::testing
