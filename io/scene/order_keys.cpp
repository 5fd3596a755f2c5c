#include "io/scene/order_keys.hpp"

#include <limits>

#include "io/scene/names.hpp"

namespace throng::io {
namespace {

constexpr double kMaxInput = 1e6;
constexpr double kMostSpread = 1e4;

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
    orders.navigate.arrivalRadius = orders.seek.arrivalRadius;
    orders.navigate.stuckSeconds = orders.seek.stuckSeconds;
    readFlag(table, "nearest", orders.navigate.nearest);
    readFloat(table, "spread", orders.navigate.spread, 0, kMostSpread);
    table.texts("chase");  // see readChase()
    for (const char* key : {"waypoints", "loop", "waypoint_radius"})
        needs(key, table.has(key), Drive::Seek, "seek");
    for (const char* key : {"chase", "nearest", "spread"})
        needs(key, table.has(key), Drive::Navigate, "navigate");
    for (const char* key : {"goals", "arrival_radius", "stuck_seconds"})
        needs(key, table.has(key) && drive != Drive::Navigate, Drive::Seek, "seek\" or \"navigate");
    if (drive == Drive::Navigate && table.has("goals") == table.has("chase")) {
        table.refuse(table.has("goals") ? "goals" : driveKey, table.has("goals")
                                                                  ? "give goals or chase, not both"
                                                                  : "\"navigate\" needs 'goals' or 'chase'");
    }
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

Status readChase(TableReader& table, const Scene& scene, Orders& orders) {
    if (orders.drive != Drive::Navigate) return {};
    for (const std::string& name : table.texts("chase")) {
        const std::optional<std::size_t> index = table.findNamed(scene.crowds, name);
        if (!index) table.refuse("chase", unknownName("crowd", name, scene.crowds));
        orders.chase.push_back(index.value_or(0));
    }
    if (table.has("chase") && orders.chase.empty()) table.refuse("chase", "chase must name a crowd");
    return table.finish();
}

Orders readCrowdOrders(TableReader& table) {
    const std::optional<Drive> drive = table.choice<Drive>("drive", {{"idle", Drive::Idle},
                                                                     {"input", Drive::Input},
                                                                     {"wander", Drive::Wander},
                                                                     {"seek", Drive::Seek},
                                                                     {"navigate", Drive::Navigate},
                                                                     {"velocity", Drive::Velocity},
                                                                     {"host", Drive::Host}});
    return readOrders(table, "drive", drive.value_or(Drive::Idle));
}

}  // namespace throng::io
