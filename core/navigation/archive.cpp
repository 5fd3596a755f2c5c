// Navigation's state. The meshes and fields are made again from it.
#include "core/codec/archive.hpp"

#include "core/navigation/guide.hpp"
#include "throng/schema/navigation.hpp"

namespace throng::detail {

THRONG_SHAPE(nav::Walker, radius, height, stepHeight, walkableZ, maxDropHeight, layers);
THRONG_SHAPE(nav::MeshRecord, walker, wantsLandmarks, landmarkWork);
THRONG_SHAPE(nav::RebakeProgress, shapesOwed, tilesDone, steps, isRefused);
THRONG_SHAPE(nav::MovingPiece, placement, stillFor);
THRONG_SHAPE(nav::Rect, minX, minY, maxX, maxY);
THRONG_SHAPE(nav::Point, x, y);
THRONG_SHAPE(nav::TileKey, x, y, level);
THRONG_SHAPE(nav::Trapezoid, y0, y1, left, right, leftSlope, rightSlope, firstHeight, columns, rows,
             firstCost, cost, seemsInside, island, minZ, maxZ);
THRONG_SHAPE(nav::Joint, lower, upper, from, to);
THRONG_SHAPE(nav::PolygonPoint, at, polygon);
THRONG_SHAPE(nav::Drop, from, to);
THRONG_SHAPE(nav::Target, point, character, isGone);
THRONG_SHAPE(nav::Goal, mesh, first, count, followers, field, isQueued);
THRONG_SHAPE(nav::FieldRecord, goal, version, work, awaitedSteps, idleSeconds, isWhole, hasStandIns);
THRONG_SHAPE(nav::Navigator, goal, planVersion, spread, arrivalRadius, state, lacksWay, lostAt);
THRONG_SHAPE(nav::PausedOrder, goal, spread, arrivalRadius, stuckSeconds);
THRONG_SHAPE(nav::RoutePoint, offset, roomX, roomY, remaining, link);
THRONG_SHAPE(nav::Route, end, sighted, points, next, count, target, version, meshVersion, madeAt, arrives);
THRONG_SHAPE(nav::Bend, corner, points, remaining, offset, next, count);
THRONG_SHAPE(nav::Crossing, from, to, kind, link, elapsed, duration, navWalks);
THRONG_SHAPE(nav::Turns, lastVersion, meshVersion, nextField, nextSearcher, workOfSearch, clock,
             sinceCongestion, hasteLeft, hasBodies);

/// Of a tile that is behind the level.
struct StoredTileShape {
    std::uint32_t mesh = 0;
    nav::TileKey key;
    double baseZ = 0;
    Rows<nav::Trapezoid> polygons;
    Rows<nav::Joint> joints;
    Rows<float> heights;
    Rows<nav::Cost> costs;
    Rows<nav::PolygonPoint> costCorners;
    Rows<nav::Drop> drops;
};
THRONG_SHAPE(StoredTileShape, mesh, key, baseZ, polygons, joints, heights, costs, costCorners, drops);

namespace nav {
namespace {

ShapePtr loadShape(const StoredTileShape& stored, const Settings& settings, Allocator& allocator) {
    const auto shape = std::allocate_shared<TileShape>(HostAllocator<TileShape>(allocator), allocator);
    const auto fill = [](auto& array, const auto& rows) { array.assign(rows.begin(), rows.end()); };
    shape->key = stored.key;
    shape->baseZ = stored.baseZ;
    fill(shape->polygons, stored.polygons);
    fill(shape->joints, stored.joints);
    fill(shape->heights, stored.heights);
    fill(shape->costs, stored.costs);
    fill(shape->costCorners, stored.costCorners);
    fill(shape->drops, stored.drops);
    demand(shape->isSound(settings), "a navigation tile is damaged");
    shape->index(settings, allocator);
    return shape;
}

bool isBetween(float value, float low, float high) { return value >= low && value <= high; }

void checkWalker(const Walker& walker, const MeshOptions& options) {
    demand(validate(CharacterDef{.radius = walker.radius,
                                 .halfHeight = walker.height / 2,
                                 .stepHeight = walker.stepHeight,
                                 .walkableFloorZ = walker.walkableZ,
                                 .maxDropHeight = walker.maxDropHeight}));
    demand(Settings::check(walker, options));
}

void checkRoute(const Route& route, const Goal& goal, const Meshes& meshes) {
    const auto isSound = [&](const RoutePoint& point) {
        const bool isOfLink = point.link >= kDropLink && point.link < std::ssize(meshes.options().links);
        const bool isCrossable =
            isOfLink && (point.link == kNoLink || !meshes[goal.mesh]->plan.links.empty());
        return isWithin(point.offset, kFarthest) &&
               isWithin(Vec3{point.roomX, point.roomY, point.remaining}, kFarthest) &&
               (isCrossable || route.meshVersion != meshes.version());
    };
    demand(route.count <= Route::kMostPoints && route.next < std::max(route.count, 1U) &&
               route.target < goal.count && isWithin(route.end, kFarthest) &&
               isWithin(route.sighted, kFarthest) && std::ranges::all_of(route.points, isSound),
           "a navigator's route is damaged");
}

void checkBend(const Bend& bend) {
    demand(bend.count <= Bend::kMostPoints && bend.next <= bend.count && isWithin(bend.corner, kFarthest) &&
               isWithin(Vec3{bend.remaining, bend.offset, 0}, kFarthest) &&
               std::ranges::all_of(bend.points, [](Vec3 point) { return isWithin(point, kFarthest); }),
           "a navigator's bend is damaged");
}

}  // namespace

void Meshes::visitState(const Archive<Meshes>& archive, const Archive<LevelState>& level) {
    const Archive<MeshOptions> options = archive.part(&Meshes::options_);
    const MeshOptions usual(archive.source().context_.allocator);
    options.unhashed("cellSize", &MeshOptions::cellSize, usual.cellSize);
    options.unhashed("maxTiles", &MeshOptions::maxTiles, usual.maxTiles);
    options.unhashed("usesHostMesh", &MeshOptions::usesHostMesh);
    options.field("surfaceCosts", &MeshOptions::surfaces);
    options.field("costVolumes", &MeshOptions::volumes);
    options.field("links", &MeshOptions::links);
    archive.unhashed("origin", &Meshes::origin_);
    archive.field("meshVersion", &Meshes::version_);
    archive.field("meshes", &Meshes::records_);
    archive.field("movingPieces", &Meshes::moving_);
    archive.field("stale", &Meshes::stale_);
    archive.field("spoiled", &Meshes::spoiled_);
    archive.field("hasShifted", &Meshes::hasShifted_);
    archive.field("rebake", &Meshes::progress_);
    archive.copied(&Meshes::meshes_);
    if (archive.isCopying()) archive.target().isSurveyed_ = false;
    if (!archive.isSaving() && !archive.isLoading()) return;

    const Meshes& own = archive.source();
    Allocator& allocator = archive.arena().allocator();
    Array<StoredTileShape> behind(allocator);
    const Array<Rect> ownStale = own.staleNow(level.source());
    for (std::uint32_t i = 0; archive.isSaving() && i < own.size(); ++i) {
        for (const auto& [shape, rect] : own[i]->layout().entries) {
            if (!affects(ownStale, shape->key, own[i]->settings())) continue;
            behind.push_back({i, shape->key, shape->baseZ, shape->polygons, shape->joints, shape->heights,
                              shape->costs, shape->costCorners, shape->drops});
        }
    }
    const auto shapes = archive.stored("staleTiles", [&] { return std::span(behind); });
    if (!archive.isLoading()) return;

    Meshes& made = archive.target();
    demand(made.records_.size() <= kMaxNavMeshes && isWithin(made.origin_, kFarthest),
           "its navigation meshes are out of range");
    Result<MeshOptions> checked = MeshOptions::from(made.options_.def(), made.context_.allocator);
    demand(checked.status());
    made.options_ = *std::move(checked);
    demand(std::ranges::is_sorted(made.moving_, {}, MovingPiece::indexOf),
           "its moving pieces are out of order");
    if (!made.records_.empty()) level.target().keepChangedPlaces();
    const Array<Rect> stale = made.staleNow(level.target());
    const Array<MovingPiece> moving = made.movingNow(level.target());
    for (std::uint32_t i = 0; i < made.records_.size(); ++i) {
        checkWalker(made.records_[i].walker, made.options_);
        // The limit may have been lowered since.
        MeshOptions unlimited = made.options_;
        unlimited.maxTiles = std::max(unlimited.maxTiles, usual.maxTiles);
        const BakeSource source = made.sourceOf(level.target(), made.records_[i].walker, unlimited, moving);
        Array<ShapePtr> kept(allocator);
        for (const StoredTileShape& shape : shapes) {
            if (shape.mesh == i) kept.push_back(loadShape(shape, source.settings, made.context_.allocator));
        }
        Builder builder(made.context_);
        demand(builder.surveyBehind(source, stale, kept));
        made.meshes_.push_back(builder.finish(source, nullptr));
    }
}

void Goals::visitState(const Archive<Goals>& archive, std::size_t meshes) {
    archive.field("goals", &Goals::goals_);
    archive.field("targets", &Goals::targets_);
    archive.field("freeGoals", &Goals::free_);
    archive.field("queuedGoals", &Goals::queue_);
    archive.copied(&Goals::liveTargets_, &Goals::mostTargets_, &Goals::buckets_, &Goals::chains_);
    if (archive.isReserving() && archive.isRestoring()) {
        reserveFor(archive.target().free_, archive.source().goals_.size());
        reserveFor(archive.target().queue_, 2 * archive.source().goals_.size());
    }
    if (!archive.isLoading() ||
        archive.target().goals_.size() + archive.target().free_.size() + archive.target().queue_.size() == 0)
        return;

    Goals& made = archive.target();
    const std::span<std::uint8_t> listed = archive.arena().allocate<std::uint8_t>(made.goals_.size());
    std::ranges::fill(listed, 0);
    for (const std::uint32_t index : made.free_)
        demand(index < listed.size() && (listed[index] += 1) == 1, "a free goal is unknown");
    for (const std::uint32_t index : made.queue_)
        demand(index < listed.size() && (listed[index] += 2) < 4, "a queued goal is unknown");
    std::size_t targets = 0;
    for (std::size_t i = 0; i < listed.size(); ++i) {
        const Goal& goal = made.goals_[i];
        const bool isSound = goal.followers == 0
                                 ? goal.field == -1
                                 : goal.mesh < meshes && goal.count > 0 &&
                                       std::size_t{goal.first} + goal.count <= made.targets_.size();
        demand(isSound && listed[i] == (goal.followers == 0 ? 1 : 0) + (goal.isQueued ? 2 : 0),
               "a goal is damaged");
        targets += goal.followers == 0 ? 0 : goal.count;
    }
    demand(targets <= made.targets_.size(), "goals share their targets");
    for (const Target& target : made.targets_) demand(isWithin(target.point, kFarthest), "a goal is too far");
    made.index(made.goals_.size());
}

void Navigators::visitState(const Archive<Navigators>& archive, const Archive<CrowdState>& crowd) {
    archive.field("settings", &Navigators::def_);
    Meshes::visitState(archive.part(&Navigators::meshes),
                       crowd.part([](auto& own) -> auto& { return own.levelState(); }));
    Goals::visitState(archive.part(&Navigators::goals_),
                      archive.isLoading() ? archive.target().meshes.size() : 0);
    archive.field("turns", &Navigators::turns_);
    archive.field("fields", &Navigators::fieldRecords_);
    archive.field("congestion", &Navigators::congestionLevels_);
    archive.byCharacter(Phase::Navigation, "navigator", &Navigators::navigators_);
    archive.byCharacter(Phase::Navigation, "wants_search", &Navigators::wantsSearch_);
    archive.byCharacter(Phase::Navigation, "route", &Navigators::routes_);
    archive.byCharacter(Phase::Navigation, "bend", &Navigators::bends_);
    archive.byCharacter(Phase::Navigation, "crossing", &Navigators::crossings_);
    archive.byCharacter(Phase::Navigation, "paused_order", &Navigators::paused_);
    archive.copied(&Navigators::count_, &Navigators::withFields_);
    if (archive.isReserving() && archive.isRestoring() && archive.source().isInUse())
        archive.target().coverCharacters(crowd.source().characters.handles().indexLimit(),
                                         crowd.source().characters.size());
    if (archive.isCopying()) {
        for (CostField& field : archive.target().fields_) field.forget();
        archive.target().congestion_.reset();
    }
    if (archive.isLoading()) archive.target().checkLoaded(crowd.target(), archive.arena());
}

void Navigators::checkLoaded(const CrowdState& crowd, Arena& arena) {
    demand(checkFields(def_));
    demand(isBetween(turns_.clock, 0, kClockWrap) && isBetween(turns_.sinceCongestion, 0, kFarthest),
           "navigation's clock is out of range");
    demand(congestionLevels_.empty() || congestionLevels_.size() == Congestion::kCells,
           "its congestion is of another size");
    for (std::size_t slot = 0; slot < fieldRecords_.size(); ++slot) {
        const FieldRecord& record = fieldRecords_[slot];
        const bool isOfGoal = record.goal >= 0 && record.goal < std::ssize(goals_) &&
                              goals_[record.goal].field == static_cast<std::int32_t>(slot);
        demand(record.goal == -1 ? record.awaitedSteps == 0
                                 : isOfGoal && record.version != 0 && record.idleSeconds >= 0,
               "a field's goal is unknown");
    }
    const CharacterStore& store = crowd.characters;
    const std::size_t indexLimit = store.handles().indexLimit();
    const std::span<std::uint32_t> followers = arena.allocate<std::uint32_t>(goals_.size());
    std::ranges::fill(followers, 0);
    if (!navigators_.empty()) wantsSearch_.resize(indexLimit, 0);
    for (const std::uint32_t id : liveIndices(store.handles(), arena)) {
        const ConstLane lane = store.lane(id);
        const std::int32_t guidance = lane.pursuit.guidance[lane.index];
        const Navigator navigator = navigators_.empty() ? Navigator() : navigators_[id];
        if (navigator.goal == -1) {
            demand(guidance == simd::kUnguided && (wantsSearch_.empty() || wantsSearch_[id] == 0),
                   "a navigator has no goal");
            continue;
        }
        demand(navigator.goal >= 0 && navigator.goal < std::ssize(goals_) &&
                   goals_[navigator.goal].followers > 0 && lane.has(simd::kSeeks) &&
                   guidance >= simd::kNearsLink && guidance != simd::kUnguided &&
                   guidance - simd::kTracks < static_cast<std::int64_t>(indexLimit) &&
                   isBetween(navigator.spread, 0, kFarthest) && navigator.arrivalRadius > 0 &&
                   navigator.state <= NavState::OnLink &&
                   (lane.has(simd::kStopsAtGoal) || lane.pursuit.beyond[lane.index] > 0),
               "a navigator's goal is unknown");
        const Goal& goal = goals_[navigator.goal];
        if (!routes_.empty()) checkRoute(routes_[id], goal, meshes);
        if (!bends_.empty()) checkBend(bends_[id]);
        if (navigator.state == NavState::OnLink) {
            demand(!crossings_.empty() && crossings_[id].kind <= LinkKind::Host &&
                       isWithin(crossings_[id].from, kFarthest) && isWithin(crossings_[id].to, kFarthest) &&
                       isBetween(crossings_[id].elapsed, 0, kFarthest) &&
                       isBetween(crossings_[id].duration, 0, kFarthest),
                   "a navigator's link is unknown");
        }
        ++followers[navigator.goal];
        ++count_;
        withFields_ += goal.field >= 0 ? 1 : 0;
    }
    for (const PausedOrder& order : paused_) {
        if (order.goal == -1) continue;
        demand(order.goal >= 0 && order.goal < std::ssize(goals_) && isBetween(order.spread, 0, kFarthest) &&
                   order.arrivalRadius > 0 && order.stuckSeconds > 0,
               "a paused order's goal is unknown");
        ++followers[order.goal];
        ++count_;
        withFields_ += goals_[order.goal].field >= 0 ? 1 : 0;
    }
    if (!paused_.empty()) {
        navigators_.resize(indexLimit, {});
        wantsSearch_.resize(indexLimit, 0);
    }
    for (std::size_t i = 0; i < goals_.size(); ++i) {
        const std::int32_t field = goals_[i].field;
        demand(goals_[i].followers == followers[i] &&
                   (field == -1 || (field >= 0 && field < std::ssize(fieldRecords_) &&
                                    fieldRecords_[field].goal == static_cast<std::int32_t>(i))),
               "a goal's followers are missing");
    }
}

}  // namespace nav
}  // namespace throng::detail
