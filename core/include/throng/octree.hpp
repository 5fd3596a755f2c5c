// A linear octree over points or objects with extent, made to be rebuilt every tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "throng/owned.hpp"
#include "throng/positions.hpp"
#include "throng/query.hpp"
#include "throng/runtime.hpp"

namespace throng {

namespace detail {
struct OctreeState;
struct OctreeAccess;
}  // namespace detail

inline constexpr std::size_t kMaxOctreeObjects = std::size_t{1} << 26;

/// What a tree is built from. Every buffer but `positions` may be left empty. The tree keeps copies.
struct OctreeObjects {
    Positions positions;
    Strided<const std::uint32_t> ids;     ///< what queries report; by default the index
    Strided<const std::uint32_t> groups;  ///< one bit a group; by default 1
    Strided<const Extent> extents;        ///< by default points
    /// The box to cut into cells; by default the one that fits the positions. It affects no query's
    /// result. A fixed box saves a pass and keeps order() steady from one rebuild to the next.
    std::optional<Bounds> box;
};

/// An object as a tree holds it.
struct OctreeObject {
    std::uint32_t id = 0;
    Vec3 position;
    Extent extent;
    std::uint32_t groups = 0;
};

/// Consecutive indices.
struct OctreeRange {
    std::uint32_t first = 0, count = 0;
};

struct OctreeNode {
    Bounds box;            ///< the tightest around its objects
    OctreeRange children;  ///< nodes; of a leaf, objects
};

/// Queries come in batches, include their boundaries, and give the same results in the same order whatever
/// order the objects came in. Const calls may run on several threads at once.
class Octree {
public:
    static Result<Octree> create(const Runtime& runtime = {});

    /// After this, rebuilding with up to `count` objects allocates nothing.
    Status reserve(std::size_t count, bool withExtents = false);

    /// Replaces the contents. It is quickest when the objects come nearly in order().
    Status rebuild(const OctreeObjects& objects);

    [[nodiscard]] std::size_t size() const;
    /// The last rebuild's input indices along the Morton curve. Objects that share a cell, 16 at most
    /// unless they coincide, keep their input order. Valid until the next rebuild() or reserve().
    [[nodiscard]] std::span<const std::uint32_t> order() const;
    /// The objects' ids, in that order.
    [[nodiscard]] std::span<const std::uint32_t> ids() const;
    /// How many positions lay outside the box given to the last rebuild. Queries still find them.
    [[nodiscard]] std::size_t outsideCount() const;
    [[nodiscard]] std::size_t memoryBytes() const;

    // For drawing the tree. An index is valid until the next rebuild.

    /// In the order of ids(); the index is below size().
    [[nodiscard]] OctreeObject object(std::size_t index) const;
    [[nodiscard]] OctreeRange topNodes() const;
    /// The nodes below this index are the leaves.
    [[nodiscard]] std::size_t leafCount() const;
    /// The index is a leaf's, or from topNodes() or a node's children.
    [[nodiscard]] OctreeNode node(std::size_t index) const;

    /// Lists the objects that touch each shape.
    Status findInSpheres(Strided<const Sphere> spheres, HitLists& hits, const QueryFilter& filter = {}) const;
    Status findInBoxes(Strided<const Bounds> boxes, HitLists& hits, const QueryFilter& filter = {}) const;
    /// A capsule or box within range counts if the sphere around it touches the cone.
    Status findInCones(Strided<const Cone> cones, HitLists& hits, const QueryFilter& filter = {}) const;

    /// Finds each pair of objects in `mask` whose surfaces are within `distance`, once: list i holds the
    /// partners of the last rebuild's i-th object that have a greater id than it.
    Status findPairs(float distance, HitLists& hits, std::uint32_t mask = kAllGroups) const;

    /// The objects whose surfaces are nearest to each point, by distance and then id.
    Status findNearest(const Positions& points, const NearestDef& def, const NearestBuffers& results,
                       const QueryFilter& filter = {}) const;
    /// Query i asks for the nearest others to the last rebuild's i-th object, from position to position.
    /// It is much quicker than findNearest(). An object whose mask is zero costs almost nothing.
    Status findNeighbors(const NearestDef& def, const NearestBuffers& results,
                         Strided<const std::uint32_t> masks = {}) const;

    /// The first object that each ray or sweep touches; of several, the one with the least id.
    Status cast(Strided<const Ray> rays, Strided<RayHit> hits, const QueryFilter& filter = {}) const;

private:
    friend struct detail::OctreeAccess;
    explicit Octree(detail::Owned<detail::OctreeState> state) : state_(std::move(state)) {}

    detail::Owned<detail::OctreeState> state_;
};

}  // namespace throng
