// Steps a run of characters. Each substep is a pass with a character to a lane, which updates every
// velocity and moves whoever stays inside their cached region, and then the full path for the rest.
#include "simd/lanes/trig.hpp"
#include "simd/movement/entry_points.hpp"
#include "simd/movement/solve.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Characters that go through all their substeps together; their blocks fit the first-level cache.
constexpr int kChunkSize = 128;
constexpr float kLongestSubstep = 0.05F;
constexpr float kShortestSubstep = 1e-6F;
constexpr int kMaxSubsteps = 8;
/// A little over the depth of a large piece's tree.
constexpr int kSearchesAhead = 6;

class ChunkStepper {
public:
    explicit ChunkStepper(const MoveArgs& args)
        : tunings_(args.types), surroundings_(args.level), args_(args) {}

    void step(MotionBlock* blocks, int count) {
        blocks_ = blocks;
        requestCount_ = 0;
        unfinished_ = false;
        for (int first = 0; first < count; first += kWidth) {
            begin(first, firstLanes(count - first));
            substep(first);
        }
        solveRequests();
        while (unfinished_) {
            requestCount_ = 0;
            unfinished_ = false;
            for (int first = 0; first < count; first += kWidth) substep(first);
            solveRequests();
        }
        finish(count);
    }

    MoveTotals totals = {};

private:
    /// Consumes input, jumps and turns: all that happens once a step.
    THRONG_INLINE void begin(int first, Mask used) {
        MotionBlock& block = blocks_[first / kBlockSize];
        const int lane = first % kBlockSize;
        const Tuning<Float>& tuning = tunings_.of(block.type + lane);
        const Float3 zero = {0.0F, 0.0F, 0.0F};
        const Float3 input = load(block.input, lane);
        store(block.lastInput, lane, input);
        store(block.input, lane, zero);
        store(block.moved, lane, zero);
        const Int flags = load(block.flags + lane);
        const Mask simulated = used & ~hasFlag(flags, kHostDriven);
        store(secondsLeft_ + first, select(simulated, args_.seconds, Float(0.0F)));
        store(substeps_ + first, Int(0));

        if (any(hasFlag(flags, kJumpRequested))) {
            const Mask jumps = simulated & hasFlag(flags, kJumpRequested) & ~hasFlag(flags, kFalling);
            storeWhere(jumps, block.velocity.z + lane, tuning.jumpSpeed);
            storeWhere(jumps, block.regionKind + lane, kNoRegion);
            store(block.flags + lane, select(jumps, flags | kFalling, flags) & ~kJumpRequested);
        }

        const Mask turns = simulated & (tuning.yawRate > 0.0F) & (lengthSquared(horizontal(input)) > 0.0F);
        Float turned = 0.0F;
        if (any(turns)) {
            const Float yaw = load(block.yaw + lane);
            const Float wanted = atan2(input.y, input.x);
            const Float lacking = signedAngle(wanted - yaw);
            const Float most = tuning.yawRate * args_.seconds;
            turned = select(turns, clamp(lacking, -most, most), 0.0F);
            storeWhere(turns, block.yaw + lane, signedAngle(select(turned == lacking, wanted, yaw + turned)));
        }
        store(block.turned + lane, turned);
    }

