#pragma once

#include <cstdint>
#include <string_view>

namespace throng {

/// Rises with every release in which the same calls give other state hashes. Recordings carry it, and those
/// that do not are of revision 1.
inline constexpr std::uint32_t kSimulationRevision = 3;

/// The linked library's version, as "major.minor.patch".
std::string_view version();

}  // namespace throng
