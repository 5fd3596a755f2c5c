#pragma once

#include <gtest/gtest.h>

#include <string_view>

#include "throng/status.hpp"

namespace throng::testing {

/// Passes if the call failed with this code and its message holds `words`.
inline ::testing::AssertionResult isRefused(const Status& status, std::string_view words,
                                            ErrorCode code = ErrorCode::InvalidArgument) {
    if (status.code() == code && status.message().find(words) != std::string::npos)
        return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure()
           << "it gave code " << static_cast<int>(status.code()) << " and \"" << status.message() << '"';
}

template <class T>
::testing::AssertionResult isRefused(const Result<T>& result, std::string_view words,
                                     ErrorCode code = ErrorCode::InvalidArgument) {
    return isRefused(result.status(), words, code);
}

}  // namespace throng::testing
