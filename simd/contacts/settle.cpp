// From the solved moves back to movement's blocks.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/solid_lanes.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// One who is held against a wall leans this far into it, and so learns whether it is still there. In cm.
constexpr float kWallLean = 0.1F;
/// One who leaves a heap walks on for this share of the time that it took to get clear, since those behind it
/// may not be clear yet.
constexpr float kWalksOn = 0.5F;
/// For this long after it has stopped, the rest of its heap may walk through it.
constexpr float kSecondsAfterHeap = 8;
constexpr std::int32_t kMustDisperse = kOnlyBlocks | kOverlapsSeveral;

THRONG_INLINE Float3 carryOf(const ContactArgs& args, std::uint32_t slot) {
    return args.piecesMove ? load(args.before[slot / kBlockSize].carry, static_cast<int>(slot % kBlockSize))
                           : Float3{};
}

/// `changed` is those whose moves differ from their wishes.
THRONG_INLINE Float3 leanOf(const ContactArgs& args, const std::int32_t* places, Int state, Mask changed,
                            const Float3& move) {
    static constexpr LevelLimits kNone = {};
    const Mask walled = (state & (kHasLimits | kIsAirborne)) == kHasLimits;
    if (none(walled)) return {};
    const auto limits = LaneRows<const LevelLimits>(args.limits, places, walled, kNone).read<WallLanes>();
    const Mask leans[2] = {changed, changed | hasFlag(state, kIsPressed)};
    Float2 lean = {};
    for (int i = 0; i < 2; ++i) {
        const Float2 toward = {limits.walls[i].x, limits.walls[i].y};
        const Mask touches = dot(toward, horizontal(move)) > limits.walls[i].limit - kWallLean / 2;
        lean = select(leans[i] & touches, lean + toward * kWallLean, lean);
    }
    return {lean.x, lean.y, 0.0F};
}

/// A walker's velocity is what it travelled over its floor. In the air it keeps the rest of its arc.
THRONG_INLINE void settleVelocity(const ContactArgs& args, std::uint32_t slot, Mask shifted, Int state,
                                  const Float3& movedBefore) {
    MotionBlock& block = args.motion[slot / kBlockSize];
    const auto lane = static_cast<int>(slot % kBlockSize);
    const Float3 moved = load(block.moved, lane);
    const Float3 before = load(block.velocity, lane);
    const float perSecond = 1 / args.seconds;
    const Float2 overFloor = horizontal(moved - carryOf(args, slot)) * perSecond;
    Float3 velocity = select(hasFlag(state, kIsAirborne), before + (moved - movedBefore) * perSecond,
                             Float3{overFloor.x, overFloor.y, before.z});
    // Parting is no momentum, and nor is a velocity that a source adds.
    Mask gainsNothing = hasAny(state, kIsParting | kIsDispersing);
    if (args.control != nullptr)
        gainsNothing |= hasFlag(load(args.control[slot / kBlockSize].flags + lane), kAddsVelocity);
    if (any(shifted & gainsNothing)) {
        const Float2 across = capped(horizontal(velocity), length(horizontal(before)));
        const Float climb = clamp(velocity.z, min(before.z, 0.0F), max(before.z, 0.0F));
        velocity = select(gainsNothing, Float3{across.x, across.y, climb}, velocity);
    }
    storeWhere(shifted, block.velocity, lane, velocity);
}

THRONG_NOINLINE void remember(const ContactArgs& args, std::uint32_t slot, std::int32_t state, bool metWall) {
    MotionBlock& block = args.motion[slot / kBlockSize];
    const auto lane = static_cast<int>(slot % kBlockSize);
    ContactMemory& memory = args.memories[args.ids[slot]];
    auto& [wallX, wallY, secondsToWalk, draw] = memory.press;
    const bool isPressed = metWall && (state & (kHasContacts | kIsAirborne)) == kHasContacts;
    const Vec2 wall = isPressed ? normalized(horizontal(get(block.blockNormal, lane))) * -1.0F : Vec2{0, 0};
    wallX = wall.x + 0.0F;
    wallY = wall.y + 0.0F;

    // Those who went on pushing at whatever stops them would gather there.
    const int turns = metWall || (state & kIsPushed) != 0 ? 1 : 0;
    // Those who cannot push would shut each other in as they parted.
    const bool startsLate = (state & kMustDisperse) == kMustDisperse;
    // One who has stopped stays so while others walk through it, or they would all gather into a wave.
    const bool walks = (state & kIsDispersing) != 0 || startsLate;
    const bool overlaps = (state & (kIsHeaped | kOverlapsSeveral)) != 0 && (walks || draw == kLastHeapDraw);
    if (walks) draw = min(max(draw, 1) + turns, kLastHeapDraw);
    if (draw == kLastHeapDraw) {
        secondsToWalk = overlaps ? 0 : min(secondsToWalk, 0.0F) - args.seconds;
    } else if (draw > 0) {
        secondsToWalk =
            overlaps ? max(secondsToWalk, 0.0F) + kWalksOn * args.seconds : secondsToWalk - args.seconds;
    }
    if (secondsToWalk < -kSecondsAfterHeap) {
        secondsToWalk = 0;
        draw = 0;
    }
    flagMemory(memory, block.flags[lane]);
}

}  // namespace

