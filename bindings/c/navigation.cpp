// The queries of navigation whose results vary in length.
#include "bindings/c/defs.hpp"

using namespace throng;
using namespace throng::c;

throng_status throng_world_find_paths(const throng_world* world, throng_character_type type,
                                      throng_input starts, throng_input goals, throng_output paths,
                                      throng_output points) {
    return on(world, "world", [&](Call& call) {
        const auto from = call.all<double>(starts, "starts");
        const auto to = spread(call.all<double>(goals, "goals"), from.size());
        const auto hostPaths = outputOf<throng_path>(paths, from.size(), "paths");
        const auto hostPoints = outputOf<throng_path_point>(points, points.count, "points");
        const auto ownPaths = call.room<Path>(hostPaths.size());
        const auto ownPoints = call.room<PathPoint>(hostPoints.size());
        std::ranges::fill(ownPoints, PathPoint());
        check(
            world->native.navigation().findPaths(alike<CharacterType>(type), from, to, ownPaths, ownPoints));
        for (std::size_t i = 0; i < ownPaths.size(); ++i)
            hostPaths.set(i, toHost<throng_path>(call.space, ownPaths[i]));
        for (std::size_t i = 0; i < ownPoints.size(); ++i)
            hostPoints.set(i, toHost<throng_path_point>(call.space, ownPoints[i]));
    });
}

throng_status throng_world_nav_polygons(const throng_world* world, throng_character_type type,
                                        throng_nav_polygon* polygons, size_t capacity, size_t* needed) {
    return on(world, "world", [&](Call& call) {
        need(needed, "needed");
        const auto host = listOf<throng_nav_polygon>(polygons, capacity, "polygons");
        const NavMesh mesh = take(world->native.navigation().mesh(alike<CharacterType>(type)));
        const auto own = call.room<NavPolygon>(mesh.stats().polygons);
        check(mesh.readPolygons(own));
        for (std::size_t i = 0; i < std::min(own.size(), capacity); ++i)
            host[i] = toHost<throng_nav_polygon>(call.space, own[i]);
        *needed = own.size();
    });
}
