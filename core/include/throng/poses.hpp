// Where characters are and how they face, a batch at a time, for a host that converts them straight into its
// own transforms. World::read() is simpler, and costs such a host a second pass.
#pragma once

#include <cstdint>
#include <span>

#include "throng/memory.hpp"
#include "throng/world.hpp"

namespace throng {

/// Some of a list, in any order.
struct PoseBatch {
    static constexpr std::size_t kMost = 64;

    /// Sets each one's element to valueOf(i), and meanwhile prefetches those of the next batch.
    template <class T>
    void write(const Strided<T> output, const auto valueOf) const {
        if (output.empty()) return;

        const std::span<const std::uint32_t> own = places;
        [[maybe_unused]] const std::span<const std::uint32_t> next = nextPlaces;
        for (std::size_t i = 0; i < own.size(); ++i) {
#if defined(__GNUC__)
            if (i < next.size()) {
                // NOLINTBEGIN(performance-no-int-to-ptr): the element need not exist
                const auto start =
                    reinterpret_cast<std::uintptr_t>(output.first()) + next[i] * output.strideBytes();
                __builtin_prefetch(reinterpret_cast<const void*>(start));
                if (sizeof(T) > sizeof(float))
                    __builtin_prefetch(reinterpret_cast<const void*>(start + sizeof(T) - 1));
                // NOLINTEND(performance-no-int-to-ptr)
            }
#endif
            if (own[i] < output.size()) output.set(own[i], valueOf(i));
        }
    }

    /// As ReadBuffers::yaws has it.
    [[nodiscard]] float yawAboutUp(std::size_t i) const { return hasGravity ? ownYaws[i] : yaws[i]; }

    std::span<const std::uint32_t> places, nextPlaces;  ///< in the list; past its end for one to skip
    bool tilts = false;                                 ///< otherwise every pitch and roll is zero
    bool hasGravity = false;  ///< otherwise everyone is upright, and `ownYaws` is not filled
    alignas(kCacheLine) double feet[3][kMost];
    float pitches[kMost], yaws[kMost], rolls[kMost];  ///< about the world's axes
    float ownYaws[kMost];
};

using PoseSink = void (*)(const void* context, const PoseBatch& batch);

/// Calls sink(context, batch) until all are covered. `rewind` is the share of the last step to go back by,
/// from 0 to 1. A stale handle is refused before any batch.
Status readPoses(const World& world, std::span<const Character> characters, double rewind, PoseSink sink,
                 const void* context);

}  // namespace throng
