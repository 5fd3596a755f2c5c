// Pushing: each pass moves every solid's target out of its neighbours' targets, by its share of the overlap.
//
// A few such passes carry a push only a few bodies deep, which is what keeps the pressure of a crowd from
// adding up. A much stronger pusher must get further. So one who is pushed by it borrows most of its
// strength, yields less to those beyond, and asks for more passes. A borrowed strength is negative.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/passes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// Of a push, for one whose borrowed strength is the greater. It is not 0, so that a wall can push back.
constexpr float kStrongerShare = 0.2F;

/// Of a pusher's strength.
constexpr float kLentShare = 0.7F;
/// A pusher's strength is borrowed if that multiplies one's own mass by this much.
constexpr float kLeastLead = 3;

/// The sum of a lane's corrections.
struct Corrections {
    Float3 sum = {};
    Float squares = 0.0F;
    Float offered = 0.0F;  ///< the greatest strength of those who drive at it
    Mask isNearStrength = firstLanes(0);

    THRONG_INLINE void add(const ContactLanes& contact, const Float3& normalToThem, const MoveLanes& own,
                           const MoveLanes& other) {
        const Float theirs = dot(normalToThem, vectorOf(other));
        const Mask isForced = min(own.extra, other.extra) < -kForcingStrength;
        // Nothing later holds back those who are forced, so what they overlap must not add up from step to
        // step.
        const Float room = select(isForced & (contact.gap != kInsideEachOther),
                                  min(contact.gap, contact.room), contact.room);
        const Float excess = max(dot(contact.normal, vectorOf(own)) - theirs - room, 0.0F);
        Float share = max(contact.share, 0.0F);
        const Mask presses = excess > 0.0F;
        const Mask drives = presses & (theirs < -0.01F) & (share > 0.0F);
        offered = select(drives, max(offered, abs(other.extra)), offered);
        if (const Mask borrows = presses & (min(own.extra, other.extra) < 0.0F); any(borrows)) {
            isNearStrength |= borrows;
            const Mask byRank =
                (share > 0.0F) & (share < 0.999F) & ((contact.gap != kInsideEachOther) | isForced);
            share = select(byRank & (-other.extra > abs(own.extra)), 1 - kStrongerShare, share);
            share = select(byRank & (-own.extra > abs(other.extra)), kStrongerShare, share);
            share = select((contact.share < 0.0F) & (own.extra < -kForcingStrength), 1.0F, share);
        }
        const Float correction = excess * share;
        sum = sum + contact.normal * correction;
        squares += correction * correction;
    }

    /// Corrections that point the same way are averaged, since one of them does for all.
    [[nodiscard]] THRONG_INLINE Float3 total(Mask airborne) const {
        const Float3 free = {sum.x, sum.y, select(airborne, sum.z, 0.0F)};
        return free * min(squares / max(lengthSquared(free), kTiny), 1.0F);
    }
};

/// Returns the lanes that their second wall stopped.
THRONG_INLINE Mask keepFromWalls(const WallLanes& limits, Mask lanes, Float3& target) {
    Mask stopped = lanes;
    for (const WallLimit<Float>& wall : limits.walls) {
        const Float2 toward = {wall.x, wall.y};
        const Float excess = dot(toward, horizontal(target)) - wall.limit;
        stopped = lanes & (excess > 0.0F);
        target = select(stopped, target - Float3{toward.x, toward.y, 0.0F} * excess, target);
    }
    return stopped;
}

/// However many it overlaps, it parts no faster than it walks.
THRONG_NOINLINE Float3 atWalkingPace(const ContactArgs& args, int first, Mask parting, const Float3& target) {
    const LaneRows<const Solid> rows(args.solids, first);
    const Float3 wish = vectorOf(rows.read<MoveLanes>(offsetof(Solid, wish)));
    const Float step = rows.read<SolidOutlook<Float, Int>>(offsetof(Solid, outlook)).partingStep;
    return select(parting, capped(target, max(step, length(wish))), target);
}

}  // namespace

bool pushSolids(const ContactArgs& args, ContactPass given, int begin, int end) {
    JacobiPass pass(args, given, args.targets);
    pass.run(begin, end, [&](int first, VectorContacts contacts, Mask due) THRONG_INLINE_LAMBDA {
        const MoveLanes own = readMoves(pass.from, first);
        Corrections corrections;
        for (ContactLanes& contact : contacts)
            corrections.add(contact, theirNormal(args, contact), own,
                            readMoves(pass.from, &contact.others[0]));

        Int state = load(args.states + first);
        const Mask pushed = due & (corrections.squares > 0.0F);
        const Float borrowed = corrections.offered * kLentShare;
        const Mask borrows =
            pushed & (borrowed > select(own.extra < 0.0F, own.extra * -1.2F, own.extra * kLeastLead));
        const Float strength = select(borrows, -borrowed, own.extra);
        Float3 target =
            select(pushed, vectorOf(own) - corrections.total(hasFlag(state, kIsAirborne)), vectorOf(own));
        if (const Mask parting = pushed & isFromParting(strength); any(parting))
            target = atWalkingPace(args, first, parting, target);
        if (const Mask walled = pushed & hasFlag(state, kHasLimits); any(walled)) {
            const Mask pressed = keepFromWalls(readLimits<WallLanes>(args, first, walled, 0), walled, target);
            state = select(pressed, state | kIsPressed, state);
        }
        store(args.states + first, select(pushed, state | kIsPushed, state));
        writeMoves(pass.to, first, target, strength);
        pass.spread(first, contacts, pushed & (corrections.isNearStrength | borrows), target - vectorOf(own));
        return true;
    });
    return pass.hasMarked;
}

}  // namespace throng::simd::THRONG_ISA
