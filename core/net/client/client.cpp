// The Client's calls, and its step.
#include "throng/client.hpp"

#include "core/abilities/calls/checks.hpp"
#include "core/crowd/poses.hpp"
#include "core/net/client/client_state.hpp"

namespace throng {
namespace detail::net {

ClientState::ClientState(World& hostWorld, const ClientDef& given)
    : Endpoint(hostWorld),
      def(given),
      link(allocator, messages, {}),
      replicas(*this, def),
      openKeys_(allocator),
      mirrors_(allocator),
      predictions_(allocator),
      dirty_(allocator),
      wanted_(allocator) {
    say(hello);
}

void ClientState::pinNetworked() {
    replicas.forEach([&](const Replica& replica) { Lods::pin(world, replica.local.index); });
}

void ClientState::beforeMotion(float seconds) {
    ++steps;
    replicas.forEachOwned(
        [&](Replica& replica) { replica.moves.beforeMotion(world, replica.local.index, steps, seconds); });
}

void ClientState::afterMove(float /*seconds*/) {
    replicas.forEachOwned([&](Replica& replica) { replica.moves.afterMove(world, replica.local.index); });
}

void ClientState::afterContacts(float /*seconds*/) {
    replicas.forEachOwned([&](Replica& replica) { replica.moves.afterContacts(world, replica.local.index); });
}

Status ClientState::step(float seconds) {
    scope = {};
    giveUpOldKeys();
    showDirty();
    Status fault = takeFault();
    replicas.smooth(seconds);
    keepFirst(fault, stepWorld(seconds));

    link.sendReliable();
    // Moves go along with an activation, so that the server starts it between the same two.
    const bool isDue = std::exchange(hasSpoken_, false) || now - sentAt_ >= def.sendInterval;
    if (standing != Standing::Joined || (!isDue && link.packet.empty())) return fault;
    sentAt_ = now;
    replicas.forEachOwned([&](Replica& replica) { replica.moves.send(link, replica.remote); });
    link.sendPacket();
    return fault;
}

}  // namespace detail::net

using namespace detail;
using namespace detail::net;

namespace {

Status validate(const ClientDef& def) {
    THRONG_TRY(checkRange("sendInterval", def.sendInterval, 0, kMaxMoveSeconds));
    THRONG_TRY(checkRange("positionSmoothing", def.positionSmoothing, 0, kMaxStepSeconds));
    THRONG_TRY(checkRange("rotationSmoothing", def.rotationSmoothing, 0, kMaxStepSeconds));
    THRONG_TRY(checkRange("maxSmoothedDistance", def.maxSmoothedDistance, 0, 1e9F));
    return checkRange("snapDistance", def.snapDistance, 0, 1e9F);
}

Result<Replica*> ownedReplica(const ClientState& client, Character character) {
    if (!client.host.contains(character)) return staleHandle(character, "the character");
    Replica* const replica = client.replicas.ofLocal(character);
    if (replica == nullptr || !replica->isOwned)
        return invalid("this client does not own character ", character.index);
    return replica;
}

/// Returns act(replica), unless the character is not this client's or that meets a fault in the rules.
template <class Act>
auto asOwner(ClientState& client, Character character, const Act& act) {
    return client.talk([&]() -> decltype(act(std::declval<Replica&>())) {
        const Result<Replica*> replica = ownedReplica(client, character);
        THRONG_TRY(replica.status());
        auto result = act(**replica);
        THRONG_TRY(client.takeFault());
        return result;
    });
}

void readOne(const ClientState& client, Character character, std::size_t i, const ShownBuffers& buffers) {
    const auto put = [&](const auto& buffer, const auto& value) {
        if (!buffer.empty()) buffer.set(i, value);
    };
    const WorldState& world = client.world;
    const ConstLane lane = world.characters.lane(character.index);
    const Replica* const replica = client.replicas.ofLocal(character);
    const bool isObserved = replica != nullptr && !replica->isOwned;
    const Pose::Manner manner =
        isObserved ? replica->latest.pose.manner
                   : poseOf(world, character.index, world.characters.lane(character.index)).manner;
    PastPose shown = poseAt(world, lane, 0);
    if (isObserved) shown = {shown.feet + replica->lag, shown.facing + replica->turnLag, replica->upLag};
    const Vec3 facing = toWorldAngles(lane, shown.facing, shown.upLag);
    put(buffers.feet, shown.feet);
    put(buffers.rotations,
        Rotator{signedDegrees(facing.x), signedDegrees(facing.y), signedDegrees(facing.z)});
    put(buffers.modes, manner.mode);
    put(buffers.clips, manner.clip != 0 ? Clip{manner.clip - 1, 1} : Clip());
    put(buffers.clipPhases, static_cast<float>(manner.phase) / 65535);
    put(buffers.roles, replica == nullptr ? NetRole::Authority
                       : isObserved       ? NetRole::Observer
                                          : NetRole::Owner);
}

}  // namespace

Result<Client> Client::create(World& world, const ClientDef& def) {
    THRONG_LOCK(WorldAccess::lockOf(world));
    return guarded([&]() -> Result<Client> {
        THRONG_TRY(validate(def));
        THRONG_TRY(Endpoint::checkFree(world));
        return Client(makeOwned<ClientState>(WorldAccess::stateOf(world).context.allocator, world, def));
    });
}

Result<Drop> Client::receive(std::span<const std::byte> bytes) {
    THRONG_LOCK(state_->world.lock);
    return state_->talk([&]() -> Result<Drop> {
        THRONG_TRY(state_->checkRoomForEvents());
        const Drop drop = state_->link.count(bytes, state_->receive(bytes));
        THRONG_TRY(state_->takeFault());
        return drop;
    });
}

Status Client::step(float seconds) {
    THRONG_LOCK_WORLD(state_->world, Change);
    return state_->talk([&]() -> Status {
        THRONG_TRY(checkRange("the step's length in seconds", seconds, 0, kMaxStepSeconds));
        return state_->step(std::min(seconds, kMaxMoveSeconds));
    });
}

std::span<const Message> Client::takeMessages() {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return {};
    state_->inHook([&] { state_->link.sendReliable(); });
    return state_->messages.take();
}

std::span<const NetEvent> Client::takeEvents() {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return {};
    return state_->events.take();
}

NetRole Client::roleOf(Character character) const {
    const Replica* const replica = state_->replicas.ofLocal(character);
    if (replica == nullptr) return NetRole::Authority;
    return replica->isOwned ? NetRole::Owner : NetRole::Observer;
}

Character Client::toServer(Character character) const { return state_->replicas.toRemote(character); }
Character Client::fromServer(Character character) const { return state_->replicas.toLocal(character); }
const LinkStats& Client::stats() const { return state_->link.stats; }

Status Client::read(std::span<const Character> characters, const ShownBuffers& buffers) const {
    return guarded([&]() -> Status {
        THRONG_TRY(state_->world.checkLive(characters));
        const std::pair<std::string_view, std::size_t> sizes[] = {{"feet", buffers.feet.size()},
                                                                  {"rotations", buffers.rotations.size()},
                                                                  {"modes", buffers.modes.size()},
                                                                  {"clips", buffers.clips.size()},
                                                                  {"clip phases", buffers.clipPhases.size()},
                                                                  {"roles", buffers.roles.size()}};
        for (const auto& [what, size] : sizes) THRONG_TRY(checkOneEach(what, size, characters.size(), true));
        for (std::size_t i = 0; i < characters.size(); ++i) readOne(*state_, characters[i], i, buffers);
        return {};
    });
}

Result<Attempt> Client::activate(Character character, Ability ability, Character target) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, character, [&](Replica& replica) -> Result<Attempt> {
        THRONG_TRY(checkKnown(state_->abilities.book.abilityNames, ability));
        if (target && !state_->host.contains(target)) return staleHandle(target, "the target");
        return state_->activate(replica, ability.index, gameplay::kNoTag, {.target = target});
    });
}

