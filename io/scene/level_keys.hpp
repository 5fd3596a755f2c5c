// The tables that describe a scene's environment.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

Status readLevel(TableReader& table, Scene& scene);
Status readPiece(TableReader& table, Scene& scene);
/// The key `box`, with two opposite corners.
Boundsd readCorners(TableReader& table);
Status readVolume(TableReader& table, Scene& scene);
Status readGravityVolume(TableReader& table, Scene& scene);
/// Refuses zero.
std::optional<Vec3> readDirection(TableReader& table, std::string_view key);

/// Reads a file's name, which is relative to the scene, with `up` and `unit_cm`. Empty if the key is absent.
std::filesystem::path readImport(TableReader& table, std::string_view key, const Scene& scene,
                                 ImportDef& def);

/// The keys that a piece shares with the event that moves it.
PieceMotion readPieceMotion(TableReader& table);

}  // namespace throng::io
