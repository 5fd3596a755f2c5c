#pragma once

#include <cstddef>
#include <cstdint>

#if defined(_MSC_VER) && defined(_M_X64)
#include <xmmintrin.h>
#endif

namespace throng::detail {

/// The place need not exist. A macro, since GCC drops the call to a function that does nothing else.
#if !defined(_MSC_VER)
#define THRONG_PREFETCH(base, offset) __builtin_prefetch(::throng::detail::addressAt(base, offset))
#elif defined(_M_X64)
#define THRONG_PREFETCH(base, offset) _mm_prefetch(::throng::detail::addressAt(base, offset), _MM_HINT_T0)
#else
#define THRONG_PREFETCH(base, offset)
#endif

/// For a function that only prefetches.
#if defined(_MSC_VER)
#define THRONG_FETCHER __forceinline
#define THRONG_FETCHER_LAMBDA [[msvc::forceinline]]
#else
#define THRONG_FETCHER inline __attribute__((always_inline))
#define THRONG_FETCHER_LAMBDA __attribute__((always_inline))
#endif

inline const char* addressAt(const void* base, std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): pointer arithmetic may not leave an array
    return reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(base) + offset);
}

template <class Object>
THRONG_FETCHER void prefetch(const Object& object) {
    constexpr std::size_t kBytes = sizeof(Object);
    for (std::size_t line = 0; line < kBytes; line += 64) THRONG_PREFETCH(&object, line);
}

template <class... Objects>
THRONG_FETCHER void prefetchAll(const Objects&... objects) {
    (prefetch(objects), ...);
}

}  // namespace throng::detail
