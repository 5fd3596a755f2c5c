// Giving characters their goals, and the other calls between steps.
#include "core/navigation/guide.hpp"
#include "throng/random.hpp"
#include "throng/schema/navigate.hpp"
#include "throng/schema/navigation.hpp"

namespace throng::detail::nav {
namespace {

Status checkOrder(const CrowdState& crowd, std::span<const Character> characters, Strided<const Vec3d> places,
                  Strided<const Character> quarry, const NavigateDef& def) {
    THRONG_TRY(checkFields(def));
    THRONG_TRY(crowd.checkLive(characters));
    for (std::size_t i = 0; crowd.hasGravity() && i < characters.size(); ++i) {
        if (crowd.characters.lane(characters[i].index).isTurned())
            return invalid("character ", i,
                           " of the list has a gravity that is not down, and navigation needs that; seek or "
                           "follow a route instead");
    }
    THRONG_TRY(checkPositions("goal ", places));
    for (std::size_t i = 0; i < quarry.size(); ++i) {
        if (!crowd.characters.handles().isLive(quarry[i])) return staleHandle(quarry[i], "target ", i);
    }
    const std::size_t count = places.size() + quarry.size();
    if (characters.empty() || count == 1 || count == characters.size() || (def.nearest && count > 0))
        return checkRange("the number of goals", count, 0, kMaxCharacters);
    return invalid("there are ", count, " goals for ", characters.size(),
                   " characters; give one, one each, or several with `nearest`");
}

}  // namespace

Navigators::Navigators(CrowdState& crowd)
    : meshes(crowd.context),
      crowd_(crowd),
      context_(crowd.context),
      goals_(context_.allocator),
      fieldRecords_(context_.allocator),
      congestionLevels_(context_.allocator),
      navigators_(context_.allocator),
      wantsSearch_(context_.allocator),
      routes_(context_.allocator),
      bends_(context_.allocator),
      crossings_(context_.allocator),
      paused_(context_.allocator),
      fields_(context_.allocator),
      due_(context_.allocator),
      tracking_(context_.allocator),
      reports_(context_.allocator),
      reportCounts_(context_.allocator),
      jobs_(context_.allocator),
      congestionSums_(context_.allocator),
      searchers_(context_.allocator),
      clipRequests_(context_.allocator),
      ordered_(context_.allocator),
      walkers_(context_.allocator) {}

void Navigators::coverCharacters(std::size_t indexLimit, std::size_t count) {
    reserveFor(navigators_, indexLimit);
    reserveFor(wantsSearch_, indexLimit);
    if (!routes_.empty()) reserveFor(routes_, indexLimit);
    if (!bends_.empty()) reserveFor(bends_, indexLimit);
    if (!crossings_.empty()) reserveFor(crossings_, indexLimit);
    reserveFor(due_, count + simd::kBlockSize);
    reserveFor(tracking_, count + simd::kBlockSize);
    reserveFor(reports_, count + simd::kBlockSize);
    reserveFor(reportCounts_, count / kGuideGrain + 1);
}

void Navigators::reserveCharacters(const CrowdState& /*crowd*/, std::size_t more) {
    if (isInUse())
        coverCharacters(crowd_.characters.handles().indexLimit(more), crowd_.characters.size() + more);
}

Status Navigators::order(std::span<const Character> characters, Strided<const Vec3d> places,
                         Strided<const Character> quarry, const NavigateDef& def,
                         const StartSeeking& startSeeking, const StaysPaused& staysPaused) {
    THRONG_TRY(checkOrder(crowd_, characters, places, quarry, def));
    if (characters.empty()) return {};
    ordered_.clear();
    for (std::size_t i = 0; i < places.size(); ++i) ordered_.push_back({places[i] - meshes.origin()});
    for (std::size_t i = 0; i < quarry.size(); ++i) ordered_.push_back({{}, quarry[i]});
    walkers_.clear();
    for (const Character character : characters) {
        const Walker walker = walkerOf(crowd_, crowd_.characters.lane(character.index));
        if (walkers_.size() <= kMaxNavMeshes && std::ranges::find(walkers_, walker) == walkers_.end())
            walkers_.push_back(walker);
    }
    const bool isShared = def.nearest || ordered_.size() == 1;
    const std::size_t indexLimit = crowd_.characters.handles().indexLimit();
    goals_.reserve(isShared ? walkers_.size() : characters.size(),
                   ordered_.size() * (isShared ? walkers_.size() : 1));
    coverCharacters(indexLimit, crowd_.characters.size());
    // Otherwise the next step would spend as long on this as on all else.
    const bool needRoutes = !isShared && characters.size() > kGuideGrain;
    if (needRoutes) reserveFor(routes_, indexLimit);
    THRONG_TRY(meshes.add(crowd_.levelState(), walkers_));
    navigators_.resize(indexLimit, {});
    wantsSearch_.resize(indexLimit, 0);
    if (needRoutes) routes_.resize(indexLimit, {});
    goals_.tidy();

    // Very many do not all plan in one step.
    constexpr float kAtOnce = 4096, kLongestStagger = 0.4F;
    const float stagger =
        kLongestStagger * std::max(1 - kAtOnce / static_cast<float>(characters.size()), 0.0F);
    std::array<std::int32_t, kMaxNavMeshes> sharedGoals;
    sharedGoals.fill(-1);
    for (std::size_t i = 0; i < characters.size(); ++i) {
        const std::uint32_t id = characters[i].index;
        const Lane lane = crowd_.characters.lane(id);
        const std::uint32_t mesh = *meshes.find(walkerOf(crowd_, lane));
        std::int32_t goal = sharedGoals[mesh];
        if (goal < 0 || goals_[goal].followers == 0)
            goal = static_cast<std::int32_t>(
                goals_.add(mesh, isShared ? std::span(ordered_) : std::span(ordered_).subspan(i, 1)));
        if (isShared) sharedGoals[mesh] = goal;
        if (staysPaused && staysPaused(id)) {
            follow(goal);
            dropPaused(id);
            paused_[id] = {goal, def.spread, def.arrivalRadius, def.stuckSeconds};
        } else {
            assign(id, goal, def, stagger, startSeeking);
        }
    }
    return {};
}

void Navigators::assign(std::uint32_t id, std::int32_t goal, const NavigateDef& def, float stagger,
                        const StartSeeking& startSeeking) {
    const Lane lane = crowd_.characters.lane(id);
    Navigator& navigator = navigators_[id];
    lane.pursuit.patience[lane.index] = def.stuckSeconds;
    // Hosts often give the same order every frame, which must not start it afresh.
    if (navigator.goal == goal && navigator.arrivalRadius == def.arrivalRadius &&
        navigator.spread == def.spread)
        return;
    follow(goal);
    const bool navigates = navigator.goal >= 0;
    const bool crosses = navigator.state == NavState::OnLink;
    if (navigates) {
        release(id);
    } else {
        startSeeking(lane, id, {.arrivalRadius = def.arrivalRadius, .stuckSeconds = def.stuckSeconds});
    }
    turns_.workOfSearch = 0;
    navigator = {goal, 0, def.spread, def.arrivalRadius, crosses ? NavState::OnLink : NavState::Waiting};
    const CharacterDef& type = crowd_.defOf(lane);
    turns_.hasBodies = turns_.hasBodies || type.solid || type.avoids;
    // It keeps to its last aim meanwhile, but does not arrive there.
    lane.pursuit.flags[lane.index] &= simd::kAvoidanceMemory | simd::kSeeks | simd::kStopsAtGoal;
    lane.pursuit.beyond[lane.index] = kLeastBeyond;
    lane.pursuit.stalled[lane.index] = 0;
    lane.pursuit.guidance[lane.index] = crosses ? simd::kOnLink : simd::kGuided;
    const float wait = stagger * static_cast<float>(randomUnit(
                                     static_cast<std::uint32_t>(lane.drive.randomKey[lane.index]), 1));
    lane.pursuit.untilPlan[lane.index] =
        navigates ? std::min(wait, lane.pursuit.untilPlan[lane.index]) : wait;
}

bool Navigators::hasOrder(std::uint32_t id, Character quarry, Vec3d place, const NavigateDef& def) const {
    if (id >= navigators_.size() || navigators_[id].goal < 0) return false;
    const Navigator& navigator = navigators_[id];
    const Goal& goal = goals_[navigator.goal];
    const Target& target = goals_.targetsOf(goal)[0];
    const ConstLane lane = crowd_.characters.lane(id);
    return goal.count == 1 && target.character == quarry &&
           (quarry || target.point == place - meshes.origin()) &&
           navigator.arrivalRadius == def.arrivalRadius && navigator.spread == def.spread &&
           lane.pursuit.patience[lane.index] == def.stuckSeconds &&
           meshes.find(walkerOf(crowd_, lane)) == goal.mesh;
}

void Navigators::pause(std::uint32_t id) {
    reserveFor(paused_, navigators_.capacity());
    paused_.resize(navigators_.size(), {});
    dropPaused(id);
    const Navigator& navigator = navigators_[id];
    const ConstLane lane = crowd_.characters.lane(id);
    paused_[id] = {navigator.goal, navigator.spread, navigator.arrivalRadius,
                   lane.pursuit.patience[lane.index]};
    follow(navigator.goal);
}

bool Navigators::isPaused(std::uint32_t id) const { return id < paused_.size() && paused_[id].goal >= 0; }

void Navigators::resume(std::uint32_t id, const StartSeeking& startSeeking) {
    if (!isPaused(id)) return;
    const auto [goal, spread, arrivalRadius, stuckSeconds] = paused_[id];
    assign(id, goal, {.arrivalRadius = arrivalRadius, .stuckSeconds = stuckSeconds, .spread = spread}, 0,
           startSeeking);
    dropPaused(id);
}

void Navigators::dropPaused(std::uint32_t id) {
    if (isPaused(id)) unfollow(std::exchange(paused_[id], {}).goal);
}

void Navigators::follow(std::int32_t goal) {
    goals_.follow(goal);
    ++count_;
    withFields_ += goals_[goal].field >= 0 ? 1 : 0;
}

void Navigators::unfollow(std::int32_t goal) {
    --count_;
    withFields_ -= goals_[goal].field >= 0 ? 1 : 0;
    if (const std::int32_t field = goals_.release(goal); field >= 0) fieldRecords_[field] = {};
}

void Navigators::release(std::uint32_t id) {
    unfollow(navigators_[id].goal);
    wantsSearch_[id] = 0;
    if (id < routes_.size()) routes_[id] = {};
    if (id < bends_.size()) bends_[id] = {};
}

void Navigators::stopDriving(const Lane& lane, std::uint32_t id) {
    if (navigators_[id].state == NavState::OnLink) leaveLink(crowd_, lane, crossings_[id]);
    release(id);
    navigators_[id] = {};
    lane.pursuit.guidance[lane.index] = simd::kUnguided;
    lane.pursuit.untilPlan[lane.index] = lane.pursuit.beyond[lane.index] =
        lane.pursuit.turnSpeed[lane.index] = 0;
}

Status Navigators::configure(const NavigationDef& def) {
    THRONG_TRY(checkFields(def));
    MeshOptions options = meshes.options();
    options.cellSize = def.cellSize;
    options.maxTiles = static_cast<std::uint32_t>(def.maxTiles);
    options.usesHostMesh = def.usesHostMesh;
    THRONG_TRY(meshes.setOptions(crowd_.levelState(), std::move(options)));
    def_ = def;
    return {};
}

Result<MeshOptions> Navigators::inOwnFrame(const NavMeshDef& given) const {
    Result<MeshOptions> options = MeshOptions::from(given, context_.allocator);
    THRONG_TRY(options.status());
    const Vec3d back = meshes.origin() * -1;
    for (CostVolume& volume : options->volumes) volume.box = shifted(volume.box, back);
    for (NavLink& link : options->links) {
        link.from = link.from + back;
        link.to = link.to + back;
    }
    return MeshOptions::from(options->def(), context_.allocator);
}

Array<Walker> Navigators::walkersOfTypes() const {
    Array<Walker> walkers(context_.allocator);
    for (const std::int32_t row : crowd_.typeRows) {
        const Walker walker = Walker::of(crowd_.typeDefs[row]);
        if (std::ranges::find(walkers, walker) == walkers.end()) walkers.push_back(walker);
    }
    if (walkers.empty()) walkers.push_back(Walker::of({}));
    return walkers;
}

NavProgress Navigators::progressOf(std::uint32_t id) const {
    const ConstLane lane = crowd_.characters.lane(id);
    if (id >= navigators_.size() || navigators_[id].goal < 0) return {.aim = lane.feet()};
    const float remaining =
        static_cast<float>(groundDistance(lane.feet(), aimOf(lane))) + lane.pursuit.beyond[lane.index];
    return {navigators_[id].state, aimOf(lane),
            navigators_[id].state == NavState::Waiting ? kNoWay : remaining};
}

}  // namespace throng::detail::nav
