// Gives a scene's rules to its world, and plays the events that use them.
#pragma once

#include "throng/io/scene.hpp"

namespace throng::io {

inline bool usesRules(Action action) { return action >= Action::ApplyEffect && action <= Action::Send; }

/// Also refuses any event that names a rule which is not there. A scene without rules defines none.
Status defineRules(const Scene& scene, std::vector<NamedClip> clips, std::span<const CharacterType> types,
                   AbilitySystem& abilities);

/// `others` are the members of RuleUse::others, if the event has any.
Status useRules(const SceneEvent& event, std::span<const Character> members,
                std::span<const Character> others, AbilitySystem& abilities);

}  // namespace throng::io
