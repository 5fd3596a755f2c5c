// Puts a plane between each solid and those of its neighbours that it might meet in this step.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/pairs.hpp"
#include "simd/lanes/random.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// An overlap of this share of the smaller radius is left alone, so that a crowd comes to rest.
constexpr float kRestingOverlap = 0.01F;
/// A deeper one that is still allowed opens this fast, in cm/s.
constexpr float kRecoverySpeed = 20;
/// One who comes down on top of a head leaves it this fast, in cm/s.
constexpr float kSlipSpeed = 120;

/// For two with the same axis. Each has a random point, so that the ways of several agree with each other.
THRONG_INLINE Float2 wayApart(Int key, Int otherKey) {
    const auto pointOf = [](Int own) THRONG_INLINE_LAMBDA {
        return Float2{randomUnit(own & kKeyMask, 0), randomUnit(own & kKeyMask, 1)};
    };
    return normalized(pointOf(otherKey) - pointOf(key));
}

class PlaneFinder {
public:
    THRONG_INLINE PlaneFinder(const ContactArgs& args, int first, ContactLanes* room)
        : contacts{room, 0},
          args_(args),
          first_(first),
          places_(laneIndex() + first),
          own_(LaneRows<const Solid>(args.solids, first).read<SolidLanes>()),
          state_(select(firstLanes(args.size - first), own_.outlook.state, 0)),
          solid_(hasFlag(state_, kIsSolid)),
          hasContacts_(solid_ & ~solid_),
          parting_(hasContacts_) {
        if (hasFrames()) frames_.own = framesAt(args, places_);
    }

    THRONG_INLINE void run() {
        const Mask outreaches = hasFlag(state_, kOutreaches);
        Float sight = select(outreaches, kInfinity, own_.outlook.sight);
        Int charger = places_;
        if (const Mask charged = solid_ & (own_.outlook.charger != kNoCharger); any(charged)) {
            charger = addChargers(charged);
            // It may be flung far.
            const Float listed = load(args_.lists.clearances + first_) - 3 * kListedWithin;
            sight = select(charged & ~hasFlag(state_, kAstray), max(sight, listed), sight);
        }
        addListed(sight, charger);
        store(args_.sights + first_, sight);
        writeRows();
    }

    VectorContacts contacts;

private:
    [[nodiscard]] THRONG_INLINE bool hasFrames() const { return args_.ups.blocks != nullptr; }

    /// Before add().
    THRONG_INLINE SolidPlace<Float> placeOf(Int others, const LaneRows<const Solid>& rows) {
        const auto place = rows.read<SolidPlace<Float>>();
        return hasFrames() ? placeInFrames(args_, frames_, own_.place, others, place) : place;
    }

    THRONG_NOINLINE Int addChargers(Mask charged) {
        Spilled others(places_);
        const Spilled ids(own_.outlook.charger & kKeyIdMask);
        for (std::uint32_t lanes = bits(charged); lanes != 0;) {
            const int lane = popLane(lanes);
            others.lanes[lane] = static_cast<std::int32_t>(args_.placeOf[ids[lane]]);
        }
        const LaneRows<const Solid> rows(args_.solids, others.lanes);
        add(charged, load(others.lanes), rows, placeOf(load(others.lanes), rows));
        return load(others.lanes);
    }

    THRONG_INLINE void addListed(Float sight, Int charger) {
        constexpr float kOrderError = 0.07F;  // of a distance, in a list
        const std::int32_t* list = args_.lists.places + firstNeighborOf(first_, args_.lists.length);
        Mask open = solid_;
        for (int k = 0; k < args_.lists.length && any(open); ++k, list += kMaxWidth) {
            const Int others = load(list);
            open &= others != places_;
            if (none(open)) break;
            const LaneRows<const Solid> rows(args_.solids, list);
            const SolidPlace<Float> place = placeOf(others, rows);
            const Float distance = length(horizontal(vectorOf(place) - vectorOf(own_.place)));
            const Float gap = distance - (abs(own_.place.radius) + abs(place.radius));
            if (const Mask near = open & (gap < sight) & (others != charger); any(near))
                add(near, others, rows, place);
            // One that is astray says nothing of those after it.
            open &= (gap - kOrderError * distance - 4 * kListedWithin < sight) | (place.radius < 0.0F) |
                    (own_.place.radius < 0.0F);
        }
    }

