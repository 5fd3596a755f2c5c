// The server's step.
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {

ServerState::ServerState(World& hostWorld, const ServerDef& given)
    : Endpoint(hostWorld),
      def(given),
      samples(world, given.replication),
      connections(allocator),
      peers(allocator),
      owned(allocator),
      calls(allocator),
      toAll(allocator),
      aboutCharacters(allocator),
      gathered_(allocator),
      serials_(allocator),
      cues_(allocator) {}

Peer* ServerState::peerOf(Connection connection) {
    return connections.isLive(connection) ? &peers.at(connection.index) : nullptr;
}

OwnedCharacter* ServerState::ownedOf(Character character) {
    const auto found = owned.find(character.index);
    return found != owned.end() && found->second.character == character && host.contains(character)
               ? &found->second
               : nullptr;
}

void ServerState::disown(Id id) {
    const auto found = owned.find(id);
    if (found == owned.end()) return;
    if (const Character character = found->second.character; host.contains(character)) {
        samples.of(character).owner = {};
        applyMove(world, id, world.characters.lane(id), {});
    }
    std::erase(peerOf(found->second.owner)->owned, id);
    owned.erase(found);
}

void ServerState::beforeMotion(float seconds) {
    for (auto& [id, character] : owned) {
        if (host.contains(character.character)) character.moveQueue.beforeMotion(world, seconds);
    }
}

void ServerState::afterMove(float /*seconds*/) {
    for (auto& [id, character] : owned) {
        if (host.contains(character.character)) character.moveQueue.afterMove(world);
    }
}

void ServerState::afterContacts(float seconds) {
    for (auto& [id, character] : owned) {
        if (host.contains(character.character)) character.moveQueue.afterContacts(world, seconds);
    }
}

/// Its own and the multicasts, in the order in which they were made.
void ServerState::sendCalls(Peer& peer) {
    const auto characterOf = [&](std::size_t place) { return calls[place].character; };
    peer.view.forEachShown(aboutCharacters, characterOf,
                           [&](std::size_t place) { peer.calls.push_back(place); });
    peer.calls.insert(peer.calls.end(), toAll.begin(), toAll.end());
    if (!std::ranges::is_sorted(peer.calls)) std::ranges::sort(peer.calls);
    for (const std::size_t place : peer.calls) {
        const WaitingCall& call = calls[place];
        if (!call.character || peer.view.shows(call.character))
            peer.link.addRecords(call.delivery, call.record);
    }
    peer.calls.clear();
}

void ServerState::sendTo(Peer& peer, float seconds) {
    Link& link = peer.link;
    peer.view.update(*this, peer.connection, link);
    for (const Id id : peer.owned) {
        OwnedCharacter& character = owned.at(id);
        sendProperties(character, link);
        const std::optional<MoveAck> ack = character.moveQueue.takeAck(now);
        if (ack) link.add<ToClient>(Delivery::Unreliable, *ack);
        if (ack && ack->correction) ++link.stats.corrections;
    }
    link.addRecords(Delivery::Reliable, peer.answers);
    peer.answers.clear();
    sendCues(peer);
    sendCalls(peer);
    link.sendReliable();
    peer.view.sendPoses(*this, link, seconds);
    link.stats.characters = static_cast<std::uint32_t>(peer.view.size());
}

Status ServerState::step(float seconds) {
    for (auto next = owned.begin(); next != owned.end();) {
        if (const auto& [id, character] = *next++; !host.contains(character.character)) disown(id);
    }
    for (const auto& [id, character] : owned) character.moveQueue.aim(world);
    Status fault = std::exchange(clientsFault, {});
    keepFirst(fault, stepWorld(seconds));
    for (auto& [id, character] : owned) endAsAsked(character);
    keepFirst(fault, takeFault());

    samples.beginStep(now);
    cues_.clear();
    for (const AbilityEvent& event : abilities.published) {
        if (event.kind == AbilityEventKind::CueExecuted) cues_.push_back(&event);
    }
    std::ranges::sort(aboutCharacters, {}, [&](std::size_t place) { return calls[place].character.index; });
    for (auto& [index, peer] : peers) {
        peer.tokens =
            std::min<double>(peer.tokens + double{def.messagesPerSecond} * seconds, def.messagesPerSecond);
        if (peer.standing == Peer::Standing::Joined) sendTo(peer, seconds);
    }
    calls.clear();
    toAll.clear();
    aboutCharacters.clear();
    for (auto& [id, character] : owned) {
        std::erase_if(character.mirrors, [](const OwnedCharacter::Mirror& mirror) { return mirror.isOver; });
        for (OwnedCharacter::Mirror& mirror : character.mirrors) mirror.isNew = false;
    }
    return fault;
}

}  // namespace throng::detail::net
