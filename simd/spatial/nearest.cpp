// Batches of searches for the nearest objects: to given points, and to each object of the tree.
#include "simd/spatial/nearest_search.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Writes the best of a sorted list, leaving out the object at place `self`.
THRONG_INLINE void writeRow(const Tree& tree, const NearestJob job, std::size_t row, const Shortlist& list,
                            int self) {
    const std::uint32_t* objectIds = tree.objects.id;
    std::uint32_t* ids = job.ids + row * job.count;
    float* distances = job.distances != nullptr ? job.distances + row * job.count : nullptr;
    const int size = list.size;
    int found = 0;
    for (int item = 0; item < size && found < job.count; ++item) {
        const int place = list.sorted.places[item];
        if (place == self) continue;
        ids[found] = objectIds[place];
        if (distances != nullptr) distances[found] = sqrt(list.sorted.scores[item]);
        ++found;
    }
    job.found[row] = static_cast<std::uint32_t>(found);
}

template <bool WithExtents>
void searchFromPoints(const Tree& tree, const NearestJob& job, Axes points, const Filter* filters, int rows) {
    Shortlist list;
    RadiusGuess guess(job.count, job.maxDistance);
    for (int row = 0; row < rows; ++row) {
        const Vec3 point = {points.axis[0][row], points.axis[1][row], points.axis[2][row]};
        NearestSearch<WithExtents>(tree, point, filters[row], job.count, list).run(guess);
        writeRow(tree, job, row, list, -1);
    }
}

void toPoints(const Tree& tree, const NearestJob& job, Axes points, const Filter* filters, int rows) {
    const auto search = tree.objects.radius != nullptr ? searchFromPoints<true> : searchFromPoints<false>;
    search(tree, job, points, filters, rows);
}

/// The objects near one leaf, packed together. One descent of the tree then serves all of the leaf's
/// objects, and each scans full vectors.
class Surroundings {
public:
    THRONG_INLINE explicit Surroundings(const Tree& tree) : tree_(tree) {}

    /// False if there are too many.
    THRONG_INLINE bool gather(int leaf, float squaredRadius, std::uint32_t mask) {
        const NodeColumns& nodes = tree_.nodes;
        probe_ = {{nodes.min[0][leaf], nodes.min[1][leaf], nodes.min[2][leaf]},
                  {nodes.max[0][leaf], nodes.max[1][leaf], nodes.max[2][leaf]}};
        squaredRadius_ = squaredRadius;
        mask_ = mask;
        size_ = 0;
        if (!visitAll(tree_, *this)) return false;
        for (float* axis : position_) store(axis + size_, 0.0F);
        store(groups_ + size_, Int(0));
        store(places_ + size_, Int(0));
        return true;
    }

    [[nodiscard]] THRONG_INLINE float squaredRadius() const { return squaredRadius_; }

    /// Lists all within the radius of a point in the leaf.
    THRONG_INLINE void select(Vec3 point, std::uint32_t mask, Shortlist& list) const {
        const PointProbe probe = {broadcast(point)};
        const Float bound = squaredRadius_;
        const int size = size_;
        int count = 0;
        for (int item = 0; item < size; item += kWidth) {
            const Float score = probe.squaredTo(
                {load(position_[0] + item), load(position_[1] + item), load(position_[2] + item)});
            const Mask wanted = (load(groups_ + item) & lanesOf(mask)) != 0;
            count = list.add(count, score, load(places_ + item), (score <= bound) & wanted);
        }
        list.size = count;
    }

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [probe = probe_, filter = FilterLanes({mask_, 0, 0}), nodes = tree_.nodes,
                reach = Float(squaredRadius_)](int node) THRONG_INLINE_LAMBDA {
            return (squaredToNodes(probe, nodes, node) <= reach) & filter.inGroups(nodes.groups + node);
        };
    }

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) {
        const ObjectColumns objects = tree_.objects;
        const BoxProbe probe = probe_;
        const Float bound = squaredRadius_;
        int size = size_;
        for (int leaf = 0; leaf < count && size <= kCapacity; ++leaf) {
            forEachVectorOf(leaves[leaf], [&](int place, Mask live) THRONG_INLINE_LAMBDA {
                const Float3 position = load(objects.position, place);
                const Mask near = live & (probe.squaredTo(position) <= bound);
                compress(position_[0] + size, position.x, near);
                compress(position_[1] + size, position.y, near);
                compress(position_[2] + size, position.z, near);
                compress(groups_ + size, load(objects.groups + place), near);
                size += compress(places_ + size, laneIndex() + place, near);
            });
        }
        size_ = size;
        return size <= kCapacity;
    }

