// From a rig's moving node to a root track in the character's axes.
#include "throng/io/clip_file.hpp"

#include <algorithm>
#include <cmath>

#include "io/clip/facing.hpp"
#include "io/clip/rig.hpp"
#include "throng/angles.hpp"
#include "throng/geometry.hpp"
#include "throng/spelling.hpp"

namespace throng::io {
namespace {

/// A node and its ancestors, topmost first.
std::vector<int> chainTo(const Rig& rig, int node) {
    std::vector<int> chain;
    for (; node != kNoParent; node = rig.nodes[node].parent) chain.push_back(node);
    std::ranges::reverse(chain);
    return chain;
}

/// A node's pose through one animation, in the character's axes and in centimetres.
class NodePath {
public:
    static Result<NodePath> of(const Rig& rig, std::size_t animation, int node, const ImportDef& units) {
        NodePath path;
        Result<std::unique_ptr<Motion>> motion = rig.motionOf(animation, chainTo(rig, node));
        THRONG_TRY(motion.status());
        path.motion_ = *std::move(motion);
        const FileSpace space = rig.space.under(units);
        const double cm = space.unitCm;
        path.toCharacter_ = units.up == UpAxis::Y ? Affine{{0, -cm, 0}, {0, 0, cm}, {cm, 0, 0}}
                                                  : Affine{{0, -cm, 0}, {-cm, 0, 0}, {0, 0, cm}};
        path.toCharacter_ = path.toCharacter_ * space.toGltfAxes;
        return path;
    }

    [[nodiscard]] Affine at(SampleTime moment) const { return motion_->poseAt(toCharacter_, moment); }
    [[nodiscard]] const std::vector<SampleTime>& moments() const { return motion_->moments; }
    [[nodiscard]] double firstKey() const { return motion_->firstKey; }
    /// The file's own axes.
    [[nodiscard]] const Affine& unturned() const { return toCharacter_; }

private:
    std::unique_ptr<Motion> motion_;
    Affine toCharacter_;
};

template <class Names>
std::string unknownAmong(std::string_view kind, std::string_view name, const Names& all) {
    std::vector<std::string_view> names(all.begin(), all.end());
    std::erase(names, "");
    return "no " + std::string(kind) + " is named " + quote(name) +
           (names.empty() ? "" : "; the nearest is " + quote(nearestWord(name, names)));
}

Result<std::size_t> findAnimation(const Rig& rig, const std::string& name) {
    const std::vector<std::string>& all = rig.animations;
    if (all.empty()) return badFile("the file has no animations");
    if (name.empty()) {
        std::vector<std::size_t> moving;
        for (std::size_t i = 0; i < all.size(); ++i) {
            if (all.size() == 1 || rig.movesNodes(i)) moving.push_back(i);
        }
        if (moving.size() == 1) return moving.front();
    }
    if (const auto found = std::ranges::find(all, name); found != all.end())
        return static_cast<std::size_t>(found - all.begin());
    // Blender puts its object's name before an action's.
    const auto endsInName = [&](const std::string& other) { return other.ends_with('|' + name); };
    if (std::ranges::count_if(all, endsInName) == 1)
        return static_cast<std::size_t>(std::ranges::find_if(all, endsInName) - all.begin());
    std::string listed;
    for (const std::string& other : all) listed += (listed.empty() ? "" : ", ") + quote(other);
    return badFile(name.empty() ? "name the animation" : unknownAmong("animation", name, all),
                   ". The file has ", listed);
}

Result<int> findNode(const Rig& rig, const std::string& name) {
    std::vector<std::string_view> names;
    names.reserve(rig.nodes.size());
    for (const Rig::Node& node : rig.nodes) names.emplace_back(node.name);
    if (const auto found = std::ranges::find(names, name); found != names.end())
        return static_cast<int>(found - names.begin());
    return badFile(unknownAmong("node", name, names));
}

/// BVH has no unit, and most files are not in metres.
Status checkHeight(const Rig& rig, const ClipImportDef& def) {
    constexpr double kPersonCm = 170, kLeastCm = 2, kMostCm = 1000;
    const double cm = rig.height * def.units.unitCm;
    if (def.units.namesUnit || def.units.unitCm != ImportDef().unitCm || cm == 0 ||
        (cm >= kLeastCm && cm <= kMostCm))
        return {};
    constexpr std::pair<double, std::string_view> kUnits[] = {{0.1, "millimetres"},
                                                              {1, "centimetres"},
                                                              {2.54, "inches"},
                                                              {5.6444, "the CMU database's units"},
                                                              {10, "decimetres"}};
    const auto misfit = [&](const auto& unit) {
        const double ratio = rig.height * unit.first / kPersonCm;
        return std::max(ratio, 1 / ratio);
    };
    const auto& likeliest = *std::ranges::min_element(kUnits, {}, misfit);
    const bool isKnown = misfit(likeliest) < 3;
    const double unit = isKnown ? likeliest.first : kPersonCm / rig.height;
    return badFile("read in metres, the skeleton is ", static_cast<float>(std::round(cm * 10) / 1000),
                   " m tall. Set unit_cm (--unit-cm) to ", static_cast<float>(unit), isKnown ? ", for " : "",
                   isKnown ? likeliest.second : "", ", which makes it ", std::round(rig.height * unit),
                   " cm; or to 100, if it is that tall");
}

/// A root's path, and how it becomes a track.
struct Extraction {
    NodePath path;
    int root;
    double start, end;
    Affine first;
    double turn;  ///< from the file's axes to the track's
    bool keepsHeight;

