// The manual's C++ examples, each given the names that it takes for granted.
#include <gmock/gmock.h>

#include "tests/support/camera.hpp"
#include "tests/support/crowd.hpp"
#include "throng/ability_system.hpp"
#include "throng/device_coverage.hpp"
#include "throng/notes.hpp"
#include "throng/octree.hpp"
#include "throng/server.hpp"
#include "throng/snapshot.hpp"

// At global scope, where THRONG_FIELDS belongs.
#include "snapshots_1.inc"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;

class Manual : public ::testing::Test {
protected:
    Manual() { crowd.spawn({kOnFloor, {6000, 0, kFloorGap}}); }

    Crowd crowd{makeFloor(8000)};
    World& world = crowd.world;
};

/// Only compiled, since the caller supplies the reaction.
[[maybe_unused]] void staggerThoseHitHard(World& world, void (*stagger)(Character)) {
#include "contacts_1.inc"
}

TEST_F(Manual, ScattersOverAPlanet) {
    must(world.level().add(must(Piece::bake(makePlanet(1000).triangles()))));
#include "gravity_1.inc"
    EXPECT_TRUE(status);
}

TEST_F(Manual, BlocksAPlayerByTheCrowd) {
    must(world.setSolid(crowd.characters, true));
    crowd.step();
    const Character player = crowd.characters[0];
    const Vec3 wantedMove = {7000, 0, 0};
#include "contacts_2.inc"
    EXPECT_TRUE(status);
    EXPECT_NEAR(slid.move.x, 6000 - 68, 0.01);
}

TEST_F(Manual, LetsOthersThroughACorpse) {
#include "contacts_3.inc"
    must(world.abilities().define(rules));
    must(world.setSolid(crowd.characters, true));
    must(world.abilities().addTag(crowd.only(0), must(world.abilities().findTag("State.Dead"))));
    crowd.step();
    CharacterTraits traits;
    must(world.readTraits(crowd.only(0), {&traits, 1}));
    EXPECT_FALSE(traits.solid);
}

/// Only compiled, since the caller supplies the pathfinding.
[[maybe_unused]] void sendGuardsToTheirPosts(World& world, std::span<const Character> guards,
                                             std::span<const Vec3d> posts, void (*findPath)(Character)) {
#include "crowds_1.inc"
}

TEST_F(Manual, Navigates) {
    const std::span horde = crowd.only(0), hounds = crowd.only(1);
    const Character player = crowd.characters[0];
    const Vec3d gate = {0, 9e4, 0};
    int battering = 0;
    const auto batterTheGate = [&](Character /*character*/) { ++battering; };
    for (int tick = 0; tick < 2; ++tick) {
#include "navigation_1.inc"
        must(status);
        crowd.step();
    }
    EXPECT_EQ(battering, 1);
}

TEST_F(Manual, MeasuresWays) {
    const Level& level = world.level();
    const std::vector<Vec3d> starts = {{100, 100, 0}}, goals = {{400, 500, 0}};
#include "navigation_2.inc"
    must(status);
    EXPECT_NEAR(lengths[0], 500, 0.5);
}

