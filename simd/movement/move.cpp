// Steps a run of characters. Each substep is a pass with a character to a lane, which updates every
// velocity and moves whoever stays inside their cached region, and then the full path for the rest.
#include "simd/movement/entry_points.hpp"
#include "simd/movement/solve.hpp"
#include "simd/movement/step_ends.hpp"
#include "simd/movement/velocity_3d.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// A little over the depth of a large piece's tree.
constexpr int kSearchesAhead = 6;
/// A far step is one substep, and these for what a change of mode leaves of it.
constexpr int kSpareFarSubsteps = 2;

class ChunkStepper : public Chunk {
public:
    explicit ChunkStepper(const MoveArgs& moveArgs) : Chunk(moveArgs) {}

    void step(MoveReport* list) {
        requestCount_ = 0;
        unfinished_ = false;
        const bool mayRest = args.changes.nodes == nullptr && args.volumes.nodes == nullptr &&
                             args.seconds >= kShortestSubstep && args.seconds <= args.longestSubstep;
        bool stirs = false;
        for (int first = 0; first < count; first += kWidth) {
            MotionBlock& block = blockOf(first);
            if (args.steps != nullptr && none(used(first))) {
                store(secondsLeft + first, Float(0.0F));
                prefetchAhead(block, block.flags);
                continue;
            }
            if (mayRest && goesOnResting(*this, block, first)) continue;
            stirs = true;
            if (laneOf(first) == 0)
                prefetchAhead<2>(block, block.anchor, block.feet, block.velocity, block.input,
                                 block.lastInput, block.moved, block.floorNormal);
            if (laneOf(first) == kBlockSize - kWidth)
                prefetchAhead<2>(block, block.diversion, block.speedChange, block.yaw, block.turned,
                                 block.flags, block.type, block.regionKind, block.regionOrigin,
                                 block.regionAhead, block.regionSides, block.regionRadius, block.rested);
            beginStep(*this, block, first);
            substep(block, first);
        }
        if (stirs) yawTowardInputs(*this);
        solveRequests();
        while (unfinished_) {
            requestCount_ = 0;
            unfinished_ = false;
            for (int first = 0; first < count; first += kWidth) substep(blockOf(first), first);
            solveRequests();
        }
        finishStep(*this, list);
    }

private:
    THRONG_INLINE void substep(MotionBlock& block, int first) {
        const Float left = load(secondsLeft + first);
        const Mask active = left >= kShortestSubstep;
        if (none(active)) return;
        totals.moves += countBits(bits(active));
        const std::int32_t* flags = block.flags + laneOf(first);
        if (args.volumes.nodes == nullptr && none(hasAny(load(flags), kMovesIn3d))) {
            walkOrFall(block, first, active, left, args.volumes.terminalSpeed);
        } else {
            substepInMedium(block, first, active, left);
        }
    }

    THRONG_NOINLINE void substepInMedium(MotionBlock& block, int first, Mask active, Float left) {
        const Medium medium = meetVolumes(*this, first, active);
        const Mask movesIn3d = active & hasAny(load(block.flags + laneOf(first)), kMovesIn3d);
        if (any(active & ~movesIn3d))
            walkOrFall(block, first, active & ~movesIn3d, left, medium.terminalSpeed);
        if (any(movesIn3d)) move3d(first, movesIn3d, left, medium);
    }

