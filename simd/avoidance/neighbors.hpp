// The few nearest capsules or edges to each of a vector of agents, found together.
//
// The agents lie close on the Morton curve, so one descent of the tree serves them all. Each candidate is
// broadcast, and every lane keeps its best in a sorting network of one-word keys: a coarse distance above
// an id. Keys are unique, so the result does not depend on the tree or on who shares the vector.
#pragma once

#include "simd/avoidance/kernels.hpp"
#include "simd/lanes/flags.hpp"
#include "simd/lanes/vec.hpp"
#include "simd/spatial/runs.hpp"

namespace throng::simd::THRONG_ISA {

using AgentLanes = AgentOf<Float, Int>;

inline constexpr std::int32_t kNoKey = ~kSignBit;
inline constexpr int kIdBits = 24;

THRONG_INLINE Int idOf(Int key) { return key & ((1 << kIdBits) - 1); }

/// Keys for squared distances up to a limit, in steps of at most 3% of the distance.
class KeyScale {
public:
    /// A lane whose limit is negative takes nothing.
    THRONG_INLINE explicit KeyScale(Float limit)
        : limit_(limit), least_(asFloat(asInt(max(limit, 1.0F)) - (254 << kStepShift))) {}

    [[nodiscard]] THRONG_INLINE Int keyOf(Mask eligible, Float squared, std::uint32_t id) const {
        const Int step = (asInt(max(squared, least_)) - asInt(least_)) >> kStepShift;
        const Int key = (step << kIdBits) ^ (static_cast<std::int32_t>(id) ^ kSignBit);
        return select(eligible & (squared <= limit_), key, kNoKey);
    }

    /// No squared distance beyond this has a lesser key.
    [[nodiscard]] THRONG_INLINE Float boundOf(Int key) const {
        return min(asFloat(asInt(least_) + ((((key ^ kSignBit) >> kIdBits) + 1) << kStepShift)), limit_);
    }

private:
    static constexpr int kStepShift = 19;  ///< keeps a float's exponent and four bits more

    Float limit_, least_;
};

template <int Count>
struct OldKeys {
    Int keys[Count];  ///< ascending

    THRONG_INLINE OldKeys() {
        for (Int& key : keys) key = kNoKey;
    }

    THRONG_INLINE void offer(Int key) {
        // In a wide vector some lane nearly always takes it, and the branch would cost more than it saves.
        if (kWidth <= 4 && none(key < keys[Count - 1])) return;
        for (int i = Count - 1; i > 0; --i) keys[i] = min(keys[i], max(keys[i - 1], key));
        keys[0] = min(keys[0], key);
    }
};

/// An upright cylinder for each lane, outside which nothing can matter to it.
struct Reach {
    Float2 center;
    Float low, high;
    Float slack;          ///< for the rounding of boxes this far from zero
    Float radius = 0.0F;  ///< negative in a lane that seeks nothing
    Int groups = -1;      ///< that it seeks

    THRONG_INLINE Reach(const AgentBody<Float>& body, Float centerZ)
        : center{body.x, body.y}, slack((abs(body.x) + abs(body.y) + abs(body.z)) * 1e-6F + 0.05F) {
        low = centerZ - body.halfHeight - slack;
        high = centerZ + body.halfHeight + slack;
    }

    THRONG_INLINE void setSquaredRadius(Mask seeks, Float squared) {
        radius = select(seeks, sqrt(max(squared, 0.0F)) * 1.0001F + slack, -1.0F);
    }

    [[nodiscard]] THRONG_INLINE bool touches(const NodeColumns& nodes, int node) const {
        const Float2 nearest = {clamp(center.x, nodes.min[0][node], nodes.max[0][node]),
                                clamp(center.y, nodes.min[1][node], nodes.max[1][node])};
        return any((lengthSquared(nearest - center) <= radius * abs(radius)) & (low <= nodes.max[2][node]) &
                   (high >= nodes.min[2][node]) &
                   ((groups & static_cast<std::int32_t>(nodes.groups[node])) != 0));
    }
};

/// Calls search.scan(firstPlace, endPlace) for the leaves that search.reach touches, which scans may narrow.
template <class Search>
class Descent {
public:
    THRONG_INLINE static void run(const Tree& tree, Search& search) {
        Descent(tree.nodes, search).visit(tree.root, tree.height);
    }

private:
    THRONG_INLINE Descent(const NodeColumns& nodes, Search& search) : nodes_(nodes), search_(search) {
        const Reach& reach = search.reach;
        const Float radius = select(reach.radius < 0.0F, -kInfinity, reach.radius);
        low_ = {reduceMin(reach.center.x - radius), reduceMin(reach.center.y - radius)};
        high_ = {reduceMax(reach.center.x + radius), reduceMax(reach.center.y + radius)};
    }

