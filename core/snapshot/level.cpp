// Where a level's pieces are, and how that has changed since the last step.
#include "core/snapshot/parts.hpp"

namespace throng::detail {

template <>
struct Saved<LevelState> {
    /// A box that has been shifted may lie beyond kMaxCoordinate, but must fit the trees' integers.
    static constexpr double kFarthestBox = 2.1e9;
    static constexpr std::uint32_t kSerials = 1U << (31 - simd::kTagIndexBits);

    static void copy(Copier& copy, const LevelState& from, LevelState& to) {
        SavedHandles<Placement>::copy(copy, from.handles_, to.handles_);
        copy.members(from, to, &LevelState::entries_, &LevelState::placed_, &LevelState::sourceTriangles_,
                     &LevelState::bakedTriangles_, &LevelState::nextKey_);
        copy.members(from.tree_, to.tree_, &PieceTree::nodes_, &PieceTree::books_, &PieceTree::freeNodes_,
                     &PieceTree::leafOf_);
        copy.members(from.journal_, to.journal_, &LevelJournal::moves, &LevelJournal::moveCount,
                     &LevelJournal::places, &LevelJournal::everything);
    }

    static LevelImage describe(const LevelState& level, Arena& arena) {
        const LevelJournal& journal = level.journal_;
        const auto serialOf = [](const simd::PlacedPiece& placed) {
            return static_cast<std::uint32_t>(placed.tag >> simd::kTagIndexBits);
        };
        const auto placementOf = [&](std::uint32_t index) {
            const PlacedEntry& entry = level.entries_[index];
            return PlacementImage{entry.piece->fingerprint, entry.def, entry.bounds,
                                  static_cast<std::uint32_t>(level.placed_[index].firstKey)};
        };
        const auto moveOf = [](const LevelJournal::Move& move) {
            const auto& [x, y, z] = move.rotation.rows;
            return MoveImage{move.index, move.translation, x, y, z, move.bounds, move.movesBefore};
        };
        return {SavedHandles<Placement>::describe(level.handles_),
                arena.map(level.placed_, serialOf),
                arena.map(liveIndices(level.handles_, arena), placementOf),
                static_cast<std::uint32_t>(level.nextKey_),
                journal.moveCount,
                arena.map(journal.moves, moveOf),
                journal.places,
                journal.everything};
    }

    static void checkPlace(const Boundsd& box) {
        demand(isNear(box, kFarthestBox) && box.size().x >= 0 && box.size().y >= 0 && box.size().z >= 0,
               "a piece's bounds are out of range");
    }

    static void place(const PlacementImage& image, std::uint32_t index,
                      std::shared_ptr<const BakedPiece> piece, LevelState& made) {
        const Result<Rotation> rotation = toRotation(image.def.transform.rotation);
        demand(rotation.status());
        demand(isWithin(image.def.transform.translation, kFarthest), "a piece is out of range");
        demand(image.firstKey + piece->triangles.size() <= std::numeric_limits<std::int32_t>::max(),
               "its level has too many triangles");
        checkPlace(image.bounds);
        made.sourceTriangles_ += piece->sourceTriangles;
        made.bakedTriangles_ += piece->triangles.size();
        made.nextKey_ = std::max(made.nextKey_, image.firstKey + piece->triangles.size());
        simd::PlacedPiece& placed = made.placed_[index];
        placed.nodes = piece->nodes.data();
        placed.triangles = piece->triangles.data();
        placed.unitsPerCm = piece->grid.unitsPerCm;
        placed.layers = image.def.layers;
        placed.firstKey = static_cast<std::int32_t>(image.firstKey);
        made.entries_[index] = {std::move(piece), image.def, *rotation, image.bounds};
        made.publishPose(index);
        made.tree_.reserve(made.entries_.size());
        made.tree_.insert(static_cast<std::int32_t>(index), image.bounds);
    }

