#include "throng/character.hpp"

#include "core/base/error.hpp"
#include "throng/world.hpp"

namespace throng {

std::string_view name(MovementMode mode) {
    constexpr std::string_view kNames[] = {"walking", "falling", "host_driven"};
    const auto index = static_cast<std::size_t>(mode);
    return index < std::size(kNames) ? kNames[index] : "unknown";
}

CharacterDef CharacterDef::thirdPerson() {
    CharacterDef def;
    def.radius = 42;
    def.halfHeight = 96;
    def.maxWalkSpeed = 500;
    def.minAnalogWalkSpeed = 20;
    def.jumpSpeed = 700;
    def.airControl = 0.35F;
    def.brakingDecelerationWalking = 2000;
    def.brakingDecelerationFalling = 1500;
    def.yawRate = 500;
    def.orientToMovement = true;
    return def;
}

Status validate(const CharacterDef& def) {
    constexpr float kMaxSize = 10000;
    constexpr float kMaxRate = 1e9F;
    const struct {
        std::string_view name;
        float value, low, high;
    } fields[] = {
        {"radius", def.radius, 1, kMaxSize},
        {"halfHeight", def.halfHeight, def.radius, kMaxSize},
        {"stepHeight", def.stepHeight, 0, kMaxSize},
        {"walkableFloorZ", def.walkableFloorZ, 0.01F, 1},
        {"maxWalkSpeed", def.maxWalkSpeed, 0, kMaxSpeed},
        {"minAnalogWalkSpeed", def.minAnalogWalkSpeed, 0, kMaxSpeed},
        {"maxAcceleration", def.maxAcceleration, 0, kMaxRate},
        {"groundFriction", def.groundFriction, 0, 1e4F},
        {"brakingDecelerationWalking", def.brakingDecelerationWalking, 0, kMaxRate},
        {"brakingDecelerationFalling", def.brakingDecelerationFalling, 0, kMaxRate},
        {"brakingFrictionFactor", def.brakingFrictionFactor, 0, 1e4F},
        {"brakingFriction", def.brakingFriction, 0, 1e4F},
        {"brakingSubstep", def.brakingSubstep, 0.0166F, 0.05F},
        {"gravityScale", def.gravityScale, 0, 1000},
        {"jumpSpeed", def.jumpSpeed, 0, kMaxSpeed},
        {"airControl", def.airControl, 0, 1},
        {"airControlBoostMultiplier", def.airControlBoostMultiplier, 0, 1e4F},
        {"airControlBoostThreshold", def.airControlBoostThreshold, 0, kMaxSpeed},
        {"fallingLateralFriction", def.fallingLateralFriction, 0, 1e4F},
        {"yawRate", def.yawRate, -kMaxRate, kMaxRate},
    };
    for (const auto& field : fields)
        THRONG_TRY(detail::checkRange(field.name, field.value, field.low, field.high));
    const Status fault = validate(def.avoidance);
    return fault ? fault : detail::invalid("avoidance.", fault.message());
}

}  // namespace throng
