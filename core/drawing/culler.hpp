#pragma once

#include <mutex>

#include "core/crowd/crowd_state.hpp"
#include "simd/drawing/kernels.hpp"

namespace throng::detail {

/// Runs World::cull(). It holds only scratch memory, and none until the first call.
class Culler {
public:
    explicit Culler(Allocator& allocator)
        : ranks_(allocator), blocks_(allocator), columns_(allocator), places_(allocator), lags_(allocator) {}

    /// Threads take turns. May throw std::bad_alloc, before it has written anything.
    Status cull(const CrowdState& crowd, const CullDef& def, Strided<Instance> instances,
                Strided<DrawBand> bands);

private:
    std::mutex mutex_;
    Array<simd::RankWord> ranks_;
    Array<simd::SeenBlock> blocks_;
    Array<simd::SeenColumns> columns_;
    Array<std::uint32_t> places_;
    Array<simd::LagBlock> lags_;  ///< of those awake, and then of those asleep
};

}  // namespace throng::detail
