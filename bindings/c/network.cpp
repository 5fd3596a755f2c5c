// Servers and clients.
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
    detail::Array<throng_message> messages{this->context};
    detail::Array<throng_net_event> events{this->context};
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

namespace {

std::span<const std::byte> bytesOf(const void* data, std::size_t length) {
    return listOf<const std::byte>(static_cast<const char*>(data), length, "data");
}

CallDef callOf(const throng_call_def* def) {
    const throng_call_def given = readSized(def, "def");
    return {given.function, alike<Character>(given.character), bytesOf(given.data, given.length),
            given.unreliable != 0 ? Delivery::Unreliable : Delivery::Reliable};
}

EventData eventDataOf(const Space& space, const throng_event_data* data) {
    if (data == nullptr) return {};
    const throng_event_data given = readSized(data, "data");
    check(detail::checkRange("the number of targets", given.target_count, 0, kMaxEventTargets));
    EventData own = {.targetCount = static_cast<std::uint32_t>(given.target_count),
                     .place = given.has_place != 0 ? std::optional(space.in(given.place)) : std::nullopt,
                     .vector = space.in(given.vector, Measure::Direction),
                     .magnitude = given.magnitude};
    std::ranges::copy(listOf<const Character>(given.targets, given.target_count, "targets"),
                      own.targets.begin());
    return own;
}

void writeStats(throng_link_stats* stats, const LinkStats& own) {
    const auto& drops = own.drops;
    static_assert(kDropCauses == THRONG_DROP_MISMATCHED + 1);
    writeSized(
        stats, "stats",
        {0, own.characters, own.sentBytes, own.sentMessages, own.receivedBytes, own.receivedMessages,
         own.corrections, drops[1], drops[2], drops[3], drops[4], drops[5], drops[6], drops[7], drops[8]});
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
                                take(Native::create(world->native, load<Def>(call.space, def).native)));
    });
}

template <class Kind>
void destroyEndpoint(Kind* side) {
    if (side == nullptr) return;
    throng_world& world = side->world;
    destroyObject(side);
    throng_world_destroy(&world);
}

template <class Kind>
throng_status stepEndpoint(Kind* side, const char* name, float seconds) {
    return on(side, name, [&](Call& /*call*/) { finishStep(side->world, side->native.step(seconds)); });
}

