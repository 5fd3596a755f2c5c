// What a host's callbacks and other threads can do to a world that is stepping.
#include <gmock/gmock.h>

#include <atomic>
#include <functional>
#include <map>
#include <thread>

#include "core/schema/calls.hpp"
#include "tests/snapshot/all_systems.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/recording.hpp"

namespace throng::testing {
namespace {

using Intrusion = std::function<void()>;

template <class Batch>
void intrude(void* context, const Batch& /*batch*/) {
    (*static_cast<Intrusion*>(context))();
}

struct IntrudingProfiler final : Profiler {
    void begin(const Zone& zone) override {
        if (intrusion && !zone.isTask) intrusion();
    }
    void end(const Zone& /*zone*/) override {}

    Intrusion intrusion;
};

struct IntrudingAllocator final : Allocator {
    explicit IntrudingAllocator(Intrusion& given) : intrusion(given) {}
    void* allocate(std::size_t bytes, std::size_t alignment) override {
        if (intrusion) intrusion();
        return heap.allocate(bytes, alignment);
    }
    void deallocate(void* memory, std::size_t bytes, std::size_t alignment) override {
        heap.deallocate(memory, bytes, alignment);
    }

    Intrusion& intrusion;
    CountingAllocator heap;
};

struct IntrudingSink final : ByteSink {
    Status write(std::span<const std::uint8_t> /*bytes*/) override {
        meanwhile();
        return {};
    }

    Intrusion meanwhile;
};

/// A world that calls each kind of function of the host's in every step.
struct Haunted {
    Haunted() : crowd(makeFloor(), {.runtime = {&serialExecutor(), nullptr, Isa::Auto, &profiler}}) {
        const Calculation calculation = {{"target.Power"},
                                         [](void* context, const CalculationBatch& batch) {
                                             std::ranges::fill(batch.results, -1.0F);
                                             intrude(context, batch);
                                         },
                                         &inCalculation};
        must(world.abilities().define(
            rulesWith({periodic("drain", Calculated{calculation}, kForever, kTick)}, {{.name = "wave"}})));
        must(world.setMask(must(Mask::create({.width = 64, .height = 64}))));
        crowd.spawnWanderers(8, {});
        must(world.setMode(crowd.only(0), must(world.addMode({intrude<CustomBatch>, &inMode}))));
        const WarpDef window = {
            .end = 10,
            .kind = WarpKind::Custom,
            .modifier = must(world.animator().addModifier({intrude<ModifierBatch>, &inModifier}))};
        const std::vector<float> times = {0, 10};
        const std::vector<Vec3> positions = {{}, {1000, 0, 0}};
        clip = must(world.animator().addClip({times, positions, {}, {&window, 1}}));
        must(world.animator().play(std::span(crowd.characters).subspan(1, 4), {.clip = clip}));
        must(world.abilities().apply(crowd.characters, {must(world.abilities().findEffect("drain"))}));
    }

    IntrudingProfiler profiler;
    Intrusion inMode = [] {}, inModifier = [] {}, inCalculation = [] {};
    Crowd crowd;
    World& world = crowd.world;
    Clip clip;
};

/// The status of each call, by its name.
class Tries {
public:
    void add(const std::string& call, const Status& status) { statuses_.emplace(call, status); }
    template <class T>
    void add(const std::string& call, const Result<T>& result) {
        add(call, result.status());
    }

