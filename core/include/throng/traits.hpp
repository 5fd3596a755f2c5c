// What can be changed about a live character.
#pragma once

#include <cstdint>
#include <optional>

#include "throng/character.hpp"

namespace throng {

struct CharacterTraits {
    // clang-format off: generated from core/schema/traits.toml
    CharacterType type;
    std::uint32_t groups = 0;
    bool solid = false;
    bool avoids = false;
    // clang-format on

    friend bool operator==(const CharacterTraits&, const CharacterTraits&) = default;
};

/// What is null or unset stays as it is.
struct TraitChange {
    CharacterType type;
    std::optional<std::uint32_t> groups;
    std::optional<bool> solid, avoids;

    friend bool operator==(const TraitChange&, const TraitChange&) = default;

    /// Takes what the other sets.
    void overlay(const TraitChange& other) {
        if (other.type) type = other.type;
        if (other.groups) groups = other.groups;
        if (other.solid) solid = other.solid;
        if (other.avoids) avoids = other.avoids;
    }
};

}  // namespace throng
