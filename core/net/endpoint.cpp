#include "core/net/endpoint.hpp"

#include "throng/hash.hpp"

namespace throng {
namespace detail::net {
namespace {

/// Of what the two sides must number alike, and of what an owner's predictions depend on most. The rest of
/// the rules may differ, since only one side may want cues, events or the host's functions.
std::uint64_t hashDefinitions(const WorldState& world) {
    std::uint64_t hash = 0;
    const auto add = [&](const auto&... fields) {
        HashedWords words;
        words.addAll(fields...);
        hash = words.hash(hash);
    };
    const gameplay::Rulebook& book = world.abilityState().book;
    for (const gameplay::NameTable* names :
         {&book.tags.names(), &book.attributeNames, &book.effectNames, &book.abilityNames}) {
        add(names->size());
        for (Id id = 0; id < names->size(); ++id)
            hash = hashBytes((*names)[id].data(), (*names)[id].size(), hash);
    }
    for (const gameplay::AbilityRule& rule : book.abilities.all())
        add(static_cast<Id>(rule.execution), static_cast<Id>(rule.security), rule.cost, rule.cooldown,
            rule.steps.count, rule.range, rule.minClientMagnitude, rule.maxClientMagnitude);
    for (const gameplay::AttributeRule& rule : book.attributes.all()) add(static_cast<Id>(rule.visibility));
    for (Id tag = 0; tag < book.tags.names().size(); ++tag) add(static_cast<Id>(book.tags.visibilityOf(tag)));
    for (const std::uint64_t whole : {world.journal.fingerprints.types, world.journal.fingerprints.modes})
        add(static_cast<std::uint32_t>(whole), static_cast<std::uint32_t>(whole >> 32));
    add(world.def.gravity);
    return hash;
}

}  // namespace

Status Endpoint::checkFree(const World& world) {
    const WorldState& state = WorldAccess::stateOf(world);
    if (state.journal.isRecording)
        return invalid("the world is being recorded, which would miss its messages");
    return state.hooks == nullptr ? Status() : invalid("the world has a server or a client already");
}

Endpoint::Endpoint(World& hostWorld)
    : host(hostWorld),
      world(WorldAccess::stateOf(hostWorld)),
      abilities(world.abilityState()),
      allocator(world.context.allocator),
      hello{.definitions = hashDefinitions(world)},
      messages(allocator),
      events(allocator),
      cache(abilities) {
    world.motion.reserveAlone();
    world.characters.addControlBlocks();
    world.hooks = this;
    abilities.network = this;
}

Endpoint::~Endpoint() {
    world.hooks = nullptr;
    abilities.network = nullptr;
}

Catalog Endpoint::catalog() const {
    const gameplay::Rulebook& book = abilities.book;
    return {static_cast<Id>(world.typeRows.size()), abilities.hasRules ? book.tags.names().size() : 0,
            book.attributes.size(), book.effects.size(), book.abilities.size()};
}

Status Endpoint::checkRoomForEvents() const {
    if (!events.isFull()) return {};
    return fail(ErrorCode::LimitExceeded, "reliable calls of more than ", kMaxUntakenBytes,
                " bytes are waiting; call takeEvents(), and pass the message again");
}

Status Endpoint::checkCall(const CallDef& def) const {
    if (def.bytes.size() > kMaxCallBytes)
        return fail(ErrorCode::LimitExceeded, "the call has ", def.bytes.size(), " bytes; the limit is ",
                    kMaxCallBytes);
    THRONG_TRY(
        checkRange("the delivery", static_cast<int>(def.delivery), 0, static_cast<int>(Delivery::Reliable)));
    return !def.character || host.contains(def.character) ? Status()
                                                          : staleHandle(def.character, "the character");
}

Status Endpoint::checkTrigger(ReplicatedEvent event, const EventData& data, ReplicatedEvent signal) const {
    THRONG_TRY(
        checkRange("the event", static_cast<int>(event), 0, static_cast<int>(ReplicatedEvent::TargetData)));
    if (event != signal &&
        (event == ReplicatedEvent::SignalFromClient || event == ReplicatedEvent::SignalFromServer))
        return invalid("that signal is the other side's to send");
    return validateEventData(abilities, data);
}

Status Endpoint::stepWorld(float seconds) {
    events.age(seconds);
    cache.dropThoseEnded();
    now += seconds;
    Status fault = admitted().step(seconds);
    if (fault.code() == ErrorCode::OutOfMemory) throw std::bad_alloc();
    return fault;
}

Status Endpoint::takeFault() {
    deliverSignals(abilities);
    Status fault = abilities.faults.take();
    if (fault.code() == ErrorCode::OutOfMemory) throw std::bad_alloc();
    return fault;
}

bool triggers(const gameplay::Rulebook& book, Id event, Id ability) {
    for (Id tag = event; tag != gameplay::kNoTag; tag = book.tags.parentOf(tag)) {
        for (const gameplay::TriggerRule& rule : gameplay::triggersOf(book, tag)) {
            if (rule.kind == AbilityTrigger::Kind::Event && rule.ability == ability) return true;
        }
    }
    return false;
}

}  // namespace detail::net

std::string_view name(Drop drop) {
    constexpr std::string_view kNames[] = {"none",       "malformed",   "oversized",     "too_frequent",
                                           "not_owner",  "forbidden",   "too_much_time", "stale",
                                           "mismatched", "out_of_range"};
    static_assert(std::size(kNames) == kDropCauses);
    return drop <= Drop::OutOfRange ? kNames[static_cast<int>(drop)] : "unknown";
}

}  // namespace throng
