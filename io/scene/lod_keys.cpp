#include "io/scene/lod_keys.hpp"

#include "io/scene/field_keys.hpp"
#include "io/scene/names.hpp"

namespace throng::io {

Status readLod(TableReader& table, Scene& scene) {
    SceneLod& lod = scene.lod.emplace();
    lod.line = table.line();
    readFields(table, lod.def);
    lod.viewpoints = table.vectors("viewpoints", kMaxCoordinate);
    lod.around = readName(table, "around", "crowd", scene.crowds);
    if (lod.viewpoints.empty() && !table.has("around"))
        table.refuse("viewpoints", "[lod] needs 'viewpoints' or 'around'");
    return table.finish();
}

Status placeViewpoints(const SceneLod& lod, Vec3d shift, std::span<const Character> viewers, World& world,
                       std::vector<Vec3d>& scratch) {
    scratch.resize(viewers.size());
    THRONG_TRY(world.read(viewers, {.feet = scratch}));
    for (const Vec3d viewpoint : lod.viewpoints) scratch.push_back(viewpoint + shift);
    return world.setViewpoints(scratch, lod.def);
}

}  // namespace throng::io
