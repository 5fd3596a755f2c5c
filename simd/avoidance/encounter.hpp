// Where one neighbour stands to an agent, and how near they will pass.
#pragma once

#include "simd/avoidance/kernels.hpp"
#include "simd/lanes/flags.hpp"
#include "simd/lanes/random.hpp"
#include "simd/lanes/rows.hpp"
#include "simd/lanes/trig.hpp"
#include "simd/lanes/vec.hpp"

namespace throng::simd::THRONG_ISA {

// Distances are over the sum of the two radii.
inline constexpr float kPersonalSpace = 0.1F;  ///< the gap that agents like to keep in a queue
inline constexpr float kPassingGap = 0.12F;    ///< and as they pass
inline constexpr float kHitAhead = 0.4F;       ///< they meet this far before they would pass nearest

inline constexpr float kOpposedCosine = -0.3F;  ///< between headings
inline constexpr float kLeadBias = 0.02F;       ///< within it, two are abreast

THRONG_INLINE Mask select(Mask mask, Mask a, Mask b) { return (mask & a) | (~mask & b); }
THRONG_INLINE Float select(Mask mask, float a, float b) { return select(mask, Float(a), Float(b)); }
THRONG_INLINE Mask noLanes() { return firstLanes(0); }

/// True of one of any two opposite vectors, with no ring of agents in which it holds all the way round.
THRONG_INLINE Mask breaksTie(const Float2& vector) { return vector.x + 0.3F * vector.y > 0.0F; }

/// What others anticipate. With its present velocity alone, an agent that has been stopped would never ask
/// anyone to make way.
THRONG_INLINE Float2 expectedVelocity(const Float2& velocity, const Float2& intent) {
    return (velocity + intent) * 0.5F;
}

/// An AgentBody in each lane.
struct BodyLanes {
    Float2 center;
    Float radius, weight;
    Float2 velocity, intent;
    Float z, halfHeight;
    Int groups, flags;
    Float2 heading;
    Float toGo, priority;

    [[nodiscard]] THRONG_INLINE Mask has(std::int32_t flag) const { return hasAny(flags, flag); }

    [[nodiscard]] THRONG_INLINE Float2 expected() const { return expectedVelocity(velocity, intent); }
    /// Whether it will have stopped at its goal by then.
    [[nodiscard]] THRONG_INLINE Mask arrivesWithin(Float seconds) const {
        return (toGo >= 0.0F) & (dot(expected(), heading) * seconds > toGo);
    }
};
static_assert(sizeof(BodyLanes) == sizeof(AgentBody) * kWidth);

template <class Lanes, class Row>
THRONG_INLINE Lanes gatherRows(const Row* table, const std::int32_t* indices) {
    const void* rows[kWidth];
    THRONG_UNROLLED
    for (int lane = 0; lane < kWidth; ++lane) rows[lane] = table + static_cast<std::uint32_t>(indices[lane]);
    return loadRows<Lanes>(rows);
}

THRONG_INLINE Int gatherIds(const SteerArgs& args, const std::int32_t* rows) {
    std::uint32_t ids[kWidth];
    for (int lane = 0; lane < kWidth; ++lane) ids[lane] = args.ids[rows[lane]];
    return load(ids);
}

struct Encounter {
    const BodyLanes& other;
    Float2 offset;
    Float distance;
    Float2 toward;   ///< a unit vector
    Float touching;  ///< the distance at which the capsules meet
    Float gap;
    Float passing;  ///< the distance at which they like to pass
    Float share;    ///< of the way out that falls to this agent

    // If both go on as expected.
    Float2 course;   ///< a unit vector along the agent's velocity relative to the other
    Float miss;      ///< how far to the right of that course the other is
    Float untilHit;  ///< seconds
    Mask collides;   ///< or passes too close, before the horizon and before either has reached its goal

