#include "io/scene/spawn_keys.hpp"

namespace throng::io {
namespace {

std::optional<Boundsd> readLeastAndGreatest(TableReader& table, std::string_view key) {
    const std::vector<Vec3d> corners = table.vectors(key, kMaxCoordinate);
    if (corners.size() == 2 && corners[0].x <= corners[1].x && corners[0].y <= corners[1].y &&
        corners[0].z <= corners[1].z)
        return Boundsd{corners[0], corners[1]};
    if (table.has(key))
        table.refuse(key,
                     std::string(key) + " is two points, which must be the least and the greatest corner");
    return std::nullopt;
}

}  // namespace

std::optional<ScatterDef> readScatter(TableReader& table) {
    const ScatterDef def = {
        readLeastAndGreatest(table, "area"), readLeastAndGreatest(table, "keep_out"),
        table.vector("around", kMaxCoordinate),
        table.number("density", kMinScatterDensity, kMaxScatterDensity).value_or(kDefaultScatterDensity),
        table.vector("can_reach", kMaxCoordinate)};
    if (table.has("density") && !table.has("around")) table.refuse("density", "density needs 'around'");
    bool isGiven = false;
    for (const char* key : {"area", "keep_out", "around", "can_reach"}) {
        isGiven = isGiven || table.has(key);
        if (table.has(key) && table.has("positions"))
            table.refuse(key, std::string(key) + " goes with count, not with positions");
    }
    return isGiven ? std::optional(def) : std::nullopt;
}

void readWave(TableReader& table, SceneEvent& event) {
    event.count = table.integer("count", 1, kMaxCharacters);
    event.positions = table.vectors("positions", kMaxCoordinate);
    readFlag(table, "refill", event.refills);
    event.scatter = readScatter(table);
    if (table.has("count") && table.has("positions"))
        table.refuse("count", "give count or positions, not both");
    if (!table.has("count") && !table.has("positions") && !event.refills)
        table.refuse("do", "a wave needs 'count', 'positions' or 'refill = true'");
}

void readRemoval(TableReader& table, SceneEvent& event) {
    event.count = table.integer("count", 1, kMaxCharacters);
    event.use.name = table.text("tag").value_or("");
    if (table.hasText("tag") && event.use.name.empty()) table.refuse("tag", "tag is empty; it must name one");
    if (const std::optional<Boundsd> area = readLeastAndGreatest(table, "area"))
        event.scatter = ScatterDef{area};
}

}  // namespace throng::io
