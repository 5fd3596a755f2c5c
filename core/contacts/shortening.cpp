// The last word: where the level has turned a move, or no plane vouches for one, it is swept against everyone
// and shortened until no pair overlaps too far. Nobody overlapped too far at the start, so this ends.
#include "core/contacts/contacts.hpp"

namespace throng::detail {
namespace {

constexpr std::size_t kJudgingGrain = 64;

float lengthAcross(Vec3 move) { return std::sqrt(move.x * move.x + move.y * move.y); }

void shiftBy(const CrowdState& crowd, const simd::MoveArgs& move, const Lane& lane, Vec3 by) {
    const float parts[] = {by.x, by.y, by.z};
    crowd.kernels.shiftOne(move, lane.motion, lane.index, parts);
}

void takeBackMove(const CrowdState& crowd, const simd::MoveArgs& move, const Lane& lane) {
    // A capsule that has turned since its start may no longer fit there.
    if (lane.gravity != nullptr && lane.get(lane.gravity->turnShift) != Vec3())
        return shiftBy(crowd, move, lane, lane.get(lane.motion.moved) * -1.0F);
    setFeet(lane, lane.feet() - widened(lane.inWorld(lane.motion.moved)));
    lane.set(lane.motion.moved, {});
    crowd.findFooting(lane, false);
}

/// After a change to its move from `before`. Returns the horizontal distance that it has gained.
float noteRealMove(const simd::ContactArgs& args, std::uint32_t slot, const Lane& lane, Vec3 before) {
    const std::int32_t place = args.placeOfSlot[slot];
    const Vec3 moved = lane.get(lane.motion.moved);
    args.moves[args.lastMoves][place] = {moved.x, moved.y, moved.z, 0};
    args.states[place] |= simd::kOutreaches;
    slowForChangedMove(lane, moved - before, args.seconds, (args.states[place] & simd::kIsCarried) != 0);
    return lengthAcross(moved) - lengthAcross(before);
}

}  // namespace

void slowForChangedMove(const Lane& lane, Vec3 change, float seconds, bool mayGainSpeed) {
    const Vec3 before = lane.get(lane.motion.velocity);
    Vec3 velocity = before + change * (1 / seconds);
    if (lane.onGround()) velocity.z = 0;
    const float gain = dot(velocity, velocity) / std::max(dot(before, before), 1e-12F);
    lane.set(lane.motion.velocity, gain > 1 && !mayGainSpeed ? velocity * (1 / std::sqrt(gain)) : velocity);
}

float Contacts::keepInsideBoundary(const Step& step, std::uint32_t slot, Vec3 ownMove) {
    const Lane lane = step.crowd.characters.awake[slot];
    const std::int32_t place = step.args.placeOfSlot[slot];
    // Going back would take one that a piece has moved through that piece.
    constexpr std::int32_t kKind = simd::kIsSolid | simd::kIsFixed | simd::kIsCarried;
    const Vec3 moved = lane.get(lane.motion.moved);
    if ((step.args.states[place] & kKind) != simd::kIsSolid || moved == Vec3()) return 0;
    // A walker that goes on without input may be sliding from an earlier push.
    const bool isItsOwn = !lane.onGround() || lane.has(simd::kKeepsVelocity) ||
                          dot(lane.get(lane.motion.lastInput), ownMove) > 0 || lane.has(simd::kAddsVelocity);
    const simd::SolidPlace<float>& start = step.args.solids[place].place;
    const float halfHeight = lane.motion.halfHeight[lane.index];
    const auto crosses = [&](Vec3 move) {
        return step.boundary->isCrossed(Vec3{start.x, start.y, start.z} - narrowed(lane.up()) * halfHeight,
                                        move, halfHeight, lane.storedUp());
    };
    if ((isItsOwn && moved == ownMove) || !crosses(moved) || (isItsOwn && crosses(ownMove))) return 0;
    takeBackMove(step.crowd, step.move, lane);
    const float gain = noteRealMove(step.args, slot, lane, moved);
    lane.set(lane.motion.velocity, {0, 0, lane.motion.velocity.z[lane.index]});
    return gain;
}

float Contacts::shorten(const Step& step, std::uint32_t slot, float share) {
    const Lane lane = step.crowd.characters.awake[slot];
    std::int32_t& state = step.args.states[step.args.placeOfSlot[slot]];
    state += simd::kOneCut;
    if (share == 0) state |= simd::kCutBits;
    const bool isLast = (state & simd::kCutBits) == simd::kCutBits;
    const bool isCarried = (state & simd::kIsCarried) != 0;
    const Vec3 before = lane.get(lane.motion.moved);
    if (!isLast || isCarried) shiftBy(step.crowd, step.move, lane, before * (isLast ? -1 : share - 1));
    // The way back may be blocked where the way there was not straight.
    const Vec3 moved = lane.get(lane.motion.moved);
    if (!isCarried && (isLast || dot(moved, moved) > dot(before, before)))
        takeBackMove(step.crowd, step.move, lane);
    return noteRealMove(step.args, slot, lane, before);
}

Status Contacts::shortenUnsafeMoves(Step& step) {
    CrowdState& crowd = step.crowd;
    const Context& context = crowd.context;
    const simd::ContactArgs& args = step.args;
    const auto count = static_cast<std::size_t>(args.size);
    places_.resize(count);
    touched_.resize(count);
    eventCounts_.resize((count + simd::kContactGrain - 1) / simd::kContactGrain);
    for (bool isFirst = true;; isFirst = false) {
        context.inZone(zones::kCheckSolids, count, [&] {
            context.forEachRange(count, simd::kContactGrain, [&](std::size_t begin, std::size_t end) {
                simd::PlaceLists lists = {places_.roomOf(begin), touched_.roomOf(begin)};
                kernels_.check(args, isFirst, static_cast<int>(begin), static_cast<int>(end), lists);
                places_.setCount(begin, lists.firstCount);
                touched_.setCount(begin, lists.secondCount);
                if (isFirst) countTouchEvents(step, begin);
            });
        });
        if (isFirst) reportTouches(step);
        const std::span<const std::int32_t> suspects = places_.join();
        if (suspects.empty()) return {};

        THRONG_TRY(boxFarMovers(step, args.moves[args.lastMoves]));
        shares_.resize(suspects.size());
        std::size_t shortened = 0;
        context.inZone(zones::kShortenMoves, suspects.size(), [&](Zone& zone) {
            context.forEachRange(suspects.size(), kJudgingGrain, [&](std::size_t begin, std::size_t end) {
                kernels_.judge(args, &suspects[begin], static_cast<int>(end - begin), &shares_[begin]);
            });
            zone.slowItems = shortened =
                std::ranges::count_if(shares_, [](float share) { return share < 1; });
            if (shortened == 0) return;
            // Each share gives way to the distance gained.
            context.forEachRange(suspects.size(), kJudgingGrain, [&](std::size_t begin, std::size_t end) {
                for (std::size_t i = begin; i < end; ++i) {
                    const std::uint32_t slot = crowd.characters.slotOf(args.crowd.objects.id[suspects[i]]);
                    shares_[i] = shares_[i] < 1 ? shorten(step, slot, shares_[i]) : 0;
                }
            });
            for (const float gain : shares_) crowd.stats.distance += gain;
        });
        if (shortened == 0) return {};
    }
}

}  // namespace throng::detail
