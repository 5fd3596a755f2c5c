// The events and the crowds' keys that use the rules.
#include "io/rules/rule_keys.hpp"
#include "io/rules/value_keys.hpp"
#include "io/scene/names.hpp"
#include "throng/ability_system.hpp"

namespace throng::io {
namespace {

std::vector<std::pair<std::string, float>> readNamedNumbers(TableReader& table, std::string_view key) {
    std::vector<std::pair<std::string, float>> numbers;
    table.within(key, [&](TableReader& own) {
        for (const std::string_view name : own.keys())
            readFloat(own, name, numbers.emplace_back(name, 0).second, -kLargestNumber, kLargestNumber);
    });
    return numbers;
}

/// The length of the chain of attributes that bound this one, and so must be set before it.
int boundsBehind(const Rules& rules, const std::string& name, int allowed = 8) {
    int longest = 0;
    for (const AttributeDef& def : rules.attributes) {
        if (allowed == 0 || lowerCase(def.name) != lowerCase(name)) continue;
        for (const std::string* bound :
             {std::get_if<std::string>(&def.min), std::get_if<std::string>(&def.max)}) {
            if (bound != nullptr) longest = std::max(longest, 1 + boundsBehind(rules, *bound, allowed - 1));
        }
    }
    return longest;
}

void endow(CharacterKind& kind, const std::vector<SceneEvent>& endowment) {
    for (const SceneEvent& event : endowment) {
        const RuleUse& use = event.use;
        if (event.action == Action::SetAttribute) {
            kind.attributes.push_back({use.name, use.value});
        } else if (event.action == Action::AddTag) {
            kind.tags.push_back(use.name);
        } else if (event.action == Action::ApplyEffect) {
            kind.effects.push_back(use.name);
            kind.effectLevel = use.level;
        } else if (event.action == Action::Grant) {
            kind.abilities.push_back(use.name);
            kind.abilityLevel = use.level;
        }
    }
}

}  // namespace

void readRuleUse(TableReader& table, const Scene& scene, SceneEvent& event) {
    RuleUse& use = event.use;
    const Action action = event.action;
    if (action == Action::ApplyEffect || action == Action::Grant)
        readFloat(table, "level", use.level, -kMaxLevel, kMaxLevel);
    if (action == Action::ApplyEffect || action == Action::Send)
        use.others = readName(table, "from", "crowd", scene.crowds);
    if (action == Action::ApplyEffect) use.values = readNamedNumbers(table, "values");
    if (action == Action::RemoveEffect) readInt(table, "stacks", use.count, 1, kMaxStacks);
    if (action == Action::AddTag || action == Action::RemoveTag)
        readInt(table, "count", use.count, 1, std::numeric_limits<int>::max());
    if (action == Action::SetAttribute) table.require("value");
    if (action == Action::SetAttribute || action == Action::Send)
        readFloat(table, action == Action::Send ? "magnitude" : "value", use.value, -kLargestNumber,
                  kLargestNumber);
    if (action == Action::Activate) {
        use.others = readName(table, "at", "crowd", scene.crowds);
        event.duration = table.number("duration", 0, kMaxEventTime).value_or(0);
    }
}

std::vector<SceneEvent> readEndowment(TableReader& table, const Scene& scene) {
    std::vector<SceneEvent> events;
    for (const auto& [name, value] : readNamedNumbers(table, "attributes"))
        events.push_back({.action = Action::SetAttribute,
                          .line = table.line("attributes"),
                          .use = {.name = name, .value = value}});
    std::ranges::stable_sort(
        events, {}, [&](const SceneEvent& event) { return boundsBehind(scene.rules, event.use.name); });
    for (const auto& [key, levelKey, action] :
         {std::tuple("tags", "", Action::AddTag), std::tuple("effects", "effect_level", Action::ApplyEffect),
          std::tuple("abilities", "ability_level", Action::Grant)}) {
        float level = 1;
        if (action != Action::AddTag) readFloat(table, levelKey, level, -kMaxLevel, kMaxLevel);
        for (const std::string& name : table.texts(key))
            events.push_back(
                {.action = action, .line = table.line(key), .use = {.name = name, .level = level}});
    }
    return events;
}

Status readKind(TableReader& table, Scene& scene) {
    CharacterKind kind = {readRuleName(table, "kind", scene)};
    table.require("type");
    kind.type = {static_cast<std::uint32_t>(table.integer("type", 0, kMaxCharacters).value_or(0)), 1};
    kind.userBits = static_cast<std::uint64_t>(
        table.integer("user_bits", 0, std::numeric_limits<std::int64_t>::max()).value_or(0));
    readChoice<SpawnDrive>(table, "drive", kind.drive,
                           {{"idle", SpawnDrive::Idle},
                            {"wander", SpawnDrive::Wander},
                            {"follow_owner", SpawnDrive::FollowOwner},
                            {"chase_target", SpawnDrive::ChaseTarget}});
    endow(kind, readEndowment(table, scene));
    scene.rules.kinds.push_back(std::move(kind));
    return table.finish();
}

std::vector<CharacterKind> kindsOfCrowds(const Scene& scene, std::span<const CharacterType> types) {
    std::vector<CharacterKind> kinds;
    if (!scene.summons()) return kinds;
    for (std::size_t i = 0; i < types.size(); ++i) {
        const SceneCrowd& crowd = scene.crowds[i];
        kinds.push_back({crowd.name.empty() ? "crowd " + std::to_string(i + 1) : crowd.name, types[i]});
        endow(kinds.back(), crowd.endowment);
    }
    return kinds;
}

}  // namespace throng::io
