#pragma once

#include <memory>
#include <mutex>

#include "core/base/context.hpp"
#include "core/base/handle_table.hpp"
#include "core/level/baked_piece.hpp"
#include "core/level/geometry.hpp"
#include "throng/level.hpp"

namespace throng::detail {

struct PlacedEntry {
    std::shared_ptr<const BakedPiece> piece;  ///< null in an unused slot
    PlacementDef def;
    Rotation rotation;
    Boundsd bounds;

    [[nodiscard]] Vec3d toWorld(Vec3d inPiece) const {
        return def.transform.translation + rotation * inPiece;
    }
};

class LevelState {
public:
    explicit LevelState(const Context& context);

    Result<Placement> add(std::shared_ptr<const BakedPiece> piece, const PlacementDef& def);
    Status remove(Placement placement);

    /// What the kernels read, valid until the next change. Rebuilds the tree over the pieces if there
    /// has been one, so that adding many costs one rebuild. Thread-safe; may throw std::bad_alloc.
    [[nodiscard]] simd::LevelView view() const;

    /// The cast must be valid.
    [[nodiscard]] CastHit cast(const simd::LevelView& view, const Cast& cast) const;

    /// Changes whenever the geometry does.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] std::span<const PlacedEntry> entries() const { return entries_; }
    [[nodiscard]] bool empty() const { return handles_.liveCount() == 0; }
    [[nodiscard]] Boundsd bounds() const { return empty() ? Boundsd{} : bounds_; }
    [[nodiscard]] std::size_t sourceTriangles() const { return sourceTriangles_; }

private:
    void rebuildView() const;

    Context context_;
    HandleTable<Placement> handles_;
    Array<PlacedEntry> entries_;  ///< by handle index
    Boundsd bounds_ = kEmptyBounds;
    std::size_t sourceTriangles_ = 0;
    std::size_t bakedTriangles_ = 0;
    std::uint64_t revision_ = 0;

    mutable std::mutex viewMutex_;
    mutable std::uint64_t viewRevision_ = 0;
    mutable Array<simd::PlacedPiece> placed_;
    mutable Array<simd::TreeNode> nodes_;
};

/// Refuses the first invalid cast by its index, or a number of hits to fill that differs.
Status validate(Strided<const Cast> casts, std::size_t hits);

}  // namespace throng::detail
