// Pieces, volumes and casts.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"

namespace throng::c {

Array<Piece> piecesOf(Call& call, const throng_input& pointers, const char* name) {
    const auto given = viewOf<const throng_piece* const>(pointers, name);
    Array<Piece> pieces(call.context);
    for (std::size_t i = 0; i < given.size(); ++i) {
        call.checkShares(need(given[i], "a piece"), "a piece");
        pieces.push_back(given[i]->native);
    }
    return pieces;
}

namespace {

template <class Def>
throng_piece* bakePiece(Call& call, const Def& def) {
    return makeObject<throng_piece>(call.context, take(Piece::bake(def, &call.context)));
}

/// Two a cell, facing up.
TrianglesDef trianglesOf(Call& call, const throng_heightfield& field) {
    const std::size_t columns = field.columns;
    check(checkRange("the heightfield's columns", columns, 2, kMaxPieceTriangles));
    check(checkRange("the heightfield's rows", std::size_t{field.rows}, 2,
                     kMaxPieceTriangles / 2 / (columns - 1) + 1));
    const auto heights = exactly(call.floats<float>(field.heights, columns * field.rows, "heights"),
                                 columns * field.rows, "heights");
    const Vec3d corner = call.space.in(field.corner);
    const Vec3d across = call.space.in(field.column_step);
    const Vec3d down = call.space.in(field.row_step);
    const auto vertices = call.make(heights.size(), [&](std::size_t i) {
        const std::size_t row = i / columns;
        return corner + across * static_cast<double>(i % columns) + down * static_cast<double>(row) +
               Vec3d{0, 0, call.space.in(double{heights[i]})};
    });
    const auto [right, left] =
        cross(across, down).z > 0 ? std::pair(std::size_t{1}, columns) : std::pair(columns, std::size_t{1});
    const std::size_t offsets[] = {0, right, columns + 1, 0, columns + 1, left};
    return {vertices, call.make(6 * (columns - 1) * (field.rows - 1), [&](std::size_t i) {
                const std::size_t cell = i / 6;
                return static_cast<std::uint32_t>(cell + cell / (columns - 1) + offsets[i % 6]);
            })};
}

}  // namespace
}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_piece_bake_triangles(throng_context* context, throng_input vertices,
                                          const uint32_t* indices, size_t index_count, throng_bool flips,
                                          throng_piece** piece) {
    return on(context, "context", [&](Call& call) {
        throng_piece*& made = need(piece, "piece");
        std::span<const std::uint32_t> corners = listOf<const std::uint32_t>(indices, index_count, "indices");
        if (call.space.windsCounterclockwise() != (flips != 0) && index_count % 3 == 0)
            corners = call.make(index_count,
                                [given = corners](std::size_t i) { return given[i - i % 3 + 2 - i % 3]; });
        made = bakePiece(call, TrianglesDef{call.all<double>(vertices, "vertices"), corners});
    });
}

throng_status throng_piece_bake_box(throng_context* context, const throng_box* box, throng_piece** piece) {
    return on(context, "context", [&](Call& call) {
        const Boundsd own = call.space.in(need(box, "box"));
        throng_piece*& made = need(piece, "piece");
        made = bakePiece(call, BoxDef{own.center(), own.size() * 0.5});
    });
}

throng_status throng_piece_bake_heightfield(throng_context* context, const throng_heightfield* heightfield,
                                            throng_piece** piece) {
    return on(context, "context", [&](Call& call) {
        throng_piece*& made = need(piece, "piece");
        made = bakePiece(call, trianglesOf(call, need(heightfield, "heightfield")));
    });
}

throng_status throng_piece_bounds(const throng_piece* piece, throng_box* bounds) {
    return on(piece, "piece",
              [&](Call& call) { need(bounds, "bounds") = call.space.out(piece->native.bounds()); });
}

throng_status throng_piece_size(const throng_piece* piece, uint64_t* triangles, uint64_t* bytes) {
    return on(piece, "piece", [&](Call& /*call*/) {
        need(triangles, "triangles");
        need(bytes, "bytes") = piece->native.memoryBytes();
        *triangles = piece->native.triangleCount();
    });
}

void throng_piece_destroy(throng_piece* piece) { destroyObject(piece); }

throng_status throng_placement_def_default(const throng_context* context, throng_placement_def* def) {
    return giveDefaults<PlacementDef>(context, def);
}

throng_status throng_world_add_piece(throng_world* world, const throng_piece* piece,
                                     const throng_placement_def* def, throng_placement* placement) {
    return on(world, "world", [&](Call& call) {
        call.checkShares(need(piece, "piece"), "the piece");
        const Placement added =
            take(world->native().level().add(piece->native, load<PlacementDef>(call.space, def).native));
        if (placement != nullptr) *placement = alike<throng_placement>(added);
    });
}

throng_status throng_world_placement_of(const throng_world* world, throng_placement placement,
                                        throng_placement_def* def) {
    return on(world, "world", [&](Call& call) {
        const PlacementDef own = take(world->native().level().placementOf(alike<Placement>(placement)));
        writeSized(def, "def", toHost<throng_placement_def>(call.space, own));
    });
}

throng_status throng_world_move_piece(throng_world* world, throng_placement placement,
                                      const throng_transform* transform, throng_bool teleports) {
    return on(world, "world", [&](Call& call) {
        const Transform own = call.space.in(need(transform, "transform"));
        Level& level = world->native().level();
        return teleports != 0 ? level.teleport(alike<Placement>(placement), own)
                              : level.move(alike<Placement>(placement), own);
    });
}

throng_status throng_volume_default(const throng_context* context, throng_volume* volume) {
    return on(context, "context", [&](Call& call) {
        const Volume own;
        need(volume, "volume") = {{}, own.fluidFriction, call.space.out(own.terminalSpeed), own.water};
    });
}

throng_status throng_world_set_volumes(throng_world* world, const throng_volume* volumes, size_t count) {
    return throng_world_set_convex_volumes(world, volumes, count, {}, {});
}

throng_status throng_world_set_convex_volumes(throng_world* world, const throng_volume* volumes, size_t count,
                                              throng_input points, throng_input lengths) {
    return on(world, "world", [&](Call& call) {
        const Strided<const Vec3d> all = call.all<double>(points, "points");
        const auto counts = each<std::uint32_t>(lengths, count, "lengths");
        std::size_t total = 0;
        for (std::size_t i = 0; i < counts.size(); ++i) total += counts[i];
        if (total != all.size())
            return invalid("lengths add up to ", total, ", but there are ", all.size(), " points");
        std::span<Vec3d> rest = call.room<Vec3d>(total);
        for (std::size_t i = 0; i < total; ++i) rest[i] = all[i];
        std::size_t index = 0;
        return world->native().setVolumes(
            call.convert(volumes, count, "volumes", [&](const throng_volume& volume) {
                Volume own = {call.space.in(volume.box), volume.water != 0, volume.fluid_friction,
                              call.space.in(volume.terminal_speed)};
                const std::size_t used = index < counts.size() ? counts[index++] : 0;
                own.hull = std::exchange(rest, rest.subspan(used)).first(used);
                return own;
            }));
    });
}

throng_status throng_world_set_boundary(throng_world* world, throng_input ends) {
    return on(world, "world", [&](Call& call) { return world->native().setBoundary(call.edges(ends)); });
}