    THRONG_INLINE void add(Mask lanes, Int others, const LaneRows<const Solid>& rows,
                           const SolidPlace<Float>& place) {
        const auto identity = rows.read<SolidIdentity<Float, Int>>(offsetof(Solid, identity));
        const SolidPair pair(own_, place, identity);
        lanes &= pair.collides;
        if (hasFrames()) lanes &= frames_.areAligned();
        if (none(lanes)) return;
        const auto wish = rows.read<MoveLanes>(offsetof(Solid, wish));
        const Float3 closing =
            vectorOf(own_.wish) - (hasFrames() ? frames_.toOwn(vectorOf(wish)) : vectorOf(wish));
        PairPlane plane = pair.nearestPlane();
        overlaps_ = select(lanes & pair.startsInside(plane), overlaps_ + 1, overlaps_);
        lanes &= ~pair.passesThrough &
                 ~(pair.startsInside(plane) & hasFlag(own_.identity.key | identity.key, kKeyDispersing));
        if (none(lanes)) return;
        const Mask inside = lanes & pair.startsInside(plane);
        const Mask meets = lanes & (dot(plane.normal, closing) > plane.gap);
        // The nearest plane is out by the square of the move over the diameter.
        if (const Mask rough = meets & (plane.gap > 0.0F) & (lengthSquared(closing) > 0.1F * pair.radius);
            any(rough))
            plane = PairSweep(pair, closing).plane(pair, closing, plane, rough);
        if (const Mask onHead = meets & (plane.normal.z < -0.5F); any(onHead))
            noteHead(onHead, plane.normal, identity.key);

        const Float recovery = min((plane.gap + kRestingOverlap * pair.leastRadius) * 0.25F, 0.0F);
        Float room = max(plane.gap, 0.0F) + max(recovery, -kRecoverySpeed * args_.seconds);
        if (any(inside)) {
            room = select(inside, max(plane.gap, -own_.outlook.partingStep), room);
            plane = partingPlane(inside, pair, plane, identity.key);
            parting_ |= inside;
        }
        const Float mass = abs(own_.wish.extra);
        const Float share = select(mass < kImmovableMass, abs(wish.extra) / (mass + abs(wish.extra)), 0.0F);
        const Mask onlyBlocks = ~inside & (min(own_.wish.extra, wish.extra) < 0.0F) & (share > 0.0F);

        ContactLanes& contact = contacts.list[contacts.count++];
        store(contact.others, select(lanes, others, places_));
        contact.key = identity.key & kKeyMask;
        contact.normal = select(lanes, plane.normal, Float3{});
        if (hasFrames()) theirNormal(args_, contact) = frames_.toOther(contact.normal);
        contact.gap = select(lanes, plane.gap, kNoContact);
        contact.room = select(lanes, room, kNoContact);
        contact.share = select(lanes, select(onlyBlocks, -1.0F, share), 0.0F);
        hasContacts_ |= lanes;
        leastRadius_ = select(lanes, min(leastRadius_, pair.leastRadius), leastRadius_);
    }

    /// Walkers can only part sideways.
    [[nodiscard]] THRONG_NOINLINE PairPlane partingPlane(Mask inside, const SolidPair& pair,
                                                         const PairPlane& plane, Int otherKey) const {
        constexpr float kSameAxis = 1e-4F;  // cm^2
        const Float2 across = horizontal(pair.offset);
        const Float2 sideways = select(lengthSquared(across) < kSameAxis,
                                       wayApart(own_.identity.key, otherKey), normalized(across));
        const Mask rises = hasFlag(state_, kIsAirborne) & (abs(plane.normal.z) > 0.0F);
        return {select(inside & ~rises, Float3{sideways.x, sideways.y, 0.0F}, plane.normal),
                select(inside, kInsideEachOther, plane.gap)};
    }

    THRONG_NOINLINE void noteHead(Mask lanes, const Float3& normal, Int otherKey) {
        const Float2 aside = select(lengthSquared(horizontal(normal)) < 1e-6F,
                                    wayApart(own_.identity.key, otherKey), normalized(horizontal(normal)));
        // Further out, gravity is enough. Between two heads there is nowhere to slip to.
        offHead_ =
            select(lanes, select((heads_ == 0) & (normal.z < -0.9F), aside * -1.0F, Float2{}), offHead_);
        heads_ = select(lanes, heads_ + 1, heads_);
    }

    THRONG_INLINE void writeRows() {
        Float3 target = vectorOf(own_.wish);
        if (const Mask slips = hasFlag(state_, kIsFalling) & (heads_ == 1); any(slips)) {
            const Float2 slip =
                offHead_ * max(kSlipSpeed * args_.seconds - dot(offHead_, horizontal(target)), 0.0F);
            target = select(slips, target + Float3{slip.x, slip.y, 0.0F}, target);
        }
        const Float mass = abs(own_.wish.extra);
        const Float strength = select(hasFlag(state_, kIsForced), -kShovedStrength,
                                      select(parting_ & (mass < kImmovableMass), -kPartingStrength, mass));
        writeMoves(args_.targets[0], first_, target, strength);

        // What is left of its move if it is held back altogether. A walker's height is the floor's to choose.
        Float3 least = {};
        const Mask yields = hasContacts_ & ~hasFlag(state_, kIsFixed);
        if (const Mask carried = yields & hasFlag(state_, kHasLimits | kIsCarried); any(carried))
            least = vectorOf(readLimits<MoveLanes>(args_, first_, carried, offsetof(LevelLimits, carry)));
        least.z = select(hasFlag(state_, kIsAirborne), least.z, target.z);
        writeMoves(args_.moves[0], first_, select(yields, least, target), 0.0F);
        if (contacts.count == 0) {
            writeMoves(args_.targets[1], first_, target, strength);
            writeMoves(args_.moves[1], first_, target, 0.0F);
        }

        Int state = withFlag(withFlag(state_, kHasContacts, hasContacts_), kIsParting, parting_);
        state = withFlag(state, kOverlapsSeveral, overlaps_ > 3);
        store(args_.states + first_, select(yields, state, state & ~kHasLimits));
        store(args_.allowances + first_, leastRadius_ * kAllowedOverlap);
        for (std::int32_t* marks : args_.marks) store(marks + first_, Int(0));
        args_.counts[first_ / kWidth] = static_cast<std::uint8_t>(contacts.count);
    }

    const ContactArgs& args_;
    int first_;
    Int places_;
    SolidLanes own_;
    Int state_;
    Mask solid_, hasContacts_, parting_;
    Float leastRadius_ = kNoContact;
    Int overlaps_ = 0;
    Int heads_ = 0;  ///< that it comes down on
    Float2 offHead_ = {};
    PairFrames frames_;  ///< unless all are upright
};

}  // namespace

bool findPairPlanes(const ContactArgs& args, int begin, int end) {
    ContactLanes* next = firstContactOf(args, begin);
    for (int first = begin; first < end; first += kWidth) {
        PlaneFinder finder(args, first, next);
        finder.run();
        next += finder.contacts.count;
    }
    return next != firstContactOf(args, begin);
}

}  // namespace throng::simd::THRONG_ISA
