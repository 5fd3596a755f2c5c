// Unwraps calls that a test or benchmark expects to succeed. A failure throws, with its message.
#pragma once

#include <stdexcept>
#include <utility>

#include "throng/status.hpp"

namespace throng::testing {

inline void must(const Status& status) {
    if (!status) throw std::runtime_error(status.message());
}

template <class T>
T must(Result<T> result) {
    must(result.status());
    return *std::move(result);
}

}  // namespace throng::testing
