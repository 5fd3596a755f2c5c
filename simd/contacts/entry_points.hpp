// This instruction set's contact kernels; kernels.hpp documents them.
#pragma once

#include "simd/contacts/kernels.hpp"

namespace throng::simd::THRONG_ISA {

void publishSolids(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, PlaceLists& lists);
void announceSolids(const ContactArgs& args, const std::int32_t* places, int count);
bool findPairPlanes(const ContactArgs& args, int begin, int end);
bool pushSolids(const ContactArgs& args, ContactPass given, int begin, int end);
void aimSolids(const ContactArgs& args, int begin, int end);
bool advanceSolids(const ContactArgs& args, ContactPass given, int begin, int end);
bool findShifts(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts,
                SettlingBlock* settling);
float settleSolids(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, const ShiftBlock* shifts,
                   const SettlingBlock* settling, PlaceLists& lists);
void checkSolids(const ContactArgs& args, bool isFirst, int begin, int end, PlaceLists& lists);
void judgeSolids(const ContactArgs& args, const std::int32_t* places, int count, float* shares);

}  // namespace throng::simd::THRONG_ISA
