#include <cmath>

#include "core/abilities/rules/compiler.hpp"

namespace throng::detail::gameplay {
namespace {

Range followUpsNamed(Compiler& compiler, const std::vector<std::string>& names) {
    return compiler.book.followUps.addEach(names, [&](const std::string& name) {
        return FollowUpRule{compiler.find(compiler.book.effectNames, name)};
    });
}

Range compileQueries(Compiler& compiler, const std::vector<EffectQuery>& queries) {
    return compiler.book.effectQueries.addEach(queries, [&](const EffectQuery& query) {
        const Result<EffectQueryRule> rule = compileQuery(
            compiler.book, query,
            [&](const NameTable& names, std::string_view name) { return compiler.find(names, name); },
            [&](const TagRequirement& tags, std::uint8_t uses) { return compiler.test(tags, uses); });
        compiler.require(rule.status());
        return rule ? *rule : EffectQueryRule();
    });
}

/// The value of a magnitude that is one number.
std::optional<float> constantOf(const Magnitude& magnitude) {
    if (const float* constant = std::get_if<float>(&magnitude)) return *constant;
    const auto* scalable = std::get_if<Scalable>(&magnitude);
    return scalable != nullptr && scalable->curve.empty() ? std::optional(scalable->value) : std::nullopt;
}

void compileTiming(Compiler& compiler, const EffectDef& def, EffectRule& rule) {
    rule.executesOnApplication = def.executesOnApplication;
    rule.afterInhibition =
        compiler.choice("afterInhibition", def.afterInhibition, AfterInhibition::ExecuteAndReset);
    if (const std::optional<float> seconds = constantOf(def.duration.value_or(1.0F)); !seconds) {
        const Compiler::ErrorContext context(compiler, "the duration");
        rule.duration = compiler.magnitude(*def.duration, FormulaScope::Effect);
    } else if (*seconds == -1 || *seconds > kLongestTimer) {
        rule.duration = {kMaxMagnitude};
    } else if (*seconds >= kShortestTimer) {
        rule.duration = {*seconds};
    } else {
        compiler.refuse("the duration is ", *seconds, "; it must be at least ", kShortestTimer,
                        ", or be left out for an instant effect");
    }
    if (!def.period) return;
    if (def.period->curve.empty())
        compiler.number("the period", def.period->value, kShortestTimer, kLongestTimer);
    rule.period = compiler.scalable(*def.period);
}

void compileModifiers(Compiler& compiler, const EffectDef& def, EffectRule& rule) {
    Rulebook& book = compiler.book;
    if (def.modifiers.size() > kMaxEffectModifiers)
        compiler.refuse("it has ", def.modifiers.size(), " modifiers; the limit is ", kMaxEffectModifiers);
    const bool aggregates = !rule.isInstant && !rule.isPeriodic;
    std::size_t number = 0;
    rule.modifiers = book.modifiers.addEach(def.modifiers, [&](const EffectModifier& modifier) {
        const Compiler::ErrorContext context(compiler, "modifier", ++number);
        compiler.require(checkRange("the channel", modifier.channel, 0, kModifierChannels - 1));
        const ModifierRule compiled = {compiler.find(book.attributeNames, modifier.attribute),
                                       compiler.choice("the operation", modifier.op, ModifierOp::AddFinal),
                                       static_cast<std::uint8_t>(modifier.channel),
                                       compiler.magnitude(modifier.magnitude, FormulaScope::Effect),
                                       compiler.test(modifier.sourceTags, kAskedOfSource),
                                       compiler.test(modifier.targetTags)};
        if (aggregates) rule.aggregated.add(compiled.attribute);
        rule.watchesTags |= aggregates && compiled.targetTest != kNoId;
        if (std::ranges::count(book.code[compiled.magnitude.code], Op::TargetHas, &Instruction::op) > 0) {
            rule.recaptures |= rule.isPeriodic;
            rule.watchesTags |= rule.readsTargetTags = aggregates;
        }
        rule.hasCode |= !compiled.magnitude.code.empty();
        rule.calls |= compiled.magnitude.calls;
        return compiled;
    });
    number = 0;
    rule.executions = book.executions.addEach(def.executions, [&](const ExecutionDef& execution) {
        const Compiler::ErrorContext context(compiler, "execution", ++number);
        if (aggregates) compiler.refuse("only an instant or periodic effect has executions");
        const ExecutionRule compiled = compiler.execution(execution, FormulaScope::Execution);
        rule.hasCode = true;
        rule.calls |= compiled.results.calls;
        return compiled;
    });
    for (const Capture& capture : book.captures[compiler.captures()]) {
        if (capture.snapshot) continue;
        rule.recaptures |= rule.isPeriodic;
        (capture.side == Side::OfSource ? rule.followsSource : rule.followsTarget) |= aggregates;
    }
}

void compileStacking(Compiler& compiler, const StackingDef& def, EffectRule& rule) {
    compiler.require(checkRange("the stack limit", def.limit, -1, kMaxStacks));
    rule.stacking = compiler.choice("the stacking type", def.type, Stacking::ByTarget);
    rule.stackLimit = def.limit > 0 ? def.limit : kMaxStacks;
    rule.stackDuration = compiler.choice("the stack's duration policy", def.duration, StackDuration::Extend);
    if (def.type != Stacking::None)
        rule.stackExpiry = compiler.choice("the stack's expiry policy", def.expiry, StackExpiry::RefreshOnly);
    rule.restartsPeriod = def.restartsPeriod;
    rule.scalesModifiers = def.scalesModifiers;
    rule.deniesOverflow = def.deniesOverflow;
    rule.clearsOnOverflow = def.clearsOnOverflow;
    rule.onOverflow = followUpsNamed(compiler, def.overflowEffects);
}

void compileComponents(Compiler& compiler, const EffectDef& def, EffectRule& rule) {
    Rulebook& book = compiler.book;
    rule.assetTags = compiler.tags(def.assetTags);
    rule.grantedTags = compiler.tags(def.grantedTags);
    rule.applicationTest = compiler.test(def.applicationTags);
    rule.ongoingTest = compiler.test(def.ongoingTags);
    rule.removalTest = compiler.test(def.removalTags);
    rule.watchesTags |= rule.ongoingTest != kNoId || rule.removalTest != kNoId;
    if (def.chance.curve.empty()) compiler.number("the chance", def.chance.value, 0, 1);
    rule.chance = compiler.scalable(def.chance);
    rule.check = compiler.calculation(def.check, 1, FormulaScope::Effect);
    rule.immunities = compileQueries(compiler, def.immunities);
    rule.removes = compileQueries(compiler, def.removes);
    rule.onApplication = compiler.followUps(def.onApplication);
    rule.onAnyEnd = followUpsNamed(compiler, def.onAnyEnd);
    rule.onExpiry = followUpsNamed(compiler, def.onExpiry);
    rule.onEarlyEnd = followUpsNamed(compiler, def.onEarlyEnd);
    rule.grants = book.grants.addEach(def.grantedAbilities, [&](const AbilityGrant& grant) {
        return GrantRule{compiler.find(book.abilityNames, grant.ability),
                         compiler.choice("a grant's end", grant.end, GrantEnd::Keep)};
    });
    rule.blockedAbilities = compiler.tags(def.blockedAbilities);
    rule.cancelsWith = compiler.tags(def.cancelsWith);
    rule.cancelsWithout = compiler.tags(def.cancelsWithout);
    rule.reportsEvents = def.reportsEvents;
    rule.uiText = book.texts.add(def.uiText);
}

CueRule compileCue(Compiler& compiler, const CueDef& def, const EffectRule& rule) {
    CueRule cue = {compiler.cueTag(def.tag), kNoId, compiler.number("a cue's least level", def.minLevel),
                   compiler.number("a cue's greatest level", def.maxLevel)};
    if (def.attribute.empty()) return cue;
    const std::span<const ModifierRule> modifiers = compiler.book.modifiers[rule.modifiers];
    const Id attribute = compiler.find(compiler.book.attributeNames, def.attribute);
    cue.modifier = static_cast<Id>(std::ranges::find(modifiers, attribute, &ModifierRule::attribute) -
                                   modifiers.begin());
    if (cue.modifier == modifiers.size())
        compiler.refuse("the cue ", quote(def.tag), " shows ", quote(def.attribute),
                        ", which no modifier changes");
    return cue;
}

void refuseWhatCannotLast(Compiler& compiler, const EffectRule& rule) {
    const std::pair<bool, std::string_view> parts[] = {
        {rule.isPeriodic, "a period"},
        {rule.stacking != Stacking::None, "stacking"},
        {!rule.grantedTags.empty(), "granted tags"},
        {rule.ongoingTest != kNoId, "ongoing tags"},
        {!rule.immunities.empty(), "immunities"},
        {!rule.grants.empty() || !rule.blockedAbilities.empty(), "granted or blocked abilities"},
        {rule.onAnyEnd.count + rule.onExpiry.count + rule.onEarlyEnd.count > 0, "effects for its end"}};
    for (const auto& [isGiven, what] : parts) {
        if (isGiven) compiler.refuse("it needs a duration to have ", what);
    }
}

}  // namespace

EffectRule compileEffect(Compiler& compiler, const EffectDef& def) {
    EffectRule rule;
    rule.isInstant = !def.duration;
    rule.isPeriodic = def.period.has_value();
    // The modifiers go first, so that only their captures are followed.
    compiler.beginCaptures();
    const Id firstInstruction = compiler.book.code.size();
    compileModifiers(compiler, def, rule);
    compileTiming(compiler, def, rule);
    compileStacking(compiler, def.stacking, rule);
    compileComponents(compiler, def, rule);
    rule.captures = compiler.captures();
    rule.code = compiler.book.code.since(firstInstruction);
    rule.hasCode |= !rule.duration.code.empty();
    rule.calls |= rule.duration.calls || rule.check.calls;
    rule.cues = compiler.book.cues.addEach(
        def.cues, [&](const CueDef& cue) { return compileCue(compiler, cue, rule); });
    rule.cuesNeedSuccess = def.cuesNeedSuccess;
    rule.cuesOnlyForFirstStack = def.cuesOnlyForFirstStack;
    if (rule.isInstant) refuseWhatCannotLast(compiler, rule);
    return rule;
}

}  // namespace throng::detail::gameplay
