// Which objects lie in any of a set of regions, and who entered and left since the last update.
#pragma once

#include <cstdint>
#include <span>

#include "throng/octree.hpp"

namespace throng {

namespace detail {
struct ActivationState;
}

class MortonGrid;

/// Selects the smallest node of a grid that holds both points.
struct NodeRegion {
    Vec3 a, b;
};

/// An object is active if it is in `mask` and touches any region.
struct ActivationRegions {
    Strided<const Sphere> spheres;
    Strided<const Bounds> boxes;
    Strided<const NodeRegion> nodes;
    const MortonGrid* grid = nullptr;  ///< needed by `nodes`
    std::uint32_t mask = kAllGroups;
};

class Activation {
public:
    /// Nothing is active at first. Updates run on the tree's executor, so only an allocator is needed.
    static Result<Activation> create(Allocator* allocator = nullptr);

    /// Costs in proportion to the active objects, not to the tree. An object that is gone from the tree
    /// has left. Allocates only when more objects are found than ever before.
    Status update(const Octree& tree, const ActivationRegions& regions);

    /// Ids, ascending and without repeats. Valid until the next update.
    [[nodiscard]] std::span<const std::uint32_t> active() const;
    [[nodiscard]] std::span<const std::uint32_t> entered() const;
    [[nodiscard]] std::span<const std::uint32_t> left() const;

private:
    explicit Activation(detail::Owned<detail::ActivationState> state) : state_(std::move(state)) {}

    detail::Owned<detail::ActivationState> state_;
};

}  // namespace throng
