// The octree, activation and avoidance.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/geometry.hpp"

namespace throng::c {

template <class Map>
void mirror(throng_agent& c, AvoidanceAgent& def, const Map& map) {
    map.length(c.feet, def.feet);
    map.length(c.velocity, def.velocity);
    map.length(c.wish, def.wish);
    map.length(c.radius, def.radius);
    map.length(c.half_height, def.halfHeight);
    map.length(c.max_speed, def.maxSpeed);
    map.length(c.max_acceleration, def.maxAcceleration);
    map.same(c.groups, def.groups);
    mirror(c.def, def.def, map);
}

namespace {

const Octree& treeOf(const throng_octree& tree) { return tree.own ? *tree.own : tree.world->octree(); }
Vec3d originOf(const throng_octree& tree) { return tree.own ? Vec3d() : tree.world->origin(); }

std::span<Vec3> localPoints(Call& call, const throng_octree& tree, const throng_input& input,
                            const char* name) {
    const Strided<const Vec3d> points = call.all<double>(input, name);
    return call.make(points.size(),
                     [&, origin = originOf(tree)](std::size_t i) { return narrowed(points[i] - origin); });
}

Strided<const float> floatsFor(Call& call, const throng_input& input, std::size_t count, const char* name) {
    return exactly(call.floats<float>(input, count, name), count, name);
}

Strided<const Vec3> directionsFor(Call& call, const throng_input& input, std::size_t count) {
    return exactly(call.vectors(input, count, "directions", Measure::Direction), count, "directions");
}

std::span<Sphere> localSpheres(Call& call, const throng_octree& tree, const throng_input& centers,
                               const throng_input& radii) {
    const auto points = localPoints(call, tree, centers, "centers");
    const auto reach = floatsFor(call, radii, points.size(), "radii");
    return call.make(points.size(),
                     [&](std::size_t i) { return Sphere{points[i], call.space.in(reach[i])}; });
}

std::span<Bounds> localBoxes(Call& call, const throng_octree& tree, const throng_box* boxes,
                             std::size_t count) {
    return call.convert(boxes, count, "boxes",
                        [&](const throng_box& box) { return localBox(call.space.in(box), originOf(tree)); });
}

Octree& ownTreeOf(throng_octree& tree) {
    if (!tree.own) refuse(THRONG_ERROR_INVALID_ARGUMENT, "a world rebuilds its own octree");
    return *tree.own;
}

/// find(results) answers this many queries.
template <class Find>
void writeNearest(Call& call, std::size_t queries, int most, const throng_output& found,
                  const throng_output& ids, const throng_output& distances, const Find& find) {
    check(checkRange("most", most, 1, kMaxNearest));
    const std::size_t slots = queries * most;
    const auto counts = outputOf<std::uint32_t>(found, queries, "found");
    const auto idOutput = outputOf<std::uint32_t>(ids, slots, "ids");
    const FloatOutput<float> distanceOutput(distances, slots, "distances");
    const NearestBuffers results = {call.room<std::uint32_t>(queries), call.room<std::uint32_t>(slots),
                                    call.room<float>(distanceOutput.size())};
    check(find(results));
    for (std::size_t query = 0; query < queries; ++query) {
        if (!counts.empty()) counts.set(query, results.found[query]);
        for (std::size_t i = query * most; i < query * most + results.found[query]; ++i) {
            if (!idOutput.empty()) idOutput.set(i, results.ids[i]);
            if (!distanceOutput.empty()) distanceOutput.set(i, call.space.out(results.distances[i]));
        }
    }
}

HitLists& listsOf(const Call& call, throng_hits* hits) {
    call.checkShares(need(hits, "hits"), "hits");
    return hits->native;
}

QueryFilter filterOf(const throng_filter* filter, std::size_t count) {
    if (filter == nullptr) return {};
    return {each<std::uint32_t>(filter->groups, count, "groups"),
            each<std::uint32_t>(filter->ignored_ids, count, "ignored_ids")};
}

Strided<const Extent> extentsOf(Call& call, const throng_objects& objects) {
    const std::size_t most = std::max(objects.half_sizes.count, objects.radii.count);
    const Strided<const Vec3> halfSizes =
        objects.half_sizes.count > 0
            ? exactly(call.vectors(objects.half_sizes, most, "half_sizes"), most, "half_sizes")
            : Strided<const Vec3>();
    const Strided<const float> radii =
        objects.radii.count > 0 ? floatsFor(call, objects.radii, most, "radii") : Strided<const float>();
    const auto extents = call.make(most, [&](std::size_t i) {
        const Vec3 half = halfSizes.empty() ? Vec3() : halfSizes[i];
        return Extent{{std::abs(half.x), std::abs(half.y), std::abs(half.z)},
                      radii.empty() ? 0 : call.space.in(radii[i])};
    });
    return spread<Extent>(extents, objects.positions.count);
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_octree_create(throng_context* context, throng_octree** tree) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_octree*& made = need(tree, "tree");
        made = makeObject<throng_octree>(*context, take(Octree::create(context->runtime)));
    });
}

