#include "core/integration/summons.hpp"

#include <numeric>

#include "core/abilities/passes.hpp"
#include "core/crowd/sight.hpp"

namespace throng::detail {
namespace {

using gameplay::AbilityRecord;

/// Gives a new character what its kind starts with, as the host's calls would.
void endow(gameplay::State& state, gameplay::Id id, const gameplay::KindRule& kind,
           const gameplay::Payload& origin) {
    const gameplay::Rulebook& book = state.book;
    gameplay::Change change(state, id);
    for (const auto& [attribute, base] : book.bases[kind.bases]) setBase(state, change, attribute, base);
    state.faults.allocate([&] { provideTags(state, id, book.ids[kind.tags]); });
    for (const gameplay::Id tag : book.ids[kind.tags]) changeTag(state, change, tag, 1, 0);
    settle(state, change);
    deliverSignals(state);
    for (const gameplay::Id effect : book.ids[kind.effects]) {
        gameplay::Spec spec;
        beginSpec(state, spec, effect, origin.instigator, kind.effectLevel);
        gameplay::apply(state, id, spec);
        deliverSignals(state);
    }
    // All are granted before any starts, so that one may activate another.
    for (const gameplay::Id ability : book.ids[kind.abilities]) {
        announceGrant(state, id, ability);
        state.faults.allocate([&] { grantOwn(state, id, ability, kind.abilityLevel); });
    }
    for (gameplay::Signal& signal : state.signals) signal.payload = origin;
    deliverSignals(state);
}

}  // namespace

Summons::Summons(CrowdState& crowd, const Systems& systems)
    : crowd_(crowd),
      systems_(systems),
      places_(crowd),
      orders_(crowd.context.allocator),
      feet_(crowd.context.allocator),
      handles_(crowd.context.allocator),
      slotOrder_(crowd.context.allocator) {}

std::optional<SpawnPlaces::Request> Summons::requestOf(gameplay::State& state, const gameplay::StepRule& step,
                                                       const gameplay::TargetData& aim) const {
    const Character center = step.search.usesTarget ? aim.target : aim.owner;
    if (!center && !aim.place) return std::nullopt;
    const CharacterType type = state.book.kinds[step.object].type;
    const ConstLane lane = crowd_.characters.lane((center ? center : aim.owner).index);
    SpawnPlaces::Request request = {type,
                                    lane.feet(),
                                    headOf(crowd_, lane),
                                    crowd_.defOf(lane).radius,
                                    step.search.radius,
                                    step.count,
                                    360 * state.draw(aim.owner.index)};
    const ConstLane owner = crowd_.characters.lane(aim.owner.index);
    if (owner.gravity != nullptr) request.ownUp = owner.get(owner.gravity->ownUp);
    const Vec3d up = Frame(crowd_.upAt(center ? request.eye : *aim.place, request.ownUp)).up();
    const CharacterDef& def = crowd_.typeDefs[crowd_.typeRows[type.index]];
    if (!center) {
        request.feet = offSurface(*aim.place, request.eye);
        const LevelState& level = crowd_.levelState();
        const CastHit floor = level.cast(
            level.view(),
            {.origin = request.feet, .direction = Vec3() - narrowed(up), .layers = def.collisionLayers});
        if (floor && (flagOf(def.spawnMode) & simd::kMovesIn3d) == 0)
            request.feet = request.feet - up * floor.distance;
        request.eye = request.feet + up * def.halfHeight;
        request.innerRadius = 0;
    }
    request.eye =
        request.eye + up * std::max(dot(request.feet - request.eye, up) + def.radius + def.stepHeight, 0.0);
    return request;
}

Status Summons::add(gameplay::State& state, const gameplay::StepRule& step, const gameplay::TargetData& aim) {
    const std::optional<SpawnPlaces::Request> request = requestOf(state, step, aim);
    if (!request) return {};
    places_.find(*request, feet_);
    const std::size_t count = feet_.size();
    if (count == 0) return {};
    const gameplay::KindRule& kind = state.book.kinds[step.object];
    THRONG_TRY(systems_.population.makeRoom(kind.type, count));
    divideIds(state, state.live.indexLimit(count));
    slotOrder_.resize(count);
    std::iota(slotOrder_.begin(), slotOrder_.end(), 0U);
    handles_.resize(count);
    const ConstLane owner = crowd_.characters.lane(aim.owner.index);
    const float yaw = owner.motion.yaw[owner.index];
    const Vec3 gravity = narrowed(Frame(request->ownUp).up() * -1);
    const TraitChange side = {.groups = crowd_.groupsOf(owner)};
    systems_.population.add({.type = kind.type,
                             .feet = Strided<const Vec3d>(feet_),
                             .yaws = Strided<const float>::repeat(yaw, count),
                             .userBits = Strided<const std::uint64_t>::repeat(kind.userBits, count),
                             .gravityDirections = Strided<const Vec3>::repeat(gravity, count)},
                            handles_, slotOrder_);
    if (step.joinsOwner) systems_.traits.change(handles_, [&](std::size_t /*i*/) { return side; });
    return drive(kind.drive, aim);
}

Status Summons::drive(SpawnDrive drive, const gameplay::TargetData& aim) {
    constexpr float kFollowingDistance = 150;
    if (drive == SpawnDrive::Wander) {
        for (const Character character : handles_)
            systems_.pursuit.wander(crowd_.characters.lane(character.index), character.index);
    }
    const auto navigate = [&](Strided<const Vec3d> place, Strided<const Character> quarry,
                              const NavigateDef& how) {
        return navigateCharacters(systems_.navigators, systems_.pursuit, handles_, place, quarry, how);
    };
    if (drive == SpawnDrive::FollowOwner)
        return navigate({}, {&aim.owner, 1}, {.arrivalRadius = kFollowingDistance});
    if (drive != SpawnDrive::ChaseTarget) return {};
    if (aim.target) return navigate({}, {&aim.target, 1}, {});
    return aim.place ? navigate({&*aim.place, 1}, {}, {}) : Status();
}

bool Summons::takeStep(gameplay::State& state, const gameplay::Lookup& order) {
    const AbilityRecord& active = state.activations.of(order.id)[order.slot];
    const gameplay::Id ability = active.ability;
    const gameplay::StepRule& step =
        state.book.steps[state.book.abilities[ability].steps.first + active.step];
    const gameplay::TargetData aim = targetDataOf(state, order.id, active);
    handles_.clear();
    state.faults.note(guarded([&] { return add(state, step, aim); }));
    for (const Character character : handles_) {
        state.report({.kind = AbilityEventKind::Spawned,
                      .serial = step.object,
                      .character = character,
                      .other = aim.owner,
                      .ability = gameplay::handleOf<Ability>(ability),
                      .place = crowd_.characters.lane(character.index).feet()});
        endow(state, character.index, state.book.kinds[step.object], {aim.owner, aim.target, 0, aim.place});
    }
    return !handles_.empty();
}

void Summons::spawn(gameplay::State& state) {
    // They are listed first, so that what the newcomers spawn in turn waits for the next step.
    orders_.clear();
    state.faults.allocate([&] {
        state.spawning.forEach([&](gameplay::Id id) {
            const std::span<const AbilityRecord> all = state.activations.of(id);
            for (gameplay::Id slot = 0; slot < all.size(); ++slot) {
                if (all[slot].phase == AbilityRecord::Phase::Spawn)
                    orders_.push_back({id, slot, all[slot].serial});
            }
            state.spawning.remove(id);
        });
    });
    places_.clear();
    for (gameplay::Lookup& order : orders_) {
        const auto waits = [&] {
            const AbilityRecord& active = state.activations.of(order.id)[order.slot];
            return active.serial == order.serial && active.phase == AbilityRecord::Phase::Spawn;
        };
        for (std::size_t taken = 0; taken < gameplay::kMaxSteps && waits(); ++taken) {
            order.outcome = takeStep(state, order) ? gameplay::Lookup::Outcome::Succeeded
                                                   : gameplay::Lookup::Outcome::Failed;
            if (waits()) finishLookup(state, order);  // a newcomer may have cancelled it
        }
    }
}

void Summons::announceRemovals(gameplay::State& state) {
    state.leaving.forEach([&](gameplay::Id id) {
        state.report({.kind = AbilityEventKind::Removed, .character = state.live.at(id)});
    });
}

void Summons::remove(gameplay::State& state) {
    state.leaving.forEach([&](gameplay::Id id) { systems_.population.remove(state.live.at(id)); });
}

}  // namespace throng::detail
