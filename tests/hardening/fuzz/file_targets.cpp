// Each file is read, and then put to use.
#include "tests/hardening/fuzz/targets.hpp"
#include "tests/snapshot/forgery.hpp"
#include "tests/support/crowd.hpp"
#include "tests/support/runtimes.hpp"
#include "tests/tools/scratch_folder.hpp"
#include "throng/io/image_file.hpp"
#include "throng/io/rules_file.hpp"
#include "throng/io/scene_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/io/snapshot_file.hpp"
#include "throng/io/stroke_file.hpp"
#include "throng/io/unreal_files.hpp"
#include "tools/command/sweep/baseline.hpp"
#include "tools/command/verify/recording.hpp"

namespace throng::fuzz {
namespace {

using namespace testing;
using Path = std::filesystem::path;
using Seeds = std::vector<std::string>;

constexpr std::string_view kSamples = "tests/tools/fixtures/samples";

/// It holds the samples, for scenes to name.
ScratchFolder& workFolder() {
    static ScratchFolder folder;
    if (static bool isFilled = false; !std::exchange(isFilled, true))
        std::filesystem::copy(sourcePath(kSamples), folder.path());
    return folder;
}

std::string sample(std::string_view name) { return readFile(sourcePath(kSamples) / name); }

Target fileTarget(std::string name, std::string extension, bool (*use)(const Path&),
                  std::function<Seeds()> seeds) {
    return {std::move(name),
            [use, file = "input" + std::move(extension)](std::string_view input) {
                return use(workFolder().write(file, input));
            },
            std::move(seeds)};
}

World emptyWorld() {
    const Runtime runtime = {&serialExecutor()};
    return must(World::create(must(Level::create(runtime)), {.runtime = runtime}));
}

bool useLevel(const Path& path) {
    const Result<Mesh> mesh = io::loadLevelMesh(path);
    return mesh && (mesh->triangleCount() > 10'000 || Piece::bake(mesh->triangles()).ok());
}

bool useClips(const Path& path) {
    const Result<std::vector<io::RootTrack>> tracks = io::loadRootTracks(path);
    if (!tracks) return false;
    World world = emptyWorld();
    return std::ranges::all_of(
        *tracks, [&](const io::RootTrack& track) { return world.animator().addClip(track.def()).ok(); });
}

bool useScene(const Path& path) {
    Result<io::Scene> scene = io::loadScene(path);
    if (!scene) return false;
    if (scene->characterCount() > 100 && (!io::scaleCrowds(*scene, 40) || scene->characterCount() > 100))
        return true;
    ModestAllocator allocator;
    scene->world.runtime = {&serialExecutor(), &allocator};
    Result<io::Simulation> simulation = io::Simulation::start(*scene);
    Status status = simulation.status();
    for (int tick = 0; status && tick < 4; ++tick) status = simulation->tick();
    return status.ok();
}

Seeds sceneSeeds() {
    Seeds seeds = {sample("yard.toml")};
    for (const char* name : {"battle", "crossing", "harbour", "lunge", "vault", "weapon"})
        seeds.push_back(readFile(sourcePath("examples/scenes") / (std::string(name) + ".toml")));
    return seeds;
}

bool useRules(const Path& path) {
    Crowd crowd(makeFloor(), {.runtime = {&serialExecutor()}});
    AbilitySystem& abilities = crowd.world.abilities();
    if (!io::defineRules(readFile(path), path, {}, abilities)) return false;
    crowd.spawn({kOnFloor, {100, 0, kFloorGap}});
    for (std::uint32_t index = 0; index < 4; ++index) {
        std::ignore = abilities.apply(crowd.characters, {.effect = {index, 1}});
        std::ignore = abilities.grant(crowd.characters, {index, 1});
        std::ignore = crowd.world.step(0.2F);
    }
    return true;
}

Seeds ruleSeeds() {
    const std::string battle = readFile(sourcePath("examples/scenes/battle.toml"));
    const auto between = [&](std::string_view from, std::string_view to) {
        return battle.substr(battle.find(from), battle.find(to) - battle.find(from));
    };
    return {between("[tags]", "[[clip]]") + between("[[effect]]", "[[ability]]")};
}

bool useCurves(const Path& path) {
    const Result<std::vector<CurveDef>> curves = io::loadCurveTable(path, Interpolation::Cubic);
    return curves && emptyWorld().abilities().define({.curves = *curves});
}

bool useTags(const Path& path) {
    const Result<io::TagList> list = io::loadTagList(path);
    return list && emptyWorld().abilities().define({.tags = list->tags, .tagRedirects = list->redirects});
}

bool useImage(const Path& path) {
    const Result<io::ImageFile> file = io::ImageFile::open(path, 1024);
    return file && file->decode().ok();
}

Seeds pngSeeds() {
    const std::vector<std::uint8_t> pixels(64, 200);
    return {must(io::encodePng({pixels, 8, 8, PixelFormat::R8})),
            must(io::encodePng({pixels, 4, 4, PixelFormat::Rgba8}))};
}

Seeds ddsSeeds() {
    const std::string head = "DDS " + bytesOf<std::uint32_t>({124, 0x1007, 5, 6}) + std::string(56, '\0') +
                             bytesOf<std::uint32_t>({32, 4});
    const std::string rest(40, '\0'), blocks(64, 'x');
    return {head + "DXT1" + rest + blocks, head + "DXT5" + rest + blocks,
            head + "DX10" + rest + bytesOf<std::uint32_t>({80, 3, 0, 1, 0}) + blocks};
}

Seeds gltfSeeds() {
    std::string json = sample("walk.gltf");
    json.append(-json.size() % 4, ' ');
    const auto size = static_cast<std::uint32_t>(json.size());
    return {json, "glTF" + bytesOf<std::uint32_t>({2, size + 20, size}) + "JSON" + json};
}

Seeds packedSeeds() {
    const Path path = workFolder().path() / "seed.snap";
    must(io::SnapshotFile(path).write(Bytes(300, 7)));
    return {readFile(path)};
}

auto samples(std::vector<std::string> paths) {
    return [paths = std::move(paths)] {
        Seeds seeds;
        for (const std::string& path : paths)
            seeds.push_back(path.find('/') == std::string::npos ? sample(path) : readFile(sourcePath(path)));
        return seeds;
    };
}

}  // namespace

std::vector<Target> fileTargets() {
    std::vector<Target> targets = {
        fileTarget("obj", ".obj", useLevel, samples({"yard.obj"})),
        fileTarget("gltf_level", ".gltf", useLevel, gltfSeeds),
        fileTarget("gltf_clip", ".gltf", useClips, gltfSeeds),
        fileTarget("bvh", ".bvh", useClips, samples({"step.bvh"})),
        fileTarget("scene", ".toml", useScene, sceneSeeds),
        fileTarget("rules", ".toml", useRules, ruleSeeds),
        fileTarget("curves_csv", ".csv", useCurves, samples({"curves.csv"})),
        fileTarget("curves_json", ".json", useCurves, samples({"curves.json"})),
        fileTarget("tags", ".ini", useTags, samples({"tags.ini"})),
        fileTarget("png", ".png", useImage, pngSeeds),
        fileTarget("dds", ".dds", useImage, ddsSeeds),
        fileTarget(
            "strokes", ".csv", [](const Path& path) { return io::loadStrokes(path).ok(); },
            samples({"examples/masks/scratch.csv"})),
        fileTarget(
            "packed", ".snap", [](const Path& path) { return io::readPackedFile(path).ok(); }, packedSeeds),
        fileTarget(
            "baseline", ".json", [](const Path& path) { return command::loadBaseline(path).ok(); },
            samples({"tests/tools/fixtures/sweep_v1.json"})),
        fileTarget(
            "frames", ".rec", [](const Path& path) { return command::Recording::open(path).ok(); },
            samples({"tests/tools/fixtures/lunge_v1.rec"}))};
    // Each of these needs a library that a build may lack.
    const auto add = [&](const char* name, bool (*use)(const Path&), std::vector<std::string> seeds) {
        seeds[0] = "tests/tools/fixtures/exports/" + seeds[0];
        if (io::loadLevelMesh(sourcePath(seeds[0])).status().code() != ErrorCode::Unsupported)
            targets.push_back(fileTarget(name, Path(seeds[0]).extension().string(), use, samples(seeds)));
    };
    add("fbx_level", useLevel, {"keep.fbx", "pivots.fbx"});
    add("fbx_clip", useClips, {"walker.fbx", "pivots.fbx"});
    add("draco", useLevel, {"keep_draco.glb", "tests/tools/fixtures/exports/keep_draco_sequential.glb"});
    add("meshopt_level", useLevel, {"keep_meshopt_instances.glb"});
    add("meshopt_clip", useClips, {"walker_meshopt.glb"});
    return targets;
}

}  // namespace throng::fuzz
