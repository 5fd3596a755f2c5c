#pragma once

#include "core/net/link.hpp"
#include "core/net/server/sampled_characters.hpp"
#include "throng/morton.hpp"
#include "throng/query.hpp"

namespace throng::detail::net {

class ServerState;

/// The characters that one client is shown, and how much it knows of each.
class View {
public:
    explicit View(Allocator& allocator);

    /// May throw std::bad_alloc, and then changes nothing.
    void setRegions(Strided<const ActiveRegion> regions);
    [[nodiscard]] bool shows(Character character) const;
    [[nodiscard]] std::size_t size() const { return shown_.size(); }
    /// Calls visit(item) for each of a list in the order of ids whose character is shown. It goes by the
    /// shorter of the two, or a large world with many clients would cost their product.
    template <class List, class CharacterOf, class Visit>
    void forEachShown(const List& list, const CharacterOf& characterOf, const Visit& visit) const {
        const auto visitIfShown = [&](const auto& item) {
            if (shows(characterOf(item))) visit(item);
        };
        if (list.size() <= shown_.size()) {
            std::ranges::for_each(list, visitIfShown);
            return;
        }
        const auto idOf = [&](const auto& item) { return characterOf(item).index; };
        for (const Shown& shown : shown_)
            std::ranges::for_each(std::ranges::equal_range(list, shown.character.index, {}, idOf),
                                  visitIfShown);
    }

    /// Adds who has come and gone, and what has changed in the gameplay of the rest, to the reliable message.
    void update(ServerState& server, Connection connection, Link& link);
    /// Fills and sends the open packet, and more as far as the budget goes.
    void sendPoses(ServerState& server, Link& link, float seconds);
    void acknowledge(const Header& header);

private:
    struct Shown {
        Character character;
        std::uint32_t knownVersion = 0, sentVersion = 0;
        std::uint64_t introducedIn = 0;  ///< the reliable message
        double wantedAt = 0, sentAt = 0;
        bool isOwned = false;
        std::int32_t row = 0;  ///< of the traits that the client has; see standingRowOf()
    };
    struct SentPose {
        Id id;
        std::uint32_t version;
        std::uint32_t place;  ///< that it had in shown_
    };
    struct SentPacket {
        std::uint64_t sequence, reliables;
        Array<SentPose> poses;
    };

    void findWanted(ServerState& server, Connection connection);
    void want(std::span<const Id> ids);
    void wantHits();
    static void sendTraits(const WorldState& world, Link& link, Shown& shown);
    static void introduce(ServerState& server, Link& link, Shown& shown);
    [[nodiscard]] std::size_t placeOf(Id id) const;
    [[nodiscard]] bool isOwed(const Shown& shown, const SampledCharacter& sampled, double now) const;
    SentPacket& beginPoses(Link& link);

    Array<ActiveRegion> regions_;
    Array<Shown> shown_;  ///< by index
    Array<SentPacket> sent_;
    std::uint64_t confirmed_ = 0;  ///< reliable messages that the client has read
    double credit_ = 0;            ///< bytes
    Id nextInTurn_ = 0;

    // Scratch.
    Array<Shown> kept_;
    Array<Id> wanted_, merged_, found_;
    Array<Sphere> spheres_;
    Array<Bounds> boxes_;
    HitLists hits_;
};

}  // namespace throng::detail::net
