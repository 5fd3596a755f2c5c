// The events of solid characters who begin and cease to touch.
#include <numeric>

#include "core/contacts/contacts.hpp"

namespace throng::detail {
namespace {

Vec3 vectorOfMove(const simd::SolidMove& move) { return {move.x, move.y, move.z}; }

bool hasKey(const simd::Touches& touches, std::int32_t key) {
    return std::ranges::find(touches.keys, key) != std::end(touches.keys);
}

/// Null if it has been removed.
Character characterOfKey(const CrowdState& crowd, std::int32_t key) {
    const Character character = crowd.characters.handles().at(key & simd::kKeyIdMask);
    return character && simd::contactKeyOf(character.index, character.generation) == key ? character
                                                                                         : Character();
}

void describeImpact(const CrowdState& crowd, const simd::ContactArgs& args, std::int32_t place,
                    Event& event) {
    const std::uint32_t otherPlace = args.placeOf[event.other.index];
    const simd::Solid& own = args.solids[place];
    const simd::Solid& other = args.solids[otherPlace];
    const simd::SolidMove* const moves = args.moves[args.lastMoves];
    const auto frameOf = [&](Character one) {
        return crowd.hasGravity() ? crowd.characters.lane(one.index).frame() : Frame();
    };
    const Frame frame = frameOf(event.character), otherFrame = frameOf(event.other);
    const auto theirs = [&](const simd::SolidMove& move) {
        return frame.toFrame(otherFrame.toWorld(vectorOfMove(move)));
    };
    Vec3 apart = frame.toFrame(Vec3{other.place.x - own.place.x, other.place.y - own.place.y,
                                    other.place.z - own.place.z}) +
                 (theirs(moves[otherPlace]) - vectorOfMove(moves[place]));
    const float halfAxis = own.identity.halfAxis + other.identity.halfAxis;
    apart.z -= std::clamp(apart.z, -halfAxis, halfAxis);
    const float distance = std::sqrt(dot(apart, apart));
    event.normal =
        distance > 0 ? apart * (1 / distance) : Vec3{own.identity.key < other.identity.key ? 1.0F : -1, 0, 0};
    const float closing = dot(event.normal, vectorOfMove(own.wish) - theirs(other.wish));
    event.normal = frame.toWorld(event.normal);
    event.speed = std::max(closing / args.seconds, 0.0F) + 0.0F;
}

}  // namespace

std::array<Character, kMaxTouches> Contacts::touchesOf(const CrowdState& crowd, std::uint32_t id) const {
    std::array<Character, kMaxTouches> others;
    for (int i = 0; isInUse_ && i < kMaxTouches; ++i)
        others[i] = characterOfKey(crowd, memories_[id].touches.keys[i]);
    return others;
}

template <class Visit>
void Contacts::forEachChange(const Step& step, std::int32_t place, const Visit& visit) const {
    const simd::Touches& now = step.args.touches[place];
    const simd::Touches& before = memories_[step.args.crowd.objects.id[place]].touches;
    for (int i = 0; i < simd::kMostTouches; ++i) {
        if (const std::int32_t key = before.keys[i]; key != 0 && !hasKey(now, key))
            visit(EventKind::ContactEnded, key);
        if (const std::int32_t key = now.keys[i]; key != 0 && !hasKey(before, key))
            visit(EventKind::ContactBegan, key);
    }
}

void Contacts::countTouchEvents(const Step& step, std::size_t begin) {
    std::size_t count = 0;
    for (const std::int32_t place : touched_.listOf(begin)) {
        if (step.crowd.def.movementEvents)
            forEachChange(step, place, [&](EventKind, std::int32_t) { ++count; });
    }
    eventCounts_[begin / simd::kContactGrain] = count;
}

void Contacts::reportTouches(const Step& step) {
    CrowdState& crowd = step.crowd;
    std::size_t touched = 0;
    for (std::size_t task = 0; task < eventCounts_.size(); ++task)
        touched += touched_.listOf(task * simd::kContactGrain).size();
    if (touched == 0) return;
    std::partial_sum(eventCounts_.begin(), eventCounts_.end(), eventCounts_.begin());
    crowd.context.inZone(zones::kTouchEvents, touched, [&] {
        const std::span<Event> events = crowd.events.grow(eventCounts_.back());
        crowd.context.forEachTask(eventCounts_.size(), [&](std::size_t task) {
            std::size_t next = task > 0 ? eventCounts_[task - 1] : 0;
            for (const std::int32_t place : touched_.listOf(task * simd::kContactGrain)) {
                const std::uint32_t id = step.args.crowd.objects.id[place];
                forEachChange(step, place, [&](EventKind kind, std::int32_t key) {
                    if (events.empty()) return;
                    Event& event = events[next++] = {
                        .kind = kind, .character = {id}, .other = characterOfKey(crowd, key)};
                    if (kind == EventKind::ContactBegan) describeImpact(crowd, step.args, place, event);
                });
                memories_[id].touches = step.args.touches[place];
                const Lane lane = crowd.characters.lane(id);
                simd::flagMemory(memories_[id], lane.motion.flags[lane.index]);
            }
        });
    });
}

}  // namespace throng::detail
