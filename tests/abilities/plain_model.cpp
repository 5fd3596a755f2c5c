#include "tests/abilities/plain_model.hpp"

#include <algorithm>
#include <cmath>

#include "tests/support/party.hpp"

namespace throng::testing {
namespace {

constexpr int kEffects = 14;
constexpr std::int64_t kNever = std::int64_t{1} << 60;

std::int64_t millisecondsOf(float seconds) {
    return std::isinf(seconds) ? kNever : std::llround(double{seconds} * 1000);
}
std::int64_t lifeOf(const EffectDef& def) { return millisecondsOf(std::get<float>(*def.duration)); }
bool isUnder(const std::string& tag, const std::string& parent) {
    return (tag + '.').starts_with(parent + '.');
}

template <class T>
T oneOf(Dice& dice, std::initializer_list<T> options) {
    return options.begin()[dice.below(static_cast<int>(options.size()))];
}

/// Only Power is captured, and it captures nothing, so no value depends on itself.
EffectModifier randomModifier(Dice& dice, bool isExecuted) {
    EffectModifier modifier = {oneOf(dice, {"Health", "Health", "Mana", "Mana", "MaxHealth", "Power"}),
                               dice.below(2) == 0 ? ModifierOp::Add : static_cast<ModifierOp>(dice.below(6))};
    const bool adds = modifier.op == ModifierOp::Add || modifier.op == ModifierOp::AddFinal ||
                      modifier.op == ModifierOp::Override;
    modifier.magnitude = adds ? static_cast<float>(dice.below(41) - 20) : oneOf(dice, {0.75F, 1.125F, 1.25F});
    if (adds && (modifier.attribute == "Mana" || modifier.attribute == "Health") && dice.below(4) == 0)
        modifier.magnitude =
            FromAttribute{.attribute = "Power", .snapshot = dice.below(2) == 0, .scaling = {{0.125F}}};
    if (!isExecuted) modifier.channel = oneOf(dice, {0, 0, 2, 9});
    if (dice.below(8) == 0) modifier.targetTags.required = {oneOf(dice, {"A", "B.x"})};
    return modifier;
}

/// Effects lead only to later ones, and those that tags under A inhibit grant only tags under B.
EffectDef randomEffect(Dice& dice, int number) {
    const auto sometimes = [&] { return dice.below(6) == 0; };
    const auto later = [&] {
        return number + 1 < kEffects && sometimes()
                   ? std::vector{std::to_string(number + 1 + dice.below(kEffects - number - 1))}
                   : std::vector<std::string>();
    };
    EffectDef def = {std::to_string(number)};
    if (!sometimes()) def.duration = oneOf(dice, {0.3F, 1.0F, 2.5F, 7.0F, 200.0F, kForever});
    if (def.duration && dice.below(3) != 0) def.period = {oneOf(dice, {0.1F, 0.25F, 0.5F, 1.0F, 90.0F})};
    for (int i = oneOf(dice, {0, 1, 1, 1, 1, 2, 3}); i > 0; --i)
        def.modifiers.push_back(randomModifier(dice, def.period || !def.duration));
    def.assetTags = {oneOf(dice, {"Kind.a", "Kind.b", "Kind.c"})};
    if (sometimes()) def.applicationTags.forbidden = {oneOf(dice, {"A.y", "B"})};
    if (sometimes()) def.removes = {{.assetTags = {{"Kind.a"}}}};
    if (sometimes()) def.cues = {{"GameplayCue.x"}};
    for (const std::string& name : later()) def.onApplication.push_back({name});
    if (!def.duration) return def;

    def.executesOnApplication = dice.below(2) == 0;
    def.afterInhibition = static_cast<AfterInhibition>(dice.below(3));
    if (dice.below(3) == 0) {
        def.stacking = {oneOf(dice, {Stacking::BySource, Stacking::ByTarget}),
                        dice.below(4),
                        static_cast<StackDuration>(dice.below(3)),
                        dice.below(2) == 0,
                        static_cast<StackExpiry>(dice.below(3)),
                        !sometimes(),
                        later(),
                        sometimes(),
                        dice.below(2) == 0};
    }
    if (dice.below(4) == 0) def.ongoingTags.forbidden = {oneOf(dice, {"A", "A.x"})};
    if (dice.below(3) == 0)
        def.grantedTags = {def.ongoingTags.forbidden.empty() ? oneOf(dice, {"A.x", "A.y"})
                                                             : oneOf(dice, {"B.x", "B.y"})};
    if (sometimes()) def.removalTags.required = {oneOf(dice, {"A.y", "B.y"})};
    if (sometimes()) def.immunities = {{.assetTags = {{"Kind.b"}}}};
    def.onExpiry = later();
    def.onEarlyEnd = later();
    def.onAnyEnd = later();
    return def;
}

}  // namespace

Rules randomRules(Dice& dice) {
    Rules rules = {.tags = {"A.x", "A.y", "B.x", "B.y"},
                   .attributes = {{"Health", 100, 0.0F, "MaxHealth"},
                                  {"MaxHealth", 150, 10.0F, 400.0F},
                                  {"Mana", 50, -500.0F, 500.0F},
                                  {"Power", 16, -64.0F, 64.0F}}};
    for (int number = 0; number < kEffects; ++number) rules.effects.push_back(randomEffect(dice, number));
    rules.effects.push_back(instant("cost", ModifierOp::Add, -20.0F, "Mana"));
    rules.effects.push_back(granting("cooldown", "Cooling", 0.4F));
    for (const Instancing instancing : {Instancing::PerActor, Instancing::PerExecution}) {
        rules.abilities.push_back(
            {.name = std::to_string(rules.abilities.size()),
             .ownedTags = {oneOf(dice, {"A.x", "B.y"})},
             .blockedTags = {"A.y"},
             .cost = "cost",
             .cooldown = "cooldown",
             .instancing = instancing,
             .steps = {{steps::Commit{}},
                       {steps::Wait{oneOf(dice, {0.2F, 1.5F})}},
                       {steps::Apply{std::to_string(dice.below(kEffects)), Recipient::Target}}}});
    }
    return rules;
}

PlainModel::PlainModel(const Rules& rules, int count) : actors(count), rules_(rules) {
    for (Actor& actor : actors) {
        for (const AttributeDef& attribute : rules.attributes) actor.bases[attribute.name] = attribute.base;
    }
}

const EffectDef& PlainModel::effectNamed(const std::string& name) const {
    return *std::ranges::find(rules_.effects, name, &EffectDef::name);
}

int PlainModel::count(int who, const std::string& tag) const {
    int total = 0;
    for (const auto& [own, loose] : actors[who].looseTags) total += isUnder(own, tag) ? loose : 0;
    for (const Active& active : actors[who].effects) {
        for (const std::string& own : active.def->grantedTags)
            total += !active.inhibited && isUnder(own, tag) ? 1 : 0;
    }
    for (const Casting& casting : actors[who].castings)
        total += isUnder(casting.def->ownedTags[0], tag) ? 1 : 0;
    return total;
}

bool PlainModel::passes(int who, const TagRequirement& requirement) const {
    const auto has = [&](const std::string& tag) { return count(who, tag) > 0; };
    return std::ranges::all_of(requirement.required, has) && std::ranges::none_of(requirement.forbidden, has);
}

float PlainModel::magnitudeOf(const Active& active, const EffectModifier& modifier) const {
    const auto* from = std::get_if<FromAttribute>(&modifier.magnitude);
    const double m = from == nullptr  ? std::get<float>(modifier.magnitude)
                     : from->snapshot ? active.snapshot / 8
                                      : static_cast<float>(current(active.source, "Power", false)) / 8;
    const int n = active.def->stacking.scalesModifiers ? active.stacks : 1;
    const double byOperation[] = {n * m, 1 + n * (m - 1), 1 + n * (m - 1), m, std::pow(m, n), n * m};
    return static_cast<float>(byOperation[static_cast<int>(modifier.op)]);
}

double PlainModel::clamp(int who, const std::string& attribute, double value) const {
    const AttributeDef& def = *std::ranges::find(rules_.attributes, attribute, &AttributeDef::name);
    const auto* bound = std::get_if<std::string>(&def.max);
    return std::clamp<double>(value, std::get<float>(def.min),
                              bound != nullptr ? current(who, *bound) : std::get<float>(def.max));
}

double PlainModel::current(int who, const std::string& attribute, bool isClamped) const {
    float value = actors[who].bases.at(attribute);
    for (const int channel : {0, 2, 9}) {
        double terms[] = {0, 1, 1, NAN, 1, 0};  // by operation
        for (const Active& active : actors[who].effects) {
            for (const EffectModifier& modifier : active.def->modifiers) {
                if (active.inhibited || active.def->period || modifier.channel != channel ||
                    modifier.attribute != attribute || !passes(who, modifier.targetTags))
                    continue;
                const double m = magnitudeOf(active, modifier);
                double& term = terms[static_cast<int>(modifier.op)];
                const double byOperation[] = {
                    term + m, term + m - 1, term + m - 1, std::isnan(term) ? m : term, term * m, term + m};
                term = byOperation[static_cast<int>(modifier.op)];
            }
        }
        const auto [add, multiply, divide, overriding, compound, addFinal] = terms;
        value = static_cast<float>(std::isnan(overriding)
                                       ? (value + add) * multiply / (divide == 0 ? 1 : divide) * compound +
                                             addFinal
                                       : overriding);
    }
    return isClamped ? clamp(who, attribute, value) : value;
}

void PlainModel::execute(int who, const Active& active) {
    std::vector<float> magnitudes;
    magnitudes.reserve(active.def->modifiers.size());
    for (const EffectModifier& modifier : active.def->modifiers)
        magnitudes.push_back(magnitudeOf(active, modifier));
    for (std::size_t i = 0; i < magnitudes.size(); ++i) {
        const EffectModifier& modifier = active.def->modifiers[i];
        float& base = actors[who].bases[modifier.attribute];
        const float m = magnitudes[i];
        const float byOperation[] = {base + m, base * m, m == 0 ? base : base / m, m, base * m, base + m};
        if (passes(who, modifier.targetTags)) base = byOperation[static_cast<int>(modifier.op)];
    }
    actors[who].cues += static_cast<int>(active.def->cues.size());
}

PlainModel::Place PlainModel::remove(int who, Place place, bool hasExpired, FollowUps& followUps) {
    for (const auto* names :
         {hasExpired ? &place->def->onExpiry : &place->def->onEarlyEnd, &place->def->onAnyEnd}) {
        for (const std::string& name : *names) followUps.emplace_back(name, place->source);
    }
    return actors[who].effects.erase(place);
}

void PlainModel::settle(int who, FollowUps followUps) {
    std::list<Active>& effects = actors[who].effects;
    for (bool changed = true; std::exchange(changed, false);) {
        for (auto place = effects.begin(); place != effects.end();) {
            const EffectDef& def = *place->def;
            if (!def.removalTags.required.empty() && passes(who, def.removalTags)) {
                place = remove(who, place, false, followUps);
                changed = true;
                continue;
            }
            if (place->inhibited == passes(who, def.ongoingTags)) {
                place->inhibited = !place->inhibited;
                changed = true;
                if (!place->inhibited && def.period && def.afterInhibition != AfterInhibition::KeepPeriod)
                    place->next = now + (def.afterInhibition == AfterInhibition::ResetPeriod
                                             ? millisecondsOf(def.period->value)
                                             : 0);
            }
            ++place;
        }
    }
    for (const char* name : {"Power", "MaxHealth", "Health", "Mana"})
        actors[who].bases[name] = static_cast<float>(clamp(who, name, actors[who].bases[name]));
    for (const auto& [name, source] : followUps) apply(name, who, source);
}

Refusal PlainModel::attach(int who, const Active& fresh, FollowUps& followUps, Active*& attached) {
    const EffectDef& def = *fresh.def;
    const StackingDef& stacking = def.stacking;
    std::list<Active>& effects = actors[who].effects;
    const std::int64_t first =
        !def.period ? kNever : now + (def.executesOnApplication ? 0 : millisecondsOf(def.period->value));
    const auto stack = std::ranges::find_if(effects, [&](const Active& other) {
        return other.def == &def && (stacking.type == Stacking::ByTarget ||
                                     (stacking.type == Stacking::BySource && other.source == fresh.source));
    });
    if (stack == effects.end()) {
        effects.push_back(
            {&def, fresh.source, fresh.snapshot, 1, !passes(who, def.ongoingTags), now + lifeOf(def), first});
        attached = &effects.back();
        attached->number = ++numbers_;
        return Refusal::None;
    }
    if (stack->stacks != stacking.limit) {
        ++stack->stacks;
    } else {
        for (const std::string& name : stacking.overflowEffects) followUps.emplace_back(name, fresh.source);
        if (stacking.deniesOverflow && stacking.clearsOnOverflow) remove(who, stack, false, followUps);
        if (stacking.deniesOverflow) return Refusal::Overflow;
    }
    stack->source = fresh.source;
    stack->snapshot = fresh.snapshot;
    if (stacking.duration != StackDuration::Keep)
        stack->end =
            std::min((stacking.duration == StackDuration::Extend ? stack->end : now) + lifeOf(def), kNever);
    if (stacking.restartsPeriod) stack->next = first;
    attached = &*stack;
    return Refusal::None;
}

Refusal PlainModel::apply(const std::string& name, int target, int source, std::optional<float> power) {
    const EffectDef& def = effectNamed(name);
    std::list<Active>& effects = actors[target].effects;
    const auto matches = [](const std::vector<EffectQuery>& queries, const EffectDef& other) {
        return !queries.empty() && queries[0].assetTags.required == other.assetTags;
    };
    if (std::ranges::any_of(effects, [&](const Active& active) {
            return !active.inhibited && matches(active.def->immunities, def);
        }))
        return Refusal::Immune;
    if (!passes(target, def.applicationTags)) return Refusal::ApplicationTags;
    if (!def.removalTags.required.empty() && passes(target, def.removalTags)) return Refusal::RemovalTags;

    const Active fresh = {&def, source, power.value_or(static_cast<float>(current(source, "Power", false)))};
    FollowUps followUps;
    Active* attached = nullptr;
    if (!def.duration) execute(target, fresh);
    const Refusal refusal = def.duration ? attach(target, fresh, followUps, attached) : Refusal::None;
    const std::int64_t own = attached == nullptr ? 0 : attached->number;
    settle(target, std::exchange(followUps, {}));
    if (refusal != Refusal::None) return refusal;
    for (auto place = effects.begin(); place != effects.end();)
        place = place->number != own && matches(def.removes, *place->def)
                    ? remove(target, place, false, followUps)
                    : std::next(place);
    for (const auto& next : def.onApplication) followUps.emplace_back(next.effect, source);
    settle(target, followUps);
    return refusal;
}

void PlainModel::removeStacks(int who, std::size_t place, int stacks) {
    const auto active = std::next(actors[who].effects.begin(), static_cast<std::ptrdiff_t>(place));
    FollowUps followUps;
    active->stacks -= stacks;
    if (stacks == 0 || active->stacks <= 0) remove(who, active, false, followUps);
    settle(who, followUps);
}

void PlainModel::changeTag(int who, const std::string& tag, int by) {
    actors[who].looseTags[tag] = std::max(actors[who].looseTags[tag] + by, 0);
    settle(who, {});
}

void PlainModel::setBase(int who, const std::string& attribute, float base) {
    actors[who].bases[attribute] = base;
    settle(who, {});
}

Refusal PlainModel::activate(const AbilityDef& def, int who, int target) {
    std::list<Casting>& castings = actors[who].castings;
    if (count(who, "Cooling") > 0) return Refusal::Cooldown;
    if (current(who, "Mana") < 20) return Refusal::Cost;
    if (count(who, def.blockedTags[0]) > 0) return Refusal::HasBlockedTag;
    if (def.instancing == Instancing::PerActor && std::ranges::count(castings, &def, &Casting::def) > 0)
        return Refusal::AlreadyActive;
    castings.push_back(
        {&def, target,
         now + millisecondsOf(std::get<float>(std::get<steps::Wait>(def.steps[1].action).seconds)),
         ++numbers_});
    settle(who, {});
    if (current(who, "Mana") < 20) {
        castings.pop_back();
        settle(who, {});
    } else {
        apply("cooldown", who, who);
        apply("cost", who, who);
    }
    return Refusal::None;
}

bool PlainModel::fireEarliest(std::int64_t until) {
    std::tuple<std::int64_t, int, bool> earliest = {until + 1, 0,
                                                    false};  // time, character and whether it expires
    Place place;
    for (int who = 0; who < std::ssize(actors); ++who) {
        for (auto other = actors[who].effects.begin(); other != actors[who].effects.end(); ++other) {
            const auto own = std::min(std::tuple(other->next, who, false), std::tuple(other->end, who, true));
            if (own < earliest) std::tie(earliest, place) = std::pair(own, other);
        }
    }
    const auto [time, who, expires] = earliest;
    if (time > until) return false;
    now = time;
    FollowUps followUps;
    const StackExpiry policy = place->def->stacking.expiry;
    if (!expires) {
        place->next += millisecondsOf(place->def->period->value);
        if (!place->inhibited) execute(who, *place);
    } else if (policy == StackExpiry::RefreshOnly ||
               (policy == StackExpiry::DropOne && --place->stacks > 0)) {
        place->end += lifeOf(*place->def);
    } else {
        remove(who, place, true, followUps);
    }
    settle(who, followUps);
    return true;
}

void PlainModel::step(int milliseconds) {
    const std::int64_t until = now + milliseconds;
    while (fireEarliest(until)) {
    }
    now = until;
    while (runRound()) {
    }
}

bool PlainModel::runRound() {
    const std::vector<Command> received = std::exchange(sent_, {});
    bool hasActed = !received.empty();
    for (int who = 0; who < std::ssize(actors); ++who) {
        std::multimap<std::pair<std::int64_t, int>, const Command*> own;
        for (const Command& command : received) {
            if (command.target == who) own.emplace(std::pair(command.due, command.source), &command);
        }
        for (const auto& [order, command] : own) apply(command->effect, who, command->source, command->power);
        for (std::list<Casting>& castings = actors[who].castings; !castings.empty();) {
            const auto first = std::ranges::min_element(
                castings, {}, [](const Casting& casting) { return std::pair(casting.due, casting.order); });
            if (first->due > now) break;
            hasActed = true;
            const Casting casting = *first;
            const std::string& effect = std::get<steps::Apply>(casting.def->steps[2].action).effect;
            if (casting.target == who) {
                apply(effect, who, who);
            } else {
                sent_.push_back({effect, casting.target, who, casting.due,
                                 static_cast<float>(current(who, "Power", false))});
            }
            castings.erase(first);
            settle(who, {});
            if (casting.target != who) break;
        }
    }
    return hasActed;
}

}  // namespace throng::testing
