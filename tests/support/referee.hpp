// Steps a crowd of solid characters, and checks every pair in plain double precision.
#pragma once

#include "tests/support/crowd.hpp"

namespace throng::testing {

inline constexpr CharacterDef kSolid = {.solid = true};

/// Overlaps are shares of the smaller radius.
struct Referee {
    explicit Referee(Crowd& watched, float hertz = 60) : crowd(watched), tick(1 / hertz) {}

    /// As Crowd::spawn(). Everyone must be spawned through this.
    std::span<const Character> spawn(const std::vector<Vec3d>& feet, const CharacterDef& def = kSolid);
    void step();
    void run(double duration);
    /// Forgets all that it has seen.
    void reset();

    [[nodiscard]] double reversalsASecond() const;
    [[nodiscard]] std::vector<Event> all(EventKind kind) const;

    Crowd& crowd;
    float tick;
    std::vector<CharacterDef> defs;
    std::vector<Snapshot> states;
    std::vector<Vec3d> moves;  ///< in the last tick

    double seconds = 0;
    double overlap = 0;       ///< the deepest now
    double worstOverlap = 0;  ///< at the end of any tick
    /// At any moment of a tick, between two who did not begin it inside each other.
    double worstPassing = 0;
    double fastest = 0;  ///< horizontally
    std::size_t reversals = 0;
    int longestShaking = 0;  ///< the most ticks in a row in which anyone reversed
    std::vector<Event> events;

private:
    void checkPair(std::size_t a, std::size_t b);

    std::vector<int> shaking_;
};

/// The nearest points of a hexagonal lattice to the centre, on the floor, beyond `hole`.
std::vector<Vec3d> packedAround(Vec3d center, std::size_t count, double spacing, double hole = 0);

/// A floor, with a wall along x = 0 that has a door about y = 0.
Mesh makeDoorway(double width, double halfSize = 6000);
/// Rows that fill half a disc before that door.
std::vector<Vec3d> packedBeforeDoor(std::size_t count, double spacing);

}  // namespace throng::testing
