#include "core/level/piece_tree.hpp"

#include <span>
#include <utility>

#include "core/level/box_tree.hpp"

namespace throng::detail {
namespace {

/// Plus the sides, which tell flat and thin boxes apart.
double surfaceOf(const Boundsd& box) {
    const Vec3d size = box.size();
    return size.x * size.y + size.y * size.z + size.z * size.x + size.x + size.y + size.z;
}

}  // namespace

void PieceTree::reserve(std::size_t entryLimit) {
    const std::size_t nodeLimit = nodes_.size() + simd::kMaxTreeDepth + 1;
    reserveFor(nodes_, nodeLimit);
    reserveFor(books_, nodeLimit);
    reserveFor(freeNodes_, nodeLimit);
    reserveFor(leafOf_, entryLimit);
    leafOf_.resize(std::max(leafOf_.size(), entryLimit));
    if (nodes_.empty()) newNode();
}

std::int32_t PieceTree::newNode() {
    if (freeNodes_.empty()) {
        freeNodes_.push_back(static_cast<std::int32_t>(nodes_.size()));
        nodes_.emplace_back();
        books_.emplace_back();
    }
    const std::int32_t node = freeNodes_.back();
    freeNodes_.pop_back();
    clear(node);
    return node;
}

void PieceTree::clear(std::int32_t node) {
    books_[node].count = 0;
    for (int slot = 0; slot < simd::kTreeFanout; ++slot) setChild(nodes_[node], slot, kNoTreeItem);
}

void PieceTree::put(std::int32_t node, int slot, const Child& child) {
    books_[node].boxes[slot] = child.box;
    setChild(nodes_[node], slot, worldItem(child.box, child.link));
    (child.link >= 0 ? leafOf_[child.link] : books_[~child.link].parent) = node;
}

int PieceTree::slotOf(std::int32_t node, std::int32_t link) const {
    int slot = 0;
    while (nodes_[node].child[slot] != link) ++slot;
    return slot;
}

Boundsd PieceTree::boundsOf(std::int32_t node) const {
    Boundsd all = kEmptyBounds;
    for (int slot = 0; slot < books_[node].count; ++slot) all = joined(all, books_[node].boxes[slot]);
    return all;
}

void PieceTree::refit(std::int32_t node) {
    for (; node != kRoot; node = books_[node].parent) {
        const std::int32_t parent = books_[node].parent;
        put(parent, slotOf(parent, ~node), {boundsOf(node), ~node});
    }
}

void PieceTree::insert(std::int32_t entry, const Boundsd& box) {
    std::int32_t node = kRoot;
    while (books_[node].count > 0 && nodes_[node].child[0] < 0) {
        const auto boxes = std::span(books_[node].boxes).first(books_[node].count);
        const auto leastGrowth = std::ranges::min_element(boxes, {}, [&](const Boundsd& other) {
            return std::pair(surfaceOf(joined(other, box)) - surfaceOf(other), surfaceOf(other));
        });
        node = ~nodes_[node].child[leastGrowth - boxes.begin()];
    }
    add(node, {box, entry});
}

void PieceTree::add(std::int32_t node, const Child& child) {
    if (books_[node].count == simd::kTreeFanout) {
        split(node, child);
        return;
    }
    put(node, books_[node].count++, child);
    refit(node);
}

/// Halves the children across the axis that their centres spread along most.
void PieceTree::split(std::int32_t node, const Child& extra) {
    std::array<Child, simd::kTreeFanout + 1> children;
    for (int slot = 0; slot < simd::kTreeFanout; ++slot)
        children[slot] = {books_[node].boxes[slot], nodes_[node].child[slot]};
    children.back() = extra;
    Boundsd centers = kEmptyBounds;
    for (const Child& child : children) include(centers, child.box.center());
    int axis = 0;
    while (centers.size()[axis] < longestSide(centers)) ++axis;
    std::ranges::sort(children, {},
                      [&](const Child& child) { return std::pair(child.box.center()[axis], child.link); });

    clear(node);
    // The root stays node 0, so both its halves go down a level.
    const std::int32_t halves[2] = {node == kRoot ? newNode() : node, newNode()};
    for (std::size_t i = 0; i < children.size(); ++i) {
        const std::int32_t half = halves[i < children.size() / 2 ? 0 : 1];
        put(half, books_[half].count++, children[i]);
    }
    if (node == kRoot) add(kRoot, {boundsOf(halves[0]), ~halves[0]});
    refit(halves[0]);
    add(books_[halves[0]].parent, {boundsOf(halves[1]), ~halves[1]});
}

void PieceTree::remove(std::int32_t entry) {
    std::int32_t link = entry;
    for (std::int32_t node = leafOf_[entry];; node = books_[node].parent) {
        const int last = --books_[node].count;
        put(node, slotOf(node, link), {books_[node].boxes[last], nodes_[node].child[last]});
        setChild(nodes_[node], last, kNoTreeItem);
        if (last > 0 || node == kRoot) {
            refit(node);
            return;
        }
        freeNodes_.push_back(node);
        link = ~node;
    }
}

void PieceTree::resize(std::int32_t entry, const Boundsd& box) {
    const std::int32_t leaf = leafOf_[entry];
    put(leaf, slotOf(leaf, entry), {box, entry});
    refit(leaf);
}

std::int32_t PieceTree::anyEntry() const {
    std::int32_t link = ~kRoot;
    while (link < 0) link = nodes_[~link].child[0];
    return link;
}

}  // namespace throng::detail
