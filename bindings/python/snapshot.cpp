// Snapshots in memory, as bytes and in files, recording and replay.
#include "bindings/python/objects.hpp"
#include "throng/io/snapshot_file.hpp"
#include "throng/recording.hpp"
#include "throng/version.hpp"

namespace throng::python {

namespace {

using Pieces = std::vector<Piece>;

struct PySnapshot {
    std::mutex mutex;
    Snapshot native = check(Snapshot::create());
};

struct ByteKeeper final : ByteSink {
    Status write(std::span<const std::uint8_t> bytes) override {
        kept.assign(bytes.begin(), bytes.end());
        return {};
    }
    [[nodiscard]] nb::bytes toPython() const { return nb::bytes(kept.data(), kept.size()); }

    std::vector<std::uint8_t> kept;
};

using Bytes = std::span<const std::uint8_t>;

Bytes viewOf(const nb::bytes& data) { return {static_cast<const std::uint8_t*>(data.data()), data.size()}; }
nb::bytes copyOf(Bytes bytes) { return nb::bytes(bytes.data(), bytes.size()); }

// A Simulation's progress goes with its world, as the notes.

Bytes notesFor(const PyWorld& self, const nb::bytes& notes) {
    if (self.home->simulation && notes.size() > 0)
        refuse("a Simulation keeps its progress in the notes, so it takes none of yours");
    return viewOf(notes);
}

Status encodeFrom(Home& home, ByteSink& sink, Bytes notes) {
    return home.simulation ? home.simulation->encode(sink) : encodeSnapshot(home.world(), sink, notes);
}

Status decodeInto(Home& home, std::span<const std::uint8_t> bytes, const Pieces& streamed) {
    return home.simulation ? home.simulation->decode(bytes) : decodeSnapshot(home.world(), bytes, streamed);
}

void bindRecording(WorldClass& world) {
    world
        .def(
            "start_recording", [](const PyWorld& self) { self.with(startRecording); },
            "Notes its level, definitions and state, and every call that changes it from now on.")
        .def(
            "flush_recording",
            [](const PyWorld& self) {
                ByteKeeper sink;
                self.with([&](World& own) { return flushRecording(own, sink); });
                return sink.toPython();
            },
            "What has been noted since the last flush, to add to a .replay file.")
        .def("stop_recording", [](const PyWorld& self) { self.with(stopRecording); });
}

struct PyReplay : PyWorld {
    PyReplay(const nb::bytes& data, int threads, std::string_view isa)
        : PyWorld{{std::make_shared<Home>(threads, isa), {data}}},
          replayer(check(Replayer::open(viewOf(data), home->runtime))) {
        restart();
    }

    void restart() {
        run([&] {
            if (home->endpoints > 0) refuse("a replay cannot restart while it has a server or a client");
            home->ownWorld = check(replayer.start());
        });
    }