template <class Kind>
throng_status takeMessages(Kind* side, const char* name, const throng_message** messages,
                           std::size_t* count) {
    return on(side, name, [&](Call& /*call*/) {
        need(messages, "messages");
        need(count, "count");
        publish(side->native.takeMessages(), side->messages, messages, count, [](const Message& message) {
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
        publish(side->native.takeEvents(), side->events, events, count, [](const NetEvent& event) {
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
        const std::optional<EventData> taken =
            side->native.consume(alike<ActiveAbility>(activation), enumOf<ReplicatedEvent>(event));
        const EventData& own = side->consumed = taken.value_or(EventData());
        isFound = taken.has_value();
        writeSized(data, "data",
                   {0, own.magnitude, reinterpret_cast<const throng_character*>(own.targets.data()),
                    own.targetCount, call.space.out(own.place.value_or(Vec3d())),
                    call.space.out(own.vector, Measure::Direction), own.place.has_value()});
    });
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

struct throng_server : Endpoint<Server> {
    using Endpoint::Endpoint;
};
struct throng_client : Endpoint<Client> {
    using Endpoint::Endpoint;
};

throng_status throng_server_def_default(const throng_context* context, throng_server_def* def) {
    return giveDefaults<ServerDef>(context, def);
}

throng_status throng_server_create(throng_world* world, const throng_server_def* def,
                                   throng_server** server) {
    return createEndpoint<throng_server, Server, ServerDef>(world, def, server, "server");
}

void throng_server_destroy(throng_server* server) { destroyEndpoint(server); }

throng_status throng_server_connect(throng_server* server, throng_connection* connection) {
    return on(server, "server", [&](Call& /*call*/) {
        throng_connection& made = need(connection, "connection");
        made = alike<throng_connection>(take(server->native.connect()));
    });
}

throng_status throng_server_disconnect(throng_server* server, throng_connection connection) {
    return on(server, "server",
              [&](Call& /*call*/) { return server->native.disconnect(alike<Connection>(connection)); });
}

throng_status throng_server_set_owner(throng_server* server, const throng_character* characters, size_t count,
                                      throng_connection connection) {
    return on(server, "server", [&](Call& /*call*/) {
        return server->native.setOwner(listOf<const Character>(characters, count, "characters"),
                                       alike<Connection>(connection));
    });
}

throng_status throng_server_owner_of(const throng_server* server, throng_character character,
                                     throng_connection* connection) {
    return on(server, "server", [&](Call& /*call*/) {
        need(connection, "connection") =
            alike<throng_connection>(server->native.ownerOf(alike<Character>(character)));
    });
}

throng_status throng_server_replicate(throng_server* server, const throng_character* characters, size_t count,
                                      const throng_replication* replication) {
    return on(server, "server", [&](Call& call) {
        throng_replication given = need(replication, "replication");
        ReplicationDef own;
        mirror(given, own, FromHost{call.space});
        return server->native.replicate(listOf<const Character>(characters, count, "characters"), own);
    });
}

throng_status throng_server_set_view(throng_server* server, throng_connection connection,
                                     const throng_region* regions, size_t count) {
    return on(server, "server", [&](Call& call) {
        return server->native.setView(alike<Connection>(connection), regionsOf(call, regions, count));
    });
}

throng_status throng_server_receive(throng_server* server, throng_connection connection, const void* data,
                                    size_t length, throng_drop* drop) {
    return on(server, "server", [&](Call& /*call*/) {
        giveNumber(drop, server->native.receive(alike<Connection>(connection), bytesOf(data, length)));
    });
}

throng_status throng_server_step(throng_server* server, float seconds) {
    return stepEndpoint(server, "server", seconds);
}

throng_status throng_server_take_messages(throng_server* server, const throng_message** messages,
                                          size_t* count) {
    return takeMessages(server, "server", messages, count);
}

throng_status throng_server_take_events(throng_server* server, const throng_net_event** events,
                                        size_t* count) {
    return takeEvents(server, "server", events, count);
}

throng_status throng_server_call(throng_server* server, throng_connection connection,
                                 const throng_call_def* def) {
    return on(server, "server", [&](Call& /*call*/) {
        return server->native.call(alike<Connection>(connection), callOf(def));
    });
}

throng_status throng_server_multicast(throng_server* server, const throng_call_def* def) {
    return on(server, "server", [&](Call& /*call*/) { return server->native.multicast(callOf(def)); });
}

throng_status throng_server_trigger(throng_server* server, throng_lasting activation,
                                    throng_replicated_event replicated, const throng_event_data* data) {
    return on(server, "server", [&](Call& call) {
        return server->native.trigger(alike<ActiveAbility>(activation), enumOf<ReplicatedEvent>(replicated),
                                      eventDataOf(call.space, data));
    });
}

throng_status throng_server_consume(throng_server* server, throng_lasting activation,
                                    throng_replicated_event replicated, throng_event_data* data,
                                    throng_bool* found) {
    return consumeEvent(server, "server", activation, replicated, data, found);
}

throng_status throng_server_stats(const throng_server* server, throng_connection connection,
                                  throng_link_stats* stats) {
    return on(server, "server", [&](Call& /*call*/) {
        writeStats(stats, take(server->native.stats(alike<Connection>(connection))));
    });
}

throng_status throng_client_def_default(const throng_context* context, throng_client_def* def) {
    return giveDefaults<ClientDef>(context, def);
}

throng_status throng_client_create(throng_world* world, const throng_client_def* def,
                                   throng_client** client) {
    return createEndpoint<throng_client, Client, ClientDef>(world, def, client, "client");
}

void throng_client_destroy(throng_client* client) { destroyEndpoint(client); }

throng_status throng_client_receive(throng_client* client, const void* data, size_t length,
                                    throng_drop* drop) {
    return on(client, "client",
              [&](Call& /*call*/) { giveNumber(drop, client->native.receive(bytesOf(data, length))); });
}

throng_status throng_client_step(throng_client* client, float seconds) {
    return stepEndpoint(client, "client", seconds);
}

throng_status throng_client_take_messages(throng_client* client, const throng_message** messages,
                                          size_t* count) {
    return takeMessages(client, "client", messages, count);
}

throng_status throng_client_take_events(throng_client* client, const throng_net_event** events,
                                        size_t* count) {
    return takeEvents(client, "client", events, count);
}

throng_status throng_client_to_server(const throng_client* client, throng_character character,
                                      throng_character* remote) {
    return on(client, "client", [&](Call& /*call*/) {
        need(remote, "remote") =
            alike<throng_character>(client->native.toServer(alike<Character>(character)));
    });
}

throng_status throng_client_from_server(const throng_client* client, throng_character remote,
                                        throng_character* character) {
    return on(client, "client", [&](Call& /*call*/) {
        need(character, "character") =
            alike<throng_character>(client->native.fromServer(alike<Character>(remote)));
    });
}

throng_status throng_client_read(const throng_client* client, const throng_character* characters,
                                 size_t count, const throng_shown_def* def) {
    return on(client, "client", [&](Call& call) {
        const throng_shown_def given = readSized(def, "def");
        const VectorOutput feet(call.space, given.feet, count, "feet", Measure::Length);
        const auto rotations = outputOf<Rotator>(given.rotations, count, "rotations");
        const auto orientations = outputOf<throng_quat>(given.orientations, count, "orientations");
        const auto modes = outputOf<throng_mode>(given.modes, count, "modes");
        const auto roles = outputOf<throng_net_role>(given.roles, count, "roles");
        const auto ownFeet = call.room<Vec3d>(feet.size());
        const ShownBuffers own = {ownFeet,
                                  call.room<Rotator>(count),
                                  call.room<MovementMode>(modes.size()),
                                  outputOf<Clip>(given.clips, count, "clips"),
                                  outputOf<float>(given.clip_phases, count, "clip_phases"),
                                  call.room<NetRole>(roles.size())};
        check(client->native.read(listOf<const Character>(characters, count, "characters"), own));
        feet.fill(ownFeet);
        for (std::size_t i = 0; i < count; ++i) {
            if (!rotations.empty()) rotations.set(i, own.rotations[i]);
            if (!orientations.empty()) orientations.set(i, orientationOf(call.space, own.rotations[i]));
            if (!modes.empty()) modes.set(i, static_cast<throng_mode>(own.modes[i]));
            if (!roles.empty()) roles.set(i, static_cast<throng_net_role>(own.roles[i]));
        }
    });
}

throng_status throng_client_activate(throng_client* client, throng_character character,
                                     throng_ability ability, throng_character target,
                                     throng_outcome* outcome) {
    return on(client, "client", [&](Call& /*call*/) {
        const Attempt attempt = take(client->native.activate(
            alike<Character>(character), alike<Ability>(ability), alike<Character>(target)));
        if (outcome != nullptr) *outcome = hostOutcome(attempt);
    });
}

throng_status throng_client_send(throng_client* client, throng_character character, throng_tag tag,
                                 const throng_event_data* data, int32_t* started) {
    return on(client, "client", [&](Call& call) {
        giveNumber(started, client->native.send(alike<Character>(character), alike<Tag>(tag),
                                                eventDataOf(call.space, data)));
    });
}

throng_status throng_client_trigger(throng_client* client, throng_lasting activation,
                                    throng_replicated_event replicated, const throng_event_data* data,
                                    throng_refusal* refusal) {
    return on(client, "client", [&](Call& call) {
        giveNumber(refusal, client->native.trigger(alike<ActiveAbility>(activation),
                                                   enumOf<ReplicatedEvent>(replicated),
                                                   eventDataOf(call.space, data)));
    });
}

throng_status throng_client_end(throng_client* client, throng_lasting activation, throng_bool cancels,
                                throng_refusal* refusal) {
    return on(client, "client", [&](Call& /*call*/) {
        const auto own = alike<ActiveAbility>(activation);
        giveNumber(refusal, cancels != 0 ? client->native.cancel(own) : client->native.end(own));
    });
}

throng_status throng_client_consume(throng_client* client, throng_lasting activation,
                                    throng_replicated_event replicated, throng_event_data* data,
                                    throng_bool* found) {
    return consumeEvent(client, "client", activation, replicated, data, found);
}

throng_status throng_client_send_input(throng_client* client, throng_character character, int32_t input,
                                       throng_bool pressed) {
    return on(client, "client", [&](Call& /*call*/) {
        return client->native.sendInput(alike<Character>(character), input, pressed != 0);
    });
}

throng_status throng_client_call(throng_client* client, const throng_call_def* def) {
    return on(client, "client", [&](Call& /*call*/) { return client->native.call(callOf(def)); });
}

throng_status throng_client_stats(const throng_client* client, throng_link_stats* stats) {
    return on(client, "client", [&](Call& /*call*/) { writeStats(stats, client->native.stats()); });
}