    THRONG_INLINE void walkOrFall(MotionBlock& block, int first, Mask active, Float left,
                                  Float terminalSpeed) {
        const int lane = laneOf(first);
        const Tuning<Float>& tuning = tunings.paced(block, lane);
        const Int flags = load(block.flags + lane);
        const Mask falling = hasFlag(flags, kFalling);
        const Float3 start = load(block.velocity, lane);

        // The last substep allowed takes all that is left. One that would cross a jump's apex ends there.
        const Int taken = load(substeps + first);
        Climb climb = {start.z, tuning.gravity,
                       select((left > args.longestSubstep) & (taken < args.maxSubsteps - 1),
                              min(left * 0.5F, args.longestSubstep), left)};
        const Mask holds = active & hasFlag(flags, kJumpHeld);
        Mask cutShort = holds;
        if (any(holds))
            cutShort =
                holdJumps(block, *controlOf(first), lane, holds, climb, tuning, jumps.of(block.type + lane));
        const Int orders = ordersOf(first);
        const Mask keepsClimb = hasFlag(orders, kKeepsClimb);
        Float seconds = climb.seconds;
        Float rise =
            select(keepsClimb, climb.speed, max(climb.speed + climb.gravity * seconds, -terminalSpeed));
        const Mask peaks = falling & ~holds & (climb.speed > 0.0F) & (rise < 0.0F);
        if (any(peaks)) {
            seconds = select(peaks, min(climb.speed / max(-tuning.gravity, kTiny), seconds), seconds);
            rise = select(peaks, 0.0F, rise);
        }
        store(substeps + first, select(active & ~(peaks | cutShort), taken + 1, taken));
        store(secondsLeft + first, left - seconds);
        unfinished_ |= any(active & (left - seconds >= kShortestSubstep));

        const Intent intent(horizontal(load(block.lastInput, lane)));
        Float2 before = horizontal(start);
        Float2 across = ownVelocity(before, intent, tuning, active, flags, seconds);
        if (const Mask diverted = hasFlag(flags, kDiverted); any(diverted)) {
            across = select(diverted, load(block.diversion, lane), across);
            before = select(diverted, across, before);
        }
        const Float3 velocity = {across.x, across.y, select(falling, rise, 0.0F)};
        // Falling moves at the mean velocity, so arcs do not depend on the tick rate.
        const Float3 mean =
            select(falling, (Float3{before.x, before.y, climb.speed} + velocity) * 0.5F, velocity);
        const Float3 desired = withAdded(first, orders, mean) * seconds;
        const Float3 move = select(falling, desired,
                                   alongFloor(horizontal(desired), load(block.floorNormal, lane),
                                              tuning.keepsHorizontalSpeed > 0.0F));

        Mask unmoved = moveFreely(block, first, active, orders, velocity, move, horizontal(desired),
                                  select(left == args.seconds, left, 0.0F));
        if (const Mask walled = unmoved & (load(block.regionKind + lane) == kWallRegion); any(walled)) {
            unmoved &= ~slideAlongWalls(block, lane, walled, horizontal(desired), move,
                                        tuning.keepsHorizontalSpeed > 0.0F, seconds);
        }
        // One who stands far away keeps its floor, since a change near it gives it the full level.
        if (args.steps != nullptr)
            unmoved &= (stepOf(first).lod != kFarLod) | falling | (abs(desired.x) + abs(desired.y) > 0.0F);
        requestFullPath(first, unmoved);
        store(moveX_ + first, desired.x);
        store(moveY_ + first, desired.y);
        store(moveZ_ + first, desired.z);
        store(airControlX_ + first, across.x - before.x);
        store(airControlY_ + first, across.y - before.y);
        store(seconds_ + first, seconds);
    }

    /// These modes take all the time that is left in one move.
    THRONG_INLINE void move3d(int first, Mask active, Float seconds, const Medium& medium) {
        MotionBlock& block = blockOf(first);
        const int lane = laneOf(first);
        const Int flags = load(block.flags + lane);
        const Int orders = ordersOf(first);
        const Float3 start = load(block.velocity, lane);
        Float3 velocity = velocity3d(start, load(block.lastInput, lane), flags, tunings.paced(block, lane),
                                     tunings3d.paced(block, lane), medium, active, seconds);
        const Float2 across = select(hasFlag(flags, kDiverted), load(block.diversion, lane),
                                     horizontal(select(hasFlag(flags, kKeepsVelocity), start, velocity)));
        velocity = {across.x, across.y, select(hasFlag(orders, kKeepsClimb), start.z, velocity.z)};
        const Float3 move = withAdded(first, orders, velocity) * seconds;

        requestFullPath(first,
                        moveFreely(block, first, active, orders, velocity, move, horizontal(move), 0.0F));
        storeWhere(active, secondsLeft + first, 0.0F);
        storeWhere(active, moveX_ + first, move.x);
        storeWhere(active, moveY_ + first, move.y);
        storeWhere(active, moveZ_ + first, move.z);
        storeWhere(active, seconds_ + first, seconds);
        store(depths_ + first, medium.depth);
    }

    THRONG_INLINE Float3 withAdded(int first, Int orders, const Float3& velocity) const {
        const Mask adds = hasFlag(orders, kAddsVelocity);
        const Float3 own =
            args.changes.moverCount == 0
                ? velocity
                : velocity - Float3{load(leads[0] + first), load(leads[1] + first), load(leads[2] + first)};
        return none(adds) ? own
                          : select(adds, own + load(controlOf(first)->addedVelocity, laneOf(first)), own);
    }

    /// What withAdded() adds.
    [[nodiscard]] THRONG_INLINE Vec3 addedTo(int i) const {
        const ControlBlock* control = controlOf(i);
        const bool adds = control != nullptr && (control->flags[laneOf(i)] & kAddsVelocity) != 0;
        const Vec3 added = adds ? get(control->addedVelocity, laneOf(i)) : Vec3{0, 0, 0};
        return args.changes.moverCount == 0 ? added : added - Vec3{leads[0][i], leads[1][i], leads[2][i]};
    }

