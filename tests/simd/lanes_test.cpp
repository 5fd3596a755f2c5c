// Every back end against plain C++ and libm, on the values where instruction sets differ.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>
#include <vector>

#include "tests/simd/lanes_probe.hpp"
#include "tests/support/dice.hpp"

namespace throng::simd {
namespace {

using Words = std::vector<std::int32_t>;
using Limits = std::numeric_limits<float>;

std::int32_t wordOf(float number) { return std::bit_cast<std::int32_t>(number); }
float floatOf(std::int32_t word) { return std::bit_cast<float>(word); }

struct Operands {
    Words a, b;

    void add(float x, float y = 0) {
        a.push_back(wordOf(x));
        b.push_back(wordOf(y));
    }
};

Operands awkwardPairs() {
    std::vector<float> values = {0,
                                 Limits::denorm_min(),
                                 Limits::min(),
                                 0.5F,
                                 1,
                                 1.5F,
                                 2.5F,
                                 8388607.5F,
                                 2147483520.0F,
                                 2147483648.0F,
                                 Limits::max(),
                                 Limits::infinity(),
                                 Limits::quiet_NaN()};
    for (const float value : std::vector(values)) values.push_back(-value);
    Operands pairs;
    for (const float x : values) {
        for (const float y : values) pairs.add(x, y);
    }
    return pairs;
}

Words run(Target target, LaneOp op, Operands operands) {
    const std::size_t count = operands.a.size();
    while (operands.a.size() % kMaxWidth != 0) operands.add(0);
    Words out(operands.a.size());
    lanesProbe(target).apply(op, operands.a.data(), operands.b.data(), out.data(),
                             static_cast<int>(out.size()));
    out.resize(count);
    return out;
}

class Lanes : public ::testing::TestWithParam<Target> {
protected:
    void SetUp() override {
        if (!isRunnable(GetParam())) GTEST_SKIP() << "this CPU lacks it";
    }

    /// Any NaN matches a NaN: CPUs choose different ones, and none may reach simulation state.
    static void expectFloats(LaneOp op, float (*reference)(float, float)) {
        const Operands pairs = awkwardPairs();
        const Words out = run(GetParam(), op, pairs);
        for (std::size_t i = 0; i < out.size(); ++i) {
            const float x = floatOf(pairs.a[i]), y = floatOf(pairs.b[i]), expected = reference(x, y);
            if (std::isnan(expected) && std::isnan(floatOf(out[i]))) continue;
            ASSERT_EQ(out[i], wordOf(expected))
                << "operation " << static_cast<int>(op) << " on " << x << ", " << y;
        }
    }

    static void expectWords(LaneOp op, std::int64_t (*reference)(std::int32_t, std::int32_t)) {
        const Operands pairs = awkwardPairs();
        const Words out = run(GetParam(), op, pairs);
        for (std::size_t i = 0; i < out.size(); ++i) {
            ASSERT_EQ(out[i], static_cast<std::int32_t>(reference(pairs.a[i], pairs.b[i])))
                << "operation " << static_cast<int>(op) << " on " << pairs.a[i] << ", " << pairs.b[i];
        }
    }

