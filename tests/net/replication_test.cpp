// What observers are shown.
#include "tests/net/arena.hpp"
#include "tests/support/backward_executor.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/bytes.hpp"
#include "throng/memory.hpp"

namespace throng::testing {
namespace {

void expectSameGameplay(const Roster& shown, const Roster& real, std::size_t who) {
    for (const char* attribute : {"Health", "Power", "Speed"}) {
        EXPECT_EQ(shown.current(attribute, who), real.current(attribute, who));
        EXPECT_EQ(shown.base(attribute, who), real.base(attribute, who));
    }
    for (const char* tag : {"State", "State.Guarding", "State.Silenced", "Cooldown"})
        EXPECT_EQ(shown.count(tag, who), real.count(tag, who)) << tag;
    EXPECT_EQ(shown.effects(who).size(), real.effects(who).size());
}

/// One tick of a server's game.
void stir(Session& session, Dice& dice) {
    const std::size_t who = 2 + dice.below(static_cast<int>(session.characters.size()) - 2);
    const std::size_t anyone = dice.below(static_cast<int>(session.characters.size()));
    Roster roster = session.roster();
    const char* const effects[] = {"poison", "poison", "shield", "hit", "rest", "haste"};
    roster.apply(effects[dice.below(6)], anyone, who);
    if (dice.below(8) == 0) roster.addTag("State.Silenced", anyone);
    if (dice.below(2) == 0) roster.removeTag("State.Silenced", anyone);
    must(session.world.jump(roster.only(who)));
    if (dice.below(10) != 0) return;
    must(session.world.remove(roster.only(who)));
    session.characters.erase(session.characters.begin() + static_cast<std::ptrdiff_t>(who));
    const Character fresh = session.spawn(dice.between(-3000, 3000), dice.between(-3000, 3000));
    must(session.world.wander({&fresh, 1}));
}

TEST(Replication, ClientsConvergeThroughABadLink) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        Session session({.link = kBadLink,
                         .rules = arenaRules(),
                         .server = {.introductionsPerStep = 40, .viewRadius = 1e5},
                         .seed = seed});
        Dice dice(seed);
        for (int i = 0; i < 150; ++i) session.spawn(dice.between(-3000, 3000), dice.between(-3000, 3000));
        must(session.world.wander(session.characters));
        for (std::size_t who = 0; who < 2; ++who) grantAll(session, who);
        session.join(session.characters[0]);
        for (int tick = 0; tick < 420; ++tick, session.step()) {
            if (tick == 200) session.join(session.characters[1]);
            if (tick == 419) session.watch();
            stir(session, dice);
            for (std::size_t who = 0; who < std::min<std::size_t>(session.players.size(), 2); ++who) {
                Player& player = session.players[who];
                const Character hero = player.client.fromServer(session.characters[who]);
                if (!hero) continue;
                must(player.world.addInput({&hero, 1}, std::vector{Vec3{1, 0, 0}}));
                must(player.client.activate(hero, {0, 1}));
            }
        }
        must(session.world.holdInput(session.characters, std::vector<Vec3>(150)));
        session.step(300);

        EXPECT_GT(session.log.of(NetEventKind::Activated).size(), 3);
        for (Player& player : session.players) {
            ASSERT_EQ(player.world.size(), session.world.size());
            EXPECT_GT(player.client.stats().dropped(Drop::Stale), 0);
            const Roster shown = player.rosterOf(session.characters);
            for (std::size_t who = 0; who < session.characters.size(); ++who) {
                const Character character = session.characters[who];
                const bool isOwn = player.client.roleOf(shown.characters[who]) == NetRole::Owner;
                EXPECT_TRUE(isNear(drawnFeet(player, character), feetOf(session.world, character),
                                   isOwn ? 1.74 : 0.051));
                expectSameGameplay(shown, session.roster(), who);
            }
        }
    }
}

