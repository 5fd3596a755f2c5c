// This instruction set's animation kernels; kernels.hpp documents them.
#pragma once

#include "simd/animation/kernels.hpp"

namespace throng::simd::THRONG_ISA {

void playClips(const PlayArgs& args, const PlayChunk& chunk);
void evaluateSources(const SourceArgs& args, SourceUse* uses, int count);

}  // namespace throng::simd::THRONG_ISA
