// One call of the C API: it checks and converts the arguments, and lets no exception out.
#pragma once

#include <array>
#include <bit>
#include <cstring>

#include "bindings/c/objects.hpp"

namespace throng::c {

/// For a handle or any other type that both APIs lay out alike.
template <class To, class From>
To alike(const From& from) {
    return std::bit_cast<To>(from);
}

/// A value that no enumerator has stays one, for the C++ API to refuse by name.
template <class Enum>
Enum enumOf(std::int32_t value) {
    return static_cast<Enum>(value >= 0 && value < 255 ? value : 255);
}

template <class Native, class C>
std::span<Native> listOf(C* first, std::size_t count, const char* name) {
    static_assert(sizeof(Native) == sizeof(C) && alignof(Native) <= alignof(C));
    return {count == 0 ? nullptr : reinterpret_cast<Native*>(&need(first, name)), count};
}

/// Elements made of floats alone, which a buffer may hold as doubles instead. Vectors are converted apart.
template <class T>
inline constexpr bool kIsFloats =
    std::is_same_v<T, float> || std::is_same_v<T, Rotator> || std::is_same_v<T, throng_quat> ||
    std::is_same_v<T, MaskPoint> || std::is_same_v<T, CullPlane>;

template <class T>
using Floats = std::array<float, sizeof(T) / sizeof(std::uint32_t)>;
template <class T>
using Doubles = std::array<double, std::tuple_size_v<Floats<T>>>;

template <class T>
Doubles<T> widen(const T& value) {
    Doubles<T> wide;
    std::ranges::copy(alike<Floats<T>>(value), wide.begin());
    return wide;
}

/// Views a throng_input or a throng_output whose precision has been seen to.
template <class T, class Buffer>
Strided<T> elementsOf(const Buffer& buffer, const char* name) {
    if (buffer.count == 0) return {};
    if (buffer.data == nullptr)
        refuse(THRONG_ERROR_INVALID_ARGUMENT, name, " has a count of ", buffer.count, ", but null data");
    if (buffer.stride != 0 && buffer.stride < sizeof(T))
        refuse(THRONG_ERROR_INVALID_ARGUMENT, name, " has a stride of ", buffer.stride,
               " bytes, but an element takes ", sizeof(T));
    return {static_cast<T*>(buffer.data), buffer.count, buffer.stride != 0 ? buffer.stride : sizeof(T)};
}

/// For elements that have one form only.
template <class T, class Buffer>
Strided<T> viewOf(const Buffer& buffer, const char* name) {
    static_assert(!kIsFloats<std::remove_const_t<T>>,
                  "use Call::floats() or FloatOutput, which heed `doubles`");
    if (buffer.count > 0 && buffer.doubles != 0)
        refuse(THRONG_ERROR_INVALID_ARGUMENT, name,
               " has doubles set, but its elements have no form in doubles");
    return elementsOf<T>(buffer, name);
}

/// One element stands for `count`.
template <class T>
Strided<const T> spread(Strided<const T> given, std::size_t count) {
    return given.size() == 1 ? Strided<const T>(given.first(), count, 0) : given;
}

template <class T>
Strided<const T> each(const throng_input& input, std::size_t count, const char* name) {
    return spread(viewOf<const T>(input, name), count);
}

/// For buffers that are combined here, whose sizes the C++ API never sees.
template <class T>
Strided<const T> exactly(Strided<const T> given, std::size_t count, const char* name) {
    if (given.size() != count)
        refuse(THRONG_ERROR_INVALID_ARGUMENT, name, " has ", given.size(), " elements; it needs ", count,
               ", or one for all");
    return given;
}

inline void checkRoom(std::size_t capacity, std::size_t count, const char* name) {
    if (capacity < count)
        refuse(THRONG_ERROR_BUFFER_TOO_SMALL, name, " has room for ", capacity, "; it needs ", count);
}

inline void giveText(std::string_view own, char* text, std::size_t capacity, std::size_t* needed) {
    if (needed != nullptr) *needed = own.size() + 1;
    checkRoom(capacity, own.size() + 1, "text");
    *std::ranges::copy(own, &need(text, "text")).out = '\0';
}

/// Empty, or of `count` elements.
template <class T>
Strided<T> firstOf(Strided<T> all, std::size_t count, const char* name) {
    if (all.empty()) return {};
    checkRoom(all.size(), count, name);
    return {all.first(), count, all.strideBytes()};
}

template <class T>
Strided<T> outputOf(const throng_output& output, std::size_t count, const char* name) {
    return firstOf(viewOf<T>(output, name), count, name);
}

/// The host's vectors of either precision, to be written.
class VectorOutput {
public:
    VectorOutput(const Space& space, const throng_output& output, std::size_t count, const char* name,
                 Measure measure)
        : doubles_(output.doubles != 0) {
        const auto adopt = [&](const auto& view) {
            count_ = view.size();
            stride_ = view.strideBytes();
        };
        doubles_ ? adopt(firstOf(elementsOf<Vec3d>(output, name), count, name))
                 : adopt(firstOf(elementsOf<Vec3>(output, name), count, name));
        for (int k = 0; k < 3 && count_ > 0; ++k) {
            axes_[k] = static_cast<std::byte*>(output.data) +
                       space.axisOf(k) * (doubles_ ? sizeof(double) : sizeof(float));
            factors_[k] = 1 / space.factorOf(k, measure);
        }
    }

