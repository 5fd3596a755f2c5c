// Tags, attributes, effects and abilities from TOML, without a scene. docs/scene-rules.md lists the keys.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "throng/ability_system.hpp"

namespace throng::io {

/// A function of the host's that rules may call by name.
struct NamedFunction {
    std::string name;
    CalculationFunction function = nullptr;
    void* context = nullptr;  ///< must outlive the system
};

/// Adds the text's rules, whose abilities may play `clips`. Messages start with `source` and the line, and
/// paths in the text are relative to its folder.
Status defineRules(std::string_view toml, const std::filesystem::path& source, std::vector<NamedClip> clips,
                   AbilitySystem& abilities, const std::vector<NamedFunction>& functions = {});

// Each reads the keys of one inline table, such as: all = ["State.Wet", { none = ["State.Burning"] }]
Result<TagQuery> parseTagQuery(std::string_view keys);
Result<EffectQuery> parseEffectQuery(std::string_view keys);

}  // namespace throng::io
