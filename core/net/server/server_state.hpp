#pragma once

#include "core/net/endpoint.hpp"
#include "core/net/server/move_queue.hpp"
#include "core/net/server/views.hpp"

namespace throng::detail::net {

/// A character that a client owns.
struct OwnedCharacter {
    /// An activation that the owner has a copy of.
    struct Mirror {
        Copy copy;
        std::uint32_t serial = 0;
        bool isNew = true;    ///< no step has run since it started
        bool isOver = false;  ///< on either side; it is kept until the step's cues have been sent
        std::optional<End::How> deferredEnd;
    };

    OwnedCharacter(Allocator& allocator, Character own, Connection connection)
        : character(own),
          owner(connection),
          moveQueue(allocator, own),
          properties(allocator),
          mirrors(allocator) {}

    /// Null if it is over.
    Mirror* mirrorOf(const Copy& copy);
    Mirror* mirrorOf(std::uint32_t serial);

    Character character;
    Connection owner;
    bool isIntroduced = false;
    MoveQueue moveQueue;
    Properties properties;  ///< that the owner has been told
    Array<Mirror> mirrors;
};

/// One client.
struct Peer {
    enum class Standing : std::uint8_t { Silent, Joined, Mismatched };

    Peer(Allocator& allocator, Connection own, double firstTokens)
        : connection(own),
          outbox(allocator),
          link(allocator, outbox, own),
          view(allocator),
          poses(allocator),
          answers(allocator),
          owned(allocator),
          calls(allocator),
          tokens(firstTokens) {}

    Connection connection;
    Standing standing = Standing::Silent;
    Mailbox<Message> outbox;  ///< empty between calls
    Link link;
    View view;
    PoseFeed poses;
    Array<std::byte> answers;  ///< records that go after the next step's introductions and properties
    Array<Id> owned;           ///< ascending
    Array<std::size_t> calls;  ///< places among the server's
    double tokens;             ///< messages that it may yet send
    bool lackedRoom = false;   ///< in this step's task
};

class ServerState final : public Endpoint {
public:
    ServerState(World& hostWorld, const ServerDef& given);

    /// Null if it is stale.
    Peer* peerOf(Connection connection);
    /// Null if the server controls it.
    OwnedCharacter* ownedOf(Character character);
    void disown(Id id);

    // server_state.cpp
    Status step(float seconds);
    void pinNetworked() override;
    void beforeMotion(float seconds) override;
    void afterMove(float seconds) override;
    void afterContacts(float seconds) override;

    // requests.cpp
    Drop receive(Peer& peer, Bytes bytes);
    void endAsAsked(OwnedCharacter& character);

    // authority.cpp
    [[nodiscard]] bool concerns(Id id) const override { return owned.contains(id) || cache.hasAny(id); }
    [[nodiscard]] bool isReplica(Id /*id*/) const override { return false; }
    [[nodiscard]] bool isPredicting(Id /*id*/) const override { return false; }
    Application predict(Id /*target*/, const gameplay::Spec& /*spec*/) override { return {Refusal::Remote}; }
    [[nodiscard]] bool admits(Id id, Id ability) const override;
    void noteStart(Id id, const gameplay::AbilityRecord& active) override;
    void noteEnd(Id id, const gameplay::AbilityRecord& active, Ending ending) override;
    void trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data);
    void writeProperties(OwnedCharacter& character, Array<std::byte>& out);

    ServerDef def;
    SampledCharacters samples;
    HandleTable<Connection> connections;
    IdMap<Peer> peers;  ///< by the connection's index
    IdMap<OwnedCharacter> owned;
    /// A call waits for the step, which may introduce its character.
    struct WaitingCall {
        Character character;
        Delivery delivery;
        Array<std::byte> record;
    };
    Array<WaitingCall> calls;
    // Places among those, of multicasts.
    Array<std::size_t> toAll, aboutCharacters;
    Status clientsFault;  ///< in the rules, that a request ran into; the next step returns it

    /// While a client's request is carried out.
    struct Scope {
        Id id = kNoId;
        Key key = 0;
    } scope;

private:
    // sending.cpp
    void sendToAll(float seconds);
    void searchViews();
    void reportOnOwned(Peer& peer);
    /// Tasks may call it for different peers. Returns false, having told it nothing, if it lacks room.
    bool sendTo(Peer& peer, float seconds, Growth growth);
    template <class Visit>
    void forEachCue(const Peer& peer, const Visit& visit) const;
    template <class Visit>
    void forEachMulticast(const Peer& peer, const Visit& visit) const;
    void sendCalls(Peer& peer) const;
    /// Whether the owner's copy of the activation has raised it.
    [[nodiscard]] bool ownerRaises(const AbilityEvent& cue, bool isRemoved) const;

    Key lastKey_ = 0;
    // Scratch.
    Array<Peer*> joined_;
    ViewSearch search_;
    Array<std::byte> ownedRecords_;
    Properties gathered_;
    Array<std::uint32_t> serials_;
    Array<const AbilityEvent*> cues_;          ///< by character
    Array<ActiveAbility> predictedOfRemoved_;  ///< that owners ran ahead, on those whom this step removed
};

}  // namespace throng::detail::net
