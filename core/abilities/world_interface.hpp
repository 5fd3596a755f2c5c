// What abilities ask of a world.
#pragma once

#include <optional>

#include "core/abilities/rules/rulebook.hpp"

namespace throng::detail::gameplay {

/// A search for the nearest finds this many, in case the first few have the wrong tags.
inline constexpr std::size_t kNearestFound = 4;

/// Who acts, and on what. The target is live or null.
struct TargetData {
    Character owner, target;
    std::optional<Vec3d> place;
};

struct Search {
    enum class Kind : std::uint8_t { Nearest, Area, Sweep };
    Kind kind;
    const SearchRule* rule;
    TargetData targetData;
    Id test = kNoId;     ///< of tags. Of an area, those who fail it may be left out
    bool picks = false;  ///< and so may all but the nearest few of the rest
};

struct TraceHit {
    Character hit;
    Vec3d place;
};

class WorldInterface {
public:
    /// Runs them as batches. The next three give the results, until the next call.
    virtual Status search(std::span<const Search> searches) = 0;
    /// Ids for characterFound(): ascending for an area, and otherwise nearest first.
    [[nodiscard]] virtual std::span<const std::uint32_t> found(std::size_t search) const = 0;
    /// If a pick's area was cut down to a few, searches all of it. Otherwise nobody.
    virtual Result<std::span<const std::uint32_t>> foundBeyond(std::size_t index, const Search& search) = 0;
    /// Prefetches for the first of those.
    virtual void expectFound(std::size_t search) const = 0;
    /// From an area's centre to one who was found.
    [[nodiscard]] virtual float distanceTo(std::size_t search, Character character) const = 0;
    [[nodiscard]] virtual TraceHit traceHit(std::size_t search) const = 0;
    /// Null if it has been removed.
    [[nodiscard]] virtual Character characterFound(std::uint32_t id) const = 0;

    /// Says that their abilities are about to run, so that their state can be prefetched.
    virtual void expect(std::span<const Character> characters) const = 0;

    [[nodiscard]] virtual Status checkClip(Clip clip) const = 0;
    [[nodiscard]] virtual Status checkType(CharacterType type) const = 0;
    virtual Status play(const TargetData& targetData, const PlayRule& rule, std::string_view warpTarget) = 0;
    /// Unless it has gone on to another.
    virtual Status stop(Character character, Clip clip) = 0;
    /// The aim has a target or a place.
    virtual Status seek(const TargetData& targetData, float arrivalRadius) = 0;
    virtual Status navigate(const TargetData& targetData, float arrivalRadius) = 0;
    virtual void wander(Character character) = 0;
    virtual void halt(Character character) = 0;
    [[nodiscard]] virtual std::uint64_t userBitsOf(Character character) const = 0;

protected:
    ~WorldInterface() = default;
};

}  // namespace throng::detail::gameplay
