#include "core/net/client/replicas.hpp"

#include "core/base/block_lanes.hpp"

namespace throng::detail::net {
namespace {

/// e to the power of -seconds / period, without libm, whose last bit differs between platforms.
double decay(double seconds, double period) {
    if (period <= 0) return 0;
    const double x = seconds / period / 8;
    double share = 1 / (1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4))));
    for (int squaring = 0; squaring < 3; ++squaring) share *= share;
    return share;
}

}  // namespace

Replicas::Replicas(Endpoint& client, const ClientDef& def)
    : client_(client),
      def_(def),
      all_(client.allocator),
      byLocal_(client.allocator),
      owned_(client.allocator),
      leavers_(client.allocator),
      blocks_(client.allocator) {
    client_.world.replicas = this;
}

Replicas::~Replicas() {
    client_.world.replicas = nullptr;
    const auto remove = [&](Character local) {
        if (client_.host.contains(local)) static_cast<void>(client_.host.remove({&local, 1}));
    };
    for (const Leaver& leaver : leavers_) remove(leaver.local);
    for (const auto& [id, replica] : all_) remove(replica.local);
}

Replica* Replicas::withRemoteId(Id id) {
    const auto found = all_.find(id);
    return found != all_.end() && client_.host.contains(found->second.local) ? &found->second : nullptr;
}

Replica* Replicas::ofRemote(Character remote) {
    Replica* const replica = withRemoteId(remote.index);
    return replica != nullptr && replica->remote == remote ? replica : nullptr;
}

Replica* Replicas::ofLocal(Character local) const {
    Replica* const replica = local.index < byLocal_.size() ? byLocal_[local.index] : nullptr;
    return replica != nullptr && replica->local == local && client_.host.contains(local) ? replica : nullptr;
}

Character Replicas::toLocal(Character remote) {
    const Replica* const replica = ofRemote(remote);
    return replica != nullptr ? replica->local : Character();
}

Character Replicas::toLocalOrLeaving(Character remote) {
    const auto leaver = std::ranges::lower_bound(leavers_, remote.index, {},
                                                 [](const Leaver& one) { return one.remote.index; });
    return leaver != leavers_.end() && leaver->remote == remote ? leaver->local : toLocal(remote);
}

std::optional<std::uint32_t> Replicas::serverIndexOf(std::uint32_t id) const {
    const Replica* const replica = ofLocal(client_.world.characters.handles().at(id));
    return replica != nullptr ? std::optional(replica->remote.index) : std::nullopt;
}

Character Replicas::toRemote(Character local) const {
    const Replica* const replica = ofLocal(local);
    return replica != nullptr ? replica->remote : Character();
}

Replica& Replicas::spawn(const Introduce& introduction, const Pose& pose) {
    forget(introduction.character.index);
    byLocal_.resize(std::max(byLocal_.size(), client_.world.characters.handles().indexLimit(1)), nullptr);
    Replica& replica = all_.try_emplace(introduction.character.index, client_.allocator).first->second;
    const Vec3d feet = pose.position();
    expectRoom(client_.admitted().spawn(
        {.type = {introduction.type, 1}, .feet = {&feet, 1}, .userBits = {&introduction.label, 1}},
        {&replica.local, 1}));
    replica.remote = introduction.character;
    byLocal_[replica.local.index] = &replica;
    client_.world.followType(replica.local.index);  // its share of a spread of speeds is as on the server
    gatherProperties(client_.world, replica.local.index, {.clearance = Visibility::Server}, replica.shown);
    client_.events.add({.kind = NetEventKind::Appeared, .character = replica.local});
    return replica;
}

