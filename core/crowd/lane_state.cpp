// Every field of a character, once. The contact cache is left out.
//
// field(phase, {name, limit}, member) is stored, and hashed unless it is zero: a new column needs only that
// line. value(phase, name, number) is only hashed. The phase is the one that usually decides it.
#include "core/crowd/lane_state.hpp"

#include "throng/world.hpp"

namespace throng::detail {
namespace {

constexpr float kAnyAmount = 1e13F;
constexpr float kAnySpeed = 1000 * kMaxSpeed;
constexpr float kUnbounded = std::numeric_limits<float>::infinity();
/// A world without control blocks lists as one whose blocks are all zero.
constexpr simd::ControlBlock kNoControl = {};
constexpr simd::GravityBlock kNoGravity = {};

/// What is known of a character beside its lane.
struct Extras {
    Character handle;
    const CharacterRecord& record;
    bool isAsleep;
    const WaypointOf& waypointOf;
};

template <class Field, class Value>
void listMotion(const ConstLane& lane, const Extras& extras, const Field& field, const Value& value) {
    using enum Phase;
    constexpr Hashed kAlways = Hashed::Yes;
    const auto& [motion, drive, pursuit, control, gravity, i] = lane;
    const CharacterRecord& record = extras.record;
    value(Movement, "index", extras.handle.index);
    value(Movement, "generation", extras.handle.generation);
    field(Movement, {"feet_anchor", kFarthest, "anchor"}, motion.anchor, kAlways);
    field(Movement, {"feet_offset", kFarthest, "feet"}, motion.feet, kAlways);
    field(Movement, {"velocity", kAnySpeed}, motion.velocity, kAlways);
    field(Drive, {"input", kAnyAmount}, motion.input, kAlways);
    field(Drive, {"last_input", kAnyAmount, "lastInput"}, motion.lastInput, kAlways);
    field(Movement, {"moved", kAnyAmount}, motion.moved, kAlways);
    field(Movement, {"floor_normal", 2, "floorNormal"}, motion.floorNormal, kAlways);
    field(Drive, {"held_input", kAnyAmount, "heldInput"}, drive.heldInput, kAlways);
    field(Movement, {"floor_height", kAnyAmount, "floorHeight"}, motion.floorHeight, kAlways);
    value(Movement, "half_height", motion.halfHeight[i]);
    field(Movement, {"yaw", 360}, motion.yaw, kAlways);
    field(Movement, {"turned", kAnyAmount}, motion.turned, kAlways);
    field(Drive, {"until_turn", kAnyAmount, "untilTurn"}, drive.untilTurn, kAlways);
    field(Movement, {"flags", 0, "motionFlags"}, motion.flags, kAlways);
    value(Movement, "type", motion.type[i] - record.rowOffset);
    field(Movement, {"floor_placement", 0, "floorPlacement"}, motion.floorPlacement, kAlways);
    field(Drive, {"next_draw", 0, "nextDraw"}, drive.nextDraw, kAlways);
    field(Drive, {"random_key", 0, "randomKey"}, drive.randomKey, kAlways);
    value(Movement, "spawn_feet", record.spawnFeet);
    value(Movement, "spawn_yaw", record.spawnYaw);
    value(Movement, "user_bits", record.userBits);
    value(Activation, "asleep", extras.isAsleep ? 1U + std::uint32_t{record.stranded} : 0U);
    field(Effects, {"speed_change", 1000, "speedChange"}, motion.speedChange,
          hashedIf(motion.speedChange[i] != 0));
    if (record.isImmobile) value(Effects, "ignores_input", std::uint32_t{record.ignoresInput});
    field(Movement, {"block_normal", 2, "blockNormal"}, motion.blockNormal,
          hashedIf(lane.has(simd::kBlocked)));
    field(Movement, {"movesSeen"}, motion.movesSeen, Hashed::No);
    field(Mask, {"untilStamp", kAnyAmount}, drive.untilStamp, Hashed::No);  // the trails hash it
    field(Activation, {"lod"}, drive.lod);
    field(Activation, {"lead", 2 * kMaxStepSeconds}, drive.lead);
    field(Activation, {"step_seconds", 2 * kMaxStepSeconds}, drive.stepSeconds);
    field(Activation, {"steps_waited", kAnyAmount}, drive.stepsWaited);
}

/// What is reviewed after the move counts as movement's.
template <class Field, class Value>
void listPursuit(const ConstLane& lane, const Extras& extras, const Field& field, const Value& value) {
    using enum Phase;
    constexpr Hashed kAlways = Hashed::Yes;
    const simd::PursuitBlock& pursuit = lane.pursuit;
    const Hashed withGoal = hashedIf(lane.has(simd::kSeeks) || lane.has(simd::kRequests));
    field(Movement, {"goal_flags", 0, "goalFlags"}, pursuit.flags, kAlways);
    field(Drive, {"goal_anchor", kFarthest, "goalAnchor"}, pursuit.goalAnchor, withGoal);
    field(Drive, {"goal_offset", kFarthest, "goal"}, pursuit.goal, withGoal);
    field(Drive, {"goal_radius", kUnbounded, "reach"}, pursuit.reach, withGoal);
    field(Movement, {"nearest_to_goal", kUnbounded, "nearest"}, pursuit.nearest, withGoal);
    field(Movement, {"stalled", kAnyAmount}, pursuit.stalled, withGoal);
    field(Drive, {"patience", kUnbounded}, pursuit.patience, withGoal);
    field(Phase::Navigation, {"guidance"}, pursuit.guidance);
    field(Phase::Navigation, {"beyond_goal", kUnbounded}, pursuit.beyond);
    field(Phase::Navigation, {"turn_speed", kAnyAmount}, pursuit.turnSpeed);
    field(Phase::Navigation, {"until_plan", kAnyAmount}, pursuit.untilPlan);
    if (withGoal == Hashed::Yes) value(Movement, "waypoint", extras.waypointOf(extras.handle.index));
    if (lane.has(simd::kDiverted)) {  // only within a step, where it tells avoidance's work from movement's
        value(Avoidance, "diversion_x", lane.motion.diversion.x[lane.index]);
        value(Avoidance, "diversion_y", lane.motion.diversion.y[lane.index]);
    }
    field(Avoidance, {"hindered", kAnyAmount}, pursuit.hindered, kAlways);
    field(Avoidance, {"waited", kAnyAmount}, pursuit.waited);
    field(Avoidance, {"queue_priority", kAnyAmount}, pursuit.queuePriority);
    field(Avoidance, {"retreat", kAnyAmount}, pursuit.retreat);
    field(Avoidance, {"yield", kAnySpeed}, pursuit.yield);
    field(Avoidance, {"steered", kAnySpeed}, pursuit.steered);
    field(Avoidance, {"steering_rate", kAnyAmount}, pursuit.steeringRate);
    field(Avoidance, {"barrier", 2}, pursuit.barrier, kAlways);
    field(Avoidance, {"barrier_room", kAnyAmount, "barrierRoom"}, pursuit.barrierRoom, kAlways);
    field(Avoidance, {"barrier_age", kAnyAmount, "barrierAge"}, pursuit.barrierAge, kAlways);
}

template <class Field>
void listControl(const ConstLane& lane, const Field& field) {
    using enum Phase;
    constexpr Hashed kAlways = Hashed::Yes;
    const simd::ControlBlock& control = lane.control != nullptr ? *lane.control : kNoControl;
    const Hashed withFlags = hashedIf(control.flags[lane.index] != 0);
    const Hashed inJump = hashedIf(lane.has(simd::kJumpHeld));
    field(Drive, {"control_flags", 0, "controlFlags"}, control.flags, kAlways);
    field(Movement, {"tilt", 360}, control.tilt, kAlways);
    field(Movement, {"tilted", kAnyAmount}, control.tilted, kAlways);
    field(Drive, {"control_rotation", 360, "view"}, control.view, withFlags);
    field(Drive, {"look", 360}, control.look, withFlags);
    field(Drive, {"relative_input", kAnyAmount, "relativeInput"}, control.relativeInput, withFlags);
    field(Drive, {"held_relative_input", kAnyAmount, "heldRelativeInput"}, control.heldRelativeInput,
          withFlags);
    field(Drive, {"impulse", kAnyAmount, "kick"}, control.kick, withFlags);
    field(Drive, {"force", kAnyAmount, "thrust"}, control.thrust, withFlags);
    field(Animation, {"added_velocity", kAnySpeed, "addedVelocity"}, control.addedVelocity,
          hashedIf(lane.has(simd::kAddsVelocity)));
    field(Movement, {"jump_hold_left", kAnyAmount, "holdLeft"}, control.holdLeft, inJump);
    field(Movement, {"jump_base_climb", kAnyAmount, "baseClimb"}, control.baseClimb, inJump);
    field(Movement, {"custom_mode", 0, "customMode"}, control.customMode,
          hashedIf(lane.has(simd::kCustomMode)));
    field(Animation, {"rootTurn", kAnyAmount}, control.rootTurn, Hashed::No);
}

template <class Field>
void listGravity(const simd::GravityBlock& gravity, const Field& field) {
    using enum Phase;
    field(Movement, {"up", 2}, gravity.up);
    field(Movement, {"shown_up", 2}, gravity.shownUp);
    field(Movement, {"swing", 4}, gravity.swing);
    field(Movement, {"turn_shift", kFarthest}, gravity.turnShift);
    field(Drive, {"own_up", 2}, gravity.ownUp);
    field(Drive, {"spawn_up", 2}, gravity.spawnUp);
}

template <class Field, class Value>
void listCharacter(const ConstLane& lane, const Extras& extras, const Field& field, const Value& value) {
    const auto withDefault = [&](Phase phase, const LaneField& own, const auto& columns,
                                 Hashed hashed = Hashed::UnlessZero) { field(phase, own, columns, hashed); };
    listMotion(lane, extras, withDefault, value);
    listPursuit(lane, extras, withDefault, value);
    listControl(lane, withDefault);
    listGravity(lane.gravity != nullptr ? *lane.gravity : kNoGravity, withDefault);
}

#if defined(__GNUC__)
[[gnu::flatten]]  // so that the list becomes straight loads and stores
#endif
std::uint64_t
hashCharacter(const ConstLane& lane, const Extras& extras, std::uint64_t seed) {
    HashedWords words;
    listCharacter(
        lane, extras,
        [&](Phase, const LaneField& field, const auto& columns, Hashed hashed) {
            hashLane(words, field, columns, lane.index, hashed);
        },
        [&](Phase, const char*, const auto& value) { words.add(value); });
    return words.hash(seed);
}

void showCharacter(const ConstLane& lane, const Extras& extras, const FieldSplitter& show) {
    const auto showField = [&](Phase phase, const LaneField& field, const auto& columns, Hashed hashed) {
        constexpr std::string_view kAxes[] = {"x", "y", "z", "w"};
        const auto numbers = numbersIn(columns, lane.index);
        static_assert(numbers.size() <= std::size(kAxes));
        for (std::size_t axis = 0; hashed != Hashed::No && axis < numbers.size(); ++axis)
            show(phase, field.name, numbers[axis], numbers.size() > 1 ? kAxes[axis] : std::string_view());
    };
    listCharacter(lane, extras, showField, show);
}

}  // namespace

LaneLayout characterLayout(Arena& arena) {
    static constexpr simd::MotionBlock kMotion = {};
    static constexpr simd::DriveBlock kDrive = {};
    static constexpr simd::PursuitBlock kPursuit = {};
    LaneLayout layout(arena, kMotion, kDrive, kPursuit, kNoControl, kNoGravity);
    listCharacter(
        {kMotion, kDrive, kPursuit, nullptr, nullptr, 0}, {{}, {}, false, {}},
        [&](Phase, const LaneField& field, const auto& columns, Hashed) { layout.add(field, columns); },
        [](const auto&...) {});
    return layout;
}

void hashCharacters(ArchivePass& pass, const CharacterStore& store, const WaypointOf& waypointOf) {
    for (std::uint32_t id = 0; id < store.handles().indexLimit(); ++id) {
        const Character handle = store.handles().at(id);
        if (!handle) continue;
        const ConstLane lane = store.lane(id);
        const Extras extras = {handle, store.record(id), store.isAsleep(id), waypointOf};
        if (pass.visitor != nullptr) {
            showCharacter(lane, extras, {*pass.visitor, id});
        } else {
            pass.hash = hashCharacter(lane, extras, pass.hash);
        }
    }
}

}  // namespace throng::detail