    /// The greatest error. The bits must also be the scalar back end's.
    static double worstError(LaneOp op, const Operands& operands, double (*reference)(double, double)) {
        const Words out = run(GetParam(), op, operands);
        EXPECT_TRUE(out == run(Target::Scalar, op, operands));
        double worst = 0;
        for (std::size_t i = 0; i < out.size(); ++i) {
            const double error = floatOf(out[i]) - reference(floatOf(operands.a[i]), floatOf(operands.b[i]));
            worst = std::max(worst, std::isnan(error) ? 1e9 : std::abs(std::remainder(error, 360.0)));
        }
        return worst;
    }
};

constexpr double kDegree = std::numbers::pi / 180;

TEST_P(Lanes, IsAsWideAsItsName) {
    constexpr int kWidths[] = {1, 4, 8, 16, 4};
    EXPECT_EQ(lanesProbe(GetParam()).width, kWidths[static_cast<int>(GetParam())]);
}

TEST_P(Lanes, FloatArithmeticKeepsSignedZerosAndDenormals) {
    expectFloats(LaneOp::Negate, [](float x, float) { return -x; });
    expectFloats(LaneOp::Abs, [](float x, float) { return std::abs(x); });
    expectFloats(LaneOp::Floor, [](float x, float) { return std::floor(x); });
    expectFloats(LaneOp::Sqrt, [](float x, float) { return std::sqrt(x); });
    expectFloats(LaneOp::Divide, [](float x, float y) { return x / y; });
    expectFloats(LaneOp::Min, [](float x, float y) { return x < y ? x : y; });
    expectFloats(LaneOp::Max, [](float x, float y) { return x > y ? x : y; });
}

TEST_P(Lanes, ComparisonsAreFalseOnNan) {
    expectWords(LaneOp::Less, [](auto a, auto b) -> std::int64_t { return floatOf(a) < floatOf(b); });
    expectWords(LaneOp::LessOrEqual, [](auto a, auto b) -> std::int64_t { return floatOf(a) <= floatOf(b); });
    expectWords(LaneOp::Equal, [](auto a, auto b) -> std::int64_t { return floatOf(a) == floatOf(b); });
}

TEST_P(Lanes, IntegersWrapAndConversionsSaturate) {
    expectWords(LaneOp::IntMultiply, [](auto a, auto b) { return std::int64_t{a} * b; });
    expectWords(LaneOp::IntMin, [](auto a, auto b) -> std::int64_t { return std::min(a, b); });
    expectWords(LaneOp::IntLess, [](auto a, auto b) -> std::int64_t { return a < b; });
    expectWords(LaneOp::ShiftLeft, [](auto a, auto) { return std::int64_t{a} * 32; });
    expectWords(LaneOp::ShiftRight,
                [](auto a, auto) { return std::int64_t{static_cast<std::uint32_t>(a)} / 32; });
    expectWords(LaneOp::ToFloat, [](auto a, auto) -> std::int64_t { return wordOf(static_cast<float>(a)); });
    expectWords(LaneOp::ToInt, [](auto a, auto) {
        const double x = floatOf(a);
        return static_cast<std::int64_t>(std::isnan(x) ? -0x1p31 : std::clamp(x, -0x1p31, 0x1p31 - 128));
    });
}

std::int64_t byteOf(std::int32_t word, int place) { return std::int64_t{word} >> 8 * place & 0xff; }

TEST_P(Lanes, BytesAreLookedUpAndPickedWithinALane) {
    expectWords(LaneOp::Squares, [](auto a, auto) {
        std::int64_t squares = 0;
        for (int place = 0; place < 4; ++place)
            squares |= (byteOf(a, place) % 16) * (byteOf(a, place) % 16) << 8 * place;
        return squares;
    });
    expectWords(LaneOp::PickBytes, [](auto a, auto) { return byteOf(a, 3) + byteOf(a, 0) * 0x01010000; });
}

TEST_P(Lanes, TrigonometryIsAsAccurateAsDocumented) {
    testing::Dice dice(1);
    Operands angles;
    Operands directions;
    for (int i = 0; i < 20000; ++i) {
        angles.add(i < 100 ? static_cast<float>(45 * (i - 50)) : static_cast<float>(dice.between(-720, 720)));
        const double scale = std::pow(10, dice.between(-6, 6));
        directions.add(static_cast<float>(dice.between(-scale, scale)),
                       static_cast<float>(dice.between(-scale, scale)));
    }
    directions.add(0, 0);
    EXPECT_LE(worstError(LaneOp::Sin, angles, [](double x, double) { return std::sin(x * kDegree); }), 2e-7);
    EXPECT_LE(worstError(LaneOp::Cos, angles, [](double x, double) { return std::cos(x * kDegree); }), 2e-7);
    EXPECT_LE(
        worstError(LaneOp::Atan2, directions, [](double y, double x) { return std::atan2(y, x) / kDegree; }),
        3e-5);
    EXPECT_LE(worstError(LaneOp::SignedAngle, angles, [](double x, double) { return x; }), 2e-5);
    for (const std::int32_t word : run(GetParam(), LaneOp::SignedAngle, angles)) {
        ASSERT_TRUE(floatOf(word) > -180 && floatOf(word) <= 180) << floatOf(word);
    }
}

TEST_P(Lanes, RandomNumbersAreUniformOverKeysAndCounters) {
    Operands draws;
    for (int i = 0; i < 16384; ++i) {
        draws.a.push_back(i / 128);
        draws.b.push_back(i % 128);
    }
    const Words out = run(GetParam(), LaneOp::Random, draws);
    EXPECT_TRUE(out == run(Target::Scalar, LaneOp::Random, draws));
    std::array<double, 16> bins = {};
    for (const std::int32_t word : out) ++bins.at(static_cast<std::size_t>(floatOf(word) * 16));
    double chiSquared = 0;
    for (const double count : bins) chiSquared += (count - 1024) * (count - 1024) / 1024;
    EXPECT_LT(chiSquared, 37.7);  // the 99.9th percentile, for 15 degrees of freedom
}

TEST_P(Lanes, CompressKeepsOrderForEveryMask) {
    Words words;
    for (int mask = 0; mask < 256; ++mask) {
        for (int lane = 0; lane < 8; ++lane)
            words.push_back((mask * 8 + lane + 1) * ((mask >> lane & 1) * 2 - 1));
    }
    Words kept(words.size() + kMaxWidth);
    kept.resize(
        lanesProbe(GetParam()).keepPositive(words.data(), kept.data(), static_cast<int>(words.size())));
    std::erase_if(words, [](std::int32_t word) { return word < 0; });
    EXPECT_TRUE(kept == words);
}

TEST_P(Lanes, ReductionAndTransposeReachEveryLane) {
    std::array<std::array<float, 5>, kMaxWidth> records = {};
    std::array<const void*, kMaxWidth> rows = {};
    for (int lane = 0; lane < kMaxWidth; ++lane) {
        std::array<float, kMaxWidth> numbers = {};
        numbers.at(lane) = -3;
        EXPECT_EQ(lanesProbe(GetParam()).least(numbers.data(), kMaxWidth), -3);
        for (int column = 0; column < 4; ++column)
            records.at(lane).at(column + 1) = static_cast<float>(column * kMaxWidth + lane);
        rows.at(lane) = &records.at(lane);
    }
    std::array<float, std::size_t{4} * kMaxWidth> columns = {};
    lanesProbe(GetParam()).transpose(rows.data(), columns.data(), kMaxWidth);
    for (std::size_t i = 0; i < columns.size(); ++i) EXPECT_EQ(columns.at(i), static_cast<float>(i));
}

constexpr Target kTargets[] = {Target::Scalar, Target::Sse4, Target::Avx2, Target::Avx512, Target::Neon};
constexpr const char* kNames[] = {"scalar", "sse4", "avx2", "avx512", "neon"};
INSTANTIATE_TEST_SUITE_P(, Lanes, ::testing::ValuesIn(kTargets),
                         [](const auto& target) { return kNames[target.index]; });

}  // namespace
}  // namespace throng::simd