    /// `desired` is the move before it was bent along the floor. `newSeconds` is the step's length in its
    /// first substep, and then 0. Returns those whose regions do not hold it.
    THRONG_INLINE static Mask moveFreely(MotionBlock& block, int first, Mask active, Int orders,
                                         const Float3& velocity, const Float3& move, const Float2& desired,
                                         Float newSeconds) {
        const int lane = laneOf(first);
        const Int flags = load(block.flags + lane);
        const Float3 feet = load(block.feet, lane);
        const RegionTest region(block, lane, flags, feet, move, desired);
        const Mask moves = active & region.moves;
        // One whose own velocity cancels an added one stands still, but is not at rest.
        const Mask rests = region.rests & ~hasFlag(orders, kAddsVelocity);
        const Mask stands = (rests | moves) & (abs(desired.x) + abs(desired.y) == 0.0F) &
                            ~hasAny(flags, kOffGround | kKeepsVelocity) & ~hasFlag(orders, kAddsVelocity);
        storeWhere(active, block.rested + lane,
                   select(stands, max(load(block.rested + lane) + newSeconds, 0.0F), 0.0F));
        storeWhere(moves, block.feet, lane, feet + move);
        storeWhere(moves, block.moved, lane, load(block.moved, lane) + move);
        storeWhere(active, block.velocity, lane, select(rests, Float3{}, velocity));
        store(block.flags + lane, select(moves, flags & ~kBlocked, flags));
        return active & ~region.moves & ~rests;
    }

    THRONG_INLINE void requestFullPath(int first, Mask lanes) {
        requestCount_ += compress(requests_ + requestCount_, laneIndex() + first, lanes);
    }

    /// Searches run a few requests ahead, so that the level's memory arrives while others are solved.
    THRONG_NOINLINE void solveRequests() {
        totals.solvedMoves += requestCount_;
        for (int current = 1 - kSearchesAhead; current < requestCount_; ++current) {
            const int end = min(current + kSearchesAhead, requestCount_);
            if (end == current + kSearchesAhead) startSearch(requests_[end - 1], searchOf(end - 1));
            for (int request = max(current + 1, 0); request < end; ++request) {
                if (searchOf(request).busy()) searchOf(request).advance();
            }
            if (current >= 0) solve(requests_[current], searchOf(current));
        }
    }

    THRONG_INLINE TriangleSearch& searchOf(int request) {
        return searches_[static_cast<unsigned>(request) % kSearchesAhead];
    }

    THRONG_INLINE void startSearch(int i, TriangleSearch& search) {
        const MotionBlock& block = blockOf(i);
        const int lane = laneOf(i);
        const MotionType& type = args.types[block.type[lane]];
        if (args.gravity != nullptr) search.frame = CharacterFrame(get(gravityOf(i)->up, lane));
        const Vec3 move = {moveX_[i], moveY_[i], moveZ_[i]};
        search.start(
            args.level, get(block.anchor, lane), layersOf(type, block.flags[lane]),
            isFar(i) ? expectedFarReach(type, block, lane, move) : expectedReach(type, block, lane, move));
    }

    THRONG_INLINE void solve(int i, TriangleSearch& search) {
        MotionBlock& block = blockOf(i);
        const int lane = laneOf(i);
        if (args.gravity != nullptr) nearby.setFrame(search.frame);
        MoveSolver solver(args, nearby, block, lane);
        const MoveRequest request = {{moveX_[i], moveY_[i], moveZ_[i]},
                                     {airControlX_[i], airControlY_[i]},
                                     addedTo(i),
                                     seconds_[i],
                                     depths_[i],
                                     isFar(i)};
        const float unused = solver.solve(request, search, {news[i], landings[i], hits[i]});
        totals.trapped += solver.trapped() ? 1 : 0;
        if (unused > 0 && substeps[i] < args.maxSubsteps + (isFar(i) ? kSpareFarSubsteps : 0)) {
            secondsLeft[i] += unused;
            unfinished_ = true;
        }
    }

    TriangleSearch searches_[kSearchesAhead];
    bool unfinished_ = false;  ///< someone has time left for another substep

    // The substep that each character asked for, and the list of those that need the full path.
    alignas(64) float moveX_[kChunkSize] = {}, moveY_[kChunkSize] = {}, moveZ_[kChunkSize] = {};
    float airControlX_[kChunkSize] = {}, airControlY_[kChunkSize] = {};
    float seconds_[kChunkSize] = {};
    float depths_[kChunkSize] = {};
    std::int32_t requests_[kChunkSize + kWidth];
    int requestCount_ = 0;
};

}  // namespace

MoveTotals moveCharacters(const MoveArgs& args, std::uint32_t begin, std::uint32_t end) {
    ChunkStepper stepper(args);
    for (stepper.firstSlot = begin; stepper.firstSlot < end; stepper.firstSlot += kChunkSize) {
        stepper.blocks = args.blocks + stepper.firstSlot / kBlockSize;
        stepper.count = min(static_cast<int>(end - stepper.firstSlot), kChunkSize);
        stepper.step(args.reports + begin);
    }
    return stepper.totals;
}

}  // namespace throng::simd::THRONG_ISA
