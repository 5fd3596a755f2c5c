// Building and passing on Status values, as the library does.
#pragma once

#include <charconv>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>

#include "throng/float_mode.hpp"
#include "throng/math.hpp"
#include "throng/status.hpp"

/// Returns from the calling function if the Status is a failure.
#define THRONG_TRY(expression)                                           \
    do {                                                                 \
        if (::throng::Status tried = (expression); !tried) return tried; \
    } while (false)

namespace throng {

inline void appendText(std::string& text, std::string_view part) { text += part; }

template <class Number>
    requires std::is_arithmetic_v<Number>
void appendText(std::string& text, Number number) {
    char digits[32];
    text.append(digits, std::to_chars(digits, digits + sizeof digits, number).ptr);
}

template <class T>
void appendText(std::string& text, const Vector3<T>& vector) {
    for (int axis = 0; axis < 3; ++axis) {
        text += axis == 0 ? "(" : ", ";
        appendText(text, vector[axis]);
    }
    text += ')';
}

/// A failure whose message joins the parts: text, numbers and vectors.
template <class... Parts>
Status fail(ErrorCode code, const Parts&... parts) {
    std::string message;
    (appendText(message, parts), ...);
    return {code, std::move(message)};
}

template <class... Parts>
Status invalid(const Parts&... parts) {
    return fail(ErrorCode::InvalidArgument, parts...);
}

/// Refuses NaN too.
template <class Number>
Status checkRange(std::string_view what, Number value, std::type_identity_t<Number> low,
                  std::type_identity_t<Number> high) {
    if (value >= low && value <= high) return {};
    return invalid(what, " is ", value, "; it must be from ", low, " to ", high);
}

#if defined(__cpp_exceptions)
/// Runs a body that returns a Status or a Result: in the standard floating-point mode, and with a failed
/// allocation turned into a Status. The body allocates before it changes anything.
template <class Body>
auto guarded(Body&& body) -> decltype(body()) {
    const StandardFloatMode floatMode;
    try {
        return body();
    } catch (const std::bad_alloc&) {
        return Status(ErrorCode::OutOfMemory, "out of memory");
    }
}
#endif

}  // namespace throng
