#pragma once

#include <gtest/gtest.h>

#include "throng/status.hpp"

namespace throng::testing {

inline void expectRefusal(const Status& status, const std::string& cause,
                          ErrorCode code = ErrorCode::InvalidArgument) {
    EXPECT_EQ(status.code(), code) << cause;
    EXPECT_NE(status.message().find(cause), std::string::npos)
        << "'" << status.message() << "' lacks '" << cause << "'";
}

}  // namespace throng::testing
