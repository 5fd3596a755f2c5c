#include "simd/world/trails.hpp"

#include "simd/movement/columns.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

void countDown(const TrailArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& motion = args.motion[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const Mask isDue = OwnStep(args.steps, slot, 0).isDue;
        if (none(isDue)) continue;
        DriveBlock& drive = args.drive[slot / kBlockSize];
        prefetchAhead<6>(motion, motion.anchor, motion.feet, motion.moved, motion.flags, motion.type);
        prefetchAhead<6>(drive, drive.untilStamp);
        const Int flags = load(motion.flags + lane);
        const Mask touchesGround = ~hasAny(flags, kOffGround) | hasFlag(flags, kHostDriven);
        const Mask paints = isDue & touchesGround &
                            ((wordOf(args.types, motion.type + lane, &AgentType::groups) & args.groups) != 0);
        float* const until = drive.untilStamp + lane;
        storeWhere(paints, until, load(until) - sqrt(lengthSquared(horizontal(load(motion.moved, lane)))));
    }
}

}  // namespace

const TrailKernels trailKernels = {countDown};

}  // namespace throng::simd::THRONG_ISA
