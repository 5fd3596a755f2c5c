// Reading characters, with their orientations as the host's quaternions.
#include <numbers>

#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/poses.hpp"

namespace throng::c {

namespace {

/// Of an angle within a quarter turn of zero, to 1e-7. Polynomials let the loop around them be vectorised.
void sinCosOfHalf(float degrees, float& sin, float& cos) {
    const float x = degrees * (std::numbers::pi_v<float> / 360);
    const float xx = x * x;
    sin = x * (1 + xx * (-1.0F / 6 +
                         xx * (1.0F / 120 +
                               xx * (-1.0F / 5040 + xx * (1.0F / 362880 + xx * (-1.0F / 39916800.0F))))));
    cos = 1 + xx * (-0.5F +
                    xx * (1.0F / 24 +
                          xx * (-1.0F / 720 +
                                xx * (1.0F / 40320 + xx * (-1.0F / 3628800 + xx * (1.0F / 479001600.0F))))));
}

template <class T>
void writeFloats(const PoseBatch& batch, const FloatOutput<T>& output, const auto valueOf) {
    batch.write(output.narrow(), valueOf);
    batch.write(output.wide(), [valueOf](std::size_t i) { return widen<T>(valueOf(i)); });
}

void writeOrientations(const Space& space, const PoseBatch& batch, const FloatOutput<throng_quat>& output) {
    if (output.empty()) return;
    float own[3][PoseBatch::kMost], w[PoseBatch::kMost];
    auto& [x, y, z] = own;
    const std::size_t count = batch.places.size();
    for (std::size_t i = 0; i < count; ++i) {
        sinCosOfHalf(batch.yaws[i], z[i], w[i]);
        x[i] = y[i] = 0;
    }
    for (std::size_t i = 0; batch.tilts && i < count; ++i) {
        float sinPitch = 0, cosPitch = 0, sinRoll = 0, cosRoll = 0;
        sinCosOfHalf(batch.pitches[i], sinPitch, cosPitch);
        sinCosOfHalf(batch.rolls[i], sinRoll, cosRoll);
        const float sinYaw = z[i], cosYaw = w[i];
        x[i] = cosRoll * sinPitch * sinYaw - sinRoll * cosPitch * cosYaw;
        y[i] = -cosRoll * sinPitch * cosYaw - sinRoll * cosPitch * sinYaw;
        z[i] = cosRoll * cosPitch * sinYaw - sinRoll * sinPitch * cosYaw;
        w[i] = cosRoll * cosPitch * cosYaw + sinRoll * sinPitch * sinYaw;
    }
    const float* host[3] = {};
    for (int k = 0; k < 3; ++k) {
        const auto sign =
            static_cast<float>(space.factorOf(k, Measure::Direction) * (space.mirrors() ? -1 : 1));
        for (std::size_t i = 0; i < count; ++i) own[k][i] *= sign;
        host[space.axisOf(k)] = own[k];
    }
    writeFloats(batch, output, [a = host[0], b = host[1], c = host[2], &w](std::size_t i) {
        return throng_quat{a[i], b[i], c[i], w[i]};
    });
}

template <class T>
void writeFeet(const Space& space, const PoseBatch& batch, Strided<Vector3<T>> output) {
    if (output.empty()) return;
    T host[3][PoseBatch::kMost];
    for (int k = 0; k < 3; ++k) {
        const double factor = 1 / space.factorOf(k, Measure::Length);
        T* const column = host[space.axisOf(k)];
        for (std::size_t i = 0; i < batch.places.size(); ++i)
            column[i] = static_cast<T>(batch.feet[k][i] * factor);
    }
    batch.write(output, [&](std::size_t i) { return Vector3<T>{host[0][i], host[1][i], host[2][i]}; });
}

/// Converted a batch at a time, straight into the host's buffers.
class PoseOutputs {
public:
    PoseOutputs(const throng_read_def& def, std::size_t count)
        : narrowFeet_(def.feet.doubles == 0 ? firstOf(elementsOf<Vec3>(def.feet, "feet"), count, "feet")
                                            : Strided<Vec3>()),
          wideFeet_(def.feet.doubles != 0 ? firstOf(elementsOf<Vec3d>(def.feet, "feet"), count, "feet")
                                          : Strided<Vec3d>()),
          orientations_(def.orientations, count, "orientations"),
          yaws_(def.yaws, count, "yaws"),
          rotations_(def.rotations, count, "rotations") {}

