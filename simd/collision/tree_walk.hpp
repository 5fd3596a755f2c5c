#pragma once

#include "simd/collision/level_data.hpp"
#include "simd/lanes/lanes.hpp"

namespace throng::simd::THRONG_ISA {

/// Lists the entries of a box tree that touch a box, in as many instalments as the caller has room for.
class TreeWalk {
public:
    /// Takes the box's corners in the tree's units, which may lie outside the 32-bit range.
    THRONG_INLINE void start(const TreeNode* nodes, const double* low, const double* high) {
        nodes_ = nodes;
        for (int axis = 0; axis < 3; ++axis) {
            below_[axis] = saturate(low[axis]) - kSlack;
            above_[axis] = saturate(high[axis]) + kSlack;
        }
        pending_[0] = ~0;
        head_ = 0;
        tail_ = 1;
    }

    THRONG_INLINE void stop() { head_ = tail_ = 0; }
    [[nodiscard]] THRONG_INLINE bool done() const { return head_ == tail_; }

    /// Visits the nodes that are waiting, and prefetches those that they lead to. Writes up to `room`
    /// entries, which is at least kTreeFanout, and returns their count.
    THRONG_INLINE int descend(std::int32_t* entries, int room) {
        const Int belowX = below_[0], belowY = below_[1], belowZ = below_[2];
        const Int aboveX = above_[0], aboveY = above_[1], aboveZ = above_[2];
        int head = head_;
        int tail = tail_;
        int count = 0;
        for (int waiting = tail - head; waiting > 0 && count + kTreeFanout <= room; --waiting) {
            // Breadth first, where one node's test need not wait for another's; depth first once the
            // list is long, which bounds it.
            const TreeNode& node = nodes_[~(tail < kBreadthLimit ? pending_[head++] : pending_[--tail])];
            for (int first = 0; first < kTreeFanout; first += kWidth) {
                const Mask touches =
                    (load(node.min[0] + first) < aboveX) & (load(node.max[0] + first) > belowX) &
                    (load(node.min[1] + first) < aboveY) & (load(node.max[1] + first) > belowY) &
                    (load(node.min[2] + first) < aboveZ) & (load(node.max[2] + first) > belowZ);
                const Int child = load(node.child + first);
                const Mask isNode = child < 0;
                tail += compress(pending_ + tail, child, touches & isNode);
                count += compress(entries + count, child, touches & ~isNode);
            }
        }
        for (int i = head; i < tail; ++i) {
            const char* node = reinterpret_cast<const char*>(nodes_ + ~pending_[i]);
            for (std::size_t line = 0; line < sizeof(TreeNode); line += 64) prefetch(node + line);
        }
        head_ = head;
        tail_ = tail;
        return count;
    }

private:
    static constexpr int kBreadthLimit = 96;
    /// Covers truncation, the strict comparisons, and the kernels' float rounding.
    static constexpr std::int32_t kSlack = 32;

    THRONG_INLINE static std::int32_t saturate(double value) {
        constexpr double kLimit = 2147483647.0 - 2 * kSlack;
        value = value > -kLimit ? value : -kLimit;
        return static_cast<std::int32_t>(value < kLimit ? value : kLimit);
    }

    const TreeNode* nodes_;
    std::int32_t below_[3];
    std::int32_t above_[3];
    int head_ = 0;
    int tail_ = 0;
    std::int32_t pending_[kBreadthLimit + (kMaxTreeDepth + 2) * kTreeFanout];
};

}  // namespace throng::simd::THRONG_ISA
