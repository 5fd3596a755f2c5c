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

struct MemberProgress {
    Character character;
    std::uint64_t id = 0;
    std::uint32_t crowd = 0;
};

/// Of an event that recurs.
struct EventTimer {
    std::optional<double> start;  ///< when it is first due; nothing while it waits for a gameplay event
    std::uint64_t done = 0;
};

struct Progress {
    // Of the scene.
    std::uint64_t characters = 0, fingerprint = 0;

    std::uint64_t ticksDone = 0, eventsDone = 0;
    std::vector<std::uint64_t> lasting;
    std::vector<std::optional<Vec3>> hostVelocities;
    double pieceTime = 0;
    std::vector<PieceProgress> pieces;

    std::uint64_t idLimit = 0;  ///< 0 while the characters are those of the start
    std::vector<MemberProgress> members;
    std::vector<EventTimer> timers;
    /// By crowd, or empty: 0 while it has its own orders, and otherwise the index of their event plus 1.
    std::vector<std::uint64_t> orders;
    std::vector<std::uint64_t> staleChasers;  ///< crowds
    Vec3d shift;
    std::vector<Vec3d> orderShifts;  ///< by crowd, or empty
};

/// Of what the progress counts in: the tick rate, the crowds, the pieces, the modes, and when each event
/// happens to whom.
std::uint64_t fingerprintOf(const Scene& scene);

}  // namespace throng::io
