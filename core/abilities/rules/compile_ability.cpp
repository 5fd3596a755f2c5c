#include "core/abilities/rules/compiler.hpp"
#include "throng/ability_system.hpp"

namespace throng::detail::gameplay {
namespace {

constexpr float kLongestSearch = 1e8F;  ///< cm
constexpr float kShortestReach = 10, kLongestReach = 1e5F;

void requireCallers(Compiler& compiler, Id effect, Range given) {
    const Rulebook& book = compiler.book;
    if (!compiler.fault() || effect == kNoId) return;
    for (const Instruction& instruction : book.code[book.effects[effect].code]) {
        if (instruction.op == Op::Caller &&
            std::ranges::count(book.callers[given], instruction.operand, &CallerRule::tag) == 0)
            compiler.refuse("the effect ", quote(book.effectNames[effect]), " needs a value for ",
                            quote(book.tags.names()[instruction.operand]));
    }
}

/// Fills in a StepRule from each kind of step.
struct StepCompiler {
    Compiler& compiler;
    StepRule& rule;

    void area(const AreaDef& area) const {
        rule.search = {.radius = compiler.number("the radius", area.radius, 0, kLongestSearch),
                       .halfAngle = compiler.number("the half angle", area.halfAngle, 0, 180),
                       .usesTarget = area.isAroundTarget,
                       .includesOwner = area.includesOwner,
                       .needsSight = area.needsSight.value_or(rule.kind != StepKind::Engage),
                       .impliesSight = !area.needsSight,
                       .allegiance = compiler.choice("the allegiance", area.allegiance, Allegiance::Friends),
                       .groups = area.groups,
                       .layers = area.layers};
        rule.targetTest = compiler.test(area.tags);
    }
    void recipient(Recipient who, const AreaDef& within) const {
        rule.recipient = compiler.choice("the recipient", who, Recipient::Area);
        if (who == Recipient::Area) area(within);
    }

