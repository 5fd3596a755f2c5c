// The kinds of value that rules share. Each leaves its default if the key is absent.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

inline constexpr double kLargestNumber = kMaxMagnitude;

inline std::string readRequiredText(TableReader& table, std::string_view key) {
    table.require(key);
    return table.text(key).value_or("");
}

/// Its `name`, with its line noted for messages about it.
std::string readRuleName(TableReader& table, std::string_view kind, Scene& scene);

TagQuery readQuery(TableReader& table);
EffectQuery readEffectQuery(TableReader& table);
/// A list of tags that are all required, or a table.
TagRequirement readRequirement(TableReader& table, std::string_view key);
/// A number, or { coefficient, curve }.
Scalable readScalable(TableReader& table, std::string_view key, const Scalable& otherwise);
/// A number, a formula or a table.
Magnitude readMagnitude(TableReader& table, std::string_view key);
/// Text, or { function, inputs }.
Calculation readFormula(TableReader& table, std::string_view key);
ModifierOp readOperation(TableReader& table);
/// A list of { attribute, op, formula }, or { function, inputs, results }.
ExecutionDef readOutputs(TableReader& table, std::string_view key);

/// How a warp target follows what it is on.
void readFollowing(TableReader& table, Tracking& tracking, Vec3& offset, OffsetFrame& offsetFrame);

}  // namespace throng::io
