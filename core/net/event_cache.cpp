#include "core/net/event_cache.hpp"

#include "core/abilities/calls/checks.hpp"

namespace throng::detail::net {

using namespace gameplay;

EventCache::EventCache(State& state) : state_(state), entries_(state.allocator) {}

Id EventCache::tagOf(ReplicatedEvent event) const {
    constexpr std::string_view kTags[] = {"Net.Confirm",       "Net.Cancel",           "Net.InputPressed",
                                          "Net.InputReleased", "Net.SignalFromClient", "Net.SignalFromServer",
                                          "Net.Custom1",       "Net.Custom2",          "Net.Custom3",
                                          "Net.Custom4",       "Net.Custom5",          "Net.Custom6",
                                          "Net.TargetData"};
    static_assert(std::size(kTags) == static_cast<std::size_t>(ReplicatedEvent::TargetData) + 1);
    for (const std::string_view name : {kTags[static_cast<int>(event)], std::string_view("Net")}) {
        if (const Id tag = state_.book.tags.find(name); tag != kNoId) return tag;
    }
    return kNoTag;
}

void EventCache::deliver(ActiveAbility activation, ReplicatedEvent event, const EventData& data) {
    consume(activation, event);
    entries_.try_emplace(activation.owner.index, state_.allocator)
        .first->second.push_back({activation, event, data});
    const Id slot = slotOfActivation(state_, activation);
    if (slot == kNoId) return;
    const Id id = activation.owner.index;
    AbilityRecord& active = state_.activations.of(id)[slot];
    if (active.phase != AbilityRecord::Phase::Event) return;
    if (takeInto(id, active,
                 state_.book.steps[state_.book.abilities[active.ability].steps.first + active.step].object)) {
        resume(state_, id, slot);
        deliverSignals(state_);
    }
}

std::optional<EventData> EventCache::consume(ActiveAbility activation, ReplicatedEvent event) {
    const auto own = entries_.find(activation.owner.index);
    if (own == entries_.end()) return std::nullopt;
    const auto found = std::ranges::find_if(own->second, [&](const Entry& entry) {
        return entry.activation == activation && entry.event == event;
    });
    if (found == own->second.end()) return std::nullopt;
    const EventData data = found->data;
    own->second.erase(found);
    return data;
}

bool EventCache::takeInto(Id id, AbilityRecord& active, Id tag) {
    const ActiveAbility activation = {state_.live.at(id), active.serial};
    const auto own = entries_.find(id);
    if (own == entries_.end()) return false;
    const auto found = std::ranges::find_if(own->second, [&](const Entry& entry) {
        return entry.activation == activation && state_.book.tags.isWithin(tagOf(entry.event), tag);
    });
    if (found == own->second.end()) return false;
    const EventData& data = found->data;
    Payload payload = state_.payloadOf(id, active);
    if (data.targetCount > 0 || found->event == ReplicatedEvent::TargetData)
        payload.target = data.targetCount > 0 ? data.targets[0] : Character();
    if (data.place || found->event == ReplicatedEvent::TargetData) payload.place = data.place;
    payload.magnitude = data.magnitude;
    setPayload(state_, id, active, payload);
    active.clock = state_.now;
    own->second.erase(found);
    return true;
}

void EventCache::dropThoseEnded() {
    for (auto& [id, own] : entries_)
        std::erase_if(
            own, [&](const Entry& entry) { return slotOfActivation(state_, entry.activation) == kNoId; });
    std::erase_if(entries_, [](const auto& own) { return own.second.empty(); });
}

Status validateEventData(const State& state, const EventData& data) {
    THRONG_TRY(checkRange("the number of targets", data.targetCount, 0, kMaxEventTargets));
    THRONG_TRY(checkOthers(state, "targets", {data.targets.data(), data.targetCount}, data.targetCount));
    THRONG_TRY(checkPosition(data.place.value_or(Vec3d()), "the place"));
    THRONG_TRY(checkVectors("vector", {&data.vector, 1}, kMaxMagnitude));
    return checkRange("the magnitude", data.magnitude, -kMaxMagnitude, kMaxMagnitude);
}

}  // namespace throng::detail::net
