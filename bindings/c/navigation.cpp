// Navigation meshes of their own, and the queries whose results vary in length.
#include "throng/schema/navigation.hpp"
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/scatterer.hpp"

namespace throng::c {
namespace {

NavMeshDef meshDefOf(Call& call, const throng_navigation_def* def, const throng_surface_cost* surfaces,
                     std::size_t surfaceCount, const throng_cost_volume* volumes, std::size_t volumeCount,
                     const throng_nav_link* links, std::size_t linkCount) {
    const NavigationDef settings = load<NavigationDef>(call.space, def).native;
    check(checkFields(settings));
    return {.cellSize = settings.cellSize,
            .maxTiles = static_cast<std::uint32_t>(settings.maxTiles),
            .usesHostMesh = settings.usesHostMesh,
            .surfaces = recordsOf<SurfaceCost>(call, surfaces, surfaceCount, "surfaces"),
            .volumes = recordsOf<CostVolume>(call, volumes, volumeCount, "volumes"),
            .links = recordsOf<NavLink>(call, links, linkCount, "links")};
}

throng_nav_mesh* bakeMesh(Call& call, const Level& level, const throng_character_def* walker,
                          const NavMeshDef& def) {
    return makeObject<throng_nav_mesh>(
        call.context,
        take(NavMesh::bake(level, load<CharacterDef>(call.space, walker, "walker").native, def)));
}

NavMesh meshOf(const throng_world& world, throng_character_type type) {
    return take(world.native().navigation().mesh(alike<CharacterType>(type)));
}

void writePaths(Call& call, const NavMesh& mesh, const throng_input& starts, const throng_input& goals,
                const throng_output& paths, const throng_output& points) {
    const auto from = call.all<double>(starts, "starts");
    const auto to = spread(call.all<double>(goals, "goals"), from.size());
    const auto hostPaths = outputOf<throng_path>(paths, from.size(), "paths");
    const auto hostPoints = outputOf<throng_path_point>(points, points.count, "points");
    const auto ownPaths = call.room<Path>(hostPaths.size());
    const auto ownPoints = call.room<PathPoint>(hostPoints.size());
    std::ranges::fill(ownPoints, PathPoint());
    check(mesh.findPaths(from, to, ownPaths, ownPoints));
    for (std::size_t i = 0; i < ownPaths.size(); ++i)
        hostPaths.set(i, toHost<throng_path>(call.space, ownPaths[i]));
    for (std::size_t i = 0; i < ownPoints.size(); ++i)
        hostPoints.set(i, toHost<throng_path_point>(call.space, ownPoints[i]));
}

void writePolygons(Call& call, const NavMesh& mesh, throng_nav_polygon* polygons, std::size_t capacity,
                   std::size_t* needed) {
    need(needed, "needed");
    const auto host = listOf<throng_nav_polygon>(polygons, capacity, "polygons");
    const auto own = call.room<NavPolygon>(mesh.stats().polygons);
    check(mesh.readPolygons(own));
    for (std::size_t i = 0; i < std::min(own.size(), capacity); ++i)
        host[i] = toHost<throng_nav_polygon>(call.space, own[i]);
    *needed = own.size();
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_world_find_paths(const throng_world* world, throng_character_type type,
                                      throng_input starts, throng_input goals, throng_output paths,
                                      throng_output points) {
    return on(world, "world",
              [&](Call& call) { writePaths(call, meshOf(*world, type), starts, goals, paths, points); });
}

throng_status throng_world_nav_polygons(const throng_world* world, throng_character_type type,
                                        throng_nav_polygon* polygons, size_t capacity, size_t* needed) {
    return on(world, "world",
              [&](Call& call) { writePolygons(call, meshOf(*world, type), polygons, capacity, needed); });
}

// NOLINTBEGIN(readability-identifier-naming): C's parameters
throng_status throng_nav_mesh_create(throng_context* context, throng_input pieces,
                                     const throng_placement_def* placements, size_t placement_count,
                                     const throng_character_def* walker, const throng_navigation_def* def,
                                     const throng_surface_cost* surfaces, size_t surface_count,
                                     const throng_cost_volume* volumes, size_t volume_count,
                                     const throng_nav_link* links, size_t link_count,
                                     throng_nav_mesh** mesh) {
    return on(context, "context", [&](Call& call) {
        throng_nav_mesh*& made = need(mesh, "mesh");
        const Array<Piece> own = piecesOf(call, pieces, "pieces");
        if (placement_count != 0 && placement_count != own.size())
            refuse(THRONG_ERROR_INVALID_ARGUMENT, "there are ", placement_count,
                   " placements; give none, or one for each of the ", own.size(), " pieces");
        Level level = take(Level::create(context->runtime));
        for (std::size_t i = 0; i < own.size(); ++i) {
            const throng_placement_def* const placed =
                placement_count > 0 ? sizedAt(placements, i, "a placement") : nullptr;
            take(level.add(own[i], load<PlacementDef>(call.space, placed, "a placement").native));
        }
        made =
            bakeMesh(call, level, walker,
                     meshDefOf(call, def, surfaces, surface_count, volumes, volume_count, links, link_count));
    });
}

throng_status throng_world_bake_nav_mesh(const throng_world* world, const throng_character_def* walker,
                                         const throng_navigation_def* def,
                                         const throng_surface_cost* surfaces, size_t surface_count,
                                         const throng_cost_volume* volumes, size_t volume_count,
                                         const throng_nav_link* links, size_t link_count,
                                         throng_nav_mesh** mesh) {
    return on(world, "world", [&](Call& call) {
        throng_nav_mesh*& made = need(mesh, "mesh");
        made =
            bakeMesh(call, world->native().level(), walker,
                     meshDefOf(call, def, surfaces, surface_count, volumes, volume_count, links, link_count));
    });
}

throng_status throng_world_place(const throng_world* world, const throng_character_def* def, uint64_t seed,
                                 const throng_box* area, const throng_box* keep_out,
                                 const throng_dvec3* around, double density, const throng_nav_mesh* mesh,
                                 const throng_dvec3* can_reach, throng_input occupied, throng_output feet,
                                 size_t* placed) {
    return on(world, "world", [&](Call& call) {
        std::size_t& count = need(placed, "placed");
        const auto given = [&](const auto* value) {
            return value != nullptr ? std::optional(call.space.in(*value)) : std::nullopt;
        };
        const CharacterDef character = load<CharacterDef>(call.space, def).native;
        const VectorOutput output(call.space, feet, feet.count, "feet", Measure::Length);
        const auto spots = call.room<Vec3d>(feet.count);
        Scatterer scatterer = take(Scatterer::create(world->native()));
        check(scatterer.occupy(character, call.all<double>(occupied, "occupied")));
        count = take(scatterer.place(character, seed, spots,
                                     {given(area), given(keep_out), given(around), density, given(can_reach)},
                                     mesh != nullptr ? &mesh->native : nullptr));
        for (std::size_t i = 0; i < count; ++i) output.set(i, spots[i]);
    });
}
// NOLINTEND(readability-identifier-naming)

throng_status throng_world_nav_mesh(const throng_world* world, throng_character_type type,
                                    throng_nav_mesh** mesh) {
    return on(world, "world", [&](Call& call) {
        throng_nav_mesh*& made = need(mesh, "mesh");
        made = makeObject<throng_nav_mesh>(call.context, meshOf(*world, type));
    });
}

void throng_nav_mesh_destroy(throng_nav_mesh* mesh) { destroyObject(mesh); }

throng_status throng_nav_mesh_find_paths(const throng_nav_mesh* mesh, throng_input starts, throng_input goals,
                                         throng_output paths, throng_output points) {
    return on(mesh, "mesh",
              [&](Call& call) { writePaths(call, mesh->native, starts, goals, paths, points); });
}

throng_status throng_nav_mesh_polygons(const throng_nav_mesh* mesh, throng_nav_polygon* polygons,
                                       size_t capacity, size_t* needed) {
    return on(mesh, "mesh",
              [&](Call& call) { writePolygons(call, mesh->native, polygons, capacity, needed); });
}

throng_status throng_nav_mesh_stats(const throng_nav_mesh* mesh, throng_nav_stats* stats) {
    return on(mesh, "mesh", [&](Call& call) {
        const NavMeshStats own = mesh->native.stats();
        writeSized(stats, "stats",
                   {0, own.tiles, own.polygons, own.nodes, own.links,
                    call.space.out(call.space.out(own.area)), own.memoryBytes});
    });
}