    THRONG_INLINE Encounter(const BodyLanes& own, const BodyLanes& another, Float horizon)
        : other(another),
          offset(other.center - own.center),
          distance(max(length(offset), kLeastDistance)),
          toward(offset * (1.0F / distance)),
          touching(own.radius + other.radius),
          gap(distance - touching),
          passing(touching * (1 + kPassingGap)),
          share((other.weight + 1e-9F) / (own.weight + other.weight + 2e-9F)) {
        const Float2 closing = own.expected() - other.expected();
        const Float perSpeed = 1.0F / max(length(closing), 1e-3F);
        course = closing * perSpeed;
        miss = cross(course, offset);
        const Float ahead = dot(course, offset);
        untilHit = max(ahead - touching * kHitAhead, 0.0F) * perSpeed;
        collides = (ahead > 0.0F) & (abs(miss) < passing) & (untilHit < horizon) &
                   ~(own.arrivesWithin(ahead * perSpeed) | other.arrivesWithin(ahead * perSpeed));
    }

    /// `toward` means nothing in these lanes.
    [[nodiscard]] THRONG_INLINE Mask coincides() const { return distance == kLeastDistance; }

    /// Random for each pair, and opposite for its two members.
    THRONG_NOINLINE static Float2 partingDirection(Int id, Int otherId) {
        const SinCos angle = sinCos(randomUnit(min(id, otherId), max(id, otherId)) * 360.0F);
        return Float2{angle.cos, angle.sin} * select(id < otherId, 1.0F, -1.0F);
    }

private:
    static constexpr float kLeastDistance = 1e-3F;
};

/// Who goes first, by where the two are heading.
struct Precedence {
    Mask moves;      ///< the other does not want to stay where it is
    Mask sameGoal;   ///< both stop at much the same point
    Mask holdsGoal;  ///< the other stands on this agent's goal, or is a player who is that goal
    Mask stays;      ///< this agent is idle, and no obstacle to the other's reaching its goal
    Mask opposes;
    Mask leads;
    Float alike;    ///< the cosine between their headings
    Float comfort;  ///< the gap that this agent likes to keep

    /// Without `hasGoals`, no lane has a goal or is idle.
    THRONG_INLINE Precedence(const BodyLanes& own, const Encounter& encounter, bool hasGoals)
        : moves(~encounter.other.has(kIdle)),
          sameGoal(noLanes()),
          holdsGoal(sameGoal),
          stays(sameGoal),
          alike(dot(own.heading, encounter.other.heading)),
          comfort(encounter.touching * kPersonalSpace) {
        const BodyLanes& other = encounter.other;
        opposes = moves & (alike < kOpposedCosine);
        leads = dot(encounter.toward, own.heading + other.heading) >
                select(breaksTie(encounter.offset), -kLeadBias, kLeadBias);
        if (hasGoals) compareGoals(own, encounter);
        leads &= ~opposes;
    }

private:
    THRONG_INLINE void compareGoals(const BodyLanes& own, const Encounter& encounter) {
        const BodyLanes& other = encounter.other;
        const Float touchingSquared = encounter.touching * encounter.touching;
        const Float2 goal = own.heading * abs(own.toGo);
        const Float2 theirGoal = encounter.offset + other.heading * abs(other.toGo);
        const Mask stops = own.toGo >= 0.0F;
        const Mask theyStop = other.toGo >= 0.0F;
        const Mask idle = own.has(kIdle);
        const Mask hasGoal = abs(own.toGo) < kEndless;
        const Mask converges = hasGoal & (lengthSquared(theirGoal - goal) <
                                          touchingSquared * select(stops & theyStop, 1.0F, 4.0F));
        const Float gapAtGoal =
            select(stops & hasGoal, length(encounter.offset - goal) - encounter.touching, kInfinity);
        sameGoal = converges & stops & theyStop;
        holdsGoal = (gapAtGoal < 0.0F) &
                    (~moves | ((other.toGo >= kEndless) & (gapAtGoal < -0.5F * encounter.touching)));
        const Mask atTheirGoal = (lengthSquared(theirGoal) < touchingSquared) |
                                 (-dot(other.heading, encounter.offset) > other.toGo);
        stays = idle & (sameGoal | (theyStop & atTheirGoal));
        opposes &= ~idle & ~converges;
        leads = select(sameGoal | (converges & (alike < 0.0F)), abs(other.toGo) < abs(own.toGo), leads);
        comfort = select(holdsGoal, comfort, min(comfort, max(gapAtGoal, 0.0F) * 0.5F));
    }
};

}  // namespace throng::simd::THRONG_ISA
