// The slow path: one solid's move against everyone near it, another to a lane.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/pairs.hpp"
#include "simd/lanes/shared_words.hpp"
#include "simd/spatial/traversal.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

THRONG_INLINE SolidLanes inEveryLane(const Solid& solid) {
    const auto& [place, identity, wish, outlook] = solid;
    return {{place.x, place.y, place.z, place.radius},
            {identity.halfAxis, identity.groups, identity.solidTo, identity.key},
            {wish.x, wish.y, wish.z, wish.extra},
            {0, 0.0F, 0.0F, 0}};
}

/// Calls visit(places, lanes) for the leaves that a solid's box touches on its way, grown by a margin.
template <class Visit>
class PathSearch {
public:
    THRONG_INLINE PathSearch(const ContactArgs& args, std::int32_t place, const SolidMove& move,
                             const Visit& visit)
        : PathSearch(args.solids[place], visit) {
        Vec3 way = {move.x, move.y, move.z};
        if (args.ups.blocks != nullptr) {
            // Another counts as parallel to it, and so may stand out of its own box by half its axis.
            const Frame frame = frameAlong(upOf(args.ups, args.crowd.objects.id[place]));
            const Vec3 span = frame.spanOf({0, 0, halfAxis_[2]});
            const float lean = args.ups.largestHalfHeight / 2;
            halfAxis_[0] = span.x + lean;
            halfAxis_[1] = span.y + lean;
            halfAxis_[2] = span.z + lean;
            way = frame.toWorld(way);
        }
        const float parts[3] = {way.x, way.y, way.z};
        for (int axis = 0; axis < 3; ++axis)
            perWay_[axis] = 1 / (abs(parts[axis]) > 1e-6F ? parts[axis] : 1e-6F);
    }

    /// Far movers may come twice.
    THRONG_INLINE void run(const ContactArgs& args, float margin) {
        const float rounding = (abs(start_[0]) + abs(start_[1]) + abs(start_[2])) * 1e-6F + kListedWithin;
        reach_ = radius_ + margin + rounding + args.farMove + kListedWithin;
        if (args.crowd.height > 0) visitAll(args.crowd, *searchOf(args.crowd, false));
        reach_ = radius_ + margin + rounding;
        if (args.farMovers.height > 0) visitAll(args.farMovers, *searchOf(args.farMovers, true));
    }

    [[nodiscard]] THRONG_INLINE auto nodeTest() const {
        return [this](int node) THRONG_INLINE_LAMBDA {
            Float enters = 0.0F, leaves = 1.0F;
            THRONG_UNROLLED
            for (int axis = 0; axis < 3; ++axis) {
                const float reach = reach_ + halfAxis_[axis];
                const Float low =
                    (load(tree_->nodes.min[axis] + node) - (start_[axis] + reach)) * perWay_[axis];
                const Float high =
                    (load(tree_->nodes.max[axis] + node) - (start_[axis] - reach)) * perWay_[axis];
                enters = max(enters, min(low, high));
                leaves = min(leaves, max(low, high));
            }
            return enters <= leaves;
        };
    }

    THRONG_INLINE bool visitLeaves(const Link* leaves, int count) const {
        for (int i = 0; i < count; ++i) {
            forEachVectorOf(leaves[i], [&](int first, Mask live) THRONG_INLINE_LAMBDA {
                if (any(live))
                    visit_(idsArePlaces_ ? load(tree_->objects.id + first) : laneIndex() + first, live);
            });
        }
        return true;
    }

private:
    THRONG_INLINE PathSearch(const Solid& solid, const Visit& visit)
        : start_{solid.place.x, solid.place.y, solid.place.z},
          halfAxis_{0, 0, solid.identity.halfAxis},
          radius_(abs(solid.place.radius)),
          visit_(visit) {}

    THRONG_INLINE PathSearch* searchOf(const Tree& tree, bool idsArePlaces) {
        tree_ = &tree;
        idsArePlaces_ = idsArePlaces;
        return this;
    }

    float start_[3], halfAxis_[3], perWay_[3];
    float radius_, reach_ = 0;
    const Tree* tree_ = nullptr;
    bool idsArePlaces_ = false;
    const Visit& visit_;
};

/// A vector of others. Spare lanes hold the solid itself, with which it does not collide.
struct Candidates {
    Spilled<std::int32_t> places;
    LaneRows<const Solid> rows;
    SolidIdentity<Float, Int> identity;
    PairFrames* frames;  ///< null if all are upright
    SolidPair pair;

    THRONG_INLINE Candidates(const ContactArgs& args, const SolidLanes& own, PairFrames& ownFrames,
                             Int others)
        : places(others),
          rows(args.solids, places.lanes),
          identity(rows.read<SolidIdentity<Float, Int>>(offsetof(Solid, identity))),
          frames(args.ups.blocks != nullptr ? &ownFrames : nullptr),
          pair(own,
               frames != nullptr
                   ? placeInFrames(args, *frames, own.place, others, rows.read<SolidPlace<Float>>())
                   : rows.read<SolidPlace<Float>>(),
               identity) {
        if (frames != nullptr) pair.collides &= frames->areAligned();
    }

    /// One of their moves, in the solid's frame.
    [[nodiscard]] THRONG_INLINE Float3 toOwn(const MoveLanes& move) const {
        return frames != nullptr ? frames->toOwn(vectorOf(move)) : vectorOf(move);
    }
};

/// The few who matter most to a solid, in order.
class Threats {
public:
    THRONG_INLINE explicit Threats(int capacity) : capacity_(capacity) {}

