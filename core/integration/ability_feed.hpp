#pragma once

#include "core/abilities/worker.hpp"
#include "core/animation/animator_state.hpp"
#include "core/animation/root_motion.hpp"
#include "core/crowd/system.hpp"
#include "core/integration/attack_slots.hpp"
#include "core/integration/navigate.hpp"
#include "core/integration/summons.hpp"
#include "core/mask/trails.hpp"
#include "core/traits/traits.hpp"

namespace throng::detail {

/// Steps a world's AbilitySystem, and joins it to movement, the octree, root motion and the mask.
class AbilityFeed : public System, public gameplay::WorldInterface {
public:
    /// What abilities act on. The constructor uses none of it, so some may not have been made yet.
    struct Systems {
        Pursuit& pursuit;
        nav::Navigators& navigators;
        Animator& animator;
        AnimatorState& animatorState;
        RootMotionFeed& rootMotion;
        Traits& traits;
        Trails& trails;
        Population& population;
    };

    AbilityFeed(CrowdState& crowd, const Systems& systems);
    /// Before any other call.
    void attach(gameplay::State& state);
    /// All that a step needs of memory before it starts. May throw std::bad_alloc.
    void prepareStep();

    // Each completes even if it fails.

    /// Before the characters are driven.
    Status begin(float seconds);
    /// Once the world's events are in order. It may add and remove characters.
    Status finish();

    /// Scales its type's speeds as its attributes and tags say.
    void applySpeed(std::uint32_t id);

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    void addCharacters(CrowdState& crowd, std::span<const Character> characters) override;
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;
    void shift(Vec3d offset) override;
    static void visitState(const Archive<AbilityFeed>& archive, const Archive<CrowdState>& crowd);

    [[nodiscard]] Status checkClip(Clip clip) const override;
    [[nodiscard]] Status checkType(CharacterType type) const override;
    [[nodiscard]] gameplay::Searches& searches() override { return *searches_; }
    [[nodiscard]] AttackSlots& slots() override { return slots_; }
    Status carryOut(const gameplay::ClipOrder& order) override;
    void carryOutClipOrders(std::span<gameplay::RangeWorker> workers) override;
    Status drive(const gameplay::StepRule& step, const gameplay::TargetData& targetData) override;
    void addPursuers(std::ptrdiff_t change) override;
    bool driveAlone(const gameplay::StepRule& step, const gameplay::TargetData& targetData,
                    std::ptrdiff_t& pursuers) override;
    void applyMobility(std::span<const std::uint32_t> ids) override;
    [[nodiscard]] std::optional<gameplay::ClipEventKind> meaningOf(const Event& event) const override;
    void expectClipEvent(std::uint32_t id) const override;
    void expectDrive(std::uint32_t id, Character target) const override;
    void addUserBits(std::span<AbilityEvent> events) const override;

private:
    /// Gives those whose tags have changed their traits.
    void followTags();
    void applyMobilityOf(std::uint32_t id);
    /// Carries out all of their orders for clips, or none. May throw std::bad_alloc.
    Status request(std::span<const gameplay::RangeWorker> workers);
    void signalCompletion(Tag completion);
    [[nodiscard]] Vec3d goalOf(const gameplay::TargetData& targetData) const;
    [[nodiscard]] Playback playbackOf(Character character) const;

    CrowdState& crowd_;
    Systems systems_;
    gameplay::State* state_ = nullptr;
    Owned<gameplay::Searches> searches_;
    AttackSlots slots_;
    Summons summons_;
    Array<ClipRequest> requests_;  ///< scratch
};

}  // namespace throng::detail
