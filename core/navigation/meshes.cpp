#include "core/navigation/meshes.hpp"

#include "core/navigation/missing_links.hpp"
#include "throng/navigation.hpp"

namespace throng::detail::nav {
namespace {

/// A piece that has not moved for this long has stopped.
constexpr float kStoppedSeconds = 0.25F;
/// Connecting a tile takes far less than baking it.
constexpr std::uint32_t kConnectionsPerBake = 4;

/// A list that is full takes a rectangle into the one that grows least by it.
void addRect(Array<Rect>& rects, const Rect& rect) {
    constexpr std::size_t kMostRects = 256;
    if (std::ranges::any_of(rects, [&](const Rect& other) { return other.holds(rect); })) return;
    if (rects.size() < kMostRects) return rects.push_back(rect);
    Rect& nearest = *std::ranges::min_element(
        rects, {}, [&](const Rect& other) { return other.joined(rect).area() - other.area(); });
    nearest = nearest.joined(rect);
}

/// Returns whether it was not listed.
bool noteMoving(Array<MovingPiece>& moving, Placement placement) {
    const auto at = std::ranges::lower_bound(moving, placement.index, {}, MovingPiece::indexOf);
    if (at != moving.end() && at->placement.index == placement.index)
        return std::exchange(*at, {placement, 0}).placement != placement;
    moving.insert(at, {placement, 0});
    return true;
}

}  // namespace

Meshes::Meshes(const Context& context)
    : context_(context),
      options_(context.allocator),
      records_(context.allocator),
      meshes_(context.allocator),
      moving_(context.allocator),
      stale_(context.allocator),
      spoiled_(context.allocator),
      caches_(context.allocator) {}

std::optional<std::uint32_t> Meshes::find(const Walker& walker) const {
    const auto found = std::ranges::find(records_, walker, &MeshRecord::walker);
    if (found == records_.end()) return std::nullopt;
    return static_cast<std::uint32_t>(found - records_.begin());
}

bool Meshes::isBehind(const LevelState& level) const {
    return !meshes_.empty() && (!stale_.empty() || hasShifted_ || !level.changes().places.empty());
}

Array<MovingPiece> Meshes::movingNow(const LevelState& level) const {
    Array<MovingPiece> moving = moving_;
    for (const LevelChangeList::Move& move : level.changes().moves)
        noteMoving(moving, level.handles().at(move.index));
    return moving;
}

Array<Rect> Meshes::staleNow(const LevelState& level) const {
    Array<Rect> stale = stale_;
    if (hasShifted_) addRect(stale, kEverywhere);
    for (const Boundsd& place : level.changes().places) addRect(stale, rectOf(place));
    Array<MovingPiece> moving = moving_;
    for (const LevelChangeList::Move& move : level.changes().moves) {
        if (noteMoving(moving, level.handles().at(move.index))) addRect(stale, rectOf(move.bounds));
    }
    return stale;
}

Status Meshes::add(LevelState& level, std::span<const Walker> walkers) {
    if (std::ranges::all_of(walkers, [&](const Walker& walker) { return find(walker).has_value(); }))
        return {};
    Array<MeshRecord> records = records_;
    Array<MeshPtr> meshes = meshes_;
    const Array<MovingPiece> moving = movingNow(level);
    for (const Walker& walker : walkers) {
        if (std::ranges::find(records, walker, &MeshRecord::walker) != records.end()) continue;
        if (records.size() == kMaxNavMeshes)
            return fail(ErrorCode::LimitExceeded, "at most ", kMaxNavMeshes,
                        " sizes of walker can navigate in one world");
        const auto mesh = bakeMesh(context_, sourceOf(level, walker, options_, moving));
        THRONG_TRY(mesh.status());
        THRONG_TRY(checkHasFloor(**mesh));
        records.push_back({walker});
        meshes.push_back(*mesh);
    }
    if (meshes_.empty()) hasShifted_ = false;
    records_ = std::move(records);
    meshes_ = std::move(meshes);
    isSurveyed_ = false;
    level.keepChangedPlaces();
    return {};
}

Status Meshes::checkLinks(const LevelState& level, const MeshOptions& options,
                          std::span<const MeshPtr> meshes, std::span<const Walker> walkers) const {
    MissingLinks missing(options.links, context_.allocator);
    for (const MeshPtr& mesh : meshes) missing.lookIn(*mesh);
    const Array<MovingPiece> moving = movingNow(level);
    Status fault;
    bool hasLooked = !meshes.empty();
    for (const Walker& walker : walkers) {
        if (missing.empty() || find(walker)) continue;
        // It may never navigate, so only the tiles at the links' ends are baked.
        BakeSource source = sourceOf(level, walker, options, moving);
        Array<Rect> ends(context_.allocator);
        missing.forEachEnd([&](Vec3d end) { addRect(ends, Rect::around(end, source.settings.snap)); });
        source.wanted = ends;
        const auto mesh = bakeMesh(context_, source);
        if (mesh) missing.lookIn(**mesh);
        hasLooked = hasLooked || mesh.ok();
        keepFirst(fault, mesh.status());
    }
    return hasLooked || fault ? missing.check(origin_) : fault;
}

Status Meshes::setOptions(const LevelState& level, MeshOptions options, std::span<const Walker> walkers) {
    Array<Rect> stale = staleNow(level);
    // Volumes count in their order, so all but those that both lists start or end with may have changed.
    std::span<const CostVolume> before = options_.volumes, after = options.volumes;
    while (!before.empty() && !after.empty() && before.front() == after.front())
        before = before.subspan(1), after = after.subspan(1);
    while (!before.empty() && !after.empty() && before.back() == after.back())
        before = before.first(before.size() - 1), after = after.first(after.size() - 1);
    for (const auto changed : {before, after}) {
        for (const CostVolume& volume : changed) addRect(stale, Rect::of(volume.box));
    }
    const bool isAllNew = options.cellSize != options_.cellSize ||
                          options.usesHostMesh != options_.usesHostMesh ||
                          options.surfaces != options_.surfaces;
    if (isAllNew || !before.empty() || !after.empty() || options.links != options_.links) {
        const Array<MovingPiece> moving = movingNow(level);
        Array<MeshPtr> meshes(context_.allocator);
        for (std::size_t i = 0; i < meshes_.size(); ++i) {
            const auto mesh = bakeMesh(context_, sourceOf(level, records_[i].walker, options, moving),
                                       isAllNew ? nullptr : meshes_[i].get(), stale);
            THRONG_TRY(mesh.status());
            meshes.push_back(*mesh);
        }
        if (options.links != options_.links) THRONG_TRY(checkLinks(level, options, meshes, walkers));
        adopt(meshes);
        hasShifted_ = false;
    }
    if (options.maxTiles != options_.maxTiles) progress_.isRefused = false;
    options_ = std::move(options);
    return {};
}

void Meshes::adopt(Array<MeshPtr>& meshes) {
    meshes_.swap(meshes);
    ++version_;
    for (MeshRecord& record : records_) record = {record.walker};
    stale_.clear();
    spoiled_.clear();
    progress_ = {};
    isSurveyed_ = false;
}

void Meshes::shift(Vec3d offset) {
    origin_ = origin_ + offset;
    // The level's positions have been rounded anew, so a fresh bake may differ in a pixel anywhere.
    hasShifted_ = !meshes_.empty();
}

void Meshes::noteChanges(const LevelState& level, float seconds) {
    const auto spoil = [&](const Rect& rect) {
        addRect(spoiled_, rect);
        addRect(stale_, rect);
    };
    if (hasShifted_) spoil(kEverywhere);
    hasShifted_ = false;
    for (const Boundsd& place : level.changes().places) spoil(rectOf(place));
    for (MovingPiece& piece : moving_) piece.stillFor += seconds;
    for (const LevelChangeList::Move& move : level.changes().moves) {
        if (noteMoving(moving_, level.handles().at(move.index))) spoil(rectOf(move.bounds));
    }
    for (const MovingPiece& piece : moving_) {
        if (piece.stillFor >= kStoppedSeconds && level.handles().isLive(piece.placement))
            spoil(rectOf(level.entries()[piece.placement.index].bounds));
    }
    std::erase_if(moving_, [](const MovingPiece& piece) { return piece.stillFor >= kStoppedSeconds; });
}

void Meshes::coverCaches() {
    while (caches_.size() < meshes_.size()) caches_.push_back({Builder(context_)});
}

Status Meshes::survey(const LevelState& level) {
    coverCaches();
    std::size_t spoiledTiles = 0, staleTiles = 0;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        Builder& builder = caches_[i].builder;
        if (!isSurveyed_) builder.clear();
        const Result<std::size_t> spoiled = builder.survey(
            sourceOf(level, records_[i].walker, options_, moving_), meshes_[i].get(), stale_, spoiled_);
        if (!spoiled) {
            progress_.isRefused = true;
            isSurveyed_ = false;
            spoiled_.clear();
            return spoiled.status();
        }
        spoiledTiles = std::max(spoiledTiles, *spoiled);
        staleTiles = std::max(staleTiles, builder.staleCount());
    }
    isSurveyed_ = true;
    if (spoiled_.empty()) return {};
    progress_ = {static_cast<std::uint32_t>(std::min(progress_.shapesOwed + spoiledTiles, staleTiles)), 0,
                 progress_.steps};
    spoiled_.clear();
    return {};
}

