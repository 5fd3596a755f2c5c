// Creating and stepping a world, and what it reports.
#include "bindings/c/defs.hpp"
#include "bindings/c/shared.hpp"
#include "throng/state_visitor.hpp"

namespace throng::c {

namespace {

throng_event hostEvent(const Space& space, const Event& event) {
    return {static_cast<throng_event_kind>(event.kind),
            event.waypoint,
            alike<throng_character>(event.character),
            alike<throng_character>(event.other),
            event.userBits,
            event.otherUserBits,
            space.out(event.normal, Measure::Direction),
            space.out(event.speed),
            alike<throng_placement>(event.placement),
            event.surface,
            static_cast<throng_mode>(event.previousMode),
            static_cast<throng_mode>(event.mode),
            event.window,
            alike<throng_clip>(event.clip),
            alike<throng_source>(event.source)};
}

class HostVisitor final : public StateVisitor {
public:
    HostVisitor(void (*function)(void*, const throng_state_value*), void* user)
        : function_(function), user_(user) {}

    void visit(std::uint32_t characterIndex, const StateField& field, std::uint32_t bits) override {
        phase_ = name(field.phase);
        name_ = field.name;
        part_ = field.part;
        const throng_state_value value = {phase_.c_str(), name_.c_str(),
                                          part_.c_str(),  static_cast<throng_state_type>(field.type),
                                          characterIndex, bits};
        function_(user_, &value);
    }

private:
    void (*function_)(void*, const throng_state_value*);
    void* user_;
    std::string phase_, name_, part_;  ///< for their closing zeros
};

}  // namespace

std::span<ActiveRegion> regionsOf(Call& call, const throng_region* regions, std::size_t count) {
    return call.convert(regions, count, "regions", [&](const throng_region& region) {
        return ActiveRegion{enumOf<ActiveRegion::Shape>(region.shape), call.space.in(region.a),
                            call.space.in(region.b), call.space.in(region.radius),
                            alike<Character>(region.follows)};
    });
}

}  // namespace throng::c

using namespace throng;
using namespace throng::c;

throng_status throng_world_create(throng_context* context, const throng_world_def* def,
                                  throng_world** world) {
    return on(context, "context", [&](Call& call) {
        throng_world*& made = need(world, "world");
        auto [given, own] = load<WorldDef>(call.space, def);
        own.runtime = context->runtime;
        own.origin = call.space.in(given.origin);  // also with no def, since the level is empty
        made = makeObject<throng_world>(*context, take(World::create(take(Level::create(own.runtime)), own)));
    });
}

void throng_world_destroy(throng_world* world) {
    if (world != nullptr && --world->holders == 0) destroyObject(world);
}

throng_status throng_world_step(throng_world* world, float seconds) {
    return onStep(world, [&](Call& /*call*/) { return world->native().step(seconds); });
}

throng_status throng_world_events(throng_world* world, const throng_event** events, size_t* count) {
    return on(world, "world", [&](Call& call) {
        const Animator* const alone = std::get_if<Animator>(&world->held);
        publish(alone != nullptr ? alone->events() : world->native().events(), world->events, events, count,
                [&](const Event& event) { return hostEvent(call.space, event); });
    });
}

throng_status throng_world_stats(const throng_world* world, throng_stats* stats) {
    return on(world, "world", [&](Call& call) {
        const StepStats& own = world->native().stats();
        const auto seconds = [&](Phase phase) { return own.phaseSeconds[static_cast<std::size_t>(phase)]; };
        writeSized(stats, "stats",
                   {0,
                    static_cast<std::uint32_t>(world->native().size()),
                    own.grounded,
                    own.asleep,
                    own.fellOut,
                    own.moves,
                    own.solvedMoves,
                    own.trapped,
                    own.memoryShortages,
                    own.stamps,
                    call.space.out(own.distance),
                    seconds(Phase::Drive),
                    seconds(Phase::Effects),
                    seconds(Phase::Animation),
                    seconds(Phase::Avoidance),
                    seconds(Phase::Movement),
                    seconds(Phase::Mask),
                    seconds(Phase::Spatial),
                    seconds(Phase::Activation),
                    seconds(Phase::Navigation),
                    seconds(Phase::Contacts)});
    });
}

throng_status throng_world_set_activation(throng_world* world, const throng_region* regions, size_t count,
                                          uint32_t groups) {
    return on(world, "world", [&](Call& call) {
        return world->native().setActivation({.regions = regionsOf(call, regions, count), .groups = groups});
    });
}

throng_status throng_world_set_activation_on_grid(throng_world* world, const throng_region* regions,
                                                  size_t count, uint32_t groups, const throng_box* box,
                                                  int32_t depth) {
    return on(world, "world", [&](Call& call) {
        return world->native().setActivation(
            {regionsOf(call, regions, count), groups,
             box != nullptr ? std::optional(call.space.in(*box)) : std::nullopt, depth});
    });
}

throng_status throng_world_visit_state(const throng_world* world,
                                       void (*visit)(void* user, const throng_state_value* value),
                                       void* user) {
    return on(world, "world", [&](Call& /*call*/) {
        HostVisitor visitor(&need(visit, "visit"), user);
        world->native().visitState(visitor);
    });
}

throng_status throng_world_clear_activation(throng_world* world) {
    return on(world, "world", [&](Call& /*call*/) {
        whenFree(world->native(), "clearActivation", [&] { world->native().clearActivation(); });
    });
}

throng_status throng_world_debug_lines(throng_world* world, throng_debug_flags flags,
                                       const throng_dvec3* center, float range, const throng_line** lines,
                                       size_t* count) {
    return on(world, "world", [&](Call& call) {
        need(lines, "lines");
        need(count, "count");
        const auto shows = [&](throng_debug_flags flag) { return (flags & flag) != 0; };
        check(makeDebugLines(
            world->native(),
            {call.space.in(need(center, "center")), call.space.in(range), shows(THRONG_DEBUG_CAPSULES),
             shows(THRONG_DEBUG_VELOCITIES), shows(THRONG_DEBUG_FLOORS), shows(THRONG_DEBUG_OCTREE),
             shows(THRONG_DEBUG_LEVEL_BOUNDS), shows(THRONG_DEBUG_NAV_MESH), shows(THRONG_DEBUG_NAV_AIMS),
             shows(THRONG_DEBUG_CONTACTS)},
            world->lines));
        for (DebugLine& line : world->lines)
            line =
                alike<DebugLine>(throng_line{call.space.out(line.from), call.space.out(line.to), line.color});
        *lines = reinterpret_cast<const throng_line*>(world->lines.data());
        *count = world->lines.size();
    });
}
