// From movement's blocks to the solids' rows.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/solid_lanes.hpp"
#include "simd/lanes/random.hpp"
#include "simd/lanes/trig.hpp"
#include "simd/movement/own_step.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

using SolidTypeLanes = SolidTypeOf<Float, Int>;
using PressLanes = PressMemoryOf<Float, Int>;

/// What the octree and its search have for a vector of slots.
struct Listing {
    std::int32_t ids[kWidth], keys[kWidth];
    float center[3][kWidth], clearances[kWidth];

    THRONG_INLINE Listing(const ContactArgs& args, std::uint32_t slot, Mask live) {
        const std::uint32_t lanes = bits(live);
        std::uint32_t rest = lanes;
        const int first = popLane(rest);
        for (std::uint32_t lane = 0; lane < kWidth; ++lane) {
            const std::uint32_t id = args.ids[slot + ((lanes >> lane & 1) != 0 ? lane : first)];
            const std::uint32_t place = args.placeOf[id];
            ids[lane] = static_cast<std::int32_t>(id);
            keys[lane] = contactKeyOf(id, args.generations[id]);
            args.placeOfSlot[slot + lane] = static_cast<std::int32_t>(place);
            THRONG_UNROLLED
            for (int axis = 0; axis < 3; ++axis)
                center[axis][lane] = args.crowd.objects.position[axis][place];
            clearances[lane] = args.lists.clearances[place];
        }
    }
};

/// Pushes alone would spread a heap as heat spreads. So each member walks off at a velocity of its own, and
/// these fill the unit disc evenly: Roberts's sequence of neighbouring ids, through Shirley's map from the
/// square.
THRONG_INLINE Float2 wayOutOfHeap(Int id, Int draw) {
    const auto signedUnit = [&](std::uint32_t stride) THRONG_INLINE_LAMBDA {
        return toFloat(((id + 1) * static_cast<std::int32_t>(stride)) >> 8) * (2.0F / (1 << 24)) - 1.0F;
    };
    const Float u = signedUnit(0xc13fa9a9U);
    const Float v = signedUnit(0x91e10da5U);
    const Mask isWide = abs(u) > abs(v);
    const Float speed = select(isWide, u, v);
    const Float slant = 45.0F * select(isWide, v, u) / flipSign(max(abs(speed), kTiny), speed);
    const Float spin = select(draw > 1, 360.0F * randomUnit(id, draw), 0.0F);
    const SinCos way = sinCos(select(isWide, slant, 90.0F - slant) + spin);
    return Float2{way.cos, way.sin} * speed;
}

class SolidPublisher {
public:
    THRONG_INLINE SolidPublisher(const ContactArgs& args, const SolidTypeLanes& type, std::uint32_t slot,
                                 Mask live)
        : args_(args),
          type_(type),
          block_(args.motion[slot / kBlockSize]),
          before_(args.before[slot / kBlockSize]),
          lane_(static_cast<int>(slot % kBlockSize)),
          slot_(slot),
          live_(live),
          solid_(live_ & (type.solidTo != 0)),
          flags_(load(block_.flags + lane_)),
          fixed_(hasAny(flags_, kHostDriven | kNoMode)),
          listing_(args, slot, live),
          wish_(load(block_.moved, lane_)) {}

