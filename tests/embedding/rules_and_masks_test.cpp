// The parts of the C API that no space changes.
#include "tests/embedding/host.hpp"
#include "throng/ability_system.hpp"
#include "throng/world.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Enumerations cross by value, so each list must end where its twin does.
template <auto kNative, int kC>
constexpr bool kAlike = static_cast<int>(kNative) == kC;
static_assert(kAlike<Isa::Neon, THRONG_ISA_NEON> && kAlike<MovementMode::None, THRONG_MODE_NONE>);
static_assert(std::size(kAllEventKinds) == THRONG_EVENT_CONTACT_ENDED + 1);
static_assert(kAbilityEventKinds == THRONG_ON_REMOVED + 1);
static_assert(kAlike<Refusal::Security, THRONG_REFUSAL_SECURITY> &&
              kAlike<Ending::Failed, THRONG_ENDING_FAILED>);
static_assert(kAlike<Easing::ExponentialInOut, THRONG_EASING_EXPONENTIAL_IN_OUT>);
static_assert(kAlike<WarpAim::OppositeFacing, THRONG_AIM_OPPOSITE_FACING> &&
              kAlike<WarpTurn::Scale, THRONG_TURN_SCALE>);
static_assert(kAlike<Tracking::Never, THRONG_TRACKING_NEVER> &&
              kAlike<OffsetFrame::World, THRONG_OFFSET_WORLD>);
static_assert(kAlike<SourceKind::Jump, THRONG_SOURCE_JUMP> && kAlike<BrushShape::Image, THRONG_BRUSH_IMAGE>);
static_assert(kAlike<PixelFormat::Rgba16, THRONG_PIXELS_RGBA16> &&
              kAlike<Channel::Rgba, THRONG_CHANNEL_RGBA>);

class CRules : public ::testing::Test, public Host {
protected:
    CRules() {
        ok(throng_world_define_rules(world(), kRules, nullptr, nullptr, 0));
        who = spawnAt(0, 0);
        ok(throng_world_find_effect(world(), "poison", &poison.effect));
    }

    float valueOf(const char* name) {
        throng_attribute attribute = {};
        float value = 0;
        ok(throng_world_find_attribute(world(), name, &attribute));
        ok(throng_world_read_attribute(world(), &who, 1, attribute, into(value), {}, {}));
        return value;
    }
    throng_tag tag(const char* name) {
        throng_tag found = {};
        ok(throng_world_find_tag(world(), name, &found));
        return found;
    }
    std::span<const throng_ability_event> events() {
        const throng_ability_event* first = nullptr;
        std::size_t count = 0;
        ok(throng_world_ability_events(world(), &first, &count));
        return {first, count};
    }

    throng_character who = {};
    throng_apply_def poison = {sizeof poison};
};

TEST_F(CRules, AnEffectTicksWithTheCallersValueUntilItIsRemoved) {
    const float damage = -7;
    const throng_caller_values values = {tag("Data.Damage"), one(damage)};
    poison.values = &values;
    poison.value_count = 1;
    throng_outcome outcome = {};
    ok(throng_world_apply_effect(world(), &who, 1, &poison, into(outcome)));
    step();
    ASSERT_EQ(events().size(), 1U);
    EXPECT_EQ(events()[0].kind, THRONG_ON_TAG_CHANGED);
    char name[11];
    ok(throng_world_tag_name(world(), events()[0].tag, name, sizeof name, nullptr));
    EXPECT_STREQ(name, "State.Sick");

    step(149);
    EXPECT_EQ(valueOf("Health"), 86);
    throng_effect_status status = {};
    std::size_t count = 0;
    EXPECT_TRUE(fails(throng_world_read_effects(world(), who, nullptr, 0, &count), "needs 1",
                      THRONG_ERROR_BUFFER_TOO_SMALL));
    ok(throng_world_read_effects(world(), who, &status, count, &count));
    EXPECT_NEAR(status.seconds_left, 2.5, 1e-3);

    std::uint32_t sick = 0;
    ok(throng_world_count_tag(world(), &who, 1, tag("State"), 0, into(sick)));
    EXPECT_EQ(sick, 1U);
    ok(throng_world_remove_active_effects(world(), &outcome.active, 1, 0));
    step(60);
    EXPECT_EQ(valueOf("Health"), 86);
}

