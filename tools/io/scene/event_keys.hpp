#pragma once

#include "throng/io/scene.hpp"
#include "tools/io/scene/table_reader.hpp"

namespace throng::io {

/// The scene must already have its crowds, pieces and modes.
Status readEvent(TableReader& table, Scene& scene);

}  // namespace throng::io
