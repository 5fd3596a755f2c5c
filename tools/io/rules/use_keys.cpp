// The events and the crowds' keys that use the rules.
#include "throng/ability_system.hpp"
#include "tools/io/rules/rule_keys.hpp"
#include "tools/io/rules/value_keys.hpp"
#include "tools/io/scene/names.hpp"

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

std::vector<SceneEvent> readEndowment(TableReader& table) {
    std::vector<SceneEvent> events;
    float level = 1;
    readFloat(table, "ability_level", level, -kMaxLevel, kMaxLevel);
    for (const auto& [name, value] : readNamedNumbers(table, "attributes"))
        events.push_back({.action = Action::SetAttribute,
                          .line = table.line("attributes"),
                          .use = {.name = name, .value = value}});
    for (const auto& [key, action] :
         {std::pair("tags", Action::AddTag), std::pair("effects", Action::ApplyEffect),
          std::pair("abilities", Action::Grant)}) {
        for (const std::string& name : table.texts(key))
            events.push_back(
                {.action = action, .line = table.line(key), .use = {.name = name, .level = level}});
    }
    return events;
}

}  // namespace throng::io
