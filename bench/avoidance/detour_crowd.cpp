#include "bench/avoidance/detour_crowd.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>

#include <stdexcept>

namespace throng::bench {
namespace {

constexpr float kMetres = 0.01F;

void require(bool done) {
    if (!done) throw std::runtime_error("DetourCrowd could not be set up");
}

}  // namespace

DetourCrowd::DetourCrowd(std::span<const AvoidanceAgent> agents, float halfSize)
    : mesh_(std::make_unique<dtNavMesh>()), crowd_(std::make_unique<dtCrowd>()) {
    constexpr unsigned short kCells = 1000;
    constexpr unsigned short kWall = 0xffff;
    const unsigned short vertices[] = {0, 0, 0, 0, 0, kCells, kCells, 0, kCells, kCells, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, kWall, kWall, kWall, kWall};
    const unsigned short flags = 1;
    const unsigned char area = 0;
    const float half = halfSize * kMetres;
    dtNavMeshCreateParams square = {.verts = vertices,
                                    .vertCount = 4,
                                    .polys = polygon,
                                    .polyFlags = &flags,
                                    .polyAreas = &area,
                                    .polyCount = 1,
                                    .nvp = 4,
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
        const float wish[] = {agent.wish.x * kMetres, 0, agent.wish.y * kMetres};
        require(crowd_->requestMoveVelocity(crowd_->addAgent(position, &params), wish));
    }
}

DetourCrowd::~DetourCrowd() = default;

void DetourCrowd::step(float seconds) { crowd_->update(seconds, nullptr); }

Vec3 DetourCrowd::feet(int agent) const {
    const float* position = crowd_->getAgent(agent)->npos;
    return Vec3{position[0], position[2], position[1]} * (1 / kMetres);
}

}  // namespace throng::bench
