// A move in three dimensions that slides along whatever it meets and lands on nothing.
#pragma once

#include "simd/movement/push_out.hpp"

namespace throng::simd::THRONG_ISA {

class SlideMove {
public:
    enum Manner : std::uint8_t {
        kShoved,  ///< by a moving piece: an overlap is left for the character's own move to clear
        kSlides,
        kStepsUp,  ///< over what a walker could step onto
    };

    THRONG_NOINLINE SlideMove(Body& body, Vec3 move, Manner manner) : body_(body), manner_(manner) {
        const int parts = partsOf(lengthSquared(move), kLongestFlight);
        const Vec3 part = move * (1.0F / static_cast<float>(parts));
        for (int taken = 0; taken < parts; ++taken) {
            const Vec3 gone = movePart(part);
            travelled = travelled + gone;
            body_.keepNearAnchor();
            if (lengthSquared(gone) == 0) break;
        }
    }

    Vec3 travelled = {0, 0, 0};  ///< without push-out and steps

private:
    static constexpr int kMaxLegs = 6;
    /// The way must be clear this far beyond a step's edge, in cm.
    static constexpr float kLeastStepDepth = 2;

    THRONG_INLINE Vec3 movePart(Vec3 move) {
        Vec3 normals[kMaxLegs];
        int count = 0;
        Vec3 gone = {0, 0, 0};
        Vec3 leg = move;
        float left = 1;
        bool mayPushOut = manner_ != kShoved;
        bool mayStep = manner_ == kStepsUp;
        while (count < kMaxLegs) {
            const SweepResult hit = sweepFromClear(body_, leg, mayPushOut);
            gone = gone + leg * hit.fraction;
            if (!hit.blocked) break;
            left *= 1 - hit.fraction;
            if (mayStep && liftOver(hit, leg)) {
                mayStep = false;
            } else {
                body_.blockBy(hit.normal);
                body_.noteHit(hit.normal, hit.placement);
                normals[count++] = hit.normal;
            }
            leg = slide(move, normals, count) * left;
            if (lengthSquared(leg) < 1e-10F) break;
        }
        return gone;
    }

    /// Returns false, having changed nothing, unless a nearly level move has met a low obstacle with room
    /// above.
    THRONG_INLINE bool liftOver(const SweepResult& hit, Vec3 leg) {
        const float height = topOf(hit) - body_.feet.z;
        if (hit.normal.z < -0.01F || hit.normal.z >= body_.tuning.walkableZ ||
            height > body_.tuning.stepHeight || 2 * abs(leg.z) > length(leg)) {
            return false;
        }
        const Pose start = body_.pose();
        const Vec2 onward = normalized(horizontal(hit.normal)) * -(body_.tuning.radius / 2 + kLeastStepDepth);
        if (!body_.sweep({0, 0, height + kHoverGap}).blocked &&
            !Sweep::run(body_.nearby, body_.capsule(), {onward.x, onward.y, 0}).blocked) {
            return true;
        }
        body_.pose() = start;
        return false;
    }

    Body& body_;
    Manner manner_;
};

/// For a swimmer that pushes at a wall with its head out: the upward speed that gets it onto the bank, or 0
/// if there is none low enough with room to stand. `depth` is the share of its height under water.
THRONG_NOINLINE inline float speedToLeaveWater(Body& body, Vec3 input, float depth) {
    constexpr float kSteepestBankZ = 0.5F;
    const Vec2 outward = normalized(horizontal(body.hitNormal));
    if (depth >= 1 || abs(body.hitNormal.z) > kSteepestBankZ || input.z < 0 ||
        dot(normalized(horizontal(input)), outward) > -0.5F) {
        return 0;
    }
    const Tuning3d<float>& tuning3d = body.type.tuning3d;
    const float rise = depth * 2 * tuning3d.standingHalfHeight + tuning3d.waterExitHeight + kGreatestGap;
    const Vec2 inland = outward * -(body.tuning.radius + kGreatestGap);
    const Pose start = body.pose();
    float climb = 0;
    if (!body.sweep({0, 0, rise}).blocked && !body.sweep({inland.x, inland.y, 0}).blocked) {
        const FloorResult bank = body.probeFloor(rise);
        if (bank.gap >= kLeastGap && bank.gap < kInfinity) climb = rise - bank.gap + kGreatestGap;
    }
    body.pose() = start;
    // Where the bank lies so deep that it would swim over, there is nothing to leave for.
    if (climb < (depth - tuning3d.enteringDepth) * 2 * tuning3d.standingHalfHeight || climb <= 0) return 0;
    return max(tuning3d.waterExitSpeed, sqrt(-2 * body.tuning.gravity * climb));
}

}  // namespace throng::simd::THRONG_ISA
