#include "tests/movement/turned_world.hpp"

#include <gtest/gtest.h>

#include "tests/support/dice.hpp"
#include "tests/support/near.hpp"
#include "throng/angles.hpp"
#include "throng/geometry.hpp"

namespace throng::testing {
namespace {

Vec3d axisOf(const Quat& q) { return {q.x, q.y, q.z}; }

Quat after(const Quat& first, const Quat& second) {
    const Vec3d axis =
        axisOf(first) * second.w + axisOf(second) * first.w + cross(axisOf(second), axisOf(first));
    return {axis.x, axis.y, axis.z, first.w * second.w - dot(axisOf(first), axisOf(second))};
}

Vec3d rotated(const Quat& q, Vec3d v) {
    return v +
           cross(axisOf(q), cross(axisOf(q), v) + v * q.w) * (2 / (dot(axisOf(q), axisOf(q)) + q.w * q.w));
}

Quat rotationOf(const Turn& turn) {
    const Vec3d up = turn.up * (1 / length(turn.up));
    return after(yawBy(turn.yaw), up.z == -1 ? Quat{1, 0, 0, 0} : Quat{-up.y, up.x, 0, 1 + up.z});
}

std::vector<Turn> manyTurns() {
    std::vector<Turn> turns = {{{0, 0, -1}, 0}, {{1, 0, 0}, 90}, {{0.001, 0.002, -1}, 17}};
    Dice dice(23);
    while (turns.size() < 12) {
        const Vec3d up = {dice.between(-1, 1), dice.between(-1, 1), dice.between(-1, 1)};
        if (length(up) <= 1) turns.push_back({up, dice.between(-180, 180)});
    }
    return turns;
}

}  // namespace

TurnedWorld::TurnedWorld(const Turn& turn, const Mesh& mesh, Vec3d origin)
    : crowd(must(Level::create()), {.origin = origin}),
      rotation_(rotationOf(turn)),
      yaw_(turn.yaw),
      origin_(origin) {
    add(mesh);
}

Vec3d TurnedWorld::point(Vec3d upright) const { return origin_ + rotated(rotation_, upright); }
Vec3 TurnedWorld::vector(Vec3 upright) const { return narrowed(rotated(rotation_, widened(upright))); }
Vec3d TurnedWorld::upright(Vec3d vector) const {
    return rotated({rotation_.x, rotation_.y, rotation_.z, -rotation_.w}, vector);
}

Transform TurnedWorld::transform(const Transform& upright) const {
    return {point(upright.translation), after(upright.rotation, rotation_)};
}

void TurnedWorld::add(Mesh mesh, Vec3d place) {
    for (Vec3d& vertex : mesh.vertices) vertex = point(vertex + place);
    must(world.level().add(must(Piece::bake(mesh.triangles()))));
}

Placement TurnedWorld::add(const Piece& piece, const Transform& upright) {
    return must(world.level().add(piece, {transform(upright)}));
}

void TurnedWorld::move(Placement placement, const Transform& upright) {
    must(world.level().move(placement, transform(upright)));
}

void TurnedWorld::flood(const Boundsd& box) {
    const Vec3d center = point(box.center()), half = box.size() * 0.5;
    const Volume water = {.box = {center - half, center + half}, .rotation = rotation_};
    must(world.setVolumes({&water, 1}));
}

std::span<const Character> TurnedWorld::spawn(const std::vector<Vec3d>& feet, const CharacterDef& def,
                                              Vec3 velocity) {
    std::vector<Vec3d> places = feet;
    for (Vec3d& place : places) place = point(place);
    crowd.characters.resize(crowd.characters.size() + feet.size());
    const std::span<Character> added = std::span(crowd.characters).last(feet.size());
    must(world.spawn({.type = must(world.addType(def)),
                      .feet = places,
                      .velocities = std::vector(feet.size(), vector(velocity)),
                      .yaws = std::vector(feet.size(), yaw(0)),
                      .gravityDirections = std::vector(feet.size(), vector(kDown))},
                     added));
    return added;
}

Snapshot TurnedWorld::toUpright(const Snapshot& state) const {
    return {upright(state.feet - origin_), narrowed(upright(widened(state.velocity))),
            signedDegrees(state.yaw - yaw_), state.mode};
}

void TurnedWorld::step(int ticks, float seconds) {
    for (int tick = 0; tick < ticks; ++tick) {
        crowd.step(1, seconds);
        for (const Snapshot& state : crowd.read()) history.push_back(toUpright(state));
        for (Event event : world.events()) {
            event.normal = narrowed(upright(widened(event.normal)));
            events.push_back(event);
        }
    }
}

void expectSameWhenTurned(const GravityCase& one) {
    const Mesh mesh = one.level();
    TurnedWorld plain({}, mesh, one.origin);
    one.play(plain);
    for (const Turn& turn : manyTurns()) {
        SCOPED_TRACE(::testing::Message() << "up is " << turn.up.x << ", " << turn.up.y << ", " << turn.up.z);
        TurnedWorld turned(turn, mesh, one.origin);
        one.play(turned);
        ASSERT_EQ(turned.history.size(), plain.history.size());
        for (std::size_t i = 0; i < plain.history.size(); ++i) {
            const Snapshot &own = turned.history[i], &wanted = plain.history[i];
            if (length(own.feet - wanted.feet) <= 1 && own.mode == wanted.mode &&
                std::abs(signedDegrees(own.yaw - wanted.yaw)) <= 0.5F)
                continue;
            ADD_FAILURE() << "state " << i << ": " << isNear(own.feet, wanted.feet, 0).message()
                          << ", in mode " << name(own.mode) << " for " << name(wanted.mode) << ", with yaw "
                          << own.yaw << " for " << wanted.yaw;
            break;
        }
    }
}

}  // namespace throng::testing
