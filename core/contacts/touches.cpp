// The events of solid characters who begin and cease to touch.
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

void describeImpact(const simd::ContactArgs& args, std::int32_t place, Event& event) {
    const std::uint32_t otherPlace = args.placeOf[event.other.index];
    const simd::Solid& own = args.solids[place];
    const simd::Solid& other = args.solids[otherPlace];
    const simd::SolidMove* const moves = args.moves[args.lastMoves];
    Vec3 apart = Vec3{other.place.x - own.place.x, other.place.y - own.place.y, other.place.z - own.place.z} +
                 (vectorOfMove(moves[otherPlace]) - vectorOfMove(moves[place]));
    const float halfAxis = own.identity.halfAxis + other.identity.halfAxis;
    apart.z -= std::clamp(apart.z, -halfAxis, halfAxis);
    const float distance = std::sqrt(dot(apart, apart));
    event.normal =
        distance > 0 ? apart * (1 / distance) : Vec3{own.identity.key < other.identity.key ? 1.0F : -1, 0, 0};
    const float closing = dot(event.normal, vectorOfMove(own.wish) - vectorOfMove(other.wish));
    event.speed = std::max(closing / args.seconds, 0.0F) + 0.0F;
}

}  // namespace

std::array<Character, kMaxTouches> Contacts::touchesOf(const CrowdState& crowd, std::uint32_t id) const {
    std::array<Character, kMaxTouches> others;
    for (int i = 0; isInUse_ && i < kMaxTouches; ++i)
        others[i] = characterOfKey(crowd, memories_[id].touches.keys[i]);
    return others;
}

void Contacts::reportTouches(const Step& step, std::span<const std::int32_t> places) {
    CrowdState& crowd = step.crowd;
    crowd.context.inZone(zones::kTouchEvents, places.size(), [&] {
        for (const std::int32_t place : places) {
            const std::uint32_t id = step.args.crowd.objects.id[place];
            const simd::Touches& now = step.args.touches[place];
            const simd::Touches before = std::exchange(memories_[id].touches, now);
            const Lane lane = crowd.characters.lane(id);
            simd::flagMemory(memories_[id], lane.motion.flags[lane.index]);
            for (int i = 0; crowd.def.movementEvents && i < simd::kMostTouches; ++i) {
                if (const std::int32_t key = before.keys[i]; key != 0 && !hasKey(now, key))
                    crowd.events.add({.kind = EventKind::ContactEnded,
                                      .character = {id},
                                      .other = characterOfKey(crowd, key)});
                if (const std::int32_t key = now.keys[i]; key != 0 && !hasKey(before, key)) {
                    Event event = {.kind = EventKind::ContactBegan,
                                   .character = {id},
                                   .other = characterOfKey(crowd, key)};
                    describeImpact(step.args, place, event);
                    crowd.events.add(event);
                }
            }
        }
    });
}

}  // namespace throng::detail