    void operator()(const steps::Commit& step) const {
        rule.part = compiler.choice("the part", step.part, CommitPart::Cooldown);
    }
    void operator()(const steps::Wait& step) const {
        rule.quantity = compiler.magnitude(step.seconds, FormulaScope::Immediate);
        compiler.number("the wait", rule.quantity.value, 0, kLongestTimer);
        rule.spread = compiler.number("the spread", step.spread, 0, kLongestTimer);
    }
    void operator()(const steps::WaitForEvent& step) const { rule.object = compiler.tag(step.tag); }
    void operator()(const steps::Require& step) const {
        rule.ownerTest = compiler.test(step.ownerTags);
        rule.targetTest = compiler.test(step.targetTags);
        rule.quantity = compiler.calculation(step.check, 1, FormulaScope::Immediate);
    }
    void operator()(const steps::Pick& step) const { area(step.area); }
    void operator()(const steps::Sweep& step) const {
        rule.search = {.radius = compiler.number("the radius", step.radius, 0, 1e4F),
                       .length = compiler.number("the length", step.length, 0, kLongestSearch),
                       .usesTarget = step.aimsAtTarget,
                       .allegiance = compiler.choice("the allegiance", step.allegiance, Allegiance::Friends),
                       .groups = step.groups,
                       .layers = step.layers};
    }
    void operator()(const steps::Play& step) const {
        const Id clip = compiler.find(compiler.book.clipNames, step.clip);
        for (int axis = 0; axis < 3; ++axis)
            compiler.number("the offset", step.offset[axis], -kMaxRootTravel, kMaxRootTravel);
        rule.play = {compiler.fault() ? compiler.book.clips[clip] : Clip(),
                     compiler.number("the rate", step.rate, -kMaxPlayRate, kMaxPlayRate),
                     compiler.choice("until", step.until, steps::PlayUntil::ClipEnds),
                     compiler.book.texts.add(step.warpTarget),
                     compiler.choice("the tracking", step.tracking, Tracking::Never),
                     step.offset,
                     compiler.choice("the offset's frame", step.offsetFrame, OffsetFrame::World)};
    }
    void operator()(const steps::FinishClip& /*step*/) const {}
    void operator()(const steps::Apply& step) const {
        rule.object = compiler.find(compiler.book.effectNames, step.effect);
        recipient(step.to, step.area);
        if (step.values.size() > kMaxCallerValues)
            compiler.refuse("it gives more than ", kMaxCallerValues, " values");
        rule.callers = compiler.book.callers.addEach(step.values, [&](const CallerMagnitude& value) {
            return CallerRule{compiler.tag(value.tag),
                              compiler.magnitude(value.magnitude, FormulaScope::Immediate)};
        });
        requireCallers(compiler, rule.object, rule.callers);
    }
    void operator()(const steps::RemoveEffect& step) const {
        rule.object = compiler.find(compiler.book.effectNames, step.effect);
        recipient(step.from, step.area);
    }
    void operator()(const steps::Send& step) const {
        rule.object = compiler.tag(step.event);
        recipient(step.to, step.area);
        rule.quantity = compiler.magnitude(step.magnitude, FormulaScope::Immediate);
    }
    void operator()(const steps::Activate& step) const {
        rule.object = compiler.find(compiler.book.abilityNames, step.ability);
    }
    void operator()(const steps::Cue& step) const {
        rule.object = compiler.cueTag(step.tag);
        rule.lasts = step.lasts;
    }
    void operator()(const steps::Seek& step) const {
        rule.search.radius = compiler.number("the arrival radius", step.arrivalRadius, 0.1F, kLongestSearch);
    }
    void operator()(const steps::Navigate& step) const { (*this)(steps::Seek{step.arrivalRadius}); }
    void operator()(const steps::Wander& /*step*/) const {}
    void operator()(const steps::Halt& /*step*/) const {}
    void operator()(const steps::Engage& step) const {
        area(step.area);
        if (step.area.isAroundTarget || step.area.includesOwner || step.area.halfAngle != 180)
            compiler.refuse("its area must be a whole sphere about the owner, without the owner");
        compiler.require(checkRange("the number of slots", step.slots, 1, kMaxAttackSlots));
        rule.count = static_cast<Id>(step.slots);
        rule.reach = compiler.number("the reach", step.reach, kShortestReach, kLongestReach);
        rule.keepsTarget = step.keepsTarget;
    }
    void operator()(const steps::Spawn& step) const {
        rule.object = compiler.find(compiler.book.kindNames, step.kind);
        compiler.require(checkRange("the count", step.count, 1, kMaxSpawnCount));
        rule.count = static_cast<Id>(step.count);
        rule.search = {.radius = compiler.number("the radius", step.radius, 0, kLongestSearch),
                       .usesTarget = step.isAroundTarget};
        rule.joinsOwner = step.joinsOwner;
    }
    void operator()(const steps::Remove& step) const { recipient(step.whom, step.area); }
};

/// Whether the steps after this one may act on its target before they wait or choose another.
bool mayActOnTarget(std::span<const StepRule> steps, std::size_t pick, bool repeats) {
    for (std::size_t i = pick + 1; i < (repeats ? pick + steps.size() : steps.size()); ++i) {
        const StepRule& step = steps[i % steps.size()];
        switch (step.kind) {
            case StepKind::Send:
            case StepKind::Activate:
                return true;
            case StepKind::Apply:
            case StepKind::RemoveEffect:
                if (step.recipient != Recipient::Owner) return true;
                break;
            case StepKind::Play:
                if (step.play.until != steps::PlayUntil::Started) return false;
                break;
            case StepKind::Wait:
            case StepKind::WaitForEvent:
            case StepKind::Pick:
            case StepKind::Sweep:
            case StepKind::Engage:
                return false;
            default:
                break;
        }
    }
    return false;
}

/// Whether the steps from this one on walk to the target before they do anything to it. Nothing if they do
/// neither.
std::optional<bool> walksFirst(const Rulebook& book, const AbilityRule& rule, std::size_t first, int depth) {
    const std::span<const StepRule> steps = book.steps[rule.steps];
    for (std::size_t i = first; i < (rule.rounds != 1 ? first : 0) + steps.size(); ++i) {
        const StepRule& step = steps[i % steps.size()];
        if (step.kind == StepKind::Seek || step.kind == StepKind::Navigate || step.kind == StepKind::Engage)
            return true;
        if (step.kind == StepKind::Pick || step.kind == StepKind::Sweep) break;
        if (step.recipient == Recipient::Target || step.search.usesTarget || !step.play.warpTarget.empty())
            return false;
        if (step.kind != StepKind::Activate || depth == 0) continue;
        if (const std::optional<bool> walks = walksFirst(book, book.abilities[step.object], 0, depth - 1))
            return walks;
    }
    return std::nullopt;
}

void findInteractions(Rulebook& book, const AbilityRule& rule) {
    const std::span<StepRule> steps = book.steps.from(rule.steps.first);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        StepRule& step = steps[i];
        step.readsTarget =
            step.quantity.readsTarget || (step.kind == StepKind::Require && step.targetTest != kNoId);
        for (const CallerRule& caller : book.callers[step.callers])
            step.readsTarget |= caller.magnitude.readsTarget;
        step.claims = step.kind == StepKind::Pick && step.targetTest != kNoId &&
                      mayActOnTarget(steps, i, rule.rounds != 1);
        book.hasClaims |= step.claims;
        book.hasSweeps |= step.kind == StepKind::Sweep;
        book.hasAttackSlots |= step.kind == StepKind::Engage;
        book.hasRemovals |= step.kind == StepKind::Remove;
    }
    book.abilitiesInteract |= rule.check.readsTarget || !rule.sourceRequiredTags.empty() ||
                              !rule.sourceBlockedTags.empty() || !rule.targetRequiredTags.empty() ||
                              !rule.targetBlockedTags.empty();
}

void compileSteps(Compiler& compiler, const AbilityDef& def, AbilityRule& rule) {
    if (def.steps.size() > kMaxSteps) compiler.refuse("it has more than ", kMaxSteps, " steps");
    if (def.rounds < 0) compiler.refuse("rounds is ", def.rounds, "; it must be 0 or more");
    rule.rounds = def.rounds;
    std::size_t number = 0;
    bool maySkip = false;
    bool alwaysWaits = false;
    rule.steps = compiler.book.steps.addEach(def.steps, [&](const AbilityStep& step) {
        const Compiler::ErrorContext context(compiler, "step", ++number);
        StepRule compiled = {static_cast<StepKind>(step.action.index()),
                             compiler.choice("onFailure", step.onFailure, AbilityStep::OnFailure::SkipRest)};
        std::visit(StepCompiler{compiler, compiled}, step.action);
        const bool waits = compiled.kind == StepKind::Wait || compiled.kind == StepKind::WaitForEvent;
        const bool plays = compiled.kind == StepKind::Play;
        if (!compiler.hasWorld && (plays || compiled.searches() || compiled.kind >= StepKind::Seek))
            compiler.refuse("it needs a world");
        if (def.instancing == Instancing::None && (waits || plays))
            compiler.refuse("an ability that is not instanced cannot wait or play a clip");
        if (def.instancing == Instancing::None && compiled.kind == StepKind::Engage)
            compiler.refuse("an ability that is not instanced cannot hold an attack slot");
        alwaysWaits |= waits && !maySkip;
        maySkip |= step.onFailure == AbilityStep::OnFailure::SkipRest;
        return compiled;
    });
    if (def.rounds != 1 && !alwaysWaits)
        compiler.refuse(
            "steps that repeat must wait for a time or an event, before any that may skip the rest");
}

Id compileProximity(Compiler& compiler, const AreaDef& area, Id ability) {
    const Compiler::ErrorContext context(compiler, "its proximity");
    if (!compiler.hasWorld) compiler.refuse("it needs a world");
    if (area.isAroundTarget) compiler.refuse("the area must be about the owner");
    StepRule pick = {StepKind::Pick};
    StepCompiler{compiler, pick}.area(area);
    return compiler.book.proximities.add({ability, compiler.book.steps.add(pick)});
}

void compilePrices(Compiler& compiler, const AbilityDef& def, AbilityRule& rule) {
    const Rulebook& book = compiler.book;
    rule.cost = compiler.findAny(book.effectNames, def.cost);
    rule.cooldown = compiler.findAny(book.effectNames, def.cooldown);
    requireCallers(compiler, rule.cost, {});
    requireCallers(compiler, rule.cooldown, {});
    if (!compiler.fault()) return;
    if (rule.cost != kNoId && !book.effects[rule.cost].isInstant)
        compiler.refuse("its cost ", quote(def.cost), " must be an instant effect");
    if (rule.cooldown != kNoId && book.effects[rule.cooldown].grantedTags.empty())
        compiler.refuse("its cooldown ", quote(def.cooldown), " must have a duration and grant a tag");
}

}  // namespace

