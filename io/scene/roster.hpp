// Who is in a simulation: each character's id and crowd.
#pragma once

#include <span>
#include <vector>

#include "io/scene/progress.hpp"

namespace throng::io {

class Roster {
public:
    explicit Roster(std::size_t crowds) : crowds_(crowds) {}

    /// They get the next ids.
    void add(std::size_t crowd, std::span<const Character> characters);
    /// Gives ids to those of a recording's characters that are new. The first to have an index has it as its
    /// id, unless that has been passed.
    void follow(std::span<const Character> recorded);
    /// Drops those whom the world no longer has.
    void prune(const World& world);
    /// Those who are there now are the ones that the scene starts with.
    void markStart();

    /// Leaves the progress alone if nobody has come or gone.
    void describe(Progress& progress) const;
    [[nodiscard]] bool fits(const Progress& progress) const;
    /// The world has been restored.
    void resume(const Progress& progress, const World& world);

    /// By id.
    [[nodiscard]] std::span<const Character> all() const { return all_; }
    [[nodiscard]] std::span<const Character> crowd(std::size_t index) const { return crowds_[index]; }

    struct Entry {
        std::uint64_t id = 0;
        std::uint32_t generation = 0, crowd = 0;
    };
    /// Null for a stranger. One who has been removed is known until its index is used again.
    [[nodiscard]] const Entry* find(Character character) const {
        const bool isKnown = character && character.index < entries_.size() &&
                             entries_[character.index].generation == character.generation;
        return isKnown ? &entries_[character.index] : nullptr;
    }
    [[nodiscard]] std::size_t indexLimit() const { return entries_.size(); }
    [[nodiscard]] std::uint64_t idLimit() const { return idLimit_; }
    [[nodiscard]] std::size_t startCount() const { return starters_.size(); }

private:
    void enter(Character character, std::uint64_t id, std::size_t crowd);

    std::vector<Character> all_;
    std::vector<std::vector<Character>> crowds_;
    std::vector<Entry> entries_;  ///< by index
    std::uint64_t idLimit_ = 0;
    std::vector<Character> starters_;
    std::vector<std::size_t> startSizes_;  ///< by crowd
};

}  // namespace throng::io