    void write(const Space& space, const PoseBatch& batch) const {
        writeFeet(space, batch, narrowFeet_);
        writeFeet(space, batch, wideFeet_);
        writeOrientations(space, batch, orientations_);
        writeFloats(batch, yaws_, [&batch](std::size_t i) { return batch.yawAboutUp(i); });
        writeFloats(batch, rotations_, [&batch](std::size_t i) {
            return Rotator{batch.pitches[i], batch.yaws[i], batch.rolls[i]};
        });
    }

private:
    Strided<Vec3> narrowFeet_;
    Strided<Vec3d> wideFeet_;
    FloatOutput<throng_quat> orientations_;
    FloatOutput<float> yaws_;
    FloatOutput<Rotator> rotations_;
};

void readTheRest(Call& call, const World& world, Characters who, const throng_read_def& def) {
    const std::size_t count = who.size();
    const VectorOutput velocities(call.space, def.velocities, count, "velocities", Measure::Length);
    const VectorOutput lastInputs(call.space, def.last_inputs, count, "last_inputs", Measure::Direction);
    const VectorOutput pendingInputs(call.space, def.pending_inputs, count, "pending_inputs",
                                     Measure::Direction);
    const VectorOutput gravity(call.space, def.gravity_directions, count, "gravity_directions",
                               Measure::Direction);
    FloatOutput<Rotator> controlRotations(def.control_rotations, count, "control_rotations");
    const auto modes = outputOf<throng_mode>(def.modes, count, "modes");
    const auto floors = outputOf<throng_floor>(def.floors, count, "floors");

    const auto ownVelocities = call.room<Vec3>(velocities.size());
    const auto ownLastInputs = call.room<Vec3>(lastInputs.size());
    const auto ownPendingInputs = call.room<Vec3>(pendingInputs.size());
    const auto ownGravity = call.room<Vec3>(gravity.size());
    const auto ownModes = call.room<MovementMode>(modes.size());
    const auto ownFloors = call.room<Floor>(floors.size());
    check(world.read(who, {.velocities = ownVelocities,
                           .modes = ownModes,
                           .lastInputs = ownLastInputs,
                           .userBits = outputOf<std::uint64_t>(def.user_bits, count, "user_bits"),
                           .interpolation = 1 - def.rewind,
                           .asleep = outputOf<bool>(def.asleep, count, "asleep"),
                           .controlRotations = controlRotations.target(call),
                           .pendingInputs = ownPendingInputs,
                           .floors = ownFloors,
                           .crouched = outputOf<bool>(def.crouched, count, "crouched"),
                           .customModes = outputOf<CustomMode>(def.custom_modes, count, "custom_modes"),
                           .gravityDirections = ownGravity}));

    controlRotations.finish();
    velocities.fill(ownVelocities);
    lastInputs.fill(ownLastInputs);
    pendingInputs.fill(ownPendingInputs);
    gravity.fill(ownGravity);
    for (std::size_t i = 0; i < modes.size(); ++i) modes.set(i, static_cast<throng_mode>(ownModes[i]));
    for (std::size_t i = 0; i < floors.size(); ++i) {
        const Floor& floor = ownFloors[i];
        floors.set(i, {call.space.out(floor.normal, Measure::Direction), floor.surface,
                       alike<throng_placement>(floor.placement)});
    }
}

bool wantsAny(std::initializer_list<throng_output> outputs) {
    return std::ranges::any_of(outputs, [](const throng_output& output) { return output.count > 0; });
}

void readInto(Call& call, const World& world, Characters who, const throng_read_def& def) {
    const PoseOutputs poses(def, who.size());
    const bool wantsPoses = wantsAny({def.feet, def.orientations, def.yaws, def.rotations});
    if (!wantsPoses || wantsAny({def.velocities, def.last_inputs, def.pending_inputs, def.control_rotations,
                                 def.modes, def.custom_modes, def.floors, def.user_bits, def.asleep,
                                 def.crouched, def.gravity_directions}))
        readTheRest(call, world, who, def);
    if (!wantsPoses) return;
    const auto write = [&](const PoseBatch& batch) { poses.write(call.space, batch); };
    const PoseSink sink = [](const void* own, const PoseBatch& batch) {
        (*static_cast<decltype(&write)>(own))(batch);
    };
    check(readPoses(world, who, def.rewind, sink, &write));
}

}  // namespace

throng_quat orientationOf(const Space& space, Rotator rotation) {
    const std::uint32_t place = 0;
    PoseBatch batch;
    batch.places = {&place, 1};
    batch.tilts = true;
    batch.pitches[0] = rotation.pitch;
    batch.yaws[0] = rotation.yaw;
    batch.rolls[0] = rotation.roll;
    throng_quat orientation = {};
    writeOrientations(space, batch, {{&orientation, 1}, 1, "orientation"});
    return orientation;
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_world_read(const throng_world* world, const throng_character* characters, size_t count,
                                const throng_read_def* def) {
    return onEach(world, characters, count, [&](Call& call, Characters who) {
        const throng_read_def given = readSized(def, "def");
        check(checkRange("rewind", given.rewind, 0, 1));
        readInto(call, world->native(), who, given);
    });
}
