#pragma once

#include "simd/collision/tree_walk.hpp"
#include "simd/collision/triangles.hpp"

namespace throng::simd::THRONG_ISA {

/// The level's triangles about one character, gathered once and shared by the queries of its move.
///
/// It may hold more than a query asks for, in any order. So every query tests each triangle against its
/// own box and breaks ties by key, and what happens to be gathered never changes a result.
class Surroundings {
public:
    explicit Surroundings(const LevelView& level) : level_(level) {}

    /// Positions from now on are relative to `anchor`.
    THRONG_INLINE void moveTo(Vec3 anchor, std::uint32_t layers) {
        anchor_ = anchor;
        layers_ = layers;
        holdsAll_ = false;
    }

    /// Gathers ahead of several queries that are expected to stay within the box.
    THRONG_NOINLINE void gather(const Box& box) {
        box_ = box;
        pieceCursor_ = pieceCount_ = 0;
        triangleWalk_.stop();
        pieceWalk_.stop();
        if (level_.pieceCount == 1) {
            pieces_[pieceCount_++] = 0;
        } else if (level_.pieceCount > 1) {
            const double x = anchor_.x, y = anchor_.y, z = anchor_.z;
            const double low[3] = {x + box.low.x, y + box.low.y, z + box.low.z};
            const double high[3] = {x + box.high.x, y + box.high.y, z + box.high.z};
            pieceWalk_.start(level_.nodes, low, high);
        }
        holdsAll_ = refill();
    }

    /// Calls visit(const Triangles&) on at least all triangles that touch the box, however many they are.
    template <class Visit>
    THRONG_INLINE void forEach(const Box& box, Visit&& visit) {
        if (!holdsAll_ || !box_.contains(box)) gather(box);
        for (bool last = holdsAll_;; last = refill()) {
            for (int group = 0; group < groupCount_; ++group) visit(groups_[group]);
            if (last) return;
        }
    }

    /// About how many triangles are held.
    [[nodiscard]] THRONG_INLINE int triangleCount() const { return groupCount_ * kWidth; }

private:
    static constexpr int kCapacity = 256;

    /// Replaces the groups with the next instalment, and returns whether it is the last.
    THRONG_NOINLINE bool refill() {
        groupCount_ = 0;
        while (!triangleWalk_.done() || startNextPiece()) {
            const int room = kCapacity - groupCount_ * kWidth;
            if (room < kTreeFanout) return false;
            std::int32_t entries[kCapacity + kWidth];
            const int count = triangleWalk_.next(entries, room);
            if (count == 0) continue;
            store(entries + count, Int(entries[0]));
            for (int first = 0; first < count; first += kWidth) {
                frame_.unpack(entries + first, count - first, groups_[groupCount_++]);
            }
        }
        return true;
    }

    THRONG_INLINE bool startNextPiece() {
        while (pieceCursor_ < pieceCount_ || !pieceWalk_.done()) {
            if (pieceCursor_ == pieceCount_) {
                pieceCursor_ = 0;
                pieceCount_ = pieceWalk_.next(pieces_, 2 * kTreeFanout);
                continue;
            }
            const PlacedPiece& piece = level_.pieces[pieces_[pieceCursor_++]];
            if ((piece.layers & layers_) == 0) continue;
            double low[3];
            double high[3];
            frame_.set(piece, anchor_, box_, low, high);
            triangleWalk_.start(piece.nodes, low, high);
            return true;
        }
        return false;
    }

    LevelView level_;
    Vec3 anchor_;
    std::uint32_t layers_;
    Box box_;
    bool holdsAll_ = false;  ///< the groups hold every triangle that touches box_
    int groupCount_ = 0;
    int pieceCursor_;
    int pieceCount_;
    std::int32_t pieces_[2 * kTreeFanout];
    PieceFrame frame_;
    TreeWalk pieceWalk_;
    TreeWalk triangleWalk_;
    Triangles groups_[kCapacity / kWidth];
};

}  // namespace throng::simd::THRONG_ISA
