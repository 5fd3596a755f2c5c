// The state hash, and the same state by name: fields in id order, with no caches and nothing of storage
// order.
#include "core/world/world_state.hpp"
#include "throng/hash.hpp"
#include "throng/state_visitor.hpp"

namespace throng {

using namespace detail;

namespace {

/// A world without control blocks lists as one whose blocks are all zero.
template <class Add>
void listControl(const ConstLane& lane, const Add& add) {
    static constexpr simd::ControlBlock kUnused = {};
    const simd::ControlBlock& control = lane.control != nullptr ? *lane.control : kUnused;
    const int i = lane.index;
    add(Phase::Drive, "control_flags", control.flags[i]);
    add(Phase::Movement, "pitch", control.tilt.x[i]);
    add(Phase::Movement, "roll", control.tilt.y[i]);
    add(Phase::Movement, "pitched", control.tilted.x[i]);
    add(Phase::Movement, "rolled", control.tilted.y[i]);
    if (control.flags[i] != 0) {
        add(Phase::Drive, "control_rotation", lane.get(control.view));
        add(Phase::Drive, "look", lane.get(control.look));
        add(Phase::Drive, "relative_input", lane.get(control.relativeInput));
        add(Phase::Drive, "held_relative_input", lane.get(control.heldRelativeInput));
        add(Phase::Drive, "impulse", lane.get(control.kick));
        add(Phase::Drive, "force", lane.get(control.thrust));
    }
    if (lane.has(simd::kAddsVelocity))
        add(Phase::Animation, "added_velocity", lane.get(control.addedVelocity));
    if (lane.has(simd::kJumpHeld)) {
        add(Phase::Movement, "jump_hold_left", control.holdLeft[i]);
        add(Phase::Movement, "jump_base_climb", control.baseClimb[i]);
    }
    if (lane.has(simd::kCustomMode)) add(Phase::Movement, "custom_mode", control.customMode[i]);
}

/// What is reviewed after the move counts as movement's.
template <class Add>
void listPursuit(const WorldState& world, const ConstLane& lane, std::uint32_t id, const Add& add) {
    const simd::PursuitBlock& pursuit = lane.pursuit;
    const int i = lane.index;
    add(Phase::Movement, "goal_flags", pursuit.flags[i]);
    if (lane.has(simd::kSeeks) || lane.has(simd::kRequests)) {
        add(Phase::Drive, "goal_anchor", lane.get(pursuit.goalAnchor));
        add(Phase::Drive, "goal_offset", lane.get(pursuit.goal));
        add(Phase::Drive, "goal_radius", pursuit.reach[i]);
        add(Phase::Movement, "nearest_to_goal", pursuit.nearest[i]);
        add(Phase::Movement, "stalled", pursuit.stalled[i]);
        add(Phase::Drive, "patience", pursuit.patience[i]);
        add(Phase::Movement, "waypoint", world.pursuit.waypointOf(id));
    }
    if (lane.has(simd::kDiverted)) {  // only within a step, where it tells avoidance's work from movement's
        add(Phase::Avoidance, "diversion_x", lane.motion.diversion.x[i]);
        add(Phase::Avoidance, "diversion_y", lane.motion.diversion.y[i]);
    }
    add(Phase::Avoidance, "hindered", pursuit.hindered[i]);
    add(Phase::Avoidance, "barrier_x", pursuit.barrier.x[i]);
    add(Phase::Avoidance, "barrier_y", pursuit.barrier.y[i]);
    add(Phase::Avoidance, "barrier_room", pursuit.barrierRoom[i]);
    add(Phase::Avoidance, "barrier_age", pursuit.barrierAge[i]);
}

/// Calls add(phase, name, value) for each field.
template <class Add>
void listCharacter(const WorldState& world, Character handle, const Add& add) {
    const CharacterStore& store = world.characters;
    const ConstLane lane = store.lane(handle.index);
    const auto& [motion, drive, pursuit, control, i] = lane;
    const auto ofMovement = [&](const char* name, const auto& value) { add(Phase::Movement, name, value); };
    ofMovement("index", handle.index);
    ofMovement("generation", handle.generation);
    ofMovement("feet_anchor", lane.get(motion.anchor));
    ofMovement("feet_offset", lane.get(motion.feet));
    ofMovement("velocity", lane.get(motion.velocity));
    add(Phase::Drive, "input", lane.get(motion.input));
    add(Phase::Drive, "last_input", lane.get(motion.lastInput));
    ofMovement("moved", lane.get(motion.moved));
    ofMovement("floor_normal", lane.get(motion.floorNormal));
    add(Phase::Drive, "held_input", lane.get(drive.heldInput));
    ofMovement("floor_height", motion.floorHeight[i]);
    ofMovement("half_height", motion.halfHeight[i]);
    ofMovement("yaw", motion.yaw[i]);
    ofMovement("turned", motion.turned[i]);
    add(Phase::Drive, "until_turn", drive.untilTurn[i]);
    ofMovement("flags", motion.flags[i]);
    ofMovement("type", motion.type[i]);
    ofMovement("floor_placement", motion.floorPlacement[i]);
    add(Phase::Drive, "next_draw", drive.nextDraw[i]);
    add(Phase::Drive, "random_key", drive.randomKey[i]);
    const CharacterRecord& record = store.record(handle.index);
    ofMovement("spawn_feet", record.spawnFeet);
    ofMovement("spawn_yaw", record.spawnYaw);
    ofMovement("user_bits", record.userBits);
    add(Phase::Activation, "asleep", store.isAsleep(handle.index) ? 1U + std::uint32_t{record.stranded} : 0U);
    if (motion.speedChange[i] != 0) add(Phase::Effects, "speed_change", motion.speedChange[i]);
    if (record.isImmobile) add(Phase::Effects, "ignores_input", std::uint32_t{record.ignoresInput});
    if (lane.has(simd::kBlocked)) ofMovement("block_normal", lane.get(motion.blockNormal));
    listPursuit(world, lane, handle.index, add);
    listControl(lane, add);
}

/// Shows a visitor one character's values, in words.
struct FieldSplitter {
    StateVisitor& visitor;
    std::uint32_t id;

