#include "simd/spatial/morton.hpp"

#include "simd/spatial/interleave.hpp"
#include "simd/spatial/unpadded.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

template <int Dimensions>
THRONG_INLINE void storeCodes(std::uint32_t* codes, int lanes, const Int* cell) {
    if constexpr (Dimensions == 2) storeSome(codes, lanes, interleave(cell[0], cell[1]));
    if constexpr (Dimensions == 3) storeSome(codes, lanes, interleave(cell[0], cell[1], cell[2]));
}

template <int Dimensions>
THRONG_INLINE void storeCodes(std::uint64_t* codes, int lanes, const Int* cell) {
    std::uint32_t low[kWidth];
    std::uint32_t high[kWidth];
    if constexpr (Dimensions == 2) {
        store(low, interleave(cell[0] & 0xffff, cell[1] & 0xffff));
        store(high, interleave(cell[0] >> 16, cell[1] >> 16));
    } else {
        const Halves code = interleaveWide(cell[0], cell[1], cell[2]);
        store(low, code.low);
        store(high, code.high);
    }
    for (int lane = 0; lane < lanes; ++lane) codes[lane] = std::uint64_t{high[lane]} << 32 | low[lane];
}

template <int Dimensions, class Code>
PositionReport encodePositionsIn(const MortonLattice lattice, Axes positions, int count, Code* codes) {
    const std::int32_t lastCell = (1 << lattice.depth) - 1;
    PositionReport report = {0, false};
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        Int cell[Dimensions];
        Float position[Dimensions];
        Mask inside = firstLanes(kWidth);
        for (int axis = 0; axis < Dimensions; ++axis) {
            prefetchAhead(positions.axis[axis] + first);
            position[axis] = loadSome(positions.axis[axis] + first, lanes);
            const Float clamped = clamp(position[axis], lattice.box.min[axis], lattice.box.max[axis]);
            inside &= clamped == position[axis];
            const Float cells = (clamped - lattice.box.min[axis]) / lattice.cellSize[axis];
            cell[axis] = min(truncateInRange(cells), Int(lastCell));
        }
        prefetchAhead(codes + first);
        if (sizeof(Code) * kWidth > 64) prefetchAhead(codes + first + lanes / 2);
        storeCodes<Dimensions>(codes + first, lanes, cell);
        if (all(inside)) return;
        report.outside += countSome(~inside, lanes);
        for (const Float coordinate : position) report.refused |= !all(coordinate <= kInfinity);
    });
    return report;
}

template <class Code>
PositionReport encodePositions(const MortonLattice& lattice, Axes positions, int count, Code* codes) {
    return lattice.dimensions == 2 ? encodePositionsIn<2>(lattice, positions, count, codes)
                                   : encodePositionsIn<3>(lattice, positions, count, codes);
}

template <class Code>
void encodeCells(int dimensions, Cells cells, int count, Code* codes) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        Int cell[3];
        for (int axis = 0; axis < 3; ++axis) cell[axis] = loadSome(cells.axis[axis] + first, lanes);
        if (dimensions == 2) return storeCodes<2>(codes + first, lanes, cell);
        storeCodes<3>(codes + first, lanes, cell);
    });
}

template <class Code>
void decode(int dimensions, const Code* codes, int count, Cells cells) {
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        std::uint32_t halves[2][kWidth] = {};
        for (int lane = 0; lane < lanes; ++lane) {
            const std::uint64_t code = codes[first + lane];
            halves[0][lane] = static_cast<std::uint32_t>(code);
            halves[1][lane] = static_cast<std::uint32_t>(code >> 32);
        }
        const Int low = load(halves[0]);
        const Int high = sizeof(Code) == 8 ? load(halves[1]) : Int(0);
        const auto put = [&](int axis, Int cell)
                             THRONG_INLINE_LAMBDA { storeSome(cells.axis[axis] + first, lanes, cell); };
        if (dimensions == 2) {
            put(0, gatherBy2(low) | gatherBy2(high) << 16);
            put(1, gatherBy2(low >> 1) | gatherBy2(high >> 1) << 16);
            put(2, Int(0));
        } else {
            put(0, gatherBy3(low) | gatherBy3(high >> 1) << 11);
            put(1, gatherBy3(low >> 1) | gatherBy3(high >> 2) << 11);
            put(2, gatherBy3(low >> 2) | gatherBy3(high) << 10);
        }
    });
}

bool hasNan(int dimensions, Axes positions, int count) {
    Mask numbers = firstLanes(kWidth);
    forEachVector(count, [&](int first, int lanes) THRONG_INLINE_LAMBDA {
        for (int axis = 0; axis < dimensions; ++axis) {
            prefetchAhead(positions.axis[axis] + first);
            numbers &= loadSome(positions.axis[axis] + first, lanes) <= kInfinity;
        }
    });
    return !all(numbers);
}

void unpack(const float* triples, int count, float* x, float* y, float* z) {
    std::ptrdiff_t first = 0;
    // A row is read as four floats, so the last triple is left to the plain loop.
    for (; first + kWidth < count; first += kWidth) {
        const void* rows[kWidth];
        for (int lane = 0; lane < kWidth; ++lane) rows[lane] = triples + 3 * (first + lane);
        Float columns[4];
        loadColumns(rows, 0, columns);
        store(x + first, columns[0]);
        store(y + first, columns[1]);
        store(z + first, columns[2]);
    }
    for (; first < count; ++first) {
        x[first] = triples[3 * first];
        y[first] = triples[3 * first + 1];
        z[first] = triples[3 * first + 2];
    }
}

template <class Code>
constexpr MortonCoder<Code> kCoder = {encodePositions<Code>, encodeCells<Code>, decode<Code>};

}  // namespace

const MortonKernels mortonKernels = {kCoder<std::uint32_t>, kCoder<std::uint64_t>, hasNan, unpack};

}  // namespace throng::simd::THRONG_ISA