    void visit(Link run, int height) const {
        const int first = firstOf(run);
        std::uint32_t open = 0;
        forEachVectorOf(run, [&](int node, Mask live) THRONG_INLINE_LAMBDA {
            open |=
                bits(live & (load(nodes_.min[0] + node) <= high_.x) & (load(nodes_.max[0] + node) >= low_.x) &
                     (load(nodes_.min[1] + node) <= high_.y) & (load(nodes_.max[1] + node) >= low_.y))
                << (node - first);
        });
        while (open != 0) {
            const int node = first + popLane(open);
            if (!search_.reach.touches(nodes_, node)) continue;
            const Link below = nodes_.children[node];
            if (height > 1) {
                visit(below, height - 1);
            } else {
                search_.scan(firstOf(below), firstOf(below) + lengthOf(below));
            }
        }
    }

    const NodeColumns& nodes_;
    Search& search_;
    Vec2 low_, high_;  ///< around every lane's reach
};

/// An agent that overlaps this many by a tenth or more is in a heap.

/// Capsules that share some of an agent's height, in the groups that it avoids.
///
/// They rank by d^2 - (r + theirs)^2 + (2r)^2: the squared distance between equals, and the same for
/// anything that touches the agent, whatever its size.
///
/// A lane that proves to be in a heap gives up, since finding the nearest of a heap takes a look at all of
/// it.
template <int Count>
class OldSearch {
public:
    static constexpr int kKept = Count < kHeapSize ? kHeapSize : Count;

    /// `crowd` is null for a tree other than the crowd's, in which every capsule is seen.
    THRONG_INLINE OldSearch(const Tree& tree, const SteerArgs* crowd, const AgentLanes& agents, Mask seeks,
                            Float range)
        : reach(agents.body, agents.body.z),
          scale_(select(seeks, range * range, -kInfinity)),
          heaped_(seeks & ~seeks),
          seeks_(seeks),
          tree_(tree),
          crowd_(crowd),
          agents_(agents) {
        reach.groups = without(agents.avoidGroups, agents.ignoreGroups);
        narrow();
    }

    /// Looks at the places [first, end) first, so that in a dense crowd the descent starts out narrow.
    THRONG_INLINE void run(int first, int end) {
        scanAll(first, end);
        scannedFirst_ = first;
        scannedEnd_ = end;
        Descent<OldSearch>::run(tree_, *this);
    }

    THRONG_INLINE void scan(int first, int end) {
        if (first < scannedFirst_) scanAll(first, min(end, scannedFirst_));
        if (end > scannedEnd_) scanAll(max(first, scannedEnd_), end);
    }

    /// Those whose `found` means nothing.
    [[nodiscard]] THRONG_INLINE Mask heaped() const { return heaped_; }

