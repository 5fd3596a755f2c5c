// A box about each lane's character, for finding what lies near a whole vector of them in one search.
#pragma once

#include "simd/collision/tree_walk.hpp"
#include "simd/lanes/vec.hpp"
#include "simd/movement/scenery_data.hpp"

namespace throng::simd::THRONG_ISA {

/// From positions to an anchored point, in the world's axes.
THRONG_INLINE Float3 towardPoint(const Origin& point, const Float3& anchor, const Float3& offset) {
    return (Float3{point.anchor[0], point.anchor[1], point.anchor[2]} - anchor) +
           (Float3{point.offset[0], point.offset[1], point.offset[2]} - offset);
}

/// In whole world centimetres, rounded outward.
class LaneBoxes {
public:
    /// `low` and `high` are relative to the anchor.
    THRONG_INLINE LaneBoxes(const Float3& anchor, const Float3& low, const Float3& high)
        : low_{whole(anchor.x, low.x) - 1, whole(anchor.y, low.y) - 1, whole(anchor.z, low.z) - 1},
          high_{whole(anchor.x, high.x) + 1, whole(anchor.y, high.y) + 1, whole(anchor.z, high.z) + 1} {}

    [[nodiscard]] THRONG_INLINE Mask touch(const ChangedBox& box) const {
        return (low_[0] <= box.high[0]) & (high_[0] >= box.low[0]) & (low_[1] <= box.high[1]) &
               (high_[1] >= box.low[1]) & (low_[2] <= box.high[2]) & (high_[2] >= box.low[2]);
    }

    /// Calls visit(entry) on at least the tree's entries that touch these lanes' boxes. There must be a lane.
    template <class Visit>
    THRONG_INLINE void forEachNear(const TreeNode* nodes, Mask lanes, Visit&& visit) const {
        constexpr double kRounding = 128;  // of the largest integer to a float
        double low[3];
        double high[3];
        for (int axis = 0; axis < 3; ++axis) {
            low[axis] = reduceMin(select(lanes, toFloat(low_[axis]), kInfinity)) - kRounding;
            high[axis] = reduceMax(select(lanes, toFloat(high_[axis]), -kInfinity)) + kRounding;
        }
        TreeWalk walk;
        std::int32_t entries[4 * kTreeFanout];
        for (walk.start(nodes, low, high); !walk.done();) {
            const int count = walk.descend(entries, 4 * kTreeFanout);
            for (int i = 0; i < count; ++i) visit(entries[i]);
        }
    }

private:
    /// The limits lie beyond any level, and keep the sum from wrapping.
    THRONG_INLINE static Int whole(Float anchor, Float offset) {
        return toInt(clamp(anchor, -1.5e9F, 1.5e9F)) + toInt(clamp(offset, -6e8F, 6e8F));
    }

    Int low_[3], high_[3];
};

}  // namespace throng::simd::THRONG_ISA
