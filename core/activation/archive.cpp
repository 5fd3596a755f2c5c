#include "core/codec/archive.hpp"

#include "core/activation/sleep.hpp"

namespace throng::detail {

void Sleep::visitState(const Archive<Sleep>& archive, const Archive<CrowdState>& crowd) {
    const Sleep& sleep = archive.source();
    archive.unhashed("hasActivation", &Sleep::active_);
    archive.unhashed("groupsChanged", &Sleep::groupsChanged_);
    archive.copied(&Sleep::groups_, &Sleep::regions_, &Sleep::gridBox_, &Sleep::gridDepth_,
                   &Sleep::sleepingWalkers_);
    archive.visit(&Sleep::sleepers_, &Sleep::stranded_);
    if (archive.isReserving()) {
        reserveFor(archive.target().spheres_, sleep.regions_.size());
        reserveFor(archive.target().boxes_, sleep.regions_.size());
    }
    if (archive.isCopying()) {
        // A grid holds its world's runtime. Its definition has passed already.
        archive.target().grid_.reset();
        if (sleep.grid_)
            archive.target().grid_ = *MortonGrid::create(sleep.grid_->def(), crowd.target().def.runtime);
    }
    const ActivationDef def = archive.stored("activation", [&] {
        return ActivationDef{sleep.regions_, sleep.groups_, sleep.gridBox_, sleep.gridDepth_};
    });
    const std::optional<Bounds> gridBox = archive.stored(
        "grid", [&] { return sleep.grid_ ? std::optional(sleep.grid_->def().box) : std::nullopt; });
    const Rows<Vec3> centers = archive.stored("sleepers", [&] {
        const CharacterStore& store = crowd.source().characters;
        const std::span<std::uint32_t> ids = archive.arena().copy<std::uint32_t>(store.asleep.ids);
        std::ranges::sort(ids);
        return archive.arena().map(ids, [&](std::uint32_t id) {
            return (store.record(id).stranded ? sleep.stranded_ : sleep.sleepers_).positionOf(id);
        });
    });
    if (!archive.isLoading()) return;

    Sleep& made = archive.target();
    made.groups_ = def.groups;
    made.gridBox_ = def.gridBox.value_or(Boundsd());
    made.gridDepth_ = def.gridDepth;
    if (gridBox) {
        const Result<MortonGrid> grid =
            MortonGrid::create({*gridBox, def.gridDepth}, crowd.target().def.runtime);
        demand(grid.status());
        made.grid_ = *grid;
        demand(isNear(made.gridBox_, kMaxSpatialCoordinate), "its regions' grid is too far");
    }
    for (std::size_t i = 0; i < def.regions.size(); ++i) {
        const ActiveRegion region = def.regions[i];
        demand(region.shape <= (gridBox ? ActiveRegion::Shape::Node : ActiveRegion::Shape::Box) &&
                   isWithin(region.a, kFarthest) && isWithin(region.b, kFarthest) && region.radius >= 0 &&
                   region.radius <= kMaxSpatialCoordinate,
               "an active region is out of range");
        made.regions_.push_back(region);
    }
    const CharacterStore& store = crowd.target().characters;
    demand(centers.size() == store.asleep.size(), "a sleeper has no place");
    for (std::size_t slot = 0; slot < store.asleep.size(); ++slot) {
        const std::uint32_t id = store.asleep.ids[slot];
        demand(isWithin(centers[slot], kMaxSpatialCoordinate), "a sleeper is too far");
        (store.record(id).stranded ? made.stranded_ : made.sleepers_)
            .add({id, centers[slot], crowd.source().extentOf(store.lane(id))});
        made.noteFooting(false, store.lane(id).onGround());
    }
}

}  // namespace throng::detail
