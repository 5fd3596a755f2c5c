#pragma once

#include "throng/errors.hpp"
#include "throng/geometry.hpp"

namespace throng::detail {

/// For work that goes on after a failure, and reports the first.
inline void keepFirst(Status& fault, Status another) {
    if (fault) fault = std::move(another);
}

}  // namespace throng::detail
