// Magnitudes and formulas, compiled for a stack machine.
#pragma once

#include "core/abilities/rules/pool.hpp"

namespace throng::detail::gameplay {

inline constexpr std::size_t kMaxCaptures = 32;  ///< of one effect or one formula
inline constexpr std::size_t kMaxFormulas = 32;  ///< of one calculation, and its results
inline constexpr std::size_t kProgramStack = 160;

/// NaN becomes 0.
inline float saturated(double value) {
    if (value >= -kMaxMagnitude && value <= kMaxMagnitude) return static_cast<float>(value);
    return value > 0 ? kMaxMagnitude : value < 0 ? -kMaxMagnitude : 0;
}

enum class Op : std::uint8_t {
    // These push a value.
    Constant,
    Level,
    Stacks,
    Magnitude,
    Captured,  ///< the operand is its place among the owner's captures
    Caller,    ///< the operand is a tag, as for the next two
    SourceHas,
    TargetHas,
    // These replace one.
    Curve,
    Negate,
    Not,
    Abs,
    Floor,
    Sqrt,
    // These replace two with one.
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    // The rest.
    Select,  ///< condition, then, otherwise
    Call,    ///< a Function, whose results replace its inputs
};

struct Instruction {
    Op op = Op::Constant;
    Id operand = 0;
    double constant = 0;
};

struct Function {
    CalculationFunction function = nullptr;
    void* context = nullptr;
    std::uint32_t inputCount = 0, resultCount = 0;
};

struct Capture {
    Id attribute = 0;
    Side side = Side::OfSource;
    bool snapshot = false;
    AttributePart part = AttributePart::Current;
    int lastChannel = kModifierChannels - 1;
    Range sourceFilter, targetFilter;  ///< tags
};

/// A Scalable, unless it has code.
struct Quantity {
    float value = 0;
    Id curve = kNoId;
    Range code;
    Range captures;  ///< outside an effect; an effect's quantities share the effect's
    bool calls = false;
    bool readsSource = false, readsTarget = false;  ///< their tags, or outside an effect their attributes
};

struct CurveKey {
    float key, value;
};

struct Curve {
    Range keys;
    Interpolation interpolation = Interpolation::Linear;
};

double evaluateCurve(std::span<const CurveKey> keys, Interpolation interpolation, double at);

}  // namespace throng::detail::gameplay
