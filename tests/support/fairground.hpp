#pragma once

#include "tests/support/crowd.hpp"
#include "tests/support/dice.hpp"

namespace throng::testing {

/// Terrain with water and moving, vanishing pieces, and a crowd in every mode that is given seeded orders of
/// every kind. Its numbers owe nothing to libm, so it plays the same on every platform.
class Fairground : public Crowd {
public:
    Fairground(const WorldDef& def, std::size_t count, std::uint64_t seed);

    /// Moves the pieces, gives a few orders and steps.
    void play(float seconds);

    /// Of every event so far, in order.
    std::uint64_t eventHash = 0;

private:
    struct Ride {
        Placement placement;
        Vec3d position, velocity, axis;
    };

    void moveRides(float seconds);
    void giveOrder(std::span<const Character> some);
    void addRepertoire();
    void animate(std::span<const Character> some, Vec3 vector);
    Vec3d spot();

    Dice dice_;
    Piece deck_;
    Boundsd bounds_;
    std::vector<Ride> rides_;
    CustomMode modes_[2];
    std::vector<Clip> clips_;
    std::vector<Source> sources_;
    Clip warp_;
    double time_ = 0;
};

}  // namespace throng::testing
