// When a crowd makes a navigator take another way.
//
// Fields and routes ignore congestion, so it never bends a way or changes what is left of one. Now and then a
// navigator compares its way with the quickest. If that is truly another, and much quicker, it keeps to it.
#include "core/navigation/guide.hpp"
#include "throng/random.hpp"

namespace throng::detail::nav {
namespace {

constexpr float kLookSeconds = 2;
/// How many compare their ways in that time. It is more than a gate lets through.
constexpr float kMostLookers = 128;
constexpr auto kCell = static_cast<float>(Congestion::kCellSize);

/// The worst on a leg or beside it. Legs run along walls, where cells are seldom full however long the queue
/// is.
float delayNear(const Terrain& crowded, Vec3d from, Vec3d to) {
    const Vec3d aside =
        Vec3d{from.y - to.y, to.x - from.x, 0} * (0.75 * kCell / std::max(groundDistance(from, to), 1.0));
    return std::max({crowded.congestionAlong(from, to), crowded.congestionAlong(from + aside, to + aside),
                     crowded.congestionAlong(from - aside, to - aside)});
}

/// The start of a way, with costs that leave congestion out.
struct Course {
    Course(const Terrain& crowded, const Spot& from, const Pathfinder::Way& found) : way(found) {
        const TiledMesh& mesh = crowded.mesh;
        const std::size_t count = std::min(found.points.size(), kComparedCorners);
        std::copy_n(found.points.begin(), count, points.begin());
        way.points = std::span(points).first(count);
        way.cost = count > 0 ? points[count - 1].remaining : kNoWay;
        for (std::size_t i = count; i-- > 0;) {
            points[i].remaining = way.cost;
            if (i > 0 && points[i - 1].link != kNoLink) {
                way.cost += found.points[i - 1].remaining - found.points[i].remaining;
                continue;
            }
            const Spot start = i > 0 ? mesh.spotOf(mesh.sites[points[i - 1].site]) : from;
            const float leg = mesh.straightCost(start, points[i].position);
            way.cost +=
                leg < kNoWay ? leg : static_cast<float>(groundDistance(start.position, points[i].position));
            delay += delayNear(crowded, start.position, points[i].position);
        }
    }
    Course(const Course&) = delete;
    Course& operator=(const Course&) = delete;

    std::array<Waypoint, kComparedCorners> points;
    Pathfinder::Way way;  ///< of those points
    float delay = 0;      ///< what congestion adds to its cost
};

/// Whether something stands between two ways. If not, one merely goes round the queue that the other joins.
bool areApart(const TiledMesh& mesh, Vec3d start, std::span<const Waypoint> usual,
              std::span<const Waypoint> other) {
    return std::ranges::any_of(other, [&](const Waypoint& corner) {
        if (corner.site < 0) return false;
        Vec3d nearest = start, from = start;
        for (const Waypoint& point : usual) {
            const Vec3d leg = point.position - from;
            const double share = dot(corner.position - from, leg) / std::max(dot(leg, leg), 1.0);
            const Vec3d on = from + leg * std::clamp(share, 0.0, 1.0);
            if (length(on - corner.position) < length(nearest - corner.position)) nearest = on;
            from = point.position;
        }
        return length(nearest - corner.position) > kCell &&
               mesh.straightCost(mesh.spotOf(mesh.sites[corner.site]), nearest) == kNoWay;
    });
}

}  // namespace

float Guide::longestDetour() const {
    const Route& route = all_.routes_[id_];
    if (!hasTurnedOff(route)) return kNoWay;
    const RoutePoint& fork = route.points.back();
    const Target& target = all_.goals_.targetsOf(goal_)[route.target];
    if (!target.character) return fork.remaining;
    const std::optional<Vec3d> place = placeOf(target);
    return place ? fork.remaining + static_cast<float>(length(*place - widened(fork.offset))) : kNoWay;
}

void Guide::considerDetour() {
    if (!all_.congestion_ || navigator_.state != NavState::OnItsWay || lane_.has(simd::kSettled)) return;
    const float share = kMostLookers / static_cast<float>(all_.count_);
    const auto turn = static_cast<std::uint64_t>(all_.turns_.clock / kLookSeconds);
    if (own(kFirstDrawOfTurns + turn) < share && ageOf(all_.routes_[id_]) > kLookSeconds &&
        costLeft() > 2 * kCell && costLeft() + kCell < longestDetour())
        all_.wantsSearch_[id_] = 1;
}

void Guide::chooseWay(Navigators::Searcher& searcher, const Pathfinder::Way& shortest, std::uint32_t version,
                      std::uint32_t& work) {
    Terrain crowded = terrain_;
    crowded.congestion = &*all_.congestion_;
    const Course usual(crowded, spot_, shortest);
    Route& route = all_.routes_[id_];
    const bool isOnDetour = hasTurnedOff(route) && route.count > 0 && costLeft() > usual.way.cost + kCell;
    if (!isOnDetour && usual.delay < kCell) return adopt(searcher, usual.way, version, false);

    const Pathfinder::Way quickest =
        searcher.finder.find(crowded, spot_, searcher.goals, {.mostPoints = kComparedCorners});
    work += quickest.work;
    const Course other(crowded, spot_, quickest);
    if (isOnDetour && other.way.cost < costLeft() + kCell) return adopt(searcher, other.way, version, true);

    // Each takes a saving of its own to turn away, so that a crowd does not swing from gate to gate. The
    // other queue will have grown by the time that it gets there.
    constexpr float kGrowth = 2.5F;
    const float price = std::max(other.way.cost - usual.way.cost, 0.0F) + kGrowth * other.delay + kCell;
    const bool turnsOff = !isOnDetour && usual.delay > price * (1 + 0.5F * own(3)) &&
                          other.way.cost < longestDetour() &&
                          areApart(terrain_.mesh, spot_.position, usual.way.points, other.way.points);
    if (!turnsOff) return adopt(searcher, usual.way, version, false);
    route.count = 0;
    route.points.back() = {.offset = narrowed(searcher.goals[other.way.goal]), .remaining = usual.way.cost};
    adopt(searcher, other.way, version, true);
}

}  // namespace throng::detail::nav
