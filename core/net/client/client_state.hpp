#pragma once

#include "core/net/client/replicas.hpp"

namespace throng::detail::net {

class ClientState final : public Endpoint {
public:
    ClientState(World& hostWorld, const ClientDef& given);

    // client.cpp
    Status step(float seconds);
    void pinNetworked() override;
    void beforeMotion(float seconds) override;
    void afterMove(float seconds) override;
    void afterContacts(float seconds) override;
    const simd::ReplicaBlock* describeReplicas() override { return replicas.describe(); }
    /// Each reliable record is a message of its own, but for those of a batch.
    template <class Record>
    void say(const Record& record, const Copy& opensBatch = {}, const Copy& joinsBatch = {}) {
        if (!joinsBatch.owner || joinsBatch != batch_ || link.reliable.size() > kMaxPacketBytes / 2)
            link.sendReliable();
        link.add<ToServer>(Delivery::Reliable, record);
        batch_ = def.batchesAbilities ? opensBatch : Copy();
        hasSpoken_ = true;
    }

    // inbox.cpp
    Drop receive(Bytes bytes);

    // copies.cpp: activations that run on both sides.
    Attempt activate(Replica& replica, Id ability, Id event, const gameplay::Payload& given);
    Refusal trigger(ActiveAbility activation, ReplicatedEvent event, const EventData& data);
    Refusal end(ActiveAbility activation, End::How how);
    void hear(const Started& start);
    void hear(const Ended& ended);
    void hear(Trigger trigger);
    void hear(const Resolved& answer);
    /// Ends all that runs on it, and undoes its predictions.
    void dropCopies(Replica& replica);
    void giveUpOldKeys();
    [[nodiscard]] bool admits(Id id, Id ability) const override;
    void noteStart(Id id, const gameplay::AbilityRecord& active) override;
    void noteEnd(Id id, const gameplay::AbilityRecord& active, Ending ending) override;

    // predictions.cpp
    [[nodiscard]] bool concerns(Id id) const override { return isReplica(id) || cache.hasAny(id); }
    [[nodiscard]] bool isReplica(Id id) const override {
        return replicas.ofLocal(abilities.live.at(id)) != nullptr;
    }
    [[nodiscard]] bool isPredicting(Id id) const override { return scope.key != 0 && scope.id == id; }
    Application predict(Id target, const gameplay::Spec& spec) override;
    /// Whether the server's cue is one that has been shown already.
    bool swallows(Character character, const Property& cue);
    void markDirty(Replica& replica);
    /// Brings the world up to date with what has been told and predicted.
    void showDirty();

    enum class Standing : std::uint8_t { Waiting, Joined, Mismatched };
    ClientDef def;
    Standing standing = Standing::Waiting;
    Link link;
    Replicas replicas;
    std::uint64_t steps = 0;

    struct Scope {
        Id id = kNoId;
        Key key = 0;
        Key parent = 0;         ///< of the activation that it goes on with
        bool isInCall = false;  ///< the server will do just the same under this key
    } scope;

private:
    struct OpenKey {
        Key key;
        Character character;
        Id ability;
        double sentAt;
    };
    struct Mirror {
        ActiveAbility activation;
        Copy copy;
        bool isConfirmed = false, isOver = false;
    };
    struct Prediction {
        Character character;
        Key key = 0, parent = 0;
        std::uint32_t serial = 0;
        Time expiry = 0;
        std::uint32_t cuesShown = 0;  ///< executed, and yet to come from the server
        bool isResolved = false;
        gameplay::Spec spec;
    };

    /// False if too many are open.
    bool openKey(Character character, Id ability, Key parent);
    void closeFirstKey(Refusal refusal);
    Mirror* mirrorOf(ActiveAbility activation);
    Mirror* mirrorOf(const Copy& copy);
    /// Without a word to the server.
    void endCopy(Mirror& mirror, Ending ending);
    void resolvePredictions(Key key, bool isRejected);
    std::uint32_t localSerialOf(Replica& replica, const Property& property);
    void addPrediction(const Prediction& prediction, Properties& properties) const;
    void show(Replica& replica);

    Copy batch_;
    bool hasSpoken_ = false;  ///< reliably, since the last packet
    double sentAt_ = -kHuge;
    Key lastKey_ = 0;
    Key adoptedKey_ = 0;  ///< while one that the server has started begins here
    Array<OpenKey> openKeys_;
    Array<Mirror> mirrors_;
    Array<Prediction> predictions_;
    Array<Character> dirty_;
    Properties wanted_;
};

}  // namespace throng::detail::net
