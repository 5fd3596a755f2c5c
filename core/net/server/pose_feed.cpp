#include "core/net/server/pose_feed.hpp"

#include "core/base/prefetch.hpp"

namespace throng::detail::net {
namespace {

/// Half of what a client acknowledges at once.
constexpr std::size_t kMostPacketsAStep = Header::kWindow / 2;
constexpr std::size_t kMostPoseBytes = 64;
/// A pose that is still the latest goes again after this long without an acknowledgement.
constexpr double kResendSeconds = 0.25;

}  // namespace

void PoseFeed::acknowledge(const Header& header) {
    confirmed_ = std::max(confirmed_, header.reliables);
    for (std::uint64_t bits = header.arrivals; bits != 0; bits &= bits - 1) {
        const std::uint64_t sequence = header.newest - std::countr_zero(bits);
        if (sequence < oldest_) return;
        const std::size_t slot = sequence % kRememberedPackets;
        if (awaited_[slot] && packets_[slot].sequence == sequence) acknowledged_.set(slot);
    }
}

void PoseFeed::applyAcknowledgements(std::span<Shown> shown) {
    for (std::uint64_t sequence = oldest_; sequence <= newest_ && acknowledged_.any(); ++sequence) {
        const std::size_t slot = sequence % kRememberedPackets;
        if (!acknowledged_[slot]) continue;
        acknowledged_.reset(slot);
        awaited_.reset(slot);
        const SentPacket& packet = packets_[slot];
        const std::uint64_t reliables = packet.reliables;
        // Since then few have come or gone, so each has moved about as far as the one before it.
        std::size_t moved = 0;
        for (const SentPose& pose :
             std::span(sentPoses_)
                 .subspan(packet.firstPose - droppedPoses_, packet.endPose - packet.firstPose)) {
            std::size_t place = pose.place + moved;
            if (place >= shown.size() || shown[place].character.index != pose.id) {
                place = std::min<std::size_t>(pose.place, shown.size());
                while (place > 0 && shown[place - 1].character.index >= pose.id) --place;
                while (place < shown.size() && shown[place].character.index < pose.id) ++place;
                moved = place - pose.place;
                if (place == shown.size() || shown[place].character.index != pose.id) continue;
            }
            Shown& one = shown[place];
            if (one.introducedIn <= reliables &&
                static_cast<std::int32_t>(pose.version - one.knownVersion) > 0)
                one.knownVersion = pose.version;
        }
    }
}

bool PoseFeed::findRoom(std::size_t shown, Link::Traffic& traffic, Growth growth) {
    const auto isAwaited = [&](std::uint64_t sequence) {
        return sequence + kRememberedPackets > newest_ && awaited_[sequence % kRememberedPackets] &&
               packets_[sequence % kRememberedPackets].sequence == sequence;
    };
    while (oldest_ <= newest_ && !isAwaited(oldest_)) ++oldest_;
    const std::size_t spent = oldest_ <= newest_
                                  ? packets_[oldest_ % kRememberedPackets].firstPose - droppedPoses_
                                  : sentPoses_.size();
    if (2 * spent >= sentPoses_.size()) {
        sentPoses_.erase(sentPoses_.begin(), sentPoses_.begin() + static_cast<std::ptrdiff_t>(spent));
        droppedPoses_ += spent;
    }
    // The first may have only the end of the open packet.
    const std::size_t packets =
        std::min(shown / (Link::kPacketRoom / kMostPoseBytes - 1) + 2, kMostPacketsAStep + 1);
    traffic.packets += packets;
    traffic.unreliableBytes += std::min(shown * kMostPoseBytes + packets, packets * Link::kPacketRoom);
    return net::findRoom(sentPoses_, sentPoses_.size() + std::min(shown, packets * Link::kPacketRoom),
                         growth);
}

/// Writes poses straight into the link's open packet, and remembers what each packet held.
class PoseFeed::Packer {
public:
    Packer(PoseFeed& feed, Link& link) : feed_(feed), link_(link) {}

    [[nodiscard]] bool mayGoOn() const { return feed_.credit_ > 0 && filled_ < kMostPacketsAStep; }

