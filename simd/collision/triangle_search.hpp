#pragma once

#include "simd/collision/tree_walk.hpp"
#include "simd/collision/triangles.hpp"

namespace throng::simd::THRONG_ISA {

/// Lists the level's triangles that touch a box. It goes one level of a tree at a time and prefetches the
/// next, so a caller with other work to do in between never waits for memory.
class TriangleSearch {
public:
    static constexpr int kCapacity = 256;

    /// Entries of one piece. Each run starts a vector of lanes, and fills its last with valid entries.
    struct Run {
        PieceFrame frame;
        int first;
        int count;
    };

    /// The box is in `frame`, relative to `anchor`. The level must outlive the search.
    THRONG_INLINE void start(const LevelView& level, Vec3 anchor, std::uint32_t layers, const Box& within) {
        box = within;
        worldBox_ = frame.toWorld(within);
        level_ = &level;
        anchor_ = anchor;
        layers_ = layers;
        runCount = pieceCursor_ = pieceCount_ = 0;
        finished_ = full_ = false;
        pieceWalk_.stop();
        if (level.onlyPiece != kAllPieces) {
            pieces_[pieceCount_++] = level.onlyPiece;
        } else if (level.nodes != nullptr) {
            const double x = anchor.x, y = anchor.y, z = anchor.z;
            const double low[3] = {x + worldBox_.low.x, y + worldBox_.low.y, z + worldBox_.low.z};
            const double high[3] = {x + worldBox_.high.x, y + worldBox_.high.y, z + worldBox_.high.z};
            pieceWalk_.start(level.nodes, low, high);
        }
        startNextPiece(0);
    }

    /// Whether advance() has work to do: the search is neither finished nor out of room.
    [[nodiscard]] THRONG_INLINE bool busy() const { return !(finished_ | full_); }
    [[nodiscard]] THRONG_INLINE bool finished() const { return finished_; }

    THRONG_NOINLINE void advance() {
        Run& run = runs[runCount - 1];
        const int before = run.first + run.count;
        const int found = triangleWalk_.descend(entries + before, kCapacity - before);
        for (int i = before; i < before + found; ++i) run.frame.prefetchTriangle(entries[i]);
        run.count += found;
        if (run.count > 0) store(entries + before + found, Int(entries[run.first]));
        int used = before + found;
        if (triangleWalk_.done()) {
            used = (used + kWidth - 1) / kWidth * kWidth;
            if (run.count == 0) --runCount;
            startNextPiece(used);
        }
        full_ = used + kTreeFanout > kCapacity || runCount == kMaxRuns;
    }

    /// Forgets what an unfinished search has listed, to make room for the rest.
    THRONG_INLINE void clear() {
        runs[0] = {runs[runCount - 1].frame, 0, 0};
        runCount = 1;
        full_ = false;
    }

    static constexpr int kMaxRuns = 32;
    CharacterFrame frame;  ///< it lasts from one search to the next
    Box box;
    int runCount;
    Run runs[kMaxRuns];
    std::int32_t entries[kCapacity + kWidth];

private:
    THRONG_INLINE void startNextPiece(int firstEntry) {
        while (pieceCursor_ < pieceCount_ || !pieceWalk_.done()) {
            if (pieceCursor_ == pieceCount_) {
                pieceCursor_ = 0;
                pieceCount_ = pieceWalk_.descend(pieces_, 2 * kTreeFanout);
                continue;
            }
            const PlacedPiece& piece = level_->pieces[pieces_[pieceCursor_++]];
            if ((piece.layers & layers_) == 0 || (level_->skipsMovers && piece.mover != kStill)) continue;
            Run& run = runs[runCount++];
            run.first = firstEntry;
            run.count = 0;
            double low[3];
            double high[3];
            run.frame.set(piece, anchor_, worldBox_, low, high, frame.axes());
            triangleWalk_.start(piece.nodes, low, high);
            return;
        }
        finished_ = true;
    }

    const LevelView* level_;
    Box worldBox_;
    Vec3 anchor_;
    std::uint32_t layers_;
    bool finished_;
    bool full_;
    int pieceCursor_;
    int pieceCount_;
    std::int32_t pieces_[2 * kTreeFanout];
    TreeWalk triangleWalk_;
    TreeWalk pieceWalk_;
};

}  // namespace throng::simd::THRONG_ISA
