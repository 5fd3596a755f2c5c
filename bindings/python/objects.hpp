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
#include "throng/ability_system.hpp"
#include "throng/animator.hpp"
#include "throng/io/rules_file.hpp"
#include "throng/io/simulation.hpp"
#include "throng/nav_mesh.hpp"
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

/// A world or a standalone system, with the threads that it runs on. A world's own octree and mask share its
/// home.
struct Home {
    /// 0 threads is one a core.
    Home(int threads, std::string_view isa, bool profiles = false);

    /// Refuses a call that a callback may not make.
    void admit(bool isQuery) const;
    /// Throws what a callback has raised, if anything.
    void rethrowRaised();

    World& world() { return simulation ? simulation->world() : *ownWorld; }
    /// The standalone one, or else the world's.
    template <class System>
    System& system() {
        if constexpr (std::is_same_v<System, Animator>) {
            return ownAnimator ? *ownAnimator : world().animator();
        } else {
            return ownAbilities ? *ownAbilities : world().abilities();
        }
    }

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
    std::optional<Animator> ownAnimator;
    std::optional<AbilitySystem> ownAbilities;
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
template <class System>
struct Standalone : Resident {};

/// The `self` of a method that World shares with the class of a standalone system.
template <class System>
struct PySystem {
    template <class Body>
    auto with(const Body& body) const {
        return owner->run([&] { return body(owner->home->template system<System>()); });
    }
    template <class Body>
    auto query(const Body& body) const {
        return owner->template run<true>(
            [&] { return body(std::as_const(owner->home->template system<System>())); });
    }

    Resident* owner = nullptr;
};
using PyAnimator = PySystem<Animator>;
using PyAbilitySystem = PySystem<AbilitySystem>;

/// Its home keeps the threads that its queries run on.
struct PyNavMesh : Resident {
    /// A mesh never changes, so threads take turns only to write a profiled world's zones.
    template <class Body>
    auto query(const Body& body) const {
        const auto ask = [&] { return body(native); };
        return home->zones ? run<true>(ask) : withoutGil(ask);
    }

    NavMesh native;
};

struct Characters : Input<Character> {
    explicit Characters(const ArrayLike& characters) : Input(characters, "characters") {}
};

using WorldClass = nb::class_<PyWorld>;

/// World and a standalone system's class. Both get each method, which is compiled once.
template <class System>
struct SystemClasses {
    template <class Function, class... Extra>
    SystemClasses& def(const char* name, const Function& function, const Extra&... extra) {
        for (const nb::handle type : {nb::handle(world), nb::handle(standalone)})
            nb::borrow<WorldClass>(type).def(name, std::decay_t<Function>(function), extra...);
        return *this;
    }

    WorldClass world;
    nb::class_<Standalone<System>> standalone;
};
using AnimatorClasses = SystemClasses<Animator>;
using AbilityClasses = SystemClasses<AbilitySystem>;

/// Those that have generated methods, by their names in core/schema/types.toml.
struct Classes {
    WorldClass world;
    AnimatorClasses animator;
    AbilityClasses abilities;
    nb::class_<PyNavMesh> mesh;
};

void bindCharacterDef(nb::module_& module);
void bindOctree(nb::module_& module);
void bindCoverage(nb::module_& module);
void bindMasks(nb::module_& module);
WorldClass bindWorld(nb::module_& module);
void bindSimulation(nb::module_& module);
void bindReports(nb::module_& module, Classes& classes);
void bindLevel(nb::module_& module, WorldClass& world);
void bindGeneratedCalls(Classes& classes);
nb::class_<PyNavMesh> bindNavigation(nb::module_& module, WorldClass& world);
void bindReaders(WorldClass& world);
void bindDrawing(WorldClass& world);
void bindAnimationDefs(nb::module_& module);
void bindCallbacks(Classes& classes);
void bindMorton(nb::module_& module);
void bindAvoidance(nb::module_& module);
void bindNetwork(nb::module_& module);
AnimatorClasses bindAnimation(nb::module_& module, WorldClass& world);
AbilityClasses bindAbilities(nb::module_& module, WorldClass& world);
void bindTrails(WorldClass& world);
void bindSnapshots(nb::module_& module, WorldClass& world);

/// Refuses more characters than a world can hold, before any memory is taken for them.
inline std::size_t checkedCount(std::size_t count) {
    if (count > kMaxCharacters) refuse("count may be " + std::to_string(kMaxCharacters) + " at most");
    return count;
}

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
        .def_ro("index", &Kind::index)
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

template <class System>
struct nanobind::detail::type_caster<throng::python::PySystem<System>> {
    NB_TYPE_CASTER(throng::python::PySystem<System>, const_name("typing.Self"))

    // NOLINTNEXTLINE(readability-identifier-naming): nanobind's name
    bool from_python(handle self, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
        return adopt<throng::python::PyWorld>(self) || adopt<throng::python::Standalone<System>>(self);
    }

private:
    template <class Owner>
    bool adopt(handle self) noexcept {
        Owner* owner = nullptr;
        value.owner = try_cast(self, owner, false) ? owner : nullptr;
        return value.owner != nullptr;
    }
};