Status Meshes::follow(const LevelState& level, float seconds, std::uint32_t budget) {
    if (meshes_.empty()) return {};
    noteChanges(level, seconds);
    if (stale_.empty() || (progress_.isRefused && spoiled_.empty())) return {};
    if (!isSurveyed_ || !spoiled_.empty()) THRONG_TRY(survey(level));
    // A level that changes faster than the budget allows would otherwise never be caught up with.
    constexpr std::uint32_t kPatientSteps = 240;
    return rebake(level, budget << std::min(progress_.steps++ / kPatientSteps, 10U));
}

Status Meshes::rebake(const LevelState& level, std::uint32_t budget) {
    const auto sourceAt = [&](std::size_t i) {
        return sourceOf(level, records_[i].walker, options_, moving_);
    };
    const std::uint32_t shapes = std::min(budget, progress_.shapesOwed);
    for (std::size_t i = 0; i < meshes_.size(); ++i) caches_[i].builder.bakeShapes(sourceAt(i), shapes);
    progress_.shapesOwed -= shapes;
    if (shapes == budget) return {};

    progress_.tilesDone += (budget - shapes) * kConnectionsPerBake;
    bool isDone = true;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        isDone = caches_[i].builder.planTiles(sourceAt(i), meshes_[i].get()) <= progress_.tilesDone && isDone;
        caches_[i].builder.connectTiles(progress_.tilesDone);
    }
    if (!isDone) return {};
    Status fault;
    Array<MeshPtr> meshes(context_.allocator);
    isSurveyed_ = false;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        keepFirst(fault, caches_[i].builder.checkDetail(sourceAt(i)));
        meshes.push_back(caches_[i].builder.finish(sourceAt(i), meshes_[i].get()));
    }
    adopt(meshes);
    return fault;
}

