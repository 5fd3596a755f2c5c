#include "core/codec/archive.hpp"

#include <map>

#include "core/spatial/octree_access.hpp"
#include "core/steering/crowding.hpp"
#include "core/steering/pursuit.hpp"

namespace throng::detail {

THRONG_SHAPE(HostPose, feet, yaw);

struct StoredItinerary {
    Rows<Vec3d> waypoints;
    bool loops = false;
    SeekDef seek;
};
THRONG_SHAPE(StoredItinerary, waypoints, loops, seek);

struct StoredRoute {
    std::uint32_t id = 0, itinerary = 0, first = 0, length = 0, current = 0;
    bool isPaused = false;
};
THRONG_SHAPE(StoredRoute, id, itinerary, first, length, current, isPaused);

/// Relative to the origin.
struct StoredEdge {
    Vec3 from, along;
};
THRONG_SHAPE(StoredEdge, from, along);

void Pursuit::visitState(const Archive<Pursuit>& archive, const Archive<CrowdState>& crowd) {
    archive.copied(&Pursuit::pursuers_, &Pursuit::routes_);
    archive.unhashed("routeShift", &Pursuit::shifted_);
    if (!archive.isSaving() && !archive.isLoading()) return;

    Allocator& allocator = archive.arena().allocator();
    Array<StoredItinerary> ownItineraries(allocator);
    Array<StoredRoute> ownRoutes(allocator);
    std::map<const void*, std::uint32_t, std::less<>,
             HostAllocator<std::pair<const void* const, std::uint32_t>>>
        numbers(allocator);
    for (std::uint32_t id = 0; archive.isSaving() && id < archive.source().routes_.size(); ++id) {
        const auto& [itinerary, first, length, current, isPaused] = archive.source().routes_[id];
        if (!itinerary) continue;
        const auto [entry, isNew] =
            numbers.try_emplace(itinerary.get(), static_cast<std::uint32_t>(numbers.size()));
        if (isNew) ownItineraries.push_back({itinerary->waypoints, itinerary->loops, itinerary->seek});
        ownRoutes.push_back({id, entry->second, first, length, current, isPaused});
    }
    const auto itineraries = archive.stored("itineraries", [&] { return std::span(ownItineraries); });
    const auto routes = archive.stored("routes", [&] { return std::span(ownRoutes); });
    if (!archive.isLoading()) return;

    Pursuit& made = archive.target();
    const CharacterStore& store = crowd.target().characters;
    demand(isWithin(made.shifted_, kFarthest), "its routes are shifted too far");
    Array<std::shared_ptr<const Itinerary>> shared(allocator);
    for (const auto& [waypoints, loops, seek] : itineraries) {
        for (const Vec3d waypoint : waypoints) demand(isWithin(waypoint, kFarthest), "a waypoint is too far");
        shared.push_back(std::allocate_shared<Itinerary>(
            HostAllocator<Itinerary>(allocator),
            Itinerary{Array<Vec3d>(waypoints.begin(), waypoints.end(), allocator), loops, seek}));
    }
    made.routes_.resize(routes.empty() ? 0 : store.handles().indexLimit());
    for (const auto& [id, number, first, length, current, isPaused] : routes) {
        demand(isInUse(store.handles(), id) && number < shared.size() && current < length &&
                   std::size_t{first} + length <= shared[number]->waypoints.size(),
               "a route leads past its waypoints");
        made.routes_[id] = {shared[number], first, length, current, isPaused};
    }
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        const ConstLane lane = store.lane(id);
        if (lane.has(simd::kSeeks) && !lane.has(simd::kStopsAtGoal) &&
            lane.pursuit.guidance[lane.index] == simd::kUnguided)
            demand(id < made.routes_.size() && made.routes_[id].itinerary, "a route is missing");
        made.pursuers_ += lane.has(simd::kSeeks) || lane.has(simd::kRequests) ? 1 : 0;
    }
}

void HostDriven::visitState(const Archive<HostDriven>& archive, const Archive<CrowdState>& crowd) {
    const HostDriven& hosts = archive.source();
    archive.copied(&HostDriven::ids_, &HostDriven::lastPoses_);
    if (archive.isReserving() && archive.isRestoring() && !hosts.ids_.empty())
        demand(archive.target().reserve(hosts.ids_.size() -
                                        std::min(hosts.ids_.size(), archive.target().ids_.size())));
    const Rows<HostPose> poses = archive.stored("hostPoses", [&] {
        const std::span<std::uint32_t> ids = archive.arena().copy(hosts.ids());
        std::ranges::sort(ids);
        return archive.arena().map(ids, [&](std::uint32_t id) {
            return hosts.lastPoses_[crowd.source().characters.record(id).hostDrivenPlace];
        });
    });
    if (!archive.isLoading()) return;

    HostDriven& made = archive.target();
    CharacterStore& store = crowd.target().characters;
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        if (!store.lane(id).has(simd::kHostDriven)) continue;
        demand(!store.isAsleep(id), "a host-driven character is asleep");
        store.record(id).hostDrivenPlace = static_cast<std::uint32_t>(made.ids_.size());
        made.ids_.push_back(id);
    }
    demand(poses.size() == made.ids_.size(), "a host-driven character lacks a pose");
    for (const auto& [feet, yaw] : poses)
        demand(isWithin(feet, kFarthest) && std::abs(yaw) <= 360, "a host's pose is out of range");
    made.lastPoses_.assign(poses.begin(), poses.end());
}

void AvoidanceSolver::visitState(const Archive<AvoidanceSolver>& archive) {
    archive.copied(&AvoidanceSolver::edges_);
    OctreeAccess::visitState(archive.part(&AvoidanceSolver::boundary_));
    const Rows<StoredEdge> edges = archive.stored("edges", [&] {
        return archive.arena().map(archive.source().edges_, [](const simd::Edge& edge) {
            return StoredEdge{{edge.from[0], edge.from[1], edge.from[2]},
                              {edge.along[0], edge.along[1], edge.along[2]}};
        });
    });
    if (edges.empty()) return;
    demand(edges.size() <= kMaxAgents, "its boundary has too many edges");
    const auto each = [&](const Vec3& first) {
        return Strided<const Vec3>(&first, edges.size(), sizeof edges[0]);
    };
    demand(archive.target().setEdges(each(edges[0].from), each(edges[0].along)));
}

void Crowding::visitState(const Archive<Crowding>& archive, const Archive<CrowdState>& crowd) {
    archive.unhashed("boundary", &Crowding::boundary);
    archive.visit(&Crowding::solver);
    archive.copied(&Crowding::avoiders);
    archive.field("steeringClock", &Crowding::clock_);
    if (archive.isReserving() && archive.isRestoring() && archive.source().isNeeded())
        archive.target().reserve(crowd.target().scratch, crowd.source().characters.handles().indexLimit());
    if (!archive.isLoading()) return;

    Crowding& made = archive.target();
    demand(made.clock_ >= 0 && made.clock_ < simd::kSteeringCycle, "its steering's clock is out of range");
    demand(made.solver.edgeCount() == made.boundary.size(), "its boundary does not match its edges");
    for (const BoundaryEdge& edge : made.boundary)
        demand(isWithin(edge.from, kFarthest) && isWithin(edge.to, kFarthest), "its boundary is too far");
    const CharacterStore& store = crowd.target().characters;
    for (const std::uint32_t id : liveIndices(store.handles(), archive.arena())) {
        const ConstLane lane = store.lane(id);
        made.avoiders += crowd.source().agentTypes[lane.motion.type[lane.index]].role != 0 ? 1 : 0;
    }
}

}  // namespace throng::detail
