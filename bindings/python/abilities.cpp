// Rules, and their use on characters. Everything is named by text.
#include "bindings/python/objects.hpp"
#include "throng/io/rules_file.hpp"

namespace throng::python {

namespace {

/// With the names that its handles had.
struct NamedEvent : AbilityEvent {
    std::string tagName, attributeName, effectName, abilityName;
};

template <class Outcome>
NumpyArray<bool> acceptedOf(const std::vector<Outcome>& outcomes) {
    std::vector<Flag> accepted(outcomes.size());
    for (std::size_t i = 0; i < outcomes.size(); ++i)
        accepted[i].isSet = outcomes[i].refusal == Refusal::None;
    return toNumpy(std::move(accepted));
}

/// act(abilities, characters, name)
template <class Act>
void bindByName(WorldClass& world, const char* method, const char* what, Act act) {
    world.def(
        method,
        [act](const PyWorld& self, const ArrayLike& characters, const std::string& name) {
            const Characters who(characters);
            self.with([&](World& own) { return act(own.abilities(), who.all(), name); });
        },
        "characters"_a, nb::arg(what));
}

void bindAbilityEvents(nb::module_& module, WorldClass& world) {
    nb::class_<NamedEvent>(module, "AbilityEvent", "Fields that its kind has no use for are zero or empty.")
        .def_prop_ro("kind", [](const NamedEvent& event) { return name(event.kind); })
        .def_prop_ro("refusal", [](const NamedEvent& event) { return name(event.refusal); })
        .def_prop_ro("character", numberOf<NamedEvent>(&NamedEvent::character))
        .def_prop_ro("other", numberOf<NamedEvent>(&NamedEvent::other))
        .def_ro("tag", &NamedEvent::tagName)
        .def_ro("attribute", &NamedEvent::attributeName)
        .def_ro("effect", &NamedEvent::effectName)
        .def_ro("ability", &NamedEvent::abilityName)
        .def_ro("value", &NamedEvent::value)
        .def_ro("previous", &NamedEvent::previous);
    world.def(
        "ability_events",
        [](const PyWorld& self) {
            return self.with([](World& own) {
                const auto nameOf = [&](auto handle) { return std::string(own.abilities().nameOf(handle)); };
                std::vector<NamedEvent> events;
                for (const AbilityEvent& event : own.abilities().events())
                    events.push_back({event, nameOf(event.tag), nameOf(event.attribute), nameOf(event.effect),
                                      nameOf(event.ability)});
                return events;
            });
        },
        "Those of the last step and the calls before it.");
}

void bindAttributes(WorldClass& world) {
    world
        .def(
            "attribute",
            [](const PyWorld& self, const ArrayLike& characters, std::string_view name) {
                const Characters who(characters);
                std::vector<float> values(who.size());
                self.with([&](World& own) {
                    return own.abilities().read(who.all(), check(own.abilities().findAttribute(name)),
                                                {values});
                });
                return toNumpy(std::move(values));
            },
            "characters"_a, "name"_a, "Its current values.")
        .def(
            "set_attribute",
            [](const PyWorld& self, const ArrayLike& characters, std::string_view name,
               const ArrayLike& bases) {
                const Characters who(characters);
                const Input<float> given(bases, "bases", who.size());
                self.with([&](World& own) {
                    return own.abilities().setBase(who.all(), check(own.abilities().findAttribute(name)),
                                                   given.each());
                });
            },
            "characters"_a, "name"_a, "bases"_a)
        .def(
            "count_tag",
            [](const PyWorld& self, const ArrayLike& characters, std::string_view tag) {
                const Characters who(characters);
                std::vector<std::uint32_t> counts(who.size());
                self.with([&](World& own) {
                    return own.abilities().countTag(who.all(), check(own.abilities().findTag(tag)), counts);
                });
                return toNumpy(std::move(counts));
            },
            "characters"_a, "tag"_a, "With its children's.");
}

}  // namespace

void bindAbilities(nb::module_& module, WorldClass& world) {
    bindAbilityEvents(module, world);
    bindAttributes(world);
    world
        .def(
            "define_rules",
            [](const PyWorld& self, std::string_view toml, const std::map<std::string, Clip>& clips) {
                std::vector<NamedClip> named;
                named.reserve(clips.size());
                for (const auto& [name, clip] : clips) named.push_back({name, clip});
                self.with([&](World& own) { return io::defineRules(toml, "rules", named, own.abilities()); });
            },
            "toml"_a, "clips"_a = nb::dict(), "Adds a scene file's tags, attributes, effects and abilities.")
        .def(
            "apply_effect",
            [](const PyWorld& self, const ArrayLike& characters, std::string_view effect,
               const ArrayOrNone& sources, const ArrayOrNone& levels) {
                const Characters who(characters);
                const Input<Character> from(sources, "sources", who.size());
                const Input<float> strengths(levels, "levels", who.size());
                std::vector<Application> outcomes(who.size());
                self.with([&](World& own) {
                    return own.abilities().apply(
                        who.all(), {check(own.abilities().findEffect(effect)), from.each(), strengths.each()},
                        outcomes);
                });
                return acceptedOf(outcomes);
            },
            "characters"_a, "effect"_a, "sources"_a = nb::none(), "levels"_a = nb::none(),
            "Returns who took it.")
        .def(
            "activate",
            [](const PyWorld& self, const ArrayLike& characters, std::string_view ability,
               const ArrayOrNone& targets) {
                const Characters who(characters);
                const Input<Character> at(targets, "targets", who.size());
                std::vector<Attempt> outcomes(who.size());
                self.with([&](World& own) {
                    return own.abilities().activate(who.all(), check(own.abilities().findAbility(ability)),
                                                    at.each(), outcomes);
                });
                return acceptedOf(outcomes);
            },
            "characters"_a, "ability"_a, "targets"_a = nb::none(), "Returns who started it.")
        .def(
            "describe",
            [](const PyWorld& self, std::uint64_t character) {
                return self.with([&](World& own) {
                    return own.abilities().describe(std::bit_cast<Character>(character));
                });
            },
            "character"_a);

    using Who = std::span<const Character>;
    using Name = const std::string&;
    bindByName(world, "add_tag", "tag", [](AbilitySystem& own, Who who, Name tag) {
        return own.addTag(who, check(own.findTag(tag)));
    });
    bindByName(world, "remove_tag", "tag", [](AbilitySystem& own, Who who, Name tag) {
        return own.removeTag(who, check(own.findTag(tag)));
    });
    bindByName(world, "send", "tag", [](AbilitySystem& own, Who who, Name tag) {
        return own.send(who, {check(own.findTag(tag))});
    });
    bindByName(world, "remove_effect", "effect",
               [](AbilitySystem& own, Who who, Name effect) { return own.removeEffects(who, {effect}); });
    bindByName(world, "grant", "ability", [](AbilitySystem& own, Who who, Name ability) {
        return own.grant(who, check(own.findAbility(ability)));
    });
    bindByName(world, "revoke", "ability", [](AbilitySystem& own, Who who, Name ability) {
        return own.revoke(who, check(own.findAbility(ability)));
    });
    bindByName(world, "cancel", "ability", [](AbilitySystem& own, Who who, Name ability) {
        return own.cancel(who, check(own.findAbility(ability)));
    });
}

}  // namespace throng::python
