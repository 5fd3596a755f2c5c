#include "core/integration/spawn_places.hpp"

#include "core/crowd/sight.hpp"
#include "core/spatial/octree_access.hpp"
#include "throng/random.hpp"

namespace throng::detail {
namespace {

constexpr std::uint32_t kNoPlace = ~0U;
constexpr std::size_t kPlaceBuckets = 1024;
/// Kept between capsules, cm.
constexpr float kSpawnGap = 2;

}  // namespace

std::size_t SpawnPlaces::bucketOf(Vec3d point, int cellsX, int cellsY) const {
    const double size = 2.0 * crowd_.largestRadius + kSpawnGap + crowd_.turnedReach();
    const auto cell = [&](double coordinate, int shift) {
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(coordinate / size)) + shift);
    };
    return randomBits(cell(point.x, cellsX), cell(point.y, cellsY)) % kPlaceBuckets;
}

bool SpawnPlaces::isOccupied(Vec3d center, const Extent& extent) const {
    for (int cell = 0; cell < 9; ++cell) {
        for (std::uint32_t i = buckets_[bucketOf(center, cell % 3 - 1, cell / 3 - 1)]; i != kNoPlace;
             i = taken_[i].next) {
            Vec3d apart = taken_[i].center - center;
            for (int k = 0; k < 3; ++k)
                apart[k] =
                    std::max(std::abs(apart[k]) - extent.halfSize[k] - taken_[i].extent.halfSize[k], 0.0);
            if (length(apart) < extent.radius + taken_[i].extent.radius + kSpawnGap) return true;
        }
    }
    if (crowd_.octree.size() == 0) return false;
    const auto [x, y, z] = narrowed(center - crowd_.origin);
    const Vec3 half = extent.halfSize;
    const simd::RoundedBox capsule = {
        {{x - half.x, y - half.y, z - half.z}, {x + half.x, y + half.y, z + half.z}},
        extent.radius + kSpawnGap};
    std::array<std::uint32_t, simd::kIdSlack> slack;
    return simd::overlapKernels(crowd_.context.target)
               .inBox(OctreeAccess::view(crowd_.octree), capsule, {kAllGroups, 0, 0}, slack.data(), 0) > 0;
}

std::optional<Vec3d> SpawnPlaces::feetAt(const Request& request, Vec3d offset, Vec3 storedUp) const {
    const std::int32_t row = crowd_.typeRows[request.type.index];
    const CharacterDef& type = crowd_.typeDefs[row];
    const LevelState& level = crowd_.levelState();
    const Vec3d up = Frame(storedUp).up();
    if (!isWithin(request.eye + offset, kMaxCoordinate)) return std::nullopt;
    Cast cast = {.direction = Vec3() - narrowed(up),
                 .length = 0,
                 .radius = type.radius,
                 .layers = type.collisionLayers};
    Vec3d feet = request.feet + offset;
    if ((flagOf(type.spawnMode) & simd::kMovesIn3d) != 0) {
        feet = feet + up * double{kFloorGap};
        cast.origin = feet + up * double{type.halfHeight};
        cast.halfHeight = type.halfHeight;
        if (storedUp != Vec3()) cast.radius = type.halfHeight;  // a cast is upright, so a ball stands in
        if (level.cast(level.view(), cast)) return std::nullopt;
    } else {
        // As far down as a gentle slope would lead, so not off a wall.
        cast.origin = request.eye + offset;
        cast.length =
            static_cast<float>(dot(request.eye - request.feet, up) + type.stepHeight + length(offset) / 2);
        const CastHit floor = level.cast(level.view(), cast);
        if (!floor || floor.distance == 0) return std::nullopt;
        feet = cast.origin + up * (kFloorGap - floor.distance - type.radius);
        const AnchoredPosition position(feet);
        const float parts[] = {storedUp.x, storedUp.y, storedUp.z};
        if (!crowd_.kernels.canStand(level.view(), crowd_.types[row], position.anchor, position.offset,
                                     parts))
            return std::nullopt;
    }
    // Neither behind a wall, nor on top of something that it could not step onto.
    const bool isSeen =
        isClearLine(crowd_, request.eye, feet + up * double{type.halfHeight}, 0, type.collisionLayers);
    return isSeen && dot(feet - request.feet, up) <= type.stepHeight + length(offset) / 2
               ? std::optional(feet)
               : std::nullopt;
}

void SpawnPlaces::find(const Request& request, Array<Vec3d>& feet) {
    // The points of a sunflower spiral are evenly spread, and this pitch keeps capsules on them apart.
    constexpr double kGoldenAngle = 137.50776405003785, kPitchInRadii = 1.35;
    constexpr std::size_t kLeastTries = 256, kTriesEach = 8;
    if (taken_.empty()) buckets_.assign(kPlaceBuckets, kNoPlace);
    const CharacterDef& type = crowd_.typeDefs[crowd_.typeRows[request.type.index]];
    const Frame frame(crowd_.upAt(request.eye, request.ownUp));
    const double pitch = kPitchInRadii * (type.radius + kSpawnGap);
    const double inner = request.innerRadius > 0 ? request.innerRadius + type.radius + 2 * kSpawnGap : 0;
    feet.clear();
    for (std::size_t i = 0; feet.size() < request.count && i < kLeastTries + kTriesEach * request.count;
         ++i) {
        const auto turns = static_cast<double>(i);
        const double distance = std::sqrt(inner * inner + pitch * pitch * turns);
        if (distance > request.radius) return;
        const Vec3d offset = frame.toWorld(yawed({distance, 0, 0}, request.yaw + kGoldenAngle * turns));
        const Vec3 up = crowd_.hasGravity() ? crowd_.upAt(request.feet + offset, request.ownUp) : Vec3();
        const Extent extent = extentAlong(Extent::capsule(type.radius, type.halfHeight), up);
        const Vec3d toCenter = Frame(up).up() * type.halfHeight;
        // In a crowd most points are taken, which is cheaper to find out than where the floor is.
        if (isOccupied(request.feet + offset + toCenter, extent)) continue;
        const std::optional<Vec3d> found = feetAt(request, offset, up);
        if (!found || isOccupied(*found + toCenter, extent)) continue;
        std::uint32_t& bucket = buckets_[bucketOf(*found, 0, 0)];
        taken_.push_back({*found + toCenter, extent, bucket});
        bucket = static_cast<std::uint32_t>(taken_.size() - 1);
        feet.push_back(*found);
    }
}

}  // namespace throng::detail
