#pragma once

#include "core/base/prefetch.hpp"

namespace throng::detail {

/// Calls run(i) for each index below `count`, and before that each of fetch(i) in turn, kLead runs apart. A
/// long burst of prefetches would be dropped in part. Returns the first index whose run returns false, or the
/// count.
template <std::size_t kLead = 2, class Run, class... Fetch>
THRONG_FETCHER std::size_t runPipelined(std::size_t count, const Run& run, const Fetch&... fetch) {
    constexpr std::size_t kDepth = kLead * sizeof...(Fetch);
    for (std::size_t front = 0; count > 0 && front < count + kDepth; ++front) {
        std::size_t i = front + kLead;
        (((i -= kLead) < count ? fetch(i) : void()), ...);
        if (front >= kDepth && !run(front - kDepth)) return front - kDepth;
    }
    return count;
}

}  // namespace throng::detail
