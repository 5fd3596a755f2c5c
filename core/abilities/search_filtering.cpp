// Searches for a rare tag. Testing everyone once is cheaper than testing each wide area's worth again.
#include "core/abilities/searches.hpp"
#include "core/spatial/octree_access.hpp"

namespace throng::detail {

Status Searches::filterByTags(const CrowdState& crowd, const gameplay::State& state,
                              std::span<const gameplay::Search> searches) {
    tested_.clear();
    for (std::uint32_t i = 0; i < searches.size(); ++i) {
        if (searches[i].kind == gameplay::Search::Kind::Area && searches[i].test != gameplay::kNoId)
            tested_.push_back({searches[i].test, i});
    }
    std::ranges::sort(tested_);
    filteredIds_.clear();
    filteredStarts_.assign(1, 0);
    for (std::span<const TestedSearch> left = tested_; !left.empty();) {
        const std::span<const TestedSearch> group =
            std::ranges::equal_range(left, left.front().test, {}, &TestedSearch::test);
        left = left.subspan(group.size());
        const Result<bool> isWorthIt = isWorthFiltering(crowd, searches, group);
        THRONG_TRY(isWorthIt.status());
        if (!*isWorthIt) continue;
        THRONG_TRY(buildFilteredTree(crowd, state, group.front().test));
        THRONG_TRY(searchFilteredTree(crowd, searches, group));
    }
    return {};
}

/// Whether the group would find more than there are in all, to judge by a few of it.
Result<bool> Searches::isWorthFiltering(const CrowdState& crowd, std::span<const gameplay::Search> searches,
                                        std::span<const TestedSearch> group) {
    constexpr std::size_t kSearchesATrial = 4;
    constexpr std::size_t kMostTrials = 4;
    const std::size_t trials = std::min(group.size() / kSearchesATrial, kMostTrials);
    if (trials == 0) return false;
    clearQueries();
    for (std::size_t i = 0; i < trials; ++i) add(crowd, searches[group[i * group.size() / trials].search]);
    THRONG_TRY(runQueries(crowd.octree));
    std::uint64_t hits = 0;
    for (const HitLists* const lists : {&inSpheres_, &inCones_}) {
        for (std::size_t i = 0; i < lists->size(); ++i) hits += (*lists)[i].size();
    }
    return hits * group.size() > std::uint64_t{trials} * crowd.octree.size();
}

Status Searches::buildFilteredTree(const CrowdState& crowd, const gameplay::State& state, gameplay::Id test) {
    const simd::ObjectColumns all = OctreeAccess::view(crowd.octree).objects;
    passes_.resize(crowd.octree.size());
    crowd.context.forEachRange(passes_.size(), kStreamGrain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i)
            passes_[i] = state.book.passes(test, state.tagsOf(all.id[i])) ? 1 : 0;
    });
    passing_.clear();
    for (std::size_t i = 0; i < passes_.size(); ++i) {
        if (passes_[i] == 0 || !crowd.characterInOctree(all.id[i])) continue;
        const auto vectorIn = [i](float* const* axes) { return Vec3{axes[0][i], axes[1][i], axes[2][i]}; };
        passing_.push_back(
            {vectorIn(all.position), {vectorIn(all.halfSize), all.radius[i]}, all.id[i], all.groups[i]});
    }
    if (!filteredTree_) {
        Context unprofiled = crowd.context;  // it is a part of the searches' zone
        unprofiled.profiler = nullptr;
        filteredTree_ = OctreeAccess::make(unprofiled);
    }
    if (passing_.empty()) return filteredTree_->rebuild({});
    const auto each = [&]<class Field>(Field PassingCharacter::* field) {
        return Strided<const Field>(&(passing_.front().*field), passing_.size(), sizeof(PassingCharacter));
    };
    return filteredTree_->rebuild({each(&PassingCharacter::position), each(&PassingCharacter::id),
                                   each(&PassingCharacter::groups), each(&PassingCharacter::extent)});
}

Status Searches::searchFilteredTree(const CrowdState& crowd, std::span<const gameplay::Search> searches,
                                    std::span<const TestedSearch> group) {
    clearQueries();
    for (const TestedSearch& member : group) {
        gameplay::Search search = searches[member.search];
        if (search.picks) search.kind = gameplay::Search::Kind::Nearest;  // a cone is still searched whole
        entries_[member.search] = add(crowd, search);
    }
    THRONG_TRY(runQueries(*filteredTree_));
    for (const TestedSearch& member : group) {
        const std::span<const std::uint32_t> ids = found(member.search);
        const auto first = filteredIds_.insert(filteredIds_.end(), ids.begin(), ids.end());
        Entry& entry = entries_[member.search];
        if (entry.batch == Batch::Nearest) std::sort(first, filteredIds_.end());
        entry.batch = entry.batch == Batch::Nearest ? Batch::FilteredFew : Batch::Filtered;
        entry.place = static_cast<std::uint32_t>(filteredStarts_.size() - 1);
        filteredStarts_.push_back(filteredIds_.size());
    }
    return {};
}

}  // namespace throng::detail
