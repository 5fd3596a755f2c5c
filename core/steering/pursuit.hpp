#pragma once

#include <memory>

#include "core/base/task_lists.hpp"
#include "core/crowd/character_store.hpp"
#include "core/crowd/crowd_state.hpp"
#include "core/crowd/drive_listener.hpp"
#include "core/steering/zones.hpp"

namespace throng::detail {

/// Characters that seek a goal, follow a route or request a velocity.
class Pursuit : public System {
public:
    Pursuit(Allocator& allocator, DriveListener& guide)
        : guide_(guide), routes_(allocator), reports_(allocator) {}

    Status seek(CrowdState& crowd, std::span<const Character> characters, Strided<const Vec3d> goals,
                const SeekDef& def);
    Status followRoute(CrowdState& crowd, std::span<const Character> characters, const RouteDef& def);
    /// For the guide, which then moves its goal.
    void seekHere(const Lane& lane, std::uint32_t id, const SeekDef& def);
    void request(const Lane& lane, std::uint32_t id, Vec3 velocity);
    /// One who wanders already keeps its heading.
    void wander(const Lane& lane, std::uint32_t id);
    /// Ends whatever drives the character, held input and wandering too.
    void stop(const Lane& lane, std::uint32_t id);

    /// Keeps its route, through any drive but another route, for resumeRoute(). Returns whether it has one.
    bool pauseRoute(std::uint32_t id);
    /// These two do nothing for one who has no such route.
    void resumeRoute(const Lane& lane, std::uint32_t id);
    void dropPausedRoute(std::uint32_t id);

    // Tasks may change the drives of different characters that have no guide or route. These return the
    // change in the number of pursuers, for addPursuers().
    [[nodiscard]] bool isAllInLane(const ConstLane& lane, std::uint32_t id) const {
        return lane.pursuit.guidance[lane.index] == simd::kUnguided &&
               (id >= routes_.size() || !routes_[id].itinerary || routes_[id].isPaused);
    }
    static int seekInLane(const Lane& lane, Vec3d goal, const SeekDef& def);
    static int wanderInLane(const Lane& lane);
    static int stopInLane(const Lane& lane);
    void addPursuers(std::ptrdiff_t change) { pursuers_ += change; }

    /// Moves the routes. Goals are in the characters' lanes.
    void shift(Vec3d offset) override { shifted_ = shifted_ + offset; }

    void reserveCharacters(const CrowdState& crowd, std::size_t more) override;
    void removeCharacter(CrowdState& crowd, std::uint32_t id) override {
        stop(crowd.characters.lane(id), id);
        dropPausedRoute(id);
    }
    /// Before the move: adds held input, wanderers' headings and the way to each goal.
    void addInput(CrowdState& crowd, float seconds) const;
    /// After the move: logs events, and sends those who reached a waypoint on to the next.
    void review(CrowdState& crowd, float seconds);

    /// Its place in its route; 0 without one.
    [[nodiscard]] std::uint32_t waypointOf(std::uint32_t id) const {
        return id < routes_.size() && !routes_[id].isPaused ? routes_[id].current : 0;
    }

    static void visitState(const Archive<Pursuit>& archive, const Archive<CrowdState>& crowd);

private:
    /// The waypoints of one call, shared by all who follow them.
    struct Itinerary {
        Array<Vec3d> waypoints;  ///< less shifted_
        bool loops;
        SeekDef seek;
    };
    struct Route {
        std::shared_ptr<const Itinerary> itinerary;
        std::uint32_t first = 0, length = 0, current = 0;
        bool isPaused = false;
    };

    void headForWaypoint(const Lane& lane, const Route& route) const;
    /// Changes only that character.
    EventKind takeReport(const Lane& lane, std::uint32_t id);

    DriveListener& guide_;
    std::size_t pursuers_ = 0;
    Vec3d shifted_;        ///< the sum of the world's shifts
    Array<Route> routes_;  ///< by id, as far as any has had one

    TaskLists<std::int32_t, kStreamGrain> reports_;  ///< scratch for review(): an id above an EventKind
};

}  // namespace throng::detail