TEST(Replication, EveryPoseShownIsOneThatTheServerHad) {
    Session session({.link = {4, 12, 0.3, 0.2}, .server = {.replication = {.updateRate = 60}}});
    for (int i = 0; i < 200; ++i) session.spawn(100.0 * i);
    must(session.world.wander(session.characters));
    const Player& player = session.watch();
    std::vector<std::vector<Vec3d>> paths(session.characters.size());
    std::vector<std::size_t> reached(paths.size());
    for (int tick = 0; tick < 200; ++tick) {
        session.step();
        for (std::size_t who = 0; who < paths.size(); ++who) {
            paths[who].push_back(feetOf(session.world, session.characters[who]));
            const Character own = player.client.fromServer(session.characters[who]);
            if (!own) continue;
            const Vec3d feet = feetOf(player.world, own);
            const auto isThere = [&](Vec3d real) {
                return std::hypot(real.x - feet.x, real.y - feet.y) < 0.071;
            };
            while (reached[who] < paths[who].size() && !isThere(paths[who][reached[who]])) ++reached[who];
            ASSERT_LT(reached[who], paths[who].size()) << who << " at " << tick;
        }
    }
    EXPECT_GT(std::ranges::min(reached), 170);
}

TEST(Replication, ChangesAreSmallAndThoseAtRestCostNothing) {
    Session session({.link = {3}});
    for (int i = 0; i < 100; ++i) session.spawn(5e4 + 100.0 * i, 5e4);
    const Player& player = session.watch();
    const auto bytesOfASecond = [&] {
        session.step(60);
        const std::uint64_t before = player.client.stats().receivedBytes;
        session.step(60);
        return player.client.stats().receivedBytes - before;
    };
    EXPECT_EQ(bytesOfASecond(), 0);
    // An id, a place in the history, a mask and two bytes of X, with the packets' headers.
    must(session.world.holdInput(session.characters, std::vector(100, Vec3{1, 0, 0})));
    EXPECT_NEAR(static_cast<double>(bytesOfASecond()), 100 * 30 * 5, 600);
    must(session.server.replicate(session.characters, {.updateRate = 5}));
    EXPECT_NEAR(static_cast<double>(bytesOfASecond()), 100 * 5 * 5, 600);
}

TEST(Replication, CharactersTakeTurnsWithinABudget) {
    Session session({.link = {3}, .server = {.poseBytesPerSecond = 6000}});
    for (int i = 0; i < 300; ++i) session.spawn(0, 100.0 * i);
    must(session.world.holdInput(session.characters, std::vector(300, Vec3{1, 0, 0})));
    const Player& player = session.watch();
    session.step(120);
    const std::uint64_t before = player.client.stats().receivedBytes;
    session.step(60);
    EXPECT_LT(player.client.stats().receivedBytes - before, 6000 + 60 * 10);
    for (const Character character : session.characters)
        ASSERT_GT(drawnFeet(player, character).x, feetOf(session.world, character).x - 600);
}

TEST(Replication, AViewShowsThoseInItsRegions) {
    Session session;
    const Character hero = session.spawn(0);
    const Character near = session.spawn(900), far = session.spawn(5000), boxed = session.spawn(-9000);
    const Character boss = session.spawn(7e4), hidden = session.spawn(100);
    must(session.server.replicate({&boss, 1}, {.relevance = Relevance::Always, .label = 77}));
    must(session.server.replicate(std::vector{hidden, hero}, {.relevance = Relevance::Never}));
    const Player& player = session.join(hero);
    must(session.server.setView(
        player.connection,
        std::vector{ActiveRegion::around(hero, 1000), ActiveRegion::node({-9050, 0, 50}, {-8950, 10, 60})}));
    const auto shown = [&] {
        std::vector<Character> list = session.characters;
        std::erase_if(list, [&](Character character) { return !player.client.fromServer(character); });
        return list;
    };
    session.step(3);
    EXPECT_THAT(shown(), ElementsAre(hero, near, boxed, boss));
    std::uint64_t label = 0;
    must(player.world.read(std::vector{player.client.fromServer(boss)}, {.userBits = {&label, 1}}));
    EXPECT_EQ(label, 77);
    EXPECT_EQ(player.client.toServer(player.client.fromServer(boss)), boss);

    must(session.world.teleport({&hero, 1}, {.feet = std::vector{Vec3d{4500, 0, kFloorGap}}}));
    session.step(55);
    EXPECT_THAT(shown(), ElementsAre(hero, near, far, boxed, boss));
    session.step(10);
    EXPECT_THAT(shown(), ElementsAre(hero, far, boxed, boss));
    EXPECT_THAT(player.log.of(NetEventKind::Vanished), SizeIs(1));
    EXPECT_EQ(player.world.size(), 4);
}