const Landmarks* Meshes::landmarksOf(std::size_t index) const {
    const bool areDue = records_[index].wantsLandmarks &&
                        records_[index].landmarkWork >= Landmarks::kCount * meshes_[index]->sites.size();
    return areDue ? caches_[index].landmarks.get() : nullptr;
}

bool Meshes::advanceLandmarks(std::uint32_t work) {
    coverCaches();
    bool isBusy = false;
    for (std::size_t i = 0; i < meshes_.size(); ++i) {
        Cache& cache = caches_[i];
        MeshRecord& record = records_[i];
        if (cache.landmarksFor != meshes_[i]) {
            cache.landmarks.reset();
            cache.landmarksFor.reset();
        }
        if (!record.wantsLandmarks) continue;
        if (!cache.landmarks)
            cache.landmarks = makeOwned<Landmarks>(context_.allocator, *meshes_[i], context_.allocator);
        cache.landmarksFor = meshes_[i];
        const std::uint64_t whole = Landmarks::kCount * meshes_[i]->sites.size();
        if (record.landmarkWork < whole && !std::exchange(isBusy, true)) record.landmarkWork += work;
        if (!cache.landmarks->isReady())
            cache.landmarks->advanceTo(record.landmarkWork < whole
                                           ? record.landmarkWork
                                           : std::numeric_limits<std::uint64_t>::max());
    }
    return isBusy;
}

}  // namespace throng::detail::nav
