// Where a level's pieces are, and how that has changed since the last step.
#include "core/codec/archive.hpp"
#include "core/level/level_state.hpp"
#include "core/level/piece_access.hpp"

namespace throng::detail {

struct StoredPlacement {
    std::uint64_t piece = 0;  ///< its fingerprint
    PlacementDef def;
    Boundsd bounds;
    std::uint32_t firstKey = 0;
};
THRONG_SHAPE(StoredPlacement, piece, def, bounds, firstKey);

/// Where a piece that has been moved since the last step started out.
struct StoredMove {
    std::uint32_t index = 0;
    Vec3d translation, rowX, rowY, rowZ;
    Boundsd bounds;
    std::uint32_t movesBefore = 0;
};
THRONG_SHAPE(StoredMove, index, translation, rowX, rowY, rowZ, bounds, movesBefore);

namespace {

void checkPlace(const Boundsd& box) {
    // A box that has been shifted may lie beyond kMaxCoordinate, but must fit the trees' integers.
    constexpr double kFarthestBox = 2.1e9;
    demand(isNear(box, kFarthestBox) && box.size().x >= 0 && box.size().y >= 0 && box.size().z >= 0,
           "a piece's bounds are out of range");
}

using Pieces = Array<std::shared_ptr<const BakedPiece>>;
std::uint64_t fingerprintOf(const std::shared_ptr<const BakedPiece>& piece) { return piece->fingerprint; }

/// Returns the level's pieces and the streamed ones, sorted by fingerprint.
Pieces checkedPieces(Rows<StoredPlacement> saved, const LevelState& level, std::span<const Piece> streamed) {
    const auto refuse = [](std::string_view fault, const Boundsd& place) {
        throw Unreadable{fail(ErrorCode::OtherLevel, "was made for another level: ", fault, place.center())};
    };
    Pieces known(level.context().allocator);
    for (const Piece& piece : streamed) known.push_back(PieceAccess::bakedOf(piece));
    std::erase(known, nullptr);
    Array<std::uint64_t> allowed(level.context().allocator);
    for (const auto& piece : known) allowed.push_back(piece->fingerprint);
    for (const PlacedEntry& entry : level.entries()) {
        if (entry.piece) known.push_back(entry.piece);
    }
    std::ranges::sort(known, {}, fingerprintOf);
    for (const StoredPlacement& placement : saved) {
        if (!std::ranges::binary_search(known, placement.piece, {}, fingerprintOf))
            refuse("this one lacks the piece that it has at ", placement.bounds);
        allowed.push_back(placement.piece);
    }
    std::ranges::sort(allowed);
    for (const PlacedEntry& entry : level.entries()) {
        if (entry.piece && !std::ranges::binary_search(allowed, entry.piece->fingerprint))
            refuse("it lacks the piece that this one has at ", entry.bounds);
    }
    return known;
}

/// The live ones.
Rows<StoredPlacement> storedPlacements(const LevelState& level, Arena& arena) {
    return arena.map(liveIndices(level.handles(), arena), [&](std::uint32_t index) {
        const PlacedEntry& entry = level.entries()[index];
        return StoredPlacement{entry.piece->fingerprint, entry.def, entry.bounds, level.firstKeyOf(index)};
    });
}

StoredMove storedMove(const LevelChangeList::Move& move) {
    const auto& [x, y, z] = move.rotation.rows;
    return {move.index, move.translation, x, y, z, move.bounds, move.movesBefore};
}

}  // namespace

void checkPieces(const LevelState& saved, const LevelState& level, std::span<const Piece> streamed) {
    Arena arena(level.context().allocator);
    checkedPieces(storedPlacements(saved, arena), level, streamed);
}

void PieceTree::visitState(const Archive<PieceTree>& archive) {
    archive.copied(&PieceTree::nodes_, &PieceTree::books_, &PieceTree::freeNodes_, &PieceTree::leafOf_);
}

void LevelState::load(const StoredPlacement& stored, std::uint32_t index,
                      std::shared_ptr<const BakedPiece> piece) {
    const Result<Rotation> rotation = toRotation(stored.def.transform.rotation);
    demand(rotation.status());
    demand(isWithin(stored.def.transform.translation, kFarthest), "a piece is out of range");
    demand(stored.firstKey + piece->triangles.size() <= std::numeric_limits<std::int32_t>::max(),
           "its level has too many triangles");
    checkPlace(stored.bounds);
    sourceTriangles_ += piece->sourceTriangles;
    bakedTriangles_ += piece->triangles.size();
    nextKey_ = std::max(nextKey_, stored.firstKey + piece->triangles.size());
    simd::PlacedPiece& placed = placed_[index];
    placed.nodes = piece->nodes.data();
    placed.steepNodes = piece->steepTree();
    placed.triangles = piece->triangles.data();
    placed.unitsPerCm = piece->grid.unitsPerCm;
    placed.layers = stored.def.layers;
    placed.firstKey = static_cast<std::int32_t>(stored.firstKey);
    entries_[index] = {std::move(piece), stored.def, *rotation, stored.bounds};
    publishPose(index);
    tree_.reserve(entries_.size());
    tree_.insert(static_cast<std::int32_t>(index), stored.bounds);
}

void LevelState::visitState(const Archive<LevelState>& archive) {
    const LevelState& level = archive.source();
    const Archive<LevelChangeList> changes = archive.part(&LevelState::changes_);
    archive.handles("handles", &LevelState::handles_, kMaxPlacements);
    archive.copied(&LevelState::entries_, &LevelState::placed_, &LevelState::sourceTriangles_,
                   &LevelState::bakedTriangles_, &LevelState::nextKey_, &LevelState::keepsPlaces_);
    archive.visit(&LevelState::tree_);
    changes.copied(&LevelChangeList::moves);
    // By index: how often it has been removed or teleported.
    const Rows<std::uint32_t> serials = archive.stored("serials", [&] {
        return archive.arena().map(level.placed_, [](const simd::PlacedPiece& placed) {
            return static_cast<std::uint32_t>(placed.tag >> simd::kTagIndexBits);
        });
    });
    const auto placements =
        archive.stored("placements", [&] { return storedPlacements(level, archive.arena()); });
    const auto nextKey =
        archive.stored("nextKey", [&] { return static_cast<std::uint32_t>(level.nextKey_); });
    changes.unhashed("moveCount", &LevelChangeList::moveCount);
    const auto moves =
        archive.stored("moves", [&] { return archive.arena().map(level.changes_.moves, storedMove); });
    changes.unhashed("changedPlaces", &LevelChangeList::places);
    changes.unhashed("isAllChanged", &LevelChangeList::everything);
    if (!archive.isLoading()) return;

    LevelState& made = archive.target();
    const Pieces pieces = checkedPieces(placements, level, archive.pass().streamed);
    const std::size_t count = made.handles_.indexLimit();
    demand(serials.size() == count && placements.size() == made.handles_.liveCount(),
           "its placements do not match their handles");
    made.entries_.resize(count);
    made.placed_.resize(count, {.mover = simd::kStill});
    made.nextKey_ = nextKey;
    const StoredPlacement* placement = placements.data();
    for (std::uint32_t index = 0; index < count; ++index) {
        demand(serials[index] < 1U << (31 - simd::kTagIndexBits), "a placement's serial is out of range");
        made.placed_[index].tag =
            static_cast<simd::PlacementTag>(serials[index] << simd::kTagIndexBits | (index + 1));
        if (!made.handles_.at(index)) continue;
        made.load(*placement, index, *std::ranges::lower_bound(pieces, placement->piece, {}, fingerprintOf));
        ++placement;
    }
    for (const StoredMove& move : moves) {
        demand(isInUse(made.handles_, move.index) && made.placed_[move.index].mover == simd::kStill,
               "it moves a piece that is not there");
        demand(isWithin(move.translation, kFarthest) && isWithin(move.rowX, 2) && isWithin(move.rowY, 2) &&
                   isWithin(move.rowZ, 2),
               "a piece's move is out of range");
        checkPlace(move.bounds);
        made.placed_[move.index].mover = static_cast<std::int32_t>(made.changes_.moves.size());
        made.changes_.moves.push_back({move.index, move.translation,
                                       Rotation{{move.rowX, move.rowY, move.rowZ}}, move.bounds,
                                       move.movesBefore});
    }
    std::ranges::for_each(made.changes_.places, checkPlace);
}

}  // namespace throng::detail
