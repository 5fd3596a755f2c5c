#include "tests/spatial/brute_force.hpp"

#include <algorithm>
#include <bit>
#include <functional>
#include <numbers>

#include "tests/support/must.hpp"

namespace throng::testing {
namespace {

constexpr std::size_t kQueries = 40;
constexpr std::uint32_t kIdStep = 0x9e3779b1;         // odd, so ids are distinct
constexpr std::uint32_t kIdStepInverse = 0x0e8b2f51;  // their product is 1
static_assert(kIdStep * kIdStepInverse == 1);

std::size_t indexOf(std::uint32_t id) { return static_cast<std::uint32_t>(id * kIdStepInverse); }
Vec3d wide(Vec3 a) { return {a.x, a.y, a.z}; }
double norm(Vec3d a) { return std::sqrt(dot(a, a)); }

/// Negative where the shapes overlap by their radii.
double separation(Vec3d offset, const Extent& a, const Extent& b) {
    Vec3d gap;
    for (int axis = 0; axis < 3; ++axis) {
        gap[axis] = std::max(0.0, std::abs(offset[axis]) - a.halfSize[axis] - b.halfSize[axis]);
    }
    return norm(gap) - a.radius - b.radius;
}

/// How far outside a query an object lies, and how much of that float rounding may account for.
struct Margin {
    double outside;
    double doubt;
};

Margin marginBetween(Vec3 from, const Extent& shape, const Scene& scene, std::size_t object) {
    const Vec3d offset = wide(scene.positions[object]) - wide(from);
    return {separation(offset, shape, scene.extent(object)), 2e-6 * norm(offset) + 1e-20};
}

Extent randomExtent(float size, Dice& dice) {
    const Vec3 sizes = {dice.between(0, size), dice.between(0, size), dice.between(0, size)};
    const Extent choices[] = {{},
                              Extent::sphere(sizes.x),
                              Extent::capsule(sizes.x, sizes.x + sizes.y),
                              Extent::box(sizes),
                              {sizes, sizes.z}};
    return choices[dice.below(5)];
}

/// Random queries in the scene's own places and scales, each with a filter.
class Asker {
public:
    Asker(const Scene& scene, Dice& dice, std::size_t queries = kQueries) : scene_(scene), dice_(dice) {
        for (std::size_t query = 0; query < queries; ++query) {
            masks_.push_back(dice.below(2) == 0 ? kAllGroups : dice.below(8));
            ignored_.push_back(dice.below(scene.ids.size() + 1) * kIdStep);
        }
    }

    Vec3 point() {
        if (scene_.positions.empty() || dice_.below(4) == 0) return dice_.within(1500);
        const Vec3 object = scene_.positions[dice_.below(scene_.positions.size())];
        return dice_.below(2) == 0 ? object : object + dice_.within(reach());
    }
    float reach() { return std::ldexp(4000.0F, -static_cast<int>(dice_.below(14))); }
    Vec3 direction() {
        Vec3 direction = dice_.within(1);
        for (std::uint32_t zeros = dice_.below(3); zeros > 0; --zeros)
            direction[static_cast<int>(dice_.below(3))] = 0;
        return direction;
    }
    NearestDef nearestDef() {
        const int counts[] = {1, 2, 6, 10, 10, 33, kMaxNearest};
        NearestDef def = {counts[dice_.below(7)]};
        if (dice_.below(2) == 0) def.maxDistance = reach();
        return def;
    }

    std::vector<Vec3> points() {
        return batch<Vec3>([&] { return point(); });
    }
    std::vector<Sphere> spheres() {
        return batch<Sphere>([&] { return Sphere{point(), reach()}; });
    }
    std::vector<Bounds> boxes() {
        return batch<Bounds>([&] {
            const Vec3 corner = point();
            return Bounds{corner, corner + Vec3{reach(), reach(), reach()}};
        });
    }
    std::vector<Cone> cones() {
        return batch<Cone>([&] { return Cone{point(), direction(), reach(), dice_.between(0, 180)}; });
    }
    std::vector<Ray> rays() {
        return batch<Ray>([&] {
            Ray ray = {point(), direction(), 4 * reach(), randomExtent(30, dice_)};
            if (dice_.below(2) == 0) ray.origin = ray.origin - ray.direction * reach();
            return ray;
        });
    }

