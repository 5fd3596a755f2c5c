// Crossing a link.
#include "core/navigation/guide.hpp"
#include "simd/navigation/follow.hpp"

namespace throng::detail::nav {
namespace {

/// A crossing that has taken this much longer than it should is given up.
constexpr float kCrossingGrace = 3;
/// A climber passes this far above the ledge, in cm.
constexpr double kLedgeClearance = 10;

float climbingSpeed(float topSpeed) { return std::min(topSpeed / 2, 300.0F); }

}  // namespace

void leaveLink(const CrowdState& crowd, const Lane& lane, Crossing& crossing) {
    const bool wasCarried = crossing.kind == LinkKind::Ladder || crossing.kind == LinkKind::Animation;
    if (wasCarried && lane.has(simd::kFlying) && crowd.defOf(lane).spawnMode != MovementMode::Flying) {
        // It drops the last bit. Finding its footing could move it, while other tasks read where it is.
        lane.motion.velocity.z[lane.index] = 0;
        crowd.giveMode(lane, simd::kFalling);
        if (crossing.navWalks) lane.motion.flags[lane.index] |= simd::kNavWalks;
    }
    crossing = {};
}

void Guide::takeLink(const Waypoint& start, const Waypoint& end) {
    LinkKind kind = start.link == kDropLink ? LinkKind::Jump : all_.meshes.options().links[start.link].kind;
    const float gravity = -tuning_.gravity;
    if (kind == LinkKind::Jump && (gravity <= 0 || !lane_.onGround())) kind = LinkKind::Ladder;
    if (crowd_.isReplica(id_)) kind = LinkKind::Host;  // the server would undo a crossing that began here
    Crossing& crossing =
        all_.crossings_[id_] = {feet_, end.position, kind, start.link, 0, 0, lane_.has(simd::kNavWalks)};
    const auto across = static_cast<float>(groundDistance(feet_, end.position));
    const auto rise = static_cast<float>(end.position.z - feet_.z);
    aimAt(feet_, true, std::max(start.remaining, kLeastBeyond), navigator_.planVersion);
    navigator_.state = NavState::OnLink;
    lane_.pursuit.guidance[lane_.index] = simd::kOnLink;
    all_.wantsSearch_[id_] = 0;
    news_ |= Navigators::kTookLink;
    if (id_ < all_.routes_.size())
        all_.routes_[id_] = {.version = all_.routes_[id_].version,
                             .meshVersion = all_.routes_[id_].meshVersion};
    if (kind == LinkKind::Host) return;

    if (kind == LinkKind::Jump) {
        // The arc's top clears both ends. On the way down it is over the far end before it is level with the
        // near.
        const float apex = std::max(rise, 0.0F) + std::max(across / 4, 0.8F * tuning_.radius);
        const float climb = std::sqrt(2 * gravity * apex);
        crossing.duration =
            climb / gravity + std::sqrt(2 * (apex - std::max(rise, -tuning_.radius)) / gravity);
        crowd_.giveMode(lane_, simd::kFalling);
        lane_.set(lane_.motion.velocity, {0, 0, climb});
        jump(crossing);
        return;
    }
    crowd_.giveMode(lane_, simd::kFlying);
    lane_.set(lane_.motion.velocity, {});
    if (kind == LinkKind::Ladder) crossing.duration = (across + std::abs(rise)) / climbingSpeed(topSpeed());
}

bool Guide::crossLink() {
    Crossing& crossing = all_.crossings_[id_];
    crossing.elapsed += seconds_;
    // The time on a link counts only if it falls short.
    float& stalled = lane_.pursuit.stalled[lane_.index];
    stalled = std::max(stalled - seconds_, 0.0F);
    bool isOver = false;
    if (crossing.kind == LinkKind::Host) {
        const double range = 3 * tuning_.radius;
        isOver = lane_.onGround() &&
                 (length(feet_ - crossing.to) < std::min(range, length(feet_ - crossing.from)) ||
                  length(feet_ - crossing.from) > range);
    } else if (crossing.kind == LinkKind::Animation) {
        aimAt(feet_, true, lane_.pursuit.beyond[lane_.index], navigator_.planVersion);
        isOver = crossing.elapsed > crossing.duration;
    } else {
        // A teleport ends it too.
        const double span = length(crossing.to - crossing.from);
        isOver = length(feet_ - crossing.to) > 2 * span + 4 * tuning_.radius ||
                 crossing.elapsed > 2 * crossing.duration + kCrossingGrace ||
                 (crossing.kind == LinkKind::Jump ? jump(crossing) : climb(crossing));
    }
    lane_.pursuit.guidance[lane_.index] = isOver ? simd::kGuided : simd::kOnLink;
    if (!isOver) return false;
    if (length(feet_ - crossing.to) >
        std::max<double>(length(crossing.to - crossing.from) / 2, tuning_.radius))
        stalled += crossing.kind == LinkKind::Host ? 0 : crossing.elapsed;
    leaveLink(crowd_, lane_, crossing);
    navigator_.state = NavState::OnItsWay;
    aimAt(feet_, true, lane_.pursuit.beyond[lane_.index], navigator_.planVersion);
    return !lane_.has(simd::kFalling);
}

void Guide::hopIfTripped() {
    // Movement steps over a slanted riser only if one move takes it to the top edge, which a slow one does
    // not, and never over a spike.
    const bool isHeldUp = lane_.pursuit.stalled[lane_.index] > 2 * simd::kHeldUpSeconds;
    const bool slides =
        lane_.has(simd::kBlocked) && lane_.motion.blockNormal.z[lane_.index] > simd::kLeastRiserZ;
    if (!(isHeldUp || slides) || lane_.has(simd::kKeptOut) || !lane_.onGround() ||
        navigator_.state == NavState::OnLink || tuning_.gravity >= 0)
        return;
    const Vec3d toAim = aimOf(lane_) - lane_.feet();
    const double distance = groundDistance(toAim, {});
    if (distance <= (lane_.pursuit.beyond[lane_.index] == 0 ? lane_.pursuit.reach[lane_.index] : 1)) return;
    const Vec3d ahead = Vec3d{toAim.x, toAim.y, 0} * (1 / distance);
    // It need not wait where the mesh leads over the riser, along which it might slide off a ledge.
    if (!isHeldUp &&
        !terrain_.mesh.walk(spot_, spot_.position + ahead * std::min<double>(distance, 2 * tuning_.radius))
             .reachesEnd)
        return;
    const auto meetsRiser = [&](double height, float radius, double leastCosine) {
        const Cast cast = {.origin = lane_.feet() + Vec3d{0, 0, height},
                           .direction = narrowed(ahead),
                           .length = 1.3F * tuning_.radius - radius,
                           .radius = radius,
                           .layers = crowd_.defOf(lane_).collisionLayers};
        const Vec3d normal = widened(crowd_.levelState().cast(crowd_.levelState().view(), cast).normal);
        return normal.z > simd::kLeastRiserZ && normal.z < tuning_.walkableZ &&
               dot(ahead, normal) < -leastCosine * groundDistance(normal, {});
    };
    // A wall that it merely leans on lies beside its way. Off the mesh, anything low may be in the way.
    const bool isOffMesh = groundDistance(feet_, spot_.position) > tuning_.radius / 2;
    if (!meetsRiser(0.4 * tuning_.radius, 0, 0.5) &&
        !(isOffMesh && meetsRiser(tuning_.radius, tuning_.radius, 0)))
        return;
    if (crowd_.isReplica(id_)) {  // a move can tell the server of a jump, but not of a hop
        if (!lane_.has(simd::kIgnoresInput)) lane_.motion.flags[lane_.index] |= simd::kJumpRequested;
        return;
    }
    const float climb = std::sqrt(-2 * tuning_.gravity * tuning_.stepHeight);
    crowd_.giveMode(lane_, simd::kFalling);
    const double speed = std::min<double>(climb / 3, lane_.has(simd::kStopsAtGoal) ? 3 * distance : kHuge);
    lane_.set(lane_.motion.velocity, narrowed(ahead * speed) + Vec3{0, 0, climb});
}

bool Guide::jump(const Crossing& crossing) {
    if (!lane_.has(simd::kFalling)) return true;
    // It is steered all the way, so that a wall that it brushes does not leave it short.
    const float left = std::max({crossing.duration - crossing.elapsed, 0.1F, seconds_});
    const Vec3 velocity = narrowed(crossing.to - feet_) * (1 / left);
    lane_.motion.velocity.x[lane_.index] = velocity.x;
    lane_.motion.velocity.y[lane_.index] = velocity.y;
    aimAt(feet_, true, lane_.pursuit.beyond[lane_.index], navigator_.planVersion);
    lane_.pursuit.guidance[lane_.index] = simd::kOnLink;
    return false;
}

bool Guide::climb(const Crossing& crossing) {
    if (!lane_.has(simd::kFlying)) return true;
    const double stride = climbingSpeed(topSpeed()) * seconds_;
    const double top = std::max(crossing.from.z, crossing.to.z) + kLedgeClearance;
    const bool isOverEnd = groundDistance(feet_, crossing.to) < std::max<double>(stride, tuning_.radius / 4);
    // Bodies that meet at the top keep each other from the very spot, so one who is past it goes down too.
    const bool goesDown =
        isOverEnd || (crossing.to.z < crossing.from.z - kLedgeClearance &&
                      (feet_.z < crossing.from.z - kLedgeClearance ||
                       dot(flatOffset(crossing.to, feet_), flatOffset(crossing.from, crossing.to)) > 0));
    if (goesDown && feet_.z < crossing.to.z + 2 * kLedgeClearance &&
        feet_.z > crossing.to.z - kLedgeClearance)
        return true;
    const Vec3d next = goesDown                              ? crossing.to
                       : feet_.z < top - kLedgeClearance / 2 ? Vec3d{feet_.x, feet_.y, top}
                                                             : Vec3d{crossing.to.x, crossing.to.y, top};
    // A seeker asks for no more than takes it to its goal in one step, so this sets its speed.
    const Vec3d move = (next - feet_) * std::min(stride / std::max(length(next - feet_), 1e-3), 1.0);
    lane_.set(lane_.motion.velocity, narrowed(move * (1 / std::max<double>(seconds_, 1e-6))));
    aimAt(feet_ + move, false, lane_.pursuit.beyond[lane_.index], navigator_.planVersion);
    return false;
}

}  // namespace throng::detail::nav
