// A server's step for 64 clients among 10,000 wanderers, with 100 ms each way. Each client owns a wanderer
// too, and one in ten characters is poisoned. The peer is the same world stepped without a server, on as many
// threads. The clients are stepped on one, and are not timed.
#include "bench/race.hpp"
#include "tests/support/session.hpp"

namespace throng::bench {
namespace {

using namespace throng::testing;

constexpr int kCharacters = 10'000, kClients = 64;
constexpr double kHalfSize = 15'000;

void populate(World& world, std::vector<Character>& characters) {
    Dice dice(1);
    std::vector<Vec3d> feet(kCharacters);
    for (Vec3d& place : feet)
        place = {dice.between(-kHalfSize, kHalfSize), dice.between(-kHalfSize, kHalfSize), kFloorGap};
    characters.resize(kCharacters);
    must(world.spawn({.type = {0, 1}, .feet = feet}, characters));
    must(world.wander(characters));
    must(world.abilities().apply(std::span(characters).last(kCharacters / 10), {.effect = {0, 1}}));
}

void serve(benchmark::State& state) {
    SessionDef def = {.link = {6},
                      .rules = rulesWith({periodic("poison", -0.1F, kForever, 1)}),
                      .mesh = makeFloor(kHalfSize + 500),
                      .server = {.replication = {.updateRate = static_cast<float>(state.range(1))}}};
    const std::unique_ptr<Executor> twoThreads = must(makeTbbExecutor(2));
    def.runtime.executor = state.range(2) == 2 ? twoThreads.get() : &serialExecutor();
    Session session(def);
    populate(session.world, session.characters);
    World alone = makeWorld(def);
    std::vector<Character> others;
    populate(alone, others);
    session.def.runtime.executor = &serialExecutor();
    for (int i = 0; i < kClients; ++i) {
        const Character hero = session.characters[i];
        must(session.server.setView(
            session.join(hero).connection,
            std::vector{ActiveRegion::around(hero, static_cast<float>(100 * state.range(0)))}));
    }
    session.step(60);
    for (int i = 0; i < kClients; ++i)
        must(session.players[i].world.wander(
            std::vector{session.players[i].client.fromServer(session.characters[i])}));
    session.step(120);

    double down = 0, up = 0, shown = 0, ticks = 0;
    std::vector<std::vector<Packet>> inboxes(kClients);
    std::span<const Message> sent;
    const auto playClients = [&] {
        for (const Message& message : std::exchange(sent, {})) {
            down += static_cast<double>(message.bytes.size());
            session.players[message.connection.index].down.send(session.tick, message);
        }
        for (Player& player : session.players) {
            for (const Packet& packet : player.down.receive(session.tick))
                must(player.client.receive(packet));
            must(player.client.step(def.seconds));
            for (const Message& message : player.client.takeMessages()) {
                up += static_cast<double>(message.bytes.size());
                player.up.send(session.tick, message);
            }
            inboxes[player.connection.index] = player.up.receive(session.tick);
            shown += player.client.stats().characters;
        }
        ++session.tick;
        ++ticks;
    };
    const auto stepServer = [&] {
        for (const Player& player : session.players) {
            for (const Packet& packet : inboxes[player.connection.index])
                must(session.server.receive(player.connection, packet));
        }
        must(session.server.step(def.seconds));
        sent = session.server.takeMessages();
        return std::size_t{0};
    };
    const auto stepAlone = [&] {
        must(alone.step(def.seconds));
        return std::size_t{0};
    };
    race(state, 1, {"throng", stepServer, playClients}, {{"no_server", stepAlone}});
    state.counters["shown"] = shown / ticks / kClients;
    state.counters["bytes_a_character_second"] = down / shown / def.seconds;
    state.counters["down_kB_s"] = down / ticks / kClients / def.seconds / 1000;
    state.counters["up_kB_s"] = up / ticks / kClients / def.seconds / 1000;
}

BENCHMARK(serve)
    ->ArgNames({"view_m", "rate", "threads"})
    ->Args({30, 30, 1})
    ->Args({30, 30, 2})
    ->Args({30, 10, 1})
    ->Args({60, 30, 1})
    ->Iterations(300);

}  // namespace
}  // namespace throng::bench
