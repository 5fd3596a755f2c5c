#include "tests/support/pedestrians.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/dice.hpp"
#include "tests/support/watch.hpp"

namespace throng::testing {
namespace {

constexpr double kLongestWait = 1000;

void addWall(Mesh& mesh, double fromX, double fromY, double toX, double toY) {
    addBlock(mesh, {fromX, fromY, 0}, {toX, toY, 300});
}

/// Fills rows across Y, from `corner` toward -X.
std::vector<Vec3d> standInRows(int count, int abreast, Vec3d corner, double spacing, Dice& dice) {
    std::vector<Vec3d> feet;
    for (int i = 0; i < count; ++i) {
        const int row = i / abreast;
        feet.push_back(onFloor(corner.x - row * spacing + dice.between(-8, 8),
                               corner.y + i % abreast * spacing + dice.between(-8, 8)));
    }
    return feet;
}

/// Steps until `count` characters pass the test, and returns how long that took.
template <class Test>
double timeUntil(Crowd& crowd, float tick, std::ptrdiff_t count, const Test& test) {
    std::vector<Vec3d> feet(crowd.characters.size());
    double seconds = 0;
    do {
        crowd.step(1, tick);
        seconds += tick;
        must(crowd.world.read(crowd.characters, {.feet = feet}));
    } while (std::ranges::count_if(feet, test) < count && seconds < kLongestWait);
    return seconds;
}

}  // namespace

double Experiment::corridorSpeed(double density) const {
    constexpr double kLength = 6500;
    Mesh mesh = makeFloor(10000);
    addWall(mesh, -9000, 90, 9000, 120);
    addWall(mesh, -9000, -120, 9000, -90);
    const auto count = static_cast<int>(density * 1.8 * kLength / 100);
    const int abreast = (density > 1 ? 3 : 2) + static_cast<int>(seed % 2);
    Dice dice(seed);
    std::vector<Vec3d> feet;
    for (int i = 0; i < count; ++i) {
        const int file = i % abreast;
        const double place = i - file + file % 2 * abreast / 2.0;
        feet.push_back(onFloor(place * kLength / count - 3500 + dice.between(-2, 2),
                               (file - (abreast - 1) / 2.0) * 176 / abreast + dice.between(-1, 1)));
    }
    Crowd crowd(mesh);
    crowd.spawn(feet, CharacterDef::pedestrian());
    crowd.hold(kForward);
    crowd.step(static_cast<int>(4 / tick), tick);
    double sum = 0;
    int samples = 0;
    for (int ticks = 0; ticks < static_cast<int>(14 / tick); ++ticks) {
        crowd.step(1, tick);
        for (const Snapshot& state : crowd.read()) {
            if (std::abs(state.feet.x) > 1000) continue;
            sum += state.velocity.x;
            ++samples;
        }
    }
    return sum / samples;
}

double Experiment::doorFlow(double width) const {
    Mesh mesh = makeFloor(20000);
    addWall(mesh, 0, width / 2, 30, 6000);
    addWall(mesh, 0, -6000, 30, -width / 2);
    Dice dice(seed);
    Crowd crowd(mesh);
    const std::vector<Vec3d> route = {onFloor(15, 0), onFloor(19000, 0)};
    must(crowd.world.followRoute(
        crowd.spawn(standInRows(150, 12, {-100, -330, 0}, 60, dice), CharacterDef::pedestrian()),
        {.waypoints = route, .seek = {.waypointRadius = static_cast<float>(width / 2 + 20)}}));
    const auto isThrough = [](Vec3d feet) { return feet.x > 30; };
    timeUntil(crowd, tick, 15, isThrough);
    return 120 / timeUntil(crowd, tick, 135, isThrough);
}

double Experiment::walkAlone() const {
    Crowd crowd(makeFloor(5000));
    CharacterDef def = CharacterDef::pedestrian();
    def.maxWalkSpeed = 133;
    crowd.spawn({kOnFloor}, def);
    crowd.hold(kForward);
    return timeUntil(crowd, tick, 1, [](Vec3d feet) { return feet.x >= 4000; });
}

Crowd Experiment::fillRoom(int doors, const Runtime& runtime) const {
    Mesh mesh = makeFloor(60000);
    addWall(mesh, -1530, -1030, -1500, 1030);
    addWall(mesh, 1500, -1030, 1530, 1030);
    for (const double y : {-1030.0, 1000.0}) {
        addWall(mesh, -1500, y, -800, y + 30);
        addWall(mesh, y < 0 || doors == 4 ? -700 : -800, y, y < 0 || doors == 4 ? 700 : 800, y + 30);
        addWall(mesh, 800, y, 1500, y + 30);
    }
    Dice dice(seed);
    const std::vector<Vec3d> feet = standInRows(1000, 25, {1404, -864, 0}, 72, dice);
    std::vector<Vec3d> routes;
    for (const Vec3d& start : feet) {
        const double side = doors == 4 && start.y > 0 ? 1 : -1;
        routes.push_back(onFloor(std::copysign(750, start.x), side * 1015));
        routes.push_back(onFloor(std::copysign(750, start.x), side * 59000));
    }
    Crowd crowd(mesh, {.runtime = runtime});
    must(crowd.world.followRoute(
        crowd.spawn(feet, CharacterDef::pedestrian()),
        {.waypoints = routes, .lengths = std::vector(feet.size(), 2U), .seek = {.waypointRadius = 70}}));
    return crowd;
}

double Experiment::leaveRoom(int doors) const {
    Crowd crowd = fillRoom(doors);
    return timeUntil(crowd, tick, 1000, [](Vec3d feet) { return std::abs(feet.y) > 1030; });
}

Experiment::Passage Experiment::walkCorridor(Way way, int people, double width, double leg) const {
    // It runs along +X to the origin, between y = 0 and -width. The corner turns it toward +Y.
    const bool turns = way == Way::Corner;
    const double end = way == Way::Outer ? leg + 2 * width : leg;
    const double far = end + 3000;
    Mesh mesh = makeFloor(far + 500);
    addWall(mesh, -far, 0, turns ? 0 : far, 30);
    addWall(mesh, -far, -width - 30, far, -width);
    if (turns) {
        addWall(mesh, -30, 0, 0, far);
        addWall(mesh, width, -width, width + 30, far);
    }
    Dice dice(seed);
    Crowd crowd(mesh);
    const std::vector<Vec3d> feet =
        standInRows(people, static_cast<int>(width / 70), {-leg, 35 - width, 0}, 70, dice);
    const Vec3d goal = turns ? onFloor(width / 2, far) : onFloor(far, -width / 2);
    must(crowd.world.navigate(crowd.spawn(feet, CharacterDef::pedestrian()), {&goal, 1}));
    bool keptWithinWalls = true;
    const double seconds = timeUntil(crowd, tick, people, [&](Vec3d at) {
        keptWithinWalls &= at.y > -width && (turns ? at.x < width && (at.x > 0 || at.y < 0) : at.y < 0);
        return (turns ? at.y : at.x) > end;
    });
    return {seconds, keptWithinWalls};
}

}  // namespace throng::testing
