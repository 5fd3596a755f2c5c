// A linear octree over points or objects with extent, made to be rebuilt every tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "throng/owned.hpp"
#include "throng/positions.hpp"
#include "throng/runtime.hpp"

namespace throng {

namespace detail {
struct OctreeState;
}

inline constexpr std::size_t kMaxOctreeObjects = std::size_t{1} << 26;

/// A shape around a position: all that lies within `radius` of an axis-aligned box. Zeros make a point.
struct Extent {
    Vec3 halfSize;
    float radius = 0;

    static constexpr Extent sphere(float radius) { return {{}, radius}; }
    static constexpr Extent box(Vec3 halfSize) { return {halfSize, 0}; }
    /// Upright. `halfHeight` runs from the centre to the tip, so it is at least `radius`.
    static constexpr Extent capsule(float radius, float halfHeight) {
        return {{0, 0, halfHeight - radius}, radius};
    }
};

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

/// Const calls may run on several threads at once.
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
    /// How many positions lay outside the box given to the last rebuild. Queries still find them.
    [[nodiscard]] std::size_t outsideCount() const;
    [[nodiscard]] std::size_t memoryBytes() const;

private:
    explicit Octree(detail::Owned<detail::OctreeState> state) : state_(std::move(state)) {}

    detail::Owned<detail::OctreeState> state_;
};

}  // namespace throng
