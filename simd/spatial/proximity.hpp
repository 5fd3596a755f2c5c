// Finding the objects of a tree that have another of some groups near them.
#pragma once

#include "simd/spatial/tree.hpp"
#include "simd/target.hpp"

namespace throng::simd {

struct ProximityJob {
    float range;  ///< from an object's position to the other's surface
    /// An object looks for those of these groups that it is in itself, and those that it is not in.
    std::uint32_t ifShared, ifLacked;
    bool findsItself;
    std::uint8_t bit;
    const std::uint8_t* skips;  ///< by id: one that has the bit looks for nothing
    std::uint8_t* marks;        ///< by id
};

struct ProximityKernels {
    /// Sets the bit in the mark of each object in those leaves that finds one. The tree must have extents.
    void (*mark)(const Tree& tree, const ProximityJob& job, int firstLeaf, int endLeaf);
};

THRONG_DECLARE_KERNELS(ProximityKernels, proximityKernels)

}  // namespace throng::simd
