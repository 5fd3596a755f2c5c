// The cull, against a camera's geometry in doubles and what read() gives.
#include <gmock/gmock.h>

#include <cstring>
#include <map>

#include "tests/support/backward_executor.hpp"
#include "tests/support/camera.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/runtimes.hpp"
#include "throng/memory.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;

constexpr Vec3d kFarOff = {1.5e6, -9e5, 300};
const CharacterDef kFigures[] = {
    {.orientToMovement = true, .groups = 1, .tracksGait = true},
    {.radius = 90, .halfHeight = 200, .groups = 2, .copyControlPitch = true, .copyControlRoll = true}};

Mesh farFloor() {
    Mesh mesh = makeFloor();
    translate(mesh, kFarOff);
    return mesh;
}

/// Walkers, some of whom play a clip, and tilted giants. Some sleep, and some have gone.
struct Scene {
    explicit Scene(const Runtime& runtime = {}) : crowd(farFloor(), {.runtime = runtime}) {
        crowd.spawnWanderers(400, kFigures[0]);
        const std::span<const Character> giants = crowd.spawnWanderers(90, kFigures[1], 2);
        must(world.setControlRotation(giants, std::vector(90, Rotator{20, 70, -35})));
        const Clip clip = must(world.animator().addClip({std::vector{0.0F, 2.0F}, std::vector<Vec3>(2)}));
        must(world.animator().play(std::span(crowd.characters).subspan(100, 50), {clip}));
        must(world.setSolid(std::span(crowd.characters).subspan(380, 40), true));
        must(world.remove(std::span(crowd.characters).first(7)));
        crowd.characters.erase(crowd.characters.begin(), crowd.characters.begin() + 7);
        const ActiveRegion region = ActiveRegion::sphere(kFarOff, 2800);
        must(world.setActivation({.regions = {&region, 1}}));
        crowd.step(20);
        must(world.addLook(std::span(crowd.characters).last(90), std::vector(90, Rotator{4, 9, 6})));
        crowd.step();
    }

    std::vector<Instance> cull(const CullDef& def, std::size_t room = 500) {
        std::vector<Instance> instances(room);
        bands.resize(std::max<std::size_t>(def.bandEnds.size(), 1));
        must(world.cull(def, instances, bands));
        instances.resize(bands.back().first + bands.back().count);
        return instances;
    }

    Crowd crowd;
    World& world = crowd.world;
    std::vector<DrawBand> bands;
};

bool haveSameBits(std::span<const Instance> a, std::span<const Instance> b) {
    return std::ranges::equal(std::as_bytes(a), std::as_bytes(b));
}

Vec3d inSpace(const HostSpace& space, Vec3d own) {
    Vec3d host;
    int k = 0;
    for (const Axis axis : {space.forward, space.right, space.up}) {
        const int number = static_cast<int>(axis);
        host[std::abs(number) - 1] = own[k++] * (number < 0 ? -1 : 1);
    }
    return host;
}

/// Its forward, right and up.
std::array<Vec3d, 3> axesOf(Rotator rotation) {
    const double pitch = radians(rotation.pitch), yaw = radians(rotation.yaw), roll = radians(rotation.roll);
    const Vec3d ahead = {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), std::sin(pitch)};
    const Vec3d level = {-std::sin(yaw), std::cos(yaw), 0}, up = cross(ahead, level);
    return {ahead, level * std::cos(roll) - up * std::sin(roll),
            up * std::cos(roll) + level * std::sin(roll)};
}

Vec3d turnedBy(const float (&quaternion)[4], Vec3d vector) {
    const Vec3d axis = {quaternion[0], quaternion[1], quaternion[2]};
    return vector + cross(axis, cross(axis, vector) + vector * quaternion[3]) * 2;
}

void expectToShow(const Scene& scene, std::size_t i, const CullDef& def, const Instance& instance) {
    const std::array<Vec3d, 3> axes = axesOf(scene.crowd.get(&ReadBuffers::rotations, i, 1 - def.rewind));
    for (int k = 0; k < 3; ++k) {
        Vec3d unit;
        unit[k] = 1;
        EXPECT_TRUE(isNear(turnedBy(instance.orientation, inSpace(def.space, unit)),
                           inSpace(def.space, axes[k]), 1e-5));
    }
    Gait gait;
    must(scene.world.readGaits(scene.crowd.only(i), def.rewind, {&gait, 1}));
    EXPECT_NEAR(instance.speed * def.space.centimetres, gait.speed, 1e-3);
    EXPECT_EQ(
        std::tuple(instance.phase, instance.forward, instance.right, instance.clip, instance.clipTime,
                   instance.clipWeight),
        std::tuple(gait.phase, gait.forward, gait.right, gait.clip.index, gait.clipTime, gait.clipWeight));
}