Result<int> Client::send(Character character, Tag event, const EventData& data) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, character, [&](Replica& replica) -> Result<int> {
        const gameplay::State& abilities = state_->abilities;
        THRONG_TRY(checkKnown(abilities.book.tags.names(), event));
        THRONG_TRY(validateEventData(abilities, data));
        const gameplay::Payload payload = {character, data.targetCount > 0 ? data.targets[0] : character,
                                           data.magnitude, data.place};
        int started = 0;
        for (Id ability = 0; ability < abilities.book.abilities.size(); ++ability) {
            if (triggers(abilities.book, event.index, ability) &&
                grantOf(abilities, character.index, ability))
                started +=
                    state_->activate(replica, ability, event.index, payload).refusal == Refusal::None ? 1 : 0;
        }
        return started;
    });
}

Result<Refusal> Client::trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, activation.owner, [&](Replica& /*replica*/) -> Result<Refusal> {
        THRONG_TRY(state_->checkTrigger(event, data, ReplicatedEvent::SignalFromClient));
        return state_->trigger(activation, event, data);
    });
}

std::optional<EventData> Client::consume(ActiveAbility activation, ReplicatedEvent event) {
    const ChangeHold held(state_->world.lock, __func__);
    if (!held) return std::nullopt;
    return state_->cache.consume(activation, event);
}

Result<Refusal> Client::end(ActiveAbility activation) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, activation.owner, [&](Replica& /*replica*/) -> Result<Refusal> {
        return state_->end(activation, End::How::Finish);
    });
}

Result<Refusal> Client::cancel(ActiveAbility activation) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, activation.owner, [&](Replica& /*replica*/) -> Result<Refusal> {
        return state_->end(activation, End::How::Cancel);
    });
}

Status Client::sendInput(Character character, int input, bool isPressed) {
    THRONG_LOCK(state_->world.lock);
    return asOwner(*state_, character, [&](Replica& replica) -> Status {
        THRONG_TRY(checkRange("the input", input, 0, kMaxAbilityInputs - 1));
        state_->say(Input{replica.remote, static_cast<std::uint32_t>(input), isPressed});
        return {};
    });
}

Status Client::call(const CallDef& def) {
    THRONG_LOCK(state_->world.lock);
    return state_->talk([&]() -> Status {
        THRONG_TRY(state_->checkCall(def));
        if (def.character) THRONG_TRY(ownedReplica(*state_, def.character).status());
        const Call record = {def.function, toServer(def.character), def.bytes};
        if (def.delivery == Delivery::Reliable) {
            state_->say(record);
        } else {
            state_->link.add<ToServer>(Delivery::Unreliable, record);
        }
        return {};
    });
}

}  // namespace throng
