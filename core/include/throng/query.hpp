// What batches of spatial queries take and return.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

#include "throng/math.hpp"
#include "throng/owned.hpp"
#include "throng/strided.hpp"

namespace throng {

namespace detail {
struct HitListsState;
}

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

struct Sphere {
    Vec3 center;
    float radius = 0;
};

/// A field of view: what lies within `range` of the apex and within `halfAngle` of the direction.
struct Cone {
    Vec3 apex;
    Vec3 direction;  ///< of any length but zero
    float range = 0;
    float halfAngle = 0;  ///< 0 to 180 degrees
};

/// With an extent, a sweep: the shape moves from the origin along the ray.
struct Ray {
    Vec3 origin;
    Vec3 direction;  ///< of any length but zero
    float length = std::numeric_limits<float>::infinity();
    Extent extent;
};

struct RayHit {
    float distance = std::numeric_limits<float>::infinity();  ///< infinite for a miss, 0 if it began touching
    std::uint32_t id = 0;
    Vec3 normal;  ///< of length 1, out of the object

    friend constexpr bool operator==(const RayHit&, const RayHit&) = default;
    explicit constexpr operator bool() const { return distance < std::numeric_limits<float>::infinity(); }
};

inline constexpr std::uint32_t kAllGroups = ~std::uint32_t{0};

/// Each buffer is empty or has one element a query.
struct QueryFilter {
    Strided<const std::uint32_t> masks;       ///< finds only objects that are in one of these groups
    Strided<const std::uint32_t> ignoredIds;  ///< such as the asker's own
};

inline constexpr int kMaxNearest = 256;

struct NearestDef {
    int count = 1;  ///< 1 to kMaxNearest
    float maxDistance = std::numeric_limits<float>::infinity();
};

/// Query q's results start at element q * NearestDef::count; those past found[q] are left as they were.
struct NearestBuffers {
    std::span<std::uint32_t> found;
    std::span<std::uint32_t> ids;
    std::span<float> distances;  ///< may be empty
};

/// One list of ids for each query of a batch. Keep it between batches: it allocates only to grow, from
/// the allocator of the first tree that fills it. Running out of memory leaves it with no lists.
class HitLists {
public:
    [[nodiscard]] std::size_t size() const;
    /// Ascending. Valid until the next batch.
    std::span<const std::uint32_t> operator[](std::size_t query) const;

private:
    friend class Octree;
    detail::Owned<detail::HitListsState> state_;
};

}  // namespace throng
