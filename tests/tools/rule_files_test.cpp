// Unreal's curve tables and tag lists, and a scene's rules.
#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/crowd.hpp"
#include "tests/support/data_files.hpp"
#include "tests/support/party.hpp"
#include "tests/support/refusal.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/rules_file.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/io/unreal_files.hpp"

namespace throng::testing {
namespace {

using ::testing::ElementsAre;

std::string asUtf16(std::u16string_view text, bool isBigEndian) {
    std::string bytes;
    for (const char16_t unit : u"\ufeff" + std::u16string(text)) {
        for (const int shift : {isBigEndian ? 8 : 0, isBigEndian ? 0 : 8})
            bytes += static_cast<char>(unit >> shift);
    }
    return bytes;
}

TEST(RuleText, HasKindsThatStepsSpawnAndRemove) {
    Crowd crowd(makeFloor());
    crowd.spawn({kOnFloor}, {.groups = 4});
    AbilitySystem& abilities = crowd.world.abilities();
    must(io::defineRules(R"(
        attributes.Health = 100
        [[kind]]
        name = "imp"
        type = 0
        user_bits = 9
        drive = "wander"
        attributes = { Health = 5 }
        [[ability]]
        name = "summon"
        activate_on_grant = true
        steps = [{ do = "spawn", kind = "imp", count = 3, radius = 300, join_owner = true }]
        [[ability]]
        name = "banish"
        on_proximity = { radius = 400, who = "friends", sight = false }
        steps = [
            { do = "engage", who = "friends", keep_target = true, slots = 1, reach = 400 },
            { do = "remove", whom = "target" },
        ]
    )",
                         "rules", {}, abilities));
    Roster roster(abilities, crowd.characters);
    roster.grant("summon");
    crowd.step();
    ASSERT_EQ(crowd.world.size(), 4);
    const AbilityEvent spawned = abilities.events().back();
    EXPECT_EQ(spawned.userBits, 9);
    EXPECT_EQ(Roster(abilities, {spawned.character}).current(), 5);
    roster.grant("banish");
    crowd.step(30);
    EXPECT_LT(crowd.world.size(), 4);

    EXPECT_TRUE(isRefused(io::defineRules("\n[[kind]]\nname = 'ogre'\ntype = 7", "rules", {}, abilities),
                          "rules:2: kind 'ogre'", ErrorCode::StaleHandle));
}

TEST(SceneRules, StepsSeekHaltAndWander) {
    io::Simulation simulation = must(io::Simulation::start(must(io::parseScene(R"(
        level.boxes = [{ center = [0, 0, -50], size = [9000, 9000, 100] }]
        [[ability]]
        name = "errand"
        activate_on_grant = true
        steps = [
            { do = "seek", on_failure = "continue" },  # there is no target yet
            { do = "wait", seconds = 0.5 },
            { do = "pick", radius = 2000 },
            { do = "seek", arrival_radius = 50 },
            { do = "wait", seconds = 3 },
            { do = "wander" },
            { do = "wait", seconds = 0.5 },
            { do = "halt" },
        ]
        [[crowd]]
        positions = [[0, 0, 2.15]]
        abilities = ["errand"]
        [[crowd]]
        positions = [[600, 800, 2.15]]
    )",
                                                                               "s.toml"))));
    const auto stateAt = [&](std::uint64_t tick) {
        while (simulation.ticksDone() < tick) must(simulation.tick());
        Vec3d feet;
        Vec3 velocity;
        must(
            simulation.world().read(simulation.crowd(0), {.feet = {&feet, 1}, .velocities = {&velocity, 1}}));
        return std::pair(std::hypot(feet.x - 600, feet.y - 800), std::hypot(velocity.x, velocity.y));
    };
    EXPECT_EQ(stateAt(28), std::pair(1000.0, 0.0F));
    EXPECT_LE(stateAt(205).first, 50);
    EXPECT_GT(stateAt(235).second, 500);
    EXPECT_EQ(stateAt(300).second, 0);
    EXPECT_TRUE(isRefused(
        must(AbilitySystem::create()).define({.abilities = {{.name = "a", .steps = {{steps::Wander()}}}}}),
        "needs a world"));
}

