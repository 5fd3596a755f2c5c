#pragma once

#include "core/base/change_lock.hpp"
#include "core/base/context.hpp"
#include "core/base/memory.hpp"
#include "core/spatial/buckets.hpp"
#include "simd/spatial/tree.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

/// The columns of a tree and of its build, carved from one block.
struct OctreeStorage {
    Array<std::byte> block;
    std::size_t capacity = 0;
    simd::ObjectColumns objects = {};  ///< with no room for extents, those columns are null
    simd::NodeColumns nodes = {};
    std::uint32_t* order = nullptr;  ///< each object's input index
    BuildScratch scratch = {};

    // When objects are alike, this many lead the columns that hold the common value already.
    std::size_t filledGroups = 0;
    std::size_t filledExtents = 0;

    explicit OctreeStorage(Allocator& allocator) : block(allocator) {}
    OctreeStorage(Allocator& allocator, std::size_t count, bool withExtents);

    [[nodiscard]] bool hasExtents() const { return objects.radius != nullptr; }
};

struct OctreeState {
    Context context;
    OctreeStorage storage;
    simd::Tree tree = {};
    std::size_t size = 0;
    std::size_t nodeCount = 0;  ///< with the padding after each level
    std::size_t outsideCount = 0;
    ChangeLock lock;

    explicit OctreeState(const Context& resolved) : context(resolved), storage(resolved.allocator) {}
};

template <class Visit>
void forEachColumn(simd::ObjectColumns& to, const simd::ObjectColumns& from, bool withExtents,
                   const Visit& visit) {
    for (int axis = 0; axis < 3; ++axis) visit(to.position[axis], from.position[axis]);
    visit(to.id, from.id);
    visit(to.groups, from.groups);
    if (!withExtents) return;
    for (int axis = 0; axis < 3; ++axis) visit(to.halfSize[axis], from.halfSize[axis]);
    visit(to.radius, from.radius);
}

template <class Visit>
void forEachColumn(simd::NodeColumns& to, const simd::NodeColumns& from, const Visit& visit) {
    for (int axis = 0; axis < 3; ++axis) {
        visit(to.min[axis], from.min[axis]);
        visit(to.max[axis], from.max[axis]);
    }
    visit(to.groups, from.groups);
    visit(to.children, from.children);
}

/// The most nodes of all levels, with their padding, that a tree of this many objects can have.
std::size_t mostNodes(std::size_t objects);

/// Checks the positions and extents, then rebuilds. The storage must be large enough.
Status buildOctree(OctreeState& state, const OctreeObjects& objects);

}  // namespace throng::detail
