// The few nearest capsules of a tree to each of a vector of capsules, found together.
//
// Each candidate is broadcast, and every lane keeps its best as one-word keys: a coarse distance above an id.
// Keys are unique, so the result does not depend on the tree or on who shares the vector.
#pragma once

#include "simd/lanes/flags.hpp"
#include "simd/movement/frames.hpp"
#include "simd/spatial/least_keys.hpp"
#include "simd/spatial/neighbors.hpp"
#include "simd/spatial/reach.hpp"

namespace throng::simd::THRONG_ISA {

struct CapsuleLanes {
    Float3 center;
    Float radius, halfHeight;
    Int id;
};

/// A lane that proves to be in a heap gives up.
template <int Count>
class CapsuleSearch {
    static_assert(Count >= kHeapSize);

public:
    /// With null `kinds`, nobody is hidden.
    THRONG_INLINE CapsuleSearch(const Tree& tree, const std::int32_t* kinds, const CapsuleLanes& own,
                                const NeighborQueryOf<Float, Int>& query, const CrowdUps& ups)
        : own_(own),
          query_(query),
          seeks_(query.range > 0.0F),
          perRadius_(4.0F / own.radius),
          range_(min(query.range, own.radius * (kGreatestMeasure / 4 - 2))),
          limit_(select(seeks_, (range_ + own.radius) * perRadius_ + 4.0F, -kInfinity)),
          reachZ_(own.halfHeight + query.rangeZ),
          reach_(own.center, reachZ_),
          tree_(tree),
          objects_(tree.objects),
          kinds_(kinds),
          ups_(ups) {
        if (ups.blocks != nullptr) frames_ = framesOf(ups, own.id);
        reach_.groups = without(query.groups, query.ignoredGroups);
        // What every lane accepts need not be tested by each.
        highestFeet_ = reduceMax(select(seeks_, own.center.z - reachZ_ + reach_.slack, -kInfinity));
        lowestTop_ = reduceMin(select(seeks_, own.center.z + reachZ_ - reach_.slack, kInfinity));
        const Int groups = select(seeks_, query.groups, -1);
        const Int ignored = select(seeks_, query.ignoredGroups, 0);
        if (all((groups == -1) & (ignored == 0))) return;
        for (int lane = 0; lane < kWidth; ++lane) {
            groupsOfAll_ &= Spilled(groups)[lane];
            ignoredByAny_ |= Spilled(ignored)[lane];
        }
    }

    /// Looks at the places [first, end), 32 at most, before the others, so that the descent starts out
    /// narrow.
    THRONG_INLINE void run(int first, int end) {
        reachOut(seeks_, range_ + own_.radius);
        for (int place = first; place < end; place += kWidth)
            collect(place, firstLanes(end - place), pendingCount_, doubtful_);
        rankPending();
        const auto visit = [&](Link leaves) THRONG_INLINE_LAMBDA {
            int count = pendingCount_;
            Mask doubtful = doubtful_;
            for (std::uint32_t near = reach_.nearNodes(tree_.nodes, leaves); near != 0;) {
                const Link objects = tree_.nodes.children[firstOf(leaves) + popLane(near)];
                forEachVectorOf(objects, [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                    const Int places = laneIndex() + place;
                    collect(place, live & ((places < first) | (places >= end)), count, doubtful);
                });
            }
            pendingCount_ = count;
            doubtful_ = doubtful;
            if (count >= kWorthRanking) rankPending();
        };
        forEachRunOfLeaves(tree_.nodes, tree_.root, tree_.height, reach_, visit);
        rankPending<false>();
    }

    /// For a vector whose own places are about this one, in a tree of that size.
    THRONG_INLINE void runAround(int place, int size) {
        constexpr int kBeside = kWidth / 2 + (kWidth >= 8 ? 8 : (16 - kWidth) / 2);
        run(max(place - kBeside, 0), min(place + kBeside + kWidth % 2, size));
    }

    /// Those whose `found` means nothing.
    [[nodiscard]] THRONG_INLINE Mask heaped() const { return isHeapKey(found.keys[kHeapSize - 1]); }

    /// No capsule with a greater key has a smaller gap.
    [[nodiscard]] THRONG_INLINE Float leastGapAfter(Int key) const {
        const Float gap = select(stepOf(key) == 0, Float(-1e6F), gapAt(stepOf(key)));
        return select(key == kNoKey, range_, gap) - reach_.slack;
    }

    LeastKeys<Count> found;

private:
    static constexpr int kBatch = LeastKeys<Count>::kBatch;
    static constexpr int kWorthRanking = 4 * kWidth;

    // A key measures 4 gap / radius + 8.
    static constexpr int kHeapStep = 28;  ///< it ends at 7.25

    THRONG_INLINE static Mask isHeapKey(Int key) { return stepOf(key) <= kHeapStep; }
    [[nodiscard]] THRONG_INLINE Float gapAt(Int step) const {
        return (measureAt(step) * 0.25F - 2.0F) * own_.radius;
    }

    THRONG_INLINE void reachOut(Mask lanes, Float across) {
        ups_.blocks == nullptr ? reach_.setRadius(lanes, across) : reachOutInFrames(lanes, across);
    }

    /// To a ball around each lane's cylinder.
    THRONG_NOINLINE void reachOutInFrames(Mask lanes, Float across) {
        const Float along = reachZ_ + ups_.largestHalfHeight;
        reach_.setBall(lanes, own_.center.z, sqrt(across * across + along * along));
    }

