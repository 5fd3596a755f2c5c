// [tags], [[curve]] and [attributes].
#include "io/base/files.hpp"
#include "io/rules/rule_keys.hpp"
#include "io/rules/value_keys.hpp"
#include "io/scene/trait_keys.hpp"
#include "throng/io/unreal_files.hpp"

namespace throng::io {
namespace {

void readBound(TableReader& table, std::string_view key, AttributeBound& bound) {
    constexpr double kInfinite = std::numeric_limits<double>::infinity();
    if (table.hasText(key)) {
        bound = readRequiredText(table, key);
    } else if (const std::optional<double> number = table.number(key, -kInfinite, kInfinite)) {
        bound = static_cast<float>(std::clamp(*number, -kLargestNumber, kLargestNumber));
    }
}

void readAttribute(TableReader& table, AttributeDef& def) {
    readFloat(table, "base", def.base, -kLargestNumber, kLargestNumber);
    readBound(table, "min", def.min);
    readBound(table, "max", def.max);
    readFlag(table, "everyone", def.everyoneHasIt);
    readFlag(table, "last_override_wins", def.lastOverrideWins);
    readFlag(table, "only_worst_penalty", def.keepsOnlyWorstPenalty);
    def.allowsModifier = readFormula(table, "allows_modifier");
    def.afterModifier = readOutputs(table, "after_modifier");
    readFlag(table, "meta", def.isMeta);
    def.emptiedEvent = table.text("emptied_event").value_or("");
    readChoice<AttributeRole>(
        table, "role", def.role,
        {{"walk_speed", AttributeRole::WalkSpeed}, {"speed_scale", AttributeRole::SpeedScale}});
    readFlag(table, "report", def.reportsChanges);
    readChoice<Visibility>(
        table, "visible_to", def.visibility,
        {{"everyone", Visibility::Everyone}, {"owner", Visibility::Owner}, {"server", Visibility::Server}});
}

/// A type is a crowd's name in a scene, and in a file of rules its number in the world, from 0.
void readTagTraits(TableReader& table, Scene& scene) {
    TagTraits traits = {readRequiredText(table, "tag"), readTraitChange(table)};
    if (table.hasText("type")) {
        scene.tagTypes.push_back(
            {scene.rules.tagTraits.size(), readRequiredText(table, "type"), table.line("type")});
    } else if (const std::optional<std::int64_t> number = table.integer("type", 0, kMaxCharacters)) {
        traits.change.type = {static_cast<std::uint32_t>(*number), 1};
    }
    scene.rules.tagTraits.push_back(std::move(traits));
}

}  // namespace

Status readTags(TableReader& table, Scene& scene) {
    Rules& rules = scene.rules;
    scene.ruleLines.push_back({"", table.line()});
    rules.tags = table.texts("names");
    const std::vector<std::string> files = table.texts("files");
    rules.tagsMustBeListed = table.boolean("strict").value_or(table.has("names") || table.has("files"));
    table.within("redirects", [&](TableReader& redirects) {
        for (const std::string_view from : redirects.keys())
            rules.tagRedirects.push_back({std::string(from), readRequiredText(redirects, from)});
    });
    rules.cueHandlers = table.texts("cue_handlers");
    rules.immobilizingTags = table.texts("immobilizing");
    table.each("changes", {}, [&](TableReader& own) { readTagTraits(own, scene); });
    rules.ownerOnlyTags = table.texts("owner_only");
    rules.serverOnlyTags = table.texts("server_only");
    scene.listenedTags = table.texts("listen");
    THRONG_TRY(table.finish());
    for (const std::string& file : files) {
        const Result<TagList> list = loadTagList(scene.ruleFiles.emplace_back(beside(scene.source, file)));
        THRONG_TRY(locate(list.status(), scene.source, table.line("files")));
        rules.tags.insert(rules.tags.end(), list->tags.begin(), list->tags.end());
        rules.tagRedirects.insert(rules.tagRedirects.end(), list->redirects.begin(), list->redirects.end());
    }
    return {};
}

Status readCurve(TableReader& table, Scene& scene) {
    Interpolation interpolation = Interpolation::Linear;
    readChoice<Interpolation>(table, "interpolation", interpolation,
                              {{"constant", Interpolation::Constant},
                               {"linear", Interpolation::Linear},
                               {"cubic", Interpolation::Cubic}});
    const std::optional<std::string> file = table.text("file");
    if (!table.has("file")) {
        table.refuseIfUnread("prefix", "prefix applies only to a file");
        scene.rules.curves.push_back({readRuleName(table, "curve", scene),
                                      table.numbers("keys", kLargestNumber),
                                      table.numbers("values", kLargestNumber), interpolation});
        return table.finish();
    }
    const std::string prefix = table.text("prefix").value_or("");
    for (const std::string_view key : {"name", "keys", "values"})
        table.refuseIfUnread(key, std::string(key) + " does not go with a file");
    THRONG_TRY(table.finish());
    Result<std::vector<CurveDef>> curves =
        loadCurveTable(scene.ruleFiles.emplace_back(beside(scene.source, *file)), interpolation);
    THRONG_TRY(locate(curves.status(), scene.source, table.line("file")));
    for (CurveDef& curve : *curves) {
        curve.name.insert(0, prefix);
        scene.ruleLines.push_back({"curve " + quote(curve.name), table.line()});
        scene.rules.curves.push_back(std::move(curve));
    }
    return {};
}

Status readAttributes(TableReader& table, Scene& scene) {
    for (const std::string_view name : table.keys()) {
        scene.ruleLines.push_back({"attribute " + quote(name), table.line(name)});
        AttributeDef& def = scene.rules.attributes.emplace_back();
        def.name = name;
        if (table.hasTable(name)) {
            table.within(name, [&](TableReader& own) { readAttribute(own, def); });
        } else {
            readFloat(table, name, def.base, -kLargestNumber, kLargestNumber);
        }
    }
    return table.finish();
}

}  // namespace throng::io
