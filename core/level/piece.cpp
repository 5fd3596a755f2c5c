#include <algorithm>
#include <cmath>

#include "core/level/baked_piece.hpp"
#include "core/level/box_tree.hpp"
#include "core/level/shapes.hpp"
#include "throng/hash.hpp"
#include "throng/level.hpp"

namespace throng {
namespace {

using namespace detail;

/// The finest grid that spans the bounds. Its origin is a round number, so round coordinates stay exact.
Grid gridFor(const Boundsd& bounds) {
    constexpr double kOriginSpacing = 1024;
    constexpr double kLargestUnit = 2.14e9;
    Grid grid;
    for (int axis = 0; axis < 3; ++axis) {
        grid.origin[axis] = std::floor(bounds.center()[axis] / kOriginSpacing + 0.5) * kOriginSpacing;
    }
    while ((longestSide(bounds) / 2 + kOriginSpacing) * grid.unitsPerCm > kLargestUnit) grid.unitsPerCm /= 2;
    return grid;
}

template <class Vertices>
TreeItem treeItemFor(const Vertices& vertices, std::int32_t entry) {
    TreeItem item;
    for (int axis = 0; axis < 3; ++axis) {
        item.min[axis] = std::min({vertices[0][axis], vertices[1][axis], vertices[2][axis]});
        item.max[axis] = std::max({vertices[0][axis], vertices[1][axis], vertices[2][axis]});
    }
    item.entry = entry;
    return item;
}

void buildTight(Array<TreeItem>& items, Array<simd::TreeNode>& nodes) {
    Array<simd::TreeNode> grown(nodes.get_allocator());
    buildBoxTree(items, grown);
    nodes.assign(grown.begin(), grown.end());  // without the spare capacity
}

/// Stores the facets in the order of the tree's nodes, so that neighbours share cache lines.
void pack(std::span<const Facet> facets, BakedPiece& piece) {
    piece.triangles.reserve(facets.size());
    forEachTreeEntry(piece.nodes, [&](std::int32_t& entry) {
        const Facet& facet = facets[entry];
        entry = static_cast<std::int32_t>(piece.triangles.size()) << simd::kTriangleFlagBits | facet.flags;
        simd::PackedTriangle& packed = piece.triangles.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            for (int corner = 0; corner < 3; ++corner)
                packed.vertices[corner][axis] = facet.vertices[corner][axis];
            packed.normal[axis] = static_cast<float>(facet.normal[axis]);
        }
    });
}

std::uint64_t fingerprintOf(const TrianglesDef& def) {
    std::uint64_t hash = 0;
    for (std::size_t first = 0; first < def.indices.size(); first += 3) {
        HashedWords corners;
        for (const std::uint32_t index : def.indices.subspan(first, 3)) corners.add(def.vertices[index]);
        hash = corners.hash(hash);
    }
    return hash;
}

Status bakeInto(BakedPiece& piece, const TrianglesDef& def, Allocator& allocator) {
    THRONG_TRY(detail::validate(def));
    if (def.indices.empty()) return invalid("there are no triangles");
    piece.bounds = kEmptyBounds;
    for (const std::uint32_t index : def.indices) include(piece.bounds, def.vertices[index]);
    if (longestSide(piece.bounds) > kMaxPieceSize) {
        return fail(ErrorCode::LimitExceeded, "the triangles span ", longestSide(piece.bounds),
                    " cm; the limit for one piece is ", kMaxPieceSize);
    }
    piece.grid = gridFor(piece.bounds);

    Array<Facet> facets(allocator);
    const Result<std::size_t> kept = makeFacets(def, piece.grid, facets);
    THRONG_TRY(kept.status());
    if (facets.empty()) return invalid("none of the ", def.indices.size() / 3, " triangles has any area");
    piece.sourceTriangles = *kept;
    piece.fingerprint = fingerprintOf(def);
    joinPatches(facets, allocator);

    Array<TreeItem> items(facets.size(), allocator);
    for (std::size_t i = 0; i < facets.size(); ++i)
        items[i] = treeItemFor(facets[i].vertices, static_cast<std::int32_t>(i));
    buildTight(items, piece.nodes);
    pack(facets, piece);
    piece.buildSteepTree(items);
    return {};
}

template <class Shape>
Result<Piece> bakeShape(const Shape& def, Allocator* allocator) {
    return guarded([&]() -> Result<Piece> {
        Array<Vec3d> vertices(allocatorOrHeap(allocator));
        Array<std::uint32_t> indices(allocatorOrHeap(allocator));
        THRONG_TRY(appendShape(vertices, indices, def));
        return Piece::bake(TrianglesDef{vertices, indices}, allocator);
    });
}

}  // namespace

void detail::BakedPiece::buildSteepTree(Array<TreeItem>& items) {
    items.clear();
    forEachTreeEntry(nodes, [&](std::int32_t entry) {
        const simd::PackedTriangle& triangle = triangles[entry >> simd::kTriangleFlagBits];
        if (triangle.normal[2] < simd::kSteepZ) items.push_back(treeItemFor(triangle.vertices, entry));
    });
    hasSteepTriangles = !items.empty();
    if (hasSteepTriangles && 2 * items.size() < triangles.size()) buildTight(items, steepNodes);
}

Result<Piece> Piece::bake(const TrianglesDef& def, Allocator* allocator) {
    return guarded([&]() -> Result<Piece> {
        Allocator& memory = allocatorOrHeap(allocator);
        auto baked = std::allocate_shared<BakedPiece>(HostAllocator<BakedPiece>(memory), memory);
        THRONG_TRY(bakeInto(*baked, def, memory));
        return Piece(std::move(baked));
    });
}

Result<Piece> Piece::bake(const BoxDef& def, Allocator* allocator) { return bakeShape(def, allocator); }
Result<Piece> Piece::bake(const HeightfieldDef& def, Allocator* allocator) {
    return bakeShape(def, allocator);
}

Boundsd Piece::bounds() const { return baked_->bounds; }
std::size_t Piece::triangleCount() const { return baked_->sourceTriangles; }
std::size_t Piece::memoryBytes() const {
    return sizeof(BakedPiece) + bytesHeld(baked_->triangles) + bytesHeld(baked_->nodes) +
           bytesHeld(baked_->steepNodes);
}

}  // namespace throng