Replica& Replicas::introduce(const Introduce& introduction, std::uint64_t message, std::uint64_t step) {
    const Pose pose = introduction.pose.appliedTo({});
    Replica* const known = ofRemote(introduction.character);
    Replica& replica = known != nullptr ? *known : spawn(introduction, pose);
    if (known != nullptr && replica.isOwned != introduction.owned.has_value())
        client_.events.add({.kind = NetEventKind::RoleChanged, .character = replica.local});
    replica.isOwned = introduction.owned.has_value();
    replica.introducedIn = message;
    replica.history = {};
    replica.latest = replica.history[introduction.place] = {pose};
    replica.lag = replica.unsmoothed = replica.walked = {};
    replica.turnLag = replica.upLag = replica.turned = replica.swung = {};
    replica.told.clear();
    std::erase(owned_, &replica);

    WorldState& world = client_.world;
    const std::span<const Character> one(&replica.local, 1);
    const Id id = replica.local.index;
    expectRoom(client_.admitted().release(one));
    if (introduction.owned) {
        owned_.push_back(&replica);
        replica.moves.restart(step);
        adoptState(world, id, *introduction.owned);
    } else {
        world.pursuit.stop(world.characters.lane(id), id);
        world.animatorState().forget(id);
        expectRoom(client_.admitted().setMode(one, MovementMode::None));
        place(replica);
    }
    const Lane lane = world.characters.lane(id);
    lane.motion.flags[lane.index] = withModeReported(lane.motion.flags[lane.index]);
    return replica;
}

void Replicas::forget(Id remoteId) {
    const auto found = all_.find(remoteId);
    if (found == all_.end()) return;
    const Character local = found->second.local;
    if (client_.host.contains(local)) leavers_.push_back({found->second.remote, local});
    if (local && byLocal_[local.index] == &found->second) byLocal_[local.index] = nullptr;
    std::erase(owned_, &found->second);
    all_.erase(found);
}

void Replicas::endMessage() {
    if (!leavers_.empty()) deliverSignals(client_.abilities);  // while all whom they name are there
    for (const Leaver& leaver : leavers_) {
        if (!client_.host.contains(leaver.local)) continue;
        client_.events.add({.kind = NetEventKind::Vanished, .character = leaver.local});
        expectRoom(client_.admitted().remove({&leaver.local, 1}));
    }
    leavers_.clear();
}

/// One whom the server's host drives is in the way of others here too.
void Replicas::place(const Replica& replica) {
    const Pose& pose = replica.latest.pose;
    const std::span<const Character> one(&replica.local, 1);
    const Vec3d feet = pose.position();
    if (pose.manner.mode == MovementMode::HostDriven) {
        expectRoom(client_.admitted().setHostPoses(one, {.feet = {&feet, 1}}));
        client_.world.hostDriven.noteTeleport(client_.world,
                                              replica.local.index);  // it is no move of one step
        client_.world.octreeLacksSomeone = true;
    } else {
        expectRoom(client_.admitted().release(one));
        expectRoom(client_.admitted().teleport(one, {.feet = {&feet, 1}}));
    }
    if (pose.manner.lean != 0) client_.world.prepareForGravity();
    const Lane lane = client_.world.characters.lane(replica.local.index);
    if (lane.gravity != nullptr) {
        client_.world.standAlong(lane, pose.up());
        setFeet(lane, feet);
    }
    const auto [x, y, z] = pose.velocity;
    lane.set(lane.motion.velocity,
             lane.toFrame(Vec3{static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}));
    lane.control->flags[lane.index] &= ~simd::kHasView;
    setFacing(lane, pose.facing());
    setCrouched(client_.world, lane, pose.manner.isCrouched);
}

void Replicas::update(Id remoteId, const PoseUpdate& update, const Header& packet) {
    Replica* const replica = withRemoteId(remoteId);
    if (replica == nullptr || replica->isOwned || replica->introducedIn > packet.reliables) return;
    const Replica::KnownPose& baseline =
        replica->history[(update.place + kPoseHistory - update.age) % kPoseHistory];
    Replica::KnownPose& kept = replica->history[update.place];
    // A later packet has then brought a later pose, which is the one that the server will build on.
    if (kept.packet > packet.sequence || (update.age != 0 && baseline.packet > packet.sequence)) return;
    kept = {update.change.appliedTo(update.age != 0 ? baseline.pose : Pose()), packet.sequence};
    if (replica->latest.packet > packet.sequence) return;

    const Pose before = std::exchange(replica->latest, kept).pose;
    place(*replica);
    const Vec3d jump = before.position() - kept.pose.position();
    const bool snaps = length(jump) > def_.snapDistance;
    const Vec3d lagBefore = replica->lag;
    replica->lag = snaps || def_.positionSmoothing == 0 ? Vec3d() : replica->lag + jump;
    if (const double distance = length(replica->lag); distance > def_.maxSmoothedDistance)
        replica->lag = replica->lag * (def_.maxSmoothedDistance / distance);
    if (!snaps) replica->unsmoothed = replica->unsmoothed + (replica->lag - lagBefore - jump);
    const Frame frame(kept.pose.up()), frameBefore(before.up());
    const Vec3 turn = replica->turnLag + frame.anglesFrom(frameBefore, before.facing()) - kept.pose.facing();
    replica->upLag = snaps || def_.rotationSmoothing == 0
                         ? Vec3()
                         : replica->upLag + narrowed(frameBefore.up() - frame.up());
    for (int axis = 0; axis < 3; ++axis)
        replica->turnLag[axis] = snaps || def_.rotationSmoothing == 0 ? 0 : signedDegrees(turn[axis]);
}

