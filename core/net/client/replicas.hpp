#pragma once

#include "core/net/client/saved_moves.hpp"
#include "core/net/endpoint.hpp"
#include "throng/client.hpp"

namespace throng::detail::net {

/// One of the server's characters in a client's world.
struct Replica {
    struct KnownPose {
        Pose pose;
        std::uint64_t packet = 0;
    };
    /// Effects and cues are shown with serials of this side's.
    struct Alias {
        std::uint32_t remote, local;
    };

    explicit Replica(Allocator& allocator)
        : told(allocator), shown(allocator), aliases(allocator), moves(allocator) {}

    Character remote, local;
    bool isOwned = false;
    std::uint64_t introducedIn = 0;  ///< the reliable message

    std::array<KnownPose, kPoseHistory> history;
    KnownPose latest;
    Vec3d lag;  ///< from its capsule to where it is drawn
    Vec3 turnLag, upLag;
    Vec3d unsmoothed;    ///< how far new poses have moved what is drawn at once, since the last step
    Vec3d walked;        ///< how far what is drawn has come in this step, but for snaps
    Vec3 turned, swung;  ///< the changes of turnLag and upLag in this step

    Properties told;       ///< by the server
    Properties shown;      ///< in the world, with predictions
    Array<Alias> aliases;  ///< by the server's serial
    bool isDirty = false;
    bool isNew = true;  ///< nothing has been shown yet

    SavedMoves moves;
};

/// Adds, places and removes them. One that the host has removed counts as unknown.
class Replicas final : public ReplicaView {
public:
    Replicas(Endpoint& client, const ClientDef& def);
    Replicas(const Replicas&) = delete;
    Replicas& operator=(const Replicas&) = delete;
    ~Replicas();

    // Null if there is none.
    [[nodiscard]] Replica* withRemoteId(Id id);
    [[nodiscard]] Replica* ofRemote(Character remote);
    [[nodiscard]] Replica* ofLocal(Character local) const;
    [[nodiscard]] Character toLocal(Character remote);
    /// Also finds one whom the message that is being read has removed.
    [[nodiscard]] Character toLocalOrLeaving(Character remote);
    [[nodiscard]] Character toRemote(Character local) const;
    [[nodiscard]] std::size_t size() const { return all_.size(); }

    // These call visit(replica).
    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const auto& [id, replica] : all_) {
            if (client_.host.contains(replica.local)) visit(replica);
        }
    }
    template <class Visit>
    void forEachOwned(const Visit& visit) {
        for (Replica* const replica : owned_) {
            if (client_.host.contains(replica->local)) visit(*replica);
        }
    }

    /// `step` is the client's last.
    Replica& introduce(const Introduce& introduction, std::uint64_t message, std::uint64_t step);
    /// It stays in the world until endMessage(), since the rest of the message may name it.
    void forget(Id remoteId);
    void endMessage();
    void update(Id remoteId, const PoseUpdate& update, const Header& packet);
    /// Before the world's step. May throw std::bad_alloc.
    void smooth(float seconds);
    /// As StepHooks::describeReplicas().
    [[nodiscard]] const simd::ReplicaBlock* describe();

    [[nodiscard]] std::optional<std::uint32_t> serverIndexOf(std::uint32_t id) const override;
    void writeLags(float rewind, simd::LagBlock* awake, simd::LagBlock* asleep) const override;

private:
    struct Leaver {
        Character remote, local;
    };

    Replica& spawn(const Introduce& introduction, const Pose& pose);
    void place(const Replica& replica);

    Endpoint& client_;
    const ClientDef& def_;
    IdMap<Replica> all_;       ///< by the server's index
    Array<Replica*> byLocal_;  ///< by this side's
    Array<Replica*> owned_;
    Array<Leaver> leavers_;             ///< by the server's index
    Array<simd::ReplicaBlock> blocks_;  ///< scratch
};

}  // namespace throng::detail::net