TEST_F(CRules, AnAbilityPaysItsCostAndIsThenRefused) {
    throng_ability spell = {};
    throng_outcome outcome = {};
    ok(throng_world_find_ability(world(), "spell", &spell));
    ok(throng_world_can_activate(world(), &who, 1, spell, into(outcome)));
    EXPECT_EQ(outcome.refusal, THRONG_REFUSAL_NOT_GRANTED);
    ok(throng_world_grant(world(), &who, 1, spell, 1));
    ok(throng_world_activate(world(), &who, 1, spell, {}, into(outcome)));
    ok(throng_world_commit(world(), &outcome.active, 1, {}));
    ok(throng_world_end(world(), &outcome.active, 1, 0));
    EXPECT_EQ(valueOf("Mana"), 5);
    ok(throng_world_activate(world(), &who, 1, spell, {}, into(outcome)));
    EXPECT_EQ(outcome.refusal, THRONG_REFUSAL_COST);
}

TEST_F(CRules, AGameplayEventCarriesItsPayload) {
    const float magnitude = 4;
    const throng_dvec3 place = {1, 2, 3};
    const throng_send_def def = {
        .size = sizeof def, .tag = tag("Event.Shout"), .magnitudes = one(magnitude), .places = one(place)};
    ok(throng_world_send(world(), &who, 1, &def));
    step();
    ASSERT_EQ(events().size(), 1U);
    EXPECT_EQ(events()[0].value, 4);
    EXPECT_TRUE(near(events()[0].place, place, 0));
}

TEST_F(CRules, TextSaysHowMuchRoomItNeeds) {
    std::size_t needed = 0;
    EXPECT_EQ(throng_world_describe(world(), who, nullptr, 0, &needed), THRONG_ERROR_BUFFER_TOO_SMALL);
    std::vector<char> text(needed);
    ok(throng_world_describe(world(), who, text.data(), text.size(), nullptr));
    EXPECT_THAT(text.data(), HasSubstr("Health"));
}

TEST_F(CRules, BadTextIsRefusedByItsLine) {
    EXPECT_TRUE(fails(
        throng_world_define_rules(world(), "[[effect]]\nname = 'x'\nperoid = 1", "mine.toml", nullptr, 0),
        "mine.toml:3", THRONG_ERROR_BAD_FILE));
    EXPECT_THAT(throng_last_error(), HasSubstr("period"));
}

TEST(CMask, StampsStrokesAndScansAgree) {
    const Host host;
    throng_mask_def def = {sizeof def};
    ok(throng_mask_def_default(host.context(), &def));
    def.width = def.height = 20;
    def.completion = 0.5;
    const auto mask = make(throng_mask_destroy, throng_mask_create, host.context(), &def);
    const throng_brush_def brush = {sizeof brush, 10, 1, 0.25F, THRONG_BRUSH_SQUARE};
    const std::vector<std::array<float, 2>> points = {{5, 5}, {15, 5}};
    ok(throng_mask_stamp(mask.get(), &brush, one(points[0])));
    throng_coverage painted = {}, scanned = {};
    ok(throng_mask_coverage(mask.get(), nullptr, &painted));
    EXPECT_EQ(painted.progress, 0.25);

    throng_stroke_cursor cursor = {};
    for (const auto& point : points) ok(throng_mask_stroke(mask.get(), &brush, one(point), 0, 0, &cursor));
    throng_bool changed = 0, completed = 0;
    ok(throng_mask_take_events(mask.get(), &changed, &completed));
    EXPECT_THAT((std::array{changed, completed}), ElementsAre(1, 1));
    const throng_rect* rects = nullptr;
    std::size_t count = 0;
    ok(throng_mask_take_dirty_rects(mask.get(), &rects, &count));
    EXPECT_EQ(count, 1U);

    std::uint8_t pixels[20][20], picture[20][20][4];
    const throng_image image = {pixels, sizeof pixels, 0, 20, 20};
    const throng_image seen = {picture, sizeof picture, 0, 20, 20, THRONG_PIXELS_RGBA8};
    ok(throng_mask_read(mask.get(), nullptr, &image));
    ok(throng_measure_coverage(host.context(), &image, nullptr, nullptr, &scanned));
    ok(throng_composite(host.context(), &image, nullptr, nullptr, nullptr, &seen));
    EXPECT_EQ(scanned.progress, 0.5);
    EXPECT_THAT((std::array{picture[9][19][3], picture[10][19][3]}), ElementsAre(0, 255));
}

}  // namespace
}  // namespace throng::testing
