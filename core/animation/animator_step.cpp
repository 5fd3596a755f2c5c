// One step of an Animator: targets, then clips and their modifiers, then sources.
#include <bit>

#include "core/animation/animator_state.hpp"
#include "core/base/block_lanes.hpp"
#include "core/base/pipeline.hpp"
#include "core/level/geometry.hpp"

namespace throng::detail {
namespace {

static_assert(sizeof(RootMotion) == sizeof(simd::MotionRow) &&
              offsetof(RootMotion, translation) == offsetof(simd::MotionRow, motion) &&
              offsetof(RootMotion, allowsTurning) == offsetof(simd::MotionRow, options) + 3 &&
              RootMotion::Kind::Played == RootMotion::Kind{});

constexpr std::size_t kGroupSize = Players::kGroupSize;
static_assert(kGroupSize <= simd::kPlayChunkSize);
constexpr std::size_t kMostTasks = 128;
/// A task for fewer is not worth its start.
constexpr std::size_t kLeastPlayersATask = 64;
/// Times that a step goes back to the modifiers; the rest of its time is dropped.
constexpr int kMaxModifierRounds = 4096;

void dropUnrenewed(AnimatorState& state) {
    if (!std::exchange(state.hasSupplied, false)) return;
    for (std::size_t slot = state.players.characters.size(); slot-- > 0;) {
        const Player player = state.players[slot];
        if (!player.has(simd::kSupplied)) continue;
        if (player.has(simd::kRenewed)) {
            player.block.flags[player.lane] &= ~simd::kRenewed;
            state.hasSupplied = true;
        } else {
            state.players.interrupt(slot).report(state.pending);
            state.players.remove(slot);
        }
    }
}

bool usesTarget(const AnimatorState& state, const Player& player, std::int32_t name) {
    for (auto windows = static_cast<std::uint32_t>(player.block.started[player.lane]); windows != 0;
         windows &= windows - 1) {
        if (state.clips.window(player.block.firstWindow[player.lane] + std::countr_zero(windows)).target ==
            name)
            return true;
    }
    return false;
}

std::span<const Character> playersIn(const AnimatorState& state, std::size_t group) {
    return std::span(state.players.characters).subspan(group * kGroupSize, state.players.counts()[group]);
}

void followTargets(AnimatorState& state, std::size_t group, const PoseSource& poseSource) {
    const std::span<const Character> owners = playersIn(state, group);
    const std::size_t begin = group * kGroupSize;
    const std::size_t end = begin + owners.size();
    const auto follow = [&](std::int32_t name, std::size_t slot) {
        state.targets.follow(name, state.players.characters[slot].index,
                             usesTarget(state, state.players[slot], name), poseSource);
    };
    for (const std::int32_t name : state.targets.denseNames()) {
        if (!state.targets.hasFollowers(name)) continue;
        runPipelined<4>(
            owners.size(), [&](std::size_t i) { return follow(name, begin + i), true; },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA { state.targets.prefetchRow(name, owners[i].index); },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA {
                poseSource.expectSoon(owners[i]);
                poseSource.expectSoon(state.targets.followedBy(name, owners[i].index));
            },
            [&](std::size_t i) THRONG_FETCHER_LAMBDA {
                poseSource.expect(owners[i]);
                poseSource.expect(state.targets.followedBy(name, owners[i].index));
            });
    }
    if (!state.targets.hasSparseNames()) return;
    for (std::size_t slot = begin; slot < end; ++slot)
        state.targets.forEachSparseName(state.players.characters[slot].index,
                                        [&](std::int32_t name) { follow(name, slot); });
}

/// While the list is in the order of slots.
bool hasParked(const AnimatorState& state, std::size_t group) {
    return std::ranges::binary_search(
        state.parked, group, {}, [](const AnimatorState::Parked& entry) { return entry.slot / kGroupSize; });
}

template <class Visit>
void forEachWith(simd::PlayFlag flag, const simd::PlayBlock* blocks, std::size_t count, const Visit& visit) {
    for (std::size_t first = 0; first < count; first += simd::kPlayersPerBlock) {
        const std::int32_t* const flags = blocks[first / simd::kPlayersPerBlock].flags;
        std::int32_t any = 0;
        for (int lane = 0; lane < simd::kPlayersPerBlock; ++lane) any |= flags[lane];
        for (int lane = 0; (any & flag) != 0 && lane < simd::kPlayersPerBlock; ++lane) {
            if ((flags[lane] & flag) != 0) visit(first + lane);
        }
    }
}

/// Writes the motions of those who played, and lists the group's slots that need more attention.
void playGroup(AnimatorState& state, std::size_t group, std::size_t endOfTask, float seconds,
               const PoseSource& poseSource, bool resumes) {
    AnimatorState::Group& totals = state.groups[group];
    totals.flagged = totals.events = 0;
    const std::size_t begin = group * kGroupSize;
    const std::size_t count = state.players.counts()[group];
    if (count == 0) return;
    simd::PlayBlock* const blocks = &state.players.blocks[begin / simd::kPlayersPerBlock];
    std::int32_t ids[kGroupSize];
    for (std::size_t block = 0; block < blocksFor(count); ++block)
        std::ranges::copy(blocks[block].id, ids + block * simd::kPlayersPerBlock);
    simd::PlayChunk chunk;
    poseSource.gather({ids, count}, seconds, chunk);
    for (std::size_t i = count; i % simd::kPlayersPerBlock != 0; ++i) {
        chunk.feet[0][i] = chunk.feet[1][i] = chunk.feet[2][i] = 0;
        chunk.yaw[i] = chunk.halfHeight[i] = chunk.seconds[i] = 0;
    }
    // The kernel writes whole blocks, and the next group's motions follow at once.
    auto* const motions = reinterpret_cast<simd::MotionRow*>(&state.motions[totals.firstMotion]);
    simd::MotionRow padded[kGroupSize];
    const bool isPadded = count % simd::kPlayersPerBlock != 0;
    if (isPadded && resumes) {
        std::memset(padded, 0, sizeof padded);
        std::memcpy(padded, motions, count * sizeof *motions);
    }
    simd::PlayArgs args = {
        .tables = state.clips.tables(state.targets),
        .blocks = blocks,
        .notes = &state.players.notes[begin / simd::kPlayersPerBlock],
        .count = static_cast<int>(count),
        .blocksAhead = static_cast<int>(state.players.blocks.size() - begin / simd::kPlayersPerBlock),
        .ownBlocks = static_cast<int>(blocksFor((endOfTask - group) * kGroupSize)),
        .motions = isPadded ? padded : motions,
        .resumes = resumes};
    std::ranges::copy(poseSource.streamsFrom(static_cast<std::uint32_t>(ids[count - 1]) + 1), args.streams);
    simd::animationKernels(state.context.target).play(args, chunk);
    if (isPadded) std::memcpy(motions, padded, count * sizeof *motions);

    std::uint32_t listed = 0;
    if (!state.clips.modifiers().empty())
        forEachWith(simd::kParked, blocks, count, [&](std::size_t i) {
            state.flagged[begin + listed++].slot = static_cast<std::uint32_t>(begin + i);
        });
    if (listed == 0)
        forEachWith(simd::kHasEvents, blocks, count, [&](std::size_t i) {
            state.flagged[begin + listed] = state.players.takeEvents(begin + i);
            totals.events += state.flagged[begin + listed++].count();
        });
    totals.flagged = listed;
}

std::span<const PlayerEvents> flaggedIn(const AnimatorState& state, std::size_t group) {
    return std::span(state.flagged).subspan(group * kGroupSize, state.groups[group].flagged);
}

std::pair<std::size_t, std::size_t> groupsOf(const AnimatorState& state, std::size_t task) {
    const std::size_t count = state.groups.empty() ? 0 : state.groups.size() - 1;
    return {std::min(task * state.groupsATask, count), std::min((task + 1) * state.groupsATask, count)};
}

std::int32_t awaitedWindow(const Player& player) {
    return std::countr_zero(static_cast<std::uint32_t>(player.notes.windowsLeft[player.lane]));
}

void listParked(AnimatorState& state) {
    state.parked.clear();
    if (state.clips.modifiers().empty()) return;
    for (std::size_t group = 0; group < state.players.groupCount(); ++group) {
        for (const PlayerEvents& entry : flaggedIn(state, group)) {
            const Player player = state.players[entry.slot];
            if (!player.has(simd::kParked)) continue;
            const std::uint32_t modifier =
                state.clips.modifierOf(player.block.firstWindow[player.lane] + awaitedWindow(player));
            state.parked.push_back({modifier, state.players.characters[entry.slot].index, entry.slot});
        }
    }
    std::ranges::sort(state.parked);
}

/// The members all wait on one modifier.
Status callModifier(AnimatorState& state, std::span<const AnimatorState::Parked> members) {
    state.subjects.clear();
    state.translations.clear();
    state.turns.clear();
    for (const AnimatorState::Parked& member : members) {
        const Player player = state.players[member.slot];
        const auto& [block, notes, lane] = player;
        const std::int32_t window = awaitedWindow(player);
        state.subjects.push_back({state.players.characters[member.slot], Clips::handleOf(notes.clip[lane]),
                                  static_cast<std::uint32_t>(window), block.time[lane], notes.parkedTo[lane],
                                  state.clips.window(block.firstWindow[lane] + window).end,
                                  player.moveIn(notes.remaining), notes.remaining.yaw[lane],
                                  player.moveIn(notes.toTarget) + Vec3{}});
        state.translations.push_back(player.moveIn(notes.part) + Vec3{});
        state.turns.push_back(notes.part.yaw[lane] + 0.0F);
    }
    const ModifierDef& def = state.clips.modifiers()[members.front().modifier];
    const MotionCallback callback(state.lock);
    def.modify(def.context, {state.subjects, state.translations, state.turns});

    Status fault;
    for (std::size_t i = 0; i < members.size(); ++i) {
        const Player player = state.players[members[i].slot];
        const bool valid =
            isWithin(state.translations[i], kMaxRootTravel) && std::abs(state.turns[i]) <= kMaxRootTravel;
        player.set(player.notes.part, valid ? state.translations[i] : Vec3(), valid ? state.turns[i] : 0);
        if (valid || !fault) continue;
        fault = guarded([&] {
            return invalid("modifier ", members[i].modifier, " gave the character with index ", members[i].id,
                           " the translation ", state.translations[i], " and the turn ", state.turns[i],
                           "; each must be finite and within ", kMaxRootTravel);
        });
    }
    return fault;
}

/// Calls the modifiers that parked players wait on and lets those play on, until none is parked.
Status resumeParked(AnimatorState& state, float seconds, const PoseSource& poseSource) {
    Status fault;
    for (int round = 1; listParked(state), !state.parked.empty(); ++round) {
        for (auto first = state.parked.begin(); first != state.parked.end();) {
            const auto end =
                std::ranges::upper_bound(state.parked, first->modifier, {}, &AnimatorState::Parked::modifier);
            keepFirst(fault, callModifier(state, {std::exchange(first, end), end}));
        }
        for (const AnimatorState::Parked& parked : state.parked) {
            const Player player = state.players[parked.slot];
            if (round >= kMaxModifierRounds)
                player.notes.secondsLeft[player.lane] =
                    player.notes.parkedTo[player.lane] - player.block.time[player.lane];
        }
        std::ranges::sort(state.parked, {}, &AnimatorState::Parked::slot);
        state.context.forEachRange(state.players.groupCount(), 2, [&](std::size_t begin, std::size_t end) {
            for (std::size_t group = begin; group < end; ++group) {
                if (hasParked(state, group)) playGroup(state, group, end, seconds, poseSource, true);
            }
        });
    }
    return fault;
}

}  // namespace

void AnimatorState::reserveStep(std::size_t useCount, std::size_t groupCount) {
    groupCount = std::max(groupCount, players.groupCount());
    const std::size_t slots = groupCount * kGroupSize;
    reserveFor(motions, slots + useCount);
    reserveFor(flagged, slots);
    reserveFor(groups, groupCount + 1);
    if (clips.modifiers().empty()) return;
    reserveFor(parked, slots);
    reserveFor(subjects, slots);
    reserveFor(translations, slots);
    reserveFor(turns, slots);
}

std::size_t AnimatorState::beginStep(const PoseSource& poseSource) {
    dropUnrenewed(*this);
    targets.resolveNewOnes(poseSource);
    // Without players there is no need for memory, and none may have been reserved.
    const std::size_t count = players.size() == 0 ? 0 : players.groupCount();
    groups.resize(count == 0 ? 0 : count + 1);
    std::uint32_t first = 0;
    for (std::size_t group = 0; group < groups.size(); ++group)
        groups[group].firstMotion =
            std::exchange(first, first + (group < count ? players.counts()[group] : 0));
    motions.resize(players.size());
    flagged.resize(count * kGroupSize);
    // The kernel looks ahead only within a task, so a large crowd gets long ones.
    const std::size_t tasks = std::clamp<std::size_t>(players.size() / kLeastPlayersATask, 1, kMostTasks);
    groupsATask = std::max<std::size_t>((count + tasks - 1) / tasks, 1);
    return std::max<std::size_t>((count + groupsATask - 1) / groupsATask, 1);
}

void AnimatorState::play(std::size_t task, float seconds, const PoseSource& poseSource) {
    const auto [begin, end] = groupsOf(*this, task);
    for (std::size_t group = begin; group < end; ++group) {
        followTargets(*this, group, poseSource);
        playGroup(*this, group, end, seconds, poseSource, false);
    }
}

Status AnimatorState::completeMotions(float seconds, const PoseSource& poseSource) {
    Status fault = groups.empty() ? Status() : resumeParked(*this, seconds, poseSource);
    sources.step(context, seconds, poseSource, players, targets, clips.curves, motions, pending);

    auto count = static_cast<std::uint32_t>(pending.events.size());
    for (std::size_t group = 0; group + 1 < groups.size(); ++group)
        groups[group].firstEvent = std::exchange(count, count + groups[group].events);
    try {
        reserveFor(published.events, count);
        published.events.resize(count);
        std::ranges::copy(pending.events, published.events.begin());
        keepsEvents = true;
    } catch (const std::bad_alloc&) {
        published.events.clear();
        keepsEvents = false;
    }
    published.dropped = std::exchange(pending.dropped, 0) + (keepsEvents ? 0 : count);
    pending.events.clear();
    return fault;
}

std::pair<std::size_t, std::size_t> AnimatorState::motionsOf(std::size_t task) const {
    if (groups.empty()) return {};
    const auto [begin, end] = groupsOf(*this, task);
    return {groups[begin].firstMotion, groups[end].firstMotion};
}

void AnimatorState::finishPlayers(std::size_t task) {
    const auto [begin, end] = groupsOf(*this, task);
    for (std::size_t group = begin; group < end; ++group) {
        const std::span<const PlayerEvents> raised = flaggedIn(*this, group);
        std::size_t next = groups[group].firstEvent;
        for (const PlayerEvents& own : raised.first(keepsEvents ? raised.size() : 0))
            own.forEach([&](const Event& event) { published.events[next++] = event; });
        // Last slot first, so that those who fill the gaps are staying.
        for (std::size_t i = raised.size(); i-- > 0;) {
            if (raised[i].finished) players.removeFromGroup(raised[i].slot);
        }
    }
}

Status AnimatorState::step(float seconds, const PoseSource& poseSource) {
    constexpr std::size_t kLeastEventsForTasks = 256;
    const std::size_t tasks = beginStep(poseSource);
    Status fault;
    context.inZone(zones::kRootMotion, players.size() + sources.size(), [&] {
        context.forEachTask(tasks, [&](std::size_t task) { play(task, seconds, poseSource); });
        fault = completeMotions(seconds, poseSource);
        const std::size_t grain = published.events.size() < kLeastEventsForTasks ? tasks : 1;
        context.forEachRange(tasks, grain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t task = begin; task < end; ++task) finishPlayers(task);
        });
    });
    endStep();
    return fault;
}

void AnimatorState::forget(std::uint32_t id) {
    if (const std::optional<std::size_t> slot = players.slotOf(id)) players.remove(*slot);
    targets.forget(id);
    sources.forget(id);
}

void AnimatorState::shift(Vec3d offset) {
    targets.shift(offset);
    sources.shift(offset);
}

}  // namespace throng::detail