    static void buildJournal(const LevelImage& image, LevelState& made) {
        LevelJournal& journal = made.journal_;
        for (const MoveImage& move : image.moves) {
            demand(isInUse(made.handles_, move.index) && made.placed_[move.index].mover == simd::kStill,
                   "it moves a piece that is not there");
            demand(isWithin(move.translation, kFarthest) && isWithin(move.rowX, 2) &&
                       isWithin(move.rowY, 2) && isWithin(move.rowZ, 2),
                   "a piece's move is out of range");
            checkPlace(move.bounds);
            made.placed_[move.index].mover = static_cast<std::int32_t>(journal.moves.size());
            journal.moves.push_back({move.index, move.translation,
                                     Rotation{{move.rowX, move.rowY, move.rowZ}}, move.bounds,
                                     move.movesBefore});
        }
        std::ranges::for_each(image.changedPlaces, checkPlace);
        journal.places.assign(image.changedPlaces.begin(), image.changedPlaces.end());
        journal.moveCount = image.moveCount;
        journal.everything = image.isAllChanged;
    }

    using Pieces = Array<std::shared_ptr<const BakedPiece>>;
    static std::uint64_t keyOf(const std::shared_ptr<const BakedPiece>& piece) { return piece->fingerprint; }

    /// Sorted by fingerprint.
    static Pieces piecesOf(std::span<const PlacedEntry> placed, std::span<const Piece> streamed,
                           Allocator& allocator) {
        Pieces pieces(allocator);
        for (const PlacedEntry& entry : placed) pieces.push_back(entry.piece);
        for (const Piece& piece : streamed) pieces.push_back(PieceAccess::bakedOf(piece));
        std::erase(pieces, nullptr);
        std::ranges::sort(pieces, {}, keyOf);
        return pieces;
    }

    static void build(const LevelImage& image, const Pieces& pieces, LevelState& made) {
        SavedHandles<Placement>::build(image.handles, kMaxPlacements, made.handles_);
        const std::size_t count = made.handles_.indexLimit();
        demand(image.serials.size() == count && image.placements.size() == made.handles_.liveCount(),
               "its placements do not match their handles");
        made.entries_.resize(count);
        made.placed_.resize(count, {.mover = simd::kStill});
        made.nextKey_ = image.nextKey;
        const PlacementImage* placement = image.placements.data();
        for (std::uint32_t index = 0; index < count; ++index) {
            demand(image.serials[index] < kSerials, "a placement's serial is out of range");
            made.placed_[index].tag =
                static_cast<simd::PlacementTag>(image.serials[index] << simd::kTagIndexBits | (index + 1));
            if (!made.handles_.at(index)) continue;
            place(*placement, index, *std::ranges::lower_bound(pieces, placement->piece, {}, keyOf), made);
            ++placement;
        }
        buildJournal(image, made);
    }
};

using SavedLevel = Saved<LevelState>;

void copyLevel(Copier& copy, const LevelState& from, LevelState& to) { SavedLevel::copy(copy, from, to); }

LevelImage describeLevel(const LevelState& level, Arena& arena) { return SavedLevel::describe(level, arena); }

void buildLevel(const LevelImage& image, const LevelState& level, std::span<const Piece> streamed,
                LevelState& made) {
    SavedLevel::build(image, SavedLevel::piecesOf(level.entries(), streamed, made.context().allocator), made);
}

Status checkPieces(Rows<PlacementImage> saved, const LevelState& level, std::span<const Piece> streamed) {
    Allocator& allocator = level.context().allocator;
    const SavedLevel::Pieces known = SavedLevel::piecesOf(level.entries(), streamed, allocator);
    Array<std::uint64_t> allowed(allocator);
    for (const PlacementImage& placement : saved) {
        if (!std::ranges::binary_search(known, placement.piece, {}, SavedLevel::keyOf))
            return fail(ErrorCode::OtherLevel,
                        "the snapshot was made for another level: this one lacks the piece that it has at ",
                        placement.bounds.center());
        allowed.push_back(placement.piece);
    }
    for (const auto& piece : SavedLevel::piecesOf({}, streamed, allocator))
        allowed.push_back(piece->fingerprint);
    std::ranges::sort(allowed);
    for (const PlacedEntry& entry : level.entries()) {
        if (entry.piece && !std::ranges::binary_search(allowed, entry.piece->fingerprint))
            return fail(ErrorCode::OtherLevel,
                        "the snapshot was made for another level: it lacks the piece that this one has at ",
                        entry.bounds.center());
    }
    return {};
}

}  // namespace throng::detail
