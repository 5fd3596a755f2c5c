#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

/// A large batch is stored in spatial order from the start, rather than a slice in each step.
Result<Array<std::uint32_t>> storageOrder(const CrowdState& crowd, Strided<const Vec3d> feet);
/// Issues the handles, and gives each character its lane and its footing. There must be room for them.
void addCharacters(CrowdState& crowd, const SpawnDef& def, std::span<Character> handles,
                   std::span<const std::uint32_t> order);

}  // namespace throng::detail
