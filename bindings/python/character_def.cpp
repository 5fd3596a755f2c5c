// CharacterDef and Mode.
#include "bindings/python/objects.hpp"
#include "throng/schema/character.hpp"

namespace throng::python {
namespace {

/// A property for the field that lies `offset` bytes into the definition. A rotator is a tuple.
template <class Def, class T>
void bindField(nb::class_<Def>& type, const Field<T>& field, std::ptrdiff_t offset) {
    const auto in = [offset](Def& def) -> T& {
        return *reinterpret_cast<T*>(reinterpret_cast<char*>(&def) + offset);
    };
    const std::string doc = field.meaning + (*field.unit != 0 ? std::string(" (") + field.unit + ")." : ".");
    if constexpr (std::is_same_v<T, Rotator>) {
        using Angles = std::tuple<float, float, float>;
        type.def_prop_rw(
            field.name, [in](Def& def) { return Angles(in(def).pitch, in(def).yaw, in(def).roll); },
            [in](Def& def, const Angles& value) { in(def) = {get<0>(value), get<1>(value), get<2>(value)}; },
            doc.c_str());
    } else {
        type.def_prop_rw(
            field.name, [in](Def& def) -> T { return in(def); }, [in](Def& def, T value) { in(def) = value; },
            doc.c_str());
    }
}

}  // namespace

void bindCharacterDef(nb::module_& module) {
    nb::enum_<MovementMode>(module, "Mode", nb::is_arithmetic())
        .value("WALKING", MovementMode::Walking)
        .value("FALLING", MovementMode::Falling)
        .value("HOST_DRIVEN", MovementMode::HostDriven)
        .value("FLYING", MovementMode::Flying)
        .value("SWIMMING", MovementMode::Swimming)
        .value("FLOATING", MovementMode::Floating)
        .value("NAV_WALKING", MovementMode::NavWalking)
        .value("CUSTOM", MovementMode::Custom)
        .value("NONE", MovementMode::None);
    bindHandle<CharacterType>(module, "CharacterType");

    nb::class_<CharacterDef> type(module, "CharacterDef", "A capsule and how it moves.");
    type.def(
        "__init__",
        [](CharacterDef* self, std::string_view preset, const nb::kwargs& fields) {
            const auto find = [&](const auto&... all) { return choose("preset", preset, {all.name...}); };
            construct(self, kCharacterPresets[std::apply(find, kCharacterPresets)].make(), fields);
        },
        "preset"_a = kCharacterPresets[0].name, "fields"_a);

    const CharacterDef sample;
    forEachField(sample, [&](const auto& field, const auto& value) {
        bindField(type, field,
                  reinterpret_cast<const char*>(&value) - reinterpret_cast<const char*>(&sample));
    });
}

}  // namespace throng::python
