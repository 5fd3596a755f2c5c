// An owner's copies of activations, and the keys that it predicts them under.
#include "core/net/claims.hpp"
#include "core/net/client/client_state.hpp"

namespace throng::detail::net {

using namespace gameplay;

namespace {

constexpr std::size_t kMaxOpenKeys = 32;
/// A key with no answer after this many seconds has failed.
constexpr double kLongestAnswer = 5;

}  // namespace

bool ClientState::openKey(Character character, Id ability, Key parent) {
    if (openKeys_.size() == kMaxOpenKeys) return false;
    lastKey_ = static_cast<Key>(lastKey_ % (kFirstServerKey - 1) + 1);
    openKeys_.push_back({lastKey_, character, ability, now});
    scope = {character.index, lastKey_, parent, true};
    return true;
}

void ClientState::closeFirstKey(Refusal refusal) {
    const OpenKey open = openKeys_.front();
    openKeys_.erase(openKeys_.begin());
    NetEvent rejection = {.kind = NetEventKind::Rejected,
                          .refusal = refusal,
                          .character = open.character,
                          .ability = {open.ability, 1}};
    for (Mirror& mirror : mirrors_) {  // outside a call, ending one starts none that has a mirror
        if (mirror.copy.key != open.key || std::exchange(mirror.isConfirmed, true)) continue;
        if (!rejection.activation) rejection.activation = mirror.activation;
        endCopy(mirror, Ending::Early);
    }
    resolvePredictions(open.key, refusal != Refusal::None);
    if (refusal != Refusal::None) events.add(rejection);
}

void ClientState::hear(const Resolved& answer) {
    if (std::ranges::count(openKeys_, answer.key, &OpenKey::key) == 0) return;
    while (openKeys_.front().key != answer.key) closeFirstKey(Refusal::Remote);
    closeFirstKey(answer.refusal);
}

void ClientState::giveUpOldKeys() {
    while (!openKeys_.empty() && now - openKeys_.front().sentAt > kLongestAnswer)
        closeFirstKey(Refusal::Remote);
    std::erase_if(mirrors_, [&](const Mirror& mirror) {
        return (mirror.isOver && mirror.isConfirmed) || !host.contains(mirror.activation.owner);
    });
}

ClientState::Mirror* ClientState::mirrorOf(ActiveAbility activation) {
    const auto found = std::ranges::find(mirrors_, activation, &Mirror::activation);
    return found != mirrors_.end() && !found->isOver ? &*found : nullptr;
}

ClientState::Mirror* ClientState::mirrorOf(const Copy& copy) {
    const auto found = std::ranges::find_if(
        mirrors_, [&](const Mirror& mirror) { return mirror.copy == copy && !mirror.isOver; });
    return found != mirrors_.end() ? &*found : nullptr;
}

void ClientState::endCopy(Mirror& mirror, Ending ending) {
    mirror.isOver = true;
    if (const Id slot = slotOfActivation(abilities, mirror.activation); slot != kNoId)
        endActivation(abilities, mirror.activation.owner.index, slot, ending);
}

void ClientState::dropCopies(Replica& replica) {
    for (Mirror& mirror : mirrors_) mirror.isOver |= mirror.activation.owner == replica.local;
    const Id id = replica.local.index;
    for (Id slot = 0; slot < abilities.activations.size(id); ++slot) {
        if (abilities.activations.of(id)[slot].isActive()) endActivation(abilities, id, slot, Ending::Early);
    }
    for (Prediction& prediction : predictions_)
        prediction.isResolved |= prediction.character == replica.local;
}

bool ClientState::admits(Id id, Id ability) const {
    const Replica* const replica = replicas.ofLocal(abilities.live.at(id));
    if (replica == nullptr) return true;
    const NetExecution execution = abilities.book.abilities[ability].execution;
    return replica->isOwned &&
           (execution == NetExecution::LocalOnly ||
            (execution == NetExecution::LocalPredicted && scope.isInCall && scope.id == id));
}

void ClientState::noteStart(Id id, const AbilityRecord& active) {
    const Replica* const replica = replicas.ofLocal(abilities.live.at(id));
    const Key adopted = std::exchange(adoptedKey_, 0);
    if (replica == nullptr || abilities.book.abilities[active.ability].execution == NetExecution::LocalOnly)
        return;
    inHook([&] {
        mirrors_.push_back({{replica->local, active.serial},
                            {replica->remote, active.ability, adopted != 0 ? adopted : scope.key},
                            adopted != 0});
    });
}

/// The server's copy runs its own course. If that may be longer, the server has to show its tags and cues.
void ClientState::noteEnd(Id id, const AbilityRecord& active, Ending ending) {
    Mirror* const mirror = mirrorOf(ActiveAbility{abilities.live.at(id), active.serial});
    if (mirror == nullptr) return;
    mirror->isOver = true;
    if (ending != Ending::Finished) inHook([&] { say(End{mirror->copy, End::How::Abandon}); });
}

Attempt ClientState::activate(Replica& replica, Id ability, Id event, const Payload& given) {
    const AbilityRule& rule = abilities.book.abilities[ability];
    const Id id = replica.local.index;
    Cause cause = event != kNoTag ? Cause::Event : Cause::Call;
    scope = {};
    if (rule.execution == NetExecution::LocalOnly)
        return gameplay::activate(abilities, id, ability, given, cause, abilities.now);

    // The server is sent it whole, and so can count what was out of range.
    const Payload claim = payloadFor(abilities, id, ability, given, cause);
    Payload payload = claim;
    limitClaim(world, id, ability, payload);
    if (cause == Cause::Call) cause = Cause::Client;
    Attempt attempt = rule.clientMayStart() ? checkActivation(abilities, id, ability, payload, cause)
                                            : Attempt{Refusal::Security};
    if (attempt.refusal == Refusal::None && !openKey(replica.local, ability, 0)) attempt = {Refusal::Limit};
    if (attempt.refusal != Refusal::None) return reportRefusal(abilities, id, ability, attempt);

    const Copy copy = {replica.remote, ability, scope.key};
    say(Activate{copy, event, {{}, replicas.toRemote(claim.target), claim.magnitude, claim.place}}, copy);
    if (rule.execution != NetExecution::LocalPredicted) {
        scope = {};
        return {};
    }
    attempt = gameplay::activate(abilities, id, ability, payload, cause, abilities.now);
    deliverSignals(abilities);
    scope.isInCall = false;
    return attempt;
}

Refusal ClientState::trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data) {
    scope = {};
    if (slotOfActivation(abilities, activation) == kNoId) return Refusal::NotActive;
    EventData taken = data;
    if (const Mirror* const mirror = mirrorOf(activation)) {
        if (!openKey(activation.owner, mirror->copy.ability, mirror->copy.key)) return Refusal::Limit;
        Trigger record = {mirror->copy, scope.key, event, data};
        for (Character& target : record.data.targets) target = replicas.toRemote(target);
        const Copy batch = event == ReplicatedEvent::TargetData ? mirror->copy : Copy();
        say(record, batch == batch_ ? batch : Copy(), batch);
        limitClaim(world, activation.owner.index, mirror->copy.ability, taken);
    }
    cache.deliver(activation, event, taken);
    scope.isInCall = false;
    return Refusal::None;
}

