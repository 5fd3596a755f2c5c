#include "simd/navigation/follow.hpp"

#include "simd/movement/columns.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// The longest that one who slides along a slanted riser goes without a plan.
constexpr float kTrippedSeconds = 0.1F;

FollowCounts countDownToPlans(const FollowArgs& args, std::uint32_t begin, std::uint32_t end,
                              std::int32_t* due, std::int32_t* tracking) {
    FollowCounts counts = {0, 0};
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& motion = args.motion[slot / kBlockSize];
        PursuitBlock& pursuit = args.pursuit[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const OwnStep step(args.steps, slot, args.seconds);
        if (none(step.isDue)) continue;
        prefetchAhead<6>(pursuit, pursuit.guidance, pursuit.untilPlan, pursuit.stalled);
        prefetchAhead<6>(motion, motion.flags);
        const Int guidance = load(pursuit.guidance + lane);
        const Mask navigates = step.isDue & (guidance != kUnguided);
        if (none(navigates)) continue;
        // One who cannot steer keeps its aim, and plans as soon as it can.
        const Int flags = load(motion.flags + lane);
        const Mask steers = ~hasAny(flags, kFalling | kHostDriven | kIgnoresInput | kNoMode);
        Float most =
            select(load(pursuit.stalled + lane) > kHeldUpSeconds, args.heldUpSeconds, Float(kInfinity));
        most = select(step.lod == kFarLod, most * kFarPlanScale, most);
        if (const Mask isBlocked = navigates & hasFlag(flags, kBlocked); any(isBlocked))
            most =
                select(isBlocked & (load(motion.blockNormal.z + lane) > kLeastRiserZ), kTrippedSeconds, most);
        const Float left = select(
            steers, clamp(load(pursuit.untilPlan + lane) - step.seconds * args.haste, 0.0F, most), 0.0F);
        storeWhere(navigates, pursuit.untilPlan + lane, left);
        const Mask isDue = navigates & ((steers & (left == 0.0F)) | (guidance == kOnLink));
        const Int slots = laneIndex() + static_cast<std::int32_t>(slot);
        counts.due += compress(due + counts.due, slots, isDue);
        counts.tracking +=
            compress(tracking + counts.tracking, slots, navigates & (guidance >= kTracks) & ~isDue);
    }
    return counts;
}

}  // namespace

const FollowKernels followKernels = {countDownToPlans};

}  // namespace throng::simd::THRONG_ISA
