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
#include <functional>
#include <mutex>

#include "bindings/python/arrays.hpp"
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

/// Finds `text` among the names of an enumeration's values, in their order.
int choose(const char* what, std::string_view text, std::initializer_list<std::string_view> names);

/// A world, an octree or a mask, with the threads that it runs on. A world's own octree and mask share its
/// home.
struct Home {
    /// 0 threads is one a core.
    Home(int threads, std::string_view isa);

    World& world() { return simulation ? simulation->world() : *ownWorld; }

    std::mutex mutex;
    std::unique_ptr<Executor> pool;
    Runtime runtime;
    std::optional<World> ownWorld;
    std::optional<io::Simulation> simulation;
    std::optional<Octree> ownOctree;
    std::optional<Mask> ownMask;
};

struct Resident {
    /// Runs body() without the GIL, while other threads wait their turn. A Status or a Result is checked.
    template <class Body>
    auto run(const Body& body) const {
        const nb::gil_scoped_release released;
        const std::lock_guard lock(home->mutex);
        if constexpr (requires { check(body()); }) {
            return check(body());
        } else {
            return body();
        }
    }

    std::shared_ptr<Home> home;
};

struct PyWorld : Resident {
    template <class Body>
    auto with(const Body& body) const {
        return run([&] { return body(home->world()); });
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
void bindMasks(nb::module_& module);
WorldClass bindWorld(nb::module_& module);
void bindCharacters(WorldClass& world);
void bindAnimation(nb::module_& module, WorldClass& world);
void bindAbilities(nb::module_& module, WorldClass& world);
void bindTrails(WorldClass& world);
void bindSnapshots(nb::module_& module, WorldClass& world);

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

/// A vector's field as a tuple, and a character's as its number.
template <class Owner, class T>
auto tupleOf(Vector3<T> Owner::* field) {
    return [field](const Owner& owner) {
        return std::tuple((owner.*field).x, (owner.*field).y, (owner.*field).z);
    };
}
template <class Owner>
auto numberOf(Character Owner::* field) {
    return [field](const Owner& owner) { return std::bit_cast<std::uint64_t>(owner.*field); };
}

/// A constructor that sets the fields named by its keywords.
template <class Def>
void construct(Def* self, Def start, const nb::kwargs& fields) {
    const nb::object draft = nb::cast(std::move(start));
    for (const auto& [name, value] : fields) nb::setattr(draft, name, value);
    new (self) Def(nb::cast<const Def&>(draft));
}

}  // namespace throng::python
