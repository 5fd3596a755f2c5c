#include "io/scene/scene_inputs.hpp"

#include <set>

#include "io/gltf/model.hpp"

namespace throng::io {

std::vector<std::filesystem::path> inputsOf(const Scene& scene) {
    std::set<std::filesystem::path> named(scene.ruleFiles.begin(), scene.ruleFiles.end());
    named.insert({scene.source, scene.level.mesh});
    for (const ScenePiece& piece : scene.pieces) named.insert(piece.shape.mesh);
    for (const SceneClip& clip : scene.clips) named.insert(clip.file);
    if (scene.mask) named.insert({scene.mask->range, scene.mask->brushImage});
    named.erase(std::filesystem::path());

    std::set<std::filesystem::path> all = named;
    for (const std::filesystem::path& file : named) {
        if (lowerCaseExtension(file) != ".gltf" && lowerCaseExtension(file) != ".glb") continue;
        const std::vector<std::filesystem::path> buffers = gltfBufferFiles(file);
        all.insert(buffers.begin(), buffers.end());
    }
    return {all.begin(), all.end()};
}

}  // namespace throng::io
