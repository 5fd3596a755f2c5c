// A walker may cross a whole patch on one cached floor plane, however finely the patch is tessellated.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "core/level/facets.hpp"
#include "simd/collision/level_data.hpp"

namespace throng::detail {
namespace {

/// How far a facet's vertices may lie from its patch's plane, in grid units.
constexpr double kPatchTolerance = 2;
/// Bounds the work at an edge that very many facets share.
constexpr int kMostNeighbors = 8;
constexpr std::uint32_t kNone = ~0U;

/// Links the sides that lie on one edge into a ring. Side 3f + i runs from vertex i of facet f to the next.
class EdgeRings {
public:
    EdgeRings(std::span<const Facet> facets, Allocator& allocator) : facets_(facets), next_(allocator) {
        next_.resize(3 * facets.size());
        Array<std::uint32_t> table(std::bit_ceil(4 * facets.size()), kNone, allocator);
        for (std::uint32_t side = 0; side < next_.size(); ++side) {
            std::size_t slot = (hash(start(side)) + hash(end(side))) & (table.size() - 1);
            while (table[slot] != kNone && !onOneEdge(table[slot], side))
                slot = (slot + 1) & (table.size() - 1);
            if (table[slot] == kNone) {
                table[slot] = next_[side] = side;
            } else {
                next_[side] = std::exchange(next_[table[slot]], side);
            }
        }
    }

    template <class Visit>
    void forEachOtherSide(std::uint32_t side, Visit&& visit) const {
        std::uint32_t other = next_[side];
        for (int i = 0; i < kMostNeighbors && other != side; ++i, other = next_[other]) visit(other);
    }

    [[nodiscard]] GridPoint start(std::uint32_t side) const { return facets_[side / 3].vertices[side % 3]; }
    [[nodiscard]] GridPoint end(std::uint32_t side) const {
        return facets_[side / 3].vertices[(side + 1) % 3];
    }

private:
    static std::size_t hash(GridPoint point) {
        std::uint64_t mixed = 0;
        for (int axis = 0; axis < 3; ++axis) {
            mixed = (mixed ^ static_cast<std::uint32_t>(point[axis])) * 0x9e3779b97f4a7c15U;
            mixed ^= mixed >> 32;
        }
        return static_cast<std::size_t>(mixed);
    }

    [[nodiscard]] bool onOneEdge(std::uint32_t a, std::uint32_t b) const {
        return (start(a) == end(b) && end(a) == start(b)) || (start(a) == start(b) && end(a) == end(b));
    }

    std::span<const Facet> facets_;
    Array<std::uint32_t> next_;
};

bool liesInPlaneOf(const Facet& facet, const Facet& seed) {
    return std::ranges::all_of(facet.vertices, [&](GridPoint vertex) {
        return std::abs(dot(toDouble(vertex) - toDouble(seed.vertices[0]), seed.normal)) <= kPatchTolerance;
    });
}

/// Labels each facet with its patch's seed. The largest facets, whose normals are the truest, go first.
Array<std::uint32_t> growPatches(std::span<const Facet> facets, const EdgeRings& rings,
                                 Allocator& allocator) {
    Array<std::uint64_t> largestFirst(allocator);
    largestFirst.reserve(facets.size());
    for (std::uint32_t i = 0; i < facets.size(); ++i) {
        const Vec3d area = facets[i].areaVector();
        // Whole powers of two only, so that facets of like size stay in the caller's order, near in memory.
        const std::uint64_t exponent = std::bit_cast<std::uint64_t>(dot(area, area)) >> 54;
        largestFirst.push_back(~exponent << 32 | i);
    }
    std::ranges::sort(largestFirst);

    Array<std::uint32_t> patchOf(facets.size(), kNone, allocator);
    Array<std::uint32_t> frontier(allocator);
    for (const std::uint64_t ranked : largestFirst) {
        const auto seed = static_cast<std::uint32_t>(ranked);
        if (patchOf[seed] != kNone) continue;
        patchOf[seed] = seed;
        frontier.push_back(seed);
        while (!frontier.empty()) {
            const std::uint32_t facet = frontier.back();
            frontier.pop_back();
            for (std::uint32_t side = 3 * facet; side < 3 * facet + 3; ++side) {
                rings.forEachOtherSide(side, [&](std::uint32_t other) {
                    if (patchOf[other / 3] != kNone || !liesInPlaneOf(facets[other / 3], facets[seed]))
                        return;
                    patchOf[other / 3] = seed;
                    frontier.push_back(other / 3);
                });
            }
        }
    }
    return patchOf;
}

/// Reverses the winding; edge AB becomes CA and the other way round.
void reverse(Facet& facet) {
    std::swap(facet.vertices[1], facet.vertices[2]);
    const bool innerAb = (facet.flags & simd::kInnerEdgeAb) != 0;
    const bool innerCa = (facet.flags & simd::kInnerEdgeCa) != 0;
    if (innerAb != innerCa) facet.flags ^= simd::kInnerEdgeAb | simd::kInnerEdgeCa;
}

}  // namespace

void joinPatches(std::span<Facet> facets, Allocator& allocator) {
    for (Facet& facet : facets) {
        if (facet.normal.z < 0) facet.normal = facet.normal * -1;
        facet.normal = facet.normal + Vec3d{};  // no negative zeros
    }
    const EdgeRings rings(facets, allocator);
    const Array<std::uint32_t> patchOf = growPatches(facets, rings, allocator);
    for (std::size_t i = 0; i < facets.size(); ++i) {
        facets[i].normal = facets[patchOf[i]].normal;
        if (dot(facets[i].areaVector(), facets[i].normal) < 0) facets[i].flags = simd::kFrontIsBehind;
    }

    // A neighbour lies across an edge, and not folded back over it, if it runs the edge the other way.
    const auto woundStart = [&](std::uint32_t side) {
        return (facets[side / 3].flags & simd::kFrontIsBehind) != 0 ? rings.end(side) : rings.start(side);
    };
    for (std::uint32_t side = 0; side < 3 * facets.size(); ++side) {
        rings.forEachOtherSide(side, [&](std::uint32_t other) {
            if (patchOf[other / 3] == patchOf[side / 3] && woundStart(other) != woundStart(side)) {
                facets[side / 3].flags |= simd::kInnerEdgeAb << side % 3;
            }
        });
    }
    for (Facet& facet : facets) {
        if ((facet.flags & simd::kFrontIsBehind) != 0) reverse(facet);
    }
}

}  // namespace throng::detail