    OldKeys<kKept> found;  ///< the first `Count` are the nearest
    Reach reach;

private:
    /// Up to 32 places. Most rank too low for every lane, and are sifted out without a branch.
    THRONG_NOINLINE void scanAll(int first, int end) {
        const ObjectColumns& others = tree_.objects;
        const AgentBody<Float>& body = agents_.body;
        const Float radiusSquared = body.radius * body.radius;
        const auto rankOf = [&](int place) THRONG_INLINE_LAMBDA {
            const Float2 offset = {body.x - others.position[0][place], body.y - others.position[1][place]};
            const Float touching = body.radius + others.radius[place];
            return lengthSquared(offset) + (4.0F * radiusSquared - touching * touching);
        };
        Float ranks[32];
        std::uint32_t near = 0;
        for (int place = end - 1; place >= first; --place) {
            ranks[place - first] = rankOf(place);
            near = 2 * near + (bits(ranks[place - first] <= bound_) != 0 ? 1 : 0);
        }
        if (near == 0) return;

        OldKeys<kKept> least = found;
        while (near != 0) {
            const int place = first + popLane(near);
            if (crowd_ != nullptr) {
                if ((crowd_->roles[place] & kSeen) == 0) continue;
                prefetch(crowd_->agents + place);
                prefetch(crowd_->rowOf + others.id[place]);
            }
            const Float levelWith = body.halfHeight + (others.halfSize[2][place] + others.radius[place]);
            const Int groups = static_cast<std::int32_t>(others.groups[place]);
            const Mask skipped = ((groups & agents_.avoidGroups) == 0) |
                                 (agents_.goal.id == static_cast<std::int32_t>(others.id[place]));
            const Mask considered = (abs(body.z - others.position[2][place]) < levelWith) &
                                    ((groups & agents_.ignoreGroups) == 0) & ~skipped;
            least.offer(scale_.keyOf(considered, ranks[place - first], others.id[place]));
        }
        found = least;
        narrow();
    }

    THRONG_INLINE void narrow() {
        const Float radiusSquared = agents_.body.radius * agents_.body.radius;
        const Float heapRank = 3.2F * radiusSquared;
        const Int last = found.keys[kHeapSize - 1];
        heaped_ = (last != kNoKey) & (scale_.boundOf(last) <= heapRank);
        bound_ = select(seeks_ & ~heaped_, max(scale_.boundOf(found.keys[Count - 1]), heapRank), -kInfinity);
        // A capsule whose box lies b away, with b over r, ranks at b^2 + 3r^2 or more.
        reach.setSquaredRadius(seeks_ & ~heaped_, max(bound_ - 3.0F * radiusSquared, radiusSquared));
    }

    KeyScale scale_;
    Float bound_;  ///< no greater rank would be kept
    Mask heaped_;
    Mask seeks_;
    const Tree& tree_;
    const SteerArgs* crowd_;
    const AgentLanes& agents_;
    int scannedFirst_ = 0, scannedEnd_ = 0;
};

struct EdgeLanes {
    Float3 from;
    Float unused;
    Float3 along;
    Float perFlatSquared;

    /// From the point to where the edge passes nearest, seen from above.
    [[nodiscard]] THRONG_INLINE Float3 offsetFrom(const Float3& point) const {
        const Float3 start = from - point;
        return start + along * clamp(-dot(horizontal(start), horizontal(along)) * perFlatSquared, 0.0F, 1.0F);
    }
};

/// Boundary edges that pass within an agent's half height of its feet.
template <int Count>
class EdgeSearch {
public:
    THRONG_INLINE EdgeSearch(const SteerArgs& args, const AgentBody<Float>& body, Mask seeks, Float range)
        : feet{body.x, body.y, body.z - body.halfHeight},
          reach(body, feet.z),
          scale_(select(seeks, range * range, -kInfinity)),
          halfHeight_(body.halfHeight),
          args_(args) {
        reach.setSquaredRadius(seeks, range * range);
        Descent<EdgeSearch>::run(args.boundary, *this);
    }

    THRONG_INLINE void scan(int first, int end) {
        for (int place = first; place < end; ++place) {
            const std::uint32_t id = args_.boundary.objects.id[place];
            const Edge& edge = args_.edges[id];
            const EdgeLanes lanes = {{edge.from[0], edge.from[1], edge.from[2]},
                                     0.0F,
                                     {edge.along[0], edge.along[1], edge.along[2]},
                                     edge.perFlatSquared};
            const Float3 offset = lanes.offsetFrom(feet);
            found.offer(scale_.keyOf(abs(offset.z) <= halfHeight_, lengthSquared(horizontal(offset)), id));
        }
    }

    OldKeys<Count> found;
    Float3 feet;
    Reach reach;

private:
    KeyScale scale_;
    Float halfHeight_;
    const SteerArgs& args_;
};

}  // namespace throng::simd::THRONG_ISA
