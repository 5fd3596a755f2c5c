#include "throng/morton.hpp"

#include <algorithm>

#include "tests/spatial/helpers.hpp"

namespace throng::testing {
namespace {

MortonGrid smallGrid() { return must(MortonGrid::create({{{}, {1000, 800, 700}}, 4})); }

std::uint64_t interleaveBitByBit(MortonCell cell, int dimensions) {
    const std::uint64_t axes[] = {cell.x, cell.y, cell.z};
    std::uint64_t code = 0;
    for (int bit = 0; bit < 64; ++bit) code |= (axes[bit % dimensions] >> (bit / dimensions) & 1) << bit;
    return code;
}

TEST(Morton, WorkedPositions) {
    const MortonGrid grid = smallGrid();
    EXPECT_EQ(grid.cellSize(), (Vec3{62.5F, 50, 43.75F}));
    const Vec3 points[] = {{300, 400, 50}, {400, 500, 100}};
    Ids codes(2);
    EXPECT_EQ(must(grid.encode(points, codes)), 0U);
    EXPECT_EQ(codes, (Ids{1092, 1144}));

    std::vector<MortonCell> cells(2);
    must(grid.decode(codes, cells));
    EXPECT_EQ(cells, (std::vector<MortonCell>{{4, 8, 1}, {6, 10, 2}}));
    Vec3 centers[2];
    must(grid.decode(codes, centers));
    EXPECT_EQ(centers[0], (Vec3{281.25F, 425, 65.625F}));
}

TEST(Morton, WorkedNodes) {
    const MortonGrid grid = smallGrid();
    EXPECT_EQ(must(grid.nodeHolding({300, 400, 50}, {400, 500, 100})), (MortonNode{2, 17}));
    EXPECT_EQ(must(grid.commonNode(0, 8)), (MortonNode{2, 0}));
    EXPECT_EQ(must(grid.commonNode(77, 77)), (MortonNode{4, 77}));
    EXPECT_EQ(must(grid.commonNode(0, 4095)), MortonNode{});
    EXPECT_EQ(must(grid.child({1, 1}, 5)), (MortonNode{2, 13}));
    EXPECT_EQ(must(grid.parent({2, 13})), (MortonNode{1, 1}));
    EXPECT_EQ(must(grid.box({2, 17})), (Bounds{{250, 400, 0}, {500, 600, 175}}));
    EXPECT_EQ(must(grid.box({})), grid.def().box);
}

TEST(Morton, NodesOfAPlaneSpanItsHeight) {
    const MortonGrid grid = must(MortonGrid::create({{{-8, -8, 1}, {8, 8, 3}}, 3, 2}));
    const MortonNode node = must(grid.nodeHolding({1, -7, 99}, {3, -5, -99}));
    EXPECT_EQ(node, (MortonNode{2, 4}));
    EXPECT_EQ(must(grid.box(node)), (Bounds{{0, -8, 1}, {4, -4, 3}}));
    EXPECT_EQ(must(grid.child(node, 3)), (MortonNode{3, 19}));
}

TEST(Morton, WorkedCells) {
    const MortonCell narrowCells[] = {{1, 0, 0}, {1023, 1023, 1023}};
    Ids narrow(2);
    must(must(MortonGrid::create({kSetBox, 10})).encode(narrowCells, narrow));
    EXPECT_EQ(narrow, (Ids{1, (1U << 30) - 1}));

    const MortonCell wideCells[] = {{2040817, 1352068, 2066041}, {2097151, 2097151, 2097151}};
    std::vector<std::uint64_t> wide(2);
    must(must(MortonGrid::create({kSetBox, 21})).encode(wideCells, wide));
    EXPECT_EQ(wide, (std::vector<std::uint64_t>{8930006396669712517, (1ULL << 63) - 1}));
}

template <class Code>
void expectCellsMatchReference(int dimensions, int depth) {
    Dice dice(1);
    std::vector<MortonCell> cells(2051);
    std::vector<Code> expected;
    for (MortonCell& cell : cells) {
        const auto next = [&] { return dice.below(std::size_t{1} << depth); };
        cell = {next(), next(), dimensions == 3 ? next() : 0};
        expected.push_back(static_cast<Code>(interleaveBitByBit(cell, dimensions)));
    }
    for (const Runtime& runtime : everyRuntime()) {
        const MortonGrid grid = must(MortonGrid::create({kSetBox, depth, dimensions}, runtime));
        std::vector<Code> codes(cells.size());
        must(grid.encode(cells, codes));
        EXPECT_EQ(codes, expected) << name(runtime.isa);
        std::vector<MortonCell> decoded(cells.size());
        must(grid.decode(codes, decoded));
        EXPECT_TRUE(decoded == cells) << name(runtime.isa);
    }
}

TEST(Morton, CellsMatchABitByBitLoop) {
    expectCellsMatchReference<std::uint32_t>(3, 10);
    expectCellsMatchReference<std::uint64_t>(3, 21);
    expectCellsMatchReference<std::uint32_t>(2, 16);
    expectCellsMatchReference<std::uint64_t>(2, 30);
}

/// Whole coordinates in a box whose sides are powers of two, so float and double agree exactly.
template <class Code>
void expectPositionsMatchReference(int dimensions, int depth) {
    const Bounds box = {{-3000, 100, -512}, {1096, 2148, 512}};
    Dice dice(2);
    std::vector<Vec3> points = {box.min, box.max};
    while (points.size() < 33003) {
        const Vec3 point = box.center() + dice.within(box.size() * 0.55F);
        points.push_back({std::floor(point.x), std::floor(point.y), std::floor(point.z)});
    }
    std::vector<Code> expected;
    std::size_t outside = 0;
    for (const Vec3 point : points) {
        Vector3<std::uint32_t> cell;
        bool inside = true;
        for (int axis = 0; axis < dimensions; ++axis) {
            const double share = (double{point[axis]} - box.min[axis]) / box.size()[axis];
            inside = inside && share >= 0 && share <= 1;
            cell[axis] =
                static_cast<std::uint32_t>(std::clamp(share * (1 << depth), 0.0, (1 << depth) - 1.0));
        }
        outside += inside ? 0 : 1;
        expected.push_back(static_cast<Code>(interleaveBitByBit({cell.x, cell.y, cell.z}, dimensions)));
    }
    const Columns columns(points);
    for (const Runtime& runtime : everyRuntime()) {
        const MortonGrid grid = must(MortonGrid::create({box, depth, dimensions}, runtime));
        for (const Positions& positions : {Positions(points), columns.positions()}) {
            std::vector<Code> codes(points.size());
            EXPECT_EQ(must(grid.encode(positions, codes)), outside);
            EXPECT_EQ(codes, expected) << name(runtime.isa);
        }
    }
}

TEST(Morton, PositionsMatchADoublePrecisionReference) {
    expectPositionsMatchReference<std::uint32_t>(3, 10);
    expectPositionsMatchReference<std::uint64_t>(3, 21);
    expectPositionsMatchReference<std::uint32_t>(2, 16);
    expectPositionsMatchReference<std::uint64_t>(2, 30);
}

TEST(Morton, ReadsAFieldOfTheCallersStructs) {
    struct Actor {
        int health;
        Vec3 position;
    };
    const Actor actors[] = {{1, {300, 400, 50}}, {2, {400, 500, 100}}};
    Ids codes(2);
    must(smallGrid().encode(Strided<const Vec3>(&actors[0].position, 2, sizeof(Actor)), codes));
    EXPECT_EQ(codes, (Ids{1092, 1144}));
}

TEST(Morton, RefusesNanByIndex) {
    std::vector<Vec3> points(37, Vec3{300, 400, 50});
    points[35].z = kNan;
    for (const Runtime& runtime : everyRuntime()) {
        const MortonGrid grid = must(MortonGrid::create({kSetBox}, runtime));
        Ids codes(37, 7);
        EXPECT_TRUE(isRefused(grid.encode(points, codes).status(), "position 35"));
        EXPECT_EQ(codes, Ids(37, 7));
        EXPECT_TRUE(isRefused(grid.encode(points, codes, NanCheck::WhileWriting).status(), "position 35"));
    }
}

TEST(Morton, RefusesWhatTheGridCannotHold) {
    EXPECT_TRUE(isRefused(MortonGrid::create({kSetBox, 22}).status(), "depth is 22"));
    EXPECT_TRUE(isRefused(MortonGrid::create({kSetBox, 4, 1}).status(), "dimensions is 1"));
    EXPECT_TRUE(isRefused(MortonGrid::create({{{}, {1, 1, 0}}}).status(), "measures (1, 1, 0)"));
    EXPECT_TRUE(isRefused(MortonGrid::create({{{}, {1, kNan, 1}}}).status(), "nan"));

    const MortonGrid grid = smallGrid();
    MortonCell cells[] = {{1, 16, 1}};
    Ids codes = {4096};
    EXPECT_TRUE(isRefused(must(MortonGrid::create({kSetBox, 11})).encode(cells, codes),
                          "32-bit codes hold up to 10"));
    EXPECT_TRUE(isRefused(grid.encode(cells, codes), "cell 0 is (1, 16, 1)"));
    EXPECT_TRUE(isRefused(grid.decode(codes, cells), "code 0 is 4096"));
    EXPECT_TRUE(isRefused(grid.encode(Positions(), codes).status(), "1 codes"));
    EXPECT_TRUE(isRefused(grid.parent({}).status(), "root"));
    EXPECT_TRUE(isRefused(grid.child({4, 0}, 0).status(), "no children"));
    EXPECT_TRUE(isRefused(grid.child({}, 8).status(), "index is 8"));
    EXPECT_TRUE(isRefused(grid.box({1, 8}).status(), "code is 8"));
    EXPECT_TRUE(isRefused(grid.commonNode(0, 4096).status(), "4096"));
}

}  // namespace
}  // namespace throng::testing
