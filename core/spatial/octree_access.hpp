// What other systems of the library need of an Octree beyond its public calls.
#pragma once

#include "core/spatial/octree_state.hpp"
#include "simd/spatial/query.hpp"

namespace throng::detail {

struct OctreeAccess {
    /// The kernels' view, valid until the next rebuild; of height 0 if the tree is empty.
    static simd::Tree view(const Octree& octree) {
        return octree.size() == 0 ? simd::Tree{} : octree.state_->tree;
    }

    static OctreeState& stateOf(Octree& octree) { return *octree.state_; }
    static const OctreeState& stateOf(const Octree& octree) { return *octree.state_; }

    /// Copies it. Files hold at most its objects.
    static void visitState(const Archive<Octree>& archive);

    /// Views of each member of these.
    static OctreeObjects columnsOf(std::span<const OctreeObject> objects, std::optional<Bounds> box = {}) {
        const auto each = [&]<class T>(T OctreeObject::* member) {
            return Strided<const T>(objects.empty() ? nullptr : &(objects[0].*member), objects.size(),
                                    sizeof(OctreeObject));
        };
        return {each(&OctreeObject::position), each(&OctreeObject::id), each(&OctreeObject::groups),
                each(&OctreeObject::extent), box};
    }

    /// One valid ray, on this thread.
    static RayHit cast(const Octree& octree, const Ray& ray, simd::Filter filter);

    /// Throws std::bad_alloc.
    static Octree make(const Context& context) {
        return Octree(makeOwned<OctreeState>(context.allocator, context));
    }
};

}  // namespace throng::detail
