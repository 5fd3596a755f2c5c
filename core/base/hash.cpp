#include "throng/hash.hpp"

#if !defined(__clang_analyzer__)  // which imagines a null input inside it
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

namespace throng {

std::uint64_t hashBytes(const void* bytes, std::size_t count, std::uint64_t seed) {
    return XXH64(bytes, count, seed);
}

}  // namespace throng