TEST(Replication, TheModeSaysWhoSeesEffects) {
    using enum EffectReplication;
    for (const auto& [mode, owners, others] :
         {std::tuple(Full, 1, 1), std::tuple(Mixed, 1, 0), std::tuple(Minimal, 0, 0)}) {
        Duel duel({.link = {3}, .rules = arenaRules(), .server = {.replication = {.effects = mode}}});
        duel.roster().apply("shield", 0, 1, 4);
        duel.step(30);
        EXPECT_THAT(duel.predicted().effects(), SizeIs(owners));
        EXPECT_THAT(duel.watched().effects(), SizeIs(others));
        for (Player* player : {&duel.owner, &duel.watcher}) {
            const Roster shown = player->rosterOf(duel.characters);
            EXPECT_EQ(shown.current("Health"), 150);
            EXPECT_EQ(shown.count("State.Shielded"), 1);
            EXPECT_THAT(duel.tagsOf(player->log, AbilityEventKind::CueAdded),
                        ElementsAre("GameplayCue.Shield"));
            for (const EffectStatus& status : shown.effects()) {
                EXPECT_EQ(status.source, shown.characters[1]);
                EXPECT_EQ(status.level, 4);
                EXPECT_NEAR(status.secondsLeft, 1.5 + 0.05, 0.001);
            }
        }
        const Player& late = duel.watch();
        duel.step(20);
        EXPECT_THAT(late.log.of(AbilityEventKind::CueAdded), IsEmpty());
        EXPECT_THAT(late.log.of(AbilityEventKind::CueActive), SizeIs(1));
    }
}

TEST(Replication, AClientHearsOfChanges) {
    using enum AbilityEventKind;
    Duel duel({.link = {3}, .rules = arenaRules()});
    AbilitySystem& abilities = duel.watcher.world.abilities();
    must(abilities.listen(must(abilities.findTag("State"))));
    for (int stack = 0; stack < 2; ++stack, duel.step(10)) duel.roster().apply("poison", 1);
    must(abilities.removeEffects(duel.watched().only(1), {"poison"}));
    EXPECT_THAT(duel.watched().effects(1), SizeIs(1));
    duel.step(120);
    const Log& log = duel.watcher.log;
    EXPECT_THAT(duel.tagsOf(log, TagChanged), ElementsAre("State", "State"));
    EXPECT_EQ(log.of(EffectStacked).at(0).value, 2);
    EXPECT_THAT(log.of(EffectRemoved), SizeIs(1));
    ASSERT_THAT(log.of(AttributeChanged), SizeIs(6));
    EXPECT_EQ(log.of(AttributeChanged)[5].previous, 90);
    EXPECT_EQ(log.of(AttributeChanged)[5].value, 88);
}

TEST(Replication, CallsGoToTheServerOneClientOrAll) {
    Duel duel({.link = {3}, .rules = arenaRules()});
    const Packet bytes(kMaxCallBytes, std::byte{7});
    const Character secret = duel.spawn();
    must(duel.server.setOwner({&secret, 1}, duel.owner.connection));
    must(duel.server.replicate({&secret, 1}, {.relevance = Relevance::Never}));
    for (const Delivery delivery : {Delivery::Reliable, Delivery::Unreliable}) {
        must(duel.owner.client.call({1, duel.hero, bytes, delivery}));
        must(duel.server.call(duel.watcher.connection, {2, {}, bytes, delivery}));
        must(duel.server.multicast({3, duel.characters[1], bytes, delivery}));
        must(duel.server.multicast({4, secret, {}, delivery}));
        duel.step(6);
    }
    const auto functionsOf = [](const Log& log) {
        std::vector<std::uint32_t> functions;
        for (const NetEvent& call : log.of(NetEventKind::Called)) functions.push_back(call.number);
        return functions;
    };
    EXPECT_THAT(functionsOf(duel.log), ElementsAre(1, 1));
    EXPECT_THAT(functionsOf(duel.owner.log), ElementsAre(3, 4, 3, 4));
    EXPECT_THAT(functionsOf(duel.watcher.log), ElementsAre(2, 3, 2, 3));
    const NetEvent call = duel.log.of(NetEventKind::Called).at(1);
    EXPECT_TRUE(std::ranges::equal(call.bytes, bytes));
    EXPECT_EQ(call.connection, duel.owner.connection);
    EXPECT_EQ(call.character, duel.characters[0]);
    EXPECT_TRUE(isRefused(duel.server.multicast({.bytes = Packet(1025)}), "the limit is 1024",
                          ErrorCode::LimitExceeded));
}

