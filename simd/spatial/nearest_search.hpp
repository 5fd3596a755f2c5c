// The nearest objects to one point.
//
// Keeping the best so far costs a mispredicted branch for each candidate. It is much cheaper to guess a
// radius that holds a few too many, collect them all and sort them. The guess follows the queries before;
// when it fails, an ordinary nearest-first search takes over. The answer is the same either way.
#pragma once

#include "simd/spatial/probes.hpp"
#include "simd/spatial/shortlist.hpp"

namespace throng::simd::THRONG_ISA {

/// A squared radius that has lately held a little more than the wanted number of objects.
class RadiusGuess {
public:
    THRONG_INLINE RadiusGuess(int wanted, float maxDistance)
        : limit_(maxDistance * maxDistance),
          // Among evenly strewn objects, this falls short a few times in a hundred.
          perTarget_(1 / (static_cast<float>(wanted) + 2.2F * sqrt(static_cast<float>(wanted)))) {}

    [[nodiscard]] THRONG_INLINE bool exists() const { return squared_ > 0; }
    [[nodiscard]] THRONG_INLINE float limit() const { return limit_; }
    [[nodiscard]] THRONG_INLINE float squared() const { return squared_; }

    /// `found` is how many the guess held, on average if it served several queries.
    THRONG_INLINE void learn(float found, float rate) {
        set(squared_ * (1 + rate * max(1 - found * perTarget_, -1.0F)));
    }
    THRONG_INLINE void set(float squared) { squared_ = min(min(squared, 1e30F), limit_); }

private:
    float limit_;
    float perTarget_;
    float squared_ = 0;
};

template <bool WithExtents>
class NearestSearch {
public:
    float bound = 0;  ///< squared

    THRONG_INLINE NearestSearch(const Tree& tree, const Ball& ball, int wanted, Shortlist& list)
        : probe_{broadcast(ball.center)}, filter_(ball.filter), tree_(tree), list_(list), wanted_(wanted) {}

    /// Leaves the answer in list.sorted, perhaps with more after it.
    THRONG_INLINE void run(RadiusGuess& guess) {
        if (guess.exists() && collect(guess.squared())) {
            const float tried = bound;
            guess.learn(static_cast<float>(list_.size), 0.1F);
            if (isEnough(guess) || (collect(min(2 * tried, guess.limit())) && isEnough(guess))) {
                return list_.sort();
            }
        }
        searchNearestFirst(guess);
    }

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [probe = probe_, filter = filter_, nodes = tree_.nodes,
                reach = Float(bound * kCullingSlack)](int node) THRONG_INLINE_LAMBDA {
            return (squaredToNodes(probe, nodes, node) <= reach) & filter.inGroups(nodes.groups + node);
        };
    }

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) {
        // A copy that the stores below cannot alias, so it stays in registers.
        const NearestSearch self = *this;
        const ObjectColumns objects = tree_.objects;
        const int tooMany = tooManyFor(wanted_);
        int size = list_.size;
        for (int leaf = 0; leaf < count && size <= tooMany; ++leaf) {
            forEachVectorOf(leaves[leaf], [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                const Float score = self.score(objects, place);
                size = self.list_.add(size, score, load(objects.id + place),
                                      live & (score <= self.bound) & self.filter_.passes(objects, place));
            });
        }
        list_.size = size;
        return size <= tooMany;
    }

    [[nodiscard]] THRONG_INLINE Float cost(int node) const {
        const Float squared = squaredToNodes(probe_, tree_.nodes, node) * (1 / kCullingSlack);
        return select(filter_.inGroups(tree_.nodes.groups + node), squared, kInfinity);
    }

    THRONG_INLINE void visitLeaf(Link leaf) {
        const ObjectColumns& objects = tree_.objects;
        forEachVectorOf(leaf, [&](int place, Mask live) THRONG_INLINE_LAMBDA {
            const Float squared = score(objects, place);
            // Without the id, every copy of a point would make the list.
            const Mask better = (squared < bound) |
                                ((squared == bound) & ((load(objects.id + place) ^ kSignBit) <= worstKey_));
            list_.size = list_.add(list_.size, squared, load(objects.id + place),
                                   live & better & filter_.passes(objects, place));
        });
        if (list_.size < trimAt_) return;
        list_.keepBest(wanted_);
        bound = list_.sorted.scores[wanted_ - 1];
        worstKey_ = static_cast<std::int32_t>(list_.sorted.ids[wanted_ - 1]) ^ kSignBit;
        trimAt_ = wanted_ + wanted_ / 2 + 1;
    }

private:
    [[nodiscard]] THRONG_INLINE Float score(const ObjectColumns& objects, int place) const {
        if constexpr (WithExtents) {
            const Float gap =
                max(sqrt(squaredToCores(probe_, objects, place)) - load(objects.radius + place), 0.0F);
            return gap * gap;
        } else {
            return probe_.squaredTo(load(objects.position, place));
        }
    }

    /// Lists all within the squared radius; false if they are too many.
    THRONG_INLINE bool collect(float squared) {
        bound = squared;
        list_.size = 0;
        return visitAll(tree_, *this);
    }

    [[nodiscard]] THRONG_INLINE bool isEnough(const RadiusGuess& guess) const {
        return list_.size >= wanted_ || bound == guess.limit();
    }

    THRONG_NOINLINE void searchNearestFirst(RadiusGuess& guess) {
        bound = guess.limit();
        list_.size = 0;
        trimAt_ = wanted_;
        visitNearestFirst(tree_.nodes, tree_.root, tree_.height, *this);
        list_.sort();
        guess.set(list_.size >= wanted_ ? 1.5F * list_.sorted.scores[wanted_ - 1] : guess.limit());
    }

    PointProbe probe_;
    FilterLanes filter_;
    const Tree& tree_;
    Shortlist& list_;
    int wanted_;
    int trimAt_ = 0;
    std::int32_t worstKey_ = ~kSignBit;
};

}  // namespace throng::simd::THRONG_ISA
