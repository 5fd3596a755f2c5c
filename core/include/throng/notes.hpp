// A host's own struct as the notes of a snapshot, in the same portable form as the world.
#pragma once

#include "throng/shape.hpp"
#include "throng/status.hpp"

/// Names all of a struct's members, in order. Use it in one source file, outside any namespace. A member may
/// be a number, an enumerator, a handle, a type from math.hpp, another such struct, or a std::vector, string,
/// array, optional or variant of those. The bytes hold the names, and a member that they lack gets its
/// default.
#define THRONG_FIELDS(Type, ...)     \
    namespace throng::detail {       \
    THRONG_SHAPE(Type, __VA_ARGS__); \
    }                                \
    static_assert(true)

namespace throng {

namespace detail {
Result<Array<std::uint8_t>> encodeNotes(const Shape& shape, const void* value);
Status decodeNotes(std::span<const std::uint8_t> notes, const Shape& shape, void* value);
}  // namespace detail

template <class T>
Result<Array<std::uint8_t>> encodeNotes(const T& value) {
    return detail::encodeNotes(detail::shapeOf<T>(), &value);
}

/// Refuses damage and NaN as BadFile, and a member that the struct lacks as Unsupported. The struct must own
/// its lists: a span or a string_view in it would dangle.
template <class T>
Result<T> decodeNotes(std::span<const std::uint8_t> notes) {
    T value = {};
    if (Status decoded = detail::decodeNotes(notes, detail::shapeOf<T>(), &value); !decoded) return decoded;
    return value;
}

}  // namespace throng