    [[nodiscard]] QueryFilter filter() const { return {masks_, ignored_}; }
    [[nodiscard]] bool wants(std::size_t query, std::size_t object) const {
        return (scene_.groups[object] & masks_[query]) != 0;
    }
    [[nodiscard]] bool passes(std::size_t query, std::size_t object) const {
        return wants(query, object) && scene_.ids[object] != ignored_[query];
    }

private:
    template <class Query>
    std::vector<Query> batch(const std::function<Query()>& make) {
        std::vector<Query> queries(masks_.size());
        std::ranges::generate(queries, make);
        return queries;
    }

    const Scene& scene_;
    Dice& dice_;
    std::vector<std::uint32_t> masks_, ignored_;
};

std::string complaint(std::size_t query, const char* fault, std::size_t object) {
    return "query " + std::to_string(query) + ' ' + fault + " object " + std::to_string(object);
}

/// Empty for an object that the query's filter leaves out.
using Judge = std::function<std::optional<Margin>(std::size_t query, std::size_t object)>;

std::string auditLists(const Scene& scene, const HitLists& hits, std::size_t queries, const Judge& judge) {
    if (hits.size() != queries) return "the number of lists is wrong";
    for (std::size_t query = 0; query < queries; query += 1 + queries / 64) {
        const std::span<const std::uint32_t> ids = hits[query];
        if (std::ranges::adjacent_find(ids, std::greater_equal()) != ids.end())
            return "a list does not ascend";
        std::size_t known = 0;
        for (std::size_t object = 0; object < scene.ids.size(); ++object) {
            const std::optional<Margin> margin = judge(query, object);
            const bool listed = std::ranges::binary_search(ids, scene.ids[object]);
            if (listed && (!margin || margin->outside > margin->doubt))
                return complaint(query, "lists", object);
            if (!listed && margin && margin->outside <= -margin->doubt)
                return complaint(query, "misses", object);
            known += listed ? 1 : 0;
        }
        if (known != ids.size()) return "a list holds an unknown id";
    }
    return {};
}

struct NearestResults {
    NearestDef def;
    std::vector<std::uint32_t> found, ids;
    std::vector<float> distances;

