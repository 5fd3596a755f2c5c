// What a step reports: its events, statistics and zones; and what shows a world's state.
#include "bindings/python/records.hpp"
#include "throng/debug_lines.hpp"
#include "throng/state_visitor.hpp"

namespace throng::python {

namespace {

Records takeZones(const PyWorld& self) {
    using Row = ZoneLog::Row;
    if (!self.home->zones) refuse("the world was not made with profiles=True");
    const std::vector<Row> rows = self.run([&] { return std::exchange(self.home->zones->rows, {}); });
    return Table(rows)
        .field("name", [](const Row& row) { return std::string(row.site->name); })
        .field("phase", [](const Row& row) { return std::string(row.site->phase); })
        .field("start", &Row::start)
        .field("seconds", &Row::seconds)
        .field("count", &Row::items)
        .field("slow_count", &Row::slowItems)
        .field("truncated_count", &Row::truncatedItems)
        .records();
}

Records debugLinesOf(const PyWorld& self, const ArrayLike& center, float range, bool capsules,
                     bool velocities, bool floors, bool octree, bool levelBounds, bool navMesh, bool navAims,
                     bool contacts) {
    const DebugDef def = {oneOf<Vec3d>(center, "center"),
                          range,
                          capsules,
                          velocities,
                          floors,
                          octree,
                          levelBounds,
                          navMesh,
                          navAims,
                          contacts};
    Array<DebugLine> lines(allocatorOrHeap(nullptr));
    self.with([&](World& own) { return makeDebugLines(own, def, lines); });
    const std::vector rows(lines.begin(), lines.end());
    return Table(rows)
        .field("start", &DebugLine::from)
        .field("end", &DebugLine::to)
        .field("color", &DebugLine::color)
        .records();
}

struct StateRows final : StateVisitor {
    struct Row {
        std::uint32_t index, bits;
        Phase phase;
        StateField::Type type;
        std::string name, part;
    };

    void visit(std::uint32_t characterIndex, const StateField& field, std::uint32_t bits) override {
        rows.push_back({characterIndex, bits, field.phase, field.type, std::string(field.name),
                        std::string(field.part)});
    }

    std::vector<Row> rows;
};

Records stateFieldsOf(const PyWorld& self) {
    using Row = StateRows::Row;
    StateRows visitor;
    self.with([&](World& own) { own.visitState(visitor); });
    return Table(visitor.rows)
        .field("character_index", &Row::index)
        .field("phase", &Row::phase)
        .field("name", &Row::name)
        .field("part", &Row::part)
        .field("type", &Row::type, {"float", "integer", "digest"})
        .field("bits", &Row::bits)
        .records();
}

Records eventsOf(const PyAnimator& self) {
    Home& home = *self.owner->home;
    const auto events = self.owner->run([&] {
        const std::span<const Event> own =
            home.ownAnimator ? home.ownAnimator->events() : home.world().events();
        return std::vector(own.begin(), own.end());
    });
    return Table(events)
        .field("kind", &Event::kind)
        .field("character", &Event::character)
        .field("other", &Event::other)
        .field("user_bits", &Event::userBits)
        .field("other_user_bits", &Event::otherUserBits)
        .field("waypoint", &Event::waypoint)
        .field("normal", &Event::normal)
        .field("speed", &Event::speed)
        .field("placement", &Event::placement)
        .field("surface", &Event::surface)
        .field("previous_mode", &Event::previousMode)
        .field("mode", &Event::mode)
        .field("clip", &Event::clip)
        .field("window", &Event::window)
        .field("source", &Event::source)
        .records("Event");
}

}  // namespace

void bindReports(nb::module_& module, Classes& classes) {
    WorldClass& world = classes.world;
    world
        .def("take_zones", takeZones,
             "Each run of a kernel since the last call, in the order in which they ended.")
        .def("debug_lines", debugLinesOf, "center"_a = nb::make_tuple(0, 0, 0), "range"_a = kEndless,
             nb::kw_only(), "capsules"_a = true, "velocities"_a = false, "floors"_a = false,
             "octree"_a = false, "level_bounds"_a = false, "nav_mesh"_a = false, "nav_aims"_a = false,
             "contacts"_a = false,
             "For those awake within range of the centre, and relative to it. A colour is 0xRRGGBBAA.")
        .def("state_fields", stateFieldsOf,
             "All that the hash covers of each character, for finding where two worlds differ.");
    nb::class_<StepStats>(module, "Stats", "What the last step did.")
        .def_ro("grounded", &StepStats::grounded)
        .def_ro("asleep", &StepStats::asleep)
        .def_ro("fell_out", &StepStats::fellOut)
        .def_ro("trapped", &StepStats::trapped)
        .def_ro("moves", &StepStats::moves)
        .def_ro("solved_moves", &StepStats::solvedMoves)
        .def_ro("stamps", &StepStats::stamps)
        .def_ro("memory_shortages", &StepStats::memoryShortages)
        .def_ro("distance", &StepStats::distance)
        .def_prop_ro("phase_seconds", [](const StepStats& stats) {
            std::map<std::string_view, double> seconds;
            for (const Phase phase : kAllPhases)
                seconds[name(phase)] = stats.phaseSeconds[static_cast<std::size_t>(phase)];
            return seconds;
        });
    world.def_prop_ro("stats",
                      [](const PyWorld& self) { return self.with([](World& own) { return own.stats(); }); });
    classes.animator.def("events", eventsOf, "The last step's, a row each.");
}

}  // namespace throng::python
