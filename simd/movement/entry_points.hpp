// This instruction set's movement kernels; kernels.hpp documents them.
#pragma once

#include "simd/movement/kernels.hpp"

namespace throng::simd::THRONG_ISA {

void driveCharacters(const DriveArgs& args, std::uint32_t begin, std::uint32_t end);
void pursue(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end);
int reviewPursuit(const PursuitArgs& args, std::uint32_t begin, std::uint32_t end, std::int32_t* slots);
void applyControls(const ControlArgs& args, std::uint32_t begin, std::uint32_t end);
MoveTotals moveCharacters(const MoveArgs& args, std::uint32_t begin, std::uint32_t end);
void shiftCharacters(const MoveArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts);
bool shiftCharacter(const MoveArgs& args, MotionBlock& block, int lane, const float* by);
void findFooting(const LevelView& level, const VolumeView& volumes, const MotionType& type,
                 MotionBlock& block, const GravityBlock* gravity, int lane, bool justPlaced);
void leaveSolids(const LevelView& level, const MotionType& type, MotionBlock& block,
                 const GravityBlock* gravity, int lane);
bool canStand(const LevelView& level, const MotionType& type, const float* anchor, const float* feet,
              const float* up);
void turnCapsules(const MoveArgs& move, const TurnArgs& args, std::uint32_t begin, std::uint32_t end);
void standAlong(const BlocksOfOne& own, const float* up);
void findUp(const GravityView& volumes, const float* anchor, const float* offset, float* up);
void showAngles(const ShownAngles& batch);

}  // namespace throng::simd::THRONG_ISA
