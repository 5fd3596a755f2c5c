#include "io/scene/scene_animations.hpp"

#include <algorithm>
#include <map>

#include "io/base/files.hpp"
#include "io/scene/environment.hpp"
#include "io/scene/members.hpp"
#include "throng/random.hpp"

namespace throng::io {
namespace {

/// Reads each file once, and keeps it until its last clip.
class ClipFiles {
public:
    explicit ClipFiles(std::span<const SceneClip> clips) {
        for (const SceneClip& clip : clips) ++entries_[clip.file].clipsLeft;
    }

    Result<ClipFile> take(const std::filesystem::path& path) {
        Entry& entry = entries_[path];
        Result<ClipFile> file = entry.file ? *entry.file : ClipFile::open(path);
        entry.file = file && --entry.clipsLeft > 0 ? std::optional(*file) : std::nullopt;
        return file;
    }

private:
    struct Entry {
        std::size_t clipsLeft = 0;
        std::optional<ClipFile> file;
    };

    std::map<std::filesystem::path, Entry> entries_;
};

struct ClipParts {
    RootTrack track;
    std::vector<WarpDef> windows;
};

Result<ClipParts> partsOf(const SceneClip& clip, ClipFiles& files) {
    const bool hasBones =
        std::ranges::any_of(clip.warps, [](const SceneWarp& window) { return !window.pointBone.empty(); });
    ClipParts parts = {clip.track};
    for (const SceneWarp& window : clip.warps) parts.windows.push_back(window.warp);
    if (clip.file.empty() && !hasBones) return parts;

    const Result<ClipFile> file = files.take(clip.file);
    THRONG_TRY(file.status());
    Result<RootTrack> track = file->track(clip.fileImport);
    THRONG_TRY(track.status());
    parts.track = *std::move(track);
    for (std::size_t i = 0; i < clip.warps.size(); ++i) {
        const SceneWarp& window = clip.warps[i];
        if (window.pointBone.empty()) continue;
        const Result<Vec3> point = file->locateBone(clip.fileImport, window.pointBone, window.warp.end);
        THRONG_TRY(point.status());
        parts.windows[i].point = {*point};
    }
    return parts;
}

Status setTarget(const SceneTarget& target, std::span<const Character> members, Simulation& simulation,
                 Environment& environment) {
    Animator& animator = simulation.world().animator();
    TargetDef def = {.tracking = target.options.tracking,
                     .offset = target.options.offset,
                     .offsetFrame = target.options.offsetFrame,
                     .yawOffset = target.options.yawOffset};
    if (target.piece) {
        const Result<Marker> marker = environment.markerOf(*target.piece, animator);
        THRONG_TRY(marker.status());
        def.markers = forEach(members, *marker);
        return animator.setTargets(members, target.name, def);
    }
    std::vector<Character> followed;
    if (target.crowd) {
        const std::span<const Character> others = simulation.crowd(*target.crowd);
        if (others.empty()) return animator.removeTargets(members, target.name);
        followed = roundRobin(members, others);
        def.characters = followed;
    } else {
        def.positions = forEach(members, target.position);
        if (target.yaw) def.yaws = forEach(members, *target.yaw);
    }
    return animator.setTargets(members, target.name, def);
}

}  // namespace

std::vector<NamedClip> SceneAnimations::namedClips(const Scene& scene) const {
    std::vector<NamedClip> named;
    for (std::size_t i = 0; i < clips_.size(); ++i) {
        if (!scene.clips[i].name.empty()) named.push_back({scene.clips[i].name, clips_[i].clip});
    }
    return named;
}

Status SceneAnimations::load(const Scene& scene, Animator& animator) {
    seed_ = scene.world.seed;
    ClipFiles files(scene.clips);
    for (const SceneClip& clip : scene.clips) {
        const Result<ClipParts> parts = partsOf(clip, files);
        THRONG_TRY(locate(parts.status(), scene.source, clip.line));
        const Result<Clip> added = animator.addClip(parts->track.def(parts->windows));
        THRONG_TRY(locate(added.status(), scene.source, clip.line));
        clips_.push_back({*added, parts->track.times.back()});
    }
    for (const SceneSource& source : scene.sources) {
        const Result<Source> added = animator.addSource(source.source);
        THRONG_TRY(locate(added.status(), scene.source, source.line));
        sources_.push_back(*added);
    }
    for (const SceneEvent& event : scene.events) {
        if (event.action != Action::Play || !event.startTime) continue;
        THRONG_TRY(locate(checkRange("start_time", *event.startTime, 0, clips_[event.clip].length),
                          scene.source, event.line));
    }
    return {};
}

Status SceneAnimations::play(const SceneEvent& event, std::span<const Character> members,
                             Animator& animator) const {
    const Loaded& clip = clips_[event.clip];
    std::vector<float> times(event.startTime || event.startsAtRandom ? members.size() : 0,
                             event.startTime.value_or(0));
    for (std::size_t i = 0; event.startsAtRandom && i < times.size(); ++i)
        times[i] =
            clip.length * static_cast<float>(randomUnit(randomBits(seed_, event.clip), members[i].index));
    return animator.play(members,
                         {clip.clip, event.play.rate, event.play.loops, event.play.allowsTurning, times});
}

Status SceneAnimations::apply(const SceneEvent& event, std::span<const Character> members,
                              Simulation& simulation, Environment& environment) const {
    Animator& animator = simulation.world().animator();
    for (const SceneTarget& target : event.targets) {
        THRONG_TRY(event.action == Action::RemoveTargets
                       ? animator.removeTargets(members, target.name)
                       : setTarget(target, members, simulation, environment));
    }
    switch (event.action) {
        case Action::Play:
            return play(event, members, animator);
        case Action::Stop:
            return animator.stop(members);
        case Action::SetRate:
            return animator.setRate(members, forEach(members, event.play.rate));
        case Action::DisableWarps:
            return animator.disableWindows(members);
        case Action::ApplySource:
            return animator.applySource(members, sources_[event.source], forEach(members, event.vector));
        case Action::RemoveSource:
            return animator.removeSource(members, sources_[event.source]);
        default:
            return {};
    }
}

}  // namespace throng::io