TEST(Cull, WritesWhatACameraSeesInAnySpace) {
    using enum Axis;
    const HostSpace spaces[] = {
        {}, {100, Z, X, Y}, {100, MinusZ, X, Y}, {2.54, Y, X, Z}, {1, MinusY, MinusZ, X}};
    Scene scene;
    ASSERT_GT(scene.world.stats().asleep, 20);
    Dice dice(1);
    std::size_t shown = 0, hidden = 0;
    for (int round = 0; round < 20 && !HasFailure(); ++round) {
        const HostSpace& space = spaces[round % 5];
        const auto units = [&](double centimetres) {
            return static_cast<float>(centimetres / space.centimetres);
        };
        const auto any = [&](double limit) { return static_cast<float>(dice.between(-limit, limit)); };
        const auto [ahead, right, up] = axesOf({any(15) - 15, any(180), any(30)});
        const Vec3 eye = {units(any(900)), units(any(900)), units(any(900))};
        const Camera camera = {
            {eye.x, eye.y, eye.z}, inSpace(space, ahead), inSpace(space, right), inSpace(space, up)};
        const std::array<float, 16> matrix = camera.viewProjection();
        const float ends[] = {units(1000), units(1800), units(3000)};
        const CullDef def = {.viewProjection = matrix,
                             .eye = eye,
                             .bandEnds = ends,
                             .rewind = any(0.5) + 0.5F,
                             .margin = units(dice.below(2) * 80),
                             .groups = static_cast<std::uint32_t>(dice.below(3)),
                             .skipsSleepers = dice.below(2) == 0,
                             .origin = inSpace(space, kFarOff) * (1 / space.centimetres),
                             .space = space};
        const std::vector<Instance> instances = scene.cull(def);

        std::map<std::pair<std::ptrdiff_t, std::uint32_t>, std::pair<std::size_t, Vec3d>> expected;
        for (std::size_t i = 0; i < scene.crowd.characters.size(); ++i) {
            const std::uint32_t id = scene.crowd.characters[i].index;
            const CharacterDef& figure = kFigures[id / 400];
            const Vec3d feet =
                inSpace(space, scene.crowd.get(&ReadBuffers::feet, i, 1 - def.rewind) - kFarOff) *
                (1 / space.centimetres);
            const double distance = std::sqrt(dot(feet - camera.eye, feet - camera.eye));
            const auto band = std::ranges::count_if(ends, [&](float end) { return distance > end; });
            if (band < 3 &&
                camera.depthInside(feet) >= -units(2 * figure.halfHeight + figure.radius) - def.margin &&
                (def.groups == 0 || def.groups == figure.groups) &&
                !(def.skipsSleepers && scene.crowd.get(&ReadBuffers::asleep, i)))
                expected[{band, id}] = {i, feet};
        }
        ASSERT_EQ(instances.size(), expected.size());
        std::uint32_t place = 0;
        for (const auto& [key, seen] : expected) {
            EXPECT_LT(place - scene.bands[key.first].first, scene.bands[key.first].count);
            const Instance& instance = instances[place++];
            ASSERT_EQ(std::pair(instance.character, instance.type), std::pair(key.second, key.second / 400));
            EXPECT_TRUE(isNear(instance.position, seen.second, units(0.01)));
            expectToShow(scene, seen.first, def, instance);
        }
        shown += instances.size();
        hidden += scene.crowd.characters.size() - instances.size();
    }
    EXPECT_GT(std::min(shown, hidden), 500);
}

TEST(Cull, TakesPlanesOfAnyLength) {
    Crowd crowd(makeFloor());
    // The default capsule reaches 210 from its feet.
    crowd.spawn({{-111, 0, 0}, {-109, 0, 0}, {709, 0, 0}, {711, 0, 0}});
    const CullPlane slab[] = {{{4, 0, 0}, -400}, {{-0.5F, 0, 0}, 250}};
    Instance instances[4];
    DrawBand band;
    must(crowd.world.cull({.planes = slab}, instances, {&band, 1}));
    EXPECT_EQ(band, (DrawBand{0, 2, 0}));
    EXPECT_EQ(std::pair(instances[0].character, instances[1].character), std::pair(1U, 2U));
}

