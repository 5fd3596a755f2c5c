// The keys that say what drives a crowd, from its spawn or from an event on.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

/// Reads `drive` and its keys.
Orders readCrowdOrders(TableReader& table);

/// Reads the keys of a drive that `driveKey`, "drive" or "do", has named. Seek stands for Route too.
Orders readOrders(TableReader& table, std::string_view driveKey, Drive drive);

/// Reads `chase`, of a table that has otherwise been read, once all the crowds are known.
Status readChase(TableReader& table, const Scene& scene, Orders& orders);

}  // namespace throng::io
