#include "core/level/piece_access.hpp"

#include "core/level/box_tree.hpp"
#include "core/level/geometry.hpp"

namespace throng::detail {

THRONG_SHAPE(GridPoint, x, y, z);
THRONG_SHAPE(StoredFacet, a, b, c, normal, flags);
THRONG_SHAPE(StoredPiece, fingerprint, origin, unitsPerCm, bounds, sourceTriangles, facets);

namespace {

constexpr std::int32_t kFacetFlags = (1 << simd::kTriangleFlagBits) - 1;

void checkGrid(const StoredPiece& stored) {
    int exponent = 0;
    demand(std::frexp(stored.unitsPerCm, &exponent) == 0.5 && stored.unitsPerCm >= 1 &&
               stored.unitsPerCm <= Grid().unitsPerCm && isWithin(stored.origin, 2 * kMaxCoordinate),
           "a piece's grid is out of range");
    demand(checkBox(stored.bounds, "a piece"));
    demand(!stored.facets.empty() && stored.facets.size() >> (31 - simd::kTriangleFlagBits) == 0,
           "a piece has no triangles, or too many");
}

}  // namespace

void PieceAccess::record(const BakedPiece& piece, Journal& journal) {
    journal.attempt([&] {
        const auto place = std::ranges::lower_bound(journal.pieces, piece.fingerprint);
        if (place != journal.pieces.end() && *place == piece.fingerprint) return;
        journal.pieces.insert(place, piece.fingerprint);
        Array<StoredFacet> facets(piece.triangles.size(), journal.calls.get_allocator().host());
        forEachTreeEntry(piece.nodes, [&](std::int32_t entry) {
            const auto& [corners, normal] = piece.triangles[entry >> simd::kTriangleFlagBits];
            const auto pointOf = [](const auto& corner) {
                return GridPoint{corner[0], corner[1], corner[2]};
            };
            facets[entry >> simd::kTriangleFlagBits] = {pointOf(corners[0]),
                                                        pointOf(corners[1]),
                                                        pointOf(corners[2]),
                                                        {normal[0], normal[1], normal[2]},
                                                        static_cast<std::uint8_t>(entry & kFacetFlags)};
        });
        journal.note("piece",
                     StoredPiece{piece.fingerprint, piece.grid.origin, piece.grid.unitsPerCm, piece.bounds,
                                 static_cast<std::uint32_t>(piece.sourceTriangles), facets});
    });
}

Piece PieceAccess::build(const StoredPiece& stored, Allocator& allocator) {
    checkGrid(stored);
    auto piece = std::allocate_shared<BakedPiece>(HostAllocator<BakedPiece>(allocator), allocator);
    piece->grid = {stored.origin, stored.unitsPerCm};
    piece->bounds = stored.bounds;
    piece->sourceTriangles = stored.sourceTriangles;
    piece->fingerprint = stored.fingerprint;
    piece->triangles.reserve(stored.facets.size());
    Array<TreeItem> items(allocator);
    for (const auto& [a, b, c, normal, flags] : stored.facets) {
        demand(std::abs(dot(normal, normal) - 1) < 0.01F && normal.z >= 0 && flags <= kFacetFlags,
               "a triangle has no direction");
        TreeItem& item = items.emplace_back();
        item.entry = static_cast<std::int32_t>(piece->triangles.size()) << simd::kTriangleFlagBits | flags;
        for (int axis = 0; axis < 3; ++axis) {
            item.min[axis] = std::min({a[axis], b[axis], c[axis]});
            item.max[axis] = std::max({a[axis], b[axis], c[axis]});
        }
        piece->triangles.push_back(
            {{{a.x, a.y, a.z}, {b.x, b.y, b.z}, {c.x, c.y, c.z}}, {normal.x, normal.y, normal.z}});
    }
    buildBoxTree(items, piece->nodes);
    piece->buildSteepTree(items);
    return Piece(std::move(piece));
}

}  // namespace throng::detail
