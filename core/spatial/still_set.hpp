#pragma once

#include "core/base/context.hpp"
#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

/// Objects that never move, and come and go a few at a time. They are kept in many small trees, so a change
/// rebuilds one of those and no call ever pays for the whole set. Its calls may throw std::bad_alloc.
class StillSet {
public:
    struct Object {
        std::uint32_t id;
        Vec3 position;
        Extent extent;
    };

    explicit StillSet(const Context& context);

    /// Adds it whole or not at all.
    void add(const Object& object);
    void remove(std::uint32_t id);

    /// Both must have the same context.
    void swap(StillSet& other) noexcept {
        shelves_.swap(other.shelves_);
        places_.swap(other.places_);
        std::swap(open_, other.open_);
    }

    /// Appends the ids of the objects that touch a shape, once for each shape.
    Status find(Strided<const Sphere> spheres, Strided<const Bounds> boxes, Array<std::uint32_t>& ids);

    [[nodiscard]] Vec3 positionOf(std::uint32_t id) const {
        return shelves_[places_[id] / kShelfSize].objects[places_[id] % kShelfSize].position;
    }

    /// Copies it.
    static void visitState(const Archive<StillSet>& archive);

private:
    static constexpr std::uint32_t kShelfSize = 4096;
    static constexpr std::uint32_t kGone = ~0U;

    struct Shelf {
        Array<Object> objects;  ///< the tree's ids are places in here; those removed have the id kGone
        Octree tree;
        std::uint32_t live = 0;
        bool treeIsCurrent = true;
    };

    Shelf& shelfWithRoom();

    Context context_;
    Array<Shelf> shelves_;
    std::size_t open_ = 0;         ///< the shelf being filled
    Array<std::uint32_t> places_;  ///< by id: its shelf times kShelfSize, plus its place
    HitLists hits_;
};

/// Calls visit(id) for each object of the tree that touches a shape, once for each shape. `hits` is scratch.
template <class Visit>
Status forEachTouching(const Octree& tree, Strided<const Sphere> spheres, Strided<const Bounds> boxes,
                       HitLists& hits, const Visit& visit) {
    for (const bool round : {true, false}) {
        if (round ? spheres.empty() : boxes.empty()) continue;
        THRONG_TRY(round ? tree.findInSpheres(spheres, hits) : tree.findInBoxes(boxes, hits));
        for (std::size_t shape = 0; shape < hits.size(); ++shape) {
            for (const std::uint32_t id : hits[shape]) visit(id);
        }
    }
    return {};
}

}  // namespace throng::detail
