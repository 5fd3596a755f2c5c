#include "tests/support/referee.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace throng::testing {
namespace {

/// Slower moves do not count as reversals, in cm/s.
constexpr double kLeastReversingSpeed = 5;

double across(Vec3d move) { return std::hypot(move.x, move.y); }

}  // namespace

std::span<const Character> Referee::spawn(const std::vector<Vec3d>& feet, const CharacterDef& def) {
    defs.insert(defs.end(), feet.size(), def);
    moves.resize(defs.size());
    shaking_.resize(defs.size());
    return crowd.spawn(feet, def);
}

void Referee::checkPair(std::size_t a, std::size_t b) {
    const CharacterDef& first = defs[a];
    const CharacterDef& second = defs[b];
    if (!first.solid || !second.solid || (first.solidGroups & second.groups) == 0 ||
        (second.solidGroups & first.groups) == 0)
        return;
    const Vec3d end = states[b].feet - states[a].feet + Vec3d{0, 0, second.halfHeight - first.halfHeight};
    const Vec3d change = moves[b] - moves[a];
    const double radii = first.radius + second.radius;
    if (across(end) > radii + across(change)) return;
    const auto overlapAt = [&](double time) {
        const Vec3d apart = end - change * (1 - time);
        const double rise = std::max(std::abs(apart.z) - (first.halfHeight + second.halfHeight - radii), 0.0);
        return (radii - std::hypot(across(apart), rise)) / std::min(first.radius, second.radius);
    };
    overlap = std::max(overlap, overlapAt(1));
    const double atStart = overlapAt(0);
    const double most =
        (atStart + overlapAt(1) + std::sqrt(dot(change, change)) / std::min(first.radius, second.radius)) / 2;
    if (atStart > 0.1 || most <= worstPassing) return;
    double early = 0, late = 1;
    for (int narrowing = 0; narrowing < 30; ++narrowing) {
        const double third = (late - early) / 3;
        overlapAt(early + third) < overlapAt(late - third) ? early += third : late -= third;
    }
    worstPassing = std::max(worstPassing, overlapAt(early));
}

void Referee::step() {
    const std::vector<Snapshot> before = crowd.read();
    crowd.step(1, tick);
    seconds += tick;
    states = crowd.read();
    const std::span<const Event> raised = crowd.world.events();
    events.insert(events.end(), raised.begin(), raised.end());

    std::vector<Vec3d> starts(states.size());
    must(crowd.world.read(crowd.characters, {.feet = starts, .interpolation = 0}));
    std::vector<std::pair<double, double>> spans;  // along X
    for (std::size_t i = 0; i < states.size(); ++i) {
        // Host-driven characters are posed before the step, and those who fall out are put back.
        const bool isPlaced = states[i].mode == MovementMode::HostDriven || crowd.world.stats().fellOut > 0;
        const Vec3d move = states[i].feet - (isPlaced ? starts[i] : before[i].feet);
        const Vec3d last = std::exchange(moves[i], move);
        const bool reverses = move.x * last.x + move.y * last.y < 0 &&
                              std::min(across(move), across(last)) > kLeastReversingSpeed * tick;
        reversals += reverses ? 1 : 0;
        shaking_[i] = reverses ? shaking_[i] + 1 : 0;
        longestShaking = std::max(longestShaking, shaking_[i]);
        fastest = std::max(fastest, across(move) / tick);
        spans.emplace_back(states[i].feet.x - std::max(move.x, 0.0) - defs[i].radius,
                           states[i].feet.x - std::min(move.x, 0.0) + defs[i].radius);
    }
    std::vector<std::size_t> order(states.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) { return spans[i].first; });
    overlap = 0;
    for (std::size_t i = 0; i < order.size(); ++i) {
        for (std::size_t j = i + 1; j < order.size() && spans[order[j]].first <= spans[order[i]].second;
             ++j) {
            const std::size_t a = order[i], b = order[j];
            if (std::abs(states[a].feet.y - states[b].feet.y) <=
                defs[a].radius + defs[b].radius + std::abs(moves[a].y - moves[b].y))
                checkPair(a, b);
        }
    }
    worstOverlap = std::max(worstOverlap, overlap);
}

void Referee::run(double duration) {
    for (long ticks = std::lround(duration / tick); ticks > 0; --ticks) step();
}

void Referee::reset() {
    seconds = worstOverlap = worstPassing = fastest = 0;
    reversals = 0;
    longestShaking = 0;
    events.clear();
}

double Referee::reversalsASecond() const {
    return static_cast<double>(reversals) / static_cast<double>(states.size()) / seconds;
}

std::vector<Event> Referee::all(EventKind kind) const {
    std::vector<Event> found;
    std::ranges::copy_if(events, std::back_inserter(found),
                         [&](const Event& event) { return event.kind == kind; });
    return found;
}

std::vector<Vec3d> packedAround(Vec3d center, std::size_t count, double spacing, double hole) {
    const int most = static_cast<int>(std::sqrt(static_cast<double>(count)) + hole / spacing) + 2;
    std::vector<Vec3d> offsets;
    for (int row = -most; row <= most; ++row) {
        for (int column = -most; column <= most; ++column) {
            const Vec3d offset = {row * spacing * std::sqrt(0.75), (column + (row & 1) * 0.5) * spacing, 0};
            if (across(offset) >= hole) offsets.push_back(offset);
        }
    }
    std::ranges::stable_sort(offsets, {}, [](Vec3d offset) { return dot(offset, offset); });
    offsets.resize(count);
    for (Vec3d& offset : offsets) offset = offset + center + kOnFloor;
    return offsets;
}

Mesh makeDoorway(double width, double halfSize) {
    Mesh mesh = makeFloor(halfSize);
    addBlock(mesh, {0, width / 2, 0}, {30, halfSize, 300});
    addBlock(mesh, {0, -halfSize, 0}, {30, -width / 2, 300});
    return mesh;
}

std::vector<Vec3d> packedBeforeDoor(std::size_t count, double spacing) {
    std::vector<Vec3d> feet = packedAround({-spacing * 0.7, 7, 0}, 2 * count + 8, spacing);
    std::erase_if(feet, [&](Vec3d spot) { return spot.x > -spacing / 2; });
    feet.resize(count);
    return feet;
}

}  // namespace throng::testing
