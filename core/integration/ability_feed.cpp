#include "core/integration/ability_feed.hpp"

#include "core/abilities/fetching.hpp"
#include "core/abilities/operations.hpp"
#include "core/abilities/searches.hpp"

namespace throng::detail {

using gameplay::ClipEventKind;
using gameplay::StepKind;

AbilityFeed::AbilityFeed(CrowdState& crowd, const Systems& systems)
    : crowd_(crowd),
      systems_(systems),
      searches_(makeOwned<gameplay::Searches>(crowd.context.allocator, crowd)),
      slots_(crowd, systems.pursuit, systems.navigators),
      summons_(crowd, {systems.population, systems.pursuit, systems.navigators, systems.traits}),
      requests_(crowd.context.allocator) {}

void AbilityFeed::attach(gameplay::State& state) {
    state_ = &state;
    slots_.attach(state);
}

void AbilityFeed::prepareStep() {
    state_->prepareStep();
    if (state_->book.hasAttackSlots) slots_.cover(state_->live.indexLimit());
}

void AbilityFeed::reserveCharacters(const CrowdState& crowd, std::size_t more) {
    if (state_->hasRules) state_->cover(crowd.characters.handles().indexLimit(more));
}

void AbilityFeed::addCharacters(CrowdState& /*crowd*/, std::span<const Character> characters) {
    if (!state_->hasRules) return;
    for (const Character character : characters) state_->initialize(character.index);
}

void AbilityFeed::removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) {
    slots_.forget(id);
    state_->forget(id);
}

void AbilityFeed::shift(Vec3d offset) {
    slots_.shift(offset);
    state_->shift(offset);
}

void AbilityFeed::visitState(const Archive<AbilityFeed>& archive, const Archive<CrowdState>& /*crowd*/) {
    archive.visit([](const AbilityFeed& feed) -> gameplay::State& { return *feed.state_; });
    archive.visit(&AbilityFeed::slots_);
}

Status AbilityFeed::begin(float seconds) {
    gameplay::State& state = *state_;
    if (state.book.traitRules.size() > 0) followTags();
    state.step(seconds);
    if (state.book.hasAttackSlots) slots_.changeDrives();
    return state.faults.take();
}

void AbilityFeed::applySpeed(std::uint32_t id) {
    if (!state_->hasRules) return crowd_.setSpeedScale(id, 1);
    const gameplay::Mobility mobility = state_->mobilityOf(id);
    const Lane lane = crowd_.characters.lane(id);
    const CharacterDef& standing =
        crowd_.typeDefs[lane.motion.type[lane.index] - (lane.has(simd::kCrouched) ? 1 : 0)];
    double scale = mobility.isImmobile ? 0 : mobility.speedScale;
    if (mobility.walkSpeed && standing.maxWalkSpeed > 0)
        scale *= double{*mobility.walkSpeed} / standing.maxWalkSpeed;
    crowd_.setSpeedScale(id, std::min<double>(scale, kMaxSpeed / std::max(standing.maxWalkSpeed, 1.0F)));
}

void AbilityFeed::followTags() {
    gameplay::State& state = *state_;
    const auto end = static_cast<std::uint32_t>(state.remobilized.words.size() * gameplay::IdSet::kWordBits);
    std::array<std::uint32_t, gameplay::kListed> room;
    for (std::uint32_t next = 0; next < end;) {
        for (const std::uint32_t id : state.remobilized.list(next, end, room)) {
            const auto follow = [&]() -> Status {
                systems_.traits.followTags(id, state.traitsOf(id));
                return {};
            };
            state.holders[id].lacksTraits = state.live.at(id) && !guarded(follow);
            crowd_.stats.memoryShortages += state.holders[id].lacksTraits ? 1 : 0;
        }
    }
}

void AbilityFeed::applyMobilityOf(std::uint32_t id) {
    applySpeed(id);
    const bool isImmobile = state_->mobilityOf(id).isImmobile;
    CharacterRecord& record = crowd_.characters.record(id);
    if (std::exchange(record.isImmobile, isImmobile) == isImmobile) return;
    const Lane lane = crowd_.characters.lane(id);
    std::int32_t& flags = lane.motion.flags[lane.index];
    if (isImmobile) {
        flags = (flags | simd::kIgnoresInput) & ~(simd::kJumpRequested | simd::kJumpHeld);
        lane.set(lane.motion.input, {});
    } else if (!record.ignoresInput) {
        flags &= ~simd::kIgnoresInput;
    }
}

