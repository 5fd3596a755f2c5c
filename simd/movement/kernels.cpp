#include "simd/movement/entry_points.hpp"
#include "simd/movement/frames.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

void writeCenters(const CenterArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& block = args.blocks[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        prefetchAhead<4>(block, block.anchor, block.feet, block.halfHeight, block.type);
        const Float3 center = centersOf(block, blockAt(args.gravity, slot), lane, args.origin);
        store(args.out[0] + slot, center.x);
        store(args.out[1] + slot, center.y);
        store(args.out[2] + slot, center.z);
    }
}

}  // namespace

const MovementKernels movementKernels = {driveCharacters, pursue,          reviewPursuit,  applyControls,
                                         moveCharacters,  shiftCharacters, shiftCharacter, writeCenters,
                                         findFooting,     leaveSolids,     canStand,       turnCapsules,
                                         standAlong,      findUp,          showAngles};

}  // namespace throng::simd::THRONG_ISA
