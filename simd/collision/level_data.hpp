// The baked level as the kernels read it. core/level writes it.
#pragma once

#include <cstdint>

namespace throng::simd {

/// Vertices are fixed point in the piece's own frame, so neighbours share them exactly, and they stay
/// exact when made relative to a character. They run anticlockwise about the normal, whose Z is not
/// negative. Connected triangles in one plane form a patch and share one normal, bit for bit.
struct PackedTriangle {
    std::int32_t vertices[3][3];
    float normal[3];
};

/// The low bits of a triangle's entry in the tree; the rest is its index.
enum TriangleFlag : std::int32_t {
    kInnerEdgeAb = 1,  ///< the patch continues across this edge
    kInnerEdgeBc = 2,
    kInnerEdgeCa = 4,
    kFrontIsBehind = 8,  ///< the caller's front face looks away from the normal
};
inline constexpr int kTriangleFlagBits = 4;

inline constexpr int kTreeFanout = 16;
inline constexpr int kMaxTreeDepth = 20;

/// A node of a bounding-box tree. Unused children have min above max. The root is node 0.
struct alignas(64) TreeNode {
    std::int32_t min[3][kTreeFanout];
    std::int32_t max[3][kTreeFanout];
    std::int32_t child[kTreeFanout];  ///< an item's entry, or ~index of a node
};

/// A placement in one word: its index plus one, under a count of that index's removals and teleports. 0 is
/// none.
using PlacementTag = std::int32_t;
inline constexpr int kTagIndexBits = 22;
inline constexpr std::int32_t kTagIndexMask = (1 << kTagIndexBits) - 1;

inline constexpr std::int32_t kStill = -1;

/// A triangle is steep if its normal's Z is below this, in its piece's frame.
inline constexpr float kSteepZ = 0.8F;

struct PlacedPiece {
    const TreeNode* nodes;
    const TreeNode* steepNodes;  ///< a tree with at least the steep triangles; null if there are none
    const PackedTriangle* triangles;
    double origin[3];       ///< where the piece's fixed-point zero lies in the world, cm
    double unitsPerCm;      ///< a power of two
    double rotation[3][3];  ///< from the piece's frame to the world's
    bool rotated;
    std::uint32_t layers;
    PlacementTag tag;
    std::int32_t firstKey;  ///< plus a triangle's index: a number unique in the level, for breaking ties
    std::int32_t mover;     ///< its place among those moved since the last step, or kStill
};

inline constexpr std::int32_t kAllPieces = -1;

struct LevelView {
    const TreeNode* nodes;      ///< over the pieces, in whole world centimetres; null if there are none
    const PlacedPiece* pieces;  ///< by handle index
    std::int32_t onlyPiece;     ///< or kAllPieces; spares a search the tree
    bool skipsMovers;
};

}  // namespace throng::simd
