// A server and its clients, which make and take bytes for any transport to carry.
#include "bindings/python/records.hpp"
#include "throng/ability_system.hpp"
#include "throng/client.hpp"
#include "throng/server.hpp"

namespace throng::python {

namespace {

/// A Server or a Client, which keeps its world alive and takes turns with the world's other users.
template <class Native>
struct Endpoint : Resident {
    template <class Def>
    Endpoint(const PyWorld& world, const Def& def) : Resident{world.home, {nb::find(world)}} {
        native = run([&] {
            Result<Native> made = Native::create(home->world(), def);
            home->endpoints += made ? 1 : 0;
            return made;
        });
    }
    Endpoint(const Endpoint&) = delete;
    Endpoint& operator=(const Endpoint&) = delete;
    ~Endpoint() {
        const nb::gil_scoped_release released;
        const std::lock_guard lock(home->mutex);
        native.reset();
        --home->endpoints;
    }

    template <class Body>
    auto with(const Body& body) {
        return run([&] { return body(*native); });
    }
    [[nodiscard]] const AbilitySystem& abilities() const { return home->world().abilities(); }

    std::optional<Native> native;
};
using PyServer = Endpoint<Server>;
using PyClient = Endpoint<Client>;

const Names& replicatedEventNames() {
    static const Names names = {"confirm",
                                "cancel",
                                "input_pressed",
                                "input_released",
                                "signal_from_client",
                                "signal_from_server",
                                "custom1",
                                "custom2",
                                "custom3",
                                "custom4",
                                "custom5",
                                "custom6",
                                "target_data"};
    return names;
}
ReplicatedEvent replicatedEventOf(std::string_view name) {
    return static_cast<ReplicatedEvent>(choose("event", name, replicatedEventNames()));
}

std::span<const std::byte> spanOf(const nb::bytes& data) {
    return {static_cast<const std::byte*>(data.data()), data.size()};
}
std::string copyOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
nb::bytes bytesOf(const std::string& data) { return nb::bytes(data.data(), data.size()); }

CallDef callOf(std::uint32_t function, const nb::bytes& data, std::uint64_t character, bool reliable) {
    return {function, characterOf(character), spanOf(data),
            reliable ? Delivery::Reliable : Delivery::Unreliable};
}

void makeReplication(ReplicationDef* self, float updateRate, std::string_view effects,
                     std::string_view relevance, std::uint64_t label) {
    new (self) ReplicationDef{
        updateRate, static_cast<EffectReplication>(choose("effects", effects, {"full", "mixed", "minimal"})),
        static_cast<Relevance>(choose("relevance", relevance, {"in_view", "always", "never"})), label};
}

void bindNetValues(nb::module_& module) {
    bindHandle<Connection>(module, "Connection");
    nb::class_<ReplicationDef>(module, "Replication", "Who is shown a character, how often, and with what.")
        .def("__init__", makeReplication, "update_rate"_a = ReplicationDef().updateRate, "effects"_a = "full",
             "relevance"_a = "in_view", "label"_a = 0);
    nb::class_<EventData>(module, "EventData", "What goes with an event to the other side.")
        .def(
            "__init__",
            [](EventData* self, const ArrayOrNone& targets, const ArrayOrNone& place, const ArrayLike& vector,
               float magnitude) {
                const Input<Character> given(targets, "targets");
                if (given.size() > kMaxEventTargets)
                    refuse("targets may be " + std::to_string(kMaxEventTargets) + " at most");
                EventData data = {.targetCount = static_cast<std::uint32_t>(given.size()),
                                  .vector = oneOf<Vec3>(vector, "vector"),
                                  .magnitude = magnitude};
                std::ranges::copy(given.all(), data.targets.begin());
                if (!place.is_none()) data.place = oneOf<Vec3d>(place, "place");
                new (self) EventData(data);
            },
            "targets"_a = nb::none(), "place"_a = nb::none(), "vector"_a = nb::make_tuple(0, 0, 0),
            "magnitude"_a = 0.0F)
        .def_prop_ro(
            "targets",
            [](const EventData& data) {
                return toNumpy(std::vector(data.targets.begin(), data.targets.begin() + data.targetCount));
            },
            nb::rv_policy::automatic)
        .def_prop_ro("place",
                     [](const EventData& data) {
                         return data.place ? std::optional(tupleOf(*data.place)) : std::nullopt;
                     })
        .def_prop_ro("vector", [](const EventData& data) { return tupleOf(data.vector); })
        .def_ro("magnitude", &EventData::magnitude);
    nb::class_<LinkStats>(module, "LinkStats", "Since the connection was made.")
        .def_ro("sent_bytes", &LinkStats::sentBytes)
        .def_ro("sent_messages", &LinkStats::sentMessages)
        .def_ro("received_bytes", &LinkStats::receivedBytes)
        .def_ro("received_messages", &LinkStats::receivedMessages)
        .def_ro("corrections", &LinkStats::corrections)
        .def_ro("characters", &LinkStats::characters)
        .def_prop_ro("drops", [](const LinkStats& stats) {
            std::map<std::string_view, std::uint64_t> byCause;
            for (std::size_t cause = 1; cause < kDropCauses; ++cause)
                byCause[name(static_cast<Drop>(cause))] = stats.drops[cause];
            return byCause;
        });
}

// What an endpoint hands out lasts only until its next call, so these hold copies.
struct KeptMessage : Message {
    std::string data;
};
struct KeptNetEvent : NetEvent {
    std::string data, abilityName;
};

Records messageRecords(const std::vector<KeptMessage>& messages) {
    return Table(messages)
        .field("connection", &Message::connection)
        .field("reliable", [](const Message& message) { return message.delivery == Delivery::Reliable; })
        .addObjects("payload", &KeptMessage::data, bytesOf)
        .records();
}

Records netEventRecords(const std::vector<KeptNetEvent>& events) {
    return Table(events)
        .field("kind", &NetEvent::kind,
               {"joined", "called", "triggered", "activated", "input_pressed", "input_released", "appeared",
                "vanished", "role_changed", "corrected", "rejected"})
        .field("event", &NetEvent::event, replicatedEventNames())
        .field("refusal", &NetEvent::refusal)
        .field("number", &NetEvent::number)
        .field("connection", &NetEvent::connection)
        .field("character", &NetEvent::character)
        .field("ability", &KeptNetEvent::abilityName)
        .field("serial", [](const NetEvent& event) { return event.activation.serial; })
        .addObjects("payload", &KeptNetEvent::data, bytesOf)
        .records();
}

/// What a server and a client have in common.
template <class Native>
nb::class_<Endpoint<Native>> bindEndpoint(nb::module_& module, const char* className, const char* help) {
    using Self = Endpoint<Native>;
    nb::class_<Self> type(module, className, help, traversesKept<Self>());
    type.def(
            "step",
            [](Self& self, float seconds) { self.with([&](Native& own) { return own.step(seconds); }); },
            "seconds"_a, "Call it in place of World.step().")
        .def(
            "take_messages",
            [](Self& self) {
                return messageRecords(self.with([](Native& own) {
                    std::vector<KeptMessage> kept;
                    for (const Message& message : own.takeMessages())
                        kept.push_back({message, copyOf(message.bytes)});
                    return kept;
                }));
            },
            "Those made since the last call, for you to carry.")
        .def("take_events",
             [](Self& self) {
                 return netEventRecords(self.with([&](Native& own) {
                     std::vector<KeptNetEvent> kept;
                     for (const NetEvent& event : own.takeEvents())
                         kept.push_back({event, copyOf(event.bytes),
                                         std::string(self.abilities().nameOf(event.ability))});
                     return kept;
                 }));
             })
        .def(
            "consume",
            [](Self& self, std::uint64_t character, std::uint32_t serial, std::string_view event) {
                return self.with([&](Native& own) {
                    return own.consume({characterOf(character), serial}, replicatedEventOf(event));
                });
            },
            "character"_a, "serial"_a, "event"_a,
            "The latest for this activation, if no step or earlier call has consumed it.");
    return type;
}

void bindServer(nb::module_& module) {
    const ServerDef defaults;
    const auto data = "payload"_a = nb::bytes("");
    bindEndpoint<Server>(module, "Server",
                         "Shows a world to clients. The world must have all its types and rules.")
        .def(
            "__init__",
            [](PyServer* self, const PyWorld& world, std::optional<ReplicationDef> replication, float linger,
               float poseBytes, int introductions, float messages, float viewRadius) {
                new (self) PyServer(world, ServerDef{replication.value_or(ReplicationDef()), linger,
                                                     poseBytes, introductions, messages, viewRadius});
            },
            "world"_a, nb::kw_only(), "replication"_a = nb::none(),
            "linger_seconds"_a = defaults.lingerSeconds,
            "pose_bytes_per_second"_a = defaults.poseBytesPerSecond,
            "introductions_per_step"_a = defaults.introductionsPerStep,
            "messages_per_second"_a = defaults.messagesPerSecond, "view_radius"_a = defaults.viewRadius)
        .def("connect", [](PyServer& self) { return self.with([](Server& own) { return own.connect(); }); })
        .def(
            "disconnect",
            [](PyServer& self, Connection connection) {
                self.with([&](Server& own) { return own.disconnect(connection); });
            },
            "connection"_a)
        .def(
            "set_owner",
            [](PyServer& self, const ArrayLike& characters, std::optional<Connection> connection) {
                const Characters who(characters);
                self.with(
                    [&](Server& own) { return own.setOwner(who.all(), connection.value_or(Connection())); });
            },
            "characters"_a, "connection"_a.none(), "None takes them back.")
        .def(
            "owner_of",
            [](PyServer& self, std::uint64_t character) {
                return self.with([&](Server& own) { return own.ownerOf(characterOf(character)); });
            },
            "character"_a, "False if it has none.")
        .def(
            "replicate",
            [](PyServer& self, const ArrayLike& characters, ReplicationDef def) {
                const Characters who(characters);
                self.with([&](Server& own) { return own.replicate(who.all(), def); });
            },
            "characters"_a, "replication"_a)
        .def(
            "set_view",
            [](PyServer& self, Connection connection, const std::vector<ActiveRegion>& regions) {
                self.with([&](Server& own) { return own.setView(connection, regions); });
            },
            "connection"_a, "regions"_a)
        .def(
            "receive",
            [](PyServer& self, Connection connection, const nb::bytes& payload) {
                return name(self.with(
                    [&, bytes = spanOf(payload)](Server& own) { return own.receive(connection, bytes); }));
            },
            "connection"_a, "payload"_a, "Returns why it was dropped, or \"none\".")
        .def(
            "call",
            [](PyServer& self, Connection connection, std::uint32_t function, const nb::bytes& payload,
               std::uint64_t character, bool reliable) {
                self.with([&, def = callOf(function, payload, character, reliable)](Server& own) {
                    return own.call(connection, def);
                });
            },
            "connection"_a, "function"_a, data, "character"_a = 0, "reliable"_a = true)
        .def(
            "multicast",
            [](PyServer& self, std::uint32_t function, const nb::bytes& payload, std::uint64_t character,
               bool reliable) {
                self.with([def = callOf(function, payload, character, reliable)](Server& own) {
                    return own.multicast(def);
                });
            },
            "function"_a, data, "character"_a = 0, "reliable"_a = true)
        .def(
            "trigger",
            [](PyServer& self, std::uint64_t character, std::uint32_t serial, std::string_view event,
               const std::optional<EventData>& with) {
                self.with([&](Server& own) {
                    return own.trigger({characterOf(character), serial}, replicatedEventOf(event),
                                       with.value_or(EventData()));
                });
            },
            "character"_a, "serial"_a, "event"_a, "data"_a = nb::none())
        .def(
            "stats",
            [](PyServer& self, Connection connection) {
                return self.with([&](Server& own) { return own.stats(connection); });
            },
            "connection"_a);
}

Records shownRecords(PyClient& self, const ArrayLike& characters) {
    struct Shown {
        Vec3d feet;
        Rotator rotation;
        MovementMode mode;
        Clip clip;
        float clipPhase;
        NetRole role;
    };
    const Characters who(characters);
    std::vector<Shown> rows(who.size());
    const auto column = [&]<class T>(T Shown::* field) {
        return rows.empty() ? Strided<T>() : Strided<T>(&(rows[0].*field), rows.size(), sizeof(Shown));
    };
    self.with([&](Client& own) {
        return own.read(who.all(), {column(&Shown::feet), column(&Shown::rotation), column(&Shown::mode),
                                    column(&Shown::clip), column(&Shown::clipPhase), column(&Shown::role)});
    });
    return Table(rows)
        .field("feet", &Shown::feet)
        .field("rotation", &Shown::rotation)
        .field("mode", &Shown::mode)
        .field("clip", &Shown::clip)
        .field("clip_phase", &Shown::clipPhase)
        .field("role", &Shown::role, {"authority", "owner", "observer"})
        .records();
}

template <Character (Client::*kMap)(Character) const>
NumpyArray<std::uint64_t> mapHandles(PyClient& self, const ArrayLike& characters) {
    const Characters who(characters);
    std::vector<Character> mapped(who.size());
    self.with([&](Client& own) {
        for (std::size_t i = 0; i < mapped.size(); ++i) mapped[i] = (own.*kMap)(who.all()[i]);
    });
    return toNumpy(std::move(mapped));
}

void bindClient(nb::module_& module) {
    const ClientDef defaults;
    bindEndpoint<Client>(
        module, "Client",
        "Fills a world with a server's characters. The world must have the server's level, types and rules.")
        .def(
            "__init__",
            [](PyClient* self, const PyWorld& world, float interval, bool batches, float position,
               float rotation, float smoothed, float snap) {
                new (self) PyClient(world, ClientDef{interval, batches, position, rotation, smoothed, snap});
            },
            "world"_a, nb::kw_only(), "send_interval"_a = defaults.sendInterval,
            "batches_abilities"_a = defaults.batchesAbilities,
            "position_smoothing"_a = defaults.positionSmoothing,
            "rotation_smoothing"_a = defaults.rotationSmoothing,
            "max_smoothed_distance"_a = defaults.maxSmoothedDistance,
            "snap_distance"_a = defaults.snapDistance)
        .def(
            "receive",
            [](PyClient& self, const nb::bytes& payload) {
                return name(self.with([bytes = spanOf(payload)](Client& own) { return own.receive(bytes); }));
            },
            "payload"_a, "Returns why it was dropped, or \"none\".")
        .def("to_server", mapHandles<&Client::toServer>, "characters"_a,
             "Their handles there; 0 for one that it lacks.")
        .def("from_server", mapHandles<&Client::fromServer>, "characters"_a,
             "Their handles here; 0 for one that is not shown.")
        .def("read", shownRecords, "characters"_a, "What to draw: observed characters are smoothed.")
        .def(
            "activate",
            [](PyClient& self, std::uint64_t character, std::string_view ability, std::uint64_t target) {
                const Attempt attempt = self.with([&](Client& own) {
                    return own.activate(characterOf(character), check(self.abilities().findAbility(ability)),
                                        characterOf(target));
                });
                return std::tuple(name(attempt.refusal), attempt.activation.serial);
            },
            "character"_a, "ability"_a, "target"_a = 0,
            "Returns the refusal, or \"none\", and the activation's serial number.")
        .def(
            "send",
            [](PyClient& self, std::uint64_t character, std::string_view tag,
               const std::optional<EventData>& with) {
                return self.with([&](Client& own) {
                    return own.send(characterOf(character), check(self.abilities().findTag(tag)),
                                    with.value_or(EventData()));
                });
            },
            "character"_a, "tag"_a, "data"_a = nb::none(),
            "Returns how many abilities this gameplay event started.")
        .def(
            "trigger",
            [](PyClient& self, std::uint64_t character, std::uint32_t serial, std::string_view event,
               const std::optional<EventData>& with) {
                return name(self.with([&](Client& own) {
                    return own.trigger({characterOf(character), serial}, replicatedEventOf(event),
                                       with.value_or(EventData()));
                }));
            },
            "character"_a, "serial"_a, "event"_a, "data"_a = nb::none(), "Returns the refusal, or \"none\".")
        .def(
            "end",
            [](PyClient& self, std::uint64_t character, std::uint32_t serial, bool cancels) {
                const ActiveAbility active = {characterOf(character), serial};
                return name(
                    self.with([&](Client& own) { return cancels ? own.cancel(active) : own.end(active); }));
            },
            "character"_a, "serial"_a, "cancels"_a = false, "Returns the refusal, or \"none\".")
        .def(
            "send_input",
            [](PyClient& self, std::uint64_t character, int input, bool isPressed) {
                self.with(
                    [&](Client& own) { return own.sendInput(characterOf(character), input, isPressed); });
            },
            "character"_a, "input"_a, "pressed"_a = true)
        .def(
            "call",
            [](PyClient& self, std::uint32_t function, const nb::bytes& payload, std::uint64_t character,
               bool reliable) {
                self.with([def = callOf(function, payload, character, reliable)](Client& own) {
                    return own.call(def);
                });
            },
            "function"_a, "payload"_a = nb::bytes(""), "character"_a = 0, "reliable"_a = true)
        .def("stats", [](PyClient& self) { return self.with([](Client& own) { return own.stats(); }); });
}

}  // namespace

void bindNetwork(nb::module_& module) {
    bindNetValues(module);
    bindServer(module);
    bindClient(module);
}

}  // namespace throng::python
