#include "throng/level.hpp"

#include <limits>

#include "core/level/level_state.hpp"
#include "core/level/piece_access.hpp"

namespace throng {
namespace detail {
namespace {

/// Each triangle of each placement has a 32-bit key.
constexpr std::size_t kMaxLevelTriangles = std::numeric_limits<std::int32_t>::max();

static_assert(kMaxPlacements < simd::kTagIndexMask);

Result<PlacedEntry> place(std::shared_ptr<const BakedPiece> piece, const PlacementDef& def) {
    THRONG_TRY(checkPosition(def.transform.translation, "the translation"));
    const Result<Rotation> rotation = toRotation(def.transform.rotation);
    THRONG_TRY(rotation.status());
    PlacedEntry entry = {std::move(piece), def, *rotation, kEmptyBounds};
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3d point = entry.toWorld(cornerOf(entry.piece->bounds, corner));
        THRONG_TRY(checkPosition(point, "a corner of the placed piece"));
        include(entry.bounds, point);
    }
    return entry;
}

}  // namespace

LevelState::LevelState(const Context& context)
    : context_(context),
      handles_(context.allocator),
      entries_(context.allocator),
      placed_(context.allocator),
      tree_(context.allocator),
      changes_(context.allocator) {}

void LevelState::reserveForChange() {
    tree_.reserve(handles_.indexLimit(1));
    reserveFor(changes_.places, changes_.places.size() + 2);
    reserveFor(changes_.moves, changes_.moves.size() + 1);
}

void LevelState::notePlace(const Boundsd& box) {
    if (!changes_.everything || keepsPlaces_) changes_.places.push_back(box);
}

/// As characters know it, a piece that has been moved since the last step is still where it started.
void LevelState::noteVanishing(std::uint32_t index) {
    const std::int32_t mover = placed_[index].mover;
    if (mover == simd::kStill) {
        notePlace(entries_[index].bounds);
        return;
    }
    notePlace(changes_.moves[mover].bounds);
    changes_.moves[mover] = changes_.moves.back();
    placed_[changes_.moves.back().index].mover = mover;
    changes_.moves.pop_back();
    placed_[index].mover = simd::kStill;
}

void LevelState::clearChanges() {
    for (const LevelChangeList::Move& move : changes_.moves) placed_[move.index].mover = simd::kStill;
    changes_.moves.clear();
    changes_.places.clear();
    changes_.everything = false;
}

void LevelState::publishPose(std::uint32_t index) {
    const PlacedEntry& entry = entries_[index];
    simd::PlacedPiece& placed = placed_[index];
    const Vec3d origin = entry.toWorld(entry.piece->grid.origin);
    placed.rotated = false;
    for (int row = 0; row < 3; ++row) {
        placed.origin[row] = origin[row];
        for (int column = 0; column < 3; ++column) {
            placed.rotation[row][column] = entry.rotation.rows[row][column];
            if (placed.rotation[row][column] != (row == column ? 1 : 0)) placed.rotated = true;
        }
    }
}

/// Those who stood on it no longer do.
void LevelState::retag(std::uint32_t index) {
    const std::uint32_t serial = (static_cast<std::uint32_t>(placed_[index].tag >> simd::kTagIndexBits) + 1) %
                                 (1U << (31 - simd::kTagIndexBits));
    placed_[index].tag = static_cast<simd::PlacementTag>(serial << simd::kTagIndexBits | (index + 1));
}

/// Closes the gaps that removed pieces have left.
void LevelState::renumberKeys() {
    nextKey_ = 0;
    for (std::size_t index = 0; index < entries_.size(); ++index) {
        if (!entries_[index].piece) continue;
        placed_[index].firstKey = static_cast<std::int32_t>(nextKey_);
        nextKey_ += entries_[index].piece->triangles.size();
    }
    changes_.everything = true;
}

Result<Placement> LevelState::add(std::shared_ptr<const BakedPiece> piece, const PlacementDef& def) {
    if (!piece) return invalid("the piece has been moved from");
    Result<PlacedEntry> entry = place(std::move(piece), def);
    THRONG_TRY(entry.status());
    const BakedPiece& baked = *entry->piece;
    if (bakedTriangles_ + baked.triangles.size() > kMaxLevelTriangles) {
        return fail(ErrorCode::LimitExceeded, "the level would have more than ", kMaxLevelTriangles,
                    " triangles");
    }
    if (handles_.liveCount() == kMaxPlacements)
        return fail(ErrorCode::LimitExceeded, "a level holds at most ", kMaxPlacements, " placements");
    handles_.reserve(1);
    reserveFor(entries_, handles_.indexLimit(1));
    reserveFor(placed_, handles_.indexLimit(1));
    reserveForChange();

    if (nextKey_ + baked.triangles.size() > kMaxLevelTriangles) renumberKeys();
    const Placement handle = handles_.issue();
    entries_.resize(handles_.indexLimit());
    placed_.resize(handles_.indexLimit(), {});
    placed_[handle.index] = {.nodes = baked.nodes.data(),
                             .steepNodes = baked.steepTree(),
                             .triangles = baked.triangles.data(),
                             .unitsPerCm = baked.grid.unitsPerCm,
                             .layers = def.layers,
                             .tag = placed_[handle.index].tag,
                             .firstKey = static_cast<std::int32_t>(nextKey_),
                             .mover = simd::kStill};
    retag(handle.index);
    nextKey_ += baked.triangles.size();
    sourceTriangles_ += baked.sourceTriangles;
    bakedTriangles_ += baked.triangles.size();
    tree_.insert(static_cast<std::int32_t>(handle.index), entry->bounds);
    notePlace(entry->bounds);
    entries_[handle.index] = *std::move(entry);
    publishPose(handle.index);
    return handle;
}

Status LevelState::remove(Placement placement) {
    if (!handles_.isLive(placement)) return staleHandle(placement, "the placement");
    reserveForChange();
    noteVanishing(placement.index);
    handles_.retire(placement);
    tree_.remove(static_cast<std::int32_t>(placement.index));
    retag(placement.index);
    const std::shared_ptr<const BakedPiece> piece = std::move(entries_[placement.index].piece);
    sourceTriangles_ -= piece->sourceTriangles;
    bakedTriangles_ -= piece->triangles.size();
    return {};
}

Status LevelState::move(Placement placement, const Transform& transform, bool carries) {
    if (!handles_.isLive(placement)) return staleHandle(placement, "the placement");
    const std::uint32_t index = placement.index;
    PlacedEntry& entry = entries_[index];
    Result<PlacedEntry> moved = place(entry.piece, {transform, entry.def.surface, entry.def.layers});
    THRONG_TRY(moved.status());
    const bool isStill = placed_[index].mover == simd::kStill;
    // Hosts often pose every piece every frame, which must not keep those near them off the fast path.
    if (isStill && moved->rotation == entry.rotation &&
        transform.translation == entry.def.transform.translation)
        return {};
    reserveForChange();

    if (!carries) {
        noteVanishing(index);
        notePlace(moved->bounds);
        retag(index);
    } else if (isStill) {
        placed_[index].mover = static_cast<std::int32_t>(changes_.moves.size());
        changes_.moves.push_back(
            {index, entry.def.transform.translation, entry.rotation, entry.bounds, changes_.moveCount++});
    }
    entry = *std::move(moved);
    publishPose(index);
    tree_.remove(static_cast<std::int32_t>(index));
    tree_.insert(static_cast<std::int32_t>(index), entry.bounds);
    return {};
}

void LevelState::shift(Vec3d offset) {
    for (std::uint32_t index = 0; index < entries_.size(); ++index) {
        PlacedEntry& entry = entries_[index];
        if (!entry.piece) continue;
        entry.def.transform.translation = entry.def.transform.translation + offset;
        entry.bounds = shifted(entry.bounds, offset);
        publishPose(index);
        tree_.resize(static_cast<std::int32_t>(index), entry.bounds);
    }
    for (LevelChangeList::Move& move : changes_.moves) {
        move.translation = move.translation + offset;
        move.bounds = shifted(move.bounds, offset);
    }
    changes_.everything = true;
}

simd::LevelView LevelState::view() const {
    return {.nodes = empty() ? nullptr : tree_.nodes(),
            .pieces = placed_.data(),
            .onlyPiece = handles_.liveCount() == 1 ? tree_.anyEntry() : simd::kAllPieces};
}

bool LevelState::covers(Vec3d point, std::uint32_t layers) const {
    return tree_.anyCovers(point.x, point.y,
                           [&](std::int32_t index) { return (placed_[index].layers & layers) != 0; });
}

Placement LevelState::placementOf(simd::PlacementTag tag) const {
    const auto index = static_cast<std::uint32_t>((tag & simd::kTagIndexMask) - 1);
    return index < placed_.size() && placed_[index].tag == tag ? handles_.at(index) : Placement{};
}

bool LevelState::isMoving(simd::PlacementTag tag) const {
    const Placement placement = changes_.moves.empty() ? Placement{} : placementOf(tag);
    return placement && placed_[placement.index].mover != simd::kStill;
}

}  // namespace detail