    [[gnu::flatten]] void add(const Shown& shown, std::size_t place, const SampledCharacter& sampled) {
        if (packet_ == nullptr) open();
        const Id id = shown.character.index;
        const std::uint32_t age = sampled.version - shown.knownVersion;
        const bool hasBaseline = age < kPoseHistory;
        static constexpr Pose kNoBaseline;
        PoseUpdate update = {static_cast<std::int32_t>(id - std::exchange(lastId_, id)),
                             static_cast<std::uint8_t>(sampled.version % kPoseHistory),
                             static_cast<std::uint8_t>(hasBaseline ? age : 0),
                             PoseChange(hasBaseline ? sampled.pose(shown.knownVersion) : kNoBaseline,
                                        sampled.pose(sampled.version))};
        ByteCursor cursor = {next_};
        Writer writer(cursor);
        code(writer, update);
        feed_.credit_ -= static_cast<double>(cursor.next - next_);
        next_ = cursor.next;
        feed_.sentPoses_.push_back({id, sampled.version, static_cast<std::uint32_t>(place)});
        if (next_ + kMostPoseBytes <= link_.packet.data() + Link::kPacketRoom) return;
        flush();
        ++filled_;
    }

    void flush() {
        if (packet_ != nullptr) {
            link_.packet.resize(static_cast<std::size_t>(next_ - link_.packet.data()));
            std::exchange(packet_, nullptr)->endPose = feed_.droppedPoses_ + feed_.sentPoses_.size();
        }
        if (!link_.packet.empty()) link_.sendPacket();
    }

private:
    void open() {
        if (link_.packet.size() + 1 + kMostPoseBytes > Link::kPacketRoom) link_.sendPacket();
        link_.packet.push_back(std::byte{0});
        const std::size_t used = link_.packet.size();
        link_.packet.resize(kMaxPacketBytes);
        next_ = link_.packet.data() + used;
        lastId_ = 0;
        feed_.newest_ = link_.packetsSent + 1;
        const std::size_t slot = feed_.newest_ % kRememberedPackets;
        feed_.awaited_.set(slot);
        packet_ = &(feed_.packets_[slot] = {feed_.newest_, link_.reliablesSent,
                                            feed_.droppedPoses_ + feed_.sentPoses_.size()});
    }

    PoseFeed& feed_;
    Link& link_;
    SentPacket* packet_ = nullptr;  ///< while one is open
    std::byte* next_ = nullptr;
    Id lastId_ = 0;
    std::size_t filled_ = 0;
};

void PoseFeed::send(std::span<Shown> shown, const SampledCharacters& samples, Link& link, double now,
                    double income) {
    applyAcknowledgements(shown);
    credit_ = std::min(credit_, 0.0) + income;
    Packer packer(*this, link);
    std::size_t place = placeAmong(shown, nextInTurn_);
    for (std::size_t left = shown.size(); left > 0 && packer.mayGoOn();) {
        // About half are owed a pose. They are listed without a branch, and their baselines fetched ahead.
        std::array<std::uint32_t, 512> owed;
        std::size_t count = 0;
        const std::uint64_t confirmed = confirmed_;
        for (; left > 0 && count < owed.size(); --left, ++place) {
            if (place == shown.size()) place = 0;
            const Shown& one = shown[place];
            const std::uint32_t version = samples[one.character.index].version;
            owed[count] = static_cast<std::uint32_t>(place);
            count += int{one.knownVersion != version} & int{!one.isOwned} &
                     int{one.introducedIn <= confirmed} &
                     (int{one.sentVersion != version} | int{now - one.sentAt >= kResendSeconds});
        }
        constexpr std::size_t kAhead = 12;
        for (std::size_t next = 0; next < count + kAhead && packer.mayGoOn(); ++next) {
            if (next < count) {
                const Shown& later = shown[owed[next]];
                const SampledCharacter& sampled = samples[later.character.index];
                prefetchAll(sampled.pose(later.knownVersion), sampled.pose(sampled.version));
            }
            if (next < kAhead) continue;
            Shown& one = shown[owed[next - kAhead]];
            const SampledCharacter& sampled = samples[one.character.index];
            packer.add(one, owed[next - kAhead], sampled);
            one.sentVersion = sampled.version;
            one.sentAt = now;
            nextInTurn_ = one.character.index + 1;
        }
    }
    packer.flush();
}

}  // namespace throng::detail::net
