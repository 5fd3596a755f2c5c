#include "simd/movement/columns.hpp"
#include "simd/movement/entry_points.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

void writeCenters(const CenterArgs& args, std::uint32_t begin, std::uint32_t end) {
    const Float3 originAnchor = {args.originAnchor[0], args.originAnchor[1], args.originAnchor[2]};
    const Float3 originOffset = {args.originOffset[0], args.originOffset[1], args.originOffset[2]};
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& block = args.blocks[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        Float3 offset = load(block.feet, lane) - originOffset;
        offset.z += load(block.halfHeight + lane);
        const Float3 center = (load(block.anchor, lane) - originAnchor) + offset;
        store(args.out[0] + slot, center.x);
        store(args.out[1] + slot, center.y);
        store(args.out[2] + slot, center.z);
    }
}

}  // namespace

const MovementKernels movementKernels = {driveCharacters, moveCharacters, writeCenters, findFooting,
                                         canStand};

}  // namespace throng::simd::THRONG_ISA
