// The keys that say where characters spawn, and those of waves and removals.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

/// Nothing if the table has none of its keys.
std::optional<ScatterDef> readScatter(TableReader& table);

/// The keys of Action::Spawn.
void readWave(TableReader& table, SceneEvent& event);
/// The keys of Action::Remove.
void readRemoval(TableReader& table, SceneEvent& event);

}  // namespace throng::io
