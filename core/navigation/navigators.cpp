// Navigation's part of a step.
#include "core/navigation/guide.hpp"
#include "simd/navigation/follow.hpp"

namespace throng::detail::nav {

Terrain Navigators::terrainOf(std::uint32_t mesh) const {
    return {*meshes[mesh], nullptr, meshes.landmarksOf(mesh)};
}

std::uint32_t Navigators::budgetOf() const {
    // It grows with the crowd, and so stays a part of the step.
    return static_cast<std::uint32_t>(def_.searchBudget + crowd_.characters.awake.size() / 2);
}

Status Navigators::step(float seconds) {
    clipRequests_.clear();
    Status fault;
    try {
        const LevelState& level = crowd_.levelState();
        context_.inZone(zones::kRebake, meshes.isBehind(level) ? meshes.size() : 0, [&] {
            fault = meshes.follow(level, seconds, static_cast<std::uint32_t>(def_.rebakeBudget));
        });
        turns_.clock += seconds;
        turns_.clock -= kClockWrap * std::floor(turns_.clock / kClockWrap);
        measureCongestion(seconds);
        if (count_ == 0) return fault;
        if (!congestion_ && !congestionLevels_.empty()) congestion_.emplace(congestionLevels_);

        std::uint32_t budget = budgetOf();
        if (meshes.advanceLandmarks(budget / 2)) budget /= 2;
        budget -= std::min(growFields(seconds, budget), budget / 2);
        // A plan takes as long as settling this many sites.
        constexpr std::uint64_t kWorkOfAPlan = 8;
        budget -= static_cast<std::uint32_t>(
            std::min<std::uint64_t>(kWorkOfAPlan * guide(seconds), budget - budget / 8));
        hearFollowers();
        search(seconds, budget);
    } catch (const std::bad_alloc&) {
        ++crowd_.stats.memoryShortages;
    }
    return fault;
}

std::uint64_t Navigators::guide(float seconds) {
    CharacterBlocks& awake = crowd_.characters.awake;
    const std::size_t indexLimit = crowd_.characters.handles().indexLimit();
    if (withFields_ < count_ || congestion_ || !routes_.empty()) routes_.resize(indexLimit, {});
    if (turns_.hasBodies) bends_.resize(indexLimit, {});
    for (std::size_t i = 0; i < meshes.size(); ++i) {
        if (!meshes[i]->plan.links.empty()) crossings_.resize(indexLimit, {});
    }
    due_.resize(awake.size() + simd::kBlockSize);
    tracking_.resize(due_.size());
    reports_.resize(due_.size());
    reportCounts_.resize((awake.size() + kGuideGrain - 1) / kGuideGrain);

    constexpr float kHeldUpPlanSeconds = 0.4F;
    const float haste = turns_.hasteLeft > 0 ? kHaste : 1;
    turns_.hasteLeft = std::max(turns_.hasteLeft - seconds, 0.0F);
    const simd::FollowArgs args = {
        awake.motion.data(),       awake.pursuit.data(), crowd_.ownSteps(), seconds, haste,
        kHeldUpPlanSeconds * haste};
    const simd::FollowKernels& kernels = simd::followKernels(context_.target);
    std::atomic<std::uint64_t> planned = 0;
    context_.inZone(zones::kGuide, awake.size(), [&](Zone& zone) {
        planned = 0;
        crowd_.forEachSlots(kGuideGrain, [&](std::uint32_t begin, std::uint32_t end) {
            const simd::FollowCounts counts =
                kernels.countDown(args, begin, end, &due_[begin], &tracking_[begin]);
            const std::span<std::int32_t> due(&due_[begin], counts.due);
            for (const std::int32_t slot : due) prefetch(navigators_[awake.ids[slot]]);
            Guide::track(crowd_, std::span(&tracking_[begin], counts.tracking));
            int reported = 0;
            for (const std::int32_t slot : due) {
                const std::uint8_t news = Guide(*this, awake.ids[slot], awake[slot], seconds).plan();
                if (news == 0) continue;
                reports_[begin + reported] = news;
                due[reported++] = slot;
            }
            reportCounts_[begin / kGuideGrain] = reported;
            planned.fetch_add(due.size(), std::memory_order_relaxed);
        });
        zone.slowItems = planned;
    });
    for (std::size_t task = 0; task < reportCounts_.size(); ++task) {
        for (std::size_t i = task * kGuideGrain; i < task * kGuideGrain + reportCounts_[task]; ++i)
            report(awake.ids[due_[i]], reports_[i]);
    }
    return planned;
}

void Navigators::search(float seconds, std::uint32_t budget) {
    // They go by id, from where the last step left off. How many get a turn follows from what searches have
    // lately taken, or else from a first round of a few, and so hangs on counts alone.
    constexpr std::size_t kFirstRound = 32, kSearchesPerTask = 4;
    const std::size_t ids = wantsSearch_.size();
    std::uint32_t mean = std::exchange(turns_.workOfSearch, 0);
    if (routes_.empty()) return;
    const bool hurries = mean > 0;
    std::uint64_t spent = 0;
    std::size_t looked = 0, at = turns_.nextSearcher % ids;
    for (bool isLast = false; !isLast && looked < ids && spent < budget;) {
        isLast = mean > 0;
        const std::size_t round = isLast ? (budget - spent) / mean + 1 : kFirstRound;
        reserveFor(jobs_, std::min<std::size_t>(ids, budgetOf() + 1));
        jobs_.clear();
        while (jobs_.size() < round && looked < ids) {
            const std::size_t end = std::min(ids, at + (ids - looked));
            const auto* found = static_cast<const std::uint8_t*>(std::memchr(&wantsSearch_[at], 1, end - at));
            const std::size_t next = found != nullptr ? found - wantsSearch_.data() + 1 : end;
            const auto id = static_cast<std::uint32_t>(next - 1);
            if (found != nullptr && !crowd_.characters.isAsleep(id)) jobs_.push_back(id);
            looked += next - at;
            at = next % ids;
        }
        if (jobs_.empty()) return;
        turns_.nextSearcher = static_cast<std::uint32_t>(at);

        const auto threads = static_cast<std::size_t>(context_.executor.threadCount());
        while (searchers_.size() < threads)
            searchers_.push_back({Pathfinder(context_.allocator), Array<Vec3d>(context_.allocator)});
        for (Searcher& searcher : searchers_) {
            for (std::size_t i = 0; i < meshes.size(); ++i)
                searcher.finder.reserve(*meshes[i], goals_.mostTargets());
            searcher.goals.reserve(goals_.mostTargets());
        }
        const std::uint32_t version = newVersion();
        std::atomic<std::uint64_t> work = 0;
        context_.inZone(zones::kSearch, jobs_.size(), [&] {
            std::atomic<std::size_t> next = 0;
            work = 0;
            context_.forEachTask(std::min(threads, (jobs_.size() + kSearchesPerTask - 1) / kSearchesPerTask),
                                 [&](std::size_t task) {
                                     std::uint32_t own = 0;
                                     for (std::size_t i = 0; (i = next++) < jobs_.size();)
                                         reports_[i] =
                                             Guide(*this, jobs_[i], crowd_.characters.lane(jobs_[i]), seconds)
                                                 .search(searchers_[task], version, hurries, own);
                                     work += own;
                                 });
        });
        for (std::size_t i = 0; i < jobs_.size(); ++i) {
            if (reports_[i] != 0) report(jobs_[i], reports_[i]);
        }
        spent += work;
        mean = static_cast<std::uint32_t>(work / jobs_.size());
    }
    if (looked == ids && spent < budget) return;
    turns_.workOfSearch = jobs_.size() < kFirstRound ? 0 : mean;
    // Landmarks pay only where searches are many or long.
    if (!jobs_.empty()) meshes.wantLandmarks(goals_[navigators_[jobs_[0]].goal].mesh);
}

void Navigators::report(std::uint32_t id, std::uint8_t news) {
    if ((news & kLostWay) != 0) crowd_.events.add({.kind = EventKind::NoWay, .character = {id}});
    if ((news & kTookLink) == 0) return;
    const Crossing& crossing = crossings_[id];
    crowd_.events.add({.kind = EventKind::TookLink,
                       .character = {id},
                       .waypoint = static_cast<std::uint32_t>(crossing.link)});
    if (crossing.kind == LinkKind::Animation)
        clipRequests_.push_back(
            {id, meshes.options().links[crossing.link].clip, crossing.to + meshes.origin()});
}

}  // namespace throng::detail::nav