    THRONG_INLINE void publish(PlaceLists& lists) {
        const Mask hosted = hasFlag(flags_, kHostDriven);
        if (any(hosted)) dropJumps(hosted);
        const Float3 start = startCenters();
        const Float clearance = load(listing_.clearances);
        const Mask heaped = solid_ & (clearance == kInHeap);
        const Mask remembers = live_ & hasFlag(flags_, kRemembersContacts);
        raise(kIsSolid, solid_);
        raise(kIsFixed, fixed_);
        raise(kIsAirborne, hasAny(flags_, kOffGround));
        raise(kIsFalling, hasFlag(flags_, kFalling));
        raise(kOnlyBlocks, ~fixed_ & (type_.mass < 0.0F) & (type_.mass > -kImmovableMass));
        raise(kIsHeaped, heaped);
        raise(kHasMemory, remembers);

        PressLanes press = {0.0F, 0.0F, 0.0F, 0};
        if (any(remembers)) {
            static constexpr ContactMemory kNothing = {};
            press = LaneRows<const ContactMemory>(args_.memories, listing_.ids, remembers, kNothing)
                        .read<PressLanes>();
        }
        raise(kRemembersPress, (press.wallX != 0.0F) | (press.wallY != 0.0F) | (press.draw != 0));
        publishLimits({press.wallX, press.wallY});
        if (const Mask leaves = (heaped | (press.secondsToWalk > 0.0F)) & (press.draw < kLastHeapDraw);
            any(leaves))
            disperse(leaves, press.draw);

        const Float drift = length(
            start - Float3{load(listing_.center[0]), load(listing_.center[1]), load(listing_.center[2])});
        const Mask astray = drift > kListedWithin;
        const Float across = length(horizontal(wish_));
        const Float listed = clearance - 2.0F * drift - kListedWithin;
        const Float needed = 2.0F * across + kTouchEnds;
        // A search for each of a heap that is clearing would be slow, and they pass through each other
        // anyway.
        const Mask searches = solid_ & ~heaped & ~hasFlag(state_, kIsDispersing);
        const Mask outreaches = searches & ((listed < needed) | (abs(wish_.z) + drift > args_.steepMove));
        raise(kAstray, astray);
        raise(kOutreaches, outreaches);

        const Float mass = select(hosted, kHostMass, select(fixed_, kImmovableMass, abs(type_.mass)));
        const Float sight = max(needed, across + args_.briskMove);
        const Mask disperses = hasFlag(state_, kIsDispersing);
        const Int key = withFlag(withFlag(load(listing_.keys), kKeyDispersing, disperses), kKeyFromHeap,
                                 disperses | (press.draw > 0));
        const Float halfAxis = load(block_.halfHeight + lane_) - type_.radius;
        const SolidLanes solid = {{start.x, start.y, start.z, select(astray, -type_.radius, type_.radius)},
                                  {halfAxis, type_.groups, type_.solidTo, key},
                                  {wish_.x, wish_.y, wish_.z, flipSign(mass, type_.mass)},
                                  {state_, select(searches, min(sight, listed), sight),
                                   type_.walkSpeed * args_.seconds, kNoCharger}};
        const std::int32_t* const places = args_.placeOfSlot + slot_;
        // A spare lane repeats the first one's place.
        Solid discarded;
        all(live_) ? LaneRows(args_.solids, places).write(solid)
                   : LaneRows(args_.solids, places, live_, discarded).write(solid);

        const Float2 lastMove = load(before_.lastMove, lane_);
        const Spilled lastX(lastMove.x), lastY(lastMove.y);
        for (std::uint32_t lanes = bits(solid_); lanes != 0;) {
            const int lane = popLane(lanes);
            args_.lastSteps[0][places[lane]] = lastX[lane];
            args_.lastSteps[1][places[lane]] = lastY[lane];
        }

        const Float far = length(wish_);
        const Mask announces = searches & (outreaches | astray | (far > args_.briskMove));
        lists.firstCount += compress(lists.first + lists.firstCount, load(places), announces);
        lists.secondCount += compress(lists.second + lists.secondCount, load(places),
                                      solid_ & (astray | (far > args_.farMove)));
    }

private:
    THRONG_INLINE void raise(SolidState flag, Mask lanes) { state_ = select(lanes, state_ | flag, state_); }

    /// A pose that the host's velocity does not explain is a jump, and shoves nobody on the way.
    THRONG_INLINE void dropJumps(Mask hosted) {
        const Float longest =
            length(load(block_.velocity, lane_)) * (1.25F * args_.seconds) + 4.0F * type_.radius;
        wish_ = select(hosted & (lengthSquared(wish_) > longest * longest), Float3{}, wish_);
    }

