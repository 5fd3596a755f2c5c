// Morton codes.
#include "throng/morton.hpp"

#include "bindings/python/objects.hpp"
#include "throng/geometry.hpp"

namespace throng::python {

void bindMorton(nb::module_& module) {
    const auto gridOf = [](const ArrayLike& min, const ArrayLike& max, int depth, int dimensions) {
        return check(
            MortonGrid::create({{oneOf<Vec3>(min, "min"), oneOf<Vec3>(max, "max")}, depth, dimensions}));
    };
    const auto depth = "depth"_a = MortonGridDef().depth;
    const auto dimensions = "dimensions"_a = MortonGridDef().dimensions;
    module
        .def(
            "morton_encode",
            [gridOf](const ArrayLike& positions, const ArrayLike& min, const ArrayLike& max, int levels,
                     int axes) {
                const MortonGrid grid = gridOf(min, max, levels, axes);
                const Input<Vec3> given(positions, "positions");
                std::vector<std::uint64_t> codes(given.size());
                withoutGil([&] { return grid.encode(Positions(given.all()), codes); });
                return toNumpy(std::move(codes));
            },
            "positions"_a, "min"_a, "max"_a, depth, dimensions,
            "The code of each one's cell, in a box of 2**depth cells a side. With 2 dimensions, z is left "
            "out.")
        .def(
            "morton_decode",
            [gridOf](const ArrayLike& codes, const ArrayLike& min, const ArrayLike& max, int levels,
                     int axes) {
                const MortonGrid grid = gridOf(min, max, levels, axes);
                const Input<std::uint64_t> given(codes, "codes");
                std::vector<Vec3> centers(given.size());
                withoutGil([&] { return grid.decode(given.all(), Strided<Vec3>(centers)); });
                return toNumpy(std::move(centers));
            },
            "codes"_a, "min"_a, "max"_a, depth, dimensions, "The cells' centres.")
        .def(
            "morton_node_holding",
            [gridOf](const ArrayLike& a, const ArrayLike& b, const ArrayLike& min, const ArrayLike& max,
                     int levels, int axes) {
                const MortonGrid grid = gridOf(min, max, levels, axes);
                const MortonNode node = check(grid.nodeHolding(oneOf<Vec3>(a, "a"), oneOf<Vec3>(b, "b")));
                const Bounds box = check(grid.box(node));
                return std::tuple(node.level, node.code,
                                  tupleOf(Boundsd{widened(box.min), widened(box.max)}));
            },
            "a"_a, "b"_a, "min"_a, "max"_a, depth, dimensions,
            "The level, code and box of the smallest node that holds both points.");
}

}  // namespace throng::python