    [[nodiscard]] std::size_t size() const { return count_; }

    template <class T>
    void set(std::size_t i, const Vector3<T>& own) const {
        const auto put = [&](int k, T value) {
            const double wide = value * factors_[k];
            const auto narrow = static_cast<float>(wide);
            doubles_ ? std::memcpy(axes_[k] + i * stride_, &wide, sizeof wide)
                     : std::memcpy(axes_[k] + i * stride_, &narrow, sizeof narrow);
        };
        put(0, own.x);
        put(1, own.y);
        put(2, own.z);
    }
    template <class T>
    void fill(std::span<Vector3<T>> own) const {
        for (std::size_t i = 0; i < count_; ++i) set(i, own[i]);
    }

private:
    bool doubles_;
    std::size_t count_ = 0, stride_ = 0;
    std::byte* axes_[3] = {};
    double factors_[3] = {};
};

class Call {
public:
    Call(throng_context& owner, Scratch& scratch) : context(owner), space(owner.space), lease_(scratch) {}

    template <class T>
    std::span<T> room(std::size_t count) {
        return lease_.room<T>(count);
    }

    /// make(i) for each i below `count`.
    template <class Make>
    auto make(std::size_t count, const Make& element) {
        const auto made = room<decltype(element(std::size_t{0}))>(count);
        for (std::size_t i = 0; i < count; ++i) made[i] = element(i);
        return made;
    }

    template <class C, class Convert>
    auto convert(const C* array, std::size_t count, const char* name, const Convert& toNative) {
        const std::span<const C> given = listOf<const C>(array, count, name);
        return make(count, [&](std::size_t i) { return toNative(given[i]); });
    }

    /// All of a buffer's vectors, in Throng's space.
    template <class T>
    Strided<const Vector3<T>> all(const throng_input& input, const char* name,
                                  Measure measure = Measure::Length) {
        return input.doubles != 0 ? gather<T>(elementsOf<const Vec3d>(input, name), measure)
                                  : gather<T>(elementsOf<const Vec3>(input, name), measure);
    }
    Strided<const Vec3d> points(const throng_input& input, std::size_t count, const char* name) {
        return spread(all<double>(input, name), count);
    }
    Strided<const Vec3> vectors(const throng_input& input, std::size_t count, const char* name,
                                Measure measure = Measure::Length) {
        return spread(all<float>(input, name, measure), count);
    }

    /// All of a buffer's numbers, rotators or points, which need no change of space.
    template <class T>
    Strided<const T> floats(const throng_input& input, const char* name) {
        static_assert(kIsFloats<T>);
        if (input.doubles == 0) return elementsOf<const T>(input, name);
        const Strided<const Doubles<T>> wide = elementsOf<const Doubles<T>>(input, name);
        return make(wide.size(), [&](std::size_t i) {
            Floats<T> narrow;
            std::ranges::transform(wide[i], narrow.begin(), [](double x) { return static_cast<float>(x); });
            return alike<T>(narrow);
        });
    }
    template <class T>
    Strided<const T> floats(const throng_input& input, std::size_t count, const char* name) {
        return spread(floats<T>(input, name), count);
    }

    /// All of a buffer's lengths, in centimetres.
    Strided<const float> lengths(const throng_input& input, const char* name) {
        const Strided<const float> host = floats<float>(input, name);
        return make(host.size(), [&](std::size_t i) { return space.in(host[i]); });
    }

    /// Two vectors an edge.
    std::span<BoundaryEdge> edges(const throng_input& ends) {
        if (ends.count % 2 != 0)
            refuse(THRONG_ERROR_INVALID_ARGUMENT, "ends has ", ends.count, " vectors; it needs two an edge");
        const Strided<const Vec3d> own = all<double>(ends, "ends");
        return make(own.size() / 2, [&](std::size_t i) { return BoundaryEdge{own[2 * i], own[2 * i + 1]}; });
    }

    void checkShares(const Object& object, const char* name) const {
        if (&object.context != &context)
            refuse(THRONG_ERROR_INVALID_ARGUMENT, name, " is of another context");
    }

