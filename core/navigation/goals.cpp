#include "core/navigation/goals.hpp"

#include "throng/random.hpp"

namespace throng::detail::nav {
namespace {

/// A field costs about as much as this many searches.
constexpr std::uint32_t kFollowersForAField = 8;

bool isSameTarget(const Target& a, const Target& b) {
    return a.character == b.character && (a.character || a.point == b.point);
}

bool earnsField(const Goal& goal) {
    return goal.field < 0 && goal.followers > 0 && goal.followers + goal.count > kFollowersForAField;
}

}  // namespace

std::uint32_t& Goals::bucketOf(std::uint32_t mesh, std::span<const Target> targets) {
    std::uint64_t hash = mesh;
    for (const Target& target : targets) {
        hash = randomBits(hash, target.character.index);
        for (int axis = 0; !target.character && axis < 3; ++axis)
            hash = randomBits(hash, std::bit_cast<std::uint64_t>(target.point[axis] + 0.0));
    }
    return buckets_[hash & (buckets_.size() - 1)];
}

void Goals::index(std::size_t room) {
    Array<std::uint32_t> buckets(std::bit_ceil(room), kNone, buckets_.get_allocator());
    chains_.resize(buckets.size(), kNone);
    buckets_ = std::move(buckets);
    liveTargets_ = 0;
    for (std::uint32_t i = 0; i < goals_.size(); ++i) {
        if (goals_[i].followers == 0) continue;
        chains_[i] = std::exchange(bucketOf(goals_[i].mesh, targetsOf(goals_[i])), i);
        liveTargets_ += goals_[i].count;
        mostTargets_ = std::max<std::size_t>(mostTargets_, goals_[i].count);
    }
}

void Goals::reserve(std::size_t moreGoals, std::size_t moreTargets) {
    const std::size_t room = goals_.size() + moreGoals - std::min(moreGoals, free_.size());
    reserveFor(goals_, room);
    reserveFor(free_, room);
    reserveFor(queue_, 2 * room);
    if (buckets_.size() < room) index(room);
    reserveFor(targets_, targets_.size() + moreTargets);
}

void Goals::tidy() {
    constexpr std::size_t kLeastWaste = 1024;
    if (targets_.size() < 2 * liveTargets_ + std::max(goals_.size(), kLeastWaste)) return;
    // The queue's room is borrowed, so that this allocates nothing.
    const std::size_t queued = queue_.size();
    for (std::uint32_t i = 0; i < goals_.size(); ++i) {
        if (goals_[i].followers > 0) queue_.push_back(i);
    }
    const std::span<std::uint32_t> live = std::span(queue_).subspan(queued);
    std::ranges::sort(live, {}, [&](std::uint32_t i) { return goals_[i].first; });
    std::uint32_t end = 0;
    for (const std::uint32_t i : live) {
        for (const Target& target : targetsOf(goals_[i])) targets_[end++] = target;
        goals_[i].first = end - goals_[i].count;
    }
    targets_.resize(end);
    queue_.resize(queued);
}

std::uint32_t Goals::add(std::uint32_t mesh, std::span<const Target> targets) {
    std::uint32_t& bucket = bucketOf(mesh, targets);
    for (std::uint32_t i = bucket; i != kNone; i = chains_[i]) {
        if (goals_[i].mesh == mesh && std::ranges::equal(targetsOf(goals_[i]), targets, isSameTarget))
            return i;
    }
    if (free_.empty()) {
        free_.push_back(static_cast<std::uint32_t>(goals_.size()));
        goals_.emplace_back() = {};
    }
    const std::uint32_t i = free_.back();
    free_.pop_back();
    goals_[i] = {mesh,
                 static_cast<std::uint32_t>(targets_.size()),
                 static_cast<std::uint32_t>(targets.size()),
                 0,
                 -1,
                 goals_[i].isQueued};
    targets_.insert(targets_.end(), targets.begin(), targets.end());
    liveTargets_ += targets.size();
    mostTargets_ = std::max(mostTargets_, targets.size());
    chains_[i] = std::exchange(bucket, i);
    return i;
}

void Goals::follow(std::uint32_t index) {
    Goal& goal = goals_[index];
    ++goal.followers;
    if (earnsField(goal) && !std::exchange(goal.isQueued, true)) queue_.push_back(index);
}

std::int32_t Goals::release(std::uint32_t index) {
    Goal& goal = goals_[index];
    if (--goal.followers > 0) return -1;
    std::uint32_t* link = &bucketOf(goal.mesh, targetsOf(goal));
    while (*link != index) link = &chains_[*link];
    *link = chains_[index];
    liveTargets_ -= goal.count;
    free_.push_back(index);
    return std::exchange(goal, {.isQueued = goal.isQueued}).field;
}

std::optional<std::uint32_t> Goals::takeQueued() {
    while (!queue_.empty()) {
        const std::uint32_t index = queue_.back();
        queue_.pop_back();
        goals_[index].isQueued = false;
        if (earnsField(goals_[index])) return index;
    }
    return std::nullopt;
}

}  // namespace throng::detail::nav
