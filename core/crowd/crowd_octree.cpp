// Building the crowd's octree.
#include <atomic>
#include <cstring>

#include "core/crowd/crowd_state.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {
namespace {

/// Those awake, by slot, in the crowd's scratch.
class Capsules {
public:
    /// If it `compares`, it also finds whether the octree holds just these, in this order.
    Capsules(CrowdState& crowd, bool compares)
        : crowd_(crowd),
          awake_(crowd.characters.awake),
          areAlike_(crowd.types.size() == 1 && !crowd.hasGravity()) {
        simd::CenterArgs args = {awake_.motion.data(), awake_.gravity.data(), crowd.kernelOrigin()};
        crowd.scratch.carve(awake_.size() + simd::kBlockSize, args.out[0], args.out[1], args.out[2], extents_,
                            groups_);
        std::ranges::copy(args.out, centers_);
        std::atomic<bool> matches = compares && crowd.octree.size() == awake_.size();
        crowd.forEachSlots(zones::kCenters, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
            crowd.kernels.centers(args, begin, end);
            describe(begin, areAlike_ ? 1 : end);
            if (matches.load(std::memory_order_relaxed) && !matchOctree(begin, end))
                matches.store(false, std::memory_order_relaxed);
        });
        areInOctree = matches;
    }

    [[nodiscard]] OctreeObjects objects() const {
        const std::size_t count = awake_.size(), apart = areAlike_ ? 0 : 1;
        return {.positions = Positions({centers_[0], count}, {centers_[1], count}, {centers_[2], count}),
                .ids = awake_.ids,
                .groups = {groups_, count, apart * sizeof(std::uint32_t)},
                .extents = {extents_, count, apart * sizeof(Extent)},
                .box = crowd_.octreeBox()};
    }

    bool areInOctree;

private:
    void describe(std::size_t begin, std::size_t end) const {
        const simd::MotionType* const types = crowd_.types.data();
        const simd::AgentType* const agentTypes = crowd_.agentTypes.data();
        Extent* const extents = extents_;
        std::uint32_t* const groups = groups_;
        for (std::size_t first = begin; first < end; first += simd::kBlockSize) {
            const simd::MotionBlock& block = awake_.motion[first / simd::kBlockSize];
            for (std::size_t lane = 0; lane < simd::kBlockSize; ++lane) {
                extents[first + lane] =
                    Extent::capsule(types[block.type[lane]].tuning.radius, block.halfHeight[lane]);
                groups[first + lane] = static_cast<std::uint32_t>(agentTypes[block.type[lane]].groups);
            }
        }
        for (std::size_t slot = begin; awake_.hasGravity && slot < end; ++slot)
            extents[slot] = crowd_.extentOf(awake_[slot]);
    }

    /// A change of radius or groups has the octree lack someone, and so is not looked for.
    [[nodiscard]] bool matchOctree(std::size_t begin, std::size_t end) const {
        const simd::ObjectColumns held = OctreeAccess::view(crowd_.octree).objects;
        const auto match = [&](const auto* own, const auto* theirs) {
            return std::memcmp(own + begin, theirs + begin, (end - begin) * sizeof *own) == 0;
        };
        bool matches = match(awake_.ids.data(), held.id) && match(centers_[0], held.position[0]) &&
                       match(centers_[1], held.position[1]) && match(centers_[2], held.position[2]);
        for (std::size_t slot = begin; matches && !areAlike_ && slot < end; ++slot)
            matches = extents_[slot].halfSize.z == held.halfSize[2][slot];
        for (std::size_t slot = begin; matches && awake_.hasGravity && slot < end; ++slot)
            matches = extents_[slot].halfSize.x == held.halfSize[0][slot] &&
                      extents_[slot].halfSize.y == held.halfSize[1][slot];
        return matches;
    }

    const CrowdState& crowd_;
    const CharacterBlocks& awake_;
    bool areAlike_;  ///< one extent and one mask serve everyone
    float* centers_[3];
    Extent* extents_;
    std::uint32_t* groups_;
};

Status build(CrowdState& crowd, const Capsules& capsules) {
    if (!capsules.areInOctree) THRONG_TRY(crowd.octree.rebuild(capsules.objects()));
    ++crowd.octreeBuilds;
    crowd.octreeLacksSomeone = crowd.octreeHasSomeoneGone = false;
    return {};
}

}  // namespace

Status CrowdState::reserveOctree(std::size_t count) {
    scratch.reserve<float, float, float, Extent, std::uint32_t>(count + simd::kBlockSize);
    return octree.reserve(count, true);
}

Status CrowdState::rebuildOctree() { return build(*this, Capsules(*this, false)); }

Status CrowdState::updateOctree() {
    const simd::ChangeView changes = levelChanges.view();  // the octree's box follows the level's
    const Capsules capsules(
        *this, def.contactCaches && !octreeLacksSomeone && changes.nodes == nullptr && !changes.everything);
    THRONG_TRY(build(*this, capsules));
    context.inZone(zones::kReorder, capsules.areInOctree ? 0 : characters.awake.size(), [&] {
        if (!capsules.areInOctree) characters.reorderNextSlice(context, octree.order());
    });
    return {};
}

}  // namespace throng::detail
