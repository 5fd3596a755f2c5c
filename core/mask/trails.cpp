#include "core/mask/trails.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <limits>

#include "core/mask/mask_access.hpp"
#include "simd/world/trails.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kStampsPerFlush = 8192;

Result<Boundsd> areaOf(const TrailDef& def, const Level& level) {
    if (!def.area && level.empty()) return invalid("the level is empty, so the mask needs an area");
    Boundsd area = def.area.value_or(level.bounds());
    THRONG_TRY(checkPosition(area.min, "the area's least corner"));
    THRONG_TRY(checkPosition(area.max, "the area's greatest corner"));
    if (area.size().x < 1 || area.size().y < 1 || area.size().z < 0) {
        return invalid("the area runs from ", area.min, " to ", area.max,
                       "; it must be at least 1 cm along X and Y, and no less than 0 along Z");
    }
    if (!def.area) {
        area.max.z = std::numeric_limits<double>::infinity();
        area.min.z = -area.max.z;
    }
    return area;
}

/// A bit for each lane that has a stamp to lay.
std::uint32_t dueIn(const simd::DriveBlock& block) {
    std::uint32_t due = 0;
    for (int lane = 0; lane < simd::kBlockSize; ++lane) {
        const bool isDue = block.untilStamp[lane] < 0;
        due |= std::uint32_t{isDue} << lane;
    }
    return due;
}

/// Narrows [first, last] to the k for which start + k * stride lies in [low, high].
void keepWithin(double start, double stride, double low, double high, double& first, double& last) {
    if (stride == 0) {
        if (start < low || start > high) last = -1;
        return;
    }
    first = std::max(first, std::ceil(((stride > 0 ? low : high) - start) / stride));
    last = std::min(last, std::floor(((stride > 0 ? high : low) - start) / stride));
}

}  // namespace

Status Trails::start(CrowdState& crowd, Mask&& newMask, const TrailDef& def) {
    const Result<Boundsd> area = areaOf(def, crowd.level);
    THRONG_TRY(area.status());
    const ViewSize view = {static_cast<float>(area->size().x), static_cast<float>(area->size().y)};
    THRONG_TRY(newMask.check(def.brush, view));
    const Result<Stamp> stamp = mapToMask(def.brush, {}, view, newMask.width(), newMask.height());
    THRONG_TRY(stamp.status());
    stamps_.reserve(kStampsPerFlush);
    centers_.reserve(crowd.characters.size());

    const Vec3d half = {area->size().x / 2, area->size().y / 2, 0};
    def_ = {def.brush, Boundsd{half * -1, half}, def.groups, def.completedEvent};
    corner_ = area->min;
    pixelsPerCm_ = {newMask.width() / area->size().x, newMask.height() / area->size().y, 1};
    stamp_ = *stamp;
    const double marginX = stamp_.radius.x + 1.0;
    const double marginY = stamp_.radius.y + 1.0;
    reach_ = {{-marginX, -marginY, area->min.z},
              {newMask.width() + marginX, newMask.height() + marginY, area->max.z}};
    // A stamp always covers a pixel, however small the brush.
    spacing_ =
        def.brush.spacing * std::max<double>(def.brush.size, 1 / std::max(pixelsPerCm_.x, pixelsPerCm_.y));
    groups_ = def.groups;
    completedEvent_ = def.completedEvent;
    wasComplete_ = false;
    mask = std::move(newMask);
    for (CharacterBlocks* blocks : {&crowd.characters.awake, &crowd.characters.asleep}) {
        for (simd::DriveBlock& block : blocks->drive) std::ranges::fill(block.untilStamp, 0.0F);
    }
    return {};
}

template <class Lay>
void Trails::follow(const Lane& lane, double count, const Lay& lay) const {
    float& until = lane.drive.untilStamp[lane.index];
    const double overdue = -until;
    const double gap = count > 1 ? spacing_ : 0;
    until = static_cast<float>(std::max(count * spacing_ - overdue, 0.0));

    const Vec3d moved = widened(lane.get(lane.motion.moved));
    const Vec3d heading = lane.toWorld(moved * (1 / std::sqrt(moved.x * moved.x + moved.y * moved.y)));
    const Vec3d earliest = lane.feet() - heading * overdue;
    const double x = (earliest.x - corner_.x) * pixelsPerCm_.x;
    const double y = (earliest.y - corner_.y) * pixelsPerCm_.y;
    const Vec3d stride = {heading.x * gap * pixelsPerCm_.x, heading.y * gap * pixelsPerCm_.y,
                          heading.z * gap};

    // The move may be of any length, so only the part that can touch the mask is walked.
    double first = 0;
    double last = count - 1;
    keepWithin(x, stride.x, reach_.min.x, reach_.max.x, first, last);
    keepWithin(y, stride.y, reach_.min.y, reach_.max.y, first, last);
    keepWithin(earliest.z, stride.z, reach_.min.z, reach_.max.z, first, last);
    for (std::int64_t i = 0; first + static_cast<double>(i) <= last; ++i) {
        const double k = first + static_cast<double>(i);
        lay(MaskPoint{static_cast<float>(x + k * stride.x), static_cast<float>(y + k * stride.y)});
    }
}

template <class Lay>
bool Trails::follow(CharacterBlocks& awake, std::size_t begin, std::size_t end, double room,
                    const Lay& lay) const {
    for (std::size_t slot = begin; slot < end; slot += simd::kBlockSize) {
        for (std::uint32_t due = dueIn(awake.drive[slot / simd::kBlockSize]); due != 0; due &= due - 1) {
            const Lane lane = awake[slot + std::countr_zero(due)];
            const double overdue = -lane.drive.untilStamp[lane.index];
            // One is usual, and with no gap it needs neither division nor rounding.
            const double count = overdue <= spacing_ ? 1 : std::ceil(overdue / spacing_);
            room -= count;
            if (room < 0) return false;
            follow(lane, count, lay);
        }
    }
    return true;
}

Status Trails::paint(CrowdState& crowd) {
    CharacterBlocks& awake = crowd.characters.awake;
    const simd::TrailArgs args = {awake.motion.data(), awake.drive.data(), crowd.agentTypes.data(),
                                  static_cast<std::int32_t>(groups_), crowd.ownSteps()};
    centers_.resize(awake.size());
    std::atomic<bool> overflowed = false;
    crowd.forEachSlots(kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        simd::trailKernels(crowd.context.target).countDown(args, begin, end);
        MaskPoint* const centers = centers_.roomOf(begin);
        int count = 0;
        if (!follow(awake, begin, end, kCentersInATask, [&](MaskPoint center) { centers[count++] = center; }))
            overflowed.store(true, std::memory_order_relaxed);
        centers_.setCount(begin, count);
    });
    // Stamps add up to the same bytes in any order, so the order of storage does not matter.
    const auto lay = [&](MaskPoint center) {
        if (stamps_.size() == kStampsPerFlush) flush();
        stamps_.emplace_back(stamp_).center = center;
        ++crowd.stats.stamps;
    };
    for (const MaskPoint center : centers_.join()) lay(center);
    if (overflowed) follow(awake, 0, awake.size(), std::numeric_limits<double>::infinity(), lay);
    flush();
    return std::exchange(failure_, {});
}

void Trails::flush() {
    if (failure_) failure_ = MaskAccess::lockOf(*mask).admit(*mask).stamp(stamps_);
    stamps_.clear();
}

}  // namespace throng::detail
