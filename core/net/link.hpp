// One side of a connection: it numbers messages, knows repeats, and tells the other side what has arrived.
#pragma once

#include "core/net/mailbox.hpp"
#include "core/net/records.hpp"

namespace throng::detail::net {

/// Starts every message. Each kind of delivery is numbered from 1.
struct Header {
    Delivery delivery = Delivery::Unreliable;
    std::uint64_t sequence = 0;
    // Only of an unreliable one.
    std::uint64_t reliables = 0;  ///< that the server has sent so far, or that the client has read
    std::uint64_t newest = 0;     ///< of the other side's packets that have arrived
    std::uint64_t arrivals = 0;   ///< bit i is for `newest - i`

    static constexpr std::size_t kMostBytes = 40;
    static constexpr std::uint64_t kWindow = 64;
};

template <class Io>
void code(Io& io, Header& header) {
    codeChoice(io, header.delivery, Delivery::Reliable);
    io.number(header.sequence);
    if (header.delivery == Delivery::Reliable) return;
    io.number(header.reliables);
    io.number(header.newest);
    if (header.newest != 0) io.whole(header.arrivals);
}

class Link {
public:
    /// The most that is about to be added.
    struct Traffic {
        std::size_t reliableBytes = 0, unreliableBytes = 0, packets = 0;

        void addRecord(Delivery delivery, std::size_t bytes) {
            (delivery == Delivery::Reliable ? reliableBytes : unreliableBytes) += bytes;
            packets += delivery == Delivery::Reliable ? 0 : 1;
        }
    };

    /// `connection` is null on a client.
    Link(Allocator& allocator, Mailbox<Message>& outbox, Connection connection)
        : reliable(allocator),
          packet(allocator),
          outbox_(outbox),
          connection_(connection),
          header_(allocator),
          record_(allocator) {}

    /// With room, adding and sending that much allocates nothing, if no record for add() is longer than a
    /// packet.
    [[nodiscard]] bool findRoom(const Traffic& traffic, Growth growth);
    /// Adds a record to the open reliable message, or to the open packet, which is sent first if it is too
    /// full.
    template <class Direction, class Record>
    void add(Delivery delivery, const Record& record) {
        record_.clear();
        writeRecord<Direction>(record_, record);
        addRecords(delivery, record_);
    }
    void addRecords(Delivery delivery, Bytes records);
    /// If there is anything in it.
    void sendReliable();
    void sendPacket();

    [[nodiscard]] bool isStale(const Header& header) const;
    void noteArrival(const Header& header);
    /// Counts a message, and returns `drop`.
    Drop count(Bytes message, Drop drop);

    static constexpr std::size_t kPacketRoom = kMaxPacketBytes - Header::kMostBytes;

    Array<std::byte> reliable, packet;
    std::uint64_t reliablesSent = 0, packetsSent = 0, reliablesRead = 0;
    LinkStats stats;

private:
    void send(Header header, Bytes body);

    Mailbox<Message>& outbox_;
    Connection connection_;
    std::uint64_t newest_ = 0, arrivals_ = 1;  ///< there is no packet 0
    Array<std::byte> header_, record_;         ///< scratch
};

}  // namespace throng::detail::net
