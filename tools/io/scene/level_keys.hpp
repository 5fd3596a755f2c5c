// The tables that describe a scene's surroundings.
#pragma once

#include "throng/io/scene.hpp"
#include "tools/io/scene/table_reader.hpp"

namespace throng::io {

Status readLevel(TableReader& table, Scene& scene);
Status readPiece(TableReader& table, Scene& scene);
Status readVolume(TableReader& table, Scene& scene);

/// The keys that a piece shares with the event that moves it.
PieceMotion readPieceMotion(TableReader& table);

}  // namespace throng::io
