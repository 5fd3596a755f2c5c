#pragma once

#include "simd/collision/triangle_search.hpp"

namespace throng::simd::THRONG_ISA {

/// The level's triangles about one character, gathered once and shared by the queries of its move.
///
/// It may hold more than a query asks for, in any order. So every query tests each triangle against its
/// own box and breaks ties by key, and what happens to be gathered never changes a result.
class NearbyTriangles {
public:
    explicit NearbyTriangles(const LevelView& level) : level_(level) {}

    /// Positions from now on are relative to `anchor`.
    THRONG_INLINE void moveTo(Vec3 anchor, std::uint32_t layers) {
        anchor_ = anchor;
        layers_ = layers;
        holdsAll_ = false;
    }

    [[nodiscard]] THRONG_INLINE const CharacterFrame& frame() const { return search_.frame; }
    /// Positions and triangles from now on are in this frame.
    THRONG_INLINE void setFrame(const CharacterFrame& frame) {
        search_.frame = frame;
        holdsAll_ = false;
    }

    [[nodiscard]] THRONG_INLINE const LevelView& level() const { return level_; }
    THRONG_INLINE void setLevel(const LevelView& level) {
        level_ = level;
        holdsAll_ = false;
    }

    /// Takes over a search that was started earlier, with this frame, this anchor and these layers.
    THRONG_INLINE void adopt(TriangleSearch& search) {
        unpack(search);
        box_ = search.box;
        holdsAll_ = search.finished();
    }

    /// Calls visit(const Triangles&) on at least all triangles that touch the box, however many they are.
    template <class Visit>
    THRONG_INLINE void forEach(const Box& box, Visit&& visit) {
        if (!holdsAll_ || !box_.contains(box)) gather(box);
        do {
            for (int group = 0; group < groupCount_; ++group) visit(groups_[group]);
        } while (!holdsAll_ && gatherMore());
    }

    /// About how many triangles are held.
    [[nodiscard]] THRONG_INLINE int triangleCount() const { return groupCount_ * kWidth; }

private:
    THRONG_NOINLINE void gather(const Box& box) {
        search_.start(level_, anchor_, layers_, box);
        adopt(search_);
    }

    THRONG_NOINLINE bool gatherMore() {
        if (search_.finished()) return false;
        search_.clear();
        unpack(search_);
        return true;
    }

    THRONG_NOINLINE void unpack(TriangleSearch& search) {
        while (search.busy()) search.advance();
        groupCount_ = 0;
        for (int i = 0; i < search.runCount; ++i) {
            const TriangleSearch::Run& run = search.runs[i];
            for (int taken = 0; taken < run.count; taken += kWidth) {
                run.frame.unpack(search.entries + run.first + taken, run.count - taken,
                                 groups_[groupCount_++]);
            }
        }
    }

    Triangles groups_[TriangleSearch::kCapacity / kWidth];
    LevelView level_;
    Vec3 anchor_;
    std::uint32_t layers_;
    Box box_;
    bool holdsAll_ = false;  ///< the groups hold every triangle that touches box_
    int groupCount_ = 0;
    TriangleSearch search_;
};

}  // namespace throng::simd::THRONG_ISA
