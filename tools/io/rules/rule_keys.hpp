// A scene's tags, curves, attributes, effects and abilities.
#pragma once

#include "throng/io/scene.hpp"
#include "tools/io/scene/table_reader.hpp"

namespace throng::io {

Status readTags(TableReader& table, Scene& scene);
Status readCurve(TableReader& table, Scene& scene);
Status readAttributes(TableReader& table, Scene& scene);
Status readEffect(TableReader& table, Scene& scene);
Status readAbility(TableReader& table, Scene& scene);

/// The keys of an event from Action::ApplyEffect to Action::Send.
void readRuleUse(TableReader& table, const Scene& scene, SceneEvent& event);
/// What a crowd starts with.
std::vector<SceneEvent> readEndowment(TableReader& table, const Scene& scene);

}  // namespace throng::io
