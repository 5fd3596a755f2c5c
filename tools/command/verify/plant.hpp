// Differences made on purpose, to show that a check can fail.
#pragma once

#include "throng/io/simulation.hpp"

namespace throng::command {

enum class Plant : std::uint8_t { Velocity, Attribute, Pixel };

/// Refuses a scene that has nothing of the kind.
Status checkCanPlant(Plant kind, const io::Scene& scene);

/// Makes the least change that there is to the middle character's velocity along X or first attribute, or to
/// the middle pixel.
Status plant(Plant kind, io::Simulation& simulation);

}  // namespace throng::command
