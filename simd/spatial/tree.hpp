// The octree as the kernels see it.
//
// Objects are sorted along the Morton curve, and each leaf is a run of them. The leaves are grouped into
// nodes in the same way, and so on up, so every leaf is equally deep and a node's children lie side by
// side, ready to be tested together. Runs end where the curve leaves its largest cell, so they follow
// the octree's cells; empty cells and chains of only children take no space. Each node has the tight box
// of what it holds.
#pragma once

#include <cstdint>

namespace throng::simd {

/// The most objects in a leaf, and the most children of a node.
inline constexpr int kFanout = 16;

/// A run of objects or nodes: its first index, shifted, and its length less one.
using Link = std::uint32_t;
inline constexpr int kLinkShift = 4;

/// Every column may be read kFanout elements past its end.
struct ObjectColumns {
    float* position[3];
    std::uint32_t* id;
    std::uint32_t* groups;
    float* halfSize[3];  ///< null in a tree of points
    float* radius;       ///< likewise
};

struct NodeColumns {
    float* min[3];
    float* max[3];
    std::uint32_t* groups;  ///< of everything below
    Link* children;
};

struct Tree {
    ObjectColumns objects;
    NodeColumns nodes;  ///< the leaves come first, in order
    Link root;          ///< the topmost nodes
    int height;         ///< levels of nodes; 0 in an empty tree
    int leafCount;
};

}  // namespace throng::simd
