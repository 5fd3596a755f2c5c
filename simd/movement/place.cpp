// Questions about a character that has just been put somewhere.
#include "simd/movement/entry_points.hpp"
#include "simd/movement/footing.hpp"
#include "simd/movement/push_out.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Ground often runs on beneath a building. From in there, most directions end on the back of a face.
bool isInsideSolid(Surroundings& surroundings, Vec3 point) {
    constexpr float kSight = 5000;
    const auto seesBack = [&](Vec3 direction) {
        const SweepResult hit = Sweep::run(surroundings, {point, 0, 1}, direction * kSight);
        return hit.blocked && hit.fromBehind;
    };
    if (!seesBack(kUp)) return false;
    constexpr Vec3 kSides[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}};
    int backs = 0;
    for (const Vec3 side : kSides) backs += seesBack(side) ? 1 : 0;
    return backs >= 2;
}

}  // namespace

void findFooting(const LevelView& level, const MotionType& type, MotionBlock& block, int lane) {
    Surroundings surroundings(level);
    Body body(surroundings, type, block, lane);
    const float placedZ = body.feet.z;
    body.floorNormal = kUp;
    if (Sweep::run(surroundings, body.capsule(), {0, 0, 0}).startedOverlapping) pushOut(body);

    const FloorResult floor = body.probeFloor(type.tuning.stepHeight + kGreatestGap);
    const bool stands = (floor.gap < kInfinity && hoverOver(body, floor)) || restOnObstacle(body, floor, 0);
    body.falling = !stands || body.velocity.z > 0;
    if (!body.falling) body.velocity.z = 0;
    body.floorHeight += body.feet.z - placedZ;
    body.storeFooting(block, lane);
    block.regionKind[lane] = kNoRegion;
}

bool canStand(const LevelView& level, const MotionType& type, const float* anchor, const float* feet) {
    Surroundings surroundings(level);
    surroundings.moveTo({anchor[0], anchor[1], anchor[2]}, type.layers);
    const Capsule capsule = capsuleAt({feet[0], feet[1], feet[2]}, type.halfHeight, type.tuning.radius);
    if (Sweep::run(surroundings, capsule, {0, 0, 0}).startedOverlapping) return false;
    const FloorQuery query = {kGreatestGap, type.tuning.walkableZ, kInfinity, kInfinity, kUp};
    const float gap = FloorProbe::run(surroundings, capsule, query).gap;
    return gap >= kLeastGap && gap <= kGreatestGap && !isInsideSolid(surroundings, capsule.center);
}

}  // namespace throng::simd::THRONG_ISA