    throng_context& context;
    const Space& space;

private:
    template <class T, class From>
    Strided<const Vector3<T>> gather(Strided<const Vector3<From>> host, Measure measure) {
        if (host.empty()) return {};
        const double factors[] = {space.factorOf(0, measure), space.factorOf(1, measure),
                                  space.factorOf(2, measure)};
        if constexpr (std::is_same_v<T, From>) {
            if (factors[0] == 1 && factors[1] == 1 && factors[2] == 1 && space.axisOf(0) == 0 &&
                space.axisOf(1) == 1)
                return host;
        }
        const auto axis = [&](int k) {
            return Strided<const From>(reinterpret_cast<const From*>(host.first()) + space.axisOf(k),
                                       host.size(), host.strideBytes());
        };
        const auto scaled = [&]<class Factor>(Vector3<Factor> by) {
            return make(host.size(), [x = axis(0), y = axis(1), z = axis(2), by](std::size_t i) {
                return Vector3<T>{static_cast<T>(x[i] * by.x), static_cast<T>(y[i] * by.y),
                                  static_cast<T>(z[i] * by.z)};
            });
        };
        // Floats give the same product if they hold the factor exactly.
        const Vector3<T> narrow = {static_cast<T>(factors[0]), static_cast<T>(factors[1]),
                                   static_cast<T>(factors[2])};
        return narrow.x == factors[0] ? scaled(narrow) : scaled(Vec3d{factors[0], factors[1], factors[2]});
    }

    Scratch::Lease lease_;
};

/// The host's numbers, rotators or quaternions of either precision, to be written.
template <class T>
class FloatOutput {
public:
    FloatOutput(const throng_output& output, std::size_t count, const char* name) {
        if (output.doubles != 0) {
            wide_ = firstOf(elementsOf<Doubles<T>>(output, name), count, name);
        } else {
            narrow_ = firstOf(elementsOf<T>(output, name), count, name);
        }
    }

    [[nodiscard]] std::size_t size() const { return narrow_.size() + wide_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    /// One of the two is empty.
    [[nodiscard]] Strided<T> narrow() const { return narrow_; }
    [[nodiscard]] Strided<Doubles<T>> wide() const { return wide_; }

    void set(std::size_t i, const T& value) const {
        wide_.empty() ? narrow_.set(i, value) : wide_.set(i, widen(value));
    }

    /// Where the C++ API is to write all the elements. Call finish() once it has.
    Strided<T> target(Call& call) {
        staged_ = call.room<T>(wide_.size());
        return wide_.empty() ? narrow_ : Strided<T>(staged_);
    }
    void finish() const {
        for (std::size_t i = 0; i < staged_.size(); ++i) set(i, staged_[i]);
    }

private:
    Strided<T> narrow_;
    Strided<Doubles<T>> wide_;
    std::span<T> staged_;
};

/// Runs body(call) for a context or one of its objects. A Status that it returns is checked.
template <class Subject, class Body>
throng_status on(const Subject* subject, const char* name, const Body& body) noexcept {
    const StandardFloatMode floatMode;
    throng_context* context = nullptr;
    try {
        auto& own = const_cast<Subject&>(need(subject, name));
        if constexpr (std::is_same_v<Subject, throng_context>) {
            context = &own;
        } else {
            context = &own.context;
        }
        Call call(*context, own.scratch);
        if constexpr (std::is_void_v<decltype(body(call))>) {
            body(call);
        } else {
            check(body(call));
        }
        return THRONG_OK;
    } catch (...) {
        return reportException(context);
    }
}

using Characters = std::span<const Character>;

/// Runs body(call, characters).
template <class Body>
throng_status onEach(const throng_world* world, const throng_character* characters, std::size_t count,
                     const Body& body) noexcept {
    return on(world, "world", [&](Call& call) {
        return body(call, listOf<const Character>(characters, count, "characters"));
    });
}

/// Runs a host's function inside a step, which reports any exception once it has completed.
template <class Body>
void inCallback(throng_world& world, const Body& body) noexcept {
    try {
        Call call(world.context, world.octree.scratch);  // the world's own is the step's
        body(call);
    } catch (const std::bad_alloc&) {
        world.callbackFault = THRONG_ERROR_OUT_OF_MEMORY;
    } catch (...) {
        world.callbackFault = THRONG_ERROR_EXCEPTION;
    }
}

/// Hands the host an array that an object keeps.
template <class C, class List, class Convert>
void publish(const List& natives, Array<C>& kept, const C** array, std::size_t* count,
             const Convert& toHost) {
    need(array, "the place for the array");
    need(count, "count");
    reserveFor(kept, natives.size());
    kept.clear();
    for (const auto& native : natives) kept.push_back(toHost(native));
    *array = kept.data();
    *count = kept.size();
}

}  // namespace throng::c
