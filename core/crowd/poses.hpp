// Reads where characters are and how they face, which hosts do for everyone in every frame.
#pragma once

#include "throng/poses.hpp"

namespace throng::detail {

struct CrowdState;

Status readPoses(const CrowdState& crowd, std::span<const Character> characters, double rewind, PoseSink sink,
                 const void* context);

}  // namespace throng::detail
