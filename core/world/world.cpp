// Creating a world, and adding and removing its characters.
#include "throng/world.hpp"

#include "core/crowd/spawning.hpp"
#include "core/world/world_state.hpp"
#include "throng/schema/world.hpp"

namespace throng {

using namespace detail;

namespace {

constexpr std::size_t kMaxTypes = kMaxCharacters;

Status checkCount(const WorldState& world, std::size_t more) {
    if (more <= kMaxCharacters - world.characters.size()) return {};
    return fail(ErrorCode::LimitExceeded, "the world would have ", world.characters.size() + more,
                " characters; the limit is ", kMaxCharacters);
}

Status validate(const WorldState& world, const SpawnDef& def, std::size_t handleCount) {
    THRONG_TRY(world.traits.checkType(def.type));
    const std::size_t count = def.feet.size();
    THRONG_TRY(checkCount(world, count));
    THRONG_TRY(checkOneEach("handles", handleCount, count, false));
    THRONG_TRY(checkOneEach("user bits", def.userBits.size(), count, true));
    THRONG_TRY(checkOneEach("gravity directions", def.gravityDirections.size(), count, true));
    THRONG_TRY(checkGravityDirections(def.gravityDirections));
    return checkPoses(def.feet, def.velocities, def.yaws, count);
}

}  // namespace

Status WorldState::makeRoom(CharacterType type, std::size_t more) {
    THRONG_TRY(checkCount(*this, more));
    THRONG_TRY(reserve(more));
    prepareFor(typeDefs[typeRows[type.index]], more);
    return {};
}

void WorldState::add(const SpawnDef& spawn, std::span<Character> handles,
                     std::span<const std::uint32_t> order) {
    if (typeDefs[typeRows[spawn.type.index]].avoids) crowding.avoiders += handles.size();
    addCharacters(*this, spawn, handles, order);
    for (const SystemEntry& system : systems) system->addCharacters(*this, handles);
}

void WorldState::remove(Character character) {
    for (const SystemEntry& system : systems) system->removeCharacter(*this, character.index);
    characters.remove(character);
    octreeHasSomeoneGone = true;
}

Status WorldState::reserve(std::size_t more) {
    const std::size_t count = characters.size() + more;
    characters.reserve(more);
    listOrder.reserve(characters.handles().indexLimit(more));
    for (const SystemEntry& system : systems) system->reserveCharacters(*this, more);
    return reserveOctree(count);
}

Result<World> World::create(Level level, const WorldDef& def) {
    return guarded([&]() -> Result<World> {
        if (!level.state_) return invalid("the level has been moved from");
        THRONG_TRY(checkFields(def));
        const Result<Context> context = Context::resolve(def.runtime);
        THRONG_TRY(context.status());
        Result<Octree> octree = Octree::create(def.runtime);
        THRONG_TRY(octree.status());
        return World(
            makeOwned<WorldState>(context->allocator, *context, def, std::move(level), *std::move(octree)));
    });
}

Result<CharacterType> World::addType(const CharacterDef& def) {
    THRONG_LOCK(state_->lock);
    return guarded([&]() -> Result<CharacterType> {
        THRONG_TRY(validate(def));
        WorldState& world = *state_;
        if (world.typeRows.size() == kMaxTypes)
            return fail(ErrorCode::LimitExceeded, "a world holds at most ", kMaxTypes, " types");
        Defined defined(&world.journal, &Fingerprints::types, "World::addType", def);
        world.traits.reserveType();
        if (needsControlBlocks(def)) world.characters.addControlBlocks();
        if (def.tracksGait) world.characters.addGaitBlocks();
        defined.keep();
        return world.traits.addType(def);
    });
}

Status World::spawn(const SpawnDef& def, std::span<Character> handles) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::spawn", def, handles);
    return guarded([&]() -> Status {
        WorldState& world = *state_;
        THRONG_TRY(validate(world, def, handles.size()));
        if (!areAllDown(def.gravityDirections)) world.prepareForGravity();
        const Result<Array<std::uint32_t>> order = storageOrder(world, def.feet);
        THRONG_TRY(order.status());
        THRONG_TRY(world.makeRoom(def.type, handles.size()));
        world.add(def, handles, *order);
        return world.abilityState().faults.take();
    });
}

Status World::remove(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::remove", characters);
    return guarded([&]() -> Status {
        THRONG_TRY(state_->checkLive(characters));
        for (const Character character : characters) {
            if (contains(character)) state_->remove(character);  // it may be listed twice
        }
        return {};
    });
}

std::string_view name(Phase phase) {
    constexpr std::string_view kNames[] = {"drive", "movement",  "spatial", "avoidance",  "activation",
                                           "mask",  "animation", "effects", "navigation", "contacts"};
    const auto index = static_cast<std::size_t>(phase);
    return index < std::size(kNames) ? kNames[index] : "unknown";
}

Level& World::level() { return state_->level; }
const Level& World::level() const { return state_->level; }
bool World::contains(Character character) const { return state_->characters.handles().isLive(character); }
std::size_t World::size() const { return state_->characters.size(); }
const StepStats& World::stats() const { return state_->stats; }
std::span<const Event> World::events() const { return state_->events.all(); }
Vec3d World::origin() const { return state_->origin; }
Isa World::isa() const { return state_->context.isa; }

}  // namespace throng
