#include "core/abilities/operations.hpp"
#include "throng/hash.hpp"
#include "throng/random.hpp"
#include "throng/world.hpp"

namespace throng::detail::gameplay {
namespace {

/// Hashes any number of fields, a few at a time.
class Hasher {
public:
    explicit Hasher(std::uint64_t start) : hash_(start) {}

    template <class... Fields>
    void add(const Fields&... fields) {
        HashedWords words;
        words.addAll(fields...);
        hash_ = words.hash(hash_);
    }
    void add(const Spec& spec) {
        add(spec.effect, spec.level, spec.source.index, spec.source.generation);
        for (const CallerValue& caller : spec.callers.all()) add(caller.tag, caller.value);
        for (const Id tag : spec.sourceTags.all()) add(tag);
        for (const Id tag : spec.targetTags.all()) add(~tag);
        for (const float number : spec.captured.all()) add(number);
        for (const float number : spec.magnitudes.all()) add(number);
    }
    void add(const AbilityRecord& active, const ActivationExtras& extras) {
        add(Id{active.ability}, active.serial, static_cast<Id>(active.phase), Id{active.isCancellable},
            Id{active.step}, active.round, active.level, Id{active.clip},
            static_cast<std::uint64_t>(active.clock), extras.lastingCues, active.instigator.index,
            active.instigator.generation, active.target.index, active.target.generation, active.magnitude,
            Id{extras.place.has_value()}, extras.place.value_or(Vec3d()));
    }
    [[nodiscard]] std::uint64_t hash() const { return hash_; }

private:
    std::uint64_t hash_;
};

void hashCounters(const State& state, Character character, Hasher& hasher) {
    const Holder& holder = state.holders[character.index];
    hasher.add(character.index, character.generation, holder.lastSerial, holder.draws, holder.blockedInputs);
    if (state.leaving.has(character.index)) hasher.add(kNoId);
}

void hashAttributes(const State& state, Character character, Hasher& hasher) {
    for (Id attribute = 0; attribute < state.columns.size(); ++attribute) {
        if (const Cell& cell = state.cell(character.index, attribute); isPresent(cell))
            hasher.add(attribute, cell.base, cell.current);
    }
}

void hashTags(const State& state, Character character, Hasher& hasher) {
    for (const HeldTag& held : state.heldTags.of(character.index)) {
        if (held.count() != 0) hasher.add(held.tag, held.loose, held.granted);
    }
}

void hashEffects(const State& state, Character character, Hasher& hasher) {
    const Id id = character.index;
    for (Id slot = 0; slot < state.effects.of(id).size(); ++slot) {
        const ActiveRecord& record = state.effects.of(id)[slot];
        Spec spec;
        state.effects.load(id, slot, spec);
        hasher.add(spec);
        hasher.add(record.serial, Id{record.stacks}, Id{record.inhibited},
                   static_cast<std::uint64_t>(record.expiry),
                   static_cast<std::uint64_t>(state.effects.nextExecution(id, slot)));
    }
}

void hashAbilities(const State& state, Character character, Hasher& hasher) {
    const Id id = character.index;
    for (const OwnGrant& grant : state.ownGrants.of(id)) hasher.add(grant.ability, grant.level);
    for (const AbilityRecord& active : state.activations.of(id))
        hasher.add(active, state.extrasOf(id, active));
}

}  // namespace

void Worker::report(const AbilityEvent& event) {
    // A live capture can change a character of another range.
    const Id id = event.character.index;
    Worker& keeper = outbox == nullptr || id == visited ? *this : state.workerOf(id);
    faults.allocate([&] { keeper.pending.push_back(event); });
}

std::size_t State::placeOfExtras(Id id, const AbilityRecord& active) const {
    const auto all = activationExtras.of(id);
    return std::ranges::find(all, static_cast<Id>(&active - activations.of(id).data()),
                             &ActivationExtras::slot) -
           all.begin();
}

void State::setExtras(Id id, AbilityRecord& active, std::uint64_t lastingCues,
                      const std::optional<Vec3d>& place) {
    const bool areEmpty = lastingCues == 0 && !place;
    if (areEmpty && active.hasExtras == 0) return;
    const std::size_t own = placeOfExtras(id, active);
    if (areEmpty) {
        activationExtras.erase(id, own);
    } else {
        if (active.hasExtras == 0) {
            activationExtras.reserve(id, 1);
            activationExtras.append(id);
        }
        activationExtras.of(id)[own] = {static_cast<Id>(&active - activations.of(id).data()), lastingCues,
                                        place};
    }
    active.hasExtras = areEmpty ? 0 : 1;
}

double State::draw(Id id) {
    constexpr std::uint64_t kOwnStream = 0x6162696c69747921;
    return randomUnit(randomBits(randomBits(seed ^ kOwnStream, live.at(id).generation), id),
                      holders[id].draws++);
}

void State::cover(std::size_t idLimit) {
    if (idLimit <= holders.size()) return;
    for (Array<Cell>& column : columns) reserveFor(column, idLimit);
    for (IdSet* const set : {&remobilized, &spawning, &leaving, &busy}) set->cover(idLimit);
    reserveFor(alarms, idLimit);
    reserveFor(holders, idLimit);
    alarms.resize(idLimit, kForever);
    holders.resize(idLimit);
    for (Array<Cell>& column : columns) column.resize(idLimit, kAbsentCell);
}

void State::initialize(Id id, Id firstAttribute) {
    Change change(*this, id);
    for (Id attribute = 0; attribute < columns.size(); ++attribute) {
        const AttributeRule& rule = book.attributes[attribute];
        if (attribute >= firstAttribute)
            cell(id, attribute) = rule.everyoneHasIt ? Cell{rule.base, rule.base, 1, 0} : kAbsentCell;
        change.dirty.add(attribute);
    }
    settleAttributes(*this, change);
    signals.clear();  // one that starts out empty has not been emptied
    for (Id slot = 0; slot < effects.of(id).size(); ++slot) effects.plan(id, slot);
    if ((book.walkSpeed & book.speedScale) != kNoId ||
        book.immobilizingTags.size() + book.traitRules.size() > 0)
        remobilize(id);
}

void State::forget(Id id) {
    if (!hasRules) return;
    holders[id] = {};
    alarms[id] = kForever;
    leaving.remove(id);
    forgetUnready(id);
    if (id < proximityPauses.size()) proximityPauses[id] = {};
    heldTags.truncate(id, 0);
    effects.clear(id);
    followers.truncate(id, 0);
    ownGrants.truncate(id, 0);
    activations.truncate(id, 0);
    activationExtras.truncate(id, 0);
    for (Places* const places : {&tagPlaces, &grantPlaces, &activationPlaces}) places->forget(id);
}

void State::shift(Vec3d offset) {
    const auto move = [&](std::optional<Vec3d>& place) {
        if (place) place = *place + offset;
    };
    for (AbilityEvent& event : pending) move(event.place);
    for (Id id = 0; id < holders.size(); ++id) {
        for (ActivationExtras& extras : activationExtras.of(id)) move(extras.place);
    }
}

TraitChange State::traitsOf(Id id) const {
    TraitChange all;
    for (const TraitRule& rule : book.traitRules.all()) {
        if (tagsOf(id).count(book.tags, rule.tag) != 0) all.overlay(rule.change);
    }
    return all;
}

Mobility State::mobilityOf(Id id) const {
    const auto valueOf = [&](Id attribute) {
        const bool has = attribute != kNoId && isPresent(cell(id, attribute));
        return has ? std::optional(std::max(cell(id, attribute).current, 0.0F)) : std::nullopt;
    };
    return {valueOf(book.walkSpeed), valueOf(book.speedScale).value_or(1),
            tagsOf(id).hasAny(book.tags, book.immobilizingTags.all())};
}

std::uint64_t State::hash(std::uint64_t start) const {
    if (!hasRules) return start;
    Hasher hasher(start);
    hasher.add(static_cast<std::uint64_t>(now), rounder.carried);
    for (Id id = 0; id < live.indexLimit(); ++id) {
        if (!live.at(id)) continue;
        for (const auto part : {hashCounters, hashAttributes, hashTags, hashEffects, hashAbilities})
            part(*this, live.at(id), hasher);
    }
    for (Id index = 0; index < specHandles.indexLimit(); ++index) {
        if (specHandles.at(index)) hasher.add(preparedSpecs[index]);
    }
    return hasher.hash();
}

void State::show(StateVisitor& visitor) const {
    for (Id id = 0; hasRules && id < live.indexLimit(); ++id) {
        if (!live.at(id)) continue;
        const FieldSplitter add = {visitor, id};
        for (Id attribute = 0; attribute < columns.size(); ++attribute) {
            if (!isPresent(cell(id, attribute))) continue;
            add(throng::Phase::Effects, book.attributeNames[attribute], cell(id, attribute).base, "base");
            add(throng::Phase::Effects, book.attributeNames[attribute], cell(id, attribute).current,
                "current");
        }
        for (const auto& [name, part] : {std::pair("tags", &hashTags),
                                         {"active_effects", &hashEffects},
                                         {"abilities", &hashAbilities},
                                         {"counters", &hashCounters}}) {
            Hasher hasher(0);
            part(*this, live.at(id), hasher);
            add(throng::Phase::Effects, name, hasher.hash());
        }
    }
}

std::size_t State::memoryBytes() const {
    std::size_t bytes = heldTags.memoryBytes() + effects.memoryBytes() + followers.memoryBytes() +
                        ownGrants.memoryBytes() + activations.memoryBytes() + activationExtras.memoryBytes();
    for (const Places* const places : {&tagPlaces, &grantPlaces, &activationPlaces})
        bytes += places->tables.memoryBytes();
    for (const Array<Cell>& column : columns) bytes += bytesHeld(column);
    const auto sum = [](const auto&... arrays) { return (bytesHeld(arrays) + ...); };
    for (const RangeWorker& worker : workers) {
        RangeWorker::forEachArray(worker, [&](const auto& array) { bytes += bytesHeld(array); });
        bytes += sum(worker.inbox, worker.looked, worker.sent.all, worker.sent.words, worker.eventOrder);
    }
    return bytes + sum(holders, preparedSpecs, alarms, remobilized.words, pending, published, followed,
                       followUps, signals, workers, busy.words, chosen, consequences, due, dueAgain,
                       spawning.words, leaving.words, proximityPauses, nearMarks, unready);
}

}  // namespace throng::detail::gameplay
