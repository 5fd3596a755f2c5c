#pragma once

#include "core/abilities/state.hpp"
#include "core/integration/navigate.hpp"
#include "core/integration/spawn_places.hpp"
#include "core/traits/traits.hpp"

namespace throng::detail {

/// Adds characters to all of a world's systems, and takes them out.
class Population {
public:
    /// May throw std::bad_alloc.
    virtual Status makeRoom(CharacterType type, std::size_t more) = 0;
    /// Into that room. The character handles[order[i]] takes the i-th new slot.
    virtual void add(const SpawnDef& spawn, std::span<Character> handles,
                     std::span<const std::uint32_t> order) = 0;
    virtual void remove(Character character) = 0;

protected:
    ~Population() = default;
};

/// Carries out Spawn and Remove steps at the end of a world's step, by character index, as a host's calls
/// would.
class Summons {
public:
    struct Systems {
        Population& population;
        Pursuit& pursuit;
        nav::Navigators& navigators;
        Traits& traits;
    };

    Summons(CrowdState& crowd, const Systems& systems);

    /// Failures stay in the state's faults.
    void spawn(gameplay::State& state);
    // The events are published between these two, while those who leave still have their user bits.
    static void announceRemovals(gameplay::State& state);
    void remove(gameplay::State& state);

private:
    [[nodiscard]] std::optional<SpawnPlaces::Request> requestOf(gameplay::State& state,
                                                                const gameplay::StepRule& step,
                                                                const gameplay::TargetData& aim) const;
    /// Leaves the new characters in `handles_`. May throw std::bad_alloc.
    Status add(gameplay::State& state, const gameplay::StepRule& step, const gameplay::TargetData& aim);
    Status drive(SpawnDrive drive, const gameplay::TargetData& aim);
    /// Returns whether anyone came.
    bool takeStep(gameplay::State& state, const gameplay::Lookup& order);

    CrowdState& crowd_;
    Systems systems_;

    // Scratch.
    SpawnPlaces places_;
    Array<gameplay::Lookup> orders_;
    Array<Vec3d> feet_;
    Array<Character> handles_;
    Array<std::uint32_t> slotOrder_;
};

}  // namespace throng::detail
