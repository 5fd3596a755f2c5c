#include "io/scene/order_keys.hpp"

#include <limits>

namespace throng::io {
namespace {

constexpr double kMaxInput = 1e6;

}  // namespace

Orders readOrders(TableReader& table, std::string_view driveKey, Drive drive) {
    Orders orders = {.drive = drive};
    const auto needs = [&](std::string_view key, bool given, Drive needed, std::string_view word) {
        if (given && drive != needed)
            table.refuse(key, std::string(key) + " needs " + std::string(driveKey) + " = \"" +
                                  std::string(word) + '"');
    };
    orders.input = readVec3(table, "input", kMaxInput);
    needs("input", orders.input != Vec3(), Drive::Input, "input");
    orders.relativeToControl = table.boolean("relative_to_control").value_or(false);
    needs("relative_to_control", orders.relativeToControl, Drive::Input, "input");

    const Vec3 requested = readVec3(table, "requested_velocity", kMaxSpeed);
    const Vec3 hostVelocity = readVec3(table, "host_velocity", kMaxSpeed);
    orders.velocity = drive == Drive::Host ? hostVelocity : requested;
    needs("requested_velocity", table.has("requested_velocity"), Drive::Velocity, "velocity");
    needs("host_velocity", table.has("host_velocity"), Drive::Host, "host");
    if (drive == Drive::Velocity) table.require("requested_velocity");

    constexpr double kAny = std::numeric_limits<double>::infinity();
    orders.goals = table.vectors("goals", kMaxCoordinate);
    orders.waypoints = table.vectors("waypoints", kMaxCoordinate);
    orders.loops = table.boolean("loop").value_or(false);
    readFloat(table, "arrival_radius", orders.seek.arrivalRadius, 0.1, kMaxCoordinate);
    readFloat(table, "waypoint_radius", orders.seek.waypointRadius, 0.1, kMaxCoordinate);
    readFloat(table, "stuck_seconds", orders.seek.stuckSeconds, 0.01, kAny);
    for (const char* key :
         {"goals", "waypoints", "loop", "arrival_radius", "waypoint_radius", "stuck_seconds"})
        needs(key, table.has(key), Drive::Seek, "seek");
    if (drive != Drive::Seek) return orders;

    if (table.has("goals") == table.has("waypoints")) {
        table.refuse(table.has("goals") ? "goals" : driveKey, table.has("goals")
                                                                  ? "give goals or waypoints, not both"
                                                                  : "\"seek\" needs 'goals' or 'waypoints'");
    }
    if (table.has("waypoints")) {
        orders.drive = Drive::Route;
    } else if (orders.loops) {
        table.refuse("loop", "loop needs waypoints");
    }
    return orders;
}

Orders readCrowdOrders(TableReader& table) {
    const std::optional<Drive> drive = table.choice<Drive>("drive", {{"idle", Drive::Idle},
                                                                     {"input", Drive::Input},
                                                                     {"wander", Drive::Wander},
                                                                     {"seek", Drive::Seek},
                                                                     {"velocity", Drive::Velocity},
                                                                     {"host", Drive::Host}});
    return readOrders(table, "drive", drive.value_or(Drive::Idle));
}

}  // namespace throng::io
