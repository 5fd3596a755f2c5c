// A world's meshes, one for each size of walker, and how they keep up with the level.
//
// Outside the stale rectangles a mesh is just what a fresh bake would give, and how far a rebake has come is
// a count. So a file need hold only the shapes inside them.
#pragma once

#include "core/navigation/builder.hpp"
#include "core/navigation/landmarks.hpp"

namespace throng::detail {
template <class T>
class Archive;
}

namespace throng::detail::nav {

struct MeshRecord {
    Walker walker;
    bool wantsLandmarks = false;
    std::uint64_t landmarkWork = 0;
};

/// How far the rebake has come.
struct RebakeProgress {
    std::uint32_t shapesOwed = 0, tilesDone = 0, steps = 0;
    bool isRefused = false;  ///< it would pass a limit, and waits for the next change
};

/// Its calls may throw std::bad_alloc.
class Meshes {
public:
    explicit Meshes(const Context& context);

    [[nodiscard]] std::size_t size() const { return meshes_.size(); }
    [[nodiscard]] const MeshPtr& operator[](std::size_t index) const { return meshes_[index]; }
    [[nodiscard]] std::optional<std::uint32_t> find(const Walker& walker) const;
    /// Goes up whenever the meshes are replaced.
    [[nodiscard]] std::uint32_t version() const { return version_; }
    /// Where their frame lies in the world.
    [[nodiscard]] Vec3d origin() const { return origin_; }
    /// In their frame.
    [[nodiscard]] const MeshOptions& options() const { return options_; }
    [[nodiscard]] bool isBehind(const LevelState& level) const;

    /// Bakes those that it lacks, or none.
    Status add(LevelState& level, std::span<const Walker> walkers);
    /// Brings every mesh up to date with the level and these options, or changes nothing. New links must
    /// be optional, or be on one of the meshes or on the mesh that one of `walkers` would have.
    Status setOptions(const LevelState& level, MeshOptions options, std::span<const Walker> walkers = {});
    void shift(Vec3d offset);

    /// Takes in the level's changes, and rebakes `budget` tiles of each mesh. Returns a limit that it met.
    Status follow(const LevelState& level, float seconds, std::uint32_t budget);

    /// Null until they are ready.
    [[nodiscard]] const Landmarks* landmarksOf(std::size_t index) const;
    void wantLandmarks(std::size_t index) { records_[index].wantsLandmarks = true; }
    /// Settles this many more sites for those that are wanted. Returns whether any are still to be done.
    bool advanceLandmarks(std::uint32_t work);

    static void visitState(const Archive<Meshes>& archive, const Archive<LevelState>& level);

private:
    struct Cache {
        Builder builder;
        MeshPtr landmarksFor;
        Owned<Landmarks> landmarks;
    };

    [[nodiscard]] BakeSource sourceOf(const LevelState& level, const Walker& walker,
                                      const MeshOptions& options, std::span<const MovingPiece> moving) const {
        return {level, options, {walker, options}, origin_, moving};
    }
    /// Those that move, with any that have just begun to.
    [[nodiscard]] Array<MovingPiece> movingNow(const LevelState& level) const;
    /// The stale rectangles, with the changes that no step has taken in yet.
    [[nodiscard]] Array<Rect> staleNow(const LevelState& level) const;
    [[nodiscard]] Rect rectOf(const Boundsd& box) const { return Rect::of(shifted(box, origin_ * -1)); }
    [[nodiscard]] Status checkLinks(const LevelState& level, const MeshOptions& options,
                                    std::span<const MeshPtr> meshes, std::span<const Walker> walkers) const;
    void noteChanges(const LevelState& level, float seconds);
    Status survey(const LevelState& level);
    Status rebake(const LevelState& level, std::uint32_t budget);
    void adopt(Array<MeshPtr>& meshes);
    void coverCaches();

    Context context_;
    MeshOptions options_;
    Vec3d origin_;
    std::uint32_t version_ = 0;
    Array<MeshRecord> records_;
    Array<MeshPtr> meshes_;
    Array<MovingPiece> moving_;
    Array<Rect> stale_;
    Array<Rect> spoiled_;  ///< those of stale_ that have changed since the last survey
    bool hasShifted_ = false;
    RebakeProgress progress_;

    Array<Cache> caches_;
    bool isSurveyed_ = false;  ///< the builders hold nothing from another state
};

}  // namespace throng::detail::nav
