// Pieces as recordings hold them.
#pragma once

#include "core/codec/journal.hpp"
#include "core/level/baked_piece.hpp"
#include "throng/level.hpp"

namespace throng::detail {

struct StoredFacet {
    GridPoint a, b, c;
    Vec3 normal;
    std::uint8_t flags = 0;  ///< simd::TriangleFlag
};

/// A piece keeps only its baked triangles, so this has those, in their order, and not the host's.
struct StoredPiece {
    std::uint64_t fingerprint = 0;
    Vec3d origin;
    double unitsPerCm = 0;
    Boundsd bounds;
    std::uint32_t sourceTriangles = 0;
    std::span<const StoredFacet> facets;
    /// What each slot of each node of its tree holds. Navigation takes the triangles in that tree's order.
    std::span<const std::uint8_t> slots;
};

struct PieceAccess {
    /// Null if it has been moved from.
    static const std::shared_ptr<const BakedPiece>& bakedOf(const Piece& piece) { return piece.baked_; }

    /// Unless the journal has it already.
    static void record(const BakedPiece& piece, Journal& journal);
    /// Throws Unreadable and std::bad_alloc.
    static Piece build(const StoredPiece& stored, Allocator& allocator);
};

}  // namespace throng::detail
