// Triangles one to a lane, in a character's frame and relative to an anchor near it.
#pragma once

#include "simd/collision/level_data.hpp"
#include "simd/lanes/frame.hpp"

namespace throng::simd::THRONG_ISA {

struct Box {
    Vec3 low, high;

    [[nodiscard]] THRONG_INLINE bool contains(const Box& other) const {
        return (low.x <= other.low.x) & (low.y <= other.low.y) & (low.z <= other.low.z) &
               (high.x >= other.high.x) & (high.y >= other.high.y) & (high.z >= other.high.z);
    }
    [[nodiscard]] THRONG_INLINE Box grown(Vec3 margin) const { return {low - margin, high + margin}; }
    /// Everything it covers on its way along `move`.
    [[nodiscard]] THRONG_INLINE Box swept(Vec3 move) const {
        return {min(low, low + move), max(high, high + move)};
    }
};

/// The axes that one character's collision works in, with Z along its capsule.
class CharacterFrame {
public:
    /// The world's own.
    CharacterFrame() = default;
    /// A unit vector, or zero for the world's own.
    THRONG_INLINE explicit CharacterFrame(Vec3 up) : isTurned_(lengthSquared(up) > 0) {
        if (isTurned_) axes_ = frameAlong(up);
    }

    /// Null for the world's own.
    [[nodiscard]] THRONG_INLINE const Frame* axes() const { return isTurned_ ? &axes_ : nullptr; }
    [[nodiscard]] THRONG_INLINE Vec3 toFrame(Vec3 v) const { return isTurned_ ? axes_.toFrame(v) : v; }
    [[nodiscard]] THRONG_INLINE Vec3 toWorld(Vec3 v) const { return isTurned_ ? axes_.toWorld(v) : v; }
    [[nodiscard]] THRONG_INLINE Box toWorld(const Box& box) const { return isTurned_ ? around(box) : box; }

private:
    [[nodiscard]] THRONG_NOINLINE Box around(const Box& box) const {
        constexpr float kRounding = 0.01F;  // cm
        const Vec3 center = axes_.toWorld((box.low + box.high) * 0.5F);
        return Box{center, center}.grown(axes_.spanOf((box.high - box.low) * 0.500001F) +
                                         Vec3{kRounding, kRounding, kRounding});
    }

    bool isTurned_ = false;
    Frame axes_ = {};
};

struct Triangles {
    Float3 low, high;  ///< bounds; an unused lane's touch nothing
    Float3 normal;     ///< Z is not negative
    Float offset;      ///< the plane is dot(normal, p) = offset
    Float3 a, b, c;    ///< anticlockwise about the normal
    Int key;
    Int flags;               ///< TriangleFlag
    PlacementTag placement;  ///< of them all

    [[nodiscard]] THRONG_INLINE Mask touch(const Box& box) const {
        return (low.x <= box.high.x) & (high.x >= box.low.x) & (low.y <= box.high.y) & (high.y >= box.low.y) &
               (low.z <= box.high.z) & (high.z >= box.low.z);
    }

    /// Positive on the normal's side.
    [[nodiscard]] THRONG_INLINE Float planeDistance(const Float3& point) const {
        return dot(normal, point) - offset;
    }

    /// Whether the point projects onto the face. Neighbours compute the same number for a shared edge,
    /// negated, so no point falls between them.
    [[nodiscard]] THRONG_INLINE Mask faces(const Float3& point) const {
        const Float3 toA = a - point, toB = b - point, toC = c - point;
        return encloses(dot(normal, cross(toA, toB)), dot(normal, cross(toB, toC)),
                        dot(normal, cross(toC, toA)));
    }

    /// Whether the point lies within the face seen from above.
    [[nodiscard]] THRONG_INLINE Mask covers(const Float2& point) const {
        const Float2 toA = horizontal(a) - point, toB = horizontal(b) - point, toC = horizontal(c) - point;
        return encloses(cross(toA, toB), cross(toB, toC), cross(toC, toA));
    }

