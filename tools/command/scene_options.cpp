#include "tools/command/scene_options.hpp"

#include "core/base/error.hpp"
#include "throng/io/scene_file.hpp"

namespace throng::command {
namespace {

Result<io::Scene> openScene(const SceneOptions& options) {
    if (options.file && io::isLevelFile(*options.file)) {
        const io::ImportDef defaults;
        return io::sceneOnLevel(*options.file,
                                {options.up.value_or(defaults.up), options.unitCm.value_or(defaults.unitCm)});
    }
    if (options.up || options.unitCm) {
        return detail::invalid(
            "--up and --unit-cm apply only to a level file; a scene sets them in its [level]");
    }
    if (!options.file) return io::defaultScene();
    if (io::isSceneFile(*options.file)) return io::loadScene(*options.file);
    return detail::invalid("'", options.file->string(),
                           "' is neither a scene (.toml) nor a level (.obj, .gltf or .glb)");
}

}  // namespace

Result<io::Scene> chooseScene(const SceneOptions& options) {
    Result<io::Scene> scene = openScene(options);
    if (scene && options.characters) THRONG_TRY(io::scaleCrowds(*scene, *options.characters));
    return scene;
}

}  // namespace throng::command
