#include "core/abilities/searches.hpp"

namespace throng::detail {
namespace {

using gameplay::kNearestFound;
using gameplay::Search;

Vec3 directionOf(double pitch, double yaw) {
    return narrowed(yawed({cosDegrees(pitch), 0, sinDegrees(pitch)}, yaw));
}

Vec3 sweepDirection(const ConstLane& owner, Vec3d towardTarget) {
    if (const double distance = length(towardTarget); distance > 1e-3)
        return narrowed(towardTarget * (1 / distance));
    const Vec3 view = owner.has(simd::kHasView) ? owner.get(owner.control->view) : facingOf(owner);
    return directionOf(view.x, view.y);
}

std::uint32_t maskOf(const gameplay::SearchRule& rule, std::uint32_t groups) {
    return rule.groups & (rule.allegiance == Allegiance::Foes      ? ~groups
                          : rule.allegiance == Allegiance::Friends ? groups
                                                                   : kAllGroups);
}

std::uint32_t ignoredBy(const Search& search) {
    return search.rule->includesOwner ? ~0U : search.targetData.owner.index;
}

}  // namespace

Searches::Entry Searches::add(const CrowdState& crowd, const Search& search) {
    const gameplay::SearchRule& rule = *search.rule;
    const gameplay::TargetData& targetData = search.targetData;
    const ConstLane owner = crowd.characters.lane(targetData.owner.index);
    const Vec3d own = capsuleCenter(owner);
    const std::optional<Vec3d> center = !rule.usesTarget ? own
                                        : targetData.target
                                            ? capsuleCenter(crowd.characters.lane(targetData.target.index))
                                            : targetData.place;
    if (!center) return {Batch::Nowhere, 0, own};
    const std::uint32_t mask = maskOf(rule, crowd.groupsOf(owner));
    const auto last = [&](Batch batch, const auto& list) {
        return Entry{batch, static_cast<std::uint32_t>(list.size() - 1), *center};
    };
    if (search.kind == Search::Kind::Sweep) {
        casts_.push_back({own, sweepDirection(owner, *center - own), rule.length, rule.radius, 0, rule.layers,
                          mask, targetData.owner});
        return last(Batch::Sweeps, casts_);
    }
    const Vec3 point = narrowed(*center - crowd.origin);
    const std::uint32_t ignored = ignoredBy(search);
    if (rule.halfAngle < 180) {
        cones_.all.push_back(
            {{point, directionOf(0, facingOf(owner).y), rule.radius, rule.halfAngle}, mask, ignored});
        return last(Batch::Cones, cones_.all);
    }
    const bool isNearest = search.kind == Search::Kind::Nearest;
    auto& list = (isNearest ? nearest_ : spheres_).all;
    list.push_back({{point, rule.radius}, mask, ignored});
    return last(isNearest ? Batch::Nearest : Batch::Spheres, list);
}

Status Searches::findNearest(const Octree& octree) {
    const auto& queries = nearest_.all;
    if (queries.empty()) return {};
    nearestCounts_.resize(queries.size());
    nearestIds_.resize(queries.size() * kNearestFound);
    nearestDistances_.resize(queries.size() * kNearestFound);
    float furthest = 0;
    for (const auto& query : queries) furthest = std::max(furthest, query.shape.radius);
    const Strided<const Vec3> points(&queries.front().shape.center, queries.size(), sizeof queries.front());
    THRONG_TRY(octree.findNearest(points, {static_cast<int>(kNearestFound), furthest},
                                  {nearestCounts_, nearestIds_, nearestDistances_}, nearest_.filter()));
    for (std::size_t i = 0; i < queries.size(); ++i) {
        std::uint32_t& count = nearestCounts_[i];
        while (count > 0 && nearestDistances_[i * kNearestFound + count - 1] > queries[i].shape.radius)
            --count;
    }
    return {};
}

void Searches::clearQueries() {
    const auto clear = [](auto&... lists) { (lists.clear(), ...); };
    clear(nearest_.all, spheres_.all, cones_.all, casts_);
}

Status Searches::runQueries(const Octree& octree) {
    THRONG_TRY(findNearest(octree));
    THRONG_TRY(octree.findInSpheres(spheres_.shapes(), inSpheres_, spheres_.filter()));
    return octree.findInCones(cones_.shapes(), inCones_, cones_.filter());
}

Status Searches::run(CrowdState& crowd, const gameplay::State& state, std::span<const Search> searches) {
    // Other searches can pass over one who has been removed, but a sweep would stop there.
    const bool sweeps = std::ranges::count(searches, Search::Kind::Sweep, &Search::kind) > 0;
    if (crowd.octreeLacksSomeone || (crowd.octreeHasSomeoneGone && sweeps)) THRONG_TRY(crowd.rebuildOctree());
    entries_.assign(searches.size(), {});
    THRONG_TRY(filterByTags(crowd, state, searches));
    clearQueries();
    constexpr std::size_t kAhead = 6;
    for (std::size_t i = 0; i < searches.size(); ++i) {
        if (i + kAhead < searches.size()) {
            const simd::MotionBlock& next =
                crowd.characters.lane(searches[i + kAhead].targetData.owner.index).motion;
            prefetchAll(next.anchor, next.feet, next.halfHeight, next.type);
        }
        if (entries_[i].batch == Batch::Undone) entries_[i] = add(crowd, searches[i]);
    }
    THRONG_TRY(runQueries(crowd.octree));
    hits_.resize(casts_.size());
    return crowd.cast(casts_, hits_);
}

std::span<const std::uint32_t> Searches::found(std::size_t search) const {
    const auto [batch, place, center] = entries_[search];
    if (batch == Batch::Nearest)
        return std::span(nearestIds_).subspan(place * kNearestFound, nearestCounts_[place]);
    if (batch == Batch::Filtered || batch == Batch::FilteredFew)
        return std::span(filteredIds_).first(filteredStarts_[place + 1]).subspan(filteredStarts_[place]);
    if (batch == Batch::Nowhere || batch == Batch::Sweeps) return {};
    return (batch == Batch::Spheres ? inSpheres_ : inCones_)[place];
}

Result<std::span<const std::uint32_t>> Searches::foundBeyond(const CrowdState& crowd, std::size_t index,
                                                             const Search& search) {
    if (entries_[index].batch != Batch::FilteredFew) return std::span<const std::uint32_t>();
    const Sphere sphere = {narrowed(entries_[index].center - crowd.origin), search.rule->radius};
    const std::uint32_t mask =
        maskOf(*search.rule, crowd.groupsOf(crowd.characters.lane(search.targetData.owner.index)));
    const std::uint32_t ignored = ignoredBy(search);
    THRONG_TRY(crowd.octree.findInSpheres({&sphere, 1}, beyond_, {{&mask, 1}, {&ignored, 1}}));
    return beyond_[0];
}

float Searches::distanceTo(const CrowdState& crowd, std::size_t search, Character character) const {
    return static_cast<float>(
        crowd.distanceToCapsule(entries_[search].center, crowd.characters.lane(character.index)));
}

gameplay::TraceHit Searches::traceHit(std::size_t search) const {
    const Entry& entry = entries_[search];
    if (entry.batch == Batch::Nowhere) return {{}, entry.center};
    const Cast& cast = casts_[entry.place];
    const CastHit& hit = hits_[entry.place];
    return {hit.character,
            cast.origin + widened(cast.direction) * std::min<double>(hit.distance, cast.length)};
}

}  // namespace throng::detail
