// Throng's messages over ENet.
#pragma once

#include <enet/enet.h>

#include <charconv>
#include <throng/network.hpp>

#include "examples/enet/game.hpp"

/// A whole number among the arguments, or `otherwise` if there are too few.
inline int numberArgument(std::span<char*> arguments, std::size_t place, int otherwise, int most) {
    if (place >= arguments.size()) return otherwise;
    const std::string_view text = arguments[place];
    int number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < 0 || number > most)
        quit("'" + std::string(text) + "' is not a number from 0 to " + std::to_string(most));
    return number;
}

/// The first two arguments are the port and the address. Without an address, only this machine can take part.
inline ENetAddress addressArgument(std::span<char*> arguments) {
    ENetAddress address = {.port = static_cast<enet_uint16>(numberArgument(arguments, 1, 7777, 65535))};
    const char* const host = arguments.size() > 2 ? arguments[2] : "127.0.0.1";
    if (enet_address_set_host_ip(&address, host) != 0)
        quit("'" + std::string(host) + "' is not an IPv4 address");
    return address;
}

class Transport {
public:
    /// `address` is null for a client.
    Transport(const ENetAddress* address, std::size_t peers)
        : host(enet_initialize() == 0 ? enet_host_create(address, peers, 1, 0, 0) : nullptr) {
        if (host == nullptr) quit("cannot open a socket; is the port in use?");
        // Or ENet would gather megabytes from a client before Throng could refuse them.
        if (address != nullptr) host->maximumWaitingData = std::size_t{256} * throng::kMaxPacketBytes;
    }
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    ~Transport() {
        enet_host_destroy(host);
        enet_deinitialize();
    }

    /// Throng orders unreliable messages itself, and makes use of those that come late.
    static void send(ENetPeer* peer, const throng::Message& message) {
        const bool isReliable = message.delivery == throng::Delivery::Reliable;
        ENetPacket* const packet =
            enet_packet_create(message.bytes.data(), message.bytes.size(),
                               isReliable ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED);
        if (packet == nullptr) quit("out of memory");
        if (enet_peer_send(peer, 0, packet) != 0) enet_packet_destroy(packet);  // it is leaving
    }

    /// Calls handle(event, bytes) for all that has happened.
    template <class Handle>
    void poll(const Handle& handle) {
        for (ENetEvent event; enet_host_service(host, &event, 0) > 0;) {
            const bool hasBytes = event.type == ENET_EVENT_TYPE_RECEIVE;
            handle(event, hasBytes ? std::as_bytes(std::span(event.packet->data, event.packet->dataLength))
                                   : std::span<const std::byte>());
            if (hasBytes) enet_packet_destroy(event.packet);
        }
    }

    ENetHost* const host;
};
