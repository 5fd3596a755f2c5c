#include "tests/movement/traps.hpp"

#include <cmath>

#include "tests/support/levels.hpp"

namespace throng::testing {
namespace {

constexpr double kHalfWidth = 300;
constexpr double kTrapX = 250;  // where each begins; the start is at 0
constexpr double kEndX = 1300;
constexpr double kTall = 1500;
/// The most that a walker on a level floor is ever above where it started.
constexpr double kBand = 0.3;

struct Builder {
    const CharacterDef& def;
    Dice& dice;
    Trap trap;

    /// Cut into a random number of cells, since seams are traps too.
    void sheet(Vec3d corner, Vec3d u, Vec3d v) {
        addSheet(trap.mesh, corner, u, v, 1 + dice.below(6), 1 + dice.below(6));
    }
    void across(Vec3d from, Vec3d to) {
        sheet({from.x, -kHalfWidth, from.z}, to - from, {0, 2 * kHalfWidth, 0});
    }
    void ends(double least, double greatest, double rise) {
        trap.leastReach = least;
        trap.greatestReach = greatest;
        trap.greatestRise = rise;
    }
    double tangent(double low, double high) { return std::tan(radians(dice.between(low, high))); }

    void wedge() {
        const double apex = dice.between(500, 1200);
        const double length = std::min(apex - 100, kHalfWidth / tangent(10, 70));
        for (const double side : {-kHalfWidth, kHalfWidth})
            sheet({apex, 0, 0}, {-length, side, 0}, {0, 0, kTall});
        const double rest = apex - def.radius * std::hypot(length, kHalfWidth) / kHalfWidth;
        ends(rest - 2, rest, kBand);
    }

    void slopingCeiling() {
        const double slope = tangent(15, 80);
        across({1200, 0, 0}, {-200, 0, 1400 * slope});
        const double rest =
            1200 - (2 * def.halfHeight - def.radius + def.radius * std::hypot(slope, 1)) / slope;
        ends(rest - 3 / slope - 1, rest, kBand);
    }

    /// Two faces too steep to stand on, which hold the capsule up together all the way.
    void trough() {
        const double left = tangent(48, 80);
        const double right = tangent(48, 80);
        for (const auto& [side, slope] : {std::pair(-kHalfWidth, left), std::pair(kHalfWidth, right)})
            sheet({-200, 0, 0}, {kEndX + 200, 0, 0}, {0, side, kHalfWidth * slope});
        trap.start = {0, 0, 6.0 * def.radius};
        ends(kEndX - def.radius - 0.2, kEndX - def.radius, 0);
    }

    void leaningWall() {
        const double lean = tangent(-40, 42);
        const double foot = 700;
        sheet({foot, -kHalfWidth, 0}, Vec3d{lean, 0, 1} * 400, {0, 2 * kHalfWidth, 0});
        const double touch = lean > 0 ? def.radius : 2 * def.halfHeight - def.radius;
        const double rest = foot + lean * (touch + kFloorGap) - def.radius * std::hypot(lean, 1);
        ends(rest - 1, rest + 0.5, kBand);
    }

    void narrowGap() {
        const double half = def.radius * dice.between(0.9, 0.999);
        for (const double side : {-1, 1}) {
            sheet({kTrapX, side * half, 0}, {0, side * kHalfWidth, 0}, {0, 0, kTall});
            sheet({kTrapX, side * half, 0}, {200, 0, 0}, {0, 0, kTall});
        }
        ends(kTrapX - def.radius - 0.2, kTrapX, kBand);
    }

    /// The ground slopes, and so do the treads. Downhill, no substep drops by more than the step height.
    void stairsOnSlope() {
        const double slope = std::max(tangent(-15, 25), -def.stepHeight / (0.05 * def.maxWalkSpeed));
        const double run = def.radius * dice.between(1.1, 2.5);
        const double rise =
            dice.between(0.2, 0.95) * std::max(def.stepHeight - def.radius * std::abs(slope), 0.0);
        Vec3d at = {kTrapX, 0, 600};
        across({-200, 0, at.z - slope * (kTrapX + 200)}, at);
        trap.start.z = at.z - slope * kTrapX + def.radius * (std::hypot(slope, 1) - 1) + kFloorGap;
        for (int step = 0; step < 6; ++step) {
            if (rise > 0) across(at, at + Vec3d{0, 0, rise});
            at.z += rise;
            const double length = step < 5 ? run : kEndX - at.x;
            across(at, at + Vec3d{length, 0, length * slope});
            at = at + Vec3d{length, 0, length * slope};
        }
        ends(kEndX - def.radius - 0.2, kEndX - def.radius, kTall);
    }

    void highLedge() {
        const double height = def.stepHeight + dice.between(0.3, 10);
        across({kTrapX, 0, 0}, {kTrapX, 0, height});
        across({kTrapX, 0, height}, {kEndX, 0, height});
        ends(kTrapX - def.radius - 0.2, kTrapX, kBand);
    }
};

}  // namespace

std::string_view name(TrapKind kind) {
    constexpr std::string_view kNames[] = {"Wedge",     "SlopingCeiling", "Trough",   "LeaningWall",
                                           "NarrowGap", "StairsOnSlope",  "HighLedge"};
    return kNames[static_cast<int>(kind)];
}

Trap makeTrap(TrapKind kind, const CharacterDef& def, Dice& dice) {
    constexpr void (Builder::* kShapes[])() = {
        &Builder::wedge,     &Builder::slopingCeiling, &Builder::trough,   &Builder::leaningWall,
        &Builder::narrowGap, &Builder::stairsOnSlope,  &Builder::highLedge};
    Builder builder = {def, dice, {.start = {0, dice.between(-5, 5), kFloorGap}}};
    builder.across({-200, 0, 0}, {kEndX, 0, 0});
    builder.across({kEndX, 0, 0}, {kEndX, 0, 2 * kTall});
    for (const double side : {-kHalfWidth, kHalfWidth})
        builder.sheet({-200, side, 0}, {kEndX + 200, 0, 0}, {0, 0, 2 * kTall});
    (builder.*kShapes[static_cast<int>(kind)])();

    Trap& trap = builder.trap;
    const double yaw = dice.below(4) == 0 ? 0 : radians(dice.between(0, 360));
    const Vec3d offset = {dice.between(-1e5, 1e5), dice.between(-1e5, 1e5), dice.between(-1e4, 1e4)};
    trap.along = {std::cos(yaw), std::sin(yaw), 0};
    const auto place = [&](Vec3d& point) {
        point = offset + trap.along * point.x + Vec3d{-trap.along.y, trap.along.x, 0} * point.y +
                Vec3d{0, 0, point.z};
    };
    for (Vec3d& vertex : trap.mesh.vertices) place(vertex);
    place(trap.start);
    return trap;
}

}  // namespace throng::testing
