// The numbers in effects and abilities: constants, curves over a level, attributes and formulas.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "throng/character.hpp"
#include "throng/tag.hpp"

namespace throng {

/// Every magnitude and attribute saturates here.
inline constexpr float kMaxMagnitude = 1e30F;
inline constexpr int kModifierChannels = 10;

enum class Interpolation : std::uint8_t {
    Constant,  ///< the value of the key at or before
    Linear,
    Cubic,  ///< Hermite; a key's slope is that of the line between its neighbours, and flat at the ends
};

/// Outside its keys, the nearest value holds.
struct CurveDef {
    std::string name;
    std::vector<float> keys;  ///< ascending
    std::vector<float> values;
    Interpolation interpolation = Interpolation::Linear;
};

/// The value, times the named curve at the level if there is one.
struct Scalable {
    float value = 0;
    std::string curve;
};

/// Makes coefficient * (x + preAdd) + postAdd of x.
struct Scaling {
    Scalable coefficient = {1};
    Scalable preAdd, postAdd;
};

enum class Side : std::uint8_t { OfSource, OfTarget };

enum class AttributePart : std::uint8_t {
    Current,  ///< before its clamp
    Base,
    Bonus,  ///< current minus base
};

/// An attribute that is lacking, or whose source is null, gives 0.
struct FromAttribute {
    std::string attribute;
    Side side = Side::OfSource;
    /// Taken once: from the source when the spec is made, or from the target on application. Otherwise it
    /// follows the attribute, and keeps its last value if the source is removed.
    bool snapshot = false;
    AttributePart part = AttributePart::Current;
    int lastChannel = kModifierChannels - 1;
    /// A modifier counts only if its effect's source, or the effect itself, held all of these.
    TagNames sourceFilter;
    TagNames targetFilter;  ///< likewise, of its target on application
    std::string curve;      ///< maps the attribute before the scaling
    Scaling scaling;
};

/// Rows of numbers for a CalculationFunction, one row a subject.
struct CalculationBatch {
    std::span<const Character> sources, targets;
    std::size_t inputCount = 0, resultCount = 0;
    std::span<const float> inputs;
    std::span<float> results;
};

/// It is called on the calling thread, with as many rows as are known at once, and perhaps with some whose
/// results go unused. So a row's results must depend on that row alone. It must not throw or call Throng.
using CalculationFunction = void (*)(void* context, const CalculationBatch& batch);

/// Formulas, such as "max(0, source.Attack - target.Armor)"; docs/effects.md gives their grammar. Their
/// values are the results, or with a function, its inputs.
struct Calculation {
    std::vector<std::string> formulas;
    CalculationFunction function = nullptr;
    void* context = nullptr;  ///< must outlive the system
};

struct Calculated {
    Calculation calculation;  ///< with one result
    Scaling scaling;
    std::string curve;  ///< maps the result after the scaling
};

/// The number that the caller gives under this tag. If there is none it is 0, and the call then fails.
struct SetByCaller {
    std::string tag;
};

using Magnitude = std::variant<float, Scalable, FromAttribute, Calculated, SetByCaller>;

}  // namespace throng
