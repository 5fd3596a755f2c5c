// What a server's step tells its clients. Each client's messages are made by one task, in a mailbox of its
// own, and are then taken in the order of the connections, so the bytes never depend on the executor.
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {
namespace {

/// One about a removed character must be in the message that removes it.
Delivery deliveryOf(const ServerState::WaitingCall& call, const View& view) {
    return view.findRemoved(call.character) != nullptr ? Delivery::Reliable : call.delivery;
}

}  // namespace

void ServerState::searchViews() {
    search_.spheres.clear();
    search_.boxes.clear();
    for (Peer* const peer : joined_) peer->view.addRegions(*this, peer->owned, search_);
    if (!search_.spheres.empty()) expectRoom(world.octree.findInSpheres(search_.spheres, search_.inSpheres));
    if (!search_.boxes.empty()) expectRoom(world.octree.findInBoxes(search_.boxes, search_.inBoxes));
    for (Peer* const peer : joined_) peer->view.reserve(*this, peer->owned, search_);
}

/// Their properties go before the answers to the client's requests.
void ServerState::reportOnOwned(Peer& peer) {
    ownedRecords_.clear();
    for (const Id id : peer.owned) {
        OwnedCharacter& character = owned.at(id);
        writeProperties(character, ownedRecords_);
        const std::optional<MoveAck> ack = character.moveQueue.takeAck(now);
        if (ack) peer.link.add<ToClient>(Delivery::Unreliable, *ack);
        if (ack && ack->correction) ++peer.link.stats.corrections;
    }
    peer.answers.insert(peer.answers.begin(), ownedRecords_.begin(), ownedRecords_.end());
}

/// A copy that the server started runs behind, and so is removed before it gets that far.
bool ServerState::ownerRaises(const AbilityEvent& cue, bool isRemoved) const {
    if (!cue.ability) return false;
    if (isRemoved)
        return std::ranges::count(predictedOfRemoved_, ActiveAbility{cue.character, cue.serial}) > 0;
    return std::ranges::count(owned.at(cue.character.index).mirrors, cue.serial,
                              &OwnedCharacter::Mirror::serial) > 0;
}

/// An owner's go reliably, so that they meet its predictions.
template <class Visit>
void ServerState::forEachCue(const Peer& peer, const Visit& visit) const {
    const auto characterOf = [](const AbilityEvent* cue) { return cue->character; };
    peer.view.forEachHeard(cues_, characterOf, [&](const AbilityEvent* cue) {
        const Shown* const removed = peer.view.findRemoved(cue->character);
        const bool isOwner = removed != nullptr
                                 ? removed->isOwned
                                 : std::ranges::binary_search(peer.owned, cue->character.index);
        if (isOwner && ownerRaises(*cue, removed != nullptr)) return;
        ExecuteCue record = {cue->character, cueOf(*cue)};
        if (censorCue(abilities.book, isOwner ? Visibility::Owner : Visibility::Everyone, record.cue))
            visit(isOwner || removed != nullptr ? Delivery::Reliable : Delivery::Unreliable, record);
    });
}

/// Calls visit(place) for each multicast that is for this client.
template <class Visit>
void ServerState::forEachMulticast(const Peer& peer, const Visit& visit) const {
    peer.view.forEachHeard(aboutCharacters, [&](std::size_t place) { return calls[place].character; }, visit);
    std::ranges::for_each(toAll, visit);
}

/// Its own and the multicasts, in the order in which they were made.
void ServerState::sendCalls(Peer& peer) const {
    forEachMulticast(peer, [&](std::size_t place) { peer.calls.push_back(place); });
    if (!std::ranges::is_sorted(peer.calls)) std::ranges::sort(peer.calls);
    for (const std::size_t place : peer.calls) {
        const WaitingCall& call = calls[place];
        if (!call.character || peer.view.hears(call.character))
            peer.link.addRecords(deliveryOf(call, peer.view), call.record);
    }
    peer.calls.clear();
}

bool ServerState::sendTo(Peer& peer, float seconds, Growth growth) {
    Link& link = peer.link;
    const std::size_t news = peer.view.measureNews(*this);
    Link::Traffic traffic = {.reliableBytes = news + peer.answers.size()};
    forEachCue(peer, [&](Delivery delivery, const ExecuteCue& cue) {
        ByteCount count;
        writeRecord<ToClient>(count, cue);
        traffic.addRecord(delivery, count.bytes);
    });
    std::size_t callCount = 0;
    const auto countCall = [&](std::size_t place) {
        traffic.addRecord(deliveryOf(calls[place], peer.view), calls[place].record.size());
        ++callCount;
    };
    std::ranges::for_each(peer.calls, countCall);
    forEachMulticast(peer, countCall);
    if (!findRoom(peer.calls, callCount, growth) || !peer.poses.findRoom(peer.view.size(), traffic, growth) ||
        !link.findRoom(traffic, growth))
        return false;

    if (news != 0) peer.view.writeNews(*this, link);
    link.addRecords(Delivery::Reliable, peer.answers);
    peer.answers.clear();
    forEachCue(peer, [&](Delivery delivery, const ExecuteCue& cue) { link.add<ToClient>(delivery, cue); });
    sendCalls(peer);
    link.sendReliable();
    peer.poses.send(peer.view.shown(), samples, link, now, double{def.poseBytesPerSecond} * seconds);
    link.stats.characters = static_cast<std::uint32_t>(peer.view.size());
    return true;
}

void ServerState::sendToAll(float seconds) {
    samples.beginStep(now);
    joined_.clear();
    for (auto& [index, peer] : peers) {
        if (peer.standing == Peer::Standing::Joined) joined_.push_back(&peer);
    }
    if (joined_.empty()) return;
    const auto inTasks = [&](const auto& body) {
        world.context.forEachTask(joined_.size(), [&](std::size_t index) { body(*joined_[index]); });
    };
    searchViews();
    inTasks([&](Peer& peer) { peer.view.choose(*this, peer.owned, search_); });
    for (Peer* const peer : joined_) {
        peer->view.watchChosen(samples);
        reportOnOwned(*peer);
    }
    samples.sample();

    cues_.clear();
    for (const AbilityEvent& event : abilities.published) {
        if (event.kind == AbilityEventKind::CueExecuted) cues_.push_back(&event);
    }
    std::ranges::sort(aboutCharacters, {}, [&](std::size_t place) { return calls[place].character.index; });
    inTasks([&](Peer& peer) { peer.lackedRoom = !sendTo(peer, seconds, Growth::Forbidden); });
    for (Peer* const peer : joined_) {
        if (peer->lackedRoom) sendTo(*peer, seconds, Growth::Allowed);
        peer->outbox.moveTo(messages);
        peer->view.endStep(samples);
    }
}

}  // namespace throng::detail::net
