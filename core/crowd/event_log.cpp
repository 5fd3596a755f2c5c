#include "core/crowd/event_log.hpp"

#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/base/context.hpp"

namespace throng {

std::string_view name(EventKind kind) {
    constexpr std::string_view kNames[] = {"reached_waypoint",
                                           "arrived",
                                           "stuck",
                                           "contact",
                                           "entered",
                                           "left",
                                           "landed",
                                           "hit",
                                           "mode_changed",
                                           "fell_out",
                                           "stranded",
                                           "resumed",
                                           "warp_opened",
                                           "warp_lacks_target",
                                           "warp_ended",
                                           "clip_ended",
                                           "clip_interrupted",
                                           "source_ended",
                                           "no_way",
                                           "took_link",
                                           "contact_began",
                                           "contact_ended"};
    const auto index = static_cast<std::size_t>(kind);
    return index < std::size(kNames) ? kNames[index] : "unknown";
}

namespace detail {
namespace {

constexpr std::size_t kEventsInAShard = 32, kMostShards = 128;

void complete(Event& event, const CharacterStore& characters) {
    event.character = characters.handles().at(event.character.index);
    event.userBits = characters.record(event.character.index).userBits;
    if (event.kind != EventKind::Contact && !event.other) return;
    event.other = characters.handles().at(event.other.index);
    event.otherUserBits = characters.record(event.other.index).userBits;
}

}  // namespace

bool EventLog::publishInShards(const Context& context, const CharacterStore& characters) {
    try {
        sorted_.reserve(events.capacity());
        order_.reserve(events.capacity());
    } catch (const std::bad_alloc&) {
        return false;
    }
    sorted_.resize(events.size());
    order_.resize(events.size());

    // A counting sort by the high bits of the id, which leaves each shard's end in `ends`.
    const std::size_t lastId = characters.handles().indexLimit() - 1;
    const auto shift = std::bit_width(lastId / std::min(events.size() / kEventsInAShard, kMostShards));
    std::array<std::uint32_t, kMostShards + 1> ends = {};
    for (const Event& event : events) ++ends[(event.character.index >> shift) + 1];
    std::partial_sum(ends.begin(), ends.end(), ends.begin());
    for (std::uint32_t i = 0; i < events.size(); ++i) order_[ends[events[i].character.index >> shift]++] = i;

    context.forEachTask((lastId >> shift) + 1, [&](std::size_t shard) {
        const std::uint32_t begin = shard > 0 ? ends[shard - 1] : 0;
        std::sort(order_.begin() + begin, order_.begin() + ends[shard],
                  [&](std::uint32_t a, std::uint32_t b) { return keyOf(events[a]) < keyOf(events[b]); });
        for (std::uint32_t i = begin; i < ends[shard]; ++i)
            complete(sorted_[i] = events[order_[i]], characters);
    });
    events.swap(sorted_);
    return true;
}

std::uint32_t EventLog::publish(const Context& context, const CharacterStore& characters) {
    if (events.size() < 8 * kEventsInAShard || !publishInShards(context, characters)) {
        sort();
        for (Event& event : events) complete(event, characters);
    }
    return std::exchange(dropped, 0);
}

}  // namespace detail
}  // namespace throng
