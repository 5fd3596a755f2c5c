// Measures how a scene's tick would use more cores than this machine may have.
#pragma once

#include <optional>

#include "throng/io/scene.hpp"
#include "tools/command/profile/scaling_model.hpp"

namespace throng::command {

struct Scaling {
    /// The model whose kernels are reported. It is given the most ticks.
    static constexpr int kShownCores = 16;

    std::size_t characters = 0;
    Isa isa = Isa::Scalar;
    std::uint64_t ticks = 0;
    bool interrupted = false;
    std::vector<ScalingModel> models;  ///< by their cores; one that got no tick is left out

    // Measured. The last two need two cores and oneTBB; without them the models' barriers are free.
    std::optional<double> oneThreadMs, twoThreadsMs;  ///< mean ticks
    std::optional<double> barrierMs;                  ///< on two threads

    /// Null if it got no tick.
    [[nodiscard]] const ScalingModel* model(int cores) const;
    [[nodiscard]] std::optional<double> twoThreadSpeedUp() const;
};

/// Starts the scene afresh, on executors of its own. The models and the real threads take turns at the ticks,
/// so that all meet the same crowd and the same machine. Unless the scene is a recording, the ticks are
/// rounded up to give each a turn.
Result<Scaling> measureScaling(io::Scene scene, std::uint64_t warmup, std::uint64_t ticks);

}  // namespace throng::command