    Replayer replayer;
};

void bindReplay(nb::module_& module) {
    nb::class_<PyReplay, PyWorld>(module, "Replay",
                                  "A world that plays a recording, from just before its first step.",
                                  traversesKept<PyReplay>())
        .def(nb::init<const nb::bytes&, int, std::string_view>(), "data"_a, nb::kw_only(), "threads"_a = 0,
             "isa"_a = "auto")
        .def(
            "tick", [](PyReplay& self) { self.with([&](World& own) { return self.replayer.tick(own); }); },
            "Makes the recorded calls up to the next step, and that step.")
        .def("restart", &PyReplay::restart, "Goes back to just before its first step.")
        .def_prop_ro(
            "step_seconds",
            [](const PyReplay& self) { return self.run([&] { return self.replayer.stepSeconds(); }); },
            "The length of the last tick's step.")
        .def_prop_ro(
            "ticks", [](const PyReplay& self) { return self.replayer.info().ticks; },
            "In the whole recording.")
        .def_prop_ro(
            "hashes_apply",
            [](const PyReplay& self) { return self.replayer.info().revision == kSimulationRevision; },
            "False if another revision of the simulation made it.")
        .def_prop_ro(
            "cut_bytes", [](const PyReplay& self) { return self.replayer.info().cutBytes; },
            "Of a torn last flush, which is left out.")
        .def_prop_ro(
            "characters",
            [](const PyReplay& self) {
                return toNumpy(self.run([&] {
                    return std::vector(self.replayer.characters().begin(), self.replayer.characters().end());
                }));
            },
            nb::rv_policy::automatic);
}

}  // namespace

void bindSnapshots(nb::module_& module, WorldClass& world) {
    nb::class_<PySnapshot>(module, "Snapshot", "A world's state in memory, which each save uses again.")
        .def(nb::init<>())
        // In a stub, a property named bytes hides that type from those after it.
        .def_prop_ro(
            "notes",
            [](PySnapshot& self) {
                std::vector<std::uint8_t> notes;
                {
                    const nb::gil_scoped_release released;
                    const std::lock_guard lock(self.mutex);
                    notes.assign(self.native.notes().begin(), self.native.notes().end());
                }
                return copyOf(notes);
            },
            "The bytes of your own that the last save was given.")
        .def_prop_ro(
            "bytes",
            [](PySnapshot& self) {
                const nb::gil_scoped_release released;
                const std::lock_guard lock(self.mutex);
                return self.native.bytes();
            },
            "How many the last save copied.");
    module.def(
        "notes_of_snapshot",
        [](const nb::bytes& data) {
            return copyOf(withoutGil([bytes = viewOf(data)] { return notesOfSnapshot(bytes); }));
        },
        "data"_a, "Those that World.encode() was given.");
    module.def(
        "notes_of_snapshot_file",
        [](const std::filesystem::path& path) {
            const std::vector<std::uint8_t> bytes = withoutGil([&] { return io::readPackedFile(path); });
            return copyOf(withoutGil([&] { return notesOfSnapshot(bytes); }));
        },
        "path"_a, "Those that World.save_file() was given.");
    const auto noNotes = "notes"_a = nb::bytes("");
    const auto streamed = "streamed"_a = nb::tuple();
    world
        .def(
            "save",
            [](const PyWorld& self, PySnapshot& snapshot, const nb::bytes& notes) {
                const Bytes own = notesFor(self, notes);
                self.run([&] {
                    const std::lock_guard lock(snapshot.mutex);
                    Home& home = *self.home;
                    return home.simulation ? home.simulation->save(snapshot.native)
                                           : snapshot.native.save(home.world(), own);
                });
            },
            "snapshot"_a, noNotes)
        .def(
            "restore",
            [](const PyWorld& self, PySnapshot& snapshot, const Pieces& pieces) {
                self.run([&] {
                    const std::lock_guard lock(snapshot.mutex);
                    Home& home = *self.home;
                    return home.simulation ? home.simulation->restore(snapshot.native)
                                           : snapshot.native.restore(home.world(), pieces);
                });
            },
            "snapshot"_a, streamed)
        .def(
            "encode",
            [](const PyWorld& self, const nb::bytes& notes) {
                ByteKeeper sink;
                self.run([&, own = notesFor(self, notes)] { return encodeFrom(*self.home, sink, own); });
                return sink.toPython();
            },
            noNotes, "Its state, as bytes that any machine and later release can decode.")
        .def(
            "decode",
            [](const PyWorld& self, const nb::bytes& data, const Pieces& pieces) {
                const Bytes bytes = viewOf(data);
                self.run([&] { return decodeInto(*self.home, bytes, pieces); });
            },
            "data"_a, streamed,
            "Every piece must be in both the snapshot's level and this one, or be streamed.")
        .def(
            "save_file",
            [](const PyWorld& self, const std::filesystem::path& path, const nb::bytes& notes) {
                io::SnapshotFile file(path);
                self.run([&, own = notesFor(self, notes)] { return encodeFrom(*self.home, file, own); });
            },
            "path"_a, noNotes, "Compressed, and whole or not at all.")
        .def(
            "load_file",
            [](const PyWorld& self, const std::filesystem::path& path, const Pieces& pieces) {
                self.run([&] { return decodeInto(*self.home, check(io::readPackedFile(path)), pieces); });
            },
            "path"_a, streamed);
    bindRecording(world);
    bindReplay(module);
}

}  // namespace throng::python
