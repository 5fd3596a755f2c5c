#include "throng/morton.hpp"

#include <atomic>
#include <bit>
#include <cmath>

#include "core/base/context.hpp"
#include "core/base/error.hpp"
#include "core/spatial/positions.hpp"

namespace throng {
namespace {

using detail::checkSize;
using detail::Context;

constexpr std::size_t kGrain = std::size_t{1} << 15;
/// Keeps the cells of the deepest grid clear of the denormal range.
constexpr float kShortestSide = 1e-20F;

template <class Code>
int maxDepth(int dimensions) {
    return std::min(30, static_cast<int>(8 * sizeof(Code)) / dimensions);
}

std::uint64_t lastCode(const MortonGridDef& def, int level) {
    return (std::uint64_t{1} << (def.dimensions * level)) - 1;
}

Status checkNode(const MortonGridDef& def, MortonNode node) {
    THRONG_TRY(checkRange("the node's level", node.level, 0, def.depth));
    return checkRange("the node's code", node.code, 0, lastCode(def, node.level));
}

/// The point `cells` cells along an axis from the box's corner.
float along(const MortonGridDef& def, int axis, double cells, int level) {
    const double share = cells / static_cast<double>(1 << (axis < def.dimensions ? level : 0));
    return static_cast<float>(def.box.min[axis] * (1 - share) + def.box.max[axis] * share);
}

struct CellBlock {
    static constexpr std::size_t kSize = 512;
    std::uint32_t axis[3][kSize];

    simd::Cells cells() { return {{axis[0], axis[1], axis[2]}}; }
};

/// The batch calls, for one width of code.
template <class Code>
class Coder {
public:
    Coder(const MortonGrid& grid, const Runtime& runtime)
        : grid_(grid), def_(grid.def()), context_(*Context::resolve(runtime)) {}

    Result<std::size_t> encode(const Positions& positions, std::span<Code> codes, NanCheck check) const {
        THRONG_TRY(detail::checkAxesAgree(positions));
        THRONG_TRY(checkCodes(codes.size(), positions.size()));
        if (check == NanCheck::First && hasNan(positions)) return refuseNan(positions);

        const Vec3 size = grid_.cellSize();
        const simd::MortonLattice lattice = {
            detail::toKernel(def_.box), {size.x, size.y, size.z}, def_.depth, def_.dimensions};
        std::atomic<std::size_t> outside = 0;
        std::atomic<bool> refused = false;
        forEachBlock(positions, [&](simd::Axes axes, std::size_t first, int count) {
            const simd::PositionReport report =
                kernels().encodePositions(lattice, axes, count, &codes[first]);
            if (report.outside != 0) outside += report.outside;
            if (report.refused) refused = true;
        });
        if (refused) return refuseNan(positions);
        return outside.load();
    }

    Status encode(Strided<const MortonCell> cells, std::span<Code> codes) const {
        THRONG_TRY(checkCodes(codes.size(), cells.size()));
        for (std::size_t index = 0; index < cells.size(); ++index) {
            const MortonCell cell = cells[index];
            if ((cell.x | cell.y | (def_.dimensions == 3 ? cell.z : 0)) >> def_.depth == 0) continue;
            return invalid("cell ", index, " is ", Vector3<std::uint32_t>{cell.x, cell.y, cell.z},
                           "; each coordinate must be below ", 1 << def_.depth);
        }
        forEachCellBlock(cells.size(), [&](CellBlock& block, std::size_t first, int count) {
            for (int index = 0; index < count; ++index) {
                const MortonCell cell = cells[first + index];
                block.axis[0][index] = cell.x;
                block.axis[1][index] = cell.y;
                block.axis[2][index] = cell.z;
            }
            kernels().encodeCells(def_.dimensions, block.cells(), count, &codes[first]);
        });
        return {};
    }