TEST(Cull, DropsTheFarthestBandsFromABufferThatIsTooSmall) {
    Scene scene;
    const float ends[] = {1000, 2000, 9000};
    const CullDef def = {.bandEnds = ends, .origin = kFarOff};
    std::vector<Instance> all = scene.cull(def);
    ASSERT_EQ(all.size(), scene.world.size());
    const std::uint32_t near = scene.bands[0].count, middle = scene.bands[1].count,
                        far = scene.bands[2].count;

    // Its elements are apart and unaligned, with the host's own bytes between them and after the last.
    constexpr std::size_t kStride = sizeof(Instance) + 3;
    std::vector<char> bytes(all.size() * kStride, 'x'), expected = bytes;
    for (std::size_t i = 0; i < near + 5; ++i) std::memcpy(&expected[i * kStride], &all[i], sizeof(Instance));
    must(scene.world.cull(def, {reinterpret_cast<Instance*>(bytes.data()), near + 5, kStride}, scene.bands));
    EXPECT_TRUE(bytes == expected);
    EXPECT_THAT(scene.bands,
                ElementsAre(DrawBand{0, near, 0}, DrawBand{near, 5, middle - 5}, DrawBand{near + 5, 0, far}));
    scene.cull(def, 0);
    EXPECT_THAT(scene.bands, ElementsAre(DrawBand{0, 0, near}, DrawBand{0, 0, middle}, DrawBand{0, 0, far}));
}

TEST(Cull, HasTheSameBitsEverywhereAndAllocatesOnlyAtFirst) {
    const std::array<float, 16> matrix =
        Camera{{-900, 0, 300}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}.viewProjection();
    const float ends[] = {1500, 4000};
    const CullDef def = {.viewProjection = matrix, .bandEnds = ends, .rewind = 0.4F, .origin = kFarOff};
    BackwardExecutor threads(3);
    Scene first({.executor = &threads, .isa = Isa::Scalar});
    const std::vector<Instance> expected = first.cull(def);
    for (const Isa isa : supportedIsas()) {
        CountingAllocator allocator;
        Scene scene({.executor = &serialExecutor(), .allocator = &allocator, .isa = isa});
        allocator.allowed = allocator.allocations;
        DrawBand bands[2];
        EXPECT_TRUE(isRefused(scene.world.cull(def, {}, bands), "memory", ErrorCode::OutOfMemory));
        allocator.allowed += 10;
        scene.cull(def, 0);
        allocator.allowed = allocator.allocations;
        EXPECT_TRUE(haveSameBits(scene.cull(def), expected)) << name(isa);
        // A buffer that starts a cache line is written in another way.
        Array<Instance> aligned(expected.size() - 1, allocatorOrHeap(nullptr));
        must(scene.world.cull(def, aligned, bands));
        EXPECT_TRUE(haveSameBits(aligned, std::span(expected).first(aligned.size()))) << name(isa);
    }

    const auto cullOften = [&](const CullDef& own) {
        std::vector<Instance> instances(500);
        std::vector<DrawBand> bands(own.bandEnds.size());
        for (int i = 0; i < 200; ++i) must(first.world.cull(own, instances, bands));
        instances.resize(expected.size());
        return instances;
    };
    const std::jthread shadows(cullOften, CullDef{.bandEnds = ends, .origin = kFarOff});
    EXPECT_TRUE(haveSameBits(cullOften(def), expected));
}

TEST(Cull, NamesWhatItRefuses) {
    Crowd crowd(makeFloor());
    DrawBand band = {1, 2, 3};
    const auto refuses = [&](const CullDef& def, std::string_view words) {
        EXPECT_TRUE(isRefused(crowd.world.cull(def, {}, {&band, 1}), words));
    };
    const float nan = std::nanf("");
    refuses({.viewProjection = std::vector(12, 1.0F)}, "has 12 numbers; it needs 16");
    refuses({.viewProjection = std::vector(16, 0.0F)}, "bounds no frustum");
    refuses({.viewProjection = std::vector(16, nan)}, "is not finite");
    refuses({.planes = std::vector{CullPlane{{1, 0, 0}, nan}}}, "plane 0 has");
    refuses({.planes = std::vector(13, CullPlane{{1, 0, 0}})}, "planes is 13");
    refuses({.eye = {0, nan, 0}}, "the eye");
    refuses({.bandEnds = std::vector{5.0F, 5.0F}}, "band 1 ends at 5");
    refuses({.bandEnds = std::vector(9, 1.0F)}, "bands is 9");
    refuses({.bandEnds = std::vector{5.0F, 6.0F}}, "room for 1 bands; it needs 2");
    refuses({.rewind = -1}, "rewind");
    refuses({.margin = nan}, "the margin");
    refuses({.origin = {1e30, 0, 0}}, "the origin");
    refuses({.space = {0}}, "centimetres");
    refuses({.space = {1, Axis::X, Axis::MinusX}}, "axes");
    EXPECT_EQ(band, (DrawBand{1, 2, 3}));
    must(crowd.world.cull({}, {}, {&band, 1}));
    EXPECT_EQ(band, DrawBand());
}

}  // namespace
}  // namespace throng::testing
