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
};

}  // namespace throng
