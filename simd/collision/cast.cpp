// Rays and sweeps against the level: a node's 16 boxes at once, nearest first, then its triangles at once.
#include "simd/collision/cast.hpp"

#include "simd/collision/capsule.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// A few units in a float's last place.
constexpr float kRounding = 5e-7F;

/// The entries of one node whose boxes the cast enters.
struct Leaves {
    std::int32_t entries[kTreeFanout + kWidth];
    int count;
    float earliest;  ///< none is entered sooner
};

/// A moving box in one tree's units. Times are centimetres along the cast.
class BoxCast {
public:
    THRONG_INLINE BoxCast(const double* origin, const double* direction, const double* halfSize) {
        float slack = 2;
        for (int axis = 0; axis < 3; ++axis) slack += abs(static_cast<float>(origin[axis])) * kRounding;
        for (int axis = 0; axis < 3; ++axis) {
            const auto speed = static_cast<float>(direction[axis]);
            backward_[axis] = speed < 0;
            const double lead = (halfSize[axis] * (1 + kRounding) + slack) * (backward_[axis] ? -1 : 1);
            front_[axis] = static_cast<float>(origin[axis] + lead);
            back_[axis] = static_cast<float>(origin[axis] - lead);
            perSpeed_[axis] = (backward_[axis] ? -1.0F : 1.0F) / max(abs(speed), kTiny);
        }
    }

    /// Calls visit(leaves) for what is entered no later than `limit`, which visits may lower.
    template <class Visit>
    THRONG_INLINE void run(const TreeNode* nodes, const double& limit, const Visit& visit) const {
        struct Pending {
            std::int32_t child;
            float time;
        } pending[(kMaxTreeDepth + 1) * kTreeFanout];
        pending[0] = {~0, 0};
        for (int count = 1; count > 0;) {
            const Pending next = pending[--count];
            if (next.time > limit) continue;
            const TreeNode& node = nodes[~next.child];
            float times[kTreeFanout];
            Leaves leaves;
            leaves.count = 0;
            leaves.earliest = kInfinity;
            const int siblings = count;
            for (std::uint32_t lanes = enter(node, static_cast<float>(limit), times); lanes != 0;) {
                const int lane = popLane(lanes);
                if (node.child[lane] >= 0) {
                    leaves.entries[leaves.count++] = node.child[lane];
                    leaves.earliest = min(leaves.earliest, times[lane]);
                    continue;
                }
                int place = count++;
                for (; place > siblings && pending[place - 1].time < times[lane]; --place)
                    pending[place] = pending[place - 1];
                pending[place] = {node.child[lane], times[lane]};
            }
            if (leaves.count > 0) visit(leaves);
        }
    }

private:
    THRONG_INLINE std::uint32_t enter(const TreeNode& node, float limit, float* times) const {
        std::uint32_t entered = 0;
        for (int first = 0; first < kTreeFanout; first += kWidth) {
            Float in = 0.0F;
            Float out = limit;
            for (int axis = 0; axis < 3; ++axis) {
                const Float near = toFloat(load((backward_[axis] ? node.max : node.min)[axis] + first));
                const Float far = toFloat(load((backward_[axis] ? node.min : node.max)[axis] + first));
                in = max(in, (near - front_[axis]) * perSpeed_[axis]);
                out = min(out, (far - back_[axis]) * perSpeed_[axis]);
            }
            in *= 1 - 2 * kRounding;
            store(times + first, in);
            entered |= bits((in <= out) & (load(node.min[0] + first) <= load(node.max[0] + first))) << first;
        }
        return entered;
    }

    float front_[3], back_[3], perSpeed_[3];
    bool backward_[3];
};

class Caster {
public:
    THRONG_INLINE explicit Caster(const LevelCast& cast)
        : cast_(cast),
          direction_{static_cast<float>(cast.direction[0]), static_cast<float>(cast.direction[1]),
                     static_cast<float>(cast.direction[2])},
          hit_{nullptr, cast.length, {}} {}

    THRONG_INLINE LevelHit run(const LevelView& level) {
        const double halfSize[3] = {cast_.radius, cast_.radius, cast_.radius + cast_.halfAxis};
        BoxCast(cast_.origin, cast_.direction, halfSize)
            .run(level.nodes, hit_.distance, [&](const Leaves& leaves) {
                for (int i = 0; i < leaves.count; ++i) {
                    const PlacedPiece& piece = level.pieces[leaves.entries[i]];
                    if ((piece.layers & cast_.layers) != 0) meetPiece(piece);
                }
            });
        return hit_;
    }

private:
    static constexpr int kMaxIterations = 48;
    static constexpr float kAnchorStep = 64;  ///< its multiples are exact floats throughout the world

    struct Contact {
        Mask met;
        Float time;
        Float3 normal;
    };

    THRONG_NOINLINE void meetPiece(const PlacedPiece& piece) {
        double origin[3] = {};
        double direction[3] = {};
        double halfSize[3];
        for (int axis = 0; axis < 3; ++axis) {
            for (int row = 0; row < 3; ++row) {
                const double share = piece.rotation[row][axis] * piece.unitsPerCm;
                origin[axis] += share * (cast_.origin[row] - piece.origin[row]);
                direction[axis] += share * cast_.direction[row];
            }
            halfSize[axis] =
                (cast_.radius + cast_.halfAxis * abs(static_cast<float>(piece.rotation[2][axis]))) *
                piece.unitsPerCm;
        }
        BoxCast(origin, direction, halfSize).run(piece.nodes, hit_.distance, [&](Leaves& leaves) {
            meetLeaves(piece, leaves);
        });
    }

