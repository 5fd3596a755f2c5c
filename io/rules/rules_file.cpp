#include "throng/io/rules_file.hpp"

#include "io/base/files.hpp"
#include "io/rules/rule_keys.hpp"
#include "io/rules/value_keys.hpp"
#include "io/scene/names.hpp"

namespace throng::io {
namespace {

template <class Query>
Result<Query> parseQuery(std::string_view keys, Query (*read)(TableReader&)) {
    return guarded([&]() -> Result<Query> {
        const std::filesystem::path source = "the query";
        const Result<toml::table> document = parseToml("query = { " + std::string(keys) + " }", source);
        THRONG_TRY(document.status());
        TableReader root(*document, source);
        Query query;
        root.within("query", [&](TableReader& own) { query = read(own); });
        THRONG_TRY(root.finish());
        return query;
    });
}

}  // namespace

RuleTables::RuleTables(TableReader& root)
    : tags_(root.table("tags")),
      attributes_(root.table("attributes")),
      curves_(root.tables("curve")),
      effects_(root.tables("effect")),
      abilities_(root.tables("ability")) {}

Status RuleTables::read(Scene& scene) {
    if (tags_) THRONG_TRY(readTags(*tags_, scene));
    for (TableReader& curve : curves_) THRONG_TRY(readCurve(curve, scene));
    if (attributes_) THRONG_TRY(readAttributes(*attributes_, scene));
    for (TableReader& effect : effects_) THRONG_TRY(readEffect(effect, scene));
    for (TableReader& ability : abilities_) THRONG_TRY(readAbility(ability, scene));
    return {};
}

std::size_t lineFor(const Scene& scene, const Status& fault) {
    std::size_t line = 0;
    for (const RuleLine& entry : scene.ruleLines) {
        if (fault.message().starts_with(entry.rule) && (line == 0 || !entry.rule.empty())) line = entry.line;
    }
    return line;
}

Status provideTag(const Scene& scene, const std::string& name, AbilitySystem& abilities) {
    return scene.rules.tagsMustBeListed || abilities.knowsTag(name) ? abilities.findTag(name).status()
                                                                    : abilities.define({.tags = {name}});
}

Status defineOwnRules(const Scene& scene, std::vector<NamedClip> clips, std::span<const CharacterType> types,
                      AbilitySystem& abilities) {
    Rules rules = scene.rules;
    rules.clips = std::move(clips);
    for (const SceneTagType& use : scene.tagTypes) {
        const auto crowd = std::ranges::find(scene.crowds, use.crowd, &SceneCrowd::name);
        if (crowd == scene.crowds.end() || use.crowd.empty())
            return locate(badFile(unknownName("crowd", use.crowd, scene.crowds)), scene.source, use.line);
        rules.tagTraits[use.rule].change.type = types[crowd - scene.crowds.begin()];
    }
    if (rules.kinds.empty()) rules.kinds = kindsOfCrowds(scene, types);
    if (const Status defined = abilities.define(rules); !defined)
        return locate(defined, scene.source, lineFor(scene, defined));
    for (const std::string& name : scene.listenedTags) {
        THRONG_TRY(locate(provideTag(scene, name, abilities), scene.source, lineFor(scene, {})));
        THRONG_TRY(abilities.listen(*abilities.findTag(name)));
    }
    return {};
}

Status defineRules(std::string_view toml, const std::filesystem::path& source, std::vector<NamedClip> clips,
                   AbilitySystem& abilities, const std::vector<NamedFunction>& functions) {
    return guarded([&]() -> Status {
        const Result<toml::table> document = parseToml(toml, source);
        THRONG_TRY(document.status());
        TableReader root(*document, source, &functions);
        RuleTables tables(root);
        std::vector<TableReader> kinds = root.tables("kind");
        THRONG_TRY(root.finish());
        Scene scene{.source = source};
        THRONG_TRY(tables.read(scene));
        for (TableReader& kind : kinds) THRONG_TRY(readKind(kind, scene));
        return defineOwnRules(scene, std::move(clips), {}, abilities);
    });
}

Result<TagQuery> parseTagQuery(std::string_view keys) { return parseQuery(keys, readQuery); }
Result<EffectQuery> parseEffectQuery(std::string_view keys) { return parseQuery(keys, readEffectQuery); }

}  // namespace throng::io
