// A game's tags, attributes, effects and abilities, which refer to each other by name, in any order.
#pragma once

#include <string>
#include <vector>

#include "throng/ability.hpp"
#include "throng/effect.hpp"
#include "throng/traits.hpp"

namespace throng {

struct NamedClip {
    std::string name;
    Clip clip;  ///< from the world's Animator
};

/// In a world, whoever holds the tag has these traits, from the start of the next step.
struct TagTraits {
    std::string tag;
    TraitChange change;
};

struct AttributeBase {
    std::string attribute;
    float base = 0;
};

enum class SpawnDrive : std::uint8_t {
    Idle,
    Wander,
    FollowOwner,  ///< it finds its way to the one who spawned it
    ChaseTarget,  ///< likewise to that ability's target or place, if there is one
};

/// What a Spawn step makes. It is given these in their order, and the one who spawned it is the source of its
/// effects. Abilities that start on being granted have that one as their instigator, and the same target.
struct CharacterKind {
    std::string name;
    CharacterType type;
    std::uint64_t userBits = 0;
    SpawnDrive drive = SpawnDrive::Idle;
    std::vector<AttributeBase> attributes;
    TagNames tags;
    std::vector<std::string> effects, abilities;
    float effectLevel = 1, abilityLevel = 1;
};

struct Rules {
    TagNames tags;  ///< parents need not be listed
    std::vector<TagRedirect> tagRedirects;
    /// Refuses a tag that is not listed, here or earlier. Otherwise using a tag registers it.
    bool tagsMustBeListed = false;

    std::vector<CurveDef> curves;
    std::vector<AttributeDef> attributes;
    std::vector<EffectDef> effects;
    std::vector<AbilityDef> abilities;
    std::vector<NamedClip> clips;

    TagNames cueHandlers;  ///< the cues that the host can show; any other falls back to a parent among them
    /// In a world, whoever holds one of these has no input, speed or jump of its own.
    TagNames immobilizingTags;
    /// These and their children have Visibility::Owner and Visibility::Server.
    TagNames ownerOnlyTags, serverOnlyTags;
    std::vector<TagTraits> tagTraits;  ///< where two set the same trait, the later wins
    std::vector<CharacterKind> kinds;  ///< their indices count on from those of earlier rules
};

}  // namespace throng
