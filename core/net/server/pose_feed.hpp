#pragma once

#include <bitset>

#include "core/net/link.hpp"
#include "core/net/server/sampled_characters.hpp"

namespace throng::detail::net {

/// A character that a client is shown, and how much the client knows of it.
struct Shown {
    Character character;
    std::uint32_t knownVersion = 0, sentVersion = 0;
    std::uint64_t introducedIn = 0;  ///< the reliable message
    double wantedAt = 0, sentAt = 0;
    bool isOwned = false;
    std::int32_t row = 0;  ///< of the traits that the client has; see standingRowOf()
};

/// Sends one client the poses that it is owed, each as a change from the last that it has acknowledged.
/// Every list of those shown is by id.
class PoseFeed {
public:
    explicit PoseFeed(Allocator& allocator) : sentPoses_(allocator) {}

    /// Only notes the packets, so that the work falls to the step's tasks.
    void acknowledge(const Header& header);

    /// For one send() to this many. Adds what that may put on the link to `traffic`.
    [[nodiscard]] bool findRoom(std::size_t shown, Link::Traffic& traffic, Growth growth);
    /// Fills and sends the open packet, and more as far as the budget goes. `income` is in bytes.
    void send(std::span<Shown> shown, const SampledCharacters& samples, Link& link, double now,
              double income);

private:
    static constexpr std::size_t kRememberedPackets = 256;

    struct SentPose {
        Id id;
        std::uint32_t version;
        std::uint32_t place;  ///< that it had among those shown
    };
    struct SentPacket {
        std::uint64_t sequence = 0, reliables = 0;
        std::uint64_t firstPose = 0, endPose = 0;  ///< counted from the first ever sent
    };
    class Packer;

    /// Raises the known versions to what has been acknowledged.
    void applyAcknowledgements(std::span<Shown> shown);

    /// Of those that are remembered, by their sequence.
    std::array<SentPacket, kRememberedPackets> packets_;
    std::bitset<kRememberedPackets> awaited_, acknowledged_;
    std::uint64_t oldest_ = 1,
                  newest_ = 0;  ///< sequences; no packet before the first is awaited or acknowledged
    Array<SentPose> sentPoses_;
    std::uint64_t droppedPoses_ = 0;  ///< from the front of those
    std::uint64_t confirmed_ = 0;     ///< reliable messages that the client has read
    double credit_ = 0;               ///< bytes
    Id nextInTurn_ = 0;
};

/// Where it is or would be.
inline std::size_t placeAmong(std::span<const Shown> shown, Id id) {
    return std::ranges::lower_bound(shown, id, {}, [](const Shown& one) { return one.character.index; }) -
           shown.begin();
}

}  // namespace throng::detail::net
