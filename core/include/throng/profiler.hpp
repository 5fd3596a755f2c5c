// Hands the kernels' zones to a host's profiler, such as Tracy, Superluminal or Unreal Insights.
#pragma once

#include <cstdint>
#include <span>

namespace throng {

/// A kernel. It is static, so its address identifies it. The set of kernels may change between releases.
struct ZoneSite {
    const char* name;                  ///< such as "move"
    const char* phase;                 ///< the name of the Phase that it usually runs in
    const char* items;                 ///< what it counts, such as "moves"
    const char* slowPath = nullptr;    ///< what its slow items did, if it has a fast path
    const char* truncation = nullptr;  ///< what became of its truncated items, if it has a limit
};

/// All of them, in the order of a step.
std::span<const ZoneSite* const> zoneSites();

/// One run of a kernel, or one task of that run. The counts are final in Profiler::end(), and zero for a
/// task.
struct Zone {
    const ZoneSite* site = nullptr;
    bool isTask = false;
    std::uint64_t items = 0;
    std::uint64_t slowItems = 0;
    std::uint64_t truncatedItems = 0;
};

/// Kernels are announced on the thread that called Throng, and their tasks on the executor's threads, all at
/// once. On each thread zones nest. A kernel with nothing to do has none.
class Profiler {
public:
    virtual ~Profiler() = default;

    virtual void begin(const Zone& zone) = 0;
    virtual void end(const Zone& zone) = 0;

    /// Asked after a kernel's end(). To run it again on the same input, put all of the Allocator's memory
    /// back as it was at begin(), and return true.
    virtual bool repeats(const Zone& /*zone*/) { return false; }
};

}  // namespace throng