    /// The triangles are made relative to where the cast reaches them, however far it has come.
    THRONG_NOINLINE void meetLeaves(const PlacedPiece& piece, Leaves& leaves) {
        const double start = leaves.earliest;
        float anchor[3];
        float offset[3];
        for (int axis = 0; axis < 3; ++axis) {
            const double position = cast_.origin[axis] + cast_.direction[axis] * start;
            anchor[axis] = floor(static_cast<float>(position / kAnchorStep)) * kAnchorStep;
            offset[axis] = static_cast<float>(position - anchor[axis]);
        }
        PieceFrame frame;
        double low[3];
        double high[3];
        frame.set(piece, {anchor[0], anchor[1], anchor[2]}, {}, low, high);
        store(leaves.entries + leaves.count, Int(leaves.entries[0]));

        const Float3 from = {offset[0], offset[1], offset[2]};
        const float limit = static_cast<float>(hit_.distance - start) * (1 + kRounding);
        for (int first = 0; first < leaves.count; first += kWidth) {
            Triangles triangles;
            frame.unpack(leaves.entries + first, leaves.count - first, triangles);
            const Mask live = firstLanes(leaves.count - first);
            const Contact contact = cast_.radius + cast_.halfAxis > 0 ? sweep(triangles, live, from, limit)
                                                                      : pierce(triangles, live, from);
            if (any(contact.met)) keepFirst(piece, contact, start, triangles.key);
        }
    }

    /// How far the vertices, and so anything computed from them, may be off.
    THRONG_INLINE static Float toleranceOf(const Triangles& triangles) {
        const Float3 reach = max(triangles.high, min(min(triangles.a, triangles.b), triangles.c) * -1.0F);
        return 1e-4F + max(max(reach.x, reach.y), reach.z) * kRounding;
    }

    /// Each edge is moved out by the tolerance, so that no ray slips between neighbours.
    [[nodiscard]] THRONG_INLINE Contact pierce(const Triangles& triangles, Mask live,
                                               const Float3& from) const {
        const Float3 ahead = broadcast(direction_);
        const Float3 a = triangles.a - from, b = triangles.b - from, c = triangles.c - from;
        const Float facing = dot(triangles.normal, ahead);
        const Float tolerance = toleranceOf(triangles);
        const auto weightOpposite = [&](const Float3& start, const Float3& end) {
            const Float weight = flipSign(dot(ahead, cross(start, end - start)), facing);
            live &= weight >= -tolerance * length(end - start);
            return max(weight, 0.0F);
        };
        const Float onA = weightOpposite(b, c), onB = weightOpposite(c, a), onC = weightOpposite(a, b);
        const Float3 point = (a * onA + b * onB + c * onC) * (1.0F / max(onA + onB + onC, kTiny));
        const Float time = dot(point, ahead);
        // Seen edge on, a triangle's moved edges reach far beyond it.
        const Mask onRay = length(point - ahead * time) <= 0.01F + 16.0F * tolerance;
        return {live & onRay & (onA + onB + onC > 0.0F) & (time >= -tolerance), max(time, 0.0F),
                flipSign(triangles.normal, -facing)};
    }

    /// Newton's method on the distance, which is convex in time, so no step goes too far.
    [[nodiscard]] THRONG_INLINE Contact sweep(const Triangles& triangles, Mask live, const Float3& from,
                                              float limit) const {
        const Float tolerance = toleranceOf(triangles) + (cast_.radius + cast_.halfAxis) * kRounding;
        Contact contact = {live & ~live, 0.0F, triangles.normal};
        for (int iteration = 1; any(live); ++iteration) {
            const Nearest nearest = nearestPoints(
                triangles, from + broadcast(direction_) * select(live, contact.time, 0.0F), cast_.halfAxis);
            const Float gap = nearest.distance - cast_.radius;
            const Mask met = iteration < kMaxIterations ? live & (gap <= tolerance) : live;
            contact.met |= met;
            contact.normal = select(met, nearest.normal, contact.normal);
            const Float closing = -dot(nearest.normal, broadcast(direction_));
            live &= ~met & (closing > 1e-7F);
            contact.time = select(live, contact.time + gap / max(closing, 1e-7F), contact.time);
            live &= contact.time <= min(limit, 1e12F);
        }
        return contact;
    }

    THRONG_INLINE void keepFirst(const PlacedPiece& piece, const Contact& contact, double start, Int keys) {
        const Spilled times(contact.time);
        const Spilled laneKeys(keys);
        for (std::uint32_t lanes = bits(contact.met); lanes != 0;) {
            const int lane = popLane(lanes);
            const double distance = start + times[lane];
            if (distance > hit_.distance || (distance == hit_.distance && laneKeys[lane] > key_)) continue;
            const Vec3 normal = laneOf(contact.normal, lane);
            hit_ = {&piece, distance, {normal.x + 0.0F, normal.y + 0.0F, normal.z + 0.0F}};
            key_ = laneKeys[lane];
        }
    }

    const LevelCast& cast_;
    Vec3 direction_;
    LevelHit hit_;
    std::int32_t key_ = ~kSignBit;
};

LevelHit castAtLevel(const LevelView& level, const LevelCast& cast) {
    return level.nodes != nullptr ? Caster(cast).run(level) : LevelHit{};
}

}  // namespace

const CastKernels castKernels = {castAtLevel};

}  // namespace throng::simd::THRONG_ISA
