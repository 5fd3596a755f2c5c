#pragma once

#include <array>
#include <cstdint>

#include "core/base/memory.hpp"
#include "core/level/geometry.hpp"
#include "simd/collision/level_data.hpp"

namespace throng::detail {

/// A box tree in the kernels' form that is changed an entry at a time. It is an R-tree: full nodes split and
/// all leaves are equally deep, so no change ever costs a rebuild.
class PieceTree {
public:
    explicit PieceTree(Allocator& allocator)
        : nodes_(allocator), books_(allocator), freeNodes_(allocator), leafOf_(allocator) {}

    /// After this, one insertion of an entry below `entryLimit` cannot fail.
    void reserve(std::size_t entryLimit);
    void insert(std::int32_t entry, const Boundsd& box);
    void remove(std::int32_t entry);
    /// Gives an entry a new box where it lies in the tree. It allocates nothing.
    void resize(std::int32_t entry, const Boundsd& box);

    [[nodiscard]] const simd::TreeNode* nodes() const { return nodes_.data(); }
    /// Of all the entries, exactly. There must be one.
    [[nodiscard]] Boundsd bounds() const { return boundsOf(kRoot); }
    /// The tree must not be empty.
    [[nodiscard]] std::int32_t anyEntry() const;

    /// Whether accept(entry) holds for any entry whose box lies above or below the point.
    template <class Accept>
    [[nodiscard]] bool anyCovers(double x, double y, const Accept& accept, std::int32_t node = kRoot) const {
        for (int slot = 0; !books_.empty() && slot < books_[node].count; ++slot) {
            const Boundsd& box = books_[node].boxes[slot];
            if (x < box.min.x || x > box.max.x || y < box.min.y || y > box.max.y) continue;
            const std::int32_t child = nodes_[node].child[slot];
            if (child >= 0 ? accept(child) : anyCovers(x, y, accept, ~child)) return true;
        }
        return false;
    }

    static void visitState(const Archive<PieceTree>& archive);
    /// Calls visit(entry) on those whose boxes touch this one when seen from above.
    template <class Visit>
    void forEachOver(const Boundsd& area, const Visit& visit, std::int32_t node = kRoot) const {
        for (int slot = 0; !books_.empty() && slot < books_[node].count; ++slot) {
            const Boundsd& box = books_[node].boxes[slot];
            if (area.max.x < box.min.x || area.min.x > box.max.x) continue;
            if (area.max.y < box.min.y || area.min.y > box.max.y) continue;
            const std::int32_t child = nodes_[node].child[slot];
            child >= 0 ? visit(child) : forEachOver(area, visit, ~child);
        }
    }

private:
    template <class>
    friend struct Saved;

private:
    static constexpr std::int32_t kRoot = 0;

    struct Child {
        Boundsd box;
        std::int32_t link;  ///< as in TreeNode::child
    };
    /// What the kernels do not need of a node. Its children fill the first `count` slots.
    struct Book {
        std::int32_t parent = kRoot;
        int count = 0;
        std::array<Boundsd, simd::kTreeFanout> boxes;
    };

    std::int32_t newNode();
    void clear(std::int32_t node);
    void put(std::int32_t node, int slot, const Child& child);
    void add(std::int32_t node, const Child& child);
    void split(std::int32_t node, const Child& extra);
    void refit(std::int32_t node);
    [[nodiscard]] int slotOf(std::int32_t node, std::int32_t link) const;
    [[nodiscard]] Boundsd boundsOf(std::int32_t node) const;

    Array<simd::TreeNode> nodes_;
    Array<Book> books_;  ///< beside nodes_
    Array<std::int32_t> freeNodes_;
    Array<std::int32_t> leafOf_;  ///< by entry
};

}  // namespace throng::detail
