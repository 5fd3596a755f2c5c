// The move of a character that push-out could not free, such as one between a press and a wall.
#pragma once

#include "simd/movement/clear_place.hpp"

namespace throng::simd::THRONG_ISA {

/// It is squeezed out if a clear place is near. Otherwise it keeps to the middle of the gap, along which it
/// can still move as a capsule that is thin enough to fit. `trapped` says which.
class TrappedMove {
public:
    /// The move is horizontal for a walker, and takes `seconds`.
    THRONG_NOINLINE TrappedMove(Body& body, Vec3 move, float seconds, bool walks) : body_(body) {
        const Vec3 before = body_.moved;
        ContactPlanes planes = findPlanes();
        if (isOverrun(body_)) {
            body_.velocity = {0, 0, 0};
            body_.trapped = true;
        } else if (!escape(planes)) {
            shareOverlap(planes);
            planes = findPlanes();
            moveInGap(move, seconds, walks, planes.count > 0 ? max(kPushOutGap - planes.gaps[0], 0.0F) : 0);
            body_.trapped = true;
        }
        body_.floorHeight -= body_.moved.z - before.z;
        // That is a teleport. As a move, contacts would take it back if someone stood in the clear place.
        if (leftSolid_) body_.moved = before;
        if (body_.trapped && !body_.blocked && planes.count > 0) body_.blockBy(planes.normals[0]);
    }

private:
    /// How far it may be squeezed out at once, in radii.
    static constexpr float kSqueezeRange = 3;

    [[nodiscard]] THRONG_INLINE ContactPlanes findPlanes() const {
        return findContactPlanes(body_.nearby, body_.capsule(), body_.radius);
    }

    /// It takes two pieces to crush someone. One who is inside a single piece had it put around them.
    THRONG_INLINE bool escape(const ContactPlanes& planes) {
        const Vec3 center = body_.capsule().center;
        bool onePiece = planes.count > 0;
        for (int i = 1; i < planes.count; ++i)
            onePiece &= planes.gaps[i] >= kOverlapMargin || planes.placements[i] == planes.placements[0];
        const bool buried = (body_.mayBeBuried && isBuried(body_.nearby, center)) ||
                            (onePiece && isShutInBy(body_.nearby, center, planes.placements[0]));
        leftSolid_ = buried && leaveSolid(body_);
        return leftSolid_ ||
               ClearPlaceSearch::run(body_, ClearPlaceSearch::kSameSide, kSqueezeRange * body_.radius);
    }

    /// Right under a seam, rounding may find the edge nearer than the face, and so list one surface twice.
    THRONG_INLINE static ContactPlanes withoutRepeats(const ContactPlanes& planes) {
        constexpr float kSameNormal = 0.9999F;  // 0.8 degrees
        ContactPlanes kept;
        for (int i = 0; i < planes.count; ++i) {
            bool repeats = false;
            for (int j = 0; j < kept.count; ++j)
                repeats |= dot(planes.normals[i], kept.normals[j]) > kSameNormal;
            if (repeats) continue;
            kept.normals[kept.count] = planes.normals[i];
            kept.gaps[kept.count] = planes.gaps[i];
            kept.placements[kept.count++] = planes.placements[i];
        }
        return kept;
    }

    /// Each plane pushes like a stiff spring, so opposite ones end up equally deep.
    THRONG_INLINE void shareOverlap(const ContactPlanes& planes) {
        constexpr float kCompliance = 0.1F;
        constexpr float kLeastShift = 0.02F;  // cm, so that it comes to rest
        constexpr float kCenterRoom = 1;      // cm
        Vec3 push;
        findWayOut(withoutRepeats(planes), push, kCompliance);
        if (lengthSquared(push) < kLeastShift * kLeastShift) return;
        body_.resize(isPinned(body_) ? kCenterRadius : kCenterRoom, 0);
        const SlideMove slid(body_, push, SlideMove::kShoved);
        body_.restoreSize();
        body_.blocked = false;
        body_.hitPlacement = 0;
    }

    /// `depth` is that of its deepest overlap.
    THRONG_INLINE void moveInGap(Vec3 move, float seconds, bool walks, float depth) {
        const float radius = max(body_.radius - depth, kCenterRadius);
        body_.resize(radius, max(body_.halfHeight - depth - radius, 0.0F));
        const SlideMove slid(body_, move, SlideMove::kShoved);
        if (body_.blocked) body_.keepAchieved(slid.travelled * (1.0F / seconds));
        if (walks || (body_.falling && move.z <= 0))
            findFloor(depth + kGreatestGap, walks ? body_.tuning.stepHeight : 0);
        body_.restoreSize();
    }

    /// It stands `height` above a floor, and steps down onto one that is `drop` lower.
    THRONG_INLINE void findFloor(float height, float drop) {
        const SweepResult hit = Sweep::run(body_.nearby, body_.capsule(), {0, 0, -(height + drop)});
        body_.falling = !hit.blocked;
        if (body_.falling) return;
        body_.shift({0, 0, -max(hit.fraction * (height + drop) - height, 0.0F)});
        body_.velocity.z = 0;
        if (hit.normal.z < body_.tuning.walkableZ) {
            body_.floorNormal = kUp;
            return;
        }
        body_.floorNormal = hit.normal;
        body_.floorPlacement = hit.placement;
    }

    Body& body_;
    bool leftSolid_ = false;
};

}  // namespace throng::simd::THRONG_ISA
