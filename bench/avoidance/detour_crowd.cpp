#include "bench/avoidance/detour_crowd.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <cmath>
#include <stdexcept>
#include <vector>

namespace throng::bench {
namespace {

constexpr float kMetres = 0.01F;

void require(bool done) {
    if (!done) throw std::runtime_error("DetourCrowd could not be set up");
}

constexpr unsigned short kCells = 20000;
constexpr unsigned short kNone = 0xffff;
constexpr int kMostCorners = 6;

/// Each polygon is its corners, and then the polygon beyond each edge.
struct Polygons {
    std::vector<unsigned short> vertices, polygons;
};

Polygons wholeSquare() {
    return {{0, 0, 0, 0, 0, kCells, kCells, 0, kCells, kCells, 0, 0},
            {0, 1, 2, 3, kNone, kNone, kNone, kNone, kNone, kNone, kNone, kNone}};
}

/// Two halls and a door, less the agents' radius.
Polygons hallsAndDoor(float halfSize, float doorWidth, float radius) {
    const auto cellOf = [&](float cm) {
        return static_cast<unsigned short>(std::lround((cm / halfSize + 1) * kCells / 2));
    };
    const unsigned short near = cellOf(-radius), far = cellOf(30 + radius);
    const unsigned short low = cellOf(radius - doorWidth / 2), high = cellOf(doorWidth / 2 - radius);
    Polygons mesh;
    // clang-format off
    const unsigned short corners[][2] = {{0, 0}, {0, kCells}, {near, kCells}, {near, high}, {near, low}, {near, 0},
                                         {far, 0}, {far, low}, {far, high}, {far, kCells}, {kCells, kCells}, {kCells, 0}};
    mesh.polygons = {0, 1, 2, 3, 4, 5,          kNone, kNone, kNone, 1, kNone, kNone,
                     4, 3, 8, 7, kNone, kNone,  0, kNone, 2, kNone, kNone, kNone,
                     6, 7, 8, 9, 10, 11,        kNone, 1, kNone, kNone, kNone, kNone};
    // clang-format on
    for (const auto& [x, y] : corners) mesh.vertices.insert(mesh.vertices.end(), {x, 0, y});
    return mesh;
}

}  // namespace

DetourCrowd::DetourCrowd(std::span<const AvoidanceAgent> agents, float halfSize, float doorWidth)
    : mesh_(std::make_unique<dtNavMesh>()), crowd_(std::make_unique<dtCrowd>()) {
    const Polygons ground =
        doorWidth > 0 ? hallsAndDoor(halfSize, doorWidth, agents[0].radius) : wholeSquare();
    const unsigned short flags[] = {1, 1, 1};
    const unsigned char areas[] = {0, 0, 0};
    const float half = halfSize * kMetres;
    dtNavMeshCreateParams square = {
        .verts = ground.vertices.data(),
        .vertCount = static_cast<int>(ground.vertices.size() / 3),
        .polys = ground.polygons.data(),
        .polyFlags = flags,
        .polyAreas = areas,
        .polyCount = static_cast<int>(ground.polygons.size()) / (2 * kMostCorners),
        .nvp = kMostCorners,
        .bmin = {-half, 0, -half},
        .bmax = {half, 1, half},
        .walkableHeight = 2,
        .cs = 2 * half / kCells,
        .ch = 1};
    unsigned char* data = nullptr;
    int bytes = 0;
    require(dtCreateNavMeshData(&square, &data, &bytes) &&
            dtStatusSucceed(mesh_->init(data, bytes, DT_TILE_FREE_DATA)));
    require(crowd_->init(static_cast<int>(agents.size()), agents[0].radius * kMetres, mesh_.get()));

    // The "low" setting of Recast's own demo.
    dtObstacleAvoidanceParams quality = *crowd_->getObstacleAvoidanceParams(0);
    quality.velBias = 0.5F;
    quality.adaptiveDivs = 5;
    quality.adaptiveRings = 2;
    quality.adaptiveDepth = 1;
    crowd_->setObstacleAvoidanceParams(0, &quality);

    for (const AvoidanceAgent& agent : agents) {
        const dtCrowdAgentParams params = {.radius = agent.radius * kMetres,
                                           .height = 2 * agent.halfHeight * kMetres,
                                           .maxAcceleration = agent.maxAcceleration * kMetres,
                                           .maxSpeed = agent.maxSpeed * kMetres,
                                           .collisionQueryRange = agent.def.range * kMetres,
                                           .updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE};
        const float position[] = {agent.feet.x * kMetres, 0, agent.feet.y * kMetres};
        request(crowd_->addAgent(position, &params), agent.wish);
    }
}

DetourCrowd::~DetourCrowd() = default;

void DetourCrowd::request(int agent, Vec3 velocity) {
    const float wish[] = {velocity.x * kMetres, 0, velocity.y * kMetres};
    require(crowd_->requestMoveVelocity(agent, wish));
}

void DetourCrowd::step(float seconds) { crowd_->update(seconds, nullptr); }

Vec3 DetourCrowd::feet(int agent) const {
    const float* position = crowd_->getAgent(agent)->npos;
    return Vec3{position[0], position[2], position[1]} * (1 / kMetres);
}

}  // namespace throng::bench
