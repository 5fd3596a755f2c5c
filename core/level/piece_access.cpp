#include "core/level/piece_access.hpp"

#include "core/level/box_tree.hpp"
#include "core/level/geometry.hpp"

namespace throng::detail {

THRONG_SHAPE(GridPoint, x, y, z);
THRONG_SHAPE(StoredFacet, a, b, c, normal, flags);
THRONG_SHAPE(StoredPiece, fingerprint, origin, unitsPerCm, bounds, sourceTriangles, facets, slots);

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

enum TreeSlot : std::uint8_t { kEmptySlot, kTriangleSlot, kNodeSlot };

Array<std::uint8_t> slotsOf(std::span<const simd::TreeNode> nodes, Allocator& allocator) {
    Array<std::uint8_t> slots(allocator);
    for (const simd::TreeNode& node : nodes) {
        for (int slot = 0; slot < simd::kTreeFanout; ++slot) {
            const bool isUsed = node.min[0][slot] <= node.max[0][slot];
            slots.push_back(!isUsed ? kEmptySlot : node.child[slot] < 0 ? kNodeSlot : kTriangleSlot);
        }
    }
    return slots;
}

/// Makes the tree that slotsOf() described. Its nodes are in depth-first order, and its triangles in theirs.
class TreeLoader {
public:
    TreeLoader(std::span<const std::uint8_t> slots, std::span<const TreeItem> triangles,
               Array<simd::TreeNode>& nodes)
        : slots_(slots), nodes_(nodes) {
        check(slots.size() % simd::kTreeFanout == 0 &&
              std::ranges::count(slots, kTriangleSlot) == std::ssize(triangles));
        nodes.resize(slots.size() / simd::kTreeFanout);
        auto triangle = triangles.begin();
        for (std::size_t i = 0; i < slots.size(); ++i) {
            setChild(nodes[i / simd::kTreeFanout], static_cast<int>(i % simd::kTreeFanout),
                     slots[i] == kTriangleSlot ? *triangle++ : kNoTreeItem);
        }
        linkNext(1);
        check(next_ == nodes.size());
    }

private:
    static void check(bool holds) { demand(holds, "a piece's tree is damaged"); }

    /// Returns the node as its parent holds it.
    TreeItem linkNext(int depth) {
        check(next_ < nodes_.size() && depth <= simd::kMaxTreeDepth);
        const std::size_t index = next_++;
        const auto slots = slots_.subspan(index * simd::kTreeFanout, simd::kTreeFanout);
        check(slots[0] != kEmptySlot);
        simd::TreeNode& node = nodes_[index];
        TreeItem whole = kNoTreeItem;
        whole.entry = ~static_cast<std::int32_t>(index);
        for (int slot = 0; slot < simd::kTreeFanout; ++slot) {
            if (slots[slot] == kNodeSlot) setChild(node, slot, linkNext(depth + 1));
            check(slots[slot] <= kNodeSlot);
            for (int axis = 0; axis < 3; ++axis) {
                whole.min[axis] = std::min(whole.min[axis], node.min[axis][slot]);
                whole.max[axis] = std::max(whole.max[axis], node.max[axis][slot]);
            }
        }
        return whole;
    }

    std::span<const std::uint8_t> slots_;
    Array<simd::TreeNode>& nodes_;
    std::size_t next_ = 0;
};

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
        const Array<std::uint8_t> slots = slotsOf(piece.nodes, facets.get_allocator().host());
        journal.note("piece",
                     StoredPiece{piece.fingerprint, piece.grid.origin, piece.grid.unitsPerCm, piece.bounds,
                                 static_cast<std::uint32_t>(piece.sourceTriangles), facets, slots});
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
    if (stored.slots.empty()) {  // revision 1 stored none
        buildBoxTree(items, piece->nodes);
    } else {
        const TreeLoader loaded(stored.slots, items, piece->nodes);
    }
    piece->buildSteepTree(items);
    return Piece(std::move(piece));
}

}  // namespace throng::detail