void AbilityFeed::applyMobility(std::span<const std::uint32_t> ids) {
    gameplay::State& state = *state_;
    runPipelined(
        ids.size(),
        [&](std::size_t i) {
            if (state.holders[ids[i]].lacksTraits) return true;
            state.remobilized.remove(ids[i]);
            if (state.live.at(ids[i])) applyMobilityOf(ids[i]);
            return true;
        },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA { gameplay::prefetchHeads(state, ids[i]); },
        [&](std::size_t i) THRONG_FETCHER_LAMBDA {
            if (!state.live.at(ids[i])) return;
            const simd::MotionBlock& motion = crowd_.characters.lane(ids[i]).motion;
            prefetchAll(motion.flags, motion.type, motion.speedChange,
                        crowd_.characters.record(ids[i]).isImmobile);
            state.heldTags.prefetchList(ids[i]);
        });
}

Playback AbilityFeed::playbackOf(Character character) const {
    return systems_.animatorState.players.playbackOf(character.index, systems_.animatorState.clips);
}

/// A clip that has been started again is not the one that the event is about. A window that ends with its
/// clip is left to that clip's own event, since it may have been interrupted.
std::optional<ClipEventKind> AbilityFeed::meaningOf(const Event& event) const {
    const Playback playback = playbackOf(event.character);
    const bool isPlaying = playback.clip == event.clip;
    if (event.kind == EventKind::WarpEnded) {
        const bool hasEnded =
            isPlaying && playback.stateOf(static_cast<int>(event.window)) == WarpState::Ended;
        return hasEnded ? std::optional(ClipEventKind::WarpEnded) : std::nullopt;
    }
    if (isPlaying) return std::nullopt;
    return event.kind == EventKind::ClipEnded ? ClipEventKind::Ended : ClipEventKind::Interrupted;
}

void AbilityFeed::signalCompletion(Tag completion) {
    gameplay::State& state = *state_;
    const auto progress = static_cast<float>(systems_.trails.mask->coverage().progress);
    for (std::uint32_t id = 0; id < state.live.indexLimit(); ++id) {
        const Character character = state.live.at(id);
        if (!character || (crowd_.groupsOf(crowd_.characters.lane(id)) & systems_.trails.groups()) == 0)
            continue;
        state.signal({gameplay::Signal::Kind::Event, id, completion.index, {{}, character, progress}});
        deliverSignals(state);
    }
}

Status AbilityFeed::finish() {
    gameplay::State& state = *state_;
    if (state.book.clips.size() > 0) state.react(crowd_.events.all());
    if (const Tag completion = systems_.trails.takeCompletion()) signalCompletion(completion);
    if (state.book.kinds.size() > 0) summons_.spawn(state);
    if (state.book.hasRemovals) Summons::announceRemovals(state);
    state.publish();
    if (state.book.hasRemovals) summons_.remove(state);
    return state.faults.take();
}

void AbilityFeed::expectClipEvent(std::uint32_t id) const {
    const Players& players = systems_.animatorState.players;
    if (const std::optional<std::size_t> slot = players.slotOf(id))
        prefetchAll(players[*slot].notes.clip, players[*slot].block.time, players[*slot].block.disabled);
}

void AbilityFeed::expectDrive(std::uint32_t id, Character target) const {
    const ConstLane lane = crowd_.characters.lane(id);
    prefetchAll(lane.drive.nextDraw, lane.pursuit.flags, lane.pursuit.guidance);
    if (!target) return;
    prefetchAll(lane.motion.flags, lane.drive.heldInput);
    if (lane.control != nullptr) prefetch(lane.control->heldRelativeInput);
    const simd::PursuitBlock& pursuit = lane.pursuit;
    prefetchAll(pursuit.goalAnchor, pursuit.goal, pursuit.reach, pursuit.nearest, pursuit.stalled,
                pursuit.patience);
    const simd::MotionBlock& other = crowd_.characters.lane(target.index).motion;
    prefetchAll(other.anchor, other.feet);
}

Status AbilityFeed::checkClip(Clip clip) const { return systems_.animatorState.clips.check(clip, true); }

Status AbilityFeed::checkType(CharacterType type) const { return systems_.traits.checkType(type); }

Status AbilityFeed::carryOut(const gameplay::ClipOrder& order) {
    const gameplay::TargetData& targetData = order.targetData;
    const std::span<const Character> owner(&targetData.owner, 1);
    const auto animator = [&]() -> Animator& { return crowd_.lock.admit(systems_.animator); };
    if (order.rule == nullptr)
        return playbackOf(targetData.owner).clip == order.clip ? animator().stop(owner) : Status();
    const gameplay::PlayRule& rule = *order.rule;
    TargetDef target = {.tracking = rule.tracking, .offset = rule.offset, .offsetFrame = rule.offsetFrame};
    if (targetData.target) {
        target.characters = {&targetData.target, 1};
    } else if (targetData.place) {
        target.positions = {&*targetData.place, 1};
    }
    if (const std::string_view name = state_->book.texts[rule.warpTarget]; !name.empty()) {
        THRONG_TRY(targetData.target || targetData.place ? animator().setTargets(owner, name, target)
                                                         : animator().removeTargets(owner, name));
    }
    return animator().play(owner, {.clip = rule.clip, .rate = rule.rate});
}

