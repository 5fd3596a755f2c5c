#include "tests/support/recast_peer.hpp"

#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <Recast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>

namespace throng::testing {
namespace {

using YUp = std::array<float, 3>;

constexpr float kToMetres = 0.01F;
constexpr int kTileCells = 128;
constexpr int kMostPolygons = 4096;
constexpr YUp kSearchExtent = {0.7F, 1.8F, 0.7F};

YUp toYUp(Vec3d point) {
    return {static_cast<float>(point.x) * kToMetres, static_cast<float>(point.z) * kToMetres,
            static_cast<float>(point.y) * kToMetres};
}

void check(bool done) {
    if (!done) throw std::runtime_error("Recast or Detour failed");
}

template <class T>
std::unique_ptr<T, void (*)(T*)> owned(T* object, void (*release)(T*)) {
    return {object, release};
}

rcConfig configFor(const CharacterDef& walker, float cellSize) {
    rcConfig config = {};
    config.cs = cellSize * kToMetres;
    config.ch = config.cs / 4;
    config.walkableSlopeAngle = std::acos(walker.walkableFloorZ) * 180 / std::numbers::pi_v<float>;
    config.walkableHeight = static_cast<int>(std::ceil(2 * walker.halfHeight * kToMetres / config.ch));
    config.walkableClimb = static_cast<int>(walker.stepHeight * kToMetres / config.ch + 0.01F);
    config.walkableRadius = static_cast<int>(std::ceil(walker.radius / cellSize));
    config.maxEdgeLen = static_cast<int>(12 / config.cs);
    config.maxSimplificationError = 1.3F;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.borderSize = config.walkableRadius + 3;
    config.width = config.height = kTileCells + 2 * config.borderSize;
    config.detailSampleDist = 6 * config.cs;
    config.detailSampleMaxError = config.cs;
    return config;
}

void addTile(dtNavMesh& mesh, const rcConfig& config, int x, int y, const std::vector<YUp>& vertices,
             const std::vector<int>& indices) {
    rcContext context(false);
    const auto solid = owned(rcAllocHeightfield(), rcFreeHeightField);
    check(rcCreateHeightfield(&context, *solid, config.width, config.height, config.bmin, config.bmax,
                              config.cs, config.ch));
    const int triangles = static_cast<int>(indices.size() / 3),
              vertexCount = static_cast<int>(vertices.size());
    std::vector<unsigned char> areas(triangles);
    rcMarkWalkableTriangles(&context, config.walkableSlopeAngle, vertices[0].data(), vertexCount,
                            indices.data(), triangles, areas.data());
    check(rcRasterizeTriangles(&context, vertices[0].data(), vertexCount, indices.data(), areas.data(),
                               triangles, *solid, config.walkableClimb));
    rcFilterLowHangingWalkableObstacles(&context, config.walkableClimb, *solid);
    rcFilterLedgeSpans(&context, config.walkableHeight, config.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(&context, config.walkableHeight, *solid);

    const auto compact = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    const auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    const auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    const auto detail = owned(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    check(
        rcBuildCompactHeightfield(&context, config.walkableHeight, config.walkableClimb, *solid, *compact) &&
        rcErodeWalkableArea(&context, config.walkableRadius, *compact) &&
        rcBuildDistanceField(&context, *compact) &&
        rcBuildRegions(&context, *compact, config.borderSize, config.minRegionArea, config.mergeRegionArea) &&
        rcBuildContours(&context, *compact, config.maxSimplificationError, config.maxEdgeLen, *contours));
    if (contours->nconts == 0) return;
    check(rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *polygons) &&
          rcBuildPolyMeshDetail(&context, *polygons, *compact, config.detailSampleDist,
                                config.detailSampleMaxError, *detail));
    if (polygons->npolys == 0) return;
    std::fill_n(polygons->flags, polygons->npolys, 1);

    dtNavMeshCreateParams tile = {.verts = polygons->verts,
                                  .vertCount = polygons->nverts,
                                  .polys = polygons->polys,
                                  .polyFlags = polygons->flags,
                                  .polyAreas = polygons->areas,
                                  .polyCount = polygons->npolys,
                                  .nvp = polygons->nvp,
                                  .detailMeshes = detail->meshes,
                                  .detailVerts = detail->verts,
                                  .detailVertsCount = detail->nverts,
                                  .detailTris = detail->tris,
                                  .detailTriCount = detail->ntris,
                                  .tileX = x,
                                  .tileY = y,
                                  .walkableHeight = static_cast<float>(config.walkableHeight) * config.ch,
                                  .walkableRadius = static_cast<float>(config.walkableRadius) * config.cs,
                                  .walkableClimb = static_cast<float>(config.walkableClimb) * config.ch,
                                  .cs = config.cs,
                                  .ch = config.ch,
                                  .buildBvTree = true};
    rcVcopy(tile.bmin, polygons->bmin);
    rcVcopy(tile.bmax, polygons->bmax);
    unsigned char* data = nullptr;
    int bytes = 0;
    check(dtCreateNavMeshData(&tile, &data, &bytes) &&
          dtStatusSucceed(mesh.addTile(data, bytes, DT_TILE_FREE_DATA, 0, nullptr)));
}

}  // namespace

RecastPeer::RecastPeer(const Mesh& mesh, const CharacterDef& walker, float cellSize)
    : walker_(walker), mesh_(std::make_unique<dtNavMesh>()), query_(std::make_unique<dtNavMeshQuery>()) {
    std::vector<YUp> vertices(mesh.vertices.size());
    std::ranges::transform(mesh.vertices, vertices.begin(), toYUp);
    rcConfig config = configFor(walker, cellSize);
    YUp low, high;
    rcCalcBounds(vertices[0].data(), static_cast<int>(vertices.size()), low.data(), high.data());
    const float tile = kTileCells * config.cs, border = static_cast<float>(config.borderSize) * config.cs;
    const auto tileOf = [&](float at, int axis) {
        return static_cast<int>(std::max(at - low[axis], 0.0F) / tile);
    };
    const int columns = tileOf(high[0], 0) + 1, rows = tileOf(high[2], 2) + 1;
    const dtNavMeshParams layout = {{low[0], low[1], low[2]}, tile, tile, columns * rows, kMostPolygons};
    check(dtStatusSucceed(mesh_->init(&layout)));

    std::vector<std::vector<int>> binned(static_cast<std::size_t>(columns) * rows);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        // The change of axes is a mirror.
        const std::array corners = {static_cast<int>(mesh.indices[i]), static_cast<int>(mesh.indices[i + 2]),
                                    static_cast<int>(mesh.indices[i + 1])};
        const auto [minX, maxX] =
            std::minmax({vertices[corners[0]][0], vertices[corners[1]][0], vertices[corners[2]][0]});
        const auto [minY, maxY] =
            std::minmax({vertices[corners[0]][2], vertices[corners[1]][2], vertices[corners[2]][2]});
        for (int y = tileOf(minY - border, 2); y <= std::min(tileOf(maxY + border, 2), rows - 1); ++y) {
            for (int x = tileOf(minX - border, 0); x <= std::min(tileOf(maxX + border, 0), columns - 1); ++x)
                binned[y * columns + x].insert(binned[y * columns + x].end(), corners.begin(), corners.end());
        }
    }
    for (int y = 0; y < rows; ++y) {
        for (int x = 0; x < columns; ++x) {
            const YUp corner = {low[0] + static_cast<float>(x) * tile - border, low[1],
                                low[2] + static_cast<float>(y) * tile - border};
            const YUp opposite = {corner[0] + tile + 2 * border, high[1] + 2, corner[2] + tile + 2 * border};
            rcVcopy(config.bmin, corner.data());
            rcVcopy(config.bmax, opposite.data());
            if (!binned[y * columns + x].empty())
                addTile(*mesh_, config, x, y, vertices, binned[y * columns + x]);
        }
    }
    check(dtStatusSucceed(query_->init(mesh_.get(), 65535)));
}

RecastPeer::~RecastPeer() = default;

float RecastPeer::distance(Vec3d from, Vec3d to) const {
    constexpr float kNone = std::numeric_limits<float>::infinity();
    const dtQueryFilter filter;
    dtPolyRef first = 0, last = 0;
    YUp start, end;
    query_->findNearestPoly(toYUp(from).data(), kSearchExtent.data(), &filter, &first, start.data());
    query_->findNearestPoly(toYUp(to).data(), kSearchExtent.data(), &filter, &last, end.data());
    if (first == 0 || last == 0) return kNone;
    dtPolyRef corridor[kMostPolygons];
    YUp corners[kMostPolygons];
    int polygons = 0, count = 0;
    query_->findPath(first, last, start.data(), end.data(), &filter, corridor, &polygons, kMostPolygons);
    if (polygons == 0 || corridor[polygons - 1] != last) return kNone;
    query_->findStraightPath(start.data(), end.data(), corridor, polygons, corners[0].data(), nullptr,
                             nullptr, &count, kMostPolygons);
    float length = 0;
    for (int i = 1; i < count; ++i) {
        const float x = corners[i][0] - corners[i - 1][0], y = corners[i][2] - corners[i - 1][2];
        length += std::sqrt(x * x + y * y);
    }
    return length / kToMetres;
}

bool RecastPeer::covers(Vec3d point) const {
    const dtQueryFilter filter;
    const YUp at = toYUp(point);
    dtPolyRef polygon = 0;
    YUp on;
    query_->findNearestPoly(at.data(), kSearchExtent.data(), &filter, &polygon, on.data());
    return polygon != 0 && on[0] == at[0] && on[2] == at[2] &&
           std::abs(on[1] - at[1]) < walker_.stepHeight * kToMetres;
}

void RecastPeer::addCrowd(std::span<const Vec3d> feet) {
    crowd_ = std::make_unique<dtCrowd>();
    check(crowd_->init(static_cast<int>(feet.size()), walker_.radius * kToMetres, mesh_.get()));
    const dtCrowdAgentParams agent = {
        .radius = walker_.radius * kToMetres,
        .height = 2 * walker_.halfHeight * kToMetres,
        .maxAcceleration = walker_.maxAcceleration * kToMetres,
        .maxSpeed = walker_.maxWalkSpeed * kToMetres,
        .collisionQueryRange = walker_.radius * kToMetres,
        .pathOptimizationRange = 30 * walker_.radius * kToMetres,
        .updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO};
    for (const Vec3d at : feet) check(crowd_->addAgent(toYUp(at).data(), &agent) >= 0);
}

void RecastPeer::chase(Vec3d target) {
    dtPolyRef polygon = 0;
    YUp on;
    query_->findNearestPoly(toYUp(target).data(), kSearchExtent.data(), crowd_->getFilter(0), &polygon,
                            on.data());
    for (int i = 0; polygon != 0 && i < crowd_->getAgentCount(); ++i)
        crowd_->requestMoveTarget(i, polygon, on.data());
}

void RecastPeer::stepCrowd(float seconds) { crowd_->update(seconds, nullptr); }

Vec3d RecastPeer::feet(int agent) const {
    const float* position = crowd_->getAgent(agent)->npos;
    return Vec3d{position[0], position[2], position[1]} * (1 / kToMetres);
}

}  // namespace throng::testing
