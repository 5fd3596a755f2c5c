#include "tests/support/party.hpp"

namespace throng::testing {

Application Roster::apply(std::string_view effect, std::size_t target, std::optional<std::size_t> source,
                          float level) {
    Application result;
    must(system.apply(only(target),
                      {must(system.findEffect(effect)), only(source.value_or(target)), {&level, 1}},
                      {&result, 1}));
    return result;
}

Status Roster::tryApply(std::string_view effect, std::size_t target, float level) {
    return system.apply(only(target), {must(system.findEffect(effect)), {}, {&level, 1}});
}

void Roster::remove(ActiveEffect effect, int stacks) { must(system.removeEffects({&effect, 1}, stacks)); }
void Roster::addTag(std::string_view tag, std::size_t who) {
    must(system.addTag(only(who), must(system.findTag(tag))));
}
void Roster::removeTag(std::string_view tag, std::size_t who) {
    must(system.removeTag(only(who), must(system.findTag(tag))));
}
void Roster::setBase(std::string_view attribute, float base, std::size_t who) {
    must(system.setBase(only(who), must(system.findAttribute(attribute)), {&base, 1}));
}
void Roster::grant(std::string_view ability, std::size_t who) {
    must(system.grant(only(who), must(system.findAbility(ability))));
}

Attempt Roster::activate(std::string_view ability, std::size_t who, std::optional<std::size_t> target) {
    Attempt result;
    must(system.activate(only(who), must(system.findAbility(ability)),
                         target ? only(*target) : std::span<const Character>(), {&result, 1}));
    return result;
}

void Roster::send(std::string_view tag, std::size_t who, std::optional<std::size_t> instigator,
                  float magnitude) {
    must(system.send(only(who), {.tag = must(system.findTag(tag)),
                                 .instigators = instigator ? only(*instigator) : std::span<const Character>(),
                                 .magnitudes = {&magnitude, 1}}));
}

float Roster::current(std::string_view attribute, std::size_t who) const {
    float value = 0;
    must(system.read(only(who), must(system.findAttribute(attribute)), {.current = {&value, 1}}));
    return value;
}

float Roster::base(std::string_view attribute, std::size_t who) const {
    float value = 0;
    must(system.read(only(who), must(system.findAttribute(attribute)), {.base = {&value, 1}}));
    return value;
}

std::uint32_t Roster::count(std::string_view tag, std::size_t who, bool exact) const {
    std::uint32_t value = 0;
    must(system.countTag(only(who), must(system.findTag(tag)), {&value, 1}, exact));
    return value;
}

std::vector<EffectStatus> Roster::effects(std::size_t who) const {
    std::vector<EffectStatus> all(must(system.readEffects(characters.at(who), {})));
    must(system.readEffects(characters[who], all));
    return all;
}

std::vector<ActivationStatus> Roster::activations(std::size_t who) const {
    std::vector<ActivationStatus> all(must(system.readActivations(characters.at(who), {})));
    must(system.readActivations(characters[who], all));
    return all;
}

std::vector<std::string> Roster::news() const {
    std::vector<std::string> lines;
    for (const AbilityEvent& event : system.events()) {
        const bool isOfAbility = event.kind >= AbilityEventKind::AbilityActivated && event.ability;
        lines.push_back(std::string(name(event.kind))
                            .append(" ")
                            .append(isOfAbility    ? system.nameOf(event.ability)
                                    : event.tag    ? system.nameOf(event.tag)
                                    : event.effect ? system.nameOf(event.effect)
                                                   : system.nameOf(event.attribute)));
    }
    return lines;
}

Party::Party(const Rules& rules, std::size_t count, const Runtime& runtime)
    : OwnSystem{must(AbilitySystem::create(runtime))}, Roster(own, std::vector<Character>(count)) {
    must(system.define(rules));
    must(system.spawn(characters));
}

void Party::step(float seconds, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) must(system.step(seconds));
}

Rules rulesWith(std::vector<EffectDef> effects, std::vector<AbilityDef> abilities) {
    return {.attributes = {{"Health", 100}, {"Power", 100}},
            .effects = std::move(effects),
            .abilities = std::move(abilities)};
}

EffectDef instant(std::string name, ModifierOp op, Magnitude magnitude, std::string attribute) {
    return {.name = std::move(name), .modifiers = {{std::move(attribute), op, std::move(magnitude)}}};
}

EffectDef lasting(std::string name, ModifierOp op, Magnitude magnitude, float duration,
                  std::string attribute) {
    EffectDef def = instant(std::move(name), op, std::move(magnitude), std::move(attribute));
    def.duration = duration;
    return def;
}

EffectDef periodic(std::string name, Magnitude magnitude, float duration, float period) {
    EffectDef def = lasting(std::move(name), ModifierOp::Add, std::move(magnitude), duration);
    def.period = {period};
    def.executesOnApplication = false;
    return def;
}

EffectDef granting(std::string name, std::string tag, float duration) {
    return {.name = std::move(name), .duration = duration, .grantedTags = {std::move(tag)}};
}

Magnitude formula(std::string text) { return Calculated{{{std::move(text)}}}; }

}  // namespace throng::testing
