#include "core/net/link.hpp"

namespace throng::detail::net {

void Link::send(Header header, Bytes body) {
    header_.clear();
    Writer writer(header_);
    code(writer, header);
    outbox_.add({connection_, header.delivery, header_}, body);
    ++stats.sentMessages;
    stats.sentBytes += header_.size() + body.size();
}

bool Link::findRoom(const Traffic& traffic, Growth growth) {
    const std::size_t reliableBytes = reliable.size() + traffic.reliableBytes;
    const std::size_t messages = traffic.packets + 2;  // with the open packet and the reliable message
    return net::findRoom(reliable, reliableBytes, growth) && net::findRoom(packet, kMaxPacketBytes, growth) &&
           net::findRoom(header_, Header::kMostBytes, growth) &&
           net::findRoom(record_, kPacketRoom, growth) &&
           outbox_.findRoom(
               messages,
               reliableBytes + packet.size() + traffic.unreliableBytes + messages * Header::kMostBytes,
               growth);
}

void Link::addRecords(Delivery delivery, Bytes records) {
    if (delivery == Delivery::Unreliable && packet.size() + records.size() > kPacketRoom) sendPacket();
    put(delivery == Delivery::Reliable ? reliable : packet, records);
}

void Link::sendReliable() {
    if (reliable.empty()) return;
    send({Delivery::Reliable, ++reliablesSent}, reliable);
    reliable.clear();
}

void Link::sendPacket() {
    // A server has no use for acknowledging: clients repeat their moves until they hear of them.
    const Header header =
        connection_ ? Header{Delivery::Unreliable, ++packetsSent, reliablesSent}
                    : Header{Delivery::Unreliable, ++packetsSent, reliablesRead, newest_, arrivals_};
    send(header, packet);
    packet.clear();
}

bool Link::isStale(const Header& header) const {
    if (header.delivery == Delivery::Reliable) return header.sequence <= reliablesRead;
    if (header.sequence > newest_) return false;
    const std::uint64_t age = newest_ - header.sequence;
    return age >= Header::kWindow || (arrivals_ >> age & 1) != 0;
}

void Link::noteArrival(const Header& header) {
    if (header.delivery == Delivery::Reliable) {
        reliablesRead = header.sequence;
    } else if (header.sequence <= newest_) {
        arrivals_ |= std::uint64_t{1} << (newest_ - header.sequence);
    } else {
        const std::uint64_t advance = header.sequence - std::exchange(newest_, header.sequence);
        arrivals_ = (advance < Header::kWindow ? arrivals_ << advance : 0) | 1;
    }
}

Drop Link::count(Bytes message, Drop drop) {
    ++stats.receivedMessages;
    stats.receivedBytes += message.size();
    if (drop != Drop::None) ++stats.drops[static_cast<std::size_t>(drop)];
    return drop;
}

}  // namespace throng::detail::net