Status AbilityFeed::request(std::span<const gameplay::RangeWorker> workers) {
    Targets& targets = systems_.animatorState.targets;
    const gameplay::PlayRule* named = nullptr;
    std::int32_t name = simd::kNoTarget;
    requests_.clear();
    for (const gameplay::RangeWorker& worker : workers) {
        for (const auto& [aim, clip, rule] : worker.box.clipOrders) {
            if (rule == nullptr) {
                requests_.push_back({.owner = aim.owner, .clip = clip, .stops = true});
                continue;
            }
            if (!aim.target && aim.place) THRONG_TRY(checkPosition(*aim.place, "the place"));
            if (std::exchange(named, rule) != rule) {
                const std::string_view text = state_->book.texts[rule->warpTarget];
                name = text.empty() ? simd::kNoTarget : targets.indexOf(text);
            }
            requests_.push_back({aim.owner, clip, false, rule->tracking, rule->offsetFrame, rule->rate, 0,
                                 name, aim.target, rule->offset, aim.place});
        }
    }
    systems_.rootMotion.carryOut(crowd_, requests_);
    return {};
}

void AbilityFeed::carryOutClipOrders(std::span<gameplay::RangeWorker> workers) {
    if (guarded([&] { return request(workers); })) {
        for (gameplay::RangeWorker& worker : workers) {
            if (!worker.box.clipOrders.empty()) worker.box.clipOrders.clear();
        }
        return;
    }
    // One at a time, to find which fail.
    gameplay::State& state = *state_;
    for (gameplay::RangeWorker& worker : workers) {
        for (const gameplay::ClipOrder& order : worker.box.clipOrders) {
            if (Status done = carryOut(order); !done) {
                state.faults.note(std::move(done));
                notifyClipEvent(state, order.targetData.owner.index, order.clip, ClipEventKind::Interrupted);
            }
        }
        worker.box.clipOrders.clear();
    }
}

Vec3d AbilityFeed::goalOf(const gameplay::TargetData& targetData) const {
    return targetData.target ? crowd_.characters.lane(targetData.target.index).feet()
                             : targetData.place.value_or(Vec3d());
}

Status AbilityFeed::drive(const gameplay::StepRule& step, const gameplay::TargetData& targetData) {
    const std::span<const Character> owner(&targetData.owner, 1);
    const Vec3d goal = goalOf(targetData);
    const std::uint32_t id = targetData.owner.index;
    if (step.kind == StepKind::Seek)
        return guarded([&] {
            return systems_.pursuit.seek(crowd_, owner, {&goal, 1}, {.arrivalRadius = step.search.radius});
        });
    if (step.kind == StepKind::Navigate) {
        const NavigateDef def = {.arrivalRadius = step.search.radius};
        if (targetData.target)
            return navigateCharacters(systems_.navigators, systems_.pursuit, owner, {},
                                      {&targetData.target, 1}, def);
        return navigateCharacters(systems_.navigators, systems_.pursuit, owner, {&goal, 1}, {}, def);
    }
    if (step.kind == StepKind::Wander) {
        systems_.pursuit.wander(crowd_.characters.lane(id), id);
    } else {
        systems_.pursuit.stop(crowd_.characters.lane(id), id);
    }
    return {};
}

bool AbilityFeed::driveAlone(const gameplay::StepRule& step, const gameplay::TargetData& targetData,
                             std::ptrdiff_t& pursuers) {
    const Lane lane = crowd_.characters.lane(targetData.owner.index);
    if (step.kind == StepKind::Navigate)
        return systems_.navigators.hasOrder(targetData.owner.index, targetData.target,
                                            targetData.place.value_or(Vec3d()),
                                            {.arrivalRadius = step.search.radius});
    if (!systems_.pursuit.isAllInLane(lane, targetData.owner.index)) return false;
    if (step.kind != StepKind::Seek) {
        pursuers += step.kind == StepKind::Wander ? Pursuit::wanderInLane(lane) : Pursuit::stopInLane(lane);
        return true;
    }
    const Vec3d goal = goalOf(targetData);
    if (!isWithin(goal, kMaxCoordinate)) return false;
    pursuers += Pursuit::seekInLane(lane, goal, {.arrivalRadius = step.search.radius});
    return true;
}

void AbilityFeed::addPursuers(std::ptrdiff_t change) { systems_.pursuit.addPursuers(change); }

void AbilityFeed::addUserBits(std::span<AbilityEvent> events) const {
    const CharacterStore& characters = crowd_.characters;
    for (const AbilityEvent& event : events) prefetch(characters.record(event.character.index).userBits);
    for (AbilityEvent& event : events) {
        if (characters.handles().isLive(event.character))
            event.userBits = characters.record(event.character.index).userBits;
    }
}

}  // namespace throng::detail
