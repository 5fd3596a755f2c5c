#include "core/activation/sleep.hpp"

#include "core/activation/regions.hpp"
#include "core/crowd/poses.hpp"

namespace throng::detail {

Sleep::Sleep(const Context& context)
    : regions_(context.allocator),
      sleepers_(context),
      stranded_(context),
      spheres_(context.allocator),
      boxes_(context.allocator),
      ids_(context.allocator),
      touched_(context.allocator),
      groundless_(context.allocator) {}

Status Sleep::setActivation(CrowdState& crowd, const ActivationDef& def) {
    const std::size_t count = def.regions.size();
    THRONG_TRY(validateRegions(crowd, def.regions));
    const Result<std::optional<MortonGrid>> grid = gridFor(crowd, def);
    THRONG_TRY(grid.status());
    reserveFor(regions_, count);
    reserveFor(spheres_, count);
    reserveFor(boxes_, count);

    regions_.resize(count);
    for (std::size_t i = 0; i < count; ++i) regions_[i] = def.regions[i];
    grid_ = *grid;
    gridBox_ = def.gridBox.value_or(crowd.levelWithHeadroom());
    gridDepth_ = def.gridDepth;
    groupsChanged_ |= groups_ != def.groups;
    groups_ = def.groups;
    active_ = true;
    return {};
}

void Sleep::clearActivation() {
    regions_.clear();
    groups_ = 0;
    groupsChanged_ = true;
    active_ = false;
}

void Sleep::removeCharacter(CrowdState& crowd, std::uint32_t id) {
    if (!crowd.characters.isAsleep(id)) return;
    (crowd.characters.record(id).stranded ? stranded_ : sleepers_).remove(id);
    noteFooting(crowd.characters.lane(id).onGround(), false);
}

void Sleep::putToSleep(CrowdState& crowd, std::uint32_t id, bool stranded) {
    const Lane lane = crowd.characters.lane(id);
    (stranded ? stranded_ : sleepers_).add({id, crowd.centerOf(lane), crowd.extentOf(lane)});
    crowd.characters.record(id).stranded = stranded;
    noteFooting(false, lane.onGround());
    forgetLastStep(lane);
    endLongStep(lane);
    lane.motion.regionKind[lane.index] = simd::kNoRegion;  // the level may change meanwhile
    crowd.characters.toggleSleep(id);
    crowd.events.add({.kind = stranded ? EventKind::Stranded : EventKind::Left, .character = {id}});
}

Result<Sleep::Rebased> Sleep::rebase(const CrowdState& crowd, Vec3d origin) const {
    Rebased rebased = {StillSet(crowd.context), StillSet(crowd.context), std::nullopt};
    if (grid_) {
        const Result<MortonGrid> made = makeGrid(crowd, gridBox_, gridDepth_, origin);
        THRONG_TRY(made.status());
        rebased.grid = *made;
    }
    for (const std::uint32_t id : crowd.characters.asleep.ids) {
        const ConstLane lane = crowd.characters.lane(id);
        (crowd.characters.record(id).stranded ? rebased.stranded : rebased.sleepers)
            .add({id, CrowdState::centerOf(lane, origin), crowd.extentOf(lane)});
    }
    return rebased;
}

void Sleep::adopt(Rebased& rebased) {
    sleepers_.swap(rebased.sleepers);
    stranded_.swap(rebased.stranded);
    grid_ = rebased.grid;
}

void Sleep::shift(Vec3d offset) {
    gridBox_ = shifted(gridBox_, offset);
    for (ActiveRegion& region : regions_) {
        if (region.follows) continue;
        region.a = region.a + offset;
        region.b = region.b + offset;
    }
}

void Sleep::wake(CrowdState& crowd, std::uint32_t id) {
    removeCharacter(crowd, id);
    crowd.characters.toggleSleep(id);
    crowd.octreeLacksSomeone = true;
}

Status Sleep::findReached(const CrowdState& crowd) {
    const CharacterBlocks& asleep = crowd.characters.asleep;
    for (std::size_t slot = 0; groupsChanged_ && slot < asleep.size(); ++slot) {
        const std::uint32_t id = asleep.ids[slot];
        if ((crowd.groupsOf(asleep[slot]) & groups_) == 0 && !crowd.characters.record(id).stranded)
            ids_.push_back(id);
    }
    groupsChanged_ = false;
    return sleepers_.find(spheres_, boxes_, ids_);
}

void Sleep::wakeThoseReached(CrowdState& crowd) {
    crowd.stats.grounded += static_cast<std::uint32_t>(sleepingWalkers_);
    placeRegions(crowd, regions_, grid_, spheres_, boxes_);
    ids_.clear();
    if (!guarded([&] { return findReached(crowd); })) ++crowd.stats.memoryShortages;
    for (const std::uint32_t id : ids_) {
        if (!crowd.characters.isAsleep(id)) continue;  // another region has reached it
        wake(crowd, id);
        crowd.events.add({.kind = EventKind::Entered, .character = {id}});
    }
}

Status Sleep::settle(CrowdState& crowd) {
    CharacterStore& characters = crowd.characters;
    ids_.clear();
    reserveFor(ids_, characters.awake.size());
    reserveFor(touched_, characters.handles().indexLimit());
    touched_.resize(characters.handles().indexLimit(), 0);
    const Status searched =
        forEachTouching(crowd.octree, spheres_, boxes_, hits_, [&](std::uint32_t id) { touched_[id] = 1; });
    for (std::size_t slot = 0; slot < characters.awake.size(); ++slot) {
        const std::uint32_t id = characters.awake.ids[slot];
        if (std::exchange(touched_[id], 0) != 0) continue;
        const Lane lane = characters.awake[slot];
        const bool rides = crowd.levelState().isMoving(lane.motion.floorPlacement[lane.index]);
        const bool isAhead = lane.drive.lead[lane.index] > crowd.lodStepSeconds;  // of where it is shown
        if ((crowd.groupsOf(lane) & groups_) != 0 && !lane.has(simd::kHostDriven) && !rides && !isAhead &&
            !isBeingPushed(crowd, lane))
            ids_.push_back(id);
    }
    THRONG_TRY(searched);

    characters.reserveSleepers(ids_.size());
    // Last slot first, so that those who fill the gaps are staying.
    std::ranges::reverse(ids_);
    for (const std::uint32_t id : ids_) putToSleep(crowd, id, false);
    return {};
}

void Sleep::settleThoseLeft(CrowdState& crowd) {
    crowd.context.inZone(zones::kSleep, active_ ? crowd.characters.awake.size() : 0, [&] {
        if (active_ && !guarded([&] { return settle(crowd); })) ++crowd.stats.memoryShortages;
    });
    crowd.stats.asleep = static_cast<std::uint32_t>(crowd.characters.asleep.size());
}

}  // namespace throng::detail