AbilityRule compileAbility(Compiler& compiler, const AbilityDef& def, Id id) {
    AbilityRule rule = {
        .tags = compiler.tags(def.tags),
        .cancels = compiler.tags(def.cancels),
        .blocks = compiler.tags(def.blocks),
        .ownedTags = compiler.tags(def.ownedTags),
        .requiredTags = compiler.tags(def.requiredTags),
        .blockedTags = compiler.tags(def.blockedTags),
        .sourceRequiredTags = compiler.tags(def.sourceRequiredTags),
        .sourceBlockedTags = compiler.tags(def.sourceBlockedTags),
        .targetRequiredTags = compiler.tags(def.targetRequiredTags),
        .targetBlockedTags = compiler.tags(def.targetBlockedTags),
        .check = compiler.calculation(def.check, 1, FormulaScope::Immediate),
        .instancing = compiler.choice("the instancing", def.instancing, Instancing::PerExecution),
        .activatesOnGrant = def.activatesOnGrant,
        .retriggers = def.retriggers,
        .isCancellable = def.isCancellable,
        .reportsEvents = def.reportsEvents,
        .execution = compiler.choice("the execution", def.execution, NetExecution::ServerOnly),
        .security = compiler.choice("the security", def.security, NetSecurity::ServerOnly),
        .respectsClientEnding = def.respectsClientEnding,
        .declaresRange = def.range > 0,
        .range = compiler.number("the range", def.range, 0, std::numeric_limits<float>::infinity()),
        .minClientMagnitude = compiler.number("the least client magnitude", def.minClientMagnitude),
        .maxClientMagnitude =
            compiler.number("the greatest client magnitude", def.maxClientMagnitude, def.minClientMagnitude)};
    compiler.book.hasBlocks |= !rule.blocks.empty();
    compiler.require(checkRange("the input", def.input, -1, kMaxAbilityInputs - 1));
    if (def.input >= 0 && def.input < kMaxAbilityInputs) rule.inputBit = 1U << def.input;
    compilePrices(compiler, def, rule);

    const Id firstPresence = compiler.book.ids.size();
    for (const AbilityTrigger& trigger : def.triggers) {
        using Kind = AbilityTrigger::Kind;
        const Id tag = compiler.tag(trigger.tag, trigger.kind == Kind::Event ? 0 : kTriggers);
        compiler.book.triggers.add(
            {tag, id, compiler.choice("a trigger's kind", trigger.kind, Kind::TagPresent)});
        if (trigger.kind == Kind::TagPresent) compiler.book.ids.add(tag);
    }
    rule.presenceTags = compiler.book.ids.since(firstPresence);
    if (def.proximity) rule.proximity = compileProximity(compiler, *def.proximity, id);
    compileSteps(compiler, def, rule);
    if (compiler.fault()) findInteractions(compiler.book, rule);
    return rule;
}

