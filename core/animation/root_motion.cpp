#include "core/animation/root_motion.hpp"

#include "core/animation/animator_state.hpp"

namespace throng::detail {
namespace {

/// Lists of characters are prefetched in parts this long.
constexpr std::size_t kFetched = 32;

THRONG_FETCHER void prefetchStance(const ConstLane& lane) {
    prefetchAll(lane.motion.anchor, lane.motion.feet, lane.motion.yaw, lane.control->flags);
}

class WorldPoseSource final : public PoseSource {
public:
    explicit WorldPoseSource(const CrowdState& crowd) : crowd_(crowd) {}

    void gather(std::span<const std::int32_t> ids, float seconds, simd::PlayChunk& chunk) const override {
        constexpr std::size_t kAhead = 4;
        for (std::size_t i = 0; i < ids.size(); ++i) {
            if (i + kAhead < ids.size()) prefetchStance(crowd_.characters.lane(ids[i + kAhead]));
            const ConstLane lane = crowd_.characters.lane(ids[i]);
            const Vec3d feet = lane.feet();
            for (int axis = 0; axis < 3; ++axis) chunk.feet[axis][i] = feet[axis];
            chunk.yaw[i] = yawOf(lane);
            chunk.halfHeight[i] = lane.motion.halfHeight[lane.index];
            chunk.seconds[i] = crowd_.characters.isAsleep(ids[i]) ? 0 : seconds;
        }
    }
    void expect(std::span<const Character> characters) const override {
        crowd_.characters.prefetchLanes(
            characters, [](const ConstLane& lane) THRONG_FETCHER_LAMBDA { prefetchStance(lane); });
    }
    [[nodiscard]] std::optional<GroundPose> of(Character character) const override {
        if (!crowd_.characters.handles().isLive(character)) return std::nullopt;
        const ConstLane lane = crowd_.characters.lane(character.index);
        return GroundPose{lane.feet(), yawOf(lane)};
    }
    [[nodiscard]] bool isPaused(Character character) const override {
        return crowd_.characters.isAsleep(character.index);
    }

private:
    /// As the move will find it, once it has copied the control rotation.
    [[nodiscard]] float yawOf(const ConstLane& lane) const {
        const bool copies =
            lane.has(simd::kHasView) && !lane.has(simd::kHostDriven) && crowd_.defOf(lane).copyControlYaw;
        return copies ? lane.control->view.y[lane.index] : lane.motion.yaw[lane.index];
    }

