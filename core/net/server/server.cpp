// The Server's calls.
#include "throng/server.hpp"

#include "core/activation/regions.hpp"
#include "core/net/server/server_state.hpp"

namespace throng {

using namespace detail;
using namespace detail::net;

namespace {

Status validate(const ReplicationDef& def) {
    THRONG_TRY(checkRange("updateRate", def.updateRate, 0.01F, 1e4F));
    THRONG_TRY(checkRange("effects", static_cast<int>(def.effects), 0,
                          static_cast<int>(EffectReplication::Minimal)));
    return checkRange("relevance", static_cast<int>(def.relevance), 0, static_cast<int>(Relevance::Never));
}

Status validate(const ServerDef& def) {
    THRONG_TRY(checkRange("lingerSeconds", def.lingerSeconds, 0, kMaxStepSeconds));
    THRONG_TRY(checkRange("poseBytesPerSecond", def.poseBytesPerSecond, 1, 1e9F));
    THRONG_TRY(
        checkRange("introductionsPerStep", def.introductionsPerStep, 1, static_cast<int>(kMaxCharacters)));
    THRONG_TRY(checkRange("messagesPerSecond", def.messagesPerSecond, 1, 1e9F));
    THRONG_TRY(checkRange("viewRadius", def.viewRadius, 0, kMaxSpatialCoordinate));
    return validate(def.replication);
}

Status checkConnected(const ServerState& server, Connection connection) {
    return server.connections.isLive(connection) ? Status() : staleHandle(connection, "the connection");
}

Status queueCall(ServerState& server, Connection connection, const CallDef& def) {
    THRONG_TRY(server.checkCall(def));
    Array<std::byte> record(server.allocator);
    writeRecord<ToClient>(record, Call{def.function, def.character, def.bytes});
    Array<std::size_t>& places = connection      ? server.peerOf(connection)->calls
                                 : def.character ? server.aboutCharacters
                                                 : server.toAll;
    reserveFor(places, places.size() + 1);
    server.calls.push_back({def.character, def.delivery, std::move(record)});
    places.push_back(server.calls.size() - 1);
    return {};
}

}  // namespace

Result<Server> Server::create(World& world, const ServerDef& def) {
    THRONG_LOCK(WorldAccess::lockOf(world));
    return guarded([&]() -> Result<Server> {
        THRONG_TRY(validate(def));
        THRONG_TRY(Endpoint::checkFree(world));
        return Server(makeOwned<ServerState>(WorldAccess::stateOf(world).context.allocator, world, def));
    });
}

Result<Connection> Server::connect() {
    THRONG_LOCK(state_->world.lock);
    ServerState& server = *state_;
    return server.talk([&]() -> Result<Connection> {
        server.connections.reserve(1);
        const Connection connection = server.connections.issue();
        try {
            Peer& peer =
                server.peers
                    .try_emplace(connection.index, server.allocator, connection, server.def.messagesPerSecond)
                    .first->second;
            peer.link.add<ToClient>(Delivery::Reliable, server.hello);
            peer.link.sendReliable();
            peer.outbox.moveTo(server.messages);
        } catch (const std::bad_alloc&) {
            server.peers.erase(connection.index);
            server.connections.retire(connection);
            throw;
        }
        return connection;
    });
}

Status Server::disconnect(Connection connection) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&]() -> Status {
        ServerState& server = *state_;
        THRONG_TRY(checkConnected(server, connection));
        Peer& peer = *server.peerOf(connection);
        while (!peer.owned.empty()) server.disown(peer.owned.back());
        peer.view.unwatchAll(server.samples);
        server.peers.erase(connection.index);
        server.connections.retire(connection);
        return {};
    });
}

