#pragma once

#include <memory>
#include <span>

#include "throng/avoidance.hpp"

class dtCrowd;    // NOLINT(readability-identifier-naming): Detour's name
class dtNavMesh;  // NOLINT(readability-identifier-naming)

namespace throng::bench {

/// The same agents on DetourCrowd at its lowest quality, on one square polygon about the origin.
class DetourCrowd {
public:
    DetourCrowd(std::span<const AvoidanceAgent> agents, float halfSize);
    ~DetourCrowd();

    void step(float seconds);
    [[nodiscard]] Vec3 feet(int agent) const;

private:
    std::unique_ptr<dtNavMesh> mesh_;
    std::unique_ptr<dtCrowd> crowd_;
};

}  // namespace throng::bench
