// A world that has been turned as a whole, with its gravity. Its calls take and give upright coordinates.
#pragma once

#include <string_view>

#include "tests/support/crowd.hpp"

namespace throng::testing {

/// A yaw, and then the shortest turn from +Z to `up`.
struct Turn {
    Vec3d up = {0, 0, 1};
    double yaw = 0;
};

class TurnedWorld {
public:
    /// `origin` is where the upright coordinates have their zero.
    TurnedWorld(const Turn& turn, const Mesh& mesh, Vec3d origin = {});

    [[nodiscard]] Vec3d point(Vec3d upright) const;
    [[nodiscard]] Vec3 vector(Vec3 upright) const;
    [[nodiscard]] float yaw(double upright) const { return static_cast<float>(upright + yaw_); }
    [[nodiscard]] Transform transform(const Transform& upright) const;
    [[nodiscard]] Vec3d upright(Vec3d vector) const;

    /// Its vertices are turned before it is baked, and then put at `place`.
    void add(Mesh mesh, Vec3d place = {});
    Placement add(const Piece& piece, const Transform& upright = {});
    void move(Placement placement, const Transform& upright);
    void flood(const Boundsd& box);

    std::span<const Character> spawn(const std::vector<Vec3d>& feet, const CharacterDef& def = {},
                                     Vec3 velocity = {});
    void hold(Vec3 input) { crowd.hold(vector(input)); }
    void jump() { must(world.jump(crowd.characters)); }
    /// Adds everyone's state after each to `history`.
    void step(int ticks = 1, float seconds = kTick);
    [[nodiscard]] Snapshot operator[](std::size_t character) const { return toUpright(crowd[character]); }

    Crowd crowd;
    World& world = crowd.world;
    std::vector<Snapshot> history;
    std::vector<Event> events;  ///< with upright normals

private:
    [[nodiscard]] Snapshot toUpright(const Snapshot& state) const;

    Quat rotation_;
    double yaw_;
    Vec3d origin_;
};

struct GravityCase {
    std::string_view name;
    Mesh (*level)();
    void (*play)(TurnedWorld& turned);
    Vec3d origin = {};
};

/// Plays it upright and under many turns, and expects everyone to keep within 1 cm of the upright path.
void expectSameWhenTurned(const GravityCase& one);

}  // namespace throng::testing
