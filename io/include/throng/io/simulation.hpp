// Plays a scene: builds its world and feeds it the events, tick by tick.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "throng/io/scene.hpp"
#include "throng/recording.hpp"
#include "throng/world.hpp"

namespace throng::io {

class SceneAnimations;
class Environment;

/// The triangles of a scene's level, without its pieces.
Result<Mesh> makeLevelMesh(const Scene& scene);

/// A scene's level, with the pieces that start out loaded, on the runtime in `scene.world`.
Result<Level> makeLevel(const Scene& scene);

class Simulation {
public:
    /// Loads the level and spawns the crowds, on the runtime in `scene.world`. The scene is not needed after.
    static Result<Simulation> start(const Scene& scene);

    Simulation(Simulation&& other) noexcept;
    Simulation& operator=(Simulation&& other) noexcept;
    ~Simulation();

    /// Applies the events that are due, then steps the world once.
    Status tick();

    // As a world's snapshots, with how far the scene has come. They fit a simulation of the same scene.

    Status save(Snapshot& snapshot) const;
    Status restore(const Snapshot& snapshot);
    Status encode(ByteSink& sink) const;
    Status decode(std::span<const std::uint8_t> bytes);

    [[nodiscard]] std::uint64_t ticksDone() const { return ticksDone_; }
    [[nodiscard]] float tickSeconds() const { return tickSeconds_; }

    [[nodiscard]] World& world() { return world_; }
    [[nodiscard]] const World& world() const { return world_; }
    /// In the scene's order, crowd after crowd. A recording's come and go, and are in the order of their
    /// indices.
    [[nodiscard]] std::span<const Character> characters() const {
        return replayer_ ? replayer_->characters() : characters_;
    }
    /// Above the index of every character that the scene or recording ever has.
    [[nodiscard]] std::size_t indexLimit() const {
        return replayer_ ? replayer_->info().indexLimit : characters_.size();
    }
    /// `index` must be below the scene's number of crowds.
    [[nodiscard]] std::span<const Character> crowd(std::size_t index) const;
    /// Where the scene's piece of this index is in the level; null while it is unloaded.
    [[nodiscard]] Placement placement(std::size_t piece) const;

private:
    Simulation(World world, std::unique_ptr<Environment> environment, const Scene& scene);

    static Result<Simulation> replay(const Scene& scene);
    /// Calls use(notes).
    template <class Use>
    Status withProgress(const Use& use) const;
    /// Takes up the progress in the notes, if that fits and restoreWorld(pieces) succeeds.
    template <class RestoreWorld>
    Status resume(std::span<const std::uint8_t> notes, const RestoreWorld& restoreWorld);

    Status addTypes(const Scene& scene);
    Status spawnCrowds(const Scene& scene);
    Status spawn(const SceneCrowd& crowd, std::span<const Vec3d> feet);
    Status activate(std::span<const SceneRegion> regions);
    Status apply(const SceneEvent& event);
    Status give(std::size_t crowdIndex, const Orders& orders);
    Status moveHostDriven(std::span<const Character> members, Vec3 velocity, float seconds);

    World world_;
    std::unique_ptr<Environment> environment_;
    std::unique_ptr<SceneAnimations> animations_;
    std::filesystem::path source_;
    double tickRate_;
    float tickSeconds_;
    std::vector<CharacterType> types_;  ///< by crowd; null for one that is empty, if nobody takes its type
    std::vector<Character> characters_;
    std::vector<std::size_t> crowdStarts_ = {0};       ///< into characters_, then the end of the last
    std::vector<std::optional<Vec3>> hostVelocities_;  ///< by crowd: its velocity while it is host-driven
    std::vector<Vec3d> feet_;                          ///< scratch
    std::vector<SceneEvent> events_;                   ///< by time
    std::size_t eventsDone_ = 0;
    std::vector<std::size_t> lasting_;  ///< into events_: those that have begun and may repeat
    std::uint64_t ticksDone_ = 0;
    std::uint64_t fingerprint_;  ///< of the scene
    std::shared_ptr<const SceneRecording> recording_;
    std::optional<Replayer> replayer_;  ///< of that
};

}  // namespace throng::io