private:
    static constexpr int kCapacity = Shortlist::kCapacity;
    static constexpr int kPadded = kCapacity + kFanout + kMaxWidth;

    alignas(64) float position_[3][kPadded];
    std::uint32_t groups_[kPadded];
    std::int32_t places_[kPadded];
    BoxProbe probe_;
    const Tree& tree_;
    float squaredRadius_ = 0;
    std::uint32_t mask_ = 0;
    int size_ = 0;
};

class NeighborSearch {
public:
    THRONG_INLINE NeighborSearch(const Tree& tree, const NearestJob& job, const std::uint32_t* rows,
                                 RowMasks masks)
        : surroundings_(tree),
          tree_(tree),
          job_(job),
          rows_(rows),
          masks_(masks),
          wanted_(job.count + 1),
          guess_(wanted_, job.maxDistance),
          loneGuess_(guess_) {}

    THRONG_INLINE void searchLeaf(int leaf) {
        const int first = firstOf(tree_.nodes.children[leaf]);
        const int end = first + lengthOf(tree_.nodes.children[leaf]);
        std::uint32_t anyMask = 0;
        for (int place = first; place < end; ++place) anyMask |= maskOf(place);

        if (!guess_.exists() || !surroundings_.gather(leaf, guess_.squared(), anyMask)) {
            for (int place = first; place < end; ++place) searchAlone(place);
            guess_ = loneGuess_;
            return;
        }
        const bool complete = surroundings_.squaredRadius() == guess_.limit();
        int listed = 0;
        int searched = 0;
        for (int place = first; place < end; ++place) {
            const std::uint32_t mask = maskOf(place);
            if (mask == 0) {
                job_.found[rows_[place]] = 0;
                continue;
            }
            surroundings_.select(positionOf(place), mask, list_);
            listed += list_.size;
            ++searched;
            if ((list_.size >= wanted_ || complete) && list_.size <= 2 * wanted_ + 64) {
                list_.sort(tree_.objects.id);
                writeRow(tree_, job_, rows_[place], list_, place);
            } else {
                loneGuess_.set(list_.size < wanted_ ? 1.6F * guess_.squared() : 0);
                searchAlone(place);
            }
        }
        if (searched != 0) guess_.learn(static_cast<float>(listed) / static_cast<float>(searched), 0.4F);
    }

private:
    [[nodiscard]] THRONG_INLINE std::uint32_t maskOf(int place) const {
        std::uint32_t mask = 0;
        std::memcpy(&mask, masks_.first + rows_[place] * masks_.strideBytes, sizeof mask);
        return mask;
    }

    [[nodiscard]] THRONG_INLINE Vec3 positionOf(int place) const {
        const ObjectColumns& objects = tree_.objects;
        return {objects.position[0][place], objects.position[1][place], objects.position[2][place]};
    }

    /// A pile of objects on one spot shares one search, or it would cost the square of its size.
    THRONG_NOINLINE void searchAlone(int place) {
        const Vec3 point = positionOf(place);
        const std::uint32_t mask = maskOf(place);
        if (point.x != lonePoint_.x || point.y != lonePoint_.y || point.z != lonePoint_.z ||
            mask != loneMask_) {
            NearestSearch<false>(tree_, point, {mask, 0, 0}, wanted_, loneList_).run(loneGuess_);
            lonePoint_ = point;
            loneMask_ = mask;
        }
        writeRow(tree_, job_, rows_[place], loneList_, place);
    }

    Surroundings surroundings_;
    const Tree& tree_;
    const NearestJob& job_;
    const std::uint32_t* rows_;
    RowMasks masks_;
    int wanted_;  ///< with the object itself, which is dropped last
    RadiusGuess guess_;
    Shortlist list_;

    RadiusGuess loneGuess_;
    Shortlist loneList_;
    Vec3 lonePoint_ = {kInfinity, 0, 0};
    std::uint32_t loneMask_ = 0;
};

void toEachOther(const Tree& tree, const NearestJob& job, const std::uint32_t* rows, RowMasks masks,
                 int firstLeaf, int endLeaf) {
    NeighborSearch search(tree, job, rows, masks);
    for (int leaf = firstLeaf; leaf < endLeaf; ++leaf) search.searchLeaf(leaf);
}

}  // namespace

const NearestKernels nearestKernels = {toPoints, toEachOther};

}  // namespace throng::simd::THRONG_ISA