    /// Adds those of a vector of places that may be in reach to the pending ones.
    THRONG_INLINE void collect(int first, Mask live, int& count, Mask& doubtful) {
        const ObjectColumns& others = objects_;
        const Float2 center = {load(others.position[0] + first), load(others.position[1] + first)};
        const Float radius = load(others.radius + first);
        live &= reach_.mayTouch(center - Float2{radius, radius}, center + Float2{radius, radius});
        if (kinds_ != nullptr) live &= load(kinds_ + first) != kHidden;
        count += compress(pending_ + count, laneIndex() + first, live);
        const Float z = load(others.position[2] + first);
        const Float halfHeight = load(others.halfSize[2] + first) + radius;
        const Int groups = load(others.groups + first);
        doubtful |= live & ((z + halfHeight <= highestFeet_) | (z - halfHeight >= lowestTop_) |
                            ((groups & groupsOfAll_) == 0) | ((groups & ignoredByAny_) != 0));
    }

    template <bool kDoubtful>
    [[nodiscard]] THRONG_INLINE Int keyAt(int place) const {
        const ObjectColumns& others = objects_;
        const Float2 offset = {own_.center.x - others.position[0][place],
                               own_.center.y - others.position[1][place]};
        const Float measure = (length(offset) - others.radius[place]) * perRadius_ + 4.0F;
        const Int id = static_cast<std::int32_t>(others.id[place]);
        Mask listed = (measure <= limit_) & (own_.id != id);
        if constexpr (kDoubtful) {
            const Int groups = static_cast<std::int32_t>(others.groups[place]);
            const Float levelWith = reachZ_ + (others.halfSize[2][place] + others.radius[place]);
            listed &= (abs(own_.center.z - others.position[2][place]) < levelWith) &
                      ((groups & query_.groups) != 0) & ((groups & query_.ignoredGroups) == 0);
        }
        return select(listed, keyOf(measure, id), kNoKey);
    }

    template <bool kDoubtful>
    THRONG_NOINLINE void rankBatches() {
        LeastKeys<Count> least = found;
        const int count = pendingCount_;
        Int batch[kBatch];
        int next = 0;
        for (; next + kBatch <= count; next += kBatch) {
            THRONG_UNROLLED
            for (int i = 0; i < kBatch; ++i) batch[i] = keyAt<kDoubtful>(pending_[next + i]);
            least.offer(batch);
        }
        for (; next < count; ++next) least.offer(keyAt<kDoubtful>(pending_[next]));
        found = least;
    }

    /// As rankBatches(), with each lane measuring in its own frame.
    THRONG_NOINLINE void rankInFrames() {
        const ObjectColumns& others = objects_;
        for (int next = 0; next < pendingCount_; ++next) {
            const int place = pending_[next];
            const Float3 offset = own_.center - Float3{others.position[0][place], others.position[1][place],
                                                       others.position[2][place]};
            const Float reach = reach_.radius + others.radius[place];
            if (none((reach_.radius >= 0.0F) & (lengthSquared(offset) <= reach * reach))) continue;
            const Float3 own = frames_.toFrame(offset);
            const Float measure = (length(horizontal(own)) - others.radius[place]) * perRadius_ + 4.0F;
            const float halfAxis =
                length(Vec3{others.halfSize[0][place], others.halfSize[1][place], others.halfSize[2][place]});
            const Int id = static_cast<std::int32_t>(others.id[place]);
            const Int groups = static_cast<std::int32_t>(others.groups[place]);
            const Mask listed = (measure <= limit_) & (own_.id != id) &
                                (abs(own.z) < reachZ_ + (halfAxis + others.radius[place])) &
                                (dot(frames_.z, broadcast(upOf(ups_, others.id[place]))) >= kLeastAlignment) &
                                ((groups & query_.groups) != 0) & ((groups & query_.ignoredGroups) == 0);
            if (any(listed)) found.offer(select(listed, keyOf(measure, id), kNoKey));
        }
    }

    template <bool kNarrows = true>
    THRONG_INLINE void rankPending() {
        if (ups_.blocks != nullptr) {
            rankInFrames();
        } else {
            any(doubtful_) ? rankBatches<true>() : rankBatches<false>();
        }
        pendingCount_ = 0;
        doubtful_ = firstLanes(0);
        if constexpr (kNarrows) {
            const Float furthest = min(gapAt(stepOf(found.keys[Count - 1]) + 1), range_);
            reachOut(seeks_ & ~heaped(), max(furthest + own_.radius, 0.0F));
        }
    }

    const CapsuleLanes& own_;
    const NeighborQueryOf<Float, Int>& query_;
    Mask seeks_;
    Float perRadius_, range_;
    Float limit_;  ///< the range, measured as keys are
    Float reachZ_;
    LaneReach reach_;
    FrameLanes frames_;  ///< unless all are upright
    const Tree& tree_;
    ObjectColumns objects_;
    const std::int32_t* kinds_;
    const CrowdUps& ups_;
    float highestFeet_, lowestTop_;
    std::int32_t groupsOfAll_ = -1, ignoredByAny_ = 0;
    Mask doubtful_ = firstLanes(0);  ///< not empty if some lane may refuse someone pending
    int pendingCount_ = 0;
    std::int32_t pending_[kWorthRanking + kFanout * kFanout + 2 * kMaxWidth];
};

}  // namespace throng::simd::THRONG_ISA
