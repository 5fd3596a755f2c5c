// A character's gameplay state as a sorted list, so that one comparison finds every kind of change.
#pragma once

#include "core/abilities/state.hpp"
#include "core/net/wire.hpp"

namespace throng::detail::net {

using gameplay::Time;

struct Property {
    enum class Kind : std::uint8_t {
        Attribute,  ///< `key` is the attribute, `value` its current one and `basis` its base
        Tag,        ///< `key` is the tag, with its `count`
        Grant,      ///< `key` is the ability, and `value` its level
        Effect,     ///< `key` is its serial, `value` its level and `count` its stacks
        Cue,        ///< `key` is the serial of its effect or ability; `basis` is its normalised level
        Input,      ///< `count` is the blocked inputs
    };

    Kind kind = Kind::Attribute;
    std::uint32_t key = 0;
    std::uint32_t part = 0;  ///< which of the cues
    Id effect = kNoId, ability = kNoId, tag = gameplay::kNoTag;
    Character other;
    float value = 0, basis = 0;
    std::uint32_t count = 0;
    bool isOff = false;  ///< an effect is inhibited, or movement input ignored
    Time expiry = 0;     ///< on the wire it counts from now, and -1 is never
    std::optional<Vec3d> place;

    friend bool operator==(const Property&, const Property&) = default;
    [[nodiscard]] auto name() const { return std::tuple(kind, key, part); }
    [[nodiscard]] bool hasSerial() const { return kind == Kind::Effect || kind == Kind::Cue; }
};

using Properties = Array<Property>;

/// Whom properties are gathered for.
struct Audience {
    bool seesEffects = false;
    bool isOwner = false;
    std::span<const std::uint32_t> runs;  ///< the activations that it has copies of, with their tags and cues
    Visibility clearance =
        isOwner ? Visibility::Owner : Visibility::Everyone;  ///< the narrowest that it is told
};

/// Replaces the list.
void gatherProperties(const WorldState& world, Id id, const Audience& audience, Properties& properties);
/// The most that the list holds while it is gathered for one who is not the owner.
std::size_t mostObservedProperties(const WorldState& world, Id id);
void addCues(const gameplay::Rulebook& book, const gameplay::Spec& spec, int stacks, std::uint32_t serial,
             Visibility clearance, Properties& properties);
Property cueOf(const AbilityEvent& event);
/// Returns whether the audience is told of a cue. Its magnitude becomes 0 if that is of a hidden attribute.
bool censorCue(const gameplay::Rulebook& book, Visibility clearance, Property& cue);
void sortProperties(Properties& properties);
/// The property of this name in a sorted list, which gains it if need be.
Property& provideProperty(Properties& properties, const Property& named);

/// Calls visit(before, after) for each name whose properties differ. Either may be null.
template <class Visit>
void forEachChange(std::span<const Property> before, std::span<const Property> after, const Visit& visit) {
    auto a = before.begin(), b = after.begin();
    while (a != before.end() || b != after.end()) {
        const bool hasA = a != before.end() && (b == after.end() || a->name() <= b->name());
        const bool hasB = b != after.end() && (a == before.end() || b->name() <= a->name());
        const Property* const earlier = hasA ? &*a++ : nullptr;
        const Property* const later = hasB ? &*b++ : nullptr;
        if (earlier == nullptr || later == nullptr || *earlier != *later) visit(earlier, later);
    }
}

template <class Io>
void codeName(Io& io, Property& property) {
    using Kind = Property::Kind;
    codeChoice(io, property.kind, Kind::Input);
    const Catalog& known = io.catalog;
    const Id keys[] = {known.attributes, known.tags, known.abilities, kNoId, kNoId, 1};  // by Kind
    codeId(io, property.key, keys[static_cast<int>(property.kind)]);
    if (property.kind == Kind::Cue) io.number(property.part);
}

template <class Io>
void codeContent(Io& io, Property& property) {
    using Kind = Property::Kind;
    constexpr float kAnyValue = std::numeric_limits<float>::max();
    const Kind kind = property.kind;
    if (kind != Kind::Tag && kind != Kind::Input) codeReal(io, property.value, kAnyValue);
    if (kind == Kind::Attribute || kind == Kind::Cue) codeReal(io, property.basis, kAnyValue);
    if (kind == Kind::Tag || kind == Kind::Input) io.number(property.count);
    if (kind == Kind::Effect || kind == Kind::Input) io.number(property.isOff);
    if (property.hasSerial()) code(io, property.other);
    if (kind == Kind::Effect) {
        codeId(io, property.effect, io.catalog.effects);
        io.number(property.count, kMaxStacks);
        io.signedNumber(property.expiry, kMaxCounter / 4);
    } else if (kind == Kind::Cue) {
        codeId(io, property.tag, io.catalog.tags);
        codeOptionalId(io, property.effect, io.catalog.effects);
        codeOptionalId(io, property.ability, io.catalog.abilities);
        code(io, property.place);
    }
}

}  // namespace throng::detail::net
