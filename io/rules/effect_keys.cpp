// [[effect]].
#include "io/rules/rule_keys.hpp"
#include "io/rules/value_keys.hpp"

namespace throng::io {
namespace {

std::vector<ExecutionDef::Conditional> readConditionals(TableReader& table, std::string_view key) {
    std::vector<ExecutionDef::Conditional> effects;
    table.each(
        key, [&](const std::string& name) { effects.push_back({name}); },
        [&](TableReader& own) {
            effects.push_back({readRequiredText(own, "effect"), readRequirement(own, "source_tags")});
        });
    return effects;
}

std::vector<EffectQuery> readEffectQueries(TableReader& table, std::string_view key) {
    std::vector<EffectQuery> queries;
    table.each(
        key, [&](const std::string& name) { queries.push_back({name}); },
        [&](TableReader& own) { queries.push_back(readEffectQuery(own)); });
    return queries;
}

void readTiming(TableReader& table, EffectDef& def) {
    if (table.hasTable("duration") || table.hasText("duration")) {
        def.duration = readMagnitude(table, "duration");
    } else if (const auto seconds = table.number("duration", -1, std::numeric_limits<double>::infinity())) {
        def.duration = static_cast<float>(std::min(*seconds, kLargestNumber));
    }
    if (Scalable period = readScalable(table, "period", {}); table.has("period"))
        def.period = std::move(period);
    readFlag(table, "execute_on_application", def.executesOnApplication);
    readChoice<AfterInhibition>(table, "after_inhibition", def.afterInhibition,
                                {{"keep_period", AfterInhibition::KeepPeriod},
                                 {"reset_period", AfterInhibition::ResetPeriod},
                                 {"execute_and_reset", AfterInhibition::ExecuteAndReset}});
}

EffectModifier readModifier(TableReader& table) {
    table.require("value");
    EffectModifier modifier = {readRequiredText(table, "attribute"),  readOperation(table),
                               readMagnitude(table, "value"),         0,
                               readRequirement(table, "source_tags"), readRequirement(table, "target_tags")};
    readInt(table, "channel", modifier.channel, 0, kModifierChannels - 1);
    return modifier;
}

ExecutionDef readExecution(TableReader& table) {
    ExecutionDef execution = readOutputs(table, "outputs");
    execution.conditionalEffects = readConditionals(table, "effects");
    const std::string condition = table.text("condition").value_or("1");
    if (execution.calculation.function != nullptr) {
        if (table.has("condition"))
            table.refuse("condition", "with a function, its last result is the condition");
    } else if (!execution.conditionalEffects.empty()) {
        execution.calculation.formulas.push_back(condition);
    } else if (table.has("condition")) {
        table.refuse("condition", "condition needs effects to apply");
    }
    return execution;
}

void readStacking(TableReader& table, StackingDef& def) {
    table.require("by");
    readChoice<Stacking>(table, "by", def.type,
                         {{"source", Stacking::BySource}, {"target", Stacking::ByTarget}});
    readInt(table, "limit", def.limit, -1, kMaxStacks);
    readChoice<StackDuration>(table, "duration", def.duration,
                              {{"refresh", StackDuration::Refresh},
                               {"keep", StackDuration::Keep},
                               {"extend", StackDuration::Extend}});
    readFlag(table, "restart_period", def.restartsPeriod);
    readChoice<StackExpiry>(table, "expiry", def.expiry,
                            {{"clear_all", StackExpiry::ClearAll},
                             {"drop_one", StackExpiry::DropOne},
                             {"refresh_only", StackExpiry::RefreshOnly}});
    readFlag(table, "scale_modifiers", def.scalesModifiers);
    def.overflowEffects = table.texts("on_overflow");
    readFlag(table, "deny_overflow", def.deniesOverflow);
    readFlag(table, "clear_on_overflow", def.clearsOnOverflow);
}

void readAbilityLinks(TableReader& table, EffectDef& def) {
    table.each(
        "granted_abilities", [&](const std::string& name) { def.grantedAbilities.push_back({name}); },
        [&](TableReader& own) {
            AbilityGrant grant = {readRequiredText(own, "ability")};
            readChoice<GrantEnd>(own, "end", grant.end,
                                 {{"cancel", GrantEnd::Cancel},
                                  {"let_finish", GrantEnd::LetFinish},
                                  {"keep", GrantEnd::Keep}});
            def.grantedAbilities.push_back(grant);
        });
    def.blockedAbilities = table.texts("blocked_abilities");
    def.cancelsWith = table.texts("cancels_with");
    def.cancelsWithout = table.texts("cancels_without");
}

void readCues(TableReader& table, EffectDef& def) {
    table.each(
        "cues", [&](const std::string& tag) { def.cues.push_back({tag}); },
        [&](TableReader& own) {
            CueDef cue = {readRequiredText(own, "tag"), own.text("attribute").value_or("")};
            readFloat(own, "min_level", cue.minLevel, -kLargestNumber, kLargestNumber);
            readFloat(own, "max_level", cue.maxLevel, -kLargestNumber, kLargestNumber);
            def.cues.push_back(cue);
        });
    readFlag(table, "cues_need_success", def.cuesNeedSuccess);
    readFlag(table, "cues_only_for_first_stack", def.cuesOnlyForFirstStack);
}

}  // namespace

Status readEffect(TableReader& table, Scene& scene) {
    EffectDef def = {readRuleName(table, "effect", scene)};
    readTiming(table, def);
    table.each("modifiers", {}, [&](TableReader& own) { def.modifiers.push_back(readModifier(own)); });
    table.each("executions", {}, [&](TableReader& own) { def.executions.push_back(readExecution(own)); });
    table.within("stacking", [&](TableReader& own) { readStacking(own, def.stacking); });
    def.assetTags = table.texts("asset_tags");
    def.grantedTags = table.texts("granted_tags");
    def.applicationTags = readRequirement(table, "application_tags");
    def.ongoingTags = readRequirement(table, "ongoing_tags");
    def.removalTags = readRequirement(table, "removal_tags");
    def.chance = readScalable(table, "chance", def.chance);
    def.check = readFormula(table, "check");
    def.immunities = readEffectQueries(table, "immunities");
    def.removes = readEffectQueries(table, "removes");
    def.onApplication = readConditionals(table, "on_application");
    def.onAnyEnd = table.texts("on_any_end");
    def.onExpiry = table.texts("on_expiry");
    def.onEarlyEnd = table.texts("on_early_end");
    readAbilityLinks(table, def);
    readCues(table, def);
    readFlag(table, "report", def.reportsEvents);
    def.uiText = table.text("ui_text").value_or("");
    scene.rules.effects.push_back(std::move(def));
    return table.finish();
}

}  // namespace throng::io
