#pragma once

#include <memory>

#include "core/base/change_lock.hpp"
#include "core/base/context.hpp"
#include "core/base/handle_table.hpp"
#include "core/level/baked_piece.hpp"
#include "core/level/geometry.hpp"
#include "core/level/piece_tree.hpp"
#include "throng/level.hpp"

namespace throng::detail {

struct Journal;
struct StoredPlacement;

struct PlacedEntry {
    std::shared_ptr<const BakedPiece> piece;  ///< null in an unused slot
    PlacementDef def;
    Rotation rotation;
    Boundsd bounds;

    [[nodiscard]] Vec3d toWorld(Vec3d inPiece) const {
        return def.transform.translation + rotation * inPiece;
    }
};

/// What has changed in a level since a world last stepped on it.
struct LevelChangeList {
    /// Where a piece that has been moved started out.
    struct Move {
        std::uint32_t index;
        Vec3d translation;
        Rotation rotation;
        Boundsd bounds;
        std::uint32_t movesBefore;
    };

    explicit LevelChangeList(Allocator& allocator) : moves(allocator), places(allocator) {}

    Array<Move> moves;
    std::uint32_t moveCount = 0;  ///< ever; it wraps
    Array<Boundsd> places;        ///< where pieces have appeared or vanished
    /// Nothing cached can be trusted, and `places` is not kept. A level is so until it is first stepped on.
    bool everything = true;
};

/// Calls that change it may throw std::bad_alloc, before they have changed anything.
class LevelState {
public:
    explicit LevelState(const Context& context);

    Result<Placement> add(std::shared_ptr<const BakedPiece> piece, const PlacementDef& def);
    Status remove(Placement placement);
    Status move(Placement placement, const Transform& transform, bool carries);
    /// Its bounds must stay in range. It allocates nothing.
    void shift(Vec3d offset);

    [[nodiscard]] const LevelChangeList& changes() const { return changes_; }
    void clearChanges();
    /// From now on `places` is kept even while everything has changed.
    void keepChangedPlaces() { keepsPlaces_ = true; }

    /// What the kernels read, valid until the next change.
    [[nodiscard]] simd::LevelView view() const;

    /// The cast must be valid.
    [[nodiscard]] CastHit cast(const simd::LevelView& view, const Cast& cast) const;
    /// Whether a piece on these layers has its bounds above or below the point.
    [[nodiscard]] bool covers(Vec3d point, std::uint32_t layers) const;

    /// Null for 0, or if it has been removed or teleported.
    [[nodiscard]] Placement placementOf(simd::PlacementTag tag) const;
    /// 0 for a null placement.
    [[nodiscard]] std::uint32_t surfaceOf(Placement placement) const {
        return placement ? entries_[placement.index].def.surface : 0;
    }
    /// Whether it has been moved since the change list was cleared.
    [[nodiscard]] bool isMoving(simd::PlacementTag tag) const;

    /// That of its first triangle.
    [[nodiscard]] std::uint32_t firstKeyOf(std::uint32_t index) const { return placed_[index].firstKey; }

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] const HandleTable<Placement>& handles() const { return handles_; }
    [[nodiscard]] std::span<const PlacedEntry> entries() const { return entries_; }
    [[nodiscard]] const PieceTree& tree() const { return tree_; }
    [[nodiscard]] bool empty() const { return handles_.liveCount() == 0; }
    [[nodiscard]] Boundsd bounds() const { return empty() ? Boundsd{} : tree_.bounds(); }
    [[nodiscard]] std::size_t sourceTriangles() const { return sourceTriangles_; }

    Journal* recorder = nullptr;  ///< its world's, while that is being recorded
    mutable ChangeLock lock;

    static void visitState(const Archive<LevelState>& archive);

private:
    void load(const StoredPlacement& stored, std::uint32_t index, std::shared_ptr<const BakedPiece> piece);
    void reserveForChange();
    void notePlace(const Boundsd& box);
    void noteVanishing(std::uint32_t index);
    void publishPose(std::uint32_t index);
    void retag(std::uint32_t index);
    void renumberKeys();

    Context context_;
    HandleTable<Placement> handles_;
    Array<PlacedEntry> entries_;       ///< by handle index
    Array<simd::PlacedPiece> placed_;  ///< beside entries_
    PieceTree tree_;
    LevelChangeList changes_;
    std::size_t sourceTriangles_ = 0;
    std::size_t bakedTriangles_ = 0;
    std::size_t nextKey_ = 0;
    bool keepsPlaces_ = false;
};

/// Refuses the first invalid cast by its index, or a number of hits to fill that differs.
Status validate(Strided<const Cast> casts, std::size_t hits);

/// Throws Unreadable for a piece that is in only one of the two levels and is not streamed.
void checkPieces(const LevelState& saved, const LevelState& level, std::span<const Piece> streamed);

}  // namespace throng::detail
