// What the calls that take a list of characters share.
#pragma once

#include "core/world/world_state.hpp"

namespace throng::detail {

enum class Needs : std::uint8_t { Nothing, ControlBlocks };

/// Calls apply(lane, id, i) for the i-th character, if check() passes and all are live.
template <class Check, class Apply>
Status forEachLane(WorldState& world, std::span<const Character> characters, Needs needs, Check&& check,
                   Apply&& apply) {
    return guarded([&]() -> Status {
        THRONG_TRY(world.checkLive(characters));
        THRONG_TRY(check());
        if (needs == Needs::ControlBlocks && !characters.empty()) world.characters.addControlBlocks();
        for (std::size_t i = 0; i < characters.size(); ++i)
            apply(world.characters.lane(characters[i].index), characters[i].index, i);
        return {};
    });
}

/// Calls apply(lane, id) for each character, if all are live.
template <class Apply>
Status forEachLane(WorldState& world, std::span<const Character> characters, Apply&& apply) {
    return forEachLane(
        world, characters, Needs::Nothing, [] { return Status(); },
        [&](const Lane& lane, std::uint32_t id, std::size_t /*i*/) { apply(lane, id); });
}

/// A vector for each character, and what a message calls one of them.
struct VectorsFor {
    std::string_view what;
    Strided<const Vec3> vectors;
    Needs needs = Needs::Nothing;
    float limit = kMaxSpeed;
};

/// Calls apply(lane, id, vector) for each character, if all are live and all the vectors are valid.
template <class Apply>
Status forEachLane(WorldState& world, std::span<const Character> characters, const VectorsFor& given,
                   Apply&& apply) {
    const auto check = [&]() -> Status {
        THRONG_TRY(checkOneEach("vectors", given.vectors.size(), characters.size(), false));
        return checkVectors(given.what, given.vectors, given.limit);
    };
    return forEachLane(
        world, characters, given.needs, check,
        [&](const Lane& lane, std::uint32_t id, std::size_t i) { apply(lane, id, given.vectors[i]); });
}

}  // namespace throng::detail
