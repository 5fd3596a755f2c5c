#include "core/spatial/key_sort.hpp"

#include <array>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/spatial/positions.hpp"

namespace throng::detail {
namespace {

/// One thread sorts a range up to this long, within its second-level cache.
constexpr std::uint32_t kSerialLimit = 1U << 15;

constexpr std::uint32_t kLeastChunk = 1U << 14;
constexpr std::uint32_t kMaxChunks = 64;
constexpr int kMaxSharedBits = 11;
/// How many times a cell may get new keys. Each time spans a thousandth of the last box at most.
constexpr int kGenerations = 8;

struct Range {
    std::uint32_t begin, end;

    [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

/// The highest bits in which keys differ.
simd::Digit topDigit(std::uint32_t differing, int bits) {
    const auto top = static_cast<int>(std::bit_width(differing));
    const int shift = std::max(0, top - bits);
    return {shift, (1U << (top - shift)) - 1};
}

int sharedBits(std::size_t count) {
    return std::clamp(static_cast<int>(std::bit_width(count)) - 12, 4, kMaxSharedBits);
}

std::uint32_t chunkCount(std::size_t count) {
    return static_cast<std::uint32_t>(std::clamp<std::size_t>(count / kLeastChunk, 1, kMaxChunks));
}

int seamBase(int generation) { return (kGenerations - generation) * 32 + 1; }

class Sorter {
public:
    Sorter(const Context& context, const Positions& positions, const SortBuffers& buffers)
        : context_(context),
          kernels_(simd::buildKernels(context.target)),
          positions_(positions),
          buffers_(buffers),
          sharedAbove_(std::max(kSerialLimit, static_cast<std::uint32_t>(positions.size() / 16))) {}

    void run() const {
        const Range whole = {0, static_cast<std::uint32_t>(positions_.size())};
        if (whole.size() > kSerialLimit) {
            sortShared(whole, firstSide(whole.size()), false);
        } else {
            sortUnnumbered(whole, firstSide(whole.size()));
        }
    }

private:
    template <class Body>
    void forEachChunk(Range range, const Body& body) const {
        const std::uint64_t chunks = chunkCount(range.size());
        const auto startOf = [&](std::uint64_t chunk) {
            return range.begin + static_cast<std::uint32_t>(range.size() * chunk / chunks);
        };
        context_.forEachTask(
            chunks, [&](std::size_t chunk) { body(chunk, Range{startOf(chunk), startOf(chunk + 1)}); });
    }

    [[nodiscard]] std::uint32_t differingBits(Range range, int side, std::uint32_t referenceIndex) const {
        const std::uint32_t* keys = buffers_.keys[side];
        return kernels_.differingBits(keys + range.begin, static_cast<int>(range.size()),
                                      keys[referenceIndex]);
    }

    void markSeams(Range range, int generation) const {
        kernels_.markSeams(buffers_.keys[0] + range.begin, static_cast<int>(range.size()),
                           seamBase(generation), buffers_.seams + range.begin);
    }

    void bringHome(Range range, int side) const {
        if (side == 0) return;
        std::copy_n(buffers_.keys[1] + range.begin, range.size(), buffers_.keys[0] + range.begin);
        std::copy_n(buffers_.indices[1] + range.begin, range.size(), buffers_.indices[0] + range.begin);
    }

    [[nodiscard]] simd::SortPass passFrom(int side, simd::Digit digit) const {
        return {buffers_.keys[side], buffers_.indices[side], buffers_.keys[1 - side],
                buffers_.indices[1 - side], digit};
    }

    void sortUnnumbered(Range whole, int side) const {
        std::iota(buffers_.indices[side], buffers_.indices[side] + whole.end, 0);
        sortAndMark(whole, side);
    }

    /// Marks the seams inside the range while its keys are still in the cache.
    void sortAndMark(Range range, int side) const {
        if (range.size() == 0) return;
        std::fill_n(buffers_.seams + range.begin, range.size(), 0);
        sortAlone(range, side, 0);
        markSeams({range.begin + 1, range.end}, 0);
    }

    /// Splits a long range into buckets on all threads, then sorts the buckets side by side. Until
    /// the first pass has `numbered` the items, their indices are their places.
    void sortShared(Range range, int side, bool numbered) const {
        std::atomic<std::uint32_t> differing = 0;
        forEachChunk(range, [&](std::size_t /*chunk*/, Range part) {
            differing |= differingBits(part, side, range.begin);
        });
        if (differing == 0) return numbered ? sortAndMark(range, side) : sortUnnumbered(range, side);

        simd::SortPass pass = passFrom(side, topDigit(differing, sharedBits(range.size())));
        if (!numbered) pass.indices = nullptr;
        const std::size_t buckets = pass.digit.mask + 1;
        const auto histogram = [&](std::size_t chunk) { return buffers_.histograms + chunk * buckets; };
        forEachChunk(range, [&](std::size_t chunk, Range part) {
            std::fill_n(histogram(chunk), buckets, 0);
            kernels_.countBuckets(pass, static_cast<int>(part.begin), static_cast<int>(part.end),
                                  histogram(chunk));
        });
        std::array<std::uint32_t, (1 << kMaxSharedBits) + 1> starts;
        starts[0] = range.begin;
        const std::size_t chunks = chunkCount(range.size());
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            std::uint32_t place = starts[bucket];
            for (std::size_t chunk = 0; chunk < chunks; ++chunk)
                place += std::exchange(histogram(chunk)[bucket], place);
            starts[bucket + 1] = place;
        }
        forEachChunk(range, [&](std::size_t chunk, Range part) {
            kernels_.fillBuckets(pass, static_cast<int>(part.begin), static_cast<int>(part.end),
                                 histogram(chunk));
        });

        context_.forEachTask(buckets, [&](std::size_t bucket) {
            const Range part = {starts[bucket], starts[bucket + 1]};
            if (part.size() <= sharedAbove_) sortAndMark(part, 1 - side);
        });
        for (std::size_t bucket = 0; bucket < buckets; ++bucket) {
            const Range part = {starts[bucket], starts[bucket + 1]};
            if (part.size() > sharedAbove_) sortShared(part, 1 - side, true);
            if (part.size() > 0 && part.begin > range.begin) markSeams({part.begin, part.begin + 1}, 0);
        }
    }

    void sortAlone(Range range, int side, int generation) const {
        if (range.size() <= simd::kFanout) return bringHome(range, side);
        const std::uint32_t differing = differingBits(range, side, range.begin);
        if (differing == 0) {
            bringHome(range, side);
            return sortByNewKeys(range, generation + 1);
        }
        const simd::Digit digit = topDigit(
            differing, std::min(simd::kMostCellBits, static_cast<int>(std::bit_width(range.size())) - 1));
        const int fullest = kernels_.sortIntoCells(passFrom(side, digit), static_cast<int>(range.begin),
                                                   static_cast<int>(range.end));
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
            sortAlone({begin, end}, 0, generation);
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
        sortAlone(range, 0, generation);
        markSeams({range.begin + 1, range.end}, generation);
        std::fill_n(buffers_.keys[0] + range.begin, range.size(), oldKey);
    }

    const Context& context_;
    const simd::BuildKernels& kernels_;
    const Positions& positions_;
    SortBuffers buffers_;
    std::uint32_t sharedAbove_;  ///< a longer bucket would keep the other threads waiting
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

std::size_t histogramWords(std::size_t count) {
    return count > kSerialLimit ? std::size_t{chunkCount(count)} << sharedBits(count) : 0;
}

int firstSide(std::size_t count) { return count > kSerialLimit ? 0 : 1; }

void sortByKey(const Context& context, const Positions& positions, const SortBuffers& buffers) {
    Sorter(context, positions, buffers).run();
}

}  // namespace throng::detail
