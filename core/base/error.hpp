#pragma once

#include "throng/errors.hpp"
#include "throng/geometry.hpp"

namespace throng::detail {

using throng::checkRange, throng::cornerOf, throng::invalid, throng::length, throng::narrowed,
    throng::widened;

/// For work that goes on after a failure, and reports the first.
inline void keepFirst(Status& fault, Status another) {
    if (fault) fault = std::move(another);
}

}  // namespace throng::detail
