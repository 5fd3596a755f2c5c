#include "throng/level.hpp"

#include <cmath>
#include <limits>

#include "core/level/box_tree.hpp"
#include "core/level/level_state.hpp"

namespace throng {
namespace detail {
namespace {

/// Each triangle of each placement has a 32-bit key.
constexpr std::size_t kMaxLevelTriangles = std::numeric_limits<std::int32_t>::max();

simd::PlacedPiece toKernelForm(const PlacedEntry& entry, std::int32_t firstKey) {
    simd::PlacedPiece placed = {};
    placed.nodes = entry.piece->nodes.data();
    placed.triangles = entry.piece->triangles.data();
    placed.unitsPerCm = entry.piece->grid.unitsPerCm;
    placed.layers = entry.def.layers;
    placed.firstKey = firstKey;
    const Vec3d origin = entry.toWorld(entry.piece->grid.origin);
    for (int row = 0; row < 3; ++row) {
        placed.origin[row] = origin[row];
        for (int column = 0; column < 3; ++column) {
            placed.rotation[row][column] = entry.rotation.rows[row][column];
            if (placed.rotation[row][column] != (row == column ? 1 : 0)) placed.rotated = true;
        }
    }
    return placed;
}

}  // namespace

LevelState::LevelState(const Context& context)
    : context_(context),
      handles_(context.allocator),
      entries_(context.allocator),
      placed_(context.allocator),
      nodes_(context.allocator) {}

Result<Placement> LevelState::add(std::shared_ptr<const BakedPiece> piece, const PlacementDef& def) {
    if (!piece) return invalid("the piece has been moved from");
    THRONG_TRY(checkPosition(def.transform.translation, "the translation"));
    const Result<Rotation> rotation = toRotation(def.transform.rotation);
    THRONG_TRY(rotation.status());
    if (bakedTriangles_ + piece->triangles.size() > kMaxLevelTriangles) {
        return fail(ErrorCode::LimitExceeded, "the level would have more than ", kMaxLevelTriangles,
                    " triangles");
    }
    PlacedEntry entry = {std::move(piece), def, *rotation, kEmptyBounds};
    for (int corner = 0; corner < 8; ++corner) {
        const Vec3d point = entry.toWorld(cornerOf(entry.piece->bounds, corner));
        THRONG_TRY(checkPosition(point, "a corner of the placed piece"));
        include(entry.bounds, point);
    }
    handles_.reserve(1);
    reserveFor(entries_, handles_.indexLimit(1));

    const Placement handle = handles_.issue();
    include(bounds_, entry.bounds.min);
    include(bounds_, entry.bounds.max);
    sourceTriangles_ += entry.piece->sourceTriangles;
    bakedTriangles_ += entry.piece->triangles.size();
    entries_.resize(handles_.indexLimit());
    entries_[handle.index] = std::move(entry);
    ++revision_;
    return handle;
}

Status LevelState::remove(Placement placement) {
    if (!handles_.isLive(placement)) return staleHandle(placement, "the placement");
    handles_.retire(placement);
    const std::shared_ptr<const BakedPiece> piece = std::move(entries_[placement.index].piece);
    sourceTriangles_ -= piece->sourceTriangles;
    bakedTriangles_ -= piece->triangles.size();
    bounds_ = kEmptyBounds;
    for (const PlacedEntry& entry : entries_) {
        if (!entry.piece) continue;
        include(bounds_, entry.bounds.min);
        include(bounds_, entry.bounds.max);
    }
    ++revision_;
    return {};
}

simd::LevelView LevelState::view() const {
    const std::scoped_lock lock(viewMutex_);
    if (viewRevision_ != revision_) rebuildView();
    return {nodes_.data(), placed_.data(), static_cast<std::int32_t>(placed_.size())};
}

void LevelState::rebuildView() const {
    Array<TreeItem> items(context_.allocator);
    items.reserve(handles_.liveCount());
    placed_.clear();
    std::int32_t nextKey = 0;
    for (const PlacedEntry& entry : entries_) {
        if (!entry.piece) continue;
        TreeItem& item = items.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            item.min[axis] = static_cast<std::int32_t>(std::floor(entry.bounds.min[axis])) - 1;
            item.max[axis] = static_cast<std::int32_t>(std::ceil(entry.bounds.max[axis])) + 1;
        }
        item.entry = static_cast<std::int32_t>(placed_.size());
        placed_.push_back(toKernelForm(entry, nextKey));
        placed_.back().placement = static_cast<std::uint32_t>(&entry - entries_.data());
        nextKey += static_cast<std::int32_t>(entry.piece->triangles.size());
    }
    buildBoxTree(items, nodes_);
    viewRevision_ = revision_;
}

}  // namespace detail

Result<Level> Level::create(const Runtime& runtime) {
    return detail::guarded([&]() -> Result<Level> {
        const Result<detail::Context> context = detail::Context::resolve(runtime);
        THRONG_TRY(context.status());
        return Level(detail::makeOwned<detail::LevelState>(context->allocator, *context));
    });
}

Result<Placement> Level::add(const Piece& piece, const PlacementDef& def) {
    return detail::guarded([&] { return state_->add(piece.baked_, def); });
}

Status Level::remove(Placement placement) {
    return detail::guarded([&] { return state_->remove(placement); });
}

bool Level::empty() const { return state_->empty(); }
Boundsd Level::bounds() const { return state_->bounds(); }
std::size_t Level::triangleCount() const { return state_->sourceTriangles(); }

}  // namespace throng
