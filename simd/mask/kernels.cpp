#include "simd/mask/kernels.hpp"

#include "simd/mask/composite.hpp"
#include "simd/mask/decode.hpp"
#include "simd/mask/paint.hpp"
#include "simd/mask/sums.hpp"

namespace throng::simd::THRONG_ISA {

const MaskKernels maskKernels = {decode, sumByteRun, sumPixelRun, paintTile, composite};

}  // namespace throng::simd::THRONG_ISA
