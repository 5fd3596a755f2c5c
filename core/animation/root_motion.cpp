#include "core/animation/root_motion.hpp"

#include "core/animation/animator_state.hpp"
#include "core/base/pipeline.hpp"

namespace throng::detail {
namespace {

THRONG_FETCHER void prefetchSlot(const CharacterStore& characters, Character character) {
    characters.prefetchLanes({&character, 1}, [](const ConstLane& /*lane*/) {});
}

class WorldPoseSource final : public PoseSource {
public:
    explicit WorldPoseSource(const CrowdState& crowd)
        : crowd_(crowd), mayCopyYaw_(std::ranges::any_of(crowd.typeDefs, &CharacterDef::copyControlYaw)) {}

    void gather(std::span<const std::int32_t> ids, float seconds, simd::PlayChunk& chunk) const override {
        const CharacterStore& characters = crowd_.characters;
        runPipelined<4>(
            ids.size(),
            [&](std::size_t i) {
                const ConstLane lane = characters.lane(ids[i]);
                const Vec3d feet = lane.feet();
                for (int axis = 0; axis < 3; ++axis) chunk.feet[axis][i] = feet[axis];
                chunk.yaw[i] = yawOf(lane);
                chunk.halfHeight[i] = lane.motion.halfHeight[lane.index];
                chunk.seconds[i] = crowd_.ownSeconds(ids[i], seconds);
                return true;
            },
            [&](std::size_t i)
                THRONG_FETCHER_LAMBDA { prefetchSlot(characters, {static_cast<std::uint32_t>(ids[i])}); },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA {
                prefetchStance(characters.lane(ids[i]));
                prefetch(characters.lane(ids[i]).motion.halfHeight);
            });
        chunk.hasUps = crowd_.hasGravity();
        for (std::size_t i = 0; chunk.hasUps && (i < ids.size() || i % simd::kPlayersPerBlock != 0); ++i) {
            const Vec3 up = i < ids.size() ? narrowed(characters.lane(ids[i]).up()) : Vec3{0, 0, 1};
            for (int axis = 0; axis < 3; ++axis) chunk.up[axis][i] = up[axis];
        }
    }
    void expectSoon(Character character) const override { prefetchSlot(crowd_.characters, character); }
    void expect(Character character) const override {
        if (crowd_.characters.handles().isLive(character))
            prefetchStance(crowd_.characters.lane(character.index));
    }
    [[nodiscard]] std::optional<GroundPose> of(Character character) const override {
        if (!crowd_.characters.handles().isLive(character)) return std::nullopt;
        const ConstLane lane = crowd_.characters.lane(character.index);
        return GroundPose{lane.feet(), yawOf(lane)};
    }
    [[nodiscard]] std::optional<GroundPose> seenBy(std::uint32_t id, Character character) const override {
        std::optional<GroundPose> groundPose = of(character);
        if (groundPose && crowd_.hasGravity())
            groundPose->yaw =
                frameOf(crowd_.characters.handles().at(id)).yawFrom(frameOf(character), groundPose->yaw);
        return groundPose;
    }
    [[nodiscard]] Frame frameOf(Character character) const override {
        if (!crowd_.hasGravity() || !crowd_.characters.handles().isLive(character)) return {};
        return crowd_.characters.lane(character.index).frame();
    }
    [[nodiscard]] bool isPaused(Character character) const override {
        return crowd_.characters.isAsleep(character.index);
    }

private:
    THRONG_FETCHER void prefetchStance(const ConstLane& lane) const {
        prefetchAll(lane.motion.anchor, lane.motion.feet, lane.motion.yaw);
        if (mayCopyYaw_ && lane.control != nullptr) prefetch(lane.control->flags);
    }
    /// As the move will find it, once it has copied the control rotation.
    [[nodiscard]] float yawOf(const ConstLane& lane) const {
        const bool copies = mayCopyYaw_ && lane.has(simd::kHasView) && !lane.has(simd::kHostDriven) &&
                            crowd_.defOf(lane).copyControlYaw;
        return copies ? lane.control->view.y[lane.index] : lane.motion.yaw[lane.index];
    }