    THRONG_INLINE void offer(float rank, std::int32_t id, std::int32_t place) {
        int at = count_;
        while (at > 0 && (rank < list_[at - 1].rank || (rank == list_[at - 1].rank && id < list_[at - 1].id)))
            --at;
        if (at == capacity_ || (at > 0 && list_[at - 1].id == id)) return;
        count_ = min(count_ + 1, capacity_);
        for (int i = count_ - 1; i > at; --i) list_[i] = list_[i - 1];
        list_[at] = {rank, id, place};
    }

    THRONG_INLINE void write(std::int32_t* list, std::int32_t own) const {
        for (int k = 0; k < capacity_; ++k)
            list[std::ptrdiff_t{k} * kMaxWidth] = k < count_ ? list_[k].place : own;
    }

private:
    struct Threat {
        float rank;
        std::int32_t id, place;
    };
    Threat list_[kMostNeighbors];
    int capacity_, count_ = 0;
};

THRONG_NOINLINE void announceOne(const ContactArgs& args, std::int32_t place) {
    const Solid& solid = args.solids[place];
    const SolidLanes own = inEveryLane(solid);
    const bool outreaches = (solid.outlook.state & kOutreaches) != 0;
    const float margin = args.briskMove + kTouchEnds;
    Threats threats(args.lists.length);
    PairFrames frames;
    if (args.ups.blocks != nullptr) frames.own = framesAt(args, place);
    const auto meet = [&](Int places, Mask live) {
        const Candidates others(args, own, frames, select(live, places, place));
        const Float3 closing =
            vectorOf(own.wish) - others.toOwn(others.rows.read<MoveLanes>(offsetof(Solid, wish)));
        const PairSweep sweep(others.pair, closing);
        const Mask near = others.pair.collides & (sweep.leastGap < (outreaches ? margin : 0.0F));
        if (none(near)) return;
        // Those whom it hits come first, by time and then by depth.
        const Spilled ranks(
            select(sweep.leastGap < 0.0F, sweep.time + sweep.leastGap * 1e-5F, 2.0F + sweep.leastGap));
        const Spilled ids(others.identity.key & kKeyIdMask);
        const Spilled charges(toInt(sweep.time * 126.0F) << kKeyIdBits | (solid.identity.key & kKeyIdMask));
        for (std::uint32_t lanes = bits(near); lanes != 0;) {
            const int lane = popLane(lanes);
            if (ranks[lane] < 2) lowerShared(args.solids[others.places[lane]].outlook.charger, charges[lane]);
            if (outreaches) threats.offer(ranks[lane], ids[lane], others.places[lane]);
        }
    };

    std::int32_t* const list = args.lists.places + firstNeighborOf(place, args.lists.length);
    if (outreaches) {
        PathSearch(args, place, solid.wish, meet).run(args, margin);
        return threats.write(list, place);
    }
    std::int32_t listed[kMostNeighbors] = {};
    for (int k = 0; k < args.lists.length; ++k) listed[k] = list[std::ptrdiff_t{k} * kMaxWidth];
    for (int k = 0; k < args.lists.length; k += kWidth)
        meet(load(listed + k), firstLanes(args.lists.length - k));
}

/// Of two who would overlap too far, each gives up the same share of its approach. That is enough unless the
/// other does not, so after one cut it gives up all that is needed.
THRONG_NOINLINE float shareToKeep(const ContactArgs& args, std::int32_t place) {
    const SolidMove* const moves = args.moves[args.lastMoves];
    const SolidLanes own = inEveryLane(args.solids[place]);
    const Float3 move = {moves[place].x, moves[place].y, moves[place].z};
    const float countsOnOther = (args.states[place] & kCutBits) == 0 ? 1 : 0;
    Float least = 1.0F;
    PairFrames frames;
    if (args.ups.blocks != nullptr) frames.own = framesAt(args, place);
    const auto meet = [&](Int places, Mask live) {
        const Candidates others(args, own, frames, select(live, places, place));
        const SolidPair& pair = others.pair;
        const Float3 otherMove = others.toOwn(readMoves(moves, &others.places.lanes[0]));
        const Float3 closing = move - otherMove;
        const PairPlane nearest = pair.nearestPlane();
        const Mask nears =
            pair.collides & ~pair.passesThrough & ~pair.startsInside(nearest) &
            (dot(nearest.normal, closing) > max(nearest.gap + pair.leastRadius * kAllowedOverlap, 0.0F));
        if (none(nears)) return;
        const PairSweep sweep(pair, closing);
        const Mask sinks = nears & (sweep.leastGap < pair.leastRadius * -kAllowedOverlap);
        const PairPlane plane = sweep.plane(pair, closing, nearest, sinks);
        const Float approach = dot(plane.normal, move);
        const Float otherApproach = max(-dot(plane.normal, otherMove), 0.0F) * countsOnOther;
        const Float excess = dot(plane.normal, closing) - max(plane.gap, 0.0F);
        // One that is far off for its move may not know of this one, and cannot reach its start.
        const Mask isUnaware = nearest.gap > 2.0F * length(otherMove);
        const Float share = select(approach > 0.0F, 1.0F - excess / max(approach + otherApproach, kTiny),
                                   select(isUnaware, 0.0F, Float(1.0F)));
        least = select(sinks, min(least, select(approach > 0.0F, min(share, 0.999F), share)), least);
    };
    PathSearch(args, place, moves[place], meet).run(args, 0);
    return max(reduceMin(least), 0.0F);
}

}  // namespace

void announceSolids(const ContactArgs& args, const std::int32_t* places, int count) {
    for (int i = 0; i < count; ++i) announceOne(args, places[i]);
}

void judgeSolids(const ContactArgs& args, const std::int32_t* places, int count, float* shares) {
    for (int i = 0; i < count; ++i) shares[i] = shareToKeep(args, places[i]);
}

}  // namespace throng::simd::THRONG_ISA
