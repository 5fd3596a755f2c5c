#pragma once

#include "core/crowd/crowd_state.hpp"
#include "core/crowd/system.hpp"

namespace throng::detail {

/// The other systems, as far as a change of traits concerns them.
class TraitListener {
public:
    /// Makes room for `more` characters like this. May throw std::bad_alloc.
    virtual void prepareFor(const CharacterDef& def, std::size_t more) = 0;
    /// Before a sleeper's capsule or groups change.
    virtual void wake(std::uint32_t id) = 0;
    /// Also for each character of a world that is being loaded.
    virtual void countChange(const CharacterTraits& before, const CharacterTraits& after) = 0;
    /// After its type has changed.
    virtual void followType(std::uint32_t id) = 0;

protected:
    ~TraitListener() = default;
};

/// How one character differs from a plain one of the type in its lane.
struct TraitLayers {
    TraitChange own;  ///< by the host's calls. It has a type only while a tag gives it another
    TraitChange fromTags;
};

/// Keeps the rows of types that the kernels read, and changes which one a live character has.
///
/// The types' own rows come first. After them is one for each other mix of groups, solidity and avoidance
/// that has been asked for. Those depend on a world's history, so no hash or file holds their numbers.
class Traits : public System {
public:
    Traits(CrowdState& crowd, TraitListener& listener)
        : crowd_(crowd),
          listener_(listener),
          layers_(crowd.context.allocator),
          derived_(crowd.context.allocator) {}

    /// After this, addType() cannot fail. May throw std::bad_alloc.
    void reserveType();
    CharacterType addType(const CharacterDef& def);
    [[nodiscard]] Status checkType(CharacterType type) const;

    /// They must be live. changeOf(i) is for the i-th. May throw std::bad_alloc, having changed nothing.
    template <class ChangeOf>
    void change(std::span<const Character> characters, const ChangeOf& changeOf) {
        for (std::size_t i = 0; i < characters.size(); ++i)
            prepare(characters[i].index, withOwn(characters[i].index, changeOf(i)));
        for (std::size_t i = 0; i < characters.size(); ++i)
            adopt(characters[i].index, withOwn(characters[i].index, changeOf(i)));
    }
    /// Replaces what its tags change. Likewise.
    void followTags(std::uint32_t id, const TraitChange& change);

    [[nodiscard]] CharacterTraits of(std::uint32_t id) const;
    /// Those that the type gives.
    [[nodiscard]] CharacterTraits of(CharacterType type) const;

    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;
    static void visitState(const Archive<Traits>& archive, const Archive<CrowdState>& crowd);

private:
    struct DerivedRow {
        CharacterTraits traits;
        std::int32_t row;
    };

    [[nodiscard]] TraitLayers layersOf(std::uint32_t id) const;
    [[nodiscard]] TraitLayers withOwn(std::uint32_t id, const TraitChange& change) const;
    /// `type` is the one that it has unless a layer names another.
    [[nodiscard]] CharacterTraits traitsFrom(CharacterType type, const TraitLayers& layers) const;
    /// Adds it if need be.
    std::int32_t rowFor(const CharacterTraits& traits);
    void reserveRows();
    void addRows(const CharacterDef& def, std::size_t typeIndex);
    void prepare(std::uint32_t id, const TraitLayers& layers);
    void adopt(std::uint32_t id, TraitLayers layers);
    /// Gives those who differ from their types their rows again, by the numbers that they have now.
    void renumber();

    CrowdState& crowd_;
    TraitListener& listener_;
    Array<TraitLayers> layers_;  ///< by id; it may be short
    Array<DerivedRow> derived_;  ///< in the order of their traits
};

}  // namespace throng::detail
