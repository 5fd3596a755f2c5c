// The instruction sets that kernels are compiled for, and the choice between them at run time.
#pragma once

#include <cstdint>

#if defined(__x86_64__) || defined(_M_X64)
#define THRONG_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define THRONG_ARM
#endif

namespace throng::simd {

enum class Target : std::uint8_t { Scalar, Sse4, Avx2, Avx512, Neon };

/// The widest vector in 32-bit lanes. Arrays that kernels read are padded to a multiple of it.
inline constexpr int kMaxWidth = 16;

/// A build may leave targets out; THRONG_OMITTED_TARGETS has a bit for each.
constexpr bool isBuilt([[maybe_unused]] Target target) {
#if defined(THRONG_OMITTED_TARGETS)
    return (THRONG_OMITTED_TARGETS >> static_cast<int>(target) & 1) == 0;
#else
    return true;
#endif
}

/// Whether this build has kernels for the target, and both the CPU and the OS can run them.
bool isRunnable(Target target);

}  // namespace throng::simd

// Declares one table of kernels for each target, and `name(Target)` to choose among them. Use it in
// namespace throng::simd; the kernel source defines `const Table name` in throng::simd::THRONG_ISA.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define THRONG_DECLARE_TABLE(isa, Table, name) \
    namespace isa {                            \
    extern const Table name;                   \
    }
#define THRONG_OFFER_TABLE(isa, offered, name)   \
    if constexpr (isBuilt(offered)) {            \
        if (target == offered) return isa::name; \
    }
#if defined(THRONG_X86)
#define THRONG_DECLARE_KERNELS(Table, name)                    \
    THRONG_DECLARE_TABLE(scalar, Table, name)                  \
    THRONG_DECLARE_TABLE(sse4, Table, name)                    \
    THRONG_DECLARE_TABLE(avx2, Table, name)                    \
    THRONG_DECLARE_TABLE(avx512, Table, name)                  \
    inline const Table& name([[maybe_unused]] Target target) { \
        THRONG_OFFER_TABLE(avx512, Target::Avx512, name)       \
        THRONG_OFFER_TABLE(avx2, Target::Avx2, name)           \
        THRONG_OFFER_TABLE(sse4, Target::Sse4, name)           \
        return scalar::name;                                   \
    }
#elif defined(THRONG_ARM)
#define THRONG_DECLARE_KERNELS(Table, name)                    \
    THRONG_DECLARE_TABLE(scalar, Table, name)                  \
    THRONG_DECLARE_TABLE(neon, Table, name)                    \
    inline const Table& name([[maybe_unused]] Target target) { \
        THRONG_OFFER_TABLE(neon, Target::Neon, name)           \
        return scalar::name;                                   \
    }
#else
#define THRONG_DECLARE_KERNELS(Table, name)   \
    THRONG_DECLARE_TABLE(scalar, Table, name) \
    inline const Table& name(Target) { return scalar::name; }
#endif
// NOLINTEND(bugprone-macro-parentheses)