void Replicas::smooth(float seconds) {
    const double position = decay(seconds, def_.positionSmoothing);
    const auto rotation = static_cast<float>(decay(seconds, def_.rotationSmoothing));
    // Tiny remainders go, or they would end up as slow denormals.
    constexpr float kNothing = 1e-4F;
    const auto fade = [&](Vec3& lag) {
        const Vec3 before = lag;
        lag = isWithin(lag, kNothing) ? Vec3() : lag * rotation;
        return lag - before;
    };
    for (auto& [id, replica] : all_) {
        const Vec3d lag = isWithin(replica.lag, kNothing) ? Vec3d() : replica.lag * position;
        replica.walked = std::exchange(replica.unsmoothed, {}) + (lag - replica.lag);
        replica.lag = lag;
        replica.turned = fade(replica.turnLag);
        replica.swung = fade(replica.upLag);
    }
    const CharacterStore& store = client_.world.characters;
    if (store.awake.hasGait) reserveFor(blocks_, blocksFor(store.size()));
}

const simd::ReplicaBlock* Replicas::describe() {
    const CharacterStore& store = client_.world.characters;
    const std::size_t count = blocksFor(store.awake.size());
    if (count > blocks_.capacity()) return nullptr;  // the host has stepped the world itself
    blocks_.assign(count, {});
    const Clips& clips = client_.world.animatorState().clips;
    forEach([&](const Replica& replica) {
        const Id id = replica.local.index;
        if (replica.isOwned || store.isAsleep(id)) return;
        const ConstLane lane = store.lane(id);
        simd::ReplicaBlock& block = blocks_[store.slotOf(id) / simd::kBlockSize];
        const Pose::Manner& manner = replica.latest.pose.manner;
        const Vec3 walked = narrowed(lane.toFrame(replica.walked));
        block.walked.x[lane.index] = walked.x;
        block.walked.y[lane.index] = walked.y;
        block.falls[lane.index] = manner.mode == MovementMode::Falling ? 1 : 0;
        // A warp has no pose, and the server may have clips that this side lacks.
        const auto row = static_cast<std::int32_t>(manner.clip - 1);
        if (!clips.hasTrack(row)) return;
        block.clip[lane.index] = row;
        block.clipPhase[lane.index] = static_cast<float>(manner.phase) / 65535;
    });
    return blocks_.data();
}

void Replicas::writeLags(float rewind, simd::LagBlock* awake, simd::LagBlock* asleep) const {
    const CharacterStore& store = client_.world.characters;
    forEach([&](const Replica& replica) {
        if (replica.isOwned) return;
        const Id id = replica.local.index;
        simd::LagBlock* const blocks = store.isAsleep(id) ? asleep : awake;
        simd::LagBlock& block = blocks[store.slotOf(id) / simd::kBlockSize];
        const ConstLane lane = store.lane(id);
        const Vec3 turn = replica.turnLag - replica.turned * rewind;
        lane.set(block.feet, narrowed(replica.lag - replica.walked * double{rewind}));
        lane.set(block.up, replica.upLag - replica.swung * rewind);
        block.tilt.x[lane.index] = turn.x;
        block.yaw[lane.index] = turn.y;
        block.tilt.y[lane.index] = turn.z;
    });
}

}  // namespace throng::detail::net
