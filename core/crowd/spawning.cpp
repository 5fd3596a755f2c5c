#include "core/crowd/spawning.hpp"

#include <algorithm>
#include <numeric>

#include "throng/random.hpp"

namespace throng::detail {

Result<Array<std::uint32_t>> storageOrder(const CrowdState& crowd, Strided<const Vec3d> feet) {
    constexpr std::size_t kWorthSorting = 256;
    Array<std::uint32_t> order(feet.size(), crowd.context.allocator);
    if (feet.size() < kWorthSorting) {
        std::iota(order.begin(), order.end(), 0U);
        return order;
    }
    Array<Vec3> points(feet.size(), crowd.context.allocator);
    for (std::size_t i = 0; i < feet.size(); ++i) points[i] = narrowed(feet[i] - crowd.origin);
    Result<Octree> tree = Octree::create(crowd.def.runtime);
    THRONG_TRY(tree.status());
    THRONG_TRY(tree->rebuild({.positions = Strided<const Vec3>(points), .box = crowd.octreeBox()}));
    std::ranges::copy(tree->order(), order.begin());
    return order;
}

void addCharacters(CrowdState& crowd, const SpawnDef& def, std::span<Character> handles,
                   std::span<const std::uint32_t> order) {
    const std::int32_t row = crowd.typeRows[def.type.index];
    const std::int32_t modeFlags = flagOf(crowd.typeDefs[row].spawnMode);
    crowd.octreeLacksSomeone = true;
    const std::size_t firstSlot = crowd.characters.awake.size();
    crowd.characters.add(handles, order);
    crowd.context.forEachRange(handles.size(), kMoveGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t rank = begin; rank < end; ++rank) {
            const std::size_t i = order[rank];
            const Character handle = handles[i];
            crowd.characters.record(handle.index) = {
                .spawnFeet = def.feet[i],
                .spawnYaw = def.yaws.empty() ? 0 : signedDegrees(def.yaws[i]),
                .userBits = def.userBits.empty() ? 0 : def.userBits[i],
                .bornAfterBuild = crowd.octreeBuilds};
            const Lane lane = crowd.characters.awake[firstSlot + rank];
            lane.motion.type[lane.index] = row;
            lane.motion.halfHeight[lane.index] = crowd.types[row].halfHeight;
            if (lane.gravity != nullptr && !def.gravityDirections.empty())
                lane.set(lane.gravity->spawnUp, upAgainst(def.gravityDirections[i]));
            crowd.setSpeedScale(handle.index, 1);
            lane.drive.randomKey[lane.index] = static_cast<std::int32_t>(
                randomBits(randomBits(crowd.def.seed, handle.generation), handle.index));
            std::int32_t& flags = lane.motion.flags[lane.index];
            flags = modeFlags;
            crowd.placeAtSpawn(firstSlot + rank, def.velocities.empty() ? Vec3{} : def.velocities[i]);
            flags = withModeReported(flags);
        }
    });
}

}  // namespace throng::detail