bool findShifts(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts,
                SettlingBlock* settling) {
    bool hasShifts = false;
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& block = args.motion[slot / kBlockSize];
        const std::uint32_t own = (slot - begin) / kBlockSize;
        const auto lane = static_cast<int>(slot % kBlockSize);
        if (lane == 0) prefetchAhead(block, block.moved);
        const std::int32_t* const places = args.placeOfSlot + slot;
        std::int32_t* const states = settling[own].states + lane;
        Int state = 0;
        if (const Mask live = atFullLod(args.steps, slot, end); any(live)) {
            THRONG_UNROLLED
            for (int i = 0; i < kWidth; ++i) states[i] = args.states[places[i]];
            state = select(live, load(states), 0);
        }
        const Float3 moved = load(block.moved, lane);
        Float3 shift = {};
        if (const Mask solved = hasAny(state, kHasContacts | kIsDispersing) & ~hasFlag(state, kIsFixed);
            any(solved)) {
            const Float3 move = vectorOf(readMoves(args.moves[args.lastMoves], places));
            const Mask changed = solved & (lengthSquared(move - moved) > 0.0F);
            shift = select(changed, move - moved, shift) + leanOf(args, places, state, changed, move);
            hasShifts |= any(lengthSquared(shift) > 0.0F);
        }
        store(states, state);
        store(settling[own].movedBefore, lane, moved);
        store(shifts[own].by, lane, shift);
        store(shifts[own].metWall + lane, Int(0));
    }
    return hasShifts;
}

float settleSolids(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, const ShiftBlock* shifts,
                   const SettlingBlock* settling, PlaceLists& lists) {
    // A sum for each place in a block, so that the total does not depend on the vector width.
    float gains[kBlockSize] = {};
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const MotionBlock& block = args.motion[slot / kBlockSize];
        const std::uint32_t own = (slot - begin) / kBlockSize;
        const auto lane = static_cast<int>(slot % kBlockSize);
        const std::int32_t* const places = args.placeOfSlot + slot;
        const std::int32_t* const states = settling[own].states + lane;
        const Int state = load(states);
        const Float3 moved = load(block.moved, lane);
        const Mask far = hasFlag(state, kAstray) | (lengthSquared(moved) > args.farMove * args.farMove);
        lists.firstCount +=
            compress(lists.first + lists.firstCount, load(places), far & hasFlag(state, kIsSolid));

        if (const Mask shifted = lengthSquared(load(shifts[own].by, lane)) > 0.0F; any(shifted)) {
            const Float3 before = load(settling[own].movedBefore, lane);
            settleVelocity(args, slot, shifted, state, before);
            SolidMove discarded;
            LaneRows(args.moves[args.lastMoves], places, shifted, discarded)
                .write(MoveLanes{moved.x, moved.y, moved.z, 0.0F});
            store(gains + lane,
                  load(gains + lane) + (length(horizontal(moved)) - length(horizontal(before))));
        }
        const std::int32_t* const metWall = shifts[own].metWall + lane;
        for (std::uint32_t lanes = bits(hasAny(state, kRemembersPress | kIsDispersing) |
                                        hasFlag(state, kMustDisperse) | (load(metWall) != 0));
             lanes != 0;) {
            const int i = popLane(lanes);
            remember(args, slot + i, states[i], metWall[i] != 0);
        }
    }
    float gain = 0;
    for (const float part : gains) gain += part;
    return gain;
}

}  // namespace throng::simd::THRONG_ISA