    static Result<Extraction> of(const Rig& rig, std::size_t animation, const ClipImportDef& def) {
        THRONG_TRY(checkHeight(rig, def));
        const Result<int> root = def.root.empty() ? rig.detectRoot(animation) : findNode(rig, def.root);
        THRONG_TRY(root.status());
        Result<NodePath> path = NodePath::of(rig, animation, *root, def.units);
        THRONG_TRY(path.status());
        const double length = path->moments().back().time;
        const double end = std::min(def.end.value_or(length), length);
        if (!(def.start >= 0 && (def.start < end || (def.start == 0 && !def.end)))) {
            return invalid("there is nothing from ", def.start, " to ", def.end.value_or(length), " s in ",
                           quote(rig.animations[animation]), ", which is ", static_cast<float>(length),
                           " s long");
        }
        const Affine first = path->at({def.start});
        // A glTF root's own axes are anyone's guess, so it is taken to start its animation facing forward.
        const Twist facing = twistBetween(rig.rootIsHips ? path->unturned() : path->at({0}), first);
        const double turn = def.aligns && facing.isSound() ? -facing.degrees : 0;
        return Extraction{*std::move(path),
                          *root,
                          def.start,
                          end,
                          first,
                          turn,
                          def.keepsHeight.value_or(!rig.isHips(*root))};
    }

