// A scene's level, moving pieces, volumes and custom modes while it runs.
#pragma once

#include <vector>

#include "io/scene/progress.hpp"
#include "throng/io/scene.hpp"
#include "throng/world.hpp"

namespace throng::io {

/// Pitch, yaw and roll, in degrees of any size.
Quat toQuat(Vec3d angles);

/// Loads and assembles the triangles of the level or a piece.
Result<Mesh> makeShapeMesh(const Scene& scene, const SceneLevel& shape);

/// The world's modes point into it, so it stays where it is for as long as the world steps.
class Environment {
public:
    /// Bakes everything, and gives the level with the pieces that start out loaded.
    Result<Level> build(const Scene& scene);
    /// Gives the world the scene's volumes and modes.
    Status configure(const Scene& scene, World& world);

    /// For an event that is not for a crowd, in the tick that starts at `time`.
    Status apply(const SceneEvent& event, World& world, double time);
    /// Moves the pieces to where they are at the end of a tick.
    Status advance(World& world, double time);
    /// One that follows the piece from now on.
    Result<Marker> markerOf(std::size_t piece, Animator& animator);

    /// Fills in its part.
    void describe(Progress& progress) const;
    /// The progress must have as many pieces.
    void resume(const Progress& progress);
    /// Loaded or not.
    [[nodiscard]] std::vector<Piece> pieces() const;

    [[nodiscard]] Placement placement(std::size_t piece) const { return props_[piece].placement; }
    [[nodiscard]] CustomMode mode(std::size_t index) const { return modeHandles_[index]; }

private:
    struct Prop {
        Piece baked;
        ScenePiece def;  ///< its pose is that at `since`
        double since = 0;
        Placement placement;
        Marker marker;

        [[nodiscard]] Vec3d positionAt(double time) const;
        [[nodiscard]] Vec3d anglesAt(double time) const {
            return def.angles + def.motion.spin * (time - since);
        }
        [[nodiscard]] Transform poseAt(double time) const {
            return {positionAt(time), toQuat(anglesAt(time))};
        }
        Status load(Level& level, double time);
        Status redirect(const SceneEvent& event, Level& level, double time);
    };

    std::filesystem::path source_;
    double time_ = 0;  ///< that the pieces have been moved to
    std::vector<Prop> props_;
    std::vector<SceneMode> modes_;
    std::vector<CustomMode> modeHandles_;
};

}  // namespace throng::io
