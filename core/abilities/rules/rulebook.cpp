// Compiles a whole set of rules, and works out what each may leave undone.
#include <tuple>

#include "core/abilities/rules/compiler.hpp"
#include "core/abilities/rules/transaction.hpp"

namespace throng::detail::gameplay {
namespace {

/// Of attributes that bound each other.
constexpr int kLongestClampChain = 8;

template <class Def>
void declare(Compiler& compiler, NameTable& names, const std::vector<Def>& defs, std::size_t limit) {
    if (names.size() + defs.size() > limit) {
        return compiler.refuse("there would be ", names.size() + defs.size(), " ", names.kind(),
                               " definitions; the limit is ", limit);
    }
    for (const Def& def : defs) {
        if (def.name.empty()) return compiler.refuse("every ", names.kind(), " needs a name");
        if (names.find(def.name) != kNoId)
            return compiler.refuse(names.kind(), " ", quote(def.name), ": another has that name");
        names.add(def.name);
    }
}

template <class Def, class Rule, class Compile>
void compileEach(Compiler& compiler, std::string_view kind, const std::vector<Def>& defs, Pool<Rule>& rules,
                 const Compile& compileOne) {
    for (const Def& def : defs) {
        if (!compiler.fault()) return;
        const Compiler::ErrorContext context(compiler, std::string(kind) + " " + quote(def.name));
        rules.add(compileOne(compiler, def));
    }
}

void compileRedirects(Compiler& compiler, const std::vector<TagRedirect>& redirects) {
    NameTable olds(*compiler.book.allocator, "tag");
    Pool<const TagRedirect*> firsts(*compiler.book.allocator);
    for (const TagRedirect& redirect : redirects) {
        compiler.require(checkTagName(redirect.from));
        if (olds.find(redirect.from) != kNoId || compiler.book.tags.redirects(redirect.from)) continue;
        olds.add(redirect.from);
        firsts.add(&redirect);
    }
    for (const TagRedirect* redirect : firsts.all()) {
        // A tag may have been renamed several times. One that only changes case is at its end.
        const TagRedirect* last = redirect;
        for (Id hops = 0, next = 0; (next = olds.find(last->to)) != kNoId && firsts[next] != last; ++hops) {
            if (hops == olds.size())
                return compiler.refuse("the redirects of ", quote(redirect->from), " form a loop");
            last = firsts[next];
        }
        const Id known = compiler.book.tags.find(last->to);
        compiler.book.tags.redirect(redirect->from, known != kNoId ? known : compiler.listTag(last->to));
    }
}

Curve compileCurve(Compiler& compiler, const CurveDef& def) {
    if (def.keys.empty() || def.keys.size() != def.values.size()) {
        compiler.refuse("it has ", def.keys.size(), " keys and ", def.values.size(), " values");
        return {};
    }
    const Id first = compiler.book.curveKeys.size();
    for (std::size_t i = 0; i < def.keys.size(); ++i) {
        compiler.book.curveKeys.add(
            {compiler.number("a key", def.keys[i]), compiler.number("a value", def.values[i])});
        if (i > 0 && def.keys[i] <= def.keys[i - 1])
            compiler.refuse("the key ", def.keys[i], " follows ", def.keys[i - 1], "; keys must ascend");
    }
    return {compiler.book.curveKeys.since(first),
            compiler.choice("the interpolation", def.interpolation, Interpolation::Cubic)};
}

BoundRule compileBound(Compiler& compiler, const AttributeBound& bound) {
    if (const auto* name = std::get_if<std::string>(&bound))
        return {0, compiler.find(compiler.book.attributeNames, *name)};
    const float value = std::clamp(*std::get_if<float>(&bound), -kMaxMagnitude, kMaxMagnitude);
    return {compiler.number("a bound", value)};
}

AttributeRule compileAttribute(Compiler& compiler, const AttributeDef& def) {
    const AttributeRule rule = {
        .base = compiler.number("the base", def.base),
        .min = compileBound(compiler, def.min),
        .max = compileBound(compiler, def.max),
        .everyoneHasIt = def.everyoneHasIt,
        .lastOverrideWins = def.lastOverrideWins,
        .keepsOnlyWorstPenalty = def.keepsOnlyWorstPenalty,
        .isMeta = def.isMeta,
        .reportsChanges = def.reportsChanges,
        .role = compiler.choice("the role", def.role, AttributeRole::SpeedScale),
        .visibility = compiler.choice("the visibility", def.visibility, Visibility::Server),
        .allowsModifier = compiler.calculation(def.allowsModifier, 1, FormulaScope::Immediate),
        .afterModifier = compiler.execution(def.afterModifier, FormulaScope::Immediate),
        .emptiedEvent = def.emptiedEvent.empty() ? kNoTag : compiler.tag(def.emptiedEvent)};
    if (rule.min.attribute == kNoId && rule.max.attribute == kNoId && rule.min.value > rule.max.value)
        compiler.refuse("its min of ", rule.min.value, " is above its max of ", rule.max.value);
    if (rule.emptiedEvent != kNoTag && rule.min.value == -kMaxMagnitude)
        compiler.refuse("it needs a min to raise an event when it is emptied");
    if (!rule.afterModifier.followUps.empty()) compiler.refuse("a hook has no conditional effects");
    if (def.role != AttributeRole::None) {
        Id& holder =
            def.role == AttributeRole::WalkSpeed ? compiler.book.walkSpeed : compiler.book.speedScale;
        if (holder != kNoId)
            compiler.refuse(quote(compiler.book.attributeNames[holder]), " already has its role");
        holder = compiler.book.attributes.size();
    }
    return rule;
}

bool clampsEndWithin(const Rulebook& book, Id attribute, int links) {
    if (attribute == kNoId) return true;
    const AttributeRule& rule = book.attributes[attribute];
    return links > 0 && clampsEndWithin(book, rule.min.attribute, links - 1) &&
           clampsEndWithin(book, rule.max.attribute, links - 1);
}

void findQuietAttributes(Compiler& compiler, Id firstEffect, Id firstFollowUp) {
    Rulebook& book = compiler.book;
    for (Id id = 0; id < book.attributes.size(); ++id) {
        AttributeRule& rule = book.attributes[id];
        if (!clampsEndWithin(book, id, kLongestClampChain)) {
            compiler.refuse("attribute ", quote(book.attributeNames[id]),
                            ": its bounds form a loop, or a chain of more than ", kLongestClampChain);
        }
        rule.isQuiet &= !rule.isMeta && !rule.reportsChanges && rule.role == AttributeRole::None &&
                        rule.allowsModifier.code.empty() && rule.afterModifier.results.code.empty();
        for (const Id bound : {rule.min.attribute, rule.max.attribute}) {
            if (bound == kNoId) continue;
            book.attributes[bound].bounded.add(id);
            book.attributes[bound].isQuiet = false;
        }
    }
    // Only timers run out of order, so what abilities and fresh applications read does not count.
    const auto noteReads = [&](Range captures, bool isFollowed) {
        for (const Capture& capture : book.captures[captures]) {
            AttributeRule& rule = book.attributes[capture.attribute];
            rule.isFollowed |= isFollowed && !capture.snapshot;
            rule.isQuiet &= capture.side != Side::OfSource && !rule.isFollowed;
        }
    };
    for (const EffectRule& effect : book.effects.from(firstEffect)) {
        const bool follows = effect.followsSource || effect.followsTarget;
        if (follows || effect.recaptures) noteReads(effect.captures, follows);
    }
    for (const FollowUpRule& followUp : book.followUps.from(firstFollowUp))
        noteReads(book.effects[followUp.effect].captures, false);
    for (const AttributeRule& rule : book.attributes.all()) {
        noteReads(rule.allowsModifier.captures, false);
        noteReads(rule.afterModifier.results.captures, false);
    }
}

void findQuietEffects(Rulebook& book, Id first) {
    for (EffectRule& rule : book.effects.from(first)) {
        const bool isQuiet = std::ranges::all_of(
            book.modifiers[rule.modifiers],
            [&](const ModifierRule& modifier) { return book.attributes[modifier.attribute].isQuiet; });
        book.hasImmunities |= !rule.immunities.empty();
        book.hasBlocks |= !rule.blockedAbilities.empty();
        book.hasPeriodicCues |= rule.isPeriodic && !rule.cues.empty();
        rule.executesQuietly = isQuiet && rule.executions.empty() && !rule.recaptures && rule.cues.count <= 1;
        rule.endsQuietly = (isQuiet || rule.isPeriodic) && rule.stackExpiry == StackExpiry::ClearAll &&
                           !rule.reportsEvents && rule.cues.empty() && rule.grantedTags.empty() &&
                           rule.grants.empty() && rule.onAnyEnd.empty() && rule.onExpiry.empty();
    }
}

void findInteractions(Rulebook& book, Id firstEffect, Id firstFollowUp) {
    const auto readsSource = [&](const EffectRule& effect, bool countsSnapshots) {
        return std::ranges::any_of(book.captures[effect.captures], [&](const Capture& capture) {
            return capture.side == Side::OfSource && (countsSnapshots || !capture.snapshot);
        });
    };
    bool interacts = book.functions.size() > 0;
    for (const AttributeRule& rule : book.attributes.all())
        interacts |= rule.allowsModifier.readsSource || rule.afterModifier.results.readsSource;
    for (const FollowUpRule& followUp : book.followUps.from(firstFollowUp))
        interacts |= readsSource(book.effects[followUp.effect], true);
    for (const EffectRule& effect : book.effects.from(firstEffect)) {
        const bool follows = effect.followsSource || effect.followsTarget;
        book.hasFollowers |= follows;
        interacts |= follows && readsSource(effect, false);
        book.timersInteract |= effect.recaptures && readsSource(effect, false);
    }
    book.timersInteract |= interacts;
    book.abilitiesInteract |= interacts;
}

/// Those before `first` are sorted.
void sortTriggers(std::span<TriggerRule> triggers, Id first) {
    constexpr std::size_t kMostInserted = 16;
    if (triggers.size() - first > kMostInserted) {
        std::ranges::sort(triggers);
        return;
    }
    for (auto next = triggers.begin() + first; next != triggers.end(); ++next)
        std::rotate(std::upper_bound(triggers.begin(), next, *next), next, next + 1);
}

/// All that compiling only adds to.
auto listsOf(Rulebook& book) {
    return std::tie(book.curveNames, book.attributeNames, book.effectNames, book.abilityNames, book.clipNames,
                    book.curves, book.attributes, book.effects, book.abilities, book.clips, book.ids,
                    book.texts, book.curveKeys, book.code, book.functions, book.captures, book.modifiers,
                    book.executions, book.outputs, book.followUps, book.effectQueries, book.grants, book.cues,
                    book.steps, book.callers, book.triggers, book.immobilizingTags, book.traitRules,
                    book.kindNames, book.kinds, book.bases, book.proximities);
}

}  // namespace

bool Rulebook::matches(const EffectQueryRule& query, const TagTests& queryTests, Id effect,
                       std::span<const Id> sourceTags) const {
    const EffectRule& rule = effects[effect];
    const auto modifiesIt = [&](const ModifierRule& modifier) {
        return modifier.attribute == query.attribute;
    };
    return (query.effect == kNoId || query.effect == effect) &&
           queryTests.passes(query.assetTest, tags, viewOf(rule.assetTags)) &&
           queryTests.passes(query.grantedTest, tags, viewOf(rule.grantedTags)) &&
           queryTests.passes(query.sourceTest, tags, {.listed = sourceTags}) &&
           (query.attribute == kNoId || std::ranges::any_of(modifiers[rule.modifiers], modifiesIt));
}

Transaction::Transaction(Rulebook& book)
    : book_(book),
      summary_(static_cast<const RuleSummary&>(book)),
      attributes_(book.attributes),
      sizes_(std::apply([](const auto&... lists) { return std::array{lists.size()...}; }, listsOf(book))),
      testsSize_(book.tests.size()),
      firstEffect_(book.effects.size()),
      firstAbility_(book.abilities.size()),
      firstFollowUp_(book.followUps.size()),
      firstTrigger_(book.triggers.size()) {
    book.tags.beginTransaction();
}

Transaction::~Transaction() {
    if (isKept_) return;
    std::size_t i = 0;
    std::apply([&](auto&... lists) { (lists.truncate(sizes_[i++]), ...); }, listsOf(book_));
    std::ranges::copy(attributes_.all(), book_.attributes.all().begin());
    static_cast<RuleSummary&>(book_) = summary_;
    book_.tests.truncate(testsSize_);
    book_.tags.undo();
}

Status Transaction::compile(const Rules& rules, bool hasWorld) {
    Rulebook& book = book_;
    Compiler compiler(book, rules.tagsMustBeListed, hasWorld);
    for (const std::string& name : rules.tags) compiler.listTag(name);
    compileRedirects(compiler, rules.tagRedirects);
    declare(compiler, book.curveNames, rules.curves, kMaxTags);
    declare(compiler, book.attributeNames, rules.attributes, kMaxAttributes);
    declare(compiler, book.effectNames, rules.effects, kMaxEffectDefs);
    declare(compiler, book.abilityNames, rules.abilities, kMaxAbilityDefs);
    declare(compiler, book.clipNames, rules.clips, kMaxAbilityDefs);
    declare(compiler, book.kindNames, rules.kinds, kMaxAbilityDefs);

    for (const NamedClip& clip : rules.clips) book.clips.add(clip.clip);
    compileEach(compiler, "curve", rules.curves, book.curves, compileCurve);
    compileEach(compiler, "attribute", rules.attributes, book.attributes, compileAttribute);
    compileEach(compiler, "effect", rules.effects, book.effects, compileEffect);
    compileEach(compiler, "ability", rules.abilities, book.abilities, [&](Compiler&, const AbilityDef& def) {
        return compileAbility(compiler, def, book.abilities.size());
    });
    compileEach(compiler, "kind", rules.kinds, book.kinds, compileKind);
    for (const std::string& name : rules.cueHandlers) compiler.cueTag(name, kHandlesCues);
    for (const std::string& name : rules.immobilizingTags)
        book.immobilizingTags.add(compiler.tag(name, kChangesMobility));
    for (const auto& [name, change] : rules.tagTraits)
        book.traitRules.add({compiler.tag(name, kChangesMobility), change});
    for (const std::string& name : rules.ownerOnlyTags) book.tags.hide(compiler.tag(name), Visibility::Owner);
    for (const std::string& name : rules.serverOnlyTags)
        book.tags.hide(compiler.tag(name), Visibility::Server);
    THRONG_TRY(compiler.fault());

    hidesTags_ = !rules.ownerOnlyTags.empty() || !rules.serverOnlyTags.empty();
    findQuietAttributes(compiler, firstEffect_, firstFollowUp_);
    return compiler.fault();
}

void Transaction::keep() {
    isKept_ = true;
    book_.tags.keep();
    sortTriggers(book_.triggers.all(), firstTrigger_);
    const bool areAsQuiet =
        std::ranges::equal(attributes_.all(), book_.attributes.all().first(attributes_.size()), {},
                           &AttributeRule::isQuiet, &AttributeRule::isQuiet);
    findQuietEffects(book_, areAsQuiet ? firstEffect_ : 0);
    findInteractions(book_, firstEffect_, firstFollowUp_);
    findSight(book_, firstAbility_);
    findNetworkRules(book_, hidesTags_ ? 0 : firstEffect_, hidesTags_ ? 0 : firstAbility_);
}

}  // namespace throng::detail::gameplay
