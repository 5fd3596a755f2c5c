#include "tests/simd/lanes_probe.hpp"

#include "simd/lanes/random.hpp"
#include "simd/lanes/trig.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

constexpr ByteTable kSquares = byteTable([](int place) { return place * place; });

Int evaluate(LaneOp op, Int i, Int j) {
    const Float x = asFloat(i), y = asFloat(j);
    const auto bit = [](Mask mask) { return select(mask, Int(1), Int(0)); };
    // clang-format off
    switch (op) {
        case LaneOp::Negate: return asInt(-x);
        case LaneOp::Abs: return asInt(abs(x));
        case LaneOp::Floor: return asInt(floor(x));
        case LaneOp::Sqrt: return asInt(sqrt(x));
        case LaneOp::ToInt: return toInt(x);
        case LaneOp::ToFloat: return asInt(toFloat(i));
        case LaneOp::Min: return asInt(min(x, y));
        case LaneOp::Max: return asInt(max(x, y));
        case LaneOp::Divide: return asInt(x / y);
        case LaneOp::Less: return bit(x < y);
        case LaneOp::LessOrEqual: return bit(x <= y);
        case LaneOp::Equal: return bit(x == y);
        case LaneOp::IntMultiply: return i * j;
        case LaneOp::IntMin: return min(i, j);
        case LaneOp::IntLess: return bit(i < j);
        case LaneOp::ShiftLeft: return i << 5;
        case LaneOp::ShiftRight: return i >> 5;
        case LaneOp::Squares: return lookUpBytes(kSquares, i & 0x0f0f0f0f);
        case LaneOp::PickBytes: return pickBytes<3, -1, 0, 0>(i);
        case LaneOp::SignedAngle: return asInt(signedAngle(x));
        case LaneOp::Sin: return asInt(sinCos(x).sin);
        case LaneOp::Cos: return asInt(sinCos(x).cos);
        case LaneOp::Atan2: return asInt(atan2(x, y));
        case LaneOp::Random: return asInt(randomUnit(i, j));
    }
    // clang-format on
    return 0;
}

void apply(LaneOp op, const std::int32_t* a, const std::int32_t* b, std::int32_t* out, int count) {
    for (int i = 0; i < count; i += kWidth) store(out + i, evaluate(op, load(a + i), load(b + i)));
}

int keepPositive(const std::int32_t* words, std::int32_t* out, int count) {
    int kept = 0;
    for (int i = 0; i < count; i += kWidth)
        kept += compress(out + kept, load(words + i), load(words + i) > 0);
    return kept;
}

float least(const float* numbers, int count) {
    float result = kInfinity;
    for (int i = 0; i < count; i += kWidth) result = min(result, reduceMin(load(numbers + i)));
    return result;
}

void transpose(const void* const* rows, float* columns, int count) {
    for (int i = 0; i < count; i += kWidth) {
        Float loaded[4];
        loadColumns(rows + i, sizeof(float), loaded);
        for (std::ptrdiff_t column = 0; column < 4; ++column)
            store(columns + column * count + i, loaded[column]);
    }
}

}  // namespace

const LanesProbe lanesProbe = {kWidth, apply, keepPositive, least, transpose};

}  // namespace throng::simd::THRONG_ISA
