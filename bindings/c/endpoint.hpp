// What the calls of servers and clients share.
#pragma once

#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/client.hpp"
#include "throng/server.hpp"

namespace throng::c {

template <class Native>
struct Endpoint : Wrapper<Native> {
    Endpoint(throng_context& owner, throng_world& own, Native&& made)
        : Wrapper<Native>(owner, std::move(made)), world(own) {
        ++own.holders;
    }

    throng_world& world;
    std::atomic<int> holders = 1;  ///< the host, and a step
    Array<throng_message> messages{this->context};
    Array<throng_net_event> events{this->context};
    EventData consumed;
};

template <class Map>
void mirror(throng_replication& c, ReplicationDef& def, const Map& map) {
    map.same(c.label, def.label);
    map.same(c.update_rate, def.updateRate);
    map.same(c.effects, def.effects);
    map.same(c.relevance, def.relevance);
}

template <class Map>
void mirror(throng_server_def& c, ServerDef& def, const Map& map) {
    map.same(c.linger_seconds, def.lingerSeconds);
    map.same(c.pose_bytes_per_second, def.poseBytesPerSecond);
    map.same(c.messages_per_second, def.messagesPerSecond);
    map.same(c.introductions_per_step, def.introductionsPerStep);
    mirror(c.replication, def.replication, map);
    map.length(c.view_radius, def.viewRadius);
}

template <class Map>
void mirror(throng_client_def& c, ClientDef& def, const Map& map) {
    map.same(c.send_interval, def.sendInterval);
    map.same(c.position_smoothing, def.positionSmoothing);
    map.same(c.rotation_smoothing, def.rotationSmoothing);
    map.length(c.max_smoothed_distance, def.maxSmoothedDistance);
    map.length(c.snap_distance, def.snapDistance);
    map.same(c.batches_abilities, def.batchesAbilities);
}

inline std::span<const std::byte> bytesOf(const void* data, std::size_t length) {
    return listOf<const std::byte>(static_cast<const char*>(data), length, "data");
}

inline CallDef callOf(const throng_call_def* def) {
    const throng_call_def given = readSized(def, "def");
    return {given.function, alike<Character>(given.character), bytesOf(given.data, given.length),
            given.unreliable != 0 ? Delivery::Unreliable : Delivery::Reliable};
}

inline EventData eventDataOf(const Space& space, const throng_event_data* data) {
    if (data == nullptr) return {};
    const throng_event_data given = readSized(data, "data");
    check(checkRange("the number of targets", given.target_count, 0, kMaxEventTargets));
    EventData own = {.targetCount = static_cast<std::uint32_t>(given.target_count),
                     .place = given.has_place != 0 ? std::optional(space.in(given.place)) : std::nullopt,
                     .vector = space.in(given.vector, Measure::Direction),
                     .magnitude = given.magnitude};
    std::ranges::copy(listOf<const Character>(given.targets, given.target_count, "targets"),
                      own.targets.begin());
    return own;
}

inline void writeStats(throng_link_stats* stats, const LinkStats& own) {
    const auto& drops = own.drops;
    static_assert(kDropCauses == THRONG_DROP_OUT_OF_RANGE + 1);
    writeSized(stats, "stats",
               {0, own.characters, own.sentBytes, own.sentMessages, own.receivedBytes, own.receivedMessages,
                own.corrections, drops[1], drops[2], drops[3], drops[4], drops[5], drops[6], drops[7],
                drops[8], drops[9]});
}

/// `place` may be null.
template <class Value>
void giveNumber(std::int32_t* place, Result<Value> result) {
    const auto number = static_cast<std::int32_t>(take(std::move(result)));
    if (place != nullptr) *place = number;
}

template <class Kind, class Native, class Def, class C>
throng_status createEndpoint(throng_world* world, const C* def, Kind** side, const char* name) {
    return on(world, "world", [&](Call& call) {
        Kind*& made = need(side, name);
        made = makeObject<Kind>(call.context, *world,
                                take(Native::create(world->native(), load<Def>(call.space, def).native)));
    });
}

template <class Kind>
void destroyEndpoint(Kind* side) {
    if (side == nullptr || --side->holders > 0) return;
    throng_world& world = side->world;
    destroyObject(side);
    throng_world_destroy(&world);
}

template <class Kind>
throng_status stepEndpoint(Kind* side, const char* name, float seconds) {
    if (side != nullptr) ++side->holders;  // a callback may destroy it
    const throng_status status =
        on(side, name, [&](Call& /*call*/) { finishStep(side->world, side->native.step(seconds)); });
    destroyEndpoint(side);
    return status;
}

template <class Kind>
throng_status takeMessages(Kind* side, const char* name, const throng_message** messages,
                           std::size_t* count) {
    return on(side, name, [&](Call& /*call*/) {
        need(messages, "messages");
        need(count, "count");
        const auto taken =
            whenFree(side->world.native(), "takeMessages", [&] { return side->native.takeMessages(); });
        publish(taken, side->messages, messages, count, [](const Message& message) {
            return throng_message{message.bytes.data(), message.bytes.size(),
                                  alike<throng_connection>(message.connection),
                                  message.delivery == Delivery::Reliable};
        });
    });
}

template <class Kind>
throng_status takeEvents(Kind* side, const char* name, const throng_net_event** events, std::size_t* count) {
    return on(side, name, [&](Call& /*call*/) {
        need(events, "events");
        need(count, "count");
        const auto taken =
            whenFree(side->world.native(), "takeEvents", [&] { return side->native.takeEvents(); });
        publish(taken, side->events, events, count, [](const NetEvent& event) {
            return throng_net_event{event.bytes.data(),
                                    event.bytes.size(),
                                    static_cast<throng_net_event_kind>(event.kind),
                                    static_cast<throng_replicated_event>(event.event),
                                    static_cast<throng_refusal>(event.refusal),
                                    event.number,
                                    alike<throng_connection>(event.connection),
                                    alike<throng_character>(event.character),
                                    alike<throng_ability>(event.ability),
                                    alike<throng_lasting>(event.activation)};
        });
    });
}

template <class Kind>
throng_status consumeEvent(Kind* side, const char* name, throng_lasting activation,
                           throng_replicated_event event, throng_event_data* data, throng_bool* found) {
    return on(side, name, [&](Call& call) {
        sizeOf(data, "data");
        throng_bool& isFound = need(found, "found");
        const std::optional<EventData> taken = whenFree(side->world.native(), "consume", [&] {
            return side->native.consume(alike<ActiveAbility>(activation), enumOf<ReplicatedEvent>(event));
        });
        const EventData& own = side->consumed = taken.value_or(EventData());
        isFound = taken.has_value();
        writeSized(data, "data",
                   {0, own.magnitude, reinterpret_cast<const throng_character*>(own.targets.data()),
                    own.targetCount, call.space.out(own.place.value_or(Vec3d())),
                    call.space.out(own.vector, Measure::Direction), own.place.has_value()});
    });
}

}  // namespace throng::c
