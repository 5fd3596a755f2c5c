#include "simd/contacts/entry_points.hpp"

namespace throng::simd::THRONG_ISA {

const ContactKernels contactKernels = {publishSolids, announceSolids, findPairPlanes, pushSolids,
                                       aimSolids,     advanceSolids,  findShifts,     settleSolids,
                                       checkSolids,   judgeSolids};

}  // namespace throng::simd::THRONG_ISA