    const CrowdState& crowd_;
    bool mayCopyYaw_;
};

Vec3 withinTopSpeed(Vec3d velocity) {
    if (dot(velocity, velocity) <= double{kMaxSpeed} * kMaxSpeed) return narrowed(velocity);
    return narrowed(velocity * (kMaxSpeed / length(velocity)));
}

bool isSimulated(const ConstLane& lane) { return !lane.has(simd::kHostDriven) && !lane.has(simd::kNoMode); }

void finish(const Lane& lane, const Sources::Ending& ending) {
    Vec3d velocity = widened(lane.get(lane.motion.velocity));
    if (ending.finish == SourceFinish::Clamp) {
        const double across = length({velocity.x, velocity.y, 0});
        const double share = across > ending.speed ? ending.speed / across : 1;
        velocity = {velocity.x * share, velocity.y * share, std::min<double>(velocity.z, ending.speed)};
    } else {
        velocity = ending.finish == SourceFinish::Keep ? velocity + widened(ending.velocity)
                                                       : Vec3d() + widened(lane.toFrame(ending.velocity));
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

void takeDownFlags(const Lane& lane) {
    lane.motion.flags[lane.index] &= ~simd::kKeepsVelocity;
    lane.control->flags[lane.index] &= ~simd::kRootMotionFlags;
}

/// A task's share of a list.
std::span<Character> shareOf(Array<Character>& list, std::size_t task, std::size_t tasks) {
    return std::span(list).first(list.size() * (task + 1) / tasks).subspan(list.size() * task / tasks);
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
    for (Array<Character>* const list : {&moved_, &movedBefore_})
        reserveFor(*list, animator_.players.size() + animator_.sources.size());
}

void RootMotionFeed::carryOut(const CrowdState& crowd, std::span<ClipRequest> requests) {
    const float share = 1.0F / static_cast<float>(std::max<std::size_t>(crowd.characters.awake.size(), 1));
    for (ClipRequest& request : requests)
        request.locality = static_cast<float>(crowd.characters.slotOf(request.owner.index)) * share;
    animator_.carryOut(requests, WorldPoseSource(crowd));
}

void RootMotionFeed::applyMotions(CrowdState& crowd, std::size_t begin, std::size_t end, float seconds) {
    CharacterStore& characters = crowd.characters;
    const std::span<const RootMotion> motions = std::span(animator_.motions).subspan(begin, end - begin);
    runPipelined<4>(
        motions.size(),
        [&](std::size_t i) {
            const RootMotion& motion = motions[i];
            const Lane lane = characters.lane(motion.character.index);
            moved_[begin + i] = motion.character;
            if (motion.kind == RootMotion::Kind::Played) takeDownFlags(lane);
            const float own = crowd.ownSeconds(motion.character.index, seconds);
            if (own >= kShortestMotion && isSimulated(lane)) applyMotion(crowd, lane, motion, own);
            return true;
        },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA { prefetchSlot(characters, motions[i].character); },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA {
            const ConstLane lane = characters.lane(motions[i].character.index);
            prefetchAll(lane.motion.flags, lane.motion.velocity, lane.control->flags, lane.control->rootTurn);
        });
}

Status RootMotionFeed::feed(CrowdState& crowd, float seconds) {
    // Abilities may have started clips since the step began. Without the memory for those, all clips wait.
    THRONG_TRY(guarded([&] {
        prepare(crowd);
        return Status();
    }));
    CharacterStore& characters = crowd.characters;
    const WorldPoseSource poseSource(crowd);
    const std::size_t tasks = animator_.beginStep(poseSource);
    moved_.swap(movedBefore_);
    Status fault;
    // Targets are read from anywhere in the crowd, so nobody's lane changes until all have played.
    crowd.context.inZone(zones::kRootMotion, animator_.players.size() + animator_.sources.size(), [&] {
        crowd.context.forEachTask(tasks, [&](std::size_t task) {
            animator_.play(task, seconds, poseSource);
            // Those who are left have flags that no player's motion will replace.
            for (Character& character : shareOf(movedBefore_, task, tasks)) {
                if (animator_.players.slotOf(character.index)) character = {};
            }
        });
        fault = animator_.completeMotions(seconds, poseSource);
    });
    for (const Sources::Ending& ending : animator_.sources.endings()) {
        if (const Lane lane = characters.lane(ending.character.index); isSimulated(lane))
            finish(lane, ending);
    }
    moved_.resize(animator_.motions.size());
    const std::size_t played = animator_.players.size();
    crowd.context.forEachTask(tasks, [&](std::size_t task) {
        for (const Character& character : shareOf(movedBefore_, task, tasks)) {
            const bool repeats =  // with a second motion from sources
                &character != movedBefore_.data() && *(&character - 1) == character;
            if (character && !repeats && characters.handles().isLive(character))
                takeDownFlags(characters.lane(character.index));
        }
        const auto [begin, end] = animator_.motionsOf(task);
        applyMotions(crowd, begin, end, seconds);
        animator_.finishPlayers(task);
    });
    animator_.endStep();

    // Sources give a character two motions at most, side by side. Each task takes whole characters.
    const std::span<const RootMotion> motions = animator_.motions;
    const auto startOf = [&](std::size_t i) {
        return i > played && i < motions.size() && motions[i].character == motions[i - 1].character ? i + 1
                                                                                                    : i;
    };
    crowd.context.forEachRange(motions.size() - played, kMoveGrain, [&](std::size_t begin, std::size_t end) {
        applyMotions(crowd, startOf(played + begin), startOf(played + end), seconds);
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
