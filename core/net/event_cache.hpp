#pragma once

#include "core/abilities/state.hpp"
#include "core/net/wire.hpp"
#include "throng/network.hpp"

namespace throng::detail::net {

/// Replicated events that have arrived and have not been consumed: the latest of each kind for each
/// activation.
class EventCache {
public:
    explicit EventCache(gameplay::State& state);

    /// Resumes the activation if it waits for this, and otherwise keeps it. May throw std::bad_alloc.
    void deliver(ActiveAbility activation, ReplicatedEvent event, const EventData& data);
    std::optional<EventData> consume(ActiveAbility activation, ReplicatedEvent event);
    [[nodiscard]] bool hasAny(Id id) const { return entries_.contains(id); }
    /// Consumes the oldest that is within the tag, into the activation's payload.
    bool takeInto(Id id, gameplay::AbilityRecord& active, Id tag);
    void dropThoseEnded();

private:
    struct Entry {
        ActiveAbility activation;
        ReplicatedEvent event;
        EventData data;
    };

    /// The nearest that the rules know: its own, "Net" or none.
    [[nodiscard]] Id tagOf(ReplicatedEvent event) const;

    gameplay::State& state_;
    gameplay::IdMap<Array<Entry>> entries_;  ///< by the owner's index
};

/// Refuses what could not be sent. The targets must be live or null.
Status validateEventData(const gameplay::State& state, const EventData& data);

}  // namespace throng::detail::net
