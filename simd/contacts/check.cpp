// After the level has had its say: whose real moves still keep to their planes, and who touches whom.
#include "simd/contacts/entry_points.hpp"
#include "simd/contacts/solid_lanes.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

struct TouchLanes {
    Int keys[kMostTouches];
};

/// Compares whom a vector of solids touches with whom they remember.
class TouchTally {
public:
    THRONG_INLINE TouchTally(const ContactArgs& args, int first, Int state) : args_(args), first_(first) {
        const Mask remembers = hasFlag(state, kHasMemory);
        if (none(remembers)) return;
        static constexpr ContactMemory kNothing = {};
        const auto* const ids = reinterpret_cast<const std::int32_t*>(args.crowd.objects.id + first);
        known_ = LaneRows<const ContactMemory>(args.memories, ids, remembers, kNothing)
                     .read<TouchLanes>(offsetof(ContactMemory, touches));
        for (; longest_ < kMostTouches && any(known_.keys[longest_] != 0); ++longest_)
            knownCount_ = select(known_.keys[longest_] != 0, knownCount_ + 1, knownCount_);
    }

    /// The contact at this index ends the step with this gap.
    THRONG_INLINE void add(int index, Int key, Float gap) {
        const Mask near = gap < kTouchEnds;
        if (none(near)) return;
        Mask isKnown = firstLanes(0);
        for (int i = 0; i < longest_; ++i) isKnown |= known_.keys[i] == key;
        kept_ = select(near & isKnown, kept_ | 1 << index, kept_);
        keptCount_ = select(near & isKnown, keptCount_ + 1, keptCount_);
        begun_ = select((gap < kTouchBegins) & ~isKnown, begun_ | 1 << index, begun_);
    }

    /// Writes the touches of those for whom they have changed, and returns those lanes. Old ones have
    /// priority.
    [[nodiscard]] THRONG_INLINE Mask write(VectorContacts contacts) const {
        const Mask changed = (keptCount_ < knownCount_) | ((begun_ != 0) & (keptCount_ < kMostTouches));
        if (none(changed)) return changed;
        const Spilled kept(kept_), begun(begun_);
        for (std::uint32_t lanes = bits(changed); lanes != 0;) {
            const int lane = popLane(lanes);
            Touches& touches = args_.touches[first_ + lane] = {};
            int count = 0;
            const std::int32_t inTurn[] = {kept[lane], begun[lane]};
            for (const std::int32_t indices : inTurn) {
                for (auto left = static_cast<std::uint32_t>(indices); left != 0 && count < kMostTouches;)
                    touches.keys[count++] = Spilled(contacts.list[popLane(left)].key)[lane];
            }
        }
        return changed;
    }

private:
    const ContactArgs& args_;
    int first_;
    TouchLanes known_;
    int longest_ = 0;
    Int knownCount_ = 0, keptCount_ = 0;
    Int kept_ = 0, begun_ = 0;  ///< a bit for each contact
};

template <bool kIsFirst>
THRONG_INLINE void checkVector(const ContactArgs& args, int first, VectorContacts contacts,
                               PlaceLists& lists) {
    const Int state = load(args.states + first);
    if (none(hasAny(state, kIsFirst ? kHasContacts | kHasMemory | kOutreaches : kIsWatched))) return;
    const SolidMove* const moves = args.moves[args.lastMoves];
    const Float3 move = vectorOf(readMoves(moves, first));
    const Float allowance = load(args.allowances + first);
    const Mask outgrew = (2.0F * length(horizontal(move)) > load(args.sights + first)) |
                         (abs(move.z) + kListedWithin > args.steepMove);
    Mask suspect = hasFlag(state, kOutreaches) | (hasFlag(state, kHasContacts) & outgrew);
    Mask follows = suspect;  // it needs the room that another leaves

    TouchTally touches(args, first, kIsFirst ? state : Int(0));
    for (int i = 0; i < contacts.count; ++i) {
        ContactLanes& contact = contacts.list[i];
        const Float gone = dot(contact.normal, move);
        const Float closing =
            gone - dot(theirNormal(args, contact), vectorOf(readMoves(moves, &contact.others[0])));
        const Float allowed =
            select(contact.gap == kInsideEachOther, kNoContact, max(contact.gap + allowance, 0.0F));
        suspect |= closing > allowed;
        follows |= gone > allowed;
        if constexpr (kIsFirst) touches.add(i, contact.key, contact.gap - closing);
    }

    const Mask mayStop = ((state & (kIsSolid | kIsFixed | kIsForced | kIsHeaped)) == kIsSolid) &
                         ((state & kCutBits) != kCutBits) & (lengthSquared(move) > 0.0F) &
                         (kIsFirst ? firstLanes(kWidth) : hasFlag(state, kIsWatched));
    store(args.states + first, withFlag(state, kIsWatched, mayStop & (suspect | follows)));
    const Int places = laneIndex() + first;
    lists.firstCount += compress(lists.first + lists.firstCount, places, mayStop & suspect);
    if constexpr (kIsFirst)
        lists.secondCount += compress(lists.second + lists.secondCount, places, touches.write(contacts));
}

}  // namespace

void checkSolids(const ContactArgs& args, bool isFirst, int begin, int end, PlaceLists& lists) {
    forEachSolidVector(args, begin, end, [&](int first, VectorContacts contacts) THRONG_INLINE_LAMBDA {
        isFirst ? checkVector<true>(args, first, contacts, lists)
                : checkVector<false>(args, first, contacts, lists);
    });
}

}  // namespace throng::simd::THRONG_ISA
