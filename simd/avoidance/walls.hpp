// The level's walls as a vector of agents sees them: steep triangles, cut at the height of each one's centre.
//
// One walk of the level's trees serves all lanes.
#pragma once

#include "simd/avoidance/kernels.hpp"
#include "simd/lanes/frame.hpp"

namespace throng::simd::THRONG_ISA {

/// Relative to each lane's agent.
struct WallSegment {
    Float2 from, along;
    Float2 nearest;  ///< its point
    Float nearestSquared;

    /// Whether it crosses the line from the agent to this point.
    [[nodiscard]] THRONG_INLINE Mask hides(const Float2& point) const {
        const Float fromSide = cross(point, from);
        const Float behind = cross(from, along);
        // The margin closes the seam between two triangles.
        return (fromSide * (fromSide + cross(point, along)) <= 1e-3F * lengthSquared(point)) &
               (behind * (behind - cross(point, along)) < 0.0F);
    }
};

template <class Visit>
class WallSearch {
public:
    /// Calls visit(lanes, segment), in any order, for each wall within `range` of the centres. `frames` is
    /// null if they are upright.
    THRONG_INLINE static void run(const Walls& walls, const Float3& center, const FrameLanes* frames,
                                  Mask seeks, Float range, Float walkableZ, Int layers, const Visit& visit) {
        WallSearch search = {walls, center, frames, seeks, range, walkableZ, layers, visit};
        if (walls.level.onlyPiece != kAllPieces) return search.searchPiece(walls.level.onlyPiece);
        Boxes boxes;
        const Float middle[3] = {center.x, center.y, center.z};
        constexpr Vec3 kAxes[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
        for (int axis = 0; axis < 3; ++axis)
            boxes.set(axis, seeks, middle[axis], walls.origin[axis], search.reachAlong(kAxes[axis]), 1);
        boxes.forEachEntry(walls.level.nodes, 0, [&](std::int32_t piece) { search.searchPiece(piece); });
    }

    const Walls& walls;
    const Float3& center;
    const FrameLanes* frames;
    Mask seeks;
    Float range, walkableZ;
    Int layers;
    const Visit& visit;

private:
    /// A box for each lane, in the units of one tree.
    struct Boxes {
        Float low[3], high[3];
        float least[3], greatest[3];

        THRONG_INLINE void set(int axis, Mask lanes, Float middle, double offset, Float half, double scale) {
            const auto shift = static_cast<float>(offset);
            const Float margin = half + (abs(middle) + abs(shift)) * 1e-6F + 1.0F;
            low[axis] = select(lanes, (middle + shift - margin) * static_cast<float>(scale), kInfinity);
            high[axis] = select(lanes, (middle + shift + margin) * static_cast<float>(scale), -kInfinity);
            least[axis] = reduceMin(low[axis]);
            greatest[axis] = reduceMax(high[axis]);
        }

        template <class VisitEntry>
        void forEachEntry(const TreeNode* nodes, std::int32_t index, const VisitEntry& visitEntry) const {
            const TreeNode& node = nodes[index];
            float from[3][kTreeFanout], to[3][kTreeFanout];
            std::uint32_t near = 0;
            for (int first = 0; first < kTreeFanout; first += kWidth) {
                Mask touches = load(node.min[0] + first) <= load(node.max[0] + first);
                THRONG_UNROLLED
                for (int axis = 0; axis < 3; ++axis) {
                    store(from[axis] + first, toFloat(load(node.min[axis] + first)));
                    store(to[axis] + first, toFloat(load(node.max[axis] + first)));
                    touches &= (load(from[axis] + first) <= greatest[axis]) &
                               (load(to[axis] + first) >= least[axis]);
                }
                near |= bits(touches) << first;
            }
            std::uint32_t touched = 0;
            while (near != 0) {
                const int i = popLane(near);
                touched |= (any((low[0] <= to[0][i]) & (high[0] >= from[0][i]) & (low[1] <= to[1][i]) &
                                (high[1] >= from[1][i]) & (low[2] <= to[2][i]) & (high[2] >= from[2][i]))
                                ? 1U
                                : 0U)
                           << i;
            }
            while (touched != 0) {
                const std::int32_t child = node.child[popLane(touched)];
                child < 0 ? forEachEntry(nodes, ~child, visitEntry) : visitEntry(child);
            }
        }
    };

    /// Of the square that is searched, along a unit vector.
    [[nodiscard]] THRONG_INLINE Float reachAlong(Vec3 way) const {
        if (frames == nullptr) return range * (abs(way.x) + abs(way.y));
        return range * (abs(dot(frames->x, broadcast(way))) + abs(dot(frames->y, broadcast(way))));
    }

    void searchPiece(std::int32_t index) const {
        const PlacedPiece& piece = walls.level.pieces[index];
        const Mask lanes = seeks & ((layers & static_cast<std::int32_t>(piece.layers)) != 0);
        const bool isUpright =
            frames == nullptr && (!piece.rotated || (piece.rotation[2][0] == 0 && piece.rotation[2][1] == 0));
        const TreeNode* const nodes =
            isUpright && none(lanes & (walkableZ > kSteepZ - 1e-3F)) ? piece.steepNodes : piece.nodes;
        if (nodes == nullptr) return;
        const double shift[3] = {walls.origin[0] - piece.origin[0], walls.origin[1] - piece.origin[1],
                                 walls.origin[2] - piece.origin[2]};
        // What turning a large coordinate may lose.
        const Float rounding = (abs(center.x) + abs(center.y) + abs(center.z)) * 1e-6F;
        Boxes boxes;
        for (int axis = 0; axis < 3; ++axis) {
            double turn[3];
            for (int row = 0; row < 3; ++row) turn[row] = rotationOf(piece, row, axis);
            const Vec3 way = {static_cast<float>(turn[0]), static_cast<float>(turn[1]),
                              static_cast<float>(turn[2])};
            boxes.set(axis, lanes, dot(center, broadcast(way)),
                      turn[0] * shift[0] + turn[1] * shift[1] + turn[2] * shift[2],
                      reachAlong(way) + rounding, piece.unitsPerCm);
        }
        boxes.forEachEntry(nodes, 0, [&](std::int32_t entry) {
            cut(piece, shift, piece.triangles[entry >> kTriangleFlagBits], lanes);
        });
    }

    THRONG_INLINE static double rotationOf(const PlacedPiece& piece, int row, int column) {
        if (piece.rotated) return piece.rotation[row][column];
        return row == column ? 1 : 0;
    }

    template <class Number>
    THRONG_INLINE static double turned(const PlacedPiece& piece, int row, const Number* vector) {
        if (!piece.rotated) return vector[row];
        return piece.rotation[row][0] * vector[0] + piece.rotation[row][1] * vector[1] +
               piece.rotation[row][2] * vector[2];
    }

    /// Sets the segment's ends, and returns the lanes that have one.
    THRONG_INLINE Mask cutLevel(const Vec3* corners, WallSegment& wall) const {
        const int lower = corners[1].z < corners[0].z ? 1 : 0;
        const int lowest = corners[2].z < corners[lower].z ? 2 : lower;
        const int highest = corners[2].z < corners[1 - lower].z ? 1 - lower : 2;
        const Vec3 low = corners[lowest], middle = corners[3 - lowest - highest], high = corners[highest];

        const auto crossing = [&](Vec3 from, Vec3 to) THRONG_INLINE_LAMBDA {
            const Vec2 slope = horizontal(to - from) * (1 / max(to.z - from.z, 1e-6F));
            return broadcast(horizontal(from)) - horizontal(center) + broadcast(slope) * (center.z - from.z);
        };
        wall.from = crossing(low, high);
        wall.along = select(center.z < middle.z, crossing(low, middle), crossing(middle, high)) - wall.from;
        return (center.z >= low.z) & (center.z < high.z);
    }

    /// The same where the lanes disagree on which corner is the lowest.
    THRONG_INLINE Mask cutInFrames(const Vec3* corners, WallSegment& wall) const {
        const auto own = [&](int i)
                             THRONG_INLINE_LAMBDA { return frames->toFrame(broadcast(corners[i]) - center); };
        const Float3 a = own(0), b = own(1), c = own(2);
        const auto crosses = [](const Float3& from, const Float3& to) THRONG_INLINE_LAMBDA {
            return (min(from.z, to.z) <= 0.0F) & (max(from.z, to.z) > 0.0F);
        };
        const auto crossing = [&](const Float3& from, const Float3& to) THRONG_INLINE_LAMBDA {
            return horizontal(from) +
                   horizontal(to - from) * (from.z / select(crosses(from, to), from.z - to.z, 1.0F));
        };
        const Float2 onBc = crossing(b, c);
        wall.from = select(crosses(a, b), crossing(a, b), onBc);
        wall.along = select(crosses(c, a), crossing(c, a), onBc) - wall.from;
        return crosses(a, b) | crosses(c, a);
    }

    void cut(const PlacedPiece& piece, const double* shift, const PackedTriangle& triangle,
             Mask lanes) const {
        const auto normal = [&](int row) THRONG_INLINE_LAMBDA {
            return static_cast<float>(turned(piece, row, triangle.normal));
        };
        lanes &=
            walkableZ > (frames == nullptr ? Float(abs(normal(2)))
                                           : abs(dot(frames->z, Float3{normal(0), normal(1), normal(2)})));
        if (none(lanes)) return;
        const double unit = 1 / piece.unitsPerCm;
        Vec3 corners[3];
        for (int i = 0; i < 3; ++i) {
            const auto part = [&](int row) THRONG_INLINE_LAMBDA {
                return static_cast<float>(turned(piece, row, triangle.vertices[i]) * unit - shift[row]);
            };
            corners[i] = {part(0), part(1), part(2)};
        }
        WallSegment wall;
        lanes &= frames == nullptr ? cutLevel(corners, wall) : cutInFrames(corners, wall);
        wall.nearest = wall.from +
                       wall.along * clamp(-dot(wall.from, wall.along) / max(lengthSquared(wall.along), kTiny),
                                          0.0F, 1.0F);
        wall.nearestSquared = lengthSquared(wall.nearest);
        lanes &= wall.nearestSquared <= range * range;
        if (any(lanes)) visit(lanes, wall);
    }
};

/// The nearest point of wall in each of four directions, whatever the order in which walls are met.
struct NearestWalls {
    static constexpr int kCount = 4;

