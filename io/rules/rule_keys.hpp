// A scene's tags, curves, attributes, effects and abilities.
#pragma once

#include "io/scene/table_reader.hpp"
#include "throng/io/scene.hpp"

namespace throng::io {

Status readTags(TableReader& table, Scene& scene);
Status readCurve(TableReader& table, Scene& scene);
Status readAttributes(TableReader& table, Scene& scene);
Status readEffect(TableReader& table, Scene& scene);
Status readAbility(TableReader& table, Scene& scene);

/// Those five kinds of table, among a file's.
class RuleTables {
public:
    explicit RuleTables(TableReader& root);

    Status read(Scene& scene);

private:
    std::optional<TableReader> tags_, attributes_;
    std::vector<TableReader> curves_, effects_, abilities_;
};

/// Defines the scene's own rules, and listens to its tags. `types` is by crowd.
Status defineOwnRules(const Scene& scene, std::vector<NamedClip> clips, std::span<const CharacterType> types,
                      AbilitySystem& abilities);
/// Registers a tag that no rule uses, unless the scene's tags must be listed.
Status provideTag(const Scene& scene, const std::string& name, AbilitySystem& abilities);
/// Of the rule that a message starts with, the later if there are two; or else of [tags].
std::size_t lineFor(const Scene& scene, const Status& fault);

/// The keys of an event from Action::ApplyEffect to Action::Send.
void readRuleUse(TableReader& table, const Scene& scene, SceneEvent& event);
/// What a crowd starts with.
std::vector<SceneEvent> readEndowment(TableReader& table, const Scene& scene);
/// A [[kind]], which only a file of rules has.
Status readKind(TableReader& table, Scene& scene);
/// If any of its abilities spawns, a kind for each crowd; otherwise none. `types` is by crowd.
std::vector<CharacterKind> kindsOfCrowds(const Scene& scene, std::span<const CharacterType> types);

}  // namespace throng::io
