#pragma once

#include "core/base/context.hpp"
#include "core/base/memory.hpp"
#include "core/spatial/zones.hpp"
#include "simd/spatial/neighbors.hpp"
#include "throng/octree.hpp"

namespace throng::detail {

/// Lists the nearest few for each capsule of an octree. It keeps nothing from one search to the next.
class NeighborSearch {
public:
    NeighborSearch(const Context& context, int length)
        : queries(context.allocator),
          context_(context),
          length_(length),
          kinds_(context.allocator),
          placeOf_(context.allocator),
          places_(context.allocator),
          clearances_(context.allocator) {}

    /// After this, a search allocates nothing for ids below the limit and that many kinds, kHidden included.
    void reserve(std::size_t idLimit, std::size_t kinds);

    /// kindOf(id) is a row of `queries`, and is called in parallel. Ids are below 2^kNeighborIdBits.
    template <class KindOf>
    void find(const Octree& tree, std::size_t idLimit, const KindOf& kindOf, const simd::CrowdUps& ups = {}) {
        const std::span<const std::uint32_t> ids = tree.ids();
        resize(ids.size(), idLimit);
        context_.inZone(zones::kNeighbors, ids.size(), [&](Zone& zone) {
            context_.forEachRange(ids.size(), kPlacingGrain, [&](std::size_t begin, std::size_t end) {
                for (std::size_t place = begin; place < end; ++place) {
                    placeOf_[ids[place]] = static_cast<std::uint32_t>(place);
                    kinds_[place] = kindOf(ids[place]);
                }
            });
            zone.truncatedItems = search(tree, ups);
        });
    }

    // Valid until the next search.
    [[nodiscard]] simd::NeighborLists lists() { return {places_.data(), clearances_.data(), length_}; }
    /// By id, for those in the tree.
    [[nodiscard]] const std::uint32_t* placeOf() const { return placeOf_.data(); }
    /// By place, and padded by a vector.
    [[nodiscard]] const std::int32_t* kinds() const { return kinds_.data(); }

    Array<simd::NeighborQuery> queries;  ///< by kind; that of kHidden is all zero

private:
    static constexpr std::size_t kPlacingGrain = 4096;

    void resize(std::size_t count, std::size_t idLimit);
    /// For a profiler, returns how many lists are full.
    std::uint64_t search(const Octree& tree, const simd::CrowdUps& ups);

    Context context_;
    int length_;
    Array<std::int32_t> kinds_;
    Array<std::uint32_t> placeOf_;
    Array<std::int32_t> places_;
    Array<float> clearances_;
};

}  // namespace throng::detail
