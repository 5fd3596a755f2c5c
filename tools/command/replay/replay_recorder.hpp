#pragma once

#include "throng/io/simulation.hpp"
#include "tools/command/replay/replay.hpp"

namespace throng::command {

/// Keeps a bounded sample of a run, however large or long that is.
class ReplayRecorder {
public:
    /// The scene must outlive it.
    ReplayRecorder(const io::Scene& scene, std::uint64_t ticks);

    /// At the spawn, and after every tick.
    Status record(const io::Simulation& simulation);
    /// Adds the last tick, and draws the level.
    Result<Replay> finish(const io::Simulation& simulation);

private:
    Status start(const io::Simulation& simulation);
    Status chooseSample(const io::Simulation& simulation);
    /// Frees the slots of those who have gone, and gives them to newcomers.
    void renewSample(const io::Simulation& simulation);
    Status addCharacters(const io::Simulation& simulation, Vec3d shift);
    Status addFrame(const io::Simulation& simulation);
    Status addMask(const io::Simulation& simulation);
    /// By how much the scene's events have moved the world from under the level's picture.
    [[nodiscard]] Vec3d shiftAfter(std::uint64_t ticks) const;
    /// A resumed run counts from where it took up.
    [[nodiscard]] std::uint64_t tickOf(const io::Simulation& simulation) const {
        return simulation.ticksDone() - firstTick_;
    }

    const io::Scene& scene_;
    std::uint64_t firstTick_ = 0;
    std::uint64_t ticksBetweenFrames_, ticksBetweenMasks_;
    std::size_t cellsPerFrame_;
    std::vector<Character> sample_;  ///< by slot; null for nobody
    std::size_t slotsUsed_ = 1;
    std::uint64_t idLimit_ = 0;  ///< at the last frame
    Boundsd maskArea_;
    Replay replay_;
};

}  // namespace throng::command