    const CrowdState& crowd_;
};

Vec3 withinTopSpeed(Vec3d velocity) {
    const double speed = length(velocity);
    return narrowed(speed > kMaxSpeed ? velocity * (kMaxSpeed / speed) : velocity);
}

bool isSimulated(const ConstLane& lane) { return !lane.has(simd::kHostDriven) && !lane.has(simd::kNoMode); }

void finish(const Lane& lane, const Sources::Ending& ending) {
    Vec3d velocity = widened(lane.get(lane.motion.velocity));
    if (ending.finish == SourceFinish::Clamp) {
        const double across = length({velocity.x, velocity.y, 0});
        const double share = across > ending.speed ? ending.speed / across : 1;
        velocity = {velocity.x * share, velocity.y * share, std::min<double>(velocity.z, ending.speed)};
    } else {
        velocity = (ending.finish == SourceFinish::Keep ? velocity : Vec3d()) + widened(ending.velocity);
    }
    if (lane.onGround()) velocity.z = 0;
    lane.set(lane.motion.velocity, withinTopSpeed(velocity));
}

/// A source may lift a walker off the ground, which a clip never does.
void liftOff(const CrowdState& crowd, const Lane& lane, const RootMotion& motion, float climb,
             float seconds) {
    const float gravity = crowd.types[lane.motion.type[lane.index]].tuning.gravity;
    if (!lane.onGround() || climb + (motion.liftsOffAtOnce ? 0 : gravity * seconds) <= 0) return;
    lane.motion.flags[lane.index] |= simd::kFalling;
    lane.motion.regionKind[lane.index] = simd::kNoRegion;
}

void applyMotion(const CrowdState& crowd, const Lane& lane, const RootMotion& motion, float seconds) {
    Vec3 velocity = withinTopSpeed(widened(motion.translation) * (1.0 / seconds));
    std::int32_t& orders = lane.control->flags[lane.index];
    if (motion.kind != RootMotion::Kind::Played) liftOff(crowd, lane, motion, velocity.z, seconds);
    if (motion.kind == RootMotion::Kind::Added) {
        orders |= simd::kAddsVelocity;
        lane.set(lane.control->addedVelocity, velocity);
        return;
    }
    const bool movesIn3d = (lane.motion.flags[lane.index] & simd::kMovesIn3d) != 0;
    if (motion.kind == RootMotion::Kind::Played ? movesIn3d : !motion.ignoresZ && !lane.onGround()) {
        orders |= simd::kKeepsClimb;
    } else {
        velocity.z = lane.motion.velocity.z[lane.index];
    }
    lane.set(lane.motion.velocity, velocity);
    lane.motion.flags[lane.index] |= simd::kKeepsVelocity;
    orders |= simd::kTurnsWithRoot | (motion.allowsTurning ? 0 : simd::kTurnsOnlyWithRoot);
    lane.control->rootTurn[lane.index] = motion.turn;
}

}  // namespace

void RootMotionFeed::prepare(CrowdState& crowd) {
    if (!animator_.isBusy()) return;
    crowd.characters.addControlBlocks();
    reserveFor(moved_, animator_.players.size() + animator_.sources.size());
}

Status RootMotionFeed::feed(CrowdState& crowd, float seconds) {
    // Abilities may have started clips since the step began. Without the memory for those, all clips wait.
    THRONG_TRY(guarded([&] {
        prepare(crowd);
        return Status();
    }));
    CharacterStore& characters = crowd.characters;
    // A character is listed twice at most, and then side by side. Each task takes whole characters.
    const auto forEachMoved = [&](const auto& fetch, const auto& visit) {
        const auto startOf = [&](std::size_t i) {
            return i > 0 && i < moved_.size() && moved_[i] == moved_[i - 1] ? i + 1 : i;
        };
        crowd.context.forEachRange(moved_.size(), kMoveGrain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t i = startOf(begin); i < startOf(end); ++i) {
                if (i % kFetched == 0)
                    characters.prefetchLanes(
                        std::span(moved_).subspan(i, std::min(kFetched, moved_.size() - i)), fetch);
                if (characters.handles().isLive(moved_[i])) visit(characters.lane(moved_[i].index), i);
            }
        });
    };
    const auto fetchFlags = [](const ConstLane& lane) THRONG_FETCHER_LAMBDA {
        prefetchAll(lane.motion.flags, lane.control->flags);
    };
    const auto fetchMotion = [](const ConstLane& lane) THRONG_FETCHER_LAMBDA {
        prefetchAll(lane.motion.flags, lane.motion.velocity, lane.control->flags, lane.control->rootTurn);
    };
    forEachMoved(fetchFlags, [](const Lane& lane, std::size_t /*i*/) {
        lane.motion.flags[lane.index] &= ~simd::kKeepsVelocity;
        lane.control->flags[lane.index] &= ~simd::kRootMotionFlags;
    });

    Status fault = animator_.step(seconds, WorldPoseSource(crowd));
    for (const Sources::Ending& ending : animator_.sources.endings()) {
        if (const Lane lane = characters.lane(ending.character.index); isSimulated(lane))
            finish(lane, ending);
    }
    moved_.resize(seconds < kShortestMotion ? 0 : animator_.motions.size());
    for (std::size_t i = 0; i < moved_.size(); ++i) moved_[i] = animator_.motions[i].character;
    forEachMoved(fetchMotion, [&](const Lane& lane, std::size_t i) {
        if (isSimulated(lane) && !characters.isAsleep(moved_[i].index))
            applyMotion(crowd, lane, animator_.motions[i], seconds);
    });

    for (const Event& event : animator_.published.events) {
        if (characters.handles().isLive(event.character)) crowd.events.add(event);
    }
    crowd.events.dropped += animator_.published.dropped;
    return fault;
}

void RootMotionFeed::removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) { animator_.forget(id); }
void RootMotionFeed::shift(Vec3d offset) { animator_.shift(offset); }

}  // namespace throng::detail