    template <class Output>
    Status decode(std::span<const Code> codes, Strided<Output> outputs) const {
        THRONG_TRY(checkCodes(codes.size(), outputs.size()));
        const std::uint64_t last = lastCode(def_, def_.depth);
        for (std::size_t index = 0; index < codes.size(); ++index) {
            if (codes[index] <= last) continue;
            return invalid("code ", index, " is ", codes[index], "; the grid's last code is ", last);
        }
        forEachCellBlock(codes.size(), [&](CellBlock& block, std::size_t first, int count) {
            kernels().decode(def_.dimensions, &codes[first], count, block.cells());
            for (int index = 0; index < count; ++index) {
                const auto part = [&](int axis) {
                    if constexpr (std::is_same_v<Output, MortonCell>) {
                        return block.axis[axis][index];
                    } else {
                        return along(def_, axis, block.axis[axis][index] + 0.5, def_.depth);
                    }
                };
                outputs.set(first + index, {part(0), part(1), part(2)});
            }
        });
        return {};
    }

private:
    [[nodiscard]] const simd::MortonCoder<Code>& kernels() const {
        if constexpr (sizeof(Code) == 4) {
            return simd::mortonKernels(context_.target).narrow;
        } else {
            return simd::mortonKernels(context_.target).wide;
        }
    }

    Status checkCodes(std::size_t count, std::size_t expected) const {
        THRONG_TRY(checkSize("codes", count, expected));
        if (def_.depth <= maxDepth<Code>(def_.dimensions)) return {};
        return invalid("the grid's depth is ", def_.depth, "; ", 8 * sizeof(Code), "-bit codes hold up to ",
                       maxDepth<Code>(def_.dimensions));
    }

    template <class Body>
    void forEachBlock(const Positions& positions, const Body& body) const {
        context_.forEachRange(positions.size(), kGrain, [&](std::size_t begin, std::size_t end) {
            detail::forEachBlock(context_.target, positions, begin, end, body);
        });
    }

    template <class Body>
    void forEachCellBlock(std::size_t count, const Body& body) const {
        context_.forEachRange(count, kGrain, [&](std::size_t begin, std::size_t end) {
            CellBlock block;
            for (std::size_t first = begin; first < end; first += CellBlock::kSize) {
                body(block, first, static_cast<int>(std::min(CellBlock::kSize, end - first)));
            }
        });
    }

    [[nodiscard]] bool hasNan(const Positions& positions) const {
        std::atomic<bool> found = false;
        forEachBlock(positions, [&](simd::Axes axes, std::size_t /*first*/, int count) {
            if (simd::mortonKernels(context_.target).hasNan(def_.dimensions, axes, count)) found = true;
        });
        return found;
    }

    Status refuseNan(const Positions& positions) const {
        const auto isNan = [&](Vec3 position) {
            return std::isunordered(position.x, position.y) ||
                   (def_.dimensions == 3 && std::isnan(position.z));
        };
        std::size_t index = 0;
        while (!isNan(positions[index])) ++index;
        return invalid("position ", index, " is ", positions[index], "; it must not be NaN");
    }

