// Starts and stops many clips at once. Each request is given to a group of players, and each group to a task.
#include "core/animation/animator_state.hpp"

namespace throng::detail {
namespace {

/// The groups are kept this full at most, so that most players find room where they belong.
constexpr std::size_t kPlayersAGroup = Players::kGroupSize * 7 / 8;
constexpr std::size_t kRequestsATask = 4;
constexpr std::uint32_t kNoRequest = ~std::uint32_t{0};

bool setsTarget(const ClipRequest& request) {
    return request.name != simd::kNoTarget && (request.target || request.place);
}

void reserve(AnimatorState& state, std::span<const ClipRequest> requests) {
    const std::size_t idLimit = state.live->indexLimit();
    const std::size_t most = state.players.size() + std::ranges::count(requests, false, &ClipRequest::stops);
    const std::size_t groups = (most + kPlayersAGroup - 1) / kPlayersAGroup;
    state.reserveStep(state.sources.size(), groups);
    state.players.reserve(groups, idLimit);
    reserveFor(state.outcomes, requests.size());
    for (const ClipRequest& request : requests) {
        if (setsTarget(request)) state.targets.provideRow(request.name, request.owner, idLimit);
    }
}

/// One that has room, near the one that it would like if possible.
std::size_t chooseGroup(std::span<const AnimatorState::Group> groups, float locality,
                        std::size_t& firstOpen) {
    const std::size_t home =
        std::min(static_cast<std::size_t>(locality * static_cast<float>(groups.size())), groups.size() - 1);
    for (const int offset : {0, 1, -1, 2, -2, 3, -3}) {
        if (const std::size_t group = home + offset;
            group < groups.size() && groups[group].players < Players::kGroupSize)
            return group;
    }
    while (groups[firstOpen].players == Players::kGroupSize) ++firstOpen;
    return firstOpen;
}

/// Chains each group's requests.
void assign(AnimatorState& state, std::span<const ClipRequest> requests) {
    Players& players = state.players;
    state.groups.resize(players.groupCount());
    for (std::size_t group = 0; group < state.groups.size(); ++group)
        state.groups[group] = {.firstRequest = kNoRequest, .players = players.counts()[group]};
    state.outcomes.assign(requests.size(), {.nextRequest = kNoRequest});
    std::size_t firstOpen = 0;
    for (const ClipRequest& request : requests) players.prefetchSlot(request.owner.index);
    for (std::uint32_t i = 0; i < requests.size(); ++i) {
        const ClipRequest& request = requests[i];
        std::optional<std::size_t> group = players.groupOf(request.owner.index);
        if (!group && request.stops) continue;
        if (!group) {
            group = chooseGroup(state.groups, request.locality, firstOpen);
            players.promise(request.owner.index, *group);
            ++state.groups[*group].players;
        }
        AnimatorState::Group& own = state.groups[*group];
        (own.firstRequest == kNoRequest ? own.firstRequest : state.outcomes[own.lastRequest].nextRequest) = i;
        own.lastRequest = i;
    }
}

void carryOutIn(AnimatorState& state, std::size_t group, const ClipRequest& request,
                const PoseSource& poseSource, AnimatorState::Outcome& outcome) {
    Players& players = state.players;
    const std::optional<std::size_t> slot = players.slotOf(request.owner.index);
    const auto row = static_cast<std::int32_t>(request.clip.index);
    if (request.stops) {
        if (!slot || players[*slot].notes.clip[players[*slot].lane] != row) return;
        outcome.events = players.interrupt(*slot);
        return players.removeFromGroup(*slot);
    }
    if (request.name != simd::kNoTarget) {
        TargetDef def = {
            .tracking = request.tracking, .offset = request.offset, .offsetFrame = request.offsetFrame};
        if (request.target) {
            def.characters = {&request.target, 1};
        } else if (request.place) {
            def.positions = {&*request.place, 1};
        }
        outcome.followers = state.targets.replace(request.name, request.owner.index, def, poseSource);
    }
    if (slot) outcome.events = players.interrupt(*slot);
    const Player player = players.startInGroup(group, request.owner, state.clips, row);
    player.block.rate[player.lane] = request.rate;
    player.block.time[player.lane] = request.rate < 0 ? state.clips.row(row).length : 0;
}

}  // namespace

void AnimatorState::carryOut(std::span<const ClipRequest> requests, const PoseSource& poseSource) {
    reserve(*this, requests);
    assign(*this, requests);
    const std::size_t tasks = std::clamp<std::size_t>(requests.size() / kRequestsATask, 1, 64);
    context.forEachRange(groups.size(), groups.size() / tasks + 1, [&](std::size_t begin, std::size_t end) {
        const auto forEachRequest = [&](const auto& visit) {
            for (std::size_t group = begin; group < end; ++group) {
                for (std::uint32_t i = groups[group].firstRequest; i != kNoRequest;
                     i = outcomes[i].nextRequest)
                    visit(group, i);
            }
        };
        forEachRequest([&](std::size_t /*group*/, std::uint32_t i) {
            if (setsTarget(requests[i])) targets.prefetchRow(requests[i].name, requests[i].owner.index);
            poseSource.expect(requests[i].target);
        });
        forEachRequest([&](std::size_t group, std::uint32_t i) {
            carryOutIn(*this, group, requests[i], poseSource, outcomes[i]);
        });
    });
    for (std::size_t i = 0; i < requests.size(); ++i) {
        if (outcomes[i].events.character) outcomes[i].events.report(pending);
        if (outcomes[i].followers != 0) targets.addFollowers(requests[i].name, outcomes[i].followers);
    }
    players.recount();
}

}  // namespace throng::detail
