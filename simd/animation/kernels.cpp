#include "simd/animation/entry_points.hpp"

namespace throng::simd::THRONG_ISA {

const AnimationKernels animationKernels = {playClips, evaluateSources};

}  // namespace throng::simd::THRONG_ISA