TEST(Replication, MoreCallsAndCuesThanAClientIsShownKeepTheirOrder) {
    Session session({.rules = arenaRules()});
    for (int i = 0; i < 20; ++i) session.spawn(4000.0 * i);
    const Player& player = session.join(session.characters[5]);
    session.step(3);
    for (std::uint32_t who = 20; who-- > 0;) {
        must(session.server.multicast({who, session.characters[who]}));
        if (who == 5) must(session.server.call(player.connection, {100}));
        if (who == 6) must(session.server.multicast({101}));
        session.roster().apply("cost", who);
    }
    session.step(3);
    std::vector<std::uint32_t> functions;
    for (const NetEvent& call : player.log.of(NetEventKind::Called)) functions.push_back(call.number);
    EXPECT_THAT(functions, ElementsAre(6, 101, 5, 100, 4));
    EXPECT_THAT(player.log.of(AbilityEventKind::CueExecuted), SizeIs(3));
}

TEST(Replication, TheMessagesAreTheSameOnEveryInstructionSet) {
    std::vector<Packet> streams;
    for (const Isa isa : supportedIsas()) {
        Duel duel({.link = kBadLink, .rules = arenaRules(), .runtime = {.isa = isa}});
        Packet& stream = streams.emplace_back();
        duel.spy = [&](const Message& message) {
            stream.insert(stream.end(), message.bytes.begin(), message.bytes.end());
        };
        for (int i = 0; i < 20; ++i) duel.spawn(200.0 * i);
        must(duel.owner.world.wander(duel.mine()));
        Dice dice(1);
        for (int tick = 0; tick < 100; ++tick, duel.step()) stir(duel, dice);
        EXPECT_GT(stream.size(), 10000);
        EXPECT_TRUE(stream == streams.front());
    }
}

/// Counts the calls that come from a task.
struct StrictAllocator final : Allocator {
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        strays += std::this_thread::get_id() != caller ? 1 : 0;
        return allocatorOrHeap(nullptr).allocate(bytes, alignment);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        strays += std::this_thread::get_id() != caller ? 1 : 0;
        allocatorOrHeap(nullptr).deallocate(memory, bytes, alignment);
    }

    const std::thread::id caller = std::this_thread::get_id();
    std::atomic<int> strays = 0;
};

