// The deepest overlap in a crowd, as a measure of how well it keeps apart.
#include <atomic>

#include "core/contacts/queries.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/tree_walk.hpp"

namespace throng::detail {
namespace {

/// From here on one counts as wholly inside the other, so that a heap need not be searched to its end.
constexpr float kAllButInside = 1.99F;
constexpr float kWhollyInside = 2;

bool avoidsOther(const CharacterDef& def, const CharacterDef& other) {
    return def.avoids && (def.avoidance.avoidGroups & other.groups) != 0 &&
           (def.avoidance.ignoreGroups & other.groups) == 0;
}

class OverlapSearch {
public:
    explicit OverlapSearch(const CrowdState& crowd) : crowd_(crowd), tree_(OctreeAccess::view(crowd.octree)) {
        for (const CharacterDef& def : crowd.typeDefs) {
            if (def.solid || def.avoids) leastRadius_ = std::min(leastRadius_, def.radius);
            allKeepApart_ &= def.solid || def.avoids;
        }
    }

    float run() {
        constexpr std::size_t kGrain = 64;
        if (std::isinf(leastRadius_)) return 0;
        crowd_.context.forEachRange(tree_.leafCount, kGrain, [&](std::size_t begin, std::size_t end) {
            for (auto leaf = static_cast<int>(begin); leaf < static_cast<int>(end); ++leaf) searchFrom(leaf);
        });
        return deepest_ >= kAllButInside ? kWhollyInside : deepest_.load();
    }

private:
    /// Null for one that keeps apart from nobody.
    [[nodiscard]] const CharacterDef* defAt(int place) const {
        const std::uint32_t id = tree_.objects.id[place];
        if (!crowd_.characterInOctree(id)) return nullptr;
        const CharacterDef& def = crowd_.defOf(crowd_.characters.lane(id));
        return def.solid || def.avoids ? &def : nullptr;
    }

    [[nodiscard]] bool isHostDriven(int place) const {
        return crowd_.characters.lane(tree_.objects.id[place]).has(simd::kHostDriven);
    }

    [[nodiscard]] Vec3 halfSizeAt(int place) const {
        return {tree_.objects.halfSize[0][place], tree_.objects.halfSize[1][place],
                tree_.objects.halfSize[2][place]};
    }

    /// Between their axes, taken to be parallel. It is endless for two whose gravities differ too much.
    [[nodiscard]] Vec3 betweenTurned(int place, int other, Vec3d apart) const {
        if (defAt(place) == nullptr || defAt(other) == nullptr) return narrowed(apart);
        const ConstLane first = crowd_.characters.lane(tree_.objects.id[place]);
        const ConstLane second = crowd_.characters.lane(tree_.objects.id[other]);
        if (!areAligned(first, second)) return {std::numeric_limits<float>::infinity(), 0, 0};
        const Vec3d axis = Frame(storedUp(first.up() + second.up())).up();
        const double axes = length(widened(halfSizeAt(place))) + length(widened(halfSizeAt(other)));
        return narrowed(apart - axis * std::clamp(dot(apart, axis), -axes, axes));
    }

    /// Whoever overlaps it more deeply than any so far touches this box.
    [[nodiscard]] Bounds innerBoxOf(int place) const {
        constexpr float kRounding = 0.999F;
        const simd::ObjectColumns& objects = tree_.objects;
        const Vec3 center = {objects.position[0][place], objects.position[1][place],
                             objects.position[2][place]};
        const float reach =
            objects.radius[place] - deepest_.load(std::memory_order_relaxed) * leastRadius_ * kRounding;
        const Vec3 half = Vec3{reach, reach, reach} + halfSizeAt(place);
        return {center - half, center + half};
    }

    void searchFrom(int ownLeaf) {
        const simd::NodeColumns& nodes = tree_.nodes;
        const PlaceRun own(nodes.children[ownLeaf]);
        bool keepsApart[simd::kFanout];
        Bounds boxes[simd::kFanout];
        std::optional<Bounds> all;
        for (int place = own.first; place < own.end; ++place) {
            keepsApart[place - own.first] = allKeepApart_ || defAt(place) != nullptr;
            if (!keepsApart[place - own.first]) continue;
            const Bounds box = boxes[place - own.first] = innerBoxOf(place);
            if (!all) all = box;
            for (int axis = 0; axis < 3; ++axis) {
                all->min[axis] = std::min(all->min[axis], box.min[axis]);
                all->max[axis] = std::max(all->max[axis], box.max[axis]);
            }
        }
        if (!all || deepest_ >= kAllButInside) return;
        forEachLeafIn(nodes, tree_.root, tree_.height, *all, [&](int leaf) {
            for (int place = own.first; leaf >= ownLeaf && place < own.end; ++place) {
                if (!keepsApart[place - own.first] || !overlapsNode(nodes, leaf, boxes[place - own.first]))
                    continue;
                const PlaceRun others(nodes.children[leaf]);
                crowd_.hasGravity() ? measure<true>(place, others) : measure<false>(place, others);
            }
        });
    }

    template <bool kHasGravity>
    void measure(int place, PlaceRun others) {
        const simd::ObjectColumns& objects = tree_.objects;
        float deepest = deepest_.load(std::memory_order_relaxed);
        for (int other = std::max(others.first, place + 1); other < others.end; ++other) {
            const auto apart = [&](int axis) {
                return objects.position[axis][other] - objects.position[axis][place];
            };
            const float axes = objects.halfSize[2][place] + objects.halfSize[2][other];
            const Vec3 between = kHasGravity
                                     ? betweenTurned(place, other, {apart(0), apart(1), apart(2)})
                                     : Vec3{apart(0), apart(1), std::max(std::abs(apart(2)) - axes, 0.0F)};
            const float radii = objects.radius[place] + objects.radius[other];
            if (dot(between, between) >= radii * radii) continue;
            const float overlap = (radii - std::sqrt(dot(between, between))) /
                                  std::min(objects.radius[place], objects.radius[other]);
            const CharacterDef* const otherDef = overlap > deepest ? defAt(other) : nullptr;
            if (otherDef == nullptr || defAt(place) == nullptr ||
                (isHostDriven(place) && isHostDriven(other)))
                continue;
            const CharacterDef& def = *defAt(place);
            if (!areSolidToEachOther(def, *otherDef) &&
                !(avoidsOther(def, *otherDef) && avoidsOther(*otherDef, def)))
                continue;
            while (overlap > deepest && !deepest_.compare_exchange_weak(deepest, overlap)) {
            }
            deepest = std::max(deepest, overlap);
        }
    }

    const CrowdState& crowd_;
    simd::Tree tree_;
    bool allKeepApart_ = !crowd_.octreeHasSomeoneGone;  ///< and are live
    float leastRadius_ = std::numeric_limits<float>::infinity();
    std::atomic<float> deepest_ = 0;
};

}  // namespace

float deepestOverlap(const CrowdState& crowd) { return OverlapSearch(crowd).run(); }

}  // namespace throng::detail