TEST(CurveTables, AreReadHoweverTheyWereSaved) {
    const std::pair<const char*, std::string> files[] = {
        {"t.csv", "---,1.000000,5,10\nFeuer.Stärke,10,30.5,80\n"},
        {"t.csv", "\xef\xbb\xbfsep=;\r\nName;1;5;10\r\n;;;\r\n\r\n\"Feuer.Stärke\";10;30,5;80,000000;;\r\n"},
        {"t.csv", "Damage by level\n\n,10,1,7,5\nFeuer.Stärke, 8e1 ,10,,30.5"},
        {"t.txt", asUtf16(u"---\t1\t5\t10\r\nFeuer.Stärke\t10\t30,5\t80\r\n", false)},
        {"t.JSON", asUtf16(uR"([{"Name": "Feuer.Stärke", "1": 10, "10.0": 80, "5": "30.5"}])", true)}};
    for (const auto& [name, bytes] : files) {
        const std::vector<CurveDef> curves =
            must(io::loadCurveTable(ScratchFolder().write(name, bytes), Interpolation::Cubic));
        ASSERT_EQ(curves.size(), 1U);
        EXPECT_EQ(curves[0].name, "Feuer.Stärke");
        EXPECT_THAT(curves[0].keys, ElementsAre(1, 5, 10));
        EXPECT_THAT(curves[0].values, ElementsAre(10, 30.5, 80));
        EXPECT_EQ(curves[0].interpolation, Interpolation::Cubic);
    }
}

TEST(CurveTables, FaultsNameTheirPlace) {
    const std::tuple<const char*, std::string, const char*> files[] = {
        {"t.csv", "---,1,Five\nA,1,2\n", "t.csv:1: the key 'Five' is not a number"},
        {"t.csv", "---,1,2\n\nA,1,nan\n", "t.csv:3: the value 'nan'"},
        {"t.csv", "---,1,2\nA,1,5,2,5\n", "t.csv:2: the row has 4 values, and the header 2 keys"},
        {"t.csv", "---;1;2\nA;1,5;1.250\n", "may be in thousands"},
        {"t.csv", "---;1;2\nA;900;1,500\n",
         "t.csv:2: the number '1,500' is ambiguous: it may be in thousands. Write 1500 if it is, and 1,5000 "
         "if it is not"},
        {"t.csv", "---\t1\t2\nA\t900\t-1.500\n", "t.csv:2: the number '-1.500' is ambiguous"},
        {"t.csv", "---\t1\t2.000\nPatch 1.2\t900\t950\n", "t.csv:1: the number '2.000' is ambiguous"},
        {"t.csv", "---;1;2\nA;0.5;1,500\n", "the number '1,500' is ambiguous"},
        {"t.csv", "---,1,1\nA,1,2\n", "two values for the key 1"},
        {"t.csv", "---,1\nA,1\na,2\n", "t.csv:3: another row is already named"},
        {"t.csv", "---,1,2\n", "no rows"},
        {"t.csv", "\xff\xfe-", "half a character"},
        {"t.json", R"([{"Name": "A", "1": 2},)", "line 1"},
        {"t.json", R"([{"Name": "A", "Level": 2}])", "row 1: the member 'Level'"}};
    for (const auto& [name, bytes, words] : files)
        EXPECT_TRUE(
            isRefused(io::loadCurveTable(ScratchFolder().write(name, bytes)), words, ErrorCode::BadFile));
}

