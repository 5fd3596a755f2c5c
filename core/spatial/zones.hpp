#pragma once

#include "throng/profiler.hpp"

namespace throng::detail::zones {

inline constexpr ZoneSite kMortonKeys = {"morton_keys", "spatial", "objects", nullptr,
                                         "lay outside the octree's box, and took a cell on its face"};
inline constexpr ZoneSite kKeySort = {"key_sort", "spatial", "objects"};
inline constexpr ZoneSite kOctreeNodes = {"octree_nodes", "spatial", "objects"};
inline constexpr ZoneSite kNeighbors = {"neighbors", "contacts", "characters", nullptr,
                                        "filled their list of neighbours, and saw no more"};

}  // namespace throng::detail::zones
