// What the server sends.
#include "core/net/client/client_state.hpp"
#include "core/net/client/showing.hpp"

namespace throng::detail::net {
namespace {

/// Calls visit(id, update) for each of those that end a packet.
template <class Visit>
void readPoses(Reader& reader, const Visit& visit) {
    for (Id id = 0; reader.hasMore();) {
        PoseUpdate update;
        code(reader, update);
        id += static_cast<Id>(update.idStep);
        if (reader.ok()) visit(id, update);
    }
}

/// Acts on one record of a message that has been read whole.
class Notice {
public:
    Notice(ClientState& client, const Header& header)
        : client_(client), replicas_(client.replicas), header_(header) {}

    template <class Record>
    void operator()(const Record& record) {
        if (client_.standing == ClientState::Standing::Joined || std::is_same_v<Record, Hello>) take(record);
    }

private:
    template <class AboutACopy>
    void take(const AboutACopy& record) {
        client_.hear(record);
    }

    void take(const Hello& hello) {
        if (client_.standing != ClientState::Standing::Waiting) return;
        const bool matches = client_.matches(hello);
        client_.standing = matches ? ClientState::Standing::Joined : ClientState::Standing::Mismatched;
        if (matches) client_.events.add({NetEventKind::Joined});
    }

    void take(const Call& call) {
        const Character character = replicas_.toLocalOrLeaving(call.character);
        if (character || !call.character)
            client_.events.add({.kind = NetEventKind::Called,
                                .number = call.function,
                                .character = character,
                                .bytes = call.bytes},
                               {}, header_.delivery == Delivery::Reliable);
    }

    void take(const Introduce& introduction) {
        if (Replica* const known = replicas_.ofRemote(introduction.character)) client_.dropCopies(*known);
        deliverSignals(client_.abilities);  // while all whom they name are there
        client_.markDirty(replicas_.introduce(introduction, header_.sequence, client_.steps));
    }

    void take(const Forget& farewell) {
        deliverSignals(client_.abilities);
        replicas_.forget(farewell.id);
    }

    void take(PropertyChange change) {
        Replica* const replica = replicas_.withRemoteId(change.id);
        if (replica == nullptr) return;
        Time& expiry = change.property.expiry;
        if (change.property.kind == Property::Kind::Effect)
            expiry = expiry < 0 ? gameplay::kForever : client_.abilities.now + expiry;
        if (change.isGone) {
            const auto gone =
                std::ranges::equal_range(replica->told, change.property.name(), {}, &Property::name);
            replica->told.erase(gone.begin(), gone.end());
        } else {
            provideProperty(replica->told, change.property) = change.property;
        }
        client_.markDirty(*replica);
    }

    void take(const TraitsChanged& change) {
        const Replica* const replica = replicas_.withRemoteId(change.id);
        if (replica == nullptr) return;
        const auto& [type, groups, solid, avoids] = change.traits;
        const TraitChange all = {type, groups, solid, avoids};
        client_.world.traits.change({&replica->local, 1}, [&](std::size_t) { return all; });
    }

    void take(ExecuteCue execution) {
        const Character character = replicas_.toLocalOrLeaving(execution.character);
        if (!character || client_.swallows(character, execution.cue)) return;
        execution.cue.other = replicas_.toLocalOrLeaving(execution.cue.other);
        showCue(client_.abilities, AbilityEventKind::CueExecuted, character.index, execution.cue);
    }

    void take(const MoveAck& ack) {
        Replica* const replica = replicas_.ofRemote(ack.owner);
        if (replica == nullptr || !replica->isOwned ||
            !replica->moves.settle(client_.world, replica->local.index, ack))
            return;
        ++client_.link.stats.corrections;
        client_.events.add({.kind = NetEventKind::Corrected, .character = replica->local});
    }

    ClientState& client_;
    Replicas& replicas_;
    const Header& header_;
};

}  // namespace

Drop ClientState::receive(Bytes bytes) {
    scope = {};
    if (standing == Standing::Mismatched) return Drop::Mismatched;
    Reader reader(bytes, catalog());
    Header header;
    code(reader, header);
    const bool isPacket = header.delivery == Delivery::Unreliable;
    if (reader.ok() && isPacket && bytes.size() > kMaxPacketBytes) return Drop::Oversized;

    Reader trial = reader;
    readRecords<ToClient>(trial, [](const auto& /*record*/) {});
    if (isPacket) readPoses(trial, [](Id /*id*/, const PoseUpdate& /*update*/) {});
    if (!trial.ok() || trial.hasMore() || (!isPacket && header.sequence > link.reliablesRead + 1))
        return Drop::Malformed;
    if (link.isStale(header) || (isPacket && standing == Standing::Waiting)) return Drop::Stale;

    link.noteArrival(header);
    Notice notice(*this, header);
    readRecords<ToClient>(reader, [&](const auto& record) { notice(record); });
    readPoses(reader, [&](Id id, const PoseUpdate& update) { replicas.update(id, update, header); });
    replicas.endMessage();
    showDirty();
    link.stats.characters = static_cast<std::uint32_t>(replicas.size());
    return standing == Standing::Mismatched ? Drop::Mismatched : Drop::None;
}

}  // namespace throng::detail::net
