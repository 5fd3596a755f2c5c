// One step of an Animator: targets, then clips and their modifiers, then sources.
#include <bit>

#include "core/animation/animator_state.hpp"
#include "core/base/block_lanes.hpp"
#include "core/level/geometry.hpp"

namespace throng::detail {
namespace {

static_assert(sizeof(RootMotion) == sizeof(simd::MotionRow) &&
              offsetof(RootMotion, translation) == offsetof(simd::MotionRow, motion) &&
              offsetof(RootMotion, allowsTurning) == offsetof(simd::MotionRow, options) + 3 &&
              RootMotion::Kind::Played == RootMotion::Kind{});

constexpr std::size_t kChunk = simd::kPlayChunkSize;
constexpr std::size_t kMostTasks = 64;
/// Times that a step goes back to the modifiers; the rest of its time is dropped.
constexpr int kMaxModifierRounds = 4096;

void dropUnrenewed(AnimatorState& state) {
    if (!std::exchange(state.hasSupplied, false)) return;
    for (std::size_t slot = state.players.size(); slot-- > 0;) {
        const Player player = state.players[slot];
        if (!player.has(simd::kSupplied)) continue;
        if (player.has(simd::kRenewed)) {
            player.block.flags[player.lane] &= ~simd::kRenewed;
            state.hasSupplied = true;
        } else {
            state.players.interrupt(slot, state.pending);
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

void followTargets(AnimatorState& state, std::size_t begin, std::size_t end, const PoseSource& poseSource) {
    const auto follow = [&](std::int32_t name, std::size_t slot) {
        state.targets.follow(name, state.players.characters[slot].index,
                             usesTarget(state, state.players[slot], name), poseSource);
    };
    for (const std::int32_t name : state.targets.denseNames()) {
        if (!state.targets.hasFollowers(name)) continue;
        for (std::size_t first = begin; first < end; first += Targets::kMostExpected) {
            const std::size_t count = std::min(Targets::kMostExpected, end - first);
            state.targets.expect(name, std::span(state.players.characters).subspan(first, count), poseSource);
            for (std::size_t slot = first; slot < first + count; ++slot) follow(name, slot);
        }
    }
    if (!state.targets.hasSparseNames()) return;
    for (std::size_t slot = begin; slot < end; ++slot)
        state.targets.forEachSparseName(state.players.characters[slot].index,
                                        [&](std::int32_t name) { follow(name, slot); });
}

/// Those of the chunk that starts at this slot, while the list is in the order of slots.
std::span<const AnimatorState::Parked> parkedIn(const AnimatorState& state, std::size_t begin) {
    return std::ranges::equal_range(state.parked, begin / kChunk, {},
                                    [](const AnimatorState::Parked& entry) { return entry.slot / kChunk; });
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

/// Writes the motions of those who played, and lists the chunk's slots that need more attention.
void playChunk(AnimatorState& state, std::size_t begin, std::size_t endOfTask, float seconds,
               const PoseSource& poseSource, bool resumes) {
    const std::size_t count = std::min(kChunk, endOfTask - begin);
    simd::PlayBlock* const blocks = &state.players.blocks[begin / simd::kPlayersPerBlock];
    std::int32_t ids[kChunk];
    for (std::size_t block = 0; block < blocksFor(count); ++block)
        std::ranges::copy(blocks[block].id, ids + block * simd::kPlayersPerBlock);
    simd::PlayChunk chunk;
    poseSource.gather({ids, count}, seconds, chunk);
    for (std::size_t i = count; i % simd::kPlayersPerBlock != 0; ++i) {
        chunk.feet[0][i] = chunk.feet[1][i] = chunk.feet[2][i] = 0;
        chunk.yaw[i] = chunk.halfHeight[i] = chunk.seconds[i] = 0;
    }
    simd::PlayArgs args = {
        .tables = state.clips.tables(state.targets),
        .blocks = blocks,
        .notes = &state.players.notes[begin / simd::kPlayersPerBlock],
        .count = static_cast<int>(count),
        .blocksAhead = static_cast<int>(state.players.blocks.size() - begin / simd::kPlayersPerBlock),
        .ownBlocks = static_cast<int>(blocksFor(endOfTask - begin)),
        .motions = reinterpret_cast<simd::MotionRow*>(&state.motions[begin]),
        .resumes = resumes};
    std::ranges::copy(poseSource.streamsFrom(static_cast<std::uint32_t>(ids[count - 1]) + 1), args.streams);
    simd::animationKernels(state.context.target).play(args, chunk);

    std::uint32_t listed = 0;
    if (!state.clips.modifiers().empty())
        forEachWith(simd::kParked, blocks, count, [&](std::size_t i) {
            state.flagged[begin + listed++].slot = static_cast<std::uint32_t>(begin + i);
        });
    if (listed == 0)
        forEachWith(simd::kHasEvents, blocks, count, [&](std::size_t i) {
            state.flagged[begin + listed++] = state.players.takeEvents(begin + i);
        });
    state.flaggedCounts[begin / kChunk] = listed;
}

/// From the last slot to the first.
template <class Visit>
void forEachFlagged(const AnimatorState& state, const Visit& visit) {
    for (std::size_t chunk = state.flaggedCounts.size(); chunk-- > 0;) {
        for (std::size_t i = state.flaggedCounts[chunk]; i-- > 0;) visit(state.flagged[chunk * kChunk + i]);
    }
}

std::int32_t awaitedWindow(const Player& player) {
    return std::countr_zero(static_cast<std::uint32_t>(player.notes.windowsLeft[player.lane]));
}

void listParked(AnimatorState& state) {
    state.parked.clear();
    if (state.clips.modifiers().empty()) return;
    forEachFlagged(state, [&](const PlayerEvents& entry) {
        const std::uint32_t slot = entry.slot;
        const Player player = state.players[slot];
        if (!player.has(simd::kParked)) return;
        const std::uint32_t modifier =
            state.clips.modifierOf(player.block.firstWindow[player.lane] + awaitedWindow(player));
        state.parked.push_back({modifier, state.players.characters[slot].index, slot});
    });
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
        state.context.forEachRange(state.players.size(), kChunk, [&](std::size_t begin, std::size_t end) {
            if (!parkedIn(state, begin).empty()) playChunk(state, begin, end, seconds, poseSource, true);
        });
    }
    return fault;
}

}  // namespace

void AnimatorState::reserveStep(std::size_t playerCount, std::size_t useCount) {
    reserveFor(motions, playerCount + useCount + simd::kPlayersPerBlock);
    reserveFor(flagged, playerCount);
    reserveFor(flaggedCounts, playerCount / kChunk + 1);
    if (clips.modifiers().empty()) return;
    reserveFor(parked, playerCount);
    reserveFor(subjects, playerCount);
    reserveFor(translations, playerCount);
    reserveFor(turns, playerCount);
}

Status AnimatorState::step(float seconds, const PoseSource& poseSource) {
    dropUnrenewed(*this);
    targets.resolveNewOnes(poseSource);
    motions.resize(blocksFor(players.size()) * simd::kPlayersPerBlock);
    flagged.resize(players.size());
    flaggedCounts.resize((players.size() + kChunk - 1) / kChunk);
    Status fault;
    context.inZone(zones::kRootMotion, players.size() + sources.size(), [&] {
        // The kernel looks ahead only within a task, so a large crowd gets long ones.
        const std::size_t grain = kChunk * (1 + players.size() / (kChunk * kMostTasks));
        context.forEachRange(players.size(), grain, [&](std::size_t begin, std::size_t end) {
            for (std::size_t first = begin; first < end; first += kChunk) {
                followTargets(*this, first, std::min(first + kChunk, end), poseSource);
                playChunk(*this, first, end, seconds, poseSource, false);
            }
        });
        fault = resumeParked(*this, seconds, poseSource);
        motions.resize(players.size());
        sources.step(context, seconds, poseSource, players, targets, clips.curves, motions, pending);
    });

    for (std::size_t chunk = 0; chunk < flaggedCounts.size(); ++chunk) {
        for (const PlayerEvents& raised : std::span(flagged).subspan(chunk * kChunk, flaggedCounts[chunk]))
            raised.report(pending);
    }
    // Last slot first, so that those who fill the gaps are staying.
    forEachFlagged(*this, [&](const PlayerEvents& raised) {
        if (raised.finished) players.remove(raised.slot);
    });
    std::swap(pending, published);
    pending.events.clear();
    pending.dropped = 0;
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