TEST_F(Manual, CullsToBands) {
    const std::array<float, 16> viewProjection =
        Camera{{-500, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}.viewProjection();
    const Vec3 eye = {-500, 0, 0};
    const float rewind = 0;
    std::vector<Instance> buffer(2);
    std::vector<std::uint32_t> drawn;
    const auto drawInstances = [&](int /*mesh*/, std::uint32_t /*first*/, std::uint32_t count) {
        drawn.push_back(count);
    };
#include "drawing_1.inc"
    must(status);
    EXPECT_THAT(drawn, ElementsAre(1, 1, 0));
}

TEST_F(Manual, AppliesAnEffect) {
    const std::span victims(crowd.characters);
    const float seconds = 1.5F;
    std::vector<float> healths(2);
#include "effects_1.inc"
    EXPECT_THAT(healths, ElementsAre(80, 80));  // on application, and a second later
}

TEST_F(Manual, SavesAMatchInTheNotes) {
    throng::Snapshot snapshot = must(throng::Snapshot::create());
    must(saveMatch({3, crowd.characters}, world, snapshot));
    const Match match = must(decodeNotes<Match>(snapshot.notes()));
    EXPECT_EQ(std::pair(match.round, match.captains), std::pair(3, crowd.characters));
}

TEST_F(Manual, ScratchesACard) {
    const std::vector<std::uint8_t> white(4, 255);
    const ImageView cardImage = {white, 2, 2, PixelFormat::R8};
    const std::vector<MaskPoint> pointerPositions = {{100, 100}, {900, 500}};
    int uploads = 0;
    const auto log = [](const Status& fault) { ADD_FAILURE() << fault.message(); };
    const auto upload = [&](const Mask& /*mask*/, const PixelRect& /*rect*/) { ++uploads; };
    const auto givePrize = [] { ADD_FAILURE() << "one stroke completed it"; };
#include "masks_1.inc"
    EXPECT_GT(uploads, 0);
    EXPECT_GT(mask->coverage().progress, 0);
}

TEST_F(Manual, PaintsTrails) {
    constexpr std::uint32_t kPlayers = 1;
#include "masks_2.inc"
    must(status);
    crowd.hold(kForward);
    crowd.step(30);
    EXPECT_GT(world.mask()->coverage().progress, explored);
}

/// It needs an engine's texture and a device, so it is only compiled.
[[maybe_unused]] void scanARenderTarget(DeviceScanner& scanner, decltype(DeviceImage::texture) texture) {
    const int fence = 0, drawn = 0, scanned = 0;
    const auto stream = nullptr;
    const auto cudaWaitExternalSemaphoresAsync = [](auto... /*arguments*/) {};
    const auto cudaSignalExternalSemaphoresAsync = cudaWaitExternalSemaphoresAsync;
#include "masks_3.inc"
}

TEST_F(Manual, HandsZonesToAProfiler) {
    static std::vector<std::string> open, closed;
    static const auto nvtxRangePushA = [](const char* name) { open.emplace_back(name); };
    static const auto nvtxRangePop = [] { closed.push_back(open.back()), open.pop_back(); };
#include "measuring_1.inc"
    NvtxZones zones;
    Crowd profiled(makeFloor(), {.runtime = {.executor = &serialExecutor(), .profiler = &zones}});
    profiled.spawn({kOnFloor});
    profiled.step();
    EXPECT_THAT(open, ::testing::IsEmpty());
    EXPECT_THAT(closed, ::testing::Contains("move"));
}

TEST_F(Manual, LowersTheDetailFarFromACamera) {
    const Vec3d camera = {0, 0, 9000};
#include "lod_1.inc"
    must(status);
    crowd.step(2);  // in the first, the floor is new
    CharacterLod lod;
    must(world.readLods(crowd.only(0), {&lod, 1}));
    EXPECT_EQ(lod.level, Lod::Far);
}

TEST_F(Manual, ClimbsInACustomMode) {
    const std::span climbers(crowd.characters);
#include "modes_1.inc"
    must(status);
    crowd.hold(kForward);
    crowd.step(60);
    EXPECT_NEAR(crowd[0].feet.z, kFloorGap + CharacterDef().maxCustomSpeed, 0.1);
}

/// Only compiled, since the caller supplies the transport and the game.
[[maybe_unused]] void runAServersFrame(Server& server, float seconds, std::span<const Message> packets,
                                       void (*handle)(const NetEvent&), void (*log)(const Status&),
                                       void (*send)(Connection, Delivery, std::span<const std::byte>)) {
#include "networking_1.inc"
}

TEST_F(Manual, WarpsALunge) {
    const std::span fighters = crowd.only(0), foes = crowd.only(1);
    const std::vector<float> times = {0, 0.8F, 1};
    const std::vector<Vec3> positions = {{}, {5000, 0, 0}, {5000, 0, 0}};
#include "root-motion_1.inc"
    crowd.step(60);
    EXPECT_NEAR(crowd[0].feet.x, 6000 - 80, 1);
}

TEST_F(Manual, FindsThoseInABlast) {
    const std::vector<Vec3> positions = {{0, 0, 0}, {500, 0, 0}, {90, 0, 0}};
    const std::vector<std::uint32_t> teams = {1, 1, 2};
    const std::vector<Sphere> blasts = {{{}, 100}};
    std::vector<std::uint32_t> damaged;
    const auto damage = [&](std::uint32_t id) { damaged.push_back(id); };
#include "spatial_1.inc"
    EXPECT_THAT(damaged, ElementsAre(0, 2));
}

TEST_F(Manual, PutsTheDistantToSleep) {
    const Character player = crowd.characters[0];
#include "spatial_2.inc"
    must(status);
    crowd.step(2);
    EXPECT_EQ(world.stats().asleep, 1);
}

}  // namespace
}  // namespace throng::testing
