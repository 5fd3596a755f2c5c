#include "io/scene/navigation_keys.hpp"

#include "io/scene/field_keys.hpp"
#include "io/scene/level_keys.hpp"
#include "io/scene/names.hpp"

namespace throng::io {
namespace {

float readNavCost(TableReader& table) {
    table.require("cost");
    float cost = 1;
    readFloat(table, "cost", cost, kMinNavCost, std::numeric_limits<double>::infinity());
    if (cost > kMaxNavCost && cost != kNoWay) table.refuse("cost", "cost must be at most 1000, or inf");
    return cost;
}

void readLink(TableReader& table, Scene& scene) {
    table.require("from");
    table.require("to");
    NavLink link = {table.vector("from", kMaxCoordinate).value_or(Vec3d()),
                    table.vector("to", kMaxCoordinate).value_or(Vec3d())};
    const std::optional<std::size_t> clip = readName(table, "clip", "clip", scene.clips);
    link.kind = table
                    .choice<LinkKind>("kind", {{"jump", LinkKind::Jump},
                                               {"ladder", LinkKind::Ladder},
                                               {"animation", LinkKind::Animation},
                                               {"host", LinkKind::Host}})
                    .value_or(clip ? LinkKind::Animation : LinkKind::Jump);
    if ((link.kind == LinkKind::Animation) != table.has("clip"))
        table.refuse("clip", "a link has a clip if, and only if, its kind is \"animation\"");
    readFlag(table, "two_way", link.twoWay);
    readFlag(table, "optional", link.optional);
    readFloat(table, "extra_cost", link.extraCost, 0, kMaxCoordinate);
    scene.navigation.links.push_back(link);
    scene.navigation.linkClips.push_back(clip);
}

}  // namespace

Status readNavigation(TableReader& table, Scene& scene) {
    SceneNavigation& navigation = scene.navigation;
    navigation.line = table.line();
    readFields(table, navigation.def);
    table.each("surface", {}, [&](TableReader& own) {
        own.require("id");
        SurfaceCost& surface = navigation.surfaces.emplace_back();
        readWord(own, "id", surface.surface);
        surface.cost = readNavCost(own);
    });
    table.each("volume", {},
               [&](TableReader& own) { navigation.volumes.push_back({readCorners(own), readNavCost(own)}); });
    table.each("link", {}, [&](TableReader& own) { readLink(own, scene); });
    return table.finish();
}

}  // namespace throng::io
