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

    Peer(Allocator& allocator, Mailbox<Message>& outbox, Connection own, double firstTokens)
        : connection(own),
          link(allocator, outbox, own),
          view(allocator),
          answers(allocator),
          owned(allocator),
          calls(allocator),
          tokens(firstTokens) {}

    Connection connection;
    Standing standing = Standing::Silent;
    Link link;
    View view;
    Array<std::byte> answers;  ///< records that go after the next step's introductions and properties
    Array<Id> owned;           ///< ascending
    Array<std::size_t> calls;  ///< places among the server's
    double tokens;             ///< messages that it may yet send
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
    void beforeMotion(float seconds) override;
    void afterMove(float seconds) override;
    void afterContacts(float seconds) override;

    // requests.cpp
    Drop receive(Peer& peer, Bytes bytes);
    void endAsAsked(OwnedCharacter& character);

    // authority.cpp
    [[nodiscard]] bool isReplica(Id /*id*/) const override { return false; }
    [[nodiscard]] bool isPredicting(Id /*id*/) const override { return false; }
    Application predict(Id /*target*/, const gameplay::Spec& /*spec*/) override { return {Refusal::Remote}; }
    [[nodiscard]] bool admits(Id id, Id ability) const override;
    void noteStart(Id id, const gameplay::AbilityRecord& active) override;
    void noteEnd(Id id, const gameplay::AbilityRecord& active, Ending ending) override;
    void trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data);
    void sendProperties(OwnedCharacter& character, Link& link);
    void sendCues(Peer& peer);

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
    void sendTo(Peer& peer, float seconds);
    void sendCalls(Peer& peer);

    Key lastKey_ = 0;
    // Scratch.
    Properties gathered_;
    Array<std::uint32_t> serials_;
    Array<const AbilityEvent*> cues_;  ///< by character
};

}  // namespace throng::detail::net
