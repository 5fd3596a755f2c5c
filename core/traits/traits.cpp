#include "core/traits/traits.hpp"

#include "core/codec/archive.hpp"

namespace throng::detail {

THRONG_SHAPE(TraitLayers, own, fromTags);

namespace {

auto orderOfTraits(const CharacterTraits& traits) {
    return std::tuple(traits.type.index, traits.groups, traits.solid, traits.avoids);
}

int crouchedRows(const ConstLane& lane) { return lane.has(simd::kCrouched) ? 1 : 0; }

/// `typeRows` is that of a world with the definitions.
CharacterType typeIn(const CharacterStore& store, std::span<const std::int32_t> typeRows, std::uint32_t id) {
    const ConstLane lane = store.lane(id);
    const auto next =
        std::ranges::upper_bound(typeRows, lane.motion.type[lane.index] - store.record(id).rowOffset);
    return {static_cast<std::uint32_t>(next - typeRows.begin() - 1), 1};
}

/// Its feet stay put, unless its centre would then cross a ceiling or a floor. One that has no room is left
/// overlapping the level, like one who is being crushed.
void resizeCapsule(const CrowdState& crowd, const Lane& lane, float halfHeight) {
    constexpr float kCenterRoom = 2;  // cm
    const float growth = halfHeight - lane.motion.halfHeight[lane.index];
    const Vec3d way = lane.up() * (growth > 0 ? 1 : -1) + Vec3d{};
    const Cast path = {.origin = capsuleCenter(lane),
                       .direction = narrowed(way),
                       .length = std::abs(growth) + kCenterRoom,
                       .layers = crowd.defOf(lane).collisionLayers};
    lane.motion.halfHeight[lane.index] = halfHeight;
    if (lane.has(simd::kHostDriven) || lane.has(simd::kNoMode) || lane.has(simd::kPassesThrough)) return;
    const LevelState& level = crowd.levelState();
    if (const CastHit hit = growth != 0 ? level.cast(level.view(), path) : CastHit(); hit.distance < kHuge)
        setFeet(lane, lane.feet() + way * (hit.distance / 2 - std::abs(growth)));
    if (lane.onGround()) crowd.findFooting(lane, false);
}

}  // namespace

void Traits::reserveRows() {
    const std::size_t rows = crowd_.types.size() + 2;  // with a crouched form
    reserveFor(crowd_.typeDefs, rows);
    reserveFor(crowd_.types, rows);
    reserveFor(crowd_.agentTypes, rows);
}

void Traits::addRows(const CharacterDef& def, std::size_t typeIndex) {
    const auto add = [&](const CharacterDef& form) {
        crowd_.typeDefs.push_back(form);
        crowd_.types.push_back(toMotionType(form, crowd_.def.gravity));
        crowd_.agentTypes.push_back(toAgentType(form));
        crowd_.types.back().tuning3d.standingHalfHeight = def.halfHeight;
        crowd_.types.back().figure.type = static_cast<std::int32_t>(typeIndex);
    };
    add(def);
    if (def.canCrouch) add(crouchedForm(def));
}

void Traits::reserveType() {
    reserveFor(crowd_.typeRows, crowd_.typeRows.size() + 1);
    reserveRows();
}

CharacterType Traits::addType(const CharacterDef& def) {
    const auto end = static_cast<std::int32_t>(crowd_.types.size());
    const std::int32_t row = derived_.empty() ? end : std::ranges::min(derived_, {}, &DerivedRow::row).row;
    addRows(def, crowd_.typeRows.size());
    const auto putFirst = [&](auto& rows) {
        std::rotate(rows.begin() + row, rows.begin() + end, rows.end());
    };
    putFirst(crowd_.typeDefs);
    putFirst(crowd_.types);
    putFirst(crowd_.agentTypes);
    crowd_.typeRows.push_back(row);
    crowd_.largestRadius = std::max(crowd_.largestRadius, def.radius);
    crowd_.largestHalfHeight = std::max(crowd_.largestHalfHeight, def.halfHeight);
    for (DerivedRow& derived : derived_) derived.row += static_cast<std::int32_t>(crowd_.types.size()) - end;
    if (!derived_.empty()) renumber();
    return {static_cast<std::uint32_t>(crowd_.typeRows.size() - 1), 1};
}

Status Traits::checkType(CharacterType type) const {
    return type.generation == 1 && type.index < crowd_.typeRows.size() ? Status()
                                                                       : staleHandle(type, "the type");
}

CharacterTraits Traits::of(CharacterType type) const {
    const CharacterDef& def = crowd_.typeDefs[crowd_.typeRows[type.index]];
    return {type, def.groups, def.solid, def.avoids};
}

CharacterTraits Traits::of(std::uint32_t id) const {
    const CharacterDef& def = crowd_.defOf(crowd_.characters.lane(id));
    return {typeIn(crowd_.characters, crowd_.typeRows, id), def.groups, def.solid, def.avoids};
}

CharacterTraits Traits::traitsFrom(CharacterType type, const TraitLayers& layers) const {
    TraitChange all = {type};
    all.overlay(layers.own);
    all.overlay(layers.fromTags);
    const CharacterTraits plain = of(all.type);
    return {all.type, all.groups.value_or(plain.groups), all.solid.value_or(plain.solid),
            all.avoids.value_or(plain.avoids)};
}

std::int32_t Traits::rowFor(const CharacterTraits& traits) {
    const std::int32_t plain = crowd_.typeRows[traits.type.index];
    if (traits == of(traits.type)) return plain;
    const auto next = std::ranges::lower_bound(
        derived_, orderOfTraits(traits), {}, [](const DerivedRow& row) { return orderOfTraits(row.traits); });
    if (next != derived_.end() && next->traits == traits) return next->row;
    reserveRows();
    const auto row = static_cast<std::int32_t>(crowd_.types.size());
    derived_.insert(next, {traits, row});
    CharacterDef def = crowd_.typeDefs[plain];
    def.groups = traits.groups;
    def.solid = traits.solid;
    def.avoids = traits.avoids;
    addRows(def, traits.type.index);
    return row;
}

TraitLayers Traits::layersOf(std::uint32_t id) const {
    TraitLayers layers = id < layers_.size() ? layers_[id] : TraitLayers();
    if (!layers.own.type) layers.own.type = typeIn(crowd_.characters, crowd_.typeRows, id);
    return layers;
}

TraitLayers Traits::withOwn(std::uint32_t id, const TraitChange& change) const {
    TraitLayers layers = layersOf(id);
    layers.own.overlay(change);
    return layers;
}

void Traits::prepare(std::uint32_t id, const TraitLayers& layers) {
    if (id >= layers_.size()) layers_.resize(crowd_.characters.handles().indexLimit());
    const std::int32_t row = rowFor(traitsFrom({}, layers));
    listener_.prepareFor(crowd_.typeDefs[row], 0);
}

void Traits::adopt(std::uint32_t id, TraitLayers layers) {
    const CharacterTraits before = of(id);
    const CharacterTraits traits = traitsFrom({}, layers);
    if (!layers.fromTags.type) layers.own.type = {};
    layers_[id] = layers;
    if (traits == before) return;

    // The octree and the sleepers' trees hold capsules and groups.
    if (traits.type != before.type || traits.groups != before.groups) {
        if (crowd_.characters.isAsleep(id)) listener_.wake(id);
        crowd_.octreeLacksSomeone = true;
    }
    const Lane lane = crowd_.characters.lane(id);
    const std::int32_t row = rowFor(traits);
    if (lane.control != nullptr && !crowd_.typeDefs[row].canCrouch)
        lane.control->flags[lane.index] &= ~(simd::kCrouched | simd::kWantsToCrouch);
    lane.motion.type[lane.index] = row + crouchedRows(lane);
    lane.motion.regionKind[lane.index] = simd::kNoRegion;
    crowd_.characters.record(id).rowOffset = row - crowd_.typeRows[traits.type.index];
    listener_.countChange(before, traits);
    if (!traits.avoids) lane.pursuit.flags[lane.index] &= ~(simd::kAvoidanceMemory | simd::kKeptOut);
    if (traits.type == before.type) return;
    resizeCapsule(crowd_, lane, crowd_.types[lane.motion.type[lane.index]].halfHeight);
    listener_.followType(id);
}

void Traits::followTags(std::uint32_t id, const TraitChange& change) {
    if (change == (id < layers_.size() ? layers_[id].fromTags : TraitChange())) return;
    const TraitLayers layers = {layersOf(id).own, change};
    prepare(id, layers);
    adopt(id, layers);
}

void Traits::removeCharacter(CrowdState& /*crowd*/, std::uint32_t id) {
    if (id < layers_.size()) layers_[id] = {};
}

void Traits::renumber() {
    for (std::uint32_t id = 0; id < layers_.size(); ++id) {
        if (!crowd_.characters.handles().at(id)) continue;
        const CharacterTraits traits = traitsFrom({}, layersOf(id));
        const std::int32_t row = rowFor(traits);
        const Lane lane = crowd_.characters.lane(id);
        lane.motion.type[lane.index] = row + crouchedRows(lane);
        crowd_.characters.record(id).rowOffset = row - crowd_.typeRows[traits.type.index];
    }
}

void Traits::visitState(const Archive<Traits>& archive, const Archive<CrowdState>& crowd) {
    archive.byCharacter(Phase::Effects, "traits", &Traits::layers_);
    if (archive.isLoading()) {
        // Its lanes have their types' own rows, until it is restored into a world that has the definitions.
        const Traits& host = archive.source();
        const CrowdState& made = archive.target().crowd_;
        for (std::uint32_t id = 0; id < archive.target().layers_.size(); ++id) {
            const TraitLayers& layers = archive.target().layers_[id];
            if (!made.characters.handles().at(id)) continue;
            const CharacterTraits plain = host.of(typeIn(made.characters, host.crowd_.typeRows, id));
            demand(layers.fromTags.type
                       ? layers.fromTags.type == plain.type && host.checkType(layers.own.type).ok()
                       : layers.own.type == CharacterType() && layers.fromTags.type == CharacterType(),
                   "a character's type is unknown");
            archive.target().listener_.countChange(plain, host.traitsFrom(plain.type, layers));
        }
    }
    const std::span<const TraitLayers> saved = archive.source().layers_;
    if (!archive.isRestoring() || saved.empty()) return;
    Traits& own = archive.target();
    if (archive.isCopying()) {
        archive.pass().copier->finish();
        return own.renumber();
    }
    const CharacterStore& store = crowd.source().characters;
    for (std::uint32_t id = 0; id < saved.size(); ++id) {
        if (store.handles().at(id))
            own.rowFor(own.traitsFrom(typeIn(store, own.crowd_.typeRows, id), saved[id]));
    }
}

}  // namespace throng::detail
