#pragma once

#include "core/abilities/state.hpp"
#include "core/activation/lods.hpp"
#include "core/activation/sleep.hpp"
#include "core/animation/animator_state.hpp"
#include "core/animation/root_motion.hpp"
#include "core/codec/journal.hpp"
#include "core/contacts/contacts.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/drawing/culler.hpp"
#include "core/drawing/gaits.hpp"
#include "core/integration/ability_feed.hpp"
#include "core/mask/trails.hpp"
#include "core/movement/custom_modes.hpp"
#include "core/movement/motion.hpp"
#include "core/navigation/navigators.hpp"
#include "core/steering/crowding.hpp"
#include "core/steering/pursuit.hpp"
#include "core/traits/traits.hpp"
#include "core/world/step_hooks.hpp"
#include "core/world/system_list.hpp"
#include "core/world/world_hold.hpp"

namespace throng::detail {

/// A crowd, and the systems that step it.
struct WorldState final : CrowdState, TraitListener, Population {
    WorldState(const Context& resolved, const WorldDef& worldDef, Level&& ownLevel, Octree&& emptyOctree)
        : CrowdState(resolved, worldDef, std::move(ownLevel), std::move(emptyOctree)) {
        abilityFeed.attach(abilityState());
        animatorState().journal = abilityState().journal = &journal;
        animatorState().lock = abilityState().lock = &lock;
    }

    [[nodiscard]] const AnimatorState& animatorState() const { return *animator.state_; }
    [[nodiscard]] AnimatorState& animatorState() { return *animator.state_; }
    [[nodiscard]] const gameplay::State& abilityState() const { return *abilities.state_; }
    [[nodiscard]] gameplay::State& abilityState() { return *abilities.state_; }

    /// After this, neither adding `more` characters nor stepping them allocates.
    Status reserve(std::size_t more);
    /// Before anyone is other than upright. May throw std::bad_alloc.
    void prepareForGravity();
    Status stepNavigation(float seconds);
    /// Passes on the result of a call that gives these a drive.
    Status afterDrive(std::span<const Character> driven, Status given) {
        if (given) abilityFeed.slots().noteDrives(driven);
        return given;
    }
    void scheduleSteps(float seconds);

    Status makeRoom(CharacterType type, std::size_t more) override;
    void add(const SpawnDef& spawn, std::span<Character> handles,
             std::span<const std::uint32_t> order) override;
    void remove(Character character) override;

    void prepareFor(const CharacterDef& type, std::size_t more) override;
    void wake(std::uint32_t id) override { sleep.wake(*this, id); }
    void countChange(const CharacterTraits& before, const CharacterTraits& after) override;
    void followType(std::uint32_t id) override { abilityFeed.applySpeed(id); }

    Array<SystemEntry> systems{context.allocator};  ///< those below, in their order
    Listed<Motion> motion{systems, "space", context.allocator};
    Listed<CustomModes> customModes{systems, "crowd", context.allocator};
    Listed<nav::Navigators> navigators{systems, "navigation", *this};
    Navigation navigation{*this};
    Listed<Pursuit> pursuit{systems, "crowd", context.allocator, navigators};
    Listed<HostDriven> hostDriven{systems, "crowd", context};
    Listed<Crowding> crowding{systems, "space", context, hostDriven};
    Animator animator{makeOwned<AnimatorState>(context.allocator, context, &characters.handles())};
    Listed<RootMotionFeed> rootMotion{systems, "animation", context.allocator, animatorState()};
    Listed<AbilityFeed> abilityFeed{systems, "abilities", *this,
                                    AbilityFeed::Systems{pursuit, navigators, animator, animatorState(),
                                                         rootMotion, traits, trails, *this}};
    AbilitySystem abilities{makeOwned<gameplay::State>(context.allocator, context, def.seed,
                                                       &characters.handles(), &abilityFeed)};
    Listed<Sleep> sleep{systems, "space", context};
    Listed<Lods> lods{systems, "lods", context.allocator};
    Listed<Trails> trails{systems, "trails", context.allocator};
    Listed<Traits> traits{systems, "crowd", *this, *this};
    Listed<Contacts> contacts{systems, "contacts", context, def.avoidanceNeighbors};
    Listed<Gaits> gaits{systems, "drawing", context.allocator};
    mutable Culler culler{context.allocator};
    StepHooks* hooks = nullptr;

    Journal journal{context.allocator};
    /// Its snapshots share this, so that no later world can be taken for it.
    std::shared_ptr<const void> identity = std::allocate_shared<char>(HostAllocator<char>(context.allocator));
};

}  // namespace throng::detail
