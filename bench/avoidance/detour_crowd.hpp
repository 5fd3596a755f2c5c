#pragma once

#include <memory>
#include <span>

#include "throng/avoidance.hpp"

class dtCrowd;    // NOLINT(readability-identifier-naming): Detour's name
class dtNavMesh;  // NOLINT(readability-identifier-naming)

namespace throng::bench {

/// The same agents on DetourCrowd at its lowest quality, on a square about the origin.
class DetourCrowd {
public:
    /// With a door's width, a wall from x = 0 to 30 cuts the square, and has that door about y = 0.
    DetourCrowd(std::span<const AvoidanceAgent> agents, float halfSize, float doorWidth = 0);
    ~DetourCrowd();

    void request(int agent, Vec3 velocity);
    void step(float seconds);
    [[nodiscard]] Vec3 feet(int agent) const;

private:
    std::unique_ptr<dtNavMesh> mesh_;
    std::unique_ptr<dtCrowd> crowd_;
};

}  // namespace throng::bench
