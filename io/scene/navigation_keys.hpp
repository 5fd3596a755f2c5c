#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

/// Reads [navigation], once the clips are known.
Status readNavigation(TableReader& table, Scene& scene);

}  // namespace throng::io