TEST(TagLists, AreReadAsUnrealWritesThem) {
    const io::TagList list = must(io::loadTagList(ScratchFolder().write(
        "t.ini",
        asUtf16(
            u"; "
            u"comment\r\n[/Script/GameplayTags.GameplayTagsSettings]\r\nInvalidTagCharacters=\"\\\"\\',\"\r\n"
            u"+GameplayTagList=(Tag=\"State.Stun\",DevComment=\"a \\\"hard\\\", (long) one\")\r\n"
            u"+GameplayTagList=(Tag=\"Gone\")\r\n-GameplayTagList=(Tag=\"gone\")\r\n"
            u" GameplayTagList = ( DevComment=\"\", Tag=État.Gelé ) ; why\r\n"
            u"+GameplayTagRedirects=(OldTagName=\"Stun\",NewTagName=\"State.Stun\")\r\n"
            u"[/Script/Other]\r\n+GameplayTagList=(Tag=\"Elsewhere\")\r\n",
            false))));
    EXPECT_THAT(list.tags, ElementsAre("State.Stun", "État.Gelé"));
    ASSERT_EQ(list.redirects.size(), 1U);
    EXPECT_EQ(list.redirects[0].from + '>' + list.redirects[0].to, "Stun>State.Stun");

    for (const auto& [text, words] : {std::pair("\n+GameplayTagList=(Tag=\"A,B\")", "t.ini:2: the tag 'A,B'"),
                                      {"+GameplayTagList=(Tag=\"A)", "a quote is never closed"},
                                      {"+GameplayTagList=(Tag=\"A\"", "a bracket is never closed"},
                                      {"+GameplayTagLsit=(Tag=\"A\")", "is not GameplayTagList"},
                                      {"[Core.System]\nA=1", "there is no [/Script/GameplayTags."}})
        EXPECT_TRUE(
            isRefused(io::loadTagList(ScratchFolder().write("t.ini", text)), words, ErrorCode::BadFile));
}

/// The rules come first, so that their lines count from 1.
Result<io::Simulation> startWithRules(const std::string& rules, const std::string& crowdKeys = "") {
    const Result<io::Scene> scene = io::parseScene(rules + R"(
[level]
boxes = [{center = [0, 0, -50], size = [1e4, 1e4, 100]}]
[[crowd]]
name = 'foe'
positions = [[300, 0, 2.15]]
groups = 2
[[crowd]]
name = 'hero'
positions = [[0, 0, 2.15]]
)" + crowdKeys,
                                                   "s.toml");
    return scene ? io::Simulation::start(*scene) : scene.status();
}

Roster playedFor(io::Simulation& simulation, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) must(simulation.tick());
    return {simulation.world().abilities(), {simulation.characters()[1], simulation.characters()[0]}};
}

TEST(SceneRules, UseRealFiles) {
    const auto tags = dataFile("unreal/GASDocumentation/DefaultGameplayTags.ini");
    const auto table = dataFile("unreal/ProjectArcane/CT_Meta_Damage.csv");
    const auto primaries = dataFile("unreal/ProjectArcane/CT_PrimaryAttributes_Elementalist.csv");
    if (!tags || !table || !primaries) GTEST_SKIP() << kNoDataFiles;
    EXPECT_EQ(must(io::loadTagList(*tags)).tags.size(), 32U);
    EXPECT_THAT(must(io::loadCurveTable(*primaries)).at(0).values, ElementsAre(5, 7, 10, 12.5, 15, 25));
    const std::string rules = "tags = {files = '" + tags->string() + "'}\ncurve = [{file = '" +
                              table->string() + R"(', prefix = 'ct.'}]
attributes = {Health = 100}
effect = [{name = 'bolt', modifiers = {attribute = 'Health', value = {curve = 'ct.Abilities.FireBolt', coefficient = -1}}}])";
    io::Simulation simulation =
        must(startWithRules(rules, "effects = 'bolt'\neffect_level = 3\ntags = 'State.Sprinting'"));
    EXPECT_EQ(playedFor(simulation, 0).current(), 80);
    EXPECT_TRUE(
        isRefused(startWithRules(rules, "tags = 'State.Sprintng'"), "the nearest name is 'State.Sprinting'"));
}

