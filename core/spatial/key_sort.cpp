#include "core/spatial/key_sort.hpp"

#include <bit>

#include "core/spatial/positions.hpp"

namespace throng::detail {
namespace {

/// How many times a cell may get new keys. Each time spans a thousandth of the last box at most.
constexpr int kGenerations = 8;

struct Range {
    std::uint32_t begin, end;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// The finest cells of which the keys span no more than `most`, which is at least 2.
simd::Digit digitOver(simd::KeyRange keys, std::uint32_t most) {
    const auto cellsAt = [&](int shift) { return (keys.greatest >> shift) - (keys.least >> shift) + 1; };
    int shift = std::max(0, static_cast<int>(std::bit_width(keys.greatest - keys.least)) -
                                static_cast<int>(std::bit_width(most)));
    while (cellsAt(shift) > most) ++shift;
    return {shift, keys.least >> shift, static_cast<int>(cellsAt(shift))};
}

int seamBase(int generation) { return (kGenerations - generation) * 32 + 1; }

class Sorter {
public:
    Sorter(const simd::BuildKernels& kernels, const Positions& positions, const SortBuffers& buffers)
        : kernels_(kernels), positions_(positions), buffers_(buffers) {}

    void run(std::uint32_t count) const {
        std::fill_n(buffers_.seams, count, 0);
        sort({0, count}, 1, 0);
        markSeams({1, count}, 0);
    }

private:
    void markSeams(Range range, int generation) const {
        kernels_.markSeams(buffers_.keys[0] + range.begin, static_cast<int>(range.size()),
                           seamBase(generation), buffers_.seams + range.begin);
    }

    void bringHome(Range range, int side) const {
        if (side == 0) return;
        std::copy_n(buffers_.keys[1] + range.begin, range.size(), buffers_.keys[0] + range.begin);
        std::copy_n(buffers_.indices[1] + range.begin, range.size(), buffers_.indices[0] + range.begin);
    }

    void sort(Range range, int side, int generation) const {
        if (range.size() <= simd::kFanout) return bringHome(range, side);
        const auto count = static_cast<int>(range.size());
        const simd::KeyRange spanned = kernels_.rangeOfKeys(buffers_.keys[side] + range.begin, count);
        if (spanned.least == spanned.greatest) {
            bringHome(range, side);
            return sortByNewKeys(range, generation + 1);
        }
        const simd::Digit digit = digitOver(spanned, std::min(count, simd::kMostCells));
        const int fullest = kernels_.sortIntoCells(
            {buffers_.keys[side] + range.begin, buffers_.indices[side] + range.begin,
             buffers_.keys[1 - side] + range.begin, buffers_.indices[1 - side] + range.begin,
             buffers_.spare + range.begin, digit},
            count);
        bringHome(range, 1 - side);
        if (fullest <= simd::kFanout) return;

        const std::uint32_t* keys = buffers_.keys[0];
        for (std::uint32_t begin = range.begin;;) {
            begin += kernels_.findFullCell(keys + begin, static_cast<int>(range.end - begin), digit.shift);
            if (begin == range.end) return;
            std::uint32_t end = begin + simd::kFanout;
            const auto sharesCell = [&](std::uint32_t item) {
                return (keys[item] ^ keys[begin]) >> digit.shift == 0;
            };
            while (end < range.end && sharesCell(end)) ++end;
            sort({begin, end}, 0, generation);
            begin = end;
        }
    }

    /// Returns false, changing nothing, if the positions coincide.
    [[nodiscard, gnu::noinline]] bool makeNewKeys(Range range) const {
        PositionBlock block;
        const auto forEachBlock = [&](const auto& body) {
            for (std::size_t first = range.begin; first < range.end; first += PositionBlock::kSize) {
                const std::size_t size = std::min(PositionBlock::kSize, range.end - first);
                for (std::size_t item = 0; item < size; ++item)
                    block.set(item, positions_[buffers_.indices[0][first + item]]);
                body(first, static_cast<int>(size));
            }
        };
        simd::Box box = kEmptyBox;
        forEachBlock([&](std::size_t /*first*/, int size) { kernels_.fit(block.axes(), size, box); });
        const simd::KeyLattice lattice = keyLatticeOver(box);
        if (lattice.cellsPerUnit == 0) return false;
        forEachBlock([&](std::size_t first, int size) {
            kernels_.makeKeys(lattice, block.axes(), size, buffers_.keys[0] + first);
        });
        return true;
    }

    /// Sorts a range of equal keys. The seams inside it remember what the new keys found.
    void sortByNewKeys(Range range, int generation) const {
        const std::uint32_t oldKey = buffers_.keys[0][range.begin];
        if (generation > kGenerations || !makeNewKeys(range)) return;
        sort(range, 0, generation);
        markSeams({range.begin + 1, range.end}, generation);
        std::fill_n(buffers_.keys[0] + range.begin, range.size(), oldKey);
    }

    const simd::BuildKernels& kernels_;
    const Positions& positions_;
    SortBuffers buffers_;
};

}  // namespace

simd::KeyLattice keyLatticeOver(const simd::Box& box) {
    simd::KeyLattice lattice = {box, 0, {0, 1, 2}, {0, 0, 0}, kMaxSpatialCoordinate};
    const auto side = [&](int axis) { return box.max[axis] - box.min[axis]; };
    const float longest = std::max({side(0), side(1), side(2)});
    if (longest < 1e-20F) return lattice;

    // How many times the cube is halved before each axis is first cut.
    int uncut[3] = {};
    for (int axis = 0; axis < 3; ++axis) {
        while (uncut[axis] < simd::kKeyBits && side(axis) * static_cast<float>(2U << uncut[axis]) <= longest)
            ++uncut[axis];
    }
    std::ranges::sort(lattice.axes, {}, [&](int axis) { return std::pair(uncut[axis], axis); });
    const auto bitsOf = [&](int rank, int depth) { return std::max(0, depth - uncut[lattice.axes[rank]]); };
    int depth = simd::kKeyBits / 3;
    while (bitsOf(0, depth + 1) + bitsOf(1, depth + 1) + bitsOf(2, depth + 1) <= simd::kKeyBits) ++depth;
    for (int rank = 0; rank < 3; ++rank) lattice.bits[rank] = bitsOf(rank, depth);
    lattice.cellsPerUnit = static_cast<float>(1 << depth) / longest;
    return lattice;
}

void sortByKey(const simd::BuildKernels& kernels, const Positions& positions, const SortBuffers& buffers,
               std::uint32_t count) {
    Sorter(kernels, positions, buffers).run(count);
}

simd::Seam seamAtBit(int bit) { return seamBase(0) + bit; }

}  // namespace throng::detail