Result<Level> Level::create(const Runtime& runtime) {
    return guarded([&]() -> Result<Level> {
        const Result<detail::Context> context = detail::Context::resolve(runtime);
        THRONG_TRY(context.status());
        return Level(makeOwned<detail::LevelState>(context->allocator, *context));
    });
}

Result<Placement> Level::add(const Piece& piece, const PlacementDef& def) {
    THRONG_LOCK(state_->lock);
    if (state_->recorder != nullptr && piece.baked_) {
        detail::PieceAccess::record(*piece.baked_, *state_->recorder);
        state_->recorder->note("Level::add", piece.baked_->fingerprint, def);
    }
    return guarded([&] { return state_->add(piece.baked_, def); });
}

Status Level::remove(Placement placement) {
    THRONG_LOCK(state_->lock);
    const detail::Recorded recorded(state_->recorder, "Level::remove", placement);
    return guarded([&] { return state_->remove(placement); });
}

Status Level::move(Placement placement, const Transform& transform) {
    THRONG_LOCK(state_->lock);
    const detail::Recorded recorded(state_->recorder, "Level::move", placement, transform);
    return guarded([&] { return state_->move(placement, transform, true); });
}

Status Level::teleport(Placement placement, const Transform& transform) {
    THRONG_LOCK(state_->lock);
    const detail::Recorded recorded(state_->recorder, "Level::teleport", placement, transform);
    return guarded([&] { return state_->move(placement, transform, false); });
}

bool Level::contains(Placement placement) const { return state_->handles().isLive(placement); }

Result<PlacementDef> Level::placementOf(Placement placement) const {
    return guarded([&]() -> Result<PlacementDef> {
        if (!contains(placement)) return detail::staleHandle(placement, "the placement");
        return state_->entries()[placement.index].def;
    });
}

bool Level::empty() const { return state_->empty(); }
Boundsd Level::bounds() const { return state_->bounds(); }
std::size_t Level::triangleCount() const { return state_->sourceTriangles(); }

}  // namespace throng
