// Definitions, which start with their size, and records. One function, mirror(c, def, map), pairs a C
// struct's fields with its C++ twin's, and serves both ways.
#pragma once

#include "bindings/c/call.hpp"
#include "bindings/c/mirrors.hpp"

namespace throng::c {

template <class Map>
void mirror(throng_placement_def& c, PlacementDef& def, const Map& map) {
    map.same(c.surface, def.surface);
    map.same(c.layers, def.layers);
    map.length(c.transform, def.transform);
}

struct FromHost {
    const Space& space;

    template <class C, class Native>
    void same(const C& c, Native& native) const {
        if constexpr (std::is_enum_v<Native>) {
            native = enumOf<Native>(c);
        } else if constexpr (std::is_same_v<Native, bool>) {
            native = c != 0;
        } else {
            native = alike<Native>(c);
        }
    }
    template <class C, class Native>
    void length(const C& c, Native& native) const {
        native = space.in(c);
    }
    void direction(const throng_vec3& c, Vec3& native) const { native = space.in(c, Measure::Direction); }
};

struct ToHost {
    const Space& space;

    template <class C, class Native>
    void same(C& c, const Native& native) const {
        if constexpr (std::is_enum_v<Native>) {
            c = static_cast<C>(native);
        } else {
            c = alike<C>(native);
        }
    }
    template <class C, class Native>
    void length(C& c, const Native& native) const {
        c = space.out(native);
    }
    void direction(throng_vec3& c, const Vec3& native) const { c = space.out(native, Measure::Direction); }
    /// C has no unset position.
    void length(throng_dvec3& c, const std::optional<Vec3d>& native) const {
        c = native ? space.out(*native) : throng_dvec3();
    }
};

/// An earlier release's struct is shorter, and a later one's longer.
template <class C>
std::size_t sizeOf(const C* given, const char* name) {
    const std::size_t size = need(given, name).size;
    if (size < 2 * sizeof(std::uint32_t) || size % sizeof(std::uint32_t) != 0)
        refuse(THRONG_ERROR_INVALID_ARGUMENT, "the size of ", name, " is ", size,
               "; set it to sizeof the struct, which is ", sizeof(C));
    if (size > sizeof(C))
        refuse(THRONG_ERROR_UNSUPPORTED, "the size of ", name, " is ", size,
               ", as if from a later release; in this one it is ", sizeof(C));
    return size;
}

/// What the host's struct lacks is taken from `rest`.
template <class C>
C readSized(const C* given, const char* name, C rest = {}) {
    std::memcpy(&rest, given, sizeOf(given, name));
    return rest;
}

/// An element of an array, whose structs lie as far apart as the host's own are long.
template <class C>
const C* sizedAt(const C* first, std::size_t i, const char* name) {
    return reinterpret_cast<const C*>(reinterpret_cast<const std::byte*>(first) + i * sizeOf(first, name));
}

template <class C>
void writeSized(C* target, const char* name, C whole) {
    whole.size = static_cast<std::uint32_t>(sizeOf(target, name));
    std::memcpy(target, &whole, whole.size);
}

template <class C, class Native>
C toHost(const Space& space, Native native) {
    C c = {};
    mirror(c, native, ToHost{space});
    return c;
}

template <class Native, class C>
Strided<const Native> recordsOf(Call& call, Strided<const C> given) {
    return call.make(given.size(), [&](std::size_t i) {
        C c = given[i];
        Native native;
        mirror(c, native, FromHost{call.space});
        return native;
    });
}

template <class Native, class C>
Strided<const Native> recordsOf(Call& call, const C* first, std::size_t count, const char* name) {
    return recordsOf<Native, C>(call, listOf<const C>(first, count, name));
}

template <class C, class Native>
struct Loaded {
    C c;  ///< for the fields that mirror() leaves out
    Native native;
};

/// Null gives the defaults.
template <class Native, class C>
Loaded<C, Native> load(const Space& space, const C* given, const char* name = "def") {
    Loaded<C, Native> loaded = {toHost<C>(space, Native()), Native()};
    if (given == nullptr) return loaded;
    loaded.c = readSized(given, name, loaded.c);
    mirror(loaded.c, loaded.native, FromHost{space});
    return loaded;
}

template <class Native, class C>
throng_status giveDefaults(const throng_context* context, C* def) noexcept {
    return on(context, "context", [&](Call& call) {
        if constexpr (requires { def->size; }) {
            writeSized(def, "def", toHost<C>(call.space, Native()));
        } else {
            need(def, "the place for the defaults") = toHost<C>(call.space, Native());
        }
    });
}

}  // namespace throng::c
