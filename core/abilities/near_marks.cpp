// The broad phase of proximity triggers. It works down from runs of the octree's leaves, so an army that has
// no foe near it costs one descent for every few hundred characters.
#include "core/abilities/searches.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail::gameplay {
namespace {

/// Leaves that are first tested together, and that a task takes.
constexpr std::size_t kLeavesARun = 16, kLeavesATask = 128;
/// With more than this near a leaf, all of its characters are marked.
constexpr std::size_t kMostGathered = 48;
/// For rounding, cm.
constexpr float kRoundingMargin = 1;

Range childrenOf(simd::Link link) { return {link >> simd::kLinkShift, link % simd::kFanout + 1}; }

/// Marks for one trigger.
class NearMarker {
public:
    NearMarker(const simd::Tree& tree, const SearchRule& rule, std::uint8_t bit,
               std::span<std::uint8_t> marks)
        : tree_(tree),
          rule_(rule),
          range_(rule.radius * 1.0001F + kRoundingMargin),
          bit_(bit),
          marks_(marks) {}

    void markRun(std::size_t firstLeaf, std::size_t endLeaf) const {
        if (!anyLeafNear(tree_.root, describe(firstLeaf, endLeaf), [](std::size_t /*leaf*/) { return true; }))
            return;
        for (std::size_t leaf = firstLeaf; leaf < endLeaf; ++leaf) markLeaf(leaf);
    }

private:
    /// Some characters who look for others.
    struct Seekers {
        Bounds box;
        std::uint32_t mask;  ///< of the groups that any of them looks for
    };

    [[nodiscard]] Bounds boxOf(std::size_t node) const {
        const simd::NodeColumns& nodes = tree_.nodes;
        return {{nodes.min[0][node], nodes.min[1][node], nodes.min[2][node]},
                {nodes.max[0][node], nodes.max[1][node], nodes.max[2][node]}};
    }

    [[nodiscard]] Vec3 positionOf(std::size_t object) const {
        float* const* const axes = tree_.objects.position;
        return {axes[0][object], axes[1][object], axes[2][object]};
    }

    [[nodiscard]] Seekers describe(std::size_t firstLeaf, std::size_t endLeaf) const {
        Bounds box = boxOf(firstLeaf);
        for (std::size_t leaf = firstLeaf + 1; leaf < endLeaf; ++leaf) {
            for (int axis = 0; axis < 3; ++axis) {
                box.min[axis] = std::min(box.min[axis], tree_.nodes.min[axis][leaf]);
                box.max[axis] = std::max(box.max[axis], tree_.nodes.max[axis][leaf]);
            }
        }
        const Range last = childrenOf(tree_.nodes.children[endLeaf - 1]);
        const std::uint32_t* const groups = tree_.objects.groups;
        std::uint32_t ofAll = kAllGroups, ofAny = 0;
        for (std::size_t i = childrenOf(tree_.nodes.children[firstLeaf]).first; i < last.first + last.count;
             ++i) {
            ofAll &= groups[i];
            ofAny |= groups[i];
        }
        return {box, maskFor(rule_, rule_.allegiance == Allegiance::Foes ? ofAll : ofAny)};
    }

    static bool areWithin(const Bounds& a, const Bounds& b, float distance) {
        float squared = 0;
        for (int axis = 0; axis < 3; ++axis) {
            const float gap = std::max(std::max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis]), 0.0F);
            squared += gap * gap;
        }
        return squared <= distance * distance;
    }

    [[nodiscard]] bool isNear(std::size_t object, const Seekers& seekers) const {
        const simd::ObjectColumns& all = tree_.objects;
        if ((all.groups[object] & seekers.mask) == 0) return false;
        const Vec3 center = positionOf(object);
        const Vec3 half = {all.halfSize[0][object], all.halfSize[1][object], all.halfSize[2][object]};
        return areWithin({center - half, center + half}, seekers.box, range_ + all.radius[object]);
    }

    /// Whether test(leaf) is true of any that may hold someone whom they look for.
    template <class Test>
    [[nodiscard]] bool anyLeafNear(simd::Link link, const Seekers& seekers, const Test& test) const {
        const Range nodes = childrenOf(link);
        for (std::size_t node = nodes.first; node < nodes.first + nodes.count; ++node) {
            if ((tree_.nodes.groups[node] & seekers.mask) == 0 ||
                !areWithin(boxOf(node), seekers.box, range_))
                continue;
            const bool isLeaf = node < static_cast<std::size_t>(tree_.leafCount);
            if (isLeaf ? test(node) : anyLeafNear(tree_.nodes.children[node], seekers, test)) return true;
        }
        return false;
    }

    void markLeaf(std::size_t leaf) const {
        const Seekers seekers = describe(leaf, leaf + 1);
        std::array<std::uint32_t, kMostGathered + simd::kFanout> gathered;
        std::size_t count = 0;
        const bool areMany = anyLeafNear(tree_.root, seekers, [&](std::size_t other) {
            const Range objects = childrenOf(tree_.nodes.children[other]);
            for (std::uint32_t object = objects.first; object < objects.first + objects.count; ++object) {
                if (isNear(object, seekers)) gathered[count++] = object;
            }
            return count > kMostGathered;
        });
        if (count == 0) return;
        const Range members = childrenOf(tree_.nodes.children[leaf]);
        for (std::uint32_t member = members.first; member < members.first + members.count; ++member) {
            const Seekers one = {{positionOf(member), positionOf(member)},
                                 maskFor(rule_, tree_.objects.groups[member])};
            const auto isFound = [&](std::uint32_t object) {
                return (object != member || rule_.includesOwner) && isNear(object, one);
            };
            if (areMany || std::ranges::any_of(std::span(gathered).first(count), isFound))
                marks_[tree_.objects.id[member]] |= bit_;
        }
    }

    const simd::Tree& tree_;
    const SearchRule& rule_;
    float range_;
    std::uint8_t bit_;
    std::span<std::uint8_t> marks_;
};

}  // namespace

void Searches::markNear(const Rulebook& book, std::span<std::uint8_t> marks) const {
    if (!crowd_.def.contactCaches) {
        for (const Id id : crowd_.characters.awake.ids) marks[id] = 0xFF;
        return;
    }
    const simd::Tree tree = OctreeAccess::view(crowd_.octree);
    crowd_.context.forEachRange(tree.leafCount, kLeavesATask, [&](std::size_t begin, std::size_t end) {
        for (Id i = 0; i < book.proximities.size(); ++i) {
            const NearMarker marker(tree, book.steps[book.proximities[i].pick].search,
                                    static_cast<std::uint8_t>(1U << i % 8), marks);
            for (std::size_t leaf = begin; leaf < end; leaf += kLeavesARun)
                marker.markRun(leaf, std::min(leaf + kLeavesARun, end));
        }
    });
}

}  // namespace throng::detail::gameplay