    [[nodiscard]] THRONG_INLINE Float3 startCenters() const {
        if (args_.ups.blocks != nullptr)
            return turnedCenters(block_, args_.ups.blocks[slot_ / kBlockSize], lane_,
                                 load(block_.feet, lane_) - wish_, args_.origin);
        Float3 offset = load(block_.feet, lane_) - wish_ - broadcast(vectorAt(args_.origin.offset));
        offset.z += load(block_.halfHeight + lane_);
        return load(block_.anchor, lane_) - broadcast(vectorAt(args_.origin.anchor)) + offset;
    }

    THRONG_INLINE static Vec3 vectorAt(const float* parts) { return {parts[0], parts[1], parts[2]}; }

    THRONG_INLINE void publishLimits(Float2 pressedWall) {
        Float3 carry = {};
        Mask limited = lengthSquared(pressedWall) > 0.0F;
        if (args_.piecesMove) {
            carry = load(before_.carry, lane_);
            const Mask carried = lengthSquared(carry) > 0.0F;
            const Mask shoved = carried & (load(before_.isShoved + lane_) != 0);
            pressedWall = select(shoved, normalized(horizontal(carry)) * -1.0F, pressedWall);
            raise(kIsCarried, carried);
            raise(kIsForced, shoved);
            limited |= carried;
        }
        const Mask blocked = (flags_ & (kBlocked | kOffGround)) == kBlocked;
        limited = (limited | blocked) & solid_ & ~fixed_;
        if (none(limited)) return;
        raise(kHasLimits, limited);
        const Float2 ownWall =
            select(blocked, normalized(horizontal(load(block_.blockNormal, lane_))) * -1.0F, Float2{});
        const Float ownLimit = max(dot(ownWall, horizontal(wish_)), dot(ownWall, horizontal(carry)));
        LevelLimits discarded;
        LaneRows(args_.limits, args_.placeOfSlot + slot_, limited, discarded)
            .write(LevelLimitsOf<Float>{
                {{ownWall.x, ownWall.y, ownLimit, 0.0F},
                 {pressedWall.x, pressedWall.y, dot(pressedWall, horizontal(carry)), 0.0F}},
                {carry.x, carry.y, carry.z, 0.0F}});
    }

    THRONG_NOINLINE void disperse(Mask lanes, Int draw) {
        lanes &= solid_ & ~fixed_ & (abs(type_.mass) < kImmovableMass);
        Float2 walk = wayOutOfHeap(load(listing_.ids), draw) * (type_.walkSpeed * args_.seconds);
        if (args_.piecesMove) walk = walk + horizontal(load(before_.carry, lane_));
        wish_ = select(lanes, Float3{walk.x, walk.y, wish_.z}, wish_);
        raise(kIsDispersing, lanes);
    }

    const ContactArgs& args_;
    const SolidTypeLanes& type_;
    const MotionBlock& block_;
    const BeforeMoveBlock& before_;
    int lane_;
    std::uint32_t slot_;
    Mask live_, solid_;
    Int flags_;
    Mask fixed_;
    Listing listing_;
    Float3 wish_;
    Int state_ = 0;
};

}  // namespace

void publishSolids(const ContactArgs& args, std::uint32_t begin, std::uint32_t end, PlaceLists& lists) {
    constexpr std::uint32_t kAhead = 2 * kBlockSize;
    TypeLanes<SolidTypeLanes, SolidType> types(args.types);
    for (std::uint32_t slot = begin; slot < end; slot += kWidth) {
        const Mask live = atFullLod(args.steps, slot, end);
        if (none(live)) continue;
        const MotionBlock& block = args.motion[slot / kBlockSize];
        if (slot % kBlockSize == 0)
            prefetchAhead(block, block.anchor, block.feet, block.moved, block.halfHeight, block.flags,
                          block.type);
        for (std::uint32_t next = slot + kAhead;
             slot + 2 * kAhead + kWidth <= end && next < slot + kAhead + kWidth; ++next) {
            prefetch(args.placeOf + args.ids[next + kAhead]);
            prefetch(args.generations + args.ids[next + kAhead]);
            prefetch(args.solids + args.placeOf[args.ids[next]]);
        }
        SolidPublisher(args, types.of(block.type + slot % kBlockSize), slot, live).publish(lists);
    }
}

}  // namespace throng::simd::THRONG_ISA
