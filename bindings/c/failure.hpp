// Inside the C API a failure is thrown, and turned into a status at the boundary.
#pragma once

#include "throng/c/base.h"
#include "throng/errors.hpp"

namespace throng::c {

struct Failure {
    throng_status code;
    std::string message;
};

template <class... Parts>
[[noreturn]] void refuse(throng_status code, const Parts&... parts) {
    throw Failure{code, invalid(parts...).message()};
}

inline void check(const Status& status) {
    static_assert(static_cast<int>(ErrorCode::DeviceFailure) == THRONG_ERROR_DEVICE_FAILURE &&
                  static_cast<int>(ErrorCode::Busy) == THRONG_ERROR_BUSY);
    if (!status) throw Failure{static_cast<throng_status>(status.code()), status.message()};
}

template <class T>
T take(Result<T> result) {
    check(result.status());
    return *std::move(result);
}

/// For a call that cannot fail.
template <class T>
T take(T value) {
    return value;
}

template <class T>
T& need(T* pointer, const char* name) {
    if (pointer == nullptr) refuse(THRONG_ERROR_INVALID_ARGUMENT, name, " is null");
    return *pointer;
}

inline std::string_view needText(const char* text, const char* name) { return &need(text, name); }

/// Called in a catch block. Keeps the message, logs it if there is a context, and returns the code.
throng_status reportException(const throng_context* context) noexcept;

}  // namespace throng::c
