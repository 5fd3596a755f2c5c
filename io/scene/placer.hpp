// Finds room for a scene's crowds, at the start and for each wave.
#pragma once

#include <optional>
#include <vector>

#include "throng/io/simulation.hpp"

namespace throng::io {

/// It keeps its survey of the level from one wave to the next.
class Placer {
public:
    /// The world's state, the crowds and their types must outlive it.
    Placer(Scatterer scatterer, std::span<const SceneCrowd> crowds, std::span<const CharacterType> types,
           bool hasGravityVolumes)
        : scatterer_(std::move(scatterer)),
          crowds_(crowds),
          types_(types),
          hasGravityVolumes_(hasGravityVolumes),
          starts_(crowds.size()) {}

    /// Plans the start of all crowds but those that are scattered under another gravity.
    Status planStart(const Scene& scene, World& world, SpawnStats& stats);
    /// Once for each crowd, which must be spawned before the next is asked for.
    Result<std::vector<Vec3d>> takeStart(World& world, std::size_t crowd, SpawnStats& stats);

    /// The places of as many as find room. `def` is in the world as it is after `shift`.
    Result<std::vector<Vec3d>> placeWave(Simulation& simulation, std::size_t crowd, const ScatterDef& def,
                                         Vec3d shift, std::uint64_t seed, std::size_t count);

private:
    [[nodiscard]] std::uint64_t seedOf(std::size_t crowd) const;
    [[nodiscard]] bool followsGravity(std::size_t crowd, const ScatterDef& def) const;
    [[nodiscard]] bool isPlanned(std::size_t crowd) const;
    [[nodiscard]] Status noRoom(std::size_t crowd, std::size_t room) const;

    // These two give the places of as many as find room.

    Result<std::vector<Vec3d>> findRoom(World& world, std::size_t crowd, const ScatterDef& def,
                                        std::uint64_t seed, std::size_t count);
    /// Those who may go anywhere keep to `gathering` while it has room.
    Result<std::vector<Vec3d>> gather(World& world, std::size_t crowd, const ScatterDef& def,
                                      const std::optional<Boundsd>& gathering, std::uint64_t seed,
                                      std::size_t count);

    /// Tells the scatterer of the starts so far, and of nothing else.
    Status occupyStarts(const Scene& scene);
    /// Tells it of all who are solid or avoid now.
    Status occupyAll(const Simulation& simulation);
    /// For a level that is nearly full, or more.
    Status planTightStart(const Scene& scene, World& world, SpawnStats& stats);

    Scatterer scatterer_;
    std::span<const SceneCrowd> crowds_;
    std::span<const CharacterType> types_;
    bool hasGravityVolumes_;
    std::uint64_t seed_ = 0;
    std::optional<Boundsd> gathering_;
    std::vector<std::vector<Vec3d>> starts_;  ///< by crowd
};

/// Moves to the front the positions at which none of these stands, within `reach`.
void putVacantFirst(std::vector<Vec3d>& positions, std::span<const Vec3d> standing, double reach);

}  // namespace throng::io
