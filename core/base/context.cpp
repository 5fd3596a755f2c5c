#include "core/base/context.hpp"

#include <string>

#include "core/base/error.hpp"
#include "core/base/memory.hpp"
#include "throng/version.hpp"

namespace throng {
namespace {

simd::Target targetOf(Isa isa) {
    switch (isa) {
        case Isa::Sse4:
            return simd::Target::Sse4;
        case Isa::Avx2:
            return simd::Target::Avx2;
        case Isa::Avx512:
            return simd::Target::Avx512;
        case Isa::Neon:
            return simd::Target::Neon;
        default:
            return simd::Target::Scalar;
    }
}

}  // namespace

std::string_view version() { return THRONG_VERSION; }

bool isSupported(Isa isa) { return isa <= Isa::Neon && simd::isRunnable(targetOf(isa)); }

Isa bestIsa() {
    Isa best = Isa::Scalar;
    for (const Isa isa : kAllIsas) {
        if (isSupported(isa)) best = isa;
    }
    return best;
}

std::string_view name(Isa isa) {
    constexpr std::string_view kNames[] = {"auto", "scalar", "sse4", "avx2", "avx512", "neon"};
    return isa <= Isa::Neon ? kNames[static_cast<int>(isa)] : "unknown";
}

std::optional<Isa> parseIsa(std::string_view text) {
    if (text == name(Isa::Auto)) return Isa::Auto;
    for (const Isa isa : kAllIsas) {
        if (text == name(isa)) return isa;
    }
    return std::nullopt;
}

Result<detail::Context> detail::Context::resolve(const Runtime& runtime) {
    if (!isSupported(runtime.isa)) {
        std::string supported;
        for (const Isa isa : kAllIsas) {
            if (isSupported(isa)) supported.append(supported.empty() ? "" : ", ").append(name(isa));
        }
        return fail(ErrorCode::Unsupported, "this CPU cannot run ", name(runtime.isa), "; it has ",
                    supported);
    }
    const Isa isa = runtime.isa == Isa::Auto ? bestIsa() : runtime.isa;
    return Context{runtime.executor != nullptr ? *runtime.executor : defaultExecutor(),
                   allocatorOrHeap(runtime.allocator), isa, targetOf(isa), runtime.profiler};
}

}  // namespace throng