    const MortonGrid& grid_;
    const MortonGridDef& def_;
    Context context_;
};

using Narrow = Coder<std::uint32_t>;
using Wide = Coder<std::uint64_t>;

}  // namespace

Result<MortonGrid> MortonGrid::create(const MortonGridDef& def, const Runtime& runtime) {
    return guarded([&]() -> Result<MortonGrid> {
        const Result<Context> context = Context::resolve(runtime);
        THRONG_TRY(context.status());
        THRONG_TRY(checkRange("the number of dimensions", def.dimensions, 2, 3));
        THRONG_TRY(checkRange("the depth", def.depth, 0, maxDepth<std::uint64_t>(def.dimensions)));
        THRONG_TRY(detail::checkBox("the grid's box", def.box));
        for (int axis = 0; axis < def.dimensions; ++axis) {
            if (def.box.size()[axis] >= kShortestSide) continue;
            return invalid("the grid's box measures ", def.box.size(), "; each side must be at least ",
                           kShortestSide);
        }
        return MortonGrid(def, {&context->executor, &context->allocator, context->isa});
    });
}

Vec3 MortonGrid::cellSize() const {
    const StandardFloatMode floatMode;
    Vec3 size = def_.box.size();
    for (int axis = 0; axis < def_.dimensions; ++axis) size[axis] /= static_cast<float>(1 << def_.depth);
    return size;
}

Result<std::size_t> MortonGrid::encode(const Positions& positions, std::span<std::uint32_t> codes,
                                       NanCheck check) const {
    return guarded([&] { return Narrow(*this, runtime_).encode(positions, codes, check); });
}
Result<std::size_t> MortonGrid::encode(const Positions& positions, std::span<std::uint64_t> codes,
                                       NanCheck check) const {
    return guarded([&] { return Wide(*this, runtime_).encode(positions, codes, check); });
}
Status MortonGrid::encode(Strided<const MortonCell> cells, std::span<std::uint32_t> codes) const {
    return guarded([&] { return Narrow(*this, runtime_).encode(cells, codes); });
}
Status MortonGrid::encode(Strided<const MortonCell> cells, std::span<std::uint64_t> codes) const {
    return guarded([&] { return Wide(*this, runtime_).encode(cells, codes); });
}
Status MortonGrid::decode(std::span<const std::uint32_t> codes, Strided<MortonCell> cells) const {
    return guarded([&] { return Narrow(*this, runtime_).decode(codes, cells); });
}
Status MortonGrid::decode(std::span<const std::uint64_t> codes, Strided<MortonCell> cells) const {
    return guarded([&] { return Wide(*this, runtime_).decode(codes, cells); });
}
Status MortonGrid::decode(std::span<const std::uint32_t> codes, Strided<Vec3> centers) const {
    return guarded([&] { return Narrow(*this, runtime_).decode(codes, centers); });
}
Status MortonGrid::decode(std::span<const std::uint64_t> codes, Strided<Vec3> centers) const {
    return guarded([&] { return Wide(*this, runtime_).decode(codes, centers); });
}

Result<MortonNode> MortonGrid::parent(MortonNode node) const {
    return guarded([&]() -> Result<MortonNode> {
        THRONG_TRY(checkNode(def_, node));
        if (node.level == 0) return invalid("the root has no parent");
        return MortonNode{node.level - 1, node.code >> def_.dimensions};
    });
}

Result<MortonNode> MortonGrid::child(MortonNode node, int index) const {
    return guarded([&]() -> Result<MortonNode> {
        THRONG_TRY(checkNode(def_, node));
        THRONG_TRY(checkRange("the child's index", index, 0, (1 << def_.dimensions) - 1));
        if (node.level == def_.depth)
            return invalid("a node at the grid's depth, ", def_.depth, ", has no children");
        return MortonNode{node.level + 1, node.code << def_.dimensions | static_cast<std::uint64_t>(index)};
    });
}

Result<Bounds> MortonGrid::box(MortonNode node) const {
    return guarded([&]() -> Result<Bounds> {
        THRONG_TRY(checkNode(def_, node));
        MortonCell cell;
        THRONG_TRY(decode(std::span(&node.code, 1), Strided(&cell, 1)));
        const Vector3<std::uint32_t> corner = {cell.x, cell.y, cell.z};
        Bounds bounds;
        for (int axis = 0; axis < 3; ++axis) {
            bounds.min[axis] = along(def_, axis, corner[axis], node.level);
            bounds.max[axis] = along(def_, axis, corner[axis] + 1, node.level);
        }
        return bounds;
    });
}

Result<MortonNode> MortonGrid::commonNode(std::uint64_t codeA, std::uint64_t codeB) const {
    return guarded([&]() -> Result<MortonNode> {
        THRONG_TRY(checkRange("a code", std::max(codeA, codeB), 0, lastCode(def_, def_.depth)));
        const int dropped =
            (static_cast<int>(std::bit_width(codeA ^ codeB)) + def_.dimensions - 1) / def_.dimensions;
        return MortonNode{def_.depth - dropped, codeA >> (dropped * def_.dimensions)};
    });
}

Result<MortonNode> MortonGrid::nodeHolding(Vec3 a, Vec3 b) const {
    const Vec3 points[] = {a, b};
    std::uint64_t codes[2] = {};
    return guarded([&]() -> Result<MortonNode> {
        THRONG_TRY(encode(points, codes).status());
        return commonNode(codes[0], codes[1]);
    });
}

}  // namespace throng
