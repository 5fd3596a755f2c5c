#pragma once

#include "throng/io/scene.hpp"

namespace throng::io {

inline bool isForCrowd(Action action) { return action < Action::Load; }

/// Refuses what the world would not notice, or only once an event came due.
Status checkScene(const Scene& scene);

}  // namespace throng::io
