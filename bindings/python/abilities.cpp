// Rules, and their use on characters. Everything is named by text.
#include "bindings/python/records.hpp"
#include "throng/io/rules_file.hpp"

namespace throng::python {

namespace {

using CallerNumbers = std::map<std::string, ArrayLike>;

/// An Application or an Attempt, with names in place of handles.
struct Outcome {
    bool accepted;
    Refusal refusal;
    std::uint32_t serial;
    std::string tag, attribute;
};

Outcome outcomeOf(const AbilitySystem& /*abilities*/, const Application& result) {
    return {result.refusal == Refusal::None, result.refusal, result.active.serial};
}
Outcome outcomeOf(const AbilitySystem& abilities, const Attempt& result) {
    return {result.refusal == Refusal::None, result.refusal, result.activation.serial,
            std::string(abilities.nameOf(result.tag)), std::string(abilities.nameOf(result.attribute))};
}

/// act(abilities, results) fills in `count` of them.
template <class Result, class Act>
std::vector<Outcome> outcomesOf(const PyAbilitySystem& self, std::size_t count, const Act& act) {
    return self.with([&](AbilitySystem& own) {
        std::vector<Result> results(count);
        const Status status = act(own, Strided<Result>(results));
        self.owner->home->rethrowRaised();
        check(status);
        std::vector<Outcome> outcomes(count);
        for (std::size_t i = 0; i < count; ++i) outcomes[i] = outcomeOf(own, results[i]);
        return outcomes;
    });
}

NumpyArray<bool> acceptedOf(const std::vector<Outcome>& outcomes) {
    std::vector<Flag> accepted(outcomes.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i) accepted[i].isSet = outcomes[i].accepted;
    return toNumpy(std::move(accepted));
}

Records outcomeRecords(const std::vector<Outcome>& outcomes) {
    return Table(outcomes)
        .field("accepted", &Outcome::accepted)
        .field("refusal", &Outcome::refusal)
        .field("serial", &Outcome::serial)
        .field("tag", &Outcome::tag)
        .field("attribute", &Outcome::attribute)
        .records();
}

Records abilityEventsOf(const PyAbilitySystem& self) {
    struct Named : AbilityEvent {
        std::string tagName, handlerName, attributeName, effectName, abilityName;
    };
    const std::vector<Named> events = self.with([](AbilitySystem& own) {
        const auto nameOf = [&](auto handle) { return std::string(own.nameOf(handle)); };
        std::vector<Named> named;
        for (const AbilityEvent& event : own.events())
            named.push_back({event, nameOf(event.tag), nameOf(event.handler), nameOf(event.attribute),
                             nameOf(event.effect), nameOf(event.ability)});
        return named;
    });
    return Table(events)
        .field("kind", &Named::kind)
        .field("refusal", &Named::refusal)
        .field("ending", &Named::ending, {"finished", "early", "failed"})
        .field("character", &Named::character)
        .field("other", &Named::other)
        .field("user_bits", &Named::userBits)
        .field("serial", &Named::serial)
        .field("tag", &Named::tagName)
        .field("handler", &Named::handlerName)
        .field("attribute", &Named::attributeName)
        .field("effect", &Named::effectName)
        .field("ability", &Named::abilityName)
        .field("value", &Named::value)
        .field("previous", &Named::previous)
        .field("normalized_level", &Named::normalizedLevel)
        .field("place", [](const Named& event) { return placeOrNan(event.place); })
        .records("AbilityEvent");
}

template <class T>
void bindAttributeReader(AbilityClasses& classes, const char* method, Strided<T> AttributeBuffers::* field,
                         const char* help) {
    classes.def(
        method,
        [field](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view name) {
            const Characters who(characters);
            std::vector<Stored<T>> values(who.size());
            AttributeBuffers buffers;
            buffers.*field = elementsOf<T>(values);
            self.query([&](const AbilitySystem& own) {
                return own.read(who.all(), check(own.findAttribute(name)), buffers);
            });
            return toNumpy(std::move(values));
        },
        "characters"_a, "name"_a, help);
}

void bindAttributes(AbilityClasses& classes) {
    classes.def(
        "attribute_names",
        [](const PyAbilitySystem& self) {
            return self.query([](const AbilitySystem& own) {
                std::vector<std::string> names(own.attributeCount());
                for (std::uint32_t i = 0; i < names.size(); ++i) names[i] = own.nameOf(Attribute{i, 1});
                return names;
            });
        },
        "In the order of their definition.");
    bindAttributeReader(classes, "attribute", &AttributeBuffers::current, "Its current values.");
    bindAttributeReader(classes, "attribute_base", &AttributeBuffers::base,
                        "Its values before lasting effects.");
    bindAttributeReader(classes, "has_attribute", &AttributeBuffers::present,
                        "One that is absent reads as 0.");
}

/// The arguments of an ApplyDef.
class Applying {
public:
    Applying(std::size_t count, std::string_view effect, const ArrayOrNone& sources,
             const ArrayOrNone& levels, const CallerNumbers& values)
        : effect_(effect), sources_(sources, "sources", count), levels_(levels, "levels", count) {
        for (const auto& [tag, numbers] : values)
            numbers_.emplace_back(tag, Input<float>(numbers, tag.c_str(), count));
    }

