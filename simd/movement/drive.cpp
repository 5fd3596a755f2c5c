// Input that characters give themselves: held, or wandering.
#include "simd/lanes/random.hpp"
#include "simd/lanes/trig.hpp"
#include "simd/movement/columns.hpp"
#include "simd/movement/entry_points.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Mirrors one component of a heading that leads further out of the area.
THRONG_INLINE Float turnBack(Float heading, Mask wanders, Float fromCenter, float halfSize) {
    const Mask leaving = wanders & (abs(fromCenter) > halfSize) & (heading * fromCenter > 0.0F);
    return select(leaving, -heading, heading);
}

THRONG_INLINE void wander(const DriveArgs& args, const MotionBlock& motion, DriveBlock& drive, int lane) {
    const Int draw = load(drive.nextDraw + lane);
    const Mask wanders = hasFlag(draw, kWandering);
    if (none(wanders)) return;
    Float2 heading = horizontal(load(drive.heldInput, lane));
    Float untilTurn = load(drive.untilTurn + lane);

    const Mask turns = wanders & (untilTurn <= 0.0F);
    if (any(turns)) {
        const Int key = load(drive.randomKey + lane);
        const SinCos angle = sinCos(randomUnit(key, draw) * 360.0F);
        heading = select(turns, Float2{angle.cos, angle.sin}, heading);
        untilTurn = select(turns, 1.0F + 2.0F * randomUnit(key, draw + 1), untilTurn);
        storeWhere(turns, drive.nextDraw + lane, draw + 2);
    }
    storeWhere(wanders, drive.untilTurn + lane, untilTurn - args.seconds);

    const Float2 fromCenter = horizontal(load(motion.anchor, lane)) - Float2{args.center[0], args.center[1]} +
                              horizontal(load(motion.feet, lane));
    store(drive.heldInput.x + lane, turnBack(heading.x, wanders, fromCenter.x, args.halfSize[0]));
    store(drive.heldInput.y + lane, turnBack(heading.y, wanders, fromCenter.y, args.halfSize[1]));
}

}  // namespace

void driveCharacters(const DriveArgs& args, std::uint32_t begin, std::uint32_t end) {
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        MotionBlock& motion = args.motion[slot / kBlockSize];
        DriveBlock& drive = args.drive[slot / kBlockSize];
        const auto lane = static_cast<int>(slot % kBlockSize);
        wander(args, motion, drive, lane);
        store(motion.input, lane, load(motion.input, lane) + load(drive.heldInput, lane));
    }
}

}  // namespace throng::simd::THRONG_ISA