void throng_octree_destroy(throng_octree* tree) {
    if (tree != nullptr && tree->own) destroyObject(tree);
}

throng_status throng_world_octree(throng_world* world, const throng_octree** tree) {
    return on(world, "world", [&](Call& /*call*/) {
        world->native();  // a standalone system has none
        need(tree, "tree") = &world->octree;
    });
}

throng_status throng_world_characters_in_octree(const throng_world* world, throng_input ids,
                                                throng_output characters) {
    return on(world, "world", [&](Call& /*call*/) {
        const auto own = viewOf<const std::uint32_t>(ids, "ids");
        const auto output = outputOf<Character>(characters, own.size(), "characters");
        for (std::size_t i = 0; i < output.size(); ++i)
            output.set(i, world->native().characterInOctree(own[i]));
    });
}

throng_status throng_octree_rebuild(throng_octree* tree, const throng_objects* objects) {
    return on(tree, "tree", [&](Call& call) {
        Octree& own = ownTreeOf(*tree);
        const throng_objects given = readSized(objects, "objects");
        const std::size_t count = given.positions.count;
        return own.rebuild(
            {call.all<float>(given.positions, "positions"), each<std::uint32_t>(given.ids, count, "ids"),
             each<std::uint32_t>(given.groups, count, "groups"), extentsOf(call, given),
             given.has_box != 0 ? std::optional(localBox(call.space.in(given.box), {})) : std::nullopt});
    });
}

throng_status throng_octree_reserve(throng_octree* tree, uint32_t objects, throng_bool extents) {
    return on(tree, "tree", [&](Call& /*call*/) { return ownTreeOf(*tree).reserve(objects, extents != 0); });
}

throng_status throng_octree_size(const throng_octree* tree, uint32_t* objects, uint64_t* bytes) {
    return on(tree, "tree", [&](Call& /*call*/) {
        need(objects, "objects");
        need(bytes, "bytes") = treeOf(*tree).memoryBytes();
        *objects = static_cast<std::uint32_t>(treeOf(*tree).size());
    });
}

throng_status throng_octree_outside_count(const throng_octree* tree, uint32_t* outside) {
    return on(tree, "tree", [&](Call& /*call*/) {
        need(outside, "outside") = static_cast<std::uint32_t>(treeOf(*tree).outsideCount());
    });
}

throng_status throng_octree_order(const throng_octree* tree, throng_output indices, throng_output ids) {
    return on(tree, "tree", [&](Call& /*call*/) {
        const Octree& own = treeOf(*tree);
        const auto indexOutput = outputOf<std::uint32_t>(indices, own.size(), "indices");
        const auto idOutput = outputOf<std::uint32_t>(ids, own.size(), "ids");
        for (std::size_t i = 0; i < indexOutput.size(); ++i) indexOutput.set(i, own.order()[i]);
        for (std::size_t i = 0; i < idOutput.size(); ++i) idOutput.set(i, own.ids()[i]);
    });
}