    template <class T>
    void operator()(Phase phase, std::string_view name, const Vector3<T>& vector) const {
        (*this)(phase, name, vector.x, "x");
        (*this)(phase, name, vector.y, "y");
        (*this)(phase, name, vector.z, "z");
    }

    template <class Number>
    void operator()(Phase phase, std::string_view name, Number number, std::string_view part = {}) const {
        using Type = StateField::Type;
        number += Number{0};  // makes the two zeros one
        if constexpr (sizeof number == sizeof(std::uint64_t)) {
            const auto bits = std::bit_cast<std::uint64_t>(number);
            visitor.visit(id, {phase, name, part, Type::Digest},
                          static_cast<std::uint32_t>(bits ^ bits >> 32));
        } else {
            visitor.visit(id, {phase, name, part, std::is_integral_v<Number> ? Type::Integer : Type::Float},
                          std::bit_cast<std::uint32_t>(number));
        }
    }
};

void listAbilities(const gameplay::State& state, Character character, const FieldSplitter& add) {
    for (gameplay::Id attribute = 0; attribute < state.columns.size(); ++attribute) {
        const gameplay::Cell& cell = state.cell(character.index, attribute);
        if (!gameplay::isPresent(cell)) continue;
        add(Phase::Effects, state.book.attributeNames[attribute], cell.base, "base");
        add(Phase::Effects, state.book.attributeNames[attribute], cell.current, "current");
    }
    const gameplay::Digests digests = state.digestsOf(character);
    add(Phase::Effects, "tags", digests.tags);
    add(Phase::Effects, "active_effects", digests.effects);
    add(Phase::Effects, "abilities", digests.abilities);
    add(Phase::Effects, "counters", digests.counters);
}

}  // namespace

std::uint64_t World::stateHash() const {
    const StandardFloatMode floatMode;
    const HandleTable<Character>& handles = state_->characters.handles();
    std::uint64_t hash = 0;
    for (std::size_t index = 0; index < handles.indexLimit(); ++index) {
        if (!handles.at(index)) continue;
        HashedWords words;
        listCharacter(*state_, handles.at(index),
                      [&](Phase, const char*, const auto& value) { words.add(value); });
        hash = words.hash(hash);
    }
    return state_->trails.hash(*state_, state_->abilityState().hash(state_->animatorState().hash(hash)));
}

void World::visitState(StateVisitor& visitor) const {
    const StandardFloatMode floatMode;
    const WorldState& world = *state_;
    for (std::uint32_t id = 0; id < world.characters.handles().indexLimit(); ++id) {
        const Character character = world.characters.handles().at(id);
        if (!character) continue;
        const FieldSplitter add = {visitor, id};
        listCharacter(world, character, add);
        if (world.abilityState().hasRules) listAbilities(world.abilityState(), character, add);
        const ConstLane lane = world.characters.lane(id);
        if (world.trails.mask) add(Phase::Mask, "until_stamp", lane.drive.untilStamp[lane.index]);
    }
    const auto digestsAs = [&](std::string_view name) {
        return [&visitor, name](std::uint32_t id, const HashedWords& words) {
            FieldSplitter{visitor, id}(Phase::Animation, name, words.hash(0));
        };
    };
    world.animatorState().players.list(digestsAs("playback"));
    world.animatorState().targets.list(digestsAs("warp_targets"));
    world.animatorState().sources.list(digestsAs("sources"));
}

}  // namespace throng
