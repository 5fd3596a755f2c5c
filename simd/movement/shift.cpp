// Moves characters a little further after their own moves, as another system asks. The level has its say as
// it does in any move, but velocities stay as they are and nobody lands.
#include "simd/movement/entry_points.hpp"
#include "simd/movement/solve.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// What a walker must ask for so as to go that far horizontally.
template <class V3, class Flag>
THRONG_INLINE auto acrossFloor(const V3& by, const V3& floorNormal, Flag keepsHorizontalSpeed) {
    const auto across = horizontal(by);
    if (all(keepsHorizontalSpeed)) return across;
    const V3 bent = {across.x, across.y, dot(horizontal(floorNormal), across) / max(floorNormal.z, kTiny)};
    return across * select(keepsHorizontalSpeed, 1.0F, length(bent) / max(length(across), kTiny));
}

THRONG_NOINLINE bool shiftAgainstLevel(const MoveArgs& args, NearbyTriangles& nearby, MotionBlock& block,
                                       int lane, Vec3 by) {
    enterFrame(nearby, args.gravity != nullptr ? args.gravity + (&block - args.blocks) : nullptr, lane);
    block.rested[lane] = 0;
    const MotionType& type = args.types[block.type[lane]];
    const std::int32_t flags = block.flags[lane];
    if ((flags & kOffGround) != 0) {
        Body body(nearby, type, block, lane);
        const SlideMove slid(body, by, SlideMove::kSlides);
        if (!body.trapped) body.storePlace(block, lane);
        block.regionKind[lane] = kNoRegion;
        return body.blocked;
    }
    const Vec2 across = acrossFloor(by, get(block.floorNormal, lane), type.tuning.keepsHorizontalSpeed != 0);
    const MoveRequest request = {{across.x, across.y, 0}, {0, 0}, {0, 0, 0}, args.seconds, 0};
    const Vec3 velocity = get(block.velocity, lane);
    TriangleSearch search;
    if (args.gravity != nullptr) search.frame = nearby.frame();
    search.start(args.level, get(block.anchor, lane), layersOf(type, flags),
                 expectedReach(type, block, lane, request.move));
    std::int32_t news = 0;
    Impact landing, hit;
    MoveSolver(args, nearby, block, lane).solve(request, search, {news, landing, hit});

    set(block.velocity, lane, velocity);
    if (block.regionKind[lane] == kRestRegion) block.regionKind[lane] = kNoRegion;
    const bool metWall = (block.flags[lane] & kBlocked) != 0;
    block.flags[lane] |= flags & kBlocked;  // its own move is still at the same wall
    return metWall;
}

}  // namespace

bool shiftCharacter(const MoveArgs& args, MotionBlock& block, int lane, const float* by) {
    NearbyTriangles nearby(args.level);
    return shiftAgainstLevel(args, nearby, block, lane, {by[0], by[1], by[2]});
}

void shiftCharacters(const MoveArgs& args, std::uint32_t begin, std::uint32_t end, ShiftBlock* shifts) {
    LaneTunings tunings(args.types);
    NearbyTriangles nearby(args.level);
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& block = args.blocks[slot / kBlockSize];
        ShiftBlock& shift = shifts[(slot - begin) / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        const Float3 by = load(shift.by, lane);
        Mask left = lengthSquared(by) > 0.0F;
        if (none(left)) continue;
        storeWhere(left, block.rested + lane, 0.0F);
        const Int flags = load(block.flags + lane);
        const Mask keepsHorizontalSpeed = tunings.of(block.type + lane).keepsHorizontalSpeed > 0.0F;
        const Float3 floorNormal = load(block.floorNormal, lane);
        const Float2 across = acrossFloor(by, floorNormal, keepsHorizontalSpeed);
        const Float3 move =
            select(hasAny(flags, kOffGround), by, alongFloor(across, floorNormal, keepsHorizontalSpeed));

        const Float3 feet = load(block.feet, lane);
        const Mask isFree = left & RegionTest(block, lane, flags, feet, move, across).moves;
        storeWhere(isFree, block.feet, lane, feet + move);
        storeWhere(isFree, block.moved, lane, load(block.moved, lane) + move);
        left &= ~isFree;
        if (const Mask walled = left & (load(block.regionKind + lane) == kWallRegion); any(walled)) {
            const Float3 velocity = load(block.velocity, lane);
            const Mask slid =
                slideAlongWalls(block, lane, walled, across, move, keepsHorizontalSpeed, args.seconds);
            store(block.velocity, lane, velocity);
            storeWhere(slid, shift.metWall + lane, 1);
            left &= ~slid;
        }
        for (std::uint32_t lanes = bits(left); lanes != 0;) {
            const int i = lane + popLane(lanes);
            shift.metWall[i] = shiftAgainstLevel(args, nearby, block, i, get(shift.by, i)) ? 1 : 0;
        }
    }
}

}  // namespace throng::simd::THRONG_ISA