TEST(SceneRules, AreReadAndWorkTogether) {
    io::Simulation simulation =
        must(startWithRules(R"toml(
tags = {redirects = {Old = 'New'}, listen = 'New', cue_handlers = 'GameplayCue', immobilizing = 'Rooted'}
curve = [{name = 'c', keys = [1, 3], values = [1, 9], interpolation = 'constant'}]
clip = [{name = 'step', times = [0, 1], positions = [[0, 0, 0], [100, 0, 0]], warp = [{start = 0, end = 0.5, target = 't'}]}]
[attributes]
Health = {base = 100, min = 0, max = 'Top', emptied_event = 'Died', last_override_wins = true, only_worst_penalty = true, report = true}
Top = 200
Damage = {meta = true, allows_modifier = 'magnitude > 1', after_modifier = [{attribute = 'Health', formula = '-magnitude'}]}
Haste = {everyone = false, role = 'speed_scale'}
[[effect]]
name = 'hit'
modifiers = [{attribute = 'Damage', value = {attribute = 'Top', of = 'target', snapshot = true, part = 'base', last_channel = 0, source_filter = 'A', target_filter = 'A', curve = 'c', coefficient = 2, pre_add = 1, post_add = {curve = 'c'}}},
             {attribute = 'Damage', value = 1}]
executions = [{outputs = [{attribute = 'Top', op = 'add_final', formula = 'caller(Bonus)'}], condition = 'level == 2', effects = [{effect = 'hex', source_tags = 'New'}]}]
[[effect]]
name = 'hex'
duration = {formula = '1', coefficient = 3}
period = {curve = 'c', coefficient = 10}
after_inhibition = 'reset_period'
stacking = {by = 'source', limit = 2, duration = 'extend', restart_period = false, expiry = 'drop_one', scale_modifiers = false, on_overflow = [], deny_overflow = true, clear_on_overflow = false}
asset_tags = 'Curse'
granted_tags = 'Rooted'
application_tags = {query = {any = ['New', {none = 'New', exact = true}]}}
ongoing_tags = {forbidden = 'Died'}
removal_tags = 'Blessed'
chance = 1
check = '1'
immunities = ['hit', {asset_tags = 'Blessing'}]
removes = {attribute = 'Haste'}
granted_abilities = {ability = 'idle', end = 'keep'}
blocked_abilities = 'Skill'
cancels_with = 'Skill'
cancels_without = 'Skill.Safe'
cues = {tag = 'GameplayCue.Hex', min_level = 1, max_level = 5}
cues_need_success = true
cues_only_for_first_stack = true
report = true
ui_text = 'Hexed'
[[ability]]
name = 'idle'
while_tag = 'Rooted'
cancellable = false
input = 2
[[ability]]
name = 'strike'
on_tag_added = 'New'
instancing = 'per_execution'
steps = [{do = 'pick', who = 'foes', half_angle = 45},
         {do = 'require', owner_tags = 'New', target_tags = {forbidden = 'New'}, check = 'target.Health == 100'},
         {do = 'play', clip = 'step', rate = 2, until = 'warp_ends', warp_target = 't', offset = [100, 0, 0]},
         {do = 'apply', effect = 'hit', to = 'area', radius = 80, values = {Bonus = 'level * 10'}},
         {do = 'finish_clip'}, {do = 'wait_for_event', tag = 'Never'}]
[[event]]
time = 0
crowd = 'hero'
do = 'add_tag'
tag = 'Old'
)toml",
                            "abilities = 'strike'\nability_level = 2\nattributes = {Haste = 0.5}"));
    const Roster roster = playedFor(simulation, 60);
    EXPECT_EQ(roster.current("Haste"), 0.5);
    EXPECT_EQ(roster.activations().at(0).step, 5);
    // The warp ends in the 15th tick, and the area is searched in the 16th.
    EXPECT_EQ(must(roster.system.describe(roster.characters[1])), R"(character 0 at 1 s
tags
  Rooted
attributes
  Health 79
  Top 220
  Damage 0
effects
  hex: level 2, from character 1, 2.267 s left, next in 9.267 s
abilities
  idle: level 2
    active, waiting for the host
)");
}

