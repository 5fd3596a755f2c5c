// Batches of searches for the nearest objects: to given points, and to each object of the tree.
#include "simd/spatial/nearest_search.hpp"
#include "simd/spatial/vicinity.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Writes `count` entries of a sorted list, passing over the one at `skipped`.
THRONG_INLINE void writeRow(const NearestJob job, std::size_t row, const Shortlist& list, int count,
                            int skipped) {
    std::uint32_t* ids = job.ids + row * job.count;
    float* distances = job.distances != nullptr ? job.distances + row * job.count : nullptr;
    for (int rank = 0; rank < count; ++rank) {
        const int item = rank + (rank >= skipped ? 1 : 0);
        ids[rank] = list.sorted.ids[item];
        if (distances != nullptr) distances[rank] = sqrt(list.sorted.scores[item]);
    }
    job.found[row] = static_cast<std::uint32_t>(count);
}

THRONG_INLINE void writeRow(const NearestJob& job, std::size_t row, const Shortlist& list) {
    writeRow(job, row, list, min(list.size, job.count), job.count);
}

/// Leaves out the asker, which is among the entries at distance zero if it is there at all.
THRONG_INLINE void writeRowWithout(std::uint32_t id, const NearestJob& job, std::size_t row,
                                   const Shortlist& list) {
    for (int item = 0; item < list.size && list.sorted.scores[item] == 0; ++item) {
        if (list.sorted.ids[item] == id) return writeRow(job, row, list, min(list.size - 1, job.count), item);
    }
    writeRow(job, row, list);
}

/// Searches by position, for groups of queries that lie close together.
class GroupSearch {
public:
    THRONG_INLINE GroupSearch(const Tree& tree, int wanted, float maxDistance)
        : tree_(tree), wanted_(wanted), guess_(wanted, maxDistance), loneGuess_(guess_) {}

    [[nodiscard]] THRONG_INLINE float likelyRadius() const { return sqrt(guess_.squared()); }

    /// Calls write(index, sortedList) for each of the huddle's balls.
    template <class Write>
    THRONG_INLINE void run(const Huddle& huddle, const Ball* balls, const Write& write) {
        const float squared = guess_.squared();
        if (huddle.count < kLeastHuddle || !guess_.exists() ||
            !VicinityGatherer(tree_, huddle.box, squared, huddle.mask, vicinity_).gather()) {
            for (int index = 0; index < huddle.count; ++index) write(index, searchAlone(balls[index]));
            if (huddle.count >= kLeastHuddle || !guess_.exists()) guess_ = loneGuess_;
            return;
        }
        int listed = 0;
        for (int index = 0; index < huddle.count; ++index) {
            int size = 0;
            scan(vicinity_, balls[index], squared,
                 [&](Float scores, Int ids, Mask keep)
                     THRONG_INLINE_LAMBDA { size = list_.add(size, scores, ids, keep); });
            listed += size;
            if ((size >= wanted_ || squared == guess_.limit()) && size <= tooManyFor(wanted_)) {
                list_.size = size;
                list_.sort();
                write(index, list_);
            } else {
                loneGuess_.set(size < wanted_ ? 1.6F * squared : 0);
                write(index, searchAlone(balls[index]));
            }
        }
        guess_.learn(static_cast<float>(listed) / static_cast<float>(huddle.count), 0.4F);
        loneGuess_ = guess_;
    }

private:
    /// A pile of queries on one spot shares one search, or it would cost the square of its size.
    THRONG_NOINLINE const Shortlist& searchAlone(const Ball& ball) {
        const auto sameAs = [&](const Ball& last) {
            return ball.center[0] == last.center[0] && ball.center[1] == last.center[1] &&
                   ball.center[2] == last.center[2] &&
                   std::memcmp(&ball.filter, &last.filter, sizeof(Filter)) == 0;
        };
        if (!sameAs(loneBall_)) NearestSearch<false>(tree_, ball, wanted_, loneList_).run(loneGuess_);
        loneBall_ = ball;
        return loneList_;
    }

    Vicinity vicinity_;
    const Tree& tree_;
    int wanted_;
    RadiusGuess guess_;
    Shortlist list_;

    RadiusGuess loneGuess_;
    Shortlist loneList_;
    Ball loneBall_ = {{kInfinity, 0, 0}, 0, {}};
};

void toSurfaces(const Tree& tree, const NearestJob& job, const Ball* points, int rows) {
    Shortlist list;
    RadiusGuess guess(job.count, job.maxDistance);
    for (int row = 0; row < rows; ++row) {
        NearestSearch<true>(tree, points[row], job.count, list).run(guess);
        writeRow(job, row, list);
    }
}

void toPoints(const Tree& tree, const NearestJob& job, const Ball* points, int rows) {
    if (tree.objects.radius != nullptr) return toSurfaces(tree, job, points, rows);
    GroupSearch search(tree, job.count, job.maxDistance);
    for (int first = 0; first < rows;) {
        Huddle huddle(points[first]);
        huddle.extend(points + first, rows - first, 2.2F * search.likelyRadius());
        search.run(huddle, points + first, [&](int index, const Shortlist& list) THRONG_INLINE_LAMBDA {
            writeRow(job, first + index, list);
        });
        first += huddle.count;
    }
}

void toEachOther(const Tree& tree, const NearestJob& job, const std::uint32_t* rows, RowMasks masks,
                 int firstLeaf, int endLeaf) {
    const ObjectColumns& objects = tree.objects;
    // One more is wanted, since each object finds itself.
    GroupSearch search(tree, job.count + 1, job.maxDistance);
    for (int leaf = firstLeaf; leaf < endLeaf; ++leaf) {
        Ball askers[kFanout];
        int places[kFanout];
        int count = 0;
        const Link run = tree.nodes.children[leaf];
        for (int place = firstOf(run); place < firstOf(run) + lengthOf(run); ++place) {
            std::uint32_t mask = 0;
            std::memcpy(&mask, masks.first + rows[place] * masks.strideBytes, sizeof mask);
            job.found[rows[place]] = 0;
            if (mask == 0) continue;
            askers[count] = {
                {objects.position[0][place], objects.position[1][place], objects.position[2][place]},
                0,
                {mask, 0, 0}};
            places[count++] = place;
        }
        if (count == 0) continue;
        Huddle huddle(askers[0]);
        huddle.extend(askers, count, kInfinity);
        search.run(huddle, askers, [&](int index, const Shortlist& list) THRONG_INLINE_LAMBDA {
            writeRowWithout(objects.id[places[index]], job, rows[places[index]], list);
        });
    }
}

}  // namespace

const NearestKernels nearestKernels = {toPoints, toEachOther};

}  // namespace throng::simd::THRONG_ISA
