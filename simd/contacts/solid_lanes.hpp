// Solids' rows and contacts, a character to a lane.
#pragma once

#include "simd/contacts/kernels.hpp"
#include "simd/movement/frames.hpp"

namespace throng::simd::THRONG_ISA {

using SolidLanes = SolidOf<Float, Int>;
using MoveLanes = SolidMoveOf<Float>;

template <class Lanes>
THRONG_INLINE Float3 vectorOf(const Lanes& lanes) {
    return {lanes.x, lanes.y, lanes.z};
}

/// A row of an array for each lane.
template <class Row>
struct LaneRows {
    Row* rows[kWidth];

    THRONG_INLINE LaneRows(Row* array, const std::int32_t* indices) {
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane)
            rows[lane] = array + static_cast<std::uint32_t>(indices[lane]);
    }
    THRONG_INLINE LaneRows(Row* array, int first) {
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = array + first + lane;
    }
    /// The other lanes get the spare row.
    THRONG_INLINE LaneRows(Row* array, const std::int32_t* indices, Mask lanes, Row& spare) {
        const std::uint32_t chosen = bits(lanes);
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane)
            rows[lane] =
                (chosen >> lane & 1) != 0 ? array + static_cast<std::uint32_t>(indices[lane]) : &spare;
    }

    template <class Lanes>
    [[nodiscard]] THRONG_INLINE Lanes read(std::size_t offset = 0) const {
        const void* plain[kWidth];
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) plain[lane] = rows[lane];
        return loadRows<Lanes>(plain, offset);
    }
    template <class Lanes>
    THRONG_INLINE void write(const Lanes& lanes) const {
        void* plain[kWidth];
        THRONG_UNROLLED
        for (int lane = 0; lane < kWidth; ++lane) plain[lane] = rows[lane];
        storeRows(plain, lanes);
    }
};

THRONG_INLINE MoveLanes readMoves(const SolidMove* moves, auto where) {
    return LaneRows(moves, where).template read<MoveLanes>();
}
THRONG_INLINE void writeMoves(SolidMove* moves, int first, const Float3& move, Float extra) {
    LaneRows(moves, first).write(MoveLanes{move.x, move.y, move.z, extra});
}

/// Zeros for those without kHasLimits.
template <class Lanes>
THRONG_INLINE Lanes readLimits(const ContactArgs& args, int first, Mask hasLimits, std::size_t offset) {
    static constexpr LevelLimits kNone = {};
    const Spilled places(laneIndex() + first);
    return LaneRows<const LevelLimits>(args.limits, places.lanes, hasLimits, kNone).read<Lanes>(offset);
}

struct WallLanes {
    WallLimit<Float> walls[2];
};

// Strengths, which are masses unless they are borrowed; see push.cpp.
inline constexpr float kPartingStrength = 9e19F;  ///< those who part must make room in a packed crowd
inline constexpr float kForcingStrength = 1e20F;  ///< any greater comes from something that cannot be stopped
inline constexpr float kShovedStrength = 1e29F;   ///< that of one whom a piece pushes

THRONG_INLINE Mask isFromParting(Float strength) {
    return (strength < -kImmovableMass) & (strength >= -kForcingStrength);
}

// In place of a contact's gap.
inline constexpr float kNoContact = 1e9F;
inline constexpr float kInsideEachOther = -1e9F;

/// Each lane's plane against one neighbour: dot(normal, own move - its move) may reach `gap`. A lane without
/// one has a zero normal and its own place.
struct ContactLanes {
    std::int32_t others[kWidth];
    Int key;
    Float3 normal;
    Float gap;
    /// While they push: the same, less how far an overlap is to open in this step. Later: dot(normal, the
    /// other's target).
    Float room;
    Float share;  ///< of a push, by mass, and negative if they only block. Later: how far they may close
};
static_assert(sizeof(ContactLanes) == std::size_t{kContactBytes} * kWidth);

/// A contact's normal, for the other's move.
THRONG_INLINE Float3& theirNormal(const ContactArgs& args, ContactLanes& contact) {
    return reinterpret_cast<ContactLanes*>(reinterpret_cast<std::byte*>(&contact) + args.toTheirs)->normal;
}

/// Unless all are upright. A place may be padding.
THRONG_NOINLINE inline FrameLanes framesAt(const ContactArgs& args, Int places) {
    const Spilled own(min(places, args.size - 1));
    std::uint32_t ids[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) ids[lane] = args.crowd.objects.id[own[lane]];
    return framesOf(args.ups, load(ids));
}

/// Where those at these places stand, as each lane's solid sees it. Sets `frames.other`.
THRONG_NOINLINE inline SolidPlace<Float> placeInFrames(const ContactArgs& args, PairFrames& frames,
                                                       const SolidPlace<Float>& own, Int others,
                                                       SolidPlace<Float> place) {
    frames.other = framesAt(args, others);
    const Float3 center = frames.uprightCenter(vectorOf(own), vectorOf(place));
    return {center.x, center.y, center.z, place.radius};
}

/// A range's contacts lie one vector after another.
THRONG_INLINE ContactLanes* firstContactOf(const ContactArgs& args, int begin) {
    return reinterpret_cast<ContactLanes*>(args.contacts +
                                           std::ptrdiff_t{begin} * (args.lists.length + 1) * kContactBytes);
}

struct VectorContacts {
    ContactLanes* list;
    int count;

    [[nodiscard]] THRONG_INLINE ContactLanes* begin() const { return list; }
    [[nodiscard]] THRONG_INLINE ContactLanes* end() const { return list + count; }
};

/// Calls visit(first place, contacts) for each vector of the range.
template <class Visit>
THRONG_INLINE void forEachSolidVector(const ContactArgs& args, int begin, int end, const Visit& visit) {
    ContactLanes* next = firstContactOf(args, begin);
    for (int first = begin; first < end; first += kWidth) {
        const VectorContacts contacts = {next, args.counts[first / kWidth]};
        next += contacts.count;
        visit(first, contacts);
    }
}

}  // namespace throng::simd::THRONG_ISA
