#include "core/world/ability_feed.hpp"

#include "core/abilities/fetching.hpp"
#include "core/abilities/operations.hpp"
#include "core/world/world_state.hpp"

namespace throng {
namespace detail {

namespace {

bool isOfClip(const Event& event) {
    return event.clip && (event.kind == EventKind::WarpEnded || event.kind == EventKind::ClipEnded ||
                          event.kind == EventKind::ClipInterrupted);
}

Character playerOf(const Event& event) { return isOfClip(event) ? event.character : Character(); }

}  // namespace

void AbilityFeed::reserveCharacters(const CrowdState& crowd, std::size_t more) {
    if (world_.abilityState().hasRules)
        world_.abilityState().cover(crowd.characters.handles().indexLimit(more));
}

void AbilityFeed::addCharacters(CrowdState& /*crowd*/, std::span<const Character> characters) {
    if (!world_.abilityState().hasRules) return;
    for (const Character character : characters) world_.abilityState().initialize(character.index);
}

void AbilityFeed::removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) {
    world_.abilityState().forget(id);
}
void AbilityFeed::shift(Vec3d offset) { world_.abilityState().shift(offset); }

void AbilityFeed::visitState(const Archive<AbilityFeed>& archive, const Archive<CrowdState>& /*crowd*/) {
    archive.visit([](const AbilityFeed& feed) -> gameplay::State& { return feed.world_.abilityState(); });
}

Status AbilityFeed::begin(float seconds) {
    gameplay::State& state = world_.abilityState();
    // Movement goes by the start of the step, so that an effect holds it for all of its duration.
    world_.context.inZone(zones::kMobility, state.remobilized.size(), [&] {
        std::erase_if(state.remobilized, [&](std::uint32_t id) {
            const bool mustWait = state.live.at(id) && !applyMobility(id);
            state.holders[id].isRemobilized = mustWait;
            world_.stats.memoryShortages += mustWait ? 1 : 0;
            return !mustWait;
        });
    });
    state.step(seconds);
    return state.faults.take();
}

void AbilityFeed::applySpeed(std::uint32_t id) {
    if (!world_.abilityState().hasRules) return world_.setSpeedScale(id, 1);
    const gameplay::Mobility mobility = world_.abilityState().mobilityOf(id);
    const Lane lane = world_.characters.lane(id);
    const CharacterDef& standing =
        world_.typeDefs[lane.motion.type[lane.index] - (lane.has(simd::kCrouched) ? 1 : 0)];
    double scale = mobility.isImmobile ? 0 : mobility.speedScale;
    if (mobility.walkSpeed && standing.maxWalkSpeed > 0)
        scale *= double{*mobility.walkSpeed} / standing.maxWalkSpeed;
    world_.setSpeedScale(id, std::min<double>(scale, kMaxSpeed / std::max(standing.maxWalkSpeed, 1.0F)));
}

bool AbilityFeed::applyMobility(std::uint32_t id) {
    const gameplay::State& state = world_.abilityState();
    const auto followTags = [&]() -> Status {
        world_.traits.followTags(id, state.traitsOf(id));
        return {};
    };
    if (state.book.traitRules.size() > 0 && !guarded(followTags)) return false;
    applySpeed(id);

    const bool isImmobile = state.mobilityOf(id).isImmobile;
    CharacterRecord& record = world_.characters.record(id);
    if (std::exchange(record.isImmobile, isImmobile) == isImmobile) return true;
    const Lane lane = world_.characters.lane(id);
    std::int32_t& flags = lane.motion.flags[lane.index];
    if (isImmobile) {
        flags = (flags | simd::kIgnoresInput) & ~(simd::kJumpRequested | simd::kJumpHeld);
        lane.set(lane.motion.input, {});
    } else if (!record.ignoresInput) {
        flags &= ~simd::kIgnoresInput;
    }
    return true;
}

Playback AbilityFeed::playbackOf(Character character) const {
    Playback playback;
    return world_.animator.read({&character, 1}, {&playback, 1}) ? playback : Playback();
}

/// A clip that has been started again is not the one that the event is about. A window that ends with its
/// clip is left to that clip's own event, since it may have been interrupted.
void AbilityFeed::passOn(const Event& event) {
    gameplay::State& state = world_.abilityState();
    if (!isOfClip(event) || state.activations.size(event.character.index) == 0) return;
    const bool isOfWarp = event.kind == EventKind::WarpEnded;
    const Playback playback = playbackOf(event.character);
    const bool isPlaying = playback.clip == event.clip;
    if (isOfWarp ? !isPlaying || playback.stateOf(static_cast<int>(event.window)) != WarpState::Ended
                 : isPlaying)
        return;
    notifyClipEvent(state, event.character.index, event.clip,
                    isOfWarp                             ? gameplay::ClipEventKind::WarpEnded
                    : event.kind == EventKind::ClipEnded ? gameplay::ClipEventKind::Ended
                                                         : gameplay::ClipEventKind::Interrupted);
}

Status AbilityFeed::finish() {
    gameplay::State& state = world_.abilityState();
    if (state.book.clips.size() > 0) {
        const std::span<const Event> events = world_.events.all();
        for (std::size_t i = 0; i < events.size(); ++i) {
            if (i % gameplay::kFetched == 0)
                prefetchHolders(state, gameplay::fewOf(events.subspan(i), playerOf));
            passOn(events[i]);
        }
    }
    if (const Tag completion = world_.trails.takeCompletion()) {
        const auto progress = static_cast<float>(world_.trails.mask->coverage().progress);
        for (std::uint32_t id = 0; id < state.live.indexLimit(); ++id) {
            const Character character = state.live.at(id);
            if (!character || (world_.groupsOf(world_.characters.lane(id)) & world_.trails.groups()) == 0)
                continue;
            state.signal({gameplay::Signal::Kind::Event, id, completion.index, {{}, character, progress}});
            deliverSignals(state);
        }
    }
    state.publish();
    return state.faults.take();
}

Status AbilityFeed::search(std::span<const gameplay::Search> searches) {
    return guarded([&] { return searches_.run(world_, world_.abilityState(), searches); });
}

Result<std::span<const std::uint32_t>> AbilityFeed::foundBeyond(std::size_t index,
                                                                const gameplay::Search& search) {
    return searches_.foundBeyond(world_, index, search);
}

float AbilityFeed::distanceTo(std::size_t search, Character character) const {
    return searches_.distanceTo(world_, search, character);
}

Character AbilityFeed::characterFound(std::uint32_t id) const { return world_.characterInOctree(id); }

void AbilityFeed::expectFound(std::size_t search) const {
    const std::span<const std::uint32_t> ids = searches_.found(search);
    if (ids.empty() || ids[0] >= world_.characters.handles().indexLimit()) return;
    prefetch(world_.characters.record(ids[0]).bornAfterBuild);
    world_.characters.handles().prefetch({ids[0]});
    prefetchHeads(world_.abilityState(), ids[0]);
}

void AbilityFeed::expect(std::span<const Character> characters) const {
    world_.characters.prefetchLanes(characters, [](const ConstLane& lane) THRONG_FETCHER_LAMBDA {
        prefetchAll(lane.motion.flags, lane.drive.nextDraw, lane.pursuit.flags);
    });
}

Status AbilityFeed::checkClip(Clip clip) const { return world_.animatorState().clips.check(clip, true); }

Status AbilityFeed::checkType(CharacterType type) const { return world_.traits.checkType(type); }

Status AbilityFeed::play(const gameplay::TargetData& targetData, const gameplay::PlayRule& rule,
                         std::string_view warpTarget) {
    const std::span<const Character> owner(&targetData.owner, 1);
    TargetDef target = {.tracking = rule.tracking, .offset = rule.offset, .offsetFrame = rule.offsetFrame};
    if (targetData.target) {
        target.characters = {&targetData.target, 1};
    } else if (targetData.place) {
        target.positions = {&*targetData.place, 1};
    }
    const auto animator = [&]() -> Animator& { return world_.lock.admit(world_.animator); };
    if (!warpTarget.empty()) {
        THRONG_TRY(targetData.target || targetData.place ? animator().setTargets(owner, warpTarget, target)
                                                         : animator().removeTargets(owner, warpTarget));
    }
    return animator().play(owner, {.clip = rule.clip, .rate = rule.rate});
}

Status AbilityFeed::stop(Character character, Clip clip) {
    return playbackOf(character).clip == clip ? world_.lock.admit(world_.animator).stop({&character, 1})
                                              : Status();
}

Status AbilityFeed::seek(const gameplay::TargetData& targetData, float arrivalRadius) {
    const Vec3d goal =
        targetData.target ? world_.characters.lane(targetData.target.index).feet() : *targetData.place;
    return guarded([&] {
        return world_.pursuit.seek(world_, {&targetData.owner, 1}, {&goal, 1},
                                   {.arrivalRadius = arrivalRadius});
    });
}

Status AbilityFeed::navigate(const gameplay::TargetData& targetData, float arrivalRadius) {
    const NavigateDef def = {.arrivalRadius = arrivalRadius};
    if (targetData.target) return world_.navigate({&targetData.owner, 1}, {}, {&targetData.target, 1}, def);
    return world_.navigate({&targetData.owner, 1}, {&*targetData.place, 1}, {}, def);
}

void AbilityFeed::wander(Character character) {
    world_.pursuit.wander(world_.characters.lane(character.index), character.index);
}

void AbilityFeed::halt(Character character) {
    world_.pursuit.stop(world_.characters.lane(character.index), character.index);
}

std::uint64_t AbilityFeed::userBitsOf(Character character) const {
    return world_.characters.record(character.index).userBits;
}

}  // namespace detail

AbilitySystem& World::abilities() { return state_->abilities; }
const AbilitySystem& World::abilities() const { return state_->abilities; }

}  // namespace throng
