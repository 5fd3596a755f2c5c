// A scene, and plain double-precision answers to queries about it that look at every object.
#pragma once

#include <optional>
#include <string>

#include "tests/spatial/point_sets.hpp"
#include "throng/octree.hpp"

namespace throng::testing {

/// Ids are distinct, unrelated to the order, and use all 32 bits.
struct Scene {
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> ids;
    std::vector<std::uint32_t> groups;
    std::vector<Extent> extents;  ///< empty for points
    std::optional<Bounds> box;

    Scene(Layout layout, std::size_t count, bool withExtents, Dice& dice);
    [[nodiscard]] OctreeObjects objects() const { return {positions, ids, groups, extents, box}; }
    [[nodiscard]] Extent extent(std::size_t index) const {
        return extents.empty() ? Extent{} : extents[index];
    }
};

/// Each runs a batch of random queries of one kind, and describes the first wrong answer if there is one.
/// An object within float rounding of a boundary may fall on either side.
using Audit = std::string (*)(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditSpheres(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditBoxes(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditCones(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditPairs(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditNearest(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditNeighbors(const Scene& scene, const Octree& tree, Dice& dice);
std::string auditCasts(const Scene& scene, const Octree& tree, Dice& dice);

inline constexpr Audit kAudits[] = {auditSpheres, auditBoxes,     auditCones, auditPairs,
                                    auditNearest, auditNeighbors, auditCasts};

/// Every result of a batch of each kind, as words.
std::vector<std::uint32_t> transcript(const Scene& scene, const Octree& tree, Dice dice);

}  // namespace throng::testing