    NearestResults(NearestDef asked, std::size_t queries)
        : def(asked), found(queries), ids(queries * asked.count), distances(ids.size()) {}
    NearestBuffers buffers() { return {found, ids, distances}; }
};

std::string auditRows(const Scene& scene, const NearestResults& results, const Judge& judge) {
    for (std::size_t query = 0; query < results.found.size(); query += 1 + results.found.size() / 64) {
        std::vector<std::pair<double, std::uint32_t>> expected;
        for (std::size_t object = 0; object < scene.ids.size(); ++object) {
            const std::optional<Margin> margin = judge(query, object);
            if (margin) expected.emplace_back(std::max(0.0, margin->outside), scene.ids[object]);
        }
        std::ranges::sort(expected);
        const auto row = std::span(results.ids).subspan(query * results.def.count, results.found[query]);
        if (row.size() > expected.size()) return "a row is too long";
        for (std::size_t rank = 0; rank < std::min<std::size_t>(results.def.count, expected.size()); ++rank) {
            const auto [distance, id] = expected[rank];
            const double doubt = judge(query, indexOf(id))->doubt;
            if (rank == row.size()) {
                if (distance < results.def.maxDistance - doubt)
                    return complaint(query, "misses", indexOf(id));
                break;
            }
            const std::size_t object = indexOf(row[rank]);
            const std::optional<Margin> margin =
                object < scene.ids.size() ? judge(query, object) : std::nullopt;
            if (!margin || distance > results.def.maxDistance + doubt ||
                std::ranges::count(row, row[rank]) != 1) {
                return complaint(query, "lists", object);
            }
            const double actual = std::max(0.0, margin->outside);
            const bool twins =
                scene.extents.empty() && scene.positions[object] == scene.positions[indexOf(id)];
            if (std::abs(actual - distance) > doubt + margin->doubt ||
                (twins && distance == 0 && row[rank] != id)) {
                return complaint(query, "misplaces", object);
            }
            if (std::abs(results.distances[query * results.def.count + rank] - actual) > margin->doubt) {
                return complaint(query, "mismeasures", object);
            }
        }
    }
    return {};
}

/// The least of a convex function on [0, end].
double leastOf(const std::function<double(double)>& function, double end) {
    double begin = 0;
    for (int step = 0; step < 50; ++step) {
        const double middle = (begin + end) / 2;
        (function(middle) <= function(middle + 1e-7) ? end : begin) = middle;
    }
    return function(begin);
}

/// A hit must lie on its object's surface with the right normal, and nothing may be entered before it.
std::string auditCast(const Scene& scene, const Asker& asker, std::size_t query, const Ray& ray,
                      const RayHit& hit) {
    const Vec3d direction = wide(ray.direction) * (1 / norm(wide(ray.direction)));
    const double travelled = hit ? hit.distance : ray.length;
    const double doubt = 1e-3 + 2e-6 * travelled;
    if (travelled > ray.length || (hit && indexOf(hit.id) >= scene.ids.size()))
        return "a hit is out of range";
    for (std::size_t object = 0; object < scene.ids.size(); ++object) {
        const bool reported = hit && hit.id == scene.ids[object];
        if (!asker.passes(query, object)) {
            if (reported) return complaint(query, "hits the filtered", object);
            continue;
        }
        const Extent extent = scene.extent(object);
        const Vec3d start = wide(ray.origin) - wide(scene.positions[object]);
        const auto gapAt = [&](Vec3d offset) {
            Vec3d inside;
            for (int axis = 0; axis < 3; ++axis)
                inside[axis] = std::abs(offset[axis]) - extent.halfSize[axis] - ray.extent.halfSize[axis];
            return separation(offset, ray.extent, extent) +
                   std::min(0.0, std::max({inside.x, inside.y, inside.z}));
        };
        const auto gapAfter = [&](double distance) { return gapAt(start + direction * distance); };
        const double bulk =
            norm(wide(extent.halfSize + ray.extent.halfSize)) + extent.radius + ray.extent.radius;
        if (travelled > 0 && norm(cross(start, direction)) <= bulk && leastOf(gapAfter, travelled) < -doubt) {
            return complaint(query, "passes through", object);
        }
        if (!reported) continue;
        if (gapAfter(travelled) > doubt) return complaint(query, "stops short of", object);
        const double risen =
            gapAt(start + direction * travelled + wide(hit.normal) * 10) - gapAfter(travelled);
        const bool sharp = extent.radius + ray.extent.radius < 1;
        if (std::abs(risen - 10) > (sharp ? 3 * doubt : 0.01))
            return complaint(query, "has a wrong normal on", object);
    }
    return {};
}

}  // namespace

Scene::Scene(Layout layout, std::size_t count, bool withExtents, Dice& dice)
    : positions(makePoints(layout, count, dice)) {
    if (layout == Layout::OutOfBounds || dice.below(2) == 0) box = kSetBox;
    for (std::uint32_t index = 0; index < count; ++index) {
        ids.push_back(index * kIdStep);
        groups.push_back(dice.below(8));
        if (withExtents) extents.push_back(randomExtent(dice.below(100) == 0 ? 400 : 20, dice));
    }
}

std::string auditSpheres(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice);
    const std::vector<Sphere> spheres = asker.spheres();
    HitLists hits;
    must(tree.findInSpheres(spheres, hits, asker.filter()));
    return auditLists(
        scene, hits, kQueries, [&](std::size_t query, std::size_t object) -> std::optional<Margin> {
            if (!asker.passes(query, object)) return {};
            return marginBetween(spheres[query].center, Extent::sphere(spheres[query].radius), scene, object);
        });
}

std::string auditBoxes(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice);
    const std::vector<Bounds> boxes = asker.boxes();
    HitLists hits;
    must(tree.findInBoxes(boxes, hits, asker.filter()));
    return auditLists(
        scene, hits, kQueries, [&](std::size_t query, std::size_t object) -> std::optional<Margin> {
            if (!asker.passes(query, object)) return {};
            const Vec3 position = scene.positions[object];
            Vec3 closest;
            for (int axis = 0; axis < 3; ++axis)
                closest[axis] = std::clamp(position[axis], boxes[query].min[axis], boxes[query].max[axis]);
            const Margin margin = marginBetween(closest, {}, scene, object);
            return margin.outside == 0 && closest == position ? Margin{0, 0} : margin;
        });
}

std::string auditCones(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice);
    const std::vector<Cone> cones = asker.cones();
    HitLists hits;
    must(tree.findInCones(cones, hits, asker.filter()));
    return auditLists(
        scene, hits, kQueries, [&](std::size_t query, std::size_t object) -> std::optional<Margin> {
            if (!asker.passes(query, object)) return {};
            const Cone& cone = cones[query];
            const Vec3d offset = wide(scene.positions[object]) - wide(cone.apex);
            const double excess =
                std::atan2(norm(cross(offset, wide(cone.direction))), dot(offset, wide(cone.direction))) -
                cone.halfAngle * std::numbers::pi / 180;
            const double along = norm(offset) * std::cos(excess);
            const double toSide =
                std::hypot(norm(offset) * std::sin(excess), along - std::clamp<double>(along, 0, cone.range));
            const Extent extent = scene.extent(object);
            Margin margin = marginBetween(cone.apex, Extent::sphere(cone.range), scene, object);
            margin.outside = std::max(
                margin.outside, std::copysign(toSide, excess) - norm(wide(extent.halfSize)) - extent.radius);
            return margin;
        });
}

