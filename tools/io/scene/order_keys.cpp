#include "tools/io/scene/order_keys.hpp"

#include <limits>

namespace throng::io {
namespace {

constexpr double kMaxInput = 1e6;

/// `driveKey` is "drive" or "do". The drive is as that key named it, so Seek stands for Route too.
Orders readOrders(TableReader& table, std::string_view driveKey, Drive drive) {
    Orders orders = {.drive = drive};
    const auto needs = [&](std::string_view key, bool given, Drive needed, std::string_view word) {
        if (given && drive != needed)
            table.refuse(key, std::string(key) + " needs " + std::string(driveKey) + " = \"" +
                                  std::string(word) + '"');
    };
    orders.input = readVec3(table, "input", kMaxInput);
    needs("input", orders.input != Vec3(), Drive::Input, "input");

    const Vec3 requested = readVec3(table, "requested_velocity", kMaxSpeed);
    const Vec3 glide = readVec3(table, "host_velocity", kMaxSpeed);
    orders.velocity = drive == Drive::Host ? glide : requested;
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

}  // namespace

Orders readCrowdOrders(TableReader& table) {
    const std::optional<Drive> drive = table.choice<Drive>("drive", {{"idle", Drive::Idle},
                                                                     {"input", Drive::Input},
                                                                     {"wander", Drive::Wander},
                                                                     {"seek", Drive::Seek},
                                                                     {"velocity", Drive::Velocity},
                                                                     {"host", Drive::Host}});
    return readOrders(table, "drive", drive.value_or(Drive::Idle));
}

void readAction(TableReader& table, SceneEvent& event) {
    using Deed = std::pair<Action, Drive>;
    const auto order = [](Drive drive) { return Deed(Action::Order, drive); };
    const auto [action, drive] = table
                                     .choice<Deed>("do",
                                                   {{"input", order(Drive::Input)},
                                                    {"jump", {Action::Jump, Drive::Idle}},
                                                    {"idle", order(Drive::Idle)},
                                                    {"wander", order(Drive::Wander)},
                                                    {"seek", order(Drive::Seek)},
                                                    {"velocity", order(Drive::Velocity)},
                                                    {"host", order(Drive::Host)}},
                                                   {"play", "apply"})
                                     .value_or(order(Drive::Input));
    event.action = action;
    event.orders = readOrders(table, "do", drive);
    if (drive == Drive::Input) table.require("input");
}

}  // namespace throng::io
