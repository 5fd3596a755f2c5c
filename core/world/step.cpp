// One tick: the phases, in order.
#include <algorithm>
#include <chrono>
#include <limits>

#include "core/movement/motion_type.hpp"
#include "core/world/world_state.hpp"

namespace throng {

using namespace detail;

namespace {

/// Wanderers turn back this far from the level's bounds, in cm.
constexpr double kWanderMargin = 300;

/// Calls kernel(begin, end) on the crowd's slots, in parallel.
template <class Kernel>
void forEachSlots(const WorldState& world, std::size_t grain, const Kernel& kernel) {
    world.context.forEachRange(world.characters.size(), grain, [&](std::size_t begin, std::size_t end) {
        kernel(static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end));
    });
}

void drive(WorldState& world, float seconds) {
    simd::DriveArgs args = {world.characters.motionBlocks().data(), world.characters.driveBlocks().data(),
                            seconds};
    const Boundsd bounds = world.level.bounds();
    for (int axis = 0; axis < 2; ++axis) {
        const double halfSize = world.level.empty() ? kHuge : bounds.size()[axis] / 2;
        args.center[axis] = static_cast<float>(bounds.center()[axis]);
        args.halfSize[axis] = static_cast<float>(std::max(halfSize - kWanderMargin, 0.0));
    }
    forEachSlots(world, kStreamGrain,
                 [&](std::uint32_t begin, std::uint32_t end) { world.kernels.drive(args, begin, end); });
}

void forgetContactsIfLevelChanged(WorldState& world) {
    if (world.cachedRevision == world.levelState().revision()) return;
    world.cachedRevision = world.levelState().revision();
    for (simd::MotionBlock& block : world.characters.motionBlocks())
        std::ranges::fill(block.regionKind, simd::kNoRegion);
}

void move(WorldState& world, const simd::LevelView& view, float seconds) {
    forgetContactsIfLevelChanged(world);
    const double fallOutZ =
        world.level.empty() ? -kHuge : world.level.bounds().min.z - world.def.fallOutDepth;
    const simd::MoveArgs args = {.blocks = world.characters.motionBlocks().data(),
                                 .types = world.types.data(),
                                 .level = view,
                                 .seconds = seconds,
                                 .terminalSpeed = world.def.terminalSpeed,
                                 .fallOutZ = static_cast<float>(fallOutZ),
                                 .cacheContacts = world.def.contactCaches};
    world.taskTotals.resize((world.characters.size() + kMoveGrain - 1) / kMoveGrain);
    forEachSlots(world, kMoveGrain, [&](std::uint32_t begin, std::uint32_t end) {
        const simd::MoveTotals totals = world.kernels.move(args, begin, end);
        world.taskTotals[begin / kMoveGrain] = totals;
        for (std::uint32_t slot = begin; totals.fellOut > 0 && slot < end; ++slot) {
            if (world.characters.inSlot(slot).has(simd::kFellOut)) world.placeAtSpawn(slot, {}, view);
        }
    });
    StepStats& stats = world.stats;
    for (const simd::MoveTotals& totals : world.taskTotals) {
        stats.distance += totals.distance;
        stats.grounded += totals.grounded;
        stats.fellOut += totals.fellOut;
        stats.moves += totals.moves;
        stats.solvedMoves += totals.solvedMoves;
        stats.trapped += totals.trapped;
    }
}

Status rebuildOctree(WorldState& world) {
    CharacterStore& characters = world.characters;
    const std::size_t padded = characters.motionBlocks().size() * simd::kBlockSize;
    world.centers.resize(3 * padded);
    const AnchoredPosition origin(world.origin);
    simd::CenterArgs args = {characters.motionBlocks().data()};
    for (int axis = 0; axis < 3; ++axis) {
        args.originAnchor[axis] = origin.anchor[axis];
        args.originOffset[axis] = origin.offset[axis];
        args.out[axis] = world.centers.data() + axis * padded;
    }
    forEachSlots(world, kStreamGrain,
                 [&](std::uint32_t begin, std::uint32_t end) { world.kernels.centers(args, begin, end); });

    const std::size_t count = characters.size();
    THRONG_TRY(world.octree.rebuild(
        {.positions = Positions({args.out[0], count}, {args.out[1], count}, {args.out[2], count}),
         .ids = characters.ids(),
         .box = world.octreeBox()}));
    characters.driftToward(world.octree.order());
    return {};
}

/// Charges the time since the last lap to a phase.
class PhaseClock {
public:
    void lap(StepStats& stats, Phase phase) {
        const Clock::time_point now = Clock::now();
        stats.phaseSeconds[static_cast<std::size_t>(phase)] +=
            std::chrono::duration<double>(now - last_).count();
        last_ = now;
    }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_ = Clock::now();
};

}  // namespace

std::string_view name(Phase phase) {
    switch (phase) {
        case Phase::Drive:
            return "drive";
        case Phase::Movement:
            return "movement";
        case Phase::Spatial:
            return "spatial";
    }
    return "unknown";
}

Status World::step(float seconds) {
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        PhaseClock clock;
        const simd::LevelView view = world.levelState().view();  // the only part that can run out of memory
        world.stats = {};
        clock.lap(world.stats, Phase::Movement);
        drive(world, seconds);
        clock.lap(world.stats, Phase::Drive);
        move(world, view, seconds);
        clock.lap(world.stats, Phase::Movement);
        Status rebuilt = rebuildOctree(world);
        clock.lap(world.stats, Phase::Spatial);
        return rebuilt;
    });
}

}  // namespace throng