std::string auditPairs(const Scene& scene, const Octree& tree, Dice& dice) {
    const float distance = Asker(scene, dice).reach() / 8;
    const std::uint32_t mask = 1 + dice.below(7);
    HitLists hits;
    must(tree.findPairs(distance, hits, mask));
    return auditLists(
        scene, hits, scene.ids.size(), [&](std::size_t first, std::size_t second) -> std::optional<Margin> {
            const bool wanted = (scene.groups[first] & mask) != 0 && (scene.groups[second] & mask) != 0;
            if (!wanted || scene.ids[second] <= scene.ids[first]) return {};
            const Margin margin = marginBetween(scene.positions[first], scene.extent(first), scene, second);
            return Margin{margin.outside - distance, margin.doubt + (scene.extents.empty() ? 0 : 1e-3)};
        });
}

std::string auditNearest(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice);
    const std::vector<Vec3> points = asker.points();
    NearestResults results(asker.nearestDef(), kQueries);
    must(tree.findNearest(points, results.def, results.buffers(), asker.filter()));
    return auditRows(scene, results, [&](std::size_t query, std::size_t object) -> std::optional<Margin> {
        if (!asker.passes(query, object)) return {};
        return marginBetween(points[query], {}, scene, object);
    });
}

std::string auditNeighbors(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice, scene.ids.size());
    NearestResults results(asker.nearestDef(), scene.ids.size());
    must(tree.findNeighbors(results.def, results.buffers(), asker.filter().masks));
    return auditRows(scene, results, [&](std::size_t query, std::size_t object) -> std::optional<Margin> {
        if (!asker.wants(query, object) || query == object) return {};
        const double distance = norm(wide(scene.positions[object]) - wide(scene.positions[query]));
        return Margin{distance, 1e-6 * distance + 1e-20};
    });
}

std::string auditCasts(const Scene& scene, const Octree& tree, Dice& dice) {
    Asker asker(scene, dice);
    const std::vector<Ray> rays = asker.rays();
    std::vector<RayHit> hits(kQueries);
    must(tree.cast(rays, hits, asker.filter()));
    for (std::size_t query = 0; query < kQueries; ++query) {
        std::string fault = auditCast(scene, asker, query, rays[query], hits[query]);
        if (!fault.empty()) return fault;
    }
    return {};
}

std::vector<std::uint32_t> transcript(const Scene& scene, const Octree& tree, Dice dice) {
    std::vector<std::uint32_t> words;
    const auto record = [&](const auto& values) {
        words.push_back(static_cast<std::uint32_t>(std::size(values)));
        for (const auto value : values) words.push_back(std::bit_cast<std::uint32_t>(value));
    };
    HitLists hits;
    const auto recordLists = [&](const Status& status) {
        must(status);
        for (std::size_t query = 0; query < hits.size(); ++query) record(hits[query]);
    };
    const auto recordRows = [&](const Status& status, const NearestResults& results) {
        must(status);
        record(results.found);
        record(results.ids);
        record(results.distances);
    };
    Asker asker(scene, dice, 100);
    recordLists(tree.findInSpheres(asker.spheres(), hits, asker.filter()));
    recordLists(tree.findInBoxes(asker.boxes(), hits, asker.filter()));
    recordLists(tree.findInCones(asker.cones(), hits, asker.filter()));
    NearestResults nearest({10}, 100);
    recordRows(tree.findNearest(asker.points(), nearest.def, nearest.buffers(), asker.filter()), nearest);
    std::vector<RayHit> rayHits(100);
    must(tree.cast(asker.rays(), rayHits, asker.filter()));
    for (const RayHit& hit : rayHits) {
        words.push_back(hit.id);
        record(std::vector{hit.distance, hit.normal.x, hit.normal.y, hit.normal.z});
    }
    recordLists(tree.findPairs(1, hits, 1));
    NearestResults neighbors({8, 300}, tree.size());
    recordRows(tree.findNeighbors(neighbors.def, neighbors.buffers()), neighbors);
    return words;
}

}  // namespace throng::testing
