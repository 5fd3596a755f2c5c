#include "core/spatial/neighbor_search.hpp"

#include <atomic>

#include "core/spatial/octree_access.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kSearchGrain = 512;

std::size_t withSpareVector(std::size_t count) { return (count / simd::kMaxWidth + 2) * simd::kMaxWidth; }

}  // namespace

void NeighborSearch::reserve(std::size_t idLimit, std::size_t kinds) {
    reserveFor(queries, kinds);
    reserveFor(kinds_, withSpareVector(idLimit));
    reserveFor(placeOf_, idLimit);
    reserveFor(places_, withSpareVector(idLimit) * length_);
    reserveFor(clearances_, withSpareVector(idLimit));
}

void NeighborSearch::resize(std::size_t count, std::size_t idLimit) {
    kinds_.resize(withSpareVector(count));
    std::fill(kinds_.begin() + static_cast<std::ptrdiff_t>(count), kinds_.end(), simd::kHidden);
    placeOf_.resize(idLimit);
    places_.resize(withSpareVector(count) * length_);
    clearances_.resize(withSpareVector(count));
}

std::uint64_t NeighborSearch::search(const Octree& tree, const simd::CrowdUps& ups) {
    const simd::NeighborArgs args = {.tree = OctreeAccess::view(tree),
                                     .size = static_cast<int>(tree.size()),
                                     .kinds = kinds_.data(),
                                     .queries = queries.data(),
                                     .placeOf = placeOf_.data(),
                                     .lists = lists(),
                                     .ups = ups};
    const simd::NeighborKernels& kernels = simd::neighborKernels(context_.target);
    std::atomic<std::uint64_t> full = 0;
    context_.forEachRange(tree.size(), kSearchGrain, [&](std::size_t begin, std::size_t end) {
        kernels.findNeighbors(args, static_cast<int>(begin), static_cast<int>(end));
        if (context_.profiler == nullptr) return;
        std::uint64_t count = 0;
        for (auto place = static_cast<int>(begin); place < static_cast<int>(end); ++place) {
            const std::ptrdiff_t last =
                simd::firstNeighborOf(place, length_) + std::ptrdiff_t{length_ - 1} * simd::kMaxWidth;
            count += places_[last] != place || clearances_[place] == simd::kInHeap ? 1 : 0;
        }
        full += count;
    });
    return full;
}

}  // namespace throng::detail