Refusal ClientState::end(ActiveAbility activation, End::How how) {
    const Id slot = slotOfActivation(abilities, activation);
    if (slot == kNoId) return Refusal::NotActive;
    const AbilityRecord& active = abilities.activations.of(activation.owner.index)[slot];
    Mirror* const mirror = mirrorOf(activation);
    if ((mirror != nullptr && !abilities.book.abilities[active.ability].clientMayEnd()) ||
        (how == End::How::Cancel && active.isCancellable == 0))
        return Refusal::Security;
    if (mirror != nullptr) {
        mirror->isOver = true;
        say(End{mirror->copy, how}, {}, mirror->copy);
    }
    endActivation(abilities, activation.owner.index, slot,
                  how == End::How::Cancel ? Ending::Early : Ending::Finished);
    return Refusal::None;
}

void ClientState::hear(const Started& start) {
    const Replica* const replica = replicas.ofRemote(start.copy.owner);
    if (replica == nullptr || !replica->isOwned || start.copy.key == 0) return;
    for (Mirror& mirror : mirrors_) {
        if (mirror.copy == start.copy && !std::exchange(mirror.isConfirmed, true)) return;
    }
    Payload payload = start.payload;
    payload.instigator = replicas.toLocal(payload.instigator);
    payload.target = replicas.toLocal(payload.target);
    adoptedKey_ = start.copy.key;
    gameplay::start(abilities, replica->local.index, start.copy.ability, payload, start.level, abilities.now);
    adoptedKey_ = 0;
}

void ClientState::hear(const Ended& ended) {
    if (Mirror* const mirror = mirrorOf(ended.copy)) endCopy(*mirror, ended.ending);
}

void ClientState::hear(Trigger trigger) {
    const Mirror* const mirror = mirrorOf(trigger.copy);
    if (mirror == nullptr) return;
    const ActiveAbility activation = mirror->activation;
    for (Character& target : trigger.data.targets) target = replicas.toLocal(target);
    cache.deliver(activation, trigger.event, trigger.data);
    events.add({.kind = NetEventKind::Triggered,
                .event = trigger.event,
                .character = activation.owner,
                .ability = {trigger.copy.ability, 1},
                .activation = activation});
}

}  // namespace throng::detail::net
