// Each field that core/schema declares is checked, is stored, and has a scene key and a C member.
#include <gmock/gmock.h>

#include <cmath>
#include <list>
#include <map>
#include <set>

#include "bindings/c/mirrors.hpp"
#include "core/codec/codec.hpp"
#include "tests/support/must.hpp"
#include "tests/support/refusal.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/schema.hpp"

namespace throng::testing {
namespace {

using Position = std::optional<Vec3d>;

/// A value as a scene would give it.
template <class T>
std::string toml(const T& value) {
    std::string text;
    if constexpr (std::is_same_v<T, bool>) {
        text = value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, MovementMode>) {
        text = "'" + std::string(name(value)) + "'";
    } else if constexpr (std::is_same_v<T, Rotator>) {
        text = "[" + toml(value.pitch) + "," + toml(value.yaw) + "," + toml(value.roll) + "]";
    } else if constexpr (std::is_same_v<T, Position>) {
        if (value) text = "[" + toml(value->x) + "," + toml(value->y) + "," + toml(value->z) + "]";
    } else {
        appendText(text, value);
    }
    return text;
}

template <class Def>
std::map<std::string, std::string> valuesOf(const Def& def) {
    std::map<std::string, std::string> values;
    forEachField(def, [&](const auto& field, const auto& value) { values[field.member] = toml(value); });
    return values;
}

/// Moves a value a little way, within its range.
template <class T>
void change(const Field<T>& field, T& value) {
    if constexpr (std::is_same_v<T, MovementMode>) {
        value = value == MovementMode::Flying ? MovementMode::Walking : MovementMode::Flying;
    } else if constexpr (std::is_same_v<T, Rotator>) {
        value = {value.pitch + 1, value.yaw + 2, value.roll + 3};
    } else if constexpr (std::is_same_v<T, Position>) {
        value = Vec3d{1, 2, 3};
    } else if constexpr (std::is_same_v<T, float>) {
        value = std::nextafter(value, value < field.high ? field.high : field.low);
    } else if constexpr (std::is_same_v<T, int>) {
        value += value < field.high ? 1 : -1;
    } else {
        value ^= 1;
    }
}

/// The nearest values on either side of its range.
template <class T>
std::list<T> outside(const Field<T>& field) {
    if constexpr (std::is_same_v<T, MovementMode>) {
        return {MovementMode::HostDriven, MovementMode::Custom};
    } else if constexpr (std::is_same_v<T, Rotator>) {
        return {{field.low.pitch - 1, 0, 0}, {0, field.high.yaw + 1, 0}, {0, 0, NAN}};
    } else if constexpr (std::is_same_v<T, Position>) {
        return {Vec3d{field.low->x - 1, 0, 0}, Vec3d{0, field.high->y + 1, 0}, Vec3d{0, 0, NAN}};
    } else if constexpr (std::is_same_v<T, float>) {
        const float above = std::isinf(field.high) ? NAN : std::nextafter(field.high, INFINITY);
        return {std::nextafter(field.low, -INFINITY), above, NAN};
    } else if constexpr (std::is_same_v<T, int>) {
        return {field.low - 1, field.high + 1};
    } else {
        return {};
    }
}

/// Notes what mirror() pairs.
struct Pairs {
    void same(const auto& c, const auto& native) const { add(&c, &native, false); }
    void length(const auto& c, const auto& native) const { add(&c, &native, true); }
    void add(const void* c, const void* native, bool scaled) const {
        EXPECT_TRUE(members.insert(c).second);
        isScaled[native] = scaled;
    }