    void expectBusy() const {
        EXPECT_FALSE(statuses_.empty());
        for (const auto& [call, status] : statuses_)
            EXPECT_TRUE(isRefused(status, "() has not returned", ErrorCode::Busy)) << call;
    }

private:
    std::multimap<std::string, Status> statuses_;
};

/// An argument for a call that is to be refused before it looks at any.
template <class T>
T anyArgument() {
    if constexpr (std::is_same_v<T, Piece>) {
        return must(Piece::bake(BoxDef{{}, {1, 1, 1}}));
    } else if constexpr (std::is_same_v<T, Mask> || std::is_same_v<T, Octree>) {
        return must(T::create());
    } else {
        return T();
    }
}

template <class Object, class Owner, class Outcome, class... Parameters>
void tryCall(Tries& tries, Object& object, std::string_view name, Outcome (Owner::*method)(Parameters...)) {
    if constexpr (std::is_same_v<Object, Owner> && requires(Outcome outcome) { outcome.ok(); })
        tries.add(std::string(name), (object.*method)(anyArgument<std::remove_cvref_t<Parameters>>()...));
}

/// Makes each call in core/schema/calls that changes one of these and has a status.
template <class... Objects>
void tryEveryCall(Tries& tries, Objects&... objects) {
    detail::forEachChangingCall([&]<auto kMethod, auto kReplay>(detail::ChangingCall<kMethod, kReplay> call) {
        (tryCall(tries, objects, call.name, kMethod), ...);
    });
}

void expectEveryChangeRefused(const std::function<Intrusion&(Haunted&)>& placeIn, bool isOnAnotherThread) {
    Haunted haunted;
    Haunted quiet;
    World& world = haunted.world;
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(snapshot.save(world));
    ByteKeeper sink;
    must(encodeSnapshot(world, sink));

    Tries tries;
    const auto tryAll = [&] {
        tryEveryCall(tries, world, world.level(), world.animator(), world.abilities(), *world.mask());
        tries.add("Snapshot::save", snapshot.save(world));
        tries.add("Snapshot::restore", snapshot.restore(world));
        tries.add("encodeSnapshot", encodeSnapshot(world, sink));
        tries.add("decodeSnapshot", decodeSnapshot(world, sink.bytes));
        tries.add("startRecording", startRecording(world));
        tries.add("flushRecording", flushRecording(world, sink));
        tries.add("Server::create", Server::create(world));
        tries.add("Client::create", Client::create(world));
    };
    placeIn(haunted) = [&] { isOnAnotherThread ? std::thread(tryAll).join() : tryAll(); };
    haunted.crowd.step(2);
    quiet.crowd.step(2);

    tries.expectBusy();
    EXPECT_EQ(world.stateHash(), quiet.world.stateHash());
    EXPECT_TRUE(world.remove(haunted.crowd.characters).ok());
}

TEST(DuringAStep, NoCallbackCanChangeTheWorld) {
    for (const auto place : {&Haunted::inMode, &Haunted::inModifier, &Haunted::inCalculation})
        expectEveryChangeRefused(std::mem_fn(place), false);
    expectEveryChangeRefused([](Haunted& haunted) -> Intrusion& { return haunted.profiler.intrusion; },
                             false);
}

TEST(DuringAStep, NoOtherThreadCanChangeTheWorld) {
    expectEveryChangeRefused(std::mem_fn(&Haunted::inMode), true);
}

TEST(DuringAStep, ACallWithoutAStatusDoesNothingAndTheStepNamesIt) {
    Haunted haunted;
    World& world = haunted.world;
    const std::pair<std::string, Intrusion> calls[] = {{"clearActivation", [&] { world.clearActivation(); }},
                                                       {"takeMask", [&] { EXPECT_FALSE(world.takeMask()); }},
                                                       {"stopRecording", [&] { stopRecording(world); }}};
    for (const auto& [call, intrusion] : calls) {
        haunted.inMode = intrusion;
        EXPECT_TRUE(isRefused(world.step(kTick), call + "() did nothing"));
    }
    must(world.mask()->reset());
    haunted.inMode = [&] { EXPECT_THAT(world.mask()->takeDirtyRects(), ::testing::IsEmpty()); };
    haunted.crowd.step();
    EXPECT_FALSE(world.mask()->takeDirtyRects().empty());
}

TEST(DuringAStep, AModifierMayAskQuestionsAndChangeAnotherWorld) {
    Haunted haunted;
    Haunted other;
    std::vector<Refusal> answers;
    const auto ask = [&] {
        Attempt attempt;
        const Status status =
            haunted.world.abilities().canActivate(haunted.crowd.only(1), {0, 1}, {&attempt, 1});
        if (status) answers.push_back(attempt.refusal);
        return status.code();
    };
    haunted.inModifier = [&] {
        EXPECT_EQ(haunted.crowd.read().size(), 8U);
        const Cast down = {{0, 0, 500}, {0, 0, -1}, 1000};
        CastHit hit;
        must(haunted.world.level().cast({&down, 1}, {&hit, 1}));
        EXPECT_NEAR(hit.distance, 500, 0.01);
        other.crowd.step();
        ask();
    };
    haunted.inCalculation = [&] { EXPECT_EQ(ask(), ErrorCode::Busy); };
    haunted.crowd.step(2);
    EXPECT_THAT(answers, ::testing::ElementsAre(Refusal::NotGranted, Refusal::NotGranted));
    EXPECT_EQ(other.world.stateHash(), haunted.world.stateHash());
}

TEST(DuringAStep, AServerAndAClientRefuseEveryCall) {
    Haunted serving;
    Haunted joining;
    Server server = must(Server::create(serving.world));
    Client client = must(Client::create(joining.world));
    must(server.connect());
    Tries tries;
    serving.inMode = [&] {
        tryEveryCall(tries, server);
        EXPECT_THAT(server.takeMessages(), ::testing::IsEmpty());
    };
    joining.inMode = [&] {
        tryEveryCall(tries, client);
        EXPECT_THAT(client.takeMessages(), ::testing::IsEmpty());
    };
    must(server.step(kTick));
    must(client.step(kTick));
    tries.expectBusy();
    EXPECT_EQ(server.takeMessages().size(), 1U);
    EXPECT_EQ(client.takeMessages().size(), 1U);
}

TEST(DuringAStep, SystemsThatAreUsedAloneRefuseChangesToo) {
    IntrudingProfiler profiler;
    const Runtime runtime = {.profiler = &profiler};
    const auto expectRefusals = [&](auto& system, const Intrusion& work) {
        Tries tries;
        profiler.intrusion = [&] { tryEveryCall(tries, system); };
        work();
        profiler.intrusion = {};
        tries.expectBusy();
    };

    Party party(rulesWith({periodic("drain", -1.0F, kForever, 1)}), 3, runtime);
    party.apply("drain");
    expectRefusals(party.system, [&] { party.step(2); });
    EXPECT_EQ(party.current(), 98);

    Animator animator = must(Animator::create(runtime));
    const std::vector<float> times = {0, 1};
    const std::vector<Vec3> points = {{}, {100, 0, 0}};
    const std::vector<Vec3d> feet(1);
    const std::vector<float> yaws(1);
    must(animator.play(party.only(0), {must(animator.addClip({times, points}))}));
    expectRefusals(animator, [&] { must(animator.step(0.5F, {feet, yaws})); });
    EXPECT_FLOAT_EQ(animator.motions()[0].translation.x, 50);

    Mask mask = must(Mask::create({.runtime = runtime}));
    const Stamp stamp = {{5, 5}, {4, 4}};
    expectRefusals(mask, [&] { must(mask.stamp({&stamp, 1})); });

    Octree tree = must(Octree::create(runtime));
    expectRefusals(tree, [&] { must(tree.rebuild({.positions = Strided<const Vec3>(points)})); });

    IntrudingAllocator allocator(profiler.intrusion);
    Activation activation = must(Activation::create(&allocator));
    const Sphere sphere = {{}, 10};
    expectRefusals(activation, [&] { must(activation.update(tree, {.spheres = {&sphere, 1}})); });

    Avoidance avoidance = must(Avoidance::create(runtime));
    const AvoidanceAgent agent;
    Vec3 velocity;
    expectRefusals(avoidance, [&] { must(avoidance.steer({&agent, 1}, kTick, {&velocity, 1})); });
}

TEST(DuringAStep, AThreadThatKeepsSpawningLosesNobody) {
    Crowd crowd(makeFloor());
    crowd.spawnWanderers(100, {});
    std::atomic<int> spawned = 0;
    std::thread spawner([&] {
        while (spawned < 300) {
            Character made;
            const Status status = crowd.world.spawn({.type = {0, 1}, .feet = {&kOnFloor, 1}}, {&made, 1});
            EXPECT_THAT(status.code(), ::testing::AnyOf(ErrorCode::None, ErrorCode::Busy));
            spawned += status ? 1 : 0;
            std::this_thread::yield();
        }
    });
    for (int tick = 0; tick < 300; ++tick)
        EXPECT_THAT(crowd.world.step(kTick).code(), ::testing::AnyOf(ErrorCode::None, ErrorCode::Busy));
    spawner.join();
    crowd.step();
    EXPECT_EQ(crowd.world.stats().grounded, 400U);
}

TEST(DuringAStep, AReplayKeepsItsPlace) {
    Crowd crowd(makeFloor());
    crowd.spawnWanderers(3, {});
    must(startRecording(crowd.world));
    crowd.step(2);
    ByteKeeper sink;
    must(flushRecording(crowd.world, sink));

    IntrudingProfiler profiler;
    Replayer replayer = must(Replayer::open(sink.bytes, {.profiler = &profiler}));
    World world = must(replayer.start());
    profiler.intrusion = [&] { EXPECT_EQ(replayer.tick(world).code(), ErrorCode::Busy); };
    for (int tick = 0; tick < 2; ++tick) must(replayer.tick(world));
    EXPECT_EQ(world.stateHash(), crowd.world.stateHash());
}

TEST(ASink, MayStepTheWorldOfASnapshotButNotOfARecording) {
    Crowd crowd(makeFloor());
    must(startRecording(crowd.world));
    IntrudingSink sink;
    ErrorCode code = ErrorCode::Unsupported;
    sink.meanwhile = [&] { code = crowd.world.step(kTick).code(); };
    must(encodeSnapshot(crowd.world, sink));
    EXPECT_EQ(code, ErrorCode::None);
    must(flushRecording(crowd.world, sink));
    EXPECT_EQ(code, ErrorCode::Busy);
}

}  // namespace
}  // namespace throng::testing