KindRule compileKind(Compiler& compiler, const CharacterKind& def) {
    Rulebook& book = compiler.book;
    if (!compiler.hasWorld) compiler.refuse("it needs a world");
    const auto baseOf = [&](const AttributeBase& own) {
        return BaseRule{compiler.find(book.attributeNames, own.attribute),
                        compiler.number("a base", own.base)};
    };
    const auto effectOf = [&](const std::string& name) {
        const Id effect = compiler.find(book.effectNames, name);
        requireCallers(compiler, effect, {});
        return effect;
    };
    const auto abilityOf = [&](const std::string& name) { return compiler.find(book.abilityNames, name); };
    return {def.type,
            def.userBits,
            compiler.choice("the drive", def.drive, SpawnDrive::ChaseTarget),
            book.bases.addEach(def.attributes, baseOf),
            compiler.tags(def.tags),
            book.ids.addEach(def.effects, effectOf),
            book.ids.addEach(def.abilities, abilityOf),
            compiler.number("the effects' level", def.effectLevel, -kMaxLevel, kMaxLevel),
            compiler.number("the abilities' level", def.abilityLevel, -kMaxLevel, kMaxLevel)};
}

void findSight(Rulebook& book, Id firstAbility) {
    constexpr int kDeepestActivation = 2;
    for (const AbilityRule& rule : book.abilities.from(firstAbility)) {
        for (Id i = 0; i < rule.steps.count; ++i) {
            StepRule& step = book.steps[rule.steps.first + i];
            if (step.kind == StepKind::Pick && step.search.impliesSight)
                step.search.needsSight = !walksFirst(book, rule, i + 1, kDeepestActivation).value_or(false);
        }
    }
}

}  // namespace throng::detail::gameplay
