// Between NumPy's arrays and Throng's buffers. Making and destroying these needs the GIL; viewing them does
// not.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>

#include <span>
#include <string>
#include <vector>

#include "throng/character.hpp"
#include "throng/strided.hpp"

namespace throng::python {

namespace nb = nanobind;

/// Whatever numpy.asarray() takes.
struct ArrayLike : nb::object {
    static bool isGiven(nb::handle value) { return !value.is_none(); }
    NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", isGiven)
};
struct ArrayOrNone : nb::object {
    static bool isAnything(nb::handle /*value*/) { return true; }
    NB_OBJECT_DEFAULT(ArrayOrNone, object, "numpy.typing.ArrayLike", isAnything)
};

template <class Number>
using NumpyArray = nb::ndarray<nb::numpy, Number>;

/// The numbers that an element is made of. A handle is one uint64.
template <class T>
struct Layout {
    using Number = std::conditional_t<std::is_enum_v<T>, std::uint8_t, T>;
};
template <class T>
struct Layout<Vector3<T>> {
    using Number = T;
};
template <class Tag>
struct Layout<Handle<Tag>> {
    using Number = std::uint64_t;
};
/// Since std::vector packs bool.
struct Flag {
    bool isSet;
};
template <class T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, Flag, T>;
template <>
struct Layout<Flag> {
    using Number = bool;
};
template <>
struct Layout<Rotator> {
    using Number = float;
};

template <class T>
using NumberOf = typename Layout<T>::Number;
template <class T>
// NOLINTNEXTLINE(bugprone-sizeof-expression): an element may be one number
inline constexpr std::size_t kWidthOf = sizeof(T) / sizeof(NumberOf<T>);

[[noreturn]] void refuse(const std::string& message);

/// A packed array of this type; `value` itself if it is one. Whole numbers are never made from fractions.
nb::object packed(const nb::object& value, char kind, std::size_t bytes, const char* name);

template <class Number>
nb::ndarray<const Number, nb::c_contig> packedAs(const nb::object& value, const char* name) {
    const char kind = std::is_floating_point_v<Number> ? 'f' : 'u';
    return nb::cast<nb::ndarray<const Number, nb::c_contig>>(packed(value, kind, sizeof(Number), name));
}

/// An argument of any number of elements, or one on its own. None is empty.
template <class T>
class Input {
public:
    Input(const nb::object& value, const char* name) {
        if (value.is_none()) return;
        array_ = packedAs<NumberOf<T>>(value, name);
        const bool isFlat = kWidthOf<T> == 1 && array_.ndim() == 1;
        const bool hasRows = array_.ndim() <= 2 && array_.shape(array_.ndim() - 1) == kWidthOf<T>;
        if (!isFlat && !hasRows && array_.size() > 0)
            refuse(std::string(name) + " must have the shape " +
                   (kWidthOf<T> == 1 ? "(n,)" : "(n, " + std::to_string(kWidthOf<T>) + ")") +
                   ", or be one for all");
        elements_ = {reinterpret_cast<const T*>(array_.data()), array_.size() / kWidthOf<T>};
    }

    /// Exactly `count`, or one for all.
    Input(const nb::object& value, const char* name, std::size_t count) : Input(value, name) {
        if (!value.is_none() && size() != 1 && size() != count)
            refuse(std::string(name) + " has " + std::to_string(size()) + " elements; it needs " +
                   std::to_string(count) + ", or one for all");
        count_ = count;
    }

    [[nodiscard]] std::size_t size() const { return elements_.size(); }
    [[nodiscard]] std::span<const T> all() const { return elements_; }
    [[nodiscard]] Strided<const T> each() const {
        return size() == 1 ? Strided<const T>::repeat(elements_[0], count_) : Strided<const T>(elements_);
    }

private:
    nb::ndarray<const NumberOf<T>, nb::c_contig> array_;
    std::span<const T> elements_;
    std::size_t count_ = 1;
};

template <class T>
T oneOf(const nb::object& value, const char* name) {
    return Input<T>(value, name, 1).all()[0];
}

/// Hands the elements to NumPy, by default in a column or in rows of their numbers.
template <class T>
NumpyArray<NumberOf<T>> toNumpy(std::vector<T>&& elements, std::vector<std::size_t> shape = {}) {
    if (shape.empty()) shape = {elements.size()};
    if (kWidthOf<T> > 1) shape.push_back(kWidthOf<T>);
    auto* const kept = new std::vector<T>(std::move(elements));
    const nb::capsule owner(kept, [](void* own) noexcept { delete static_cast<std::vector<T>*>(own); });
    return {kept->data(), shape.size(), shape.data(), owner};
}

/// For a call to write.
template <class T>
std::span<T> elementsOf(std::vector<Stored<T>>& elements) {
    return {reinterpret_cast<T*>(elements.data()), elements.size()};
}

template <class Row, class T>
NumpyArray<NumberOf<T>> columnOf(const std::vector<Row>& rows, T Row::* field) {
    std::vector<T> column(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) column[i] = rows[i].*field;
    return toNumpy(std::move(column));
}

}  // namespace throng::python
