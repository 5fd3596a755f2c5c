// Blocking: everyone starts from no move at all, which is safe, and each pass takes it toward its target.
//
// A pass divides the room left between two, and each keeps to its part, so no pass can make an overlap.
// Nobody counts on room that a neighbour has yet to leave. A crowd that cannot move so stays exactly where it
// is, however deep it is and however hard it presses.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/passes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

/// They may sink this far into each other, so that rounding does not hold up a push. In cm.
constexpr float kContactSkin = 0.02F;
/// The claim on room that one makes in any direction, since it may slide there, over its distance to go.
constexpr float kSlidingClaim = 0.1F;

/// A rigid pack moves only if a push reaches all the way through it at once. So under this many times their
/// mass, they give by this share of the overlap allowed, and the push gets through in a few steps.
constexpr float kOverwhelmingStrength = 40;
constexpr float kGivenShare = 0.8F;
/// A push that turns someone back loses this many times its last move, up to the second, in cm/s. Otherwise
/// one who is pressed from both sides would be handed to and fro.
constexpr float kTurnDamping = 4;
constexpr float kMostTurnDamping = 40;

THRONG_INLINE Float roughLength(const Float3& a) { return abs(a.x) + abs(a.y) + abs(a.z); }

/// The planes that a lane's step in this pass must keep within. Each lets it stay where it is.
class Cell {
public:
    THRONG_INLINE void add(const Float3& normal, Float limit) { sides_[count_++] = {normal, limit}; }

    /// Goes along `way` until it meets a side, then along that, and if it is airborne along a crease too.
    /// Sets `blocked` where the step is not the whole way.
    [[nodiscard]] THRONG_INLINE Float3 slide(const Float3& way, Mask airborne, Mask& blocked) const {
        const Float rounding = roughLength(way) * 1e-5F + 1e-6F;
        const Hit first = firstHit<false>({}, way, rounding);
        blocked = first.isHit;
        if (none(blocked)) return way;
        Float3 step = way * first.share;
        const Float3 rest = way - step;
        const Float3 side = {first.normal.x, first.normal.y, select(airborne, first.normal.z, 0.0F)};
        const Float3 along = rest - side * (dot(side, rest) / max(lengthSquared(side), kTiny));
        const Hit second = firstHit<true>(step, along, rounding);
        step = step + along * second.share;
        if (const Mask wedged = airborne & second.isHit; any(wedged)) {
            const Float3 crease = cross(first.normal, second.normal);
            const Float3 onward = crease * (dot(crease, way - step) / max(lengthSquared(crease), 1e-4F));
            step = select(wedged, step + onward * firstHit<true>(step, onward, rounding).share, step);
        }
        return step;
    }

private:
    struct Side {
        Float3 normal;
        Float limit;
    };
    struct Hit {
        Mask isHit;
        Float share;
        Float3 normal;
    };

    template <bool kHasMoved>
    [[nodiscard]] THRONG_INLINE Hit firstHit(const Float3& from, const Float3& way, Float rounding) const {
        // Of several sides that it touches, this picks the one that it heads into most.
        constexpr float kTie = 1e-4F;
        Hit hit = {firstLanes(0), 1.0F, {}};
        Float hitRoom = 1.0F, hitClosing = 1.0F;
        for (int i = 0; i < count_; ++i) {
            const Side& side = sides_[i];
            const Float room = kHasMoved ? max(side.limit - dot(side.normal, from), 0.0F) : side.limit;
            const Float closing = dot(side.normal, way);
            const Mask sooner = (closing > room + rounding) &
                                (~hit.isHit | ((room + kTie) * hitClosing < (hitRoom + kTie) * closing));
            hitRoom = select(sooner, room, hitRoom);
            hitClosing = select(sooner, closing, hitClosing);
            hit.normal = select(sooner, side.normal, hit.normal);
            hit.isHit |= sooner;
        }
        hit.share = hitRoom / hitClosing;
        return hit;
    }

    Side sides_[kMostNeighbors + 3];
    int count_ = 0;
};

/// How far it may close on the other in this pass.
THRONG_INLINE Float limitOf(const ContactArgs& args, ContactLanes& contact, const MoveLanes& own,
                            const Float3& way, const MoveLanes& other) {
    const Float gone = dot(contact.normal, vectorOf(own));
    const Float left = dot(theirNormal(args, contact), vectorOf(other));
    const Float room = max(contact.share - gone + left, 0.0F);
    const Float claim = max(dot(contact.normal, way), 0.0F) + kSlidingClaim * own.extra;
    const Float otherClaim = max(left - contact.room, 0.0F) + kSlidingClaim * other.extra;
    return room * (claim / max(claim + otherClaim, kTiny));
}

