#include "tools/io/scene/character_keys.hpp"

#include <limits>
#include <string>

#include "core/base/angles.hpp"
#include "tools/io/base/files.hpp"

namespace throng::io {
namespace {

template <class T>
struct Tunable {
    std::string_view key;
    T CharacterDef::* field;
};

constexpr Tunable<float> kNumbers[] = {
    {"radius", &CharacterDef::radius},
    {"half_height", &CharacterDef::halfHeight},
    {"step_height", &CharacterDef::stepHeight},
    {"walkable_floor_z", &CharacterDef::walkableFloorZ},
    {"max_walk_speed", &CharacterDef::maxWalkSpeed},
    {"min_analog_walk_speed", &CharacterDef::minAnalogWalkSpeed},
    {"max_acceleration", &CharacterDef::maxAcceleration},
    {"ground_friction", &CharacterDef::groundFriction},
    {"braking_deceleration_walking", &CharacterDef::brakingDecelerationWalking},
    {"braking_deceleration_falling", &CharacterDef::brakingDecelerationFalling},
    {"braking_friction_factor", &CharacterDef::brakingFrictionFactor},
    {"braking_friction", &CharacterDef::brakingFriction},
    {"braking_substep", &CharacterDef::brakingSubstep},
    {"gravity_scale", &CharacterDef::gravityScale},
    {"jump_speed", &CharacterDef::jumpSpeed},
    {"air_control", &CharacterDef::airControl},
    {"air_control_boost_multiplier", &CharacterDef::airControlBoostMultiplier},
    {"air_control_boost_threshold", &CharacterDef::airControlBoostThreshold},
    {"falling_lateral_friction", &CharacterDef::fallingLateralFriction},
    {"yaw_rate", &CharacterDef::yawRate},
};

constexpr Tunable<bool> kSwitches[] = {
    {"use_separate_braking_friction", &CharacterDef::useSeparateBrakingFriction},
    {"keep_horizontal_speed_on_ramps", &CharacterDef::keepHorizontalSpeedOnRamps},
    {"orient_to_movement", &CharacterDef::orientToMovement},
    {"avoidance", &CharacterDef::avoids},
    {"avoid_ledges", &CharacterDef::avoidsLedges},
};

/// Respells the field names in a message as keys: "halfHeight" as "half_height", "avoidance.range" as
/// "avoidance_range".
std::string inSnakeCase(std::string_view message) {
    std::string result;
    for (const char letter : message) {
        const bool startsWord =
            letter >= 'A' && letter <= 'Z' && !result.empty() && result.back() >= 'a' && result.back() <= 'z';
        result += startsWord ? '_' + lowerCase({&letter, 1}) : std::string(1, letter);
    }
    if (result.starts_with("avoidance.")) result[result.find('.')] = '_';
    return result;
}

/// The limits live in validate(). This puts its complaint on the line of the key that it starts with.
void checkLimits(TableReader& table, const CharacterDef& def) {
    const Status status = validate(def);
    if (status) return;
    const std::string message = inSnakeCase(status.message());
    table.refuse(std::string_view(message).substr(0, message.find(' ')), message);
}

}  // namespace

CharacterDef readCharacter(TableReader& table) {
    CharacterDef def = table
                           .choice<CharacterDef>("preset", {{"character", CharacterDef()},
                                                            {"third_person", CharacterDef::thirdPerson()}})
                           .value_or(CharacterDef());
    constexpr double kLargest = 1e30;  // fits a float
    for (const auto& [key, field] : kNumbers) {
        def.*field = static_cast<float>(table.number(key, -kLargest, kLargest).value_or(def.*field));
    }
    for (const auto& [key, field] : kSwitches) def.*field = table.boolean(key).value_or(def.*field);
    for (const auto& [key, mask] :
         {std::pair("collision_layers", &def.collisionLayers), std::pair("groups", &def.groups),
          std::pair("avoid_groups", &def.avoidance.avoidGroups),
          std::pair("ignore_groups", &def.avoidance.ignoreGroups)}) {
        *mask = static_cast<std::uint32_t>(
            table.integer(key, 0, std::numeric_limits<std::uint32_t>::max()).value_or(*mask));
    }
    readFloat(table, "avoidance_range", def.avoidance.range, -kLargest, kLargest);
    readFloat(table, "avoidance_horizon", def.avoidance.horizon, -kLargest, kLargest);
    readFloat(table, "avoidance_weight", def.avoidance.weight, 0, std::numeric_limits<double>::infinity());
    if (const std::optional<double> angle = table.number("walkable_floor_angle", 0, 89)) {
        if (table.has("walkable_floor_z")) {
            table.refuse("walkable_floor_angle", "give walkable_floor_angle or walkable_floor_z, not both");
        }
        def.walkableFloorZ = static_cast<float>(detail::cosDegrees(*angle));
    }
    checkLimits(table, def);
    return def;
}

}  // namespace throng::io
