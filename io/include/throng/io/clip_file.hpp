// Reads root motion from a glTF, GLB, FBX or BVH file.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "throng/clip.hpp"
#include "throng/io/level_file.hpp"

namespace throng::io {

/// The file's +Z is forward: with Y up, its (x, y, z) becomes the character's (z, -x, y), and with Z up, (-y,
/// -x, z).
struct ClipImportDef {
    ImportDef units;  ///< its nodes are not read
    /// May be empty if the file has only one. "Walk" also finds "Armature|Walk".
    std::string animation;
    std::string root;  ///< a node or a joint; empty to detect it
    double start = 0;  ///< seconds to trim to
    std::optional<double> end;
    /// The root's vertical motion. By default a glTF root keeps it, and the hips of BVH and FBX are projected
    /// to the ground.
    std::optional<bool> keepsHeight;
    bool keepsTurning = true;
    bool aligns = false;  ///< forward is the way the root faces at `start`, not the file's +Z
};

/// A root's path, from yaw 0. Its first key is at time 0, unless the file's comes later.
struct RootTrack {
    std::string animation, root;
    std::vector<float> times;
    std::vector<Vec3> positions;
    std::vector<float> yaws;

    /// It views this track and the windows.
    [[nodiscard]] ClipDef def(std::span<const WarpDef> windows = {}) const {
        return {times, positions, yaws, windows};
    }
};

/// Whether the name ends in .gltf, .glb, .fbx or .bvh, in any case.
bool isClipFile(const std::filesystem::path& path);

/// A failure's message starts with the path, and the line if there is one.
Result<RootTrack> loadRootTrack(const std::filesystem::path& path, const ClipImportDef& def = {});
/// Every animation of the file that moves a node, which may be none. `def.animation` is not read.
Result<std::vector<RootTrack>> loadRootTracks(const std::filesystem::path& path,
                                              const ClipImportDef& def = {});

/// Where a node or a joint is at a time of the track that `def` loads, in that track's space: for a
/// WarpPoint.
Result<Vec3> locateBone(const std::filesystem::path& path, const ClipImportDef& def, const std::string& bone,
                        double time);

class Rig;

/// A file that is read once for any number of those calls.
class ClipFile {
public:
    static Result<ClipFile> open(const std::filesystem::path& path);

    /// The names of those that move a node.
    [[nodiscard]] std::vector<std::string> animations() const;
    [[nodiscard]] Result<RootTrack> track(const ClipImportDef& def = {}) const;
    [[nodiscard]] Result<std::vector<RootTrack>> tracks(const ClipImportDef& def = {}) const;
    [[nodiscard]] Result<Vec3> locateBone(const ClipImportDef& def, const std::string& bone,
                                          double time) const;

private:
    ClipFile() = default;

    std::filesystem::path path_;
    std::shared_ptr<const Rig> rig_;
};

}  // namespace throng::io