template <bool kIsFirst>
THRONG_INLINE bool advanceVector(const ContactArgs& args, JacobiPass& pass, int first,
                                 VectorContacts contacts, Mask due) {
    const SolidMove* const targets = args.targets[args.lastTargets];
    const Int state = load(args.states + first);
    if (!kIsFirst && none(due & hasFlag(state, kIsHeldBack))) return false;
    const MoveLanes target = readMoves(targets, first);
    const MoveLanes own = readMoves(pass.from, first);
    const Mask goes = due & (own.extra > 0.0F) & hasFlag(state, kHasContacts);
    const Float3 way = select(goes, vectorOf(target) - vectorOf(own), Float3{});

    Float overwhelming = 0.0F, give = kContactSkin;
    if constexpr (kIsFirst) {
        const auto wish = LaneRows<const Solid>(args.solids, first).read<MoveLanes>(offsetof(Solid, wish));
        overwhelming = abs(wish.extra) * -kOverwhelmingStrength;
        give = max(load(args.allowances + first) * kGivenShare, give);
    }

    Cell cell;
    for (ContactLanes& contact : contacts) {
        const MoveLanes other = readMoves(pass.from, &contact.others[0]);
        if constexpr (kIsFirst) {
            const MoveLanes otherTarget = readMoves(targets, &contact.others[0]);
            contact.room = dot(theirNormal(args, contact), vectorOf(otherTarget));
            const Mask gives = min(target.extra, otherTarget.extra) < overwhelming;
            contact.share = max(contact.gap + select(gives, give, kContactSkin), 0.0F);
        }
        cell.add(contact.normal, limitOf(args, contact, own, way, other));
    }
    if (const Mask walled = goes & hasFlag(state, kHasLimits); any(walled)) {
        const auto limits = readLimits<WallLanes>(args, first, walled, 0);
        for (const WallLimit<Float>& wall : limits.walls) {
            const Float3 toward = {wall.x, wall.y, 0.0F};
            cell.add(toward, max(wall.limit - dot(toward, vectorOf(own)), 0.0F));
        }
    }

    Mask blocked = goes;
    const Float3 step = cell.slide(way, hasFlag(state, kIsAirborne), blocked);
    const Float3 move = select(goes, select(blocked, vectorOf(own) + step, vectorOf(target)), vectorOf(own));
    const Float toGo = roughLength(vectorOf(target) - move);
    writeMoves(pass.to, first, move, toGo);
    store(args.states + first, withFlag(state, kIsHeldBack, hasFlag(state, kHasContacts) & (toGo > 0.0F)));
    pass.spread(first, contacts, goes & (target.extra < 0.0F), step);
    return true;
}

}  // namespace

void aimSolids(const ContactArgs& args, int begin, int end) {
    SolidMove* const targets = args.targets[args.lastTargets];
    for (int first = begin; first < end; first += kWidth) {
        if (args.counts[first / kWidth] == 0) continue;
        const Int state = load(args.states + first);
        const MoveLanes pushed = readMoves(targets, first);
        const Mask forced = abs(pushed.extra) > kForcingStrength;
        Float3 target = vectorOf(pushed);
        const Float3 least = vectorOf(readMoves(args.moves[0], first));
        if (const Mask damped = hasFlag(state, kIsPushed) & ~forced; any(damped)) {
            const Float2 carry = horizontal(least);
            const Float2 last =
                Float2{load(args.lastSteps[0] + first), load(args.lastSteps[1] + first)} - carry;
            const Float2 back = normalized(last) * -1.0F;
            const Float turn = clamp(dot(horizontal(target) - carry, back), 0.0F,
                                     min(kTurnDamping * length(last), kMostTurnDamping * args.seconds));
            target = select(damped, target - Float3{back.x, back.y, 0.0F} * turn, target);
            writeMoves(targets, first, target, pushed.extra);
        }
        const Float3 start = select(forced, target, least);
        writeMoves(args.moves[0], first, start, roughLength(target - start));
        store(args.states + first,
              withFlag(withFlag(state, kIsForced, forced), kIsParting, isFromParting(pushed.extra)));
    }
}

bool advanceSolids(const ContactArgs& args, ContactPass given, int begin, int end) {
    JacobiPass pass(args, given, args.moves);
    pass.run(begin, end, [&](int first, VectorContacts contacts, Mask due) THRONG_INLINE_LAMBDA {
        return given.number == 0 ? advanceVector<true>(args, pass, first, contacts, due)
                                 : advanceVector<false>(args, pass, first, contacts, due);
    });
    return pass.hasMarked;
}

}  // namespace throng::simd::THRONG_ISA