throng_status throng_hits_create(throng_context* context, throng_hits** hits) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_hits*& made = need(hits, "hits");
        made = makeObject<throng_hits>(*context, HitLists());
    });
}

void throng_hits_destroy(throng_hits* hits) { destroyObject(hits); }

throng_status throng_hits_get(const throng_hits* hits, size_t query, const uint32_t** ids, size_t* count) {
    return on(hits, "hits", [&](Call& /*call*/) {
        if (query >= hits->native.size())
            refuse(THRONG_ERROR_INVALID_ARGUMENT, "the query is ", query, "; the last batch had ",
                   hits->native.size());
        need(count, "count");
        need(ids, "ids") = hits->native[query].data();
        *count = hits->native[query].size();
    });
}

throng_status throng_octree_find_in_spheres(const throng_octree* tree, throng_input centers,
                                            throng_input radii, const throng_filter* filter,
                                            throng_hits* hits) {
    return on(tree, "tree", [&](Call& call) {
        const auto spheres = localSpheres(call, *tree, centers, radii);
        return treeOf(*tree).findInSpheres(spheres, listsOf(call, hits), filterOf(filter, spheres.size()));
    });
}

throng_status throng_octree_find_in_boxes(const throng_octree* tree, const throng_box* boxes, size_t count,
                                          const throng_filter* filter, throng_hits* hits) {
    return on(tree, "tree", [&](Call& call) {
        const auto own = localBoxes(call, *tree, boxes, count);
        return treeOf(*tree).findInBoxes(own, listsOf(call, hits), filterOf(filter, count));
    });
}

throng_status throng_octree_find_in_cones(const throng_octree* tree, throng_input apexes,
                                          throng_input directions, throng_input ranges,
                                          throng_input half_angles, const throng_filter* filter,
                                          throng_hits* hits) {
    return on(tree, "tree", [&](Call& call) {
        const auto points = localPoints(call, *tree, apexes, "apexes");
        const auto axes = directionsFor(call, directions, points.size());
        const auto reach = floatsFor(call, ranges, points.size(), "ranges");
        const auto angles = floatsFor(call, half_angles, points.size(), "half_angles");
        const auto cones = call.make(points.size(), [&](std::size_t i) {
            return Cone{points[i], axes[i], call.space.in(reach[i]), angles[i]};
        });
        return treeOf(*tree).findInCones(cones, listsOf(call, hits), filterOf(filter, points.size()));
    });
}

throng_status throng_octree_find_pairs(const throng_octree* tree, float distance, uint32_t groups,
                                       throng_hits* hits) {
    return on(tree, "tree", [&](Call& call) {
        return treeOf(*tree).findPairs(call.space.in(distance), listsOf(call, hits), groups);
    });
}

throng_status throng_octree_find_nearest(const throng_octree* tree, throng_input points, int32_t most,
                                         float max_distance, const throng_filter* filter, throng_output found,
                                         throng_output ids, throng_output distances) {
    return on(tree, "tree", [&](Call& call) {
        const auto own = localPoints(call, *tree, points, "points");
        writeNearest(call, own.size(), most, found, ids, distances, [&](const NearestBuffers& results) {
            return treeOf(*tree).findNearest(Strided<const Vec3>(own), {most, call.space.in(max_distance)},
                                             results, filterOf(filter, own.size()));
        });
    });
}

throng_status throng_octree_find_neighbors(const throng_octree* tree, int32_t most, float max_distance,
                                           throng_input groups, throng_output found, throng_output ids,
                                           throng_output distances) {
    return on(tree, "tree", [&](Call& call) {
        const Octree& own = treeOf(*tree);
        writeNearest(call, own.size(), most, found, ids, distances, [&](const NearestBuffers& results) {
            return own.findNeighbors({most, call.space.in(max_distance)}, results,
                                     each<std::uint32_t>(groups, own.size(), "groups"));
        });
    });
}

