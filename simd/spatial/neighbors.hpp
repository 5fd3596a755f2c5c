// The few nearest capsules to each capsule of a tree, found once for all that need them.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/movement/gravity_data.hpp"
#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

inline constexpr int kMostNeighbors = 16;
/// Ids share a word with a distance in the search.
inline constexpr int kNeighborIdBits = 24;
/// One that overlaps this many by a tenth of its diameter or more is in a heap.
inline constexpr int kHeapSize = 10;

/// What one capsule looks for. It lists those that pass all of it, and whose axes are near its own.
template <class Number, class Word>
struct NeighborQueryOf {
    Number range;   ///< the greatest horizontal gap between the two. 0 looks for nobody
    Number rangeZ;  ///< the greatest gap between one's top and the other's feet
    Word groups, ignoredGroups;
};
using NeighborQuery = NeighborQueryOf<float, std::int32_t>;

/// The kind of one who looks for nobody, and whom nobody lists.
inline constexpr std::int32_t kHidden = 0;

/// The clearance of one in a heap. Its list is empty, since finding the nearest takes a look at all the heap.
inline constexpr float kInHeap = -1e9F;

/// Everything is by place in the tree, and padded to a multiple of kMaxWidth.
struct NeighborLists {
    /// Places, nearest first by horizontal gap to within 6% of the distance, and then by id. A short list
    /// ends with the owner's own place. The k-th is k * kMaxWidth after firstNeighborOf().
    std::int32_t* places;
    /// Whoever passes the query and is not listed has at least this horizontal gap, in cm.
    float* clearances;
    int length;
};

[[maybe_unused]] static constexpr std::ptrdiff_t firstNeighborOf(int place, int length) {
    return std::ptrdiff_t{place / kMaxWidth} * length * kMaxWidth + place % kMaxWidth;
}

struct NeighborArgs {
    Tree tree;  ///< of capsules
    int size;
    const std::int32_t* kinds;  ///< by place, padded by a vector: its row of `queries`
    const NeighborQuery* queries;
    const std::uint32_t* placeOf;  ///< by id
    NeighborLists lists;
    CrowdUps ups;
};

struct NeighborKernels {
    /// `first` is a multiple of kMaxWidth.
    void (*findNeighbors)(const NeighborArgs& args, int first, int end);
};

THRONG_DECLARE_KERNELS(NeighborKernels, neighborKernels)

}  // namespace throng::simd
