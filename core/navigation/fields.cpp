// Which goals have fields, when those start afresh, and how far they grow in a step.
#include "core/navigation/guide.hpp"

namespace throng::detail::nav {
namespace {

/// A field goes on growing for this long after anyone waited for it.
constexpr std::uint32_t kAwaitedSteps = 8;
/// One whose targets move stays as it is for this long, so that all who waited for it get their turn.
constexpr float kRefreshSeconds = 0.25F;
constexpr float kCongestionSeconds = 1;
/// Marks a job that is new work.
constexpr std::uint32_t kGrows = 1U << 31;

/// Of a cell: how many are in it, how fast they get on in 64ths of their top speed, and the area they take.
enum CongestionSum : std::uint8_t { kBodies, kPace, kBodyArea, kSums };

std::uint8_t congestionLevel(const std::uint32_t* sums, float weight) {
    constexpr float kLeastDelay = 0.3F, kMostDelay = 24;
    if (sums[kBodies] == 0) return 0;
    const float delay =
        64 * static_cast<float>(sums[kBodies]) / std::max(static_cast<float>(sums[kPace]), 1.0F) - 1;
    // A few who dawdle are walked round.
    const float fullness =
        static_cast<float>(sums[kBodyArea] / (0.3 * Congestion::kCellSize * Congestion::kCellSize));
    const float extra = std::min(delay, kMostDelay) * std::min(fullness * fullness, 1.0F);
    return static_cast<std::uint8_t>(
        extra < kLeastDelay ? 0 : std::min(extra * weight / Congestion::kCostPerLevel, 255.0F));
}

}  // namespace

void Navigators::restart(FieldRecord& record) {
    if (record.goal >= 0) record = {record.goal, newVersion(), 0, 1, 0, false, record.hasStandIns};
}

void Navigators::grantFields() {
    constexpr std::size_t kMostFields = 1024;
    if (!goals_.hasQueue()) return;
    std::size_t bytes = 1;
    for (std::size_t i = 0; i < meshes.size(); ++i)
        bytes = std::max(bytes, meshes[i]->sites.size() * Search::kBytesPerSite);
    const std::size_t most =
        std::min((static_cast<std::size_t>(def_.fieldMegabytes) << 20) / bytes, kMostFields);
    for (std::size_t slot = 0; slot < most; ++slot) {
        if (slot < fieldRecords_.size() && fieldRecords_[slot].goal >= 0) continue;
        reserveFor(fieldRecords_, slot + 1);
        const std::optional<std::uint32_t> goal = goals_.takeQueued();
        if (!goal) return;
        if (slot == fieldRecords_.size()) fieldRecords_.push_back({});
        goals_[*goal].field = static_cast<std::int32_t>(slot);
        withFields_ += goals_[*goal].followers;
        fieldRecords_[slot].goal = static_cast<std::int32_t>(*goal);
        sightTargets(fieldRecords_[slot], true);
    }
}

void Navigators::sightTargets(FieldRecord& record, bool isNew) {
    const std::span<Target> targets = goals_.targetsOf(goals_[record.goal]);
    const auto sighted = [&](const Target& target) {
        const bool isGone = !crowd_.characters.handles().isLive(target.character);
        return Target{
            isGone ? Vec3d{} : crowd_.characters.lane(target.character.index).feet() - meshes.origin(),
            target.character, isGone};
    };
    const auto hasMoved = [&](const Target& target) {
        constexpr double kLeastMove = 10;
        const Target now = sighted(target);
        return now.isGone != target.isGone || length(now.point - target.point) > kLeastMove;
    };
    if (!isNew && std::ranges::none_of(targets, hasMoved)) return;
    context_.forEachRange(targets[0].character ? targets.size() : 0, kStreamGrain,
                          [&](std::size_t begin, std::size_t end) {
                              for (Target& target : targets.subspan(begin, end - begin))
                                  target = sighted(target);
                          });
    restart(record);
}

std::uint32_t Navigators::growFields(float seconds, std::uint32_t budget) {
    const bool isNewMesh = std::exchange(turns_.meshVersion, meshes.version()) != meshes.version();
    if (isNewMesh) turns_.hasteLeft = kPlanSeconds / kHaste;
    std::uint32_t awaited = 0;
    for (FieldRecord& record : fieldRecords_) {
        if (record.goal < 0) continue;
        if (isNewMesh) restart(record);
        record.idleSeconds = std::min(record.idleSeconds + seconds, kRefreshSeconds);
        if (record.idleSeconds == kRefreshSeconds && goals_.targetsOf(goals_[record.goal])[0].character) {
            record.idleSeconds = 0;
            sightTargets(record, false);
        }
    }
    grantFields();
    for (const FieldRecord& record : fieldRecords_) awaited += record.awaitedSteps > 0 ? 1 : 0;
    while (fields_.size() < fieldRecords_.size()) fields_.emplace_back(context_.allocator);
    reserveFor(jobs_, fieldRecords_.size());

    // They take turns, with shares that are worth a task.
    constexpr std::uint32_t kLeastShare = 1024;
    const std::uint32_t share = std::max(budget / std::max(awaited, 1U), kLeastShare);
    const std::size_t count = fieldRecords_.size();
    std::uint32_t granted = 0, spent = 0;
    jobs_.clear();
    for (std::size_t turn = 0, first = turns_.nextField; turn < count; ++turn) {
        const auto slot = static_cast<std::uint32_t>((first + turn) % count);
        FieldRecord& record = fieldRecords_[slot];
        if (record.goal < 0) continue;
        const Goal& goal = goals_[record.goal];
        if (!fields_[slot].holds(record.version)) fields_[slot].start(*meshes[goal.mesh], record, goal.count);
        if (record.awaitedSteps > 0) record.idleSeconds = 0;
        if (record.awaitedSteps > 0 && granted < budget) {
            --record.awaitedSteps;
            spent -= record.work;
            record.work += share;
            granted += share;
            turns_.nextField = slot + 1;
            jobs_.push_back(slot | kGrows);
        } else if (fields_[slot].work() < record.work) {
            jobs_.push_back(slot);  // it has been restored
        }
    }
    context_.inZone(zones::kFields, jobs_.size(), [&] {
        context_.forEachTask(jobs_.size(), [&](std::size_t job) {
            const std::uint32_t slot = jobs_[job] & ~kGrows;
            FieldRecord& record = fieldRecords_[slot];
            const Goal& goal = goals_[record.goal];
            record.isWhole = fields_[slot].growTo(terrainOf(goal.mesh), goals_.targetsOf(goal), record.work);
            record.work = fields_[slot].work();
            if (record.isWhole) record.awaitedSteps = 0;
        });
    });
    for (const std::uint32_t job : jobs_)
        spent += (job & kGrows) != 0 ? fieldRecords_[job & ~kGrows].work : 0;
    return spent;
}

void Navigators::hearFollowers() {
    for (std::size_t slot = 0; slot < fieldRecords_.size(); ++slot) {
        FieldRecord& record = fieldRecords_[slot];
        if (std::exchange(fields_[slot].lackedStandIns, 0) != 0) {
            record.hasStandIns = true;
            restart(record);
        }
        if (std::exchange(fields_[slot].wasAwaited, 0) != 0 && !record.isWhole)
            record.awaitedSteps = kAwaitedSteps;
    }
}

void Navigators::measureCongestion(float seconds) {
    if (congestionLevels_.empty() && (!turns_.hasBodies || def_.congestionWeight == 0 || count_ == 0)) return;
    turns_.sinceCongestion += seconds;
    if (turns_.sinceCongestion < kCongestionSeconds) return;
    congestionLevels_.reserve(Congestion::kCells);
    congestionSums_.assign(kSums * Congestion::kCells + goals_.size(), 0);
    turns_.sinceCongestion = 0;
    const std::span<std::uint32_t> settledAt = std::span(congestionSums_).last(goals_.size());
    crowd_.forEachSlots(kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t slot = begin; slot < end; ++slot) {
            const ConstLane lane = crowd_.characters.awake[slot];
            if (lane.pursuit.guidance[lane.index] == simd::kUnguided || !lane.has(simd::kSettled)) continue;
            std::atomic_ref(settledAt[navigators_[crowd_.characters.awake.ids[slot]].goal])
                .fetch_add(1, std::memory_order_relaxed);
        }
    });
    crowd_.forEachSlots(zones::kCongestion, kStreamGrain, [&](std::uint32_t begin, std::uint32_t end) {
        for (std::uint32_t slot = begin; slot < end; ++slot) {
            const ConstLane lane = crowd_.characters.awake[slot];
            const CharacterDef& def = crowd_.defOf(lane);
            const bool hasStopped = lane.has(simd::kSettled) || lane.has(simd::kIgnoresInput) ||
                                    (lane.has(simd::kStopsAtGoal) && lane.pursuit.beyond[lane.index] > 0);
            if (lane.pursuit.guidance[lane.index] == simd::kUnguided || !(def.solid || def.avoids) ||
                hasStopped)
                continue;
            const Vec3d toAim = aimOf(lane) - lane.feet();
            // Those who gather at their goal, or behind those who have, are in the way of nobody who has
            // another way to it.
            const Navigator& navigator = navigators_[crowd_.characters.awake.ids[slot]];
            const float beyond = lane.pursuit.beyond[lane.index];
            const auto gathered = static_cast<float>(beyond == 0 ? goals_[navigator.goal].followers
                                                                 : settledAt[navigator.goal]);
            const double gathering =
                (beyond == 0 ? 1 : 2) * Congestion::kCellSize + 2 * def.radius * std::sqrt(gathered);
            if (navigator.lacksWay || (gathered > 0 && groundDistance(toAim, {}) + beyond < gathering))
                continue;
            const Vec3 velocity = lane.get(lane.motion.velocity);
            const double topSpeed = def.maxWalkSpeed * (1 + lane.motion.speedChange[lane.index]);
            const double pace = (velocity.x * toAim.x + velocity.y * toAim.y) /
                                std::max(groundDistance(toAim, {}) * topSpeed, 1e-3);
            std::uint32_t* sums =
                &congestionSums_[std::size_t{kSums} * Congestion::cellOf(lane.feet() - meshes.origin())];
            const auto add = [&](CongestionSum sum, double amount) {
                std::atomic_ref(sums[sum]).fetch_add(static_cast<std::uint32_t>(amount),
                                                     std::memory_order_relaxed);
            };
            add(kBodies, 1);
            add(kPace, 64 * std::clamp(pace, 0.0, 1.0));
            add(kBodyArea, 4 * def.radius * def.radius);
        }
    });

    congestionLevels_.resize(Congestion::kCells, 0);
    bool hasAny = false;
    for (std::size_t cell = 0; cell < Congestion::kCells; ++cell) {
        std::uint8_t& level = congestionLevels_[cell];
        // Half of the old level stays, so that a crowd does not swing between two ways.
        const auto mean = static_cast<std::uint8_t>(
            (level + congestionLevel(&congestionSums_[kSums * cell], def_.congestionWeight)) / 2);
        level = mean;
        hasAny |= mean != 0;
    }
    if (!hasAny) congestionLevels_.clear();
    congestion_.reset();
}

}  // namespace throng::detail::nav
