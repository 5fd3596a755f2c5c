// Creating a world, and adding and removing its characters.
#include "throng/world.hpp"

#include "core/crowd/spawning.hpp"
#include "core/world/world_state.hpp"
#include "throng/schema/world.hpp"

namespace throng {

using namespace detail;

namespace {

constexpr std::size_t kMaxTypes = kMaxCharacters;

Status validate(const WorldState& world, const SpawnDef& def, std::size_t handleCount) {
    THRONG_TRY(world.traits.checkType(def.type));
    const std::size_t count = def.feet.size();
    if (count > kMaxCharacters - world.characters.size()) {
        return fail(ErrorCode::LimitExceeded, "the world would have ", world.characters.size() + count,
                    " characters; the limit is ", kMaxCharacters);
    }
    THRONG_TRY(checkOneEach("handles", handleCount, count, false));
    THRONG_TRY(checkOneEach("user bits", def.userBits.size(), count, true));
    return checkPoses(def.feet, def.velocities, def.yaws, count);
}

void removeOne(WorldState& world, Character character) {
    for (const SystemEntry& system : world.systems) system->removeCharacter(world, character.index);
    world.characters.remove(character);
    world.octreeHasSomeoneGone = true;
}

}  // namespace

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
        const Result<Array<std::uint32_t>> order = storageOrder(world, def.feet);
        THRONG_TRY(order.status());
        THRONG_TRY(world.reserve(handles.size()));
        const CharacterDef& type = world.typeDefs[world.typeRows[def.type.index]];
        world.prepareFor(type, handles.size());
        if (type.avoids) world.crowding.avoiders += handles.size();
        addCharacters(world, def, handles, *order);
        for (const SystemEntry& system : world.systems) system->addCharacters(world, handles);
        return world.abilityState().faults.take();
    });
}

Status World::remove(std::span<const Character> characters) {
    THRONG_LOCK(state_->lock);
    const Recorded recorded(&state_->journal, "World::remove", characters);
    return guarded([&]() -> Status {
        THRONG_TRY(state_->checkLive(characters));
        for (const Character character : characters) {
            if (contains(character)) removeOne(*state_, character);  // it may be listed twice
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
