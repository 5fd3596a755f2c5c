#pragma once

#include <memory>
#include <span>

#include "throng/character.hpp"
#include "throng/mesh.hpp"

namespace throng::bench {

/// What one side did over some ticks.
struct Tally {
    double seconds = 0;
    double characterTicks = 0;
    double grounded = 0;
    double distance = 0;  ///< horizontal, cm, respawns left out
};

/// The same wanderers as Throng's, on Jolt's CharacterVirtual.
class JoltCrowd {
public:
    /// On a planet, gravity is toward zero, and each character's up is set in every tick.
    JoltCrowd(const Mesh& mesh, const CharacterDef& def, std::span<const Vec3d> feet, bool isPlanet = false);
    ~JoltCrowd();

    /// Times the velocity update and ExtendedUpdate. Steering and keeping spatial order are left out.
    void step(float seconds, Tally& tally);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace throng::bench
