#include "core/abilities/searches.hpp"

#include "core/crowd/sight.hpp"
#include "core/spatial/octree_access.hpp"
#include "core/spatial/query_checks.hpp"
#include "simd/spatial/proximity.hpp"

namespace throng::detail::gameplay {
namespace {

Vec3 directionOf(double pitch, double yaw) {
    return narrowed(yawed({cosDegrees(pitch), 0, sinDegrees(pitch)}, yaw));
}

Vec3 sweepDirection(const ConstLane& owner, Vec3d towardTarget) {
    if (const double distance = length(towardTarget); distance > 1e-3)
        return narrowed(towardTarget * (1 / distance));
    const Vec3 view = owner.has(simd::kHasView) ? owner.get(owner.control->view) : facingOf(owner);
    return owner.toWorld(directionOf(view.x, view.y));
}

}  // namespace

Status Searches::prepare(bool sweeps) {
    // Other searches can pass over one who has been removed, but a sweep would stop there.
    if (!crowd_.octreeLacksSomeone && !(crowd_.octreeHasSomeoneGone && sweeps)) return {};
    return guarded([&] { return crowd_.rebuildOctree(); });
}

Vec3d Searches::centerOf(const Search& search) const {
    const TargetData& aim = search.targetData;
    if (search.step.search.usesTarget && !aim.target && aim.place) return *aim.place;
    const Character center = search.step.search.usesTarget && aim.target ? aim.target : aim.owner;
    return capsuleCenter(crowd_.characters.lane(center.index));
}

std::uint32_t Searches::maskOf(const Search& search) const {
    return maskFor(search.step.search,
                   crowd_.groupsOf(crowd_.characters.lane(search.targetData.owner.index)));
}

simd::Ball Searches::ballOf(const Search& search) const {
    const SearchRule& rule = search.step.search;
    const bool isNowhere = rule.usesTarget && !search.targetData.target && !search.targetData.place;
    return detail::ballOf(
        narrowed(centerOf(search) - crowd_.origin), rule.radius,
        {isNowhere ? 0 : maskOf(search), search.targetData.owner.index, rule.includesOwner ? 0U : 1U});
}

Result<Vec3d> Searches::sweep(const Search& search, Character& hit) const {
    const SearchRule& rule = search.step.search;
    const TargetData& aim = search.targetData;
    const ConstLane owner = crowd_.characters.lane(aim.owner.index);
    const Vec3d own = capsuleCenter(owner);
    if (rule.usesTarget && !aim.target && !aim.place) return own;
    const Cast cast = {own,
                       sweepDirection(owner, centerOf(search) - own),
                       rule.length,
                       rule.radius,
                       0,
                       rule.layers,
                       maskOf(search),
                       aim.owner};
    CastHit met;
    THRONG_TRY(guarded([&] { return crowd_.cast({&cast, 1}, {&met, 1}); }));  // one stays on this thread
    hit = met.character;
    return own + widened(cast.direction) * std::min<double>(met.distance, cast.length);
}

std::span<const Id> Searches::findNearest(const Search& search, std::span<Id> ids) const {
    if (octree().size() == 0) return {};
    simd::Ball point = ballOf(search);
    std::uint32_t count = 0;
    const simd::NearestJob job = {static_cast<int>(ids.size()), std::exchange(point.radius, 0), ids.data(),
                                  nullptr, &count};
    simd::nearestKernels(crowd_.context.target)
        .toPoints(OctreeAccess::stateOf(octree()).tree, job, &point, 1);
    return ids.first(count);
}

std::size_t Searches::findAll(const Search& search, std::span<Id> ids) const {
    if (octree().size() == 0) return 0;
    const simd::OverlapKernels& kernels = simd::overlapKernels(crowd_.context.target);
    const simd::Tree& tree = OctreeAccess::stateOf(octree()).tree;
    const simd::Ball ball = ballOf(search);
    const auto [x, y, z] = ball.center;
    const auto room = static_cast<int>(ids.size());
    const float halfAngle = search.step.search.halfAngle;
    if (halfAngle == 180)
        return kernels.inBox(tree, {{{x, y, z}, {x, y, z}}, ball.radius}, ball.filter, ids.data(), room);
    const ConstLane owner = crowd_.characters.lane(search.targetData.owner.index);
    const Vec3 axis = unit(owner.toWorld(directionOf(0, owner.motion.yaw[owner.index])));
    return kernels.inSector(tree, {{x, y, z}, {axis.x, axis.y, axis.z}, ball.radius, halfAngle}, ball.filter,
                            ids.data(), room);
}

float Searches::distanceTo(const Search& search, Id id) const {
    return static_cast<float>(crowd_.distanceToCapsule(centerOf(search), crowd_.characters.lane(id)));
}

bool Searches::sees(const Search& search, Id id) const {
    const SearchRule& rule = search.step.search;
    const TargetData& aim = search.targetData;
    const ConstLane other = crowd_.characters.lane(id);
    Vec3d center = centerOf(search), head;
    if (rule.usesTarget && !aim.target) {
        head = center = offSurface(center, capsuleCenter(crowd_.characters.lane(aim.owner.index)));
    } else {
        head = headOf(crowd_, crowd_.characters.lane((rule.usesTarget ? aim.target : aim.owner).index));
    }
    // Each line ends at the capsule, so that one who is set into a wall, as a gate is, can be seen.
    const double radius = crowd_.extentOf(other).radius;
    return isClearLine(crowd_, center, capsuleCenter(other), radius, rule.layers) ||
           isClearLine(crowd_, head, headOf(crowd_, other), radius, rule.layers);
}

void Searches::markNear(State& state) const {
    const Rulebook& book = state.book;
    constexpr std::size_t kLeavesATask = 128;
    constexpr float kRoundingShare = 1.0001F, kRoundingMargin = 1;  // cm
    if (!crowd_.def.contactCaches) {
        for (const Id id : crowd_.characters.awake.ids) state.nearMarks[id] = 0xFF;
        return;
    }
    const simd::Tree tree = OctreeAccess::view(crowd_.octree);
    crowd_.context.forEachRange(tree.leafCount, kLeavesATask, [&](std::size_t begin, std::size_t end) {
        for (Id i = 0; i < book.proximities.size(); ++i) {
            const SearchRule& rule = book.steps[book.proximities[i].pick].search;
            const simd::ProximityJob job = {rule.radius * kRoundingShare + kRoundingMargin,
                                            maskFor(rule, kAllGroups),
                                            maskFor(rule, 0),
                                            rule.includesOwner,
                                            static_cast<std::uint8_t>(1U << i % 8),
                                            state.unready.data(),
                                            state.nearMarks.data()};
            simd::proximityKernels(crowd_.context.target)
                .mark(tree, job, static_cast<int>(begin), static_cast<int>(end));
        }
    });
}

Status Searches::beginFilter(const State& state, Id test) {
    const simd::ObjectColumns all = OctreeAccess::view(crowd_.octree).objects;
    passes_.resize(crowd_.octree.size());
    crowd_.context.forEachRange(passes_.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            passes_[i] = state.book.passes(test, state.tagsOf(all.id[i])) ? 1 : 0;
    });
    passing_.clear();
    for (std::size_t i = 0; i < passes_.size(); ++i) {
        if (passes_[i] == 0 || !crowd_.characterInOctree(all.id[i])) continue;
        const auto vectorIn = [i](float* const* axes) { return Vec3{axes[0][i], axes[1][i], axes[2][i]}; };
        passing_.push_back(
            {vectorIn(all.position), {vectorIn(all.halfSize), all.radius[i]}, all.id[i], all.groups[i]});
    }
    if (!filteredTree_) {
        Context unprofiled = crowd_.context;  // it is a part of the searches' zone
        unprofiled.profiler = nullptr;
        filteredTree_ = OctreeAccess::make(unprofiled);
    }
    const auto each = [&]<class Field>(Field PassingCharacter::* field) {
        return Strided<const Field>(passing_.empty() ? nullptr : &(passing_.front().*field), passing_.size(),
                                    sizeof(PassingCharacter));
    };
    THRONG_TRY(filteredTree_->rebuild({each(&PassingCharacter::position), each(&PassingCharacter::id),
                                       each(&PassingCharacter::groups), each(&PassingCharacter::extent)}));
    isFiltering_ = true;
    return {};
}

std::span<Id> Searches::roomFor(std::size_t count) {
    found_.resize(count + simd::kIdSlack);
    return std::span(found_).first(count);
}

}  // namespace throng::detail::gameplay
