// What a server and a client share: their hold on a world, and what waits for the host.
#pragma once

#include "core/abilities/operations.hpp"
#include "core/net/event_cache.hpp"
#include "core/net/link.hpp"
#include "core/world/world_access.hpp"
#include "core/world/world_state.hpp"

namespace throng::detail::net {

using gameplay::IdMap;

class Endpoint : public StepHooks, public gameplay::NetworkRole {
public:
    /// Refuses a world that has one already, or is being recorded.
    static Status checkFree(const World& world);

    explicit Endpoint(World& hostWorld);
    Endpoint(const Endpoint&) = delete;
    Endpoint& operator=(const Endpoint&) = delete;

    /// Runs the body of a call that cannot be taken back half way. Once memory has run out in one, the two
    /// sides no longer agree on what has been said, so all later ones fail.
    template <class Body>
    auto talk(const Body& body) -> decltype(body()) {
        const StandardFloatMode floatMode;
        if (!isBroken_) {
            try {
                if (auto result = body(); !isBroken_) return result;
            } catch (const std::bad_alloc&) {
                isBroken_ = true;
            }
        }
        return Status(ErrorCode::OutOfMemory,
                      "memory ran out while replicating, so the connections are lost");
    }
    /// The same for a hook, which may not throw.
    template <class Body>
    void inHook(const Body& body) {
        try {
            body();
        } catch (const std::bad_alloc&) {
            isBroken_ = true;
        }
    }

    bool takeEarlyEvent(Id id, gameplay::AbilityRecord& active, Id tag) override {
        return cache.takeInto(id, active, tag);
    }

    /// The host's world, for one call from within a call of this side's, which holds its lock.
    World& admitted() { return world.lock.admit(host); }

    [[nodiscard]] Catalog catalog() const;
    [[nodiscard]] bool matches(const Hello& other) const {
        return other.version == hello.version && other.definitions == hello.definitions;
    }
    [[nodiscard]] Status checkRoomForEvents() const;
    [[nodiscard]] Status checkCall(const CallDef& def) const;
    /// `signal` is this side's own.
    [[nodiscard]] Status checkTrigger(ReplicatedEvent event, const EventData& data,
                                      ReplicatedEvent signal) const;
    /// Returns a fault that the step completed in spite of.
    Status stepWorld(float seconds);
    /// Delivers the signals that are due, and returns the first fault in the rules since the last call.
    Status takeFault();

    World& host;
    WorldState& world;
    gameplay::State& abilities;
    Allocator& allocator;
    Hello hello;
    double now = 0;  ///< seconds of steps
    Mailbox<Message> messages;
    Mailbox<NetEvent> events;
    EventCache cache;

protected:
    ~Endpoint();

private:
    bool isBroken_ = false;
};

/// For a call whose arguments have been checked, so that only want of room can fail it.
inline void expectRoom(const Status& status) {
    if (!status) throw std::bad_alloc();
}

/// Whether this gameplay event is one of the ability's triggers.
bool triggers(const gameplay::Rulebook& book, Id event, Id ability);

}  // namespace throng::detail::net
