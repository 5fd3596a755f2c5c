#include "throng/float_mode.hpp"

#include "simd/target.hpp"

#if defined(THRONG_X86)
#include <xmmintrin.h>
#elif defined(THRONG_ARM) && defined(_MSC_VER)
#include <intrin.h>
#elif !defined(THRONG_ARM)
#include <cfenv>
#endif

namespace throng {
namespace {

#if defined(THRONG_X86)
constexpr std::uint64_t kStandardMode = 0x1f80;
constexpr std::uint64_t kStickyFlags = 0x3f;
std::uint64_t readMode() { return _mm_getcsr() & ~kStickyFlags; }
void writeMode(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(THRONG_ARM) && defined(_MSC_VER)
constexpr std::uint64_t kStandardMode = 0;
std::uint64_t readMode() { return _ReadStatusReg(ARM64_FPCR); }
void writeMode(std::uint64_t mode) { _WriteStatusReg(ARM64_FPCR, mode); }
#elif defined(THRONG_ARM)
constexpr std::uint64_t kStandardMode = 0;
std::uint64_t readMode() {
    std::uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}
void writeMode(std::uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
constexpr std::uint64_t kStandardMode = FE_TONEAREST;
std::uint64_t readMode() { return static_cast<std::uint64_t>(std::fegetround()); }
void writeMode(std::uint64_t mode) { std::fesetround(static_cast<int>(mode)); }
#endif

}  // namespace

StandardFloatMode::StandardFloatMode() : hostMode_(readMode()) {
    if (hostMode_ != kStandardMode) writeMode(kStandardMode);
}

StandardFloatMode::~StandardFloatMode() {
    if (hostMode_ != kStandardMode) writeMode(hostMode_);
}

}  // namespace throng