    mutable std::set<const void*> members;
    mutable std::map<const void*, bool> isScaled;
};

constexpr const char* kScene = "[level]\nbuiltin = 'arena'\n[[crowd]]\ncount = 1\n";

template <class Def>
struct Uses;

template <>
struct Uses<CharacterDef> {
    using C = throng_character_def;
    static constexpr const char* kLine = "s.toml:5: ";
    static Result<io::Scene> parse(const std::string& line) {
        return io::parseScene(kScene + line, "s.toml");
    }
    static CharacterDef in(const io::Scene& scene) { return scene.crowds.at(0).character; }
    static Status create(const CharacterDef& def) {
        return must(World::create(must(Level::create()))).addType(def).status();
    }
};

template <>
struct Uses<WorldDef> {
    using C = throng_world_def;
    static constexpr const char* kLine = "s.toml:1: ";
    static Result<io::Scene> parse(const std::string& line) {
        return io::parseScene(line + '\n' + kScene, "s.toml");
    }
    static WorldDef in(const io::Scene& scene) { return scene.world; }
    static Status create(const WorldDef& def) { return World::create(must(Level::create()), def).status(); }
};

template <class Def>
class EveryField : public ::testing::Test {};
using Definitions = ::testing::Types<CharacterDef, WorldDef>;
TYPED_TEST_SUITE(EveryField, Definitions);

TYPED_TEST(EveryField, HasASceneKeyThatSetsItAlone) {
    TypeParam def;
    forEachField(def, [&](const auto& field, auto& value) {
        const auto start = value;
        change(field, value);
        const std::string line = field.key + (" = " + toml(value));
        EXPECT_NE(valuesOf(def), valuesOf(TypeParam())) << line;
        EXPECT_EQ(valuesOf(Uses<TypeParam>::in(must(Uses<TypeParam>::parse(line)))), valuesOf(def)) << line;
        value = start;
    });
}

TYPED_TEST(EveryField, IsRefusedOutsideItsRangeByTheNameThatTheUserWrote) {
    TypeParam def;
    forEachField(def, [&]<class T>(const Field<T>& field, T& value) {
        const T start = value;
        for (const T& wrong : outside(field)) {
            value = wrong;
            EXPECT_TRUE(isRefused(Uses<TypeParam>::create(def), field.member)) << toml(wrong);
            const Status read = Uses<TypeParam>::parse(field.key + (" = " + toml(wrong))).status();
            EXPECT_THAT(read.message(), ::testing::StartsWith(Uses<TypeParam>::kLine));
            EXPECT_THAT(read.message(), ::testing::HasSubstr(field.key));
        }
        value = start;
    });
}

TYPED_TEST(EveryField, IsStored) {
    TypeParam def;
    forEachField(def, [](const auto& field, auto& value) { change(field, value); });
    Allocator& heap = allocatorOrHeap(nullptr);
    detail::ByteArray bytes(heap);
    detail::Encoder(bytes).value(def);
    TypeParam decoded;
    Arena arena(heap);
    detail::Decoder(bytes).value(decoded, arena);
    EXPECT_EQ(valuesOf(decoded), valuesOf(def));
}

TYPED_TEST(EveryField, HasItsOwnMemberInCWithLengthsInTheHostsUnits) {
    TypeParam def;
    typename Uses<TypeParam>::C twin = {};
    const Pairs pairs;
    c::mirror(twin, def, pairs);
    forEachField(def, [&](const auto& field, const auto& value) {
        ASSERT_TRUE(pairs.isScaled.contains(&value)) << field.member;
        EXPECT_EQ(pairs.isScaled[&value], std::string_view(field.unit).starts_with("cm")) << field.member;
    });
}

TEST(Schema, CMembersLieWhereTheFirstReleaseHadThem) {
    EXPECT_EQ(offsetof(throng_character_def, walkable_floor_z), 100U);
    EXPECT_EQ(offsetof(throng_character_def, avoidance), 216U);
    EXPECT_EQ(offsetof(throng_character_def, turn_with_base), 250U);
    EXPECT_EQ(offsetof(throng_world_def, movement_events), 65U);
}

TEST(Schema, ScenesKeepTheKeysThatDifferFromTheFieldsNames) {
    const io::Scene scene = must(io::parseScene(
        std::string("sleep_over_unloaded_ground = true\n") + kScene +
            "avoidance = true\navoid_ledges = false\navoid_groups = 6\navoidance_range = 7\nmode = 'flying'",
        "s.toml"));
    const CharacterDef& def = scene.crowds.at(0).character;
    EXPECT_TRUE(scene.world.sleepsOverUnloadedGround);
    EXPECT_TRUE(def.avoids);
    EXPECT_FALSE(def.avoidsLedges);
    EXPECT_EQ(def.avoidance.avoidGroups, 6U);
    EXPECT_EQ(def.avoidance.range, 7);
    EXPECT_EQ(def.spawnMode, MovementMode::Flying);
}

TEST(Schema, EveryPresetIsValidAndHasANameInScenes) {
    for (const auto& [name, make] : kCharacterPresets) {
        EXPECT_TRUE(validate(make()).ok()) << name;
        const io::Scene scene = must(Uses<CharacterDef>::parse("preset = '" + std::string(name) + "'"));
        EXPECT_EQ(valuesOf(scene.crowds.at(0).character), valuesOf(make())) << name;
    }
}

}  // namespace
}  // namespace throng::testing
