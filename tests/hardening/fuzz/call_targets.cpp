// The systems that work without a world, given any bits for their numbers.
#include <array>
#include <cmath>

#include "tests/hardening/fuzz/targets.hpp"
#include "tests/support/crowd.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/avoidance.hpp"
#include "throng/morton.hpp"
#include "throng/octree.hpp"

namespace throng::fuzz {
namespace {

using namespace testing;

const Runtime kSerial = {&serialExecutor()};

/// Takes as many as there are bytes for, up to `most`. Any bits must make a T.
template <class T>
std::vector<T> takeAll(std::string_view& input, std::size_t most = 64) {
    std::vector<T> values(std::min(input.size() / sizeof(T), most));
    input.remove_prefix(input.copy(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T)));
    return values;
}

template <class T>
T takeOne(std::string_view& input) {
    const std::vector<T> values = takeAll<T>(input, 1);
    return values.empty() ? T() : values.front();
}

auto seed(std::string bytes) {
    return [bytes = std::move(bytes)] { return std::vector{bytes}; };
}

bool bakeAndWalk(std::string_view input) {
    const std::vector<std::uint8_t> corners = takeAll<std::uint8_t>(input, 12);
    const std::vector<std::uint32_t> indices(corners.begin(), corners.end());
    const std::vector<Vec3d> vertices = takeAll<Vec3d>(input);
    const Result<Piece> piece = Piece::bake(TrianglesDef{vertices, indices});
    if (!piece) return false;
    Level level = must(Level::create(kSerial));
    std::vector<Vec3d> feet(4);
    if (!level.add(*piece) || !level.scatter({}, 1, feet)) return false;
    World world = must(World::create(std::move(level), {.runtime = kSerial}));
    std::vector<Character> characters(feet.size());
    if (!world.spawn({must(world.addType({})), feet}, characters)) return false;
    must(world.wander(characters));
    for (int tick = 0; tick < 4; ++tick) must(world.step(0.1F));
    return true;
}

bool buildAndQuery(std::string_view input) {
    struct Object {
        Vec3 position;
        Extent extent;
    };
    const auto cone = takeOne<Cone>(input);
    const auto ray = takeOne<Ray>(input);
    const auto box = takeOne<Bounds>(input);
    std::vector<Vec3> positions;
    std::vector<Extent> extents;
    for (const Object& object : takeAll<Object>(input)) {
        positions.push_back(object.position);
        extents.push_back(object.extent);
    }
    std::vector<std::uint64_t> codes(positions.size());
    if (const Result<MortonGrid> grid = MortonGrid::create({box, 21}, kSerial))
        std::ignore = grid->encode(positions, codes);
    Octree tree = must(Octree::create(kSerial));
    if (!tree.rebuild({.positions = positions, .extents = extents})) return false;
    HitLists hits;
    std::vector<RayHit> hit(1);
    std::array<std::uint32_t, 1> found = {};
    std::array<std::uint32_t, 3> ids = {};
    const bool answers[] = {tree.findInCones(std::vector{cone}, hits).ok(),
                            tree.findInSpheres(std::vector{Sphere{cone.apex, cone.range}}, hits).ok(),
                            tree.findInBoxes(std::vector{box}, hits).ok(),
                            tree.findPairs(cone.range, hits).ok(),
                            tree.findNearest(std::vector{ray.origin}, {3, ray.length}, {found, ids}).ok(),
                            tree.cast(std::vector{ray}, hit).ok()};
    return std::ranges::count(answers, false) == 0;
}

bool paint(std::string_view input) {
    const auto numbers = takeOne<std::array<float, 3>>(input);
    const auto view = takeOne<ViewSize>(input);
    const std::vector<MaskPoint> points = takeAll<MaskPoint>(input, 4);
    Mask mask = must(Mask::create({.runtime = kSerial, .width = 96, .height = 70}));
    const Brush brush = {.size = numbers[0], .strength = numbers[1], .spacing = numbers[2]};
    return points.size() >= 2 && mask.stamp(std::vector{Stamp{points[0], points[1], brush.strength}}) &&
           mask.stroke(std::vector{Stroke{brush, points}}, view);
}

bool steerAgents(std::string_view input) {
    const auto seconds = takeOne<float>(input);
    const std::vector<AvoidanceAgent> agents = takeAll<AvoidanceAgent>(input, 20);
    std::vector<Vec3> velocities(agents.size());
    if (!must(Avoidance::create(kSerial)).steer(agents, seconds, velocities)) return false;
    for (const Vec3 velocity : velocities) {
        if (!std::isfinite(velocity.x + velocity.y)) throw std::logic_error("a velocity is not finite");
    }
    return true;
}

}  // namespace

std::vector<Target> callTargets() {
    return {
        {"mesh", bakeAndWalk,
         seed(bytesOf<std::uint8_t>({0, 1, 2, 0, 2, 3, 0, 1, 4, 1, 2, 4}) +
              bytesOf<double>({0, 0, 0, 900, 0, 0, 900, 900, 0, 0, 900, 0, 900, 0, 300}))},
        {"octree", buildAndQuery,
         seed(bytesOf<float>({0, 0, 0, 1, 0, 0, 500, 45}) +
              bytesOf<float>({0, 0, 0, 1, 1, 0, 900, 0, 0, 5, 5}) +
              bytesOf<float>({-99, -99, -99, 99, 99, 99}) +
              bytesOf<float>({50, 50, 0, 0, 0, 40, 30, 90, 0, 0, 5, 5, 5, 0}))},
        {"mask", paint, seed(bytesOf<float>({20, 0.5F, 0.25F, 200, 100, 10, 10, 40, 30, 150, 80}))},
        {"avoidance", steerAgents,
         seed(bytesOf({0.02F}) + bytesOf<AvoidanceAgent>({{.wish = {100, 0, 0}}, {.feet = {150, 0, 0}}}))}};
}

}  // namespace throng::fuzz