    /// A projected root starts on the ground under the hips, and any other where it is.
    [[nodiscard]] Result<Vec3> inTrack(Vec3d position) const {
        const Vec3d offset =
            yawed(position - Vec3d{first.origin.x, first.origin.y, keepsHeight ? first.origin.z : 0}, turn);
        if (!isWithin(offset, kMaxRootTravel))
            return badFile("a position is ", offset, " cm from the start; the limit is ", kMaxRootTravel);
        return Vec3{static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
    }
};

Result<RootTrack> extractTrack(const Rig& rig, std::size_t animation, const ClipImportDef& def) {
    const Result<Extraction> root = Extraction::of(rig, animation, def);
    THRONG_TRY(root.status());
    // Exporters put frame 1 at 1/30 s. With no key before that, a loop does not pause there.
    const double firstKey = root->path.firstKey();
    const double begin = firstKey < root->end ? std::max(root->start, firstKey) : root->start;
    std::vector<SampleTime> moments = {{begin}};
    for (const SampleTime& moment : root->path.moments()) {
        if (moment.time > begin &&
            (moment.time < root->end || (moment.time == root->end && moment.justBefore)))
            moments.push_back(moment);
    }
    moments.push_back({root->end});

    RootTrack track = {rig.animations[animation], rig.nodes[root->root].name};
    std::vector<Twist> twists;
    for (const SampleTime& moment : moments) {
        const Affine pose = root->path.at(moment);
        const Result<Vec3> position = root->inTrack(pose.origin);
        THRONG_TRY(position.status());
        twists.push_back(twistBetween(root->first, pose));
        track.times.push_back(static_cast<float>(moment.time - root->start));
        track.positions.push_back({position->x, position->y, root->keepsHeight ? position->z : 0});
    }
    track.yaws = def.keepsTurning ? yawsOf(twists, track.times) : std::vector<float>(twists.size());
    return track;
}

/// Runs body(), and puts the path before any failure.
template <class Body>
auto inFile(const std::filesystem::path& path, const ClipImportDef& def, const Body& body) {
    return guarded([&]() -> std::invoke_result_t<Body> {
        THRONG_TRY(locate(checkRange("the unit in cm", def.units.unitCm, kMinUnitCm, kMaxUnitCm), path));
        auto result = body();
        THRONG_TRY(locate(result.status(), path));
        return result;
    });
}

}  // namespace

bool isClipFile(const std::filesystem::path& path) {
    const std::string extension = lowerCaseExtension(path);
    return extension == ".gltf" || extension == ".glb" || extension == ".fbx" || extension == ".bvh";
}

Result<ClipFile> ClipFile::open(const std::filesystem::path& path) {
    return guarded([&]() -> Result<ClipFile> {
        if (!isClipFile(path))
            return locate(badFile("a clip must be a .gltf, .glb, .fbx or .bvh file"), path);
        const std::string extension = lowerCaseExtension(path);
        Result<std::unique_ptr<Rig>> rig = (extension == ".bvh"   ? loadBvhRig
                                            : extension == ".fbx" ? loadFbxRig
                                                                  : loadGltfRig)(path);
        THRONG_TRY(rig.status());
        ClipFile file;
        file.path_ = path;
        file.rig_ = *std::move(rig);
        return file;
    });
}

std::vector<std::string> ClipFile::animations() const {
    std::vector<std::string> names;
    for (std::size_t animation = 0; animation < rig_->animations.size(); ++animation) {
        if (rig_->movesNodes(animation)) names.push_back(rig_->animations[animation]);
    }
    return names;
}

Result<RootTrack> ClipFile::track(const ClipImportDef& def) const {
    return inFile(path_, def, [&]() -> Result<RootTrack> {
        const Result<std::size_t> animation = findAnimation(*rig_, def.animation);
        THRONG_TRY(animation.status());
        return extractTrack(*rig_, *animation, def);
    });
}

Result<std::vector<RootTrack>> ClipFile::tracks(const ClipImportDef& def) const {
    return inFile(path_, def, [&]() -> Result<std::vector<RootTrack>> {
        std::vector<RootTrack> all;
        for (std::size_t animation = 0; animation < rig_->animations.size(); ++animation) {
            if (!rig_->movesNodes(animation)) continue;
            Result<RootTrack> one = extractTrack(*rig_, animation, def);
            THRONG_TRY(one.status());
            all.push_back(*std::move(one));
        }
        return all;
    });
}

Result<Vec3> ClipFile::locateBone(const ClipImportDef& def, const std::string& bone, double time) const {
    return inFile(path_, def, [&]() -> Result<Vec3> {
        const Rig& rig = *rig_;
        const Result<std::size_t> animation = findAnimation(rig, def.animation);
        THRONG_TRY(animation.status());
        const Result<Extraction> root = Extraction::of(rig, *animation, def);
        THRONG_TRY(root.status());
        const Result<int> node = findNode(rig, bone);
        THRONG_TRY(node.status());
        const Result<NodePath> own = NodePath::of(rig, *animation, *node, def.units);
        THRONG_TRY(own.status());
        if (std::isnan(time)) return invalid("the time is not a number");
        return root->inTrack(own->at({std::clamp(root->start + time, root->start, root->end)}).origin);
    });
}

Result<RootTrack> loadRootTrack(const std::filesystem::path& path, const ClipImportDef& def) {
    const Result<ClipFile> file = ClipFile::open(path);
    return file ? file->track(def) : file.status();
}

Result<std::vector<RootTrack>> loadRootTracks(const std::filesystem::path& path, const ClipImportDef& def) {
    const Result<ClipFile> file = ClipFile::open(path);
    return file ? file->tracks(def) : file.status();
}

Result<Vec3> locateBone(const std::filesystem::path& path, const ClipImportDef& def, const std::string& bone,
                        double time) {
    const Result<ClipFile> file = ClipFile::open(path);
    return file ? file->locateBone(def, bone, time) : file.status();
}

}  // namespace throng::io