/// All that a server says to six clients with views of every kind, while its crowd, its owners and its
/// traffic keep changing.
Packet busyServersStream(const Runtime& runtime) {
    Session session({.link = kBadLink,
                     .rules = arenaRules(),
                     .server = {.lingerSeconds = 0.2F,
                                .poseBytesPerSecond = 150'000,
                                .introductionsPerStep = 90,
                                .viewRadius = 1500},
                     .runtime = runtime});
    session.def.runtime = {.executor = &serialExecutor()};
    Dice dice(2);
    for (int i = 0; i < 600; ++i) session.spawn(dice.between(-3000, 3000), dice.between(-3000, 3000));
    must(session.world.wander(session.characters));
    const std::vector<Character> heroes = {session.characters[0], session.characters[1]};
    for (const Character hero : heroes) session.join(hero);
    session.watch();
    std::vector<ActiveRegion> regions;
    for (const int count : {1, 3, 20}) {
        while (std::ssize(regions) < count) {
            const Vec3d at = {dice.between(-3000, 3000), dice.between(-3000, 3000), -100};
            regions.push_back(regions.size() % 2 == 0 ? ActiveRegion::sphere(at, 700)
                                                      : ActiveRegion::box(at, at + Vec3d{900, 900, 400}));
        }
        must(session.server.setView(session.join().connection, regions));
    }
    Packet stream;
    session.spy = [&](const Message& message) {
        if (!message.connection) return;
        appendValue(stream, message.connection.index);
        appendBytes(stream, message.bytes.data(), message.bytes.size());
    };
    for (int tick = 0; tick < 240; ++tick, session.step()) {
        stir(session, dice);
        const auto anyone = [&] { return session.characters[dice.below(600)]; };
        for (int burst = tick % 50 == 30 ? 300 : 2; burst > 0; --burst) {
            session.roster().apply(burst % 2 == 0 ? "cost" : "shield", dice.below(600));
            const Packet bytes(dice.below(burst % 20 == 0 ? kMaxCallBytes : 9));
            must(session.server.multicast(
                {1, anyone(), bytes, burst % 3 == 0 ? Delivery::Reliable : Delivery::Unreliable}));
        }
        must(session.server.replicate(
            std::vector{anyone()},
            {.updateRate = tick % 2 == 0 ? 60.0F : 7.0F, .relevance = static_cast<Relevance>(tick % 3)}));
        if (tick % 40 == 39)
            must(session.server.setOwner({heroes.data(), 1}, session.players[tick / 40 % 3].connection));
        if (tick == 150) {
            must(session.server.disconnect(session.players.back().connection));
            session.players.pop_back();
        }
        if (tick == 170) session.watch();
    }
    return stream;
}

TEST(Replication, TasksChangeNoByteAndNeverAllocate) {
    const Packet alone = busyServersStream({.executor = &serialExecutor()});
    EXPECT_GT(alone.size(), 1'000'000);
    BackwardExecutor three(3);
    StrictAllocator allocator;
    EXPECT_TRUE(busyServersStream({&three, &allocator}) == alone);
    EXPECT_EQ(allocator.strays, 0);
    EXPECT_GE(three.fullRuns(), 3 * 220);
}

TEST(Replication, MisuseIsRefused) {
    Session session;
    EXPECT_TRUE(isRefused(Client::create(session.world), "has a server or a client already"));
    for (int i = 0; i < 17; ++i) session.spawn();
    const Connection connection = must(session.server.connect());
    EXPECT_TRUE(isRefused(session.server.setOwner(session.characters, connection), "at most 16",
                          ErrorCode::LimitExceeded));
    EXPECT_FALSE(session.server.ownerOf(session.characters[0]));
    EXPECT_TRUE(isRefused(session.server.replicate(session.characters, {.updateRate = 0}), "updateRate"));
    EXPECT_TRUE(isRefused(session.server.setView(connection, std::vector{ActiveRegion::sphere({}, -1)}),
                          "region 0: radius"));
    EXPECT_TRUE(isRefused(session.server.call(connection, {}), "has not joined"));
    must(session.server.disconnect(connection));
    EXPECT_TRUE(isRefused(session.server.receive(connection, {}), "the connection", ErrorCode::StaleHandle));
}

TEST(Replication, RunningOutOfMemoryIsAnErrorAndLeaksNothing) {
    CountingAllocator allocator;
    int failures = 0;
    for (std::size_t spare = 0;; spare += 1 + spare / 16) {
        allocator.allowed = std::numeric_limits<std::size_t>::max();
        ASSERT_EQ(allocator.liveBytes, 0);
        Duel duel({.link = {1}, .rules = arenaRules(), .runtime = {.allocator = &allocator}});
        allocator.allowed = allocator.allocations + spare;
        try {
            duel.activate("guard");
            for (int i = 0; i < 8; ++i, duel.step()) duel.spawn();
            break;
        } catch (const std::runtime_error& error) {
            EXPECT_THAT(error.what(), ::testing::HasSubstr("memory"));
            ++failures;
        }
    }
    EXPECT_GT(failures, 20);
}

}  // namespace
}  // namespace throng::testing
