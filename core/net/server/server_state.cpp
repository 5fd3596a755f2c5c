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
      joined_(allocator),
      search_(allocator),
      ownedRecords_(allocator),
      gathered_(allocator),
      serials_(allocator),
      cues_(allocator),
      predictedOfRemoved_(allocator) {}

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
    if (host.contains(found->second.character)) applyMove(world, id, world.characters.lane(id), {});
    std::erase(peerOf(found->second.owner)->owned, id);
    owned.erase(found);
}

void ServerState::pinNetworked() {
    for (const auto& [id, character] : owned) {
        if (host.contains(character.character)) Lods::pin(world, id);
    }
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

Status ServerState::step(float seconds) {
    const auto disownThoseGone = [&] {
        for (auto next = owned.begin(); next != owned.end();) {
            const auto& [id, character] = *next++;
            if (host.contains(character.character)) continue;
            for (const OwnedCharacter::Mirror& mirror : character.mirrors) {
                if (mirror.copy.key < kFirstServerKey)
                    predictedOfRemoved_.push_back({character.character, mirror.serial});
            }
            disown(id);
        }
    };
    predictedOfRemoved_.clear();
    disownThoseGone();
    for (const auto& [id, character] : owned) character.moveQueue.aim(world);
    Status fault = std::exchange(clientsFault, {});
    keepFirst(fault, stepWorld(seconds));
    disownThoseGone();  // by abilities
    for (auto& [id, character] : owned) endAsAsked(character);
    keepFirst(fault, takeFault());

    for (auto& [index, peer] : peers) {
        peer.tokens =
            std::min<double>(peer.tokens + double{def.messagesPerSecond} * seconds, def.messagesPerSecond);
    }
    sendToAll(seconds);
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
