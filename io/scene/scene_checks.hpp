#pragma once

#include <functional>

#include "throng/io/scene.hpp"

namespace throng::io {

inline bool isForCrowd(Action action) { return action < Action::Load; }

/// Refuses what the world would not notice, or only once an event came due.
Status checkScene(const Scene& scene);

/// Refuses a navigation link that is on none of the meshes, unless an event may yet change the level.
Status checkLinks(const Scene& scene, std::size_t meshes,
                  const std::function<Result<NavMesh>(std::size_t)>& meshAt);

}  // namespace throng::io
