// What the Python classes hold.
#pragma once

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <utility>

#include "bindings/python/arrays.hpp"
#include "bindings/python/zone_log.hpp"
#include "throng/io/rules_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/octree.hpp"

namespace throng::python {

using namespace nb::literals;

inline constexpr float kEndless = std::numeric_limits<float>::infinity();

/// Raises throng.Error, its StaleHandleError or MemoryError. It needs no GIL.
void check(const Status& status);

template <class T>
T check(Result<T> result) {
    check(result.status());
    return *std::move(result);
}

/// For a call that cannot fail.
inline std::string_view check(std::string_view text) { return text; }

/// Checks the Status or Result of body(), which runs without the GIL.
template <class Body>
auto withoutGil(const Body& body) {
    const nb::gil_scoped_release released;
    return check(body());
}

using Names = std::vector<std::string_view>;

/// Finds `text` among the names of an enumeration's values, in their order.
int choose(const char* what, std::string_view text, const Names& names);

struct Home;

/// A Python function that a step or the rules call. The World's Python object owns the function.
struct Callback {
    Home* home;
    nb::handle function;
};

/// A world, an octree or a mask, with the threads that it runs on. A world's own octree and mask share its
/// home.
struct Home {
    /// 0 threads is one a core.
    Home(int threads, std::string_view isa, bool profiles = false);

    /// Refuses a call that a callback may not make.
    void admit(bool isQuery) const;
    /// Throws what a callback has raised, if anything.
    void rethrowRaised();

    World& world() { return simulation ? simulation->world() : *ownWorld; }

    /// Recursive, so that a callback may query the world that is stepping.
    std::recursive_mutex mutex;
    bool isInCallback = false, isInCalculation = false;
    int endpoints = 0;          ///< servers and clients of its world
    std::exception_ptr raised;  ///< by a callback, until its call has completed
    std::deque<Callback> callbacks;
    std::vector<io::NamedFunction> calculations;
    std::optional<ZoneLog> zones;
    std::unique_ptr<Executor> pool;
    Runtime runtime;
    std::optional<World> ownWorld;
    std::optional<io::Simulation> simulation;
    std::optional<Octree> ownOctree;
    std::optional<Mask> ownMask;
    std::optional<Avoidance> ownAvoidance;
};

struct Resident {
    /// Runs body() without the GIL, while other threads wait their turn. A Status or a Result is checked.
    template <bool kIsQuery = false, class Body>
    auto run(const Body& body) const {
        const nb::gil_scoped_release released;
        const std::lock_guard lock(home->mutex);
        home->admit(kIsQuery);
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
        } else {
            auto outcome = body();
            home->rethrowRaised();
            if constexpr (requires { outcome.ok(); }) {
                return check(std::move(outcome));
            } else {
                return outcome;
            }
        }
    }

    std::shared_ptr<Home> home;
    /// Python objects that it keeps alive. A class that keeps any is bound with traversesKept().
    std::vector<nb::object> kept = {};
};

/// Shows Resident::kept to the garbage collector, since a callback often refers back to its world.
template <class T>
nb::type_slots traversesKept() {
    const traverseproc traverse = [](PyObject* self, visitproc visit, void* arg) {
        Py_VISIT(Py_TYPE(self));
        if (!nb::inst_ready(self)) return 0;
        for (const nb::object& object : nb::inst_ptr<T>(self)->kept) Py_VISIT(object.ptr());
        return 0;
    };
    static const PyType_Slot slots[] = {{Py_tp_traverse, reinterpret_cast<void*>(traverse)}, {0, nullptr}};
    return nb::type_slots(slots);
}

struct PyWorld : Resident {
    template <class Body>
    auto with(const Body& body) const {
        return run([&] { return body(home->world()); });
    }
    /// Like with(), for what a callback may ask too.
    template <class Body>
    auto query(const Body& body) const {
        return run<true>([&] { return body(std::as_const(home->world())); });
    }
};
struct PyOctree : Resident {};
struct PyMask : Resident {};

struct Characters : Input<Character> {
    explicit Characters(const ArrayLike& characters) : Input(characters, "characters") {}
};

using WorldClass = nb::class_<PyWorld>;

void bindCharacterDef(nb::module_& module);
void bindOctree(nb::module_& module);
void bindCoverage(nb::module_& module);
void bindMasks(nb::module_& module);
WorldClass bindWorld(nb::module_& module);
void bindReports(nb::module_& module, WorldClass& world);
void bindLevel(nb::module_& module, WorldClass& world);
void bindGeneratedCalls(WorldClass& world);
void bindNavigation(WorldClass& world);
void bindReaders(WorldClass& world);
void bindAnimationDefs(nb::module_& module);
void bindCallbacks(WorldClass& world);
void bindMorton(nb::module_& module);
void bindAvoidance(nb::module_& module);
void bindNetwork(nb::module_& module);
void bindAnimation(WorldClass& world);
void bindAbilities(WorldClass& world);
void bindTrails(WorldClass& world);
void bindSnapshots(nb::module_& module, WorldClass& world);

/// From its least and greatest corners.
std::optional<Boundsd> anyBox(const ArrayOrNone& corners, const char* name);
/// An edge from each start to its end.
std::vector<BoundaryEdge> edgesOf(const ArrayLike& starts, const ArrayLike& ends);

/// A Python class for a handle that is only passed back.
template <class Kind>
void bindHandle(nb::module_& module, const char* name) {
    nb::class_<Kind>(module, name)
        .def("__eq__",
             [](Kind self, nb::handle other) {
                 return nb::isinstance<Kind>(other) && self == nb::cast<Kind>(other);
             })
        .def("__hash__", [](Kind self) { return std::bit_cast<std::int64_t>(self); })
        .def("__bool__", [](Kind self) { return static_cast<bool>(self); });
}

template <class T>
std::tuple<T, T, T> tupleOf(Vector3<T> vector) {
    return {vector.x, vector.y, vector.z};
}
inline auto tupleOf(const Boundsd& box) { return std::tuple(tupleOf(box.min), tupleOf(box.max)); }
inline Character characterOf(std::uint64_t number) { return std::bit_cast<Character>(number); }
inline std::uint64_t numberOf(Character character) { return std::bit_cast<std::uint64_t>(character); }

/// A constructor that sets the fields named by its keywords.
template <class Def>
void construct(Def* self, Def start, const nb::kwargs& fields) {
    const nb::object draft = nb::cast(std::move(start));
    for (const auto& [name, value] : fields) nb::setattr(draft, name, value);
    new (self) Def(nb::cast<const Def&>(draft));
}

}  // namespace throng::python
