// How far a Simulation has come. It travels in the notes of its world's snapshots.
#pragma once

#include "throng/io/scene.hpp"

namespace throng::io {

struct PieceProgress {
    Vec3d position, angles;  ///< at `since`
    PieceMotion motion;
    double since = 0;
    Placement placement;
    Marker marker;
};

struct Progress {
    // Of the scene.
    std::uint64_t characters = 0, fingerprint = 0;

    std::uint64_t ticksDone = 0, eventsDone = 0;
    std::vector<std::uint64_t> lasting;
    std::vector<std::optional<Vec3>> hostVelocities;
    double pieceTime = 0;
    std::vector<PieceProgress> pieces;
};

/// Of what the progress counts in: the tick rate, the crowds, the pieces, the modes, and when each event
/// happens to whom.
std::uint64_t fingerprintOf(const Scene& scene);

}  // namespace throng::io
