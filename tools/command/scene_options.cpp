#include "tools/command/scene_options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/base/files.hpp"
#include "throng/errors.hpp"
#include "throng/executor.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/snapshot_file.hpp"
#include "throng/version.hpp"
#include "tools/command/formats/phrases.hpp"
#include "tools/command/run_record.hpp"

namespace throng::command {
namespace {

io::ImportDef importOf(const SceneOptions& options) {
    return io::ImportDef::of(options.up, options.unitCm, options.nodes);
}

bool describesLevelFile(const SceneOptions& options) {
    return options.up || options.unitCm || !options.nodes.empty();
}

/// Says on standard error where the replay will not be all that the host saw.
Result<io::Scene> openRecording(const std::filesystem::path& path) {
    Result<io::Scene> scene = io::sceneOfRecording(path);
    THRONG_TRY(scene.status());
    const io::SceneRecording& recording = *scene->recording;
    if (recording.cutBytes > 0)
        printNote(fmt::format("{}: the last flush is torn, so {} were cut; the whole flushes have {}",
                              path.string(), counted(recording.cutBytes, "byte"),
                              counted(recording.ticks, "tick")));
    if (recording.revision != kSimulationRevision)
        printNote(
            fmt::format("{}: {}, so its hashes do not apply and the replay may differ from what the host saw",
                        path.string(), otherRevisionText(recording.revision)));
    return scene;
}

Result<io::Scene> openScene(const SceneOptions& options) {
    if (options.file && io::isRecordingFile(*options.file)) {
        if (!options.level && !describesLevelFile(options) && !options.maskSize)
            return openRecording(*options.file);
        return invalid(
            "a recording has its own level and mask, so --level, --up, --unit-cm, --nodes and --mask-size "
            "do not apply");
    }
    if (options.file && io::isLevelFile(*options.file)) {
        if (!options.level) return io::sceneOnLevel(*options.file, importOf(options));
        return invalid("'", options.file->string(), "' and --level both name a level; give one");
    }
    if (describesLevelFile(options) && !options.level) {
        return invalid(
            "--nodes, --up and --unit-cm apply only to a level file; a scene sets them in its [level]");
    }
    if (!options.file) return io::defaultScene();
    if (io::isSceneFile(*options.file)) return io::loadScene(*options.file);
    return invalid(
        "'", options.file->string(),
        "' is neither a scene (.toml) nor a level (.obj, .gltf, .glb or .fbx), nor a recording (.replay)");
}

Status putOnLevel(io::Scene& scene, const SceneOptions& options) {
    if (!io::isLevelFile(*options.level))
        return invalid("--level is '", options.level->string(),
                       "'; it must be a .obj, .gltf, .glb or .fbx file");
    // Only the command's own threads may run, and they have yet to start.
    scene.world.runtime.executor = &serialExecutor();
    THRONG_TRY(io::replaceLevel(scene, *options.level, importOf(options),
                                !options.characters && !options.isScaledLater));
    scene.world.runtime = {};
    return {};
}

}  // namespace

Result<io::Scene> chooseScene(const SceneOptions& options) {
    Result<io::Scene> scene = openScene(options);
    THRONG_TRY(scene.status());
    if (options.needsCrowd && scene->crowds.empty())
        return io::locate(io::badFile("the scene needs a [[crowd]]"), scene->source);
    if (options.level) THRONG_TRY(putOnLevel(*scene, options));
    if (options.characters) THRONG_TRY(io::scaleCrowds(*scene, *options.characters));
    if (options.maskSize) resizeMask(*scene, *options.maskSize);
    if (options.backend == MaskBackend::Cuda) THRONG_TRY(cudaDeviceName().status());
    if (options.backend) chooseMaskBackend(*scene, *options.backend);
    return scene;
}

void resizeMask(io::Scene& scene, PixelSize size) {
    if (!scene.mask) scene.mask.emplace();
    scene.mask->mask.width = size.width;
    scene.mask->mask.height = size.height;
}

void chooseMaskBackend(io::Scene& scene, MaskBackend backend) {
    if (!scene.mask && !scene.recording && backend == MaskBackend::Cuda) scene.mask.emplace();
    if (scene.mask) scene.mask->mask.backend = backend;
}

std::uint64_t ticksOf(const io::Scene& scene, std::optional<std::uint64_t> wanted, std::uint64_t usual) {
    return scene.recording ? std::min(wanted.value_or(kMaxTicks), scene.recording->ticks)
                           : wanted.value_or(usual);
}

std::size_t placedCount(const io::Scene& scene) {
    std::size_t count = 0;
    for (const io::SceneCrowd& crowd : scene.crowds) count += crowd.positions.size();
    return count;
}

std::string argumentsFor(const SceneOptions& options) {
    const auto word = [](const std::filesystem::path& path) {
        const std::string text = path.string();
        return text.find_first_of(" '&;()<>|*?") == std::string::npos ? text : '"' + text + '"';
    };
    std::string text;
    if (options.file) text += ' ' + word(*options.file);
    if (options.level) text += " --level " + word(*options.level);
    if (options.up) text += options.up == io::UpAxis::Z ? " --up z" : " --up y";
    if (options.unitCm) appendText(text += " --unit-cm ", *options.unitCm);
    for (std::size_t i = 0; i < options.nodes.size(); ++i)
        text += (i == 0 ? " --nodes '" : ",") + options.nodes[i];
    return options.nodes.empty() ? text : text + '\'';
}

std::string levelName(const io::Scene& scene) {
    if (scene.recording) return "the recorded level";
    if (!scene.level.mesh.empty()) return scene.level.mesh.filename().string();
    if (scene.level.arena) return "the arena";
    if (!scene.level.spheres.empty()) return "spheres";
    return scene.level.boxes.empty() ? "pieces" : "boxes";
}

std::string workloadOf(const io::Scene& scene) {
    if (scene.recording) return "recorded characters";
    const auto any = [&](const auto& test) { return std::ranges::any_of(scene.crowds, test); };
    const auto navigates = [](const auto& own) { return own.orders.drive == io::Drive::Navigate; };
    const bool avoids = any([](const io::SceneCrowd& crowd) { return crowd.character.avoids; });
    const bool isSolid = any([](const io::SceneCrowd& crowd) { return crowd.character.solid; });
    std::vector<std::string_view> deeds;
    for (const auto& [holds, deed] :
         {std::pair(any(navigates) || std::ranges::any_of(scene.events, navigates), "navigate"),
          {avoids && isSolid, "avoid and block each other"},
          {avoids && !isSolid, "avoid each other"},
          {!avoids && isSolid, "block each other"},
          {!avoids && !isSolid, "pass through each other"},
          {!scene.rules.abilities.empty(), "use abilities"},
          {scene.rules.abilities.empty() && !scene.rules.effects.empty(), "have effects"},
          {!scene.clips.empty(), "play clips"},
          {scene.spawns(), "spawn"}}) {
        if (holds) deeds.emplace_back(deed);
    }
    const std::string last(deeds.back());
    deeds.pop_back();
    return (scene.source == scene.level.mesh ? "wanderers"
                                             : "characters of " + scene.source.filename().string()) +
           " who " + (deeds.empty() ? last : joined(deeds, ", ") + " and " + last);
}

std::string titleOf(const io::Scene& scene) {
    return (scene.source == scene.level.mesh ? "wanderers" : scene.source.filename().string()) + " on " +
           levelName(scene);
}

}  // namespace throng::command
