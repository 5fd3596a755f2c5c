// The floor under any scan: the widest loads and the same prefetching, with no arithmetic.
#include "bench/mask/pure_read.hpp"

#include "simd/mask/sums.hpp"

namespace throng::simd::THRONG_ISA {
namespace {

THRONG_INLINE Int readLine(const std::uint8_t* line, Int seen) {
    prefetchAhead(line);
    for (int i = 0; i < kLineBytes; i += kBytes) seen = seen | loadBytes(line + i);
    return seen;
}

std::uint32_t read(const std::uint8_t* first, const std::uint8_t* second, std::size_t bytes) {
    Int seen = 0;
    for (std::size_t at = 0; at < bytes; at += kLineBytes) {
        seen = readLine(first + at, seen);
        if (second != nullptr) seen = readLine(second + at, seen);
    }
    return sumLanes(seen);
}

}  // namespace

const PureRead pureRead = {read};

}  // namespace throng::simd::THRONG_ISA
