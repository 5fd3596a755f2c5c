// What observers are told of a character's motion, and its changes as bytes.
#pragma once

#include "core/crowd/character_store.hpp"
#include "core/net/wire.hpp"
#include "throng/world.hpp"

namespace throng::detail::net {

inline constexpr double kPoseUnitsPerCm = 10;
/// Both sides keep this many of a character's poses, each at its version modulo this.
inline constexpr std::uint32_t kPoseHistory = 16;

/// A turn is 65536.
std::uint16_t toWireAngle(float degrees);
float fromWireAngle(std::uint16_t angle);

struct Pose {
    /// What seldom changes, and is then sent whole.
    struct Manner {
        std::uint32_t clip = 0;  ///< its index plus one
        std::uint16_t phase = 0, pitch = 0, roll = 0;
        MovementMode mode = MovementMode::Walking;
        bool isCrouched = false;
        std::uint16_t lean = 0, bearing = 0;  ///< of its up: from +Z, and about that

        friend bool operator==(const Manner&, const Manner&) = default;
    };

    Vector3<std::int64_t> feet;
    Vector3<std::int32_t> velocity;  ///< cm/s
    std::uint16_t yaw = 0;
    Manner manner;

    friend bool operator==(const Pose&, const Pose&) = default;
    [[nodiscard]] Vec3d position() const;
    /// In the stored form.
    [[nodiscard]] Vec3 up() const;
    /// In the frame along that.
    [[nodiscard]] Vec3 facing() const;
};

Pose poseOf(const WorldState& world, Id id, const ConstLane& lane);

/// From one pose to another; from the default pose, it is the other.
struct PoseChange {
    static constexpr int kNumbers = 7;  ///< feet, velocity and yaw
    static constexpr std::int64_t kLimit = std::int64_t{1} << 36;

    PoseChange() = default;
    PoseChange(const Pose& from, const Pose& to);
    /// The result stays within what a world accepts.
    [[nodiscard]] Pose appliedTo(Pose pose) const;

    std::uint8_t present = 0;  ///< a bit for each number, and the last for `manner`
    std::int64_t numbers[kNumbers] = {};
    Pose::Manner manner;
};

inline PoseChange::PoseChange(const Pose& from, const Pose& to) : manner(to.manner) {
    for (int axis = 0; axis < 3; ++axis) {
        numbers[axis] = to.feet[axis] - from.feet[axis];
        numbers[3 + axis] = to.velocity[axis] - from.velocity[axis];
    }
    numbers[6] = static_cast<std::int16_t>(to.yaw - from.yaw);
    unsigned bits = to.manner != from.manner ? 1U << kNumbers : 0;
    for (int i = 0; i < kNumbers; ++i) bits |= numbers[i] != 0 ? 1U << i : 0;
    present = static_cast<std::uint8_t>(bits);
}

template <class Io>
void code(Io& io, PoseChange& change) {
    io.whole(change.present);
    [&]<int... kIndices>(std::integer_sequence<int, kIndices...>) {
        (io.signedNumberIf((change.present >> kIndices & 1) != 0, change.numbers[kIndices],
                           PoseChange::kLimit),
         ...);
    }(std::make_integer_sequence<int, PoseChange::kNumbers>());
    if (change.present >> PoseChange::kNumbers == 0) return;
    Pose::Manner& manner = change.manner;
    codeChoice(io, manner.mode, MovementMode::None);
    if (codeStance(io, manner.isCrouched, manner.lean != 0)) {
        io.whole(manner.lean);
        io.whole(manner.bearing);
    }
    io.number(manner.pitch);
    io.number(manner.roll);
    io.number(manner.clip);
    if (manner.clip != 0) io.whole(manner.phase);
}

/// A packet ends with a run of these.
struct PoseUpdate {
    std::int32_t idStep = 0;  ///< from the one before, or from 0
    std::uint8_t place = 0;   ///< in the history
    std::uint8_t age = 0;     ///< of the pose that it changes, in versions; 0 for the default pose
    PoseChange change;
};

template <class Io>
void code(Io& io, PoseUpdate& update) {
    io.signedNumber(update.idStep, kMaxCharacters);
    auto both = static_cast<std::uint8_t>(update.place + kPoseHistory * update.age);
    io.whole(both);
    update.place = static_cast<std::uint8_t>(both % kPoseHistory);
    update.age = static_cast<std::uint8_t>(both / kPoseHistory);
    code(io, update.change);
}

}  // namespace throng::detail::net
