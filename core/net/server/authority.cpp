// What owners are told of their characters' abilities.
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {

using gameplay::AbilityRecord;
using Mirror = OwnedCharacter::Mirror;

Mirror* OwnedCharacter::mirrorOf(const Copy& copy) {
    const auto found = std::ranges::find_if(
        mirrors, [&](const Mirror& mirror) { return mirror.copy == copy && !mirror.isOver; });
    return found != mirrors.end() ? &*found : nullptr;
}

Mirror* OwnedCharacter::mirrorOf(std::uint32_t serial) {
    const auto found = std::ranges::find(mirrors, serial, &Mirror::serial);
    return found != mirrors.end() && !found->isOver ? &*found : nullptr;
}

bool ServerState::admits(Id id, Id ability) const {
    if (abilities.book.abilities[ability].execution != NetExecution::LocalOnly) return true;
    const auto found = owned.find(id);
    return found == owned.end() || !host.contains(found->second.character);
}

void ServerState::noteStart(Id id, const AbilityRecord& active) {
    const NetExecution execution = abilities.book.abilities[active.ability].execution;
    OwnedCharacter* const character =
        execution == NetExecution::ServerOnly ? nullptr : ownedOf(abilities.live.at(id));
    if (character == nullptr) return;
    Peer& peer = *peerOf(character->owner);
    if (peer.standing != Peer::Standing::Joined) return;
    const bool isPredicted = execution == NetExecution::LocalPredicted && scope.id == id;
    const Copy copy = {character->character, active.ability,
                       isPredicted ? scope.key : static_cast<Key>(++lastKey_ | kFirstServerKey)};
    inHook([&] {
        character->mirrors.push_back({copy, active.serial});
        writeRecord<ToClient>(peer.answers, Started{copy, active.level, abilities.payloadOf(id, active)});
    });
}

void ServerState::noteEnd(Id id, const AbilityRecord& active, Ending ending) {
    OwnedCharacter* const character = ownedOf(abilities.live.at(id));
    Mirror* const mirror = character != nullptr ? character->mirrorOf(active.serial) : nullptr;
    if (mirror == nullptr) return;
    mirror->isOver = true;
    inHook([&] { writeRecord<ToClient>(peerOf(character->owner)->answers, Ended{mirror->copy, ending}); });
}

void ServerState::trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data) {
    OwnedCharacter* const character = ownedOf(activation.owner);
    if (const Mirror* const mirror = character != nullptr ? character->mirrorOf(activation.serial) : nullptr)
        writeRecord<ToClient>(peerOf(character->owner)->answers, Trigger{mirror->copy, 0, event, data});
    cache.deliver(activation, event, data);
}

void ServerState::writeProperties(OwnedCharacter& character, Array<std::byte>& out) {
    serials_.clear();
    for (const Mirror& mirror : character.mirrors) {
        if (!mirror.isOver) serials_.push_back(mirror.serial);
    }
    const Id id = character.character.index;
    const bool seesEffects = samples.defOf(character.character).effects != EffectReplication::Minimal;
    gatherProperties(world, id, {.seesEffects = seesEffects, .isOwner = true, .runs = serials_}, gathered_);
    writeChanges(out, id, character.properties, gathered_, abilities.now);
    character.properties.assign(gathered_.begin(), gathered_.end());
}

}  // namespace throng::detail::net
