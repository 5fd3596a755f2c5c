// Messages that no honest client or server would send.
#include "core/net/link.hpp"
#include "tests/net/arena.hpp"

namespace throng::testing {
namespace {

namespace net = detail::net;

/// Speaks in the owner's name, with numbers far ahead of its own.
class Forger {
public:
    explicit Forger(Duel& duel) : duel_(duel) {}

    template <class... Records>
    Packet forge(const Records&... records) {
        Array<std::byte> bytes(allocatorOrHeap(nullptr));
        net::Writer writer(bytes);
        net::Header header = {Delivery::Reliable, ++sequence_};
        code(writer, header);
        (net::writeRecord<net::ToServer>(bytes, records), ...);
        return {bytes.begin(), bytes.end()};
    }
    Drop send(const Packet& packet) { return must(duel_.server.receive(duel_.owner.connection, packet)); }
    template <class Record>
    Drop say(const Record& record) {
        return send(forge(record));
    }

    /// At full input along X.
    net::Moves run(std::size_t count, float seconds) {
        net::Moves moves = {duel_.characters[0], std::exchange(nextMove_, nextMove_ + count), count};
        std::ranges::fill(moves.moves, net::Move{seconds, {net::kFullInput, 0, 0}});
        return moves;
    }

private:
    Duel& duel_;
    std::uint64_t sequence_ = 1000, nextMove_ = 1000;
};

SessionDef guarded() {
    return {.link = {1},
            .rules = arenaRules(
                {{.name = "reward", .security = NetSecurity::ServerOnlyExecution},
                 {.name = "curse", .security = NetSecurity::ServerOnlyTermination},
                 {.name = "local", .triggers = {{"Event"}}, .execution = NetExecution::LocalOnly},
                 {.name = "aimed",
                  .steps = {{steps::WaitForEvent{"Net"}}, {steps::Apply{"hit", Recipient::Target}}}}})};
}

TEST(Distrust, AMalformedMessageIsDroppedWhole) {
    Duel duel(guarded());
    Forger forger(duel);
    const net::Activate guard = {{duel.characters[0], 4, 1}};
    const Packet whole = forger.forge(guard, net::Call{1});
    net::Moves notANumber = forger.run(1, std::numeric_limits<float>::quiet_NaN());
    net::Moves tooStrong = forger.run(1, 0.01F);
    tooStrong.moves[0].input.x = net::kFullInput + 1;
    const Packet malformed[] = {{},
                                {whole.begin(), whole.end() - 1},
                                Packet(20, std::byte{0xFF}),
                                forger.forge(guard, notANumber),
                                forger.forge(tooStrong),
                                forger.forge(forger.run(1, -1)),
                                forger.forge(net::Activate{{duel.characters[0], 5, 1}}),
                                forger.forge(net::Activate{{duel.characters[0], 4, net::kFirstServerKey}})};
    for (const Packet& packet : malformed) EXPECT_EQ(forger.send(packet), Drop::Malformed);
    EXPECT_EQ(forger.send(Packet(kMaxPacketBytes + 1)), Drop::Oversized);
    EXPECT_EQ(duel.stats().dropped(Drop::Malformed), std::size(malformed));
    EXPECT_EQ(duel.stats().dropped(Drop::Oversized), 1);
    EXPECT_EQ(duel.roster().current("Power"), 100);

    EXPECT_EQ(forger.send(whole), Drop::None);
    EXPECT_EQ(forger.send(whole), Drop::Stale);
    EXPECT_EQ(duel.roster().current("Power"), 70);
}

TEST(Distrust, AClientSpeaksOnlyForItsOwnCharacters) {
    Duel duel(guarded());
    Forger forger(duel);
    const Character others = duel.spawn(-300);
    must(duel.server.setOwner({&others, 1}, duel.watcher.connection));
    for (std::size_t who = 1; who < 3; ++who) grantAll(duel, who);
    duel.step(5);
    for (const Character character : {duel.characters[1], others, Character{0, 3}, Character{999, 1}}) {
        net::Moves run = forger.run(8, 0.01F);
        run.owner = character;
        const net::Copy copy = {character, 4, 1};
        for (const Drop drop : {forger.say(run), forger.say(net::Activate{copy}),
                                forger.say(net::Trigger{copy}), forger.say(net::End{copy}),
                                forger.say(net::Input{character}), forger.say(net::Call{1, character})})
            EXPECT_EQ(drop, Drop::NotOwner);
    }
    duel.step(5);
    EXPECT_EQ(duel.stats().dropped(Drop::NotOwner), 24);
    EXPECT_EQ(feetOf(duel.world, others).x, -300);
    EXPECT_THAT(duel.log.of(AbilityEventKind::AbilityActivated), IsEmpty());
    EXPECT_THAT(duel.log.of(NetEventKind::Called), IsEmpty());
}

TEST(Distrust, PoliciesHoldWhateverTheClientSends) {
    Duel duel(guarded());
    Forger forger(duel);
    const Character hero = duel.characters[0];
    const net::Copy curse = {hero, 1, 9};
    EXPECT_EQ(forger.say(net::Activate{curse}), Drop::None);
    for (const Drop drop :
         {forger.say(net::Activate{{hero, 0, 1}}), forger.say(net::Activate{{hero, 2, 2}}),
          forger.say(net::Activate{{hero, 4, 3}, must(duel.world.abilities().findTag("Event")).index}),
          forger.say(net::End{curse, net::End::How::Finish}),
          forger.say(net::End{curse, net::End::How::Cancel}),
          forger.say(net::Trigger{curse, 4, ReplicatedEvent::SignalFromServer})})
        EXPECT_EQ(drop, Drop::Forbidden);
    duel.step(2);
    EXPECT_EQ(duel.stats().dropped(Drop::Forbidden), 6);
    ASSERT_THAT(duel.roster().activations(), SizeIs(1));
    EXPECT_EQ(duel.roster().activations()[0].ability.index, 1);
}

TEST(Distrust, AClientCannotAimAtWhatItHasNotBeenShown) {
    Duel duel(guarded());
    Forger forger(duel);
    must(duel.server.replicate(duel.roster().only(1), {.relevance = Relevance::Never}));
    duel.step();
    const net::Copy aimed = {duel.characters[0], 3, 1};
    forger.send(forger.forge(net::Activate{aimed},
                             net::Trigger{aimed, 2, ReplicatedEvent::TargetData, {{duel.characters[1]}, 1}}));
    EXPECT_THAT(duel.roster().activations(), IsEmpty());
    EXPECT_EQ(duel.roster().current("Health", 1), 100);
}

TEST(Distrust, MovesGetNoMoreTimeThanHasPassed) {
    Duel duel(guarded());
    Forger forger(duel);
    duel.owner.up.def.loss = 1;
    EXPECT_EQ(forger.say(forger.run(1, 0.126F)), Drop::TooMuchTime);
    for (int tick = 0; tick < 600; ++tick, duel.step()) forger.say(forger.run(2, duel.def.seconds));
    EXPECT_GT(duel.stats().dropped(Drop::TooMuchTime), 550);
    const double seconds = feetOf(duel.world, duel.characters[0]).x / duel.def.type.maxWalkSpeed;
    EXPECT_GT(seconds, 9.9);
    EXPECT_LT(seconds, 10.3);
}

TEST(Distrust, AFloodIsCutToTheRate) {
    Duel duel(guarded());
    Forger forger(duel);
    duel.owner.up.def.loss = 1;
    for (int tick = 0; tick < 60; ++tick, duel.step()) {
        for (int i = 0; i < 100; ++i) forger.say(net::Call{1});
    }
    const std::size_t calls = duel.log.of(NetEventKind::Called).size();
    EXPECT_NEAR(static_cast<double>(calls), 800, 10);
    EXPECT_EQ(duel.stats().dropped(Drop::TooFrequent), 6000 - calls);
}

TEST(Distrust, AClientAtALimitFailsNoStep) {
    Duel duel({.link = {1}, .rules = arenaRules({{.name = "many", .instancing = Instancing::PerExecution}})});
    Forger forger(duel);
    for (net::Key key = 1; key <= 300; ++key) forger.say(net::Activate{{duel.characters[0], 0, key}});
    EXPECT_TRUE(duel.server.step(duel.def.seconds).ok());
    EXPECT_THAT(duel.roster().activations(), SizeIs(kMaxActivations));
}

TEST(Distrust, OtherDefinitionsDoNotJoin) {
    Session session({.rules = arenaRules()});
    session.spawn();
    session.def.rules.abilities[0].security = NetSecurity::ServerOnly;
    const Player& player = session.join();
    session.step(5);
    EXPECT_EQ(player.client.stats().dropped(Drop::Mismatched), 1);
    EXPECT_EQ(must(session.server.stats(player.connection)).dropped(Drop::Mismatched), 1);
    EXPECT_THAT(session.log.net, IsEmpty());
    EXPECT_EQ(player.world.size(), 0);
}

Packet mutated(std::span<const std::byte> bytes, Dice& dice) {
    Packet packet(bytes.begin(), bytes.end());
    for (int edits = 1 + dice.below(2); edits > 0 && packet.size() > 3; --edits) {
        // The sequence number is spared, or all that follows would be stale.
        const auto place = packet.begin() + 3 + dice.below(static_cast<int>(packet.size()) - 3);
        const int choice = dice.below(8);
        if (choice < 4) *place ^= static_cast<std::byte>(1 << dice.below(8));
        if (choice == 4) *place = static_cast<std::byte>(dice.below(12));
        if (choice == 5) packet.erase(place);
        if (choice == 6) packet.insert(place, static_cast<std::byte>(dice.below(256)));
        if (choice == 7) packet.erase(place, packet.end());
    }
    return packet;
}

/// A damaged copy of each message arrives just before it, in a game that uses every kind of record.
TEST(Distrust, DamagedMessagesHarmNeitherSide) {
    std::map<Drop, int> outcomes;
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        SessionDef def = guarded();
        def.type.canCrouch = true;
        Duel duel(def);
        Dice dice(seed);
        duel.spy = [&](const Message& message) {
            const Packet packet = mutated(message.bytes, dice);
            const bool harmsTheServer = seed % 2 == 0;
            if (harmsTheServer && !message.connection)
                ++outcomes[must(duel.server.receive(duel.owner.connection, packet))];
            if (!harmsTheServer && message.connection == duel.owner.connection)
                ++outcomes[must(duel.owner.client.receive(packet))];
        };
        for (int tick = 0; tick < 150; ++tick, duel.step()) {
            Client& client = duel.owner.client;
            duel.roster().apply(tick % 2 == 0 ? "poison" : "rest", dice.below(2));
            if (tick % 10 == 0)
                must(duel.world.launch(duel.characters,
                                       std::vector(duel.characters.size(), Vec3{50, 0, 200})));
            if (tick % 15 == 0) duel.spawn();
            if (tick % 40 == 39)
                must(duel.server.setOwner(duel.roster().only(1),
                                          tick == 79 ? Connection() : duel.owner.connection));
            must(duel.server.multicast({1, duel.characters[1], Packet(3)}));
            if (client.roleOf(duel.hero) != NetRole::Owner) continue;
            const ActiveAbility own =
                must(client.activate(duel.hero, {3 + static_cast<std::uint32_t>(dice.below(2)), 1}))
                    .activation;
            if (own) must(client.trigger(own, ReplicatedEvent::TargetData, {{duel.hero}, 1, Vec3d()}));
            if (own && dice.below(2) == 0) must(client.cancel(own));
            must(client.sendInput(duel.hero, 1, true));
        }
        for (const Character character : duel.characters) {
            EXPECT_LT(std::abs(feetOf(duel.world, character).x), 5000);
            if (const Character own = duel.owner.client.fromServer(character)) {
                EXPECT_TRUE(std::isfinite(feetOf(duel.owner.world, own).z));
            }
        }
    }
    EXPECT_GT(outcomes[Drop::None], 1500);
    EXPECT_GT(outcomes[Drop::Malformed], 1500);
    EXPECT_GT(outcomes[Drop::NotOwner], 50);
}

}  // namespace
}  // namespace throng::testing
