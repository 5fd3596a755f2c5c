#include "core/net/server/views.hpp"

#include "core/activation/regions.hpp"
#include "core/net/server/server_state.hpp"

namespace throng::detail::net {
namespace {

constexpr std::size_t kRememberedPackets = 256;
/// Half of what a client acknowledges at once.
constexpr int kMostPacketsAStep = Header::kWindow / 2;
constexpr std::size_t kMostPoseBytes = 64;
/// A pose that is still the latest goes again after this long without an acknowledgement.
constexpr double kResendSeconds = 0.25;

}  // namespace

View::View(Allocator& allocator)
    : regions_(allocator),
      shown_(allocator),
      sent_(kRememberedPackets, SentPacket{0, 0, Array<SentPose>(allocator)}, allocator),
      kept_(allocator),
      wanted_(allocator),
      merged_(allocator),
      found_(allocator),
      spheres_(allocator),
      boxes_(allocator) {}

void View::setRegions(Strided<const ActiveRegion> regions) {
    regions_.resize(regions.size());
    for (std::size_t i = 0; i < regions.size(); ++i) regions_[i] = regions[i];
}

std::size_t View::placeOf(Id id) const {
    return std::ranges::lower_bound(shown_, id, {},
                                    [](const Shown& shown) { return shown.character.index; }) -
           shown_.begin();
}

bool View::shows(Character character) const {
    const std::size_t place = placeOf(character.index);
    return place < shown_.size() && shown_[place].character == character;
}

void View::want(std::span<const Id> ids) {
    if (ids.empty()) return;
    merged_.resize(wanted_.size() + ids.size());
    merged_.erase(std::ranges::set_union(wanted_, ids, merged_.begin()).out, merged_.end());
    wanted_.swap(merged_);
}

void View::wantHits() {
    constexpr std::size_t kMostMerges = 16;
    if (hits_.size() <= kMostMerges) {
        for (std::size_t shape = 0; shape < hits_.size(); ++shape) want(hits_[shape]);
        return;
    }
    found_.clear();
    for (std::size_t shape = 0; shape < hits_.size(); ++shape)
        found_.insert(found_.end(), hits_[shape].begin(), hits_[shape].end());
    std::ranges::sort(found_);
    found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
    want(found_);
}

void View::findWanted(ServerState& server, Connection connection) {
    const WorldState& world = server.world;
    const Array<Id>& owned = server.peerOf(connection)->owned;
    wanted_.assign(owned.begin(), owned.end());
    want(server.samples.alwaysRelevant());
    const auto grid = gridFor(world, {.regions = regions_, .gridBox = world.levelWithHeadroom()});
    expectRoom(grid.status());
    placeRegions(world, regions_, *grid, spheres_, boxes_);
    if (regions_.empty()) {
        for (const Id id : owned)
            spheres_.push_back({world.centerOf(world.characters.lane(id)), server.def.viewRadius});
    }
    for (const bool round : {true, false}) {
        if (round ? spheres_.empty() : boxes_.empty()) continue;
        expectRoom(round ? world.octree.findInSpheres(spheres_, hits_)
                         : world.octree.findInBoxes(boxes_, hits_));
        wantHits();
    }
}

void View::sendTraits(const WorldState& world, Link& link, Shown& shown) {
    const Id id = shown.character.index;
    const std::int32_t row = standingRowOf(world, id);
    if (std::exchange(shown.row, row) != row)
        link.add<ToClient>(Delivery::Reliable, TraitsChanged{id, world.traits.of(id)});
}

void View::introduce(ServerState& server, Link& link, Shown& shown) {
    const WorldState& world = server.world;
    const Id id = shown.character.index;
    const SampledCharacter& sampled = server.samples.visit(shown.character);
    const ConstLane lane = world.characters.lane(id);
    const Id type = world.traits.of(id).type.index;
    if (shown.introducedIn == 0) shown.row = world.typeRows[type];
    link.add<ToClient>(Delivery::Reliable,
                       Introduce{shown.character, type, sampled.def.label,
                                 static_cast<std::uint8_t>(sampled.version % kPoseHistory),
                                 PoseChange(Pose(), sampled.pose(sampled.version)),
                                 shown.isOwned ? std::optional(captureState(world, lane)) : std::nullopt});
    shown.knownVersion = shown.sentVersion = sampled.version;
    shown.introducedIn = link.reliablesSent + 1;
    if (shown.isOwned) {
        server.owned.at(id).isIntroduced = true;
    } else {
        writeChanges(link.reliable, id, {}, sampled.properties, server.abilities.now);
    }
}

void View::update(ServerState& server, Connection connection, Link& link) {
    findWanted(server, connection);
    const HandleTable<Character>& live = server.world.characters.handles();
    int introductions = server.def.introductionsPerStep;
    kept_.clear();
    auto old = shown_.begin();
    for (auto wanted = wanted_.begin(); old != shown_.end() || wanted != wanted_.end();) {
        const Id id = std::min(old != shown_.end() ? old->character.index : kNoId,
                               wanted != wanted_.end() ? *wanted : kNoId);
        const Character character = id < live.indexLimit() ? live.at(id) : Character();
        Shown shown = old != shown_.end() && old->character.index == id ? *old++ : Shown{.wantedAt = -kHuge};
        const bool isWanted = wanted != wanted_.end() && *wanted == id;
        if (isWanted) {
            ++wanted;
            shown.wantedAt = server.now;
        }
        const SampledCharacter* const sampled = character ? &server.samples.of(character) : nullptr;
        const bool isOwned = sampled != nullptr && sampled->owner == connection;
        const bool lingers =
            shown.character == character && server.now - shown.wantedAt < server.def.lingerSeconds;
        const bool stays = sampled != nullptr && (isWanted || lingers) &&
                           (isOwned || sampled->def.relevance != Relevance::Never);
        if (shown.character && (shown.character != character || !stays))
            link.add<ToClient>(Delivery::Reliable, Forget{std::exchange(shown.character, {}).index});
        if (!stays || (!shown.character && !isOwned && introductions-- <= 0)) continue;

        if (!shown.character || shown.isOwned != isOwned || (isOwned && !server.owned.at(id).isIntroduced)) {
            if (!shown.character) shown.introducedIn = 0;
            shown.character = character;
            shown.isOwned = isOwned;
            introduce(server, link, shown);
        } else if (!isOwned) {
            link.addRecords(Delivery::Reliable, server.samples.changesOf(server.samples.visit(character)));
        }
        if (isOwned || sampled->row != shown.row) sendTraits(server.world, link, shown);
        kept_.push_back(shown);
    }
    shown_.swap(kept_);
}

bool View::isOwed(const Shown& shown, const SampledCharacter& sampled, double now) const {
    return shown.knownVersion != sampled.version && !shown.isOwned && shown.introducedIn <= confirmed_ &&
           (shown.sentVersion != sampled.version || now - shown.sentAt >= kResendSeconds);
}

View::SentPacket& View::beginPoses(Link& link) {
    if (link.packet.size() + 1 + kMostPoseBytes > Link::kPacketRoom) link.sendPacket();
    link.packet.push_back(std::byte{0});
    SentPacket& sent = sent_[(link.packetsSent + 1) % kRememberedPackets];
    sent.sequence = link.packetsSent + 1;
    sent.reliables = link.reliablesSent;
    sent.poses.clear();
    return sent;
}

void View::sendPoses(ServerState& server, Link& link, float seconds) {
    const double income = double{server.def.poseBytesPerSecond} * seconds;
    credit_ = std::min(credit_, 0.0) + income;
    Writer writer(link.packet);
    SentPacket* sent = nullptr;
    int packets = 0;
    std::size_t place = placeOf(nextInTurn_);
    for (std::size_t left = shown_.size(); left > 0 && credit_ > 0 && packets < kMostPacketsAStep;
         --left, ++place) {
        if (place == shown_.size()) place = 0;
        Shown& shown = shown_[place];
        const SampledCharacter& sampled = server.samples.of(shown.character);
        if (!isOwed(shown, sampled, server.now)) continue;
        if (sent == nullptr) sent = &beginPoses(link);

        const Id id = shown.character.index;
        const std::uint32_t age = sampled.version - shown.knownVersion;
        const bool hasBaseline = age < kPoseHistory;
        PoseUpdate update = {
            static_cast<std::int32_t>(id - (sent->poses.empty() ? 0 : sent->poses.back().id)),
            static_cast<std::uint8_t>(sampled.version % kPoseHistory),
            static_cast<std::uint8_t>(hasBaseline ? age : 0),
            PoseChange(hasBaseline ? sampled.pose(shown.knownVersion) : Pose(),
                       sampled.pose(sampled.version))};
        const std::size_t before = link.packet.size();
        code(writer, update);
        credit_ -= static_cast<double>(link.packet.size() - before);
        sent->poses.push_back({id, sampled.version, static_cast<std::uint32_t>(place)});
        shown.sentVersion = sampled.version;
        shown.sentAt = server.now;
        nextInTurn_ = id + 1;
        if (link.packet.size() + kMostPoseBytes <= Link::kPacketRoom) continue;
        link.sendPacket();
        sent = nullptr;
        ++packets;
    }
    if (!link.packet.empty()) link.sendPacket();
}

void View::acknowledge(const Header& header) {
    confirmed_ = std::max(confirmed_, header.reliables);
    for (std::uint64_t bits = header.arrivals; bits != 0; bits &= bits - 1) {
        const std::uint64_t sequence = header.newest - std::countr_zero(bits);
        SentPacket& sent = sent_[sequence % kRememberedPackets];
        if (sent.sequence != sequence) continue;
        for (const SentPose& pose : sent.poses) {
            // Since then few have come or gone, so it is near its old place.
            std::size_t place = std::min<std::size_t>(pose.place, shown_.size());
            while (place > 0 && shown_[place - 1].character.index >= pose.id) --place;
            while (place < shown_.size() && shown_[place].character.index < pose.id) ++place;
            if (place == shown_.size()) continue;
            Shown& shown = shown_[place];
            if (shown.character.index == pose.id && shown.introducedIn <= sent.reliables &&
                static_cast<std::int32_t>(pose.version - shown.knownVersion) > 0)
                shown.knownVersion = pose.version;
        }
        sent.poses.clear();
    }
}

}  // namespace throng::detail::net
