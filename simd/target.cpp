#include "simd/target.hpp"

#if defined(THRONG_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(THRONG_X86)
#include <cpuid.h>
#endif

namespace throng::simd {

#if defined(THRONG_X86)
namespace {

struct CpuidLeaf {
    std::uint32_t eax = 0, ebx = 0, ecx = 0, edx = 0;
};

CpuidLeaf cpuid(std::uint32_t leaf) {
#if defined(_MSC_VER)
    int words[4];
    __cpuidex(words, static_cast<int>(leaf), 0);
    return {std::uint32_t(words[0]), std::uint32_t(words[1]), std::uint32_t(words[2]),
            std::uint32_t(words[3])};
#else
    CpuidLeaf words;
    __cpuid_count(leaf, 0, words.eax, words.ebx, words.ecx, words.edx);
    return words;
#endif
}

/// The register files that the OS saves on a context switch.
std::uint32_t savedRegisters() {
#if defined(_MSC_VER)
    return static_cast<std::uint32_t>(_xgetbv(0));
#else
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
#endif
}

bool hasAll(std::uint32_t word, std::uint32_t bits) { return (word & bits) == bits; }

Target widestTarget() {
    constexpr std::uint32_t kSse4Popcnt = 1U << 19 | 1U << 20 | 1U << 23;
    constexpr std::uint32_t kXsaveAvx = 1U << 27 | 1U << 28;
    constexpr std::uint32_t kAvx2Bmi = 1U << 3 | 1U << 5 | 1U << 8;
    constexpr std::uint32_t kAvx512FDqCdBwVl = 1U << 16 | 1U << 17 | 1U << 28 | 1U << 30 | 1U << 31;
    constexpr std::uint32_t kYmmState = 0x06;
    constexpr std::uint32_t kZmmState = 0xe6;

    const std::uint32_t basic = cpuid(1).ecx;
    if (!hasAll(basic, kSse4Popcnt)) return Target::Scalar;
    if (!hasAll(basic, kXsaveAvx) || cpuid(0).eax < 7) return Target::Sse4;
    const std::uint32_t extended = cpuid(7).ebx;
    const std::uint32_t saved = savedRegisters();
    if (!hasAll(extended, kAvx2Bmi) || !hasAll(saved, kYmmState)) return Target::Sse4;
    return hasAll(extended, kAvx512FDqCdBwVl) && hasAll(saved, kZmmState) ? Target::Avx512 : Target::Avx2;
}

}  // namespace

bool isRunnable(Target target) {
    static const Target widest = widestTarget();  // cpuid traps in a virtual machine, so ask once
    return target <= widest && isBuilt(target);
}
#elif defined(THRONG_ARM)
bool isRunnable(Target target) {
    return (target == Target::Scalar || target == Target::Neon) && isBuilt(target);
}
#else
bool isRunnable(Target target) { return target == Target::Scalar; }
#endif

}  // namespace throng::simd