Status Server::setOwner(std::span<const Character> characters, Connection connection) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&]() -> Status {
        ServerState& server = *state_;
        THRONG_TRY(server.world.checkLive(characters));
        if (connection) THRONG_TRY(checkConnected(server, connection));
        IdMap<OwnedCharacter> added(server.allocator);
        for (const Character character : connection ? characters : characters.first(0)) {
            if (ownerOf(character) != connection)
                added.try_emplace(character.index, server.allocator, character, connection);
            if (added.size() > kMaxOwnedCharacters) break;
        }
        std::size_t count = added.size();
        Peer* const peer = server.peerOf(connection);
        if (peer != nullptr) {
            reserveFor(peer->owned, peer->owned.size() + count);
            count += std::ranges::count_if(
                peer->owned, [&](Id id) { return server.host.contains(server.owned.at(id).character); });
        }
        if (count > kMaxOwnedCharacters)
            return fail(ErrorCode::LimitExceeded, "a client may own at most ", kMaxOwnedCharacters,
                        " characters");

        for (const Character character : characters) {
            if (ownerOf(character) == connection) continue;
            server.disown(character.index);
            if (peer == nullptr) continue;
            peer->owned.insert(std::ranges::lower_bound(peer->owned, character.index), character.index);
            server.owned.insert(added.extract(character.index));
            server.world.pursuit.stop(server.world.characters.lane(character.index), character.index);
        }
        return {};
    });
}

Connection Server::ownerOf(Character character) const {
    const OwnedCharacter* const owned = state_->ownedOf(character);
    return owned != nullptr ? owned->owner : Connection();
}

Status Server::replicate(std::span<const Character> characters, const ReplicationDef& def) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&]() -> Status {
        THRONG_TRY(state_->world.checkLive(characters));
        THRONG_TRY(validate(def));
        state_->samples.cover();
        for (const Character character : characters) state_->samples.define(character, def);
        return {};
    });
}

Status Server::setView(Connection connection, Strided<const ActiveRegion> regions) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&]() -> Status {
        THRONG_TRY(checkConnected(*state_, connection));
        THRONG_TRY(validateRegions(state_->world, regions));
        state_->peerOf(connection)->view.setRegions(regions);
        return {};
    });
}

Result<Drop> Server::receive(Connection connection, std::span<const std::byte> bytes) {
    THRONG_LOCK(state_->world.lock);
    return state_->talk([&]() -> Result<Drop> {
        THRONG_TRY(checkConnected(*state_, connection));
        THRONG_TRY(state_->checkRoomForEvents());
        Peer& peer = *state_->peerOf(connection);
        const Drop drop = peer.link.count(bytes, state_->receive(peer, bytes));
        keepFirst(state_->clientsFault, state_->takeFault());
        return drop;
    });
}

Status Server::step(float seconds) {
    THRONG_LOCK_WORLD(state_->world, Change);
    return state_->talk([&]() -> Status {
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        return state_->step(seconds);
    });
}

std::span<const Message> Server::takeMessages() {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return {};
    return state_->messages.take();
}
std::span<const NetEvent> Server::takeEvents() {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return {};
    return state_->events.take();
}

Status Server::call(Connection connection, const CallDef& def) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&]() -> Status {
        THRONG_TRY(checkConnected(*state_, connection));
        if (state_->peerOf(connection)->standing != Peer::Standing::Joined)
            return invalid("the client has not joined");
        return queueCall(*state_, connection, def);
    });
}

Status Server::multicast(const CallDef& def) {
    THRONG_LOCK(state_->world.lock);
    return guarded([&] { return queueCall(*state_, {}, def); });
}

Status Server::trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data) {
    THRONG_LOCK(state_->world.lock);
    return state_->talk([&]() -> Status {
        THRONG_TRY(state_->checkTrigger(event, data, ReplicatedEvent::SignalFromServer));
        if (slotOfActivation(state_->abilities, activation) != kNoId)
            state_->trigger(activation, event, data);
        return state_->takeFault();
    });
}

std::optional<EventData> Server::consume(ActiveAbility activation, ReplicatedEvent event) {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return std::nullopt;
    return state_->cache.consume(activation, event);
}

Result<LinkStats> Server::stats(Connection connection) const {
    return guarded([&]() -> Result<LinkStats> {
        THRONG_TRY(checkConnected(*state_, connection));
        return state_->peerOf(connection)->link.stats;
    });
}

}  // namespace throng
