#include "core/world/sleep.hpp"

#include "core/world/world_state.hpp"

namespace throng {
namespace detail {
namespace {

Status validate(const WorldState& world, const ActiveRegion& region) {
    THRONG_TRY(
        checkRange("shape", static_cast<int>(region.shape), 0, static_cast<int>(ActiveRegion::Shape::Node)));
    THRONG_TRY(checkPosition(region.a, "a"));
    THRONG_TRY(checkPosition(region.b, "b"));
    THRONG_TRY(checkRange("radius", region.radius, 0, kMaxSpatialCoordinate));
    if (region.follows && !world.characters.handles().isLive(region.follows))
        return staleHandle(region.follows, "the character that it follows");
    return {};
}

Result<MortonGrid> makeGrid(const WorldState& world, const Boundsd& box, int depth, Vec3d origin) {
    return MortonGrid::create({{narrowed(box.min - origin), narrowed(box.max - origin)}, depth},
                              world.def.runtime);
}

}  // namespace

Sleep::Sleep(const Context& context)
    : regions_(context.allocator),
      sleepers_(context),
      stranded_(context),
      spheres_(context.allocator),
      boxes_(context.allocator),
      ids_(context.allocator),
      touched_(context.allocator),
      groundless_(context.allocator) {}

Status Sleep::setActivation(WorldState& world, const ActivationDef& def) {
    const std::size_t count = def.regions.size();
    bool needsGrid = false;
    for (std::size_t i = 0; i < count; ++i) {
        if (const Status fault = validate(world, def.regions[i]); !fault)
            return fail(fault.code(), "region ", i, ": ", fault.message());
        needsGrid |= def.regions[i].shape == ActiveRegion::Shape::Node;
    }
    std::optional<MortonGrid> grid;
    const Boundsd gridBox = def.gridBox.value_or(world.levelWithHeadroom());
    if (needsGrid) {
        if (!def.gridBox && world.level.empty())
            return invalid("node regions in an empty level need a gridBox");
        const Result<MortonGrid> made = makeGrid(world, gridBox, def.gridDepth, world.origin);
        THRONG_TRY(made.status());
        grid = *made;
    }
    reserveFor(regions_, count);
    reserveFor(spheres_, count);
    reserveFor(boxes_, count);

    regions_.resize(count);
    for (std::size_t i = 0; i < count; ++i) regions_[i] = def.regions[i];
    grid_ = grid;
    gridBox_ = gridBox;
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

void Sleep::placeRegions(const WorldState& world) {
    spheres_.clear();
    boxes_.clear();
    for (const ActiveRegion& region : regions_) {
        if (region.follows && !world.characters.handles().isLive(region.follows)) continue;
        const Vec3d base =
            (region.follows ? world.characters.lane(region.follows.index).feet() : Vec3d{}) - world.origin;
        const Vec3 a = narrowed(base + region.a);
        const Vec3 b = narrowed(base + region.b);
        if (region.shape == ActiveRegion::Shape::Sphere) {
            spheres_.push_back({a, region.radius});
        } else if (region.shape == ActiveRegion::Shape::Node) {
            boxes_.push_back(*grid_->box(*grid_->nodeHolding(a, b)));
        } else {
            boxes_.push_back({{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
                              {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}});
        }
    }
}

void Sleep::forget(const WorldState& world, std::uint32_t id) {
    (world.characters.record(id).stranded ? stranded_ : sleepers_).remove(id);
    noteFooting(world.characters.lane(id).onGround(), false);
}

void Sleep::putToSleep(WorldState& world, std::uint32_t id, bool stranded) {
    const Lane lane = world.characters.lane(id);
    (stranded ? stranded_ : sleepers_).add({id, world.centerOf(lane), world.extentOf(lane)});
    world.characters.record(id).stranded = stranded;
    noteFooting(false, lane.onGround());
    lane.set(lane.motion.moved, {});
    setFacing(lane, facingOf(lane));
    lane.motion.regionKind[lane.index] = simd::kNoRegion;  // the level may change meanwhile
    world.characters.toggleSleep(id);
    world.events.add({.kind = stranded ? EventKind::Stranded : EventKind::Left, .character = {id}});
}

Result<Sleep::Rebased> Sleep::rebase(const WorldState& world, Vec3d origin) const {
    Rebased rebased = {StillSet(world.context), StillSet(world.context), std::nullopt};
    if (grid_) {
        const Result<MortonGrid> made = makeGrid(world, gridBox_, gridDepth_, origin);
        THRONG_TRY(made.status());
        rebased.grid = *made;
    }
    for (const std::uint32_t id : world.characters.asleep.ids) {
        const ConstLane lane = world.characters.lane(id);
        (world.characters.record(id).stranded ? rebased.stranded : rebased.sleepers)
            .add({id, WorldState::centerOf(lane, origin), world.extentOf(lane)});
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

void Sleep::wake(WorldState& world, std::uint32_t id) {
    forget(world, id);
    world.characters.toggleSleep(id);
    world.octreeLacksSomeone = true;
}

Status Sleep::findReached(const WorldState& world) {
    const CharacterBlocks& asleep = world.characters.asleep;
    for (std::size_t slot = 0; groupsChanged_ && slot < asleep.size(); ++slot) {
        const std::uint32_t id = asleep.ids[slot];
        if ((world.groupsOf(asleep[slot]) & groups_) == 0 && !world.characters.record(id).stranded)
            ids_.push_back(id);
    }
    groupsChanged_ = false;
    return sleepers_.find(spheres_, boxes_, ids_);
}

void Sleep::wakeThoseReached(WorldState& world) {
    world.stats.grounded += static_cast<std::uint32_t>(sleepingWalkers_);
    placeRegions(world);
    ids_.clear();
    if (!guarded([&] { return findReached(world); })) ++world.stats.memoryShortages;
    for (const std::uint32_t id : ids_) {
        if (!world.characters.isAsleep(id)) continue;  // another region has reached it
        wake(world, id);
        world.events.add({.kind = EventKind::Entered, .character = {id}});
    }
}

Status Sleep::settle(WorldState& world) {
    CharacterStore& characters = world.characters;
    ids_.clear();
    reserveFor(ids_, characters.awake.size());
    reserveFor(touched_, characters.handles().indexLimit());
    touched_.resize(characters.handles().indexLimit(), 0);
    const Status searched =
        forEachTouching(world.octree, spheres_, boxes_, hits_, [&](std::uint32_t id) { touched_[id] = 1; });
    for (std::size_t slot = 0; slot < characters.awake.size(); ++slot) {
        const std::uint32_t id = characters.awake.ids[slot];
        if (std::exchange(touched_[id], 0) != 0) continue;
        const Lane lane = characters.awake[slot];
        const bool rides = world.levelState().isMoving(lane.motion.floorPlacement[lane.index]);
        if ((world.groupsOf(lane) & groups_) != 0 && !lane.has(simd::kHostDriven) && !rides)
            ids_.push_back(id);
    }
    THRONG_TRY(searched);

    characters.reserveSleepers(ids_.size());
    // Last slot first, so that those who fill the gaps are staying.
    std::ranges::reverse(ids_);
    for (const std::uint32_t id : ids_) putToSleep(world, id, false);
    return {};
}

void Sleep::settleThoseLeft(WorldState& world) {
    world.context.inZone(zones::kSleep, active_ ? world.characters.awake.size() : 0, [&] {
        if (active_ && !guarded([&] { return settle(world); })) ++world.stats.memoryShortages;
    });
    world.stats.asleep = static_cast<std::uint32_t>(world.characters.asleep.size());
}

}  // namespace detail

Status World::setActivation(const ActivationDef& def) {
    const detail::Recorded recorded(&state_->journal, "World::setActivation", def);
    return detail::guarded([&] { return state_->sleep.setActivation(*state_, def); });
}

void World::clearActivation() {
    const detail::Recorded recorded(&state_->journal, "World::clearActivation");
    state_->sleep.clearActivation();
}

}  // namespace throng