TEST(SceneRules, EventsDoWhatTheCallsDo) {
    const std::string rules = R"(attributes = {Health = 100}
effect = [{name = 'e', duration = inf, stacking = {by = 'target'}, modifiers = {attribute = 'Health', value = {caller = 'X'}}}]
ability = [{name = 'a', on_event = 'Go'}, {name = 'b'}, {name = 'c'}, {name = 'd'}]
event = [
{time = 0, do = 'apply', effect = 'e', values = {X = 1}}, {time = 0, do = 'apply', effect = 'e', values = {X = 1}},
{time = 0, do = 'apply', effect = 'e', values = {X = 5}, level = 4, from = 'foe'}, {time = 0, do = 'remove_effect', effect = 'e', stacks = 1},
{time = 0, do = 'add_tag', tag = 'T', count = 3}, {time = 0, do = 'remove_tag', tag = 'T'},
{time = 0, do = 'set_attribute', attribute = 'Health', value = 7},
{time = 0, do = 'grant', ability = 'a', level = 2}, {time = 0, do = 'send', tag = 'Go.Now', magnitude = 3, from = 'foe'},
{time = 0, do = 'activate', ability = 'b', at = 'foe', duration = 1}, {time = 0, do = 'cancel', ability = 'b'},
{time = 0, do = 'activate', ability = 'c'}, {time = 0, do = 'end', ability = 'c'},
{time = 0, do = 'activate', ability = 'd'}, {time = 0, do = 'revoke', ability = 'd'}])";
    io::Simulation simulation = must(startWithRules(rules, "abilities = ['b', 'c', 'd']"));
    EXPECT_EQ(playedFor(simulation, 1).activations().size(), 1U);
    const Roster roster = playedFor(simulation, 2);
    EXPECT_EQ(roster.activations().at(0).magnitude, 3);
    EXPECT_EQ(must(roster.system.describe(roster.characters[0])), R"(character 1 at 0.05 s
tags
  T x2 (2 loose)
attributes
  Health 17 (base 7)
effects
  e: level 4, 2 stacks, from character 0
    Health add 10
abilities
  a: level 2
    active on character 1, waiting for the host
  b: level 1
    active on character 0, waiting for the host
  c: level 1
)");
}

TEST(SceneRules, ACrowdsBoundsAreSetFirst) {
    io::Simulation simulation = must(startWithRules(
        "attributes = {Health = {base = 1, max = 'Top'}, Top = 1}", "attributes = {Health = 5, Top = 5}"));
    EXPECT_EQ(playedFor(simulation, 0).current(), 5);
}

TEST(SceneRules, FaultsNameTheLine) {
    const std::string effect = "[attributes]\nHealth = 100\n[[effect]]\nname = 'e'\n";
    const std::pair<std::string, const char*> cases[] = {
        {effect + "modifiers = [{attribute = 'Helth', value = 1}]",
         "s.toml:3: effect 'e': modifier 1: no attribute is named 'Helth'"},
        {effect + "modifiers = [\n{attribute = 'Health', valeu = 1}]",
         "s.toml:6: unknown key 'valeu' in modifiers; the nearest known key is 'value'"},
        {effect + "modifiers = [{attribute = 'Health', value = {atribute = 'Health'}}]",
         "the nearest known key is 'attribute'"},
        {effect + "duration = 1\nperiod = 0", "s.toml:3: effect 'e': the period is 0"},
        {effect + "granted_tags = [1]", "s.toml:5: granted_tags[0] is 1; it must be text in quotes"},
        {effect + "[[effect]]\nname = 'e'", "s.toml:5: effect 'e': another has that name"},
        {effect + "[[event]]\ntime = 99\ndo = 'apply'\neffect = 'f'", "s.toml:5: no effect is named 'f'"},
        {effect + "[[event]]\ntime = 0\ndo = 'jump'\neffect = 'e'", "effect does not go with do = 'jump'"},
        {"[[ability]]\nname = 'a'\nsteps = [{do = 'wiat', seconds = 1}]", "s.toml:3: do is 'wiat'"},
        {"[[ability]]\nname = 'a'\nsteps = [{do = 'send', tag = 'T', radius = 1}]",
         "radius needs to = \"area\""},
        {"[[ability]]\nname = 'a'\nsteps = [{do = 'apply', effect = 'e', values = {Data.Harm = 1}}]",
         "in quotes, as in \"Data.Harm\""},
        {"[attributes]\nHealth = 'full'", "s.toml:2: Health is the text 'full'"},
        {"[tags]\nnames = ['A..B']", "s.toml:1: the tag 'A..B'"},
        {"[[curve]]\nfile = 'absent.csv'", "s.toml:2: absent.csv: cannot open"}};
    for (const auto& [rules, words] : cases)
        EXPECT_THAT(startWithRules(rules).status().message(), ::testing::HasSubstr(words));
}

}  // namespace
}  // namespace throng::testing
