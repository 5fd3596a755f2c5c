// What clients send, none of which is trusted.
#include "core/net/claims.hpp"
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {
namespace {

/// A message with more records than this counts as several.
constexpr double kRecordsAMessage = 4;

/// Acts on one record of a message that has been read whole.
class Request {
public:
    Request(ServerState& server, Peer& peer, Delivery delivery)
        : server_(server), state_(server.abilities), peer_(peer), delivery_(delivery) {}

    template <class Record>
    Drop operator()(const Record& record) {
        if (peer_.standing == Peer::Standing::Mismatched) return Drop::Mismatched;
        // A packet may have overtaken the greeting.
        return peer_.standing == Peer::Standing::Joined || std::is_same_v<Record, Hello> ? take(record)
                                                                                         : Drop::Stale;
    }

private:
    Drop take(const Hello& hello) {
        if (peer_.standing == Peer::Standing::Joined) return Drop::Stale;
        const bool matches = server_.matches(hello);
        peer_.standing = matches ? Peer::Standing::Joined : Peer::Standing::Mismatched;
        if (matches) tell({NetEventKind::Joined});
        return matches ? Drop::None : Drop::Mismatched;
    }

    Drop take(const Call& call) {
        if (call.character && own(call.character) == nullptr) return Drop::NotOwner;
        tell({.kind = NetEventKind::Called,
              .number = call.function,
              .character = call.character,
              .bytes = call.bytes});
        return Drop::None;
    }

    Drop take(const Input& input) {
        if (own(input.owner) == nullptr) return Drop::NotOwner;
        tell({.kind = input.isPressed ? NetEventKind::InputPressed : NetEventKind::InputReleased,
              .number = input.input,
              .character = input.owner});
        return Drop::None;
    }

    Drop take(const Moves& run) {
        OwnedCharacter* const character = own(run.owner);
        return character != nullptr ? character->moveQueue.enqueue(run) : Drop::NotOwner;
    }

    Drop take(const Activate& request) {
        const auto [owner, ability, key] = request.copy;
        OwnedCharacter* const character = own(owner);
        if (character == nullptr) return refuse(key, Refusal::Remote, Drop::NotOwner);
        const gameplay::AbilityRule& rule = state_.book.abilities[ability];
        const bool hasEvent = request.event != gameplay::kNoTag;
        if (!rule.clientMayStart() || rule.execution == NetExecution::LocalOnly ||
            (hasEvent && !triggers(state_.book, request.event, ability)))
            return refuse(key, Refusal::Security, Drop::Forbidden);

        server_.endAsAsked(*character);
        gameplay::Payload payload = hasEvent ? request.payload : gameplay::Payload();
        payload.instigator = hasEvent ? owner : Character();
        payload.target = ifShown(request.payload.target);
        // One that is inherited has to be in range too.
        if (!hasEvent) payload = payloadFor(state_, owner.index, ability, payload, gameplay::Cause::Call);
        const bool isInRange = limitClaim(server_.world, owner.index, ability, payload);
        Attempt attempt;
        inScope(owner, key, [&] {
            attempt = activate(state_, owner.index, ability, payload,
                               hasEvent ? gameplay::Cause::Event : gameplay::Cause::Client, state_.now);
        });
        // Too many activations are the client's failure, and not the step's.
        if (attempt.refusal == Refusal::Limit) static_cast<void>(server_.takeFault());
        answer(key, attempt.refusal);
        if (attempt.refusal == Refusal::None)
            tell({.kind = NetEventKind::Activated,
                  .character = owner,
                  .ability = {ability, 1},
                  .activation = attempt.activation});
        return isInRange ? Drop::None : Drop::OutOfRange;
    }

    Drop take(Trigger request) {
        OwnedCharacter* const character = own(request.copy.owner);
        if (character == nullptr) return refuse(request.key, Refusal::Remote, Drop::NotOwner);
        if (request.event == ReplicatedEvent::SignalFromServer)
            return refuse(request.key, Refusal::Security, Drop::Forbidden);
        const OwnedCharacter::Mirror* const mirror = character->mirrorOf(request.copy);
        if (mirror == nullptr) return refuse(request.key, Refusal::NotActive, Drop::None);

        const ActiveAbility activation = {character->character, mirror->serial};
        for (Character& target : request.data.targets) target = ifShown(target);
        const bool isInRange =
            limitClaim(server_.world, activation.owner.index, request.copy.ability, request.data);
        inScope(activation.owner, request.key,
                [&] { server_.cache.deliver(activation, request.event, request.data); });
        answer(request.key, Refusal::None);
        tell({.kind = NetEventKind::Triggered,
              .event = request.event,
              .character = activation.owner,
              .ability = {request.copy.ability, 1},
              .activation = activation});
        return isInRange ? Drop::None : Drop::OutOfRange;
    }

    Drop take(const End& request) {
        OwnedCharacter* const character = own(request.copy.owner);
        if (character == nullptr) return Drop::NotOwner;
        const gameplay::AbilityRule& rule = state_.book.abilities[request.copy.ability];
        if (request.how != End::How::Abandon && !rule.clientMayEnd()) return Drop::Forbidden;
        OwnedCharacter::Mirror* const mirror = character->mirrorOf(request.copy);
        if (mirror == nullptr) return Drop::None;
        mirror->isOver = true;
        if (request.how == End::How::Abandon || !rule.respectsClientEnding) return Drop::None;
        // One that came with its activation waits for the step, in which that searches and the host acts.
        mirror->deferredEnd = request.how;
        if (!mirror->isNew) server_.endAsAsked(*character);
        return Drop::None;
    }

    template <class Act>
    void inScope(Character owner, Key key, const Act& act) {
        server_.scope = {key != 0 ? owner.index : kNoId, key};
        act();
        deliverSignals(state_);
        server_.scope = {};
    }

    OwnedCharacter* own(Character character) {
        OwnedCharacter* const found = server_.ownedOf(character);
        return found != nullptr && found->owner == peer_.connection && found->isIntroduced ? found : nullptr;
    }
    [[nodiscard]] Character ifShown(Character character) const {
        return server_.host.contains(character) && peer_.view.shows(character) ? character : Character();
    }
    void tell(NetEvent event) {
        event.connection = peer_.connection;
        server_.events.add(event, {}, event.kind == NetEventKind::Called && delivery_ == Delivery::Reliable);
    }
    void answer(Key key, Refusal refusal) { writeRecord<ToClient>(peer_.answers, Resolved{key, refusal}); }
    Drop refuse(Key key, Refusal refusal, Drop drop) {
        answer(key, refusal);
        return drop;
    }

    ServerState& server_;
    gameplay::State& state_;
    Peer& peer_;
    Delivery delivery_;
};

}  // namespace

Drop ServerState::receive(Peer& peer, Bytes bytes) {
    if (peer.tokens < 1) return Drop::TooFrequent;
    --peer.tokens;
    if (bytes.size() > kMaxPacketBytes) return Drop::Oversized;
    Reader reader(bytes, catalog());
    Header header;
    code(reader, header);

    Reader trial = reader;
    int records = 0;
    readRecords<ToServer>(trial, [&](const auto& /*record*/) { ++records; });
    Link& link = peer.link;
    if (!trial.ok() || trial.hasMore() || header.newest > link.packetsSent ||
        header.reliables > link.reliablesSent)
        return Drop::Malformed;
    if (link.isStale(header)) return Drop::Stale;
    const double surcharge = std::max(records / kRecordsAMessage - 1, 0.0);
    if (peer.tokens < surcharge) return Drop::TooFrequent;
    peer.tokens -= surcharge;

    link.noteArrival(header);
    peer.poses.acknowledge(header);
    Drop first = Drop::None;
    Request request(*this, peer, header.delivery);
    readRecords<ToServer>(reader, [&](const auto& record) {
        if (const Drop drop = request(record); first == Drop::None) first = drop;
    });
    return first;
}

void ServerState::endAsAsked(OwnedCharacter& character) {
    const Id id = character.character.index;
    // Ending one may start others, which join the list.
    for (std::size_t i = 0; i < character.mirrors.size(); ++i) {  // NOLINT(modernize-loop-convert)
        const std::optional<End::How> how = std::exchange(character.mirrors[i].deferredEnd, std::nullopt);
        const Id slot =
            how ? slotOfActivation(abilities, {character.character, character.mirrors[i].serial}) : kNoId;
        if (slot == kNoId ||
            (how == End::How::Cancel && abilities.activations.of(id)[slot].isCancellable == 0))
            continue;
        endActivation(abilities, id, slot, how == End::How::Cancel ? Ending::Early : Ending::Finished);
        deliverSignals(abilities);
    }
}

}  // namespace throng::detail::net
