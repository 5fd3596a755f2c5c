// The keys that say what drives a crowd, from its spawn or from an event on.
#pragma once

#include "throng/io/scene.hpp"
#include "tools/io/scene/table_reader.hpp"

namespace throng::io {

/// Reads `drive` and its keys.
Orders readCrowdOrders(TableReader& table);

/// Reads `do` and its keys.
void readAction(TableReader& table, SceneEvent& event);

}  // namespace throng::io
