// Morton codes in two and three dimensions.
#include "throng/morton.hpp"

#include "bindings/c/shared.hpp"

namespace throng::c {
namespace {

MortonGrid gridOf(const Call& call, const throng_box* box, int depth, int dimensions) {
    return take(MortonGrid::create({localBox(call.space.in(need(box, "box")), {}), depth, dimensions},
                                   call.context.runtime));
}

throng_status encodeIn(int dimensions, throng_context* context, const throng_box* box, int32_t depth,
                       throng_input positions, throng_output codes) {
    return on(context, "context", [&](Call& call) {
        const auto output = outputOf<std::uint64_t>(codes, positions.count, "codes");
        const auto own = call.room<std::uint64_t>(positions.count);
        take(gridOf(call, box, depth, dimensions)
                 .encode(Positions(call.all<float>(positions, "positions")), own));
        for (std::size_t i = 0; i < output.size(); ++i) output.set(i, own[i]);
    });
}

throng_status decodeIn(int dimensions, throng_context* context, const throng_box* box, int32_t depth,
                       throng_input codes, throng_output centers) {
    return on(context, "context", [&](Call& call) {
        const auto given = viewOf<const std::uint64_t>(codes, "codes");
        const VectorOutput output(call.space, centers, given.size(), "centers", Measure::Length);
        const auto own = call.room<Vec3>(given.size());
        check(gridOf(call, box, depth, dimensions)
                  .decode(call.make(given.size(), [&](std::size_t i) { return given[i]; }),
                          Strided<Vec3>(own)));
        output.fill(own);
    });
}

throng_status nodeHoldingIn(int dimensions, throng_context* context, const throng_box* box, int32_t depth,
                            const throng_box* held, int32_t* level, uint64_t* code, throng_box* node) {
    return on(context, "context", [&](Call& call) {
        need(level, "level");
        need(code, "code");
        const MortonGrid grid = gridOf(call, box, depth, dimensions);
        const auto [low, high] = localBox(call.space.in(need(held, "held")), {});
        const MortonNode found = take(grid.nodeHolding(low, high));
        const Bounds bounds = take(grid.box(found));
        need(node, "node") = call.space.out(Boundsd{widened(bounds.min), widened(bounds.max)});
        *level = found.level;
        *code = found.code;
    });
}

}  // namespace
}  // namespace throng::c

using namespace throng::c;

throng_status throng_morton_encode(throng_context* context, const throng_box* box, int32_t depth,
                                   throng_input positions, throng_output codes) {
    return encodeIn(3, context, box, depth, positions, codes);
}

throng_status throng_morton_decode(throng_context* context, const throng_box* box, int32_t depth,
                                   throng_input codes, throng_output centers) {
    return decodeIn(3, context, box, depth, codes, centers);
}

throng_status throng_morton_node_holding(throng_context* context, const throng_box* box, int32_t depth,
                                         const throng_box* held, int32_t* level, uint64_t* code,
                                         throng_box* node) {
    return nodeHoldingIn(3, context, box, depth, held, level, code, node);
}

throng_status throng_morton_encode_2d(throng_context* context, const throng_box* box, int32_t depth,
                                      throng_input positions, throng_output codes) {
    return encodeIn(2, context, box, depth, positions, codes);
}

throng_status throng_morton_decode_2d(throng_context* context, const throng_box* box, int32_t depth,
                                      throng_input codes, throng_output centers) {
    return decodeIn(2, context, box, depth, codes, centers);
}

throng_status throng_morton_node_holding_2d(throng_context* context, const throng_box* box, int32_t depth,
                                            const throng_box* held, int32_t* level, uint64_t* code,
                                            throng_box* node) {
    return nodeHoldingIn(2, context, box, depth, held, level, code, node);
}