    THRONG_INLINE void substep(int first) {
        const Float left = load(secondsLeft_ + first);
        const Mask active = left >= kShortestSubstep;
        if (none(active)) return;
        MotionBlock& block = blocks_[first / kBlockSize];
        const int lane = first % kBlockSize;
        const Tuning<Float>& tuning = tunings_.of(block.type + lane);
        const Int flags = load(block.flags + lane);
        const Mask falling = hasFlag(flags, kFalling);
        const Float3 start = load(block.velocity, lane);

        // The last substep allowed takes all that is left. One that would cross a jump's apex ends there.
        const Int taken = load(substeps_ + first);
        Float seconds = select((left > kLongestSubstep) & (taken < kMaxSubsteps - 1),
                               min(left * 0.5F, kLongestSubstep), left);
        Float climb = max(start.z + tuning.gravity * seconds, -args_.terminalSpeed);
        const Mask peaks = falling & (start.z > 0.0F) & (climb < 0.0F);
        if (any(peaks)) {
            seconds = select(peaks, min(start.z / max(-tuning.gravity, kTiny), seconds), seconds);
            climb = select(peaks, 0.0F, climb);
        }
        store(substeps_ + first, select(active & ~peaks, taken + 1, taken));
        store(secondsLeft_ + first, left - seconds);
        unfinished_ |= any(left - seconds >= kShortestSubstep);

        const Intent intent(horizontal(load(block.lastInput, lane)));
        Float2 before = horizontal(start);
        Float2 across = ownVelocity(before, intent, tuning, active, flags, seconds);
        if (const Mask diverted = hasFlag(flags, kDiverted); any(diverted)) {
            across = select(diverted, load(block.diversion, lane), across);
            before = select(diverted, across, before);
        }
        const Float3 velocity = {across.x, across.y, select(falling, climb, 0.0F)};
        // Falling moves at the mean velocity, so arcs do not depend on the tick rate.
        const Float3 wish =
            select(falling, (Float3{before.x, before.y, start.z} + velocity) * 0.5F, velocity) * seconds;
        const Float3 move = select(
            falling, wish,
            alongFloor(horizontal(wish), load(block.floorNormal, lane), tuning.keepsHorizontalSpeed > 0.0F));

        const Float3 feet = load(block.feet, lane);
        const Float3 moved = load(block.moved, lane);
        const RegionTest region(block, lane, falling, feet, move, horizontal(wish));
        store(block.feet, lane, select(active & region.moves, feet + move, feet));
        store(block.moved, lane, select(active & region.moves, moved + move, moved));
        store(block.velocity, lane,
              select(active, select(region.rests, Float3{0.0F, 0.0F, 0.0F}, velocity), start));
        store(block.flags + lane, select(active & region.moves, flags & ~kBlocked, flags));
        totals.moves += countBits(bits(active));

        const Mask unsolved = active & ~region.moves & ~region.rests;
        store(moveX_ + first, wish.x);
        store(moveY_ + first, wish.y);
        store(moveZ_ + first, wish.z);
        store(airControlX_ + first, across.x - before.x);
        store(airControlY_ + first, across.y - before.y);
        store(seconds_ + first, seconds);
        requestCount_ += compress(requests_ + requestCount_, laneIndex() + first, unsolved);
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
        const MotionBlock& block = blocks_[i / kBlockSize];
        const int lane = i % kBlockSize;
        const MotionType& type = args_.types[block.type[lane]];
        search.start(args_.level, get(block.anchor, lane), type.layers,
                     expectedReach(type, block, lane, {moveX_[i], moveY_[i], moveZ_[i]}));
    }

    THRONG_INLINE void solve(int i, TriangleSearch& search) {
        MotionBlock& block = blocks_[i / kBlockSize];
        const int lane = i % kBlockSize;
        MoveSolver solver(surroundings_, args_.types[block.type[lane]], block, lane, args_.cacheContacts);
        const MoveRequest request = {
            {moveX_[i], moveY_[i], moveZ_[i]}, {airControlX_[i], airControlY_[i]}, seconds_[i]};
        const float unused = solver.solve(request, search);
        totals.trapped += solver.trapped() ? 1 : 0;
        if (unused > 0 && substeps_[i] < kMaxSubsteps) {
            secondsLeft_[i] += unused;
            unfinished_ = true;
        }
    }

    void finish(int count) {
        // A sum for each place in a block, so that the total does not depend on the vector width.
        float distances[kBlockSize] = {};
        for (int first = 0; first < count; first += kWidth) {
            MotionBlock& block = blocks_[first / kBlockSize];
            const int lane = first % kBlockSize;
            const Int flags = load(block.flags + lane);
            const Mask used = firstLanes(count - first) & ~hasFlag(flags, kHostDriven);
            const Mask fellOut =
                used & (load(block.feet.z + lane) < args_.fallOutZ - load(block.anchor.z + lane));
            store(block.flags + lane, withFlag(flags & ~kDiverted, kFellOut, fellOut));
            totals.fellOut += countBits(bits(fellOut));
            totals.grounded += countBits(bits(used & ~fellOut & ~hasFlag(flags, kFalling)));
            const Float distance = length(horizontal(load(block.moved, lane)));
            store(distances + lane, load(distances + lane) + select(used & ~fellOut, distance, 0.0F));
        }
        for (const float distance : distances) totals.distance += distance;
    }

    LaneTunings tunings_;
    Surroundings surroundings_;
    TriangleSearch searches_[kSearchesAhead];
    const MoveArgs& args_;
    MotionBlock* blocks_ = nullptr;
    bool unfinished_ = false;  ///< someone has time left for another substep

    alignas(64) float secondsLeft_[kChunkSize];
    std::int32_t substeps_[kChunkSize];
    // The substep that each character asked for, and the list of those that need the full path.
    float moveX_[kChunkSize], moveY_[kChunkSize], moveZ_[kChunkSize];
    float airControlX_[kChunkSize], airControlY_[kChunkSize];
    float seconds_[kChunkSize];
    std::int32_t requests_[kChunkSize + kWidth];
    int requestCount_ = 0;
};

}  // namespace

MoveTotals moveCharacters(const MoveArgs& args, std::uint32_t begin, std::uint32_t end) {
    ChunkStepper stepper(args);
    for (std::uint32_t first = begin; first < end; first += kChunkSize) {
        stepper.step(args.blocks + first / kBlockSize, min(static_cast<int>(end - first), kChunkSize));
    }
    return stepper.totals;
}

}  // namespace throng::simd::THRONG_ISA
