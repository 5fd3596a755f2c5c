// Directions of gravity, and the way that a host is shown a turned character.
#pragma once

#include "core/crowd/character_store.hpp"
#include "simd/movement/scenery_data.hpp"
#include "throng/gravity.hpp"
#include "throng/query.hpp"

namespace throng::detail {

/// A world's gravity volumes, and the tree that the kernels find them in.
class GravityVolumes {
public:
    explicit GravityVolumes(Allocator& allocator)
        : given_(allocator), packed_(allocator), nodes_(allocator) {}

    /// These instead, moved by `offset`. May throw std::bad_alloc.
    [[nodiscard]] Result<GravityVolumes> with(Strided<const GravityVolume> volumes, Vec3d offset = {}) const;

    [[nodiscard]] std::span<const GravityVolume> all() const { return given_; }
    [[nodiscard]] simd::GravityView view() const {
        return {given_.empty() ? nullptr : nodes_.data(), packed_.data()};
    }

    static void visitState(const Archive<GravityVolumes>& archive);

private:
    Array<GravityVolume> given_;
    Array<simd::GravityVolume> packed_;  ///< beside given_
    Array<simd::TreeNode> nodes_;
};

Status checkGravityDirections(Strided<const Vec3> directions);
/// In the stored form, from a valid direction.
inline Vec3 upAgainst(Vec3 direction) { return storedUp(widened(direction) * -1); }
bool areAllDown(Strided<const Vec3> directions);

/// The frame that a host sees it in, which turns smoothly. `lag` is added to its up.
Frame shownFrameOf(const ConstLane& lane, Vec3 lag = {});
/// The lag that takes back this share of its last step. The world must have gravity blocks.
inline Vec3 swingBack(const ConstLane& lane, double share) {
    return lane.get(lane.gravity->swing) * -static_cast<float>(share);
}

// Between a yaw in its lane and one about the up that is shown.
inline float toShownYaw(const ConstLane& lane, float yaw) {
    return lane.gravity != nullptr ? shownFrameOf(lane).yawFrom(lane.frame(), yaw) : yaw;
}
inline float fromShownYaw(const ConstLane& lane, float yaw) {
    return lane.gravity != nullptr ? lane.frame().yawFrom(shownFrameOf(lane), yaw) : yaw;
}

// Between a pitch, yaw and roll in its lane and those about the world's axes.
Vec3 toWorldAngles(const ConstLane& lane, Vec3 angles, Vec3 lag = {});
Vec3 fromWorldAngles(const ConstLane& lane, Vec3 angles);

/// A rounded box around a capsule that lies along a stored up.
inline Extent extentAlong(const Extent& upright, Vec3 up) {
    if (up == Vec3()) return upright;
    return {Vec3{std::abs(up.x), std::abs(up.y), std::abs(up.z)} * upright.halfSize.z, upright.radius};
}

/// Whether the two avoid and block each other.
inline bool areAligned(const ConstLane& a, const ConstLane& b) {
    return dot(a.up(), b.up()) >= simd::kLeastAlignment;
}

}  // namespace throng::detail