    Float2 points[kCount] = {};
    Float squared[kCount] = {kInfinity, kInfinity, kInfinity, kInfinity};

    THRONG_INLINE void offer(Mask lanes, const WallSegment& wall) {
        const Float2& point = wall.nearest;
        const Mask sides[2] = {point.x > point.y, point.x > -point.y};
        THRONG_UNROLLED
        for (int i = 0; i < kCount; ++i) {
            const Mask wins = (point.x < points[i].x) | ((point.x == points[i].x) & (point.y < points[i].y));
            const Mask nearer =
                lanes & (i % 2 == 0 ? sides[0] : ~sides[0]) & (i < 2 ? sides[1] : ~sides[1]) &
                ((wall.nearestSquared < squared[i]) | ((wall.nearestSquared == squared[i]) & wins));
            points[i] = select(nearer, point, points[i]);
            squared[i] = select(nearer, wall.nearestSquared, squared[i]);
        }
    }

    /// A point is left out if it only continues a nearer wall.
    [[nodiscard]] THRONG_INLINE Mask has(int i) const {
        Mask found = (squared[i] < kInfinity) & (squared[i] > 1e-6F);
        THRONG_UNROLLED
        for (int other = 0; other < kCount; ++other)
            found &=
                ~((squared[other] < squared[i]) & (dot(points[i], points[other]) > 0.97F * squared[other]));
        return found;
    }
};

}  // namespace throng::simd::THRONG_ISA
