#include "core/integration/attack_slots.hpp"

#include <atomic>

#include "core/integration/slot_planner.hpp"

namespace throng::detail {

THRONG_SHAPE(SlotRing, taken, yaw, freedAt, queuedAt);
THRONG_SHAPE(Engagement, stage, approach, isTurning, awaitsDrive, savesDrive, serial, target, sectors,
             slotYaw, heading, reach, nearest, goal, since, turnedAt);

namespace {

using gameplay::Approach;
using SlotRole = gameplay::EngagePlan::Role;
using SlotStage = Engagement::Stage;

/// One who has been outbid tries again after this many seconds.
constexpr float kOutbidSeconds = 0.03F;
/// One who stands turns toward its target if it is off by more than this, in degrees.
constexpr float kFacingTolerance = 20;

/// The greatest is the nearest's, or else the lowest id's.
std::uint64_t bidOf(const gameplay::Lookup& lookup) {
    return ~(std::uint64_t{std::bit_cast<std::uint32_t>(lookup.plan.distance)} << 32 | lookup.id);
}

template <class T>
void raiseAtomically(T& shared, T value) {
    const std::atomic_ref atomic(shared);
    T seen = atomic.load(std::memory_order_relaxed);
    while (seen < value && !atomic.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
    }
}

/// 0 for one whose movement does not turn it.
float yawRateOf(const CrowdState& crowd, const ConstLane& lane) {
    const CharacterDef& type = crowd.defOf(lane);
    const bool isHeld = lane.has(simd::kIgnoresInput) || lane.has(simd::kHostDriven);
    return !type.orientToMovement || isHeld ? 0 : type.yawRate < 0 ? kMaxSpeed : type.yawRate;
}

}  // namespace

AttackSlots::AttackSlots(CrowdState& crowd, Pursuit& pursuit, nav::Navigators& navigators)
    : crowd_(crowd),
      pursuit_(pursuit),
      navigators_(navigators),
      engagements_(crowd.context.allocator),
      rings_(crowd.context.allocator),
      savedDrives_(crowd, pursuit, navigators),
      pending_(crowd.context.allocator),
      bids_(crowd.context.allocator) {}

void AttackSlots::cover(std::size_t idLimit) {
    pending_.cover(idLimit);
    savedDrives_.cover(idLimit);
    reserveFor(engagements_, idLimit);
    reserveFor(rings_, idLimit);
    reserveFor(bids_, idLimit);
    engagements_.resize(idLimit, {});
    rings_.resize(idLimit, {});
    bids_.resize(idLimit, 0);
}

bool AttackSlots::plan(gameplay::Lookup& lookup, Character target) {
    if (!planEngagement({crowd_, *state_, navigators_.meshes, engagements_, rings_}, target, lookup))
        return false;
    if (lookup.plan.role == SlotRole::Bids) raiseAtomically(bids_[lookup.found.index], bidOf(lookup));
    return true;
}

bool AttackSlots::takeBid(const gameplay::Lookup& lookup) {
    std::uint64_t own = bidOf(lookup);
    return std::atomic_ref(bids_[lookup.found.index])
        .compare_exchange_strong(own, 0, std::memory_order_relaxed);
}

void AttackSlots::freeSlot(Engagement& engagement, Time now) {
    const std::uint64_t sectors = std::exchange(engagement.sectors, 0);
    if (sectors == 0 || !crowd_.characters.handles().isLive(engagement.target)) return;
    SlotRing& ring = rings_[engagement.target.index];
    std::atomic_ref(ring.taken).fetch_and(~sectors, std::memory_order_relaxed);
    raiseAtomically(ring.freedAt, now);
}

void AttackSlots::advance(Engagement& engagement, const gameplay::Lookup& lookup, Time now) {
    const gameplay::EngagePlan& plan = lookup.plan;
    SlotRing& ring = rings_[lookup.found.index];
    if (plan.role == SlotRole::Stands) {
        engagement.stage = SlotStage::Standing;
    } else if (plan.role == SlotRole::Closes) {
        if (std::exchange(engagement.stage, SlotStage::Closing) == SlotStage::Closing &&
            plan.distance >= engagement.nearest)
            return;
    } else if (plan.role == SlotRole::Bids) {
        freeSlot(engagement, now);
        std::atomic_ref(ring.taken).fetch_or(plan.sectors, std::memory_order_relaxed);
        ring.yaw = plan.ringYaw;
        engagement.stage = SlotStage::Closing;
        engagement.sectors = plan.sectors;
        engagement.slotYaw = plan.slotYaw;
    } else {
        const bool givesUp = engagement.sectors != 0 && engagement.target == lookup.found;
        if (std::exchange(engagement.stage, SlotStage::Waiting) != SlotStage::Waiting)
            engagement.since = givesUp ? now : 0;
        freeSlot(engagement, now);
        if (plan.role == SlotRole::Queues) raiseAtomically(ring.queuedAt, now);
        return;
    }
    constexpr float kLeastProgress = 10;
    engagement.nearest = plan.distance - kLeastProgress;
    engagement.since = now;
}

std::optional<float> AttackSlots::follow(const gameplay::Lookup& lookup, Time now, std::ptrdiff_t& pursuers) {
    const gameplay::EngagePlan& plan = lookup.plan;
    const Id id = lookup.id;
    Engagement& own = engagements_[id];
    // Another of its abilities may have taken its slot away since the plan was made.
    const bool hasLostSlot =
        plan.role >= SlotRole::Closes && (own.sectors == 0 || own.serial != lookup.serial);
    if (hasLostSlot || (plan.role == SlotRole::Bids && !takeBid(lookup))) return kOutbidSeconds;
    own.savesDrive |= !own.awaitsDrive && !isDriving(id);
    advance(own, lookup, now);
    own.serial = lookup.serial;
    own.target = lookup.found;
    own.approach = plan.approach;
    own.heading = plan.heading;
    own.reach = state_->book.steps[lookup.step].reach;
    own.goal = plan.approach == Approach::Seek ? lookup.place : Vec3d();

    const ConstLane lane = crowd_.characters.lane(id);
    const bool navigates = plan.approach == Approach::Navigate;
    if (own.savesDrive || own.awaitsDrive || (navigates ? !isDriving(id) : !pursuit_.isAllInLane(lane, id))) {
        own.awaitsDrive = true;
        pending_.add(id);
    } else if (!navigates) {
        pursuers += driveInLane(id);
    }
    own.isTurning = plan.approach == Approach::Stand && yawRateOf(crowd_, lane) > 0 &&
                    std::abs(signedDegrees(plan.heading - lane.motion.yaw[lane.index])) > kFacingTolerance;
    if (!own.isTurning) return plan.role == SlotRole::Stands ? std::nullopt : std::optional(plan.seconds);
    own.turnedAt = now;
    return 0.0F;
}

bool AttackSlots::turn(Id id, std::uint32_t serial, Time now) {
    if (id >= engagements_.size() || !engagements_[id].isTurning || engagements_[id].serial != serial)
        return false;
    Engagement& own = engagements_[id];
    const Lane lane = crowd_.characters.lane(id);
    const float rate = yawRateOf(crowd_, lane);
    const float most = rate * static_cast<float>(gameplay::toSeconds(now - std::exchange(own.turnedAt, now)));
    float& yaw = lane.motion.yaw[lane.index];
    const float off = signedDegrees(own.heading - yaw);
    yaw = signedDegrees(yaw + std::min(std::max(off, -most), most));
    own.isTurning = rate > 0 && std::abs(off) > most && isDriving(id);
    return own.isTurning;
}

void AttackSlots::release(Id id, std::uint32_t serial, Time now) {
    if (id >= engagements_.size() || engagements_[id].serial != serial || !engagements_[id].isActive())
        return;
    Engagement& own = engagements_[id];
    freeSlot(own, now);
    own.stage = SlotStage::Ended;
    own.isTurning = false;
    own.since = now;
    pending_.add(id);
}

void AttackSlots::leave(Id id, Time now) {
    if (id >= engagements_.size() || engagements_[id].stage == SlotStage::None) return;
    freeSlot(engagements_[id], now);
    engagements_[id] = {SlotStage::Left};
    pending_.add(id);
}

bool AttackSlots::isDriving(Id id) const {
    const Engagement& own = engagements_[id];
    if (own.stage == SlotStage::None || own.stage == SlotStage::Left) return false;
    if (own.approach == Approach::Navigate)
        return navigators_.hasOrder(id, own.target, {}, {.arrivalRadius = own.reach});
    const SavedDrive drive = SavedDrives::describe(crowd_.characters.lane(id));
    if (own.approach == Approach::Stand) return drive.kind == SavedDrive::Kind::Idle;
    return drive.kind == SavedDrive::Kind::Seek && isWithin(drive.vector - own.goal, 1.0);
}

/// One whose ability has ended still is, until it has gone back to its drive.
bool AttackSlots::isEngaged(Id id) const {
    return id < engagements_.size() &&
           (engagements_[id].isActive() || engagements_[id].stage == SlotStage::Ended);
}

void AttackSlots::saveDriveLater(Id id) {
    engagements_[id].savesDrive = engagements_[id].awaitsDrive = true;
    pending_.add(id);
}

void AttackSlots::noteDrives(std::span<const Character> characters) {
    if (engagements_.empty()) return;
    for (const Character character : characters) {
        if (isEngaged(character.index)) saveDriveLater(character.index);
    }
}

bool AttackSlots::noteOrder(Id id) {
    if (!isEngaged(id)) return false;
    if (navigators_.isPaused(id) && !engagements_[id].savesDrive && isDriving(id)) return true;
    saveDriveLater(id);
    return false;
}

int AttackSlots::driveInLane(Id id) {
    const Lane lane = crowd_.characters.lane(id);
    const Engagement& own = engagements_[id];
    if (own.approach == Approach::Stand || !isWithin(own.goal, kMaxCoordinate))
        return Pursuit::stopInLane(lane);
    // These goals are not the host's, so it hears of no arrival and of nobody who is stuck.
    const int change =
        Pursuit::seekInLane(lane, own.goal, {.stuckSeconds = std::numeric_limits<float>::infinity()});
    lane.pursuit.flags[lane.index] |= simd::kHasReached;
    return change;
}

Status AttackSlots::changeDrive(Id id) {
    Engagement& own = engagements_[id];
    if (own.savesDrive) savedDrives_.save(id);
    own.savesDrive = own.awaitsDrive = false;
    const bool mayChase =
        crowd_.characters.handles().isLive(own.target) && !crowd_.characters.lane(id).isTurned();
    if (own.approach == Approach::Navigate && !mayChase) own.approach = Approach::Stand;
    const Character owner = crowd_.characters.handles().at(id);
    if (own.approach == Approach::Navigate)
        return navigateCharacters(navigators_, pursuit_, {&owner, 1}, {}, {&own.target, 1},
                                  {.arrivalRadius = own.reach});
    pursuit_.stop(crowd_.characters.lane(id), id);
    pursuit_.addPursuers(driveInLane(id));
    return {};
}

void AttackSlots::changeDrives() {
    pending_.forEach([&](Id id) {
        const Engagement& own = engagements_[id];
        if (own.awaitsDrive) state_->faults.note(guarded([&] { return changeDrive(id); }));
        // An ability that starts again in the next step goes on without a break.
        if (own.awaitsDrive || (own.stage == SlotStage::Ended && own.since == state_->now)) return;
        pending_.remove(id);
        if (own.isActive()) return;
        isDriving(id) ? savedDrives_.restore(id) : savedDrives_.drop(id);
        engagements_[id] = {};
    });
}

void AttackSlots::forget(Id id) {
    savedDrives_.drop(id);
    if (id < engagements_.size()) {
        freeSlot(engagements_[id], state_->now);
        engagements_[id] = {};
        pending_.remove(id);
    }
    if (id < rings_.size()) rings_[id] = {};
}

void AttackSlots::shift(Vec3d offset) {
    savedDrives_.shift(offset);
    for (Engagement& own : engagements_) {
        if (own.approach == Approach::Seek) own.goal = own.goal + offset;
    }
}

void AttackSlots::checkLoaded(const HandleTable<Character>& live) {
    const auto isYaw = [](float yaw) { return std::abs(yaw) <= 180; };
    const auto isPast = [&](Time time) { return time >= 0 && time <= state_->now; };
    if (!engagements_.empty() || !rings_.empty()) cover(live.indexLimit());
    Array<std::uint64_t> held(rings_.size(), 0, crowd_.context.allocator);
    for (Id id = 0; id < engagements_.size(); ++id) {
        const Engagement& own = engagements_[id];
        const bool holds = own.stage == SlotStage::Closing || own.stage == SlotStage::Standing;
        demand(own.stage <= SlotStage::Left && own.approach <= Approach::Navigate &&
                   holds == (own.sectors != 0) && isYaw(own.slotYaw) && isYaw(own.heading) &&
                   isWithin(own.goal, kFarthest) && isPast(own.since) && isPast(own.turnedAt) &&
                   isYaw(rings_[id].yaw) && isPast(rings_[id].freedAt) && isPast(rings_[id].queuedAt),
               "an attack slot is out of range");
        if (own.awaitsDrive || own.stage >= SlotStage::Ended) pending_.add(id);
        if (!live.isLive(own.target)) continue;
        demand((held[own.target.index] & own.sectors) == 0, "an attack slot is held twice");
        held[own.target.index] |= own.sectors;
    }
    demand(std::ranges::equal(held, rings_, {}, {}, &SlotRing::taken), "an attack slot is held by nobody");
}

void AttackSlots::visitState(const Archive<AttackSlots>& archive) {
    archive.byCharacter(Phase::Effects, "engagement", &AttackSlots::engagements_);
    archive.byCharacter(Phase::Effects, "slot_ring", &AttackSlots::rings_);
    archive.visit(&AttackSlots::savedDrives_);
    archive.part(&AttackSlots::pending_).copied(&gameplay::IdSet::words);
    if (archive.isLoading()) archive.target().checkLoaded(*archive.pass().characters);
}

}  // namespace throng::detail
