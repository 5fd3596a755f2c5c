// What the calls that take a list of characters share.
#pragma once

#include "core/crowd/crowd_state.hpp"

namespace throng::detail {

enum class Needs : std::uint8_t { Nothing, ControlBlocks };

/// Calls apply(lane, id, i) for the i-th character, if check() passes and all are live.
template <class Check, class Apply>
Status forEachLane(CrowdState& crowd, std::span<const Character> characters, Needs needs, Check&& check,
                   Apply&& apply) {
    return guarded([&]() -> Status {
        THRONG_TRY(crowd.checkLive(characters));
        THRONG_TRY(check());
        if (needs == Needs::ControlBlocks && !characters.empty()) crowd.characters.addControlBlocks();
        for (std::size_t i = 0; i < characters.size(); ++i)
            apply(crowd.characters.lane(characters[i].index), characters[i].index, i);
        return {};
    });
}

/// Calls apply(lane, id) for each character, if all are live.
template <class Apply>
Status forEachLane(CrowdState& crowd, std::span<const Character> characters, Apply&& apply) {
    return forEachLane(
        crowd, characters, Needs::Nothing, [] { return Status(); },
        [&](const Lane& lane, std::uint32_t id, std::size_t /*i*/) { apply(lane, id); });
}

/// A vector for each character, and what a message calls one of them.
struct VectorsFor {
    std::string_view what;
    Strided<const Vec3> vectors;
    Needs needs = Needs::Nothing;
    float limit = kMaxSpeed;
};

template <class Apply>
void applyInStorageOrder(CharacterBlocks& awake, std::span<const std::uint32_t> places,
                         const Strided<const Vec3> vectors, const Apply apply) {
    constexpr std::size_t kAhead = StorageOrder::kAhead;
    for (std::size_t first = 0; first < places.size(); first += simd::kBlockSize) {
        if (first + kAhead + simd::kBlockSize <= places.size()) {
            const simd::MotionBlock& next = awake.motion[(first + kAhead) / simd::kBlockSize];
            THRONG_PREFETCH(next.flags, 0);
            for (int line = 0; line < 3; ++line) THRONG_PREFETCH(&next.input, line * kCacheLine);
            for (const std::uint32_t place : places.subspan(first + kAhead, simd::kBlockSize))
                THRONG_PREFETCH(vectors.first(), place * vectors.strideBytes());
        }
        const Lane head = awake[first];
        const std::uint32_t* const ids = &awake.ids[first];
        const auto count = static_cast<int>(std::min<std::size_t>(simd::kBlockSize, places.size() - first));
        for (int i = 0; i < count; ++i) {
            if (const std::uint32_t place = places[first + i]; place < vectors.size())
                apply(Lane{head.motion, head.drive, head.pursuit, head.control, head.gravity, i}, ids[i],
                      vectors[place]);
        }
    }
}

/// Calls apply(lane, id, vector) for each character, if all are live and all the vectors are valid. It may
/// take them in any order, so it must leave everyone where they are stored.
template <class Apply>
Status forEachLane(CrowdState& crowd, std::span<const Character> characters, const VectorsFor& given,
                   Apply&& apply) {
    const auto check = [&]() -> Status {
        THRONG_TRY(checkOneEach("vectors", given.vectors.size(), characters.size(), false));
        return checkVectors(given.what, given.vectors, given.limit);
    };
    const StorageOrder order(crowd.characters, characters, crowd.listOrder);
    if (order.empty())
        return forEachLane(
            crowd, characters, given.needs, check,
            [&](const Lane& lane, std::uint32_t id, std::size_t i) { apply(lane, id, given.vectors[i]); });
    return guarded([&]() -> Status {
        THRONG_TRY(check());
        if (given.needs == Needs::ControlBlocks) crowd.characters.addControlBlocks();
        applyInStorageOrder(crowd.characters.awake, order.places(), given.vectors, apply);
        return {};
    });
}

}  // namespace throng::detail
