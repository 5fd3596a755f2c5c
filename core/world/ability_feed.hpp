#pragma once

#include "core/abilities/searches.hpp"
#include "core/crowd/system.hpp"

namespace throng::detail {

/// Steps a world's AbilitySystem, and joins it to movement, the octree, root motion and the mask.
class AbilityFeed : public System, public gameplay::WorldInterface {
public:
    AbilityFeed(WorldState& world, Allocator& allocator) : world_(world), searches_(allocator) {}

    // Each completes even if it fails.

    /// Before the characters are driven.
    Status begin(float seconds);
    /// Once the world's events are in order.
    Status finish();

    /// Scales its type's speeds as its attributes and tags say.
    void applySpeed(std::uint32_t id);

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    void addCharacters(CrowdState& crowd, std::span<const Character> characters) override;
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override;
    void shift(Vec3d offset) override;
    static void visitState(const Archive<AbilityFeed>& archive, const Archive<CrowdState>& crowd);

    Status search(std::span<const gameplay::Search> searches) override;
    [[nodiscard]] std::span<const std::uint32_t> found(std::size_t search) const override {
        return searches_.found(search);
    }
    Result<std::span<const std::uint32_t>> foundBeyond(std::size_t index,
                                                       const gameplay::Search& search) override;
    [[nodiscard]] float distanceTo(std::size_t search, Character character) const override;
    [[nodiscard]] gameplay::TraceHit traceHit(std::size_t search) const override {
        return searches_.traceHit(search);
    }
    [[nodiscard]] Character characterFound(std::uint32_t id) const override;
    void expectFound(std::size_t search) const override;
    void expect(std::span<const Character> characters) const override;
    [[nodiscard]] Status checkClip(Clip clip) const override;
    [[nodiscard]] Status checkType(CharacterType type) const override;
    Status play(const gameplay::TargetData& targetData, const gameplay::PlayRule& rule,
                std::string_view warpTarget) override;
    Status stop(Character character, Clip clip) override;
    Status seek(const gameplay::TargetData& targetData, float arrivalRadius) override;
    Status navigate(const gameplay::TargetData& targetData, float arrivalRadius) override;
    void wander(Character character) override;
    void halt(Character character) override;
    [[nodiscard]] std::uint64_t userBitsOf(Character character) const override;

private:
    /// Returns false if memory has run out.
    bool applyMobility(std::uint32_t id);
    void passOn(const Event& event);
    [[nodiscard]] Playback playbackOf(Character character) const;

    WorldState& world_;
    Searches searches_;
};

}  // namespace throng::detail
