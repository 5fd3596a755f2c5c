#include "core/steering/host_contacts.hpp"

#include <algorithm>
#include <cmath>

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {
namespace {

/// Capsules this near count as touching, in cm. One that slides around another drifts a little off it.
constexpr float kContactGap = 1;

}  // namespace

void HostContacts::reserve(std::size_t hostDriven) {
    reserveFor(members_, hostDriven);
    reserveFor(cellmates_, hostDriven);
    reserveFor(askers_, hostDriven);
    reserveFor(boxes_, hostDriven);
    reserveFor(touches_, 2 * kMaxContactEvents);
}

/// Characters block each other as parallel cylinders, so they touch as those do.
void HostContacts::addTouch(const CrowdState& crowd, std::uint32_t id, std::uint32_t otherId) {
    const ConstLane lane = crowd.characters.lane(id);
    const ConstLane other = crowd.characters.lane(otherId);
    Vec3d offset = lane.toFrame(other.feet() - lane.feet());
    if (!areAligned(lane, other) || offset.z >= 2 * lane.motion.halfHeight[lane.index] ||
        -offset.z >= 2 * other.motion.halfHeight[other.index])
        return;
    offset.z = 0;
    const double distance = length(offset);
    const double gap = distance - (crowd.extentOf(lane).radius + crowd.extentOf(other).radius);
    if (gap <= kContactGap)
        touches_.push_back(
            {gap, otherId, lane.toWorld(distance > 0 ? narrowed(offset * (1 / distance)) : Vec3{1, 0, 0})});
}

void HostContacts::raiseTouches(CrowdState& crowd, std::uint32_t id) {
    if (touches_.size() > kMaxContactEvents) {
        std::ranges::nth_element(touches_, touches_.begin() + kMaxContactEvents, {},
                                 [](const Touch& touch) { return std::pair(touch.gap, touch.id); });
        touches_.resize(kMaxContactEvents);
    }
    std::ranges::sort(touches_, {}, &Touch::id);
    for (const Touch& touch : touches_)
        crowd.events.add(
            {.kind = EventKind::Contact, .character = {id}, .other = {touch.id}, .normal = touch.normal});
}

void HostContacts::listCellmates(const CrowdState& crowd, std::span<const std::uint32_t> ids) {
    members_.clear();
    for (const std::uint32_t id : ids) {
        const ConstLane lane = crowd.characters.lane(id);
        const int size = std::ilogb(crowd.extentOf(lane).radius);
        const Vec3d place = lane.feet() * std::ldexp(1.0, -size);
        const auto whole = [](double value) { return static_cast<std::int64_t>(std::floor(value)); };
        members_.push_back({{size, whole(place.x), whole(place.y), whole(place.z)}, id});
    }
    std::ranges::sort(members_);
    cellmates_.clear();
    for (std::uint32_t first = 0, end = 0; first < members_.size(); first = end) {
        while (end < members_.size() && members_[end].cell == members_[first].cell) ++end;
        for (std::uint32_t i = first; i < end; ++i)
            cellmates_.push_back({members_[i].id, first, end - first, i - first});
    }
    std::ranges::sort(cellmates_, {}, &Cellmates::id);
}

Status HostContacts::report(CrowdState& crowd, std::span<const std::uint32_t> ids) {
    listCellmates(crowd, ids);
    askers_.clear();
    boxes_.clear();
    for (const Cellmates& mates : cellmates_) {
        if (mates.isHeap()) continue;
        const std::uint32_t id = askers_.emplace_back(mates.id);
        const ConstLane lane = crowd.characters.lane(id);
        const Extent extent = crowd.extentOf(lane);
        // A cylinder's rim lies a radius above its capsule's side.
        const float reach = extent.radius + 2 * kContactGap;
        const float across = reach + (lane.isTurned() ? extent.radius + crowd.largestRadius : 0);
        const Vec3 half =
            extent.halfSize + Vec3{across, across, std::max(across, reach + crowd.largestRadius)};
        boxes_.push_back({crowd.centerOf(lane) - half, crowd.centerOf(lane) + half});
    }
    THRONG_TRY(crowd.octree.findInBoxes(boxes_, hits_, {.ignoredIds = askers_}));
    std::size_t asker = 0;
    for (const Cellmates& mates : cellmates_) {
        touches_.clear();
        if (mates.isHeap()) {
            for (std::size_t next = 1; next <= kMaxContactEvents; ++next)
                addTouch(crowd, mates.id, members_[mates.first + (mates.own + next) % mates.count].id);
        } else {
            for (const std::uint32_t otherId : hits_[asker++]) addTouch(crowd, mates.id, otherId);
        }
        raiseTouches(crowd, mates.id);
    }
    return {};
}

}  // namespace throng::detail
