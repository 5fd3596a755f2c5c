// A player that runs for two seconds with a jump and a dash, and then prints where it sees the players.
//
//     enet_client_example [PORT [ADDRESS]]      by default 7777 and 127.0.0.1
#include <throng/client.hpp>
#include <vector>

#include "examples/enet/transport.hpp"

namespace {

using namespace throng;

class Player {
public:
    explicit Player(const ENetAddress& address)
        : transport_(nullptr, 1), server_(enet_host_connect(transport_.host, &address, 1, 0)) {
        if (server_ == nullptr) quit("cannot connect");
    }

    void run() {
        for (Pacer pacer; !hasLeft_; pacer.wait()) {
            transport_.poll(
                [&](const ENetEvent& event, std::span<const std::byte> bytes) { hear(event, bytes); });
            if (server_->state != ENET_PEER_STATE_CONNECTED) continue;
            for (const NetEvent& event : client_.takeEvents()) note(event);
            if (hasBegun_) play(++ticksPlayed_);
            check(client_.step(kTick));
            for (const Message& message : client_.takeMessages()) Transport::send(server_, message);
            enet_host_flush(transport_.host);
        }
    }

private:
    void hear(const ENetEvent& event, std::span<const std::byte> bytes) {
        hasLeft_ |= event.type == ENET_EVENT_TYPE_DISCONNECT;
        if (hasLeft_ && !isOver_) quit("the server is not there");
        if (event.type == ENET_EVENT_TYPE_RECEIVE && check(client_.receive(bytes)) == Drop::Mismatched)
            quit("the server runs another game");
    }

    void note(const NetEvent& event) {
        if (event.kind == NetEventKind::Appeared && world_.contains(event.character)) {
            std::uint64_t label = 0;
            check(world_.read({&event.character, 1}, {.userBits = {&label, 1}}));
            if (label == 1) players_.push_back(event.character);
            if (client_.roleOf(event.character) == NetRole::Owner) hero_ = event.character;
        }
        hasBegun_ |= event.kind == NetEventKind::Called && event.number == kRoundBegins;
        if (event.kind == NetEventKind::Called && event.number == kRoundIsOver) finish();
    }

    /// With the same calls as in a game without a server, but for the ability.
    void play(int tick) {
        const Vec3 forward = {1, 0, 0};
        if (tick <= 120) check(world_.addInput({&hero_, 1}, {&forward, 1}));
        if (tick == 20) check(world_.jump({&hero_, 1}));
        if (tick == 80) check(client_.activate(hero_, check(world_.abilities().findAbility("dash"))));
        if (tick == 160) check(client_.call({.function = kPlayerIsDone}));
    }

    void finish() {
        for (const Character player : players_) {
            if (world_.contains(player)) printPlayer(world_, player, client_.toServer(player).index);
        }
        const LinkStats& stats = client_.stats();
        std::printf("%u characters in view, %.0f kB received, %.0f corrections\n", stats.characters,
                    static_cast<double>(stats.receivedBytes) / 1000, static_cast<double>(stats.corrections));
        isOver_ = true;
        enet_peer_disconnect(server_, 0);
    }

    World world_ = makeWorld();
    Client client_ = check(Client::create(world_));
    Transport transport_;
    ENetPeer* server_;
    Character hero_;
    std::vector<Character> players_;
    int ticksPlayed_ = 0;
    bool hasBegun_ = false, isOver_ = false, hasLeft_ = false;
};

}  // namespace

int main(int count, char** words) { Player(addressArgument({words, static_cast<std::size_t>(count)})).run(); }