    ApplyDef def(const AbilitySystem& abilities) {
        for (const auto& [tag, numbers] : numbers_)
            values_.push_back({check(abilities.findTag(tag)), numbers.each()});
        return {check(abilities.findEffect(effect_)), sources_.each(), levels_.each(), values_};
    }

private:
    std::string_view effect_;
    Input<Character> sources_;
    Input<float> levels_;
    std::vector<std::pair<std::string, Input<float>>> numbers_;
    std::vector<CallerValues> values_;
};

/// Binds applying and activating, whose outcomes are returned as present(outcomes).
template <class Present>
void bindAttempts(AbilityClasses& classes, const char* apply, const char* activate, Present present,
                  const char* help) {
    classes
        .def(
            apply,
            [present](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view effect,
                      const ArrayOrNone& sources, const ArrayOrNone& levels, const CallerNumbers& values) {
                const Characters who(characters);
                Applying applying(who.size(), effect, sources, levels, values);
                return present(
                    outcomesOf<Application>(self, who.size(), [&](AbilitySystem& own, auto results) {
                        return own.apply(who.all(), applying.def(own), results);
                    }));
            },
            "characters"_a, "effect"_a, "sources"_a = nb::none(), "levels"_a = nb::none(),
            "values"_a = nb::dict(), help)
        .def(
            activate,
            [present](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view ability,
                      const ArrayOrNone& targets) {
                const Characters who(characters);
                const Input<Character> at(targets, "targets", who.size());
                return present(outcomesOf<Attempt>(self, who.size(), [&](AbilitySystem& own, auto results) {
                    return own.activate(who.all(), check(own.findAbility(ability)), at.each(), results);
                }));
            },
            "characters"_a, "ability"_a, "targets"_a = nb::none(), help);
}

void bindSpecs(AbilityClasses& classes) {
    classes
        .def(
            "prepare_specs",
            [](const PyAbilitySystem& self, std::string_view effect, const ArrayLike& sources,
               const ArrayOrNone& levels, const CallerNumbers& values) {
                std::vector<EffectSpec> specs(Input<Character>(sources, "sources").size());
                Applying applying(specs.size(), effect, nb::borrow<ArrayOrNone>(sources), levels, values);
                self.with([&](AbilitySystem& own) { return own.prepare(applying.def(own), specs); });
                return toNumpy(std::move(specs));
            },
            "effect"_a, "sources"_a, "levels"_a = nb::none(), "values"_a = nb::dict(),
            "Captures now what an application would from each source, as for a projectile.")
        .def(
            "apply_specs",
            [](const PyAbilitySystem& self, const ArrayLike& characters, const ArrayLike& specs) {
                const Characters who(characters);
                const Input<EffectSpec> given(specs, "specs", who.size());
                return outcomeRecords(
                    outcomesOf<Application>(self, who.size(), [&](AbilitySystem& own, auto results) {
                        return own.apply(who.all(), given.each(), results);
                    }));
            },
            "characters"_a, "specs"_a);
}

Records activeEffectsOf(const PyAbilitySystem& self, std::uint64_t character) {
    struct Named : EffectStatus {
        std::string name;
    };
    const std::vector<Named> rows = self.with([&](const AbilitySystem& abilities) {
        std::vector<EffectStatus> effects(check(abilities.readEffects(characterOf(character), {})));
        check(abilities.readEffects(characterOf(character), effects));
        std::vector<Named> named(effects.size());
        for (std::size_t i = 0; i < named.size(); ++i)
            named[i] = {effects[i], std::string(abilities.nameOf(effects[i].effect))};
        return named;
    });
    return Table(rows)
        .field("effect", &Named::name)
        .field("serial", [](const Named& row) { return row.active.serial; })
        .field("source", &Named::source)
        .field("level", &Named::level)
        .field("stacks", &Named::stacks)
        .field("inhibited", &Named::inhibited)
        .field("seconds_left", &Named::secondsLeft)
        .field("until_execution", &Named::untilExecution)
        .records();
}

void bindActiveEffects(AbilityClasses& classes) {
    classes.def("active_effects", activeEffectsOf, "character"_a, "In the order of their application.")
        .def(
            "remove_effect",
            [](const PyAbilitySystem& self, const ArrayLike& characters, const std::string& effect,
               int stacks) {
                const Characters who(characters);
                self.with([&](AbilitySystem& own) { return own.removeEffects(who.all(), {effect}, stacks); });
            },
            "characters"_a, "effect"_a, "stacks"_a = 0, "Takes off this many stacks, or all for 0.")
        .def(
            "remove_effects_matching",
            [](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view query, int stacks) {
                const Characters who(characters);
                self.with([&](AbilitySystem& own) {
                    return own.removeEffects(who.all(), check(io::parseEffectQuery(query)), stacks);
                });
            },
            "characters"_a, "query"_a, "stacks"_a = 0,
            "The query has the keys of one in the rules, such as: granted_tags = ['State.Sick']");
}

Records activationsOf(const PyAbilitySystem& self, std::uint64_t character) {
    struct Named : ActivationStatus {
        std::string name;
    };
    const std::vector<Named> rows = self.with([&](const AbilitySystem& abilities) {
        std::vector<ActivationStatus> active(check(abilities.readActivations(characterOf(character), {})));
        check(abilities.readActivations(characterOf(character), active));
        std::vector<Named> named(active.size());
        for (std::size_t i = 0; i < named.size(); ++i)
            named[i] = {active[i], std::string(abilities.nameOf(active[i].ability))};
        return named;
    });
    return Table(rows)
        .field("ability", &Named::name)
        .field("serial", [](const Named& row) { return row.activation.serial; })
        .field("target", &Named::target)
        .field("instigator", &Named::instigator)
        .field("level", &Named::level)
        .field("magnitude", &Named::magnitude)
        .field("place", [](const Named& row) { return placeOrNan(row.place); })
        .field("step", &Named::step)
        .records();
}

void bindActivations(AbilityClasses& classes) {
    classes.def("active_abilities", activationsOf, "character"_a)
        .def(
            "can_activate",
            [](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view ability) {
                const Characters who(characters);
                return outcomeRecords(
                    outcomesOf<Attempt>(self, who.size(), [&](AbilitySystem& own, auto results) {
                        return own.canActivate(who.all(), check(own.findAbility(ability)), results);
                    }));
            },
            "characters"_a, "ability"_a, "Says what try_activate() would, and starts nothing.")
        .def(
            "commit",
            [](const PyAbilitySystem& self, const ArrayLike& characters, const ArrayLike& serials,
               std::string_view part) {
                const auto active = lastingOf<ActiveAbility>(characters, serials);
                const auto paid = static_cast<CommitPart>(choose("part", part, {"both", "cost", "cooldown"}));
                return outcomeRecords(outcomesOf<Attempt>(
                    self, active.size(),
                    [&](AbilitySystem& own, auto results) { return own.commit(active, results, paid); }));
            },
            "characters"_a, "serials"_a, "part"_a = "both", "Pays for abilities that you drive.")
        .def(
            "end",
            [](const PyAbilitySystem& self, const ArrayLike& characters, const ArrayLike& serials,
               bool cancels) {
                const auto active = lastingOf<ActiveAbility>(characters, serials);
                self.with([&](AbilitySystem& own) { return cancels ? own.cancel(active) : own.end(active); });
            },
            "characters"_a, "serials"_a, "cancels"_a = false);
}

nb::class_<Standalone<AbilitySystem>> bindAbilitySystem(nb::module_& module) {
    using Self = Standalone<AbilitySystem>;
    return nb::class_<Self>(module, "AbilitySystem",
                            "Tags, attributes, effects and abilities for characters that you move yourself.",
                            traversesKept<Self>())
        .def(
            "__init__",
            [](Self* self, std::uint64_t seed, int threads, std::string_view isa) {
                const auto home = std::make_shared<Home>(threads, isa);
                home->ownAbilities = check(AbilitySystem::create(home->runtime, seed));
                new (self) Self{{home}};
            },
            nb::kw_only(), "seed"_a = 1, "threads"_a = 0, "isa"_a = "auto")
        .def(
            "spawn",
            [](const PyAbilitySystem& self, std::size_t count) {
                std::vector<Character> handles(checkedCount(count));
                self.with([&](AbilitySystem& own) { return own.spawn(handles); });
                return toNumpy(std::move(handles));
            },
            "count"_a, "Returns their handles.");
}

}  // namespace

AbilityClasses bindAbilities(nb::module_& module, WorldClass& world) {
    AbilityClasses classes = {world, bindAbilitySystem(module)};
    bindAttributes(classes);
    bindAttempts(classes, "apply_effect", "activate", acceptedOf, "Returns who was not refused.");
    bindAttempts(classes, "try_apply_effect", "try_activate", outcomeRecords,
                 "Returns each one's outcome, with the cause of a refusal.");
    bindSpecs(classes);
    bindActiveEffects(classes);
    bindActivations(classes);
    classes
        .def(
            "define_rules",
            [](const PyAbilitySystem& self, std::string_view toml, const std::map<std::string, Clip>& clips,
               const std::filesystem::path& path) {
                std::vector<NamedClip> named;
                named.reserve(clips.size());
                for (const auto& [name, clip] : clips) named.push_back({name, clip});
                self.with([&](AbilitySystem& own) {
                    return io::defineRules(toml, path, named, own, self.owner->home->calculations);
                });
            },
            "toml"_a, "clips"_a = nb::dict(), "path"_a = "rules",
            "Adds a scene file's tags, attributes, effects and abilities. Files that it names are relative "
            "to `path`.")
        .def(
            "match",
            [](const PyAbilitySystem& self, const ArrayLike& characters, std::string_view query) {
                const Characters who(characters);
                std::vector<Flag> matches(who.size());
                self.query([&](const AbilitySystem& own) {
                    return own.match(who.all(), check(io::parseTagQuery(query)), elementsOf<bool>(matches));
                });
                return toNumpy(std::move(matches));
            },
            "characters"_a, "query"_a,
            "The query has the keys of one in the rules, such as: any = ['State.Wet']")
        .def("ability_events", abilityEventsOf, "Those of the last step and the calls before it.");
    return classes;
}

}  // namespace throng::python
