#include "core/integration/saved_drives.hpp"

#include "core/codec/archive.hpp"

namespace throng::detail {

THRONG_SHAPE(SavedDrive, kind, vector, arrivalRadius, stuckSeconds);

SavedDrive SavedDrives::describe(const ConstLane& lane) {
    using enum SavedDrive::Kind;
    const int i = lane.index;
    if (lane.pursuit.guidance[i] != simd::kUnguided) return {Navigate};
    if (lane.has(simd::kSeeks))
        return {Seek, nav::aimOf(lane), lane.pursuit.reach[i], lane.pursuit.patience[i]};
    if (lane.has(simd::kRequests)) return {Velocity, widened(lane.get(lane.pursuit.goal))};
    if ((lane.drive.nextDraw[i] & simd::kWandering) != 0) return {Wander};
    if (const Vec3 held = lane.get(lane.drive.heldInput); held != Vec3{}) return {Input, widened(held)};
    const Vec3 relative = lane.control != nullptr ? lane.get(lane.control->heldRelativeInput) : Vec3{};
    return relative != Vec3{} ? SavedDrive{RelativeInput, widened(relative)} : SavedDrive();
}

void SavedDrives::cover(std::size_t idLimit) {
    reserveFor(drives_, idLimit);
    drives_.resize(idLimit, {});
}

void SavedDrives::save(std::uint32_t id) {
    const SavedDrive drive = describe(crowd_.characters.lane(id));
    drop(id);
    if (drive.kind == SavedDrive::Kind::Navigate) navigators_.pause(id);
    drives_[id] = pursuit_.pauseRoute(id) ? SavedDrive{SavedDrive::Kind::Route} : drive;
}

void SavedDrives::restore(std::uint32_t id) {
    using enum SavedDrive::Kind;
    const SavedDrive drive = std::exchange(drives_[id], {});
    const Lane lane = crowd_.characters.lane(id);
    // A navigator goes from one order to the next without a stop, which would take it off a link.
    if (drive.kind == Navigate) return navigators_.resume(id, seekingBy(pursuit_));
    pursuit_.stop(lane, id);
    if (drive.kind == Route) pursuit_.resumeRoute(lane, id);
    if (drive.kind == Input) lane.set(lane.drive.heldInput, narrowed(drive.vector));
    if (drive.kind == RelativeInput && lane.control != nullptr)
        lane.set(lane.control->heldRelativeInput, narrowed(drive.vector));
    if (drive.kind == Wander) pursuit_.wander(lane, id);
    if (drive.kind == Velocity) pursuit_.request(lane, id, narrowed(drive.vector));
    if (drive.kind == Seek)
        pursuit_.addPursuers(Pursuit::seekInLane(
            lane, drive.vector, {.arrivalRadius = drive.arrivalRadius, .stuckSeconds = drive.stuckSeconds}));
}

void SavedDrives::drop(std::uint32_t id) {
    if (id < drives_.size()) drives_[id] = {};
    pursuit_.dropPausedRoute(id);
    navigators_.dropPaused(id);
}

void SavedDrives::shift(Vec3d offset) {
    for (SavedDrive& drive : drives_) {
        if (drive.kind == SavedDrive::Kind::Seek) drive.vector = drive.vector + offset;
    }
}

void SavedDrives::visitState(const Archive<SavedDrives>& archive) {
    archive.byCharacter(Phase::Effects, "saved_drive", &SavedDrives::drives_);
    if (!archive.isLoading()) return;
    for (const SavedDrive& drive : archive.target().drives_) {
        const double limit = drive.kind == SavedDrive::Kind::Seek ? kFarthest : kMaxSpeed;
        demand(drive.kind <= SavedDrive::Kind::Navigate && isWithin(drive.vector, limit) &&
                   drive.arrivalRadius >= 0 && drive.stuckSeconds >= 0,
               "a saved drive is out of range");
    }
}

}  // namespace throng::detail
