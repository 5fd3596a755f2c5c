// The way that turned characters face, as hosts are shown it. core/base/frame.cpp has the same for one
// character, in double precision.
#include "simd/lanes/trig.hpp"
#include "simd/movement/entry_points.hpp"
#include "simd/movement/frames.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

THRONG_INLINE Mask leans(const Float3& up) { return (abs(up.x) + abs(up.y) > 0.0F) | (up.z < 0.0F); }

/// The yaw in `to` of one who has this yaw along `up`, and takes the shortest turn.
THRONG_INLINE Float yawIn(const FrameLanes& to, const Float3& up, Float yaw) {
    const Float alignment = 1.0F + dot(up, to.z);
    const Float3 x = frameAlong(up).x;
    const Float3 forward = to.toFrame(x - (up + to.z) * (dot(x, to.z) / max(alignment, kTiny)));
    return select((lengthSquared(up - to.z) > 0.0F) & (alignment >= 1e-5F),
                  signedAngle(yaw + atan2(forward.y, forward.x)), yaw);
}

/// Pitch, yaw and roll. Looking straight up or down, any yaw will do, and the roll makes up for it.
THRONG_INLINE Float3 anglesInWorld(const FrameLanes& frames, const Float3& angles) {
    const SinCos pitch = sinCos(angles.x), yaw = sinCos(angles.y), roll = sinCos(angles.z);
    const Float3 forward = frames.toWorld({pitch.cos * yaw.cos, pitch.cos * yaw.sin, pitch.sin});
    const Float3 side = frames.toWorld({-yaw.sin, yaw.cos, 0.0F});
    const Float3 above = cross(forward, side);
    const Float3 right = side * roll.cos - above * roll.sin, up = side * roll.sin + above * roll.cos;

    const Float flat = length(horizontal(forward));
    const Float2 heading = select(flat > 1e-6F, horizontal(forward), Float2{1.0F, 0.0F});
    return {atan2(forward.z, flat) + 0.0F, signedAngle(atan2(heading.y, heading.x)) + 0.0F,
            signedAngle(atan2(cross(heading, horizontal(up)), cross(heading, horizontal(right)))) + 0.0F};
}

}  // namespace

void showAngles(const ShownAngles& batch) {
    for (int first = 0; first < batch.count; first += kWidth) {
        const LeanBlock& lean = batch.leans[first / kBlockSize];
        const int lane = first % kBlockSize;
        const Float3 now = unitUp(load(lean.shownUp, lane)), lag = load(lean.lag, lane);
        const Mask lags = (lengthSquared(lag) > 0.0F) & (lengthSquared(now + lag) > 1e-6F);
        const FrameLanes frames = frameAlong(select(lags, normalized(now + lag), now));
        const Float3 own = {load(batch.pitches + first),
                            yawIn(frames, unitUp(load(lean.up, lane)), load(batch.yaws + first)),
                            load(batch.rolls + first)};
        const Float3 shown = select(leans(frames.z), anglesInWorld(frames, own), own);
        store(batch.ownYaws + first, own.y);
        store(batch.pitches + first, shown.x);
        store(batch.yaws + first, shown.y);
        store(batch.rolls + first, shown.z);
    }
}

}  // namespace throng::simd::THRONG_ISA