    /// Whether no vertex lies beyond dot(direction, p) = limit.
    [[nodiscard]] THRONG_INLINE Mask behind(Vec3 direction, float limit) const {
        const Float3 along = broadcast(direction);
        return max(max(dot(along, a), dot(along, b)), dot(along, c)) <= limit;
    }

private:
    THRONG_INLINE static Mask encloses(Float ab, Float bc, Float ca) {
        return (min(min(ab, bc), ca) >= 0.0F) & (ab + bc + ca > 0.0F);
    }
};

/// Turns one placed piece's packed triangles into Triangles about one anchor.
class PieceFrame {
public:
    /// Also gives `box`, which is in the world's axes, in the piece's fixed-point units. `axes` must outlive
    /// this, and is null for the world's.
    THRONG_INLINE void set(const PlacedPiece& piece, Vec3 anchor, const Box& box, double* low, double* high,
                           const Frame* axes = nullptr) {
        piece_ = &piece;
        axes_ = axes;
        const double world[3] = {anchor.x - piece.origin[0], anchor.y - piece.origin[1],
                                 anchor.z - piece.origin[2]};
        const double boxLow[3] = {box.low.x, box.low.y, box.low.z};
        const double boxHigh[3] = {box.high.x, box.high.y, box.high.z};
        unit_ = 1.0F / static_cast<float>(piece.unitsPerCm);
        for (int axis = 0; axis < 3; ++axis) {
            double zero = world[axis];
            double from = boxLow[axis];
            double to = boxHigh[axis];
            if (piece.rotated) {
                zero = from = to = 0;
                for (int row = 0; row < 3; ++row) {
                    const double share = piece.rotation[row][axis];
                    zero += share * world[row];
                    from += share * (share < 0 ? boxHigh[row] : boxLow[row]);
                    to += share * (share < 0 ? boxLow[row] : boxHigh[row]);
                }
            }
            low[axis] = (zero + from) * piece.unitsPerCm;
            high[axis] = (zero + to) * piece.unitsPerCm;
            // The whole part may wrap: only its difference from nearby vertices is used.
            const auto whole = static_cast<std::int64_t>(zero * piece.unitsPerCm);
            whole_[axis] = static_cast<std::int32_t>(whole);
            fraction_[axis] = static_cast<float>(zero * piece.unitsPerCm - static_cast<double>(whole));
        }
    }

    THRONG_INLINE void prefetchTriangle(std::int32_t entry) const {
        const PackedTriangle& triangle = piece_->triangles[entry >> kTriangleFlagBits];
        prefetch(&triangle);
        prefetch(&triangle.normal[2]);
    }

    /// Reads kWidth tree entries, all valid, of which the first `count` are wanted.
    THRONG_INLINE void unpack(const std::int32_t* entries, int count, Triangles& out) const {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane)
            rows[lane] = piece_->triangles + (entries[lane] >> kTriangleFlagBits);
        Float words[12];
        for (std::size_t word = 0; word < 12; word += 4)
            loadColumns(rows, word * sizeof(float), words + word);

        out.a = vertex(words);
        out.b = vertex(words + 3);
        out.c = vertex(words + 6);
        out.normal = {words[9], words[10], words[11]};
        out.flags = load(entries) & ((1 << kTriangleFlagBits) - 1);
        out.key = (load(entries) >> kTriangleFlagBits) + piece_->firstKey;
        out.placement = piece_->tag;
        if (piece_->rotated || axes_ != nullptr) rotate(out);
        out.offset = dot(out.normal, out.a);
        out.low = min(min(out.a, out.b), out.c);
        out.high = max(max(out.a, out.b), out.c);
        out.low.x = select(firstLanes(count), out.low.x, kInfinity);
    }

private:
    THRONG_INLINE Float3 vertex(const Float* words) const {
        return {(toFloat(asInt(words[0]) - whole_[0]) - fraction_[0]) * unit_,
                (toFloat(asInt(words[1]) - whole_[1]) - fraction_[1]) * unit_,
                (toFloat(asInt(words[2]) - whole_[2]) - fraction_[2]) * unit_};
    }

    [[nodiscard]] THRONG_INLINE Frame axesInPiece() const {
        const auto row = [&](int index) THRONG_INLINE_LAMBDA {
            const double* from = piece_->rotation[index];
            return Vec3{static_cast<float>(from[0]), static_cast<float>(from[1]),
                        static_cast<float>(from[2])};
        };
        const Frame world = {row(0), row(1), row(2)};
        if (axes_ == nullptr) return world;
        return {world.toWorld(axes_->x), world.toWorld(axes_->y), world.toWorld(axes_->z)};
    }

    THRONG_NOINLINE void rotate(Triangles& triangles) const {
        const Frame axes = piece_->rotated ? axesInPiece() : *axes_;
        const FrameLanes lanes = {broadcast(axes.x), broadcast(axes.y), broadcast(axes.z)};
        const auto turn = [&](const Float3& v) { return lanes.toFrame(v); };
        const Float3 normal = turn(triangles.normal);
        const Float3 b = turn(triangles.b);
        const Float3 c = turn(triangles.c);
        // Those now facing down are turned over, which reverses their winding.
        const Mask over = normal.z < 0.0F;
        const Int flags = triangles.flags;
        const Int reversed = ((flags & kInnerEdgeAb) << 2) | ((flags & kInnerEdgeCa) >> 2) |
                             ((flags & (kInnerEdgeBc | kFrontIsBehind)) ^ kFrontIsBehind);
        triangles.a = turn(triangles.a);
        triangles.b = select(over, c, b);
        triangles.c = select(over, b, c);
        triangles.normal =
            select(over, normal * -1.0F, normal) + Float3{0.0F, 0.0F, 0.0F};  // no negative zeros
        triangles.flags = select(over, reversed, flags);
    }

    const PlacedPiece* piece_;
    const Frame* axes_;
    std::int32_t whole_[3];
    float fraction_[3];
    float unit_;
};

}  // namespace throng::simd::THRONG_ISA