throng_status throng_octree_cast(const throng_octree* tree, throng_input origins, throng_input directions,
                                 float length, float radius, const throng_filter* filter,
                                 throng_output hits) {
    return on(tree, "tree", [&](Call& call) {
        const auto points = localPoints(call, *tree, origins, "origins");
        const auto axes = directionsFor(call, directions, points.size());
        const auto output = outputOf<throng_ray_hit>(hits, points.size(), "hits");
        const auto rays = call.make(points.size(), [&](std::size_t i) {
            return Ray{points[i], axes[i], call.space.in(length), Extent::sphere(call.space.in(radius))};
        });
        const auto own = call.room<RayHit>(points.size());
        check(treeOf(*tree).cast(rays, own, filterOf(filter, points.size())));
        for (std::size_t i = 0; i < output.size(); ++i)
            output.set(i, {call.space.out(own[i].distance), own[i].id,
                           call.space.out(own[i].normal, Measure::Direction)});
    });
}

throng_status throng_activation_create(throng_context* context, throng_activation** activation) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_activation*& made = need(activation, "activation");
        made = makeObject<throng_activation>(*context, take(Activation::create(context)));
    });
}

void throng_activation_destroy(throng_activation* activation) { destroyObject(activation); }

throng_status throng_activation_update(throng_activation* activation, const throng_octree* tree,
                                       throng_input centers, throng_input radii, const throng_box* boxes,
                                       size_t count, uint32_t groups) {
    return on(activation, "activation", [&](Call& call) {
        call.checkShares(need(tree, "tree"), "the tree");
        return activation->native.update(treeOf(*tree), {.spheres = localSpheres(call, *tree, centers, radii),
                                                         .boxes = localBoxes(call, *tree, boxes, count),
                                                         .mask = groups});
    });
}

throng_status throng_activation_get(const throng_activation* activation, throng_activity activity,
                                    const uint32_t** ids, size_t* count) {
    return on(activation, "activation", [&](Call& /*call*/) {
        check(checkRange("the activity", activity, 0, THRONG_ACTIVITY_LEFT));
        const Activation& own = activation->native;
        const std::span<const std::uint32_t> lists[] = {own.active(), own.entered(), own.left()};
        need(count, "count");
        need(ids, "ids") = lists[activity].data();
        *count = lists[activity].size();
    });
}

throng_status throng_agent_default(const throng_context* context, throng_agent* agent) {
    return on(context, "context",
              [&](Call& call) { need(agent, "agent") = toHost<throng_agent>(call.space, AvoidanceAgent()); });
}

throng_status throng_avoidance_create(throng_context* context, int32_t neighbors,
                                      throng_avoidance** avoidance) {
    return on(context, "context", [&](Call& /*call*/) {
        throng_avoidance*& made = need(avoidance, "avoidance");
        made = makeObject<throng_avoidance>(*context, take(Avoidance::create(context->runtime, neighbors)));
    });
}

void throng_avoidance_destroy(throng_avoidance* avoidance) { destroyObject(avoidance); }

throng_status throng_avoidance_set_boundary(throng_avoidance* avoidance, throng_input ends) {
    return on(avoidance, "avoidance",
              [&](Call& call) { return avoidance->native.setBoundary(call.edges(ends)); });
}

throng_status throng_avoidance_steer(throng_avoidance* avoidance, const throng_agent* agents, size_t count,
                                     float seconds, throng_output velocities) {
    return on(avoidance, "avoidance", [&](Call& call) {
        const VectorOutput output(call.space, velocities, count, "velocities", Measure::Length);
        const auto own = call.convert(agents, count, "agents", [&](throng_agent given) {
            AvoidanceAgent agent;
            mirror(given, agent, FromHost{call.space});
            return agent;
        });
        const auto chosen = call.room<Vec3>(count);
        check(avoidance->native.steer(own, seconds, chosen));
        output.fill(chosen);
    });
}
