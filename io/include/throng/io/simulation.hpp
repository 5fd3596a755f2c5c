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
class Placer;
class RecurringEvents;
class Roster;

/// The triangles of a scene's level, without its pieces.
Result<Mesh> makeLevelMesh(const Scene& scene);
/// Those of one of its pieces, in the piece's own frame. `index` must be below their number.
Result<Mesh> makePieceMesh(const Scene& scene, std::size_t index);

/// A scene's level, with the pieces that start out loaded, on the runtime in `scene.world`.
Result<Level> makeLevel(const Scene& scene);

/// How a simulation's characters found room.
struct SpawnStats {
    std::optional<Boundsd> start;  ///< encloses the feet at the start, if anyone is there
    bool isGathered = false;       ///< Scene::gathers kept them to a part of the level
    std::size_t overlapping = 0;   ///< at the start: solid or avoiding, and on a level with no room for them
    std::uint64_t leftOut = 0;     ///< of waves, for want of room. Snapshots do not hold it
};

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
    /// Those who are there now, by id; a recording's by index. Valid until the next tick or restore.
    [[nodiscard]] std::span<const Character> characters() const;
    /// Likewise. `index` must be below the scene's number of crowds.
    [[nodiscard]] std::span<const Character> crowd(std::size_t index) const;
    /// Ids count from 0 in the order of spawning, and unlike indices are never used again. Nothing for a
    /// character that the scene did not spawn.
    [[nodiscard]] std::optional<std::uint64_t> idOf(Character character) const;
    /// An index into the scene's crowds; likewise.
    [[nodiscard]] std::optional<std::size_t> crowdOf(Character character) const;
    /// The next id.
    [[nodiscard]] std::uint64_t idLimit() const;
    /// Above the index of every character that the scene has had since the start or a restore, or that the
    /// recording ever has.
    [[nodiscard]] std::size_t indexLimit() const;
    [[nodiscard]] const SpawnStats& spawnStats() const { return spawnStats_; }
    /// Where the scene's piece of this index is in the level; null while it is unloaded.
    [[nodiscard]] Placement placement(std::size_t piece) const;
    /// `index` must be below the scene's number of clips.
    [[nodiscard]] Clip clip(std::size_t index) const;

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
    /// Gives the new characters.
    Result<std::span<const Character>> spawn(std::size_t crowdIndex, std::span<const Vec3d> feet);
    /// Gives new members the crowd's control rotation and custom mode.
    Status prepare(std::size_t crowdIndex, std::span<const Character> members);
    Status endow(std::size_t crowdIndex, std::span<const Character> members);
    /// Of up to `count` new members.
    Result<std::vector<Vec3d>> placesOfWave(const SceneEvent& event, std::size_t count);
    Status spawnWave(const SceneEvent& event);
    Status remove(const SceneEvent& event);
    /// Follows what abilities spawned and removed in the last step.
    Status followAbilities();
    /// After anyone has come or gone, it renews whatever follows the members of a crowd.
    Status followMembers();
    /// Chasers take up the crowd's new members within a quarter of a second.
    void noteNewMembers(std::size_t crowdIndex);
    Status renewChases();

    Status activate();
    Status apply(const SceneEvent& event);
    Status applyDueEvents();
    [[nodiscard]] const Orders& ordersOf(std::size_t crowdIndex) const;
    /// Gives the crowd's present orders to some or all of its members.
    Status give(std::size_t crowdIndex, std::span<const Character> members);
    Status navigate(std::size_t crowdIndex, std::span<const Character> members, const Orders& orders);
    Status moveHostDriven(std::span<const Character> members, Vec3 velocity, float seconds);

    World world_;
    std::unique_ptr<Environment> environment_;
    std::unique_ptr<SceneAnimations> animations_;
    std::filesystem::path source_;
    double tickRate_;
    float tickSeconds_;
    std::vector<CharacterType> types_;  ///< by crowd; null for one that is empty, if nobody takes its type
    std::vector<SceneCrowd> crowds_;
    std::vector<SceneRegion> regions_;
    std::uint64_t seed_;
    bool summons_;                    ///< so the first kinds of the rules are the crowds
    Vec3d shift_;                     ///< the sum of the events' shifts
    std::vector<Vec3d> orderShifts_;  ///< by crowd: that sum when it was given its orders
    std::unique_ptr<Placer> placer_;
    std::unique_ptr<Roster> roster_;
    std::size_t worldSize_ = 0;  ///< when roster_ was last right
    SpawnStats spawnStats_;
    std::vector<std::uint64_t> orders_;                ///< as Progress::orders
    std::vector<std::uint64_t> staleChasers_;          ///< crowds whose quarry has new members
    std::vector<std::optional<Vec3>> hostVelocities_;  ///< by crowd: its velocity while it is host-driven
    std::vector<Vec3d> feet_;                          ///< scratch
    std::vector<SceneEvent> events_;                   ///< by time
    std::size_t eventsDone_ = 0;
    std::unique_ptr<RecurringEvents> recurring_;
    std::vector<std::size_t> lasting_;  ///< into events_: those that have begun and may repeat
    std::uint64_t ticksDone_ = 0;
    std::uint64_t fingerprint_;  ///< of the scene
    std::shared_ptr<const SceneRecording> recording_;
    std::optional<Replayer> replayer_;  ///< of that
    std::optional<SceneLod> lod_;
};

}  // namespace throng::io
