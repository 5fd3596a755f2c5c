#include "core/spatial/id_sort.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace throng::detail {

void sortIds(std::uint32_t* ids, std::size_t count, std::uint32_t* spare) {
    constexpr int kMaxDigitBits = 11;
    std::uint32_t differing = 0;
    for (std::size_t item = 0; item < count; ++item) differing |= ids[item] ^ ids[0];

    const int digitBits = count < 1024 ? 8 : kMaxDigitBits;
    const std::uint32_t mask = (1U << digitBits) - 1;
    std::uint32_t* from = ids;
    std::uint32_t* to = spare;
    while (differing != 0) {
        const int shift = std::countr_zero(differing);
        std::size_t cursors[1 << kMaxDigitBits];
        std::fill_n(cursors, mask + 1, 0);
        for (std::size_t item = 0; item < count; ++item) ++cursors[from[item] >> shift & mask];
        std::exclusive_scan(cursors, cursors + mask + 1, cursors, std::size_t{0});
        for (std::size_t item = 0; item < count; ++item)
            to[cursors[from[item] >> shift & mask]++] = from[item];
        std::swap(from, to);
        differing &= ~(mask << shift);
    }
    if (from != ids) std::copy_n(from, count, ids);
}

}  // namespace throng::detail
