#include "bindings/c/endpoint.hpp"

using namespace throng;
using namespace throng::c;

struct throng_server : Endpoint<Server> {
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
