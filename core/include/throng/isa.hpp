#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace throng {

/// The instruction set that kernels run on. All give the same bits.
enum class Isa : std::uint8_t { Auto, Scalar, Sse4, Avx2, Avx512, Neon };

/// Every instruction set but Auto, narrowest first on each architecture.
inline constexpr Isa kAllIsas[] = {Isa::Scalar, Isa::Sse4, Isa::Avx2, Isa::Avx512, Isa::Neon};

/// Whether this machine can run it. Auto and Scalar always can.
bool isSupported(Isa isa);

/// What Auto means on this machine.
Isa bestIsa();

/// "auto", "scalar", "sse4", "avx2", "avx512" or "neon".
std::string_view name(Isa isa);
std::optional<Isa> parseIsa(std::string_view text);

}  // namespace throng
